"""Keeping both captains' plans up to date as the best fleet changes.

A fleet that beats a captain with no plan may lose to one who has planned for it, and the other way about. A full plan
takes too long for each fleet, so each side in turn makes a few changes to the plan that it has, as in fictitious play.
Every fleet is then judged under those plans.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import inf
from statistics import fmean

from tcs.battle.arena import threads
from tcs.battle.captain import Contender
from tcs.battle.plan_options import Picks, changed, changes_to_try, picks_of, plan_from
from tcs.battle.trial_battles import SIGNS, Rehearsal
from tcs.search.archive import ONE_SIDED, Candidate
from tcs.search.judge import Opponent, merit_of
from tcs.search.search_loop import Search, short_game
from tcs.support.simulation import race
from tcs.workbook.orders import STOCK, OrderRow, Orders

Plan = Sequence[OrderRow]

_WORTH_A_CHANGE, _MOST_CHANGES, _BATTLES_FOR_A_CHANGE = 0.06, 3, 100  # the first is in merit
_SHARES = (4, 2, 1)  # of an opponent's plans, the latest first
_SHARE_FOR_ITS_OWN_ORDERS = 0.25
_BATTLES_BETWEEN_ROUNDS = 600  # at the least, for each opponent
_FINALISTS, _MOST_FINALISTS, _BATTLES_FOR_A_FINALIST = 5, 8, 24  # the first is how many there should be time for
# In shares of the allowance:
_FIRST_ROUND, _SHARE_BETWEEN_ROUNDS, _LEAST_FOR_FINALS, _MOST_FOR_FINALS = 0.05, 0.13, 0.05, 0.22


def _as_it_may_fight(contender: Contender, plans: Sequence[Plan] = ((),)) -> Contender:
    """An opponent with these plans. It follows its own orders in only some battles, in case it changes them."""
    whole = sum(_SHARES[: len(plans)])
    mix = [(share / whole, plan) for share, plan in zip(_SHARES, plans, strict=False)]
    if contender.orders != STOCK["auto"]:
        mix = [(share * (1 - _SHARE_FOR_ITS_OWN_ORDERS), plan) for share, plan in mix]
        mix.append((_SHARE_FOR_ITS_OWN_ORDERS, [*plans[0], *contender.orders.rows]))
    return replace(contender, orders=Orders(plan=mix[0][1], mix=mix if mix[1:] else ()))


def _changed_once(rehearsal: Rehearsal, side: int, plans: Sequence[Picks], others: Sequence[Picks]) -> Picks:
    """The best of a side's plans and of single changes to the first, against the other side's plans in turn."""
    now, changes = plans[0], changes_to_try(rehearsal.cells[side])
    merits = {plan: list[float]() for plan in (*plans, *(changed(now, [change]) for change in changes))}

    def fight(left: Sequence[Picks], battles: int) -> list[float]:
        live = list(dict.fromkeys((*left, now)))
        for other, count in Counter(others[(len(merits[now]) + n) % len(others)] for n in range(battles)).items():
            margins = rehearsal.fought([(plan, other)[:: SIGNS[side]] for plan in live], count)
            for plan, its in zip(live, margins, strict=True):
                merits[plan] += (SIGNS[side] * merit_of(its)).tolist()
        return [fmean(merits[plan]) for plan in left]

    (best,) = race(list(merits), _BATTLES_FOR_A_CHANGE, fight)
    return best if best != now and fmean(merits[best]) > fmean(merits[now]) + _WORTH_A_CHANGE else now


class Sparring:
    """Gives a search its first opponents, and keeps their plans and the plan with which its fleets meet each."""

    def __init__(self, search: Search, opponents: Sequence[Contender]) -> None:
        self.search, self._opponents = search, opponents
        self._tested: dict[int, tuple[float, Candidate]] = {}  # the finalists so far, with their merits
        self._theirs: list[list[Plan]] = [[()] for _ in opponents]  # every one so far, the latest first
        self._own: list[Plan] = [() for _ in opponents]
        self._battles_then, self._next_round = 0, _FIRST_ROUND
        self._round_takes = inf  # as a share of the allowance
        search.add_opponents(list(map(_as_it_may_fight, opponents)))

    @property
    def _has_time_for_finals(self) -> bool:
        return 2 * self._round_takes <= _MOST_FOR_FINALS

    @property
    def finals_begin(self) -> float:
        """The share of the allowance at which the search should end, and `winner` be asked for."""
        wanted = _FINALISTS * self._round_takes if self._has_time_for_finals else 0
        return 1 - max(_LEAST_FOR_FINALS, min(_MOST_FOR_FINALS, wanted))

    def step(self) -> None:
        """One step of the search, and then a round of sparring if one is due."""
        search = self.search
        search.step()
        has_waited = search.battles - self._battles_then >= _BATTLES_BETWEEN_ROUNDS * len(self._opponents)
        is_in_time = self._next_round <= search.allowance.used < self.finals_begin - _SHARE_BETWEEN_ROUNDS / 2
        if has_waited and is_in_time and search.archive.elites:
            search.settle()
            began = search.allowance.used
            self.run_a_round(search.ranked[0])
            self._battles_then, self._round_takes = search.battles, search.allowance.used - began
            self._next_round = search.allowance.used + _SHARE_BETWEEN_ROUNDS

    def _must_stop(self) -> bool:
        return self.search.watcher.wants_to_stop() or self.search.allowance.seconds_left <= 0

    def _reply(self, rehearsal: Rehearsal, side: int, plans: Sequence[Plan], others: Sequence[Plan]) -> Plan:
        """A plan that does better against the other side's than the first of a side's plans, or else that one."""
        own = [picks_of(rehearsal.cells[side], plan) for plan in (*plans, ())]
        theirs, best = [picks_of(rehearsal.cells[1 - side], plan) for plan in others], own[0]
        for _ in range(_MOST_CHANGES):
            if self._must_stop() or (better := _changed_once(rehearsal, side, [best, *own], theirs)) == best:
                break
            best = better
        return plans[0] if best == own[0] else plan_from(rehearsal.cells[side], best)

    def run_a_round(self, leader: Candidate, plans_kept: int = len(_SHARES)) -> None:
        """Have a fleet spar with each opponent, the hardest first, for as long as there is time.

        Its captain answers the opponent's plans, unless it has no need to, and the opponent has the last word.
        """
        search, replanned = self.search, dict[int, Opponent]()
        with ThreadPoolExecutor(threads()) as pool:
            for place in sorted(range(len(self._opponents)), key=lambda place: leader.records[place].merit):
                opponent, own, theirs = self._opponents[place], self._own[place], self._theirs[place]
                pair = [search.contender(leader), replace(opponent, orders=STOCK["auto"])]
                rehearsal = Rehearsal(pair, short_game(search.scenario), pool, (search.seed, search.new_number()))
                if leader.records[place].merit <= ONE_SIDED:
                    self._own[place] = self._reply(rehearsal, 0, [own], theirs[:plans_kept])
                theirs.insert(0, self._reply(rehearsal, 1, theirs, [self._own[place]]))
                if self._own[place] != own or any(plan != theirs[0] for plan in theirs[: len(_SHARES) + 1]):
                    replanned[place] = Opponent(_as_it_may_fight(opponent, theirs[:plans_kept]), self._own[place])
                search.battles += rehearsal.battles
        if not search.watcher.wants_to_stop():
            search.replace_opponents(replanned)

    def winner(self, save: Callable[[], None]) -> Candidate | None:
        """The leader that does best against plans that were made for it alone.

        A fleet may lead only because no opponent has planned for it yet. So they spar in turn, until the best that has
        done so is ahead of all that have not.
        """
        search, tested = self.search, self._tested
        search.settle()
        while self._has_time_for_finals and len(tested) < _MOST_FINALISTS:
            finalist = next((each for each in search.ranked if each.number not in tested), None)
            if not finalist or any(merit >= finalist.merit(search.weights) for merit, _ in tested.values()):
                break
            self.run_a_round(finalist, plans_kept=1)
            if self._must_stop():
                break
            search.fight_again([finalist], _BATTLES_FOR_A_FINALIST)
            tested[finalist.number] = finalist.merit(search.weights), finalist
            save()
        return max(tested.values(), key=lambda each: each[0])[1] if tested else search.winner()
