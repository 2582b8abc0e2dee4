"""A captain's brief: its weights, and what its orders come to for each hull at each moment of a battle."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tcs.battle.captain_weights import Weights
from tcs.damage import slots
from tcs.damage.fates import NOBODY
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.support.problems import raise_any
from tcs.workbook import orders
from tcs.workbook.orders import (
    CAPTAIN,
    CHOICES,
    IN_LINE_AT_ONCE,
    RANGE,
    RANGES,
    SWITCH_OFF,
    SWITCHES,
    TARGET,
    WHEN,
    NamedHulls,
    OrderRow,
    Orders,
    classes_of_kind,
    illegal_orders,
)

LEVEL, AHEAD, BEHIND = range(STANDINGS := 3)
_STANDING_WORDS = ("", "ahead", "behind")
# `orders.GOES_WITH`, by the attributes that its cells set.
_GOES_WITH = {"quota": "station", "first_run": "fire", "end_run": "fire", "fire": "first_run"}


@dataclass(slots=True)
class Order:
    """What some hulls have been told."""

    station: int = CAPTAIN
    quota: int = NOBODY  # the Quota that limits how many are in the line
    withdraw: int = CAPTAIN
    abandon: int = CAPTAIN
    fire: int = CAPTAIN
    warhead: int = CAPTAIN
    beams: int = CAPTAIN
    defences: int = CAPTAIN
    dodge: int = CAPTAIN
    close: int = CAPTAIN  # whether a strafer concentrates its fire
    mend: int = CAPTAIN  # whether it repairs and wakes its watch
    switched_off: int = 0  # a set of slots
    first_run: int = 0  # where its Runs of targets begin and end
    end_run: int = 0
    cursor: int = 0  # the next target, as its fire is dealt round


@dataclass(slots=True)
class Quota:
    most: int
    used: int = 0


@dataclass(slots=True)
class Run:
    """Enemy hulls that stand together in their workbook."""

    first: int
    end: int


@dataclass(slots=True)
class Moment:
    """The orders for one turn and one standing."""

    first: int  # where its part of Brief.order_of begins
    range_wanted: int


@dataclass(slots=True)
class Mind:
    weights: Weights
    needs_judgement: bool  # something is left to the captain, or needs its view of a hull
    head_start: float  # in points, from the two sides' penalties
    range_wanted: int = CAPTAIN  # in the turn in hand
    cursor: int = 0  # the next target, as fire with no target of its own is dealt round


class Brief(NamedTuple):
    mind: list[Mind]  # just one
    moments: list[Moment]  # by turn from 0, and then by standing. The last turn's hold from then on
    order_of: list[int]  # for each distinct moment, each hull's Order
    orders: list[Order]
    quotas: list[Quota]
    runs: list[Run]


def first_hulls(fleet: Fleet) -> dict[str, int]:
    """The place of each class's first hull among all the fleet's hulls."""
    firsts, count = {}, 0
    for ship in fleet.ships:
        firsts[ship.name], count = count, count + ship.count
    return firsts


def _runs(hulls: NamedHulls, fleet: Fleet) -> list[Run]:
    first = first_hulls(fleet)[hulls.name]
    runs = hulls.runs or (range(1, fleet.by_name[hulls.name].count + 1),)
    return [Run(first + run.start - 1, first + run.stop - 1) for run in runs]


def _target_runs(target: str | NamedHulls, enemy: Fleet) -> list[Run]:
    if isinstance(target, NamedHulls):
        return _runs(target, enemy)
    return [run for name in classes_of_kind(target, enemy) for run in _runs(NamedHulls(name), enemy)]


def _setting(row: OrderRow, enemy: Fleet, quotas: list[Quota], runs: list[Run]) -> dict[str, int]:
    """The attributes of an Order that a row sets. Its quota and its targets are added to those lists."""
    cells = row.cells
    setting = {name: words[cells[label]] for label, (name, words) in CHOICES.items() if label in cells}
    if IN_LINE_AT_ONCE in cells:
        setting["quota"] = len(quotas)
        quotas.append(Quota(cells[IN_LINE_AT_ONCE]))
    if TARGET in cells:
        setting["first_run"] = len(runs)
        runs += (run for target in cells[TARGET] for run in _target_runs(target, enemy))
        setting["end_run"] = len(runs)
    if SWITCH_OFF in cells:
        setting["switched_off"] = sum({slots.bit(SWITCHES[name]) for name in cells[SWITCH_OFF]})
    return setting


Layer = Sequence[tuple[OrderRow, dict[str, int]]]  # rows with their settings, where a later one overrules


def _stretches(rows: Iterable[OrderRow], fleet: Fleet) -> list[Run]:
    """The fleet, cut wherever a class or a row's hulls begin or end, so that each stretch has one order."""
    cuts = {*first_hulls(fleet).values(), fleet.hulls}
    cuts.update(cut for row in rows if row.hulls for run in _runs(row.hulls, fleet) for cut in (run.first, run.end))
    return [Run(first, end) for first, end in pairwise(sorted(cuts))]


