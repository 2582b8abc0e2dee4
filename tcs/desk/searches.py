"""A search at the desk. What it finds is stored, since a search by the clock never goes the same way twice."""

from dataclasses import asdict, dataclass
from typing import Any

from tcs.desk.fights import JobWatcher
from tcs.desk.folder import Desk
from tcs.desk.jobs import Job
from tcs.desk.scenarios import CHOSEN_BY
from tcs.rules import scenario_file
from tcs.services.searches import Request, optimise
from tcs.support.files import Upload, safe_name
from tcs.support.problems import gather


@dataclass
class Asked:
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

    def request(self, desk: Desk) -> Request:
        entries, scenario = gather(desk.workbooks.entry, self.workbooks), scenario_file.from_json(self.rules, CHOSEN_BY)
        own, opponents = (entries[0], entries[1:]) if self.has_own else (None, entries)
        return Request(scenario, self.choice, self.seed, self.minutes, self.tries, opponents, own, self.locked)


def load(desk: Desk, key: str) -> Asked:
    return Asked(**desk.searches.read(key))


def job_of(desk: Desk, key: str) -> Job:
    """The job that searches, and stores its report with what was asked."""
    asked = load(desk, key)

    def work(job: Job) -> None:
        found = optimise(asked.request(desk), JobWatcher(desk, job))
        upload = Upload(f"{safe_name(found.entry.name)}-{asked.seed}.xlsx", found.workbook)
        workbook = desk.workbooks.keep(upload, came_with=asked.choice)
        asked.report = found.summary(was_stopped=job.is_stopping) | {"workbook": workbook}
        desk.searches.write(key, asdict(asked))

    return desk.jobs.started(key, work)
