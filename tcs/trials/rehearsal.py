"""The trial battles in which two captains try out their plans."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np

from tcs.captains.command import Contender
from tcs.captains.options import Picks, cells_to_plan, plan_from
from tcs.captains.orders import Orders
from tcs.rules.scenario import Scenario
from tcs.trials.arena import Arena, Array, Batch

_SEED, _WORK_OF_A_HULLS_TURN = 1982, 20
_WORK_OF_A_USUAL_BATTLE, _MOST_TIMES = 150_000, 6


def margins(batch: Batch) -> Array:
    """By how much the first side won each battle, from -1 to 1: by the losses, or by the hulls that can still fire."""
    outcomes = batch.outcomes
    on_losses = (outcomes["lost_b"] - outcomes["lost_a"]) / (outcomes["lost_a"] + outcomes["lost_b"] + 2)
    outright = np.where(outcomes["winner"] == 0, 0.1 + outcomes["armed_a"], -0.1 - outcomes["armed_b"]) / 2
    found: Array = np.where(outcomes["is_automatic"], outright, on_losses)
    return found


def identity(contender: Contender) -> object:
    """All of a contender that its plan depends on."""
    designs = tuple(ship.design for ship in contender.fleet.ships)
    return designs, frozenset((contender.damage or {}).items()), contender.weights


class Rehearsal:
    def __init__(
        self, sides: Sequence[Contender], scenario: Scenario, pool: Executor, seed: int | Sequence[int] = _SEED
    ) -> None:
        self._contenders, self._arena, self._pool = sides, Arena(sides, scenario), pool
        self.cells = [cells_to_plan(own.fleet, enemy.fleet, scenario) for own, enemy in (sides, sides[::-1])]
        self.are_twins = identity(sides[0]) == identity(sides[1])
        self.sides = range(1 if self.are_twins else 2)  # that have plans of their own
        self.dice = np.random.default_rng(seed)
        self.battles = 0
        self.work = 0.0  # in shots, which stand for time and are the same on every computer

    @property
    def times(self) -> int:
        """How many times the usual battles these fleets are given. Small fleets are quick, and leave more to luck."""
        return int(np.clip(round(_WORK_OF_A_USUAL_BATTLE * self.battles / self.work), 1, _MOST_TIMES))

    def fought(self, trials: Sequence[Sequence[Picks]], battles: int) -> list[Array]:
        """The first side's margins in some battles under each pair of plans."""

        def fight(picks: Sequence[Picks], dice: np.random.Generator) -> Batch:
            plans = zip(self._contenders, map(plan_from, self.cells, picks), strict=True)
            sides = [replace(each, orders=Orders(rows=each.orders.rows, plan=plan)) for each, plan in plans]
            return self._arena.under(sides).fight(battles, dice)

        batches = list(self._pool.map(fight, trials, self.dice.spawn(len(trials))))
        self.battles += battles * len(trials)
        for batch in batches:
            hull_turns = sum(each.fleet.hulls for each in self._contenders) * batch.outcomes["turns"].sum()
            self.work += _WORK_OF_A_HULLS_TURN * hull_turns + sum(each["shots"].sum() for each in batch.tallies)
        return list(map(margins, batches))
