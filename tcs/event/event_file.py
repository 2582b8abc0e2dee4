"""The event file: an event as the rows of its tables, and the migrations from earlier formats.

Exact figures are stored as text, such as 21/2.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import astuple, fields
from datetime import datetime
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from tcs.damage.ending import ENDINGS, FORFEIT, LOSSES, Ending
from tcs.event import event_folder, rounds
from tcs.event.event_folder import GAMES_FOLDER, SUFFIX, folder_of
from tcs.event.event_model import (
    CHOSEN_BY,
    ELIMINATION,
    SWISS,
    EnteredWorkbooks,
    Entrant,
    Event,
    Held,
    LogLine,
    Outcome,
    Pairing,
    Round,
    Settings,
    Shelf,
)
from tcs.event.rounds import is_over
from tcs.fleet import scenario_file
from tcs.fleet.fleet import Livery
from tcs.game import game_file
from tcs.game.game_model import Game
from tcs.support.database import SPOILT, FileKind
from tcs.support.figures import listed
from tcs.support.files import is_file, is_own_paper
from tcs.support.problems import InputError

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
_KEPT_WITH_SETTINGS = (
    "last_number",
    "lenient_forfeits",
    "disputed_entries",
    "revealed_in",
    "links",
    "room_at",
    "apart",
)
Row = tuple[Any, ...]

_NEW_COLUMNS = {
    "entrant": ("former_names", "lot_name", "first_workbook"),
    "result": ("how", "ruling"),
    "round": ("contenders",),
    "game": ("held", "refereed"),
}

_OTHER_FILE_CURE = "Give an event's own file, which ends in .tcs, or start a new event."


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


def _scenario(database: sqlite3.Connection) -> dict[str, Any]:
    (text,) = database.execute("SELECT json FROM setting WHERE key = 'scenario'").fetchone()
    return scenario_file.upgraded(json.loads(text))


def _set(database: sqlite3.Connection, **settings: Any) -> None:
    rows = ((key, json.dumps(value)) for key, value in settings.items())
    database.executemany("INSERT OR REPLACE INTO setting VALUES (?, ?)", rows)


def from_format_1(database: sqlite3.Connection, path: Path) -> None:
    """Format 1 kept some things in an optional table of details. Its games are taken in by `old_games`."""
    for table, columns in _NEW_COLUMNS.items():
        for column in columns:
            database.execute(f"ALTER TABLE {table} ADD COLUMN {column} TEXT NOT NULL DEFAULT ''")
    database.execute("CREATE TABLE refereed (hash TEXT PRIMARY KEY, data BLOB NOT NULL)")
    _spread_details(database)
    # An entrant who was removed left only a line in the log, and the desk may still have a question about that number.
    (entered,) = database.execute("SELECT count(*) FROM log WHERE text LIKE 'Entered %'").fetchone()
    (highest,) = database.execute("SELECT coalesce(max(number), 0) FROM entrant").fetchone()
    _set(database, scenario=_scenario(database), last_number=max(entered, highest))


def _spread_details(database: sqlite3.Connection) -> None:
    """Move each detail into its own row. Lots stay as they were last drawn, which was by the present names."""
    database.execute("CREATE TABLE IF NOT EXISTS detail (key, json)")
    details = dict(database.execute("SELECT * FROM detail").fetchall())
    database.execute("DROP TABLE detail")
    for number, name in database.execute("SELECT number, name FROM entrant").fetchall():
        cells = (details.get(f"former names {number}", "[]"), name.casefold(), number)
        database.execute("UPDATE entrant SET former_names = ?, lot_name = ? WHERE number = ?", cells)
    for number, kind, winner in database.execute("SELECT number, kind, winner FROM result").fetchall():
        how = json.loads(details.get(f"how {number}", '""'))
        cells = (how, "" if how or kind == LOSSES else Ending(kind, winner).code, number)
        database.execute("UPDATE result SET how = ?, ruling = ? WHERE number = ?", cells)
    for (number,) in database.execute("SELECT number FROM round").fetchall():
        contenders = details.get(f"contenders {number}", "[]")
        database.execute("UPDATE round SET contenders = ? WHERE number = ?", (contenders, number))
    for key, number, a, b in database.execute("SELECT key, round, a, b FROM game").fetchall():
        database.execute("UPDATE game SET held = ? WHERE key = ?", (details.get(f"held {number} {[a, b]}", "{}"), key))


def from_format_2(database: sqlite3.Connection, path: Path) -> None:
    """Format 2 kept no record of the post, had no room, and gave its forfeits no margin."""
    database.execute("ALTER TABLE round ADD COLUMN posted_turns TEXT NOT NULL DEFAULT '[]'")
    database.execute("ALTER TABLE game ADD COLUMN answers TEXT NOT NULL DEFAULT '{}'")
    _set(database, scenario=_scenario(database), lenient_forfeits=[], disputed_entries=[], revealed_in=[])
    _set(database, links={}, room_at="", apart=[])
    _set(database, lenient_forfeits=_settled_forfeits(from_rows(read_rows(database))))


def _settled_forfeits(event: Event) -> list[int]:
    """The forfeits that final standings rest on, or a top cut that has been published."""
    before_a_cut = event.stage(SWISS) if event.stage(ELIMINATION) else []
    settled = event.published if is_over(event) else before_a_cut
    outcomes = (game.outcome for round_ in settled for game in round_.tables)
    return [outcome.number for outcome in outcomes if outcome and outcome.kind == FORFEIT]


def take_in(event: Event, path: Path) -> None:
    """Store each game of this event that it lacks, and seat any that is still its table's.

    They are in the event's folder, or if the event has been renamed, in the folder of its old name.
    """
    files = path.parent.glob(f"*/{GAMES_FOLDER}/*-{event.settings.code}-*{game_file.SUFFIX}")
    # Of two copies of one game, that in the event's own folder comes first, and so stands.
    for file in sorted(files, key=lambda file: (file.parent.parent != folder_of(path), file)):
        with suppress(InputError):  # one that cannot be read stays where it is, and says so when it is opened
            pointer = game_file.pointer_in(file)
            if pointer and pointer.is_whole and pointer.key not in event.refereed:
                game = game_file.load(file)
                event.refereed.added[game.key] = game_file.to_bytes(game)
                _seat(event, path, game, file)


def _table_of(event: Event, game: Game) -> Pairing | None:
    """A game's table, unless the game is of an earlier pairing, or of rules or fleets that have been replaced."""
    assert game.table is not None
    number = game.table.round
    if number > len(event.published) or game.scenario != event.settings.scenario:
        return None
    published = (line.at for line in event.log if line.text.startswith(f"Published round {number},"))
    if any(at > datetime.fromisoformat(game.turn_began) for at in published):
        return None
    pairing = event.round(number).at_table(game.table.table)
    for entrant, its_number, player in zip(pairing.entrants, game.table.entrants, game.players, strict=True):
        has_its_fleet = event.workbooks.key(player.workbook) in (entrant.workbook, entrant.first_workbook)
        if entrant.number != its_number or not has_its_fleet:
            return None
    return pairing


