"""tcs event: setting up, entries, paper and exports, and the list of all its commands."""

from itertools import chain
from pathlib import Path
from typing import Any

import click

from tcs.cli import event_basics, round_commands
from tcs.cli.event_basics import (
    advise,
    event_argument,
    folder_of,
    minutes_option,
    output_option,
    read_uploads,
    round_option,
    tell,
)
from tcs.cli.options import PATH, guard, json_option, scenario_option, write_together
from tcs.cli.print_commands import Command, counter_flags, print_all, stacked, templates_option
from tcs.cli.terminal import print_json, print_sections, say, working
from tcs.event import entries, event_file, exports, links, settings
from tcs.event.entries import LookAlike
from tcs.event.event_folder import built_page
from tcs.event.event_model import CRITERIA, FORMATS, SHEETS
from tcs.event.event_reports import entrants_section
from tcs.event.rounds import keep_apart
from tcs.fleet.verdict import JSON_FORMAT
from tcs.paper.style import PAPERS, read_logo
from tcs.support.figures import listed
from tcs.support.files import exists, is_folder
from tcs.support.report_model import STRONG


def _settings_options(command: Command) -> Command:
    return stacked(
        command,
        event_argument,
        click.option("--name", help="The event's name, for every sheet."),
        scenario_option,
        click.option("--format", type=click.Choice(FORMATS, case_sensitive=False), help="How it is paired (swiss)."),
        click.option("--rounds", metavar="N", type=int, help="Rounds of Swiss (enough to leave one unbeaten)."),
        click.option("--cut", metavar="N", type=int, help="After the Swiss, the top N play single elimination."),
        minutes_option,
        click.option("--deadline", metavar="TEXT", help="When entries close, in your own words, for the entry pack."),
        *(
            click.option(f"--{name}", metavar="TEXT", help=f"The {name}, in your own words, for the announcement.")
            for name in ("date", "place", "schedule", "contact")
        ),
        click.option("--seed", metavar="N", type=int, help="The same seed and entrants give the same pairings."),
        click.option(
            "--order",
            metavar="LIST",
            callback=lambda _, __, text: None if text is None else settings.parse_order(text),
            help=f"What ranks the standings ({','.join(CRITERIA)}).",
        ),
        click.option("--paper", type=click.Choice(list(PAPERS), case_sensitive=False), help="The paper size (a4)."),
        click.option("--ink-saving/--full-colour", default=None, help="Leave out the solid colour."),
        click.option(
            "--logo",
            metavar="FILE",
            type=PATH,
            callback=lambda _, __, path: path and read_logo(path),
            help="A PNG, JPEG or SVG for every sheet.",
        ),
    )


@click.command("new")
@_settings_options
def new(file: Path, name: str | None, **choices: Any) -> None:
    """Start an event."""
    event_file.create(file, event := settings.new_event(name or file.stem, **choices))
    tell([f"Wrote {file}. {event.log[0].text}", event.settings.scenario.caveat or ""])
    tell([settings.turns_that_fit(event.settings)])
    advise(event, file, every=True)


@click.command("set")
@_settings_options
def set_(file: Path, **choices: Any) -> None:
    """Change how the event is run."""
    with event_file.changing(file) as event:
        told = settings.change(event, **choices)
    tell([told])
    advise(event, file)


