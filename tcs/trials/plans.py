"""Making each captain's plan, by trial battles between the two fleets before the real ones.

A plan is some rows of orders. In the trials both sides vary many cells at once, and a regression tells what each
option is worth. Options are tried as often as they might be the best (Thompson sampling), so each side ends with its
best reply to the other's best. The trials have dice of their own, and neither side's real orders are in them.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from tcs.captains.command import Contender
from tcs.captains.options import cells_to_plan, plan_from
from tcs.captains.orders import POSITION, OrderRow, Orders, leaves_a_blank
from tcs.rules.scenario import Scenario
from tcs.trials.arena import Arena, Array, Batch, threads
from tcs.trials.regression import Picks, Regression

Plan = list[OrderRow]

_SEED = 1982
_TRIALS_IN_A_ROUND, _BATTLES_IN_A_TRIAL = 32, 2
_STEADY_ROUNDS, _MOST_ROUNDS, _WORTH_FINDING = 4, 40, 0.12
# The least and the most work for one pair of fleets, in shots. The most is some 20 s of one core.
_LEAST_WORK, _MOST_WORK, _WORK_OF_A_HULLS_TURN = 130e6, 400e6, 20
# How often a trial draws a cell afresh, tries any option however poor it seems, and moves all classes together.
_DRAWN, _TRIES_ANYTHING, _ALL_TOGETHER = 0.35, 0.25, 0.1
_MOST_FINALISTS, _BATTLES_IN_A_FINAL = 5, 30
_MOST_KEPT = 64
_MADE: dict[object, list[Plan]] = {}


def margins(batch: Batch) -> Array:
    """By how much the first side won each battle, from -1 to 1: by the losses, or by the hulls that can still fire."""
    outcomes = batch.outcomes
    on_losses = (outcomes["lost_b"] - outcomes["lost_a"]) / (outcomes["lost_a"] + outcomes["lost_b"] + 2)
    outright = np.where(outcomes["winner"] == 0, 0.1 + outcomes["armed_a"], -0.1 - outcomes["armed_b"]) / 2
    found: Array = np.where(outcomes["is_automatic"], outright, on_losses)
    return found


def _key(contender: Contender) -> object:
    designs = tuple(ship.design for ship in contender.fleet.ships)
    return designs, frozenset((contender.damage or {}).items()), contender.weights


class _Planning:
    def __init__(self, sides: Sequence[Contender], scenario: Scenario, pool: ThreadPoolExecutor) -> None:
        self._sides, self._arena, self._pool = sides, Arena(sides, scenario), pool
        self._cells = [cells_to_plan(own.fleet, enemy.fleet, scenario) for own, enemy in (sides, sides[::-1])]
        self._are_twins = _key(sides[0]) == _key(sides[1])
        self._regression, self._dice = Regression(self._cells, self._are_twins), np.random.default_rng(_SEED)
        self._best, self._work = [[0] * len(its) for its in self._cells], 0.0
        self._given_up: list[list[Picks]] = []  # the plans that a large change overturned

    def _fought(self, trials: Sequence[Sequence[Picks]], battles: int) -> list[Array]:
        """The margins of some battles under each pair of plans."""

        def fight(picks: Sequence[Picks], dice: np.random.Generator) -> Batch:
            plans = zip(self._sides, map(plan_from, self._cells, picks), strict=True)
            return self._arena.under([replace(each, orders=Orders(plan=plan)) for each, plan in plans]).fight(
                battles, dice
            )

        batches = list(self._pool.map(fight, trials, self._dice.spawn(len(trials))))
        for batch in batches:
            hull_turns = sum(each.fleet.hulls for each in self._sides) * batch.outcomes["turns"].sum()
            self._work += _WORK_OF_A_HULLS_TURN * hull_turns + sum(each["shots"].sum() for each in batch.tallies)
        return list(map(margins, batches))

    def _varied(self, side: int) -> Picks:
        dice, cells = self._dice, self._cells[side]
        drawn = self._regression.best(side, self._regression.drawn(dice))
        picks = [new if dice.random() < _DRAWN else old for old, new in zip(self._best[side], drawn, strict=True)]
        if cells and dice.random() < _TRIES_ANYTHING:
            sizes = np.array([len(cell.options) for cell in cells])
            place = dice.choice(len(cells), p=sizes / sizes.sum())
            picks[place] = int(dice.integers(sizes[place] + 1))
        return self._all_at(int(dice.integers(2)), side, picks) if dice.random() < _ALL_TOGETHER else picks

    def _all_at(self, position: int, side: int, picks: Picks) -> Picks:
        """The same plan with every class in one position: 0 is a blank, and 1 the line."""
        cells = self._cells[side]
        return [position if cell.label == POSITION else pick for cell, pick in zip(cells, picks, strict=True)]

    def _most_to_gain(self, doubt: float) -> float:
        gains = (each.max() for side in (0, 1) for each in self._regression.gains(side, self._best[side], doubt))
        return float(max(gains, default=0))

    def _hardest_to_beat(self) -> list[Picks]:
        """Plans may beat each other in circles. Of the last few, each side takes the one whose worst is best."""
        in_line = [self._all_at(1, side, self._best[side]) for side in (0, 1)]
        found = [self._best, in_line, *self._given_up[::-1]][:_MOST_FINALISTS]
        numbers = range(len(found))
        pairs = list(combinations(numbers, 2) if self._are_twins else product(numbers, numbers))
        fought = self._fought([(found[a][0], found[b][1]) for a, b in pairs], _BATTLES_IN_A_FINAL)
        table = np.zeros((len(found), len(found)))
        for (a, b), its in zip(pairs, fought, strict=True):
            table[a, b] = np.sign(its).mean() + its.mean()
        table -= table.T * self._are_twins
        handicap = 2 * _WORTH_FINDING * np.sign(numbers)  # the latest is kept unless another is clearly better
        return [found[np.argmax(table.min(axis=1) - handicap)][0], found[np.argmin(table.max(axis=0) + handicap)][1]]

    def plans(self, wants_to_stop: Callable[[], bool]) -> list[Plan]:
        steady, is_settled = 0, False
        for _ in range(_MOST_ROUNDS):
            trials = [[self._varied(0), self._varied(1)] for _ in range(_TRIALS_IN_A_ROUND)]
            self._regression.learn(trials, self._fought(trials, _BATTLES_IN_A_TRIAL), self._best)
            gain, was = self._most_to_gain(0), self._best
            self._best = [self._regression.improved(side, was[side]) for side in (0, 1)]
            if gain > 2 * _WORTH_FINDING and self._best != was:
                self._given_up.append(was)
            steady = steady + 1 if gain < _WORTH_FINDING else 0
            is_settled = steady >= _STEADY_ROUNDS and self._most_to_gain(1) < _WORTH_FINDING
            if (is_settled and self._work > _LEAST_WORK) or self._work > _MOST_WORK or wants_to_stop():
                break
        # A cell that seems to do little stays in the plan: it may be all that keeps some reply from paying.
        is_final = is_settled or wants_to_stop()
        return list(map(plan_from, self._cells, self._best if is_final else self._hardest_to_beat()))


def forget() -> None:
    """Drop the plans that this process has made."""
    _MADE.clear()


def plans_for(
    contenders: Sequence[Contender], scenario: Scenario, wants_to_stop: Callable[[], bool] = lambda: False
) -> list[Plan]:
    """Each side's plan. It depends only on the two fleets, their damage and the scenario, whichever is named first."""
    step = 1 if contenders[0].fleet.fingerprint <= contenders[1].fleet.fingerprint else -1
    sides = [Contender(each.verdict, weights=each.weights, damage=each.damage) for each in contenders[::step]]
    if (plans := _MADE.get(key := (*map(_key, sides), scenario))) is None:
        with ThreadPoolExecutor(threads()) as pool:
            plans = _Planning(sides, scenario, pool).plans(wants_to_stop)
        if len(_MADE) >= _MOST_KEPT:
            forget()
        if not wants_to_stop():
            _MADE[key] = plans
    return plans[::step]


def planned(
    contenders: Sequence[Contender], scenario: Scenario, wants_to_stop: Callable[[], bool] = lambda: False
) -> list[Contender]:
    """The contenders, with a plan for each whose orders leave its captain something to plan, and have none yet."""
    needs = [each.orders.plan is None and leaves_a_blank(each.orders) for each in contenders]
    plans = plans_for(contenders, scenario, wants_to_stop) if any(needs) else [[], []]
    return [
        replace(each, orders=replace(each.orders, plan=plan)) if needs_one else each
        for each, plan, needs_one in zip(contenders, plans, needs, strict=True)
    ]
