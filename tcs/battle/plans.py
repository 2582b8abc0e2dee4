"""Making each captain's plan, by trial battles between the two fleets before the real ones.

Most changes to a good plan are plainly bad, so each is first tried alone and dropped as soon as that shows. The rest
differ little, and are tried several at a time, on both sides at once. A regression then tells what each is worth.

A plan is some rows of orders. Both sides start with none, and then it is the double oracle method: `replies` looks for
plans that beat each side's best mix so far, those join a table of plan against plan, and the table gives new mixes.
The trials have dice of their own, and neither side's real orders are in them.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tcs.battle import trial_battles
from tcs.battle.arena import Array, threads
from tcs.battle.captain import Contender
from tcs.battle.plan_options import Change, Picks, changed, changes_to_try, plan_from
from tcs.battle.trial_battles import SIGNS, Budget, Pair, PlanTable, Rehearsal, identity
from tcs.fleet.scenario import Scenario
from tcs.workbook.orders import OrderRow, leaves_a_blank

# After each try alone, a change is dropped if on average it has beaten less than this share of the usual margins.
_SIEVES = (0.03, 0.14, 0.24)
_TRIALS_IN_A_ROUND, _BATTLES_IN_A_TRIAL, _ROUNDS_BEFORE_THE_SHELF = 24, 2, 2
_COMPANIONS = 2  # the other changes that a side makes in a trial
_TRIED_ALONE = 3
# In standard deviations of a battle's score, in which 0.02 is about a point of the chance to win.
_FIRST_DOUBT, _TABLES_DOUBT, _HARMLESS, _WORTH_FINDING = 0.5, 0.15, -0.25, 0.2
_UNLIKELY, _LIKELY, _SURE = 1.3, 0.7, 1.5  # in standard errors

Mix = list[tuple[float, list[OrderRow]]]  # plans with their shares, the likeliest first

# The most work is some 30 s of two cores. A search that finds nothing is made once more, as a good change can be
# unlucky, if it is still early: that is less work than this for each side, and more for fleets with quick battles.
_EARLY_WORK, _MOST_WORK = 450e6, 1_200e6
_MOST_KEPT = 64
NO_PLAN: Mix = [(1.0, [])]
_MADE: dict[object, list[Mix]] = {}


class Option(NamedTuple):
    side: int
    change: Change


class _Race:
    """Twin fleets have the first side's options only, and either may take them."""

    def __init__(self, rehearsal: Rehearsal, table: PlanTable) -> None:
        self._rehearsal, self._table, self.options = rehearsal, table, list[Option]()
        for side in rehearsal.sides:
            if (SIGNS[side] * table.usual > 0).all():  # it has nothing to gain
                continue
            plans = [plan for _, plan in table.mix(side)]
            changes = changes_to_try(rehearsal.cells[side])
            by_result = {tuple(changed(plan, [change]) for plan in plans): change for change in changes[::-1]}
            self.options += (Option(side, change) for result, change in by_result.items() if list(result) != plans)
        self._rows, self._scores = list[Array](), list[float]()
        self.live = np.arange(0)

    def _fought(self, bases: Sequence[Pair], trials: Sequence[Sequence[Sequence[int]]], battles: int) -> list[Array]:
        """The margins when the sides make these changes to these plans."""
        pairs = []
        for base, trial in zip(bases, trials, strict=True):
            pairs.append(
                [changed(plan, (self.options[n].change for n in its)) for plan, its in zip(base, trial, strict=True)]
            )
        found = self._rehearsal.fought(pairs, battles)
        for base, trial, margins in zip(bases, trials, found, strict=True):
            row = np.eye(1, len(self.options) + 1, len(self.options))[0]
            for sign, its in zip(SIGNS, trial, strict=True):
                row[list(its)] += sign
            self._rows += [row] * battles
            self._scores += ((self._table.scores(margins) - self._table.score(base)) / self._table.spread).tolist()
        return found

    def _alone(self, numbers: Array) -> Array:
        """The share of the usual margins that each option beats. It may answer only one plan, so it meets them all."""
        bases, trials, met = [], [], []
        for number in numbers:
            sign = SIGNS[side := self.options[number].side]
            for share, other in self._table.mix(1 - side):
                bases.append((self._table.drawn()[side], other)[::sign])
                trials.append(([number], [])[::sign])
                met.append((number, sign, share))
        beaten = np.zeros(len(self.options))
        for (number, sign, share), margin in zip(met, self._fought(bases, trials, 1), strict=True):
            beaten[number] += share * (1 + sign * np.sign(margin - self._table.usual).mean()) / 2
        return beaten

    def sieve(self, options: Sequence[Option]) -> list[Option]:
        """Try each alone, and keep in the race those that are not plainly bad. Gives the others."""
        numbers = [number for number, option in enumerate(self.options) if option in options]
        left, beaten = np.array(numbers, int), np.zeros(len(self.options))
        for tries, least in enumerate(_SIEVES, 1):
            beaten += self._alone(left)
            left = left[beaten[left] >= least * tries]
        self.live = np.append(self.live, left)
        self._fit()
        return [self.options[number] for number in numbers if number not in left]

    def _fit(self) -> None:
        """The last column is for the table's own error, of which twins have none."""
        rows = np.reshape(self._rows, (len(self._scores), len(self.options) + 1))
        doubts = np.array([*[_FIRST_DOUBT] * len(self.options), 1e-3 if self._rehearsal.are_twins else _TABLES_DOUBT])
        covariance = np.linalg.inv(rows.T @ rows + np.diag(doubts**-2))
        self.worth, self.doubt = covariance @ (rows.T @ self._scores), np.sqrt(covariance.diagonal())

    def _together(self, numbers: Sequence[int], most: int) -> list[int]:
        """The first so many of these options that do not touch each other's cells."""
        kept, cells = list[int](), set[int]()
        for number in numbers:
            if len(kept) < most and cells.isdisjoint(self.options[number].change):
                kept.append(number)
                cells.update(self.options[number].change)
        return kept

    def _of(self, side: int, numbers: Array) -> list[int]:
        return [number for number in numbers if self._rehearsal.are_twins or self.options[number].side == side]

    @property
    def hopeful(self) -> Array:
        found: Array = self.live[(self.worth + _UNLIKELY * self.doubt)[self.live] > _WORTH_FINDING]
        return found

    def run_a_round(self) -> None:
        """Each side makes the best change by a draw of the worths (Thompson sampling), and some harmless others."""
        dice, hopeful = self._rehearsal.dice, self.hopeful

        def varied(side: int) -> list[int]:
            drawn = dice.normal(self.worth[hopeful], 2 * self.doubt[hopeful])
            ranked = self._of(side, hopeful[np.argsort(-drawn)])
            others = (n for n in ranked[1:] if self.worth[n] > _HARMLESS and dice.random() < 0.6)
            return self._together([*ranked[:1], *others], 1 + _COMPANIONS)

        trials = [(varied(0), varied(1)) for _ in range(_TRIALS_IN_A_ROUND)]
        self._fought([self._table.drawn() for _ in trials], trials, _BATTLES_IN_A_TRIAL)
        self._fit()

    def best(self, side: int, errors: float) -> list[Picks]:
        """Plans that gain enough by so many standard errors: with every helpful change, and with the best alone."""
        least = self.worth - _LIKELY * self.doubt
        helpful = [n for n in self._of(side, self.live[np.argsort(-least[self.live])]) if least[n] > 0]
        every = self._together(helpful, len(helpful))
        found = []
        for its in dict.fromkeys((tuple(every), *((number,) for number in helpful[:_TRIED_ALONE]))):
            if self.worth[list(its)].sum() - errors * self.doubt[list(its)].sum() > _WORTH_FINDING:
                changes = [self.options[number].change for number in its]
                plan = next(plan for _, plan in self._table.mix(side) if changed(plan, changes[:1]) != plan)
                found.append(changed(plan, changes))
        return found


