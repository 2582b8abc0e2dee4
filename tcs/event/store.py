"""The event file."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tcs.database import FileKind
from tcs.event.model import Event, Workbooks
from tcs.event.rows import DETAILS, KEYS, SCHEMA, VERSION, Row, from_rows, to_rows
from tcs.files import is_file
from tcs.problems import InputError

SUFFIX = ".tcs"
_FILE = FileKind(
    "event", "an event", b"TCSE", VERSION, SCHEMA, "Give an event's own file, which ends in .tcs, or start a new event."
)


def with_suffix(path: Path) -> Path:
    """The path of an event that may have been named without its suffix."""
    return (
        path if path.suffix.lower() == SUFFIX or is_file(path) or not path.name else path.with_name(path.name + SUFFIX)
    )


def folder_of(path: Path) -> Path:
    """The folder beside an event, for its papers and its games."""
    return path.with_suffix("") if path.suffix.lower() == SUFFIX else path.with_name(f"{path.name}-papers")


def create(path: Path, event: Event) -> None:
    """Write a new event's file."""
    _FILE.create(path, to_bytes(event))


def to_bytes(event: Event) -> bytes:
    """A new file for an event that has not been stored."""
    return _FILE.new_bytes(lambda database: _save(database, {table: set() for table in KEYS}, event))


def _workbook(path: Path, key: str) -> bytes:
    with _FILE.transaction(path) as database:
        row = database.execute("SELECT data FROM workbook WHERE hash = ?", (key,)).fetchone()
    if row is None:
        raise _FILE.damaged(path)
    return bytes(row[0])


def _load(database: sqlite3.Connection, path: Path) -> Event:
    present = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    rows = {
        table: database.execute(f"SELECT * FROM {table} ORDER BY {key}").fetchall()
        for table, key in KEYS.items()
        if table in present
    }
    try:
        event = from_rows(rows)
    except (InputError, ArithmeticError, LookupError, TypeError, ValueError):
        raise _FILE.damaged(path) from None
    stored = frozenset(key for (key,) in database.execute("SELECT hash FROM workbook"))
    event.workbooks = Workbooks(partial(_workbook, path), stored)
    return event


def _save(database: sqlite3.Connection, before: Mapping[str, set[Row]], event: Event) -> None:
    database.executemany("INSERT OR IGNORE INTO workbook VALUES (?, ?)", event.workbooks.added.items())
    database.execute(DETAILS)
    for table, rows in to_rows(event).items():
        database.executemany(f"DELETE FROM {table} WHERE {KEYS[table]} = ?", (row[:1] for row in before[table] - rows))
        for row in rows - before[table]:
            database.execute(f"INSERT OR REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def load(path: Path) -> Event:
    with _FILE.transaction(path) as database:
        return _load(database, path)


def snapshot(path: Path) -> bytes:
    """The whole file, as it is between two changes."""
    return _FILE.snapshot(path)


@contextmanager
def changing(path: Path) -> Iterator[Event]:
    """The event, with other writers kept waiting. All of the block's changes are on the disk when it ends, or none."""
    with _FILE.transaction(path, writes=True) as database:
        event = _load(database, path)
        before = to_rows(event)
        yield event
        _save(database, before, event)
