"""Making each captain's plan, by trial battles between the two fleets before the real ones.

A plan is some rows of orders. First both sides vary many cells at once, and a regression tells what each option is
worth. Options are tried as often as they might be the best (Thompson sampling), so each side ends with its best reply
to the other's best. Then `replies` tries to beat those plans, and mixes any that beat each other in circles.
The trials have dice of their own, and neither side's real orders are in them.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from tcs.captains.command import Contender
from tcs.captains.options import plan_from
from tcs.captains.orders import OrderRow, leaves_a_blank
from tcs.rules.scenario import Scenario
from tcs.trials.arena import threads
from tcs.trials.regression import Regression
from tcs.trials.rehearsal import Picks, Rehearsal, identity
from tcs.trials.replies import Replies

Mix = list[tuple[float, list[OrderRow]]]  # plans with their shares, the likeliest first

_TRIALS_IN_A_ROUND, _BATTLES_IN_A_TRIAL = 32, 2
_STEADY_ROUNDS, _MOST_ROUNDS, _WORTH_FINDING = 4, 40, 0.12
# The regression stops after both so many battles and so much work, which is some 6 s of one core. The replies go on for
# as long as any is found. But neither goes past its share of the most work.
_BATTLES_TO_SETTLE, _WORK_TO_SETTLE, _MOST_WORK, _SHARE_FOR_SETTLING = 600, 90e6, 1_000e6, 0.3
# How often a trial draws a cell afresh, tries any option however poor it seems, and moves all classes together.
_DRAWN, _TRIES_ANYTHING, _ALL_TOGETHER = 0.35, 0.25, 0.1
_MOST_KEPT = 64
NO_PLAN: Mix = [(1.0, [])]
_MADE: dict[object, list[Mix]] = {}


class _Planning:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self._rehearsal, self._regression = rehearsal, Regression(rehearsal.cells, rehearsal.are_twins)
        self._best: list[Picks] = [(0,) * len(its) for its in rehearsal.cells]

    def _varied(self, side: int) -> Picks:
        dice, cells = self._rehearsal.dice, self._rehearsal.cells[side]
        drawn = self._regression.best(side, self._regression.drawn(dice))
        picks = [new if dice.random() < _DRAWN else old for old, new in zip(self._best[side], drawn, strict=True)]
        if cells and dice.random() < _TRIES_ANYTHING:
            sizes = np.array([len(cell.options) for cell in cells])
            place = dice.choice(len(cells), p=sizes / sizes.sum())
            picks[place] = int(dice.integers(sizes[place] + 1))
        is_together = dice.random() < _ALL_TOGETHER
        return self._rehearsal.all_at(int(dice.integers(2)), side, picks) if is_together else tuple(picks)

    def _most_to_gain(self, doubt: float) -> float:
        gains = (each.max() for side in (0, 1) for each in self._regression.gains(side, self._best[side], doubt))
        return float(max(gains, default=0))

    def _has_had_its_share(self) -> bool:
        work, battles = self._rehearsal.work, self._rehearsal.battles
        return (work > _WORK_TO_SETTLE and battles > _BATTLES_TO_SETTLE) or work > _SHARE_FOR_SETTLING * _MOST_WORK

    def plans(self, wants_to_stop: Callable[[], bool]) -> list[Mix]:
        rehearsal, steady, results = self._rehearsal, 0, set[float]()
        for rounds in range(1, _MOST_ROUNDS + 1):
            trials = [[self._varied(0), self._varied(1)] for _ in range(_TRIALS_IN_A_ROUND)]
            self._regression.learn(trials, found := rehearsal.fought(trials, _BATTLES_IN_A_TRIAL), self._best)
            results.update(np.sign(found).flat)
            steady = steady + 1 if self._most_to_gain(0) < _WORTH_FINDING else 0
            self._best = [self._regression.improved(side, self._best[side]) for side in (0, 1)]
            is_settled = steady >= _STEADY_ROUNDS and self._most_to_gain(1) < _WORTH_FINDING
            is_foregone = rounds >= _STEADY_ROUNDS and len(results) == 1
            if is_settled or is_foregone or self._has_had_its_share() or wants_to_stop():
                break
        # A cell that seems to do little stays in the plan: it may be all that keeps some reply from paying.
        replies = Replies(rehearsal, self._best)
        replies.answer(lambda: rehearsal.work > _MOST_WORK or wants_to_stop())
        return [
            [(share, plan_from(rehearsal.cells[side], picks)) for share, picks in replies.mix(side)] for side in (0, 1)
        ]


def forget() -> None:
    """Drop the plans that this process has made."""
    _MADE.clear()


def plans_for(
    contenders: Sequence[Contender], scenario: Scenario, wants_to_stop: Callable[[], bool] = lambda: False
) -> list[Mix]:
    """Each side's plans. They depend only on the fleets, their damage and the scenario, whichever is named first."""
    step = 1 if contenders[0].fleet.fingerprint <= contenders[1].fleet.fingerprint else -1
    sides = [Contender(each.verdict, weights=each.weights, damage=each.damage) for each in contenders[::step]]
    if (plans := _MADE.get(key := (*map(identity, sides), scenario))) is None:
        with ThreadPoolExecutor(threads()) as pool:
            plans = _Planning(Rehearsal(sides, scenario, pool)).plans(wants_to_stop)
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
