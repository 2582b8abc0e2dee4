"""tcs damage"""

from pathlib import Path

import click

from tcs.cli import reports
from tcs.cli.options import require_suffix
from tcs.cli.outputs import OUTPUT, PATH, force_option, guard, write
from tcs.cli.terminal import say
from tcs.support.figures import counted
from tcs.workbook.aftermath import battle_sheets
from tcs.workbook.damage.writer import MOST_ROWS, damage_workbook
from tcs.workbook.entry import read_entry


@click.command("damage")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="OUT.xlsx", type=OUTPUT, required=True, help="The workbook to write.")
@force_option
def command(file: Path, output: Path) -> None:
    """Copy a fleet, with Damage and Hits sheets to fill in."""
    require_suffix(output, ".xlsx")
    guard(output)
    entry = read_entry(file)
    write(output, damage_workbook(entry))
    say(
        f"Wrote {output}, with a Damage sheet for {counted(entry.fleet.hulls, 'hull')}. Leave blank "
        "whatever is undamaged, or log each result on the Hits sheet."
    )
    if entry.fleet.hulls > MOST_ROWS:
        say(f'Over {MOST_ROWS:,} hulls, it has one row a class. Add a row for each hull or range, as in "Cairn 2-40".')
    reports.print_findings(entry.warnings)
    if any(battle_sheets(entry)):
        say(f"The new sheets are blank. Any damage already entered stays in {file}.")