def _by_stretch(layer: Layer, firsts: Sequence[int], fleet: Fleet, scenario: Scenario) -> list[dict[str, int]]:
    """What rows set for the stretches that begin at these hulls. One for the fleet leaves tugs in the safe area."""
    found: list[dict[str, int]] = [{} for _ in firsts]
    is_tug = [scenario.starts_safe(ship.design.role) for ship in fleet.ships for _ in range(ship.count)]
    for row, setting in layer:
        for run in _runs(row.hulls, fleet) if row.hulls else [Run(0, fleet.hulls)]:
            for place in range(bisect_left(firsts, run.first), bisect_left(firsts, run.end)):
                found[place] |= setting
                if is_tug[firsts[place]] and row.hulls is None and "station" in setting:
                    found[place]["station"] = orders.IN_SAFETY
    return found


def _needs_judgement(order: Order) -> bool:
    has_a_blank = CAPTAIN in (getattr(order, name) for name, _ in CHOICES.values())
    return has_a_blank or order.quota != NOBODY or order.fire == orders.CONCENTRATE or order.close == orders.YES


def brief_of(
    orders: Orders, fleet: Fleet, enemy: Fleet, scenario: Scenario, weights: Weights, head_start: float = 0
) -> Brief:
    """Raises InputError for an illegal order.

    Cell by cell, a row for some hulls overrules one for their class, and that one for the fleet. Among rows for the
    same hulls, one with a When overrules one without. The captain's plan fills in what is still blank.
    """
    raise_any(illegal_orders(orders, fleet, scenario))
    quotas, runs, order_of = list[Quota](), list[Run](), list[int]()

    def with_settings(rows: Sequence[OrderRow]) -> Layer:
        ranked = sorted(rows, key=lambda row: (bool(row.hulls), bool(row.hulls and row.hulls.runs), WHEN in row.cells))
        return [(row, _setting(row, enemy, quotas, runs)) for row in ranked]

    planned, given = with_settings(orders.plan or ()), with_settings(orders.rows)
    stretches = _stretches((row for row, _ in (*planned, *given)), fleet)
    firsts = [each.first for each in stretches]
    distinct: dict[tuple[tuple[str, int], ...], int] = {}
    by_rows: dict[tuple[bool, ...], Moment] = {}

    def moment(turn: int, standing: str) -> Moment:
        holding = tuple(row.holds(turn, standing) for row, _ in (*planned, *given))
        if holding not in by_rows:
            layers = [[each for each in rows if each[0].holds(turn, standing)] for rows in (planned, given)]
            ranges = [RANGES[row.cells[RANGE]] for rows in layers for row, _ in rows if RANGE in row.cells]
            by_rows[holding] = Moment(len(order_of), ranges[-1] if ranges else CAPTAIN)
            settings = (_by_stretch(rows, firsts, fleet, scenario) for rows in layers)
            for stretch, plan, own in zip(stretches, *settings, strict=True):
                setting = {name: value for name, value in plan.items() if _GOES_WITH.get(name) not in own} | own
                order = distinct.setdefault(tuple(sorted(setting.items())), len(distinct))
                order_of.extend([order] * (stretch.end - stretch.first))
        return by_rows[holding]

    last = max((row.cells[WHEN].last_change for row, _ in (*planned, *given) if WHEN in row.cells), default=0)
    moments = [moment(turn, standing) for turn in range(last + 1) for standing in _STANDING_WORDS]
    each_order = [Order(**dict(setting)) for setting in distinct]
    needs_judgement = any(map(_needs_judgement, each_order)) or any(each.range_wanted == CAPTAIN for each in moments)
    return Brief([Mind(weights, needs_judgement, head_start)], moments, order_of, each_order, quotas, runs)
