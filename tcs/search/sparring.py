"""Keeping both captains' plans up to date as the best fleet changes.

A fleet that beats a captain with no plan may lose to one who has planned for it, and the other way about. A full plan
takes too long for each fleet, so each side in turn makes a few changes to the plan that it has, as in fictitious play.
Every fleet is then judged under those plans.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from statistics import fmean

from tcs.captains.command import Contender
from tcs.captains.options import Picks, changed, changes_to_try, picks_of, plan_from
from tcs.captains.orders import STOCK, OrderRow, Orders
from tcs.search.archive import ONE_SIDED
from tcs.search.judge import Opponent, merit_of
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
_BATTLES_BETWEEN_ROUNDS = 600  # at the least, for each opponent
_FIRST_ROUND, _SHARE_BETWEEN_ROUNDS, _LAST_ROUND = 0.05, 0.13, 0.87  # in shares of the allowance


def _as_it_may_fight(contender: Contender, plans: Sequence[Plan] = ((),)) -> Contender:
    """An opponent with these plans. It follows its own orders in only some battles, in case it changes them."""
    whole = sum(_SHARES[: len(plans)])
    mix = [(share / whole, plan) for share, plan in zip(_SHARES, plans, strict=False)]
    if contender.orders != STOCK["auto"]:
        mix = [(share * (1 - _SHARE_FOR_ITS_OWN_ORDERS), plan) for share, plan in mix]
        mix.append((_SHARE_FOR_ITS_OWN_ORDERS, [*plans[0], *contender.orders.rows]))
    return replace(contender, orders=Orders(plan=mix[0][1], mix=mix if mix[1:] else ()))


class _Bout:
    """The leader and one opponent, trying out plans against each other."""

    def __init__(self, rehearsal: Rehearsal, must_stop: Callable[[], bool]) -> None:
        self._rehearsal, self._must_stop = rehearsal, must_stop

    def _changed_once(self, side: int, plans: Sequence[Picks], others: Sequence[Picks]) -> Picks:
        """The best of a side's plans and of single changes to the first, found by successive halving."""
        now, changes = plans[0], changes_to_try(self._rehearsal.cells[side])
        merits = {plan: list[float]() for plan in (*plans, *(changed(now, [change]) for change in changes))}
        live = list(merits)
        for kept, battles in _HEATS:
            if self._must_stop():
                return now
            live = list(dict.fromkeys((*live[:kept], now)))
            met = [others[(len(merits[now]) + battle) % len(others)] for battle in range(battles)]
            for other, count in Counter(met).items():
                margins = self._rehearsal.fought([(plan, other)[:: SIGNS[side]] for plan in live], count)
                for plan, its in zip(live, margins, strict=True):
                    merits[plan] += (SIGNS[side] * merit_of(its)).tolist()
            live.sort(key=lambda plan: -fmean(merits[plan]))
        return live[0] if fmean(merits[live[0]]) > fmean(merits[now]) + _WORTH_A_CHANGE else now

    def reply(self, side: int, plans: Sequence[Plan], others: Sequence[Plan]) -> Plan:
        """A plan that does better against the other side's than the first of a side's plans, or else that one."""
        cells = self._rehearsal.cells
        own = [picks_of(cells[side], plan) for plan in (*plans, ())]
        theirs = [picks_of(cells[1 - side], plan) for plan in others]
        best = own[0]
        for _ in range(_MOST_CHANGES):
            if (better := self._changed_once(side, [best, *own], theirs)) == best:
                break
            best = better
        return plans[0] if best == own[0] else plan_from(cells[side], best)


class Sparring:
    """Gives a search its first opponents, and keeps their plans and the plan with which its fleets meet each."""

    def __init__(self, search: Search, opponents: Sequence[Contender], wants_to_stop: Callable[[], bool]) -> None:
        self._search, self._opponents, self._wants_to_stop = search, opponents, wants_to_stop
        self._theirs: list[list[Plan]] = [[()] for _ in opponents]
        self._own: list[Plan] = [() for _ in opponents]
        self._battles_then, self._next_round = 0, _FIRST_ROUND
        search.add_opponents(list(map(_as_it_may_fight, opponents)))

    def step(self) -> None:
        """One step of the search, and then a round of sparring if one is due."""
        search = self._search
        search.step()
        has_waited = search.battles - self._battles_then >= _BATTLES_BETWEEN_ROUNDS * len(self._opponents)
        is_in_time = self._next_round <= search.allowance.used < _LAST_ROUND
        if has_waited and is_in_time and search.archive.elites:
            self.run_a_round()

    def _must_stop(self) -> bool:
        return self._wants_to_stop() or self._search.allowance.used >= 1

    def _has_new_plans(self, place: int, bout: _Bout, *, is_safe: bool) -> bool:
        """The leader's captain answers, unless it has no need to, and the opponent has the last word."""
        own, theirs = self._own[place], self._theirs[place]
        self._own[place] = own if is_safe else bout.reply(0, [own], theirs)
        self._theirs[place] = [bout.reply(1, theirs, [self._own[place]]), *theirs[: len(_SHARES) - 1]]
        return self._own[place] != own or any(plan != self._theirs[place][0] for plan in theirs)

    def run_a_round(self) -> None:
        """Have the leader spar with each opponent, the hardest first, for as long as there is time."""
        search, replanned = self._search, dict[int, Opponent]()
        search.settle()
        leader, game = search.ranked[0], short_game(search.scenario)
        with ThreadPoolExecutor(threads()) as pool:
            for place in sorted(range(len(self._opponents)), key=lambda place: leader.records[place].merit):
                opponent, is_safe = self._opponents[place], leader.records[place].merit > ONE_SIDED
                pair = [search.contender(leader), replace(opponent, orders=STOCK["auto"])]
                rehearsal = Rehearsal(pair, game, pool, (search.seed, search.new_number()))
                if self._has_new_plans(place, _Bout(rehearsal, self._must_stop), is_safe=is_safe):
                    replanned[place] = Opponent(_as_it_may_fight(opponent, self._theirs[place]), self._own[place])
                search.battles += rehearsal.battles
        if not self._wants_to_stop():
            search.replace_opponents(replanned)
        self._battles_then, self._next_round = search.battles, search.allowance.used + _SHARE_BETWEEN_ROUNDS
