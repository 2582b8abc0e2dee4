"""What each single change to a player's fleet gains, and which look most likely to help against one opponent."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

import numpy as np

from tcs.battle.arena import Arena, Array, threads
from tcs.battle.captain import Contender
from tcs.battle.forecast import Forecast, most_lost
from tcs.search.archive import Candidate
from tcs.search.blueprints import Blueprint, blueprint_of, fleet_in_brief
from tcs.search.builder import built
from tcs.search.changes import Change, every_change
from tcs.search.search_loop import GENERATION, Search, short_game
from tcs.search.search_report import for_any_enemy, workbook_of
from tcs.support.long_work import Allowance, Watcher
from tcs.support.simulation import Estimate, chance_in_words, differ, mean_of, share_of
from tcs.workbook.entry import Entry
from tcs.workbook.orders import Orders, plan_in_force

AS_IT_IS = "No change"
HEADINGS = ("Rank", "Change", "Wins", "Gain", "Lead, %", "Gain")
_SHOWN, _SIFTED = 10, 24
_BATTLES_TO_SIFT, _FINAL_BATTLES = 576, 120  # for them all, and then for each. Both are shared among the opponents

_CHANGES_TO_TRY, _CHANGES_TO_MEASURE, _CHANGES_TO_KEEP = 240, 6, 3


class Gain(NamedTuple):
    """One change, in fresh battles against all the opponents."""

    words: str
    wins: Estimate
    lead: Estimate  # the enemy's percentage lost, less its own
    rank: int = 0  # shared by those whose difference is too small to tell from luck
    blueprint: Blueprint | None = None


class Gains:
    """The best changes in order, with the fleet as it is among them."""

    def __init__(self, as_it_is: Gain, others: Sequence[Gain], tried: int, possible: int, battles: int) -> None:
        self.as_it_is, self.tried, self.possible, self.battles = as_it_is, tried, possible, battles
        self.is_by_wins = any(differ(each.wins, as_it_is.wins) for each in others)
        self.ranked: list[Gain] = []
        head = None
        for place, gain in enumerate(sorted([as_it_is, *others], key=self._order), 1):
            if head is None or self._are_apart(head, gain):
                head = gain._replace(rank=place)
            self.ranked.append(gain._replace(rank=head.rank))

    def _measure(self, gain: Gain) -> Estimate:
        return gain.wins if self.is_by_wins else gain.lead

    def _are_apart(self, one: Gain, other: Gain) -> bool:
        """Two that win just as often, as when neither ever does, are told apart by their leads."""
        first, second = self._measure(one), self._measure(other)
        return differ(one.lead, other.lead) if first.mean == second.mean else differ(first, second)

    def _order(self, gain: Gain) -> tuple[float, float]:
        return -self._measure(gain).mean, -gain.lead.mean

    @property
    def basis(self) -> str:
        measure = "its chance to win" if self.is_by_wins else "its lead, since none moves the chance to win"
        return (
            f"The best of {self.tried:,} single changes tried, out of {self.possible:,}, ranked by {measure}, in "
            f"{self.battles:,} fresh battles each. The captains have no plans in these, so they are only a guide. "
            "= marks a difference too small to tell from luck. The lead is the enemy's loss less its own. After each "
            "change the class is sized again and the counts fill the budget."
        )

    def cells(self, gain: Gain) -> list[str]:
        """One change's figures under HEADINGS."""
        is_tied = sum(each.rank == gain.rank for each in self.ranked) > 1
        wins, lead, before = gain.wins, gain.lead, self.as_it_is
        return [
            f"{'=' if is_tied else ''}{gain.rank}",
            gain.words,
            chance_in_words(wins),
            f"{100 * (wins.mean - before.wins.mean):+.0f}",
            "{:.1f} ({:.1f} to {:.1f})".format(*lead),
            f"{lead.mean - before.lead.mean:+.1f}",
        ]

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {"rank": each.rank, "change": each.words, "win_chance": each.wins.as_json(), "lead": each.lead.as_json()}
            for each in self.ranked
        ]


