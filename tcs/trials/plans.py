"""Making each captain's plan, by trial battles between the two fleets before the real ones.

A plan is some rows of orders. Both sides start with none, and then it is the double oracle method: `replies` looks for
plans that beat each side's best mix so far, those join a table of plan against plan, and the table gives new mixes.
The trials have dice of their own, and neither side's real orders are in them.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from tcs.captains.command import Contender
from tcs.captains.options import plan_from
from tcs.captains.orders import OrderRow, leaves_a_blank
from tcs.rules.scenario import Scenario
from tcs.trials.arena import threads
from tcs.trials.plan_table import PlanTable
from tcs.trials.rehearsal import Rehearsal, identity
from tcs.trials.replies import Option, replies

Mix = list[tuple[float, list[OrderRow]]]  # plans with their shares, the likeliest first

# The most work is some 30 s of two cores. A search that finds nothing is made once more, as a good change can be
# unlucky, if it is still early: that is less work than this for each side, and more for fleets with quick battles.
_EARLY_WORK, _MOST_WORK, _MOST_RACES = 450e6, 1_200e6, 24
_MOST_KEPT = 64
NO_PLAN: Mix = [(1.0, [])]
_MADE: dict[object, list[Mix]] = {}


def _plans(rehearsal: Rehearsal, wants_to_stop: Callable[[], bool]) -> list[Mix]:
    def must_stop() -> bool:
        return rehearsal.work > _MOST_WORK or wants_to_stop()

    def is_early() -> bool:
        return rehearsal.work < len(rehearsal.sides) * rehearsal.times * _EARLY_WORK

    def finds_a_reply(shelved: list[Option]) -> bool:
        return any(table.admits(side, plans) for side, plans in replies(rehearsal, table, shelved, must_stop))

    table, shelved = PlanTable(rehearsal), list[Option]()
    for _ in range(_MOST_RACES):
        if not (finds_a_reply(shelved) or (is_early() and finds_a_reply([]))):
            break
    return [[(share, plan_from(rehearsal.cells[side], picks)) for share, picks in table.mix(side)] for side in (0, 1)]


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
            plans = _plans(Rehearsal(sides, scenario, pool), wants_to_stop)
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
