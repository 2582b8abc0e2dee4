"""A fight at the desk, and the changes that its page offers to a fleet that does not win.

Only what was asked is stored with the desk's work. The same seed gives the same answer again, from the plans and the
battles that are kept on disk.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from math import inf
from typing import Any, NamedTuple

from tcs.battle.captain import Contender
from tcs.battle.contenders import OrdersChoice, legal_threats, pairs_of
from tcs.battle.fight_report import Fight, run_fight
from tcs.battle.fights import fight
from tcs.battle.forecast import Forecast
from tcs.desk.desk_folder import Desk
from tcs.desk.desk_scenarios import CHOSEN_BY
from tcs.desk.jobs import Job
from tcs.desk.records import key_of
from tcs.fleet import scenario_file
from tcs.fleet.scenario import Scenario
from tcs.search.gains import LikelyChanges, likely_changes
from tcs.support.files import Upload
from tcs.support.long_work import Watcher
from tcs.support.problems import InputError, gather
from tcs.support.report_model import Section, Table
from tcs.support.simulation import chance_in_words, is_clearly_above
from tcs.workbook.entry import Entry
from tcs.workbook.new_workbook import CHANGE_HEADINGS, changes_in_rows, differences
from tcs.workbook.orders import STOCK

_MOST_OFFERS = 2


@dataclass(frozen=True)
class AskedFight:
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


def keep(desk: Desk, asked: AskedFight) -> str:
    """Store a fight that can be fought, and give its key."""
    asked.pairs(desk)
    desk.fights.write(key := key_of(asked), asdict(asked))
    return key


def load(desk: Desk, key: str) -> AskedFight:
    return AskedFight(**desk.fights.read(key))


def watcher_of(desk: Desk, job: Job) -> Watcher:
    """It tells the job's page how the work is getting on. It waits first for any compiling that the desk has begun."""

    def tell(share_done: float | None, doing: str) -> None:
        job.doing = doing if share_done is None else f"{share_done:.0%} done. {doing}"

    tell(None, "Getting the battle engine ready. The first time, that takes about a minute")
    desk.compiler.wait(lambda: job.is_stopping)
    return Watcher(tell, partial(setattr, job, "answer"), lambda: job.is_stopping)


def job_of(desk: Desk, key: str) -> Job:
    """The job that fights it, whose answer is a Fight."""
    asked = load(desk, key)

    def work(job: Job) -> None:
        terms = asked.scenario, asked.seed, asked.battles, watcher_of(desk, job)
        job.answer = run_fight(asked.pairs(desk), *terms, with_what_ifs=asked.with_what_ifs)

    return desk.jobs.started(key, work)


class OfferedChange(NamedTuple):
    change: str
    workbook: str
    orders: str  # the first side's, as in Asked
    effect: str = ""
    sections: Sequence[Section] = ()  # with a table of every cell that it changes


class Trials(NamedTuple):
    words: str
    offers: list[OfferedChange]
    basis: str


def hardest(fight_: Fight) -> int | None:
    """The place of the first fleet's worst match, unless it clearly wins them all."""
    place, worst = min(enumerate(fight_.forecasts), key=lambda each: each[1].score.mean)
    return None if worst.favourite == 0 else place


def taken(asked: AskedFight, offer: OfferedChange) -> AskedFight:
    """The same fight, with the change made."""
    title = f"{asked.title}; then {offer.change}"
    workbooks, orders = [offer.workbook, *asked.workbooks[1:]], [offer.orders, asked.orders[1]]
    return replace(asked, workbooks=workbooks, orders=orders, with_what_ifs=False, title=title)


def _effect(before: Forecast, after: Forecast) -> str:
    """What a change gains, or nothing unless that is more than luck explains."""
    if is_clearly_above(after.score, before.score):
        then, now = (chance_in_words(each.win_chances[0]) for each in (after, before))
        if after.wins[0] * before.count > before.wins[0] * after.count:
            return f"It then wins {then}, against {now} as it is."
        return f"It wins no more often, but draws {after.draws:,} of {after.count:,} battles."
    if after.score.high >= before.score.mean and is_clearly_above(after.lead, before.lead):
        leads = ("{:+.1f} ({:+.1f} to {:+.1f})".format(*each.lead) for each in (before, after))
        return "It wins no more often yet, but its lead in percentage lost goes from {} to {}.".format(*leads)
    return ""


def _to_try(desk: Desk, asked: AskedFight, changes: LikelyChanges) -> Iterator[OfferedChange]:
    own, choice = asked.entries(desk)[0].under(asked.scenario), desk.scenarios.choice_for(asked.scenario)
    for each in changes.fleets:
        key = desk.workbooks.keep(Upload(own.file, each.workbook), listed=False, came_with=choice)
        cells = changes_in_rows(list(differences(own, desk.workbooks.entry(key).under(asked.scenario))))
        table = Section("", [Table(CHANGE_HEADINGS, "<<<<", list(cells))])
        yield OfferedChange(each.change, key, asked.orders[0], f"That buys {each.in_brief}.", [table])
    if any(row.cells for row in asked.pairs(desk)[0][0].orders.rows):
        yield OfferedChange("Leave every order to the captain", asked.workbooks[0], "auto")


def _trials(words: str, helpful: list[tuple[Forecast, OfferedChange]], changes: LikelyChanges) -> Trials:
    best_first = sorted(helpful, key=lambda each: (-each[0].score.mean, -each[0].lead.mean))
    basis = f"{changes.tried:,} of {changes.possible:,} single changes were tried, and the best fought in full."
    if not changes.possible:
        basis = "Only its orders were tried, since a change to a design would also undo the fleet's damage."
    basis += " A button makes all of its changes, and fights again." if helpful else ""
    return Trials(words, [offer for _, offer in best_first[:_MOST_OFFERS]], basis)


def trials_of(desk: Desk, key: str, fight_: Fight, place: int) -> Job:
    """The job that tries changes to the first fleet of a fight, in one of its matches. Its answer is Trials."""
    asked, before = load(desk, key), fight_.forecasts[place]

    def work(job: Job) -> None:
        watcher, enemy, helpful = (
            watcher_of(desk, job).within(inf),
            before.labels[1],
            list[tuple[Forecast, OfferedChange]](),
        )
        job.doing = f"Trying changes to the design against {enemy}"
        own, choice = asked.entries(desk)[0], desk.scenarios.choice_for(asked.scenario)
        is_damaged = bool(before.contenders[0].damage)
        changes = LikelyChanges([], 0, 0) if is_damaged else likely_changes(before, own, choice, watcher)
        for offer in _to_try(desk, asked, changes):
            job.doing = f"Fighting {enemy} again after a change. {offer.change}"
            try:
                pair = taken(asked, offer).pairs(desk)[place]
            except InputError:  # the fight's own orders are for hulls that the change does away with
                continue
            after = fight(pair, asked.scenario, asked.seed, None, watcher, is_brief=True)
            if job.is_stopping:
                break
            if effect := _effect(before, after):
                helpful.append((after, offer._replace(effect=f"{effect} {offer.effect}".strip())))
                job.answer = _trials(f"These changes help most against {enemy}, so far.", helpful, changes)
        none = "It was stopped before any change helped" if job.is_stopping else "No change that was tried helps"
        job.answer = _trials(f"{'These changes help most' if helpful else none} against {enemy}.", helpful, changes)

    return desk.jobs.started(f"{key}-trials", work)
