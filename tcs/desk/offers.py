"""The changes that a fight's page offers to a fleet that does not win. Each is first fought as its button fights it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from tcs.desk.fights import Asked, JobWatcher, load
from tcs.desk.folder import Desk
from tcs.desk.jobs import Job
from tcs.reports.fights import Fight
from tcs.services.likely_changes import LikelyChanges, likely_changes
from tcs.support.files import Upload
from tcs.support.problems import InputError
from tcs.trials.fights import fight
from tcs.trials.forecast import Forecast, chance_in_words, is_clearly_above

_MOST_OFFERS = 2


class Offer(NamedTuple):
    change: str
    workbook: str
    orders: str  # the first side's, as in Asked
    effect: str = ""


class Trials(NamedTuple):
    words: str
    offers: list[Offer]
    basis: str


def hardest(fight_: Fight) -> int | None:
    """The place of the first fleet's worst match, unless it clearly wins them all."""
    place, worst = min(enumerate(fight_.forecasts), key=lambda each: each[1].score.mean)
    return None if worst.favourite == 0 else place


def taken(asked: Asked, offer: Offer) -> Asked:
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


def _to_try(desk: Desk, asked: Asked, changes: LikelyChanges) -> Iterator[Offer]:
    file, choice = asked.entries(desk)[0].file, desk.scenarios.choice_for(asked.scenario)
    for each in changes.fleets:
        key = desk.workbooks.keep(Upload(file, each.workbook), listed=False, came_with=choice)
        yield Offer(each.change, key, asked.orders[0], f"That buys {each.in_brief}.")
    if any(row.cells for row in asked.pairs(desk)[0][0].orders.rows):
        yield Offer("Leave every order to the captain", asked.workbooks[0], "auto")


def _trials(words: str, helpful: list[tuple[Forecast, Offer]], changes: LikelyChanges) -> Trials:
    best_first = sorted(helpful, key=lambda each: (-each[0].score.mean, -each[0].lead.mean))
    basis = f"{changes.tried:,} of {changes.possible:,} single changes were tried, and the best fought in full."
    basis += " A button makes the change, fills the budget and fights again." if helpful else ""
    return Trials(words, [offer for _, offer in best_first[:_MOST_OFFERS]], basis)


def trials_of(desk: Desk, key: str, fight_: Fight, place: int) -> Job:
    """The job that tries changes to the first fleet of a fight, in one of its matches. Its answer is Trials."""
    asked, before = load(desk, key), fight_.forecasts[place]

    def work(job: Job) -> None:
        watcher, enemy, helpful = JobWatcher(desk, job), before.labels[1], list[tuple[Forecast, Offer]]()
        job.doing = f"Trying changes to the design against {enemy}"
        changes = likely_changes(before, asked.entries(desk)[0], desk.scenarios.choice_for(asked.scenario), watcher)
        for offer in _to_try(desk, asked, changes):
            job.doing = f"Fighting {enemy} again after a change. {offer.change}"
            try:
                pair = taken(asked, offer).pairs(desk)[place]
            except InputError:  # the fight's own orders are for hulls that the change does away with
                continue
            after = fight(pair, asked.scenario, asked.seed, None, watcher)
            if job.is_stopping:
                break
            if effect := _effect(before, after):
                helpful.append((after, offer._replace(effect=f"{effect} {offer.effect}".strip())))
                job.answer = _trials(f"These changes help most against {enemy}, so far.", helpful, changes)
        none = "It was stopped before any change helped" if job.is_stopping else "No change that was tried helps"
        job.answer = _trials(f"{'These changes help most' if helpful else none} against {enemy}.", helpful, changes)

    return desk.jobs.started(f"{key}-trials", work)