def replies(
    rehearsal: Rehearsal, table: PlanTable, shelved: list[Option], must_stop: Callable[[], bool]
) -> Iterator[tuple[int, list[Picks]]]:
    """A side with some plans that seem to beat the other's mix, whenever the trials so far show any.

    `shelved` is kept up to date with the options that were plainly bad when last tried. They wait until the rest fail.
    """
    race = _Race(rehearsal, table)
    for done in range(rounds := rehearsal.budget.rounds * rehearsal.times):
        if must_stop():
            return
        if done == 0:
            waiting = [option for option in race.options if option in shelved]
            shelved += race.sieve([option for option in race.options if option not in shelved])
        elif done == _ROUNDS_BEFORE_THE_SHELF:
            shelved[:] = [*(option for option in shelved if option not in waiting), *race.sieve(waiting)]
        if race.hopeful.size:
            race.run_a_round()
        for side in rehearsal.sides:
            if plans := race.best(side, _SURE if done < rounds - 1 else 0):
                yield side, plans


def _plans(rehearsal: Rehearsal, wants_to_stop: Callable[[], bool]) -> list[Mix]:
    def must_stop() -> bool:
        return rehearsal.work > _MOST_WORK or wants_to_stop()

    def is_early() -> bool:
        return rehearsal.work < len(rehearsal.sides) * rehearsal.times * _EARLY_WORK

    def finds_a_reply(shelved: list[Option]) -> bool:
        return any(table.admits(side, plans) for side, plans in replies(rehearsal, table, shelved, must_stop))

    table, shelved = PlanTable(rehearsal), list[Option]()
    for _ in range(rehearsal.budget.races):
        if not (finds_a_reply(shelved) or (is_early() and finds_a_reply([]))):
            break
    return [[(share, plan_from(rehearsal.cells[side], picks)) for share, picks in table.mix(side)] for side in (0, 1)]


