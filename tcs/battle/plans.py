"""Making each captain's plan, by trial battles between the two fleets before the real ones.

Most changes to a good plan are plainly bad, so each is first tried alone and dropped as soon as that shows. The rest
differ little, and are tried several at a time, on both sides at once. A regression then tells what each is worth.

A plan is some rows of orders. Both sides start with none, and then it is the double oracle method: `replies` looks for
plans that beat each side's best mix so far, those join a table of plan against plan, and the table gives new mixes.
The trials have dice of their own, and neither side's real orders are in them.

That is one planning, and it has luck of its own. So a close match is planned several times over, one table is solved
for all the plans that were found, and how far the plannings disagree is counted in every interval.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tcs.battle import trial_battles
from tcs.battle.arena import Arena, Array, threads
from tcs.battle.captain import Contender
from tcs.battle.forecast import NO_DOUBT, ONE_PLANNING, UNPLANNED, Doubt, doubt_between
from tcs.battle.plan_options import Change, Picks, cells_to_plan, changed, changes_to_try, plan_from
from tcs.battle.trial_battles import SIGNS, Pair, PlanTable, Rehearsal, identity, in_standard_form, renamed
from tcs.fleet.scenario import Scenario
from tcs.support import work_store
from tcs.support.long_work import NOBODY_WATCHING, Made, Watcher
from tcs.support.simulation import race, share_of
from tcs.workbook.orders import OrderRow, Orders, leaves_a_blank

# After each battle alone, a change is dropped if on average it has beaten less than this share of the usual margins.
_SIEVES = (0.03, 0.14, 0.24)
_TRIALS_IN_A_ROUND, _BATTLES_IN_A_TRIAL, _ROUNDS_BEFORE_THE_SHELF = 24, 2, 2
_COMPANIONS = 2  # the other changes that a side makes in a trial
_TRIED_ALONE, _BATTLES_ALONE = 3, 600
# In standard deviations of a battle's score, in which 0.02 is about a point of the chance to win.
_FIRST_DOUBT, _TABLES_DOUBT, _HARMLESS = 0.5, 0.15, -0.25
_UNLIKELY, _LIKELY, _SURE = 1.3, 0.7, 1.5  # in standard errors

# A planning ends once it has had so much work and so many battles. 60e6 of work is about a second of two cores.
_MOST, _MOST_FOR_TWINS, _MOST_IF_EVEN = (470e6, 1_000), (3_000e6, 2_000), (340e6, 500)
_FAILURES_FOR_TWINS = 3  # They are planned only once, so a search that finds nothing is made again, and more widely
_FOREGONE = 0.08  # a margin that no plan overturns, if no single change comes closer
_SEED, _BATCHES_FOR_A_PLANNING = 1982, 15
_WIDEST = (0, 0.12, 0.18)  # the interval that is narrow enough after one planning, after two, and after more

Mix = list[tuple[float, list[OrderRow]]]  # plans with their shares, the likeliest first
Picked = list[list[tuple[float, Picks]]]  # each side's mix
NO_PLAN: Mix = [(1.0, [])]


class Plans(NamedTuple):
    mixes: Sequence[Mix] = (NO_PLAN, NO_PLAN)
    doubt: Doubt = UNPLANNED


class Option(NamedTuple):
    side: int
    change: Change


class _Trials:
    """Twin fleets have the first side's options only, and either may take them."""

    def __init__(self, rehearsal: Rehearsal, table: PlanTable) -> None:
        self._rehearsal, self._table, self.options = rehearsal, table, list[Option]()
        for side in rehearsal.sides:
            if (SIGNS[side] * table.usual > 0).all():  # it has nothing to gain
                continue
            cells, by_result = rehearsal.cells[side], dict[str, Change]()
            for change in ({}, *changes_to_try(cells)):
                by_result.setdefault(
                    str([plan_from(cells, changed(its, [change])) for _, its in table.mix(side)]), change
                )
            self.options += (Option(side, change) for change in by_result.values() if change)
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

    def _alone(self, numbers: Iterable[int], battles: int = 1) -> Array:
        """The share of the usual margins that each option beats. It may answer only one plan, so it meets them all."""
        bases, trials, met = [], [], []
        for number in numbers:
            sign = SIGNS[side := self.options[number].side]
            for share, other in self._table.mix(1 - side):
                bases.append((self._table.drawn()[side], other)[::sign])
                trials.append(([number], [])[::sign])
                met.append((number, sign, share))
        beaten = np.zeros(len(self.options))
        for (number, sign, share), margin in zip(met, self._fought(bases, trials, battles), strict=True):
            beaten[number] += share * (1 + sign * np.sign(margin[:, None] - self._table.usual).mean()) / 2
        return beaten

    def sieve(self, options: Sequence[Option]) -> list[Option]:
        """Try each alone, and keep those that are not plainly bad. Gives the others."""
        numbers = [number for number, option in enumerate(self.options) if option in options]
        left, beaten = np.array(numbers, int), np.zeros(len(self.options))
        plans = min(len(_SIEVES), *(len(self._table.mix(side)) for side in (0, 1)))
        for tries, met in enumerate(range(plans, len(_SIEVES) + plans, plans), 1):
            beaten += self._alone(left)
            left = left[beaten[left] >= _SIEVES[min(met, len(_SIEVES)) - 1] * tries]
        self.live = np.append(self.live, left)
        self._fit()
        return [self.options[number] for number in numbers if number not in left]

    def raced_alone(self) -> list[Picks]:
        """Plans with the best changes by a plain race. It finds one that pays only if nothing else is changed."""
        beaten, plans = np.zeros(len(self.options)), [plan for _, plan in self._table.mix(0)]

        def fight(left: Sequence[int], battles: int) -> list[float]:
            beaten[:] += battles * self._alone(left, max(1, battles // len(plans)))
            return [beaten[number] for number in left]

        best = race(self.live.tolist(), _BATTLES_ALONE * self._rehearsal.times, fight, _TRIED_ALONE)
        return [changed(plan, [self.options[number].change]) for number in best for plan in plans]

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
        found: Array = self.live[(self.worth + _UNLIKELY * self.doubt)[self.live] > self._rehearsal.worth_having]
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
        every, plans = self._together(helpful, len(helpful)), [plan for _, plan in self._table.mix(side)]
        found = list[Picks]()
        for its in dict.fromkeys((tuple(every), *((number,) for number in helpful[:_TRIED_ALONE]))):
            if self.worth[list(its)].sum() - errors * self.doubt[list(its)].sum() > self._rehearsal.worth_having:
                changes = [self.options[number].change for number in its]
                found += (changed(plan, changes) for plan in plans if changed(plan, changes[:1]) != plan)
        return found


def replies(
    rehearsal: Rehearsal, table: PlanTable, shelved: list[Option], must_stop: Callable[[], bool], *, is_a_retry: bool
) -> Iterator[tuple[int, list[Picks]]]:
    """A side with some plans that seem to beat the other's mix, whenever the trials so far show any.

    `shelved` is kept up to date with the options that were plainly bad when last tried. They wait until the rest fail.
    """
    trials = _Trials(rehearsal, table)
    for done in range(rounds := rehearsal.budget.rounds * rehearsal.times):
        if must_stop():
            return
        if done == 0:
            waiting = [option for option in trials.options if option in shelved]
            shelved += trials.sieve([option for option in trials.options if option not in shelved])
            if is_a_retry:
                yield 0, trials.raced_alone()
        elif done == _ROUNDS_BEFORE_THE_SHELF:
            shelved[:] = [*(option for option in shelved if option not in waiting), *trials.sieve(waiting)]
        if trials.hopeful.size:
            trials.run_a_round()
        for side in rehearsal.sides:
            if plans := trials.best(side, _SURE if done < rounds - 1 else 0):
                yield side, plans


def _is_foregone(rehearsal: Rehearsal, table: PlanTable) -> bool:
    """Whether one side wins every battle clearly, whatever single change the other makes."""
    sign = SIGNS[winner := int(table.usual[0] < 0)]
    if rehearsal.are_twins or (sign * table.usual).min() < _FOREGONE:
        return False
    blank = table.drawn()
    plans = dict.fromkeys(changed(blank[1 - winner], [each]) for each in changes_to_try(rehearsal.cells[1 - winner]))
    margins = rehearsal.fought([(blank[winner], each)[::sign] for each in plans], 2)
    return bool((sign * np.array(margins)).min() >= _FOREGONE)


class _Planner:
    """It works on the fleets in their standard form, and keeps on disk each step that it finishes."""

    def __init__(self, contenders: Sequence[Contender], scenario: Scenario, pool: Executor, watcher: Watcher) -> None:
        names = list(map(trial_battles.standard_names, contenders))
        sides = [in_standard_form(contenders[side], names[side], names[1 - side]) for side in (0, 1)]
        self._step = 1 if identity(sides[0]) <= identity(sides[1]) else -1
        self._sides, self._names = sides[:: self._step], names[:: self._step]
        self._cells = [cells_to_plan(self._sides[side].fleet, self._sides[1 - side].fleet, scenario) for side in (0, 1)]
        self._scenario, self._pool, self._watcher, self._budget = scenario, pool, watcher, trial_battles.USUAL_BUDGET
        self._orders, self._are_twins = [each.orders.rows for each in self._sides], len(set(map(identity, sides))) == 1
        self._is_even = self._are_twins and self._orders[0] == self._orders[1]  # whatever the plans are
        self._most = _MOST_IF_EVEN if self._is_even else _MOST_FOR_TWINS if self._are_twins else _MOST
        self._key = work_store.digest_of(*map(identity, self._sides), scenario, self._budget, self._most, _SEED)
        self._so_far, self._was_cut_short = Plans(), False

    def _kept(self, name: object, make: Callable[[], Made]) -> Made:
        found: Made | None = work_store.recall(key := work_store.digest_of(self._key, name))
        if found is None:
            found = make()
            if not self._was_cut_short:
                work_store.keep(key, found)
        return found

    def _rehearsal(self, number: int) -> Rehearsal:
        sides = [replace(each, orders=Orders()) for each in self._sides]
        return Rehearsal(sides, self._scenario, self._pool, (_SEED, number))

    def _planning(self, number: int) -> tuple[Picked, bool]:
        """Each side's mix, and whether the match is foregone."""

        def must_stop() -> bool:
            self._was_cut_short = self._watcher.wants_to_stop()
            return self._was_cut_short or (rehearsal.work > self._most[0] and rehearsal.battles > self._most[1])

        self._watcher.show(self._so_far)
        table, shelved, failures = PlanTable(rehearsal := self._rehearsal(number)), list[Option](), 0
        is_foregone = not number and _is_foregone(rehearsal, table)
        for _ in range(0 if is_foregone else self._budget.races):
            found = replies(rehearsal, table, [] if failures else shelved, must_stop, is_a_retry=failures > 0)
            failures = 0 if any(table.admits(side, plans) for side, plans in found) else failures + 1
            if failures == (_FAILURES_FOR_TWINS if self._are_twins else 1):
                break
        return [table.mix(0), table.mix(1)], is_foregone

    def _rows(self, picked: Picked) -> list[Mix]:
        both = zip(self._cells, picked, strict=True)
        return [[(share, plan_from(cells, picks)) for share, picks in mix] for cells, mix in both]

    def _plans(self, picked: Picked, doubt: Doubt) -> Plans:
        """For the fleets as they were given."""
        real_names = ({number: name for name, number in names.items()} for names in self._names)
        both = zip(real_names, self._rows(picked), strict=True)
        mixes = [[(share, renamed(rows, names, {})) for share, rows in mix] for names, mix in both]
        return Plans(mixes[:: self._step], doubt)

    def _trial(self, picked: Picked) -> Array:
        """How some battles end under one planning, with the sides' real orders."""
        arena = Arena(with_plans(self._sides, self._rows(picked)), self._scenario)
        dice = np.random.default_rng(_SEED).spawn(_BATCHES_FOR_A_PLANNING)
        return np.concatenate([batch.outcomes for batch in self._pool.map(partial(arena.fight, 10), dice)])

    def _merged(self, plannings: Sequence[Picked]) -> Picked:
        self._watcher.show(self._so_far)
        table = PlanTable(self._rehearsal(self._budget.plannings))
        table.merge([[picks for picked in plannings for _, picks in picked[side]] for side in (0, 1)])
        return [table.mix(0), table.mix(1)]

    def plans(self, *, is_brief: bool) -> Plans:
        picked, is_foregone = self._kept(0, partial(self._planning, 0))
        if self._was_cut_short:
            return self._plans(picked, UNPLANNED)
        if is_foregone or self._is_even:  # no other plans could favour either side
            return self._plans(picked, ONE_PLANNING._replace(of_wins=0))
        self._so_far, plannings, trials = self._plans(picked, ONE_PLANNING), [picked], list[Array]()
        for number in range(1, 1 if is_brief or self._are_twins else self._budget.plannings):
            picked, _ = self._kept(number, partial(self._planning, number))
            if self._was_cut_short:
                return self._so_far
            plannings.append(picked)
            trials += (self._kept((its, self._orders), partial(self._trial, its)) for its in plannings[len(trials) :])
            doubt, wins = doubt_between(trials), np.concatenate(trials)["winner"] == 0
            self._so_far = self._plans(_pooled(plannings), doubt)
            _, low, high = share_of(1_000 * wins.mean(), 1_000, doubt.of_wins)
            if high - low <= _WIDEST[min(number, 2)]:
                break
        if not plannings[1:]:
            return self._so_far
        return self._plans(self._kept(plannings, partial(self._merged, plannings)), self._so_far.doubt)


def _pooled(plannings: Sequence[Picked]) -> Picked:
    """Each side follows any of the plannings, by lot."""
    return [[(share / len(plannings), picks) for its in plannings for share, picks in its[side]] for side in (0, 1)]


def plans_for(
    contenders: Sequence[Contender], scenario: Scenario, watcher: Watcher = NOBODY_WATCHING, *, is_brief: bool = False
) -> Plans:
    """Each side's plans. They do not depend on any name, on the order of the classes, or on which side is first.

    If it `is_brief`, there is only one planning. The watcher is shown the plans so far before any long step.
    """
    if not trial_battles.USUAL_BUDGET.races:
        return Plans(doubt=NO_DOUBT)
    if not any(map(_needs_a_plan, contenders)):
        return Plans(doubt=ONE_PLANNING if any(each.orders.plan for each in contenders) else NO_DOUBT)
    with ThreadPoolExecutor(threads()) as pool:
        return _Planner(contenders, scenario, pool, watcher).plans(is_brief=is_brief)


def _needs_a_plan(contender: Contender) -> bool:
    return contender.orders.plan is None and leaves_a_blank(contender.orders)


def with_plans(contenders: Sequence[Contender], mixes: Sequence[Mix]) -> list[Contender]:
    """The contenders, with these plans for each whose orders leave its captain something to plan, and have none yet."""
    return [
        replace(each, orders=replace(each.orders, plan=mix[0][1], mix=mix if mix[1:] else ()))
        if _needs_a_plan(each)
        else each
        for each, mix in zip(contenders, mixes, strict=True)
    ]
