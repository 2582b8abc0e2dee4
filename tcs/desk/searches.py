"""A search at the desk. What it finds is stored, since a search by the clock never goes the same way twice."""

from dataclasses import asdict, dataclass
from typing import Any

from tcs.battle.forecast import SIMULATED
from tcs.desk.fights import JobWatcher
from tcs.desk.folder import Desk
from tcs.desk.jobs import Job
from tcs.desk.scenarios import CHOSEN_BY
from tcs.rules import scenario_file
from tcs.search import gains
from tcs.services.searches import RESULT_HEADINGS, Found, Request, SearchWatcher, optimise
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


class _Watcher(JobWatcher, SearchWatcher):
    def searching(self, share_done: float, words: str) -> None:
        self._job.doing = f"{share_done:.0%} done. {words}"


def _report(found: Found, workbook: str, *, was_stopped: bool) -> dict[str, Any]:
    return {
        "workbook": workbook,
        "headline": found.headline,
        "basis": found.basis + (" It was stopped early." if was_stopped else ""),
        "description": found.description,
        "results": [RESULT_HEADINGS, *found.results],
        "what_beats_it": found.what_beats_it,
        "gains_basis": found.gains.basis if found.gains else "",
        "gains": [gains.HEADINGS, *map(found.gains.cells, found.gains.ranked)] if found.gains else [],
        "disclaimer": SIMULATED,
    }


def job_of(desk: Desk, key: str) -> Job:
    """The job that searches, and stores its report with what was asked."""
    asked = load(desk, key)

    def work(job: Job) -> None:
        found = optimise(asked.request(desk), _Watcher(job))
        upload = Upload(f"{safe_name(found.entry.name)}-{asked.seed}.xlsx", found.workbook)
        workbook = desk.workbooks.keep(upload, came_with=asked.choice)
        asked.report = _report(found, workbook, was_stopped=job.is_stopping)
        desk.searches.write(key, asdict(asked))

    return desk.jobs.started(key, work)
