"""tcs show"""

from pathlib import Path

import click

from tcs.cli import reports
from tcs.cli.outputs import PATH
from tcs.cli.terminal import FAINT, STRONG, paragraph, say, table
from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.ships.sums import facts, part_rows, total_rows
from tcs.support.problems import did_you_mean, refuse
from tcs.workbook.entry import read_entry
from tcs.workbook.usp.exact import post_lines


@click.command("show")
@click.argument("file", type=PATH)
@click.argument("class_name", metavar="[CLASS]", required=False)
@click.option("--brief", is_flag=True, help="Leave out the sums: only what you would post on a forum.")
def command(file: Path, class_name: str | None, brief: bool) -> None:
    """Show each class's USP block and its sums, part by part."""
    entry = read_entry(file, allow_no_hulls=True)
    fleet = entry.fleet
    for place, ship in enumerate([find_class(fleet, class_name, file)] if class_name else fleet.classes):
        if place:
            say("" if brief else "\n" + "-" * 78 + "\n")
        title, *rest = post_lines(ship)
        say((title, STRONG))
        for line in rest:
            say(line)
        if not brief:
            _show_sums(ship)
    reports.print_findings(entry.warnings)
    reports.print_notes(entry.notes())


def find_class(fleet: Fleet, name: str, file: object) -> Ship:
    for ship in fleet.classes:
        if ship.name.casefold() == " ".join(name.split()).casefold():
            return ship
    fix = f"{did_you_mean(name, fleet.by_name)}Its classes are {', '.join(fleet.by_name)}."
    raise refuse(f'The fleet has no class called "{name}".', fix, file=file)


def _show_sums(ship: Ship) -> None:
    say()
    parts = [(*row[:4], (row[4], FAINT)) for row in part_rows(ship)]
    totals = [[(cell, STRONG) for cell in row] for row in total_rows(ship)]
    table(("Part", "Tons", "MCr", "EP", "From"), [*parts, *totals], "<>>><")
    say()
    table(("Post", "Crew", "From"), [(p.name, f"{p.heads:,}", (p.working, FAINT)) for p in ship.crew.posts], "<><")
    say()
    for name, text in facts(ship):
        paragraph(f"{name}: {text}", 2)
