"""What the event commands share, and the event on the terminal."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from tcs.cli import UNUSABLE, terminal, verdict_text
from tcs.cli.options import json_option, without_lock_files
from tcs.cli.outputs import OUTPUT, PATH, force_option
from tcs.cli.print_commands import Command, stacked
from tcs.cli.terminal import WAYS, paragraph, say, table
from tcs.event import event_file, event_folder, rounds
from tcs.event.entries import registered
from tcs.event.event_file import with_suffix
from tcs.event.event_games import games_of
from tcs.event.event_model import ELIMINATION, Event, Round, minutes_of
from tcs.event.next_step import next_steps
from tcs.event.settings import order_in_words, plan
from tcs.event.standings import caveats, shown_margins, standings
from tcs.fleet.verdict import JSON_FORMAT
from tcs.game.game_reports import state_in_words
from tcs.support.figures import counted
from tcs.support.files import Upload, is_folder, read_bytes
from tcs.support.problems import InputError, Told
from tcs.support.report_model import BAD, DOUBT, FAINT, STRONG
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
    "result": "result {} TABLE --lost A B",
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


def print_entries(event: Event) -> None:
    rows = (
        (
            e.name,
            e.fleet,
            f"{e.livery.mark} {e.livery.colour}",
            e.fingerprint,
            (e.state, BAD if e.state == "ILLEGAL" else ""),
            f"{counted(e.penalty, 'point')} penalty: {e.waiver}"
            if e.waiver
            else (counted(e.errors, "error") if e.errors else ""),
        )
        for e in event.entrants
    )
    table(("Entrant", "Fleet", "Mark", "Fingerprint", "State", ""), rows, "<<<<<<", indent=0)


def print_round(event: Event, round_: Round) -> None:
    say((round_.title, STRONG), f", {round_.stage}: {round_.hours if round_.published else 'a draft'}")
    rows = [
        (
            str(game.table or ""),
            game.entrants[0].name,
            "(bye)" if game.is_bye else game.entrants[1].name,
            game.summary if not game.is_bye else "",
        )
        for game in round_.games
    ]
    rows += [("", entrant.name, "(sits out)", "") for entrant in round_.resting]
    table(("Table", "A", "B", "Result" if round_.published else ""), rows, "><<<")
    for doubt in caveats(event) if round_.published else rounds.doubts(event):
        paragraph(doubt, style=DOUBT)


def print_standings(event: Event) -> None:
    ranked = standings(event)
    rows = (
        (
            s.rank,
            s.entrant.name + (" (dropped)" if s.entrant.dropped else ""),
            str(s.points),
            margin,
            str(s.opponents),
            s.record,
            s.reached or "",
        )
        for s, margin in zip(ranked, shown_margins(ranked), strict=True)
    )
    reached = "Reached" if event.stage(ELIMINATION) else ""
    table(("Place", "Entrant", "Points", "Margin", "Opponents", "W-D-L", reached), rows, "><>>><<", indent=0)
    paragraph(order_in_words(event), style=FAINT)
    for round_ in event.stage(ELIMINATION):
        for game in round_.tables:
            paragraph(f"{round_.title}: {game.title}. {game.summary or 'No result yet'}.")
    for caveat in caveats(event):
        paragraph(caveat, style=DOUBT)
    if event.missing:
        paragraph(f"Results are missing from {event.missing}.", style=DOUBT)


@click.command("status")
@event_argument
def status(file: Path) -> None:
    """Say where the event stands, and what to do next."""
    event = event_file.load(file)
    playing = f"{len(event.players)} of {counted(len(event.entrants), 'entrant')} playing"
    say((event.settings.name, STRONG), f": {plan(event)}; {playing}; seed {event.settings.seed}")
    verdict_text.print_scenario(event.settings.scenario)
    if event.rounds:
        say()
        print_round(event, event.rounds[-1])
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
        verdict_text.print_verdict(registered(event, event.entrant(name)).verdict(event.settings.scenario))
    else:
        print_entries(event)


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
        print_standings(event)


@click.command("log")
@event_argument
def log(file: Path) -> None:
    """Show every change, with both versions of each correction."""
    for line in event_file.load(file).log:
        say((f"{line.at:%Y-%m-%d %H:%M:%S}  ", FAINT), line.text)


VIEWS = (status, entries, standings_, log)
