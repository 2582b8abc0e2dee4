"""The desk's folder. Everything that is uploaded or typed is kept there, so a restart loses nothing."""

import hashlib
import json
import re
import secrets
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import current_app

from tcs.event import store
from tcs.files import Upload, check_size, read_bytes, safe_name, write_atomically
from tcs.legality import scenario_file
from tcs.legality.scenario import PRESETS, Scenario
from tcs.problems import InputError, refuse
from tcs.workbook.entry import Entry, entry_from_bytes

FORMAT = 1
RECENT = 40
# A workbook is read as it is wanted, and a match is read, changed and written back, so those requests take turns.
TURN = threading.RLock()


def nothing_there() -> InputError:
    return refuse("The desk has nothing at that address.", "Start again from one of its pages.")


def key_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode("utf-8")).hexdigest()[:16]


class Desk:
    def __init__(self, folder: Path, event: Path | None = None) -> None:
        self.folder, self.event = folder, event
        self.entry = lru_cache(maxsize=RECENT)(self._entry)

    def secret(self) -> bytes:
        """Kept, so that a page left open still works after a restart."""
        if not (path := self.folder / ".secret").exists():
            write_atomically(path, secrets.token_bytes(32))
        return read_bytes(path)

    def _path(self, kind: str, key: str, suffix: str = ".json") -> Path:
        path = self.folder / kind / f"{key}{suffix}"
        if not re.fullmatch(r"[0-9a-f]{16}", key):
            raise nothing_there()
        return path

    def has(self, kind: str, key: str) -> bool:
        return self._path(kind, key).exists()

    def read(self, kind: str, key: str) -> dict[str, Any]:
        path = self._path(kind, key)
        try:
            record: dict[str, Any] = json.loads(read_bytes(path))
            is_later = record["format"] > FORMAT
        except (ValueError, LookupError, TypeError):
            raise refuse("This file of the desk's is damaged.", "Upload the workbooks again.", file=path) from None
        if is_later:
            raise refuse("This is from a later tcs than this one.", "Upgrade tcs.", file=path)
        return record

    def write(self, kind: str, key: str, record: dict[str, Any]) -> None:
        write_atomically(self._path(kind, key), json.dumps({"format": FORMAT, **record}).encode("utf-8"))

    def recent(self, kind: str) -> list[tuple[str, datetime, dict[str, Any]]]:
        """Those that are listed, the latest first."""
        found: list[tuple[str, datetime, dict[str, Any]]] = []
        for changed, path in sorted(
            ((p.stat().st_mtime, p) for p in (self.folder / kind).glob("*.json")), reverse=True
        ):
            with suppress(InputError):
                if len(found) < RECENT and (record := self.read(kind, path.stem))["listed"]:
                    found.append((path.stem, datetime.fromtimestamp(changed), record))
        return found

    def keep(self, upload: Upload, *, listed: bool = True) -> str:
        """Store a workbook, and return its key. One that cannot be read is not listed."""
        check_size(upload.data, upload.file)
        key = key_of(upload.file, hashlib.sha256(upload.data).hexdigest())
        write_atomically(self._path("workbooks", key, ".data"), upload.data)
        self.write("workbooks", key, {"file": upload.file, "listed": listed})
        try:
            self.entry(key)
        except InputError:
            self.unlist("workbooks", key)
        return key

    def upload(self, key: str) -> Upload:
        return Upload(self.read("workbooks", key)["file"], read_bytes(self._path("workbooks", key, ".data")))

    def _entry(self, key: str) -> Entry:
        file, data = self.upload(key)
        return entry_from_bytes(data, file)

    def unlist(self, kind: str, key: str) -> None:
        """Take it off the pages' lists. Whatever refers to it still can."""
        self.write(kind, key, self.read(kind, key) | {"listed": False})

    def workbooks(self) -> list[tuple[str, datetime, str]]:
        return [(key, at, record["file"]) for key, at, record in self.recent("workbooks")]

    def scenarios(self) -> list[str]:
        """The presets, and the files of those made here."""
        return [*PRESETS, *sorted(path.name for path in (self.folder / "scenarios").glob("*.toml"))]

    def scenario(self, choice: str | None) -> Scenario | None:
        if not choice:
            return None
        if choice not in self.scenarios():
            raise refuse(f'The desk has no scenario called "{choice}".', "Choose one from the list.")
        if choice in PRESETS:
            return scenario_file.load(choice, "chosen at the desk")
        path = self.folder / "scenarios" / choice
        try:
            return scenario_file.from_bytes(read_bytes(path), choice, "chosen at the desk")
        except InputError as error:
            raise error.in_file(path) from None

    def scenario_of(self, entry: Entry) -> Scenario:
        """The one that a workbook names: a preset, or one of the desk's own."""
        named = entry.about.values.get("Scenario", "")
        own = self.scenario(named) if named not in PRESETS and named in self.scenarios() else None
        return replace(own, chosen_by=f"named in {entry.about.cell('Scenario')}") if own else entry.scenario()

    def keep_scenario(self, scenario: Scenario, editing: str) -> str:
        """Only the scenario that is being edited is replaced."""
        name = scenario_file.file_name(scenario)
        taken = next((known for known in self.scenarios() if known.casefold() == name.casefold()), editing)
        if taken != editing and self.scenario(taken) != scenario:
            fix = "Give this one another name, or show that one and change it."
            raise refuse(f"The desk already has a scenario called {scenario.name}, with other rules.", fix)
        write_atomically(self.folder / "scenarios" / name, scenario_file.to_toml(scenario).encode("utf-8"))
        return name

    def events(self) -> dict[str, Path]:
        """By their keys: the one that the desk was started with, and those in its folder."""
        paths = (*filter(None, [self.event]), *sorted(self.folder.glob(f"*{store.SUFFIX}")))
        return {self.event_key(path): path for path in paths}

    def event_key(self, path: Path) -> str:
        return key_of(str(path.resolve()))

    def event_path(self, key: str) -> Path:
        if key not in (events := self.events()):
            raise refuse("The desk has no such event.", "Open it from the Event page.")
        return events[key]

    def new_event_path(self, name: str) -> Path:
        stem = f"{safe_name(name).removesuffix('-event')}-event"
        paths = (self.folder / f"{stem}{f'-{n}' * (n > 1)}{store.SUFFIX}" for n in range(1, 10_000))
        return next(path for path in paths if not path.exists())


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found
