"""A file that is one SQLite database, changed one whole transaction at a time.

It uses a rollback journal and not a write-ahead log, so that between commands the one file is all there is.

Nothing but SQLite may open a live file. On POSIX, closing any other handle on it drops every lock that this process
holds on it, and another writer could then erase a change.
"""

import os
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from tcs.support.files import require_file, write_atomically
from tcs.support.problems import InputError, refuse

PATIENCE_SECONDS = 30
_TROUBLES = {
    "SQLITE_BUSY": ("Another program has held the {} for too long.", "Close it, and try again."),
    "SQLITE_FULL": ("The disk is full.", "Free some space, or copy the {} to another disk, and try again."),
    "SQLITE_IOERR": ("The disk failed, or is full.", "Free some space, or use another disk, and try again."),
    "SQLITE_READONLY": ("The {} cannot be written.", "Copy it to a folder that you may write to."),
    "SQLITE_CANTOPEN": ("The {} cannot be opened.", "Copy it to a folder that you may read and write."),
}
NOTHING_CHANGED = "Nothing was changed."
# What reading rows that have been spoilt can raise.
SPOILT = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, zlib.error)
_DAMAGED = ("The {} file is damaged.", "Use your latest copy of it.")


def _connect(path: Path, options: str) -> sqlite3.Connection:
    """Open an existing file. `options` are those of an SQLite URI."""
    uri = f"file:{quote(os.fsencode(path.resolve()), safe='')}?{options}"
    return sqlite3.connect(uri, uri=True, timeout=PATIENCE_SECONDS, isolation_level=None)


def _error_name(error: sqlite3.Error) -> str:
    """The error's primary code, such as SQLITE_IOERR for SQLITE_IOERR_WRITE."""
    return "_".join((getattr(error, "sqlite_errorname", None) or "").split("_")[:2])


def _marks(database: sqlite3.Connection) -> tuple[int, int]:
    """The kind and the format that a file's header gives."""
    application, version = (
        database.execute(f"PRAGMA {mark}").fetchone()[0] for mark in ("application_id", "user_version")
    )
    return application, version


def _in_memory(data: bytes) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", isolation_level=None)
    database.deserialize(data)
    return database


@dataclass(frozen=True)
class FileKind:
    """One kind of such file."""

    noun: str
    a_noun: str  # as in "an event"
    code: bytes  # four letters, which stand in the header of every file of this kind
    version: int
    schema: str
    other_file_cure: str
    # By a format's number, what makes a file of that format into the next. It is given the file's path too.
    migrations: Mapping[int, Callable[[sqlite3.Connection, Path], None]]

    @property
    def _application_id(self) -> int:
        return int.from_bytes(self.code, "big")

    def damaged(self, path: Path) -> InputError:
        """The error for a file whose rows make no sense."""
        return refuse(_DAMAGED[0].format(self.noun), _DAMAGED[1], file=path)

    def new_bytes(self, fill: Callable[[sqlite3.Connection], None]) -> bytes:
        """A new file, with the rows that `fill` adds."""
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
            marks = f"PRAGMA application_id = {self._application_id}; PRAGMA user_version = {self.version};"
            database.executescript(marks + self.schema)
            fill(database)
            return database.serialize()

    def create(self, path: Path, data: bytes) -> None:
        """Write a new file, which appears whole or not at all, and never replaces another."""
        taken = refuse(f"This file already exists, and {self.a_noun} never replaces one.", "Choose another name.")
        write_atomically(path, data, if_taken=taken.in_file(path))

    def _refuse_any_other(self, path: Path) -> None:
        """Refuse a file that is not of this kind, or is too new, leaving it and any journal beside it untouched."""
        require_file(path)
        try:
            # An immutable connection never recovers a journal or makes a side file.
            with closing(_connect(path, "mode=ro&immutable=1")) as database:
                # It ignores locks, so the file may be part way through a write. This stops that counting as damage.
                database.execute("PRAGMA writable_schema = ON")
                application, version = _marks(database)
        except sqlite3.Error as error:
            if _error_name(error) != "SQLITE_NOTADB":
                raise
            application = version = 0
        if application != self._application_id:
            raise refuse(f"This is not {self.a_noun} that tcs made.", self.other_file_cure, file=path)
        if version > self.version:
            message = f"The {self.noun} has format {version}, from a later tcs; this one reads format {self.version}."
            raise refuse(message, "Upgrade tcs. The file has not been touched.", file=path)

    def _migrate(self, database: sqlite3.Connection, path: Path) -> None:
        for version in range(_marks(database)[1], self.version):
            try:
                self.migrations[version](database, path)
            except (InputError, *SPOILT):
                raise self.damaged(path) from None
            database.execute(f"PRAGMA user_version = {version + 1}")

    @contextmanager
    def _in_plain_words(self, path: Path) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            message, fix = (words.format(self.noun) for words in _TROUBLES.get(_error_name(error), _DAMAGED))
            raise refuse(f"{message} {NOTHING_CHANGED}", fix, file=path) from None

    @contextmanager
    def opened(self, data: bytes, path: Path) -> Iterator[sqlite3.Connection]:
        """A connection to a copy of a file's content, in today's format. `path` is where the content is kept."""
        with self._in_plain_words(path), closing(_in_memory(data)) as database:
            self._migrate(database, path)
            yield database

    @contextmanager
    def transaction(self, path: Path, *, writes: bool = False, migrates: bool = True) -> Iterator[sqlite3.Connection]:
        """A connection inside a transaction, which is committed if the block ends without an error.

        A file of an earlier format is migrated by its first change. Until then it is read from a migrated copy, unless
        the reader needs only what no migration touches.
        """
        with self._in_plain_words(path):
            self._refuse_any_other(path)
            with closing(_connect(path, "mode=rw")) as database:
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute("PRAGMA fullfsync = ON")
                database.execute("BEGIN IMMEDIATE" if writes else "BEGIN DEFERRED")
                if writes:
                    self._migrate(database, path)
                if migrates and _marks(database)[1] < self.version:
                    with self.opened(database.serialize(), path) as copy:
                        yield copy
                else:
                    yield database
                database.execute("COMMIT")

    def snapshot(self, path: Path) -> bytes:
        """The whole file, as it is between two changes."""
        with self.transaction(path) as database:
            return database.serialize()