def forget() -> None:
    """Drop the plans that this process has made."""
    _MADE.clear()


def plans_for(
    contenders: Sequence[Contender],
    scenario: Scenario,
    wants_to_stop: Callable[[], bool] = lambda: False,
    budget: Budget | None = None,
) -> list[Mix]:
    """Each side's plans. They depend only on the fleets, their damage and the scenario, whichever is named first."""
    budget = budget or trial_battles.USUAL_BUDGET
    if not budget.races:
        return [NO_PLAN] * 2
    step = 1 if contenders[0].fleet.fingerprint <= contenders[1].fleet.fingerprint else -1
    sides = [Contender(each.verdict, weights=each.weights, damage=each.damage) for each in contenders[::step]]
    key = (*map(identity, sides), scenario, budget)
    if (plans := _MADE.get(key)) is None:
        with ThreadPoolExecutor(threads()) as pool:
            plans = _plans(Rehearsal(sides, scenario, pool, budget=budget), wants_to_stop)
        if len(_MADE) >= _MOST_KEPT:
            forget()
        if not wants_to_stop():
            _MADE[key] = plans
    return plans[::step]


def planned(
    contenders: Sequence[Contender], scenario: Scenario, wants_to_stop: Callable[[], bool] = lambda: False
) -> list[Contender]:
    """The contenders, with a plan for each whose orders leave its captain something to plan, and have none yet."""
    is_needed = any(map(_needs_a_plan, contenders))
    return with_plans(contenders, plans_for(contenders, scenario, wants_to_stop) if is_needed else [NO_PLAN] * 2)


def _needs_a_plan(contender: Contender) -> bool:
    return contender.orders.plan is None and leaves_a_blank(contender.orders)


def with_plans(contenders: Sequence[Contender], mixes: Sequence[Mix]) -> list[Contender]:
    return [
        replace(each, orders=replace(each.orders, plan=mix[0][1], mix=mix if mix[1:] else ()))
        if _needs_a_plan(each)
        else each
        for each, mix in zip(contenders, mixes, strict=True)
    ]
