"""The event file: one SQLite database, changed one whole transaction at a time.

It uses a rollback journal and not a write-ahead log, so that between commands the one file is the whole event.
"""

import sqlite3
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from tcs.event.model import Event, Workbooks
from tcs.event.rows import KEYS, SCHEMA, VERSION, Row, from_rows, to_rows
from tcs.files import read_bytes, write_atomically
from tcs.problems import InputError, refuse

SUFFIX = ".tcs"
APPLICATION_ID = b"TCSE"
PATIENCE_SECONDS = 30
_TROUBLES = {
    "SQLITE_BUSY": ("Another program has held the event for too long.", "Close it, and try again."),
    "SQLITE_FULL": ("The disk is full.", "Free some space, or copy the event to another disk, and try again."),
    "SQLITE_IOERR": ("The disk failed, or is full.", "Free some space, or use another disk, and try again."),
    "SQLITE_READONLY": ("The event cannot be written.", "Copy it to a folder that you may write to."),
    "SQLITE_CANTOPEN": ("The event's folder cannot be written.", "Copy it to a folder that you may write to."),
}
_DAMAGED = ("The event file is damaged.", "Use your latest copy of it.")


def with_suffix(path: Path) -> Path:
    """An event may be named without its suffix."""
    return (
        path if path.suffix.lower() == SUFFIX or path.is_file() or not path.name else path.with_name(path.name + SUFFIX)
    )


def create(path: Path, event: Event) -> None:
    """The file appears whole or not at all, and never replaces another."""
    if path.exists():
        raise refuse("This file already exists, and an event never replaces one.", "Choose another name.", file=path)
    write_atomically(path, to_bytes(event))


def to_bytes(event: Event) -> bytes:
    """A new file for an event that has not been stored."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            with closing(sqlite3.connect(draft := Path(folder) / "event")) as database, database:
                application = int.from_bytes(APPLICATION_ID, "big")
                database.executescript(
                    f"PRAGMA application_id = {application}; PRAGMA user_version = {VERSION};{SCHEMA}"
                )
                _save(database, {table: set() for table in KEYS}, event)
            return draft.read_bytes()
    except (OSError, sqlite3.Error):
        raise refuse(*_TROUBLES["SQLITE_IOERR"]) from None


def _check_header(path: Path) -> None:
    """Without SQLite, which may write to a database in opening it."""
    header = read_bytes(path, first=100)
    if not header.startswith(b"SQLite format 3\0") or header[68:72] != APPLICATION_ID:
        raise refuse(
            "This is not a tcs event.", "Give an event's own file, which ends in .tcs, or start a new event.", file=path
        )
    if (version := int.from_bytes(header[60:64], "big")) > VERSION:
        message = f"The event has format {version}, from a later tcs; this one reads format {VERSION}."
        raise refuse(message, "Upgrade tcs. The file has not been touched.", file=path)


@contextmanager
def _transaction(path: Path, kind: str) -> Iterator[sqlite3.Connection]:
    """Closing without a commit rolls back."""
    _check_header(path)
    try:
        with closing(sqlite3.connect(path.resolve(), timeout=PATIENCE_SECONDS, isolation_level=None)) as database:
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("PRAGMA fullfsync = ON")
            database.execute(f"BEGIN {kind}")
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        name = "_".join((getattr(error, "sqlite_errorname", None) or "").split("_")[:2])
        message, fix = _TROUBLES.get(name, _DAMAGED)
        raise refuse(f"{message} Nothing was changed.", fix, file=path) from None


def _workbook(path: Path, key: str) -> bytes:
    with _transaction(path, "DEFERRED") as database:
        row = database.execute("SELECT data FROM workbook WHERE hash = ?", (key,)).fetchone()
    if row is None:
        raise refuse(*_DAMAGED, file=path)
    return bytes(row[0])


def _load(database: sqlite3.Connection, path: Path) -> Event:
    rows = {table: database.execute(f"SELECT * FROM {table} ORDER BY {key}").fetchall() for table, key in KEYS.items()}
    try:
        event = from_rows(rows)
    except (InputError, ArithmeticError, LookupError, TypeError, ValueError):
        raise refuse(*_DAMAGED, file=path) from None
    stored = frozenset(key for (key,) in database.execute("SELECT hash FROM workbook"))
    event.workbooks = Workbooks(partial(_workbook, path), stored)
    return event


def _save(database: sqlite3.Connection, before: Mapping[str, set[Row]], event: Event) -> None:
    database.executemany("INSERT OR IGNORE INTO workbook VALUES (?, ?)", event.workbooks.added.items())
    for table, rows in to_rows(event).items():
        database.executemany(f"DELETE FROM {table} WHERE {KEYS[table]} = ?", (row[:1] for row in before[table] - rows))
        for row in rows - before[table]:
            database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)


def load(path: Path) -> Event:
    with _transaction(path, "DEFERRED") as database:
        return _load(database, path)


def snapshot(path: Path) -> bytes:
    """The whole file, as it is between two changes."""
    with _transaction(path, "DEFERRED") as database:
        return database.serialize()


@contextmanager
def changing(path: Path) -> Iterator[Event]:
    """The event, with other writers kept waiting. All of the block's changes are on the disk when it ends, or none."""
    with _transaction(path, "IMMEDIATE") as database:
        event = _load(database, path)
        before = to_rows(event)
        yield event
        _save(database, before, event)
