"""tcs status"""

from pathlib import Path

import click

from tcs.cli import reports, terminal
from tcs.cli.options import json_option, scenario_option
from tcs.cli.outputs import PATH
from tcs.cli.terminal import BAD, FAINT, STRONG, paragraph, say, table
from tcs.rules.scenario import Scenario
from tcs.scoring.status import Status
from tcs.services.sides import read_side
from tcs.workbook.entry import read_entry


@click.command("status")
@click.argument("file", type=PATH)
@scenario_option
@json_option
def command(file: Path, scenario: Scenario | None, as_json: bool) -> None:
    """Show each hull as it is now, from the Hits and Damage sheets."""
    entry = read_entry(file)
    status = Status(side := read_side(entry, scenario or entry.scenario(), may_be_unfought=True))
    if as_json:
        terminal.print_json(status.as_json())
        return
    say((entry.name, STRONG))
    for line in status.summary:
        paragraph(line, 2)
    reports.print_scenario(side.verdict.scenario)
    say()
    rows = (
        (
            status.title(hull),
            hull.usp,
            str(hull.agility),
            "" if hull.missile_turns is None else str(hull.missile_turns),
            ", ".join(map(str, hull.fires)) or "nothing",
            ("; ".join(filter(None, (hull.state, *hull.remarks))), BAD if hull.state else FAINT),
        )
        for hull in status.hulls
    )
    table(("Hulls", "USP now", "Agility", "Missile turns", "Can fire", ""), rows, "<<>><<", indent=0)
    reports.print_findings(status.warnings)
    reports.print_notes(side.notes)
