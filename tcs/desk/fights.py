"""A fight at the desk. Only what was asked is stored, since the same seed gives the same answer again."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tcs.captains.command import Contender
from tcs.captains.orders import STOCK
from tcs.desk.folder import Desk
from tcs.desk.jobs import Job
from tcs.desk.records import key_of
from tcs.desk.scenarios import CHOSEN_BY
from tcs.reports.fights import Fight
from tcs.rules import scenario_file
from tcs.rules.scenario import Scenario
from tcs.services.contenders import OrdersChoice, legal_threats, pairs_of
from tcs.support.problems import gather
from tcs.trials.explanations import what_ifs
from tcs.trials.fights import COMPILING, PLANNING, Watcher, fight
from tcs.trials.forecast import Forecast
from tcs.workbook.entry import Entry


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

    def choices(self, desk: Desk) -> list[OrdersChoice]:
        return [each or None if each in ("", *STOCK) else desk.workbooks.upload(each) for each in self.orders]

    def pairs(self, desk: Desk) -> list[list[Contender]]:
        first, *opponents = self.entries(desk)
        left_out = () if self.workbooks[1:] else legal_threats(self.scenario)[1]
        return pairs_of(first, opponents, self.scenario, self.choices(desk), left_out)


def keep(desk: Desk, asked: Asked) -> str:
    """Store a fight that can be fought, and give its key."""
    asked.pairs(desk)
    desk.fights.write(key := key_of(asked), asdict(asked))
    return key


def load(desk: Desk, key: str) -> Asked:
    return Asked(**desk.fights.read(key))


class JobWatcher(Watcher):
    """Tells a job's page how its battles are getting on."""

    def __init__(self, desk: Desk, job: Job) -> None:
        """It waits first for any compiling that the desk has begun."""
        self._job, job.doing = job, "Getting the battle engine ready. The first time, that takes up to a minute"
        desk.compiler.wait(self.wants_to_stop)
        self.finished: Sequence[Forecast] | None = None  # the forecasts before the one in hand, while that is shown

    def compiling(self) -> None:
        self._job.doing = COMPILING

    def planning(self) -> None:
        if self.finished is not None:
            self._job.doing = PLANNING

    def searching(self, share_done: float, words: str) -> None:
        self._job.doing = f"{share_done:.0%} done. {words}"

    def progress(self, forecast: Forecast) -> None:
        if self.finished is not None:
            self._job.doing, self._job.answer = "Fighting", Fight([*self.finished, forecast])

    def wants_to_stop(self) -> bool:
        return self._job.is_stopping


def job_of(desk: Desk, key: str) -> Job:
    """The job that fights it, whose answer is a Fight."""
    asked = load(desk, key)

    def work(job: Job) -> None:
        watcher, forecasts = JobWatcher(desk, job), list[Forecast]()
        watcher.finished = forecasts
        for pair in asked.pairs(desk):
            if not (forecasts and job.is_stopping):
                forecasts.append(fight(pair, asked.scenario, asked.seed, asked.battles, watcher))
        job.answer, watcher.finished = Fight(forecasts), None
        if asked.with_what_ifs:
            job.doing = "Trying other orders and switches"
            job.answer = Fight(forecasts, [list(what_ifs(forecast, watcher)) for forecast in forecasts])

    return desk.jobs.started(key, work)