def _seat(event: Event, path: Path, game: Game, file: Path) -> None:
    """Give a game back to its table. One that was opened there meanwhile gives way, unless it has been played."""
    pairing = _table_of(event, game)
    if pairing is None:
        return
    if pairing.refereed:
        newer = game_file.from_bytes(event.refereed[pairing.refereed], path)
        if newer.turn or newer.is_over or not game.turn:
            event.note(f"Took in {file.name}, which can be read. {pairing.title} goes on in the game opened since.")
            return
        event.note(f"Took in {file.name}, in place of the unplayed game of {pairing.title} that was opened since.")
    pairing.refereed = game.key


_MIGRATIONS = {1: from_format_1, 2: from_format_2}
_FILE = FileKind("event", "an event", b"TCSE", VERSION, SCHEMA, _OTHER_FILE_CURE, _MIGRATIONS)


def with_suffix(path: Path) -> Path:
    """The path of an event that may have been named without its suffix."""
    return (
        path if path.suffix.lower() == SUFFIX or is_file(path) or not path.name else path.with_name(path.name + SUFFIX)
    )


def create(path: Path, event: Event) -> None:
    """Write a new event's file."""
    create_from(path, to_bytes(event))


def create_from(path: Path, data: bytes) -> None:
    _FILE.create(path, data)