def _measured(words: str, contender: Contender, candidate: Candidate | None, search: Search) -> Gain:
    each, batches, game = -(-_FINAL_BATTLES // len(search.opponents)), list[Array](), short_game(search.scenario)
    for place, enemy in enumerate(search.opponents):
        dice = np.random.default_rng([search.seed, place, candidate.number if candidate else 0, 99])
        batches.append(Arena([contender, enemy], game).fight(each, dice).outcomes)
    outcomes = np.concatenate(batches)
    leads = outcomes["lost_b"] - outcomes["lost_a"]
    own, *theirs = (most_lost(e.fleet.ships, e.fleet.cost, game) for e in (contender, *search.opponents))
    wins = share_of(int((outcomes["winner"] == 0).sum()), len(outcomes))
    return Gain(words, wins, mean_of(leads, -own, max(theirs)), blueprint=candidate.blueprint if candidate else None)


class SingleChanges(NamedTuple):
    best: list[tuple[str, Candidate]]  # each with its words, the best first
    tried: int
    possible: int


def single_changes(
    search: Search, go_on: Callable[[], bool], *, with_orders: bool = True, most: int = _SHOWN
) -> SingleChanges:
    """The best changes to the search's own fleet, tried one at a time while it may go on. They enter the archive."""
    every = every_change(search.root, search.scenario, with_orders=with_orders)
    Random(search.seed).shuffle(every)
    every.insert(0, Change("Only the counts, to fill the budget", search.root))
    best, words, tried = list[Candidate](), dict[int, str](), 0
    while tried < len(every) and (not tried or go_on()):
        some = every[tried : tried + GENERATION]
        for change, candidate in zip(some, search.try_out([change.blueprint for change in some]), strict=True):
            if candidate:
                best.append(candidate)
                words[candidate.number] = change.words
                search.archive.admit(candidate, search.weights)
        best, tried = sorted(best, key=lambda each: -each.merit(search.weights))[:_SIFTED], tried + len(some)
    best = search.best_of(best, _BATTLES_TO_SIFT // len(search.opponents), most)
    for candidate in best:
        search.archive.admit(candidate, search.weights)
    return SingleChanges([(words[each.number], each) for each in best], tried, len(every))


def gains_of(changes: SingleChanges, as_it_is: Contender, search: Search) -> Gains:
    """The changes beside the fleet as it is, in fresh battles."""
    jobs: list[tuple[str, Contender, Candidate | None]] = [
        (AS_IT_IS, as_it_is, None),
        *((words, search.contender(each), each) for words, each in changes.best),
    ]
    with ThreadPoolExecutor(threads()) as pool:
        first, *others = pool.map(lambda job: _measured(job[0], job[1], job[2], search), jobs)
    battles = -(-_FINAL_BATTLES // len(search.opponents)) * len(search.opponents)
    return Gains(first, others, changes.tried, changes.possible, battles)


class ChangedFleet(NamedTuple):
    change: str
    in_brief: str
    workbook: bytes


class LikelyChanges(NamedTuple):
    fleets: list[ChangedFleet]  # the likeliest first
    tried: int
    possible: int


def likely_changes(forecast: Forecast, own: Entry, named_as: str, watcher: Watcher) -> LikelyChanges:
    """Changes to the first side's designs, sifted under the plans that both sides had in the forecast.

    Captains would plan afresh for a changed fleet, so only a fight of its own can say what a change is worth.
    """
    scenario, planned = forecast.scenario, forecast.contenders
    mine = for_any_enemy(own, scenario)
    mine = replace(mine, orders=Orders(rows=[*plan_in_force(planned[0].orders), *mine.orders.rows]))
    rows = [row for row in planned[1].orders.rows if all(isinstance(each, str) for each in row.cells.get("Target", ()))]
    allowance = Allowance(0, _CHANGES_TO_TRY)
    with ThreadPoolExecutor(threads()) as pool:
        search = Search(scenario, forecast.seed, pool, allowance)
        search.root = blueprint_of(mine.fleet, mine.orders)
        search.add_opponents([Contender(planned[1].verdict, replace(planned[1].orders, rows=rows))])
        search.weigh()
        changes = single_changes(
            search,
            lambda: allowance.used < 1 and not watcher.wants_to_stop(),
            with_orders=False,
            most=_CHANGES_TO_MEASURE,
        )
    fleets, met = list[ChangedFleet](), {mine.fleet.fingerprint}
    for gain in () if watcher.wants_to_stop() else gains_of(changes, mine, search).ranked:
        changed = gain.blueprint and built(gain.blueprint, scenario)
        if changed and changed.fleet.fingerprint not in met and len(fleets) < _CHANGES_TO_KEEP:
            met.add(changed.fleet.fingerprint)
            notes = [f"Changed from {own.name}. {gain.words}."]
            workbook = workbook_of(changed, own.name, named_as, notes, own, [None, *own.fleet.by_name])
            fleets.append(ChangedFleet(gain.words, fleet_in_brief(changed.fleet), workbook))
    return LikelyChanges(fleets, changes.tried, changes.possible)
