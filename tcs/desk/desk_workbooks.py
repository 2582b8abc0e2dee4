"""The workbooks that have been dropped on the desk, their batches, and the answers about their own headings.

The workbook as it was dropped is kept, with its answers on its card. What the desk works on is a copy of its values
with those headings changed, which tcs can then read anywhere.
"""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from tcs.desk.records import Records, key_of
from tcs.support.files import Upload, check_size, read_bytes, write_atomically
from tcs.support.problems import InputError, Problem
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.heading_answers import Question, answered
from tcs.workbook.labels import A_NOTE
from tcs.workbook.stored_workbooks import stored_entry

_ENTRIES_CACHED = 40
# Every fleet of a large event is in use at once when its players tap their records.
STORED_ENTRIES_CACHED = 140


@dataclass(frozen=True)
class Card:
    """What the desk knows of a workbook without opening it."""

    file: str
    listed: bool = True
    title: str = ""  # if it has been renamed
    came_with: str = ""  # the scenario whose file was dropped with it
    choice: str = ""  # the scenario that was chosen when it was last checked; blank for its own
    about: str = ""  # its fleet, player and fingerprint
    verdict: str = ""  # as in "LEGAL under 1982"
    rules: str = ""  # the key of the rules behind that verdict
    is_cured_copy: bool = False
    lacks: list[str] = field(default_factory=list)  # what a cured copy has lost of the player's own
    guesses: list[str] = field(default_factory=list)  # if it was imported from USP text
    left_out: list[str] = field(default_factory=list)  # and why each ship that is not in it could not be read
    meanings: dict[str, str] = field(default_factory=dict)  # the answer about each of its own headings
    original: str = ""  # for a copy with those headings changed, the key of the workbook as it was dropped
    answers: list[str] = field(default_factory=list)  # and a sentence on each change

    @property
    def name(self) -> str:
        return self.title or self.file

    @property
    def seen(self) -> str:
        """What a form that renames or deletes it carries."""
        return key_of(self.title, self.listed)


class Listed(NamedTuple):
    key: str
    changed: datetime
    card: Card


class Batch(NamedTuple):
    key: str
    workbooks: list[str]
    choice: str
    changed: datetime | None = None

    @property
    def seen(self) -> str:
        return key_of(self.workbooks)


def workbook_key(upload: Upload) -> str:
    return key_of(upload.file, hashlib.sha256(upload.data).hexdigest())


def _was_called_a_note(problem: Problem, card: Card) -> bool:
    """Whether a problem is about a heading that release 2.0 marked with a #, on being told that it was a note."""
    heading = problem.asked.heading.removeprefix("# ") if problem.asked else None
    return any(f'"{heading}" was read as {A_NOTE}' in sentence for sentence in card.answers)


def _card(stored: dict[str, Any]) -> Card:
    return Card(**{each.name: stored[each.name] for each in fields(Card) if each.name in stored})


