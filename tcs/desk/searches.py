"""A search at the desk. What it finds is stored, since a search by the clock never goes the same way twice."""

from dataclasses import asdict, dataclass, field
from typing import Any

from tcs.desk.folder import Desk
from tcs.desk.jobs import Job
from tcs.desk.resuming import KeepingWatcher, minutes_left
from tcs.desk.scenarios import CHOSEN_BY
from tcs.reports.searches import summary_of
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
    so_far: list[str] = field(default_factory=list)  # the workbook of its best, if it has been under way
    seconds_spent: float = 0

    def request(self, desk: Desk) -> Request:
        entries, scenario = gather(desk.workbooks.entry, self.workbooks), scenario_file.from_json(self.rules, CHOSEN_BY)
        own, opponents = (entries[0], entries[1:]) if self.has_own else (None, entries)
        limits = self.seed, minutes_left(self.minutes, self.seconds_spent), self.tries
        so_far = desk.workbooks.entry(self.so_far[-1]) if self.so_far else None
        return Request(scenario, self.choice, *limits, opponents, own, self.locked, so_far=so_far)


def load(desk: Desk, key: str) -> Asked:
    return Asked(**desk.searches.read(key))


def job_of(desk: Desk, key: str) -> Job:
    """The job that searches, and stores its report with what was asked."""

    def work(job: Job) -> None:
        found = optimise(load(desk, key).request(desk), KeepingWatcher(desk, job, desk.searches, key, 1))
        if job.is_put_off:
            return
        asked = load(desk, key)
        upload = Upload(f"{safe_name(found.entry.name)}-{asked.seed}.xlsx", found.workbook)
        workbook = desk.workbooks.keep(upload, came_with=asked.choice)
        asked.report = summary_of(found) | {"workbook": workbook}
        desk.searches.write(key, asdict(asked))

    return desk.jobs.started(key, work)
