"""The event file."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tcs.event import folder, migration, old_games, rounds
from tcs.event.folder import SUFFIX
from tcs.event.model import Event, Shelf, Workbooks
from tcs.event.rows import KEYS, SCHEMA, VERSION, Row, from_rows, read_rows, to_rows
from tcs.support.database import SPOILT, FileKind
from tcs.support.figures import listed
from tcs.support.files import is_file
from tcs.support.own_files import is_own_paper
from tcs.support.problems import InputError

_OTHER_FILE_CURE = "Give an event's own file, which ends in .tcs, or start a new event."
_MIGRATIONS = {1: migration.from_format_1, 2: migration.from_format_2}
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
    event.workbooks, event.refereed = Workbooks(stored=workbooks), Shelf(stored=games)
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
        old_games.take_in(event, path)
    _fetch_by(event, partial(_fetch_later, path))
    return event


def snapshot(path: Path) -> bytes:
    """The whole file, as it is between two changes, with any games that are still beside it."""
    with _FILE.opened(_FILE.snapshot(path), path) as copy:
        event = _load(copy, path)
        before = to_rows(event)
        old_games.take_in(event, path)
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
        old_games.take_in(event, path)
        yield event
        rounds.end_leniency(event)
        overturned = results - _results(event)
        untrue = {paper for number, table, _ in overturned for paper in folder.papers_of_a_result(path, number, table)}
        if untrue:
            event.note(f"No longer true, and to be printed again: {listed(paper.name for paper in sorted(untrue))}.")
        _save(database, before, event)
    _fetch_by(event, partial(_fetch_later, path))
    folder.delete(paper for paper in sorted(untrue) if is_own_paper(paper))
