"""A search or a study at the desk. What it finds is stored, since a timed one never goes the same way twice."""

from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from typing import Any

from tcs.desk.desk_fights import watcher_of
from tcs.desk.desk_folder import Desk
from tcs.desk.desk_scenarios import CHOSEN_BY
from tcs.desk.jobs import Job
from tcs.desk.records import Records
from tcs.fleet import scenario_file
from tcs.search.optimiser import Request, optimise
from tcs.search.search_report import summary_of
from tcs.search.study import Inquiry, fleet_files, study
from tcs.search.study_report import study_json
from tcs.support.files import Upload, safe_name
from tcs.support.problems import gather


def _stored(records: Records, key: str) -> dict[str, Any]:
    """Work that an earlier release left unfinished has all its time again, and starts from the fleets that it had."""
    return {name: value for name, value in records.read(key).items() if name != "seconds_spent"}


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
    so_far: list[str] = field(default_factory=list)  # the best of an earlier search, to start from

    def request(self, desk: Desk) -> Request:
        entries, scenario = gather(desk.workbooks.entry, self.workbooks), scenario_file.from_json(self.rules, CHOSEN_BY)
        own, opponents = (entries[0], entries[1:]) if self.has_own else (None, entries)
        limits = self.seed, self.minutes, self.tries
        so_far = desk.workbooks.entry(self.so_far[-1]) if self.so_far else None
        return Request(scenario, self.choice, *limits, opponents, own, self.locked, so_far=so_far)


def load_search(desk: Desk, key: str) -> AskedSearch:
    return AskedSearch(**_stored(desk.searches, key))


def search_job(desk: Desk, key: str) -> Job:
    """The job that searches, and stores its report with what was asked."""

    def work(job: Job) -> None:
        found = optimise(load_search(desk, key).request(desk), watcher_of(desk, job))
        if job.is_put_off:
            return
        asked = load_search(desk, key)
        upload = Upload(f"{safe_name(found.entry.name)}-{asked.seed}.xlsx", found.workbook)
        workbook = desk.workbooks.keep(upload, came_with=asked.choice)
        asked.report = summary_of(found) | {"workbook": workbook, "stopped": found.was_stopped}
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
    found: dict[str, Any] | None = None  # as `tcs study --json` prints it
    files: dict[str, str] = field(default_factory=dict)  # each found fleet's workbook, by its path
    threats: list[str] = field(default_factory=list)  # the workbooks to fight as the scenario's threats

    def inquiry(self, desk: Desk) -> Inquiry:
        fleets, so_far = (gather(desk.workbooks.entry, keys) for keys in (self.workbooks, self.so_far))
        scenario = scenario_file.from_json(self.rules, CHOSEN_BY)
        return Inquiry(scenario, self.seed, fleets, self.changes, self.minutes, self.tries, so_far)


def load_study(desk: Desk, key: str) -> AskedStudy:
    return AskedStudy(**_stored(desk.studies, key))


def study_job(desk: Desk, key: str) -> Job:
    """The job that makes the study, and stores it with what was asked."""

    def work(job: Job) -> None:
        asked = load_study(desk, key)
        studies = study(asked.inquiry(desk), watcher_of(desk, job))
        if not job.is_put_off:
            for path, data in fleet_files(studies).items():
                asked.files[path] = desk.workbooks.keep(Upload(PurePath(path).name, data), listed=False)
            asked.threats = asked.workbooks or [kept for path, kept in asked.files.items() if "/" not in path]
            asked.found = study_json(studies)
            desk.studies.write(key, asdict(asked))

    return desk.jobs.started(key, work)