@click.command("enter")
@event_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--as", "name", metavar="NAME", default="", help="The entrant (the workbook's Player, or else its Name).")
def enter(file: Path, paths: tuple[Path, ...], name: str) -> int:
    """Check and register workbooks, or a folder of them.

    A second workbook from the same entrant is a correction: after that entrant's first game, only of its orders. One
    that may be another player's, or the same player's under another spelling, is not taken until --as says whose it is.
    """
    uploads, errors = read_uploads(paths)
    with event_file.changing(file) as event:
        told = entries.enter(event, uploads, name, is_a_folder=any(map(is_folder, paths)))
    status = tell([*(item.refusal if isinstance(item, LookAlike) else item for item in told), *errors])
    print_sections([entrants_section(event)], below_text=True)
    if event.entrants:
        tell(['For a reply to send back to each entrant, run "tcs event print EVENT replies".'])
    advise(event, file)
    return status


@click.command("waive")
@event_argument
@click.argument("name")
@click.option("--reason", metavar="TEXT", default="", help="Why. It goes on the entrant's result sheets.")
@click.option("--penalty", metavar="POINTS", help="Percentage points added to its losses in each game.")
@click.option("--undo", is_flag=True, help="Withdraw the waiver.")
def waive(file: Path, name: str, reason: str, penalty: str | None, undo: bool) -> None:
    """Let an illegal fleet play."""
    points = entries.percentage(penalty, "The penalty") if penalty else None
    with event_file.changing(file) as event:
        entrant = event.entrant(name)
        told = entries.withdraw_waiver(event, entrant) if undo else entries.waive(event, entrant, reason, points)
    tell([told])
    advise(event, file)


@click.command("drop")
@event_argument
@click.argument("name")
@click.option("--undo", is_flag=True, help="Bring the entrant back.")
def drop(file: Path, name: str, undo: bool) -> None:
    """Leave an entrant out of later rounds."""
    with event_file.changing(file) as event:
        told = entries.drop(event, event.entrant(name), dropped=not undo)
    tell([told])
    advise(event, file)


@click.command("apart")
@event_argument
@click.argument("name")
@click.argument("other")
@click.option("--rounds", "how_many", metavar="N", type=int, help="In the first N rounds (the first half).")
@click.option("--undo", is_flag=True, help="Let them meet in any round.")
def apart(file: Path, name: str, other: str, how_many: int | None, undo: bool) -> None:
    """Keep two entrants apart in the early rounds."""
    with event_file.changing(file) as event:
        told = keep_apart(event, event.entrant(name), event.entrant(other), how_many, undo=undo)
    tell([told])


@click.command("rename")
@event_argument
@click.argument("name")
@click.argument("new_name", metavar="NEW")
def rename(file: Path, name: str, new_name: str) -> None:
    """Give an entrant another name."""
    with event_file.changing(file) as event:
        told = entries.rename(event, event.entrant(name), new_name)
    tell([told])


@click.command("remove")
@event_argument
@click.argument("name")
def remove(file: Path, name: str) -> None:
    """Take out an entrant who has not played."""
    with event_file.changing(file) as event:
        told = entries.remove(event, event.entrant(name))
    tell([told])
    advise(event, file)


_BEFORE_PLAY = (new, set_, enter, waive, drop, apart, rename, remove)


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
    from tcs.event.event_papers import Papers, bound_together, page_count
    from tcs.paper.print_shop import made_for

    event = event_file.load(file)
    papers, entrants = Papers(event, templates), [event.entrant(name) for name in names]
    with working("Laying out the kits..."):
        kits = made_for(sum(papers.hulls(entrants or event.players)), papers.kits(entrants, options))
    tell([page_count(kits)])
    if not count_only:
        print_all(chain(kits, () if names else bound_together(kits)), folder_of(file, output))


@click.command("paper")
@event_argument
@click.option(
    "--print", "lot", metavar="LOT", help='Write one lot as one PDF: "before", the number of a round, or "after".'
)
@json_option
@output_option
@counter_flags
@templates_option
def paper(
    file: Path, lot: str | None, as_json: bool, output: Path | None, options: Any, templates: Path | None
) -> None:
    """Say what to print and when, for the whole event."""
    from tcs.event import paper_plan
    from tcs.event.event_papers import Papers

    event, folder = event_file.load(file), folder_of(file, output)
    plan = paper_plan.Plan(Papers(event, templates), options)
    if lot:
        with working("Laying out the lot..."):
            made = plan.lot(lot.casefold())
        print_all([made], folder, errors=as_json)
        if not as_json:
            tell([f"Print it at 100%, on {'both sides' if lot.casefold() == paper_plan.TWO_SIDED else 'one side'}."])
            return
    with working("Counting the pages..."):
        counts = plan.counted()
    if as_json:
        print_json(paper_plan.as_json(counts))
        return
    print_sections([paper_plan.plan_section(counts)])
    if plan.mat_advice:
        tell([f'{plan.mat_advice} For counters that each stand for several, add "--groups 3".'])
    tell(['To get one lot as one PDF, add "--print before", "--print 1" for round 1, or "--print after".'])


@click.command("print")
@event_argument
@click.argument("sheet", type=click.Choice(SHEETS, case_sensitive=False))
@round_option
@output_option
@templates_option
@click.option("--room-at", metavar="HOST:PORT", default="", help="For badges, the address that the room will have.")
def print_(
    file: Path, sheet: str, number: int | None, output: Path | None, templates: Path | None, room_at: str
) -> None:
    """Print one of the event's sheets or packs."""
    from tcs.event.event_papers import Papers

    if room_at and sheet != "badges":
        raise click.UsageError("--room-at is only for the badges.")
    if sheet == "badges":
        with event_file.changing(file) as event:
            about_badges = links.prepare_badges(event, room_at)
    event, folder = event_file.load(file), folder_of(file, output)
    if sheet == "report":
        exports.note_files(event, file, [folder / "report.pdf", folder / "report.html"])
    page = built_page(file) if sheet == "entry-pack" else None
    print_all(Papers(event, templates).named(sheet, number, page), folder)
    if sheet == "badges":
        tell([about_badges])
    if sheet == "entry-pack":
        lacking = [f"--{name}" for name in ("date", "place", "contact") if not getattr(event.settings, name)]
        tell([f'The announcement lacks {listed(lacking)}, which "tcs event set" takes.' if lacking else ""])
        tell(["" if page else "To have tcs.html in the zip too, put it beside the event."])


@click.command("links")
@event_argument
@click.option(
    "--renew", metavar="NAME", help="Give this entrant a new link and code, so that the old ones stop working."
)
@json_option
def links_(file: Path, renew: str | None, as_json: bool) -> None:
    """List each entrant's private link to the room."""
    with event_file.changing(file) as event:
        links.issue(event)
        told = [links.renew(event, event.entrant(renew))] if renew else []
    if as_json:
        print_json({"format": JSON_FORMAT, "links": {each.name: links.path_of(event, each) for each in event.entrants}})
        return
    tell(told)
    start = links.address_of(event.room_at).url if event.room_at else ""
    for entrant in [event.entrant(renew)] if renew else event.entrants:
        say((entrant.name, STRONG), f"  {links.code_of(event, entrant)}  {start}{links.path_of(event, entrant)}")
    tell(["Each link and code is for that player alone." if event.entrants else "Nobody has entered yet."])


@click.command("export")
@event_argument
@output_option
def export(file: Path, output: Path | None) -> None:
    """Write the standings and results as .xlsx and CSV."""
    event, folder = event_file.load(file), folder_of(file, output)
    files = dict(exports.exported_files(event))
    # These would leak lists that are secret again, or keep a caveat that no longer holds.
    outdated = [folder / name for name in ("fleets.csv", "caveats.csv") if name not in files and exists(folder / name)]
    for path in (folder / "standings.xlsx", *outdated):
        guard(path)
    exports.note_files(event, file, [folder / name for name in files])
    write_together(folder, files)
    for path in outdated:
        path.unlink()
        tell([f"Deleted {path}, which was left from an earlier export."])


@click.command("reveal")
@event_argument
@click.option("--undo", is_flag=True, help="Make them secret again, and withdraw the files that have them.")
def reveal(file: Path, undo: bool) -> int:
    """Put the fleet lists in the report and the exports."""
    with event_file.changing(file) as event:
        told = settings.change(event, revealed=not undo)
    return tell([told, *(exports.withdraw(event, file) if undo else ())])


_OUTPUTS = (paper, kits, print_, links_, export, reveal)

_IN_ORDER = (*_BEFORE_PLAY, *round_commands.AT_THE_TABLES, *round_commands.BY_POST, *event_basics.VIEWS, *_OUTPUTS)


class _CommandsInOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


event_command = _CommandsInOrder(
    "event",
    _IN_ORDER,
    help='Run a tournament. EVENT is its file, and "tcs event status EVENT" always says what to do next.',
)
