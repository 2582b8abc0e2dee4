"""Keeping both captains' plans up to date as the best fleet changes.

A fleet that beats a captain with no plan may lose to one who has planned for it, and the other way about. A full plan
takes too long for each fleet, so each side in turn makes a few changes to the plan that it has, as in fictitious play.
Every fleet is then judged under those plans.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from statistics import fmean

import numpy as np

from tcs.captains.command import Contender
from tcs.captains.options import Picks, changed, changes_to_try, picks_of, plan_from
from tcs.captains.orders import STOCK, OrderRow, Orders
from tcs.search.judge import ONE_SIDED, Opponent, merit_of
from tcs.search.search import Search, short_game
from tcs.trials.arena import threads
from tcs.trials.plan_table import SIGNS
from tcs.trials.rehearsal import Rehearsal

Plan = Sequence[OrderRow]

# In each heat, how many plans are still in the race and how many more battles each fights.
_HEATS = ((None, 1), (12, 2), (5, 4), (2, 8))
_WORTH_A_CHANGE, _MOST_CHANGES = 0.06, 3  # the first is in merit
_SHARES = (4, 2, 1)  # of an opponent's plans, the latest first
_SHARE_FOR_ITS_OWN_ORDERS = 0.25
# A round waits for so many battles an opponent, and for this share of the allowance. None begins after the last share.
_BATTLES_BETWEEN_ROUNDS, _SHARE_BETWEEN_ROUNDS, _LAST_ROUND = 600, 0.06, 0.85


def as_it_may_fight(contender: Contender, plans: Sequence[Plan] = ((),)) -> Contender:
    """An opponent with these plans. It follows its own orders in only some battles, in case it changes them."""
    whole = sum(_SHARES[: len(plans)])
    mix = [(share / whole, plan) for share, plan in zip(_SHARES, plans, strict=False)]
    if contender.orders != STOCK["auto"]:
        mix = [(share * (1 - _SHARE_FOR_ITS_OWN_ORDERS), plan) for share, plan in mix]
        mix.append((_SHARE_FOR_ITS_OWN_ORDERS, [*plans[0], *contender.orders.rows]))
    return replace(contender, orders=Orders(plan=mix[0][1], mix=mix if mix[1:] else ()))


def _changed_once(rehearsal: Rehearsal, side: int, plans: Sequence[Picks], others: Sequence[Picks]) -> Picks:
    """The best of a side's plans and of single changes to the first, found by successive halving."""
    now, changes = plans[0], changes_to_try(rehearsal.cells[side])
    merits = {plan: list[float]() for plan in (*plans, *(changed(now, [change]) for change in changes))}
    live = list(merits)
    for kept, battles in _HEATS:
        live = list(dict.fromkeys((*live[:kept], now)))
        met = [others[place % len(others)] for place in range(len(merits[now]), len(merits[now]) + battles)]
        for other in dict.fromkeys(met):
            margins = rehearsal.fought([(plan, other)[:: SIGNS[side]] for plan in live], met.count(other))
            for plan, its in zip(live, margins, strict=True):
                merits[plan] += (SIGNS[side] * merit_of(its)).tolist()
        live.sort(key=lambda plan: -fmean(merits[plan]))
    return live[0] if fmean(merits[live[0]]) > fmean(merits[now]) + _WORTH_A_CHANGE else now


def _reply(rehearsal: Rehearsal, side: int, plans: Sequence[Plan], others: Sequence[Plan]) -> Plan | None:
    """A plan that does better than the first of a side's plans, if one is found."""
    own = [picks_of(rehearsal.cells[side], plan) for plan in plans]
    theirs = [picks_of(rehearsal.cells[1 - side], plan) for plan in others]
    best = own[0]
    for _ in range(_MOST_CHANGES):
        if (better := _changed_once(rehearsal, side, [best, *own], theirs)) == best:
            break
        best = better
    return None if best == own[0] else plan_from(rehearsal.cells[side], best)


class Sparring:
    """The plans for a search's first opponents, and the plan with which its own fleets meet each."""

    def __init__(self, search: Search, opponents: Sequence[Contender]) -> None:
        self._search, self._opponents = search, opponents
        self._theirs: list[list[Plan]] = [[()] for _ in opponents]
        self._own: list[Plan] = [() for _ in opponents]
        self._battles_then, self._used_then = 0, 0.0
        search.add_opponents(list(map(as_it_may_fight, opponents)))

    @property
    def is_due(self) -> bool:
        search = self._search
        has_waited = search.battles - self._battles_then >= _BATTLES_BETWEEN_ROUNDS * len(self._opponents)
        is_in_time = self._used_then + _SHARE_BETWEEN_ROUNDS <= search.allowance.used < _LAST_ROUND
        return has_waited and is_in_time and bool(search.archive.elites)

    def _replanned(self, place: int, rehearsal: Rehearsal, is_safe: bool) -> Opponent | None:
        """The leader's captain answers, unless it has no need to, and the opponent has the last word."""
        theirs = self._theirs[place]
        own = None if is_safe else _reply(rehearsal, 0, [self._own[place]], theirs)
        if own is not None:
            self._own[place] = own
        latest = _reply(rehearsal, 1, theirs, [self._own[place]])
        if own is None and latest is None and all(plan == theirs[0] for plan in theirs):
            return None
        self._theirs[place] = theirs = [theirs[0] if latest is None else latest, *theirs[: len(_SHARES) - 1]]
        return Opponent(as_it_may_fight(self._opponents[place], theirs), self._own[place])

    def run_a_round(self, wants_to_stop: Callable[[], bool]) -> None:
        """Have the leader spar with each opponent, the hardest first, for as long as there is time."""
        search, replanned = self._search, dict[int, Opponent]()
        search.settle()
        leader, game = search.ranked[0], short_game(search.scenario)
        with ThreadPoolExecutor(threads()) as pool:
            for place in sorted(range(len(self._opponents)), key=lambda place: leader.records[place].merit):
                if wants_to_stop() or search.allowance.used >= 1:
                    break
                pair = [search.contender(leader), replace(self._opponents[place], orders=STOCK["auto"])]
                rehearsal = Rehearsal(pair, game, pool)
                rehearsal.dice = np.random.default_rng([search.seed, search.new_number()])
                if new := self._replanned(place, rehearsal, leader.records[place].merit > ONE_SIDED):
                    replanned[place] = new
                search.battles += rehearsal.battles
        search.replace_opponents(replanned)
        self._battles_then, self._used_then = search.battles, search.allowance.used