def to_bytes(event: Event) -> bytes:
    """A new file for an event that has not been stored."""
    return _FILE.new_bytes(lambda database: _save(database, {table: set() for table in KEYS}, event))


def _fetch(database: sqlite3.Connection, path: Path, table: str, key: str) -> bytes:
    row = database.execute(f"SELECT data FROM {table} WHERE hash = ?", (key,)).fetchone()
    if row is None:
        raise _FILE.damaged(path)
    return bytes(row[0])


def _fetch_later(path: Path, table: str, key: str) -> bytes:
    with _FILE.transaction(path, migrates=False) as database:
        return _fetch(database, path, table, key)


def _fetch_by(event: Event, fetch: Callable[[str, str], bytes]) -> None:
    event.workbooks.fetch, event.refereed.fetch = partial(fetch, "workbook"), partial(fetch, "refereed")


def _load(database: sqlite3.Connection, path: Path) -> Event:
    rows = read_rows(database)
    try:
        event = from_rows(rows)
    except (InputError, *SPOILT):
        raise _FILE.damaged(path) from None
    workbooks, games = (
        frozenset(key for (key,) in database.execute(f"SELECT hash FROM {table}")) for table in ("workbook", "refereed")
    )
    event.workbooks, event.refereed = EnteredWorkbooks(stored=workbooks), Shelf(stored=games)
    # A second connection would not see a migration, and might have to wait for this one.
    _fetch_by(event, partial(_fetch, database, path))
    return event


def _save(database: sqlite3.Connection, before: Mapping[str, set[Row]], event: Event) -> None:
    database.executemany("INSERT OR IGNORE INTO workbook VALUES (?, ?)", event.workbooks.added.items())
    database.executemany("INSERT OR REPLACE INTO refereed VALUES (?, ?)", event.refereed.added.items())
    for table, rows in to_rows(event).items():
        database.executemany(f"DELETE FROM {table} WHERE {KEYS[table]} = ?", (row[:1] for row in before[table] - rows))
        for row in rows - before[table]:
            database.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def load(path: Path) -> Event:
    with _FILE.transaction(path) as database:
        event = _load(database, path)
        take_in(event, path)
    _fetch_by(event, partial(_fetch_later, path))
    return event


def snapshot(path: Path) -> bytes:
    """The whole file, as it is between two changes, with any games that are still beside it."""
    with _FILE.opened(_FILE.snapshot(path), path) as copy:
        event = _load(copy, path)
        before = to_rows(event)
        take_in(event, path)
        _save(copy, before, event)
        return copy.serialize()


def _results(event: Event) -> set[tuple[int, int, int]]:
    """The round, the table and the number of each result that stands."""
    return {(r.number, g.table or 0, g.outcome.number) for r in event.published for g in r.tables if g.outcome}


@contextmanager
def changing(path: Path) -> Iterator[Event]:
    """The event, with other writers kept waiting. All of the block's changes are on the disk when it ends, or none.

    Once they are, the papers in the event's folder that state an overturned result are deleted.
    """
    with _FILE.transaction(path, writes=True) as database:
        event = _load(database, path)
        before, results = to_rows(event), _results(event)
        take_in(event, path)
        yield event
        rounds.end_leniency(event)
        overturned = results - _results(event)
        untrue = {
            paper for number, table, _ in overturned for paper in event_folder.papers_of_a_result(path, number, table)
        }
        if untrue:
            event.note(f"No longer true, and to be printed again: {listed(paper.name for paper in sorted(untrue))}.")
        _save(database, before, event)
    _fetch_by(event, partial(_fetch_later, path))
    event_folder.delete(paper for paper in sorted(untrue) if is_own_paper(paper))
