"""tcs print and tcs aids, and what every command that prints shares."""

from __future__ import annotations

import functools
import gc
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tcs.cli.options import OUTPUT, PATH, force_option, guard, is_forced, scenario_option, write
from tcs.cli.terminal import paragraph, print_remarks, say, working
from tcs.fleet.scenario import DEFAULT, Scenario
from tcs.paper.style import PAPERS, Style, read_logo
from tcs.support.figures import counted
from tcs.support.files import exists, is_folder
from tcs.support.problems import InputError, refuse
from tcs.support.report_model import DOUBT

if TYPE_CHECKING:
    from tcs.paper.renderer import File

Command = Callable[..., Any]
_HULLS_WORTH_TWO_CORES = 30


@contextmanager
def not_collected(*, lasts: bool = False) -> Iterator[None]:
    """Look for no garbage in the block. If what it makes `lasts`, as a library does, that is never looked at."""
    gc.disable()
    try:
        yield
    finally:
        if lasts:
            gc.freeze()
        gc.enable()


def stacked(command: Command, *options: Callable[[Command], Command]) -> Command:
    return functools.reduce(lambda decorated, option: option(decorated), reversed(options), command)


def _templates(context: click.Context, parameter: click.Parameter, folder: Path | None) -> Path | None:
    if folder and not is_folder(folder):
        raise refuse("There is no such folder of templates.", "Check the name.", file=folder)
    return folder and folder.resolve()


templates_option = click.option(
    "--templates",
    metavar="DIR",
    type=PATH,
    callback=_templates,
    help="A folder of templates to use in place of tcs's own.",
)


def kit_options(command: Command) -> Command:
    """Adds the options of every sheet, and passes them on as `style`."""

    @functools.wraps(command)
    def styled(
        paper: str, ink_saving: bool, event_name: str, logo: Path | None, templates: Path | None, **others: Any
    ) -> Any:
        style = Style(paper, ink_saving, event_name, read_logo(logo) if logo else "", templates)
        return command(style=style, **others)

    return stacked(
        styled,
        click.option(
            "--paper", type=click.Choice(list(PAPERS), case_sensitive=False), default="a4", help="The paper size (a4)."
        ),
        click.option("--ink-saving", is_flag=True, help="Leave out the solid colour."),
        click.option("--event", "event_name", metavar="NAME", default="", help="An event's name for every sheet."),
        click.option("--logo", metavar="FILE", type=PATH, help="A PNG, JPEG or SVG for every sheet."),
        templates_option,
    )


size_option = click.option(
    "--size", metavar="SIZE", default="3/4", help="1/2, 5/8, 3/4 (the default) or 1 inch; a size such as 16mm; or card."
)
backs_option = click.option(
    "--backs", type=click.Choice(["none", "duplex", "fold"]), help="How counters get backs (none)."
)
offset_option = click.option(
    "--offset", metavar="X,Y", default="0,0", help="Move duplex backs this many mm right and down."
)


def counter_flags(command: Command) -> Command:
    """Adds the options of a fleet's counters, and passes them on as `options`."""

    @functools.wraps(command)
    def with_options(
        size: str,
        backs: str | None,
        back_face: str | None,
        offset: str,
        decoys: int,
        groups: int,
        no_tanks: bool,
        **others: Any,
    ) -> Any:
        from tcs.paper.counter_sheets import counter_options

        options = counter_options(size, backs, back_face, offset, decoys, groups, has_tanks=not no_tanks)
        return command(options=options, **others)

    return stacked(
        with_options,
        size_option,
        backs_option,
        click.option(
            "--back-face",
            type=click.Choice(["crippled", "contact", "outline", "full"]),
            help="What a back shows (crippled).",
        ),
        offset_option,
        click.option("--decoys", metavar="N", type=click.IntRange(0), default=0, help="Add decoy counters."),
        click.option("--groups", metavar="N", type=int, default=0, help="Add so many group counters for each class."),
        click.option("--no-tanks", is_flag=True, help="Leave out the counters of drop tanks."),
    )


def folder_option(command: Command) -> Command:
    help_ = "The folder to write to (output)."
    output = click.option("-o", "--output", metavar="DIR", type=OUTPUT, default=Path("output"), help=help_)
    return stacked(command, output, force_option)


def make_all(files: Iterable[File]) -> Iterator[File]:
    from tcs.paper.renderer import rendered

    for file in files:
        with working(f"Laying out {file.path}..."), not_collected():
            done = rendered(file)
        yield done


