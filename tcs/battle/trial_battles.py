"""The trial battles in which two captains try out their plans, and the table of each plan against each."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from itertools import product
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from tcs.battle.arena import Arena, Array, FoughtBattles
from tcs.battle.captain import Contender
from tcs.battle.plan_options import Picks, cells_to_plan, plan_from
from tcs.fleet.fleet import LABELS_ONLY, assemble
from tcs.fleet.scenario import Scenario
from tcs.fleet.verdict import Verdict
from tcs.support.simulation import best_mix
from tcs.support.work_store import digest_of
from tcs.workbook.orders import TARGET, NamedHulls, OrderRow, Orders

_WORK_OF_A_HULLS_TURN, _WORK_OF_A_USUAL_BATTLE = 20, 150_000

Pair = tuple[Picks, ...]
SIGNS = (1, -1)  # by side: a margin is the first side's

_FIRST_BATTLES, _BATTLES_IF_CLOSE, _BATTLES_IN_A_TRIAL, _BATTLES_TO_JOIN = 8, 24, 4, (8, 32, 96)
_BATTLES_TO_MERGE = (48, 96, 160)
_USUAL_BATTLES = (48, 20)  # for unlike fleets, and for twins
_LEAST_SHARE, _CLEAR = 0.08, 1.5  # the second is in standard errors
_WORTH_HAVING = 0.18  # in standard deviations of a battle's score
_NARROW, _LEAST_SPREAD = 0.3, 0.4


class Budget(NamedTuple):
    """The most that the captains spend on their plans."""

    races: int = 24  # searches for a better plan. With none, there is no plan and no trial battle
    rounds: int = 6  # of trials, in one of those
    times: int = 6  # the usual battles, for fleets whose battles are quick
    plannings: int = 6  # each made of those searches, and apart from the others


USUAL_BUDGET = Budget()


def margins(batch: FoughtBattles) -> Array:
    """By how much the first side won each battle, from -1 to 1: by the losses, or by the hulls that can still fire."""
    outcomes = batch.outcomes
    on_losses = (outcomes["lost_b"] - outcomes["lost_a"]) / (outcomes["lost_a"] + outcomes["lost_b"] + 2)
    outright = np.where(outcomes["winner"] == 0, 0.1 + outcomes["armed_a"], -0.1 - outcomes["armed_b"]) / 2
    found: Array = np.where(outcomes["is_automatic"], outright, on_losses)
    return found


def identity(contender: Contender) -> str:
    """All that a contender's battles depend on, but its orders."""
    designs = [ship.design for ship in contender.fleet.fighting]
    return digest_of(designs, contender.damage or {}, contender.weights, contender.penalty)


def standard_names(contender: Contender) -> dict[str, str]:
    return {ship.name: f"{place:03}" for place, ship in enumerate(contender.fleet.in_standard_order.fighting)}


def renamed(rows: Iterable[OrderRow], own: Mapping[str, str], enemy: Mapping[str, str]) -> list[OrderRow]:
    """Rows of orders with other names for each side's classes."""

    def target(its: str | NamedHulls) -> str | NamedHulls:
        return its if isinstance(its, str) else its._replace(name=enemy[its.name])

    return [
        OrderRow(
            row.hulls and row.hulls._replace(name=own[row.hulls.name]),
            {label: list(map(target, cell)) if label == TARGET else cell for label, cell in row.cells.items()},
        )
        for row in rows
        if row.cells
    ]


def in_standard_form(contender: Contender, names: Mapping[str, str], enemy_names: Mapping[str, str]) -> Contender:
    """A contender under its standard names and in their order, so that the same designs are the same question."""
    designs = []
    for name, number in names.items():
        design = contender.fleet.by_name[name].design
        carries = tuple(sorted(craft._replace(name=names[craft.name]) for craft in design.carries))
        designs.append(replace(design, name=number, carries=carries, **LABELS_ONLY))
    return Contender(
        Verdict(assemble("", designs), contender.verdict.scenario),
        Orders(rows=renamed(contender.orders.rows, names, enemy_names)),
        contender.weights,
        damage={(names[name], number): its for (name, number), its in (contender.damage or {}).items()},
    )


