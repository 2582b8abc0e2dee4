"""The desk's own scenarios. A page chooses one by its file's name, which never changes.

Rules that came inside a workbook are only borrowed, for a design or a search to go on under. A page chooses those by
their name and fingerprint. They are in no list, and never judge another workbook.
"""

import threading
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path, PurePath, PureWindowsPath

from tcs.desk.records import Records, key_of
from tcs.fleet import scenario_file
from tcs.fleet.scenario import PRESETS, Scenario
from tcs.fleet.scenario_file import bare_name
from tcs.support.figures import clipped, listed
from tcs.support.files import Upload, read_bytes, write_atomically
from tcs.support.problems import InputError, Remedy, refuse
from tcs.support.text import alphabetical, one_line
from tcs.workbook.entry import Entry

CHOSEN_BY = "chosen at the desk"


def rules_key(scenario: Scenario) -> str:
    return key_of(scenario_file.to_json(scenario))


def from_upload(upload: Upload) -> Scenario:
    try:
        return scenario_file.from_bytes(upload.data, PurePath(upload.file).stem, CHOSEN_BY)
    except InputError as error:
        raise error.in_file(upload.file) from None


class Scenarios:
    def __init__(self, folder: Path) -> None:
        self._folder, self._aliases, self._lock = folder, Records(folder / "aliases"), threading.RLock()
        self._borrowed = Records(folder / "borrowed")

    def get(self, choice: str | None) -> Scenario | None:
        """The preset or the desk's scenario that a page chose; None if it chose none."""
        if not choice:
            return None
        if choice in PRESETS:
            return scenario_file.load(choice, CHOSEN_BY)
        if key_of(choice) in self._borrowed:
            borrowed = scenario_file.from_json(self._borrowed.read(key_of(choice)), "from a workbook")
            return self.get(self._namesake(scenario_file.unmarked(borrowed.name))) or borrowed
        if choice not in self._files():
            raise refuse(f'The desk has no scenario "{clipped(choice)}".', "Choose one under Scenario.")
        path = self._folder / choice
        try:
            return scenario_file.from_bytes(read_bytes(path), choice, CHOSEN_BY)
        except InputError as error:
            raise error.in_file(path) from None

    def _files(self) -> list[str]:
        return sorted((path.name for path in self._folder.glob("*.toml")), key=alphabetical)

    def own(self) -> dict[str, Scenario]:
        """Those that can be read, by their files."""
        found = {}
        for file in self._files():
            with suppress(InputError):
                found[file] = self.get(file)
        return {file: scenario for file, scenario in found.items() if scenario}

    def options(self, chosen: str = "") -> list[tuple[str, str]]:
        """Each choice, and what a list calls it. Borrowed rules are there only while they are `chosen`."""
        own = self.own()
        yours = [(file, f"{own[file].name if file in own else file} (yours)") for file in self._files()]
        borrowed = [(chosen, f"{chosen} (from a workbook)")] if key_of(chosen) in self._borrowed else []
        return [*((name, name) for name in PRESETS), *yours, *borrowed]

    def choice_for(self, scenario: Scenario) -> str:
        """What a page would choose to get this scenario. If the desk has no such rules, it borrows them."""
        own = (file for file, each in self.own().items() if each == scenario and each.name == scenario.name)
        if choice := next(own, "") or scenario_file.preset_name(scenario):
            return choice
        self._borrowed.write(key_of(scenario.title), scenario_file.to_json(scenario))
        return scenario.title

    def _known_as(self, file: str) -> list[str]:
        """The files that a scenario came from, and its former names."""
        return self._aliases.read(key_of(file))["names"] if key_of(file) in self._aliases else []

    def _add_alias(self, file: str, name: str) -> None:
        if name not in (known := self._known_as(file)):
            self._aliases.write(key_of(file), {"names": [*known, name]})

    def named_by(self, entry: Entry, came_with: str = "") -> Scenario:
        """The scenario that a workbook names. `came_with` is the one that was dropped together with it."""

        def find(named: str) -> Scenario | None:
            own, namesakes = self.own(), self.called(named)
            found = [came_with] if came_with in namesakes else namesakes
            if any(own[file] != own[found[0]] for file in found):
                message = f'Scenario "{clipped(named)}" could be {listed((own[file].title for file in found), "or")}.'
                raise refuse(message, "", cell=entry.about.cell("Scenario"), remedy=Remedy.GIVE_THE_SCENARIO_FILE)
            return own[found[0]] if found else None

        return entry.scenario(find)

    def called(self, name: str) -> list[str]:
        """The files of the scenarios that go by this name, now or before."""
        wanted, found = {bare_name(name), bare_name(PureWindowsPath(name).name)}, []
        for file, scenario in self.own().items():
            names = (file, scenario.name, scenario_file.file_name(scenario), *self._known_as(file))
            if wanted.intersection(map(bare_name, names)):
                found.append(file)
        return found

    def _namesake(self, name: str) -> str | None:
        return next((file for file, known in self.own().items() if known.name.casefold() == name.casefold()), None)

    def _write(self, file: str, scenario: Scenario) -> None:
        write_atomically(self._folder / file, scenario_file.to_toml(scenario).encode("utf-8"))

    def keep(self, scenario: Scenario, *, editing: str = "", may_replace: bool = False, came_as: str = "") -> str:
        """Store a scenario, and give its file. Of those with other rules, only the one being edited is replaced."""
        with self._lock:
            file = self._namesake(scenario.name)
            if file and file != editing and not may_replace and self.get(file) != scenario:
                fix = 'Give this one another name, or tick "Replace one with the same name".'
                raise refuse(f"The desk already has a scenario called {scenario.name}, with other rules.", fix)
            file = file or self._free_file(scenario)
            self._write(file, scenario)
            if came_as:
                self._add_alias(file, came_as)
            return file

    def _free_file(self, scenario: Scenario) -> str:
        first, taken = scenario_file.file_name(scenario), {file.casefold() for file in self._files()}
        names = (first if number == 1 else first.replace(".toml", f"-{number}.toml") for number in count(1))
        return next(name for name in names if name.casefold() not in taken)

    def _keep_apart(self, scenario: Scenario, came_as: str = "") -> str:
        """Store a scenario. If its name is taken by other rules, it gets a number."""
        with self._lock:
            names = (scenario.name if number == 1 else f"{scenario.name} ({number})" for number in count(1))
            name = next(name for name in names if self.get(self._namesake(name)) in (None, scenario))
            return self.keep(replace(scenario, name=name), came_as=came_as)

    def keep_beside(self, upload: Upload) -> str:
        """Store a file that came with workbooks."""
        scenario = from_upload(upload)
        with self._lock:
            self._add_alias(file := self._keep_apart(scenario, upload.file), scenario.name)
            return file

    def take_from(self, other: "Scenarios") -> dict[str, str]:
        """Store another desk's scenarios, and give the file that each of its files has here."""
        with self._lock:
            files = {file: self._keep_apart(scenario) for file, scenario in other.own().items()}
            for theirs, ours in files.items():
                for name in other._known_as(theirs):
                    self._add_alias(ours, name)
            for key, _, borrowed in other._borrowed.every():
                self._borrowed.write(key, borrowed)
            return files

    def _own(self, file: str) -> Scenario:
        if file not in self._files() or (scenario := self.get(file)) is None:
            raise refuse("Only a scenario of your own can be renamed or deleted.", "Choose one of those.")
        return scenario

    def rename(self, file: str, name: str) -> str:
        with self._lock:
            old = self._own(file)
            if not one_line(name) or self._namesake(one_line(name)) not in (None, file):
                raise refuse("That name is blank, or is another scenario's.", "Choose another.")
            self._add_alias(file, old.name)
            self._write(file, new := scenario_file.named(old, one_line(name)))
        return f"Renamed the scenario {old.name} to {new.name}."

    def delete(self, file: str) -> str:
        """Matches and events hold their own copies, and go on as they were."""
        with self._lock:
            name = self._own(file).name
            (self._folder / file).unlink()
            self._aliases.delete(key_of(file))
        return f"Deleted the scenario {name}. Matches and events that use it keep their own copies."
