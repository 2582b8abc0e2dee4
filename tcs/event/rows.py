"""The event file's tables, and an event as their rows. Exact figures are stored as text, such as 21/2."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import astuple, fields
from datetime import datetime
from fractions import Fraction
from typing import Any

from tcs.event.model import CHOSEN_BY, Entrant, Event, Game, Held, LogLine, Outcome, Round, Settings
from tcs.livery import Livery
from tcs.rules import scenario_file

VERSION = 1
SCHEMA = """
CREATE TABLE workbook (hash TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE setting (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE entrant (
    number INTEGER PRIMARY KEY, name TEXT NOT NULL, fleet TEXT NOT NULL, file TEXT NOT NULL, workbook TEXT NOT NULL,
    fingerprint TEXT NOT NULL, errors INTEGER NOT NULL, mark TEXT NOT NULL, colour TEXT NOT NULL, pattern TEXT NOT NULL,
    waiver TEXT NOT NULL, penalty TEXT NOT NULL, dropped INTEGER NOT NULL
);
CREATE TABLE result (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, winner INTEGER, decided_for INTEGER, lost_a TEXT, lost_b TEXT,
    penalty_a TEXT NOT NULL, penalty_b TEXT NOT NULL, waiver_a TEXT NOT NULL, waiver_b TEXT NOT NULL,
    workbook_a TEXT, workbook_b TEXT
);
CREATE TABLE round (
    number INTEGER PRIMARY KEY, stage TEXT NOT NULL, field TEXT NOT NULL, minutes INTEGER NOT NULL,
    results_seen INTEGER NOT NULL, started TEXT
);
CREATE TABLE game (
    key TEXT PRIMARY KEY, round INTEGER NOT NULL, slot INTEGER NOT NULL, table_number INTEGER,
    a INTEGER NOT NULL, b INTEGER, result INTEGER
);
CREATE TABLE log (number INTEGER PRIMARY KEY, at TEXT NOT NULL, text TEXT NOT NULL, result INTEGER);
"""
# What not every event has. A file that lacks this table is whole, and gets it at its next change. An earlier tcs does
# not look at it, so the format is still 1.
DETAILS = "CREATE TABLE IF NOT EXISTS detail (key TEXT PRIMARY KEY, json TEXT NOT NULL)"
# Each table but `workbook`, and its first column, which is its key.
KEYS = {
    "setting": "key",
    "entrant": "number",
    "result": "number",
    "round": "number",
    "game": "key",
    "log": "number",
    "detail": "key",
}
Row = tuple[Any, ...]


def _entrant_row(e: Entrant) -> Row:
    about = (e.number, e.name, e.fleet, e.file, e.workbook, e.fingerprint, e.errors)
    return (*about, *astuple(e.livery), e.waiver, str(e.penalty), int(e.dropped))


def _result_row(o: Outcome) -> Row:
    figures = (*(map(str, o.lost) if o.lost else (None, None)), *map(str, o.penalties))
    return (o.number, o.kind, o.winner, o.decided_for, *figures, *o.waivers, *(o.workbooks or (None, None)))


def _game_row(round_: Round, game: Game) -> Row:
    a, b, *_ = *(entrant.number for entrant in game.entrants), None
    result = game.outcome.number if game.outcome else None
    return (f"{round_.number}.{game.slot}", round_.number, game.slot, game.table, a, b, result)


def _details(event: Event) -> Iterator[tuple[str, Any]]:
    for entrant in event.entrants:
        yield f"former names {entrant.number}", entrant.former_names
    for outcome in event.outcomes:
        yield f"how {outcome.number}", outcome.how
    for round_ in event.rounds:
        yield f"contenders {round_.number}", [entrant.number for entrant in round_.contenders]
        for game in round_.games:
            yield _held_key(round_, game), game.held


def _held_key(round_: Round, game: Game) -> str:
    return f"held {round_.number} {[entrant.number for entrant in game.entrants]}"


def _add_details(event: Event, details: Mapping[str, Any]) -> None:
    for entrant in event.entrants:
        entrant.former_names = tuple(details.get(f"former names {entrant.number}", ()))
    for round_ in event.rounds:
        numbers = details.get(f"contenders {round_.number}", ())
        round_.contenders = [entrant for entrant in event.entrants if entrant.number in numbers]
        for game in round_.games:
            game.held = {int(side): Held(*held) for side, held in details.get(_held_key(round_, game), {}).items()}


def to_rows(event: Event) -> dict[str, set[Row]]:
    settings = {field.name: getattr(event.settings, field.name) for field in fields(Settings)}
    settings["scenario"] = scenario_file.to_json(event.settings.scenario)
    return {
        "setting": {(key, json.dumps(value)) for key, value in settings.items()},
        "entrant": set(map(_entrant_row, event.entrants)),
        "result": set(map(_result_row, event.outcomes)),
        "round": {
            (
                r.number,
                r.stage,
                json.dumps([e.number for e in r.field]),
                r.minutes,
                r.results_seen,
                r.started and r.started.isoformat(),
            )
            for r in event.rounds
        },
        "game": {_game_row(round_, game) for round_ in event.rounds for game in round_.games},
        "log": {(n, line.at.isoformat(), line.text, line.result) for n, line in enumerate(event.log, 1)},
        "detail": {(key, json.dumps(value)) for key, value in _details(event) if value},
    }


def _outcome(row: Row, details: Mapping[str, Any]) -> Outcome:
    number, kind, winner, decided_for, lost_a, lost_b, penalty_a, penalty_b, waiver_a, waiver_b, book_a, book_b = row
    lost = None if lost_a is None else (Fraction(lost_a), Fraction(lost_b))
    penalties, workbooks = (Fraction(penalty_a), Fraction(penalty_b)), (book_a, book_b) if book_a else None
    how = details.get(f"how {number}", "")
    return Outcome(kind, winner, lost, penalties, (waiver_a, waiver_b), workbooks, decided_for, number, how)


def _entrant(row: Row) -> Entrant:
    number, name, fleet, file, workbook, fingerprint, errors, mark, colour, pattern, waiver, penalty, dropped = row
    livery = Livery(mark, colour, pattern)
    return Entrant(
        number, name, fleet, file, workbook, fingerprint, errors, livery, waiver, Fraction(penalty), bool(dropped)
    )


def from_rows(rows: Mapping[str, list[Row]]) -> Event:
    """The event that these rows store. Each table's rows are in the order of its key."""
    stored = {key: json.loads(text) for key, text in rows["setting"]}
    stored.update(scenario=scenario_file.from_json(stored["scenario"], CHOSEN_BY), order=tuple(stored["order"]))
    settings = Settings(**stored)
    entrants = {row[0]: _entrant(row) for row in rows["entrant"]}
    details = {key: json.loads(text) for key, text in rows.get("detail", ())}
    outcomes = {row[0]: _outcome(row, details) for row in rows["result"]}
    rounds = {
        n: Round(
            n, stage, [entrants[e] for e in json.loads(field)], [], minutes, seen, at and datetime.fromisoformat(at)
        )
        for n, stage, field, minutes, seen, at in rows["round"]
    }
    for _, number, slot, table, a, b, result in sorted(rows["game"], key=lambda row: row[1:3]):
        seated = tuple(entrants[seat] for seat in (a, b) if seat is not None)
        rounds[number].games.append(Game(slot, table, seated, result and outcomes[result]))
    log = [LogLine(datetime.fromisoformat(at), text, result) for _, at, text, result in rows["log"]]
    event = Event(settings, list(entrants.values()), list(rounds.values()), list(outcomes.values()), log)
    _add_details(event, details)
    return event
