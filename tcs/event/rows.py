"""The event file's tables, and an event as their rows. Exact figures are stored as text, such as 21/2."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import astuple, fields
from datetime import datetime
from fractions import Fraction
from typing import Any

from tcs.event.model import CHOSEN_BY, Entrant, Event, Held, LogLine, Outcome, Pairing, Round, Settings
from tcs.rules import scenario_file
from tcs.scoring.ending import ENDINGS
from tcs.ships.livery import Livery

VERSION = 3
SCHEMA = """
CREATE TABLE workbook (hash TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE refereed (hash TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE setting (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE entrant (
    number INTEGER PRIMARY KEY, name TEXT NOT NULL, fleet TEXT NOT NULL, file TEXT NOT NULL, workbook TEXT NOT NULL,
    fingerprint TEXT NOT NULL, errors INTEGER NOT NULL, mark TEXT NOT NULL, colour TEXT NOT NULL, pattern TEXT NOT NULL,
    waiver TEXT NOT NULL, penalty TEXT NOT NULL, dropped INTEGER NOT NULL, former_names TEXT NOT NULL,
    lot_name TEXT NOT NULL, first_workbook TEXT NOT NULL
);
CREATE TABLE result (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, winner INTEGER, decided_for INTEGER, lost_a TEXT, lost_b TEXT,
    penalty_a TEXT NOT NULL, penalty_b TEXT NOT NULL, waiver_a TEXT NOT NULL, waiver_b TEXT NOT NULL,
    workbook_a TEXT, workbook_b TEXT, how TEXT NOT NULL, ruling TEXT NOT NULL
);
CREATE TABLE round (
    number INTEGER PRIMARY KEY, stage TEXT NOT NULL, field TEXT NOT NULL, minutes INTEGER NOT NULL,
    results_seen INTEGER NOT NULL, started TEXT, contenders TEXT NOT NULL, posted_turns TEXT NOT NULL
);
CREATE TABLE game (
    key TEXT PRIMARY KEY, round INTEGER NOT NULL, slot INTEGER NOT NULL, table_number INTEGER,
    a INTEGER NOT NULL, b INTEGER, result INTEGER, held TEXT NOT NULL, refereed TEXT NOT NULL,
    answers TEXT NOT NULL
);
CREATE TABLE log (number INTEGER PRIMARY KEY, at TEXT NOT NULL, text TEXT NOT NULL, result INTEGER);
"""
# Each table but the two of files, and its first column, which is its key.
KEYS = {"setting": "key", "entrant": "number", "result": "number", "round": "number", "game": "key", "log": "number"}
# What an event keeps in the table of settings, besides its settings.
_KEPT_WITH_SETTINGS = ("last_number", "lenient_forfeits", "disputed_entries", "revealed_in")
Row = tuple[Any, ...]


def _entrant_row(e: Entrant) -> Row:
    about = (e.number, e.name, e.fleet, e.file, e.workbook, e.fingerprint, e.errors)
    past = (json.dumps(e.former_names), e.lot_name, e.first_workbook)
    return (*about, *astuple(e.livery), e.waiver, str(e.penalty), int(e.dropped), *past)


def _result_row(o: Outcome) -> Row:
    figures = (*(map(str, o.lost) if o.lost else (None, None)), *map(str, o.penalties))
    source = (*(o.workbooks or (None, None)), o.how, o.ruling.code if o.ruling else "")
    return (o.number, o.kind, o.winner, o.decided_for, *figures, *o.waivers, *source)


def _round_row(r: Round) -> Row:
    field, contenders = (json.dumps([entrant.number for entrant in each]) for each in (r.field, r.contenders))
    started = r.started and r.started.isoformat()
    return (r.number, r.stage, field, r.minutes, r.results_seen, started, contenders, json.dumps(r.posted_turns))


def _game_row(round_: Round, game: Pairing) -> Row:
    a, b, *_ = *(entrant.number for entrant in game.entrants), None
    play = (game.outcome.number if game.outcome else None, json.dumps(game.held), game.refereed)
    return (f"{round_.number}.{game.slot}", round_.number, game.slot, game.table, a, b, *play, json.dumps(game.answers))


def to_rows(event: Event) -> dict[str, set[Row]]:
    settings = {field.name: getattr(event.settings, field.name) for field in fields(Settings)}
    settings["scenario"] = scenario_file.to_json(event.settings.scenario)
    settings |= {name: getattr(event, name) for name in _KEPT_WITH_SETTINGS}
    return {
        "setting": {(key, json.dumps(value)) for key, value in settings.items()},
        "entrant": set(map(_entrant_row, event.entrants)),
        "result": set(map(_result_row, event.outcomes)),
        "round": set(map(_round_row, event.rounds)),
        "game": {_game_row(round_, game) for round_ in event.rounds for game in round_.games},
        "log": {(n, line.at.isoformat(), line.text, line.result) for n, line in enumerate(event.log, 1)},
    }


def _outcome(row: Row) -> Outcome:
    number, kind, winner, decided_for, lost_a, lost_b, penalty_a, penalty_b, waiver_a, waiver_b, *source = row
    book_a, book_b, how, ruling = source
    lost = None if lost_a is None else (Fraction(lost_a), Fraction(lost_b))
    penalties, waivers = (Fraction(penalty_a), Fraction(penalty_b)), (waiver_a, waiver_b)
    workbooks, said = (book_a, book_b) if book_a else None, ENDINGS[ruling] if ruling else None
    return Outcome(kind, winner, lost, penalties, waivers, workbooks, decided_for, number, how, said)


def _entrant(row: Row) -> Entrant:
    *about, mark, colour, pattern, waiver, penalty, dropped, former_names, lot_name, first_workbook = row
    number, name, fleet, file, workbook, fingerprint, errors = about
    entrant = Entrant(number, name, fleet, file, workbook, fingerprint, errors, Livery(mark, colour, pattern))
    entrant.waiver, entrant.penalty, entrant.dropped = waiver, Fraction(penalty), bool(dropped)
    entrant.former_names = tuple(json.loads(former_names))
    entrant.lot_name, entrant.first_workbook = lot_name, first_workbook
    return entrant


def _round(row: Row, entrants: Mapping[int, Entrant]) -> Round:
    number, stage, field, minutes, results_seen, started, contenders, posted_turns = row
    field, contenders = ([entrants[each] for each in json.loads(numbers)] for numbers in (field, contenders))
    started = started and datetime.fromisoformat(started)
    return Round(number, stage, field, [], minutes, results_seen, started, contenders, json.loads(posted_turns))


def read_rows(database: sqlite3.Connection) -> dict[str, list[Row]]:
    return {table: database.execute(f"SELECT * FROM {table} ORDER BY {key}").fetchall() for table, key in KEYS.items()}


def from_rows(rows: Mapping[str, list[Row]]) -> Event:
    """The event that these rows store. Each table's rows are in the order of its key."""
    stored = {key: json.loads(text) for key, text in rows["setting"]}
    stored.update(scenario=scenario_file.from_json(stored["scenario"], CHOSEN_BY), order=tuple(stored["order"]))
    kept = {name: stored.pop(name) for name in _KEPT_WITH_SETTINGS}
    entrants = {row[0]: _entrant(row) for row in rows["entrant"]}
    outcomes = {row[0]: _outcome(row) for row in rows["result"]}
    rounds = {row[0]: _round(row, entrants) for row in rows["round"]}
    for _, number, slot, table, a, b, result, held, refereed, answers in sorted(rows["game"], key=lambda row: row[1:3]):
        seated = tuple(entrants[seat] for seat in (a, b) if seat is not None)
        by_side = {int(side): Held(*each) for side, each in json.loads(held).items()}
        game = Pairing(slot, table, seated, result and outcomes[result], by_side, refereed, json.loads(answers))
        rounds[number].games.append(game)
    log = [LogLine(datetime.fromisoformat(at), text, result) for _, at, text, result in rows["log"]]
    lists = list(entrants.values()), list(rounds.values()), list(outcomes.values()), log
    return Event(Settings(**stored), *lists, **kept)
