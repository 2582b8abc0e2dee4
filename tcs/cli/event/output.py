"""tcs event: paper and exports."""

from itertools import chain
from pathlib import Path
from typing import Any

import click

from tcs.cli.event.common import event_argument, folder_of, output_option, round_option, tell
from tcs.cli.outputs import guard, write_together
from tcs.cli.paper import counter_flags, make_all, print_all, templates_option
from tcs.event import fleet_lists, settings, store
from tcs.event.model import SHEETS
from tcs.support.files import exists


@click.command("kits")
@event_argument
@click.argument("names", metavar="[NAME]...", nargs=-1)
@click.option("--count", "count_only", is_flag=True, help="Only say how many pages there would be.")
@output_option
@counter_flags
@templates_option
def kits(
    file: Path, names: tuple[str, ...], count_only: bool, output: Path | None, options: Any, templates: Path | None
) -> None:
    """Count the pages of the entrants' kits, and print them."""
    from tcs.event.papers import Papers, bound_together, page_count

    event = store.load(file)
    kits = list(make_all(Papers(event, templates).kits([event.entrant(name) for name in names], options)))
    tell([page_count(kits)])
    if not count_only:
        print_all(chain(kits, () if names else bound_together(kits)), folder_of(file, output))


@click.command("print")
@event_argument
@click.argument("sheet", type=click.Choice(SHEETS, case_sensitive=False))
@round_option
@output_option
@templates_option
def print_(file: Path, sheet: str, number: int | None, output: Path | None, templates: Path | None) -> None:
    """Print one of the event's sheets or packs."""
    from tcs.event.papers import Papers

    event, folder = store.load(file), folder_of(file, output)
    if sheet == "report":
        fleet_lists.note_files(event, file, [folder / "report.pdf", folder / "report.html"])
    print_all(Papers(event, templates).named(sheet, number), folder)


@click.command("export")
@event_argument
@output_option
def export(file: Path, output: Path | None) -> None:
    """Write the standings and results as .xlsx and CSV."""
    from tcs.event.exports import exports

    event, folder = store.load(file), folder_of(file, output)
    files = dict(exports(event))
    # These would leak lists that are secret again, or keep a caveat that no longer holds.
    outdated = [folder / name for name in ("fleets.csv", "caveats.csv") if name not in files and exists(folder / name)]
    for path in (folder / "standings.xlsx", *outdated):
        guard(path)
    fleet_lists.note_files(event, file, [folder / name for name in files])
    write_together(folder, files)
    for path in outdated:
        path.unlink()
        tell([f"Deleted {path}, which was left from an earlier export."])


@click.command("reveal")
@event_argument
@click.option("--undo", is_flag=True, help="Make them secret again, and withdraw the files that have them.")
def reveal(file: Path, undo: bool) -> int:
    """Put the fleet lists in the report and the exports."""
    with store.changing(file) as event:
        told = settings.change(event, revealed=not undo)
    return tell([told, *(fleet_lists.withdraw(event, file) if undo else ())])


COMMANDS = (kits, print_, export, reveal)
