"""The event file: one SQLite database, changed one whole transaction at a time.

It uses a rollback journal and not a write-ahead log, so that between commands the one file is the whole event.

Nothing but SQLite may open a live event. On POSIX, closing any other handle on the file drops every lock that this
process holds on it, and another writer could then erase a result.
"""

import os
import sqlite3
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import quote

from tcs.event.model import Event, Workbooks
from tcs.event.rows import DETAILS, KEYS, SCHEMA, VERSION, Row, from_rows, to_rows
from tcs.files import exists, is_file, require_file, write_atomically
from tcs.problems import InputError, refuse

SUFFIX = ".tcs"
APPLICATION_ID = int.from_bytes(b"TCSE", "big")
PATIENCE_SECONDS = 30
_TROUBLES = {
    "SQLITE_BUSY": ("Another program has held the event for too long.", "Close it, and try again."),
    "SQLITE_FULL": ("The disk is full.", "Free some space, or copy the event to another disk, and try again."),
    "SQLITE_IOERR": ("The disk failed, or is full.", "Free some space, or use another disk, and try again."),
    "SQLITE_READONLY": ("The event cannot be written.", "Copy it to a folder that you may write to."),
    "SQLITE_CANTOPEN": ("The event cannot be opened.", "Copy it to a folder that you may read and write."),
}
_DAMAGED = ("The event file is damaged.", "Use your latest copy of it.")


def with_suffix(path: Path) -> Path:
    """The path of an event that may have been named without its suffix."""
    return (
        path if path.suffix.lower() == SUFFIX or is_file(path) or not path.name else path.with_name(path.name + SUFFIX)
    )


def create(path: Path, event: Event) -> None:
    """The file appears whole or not at all, and never replaces another."""
    if exists(path):
        raise refuse("This file already exists, and an event never replaces one.", "Choose another name.", file=path)
    write_atomically(path, to_bytes(event))


def to_bytes(event: Event) -> bytes:
    """A new file for an event that has not been stored."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            with closing(sqlite3.connect(draft := Path(folder) / "event")) as database, database:
                database.executescript(
                    f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};{SCHEMA}"
                )
                _save(database, {table: set() for table in KEYS}, event)
            return draft.read_bytes()
    except (OSError, sqlite3.Error):
        raise refuse(*_TROUBLES["SQLITE_IOERR"]) from None


def _connect(path: Path, options: str) -> sqlite3.Connection:
    """Open an existing file. `options` are those of an SQLite URI."""
    uri = f"file:{quote(os.fsencode(path.resolve()), safe='')}?{options}"
    return sqlite3.connect(uri, uri=True, timeout=PATIENCE_SECONDS, isolation_level=None)


def _refuse_unless_event(path: Path) -> None:
    """Refuse a file that is not an event that this tcs reads, leaving it and any journal beside it untouched."""
    require_file(path)
    try:
        # An immutable connection never recovers a journal or makes a side file.
        with closing(_connect(path, "mode=ro&immutable=1")) as database:
            # It also ignores locks, so the file may be part way through a write. This stops that counting as damage.
            database.execute("PRAGMA writable_schema = ON")
            (application,) = database.execute("PRAGMA application_id").fetchone()
            (version,) = database.execute("PRAGMA user_version").fetchone()
    except sqlite3.Error as error:
        if _error_name(error) != "SQLITE_NOTADB":
            raise
        application = version = 0
    if application != APPLICATION_ID:
        raise refuse(
            "This is not an event that tcs made.",
            "Give an event's own file, which ends in .tcs, or start a new event.",
            file=path,
        )
    if version > VERSION:
        message = f"The event has format {version}, from a later tcs; this one reads format {VERSION}."
        raise refuse(message, "Upgrade tcs. The file has not been touched.", file=path)


def _error_name(error: sqlite3.Error) -> str:
    """The error's primary code, such as SQLITE_IOERR for SQLITE_IOERR_WRITE."""
    return "_".join((getattr(error, "sqlite_errorname", None) or "").split("_")[:2])


@contextmanager
def _transaction(path: Path, kind: str) -> Iterator[sqlite3.Connection]:
    """A connection inside a transaction, which is committed if the block ends without an error."""
    try:
        _refuse_unless_event(path)
        with closing(_connect(path, "mode=rw")) as database:
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("PRAGMA fullfsync = ON")
            database.execute(f"BEGIN {kind}")
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        message, fix = _TROUBLES.get(_error_name(error), _DAMAGED)
        raise refuse(f"{message} Nothing was changed.", fix, file=path) from None


def _workbook(path: Path, key: str) -> bytes:
    with _transaction(path, "DEFERRED") as database:
        row = database.execute("SELECT data FROM workbook WHERE hash = ?", (key,)).fetchone()
    if row is None:
        raise refuse(*_DAMAGED, file=path)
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
        raise refuse(*_DAMAGED, file=path) from None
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
