"""tcs event: setting up, and entries."""

from pathlib import Path
from typing import Any

import click

from tcs.cli.event.common import advise, event_argument, minutes_option, read_uploads, tell
from tcs.cli.event.views import print_entries
from tcs.cli.options import scenario_option
from tcs.cli.outputs import PATH
from tcs.cli.paper import Command, stacked
from tcs.cli.terminal import say
from tcs.event import entries, settings, store
from tcs.event.entries import LookAlike
from tcs.event.model import CRITERIA, FORMATS
from tcs.printing.style import PAPERS, read_logo
from tcs.support.files import is_folder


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
    store.create(file, event := settings.new_event(name or file.stem, **choices))
    tell([f"Wrote {file}. {event.log[0].text}", event.settings.scenario.caveat or ""])
    advise(event, file, every=True)


@click.command("set")
@_settings_options
def set_(file: Path, **choices: Any) -> None:
    """Change how the event is run."""
    with store.changing(file) as event:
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
    with store.changing(file) as event:
        told = entries.enter(event, uploads, name, is_a_folder=any(map(is_folder, paths)))
    status = tell([*(item.refusal if isinstance(item, LookAlike) else item for item in told), *errors])
    say()
    print_entries(event)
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
    with store.changing(file) as event:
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
    with store.changing(file) as event:
        told = entries.drop(event, event.entrant(name), dropped=not undo)
    tell([told])
    advise(event, file)


@click.command("rename")
@event_argument
@click.argument("name")
@click.argument("new_name", metavar="NEW")
def rename(file: Path, name: str, new_name: str) -> None:
    """Give an entrant another name."""
    with store.changing(file) as event:
        told = entries.rename(event, event.entrant(name), new_name)
    tell([told])


@click.command("remove")
@event_argument
@click.argument("name")
def remove(file: Path, name: str) -> None:
    """Take out an entrant who has not played."""
    with store.changing(file) as event:
        told = entries.remove(event, event.entrant(name))
    tell([told])
    advise(event, file)


COMMANDS = (new, set_, enter, waive, drop, rename, remove)
