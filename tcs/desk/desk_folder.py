"""The desk's folder. Everything that is uploaded or typed is kept there, so a restart loses nothing."""

import secrets
import threading
from itertools import count
from pathlib import Path

from tcs.desk.desk_scenarios import Scenarios
from tcs.desk.desk_workbooks import Headings, Workbooks
from tcs.desk.jobs import Compiler, Jobs
from tcs.desk.records import Records, key_of
from tcs.event.event_folder import SUFFIX
from tcs.fleet.scenario import Scenario
from tcs.support.files import read_bytes, safe_name, write_atomically
from tcs.support.problems import refuse
from tcs.support.text import alphabetical

_PREFERENCES = key_of("preferences")


class Desk:
    def __init__(self, folder: Path, event: Path | None = None) -> None:
        self.folder, self.event = folder, event
        self.workbooks, self.scenarios = Workbooks(folder), Scenarios(folder / "scenarios")
        self.matches, self.questions = Records(folder / "matches"), Records(folder / "questions")
        self._preferences = Records(folder / "preferences")
        self.fights, self.jobs = Records(folder / "fights"), Jobs()
        self.drafts, self.searches = Records(folder / "drafts"), Records(folder / "searches")
        self.side_games, self.headings = Records(folder / "side-games"), Headings(self.workbooks)
        self.studies, self.compiler = Records(folder / "studies"), Compiler()
        # The first is held while matches gain or lose workbooks, and the second while a draft is changed.
        self.match_lock, self.draft_lock = threading.RLock(), threading.RLock()
        self._locks: dict[str, threading.RLock] = {}

    def lock_of(self, match: str) -> threading.RLock:
        """To be held while a match is read, changed and written back. Filing one table holds up no other."""
        return self._locks.setdefault(match, threading.RLock())

    def secret(self) -> bytes:
        """The key that signs the forms. It is kept, so that a page left open still works after a restart."""
        if not (path := self.folder / ".secret").exists():
            write_atomically(path, secrets.token_bytes(32))
        return read_bytes(path)

    def paper(self) -> str:
        """The paper size that was last chosen."""
        return str(self._preferences.read(_PREFERENCES)["paper"]) if _PREFERENCES in self._preferences else "a4"

    def remember_paper(self, paper: str) -> None:
        if paper != self.paper():
            self._preferences.write(_PREFERENCES, {"paper": paper})

    def room_left_open(self, event_key: str) -> str:
        """Where an event's room was listening, if the desk stopped with it open."""
        key = key_of("room", event_key)
        return str(self._preferences.read(key)["at"]) if key in self._preferences else ""

    def remember_room(self, event_key: str, at: str) -> None:
        self._preferences.write(key_of("room", event_key), {"at": at})

    def scenario_for(self, workbook: str, choice: str | None = None) -> Scenario:
        """The chosen scenario, or else the one that the workbook names."""
        entry, card = self.workbooks.entry(workbook), self.workbooks.card(workbook)
        return self.scenarios.get(choice) or self.scenarios.named_by(entry, card.came_with)

    def withdraw_workbook(self, key: str, successor: str | None = None) -> None:
        """Delete a workbook. Whatever was made from it, such as a match or a fight, keeps it."""
        with self.match_lock:
            needed = {side["workbook"] for match in self.matches.every() for side in match.fields["sides"]}
            jobs = (*self.fights.every(), *self.searches.every(), *self.studies.every(), *self.side_games.every())
            needed |= {
                workbook for job in jobs for workbook in (*job.fields["workbooks"], *job.fields.get("so_far", ()))
            }
            original = self.headings.as_dropped(key)
            self.workbooks.withdraw(key, is_needed=key in needed, successor=successor)
            has_other_copies = any(self.workbooks.card(each).listed for each in self.workbooks.copies_of(original))
            if original != key and not has_other_copies:
                self.workbooks.withdraw(original, is_needed=False)

    def events(self) -> dict[str, Path]:
        """The event that the desk was started with and those in its folder, by their keys."""
        paths = (
            *filter(None, [self.event]),
            *sorted(self.folder.glob(f"*{SUFFIX}"), key=lambda path: alphabetical(path.name)),
        )
        return {self.event_key(path): path for path in paths}

    def event_key(self, path: Path) -> str:
        return key_of(str(path.resolve()))

    def event_path(self, key: str) -> Path:
        if key not in (events := self.events()):
            raise refuse("The desk has no such event.", "Open it from the Event page.")
        return events[key]

    def new_event_path(self, name: str) -> Path:
        stem = f"{safe_name(name).removesuffix('-event')}-event"
        stems = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(path for each in stems if not (path := self.folder / f"{each}{SUFFIX}").exists())
