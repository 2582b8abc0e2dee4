"""A search or a study at the desk. Each stores what it has as it goes, so that it can go on after a restart.

What it finds is stored too, since a search by the clock never goes the same way twice.
"""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from typing import Any

from tcs.desk.desk_fights import JobWatcher
from tcs.desk.desk_folder import Desk
from tcs.desk.desk_scenarios import CHOSEN_BY
from tcs.desk.jobs import Job
from tcs.desk.records import Records
from tcs.fleet import scenario_file
from tcs.search.optimiser import Request, optimise
from tcs.search.search_report import summary_of
from tcs.search.study import USUAL_MINUTES, Inquiry, fleet_files, study
from tcs.search.study_report import study_json
from tcs.support.files import Upload, safe_name
from tcs.support.problems import gather

_LEAST_SHARE_LEFT = 0.25

_MOST_TO_GO_ON_FROM = 10


def minutes_left(minutes: float, seconds_spent: float) -> float:
    return max(_LEAST_SHARE_LEFT * minutes, minutes - seconds_spent / 60)


class KeepingWatcher(JobWatcher):
    """Adds each fleet that it is given to a record's `so_far`, and the time to its `seconds_spent`."""

    def __init__(self, desk: Desk, job: Job, records: Records, key: str, most: int) -> None:
        super().__init__(desk, job)
        self._desk, self._records, self._key, self._most, self._since = desk, records, key, most, time.monotonic()

    def keep(self, workbook: Callable[[], bytes]) -> None:
        stored, now = self._records.read(self._key), time.monotonic()
        kept = self._desk.workbooks.keep(Upload(f"so-far-{self._key}.xlsx", workbook()), listed=False)
        so_far = list(dict.fromkeys([*stored.get("so_far", ()), kept]))
        spent, self._since = stored.get("seconds_spent", 0) + now - self._since, now
        self._records.write(self._key, stored | {"so_far": so_far[-self._most :], "seconds_spent": spent})
        for outdated in so_far[: -self._most]:
            if self._desk.workbooks.card(outdated).file == f"so-far-{self._key}.xlsx":
                self._desk.workbooks.withdraw(outdated, is_needed=False)


@dataclass
class AskedSearch:
    workbooks: list[str]  # the player's own if there is one, and then each opponent's
    has_own: bool
    locked: list[str]
    rules: dict[str, Any]
    choice: str  # the desk's name for the scenario
    seed: int
    minutes: float
    tries: int | None
    title: str
    report: dict[str, Any] | None = None
    so_far: list[str] = field(default_factory=list)  # the workbook of its best, if it has been under way
    seconds_spent: float = 0

    def request(self, desk: Desk) -> Request:
        entries, scenario = gather(desk.workbooks.entry, self.workbooks), scenario_file.from_json(self.rules, CHOSEN_BY)
        own, opponents = (entries[0], entries[1:]) if self.has_own else (None, entries)
        limits = self.seed, minutes_left(self.minutes, self.seconds_spent), self.tries
        so_far = desk.workbooks.entry(self.so_far[-1]) if self.so_far else None
        return Request(scenario, self.choice, *limits, opponents, own, self.locked, so_far=so_far)


def load_search(desk: Desk, key: str) -> AskedSearch:
    return AskedSearch(**desk.searches.read(key))


def search_job(desk: Desk, key: str) -> Job:
    """The job that searches, and stores its report with what was asked."""

    def work(job: Job) -> None:
        found = optimise(load_search(desk, key).request(desk), KeepingWatcher(desk, job, desk.searches, key, 1))
        if job.is_put_off:
            return
        asked = load_search(desk, key)
        upload = Upload(f"{safe_name(found.entry.name)}-{asked.seed}.xlsx", found.workbook)
        workbook = desk.workbooks.keep(upload, came_with=asked.choice)
        asked.report = summary_of(found) | {"workbook": workbook}
        desk.searches.write(key, asdict(asked))

    return desk.jobs.started(key, work)


@dataclass
class AskedStudy:
    workbooks: list[str]  # with none, it searches
    rules: dict[str, Any]
    choice: str  # the desk's name for the scenario
    changes: list[str]
    seed: int
    minutes: float | None
    tries: int | None
    title: str
    so_far: list[str] = field(default_factory=list)
    seconds_spent: float = 0
    found: dict[str, Any] | None = None  # as `tcs study --json` prints it
    files: dict[str, str] = field(default_factory=dict)  # each found fleet's workbook, by its path
    threats: list[str] = field(default_factory=list)  # the workbooks to fight as the scenario's threats

    def inquiry(self, desk: Desk) -> Inquiry:
        fleets, so_far = (gather(desk.workbooks.entry, keys) for keys in (self.workbooks, self.so_far))
        minutes = (
            minutes_left(self.minutes or USUAL_MINUTES, self.seconds_spent) if self.seconds_spent else self.minutes
        )
        scenario = scenario_file.from_json(self.rules, CHOSEN_BY)
        return Inquiry(scenario, self.seed, fleets, self.changes, minutes, self.tries, so_far)


def load_study(desk: Desk, key: str) -> AskedStudy:
    return AskedStudy(**desk.studies.read(key))


def study_job(desk: Desk, key: str) -> Job:
    """The job that makes the study, and stores it with what was asked."""

    def work(job: Job) -> None:
        asked = load_study(desk, key)
        studies = study(asked.inquiry(desk), KeepingWatcher(desk, job, desk.studies, key, _MOST_TO_GO_ON_FROM))
        if not job.is_put_off:
            for path, data in fleet_files(studies).items():
                asked.files[path] = desk.workbooks.keep(Upload(PurePath(path).name, data), listed=False)
            asked.threats = asked.workbooks or [kept for path, kept in asked.files.items() if "/" not in path]
            asked.found = study_json(studies)
            desk.studies.write(key, asdict(asked))

    return desk.jobs.started(key, work)
