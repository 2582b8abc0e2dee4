"""A study at the desk. What it finds is stored, since a search by the clock never goes the same way twice."""

from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from typing import Any

from tcs.desk.folder import Desk
from tcs.desk.jobs import Job
from tcs.desk.resuming import KeepingWatcher, minutes_left
from tcs.desk.scenarios import CHOSEN_BY
from tcs.reports.studies import study_json
from tcs.rules import scenario_file
from tcs.services.studies import USUAL_MINUTES, Inquiry, fleet_files, study
from tcs.support.files import Upload
from tcs.support.problems import gather

_MOST_TO_GO_ON_FROM = 10


@dataclass
class Asked:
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


def load(desk: Desk, key: str) -> Asked:
    return Asked(**desk.studies.read(key))


def job_of(desk: Desk, key: str) -> Job:
    """The job that makes the study, and stores it with what was asked."""

    def work(job: Job) -> None:
        asked = load(desk, key)
        studies = study(asked.inquiry(desk), KeepingWatcher(desk, job, desk.studies, key, _MOST_TO_GO_ON_FROM))
        if not job.is_put_off:
            for path, data in fleet_files(studies).items():
                asked.files[path] = desk.workbooks.keep(Upload(PurePath(path).name, data), listed=False)
            asked.threats = asked.workbooks or [kept for path, kept in asked.files.items() if "/" not in path]
            asked.found = study_json(studies)
            desk.studies.write(key, asdict(asked))

    return desk.jobs.started(key, work)