def _kit_on_two_cores(counters: File, records: File, roster: File) -> list[File]:
    """The records take longest, so a second process makes the rest meanwhile."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    from tcs.paper.renderer import rendered

    # A long document collects its own garbage, between volumes.
    with ProcessPoolExecutor(1, get_context("spawn"), gc.disable) as second:
        others = [second.submit(rendered, file) for file in (counters, roster)]
        (records,) = make_all([records])
        # Whatever fails there is left to be made here, where any error in it is met and told as usual.
        with suppress(BrokenExecutor, InputError, OSError):
            counters, roster = (each.result() for each in others)
    return [counters, records, roster]


def _is_kept(path: Path) -> bool:
    """Someone may have filled in a workbook or played on in an event, so one that exists stays."""
    return exists(path) and (path.suffix == ".tcs" or (path.suffix == ".xlsx" and not is_forced()))


def guard_all(files: Iterable[File], folder: Path) -> None:
    for file in files:
        if not _is_kept(folder / file.path):
            guard(folder / file.path, file.content if isinstance(file.content, bytes) else None)


def print_all(files: Iterable[File], folder: Path, *, errors: bool = False) -> None:
    """Write each file, saying so as each is done. If the guard refuses one, none is written."""
    warnings, files = [], list(files)
    guard_all(files, folder)
    for file in make_all(files):
        if _is_kept(path := folder / file.path):
            otherwise = "; --force replaces it" if path.suffix == ".xlsx" else ""
            say((f"Kept {path}, which already exists{otherwise}", DOUBT), errors=errors)
            continue
        write(path, file.data)
        say(f"Wrote {path}" + (f" ({counted(file.pages, 'page')})" if file.pages else ""), errors=errors, flush=True)
        if file.warning and file.warning not in warnings:
            warnings.append(file.warning)
    for warning in warnings:
        paragraph(warning, style=DOUBT, errors=errors)


@click.command("print")
@click.argument("file", type=PATH)
@scenario_option
@folder_option
@click.option(
    "--scale",
    type=click.Choice(["squadron", "task-force", "tradewar", "mayday", "bogeys"], case_sensitive=False),
    help="Print only the counters for a game at this scale.",
)
@counter_flags
@kit_options
def print_command(
    file: Path, scenario: Scenario | None, output: Path, scale: str | None, options: Any, style: Style
) -> None:
    """Print a fleet's counters, records and roster.

    If FILE has damage entered, the records show it crossed off.
    """
    with not_collected(lasts=True):
        from tcs.paper.documents import fleet_kit
        from tcs.paper.renderer import as_files
        from tcs.side_games.ratings import squadrons
        from tcs.side_games.scale_counters import scale_sheets
        from tcs.workbook.entry import read_entry
        from tcs.workbook.fought_fleet import read_side

        entry = read_entry(file)
    side = read_side(entry, scenario or entry.scenario(), may_be_unfought=True)
    verdict = side.verdict
    entry = entry.under(verdict.scenario)
    if scale:
        print_all(as_files([scale_sheets(scale, verdict, entry.livery, style, options)]), output)
        for squadron in squadrons(entry.fleet) if scale in ("squadron", "task-force") else ():
            if squadron.unrated:
                paragraph(f"{squadron.name} has no counter. {squadron.unrated}", style=DOUBT)
    else:
        kit = list(as_files(fleet_kit(verdict, entry.livery, style, options, side.damage)))
        if entry.fleet.hulls >= _HULLS_WORTH_TWO_CORES and (os.cpu_count() or 1) > 1:
            guard_all(kit, output)
            kit = _kit_on_two_cores(*kit)
        print_all(kit, output)
    print_remarks(side.doubts, side.reading_notes)
    if not verdict.legal:
        paragraph(
            f'{entry.name} is ILLEGAL under {verdict.scenario.title}, and its papers say so. "tcs check" tells why.',
            style=DOUBT,
        )


@click.command("aids")
@scenario_option
@folder_option
@click.option("--skill-checks", is_flag=True, help="Add the chances of a d20 skill check to the card.")
@kit_options
def aids_command(scenario: Scenario | None, output: Path, skill_checks: bool, style: Style) -> None:
    """Print the battle board, the referee's card and the booklet of the rules."""
    from tcs.paper.documents import table_aids
    from tcs.paper.renderer import as_files

    print_all(as_files(table_aids(scenario or DEFAULT, style, with_skill_checks=skill_checks)), output)
