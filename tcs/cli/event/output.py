"""tcs event: paper and exports."""

from itertools import chain
from pathlib import Path, PurePath
from typing import Any

import click

from tcs.cli.event.common import event_argument, folder_of, output_option, round_option, tell
from tcs.cli.options import force_option, guard_output
from tcs.cli.paper import counter_flags, make_all, print_all, templates_option
from tcs.event import settings, store
from tcs.event.model import SHEETS
from tcs.files import exists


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
@force_option
def print_(
    file: Path, sheet: str, number: int | None, output: Path | None, templates: Path | None, force: bool
) -> None:
    """Print one of the event's sheets or packs."""
    from tcs.event.papers import Papers

    print_all(Papers(store.load(file), templates).named(sheet, number), folder_of(file, output), force=force)


@click.command("export")
@event_argument
@output_option
@force_option
def export(file: Path, output: Path | None, force: bool) -> None:
    """Write the standings and results as .xlsx and CSV."""
    from tcs.event.exports import exports
    from tcs.printing.render import File

    folder, files = folder_of(file, output), [File(PurePath(name), data) for name, data in exports(store.load(file))]
    for each in files:
        guard_output(folder / each.path, force=force, inputs=[file])
    print_all(files, folder, force=True)
    if exists(lists := folder / "fleets.csv") and all(each.path.name != lists.name for each in files):
        tell([f"The lists are secret again, but {lists} is still there from an earlier export."])


@click.command("reveal")
@event_argument
@click.option("--undo", is_flag=True, help="Make them secret again.")
def reveal(file: Path, undo: bool) -> None:
    """Put the fleet lists in the report and the exports."""
    with store.changing(file) as event:
        told = settings.change(event, revealed=not undo)
    tell([told])


COMMANDS = (kits, print_, export, reveal)
