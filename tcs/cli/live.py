"""tcs live"""

from pathlib import Path

import click

from tcs.cli.options import require_suffix, scenario_option
from tcs.cli.outputs import OUTPUT, PATH, force_option, guard, write
from tcs.cli.terminal import say
from tcs.rules.scenario import Scenario
from tcs.workbook.entry import read_entry
from tcs.workbook.fleet.renewing import renewed


@click.command("live")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="OUT.xlsx", type=OUTPUT, required=True, help="The workbook to write.")
@scenario_option
@force_option
def command(file: Path, output: Path, scenario: Scenario | None) -> None:
    """Copy any fleet into a workbook that adds up as you type."""
    require_suffix(output, ".xlsx")
    guard(output)
    entry = read_entry(file, allow_no_hulls=True)
    write(output, renewed(entry, scenario or entry.scenario()))
    say(f"Wrote {output}. Any formulas and formatting of your own stay in {file}.")
