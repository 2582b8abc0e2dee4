"""tcs event: the event on the terminal."""

from pathlib import Path

import click

from tcs.cli import reports, terminal
from tcs.cli.event.common import advise, event_argument
from tcs.cli.options import json_option
from tcs.cli.terminal import BAD, DOUBT, FAINT, STRONG, paragraph, say, table
from tcs.event import rounds, store
from tcs.event.caveats import caveats
from tcs.event.entries import registered
from tcs.event.games import games_of
from tcs.event.model import ELIMINATION, Event, Round
from tcs.event.settings import order_in_words, plan
from tcs.event.standings import shown_margins, standings
from tcs.game.reports import state_in_words
from tcs.legality.verdict import JSON_FORMAT
from tcs.support.figures import counted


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
    event = store.load(file)
    playing = f"{len(event.players)} of {counted(len(event.entrants), 'entrant')} playing"
    say((event.settings.name, STRONG), f": {plan(event)}; {playing}; seed {event.settings.seed}")
    reports.print_scenario(event.settings.scenario)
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
    event = store.load(file)
    if name:
        reports.print_verdict(registered(event, event.entrant(name)).verdict(event.settings.scenario))
    else:
        print_entries(event)


@click.command("standings")
@event_argument
@json_option
def standings_(file: Path, as_json: bool) -> None:
    """Show the standings."""
    event = store.load(file)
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
    for line in store.load(file).log:
        say((f"{line.at:%Y-%m-%d %H:%M:%S}  ", FAINT), line.text)


COMMANDS = (status, entries, standings_, log)
