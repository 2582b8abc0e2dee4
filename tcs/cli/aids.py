"""tcs aids"""

from pathlib import Path

import click

from tcs.cli.options import scenario_option
from tcs.cli.paper import folder_option, kit_options, print_all
from tcs.printing.style import Style
from tcs.rules.scenario import DEFAULT, Scenario


@click.command("aids")
@scenario_option
@folder_option
@click.option("--skill-checks", is_flag=True, help="Add the chances of a d20 skill check to the card.")
@kit_options
def command(scenario: Scenario | None, output: Path, skill_checks: bool, style: Style) -> None:
    """Print the battle board, the referee's card and the booklet of the rules."""
    from tcs.printing.documents import table_aids
    from tcs.printing.render import as_files

    print_all(as_files(table_aids(scenario or DEFAULT, style, with_skill_checks=skill_checks)), output)
