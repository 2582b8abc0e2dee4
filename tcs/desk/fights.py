"""A fight at the desk. Only what was asked is stored, since the same seed gives the same answer again."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tcs.battle.explaining import what_ifs
from tcs.battle.fighting import Watcher, fight
from tcs.battle.forecast import Forecast
from tcs.battle.orders import STOCK
from tcs.battle.report import Report
from tcs.battle.setup import Contender
from tcs.desk.folder import Desk
from tcs.desk.jobs import Job
from tcs.desk.records import key_of
from tcs.desk.scenarios import CHOSEN_BY
from tcs.rules import scenario_file
from tcs.rules.scenario import Scenario
from tcs.services.contenders import legal_threats, pairs_of
from tcs.support.problems import gather
from tcs.workbook.entry import Entry

COMPILING = "Compiling the battle engine. That takes a minute or two, and is done only once"


@dataclass(frozen=True)
class Asked:
    workbooks: list[str]  # the fleet's, and then each opponent's; with none of those, the stock threats
    rules: dict[str, Any]
    orders: list[str]  # for each side, a stock name, the key of a file of orders, or blank for its own
    seed: int
    battles: int | None
    with_what_ifs: bool
    title: str

    @property
    def scenario(self) -> Scenario:
        return scenario_file.from_json(self.rules, CHOSEN_BY)

    def entries(self, desk: Desk) -> list[Entry]:
        first, *opponents = gather(desk.workbooks.entry, self.workbooks)
        return [first, *(opponents or legal_threats(self.scenario)[0])]

    def pairs(self, desk: Desk) -> list[list[Contender]]:
        first, *opponents = self.entries(desk)
        choices = [each or None if each in ("", *STOCK) else desk.workbooks.upload(each) for each in self.orders]
        left_out = () if self.workbooks[1:] else legal_threats(self.scenario)[1]
        return pairs_of(first, opponents, self.scenario, choices, left_out)


def keep(desk: Desk, asked: Asked) -> str:
    """Store a fight that can be fought, and give its key."""
    asked.pairs(desk)
    desk.fights.write(key := key_of(asked), asdict(asked))
    return key


def load(desk: Desk, key: str) -> Asked:
    return Asked(**desk.fights.read(key))


class JobWatcher(Watcher):
    """Tells a job's page how its battles are getting on."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self.finished: Sequence[Forecast] | None = None  # the forecasts before the one in hand, while that is shown

    def compiling(self) -> None:
        self._job.doing = COMPILING

    def progress(self, forecast: Forecast) -> None:
        if self.finished is not None:
            self._job.doing, self._job.answer = "Fighting", Report([*self.finished, forecast])

    def wants_to_stop(self) -> bool:
        return self._job.is_stopping


def job_of(desk: Desk, key: str) -> Job:
    """The job that fights it, whose answer is a Report."""
    asked = load(desk, key)

    def work(job: Job) -> None:
        watcher, forecasts = JobWatcher(job), list[Forecast]()
        watcher.finished = forecasts
        for pair in asked.pairs(desk):
            if not (forecasts and job.is_stopping):
                forecasts.append(fight(pair, asked.scenario, asked.seed, asked.battles, watcher))
        job.answer, watcher.finished = Report(forecasts), None
        if asked.with_what_ifs:
            job.doing = "Trying other orders and switches"
            job.answer = Report(forecasts, [list(what_ifs(forecast, watcher)) for forecast in forecasts])

    return desk.jobs.started(key, work)
