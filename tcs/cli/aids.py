"""tcs aids"""

from pathlib import Path

import click

from tcs.cli.options import scenario_option
from tcs.cli.paper import explain_html, folder_option, in_folder, kit_options, print_all
from tcs.legality.scenario import DEFAULT, Scenario
from tcs.printing.style import Style


@click.command("aids")
@scenario_option
@folder_option
@kit_options
def command(scenario: Scenario | None, output: Path, style: Style) -> None:
    """Print the battle board and the referee's card."""
    from tcs.printing.documents import table_aids

    explain_html(print_all(in_folder(table_aids(scenario or DEFAULT, style), output)))
