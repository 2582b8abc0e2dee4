"""tcs print and tcs aids, and what every command that prints shares."""

from __future__ import annotations

import functools
import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tcs.cli.options import OUTPUT, PATH, force_option, guard, is_forced, scenario_option, write
from tcs.cli.terminal import paragraph, print_remarks, say, working
from tcs.fleet.scenario import DEFAULT, Scenario
from tcs.paper.style import PAPERS, Style, read_logo
from tcs.support.figures import counted
from tcs.support.files import exists, is_folder
from tcs.support.problems import gather, refuse
from tcs.support.report_model import DOUBT

if TYPE_CHECKING:
    from tcs.paper.renderer import Document, File

Command = Callable[..., Any]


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
        tanks: bool,
        **others: Any,
    ) -> Any:
        from tcs.paper.counter_sheets import counter_options

        options = counter_options(size, backs, back_face, offset, decoys, groups, has_tanks=tanks)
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
        click.option("--tanks/--no-tanks", default=False, help="Add a counter for each set of drop tanks."),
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


def _write_images(pictures: Iterable[File], folder: Path) -> None:
    with working("Cutting out the pictures..."):
        guard_all(files := list(pictures), folder)
    for file in files:
        write(folder / file.path, file.data)
    say(f"Wrote {counted(len(files), 'picture')} in {folder / 'images'}")


def _advise_on_the_mat(board: Document, options: Any) -> None:
    if (advice := board.context["mat"].advice) and not options.groups:
        paragraph(f'{advice} For counters that each stand for several, print its kit with "--groups 3".', style=DOUBT)


@click.command("print")
@click.argument("file", type=PATH)
@scenario_option
@folder_option
@click.option(
    "--scale",
    type=click.Choice(["squadron", "task-force", "tradewar", "mayday", "bogeys"], case_sensitive=False),
    help="Print only the counters for a game at this scale.",
)
@click.option("--images", "with_images", is_flag=True, help="Also write each counter and the mat as PNG.")
@counter_flags
@kit_options
def print_command(
    file: Path,
    scenario: Scenario | None,
    output: Path,
    scale: str | None,
    with_images: bool,
    options: Any,
    style: Style,
) -> None:
    """Print a fleet's counters, records, score sheet, roster and designs.

    If FILE has damage entered, the records show it crossed off.
    """
    if scale and with_images:
        raise refuse("The pictures are of High Guard's own counters.", "Leave out --scale or --images.")
    with not_collected(lasts=True):
        from tcs.paper.documents import board, fleet_kit
        from tcs.paper.images import images
        from tcs.paper.print_shop import made_for
        from tcs.paper.renderer import as_files
        from tcs.workbook.entry import read_entry
        from tcs.workbook.fought_fleet import read_side

        entry = read_entry(file)
    side = read_side(entry, scenario or entry.scenario(), may_be_unfought=True)
    verdict = side.verdict
    entry = entry.under(verdict.scenario)
    if scale:
        from tcs.side_games.ratings import squadrons
        from tcs.side_games.scale_counters import scale_sheets

        print_all(as_files([scale_sheets(scale, verdict, entry.livery, style, options)]), output)
        for squadron in squadrons(entry.fleet) if scale in ("squadron", "task-force") else ():
            if squadron.unrated:
                paragraph(f"{squadron.name} has no counter. {squadron.unrated}", style=DOUBT)
    else:
        guard_all(kit := list(as_files(fleet_kit(verdict, entry.livery, style, options, side.damage))), output)
        with working("Laying out the kit..."):
            kit = made_for(entry.fleet.hulls, kit)
        print_all(kit, output)
        _advise_on_the_mat(board(verdict.scenario, style, entry.fleet.hulls, options), options)
        if with_images:
            _write_images(images(verdict, entry.livery, style, options), output)
    print_remarks(side.doubts, side.reading_notes)
    if not verdict.legal:
        paragraph(
            f'{entry.name} is ILLEGAL under {verdict.scenario.title}, and its papers say so. "tcs check" tells why.',
            style=DOUBT,
        )


@click.command("aids")
@click.argument("files", metavar="[FILE]...", nargs=-1, type=PATH)
@scenario_option
@folder_option
@size_option
@click.option("--skill-checks", is_flag=True, help="Add the chances of a d20 skill check to the card.")
@kit_options
def aids_command(
    files: tuple[Path, ...], scenario: Scenario | None, output: Path, size: str, skill_checks: bool, style: Style
) -> None:
    """Print the battle mat, the referee's card and the booklet of the rules.

    Given the fleets that are to meet, it uses their scenario, and sizes the mat to the larger.
    """
    from tcs.paper.counter_sheets import counter_options
    from tcs.paper.documents import table_aids
    from tcs.paper.renderer import as_files
    from tcs.workbook.entry import agreed_scenario, read_entry

    entries, options = gather(read_entry, files), counter_options(size)
    if entries and not scenario:
        scenario = agreed_scenario(entries, gather(lambda entry: entry.scenario(), entries))
    hulls = max((entry.under(scenario or DEFAULT).fleet.hulls for entry in entries), default=0)
    board, *others = table_aids(scenario or DEFAULT, style, hulls, options, with_skill_checks=skill_checks)
    print_all(as_files([board, *others]), output)
    if entries:
        _advise_on_the_mat(board, options)
