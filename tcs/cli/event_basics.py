"""What all the event commands share, and those that only show an event."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from tcs.cli import UNUSABLE, terminal
from tcs.cli.options import OUTPUT, PATH, force_option, json_option, without_lock_files
from tcs.cli.print_commands import Command, stacked
from tcs.cli.terminal import WAYS, paragraph, print_sections, say
from tcs.event import event_file, event_folder, rounds
from tcs.event.entries import registered
from tcs.event.event_file import with_suffix
from tcs.event.event_games import games_of
from tcs.event.event_model import Event, minutes_of
from tcs.event.event_reports import entrants_section, next_steps, round_section, standings_section
from tcs.event.settings import plan
from tcs.event.standings import caveats, standings
from tcs.fleet.verdict import JSON_FORMAT
from tcs.fleet.verdict_report import scenario_paragraph, verdict_sections
from tcs.game.game_reports import state_in_words
from tcs.support.figures import counted
from tcs.support.files import Upload, is_folder, read_bytes
from tcs.support.problems import InputError, Told
from tcs.support.report_model import FAINT, STRONG
from tcs.workbook.folders import entries_in, passed_over

event_argument = click.argument("file", metavar="EVENT", type=PATH, callback=lambda _, __, path: with_suffix(path))
round_option = click.option("--round", "number", metavar="N", type=int, help="An earlier round than the latest.")
minutes_option = click.option(
    "--minutes",
    metavar="N",
    callback=lambda _, __, typed: minutes_of(typed),
    help='The length of a round (240), or as in "3 weeks".',
)


def output_option(command: Command) -> Command:
    help_ = "The folder to write to (the event's name, beside it)."
    return stacked(command, click.option("-o", "--output", metavar="DIR", type=OUTPUT, help=help_), force_option)


def folder_of(file: Path, output: Path | None) -> Path:
    return output or event_folder.folder_of(file)


def read_uploads(paths: Sequence[Path], *, deep: bool = False) -> tuple[list[Upload], list[Told]]:
    """Each file, or each entry of each folder, once; and what there is to say of the rest."""
    uploads, errors = {}, list[Told](() if deep else passed_over(paths))
    for path in without_lock_files(paths):
        try:
            files = entries_in(path, deep=deep) if is_folder(path) else [path]
        except InputError as error:
            files = []
            errors.append(error)
        for file in files:
            try:
                uploads[file.resolve()] = Upload(str(file), read_bytes(file))
            except InputError as error:
                errors.append(error)
    return list(uploads.values()), errors


def tell(told: Iterable[Told]) -> int:
    """Say what a change did, and return the exit status. Call this only once the change is saved."""
    status = 0
    for item in told:
        if isinstance(item, InputError):
            terminal.report_error(item)
            status = UNUSABLE
        else:
            for line in (item if isinstance(item, str) else str(item.worded(WAYS))).splitlines():
                paragraph(line)
    return status


# What follows "tcs event" to take each step of the advice, where its name and the event are not enough.
_COMMANDS = {
    "decide": "decide {} NAME",
    "swap": "swap {} NAME NAME",
    "file": "file {} FOLDER",
    "orders": "orders {} FOLDER",
    "result": "result {} TABLE --lost-mcr A B",
    "report": "print {} report",
    "entry-pack": "print {} entry-pack",
    "discard": "unpair {} --discard-results",
    "waive": "waive {} NAME --reason TEXT",
    "enter": "enter {} FOLDER",
}


def advise(event: Event, file: Path, *, every: bool = False) -> None:
    """Say what to do next, with its command."""
    name = f'"{file}"' if " " in str(file) else file
    say()
    for place, step in enumerate(next_steps(event)[: None if every else 1]):
        say(("" if place else "Next: ", STRONG), step.text)
        command = _COMMANDS.get(step.action, f"{step.action} {{}}").format(name)
        say(f"  tcs event {command} --round {step.round}" if step.round else f"  tcs event {command}")


@click.command("status")
@event_argument
def status(file: Path) -> None:
    """Say where the event stands, and what to do next."""
    event = event_file.load(file)
    playing = f"{len(event.players)} of {counted(len(event.entrants), 'entrant')} playing"
    say((event.settings.name, STRONG), f": {plan(event)}; {playing}; seed {event.settings.seed}")
    paragraph(scenario_paragraph(event.settings.scenario).text)
    if event.rounds:
        print_sections([round_section(event, event.rounds[-1])], below_text=True)
        for pairing, game in games_of(event, event.rounds[-1], file):
            if pairing.is_open:
                paragraph(f"Table {pairing.table}: {state_in_words(game)}.", 2)
    advise(event, file, every=True)


@click.command("entries")
@event_argument
@click.argument("name", required=False)
def entries(file: Path, name: str | None) -> None:
    """List the entries, or show one entrant's verdict."""
    event = event_file.load(file)
    if name:
        print_sections(verdict_sections(registered(event, event.entrant(name)).verdict(event.settings.scenario)))
    else:
        print_sections([entrants_section(event)])


@click.command("standings")
@event_argument
@json_option
def standings_(file: Path, as_json: bool) -> None:
    """Show the standings."""
    event = event_file.load(file)
    if as_json:
        ranked = [standing.as_json() for standing in standings(event)]
        about = {"event": event.settings.name, "rounds": len(event.published), "final": rounds.is_over(event)}
        about |= {"order": list(event.settings.order), "caveats": caveats(event)}
        terminal.print_json({"format": JSON_FORMAT, **about, "standings": ranked})
    else:
        print_sections([standings_section(event)])


@click.command("log")
@event_argument
def log(file: Path) -> None:
    """Show every change, with both versions of each correction."""
    for line in event_file.load(file).log:
        say((f"{line.at:%Y-%m-%d %H:%M:%S}  ", FAINT), line.text)


VIEWS = (status, entries, standings_, log)