class Workbooks:
    def __init__(self, folder: Path) -> None:
        self._cards, self._batches = Records(folder / "workbooks"), Records(folder / "batches")
        self._lock = threading.RLock()
        self.entry = lru_cache(maxsize=_ENTRIES_CACHED)(self._entry)
        self.stored_entry = lru_cache(maxsize=STORED_ENTRIES_CACHED)(self._stored_entry)

    def store(self, upload: Upload, *, listed: bool = False, **known: Any) -> str:
        """Store a workbook without reading it, with what is known for its Card, and give its key."""
        check_size(upload.data, upload.file)
        key = workbook_key(upload)
        with self._lock:
            old = self.card(key) if key in self._cards else Card(upload.file, listed=False)
            write_atomically(self._cards.path(key, ".data"), upload.data)
            self._cards.write(key, asdict(replace(old, listed=listed or old.listed, **known)))
        return key

    def keep(self, upload: Upload, *, listed: bool = True, **known: Any) -> str:
        """Store a workbook and read it, and give its key. An unreadable one is not listed."""
        key = self.store(upload, listed=listed, **known)
        try:
            fleet = self.entry(key).fleet
        except InputError:
            self.amend(key, listed=False)
        else:
            self.amend(key, about=" \u00b7 ".join(filter(None, (fleet.name, fleet.player, fleet.fingerprint))))
        return key

    def __contains__(self, key: str) -> bool:
        return key in self._cards

    def card(self, key: str) -> Card:
        return _card(self._cards.read(key))

    def amend(self, key: str, **changes: Any) -> None:
        with self._lock:
            if (new := replace(old := self.card(key), **changes)) != old:
                self._cards.write(key, asdict(new))

    def upload(self, key: str) -> Upload:
        return Upload(self.card(key).file, read_bytes(self._cards.path(key, ".data")))

    def _entry(self, key: str) -> Entry:
        file, data = self.upload(key)
        try:
            return entry_from_bytes(data, file)
        except InputError as error:
            if not all(_was_called_a_note(problem, self.card(key)) for problem in error.problems):
                raise
        return self.stored_entry(key)

    def _stored_entry(self, key: str) -> Entry:
        """The fleet in a workbook that a match or an event already holds."""
        file, data = self.upload(key)
        return stored_entry(data, file)

    def unfinished_entry(self, key: str) -> Entry:
        """The fleet in a workbook that need have no hull yet, such as an organiser's blank."""
        file, data = self.upload(key)
        return self.entry(key) if self.can_be_read(key) else entry_from_bytes(data, file, allow_no_hulls=True)

    def can_be_read(self, key: str) -> bool:
        try:
            self.entry(key)
        except InputError:
            return False
        return True

    def listed(self) -> list[Listed]:
        """Those that the pages list, the latest first."""
        every = (Listed(key, changed, _card(stored)) for key, changed, stored in self._cards.every())
        return [each for each in every if each.card.listed]

    def copies_of(self, original: str) -> list[str]:
        """The copies that were made from answers about a workbook's headings."""
        return [key for key, _, stored in self._cards.every() if _card(stored).original == original]

    def withdraw(self, key: str, *, is_needed: bool, successor: str | None = None) -> None:
        """Take a workbook out of the lists and batches, and off the disk unless a match needs it."""
        with self._lock:
            for batch in self.batches():
                if key in batch.workbooks:
                    others = [successor if each == key else each for each in batch.workbooks]
                    self.keep_batch(batch.key, [each for each in others if each], batch.choice)
            if is_needed:
                self.amend(key, listed=False)
            else:
                self._cards.delete(key)
                self._cards.path(key, ".data").unlink(missing_ok=True)

    def keep_batch(self, key: str, workbooks: Sequence[str], choice: str) -> None:
        if workbooks:
            self._batches.write(key, {"workbooks": list(dict.fromkeys(workbooks)), "choice": choice})
        else:
            self._batches.delete(key)

    def batch(self, key: str) -> Batch:
        stored = self._batches.read(key)
        return Batch(key, stored["workbooks"], stored["choice"])

    def batches(self) -> list[Batch]:
        return [Batch(key, stored["workbooks"], stored["choice"], at) for key, at, stored in self._batches.every()]


class Headings:
    def __init__(self, workbooks: Workbooks) -> None:
        self._workbooks = workbooks

    def as_dropped(self, key: str) -> str:
        """The key of the workbook that the answers are about."""
        original = self._workbooks.card(key).original
        return original if original and original in self._workbooks else key

    def answers(self, key: str) -> dict[str, str]:
        return self._workbooks.card(self.as_dropped(key)).meanings

    def questions(self, key: str) -> list[Question]:
        return answered(self._workbooks.upload(self.as_dropped(key)), self.answers(key))[1]

    def applied(self, upload: Upload) -> tuple[Upload, list[str]]:
        """The workbook as any answers about this very file have it, and a sentence on each."""
        key = workbook_key(upload)
        if key not in self._workbooks or not (answers := self._workbooks.card(key).meanings):
            return upload, []
        copy, questions = answered(upload, answers)
        given = (question for question in questions if question.answer)
        return copy, [f'{upload.file}: "{each.heading}" was read as {each.answer}, as you said.' for each in given]