class Rehearsal:
    def __init__(
        self,
        sides: Sequence[Contender],
        scenario: Scenario,
        pool: Executor,
        seed: Sequence[int],
        budget: Budget | None = None,
    ) -> None:
        self.budget = budget or USUAL_BUDGET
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
        return int(np.clip(round(_WORK_OF_A_USUAL_BATTLE * self.battles / self.work), 1, self.budget.times))

    @property
    def worth_having(self) -> float:
        """The least gain for which a plan is changed. More battles can tell a smaller one."""
        return _WORTH_HAVING / sqrt(sqrt(self.times))

    def fought(self, trials: Sequence[Sequence[Picks]], battles: int) -> list[Array]:
        """The first side's margins in some battles under each pair of plans."""

        def fight(picks: Sequence[Picks], dice: np.random.Generator) -> FoughtBattles:
            plans = zip(self._contenders, map(plan_from, self.cells, picks), strict=True)
            sides = [replace(each, orders=Orders(rows=each.orders.rows, plan=plan)) for each, plan in plans]
            return self._arena.under(sides).fight(battles, dice)

        batches = list(self._pool.map(fight, trials, self.dice.spawn(len(trials))))
        self.battles += battles * len(trials)
        for batch in batches:
            hull_turns = sum(each.fleet.hulls for each in self._contenders) * batch.outcomes["turns"].sum()
            self.work += _WORK_OF_A_HULLS_TURN * hull_turns + sum(each["shots"].sum() for each in batch.tallies)
        return list(map(margins, batches))


class PlanTable:
    def __init__(self, rehearsal: Rehearsal) -> None:
        self._rehearsal, (own, other) = rehearsal, ([(0,) * len(cells)] for cells in rehearsal.cells)
        self._plans = [own, own if rehearsal.are_twins else other]
        self._shares, self._margins = [np.ones(1), np.ones(1)], dict[Pair, Array]()
        self._take_stock()

    def mix(self, side: int) -> list[tuple[float, Picks]]:
        """A side's plans with their shares, the likeliest first."""
        pairs = zip(self._shares[side].tolist(), self._plans[side], strict=True)
        return sorted((pair for pair in pairs if pair[0]), key=lambda pair: -pair[0])

    def drawn(self) -> Pair:
        """A plan from each side's mix."""
        dice = self._rehearsal.dice
        return tuple(
            its[dice.choice(len(its), p=shares)] for its, shares in zip(self._plans, self._shares, strict=True)
        )

    def scores(self, margins: Array) -> Array:
        """From -1 to 1. It is the win that matters, but the margin tells more where one side always wins."""
        found: Array = 0.8 * np.tanh(margins / self._narrow) + 0.2 * np.tanh(margins / self._wide)
        return found

    def score(self, pair: Pair) -> float:
        return float(self.scores(self._margins[pair]).mean())

    def _fight(self, wanted: Mapping[Pair, int]) -> None:
        """Have each pair fight until it has so many battles. Twins' battles count for both ways round."""
        are_twins, none = self._rehearsal.are_twins, np.zeros(0)
        once = {tuple(sorted(pair)) if are_twins else pair: battles for pair, battles in wanted.items()}
        trials = [
            pair
            for pair, battles in once.items()
            for _ in range(len(self._margins.get(pair, none)), battles, _BATTLES_IN_A_TRIAL)
        ]
        for pair, found in zip(trials, self._rehearsal.fought(trials, _BATTLES_IN_A_TRIAL), strict=True):
            for key, its in ((pair, found), (pair[::-1], -found))[: 1 + are_twins]:
                self._margins[key] = np.append(self._margins.get(key, none), its)

    def _fill_in(self, pairs: Sequence[Pair]) -> None:
        """Each pair fights a few battles, and more unless one plan wins them all."""
        self._fight(dict.fromkeys(pairs, _FIRST_BATTLES))
        close = (pair for pair in pairs if len(set(np.sign(self._margins[pair]))) > 1)
        self._fight(dict.fromkeys(close, _BATTLES_IF_CLOSE * self._rehearsal.times))

    def _score_after(self, battles: int, shares: Mapping[Pair, float]) -> float:
        """The score of some pairs, once they have fought so many battles between them."""
        self._fight({pair: ceil(share * battles) for pair, share in shares.items()})
        return sum(share * self.score(pair) for pair, share in shares.items())

    @property
    def _mixed_pairs(self) -> dict[Pair, float]:
        """How often each pair of plans meets when both sides follow their mixes."""
        return {(a, b): one * other for (one, a), (other, b) in product(self.mix(0), self.mix(1))}

    def _take_stock(self) -> None:
        """Work out the margins that are `usual` when both sides follow their mixes, and what counts as narrow."""
        pairs = self._mixed_pairs
        self._fight({pair: ceil(share * _USUAL_BATTLES[self._rehearsal.are_twins]) for pair, share in pairs.items()})
        self.usual = np.concatenate(
            [np.resize(self._margins[pair], ceil(200 * share)) for pair, share in pairs.items()]
        )
        self._narrow, self._wide = np.maximum(np.quantile(np.abs(self.usual), (_NARROW, 0.9)) * (1, 2), 1e-5)
        self.spread = max(_LEAST_SPREAD, float(self.scores(self.usual).std()))

    def _does_better(self, side: int, plan: Picks) -> bool:
        """Whether a plan gains enough on a side's mix. It fights until that is clear, or for so many battles."""
        pairs = {(plan, other)[:: SIGNS[side]]: share for share, other in self.mix(1 - side)}
        for battles in (each * self._rehearsal.times for each in _BATTLES_TO_JOIN):
            usual = 0.0 if self._rehearsal.are_twins else self._score_after(battles, self._mixed_pairs)
            gain = SIGNS[side] * (self._score_after(battles, pairs) - usual) / self.spread
            if abs(gain - self._rehearsal.worth_having) > _CLEAR / sqrt(battles):
                break
        return gain > self._rehearsal.worth_having

    def admits(self, side: int, plans: Iterable[Picks]) -> bool:
        """Take in the first of these plans that does better than a side's mix, and say whether one did."""
        in_the_mix = [plan for _, plan in self.mix(side)]  # any other of the table may be out of it by bad luck
        better = next((plan for plan in plans if plan not in in_the_mix and self._does_better(side, plan)), None)
        if better is None:
            return False
        self._plans[side] += [] if better in self._plans[side] else [better]
        self._solve()
        return True

    def merge(self, plans: Sequence[Iterable[Picks]]) -> None:
        """Take in all of each side's plans. Each fights the other side's mix until the best of them are plain."""
        self._plans = [list(dict.fromkeys(its)) for its in plans]
        for battles in _BATTLES_TO_MERGE:
            self._solve()
            for side, sign in enumerate(SIGNS):
                shares = {
                    plan: {(plan, other)[::sign]: s for s, other in self.mix(1 - side)} for plan in self._plans[side]
                }
                scores = {plan: sign * self._score_after(0, its) for plan, its in shares.items()}
                for plan in (plan for plan in scores if scores[plan] > max(scores.values()) - 4 / sqrt(battles)):
                    self._score_after(battles, shares[plan])
        self._solve()

    def _solve(self) -> None:
        pairs = list(product(*self._plans))
        unlike = [pair for pair in pairs if not (self._rehearsal.are_twins and pair[0] == pair[1])]
        self._fill_in(unlike)
        scores = [self.score(pair) if pair in unlike else 0.0 for pair in pairs]
        table = np.reshape(scores, (len(self._plans[0]), -1))
        for each, its in enumerate((table, -table.T)):
            shares = best_mix(its)
            shares[shares < min(_LEAST_SHARE, shares.max())] = 0
            self._shares[each] = shares / shares.sum()
        self._take_stock()
