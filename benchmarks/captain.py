"""How far orders can beat the captain: a hill-climb over rows of orders, judged at its end on fresh dice."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from tcs.battle.arena import Arena, threads
from tcs.battle.captain import Contender
from tcs.battle.fights import fight
from tcs.battle.plans import planned
from tcs.battle.trial_battles import margins
from tcs.fleet.scenario import DEFAULT, PRESETS
from tcs.workbook import samples
from tcs.workbook.orders import (
    CHOICES,
    IN_LINE_AT_ONCE,
    POSITION,
    RANGE,
    RANGES,
    STOCK,
    TARGET,
    TARGET_KINDS,
    NamedHulls,
    OrderRow,
    illegal_orders,
    rows_in_words,
)
from tcs.workbook.orders_sheet import orders_from_words

PAIRS = (
    ("granite", "volley"),
    ("hornet", "scree"),
    ("lancer", "volley"),
    ("bastion", "hornet"),
    ("rapier", "prism"),
    ("lancer", "bastion"),
)
PLAIN: dict[str, str] = {}
STRONG_ROWS = (
    ("volley", {"Position": "line", "Range": "long"}),
    ("volley", PLAIN),
    ("hornet", {"Fire": "spread"}),
    ("hornet", PLAIN),
    ("scree", {"Position": "line", "Withdraw": "when half fuelled"}),
    ("rapier", {"Withdraw": "never", "Emergency agility": "no"}),
    ("granite", {"Position": "strafe"}),
)
MOST_IN_A_MIRROR, MOST_MOVED = 0.6, 0.1
# Each step fights every change so many battles, and then the best few again, and again.
_RACE, _STEPS, _FRESH_BATTLES = ((None, 10), (10, 40), (3, 120)), 3, 600

Cells = dict[tuple[str, str], Any]  # by class, or "" for the fleet, and label


def _changes(contender: Contender) -> Iterator[Cells]:
    hulls = contender.fleet.hulls
    options = {label: list(words) for label, (_, words) in CHOICES.items() if label not in ("Abandon", "Mend")}
    options |= {
        RANGE: list(RANGES),
        TARGET: [[kind] for kind in TARGET_KINDS],
        IN_LINE_AT_ONCE: [1, hulls // 3, 2 * hulls // 3],
    }
    yield from ({("", label): option} for label, its in options.items() for option in its)
    for ship in (ship for ship in contender.fleet.ships if ship.armed):
        yield from ({(ship.name, POSITION): position} for position in ("line", "reserve", "strafe"))
    yield from ({("", label): cell for label, cell in orders.rows[0].cells.items()} for orders in STOCK.values())


def _rows(cells: Cells) -> list[OrderRow]:
    names = dict.fromkeys(name for name, _ in cells)
    return [OrderRow(NamedHulls(n) if n else None, {k[1]: v for k, v in cells.items() if k[0] == n}) for n in names]


def _climb(pair: Sequence[Contender], side: int, pool: ThreadPoolExecutor) -> tuple[float, float, str]:
    """One side's chance under auto, its chance under the best orders that were found, and those orders."""
    scenario, own, dice = pair[0].verdict.scenario, pair[side], np.random.default_rng(side)
    arena = Arena(pair, scenario)

    def fought(cells: Cells, battles: int, its_dice: np.random.Generator) -> np.ndarray:
        both = list(pair)
        both[side] = replace(own, orders=replace(own.orders, rows=_rows(cells)))
        return margins(arena.under(both).fight(battles, its_dice)) * (1, -1)[side]

    def chance(cells: Cells) -> float:
        parts = pool.map(lambda each: fought(cells, _FRESH_BATTLES // 10, each), dice.spawn(10))
        return float(np.sign(np.concatenate(list(parts))).mean() + 1) / 2

    best: Cells = {}
    for _ in range(_STEPS):
        field = [best | change for change in _changes(own)]
        field = [c for c in field if not any(illegal_orders(replace(own.orders, rows=_rows(c)), own.fleet, scenario))]
        for kept, battles in _RACE:
            field = [*(cells for cells in field[:kept] if cells != best), best]
            found = pool.map(fought, field, [battles] * len(field), dice.spawn(len(field)))
            scores = [np.sign(each).mean() + each.mean() for each in found]
            field = [field[place] for place in np.argsort(scores)[::-1]]
        if field[0] == best:
            break
        best = field[0]
    under_auto = 0.5 if pair[0].fleet is pair[1].fleet else chance({})
    return under_auto, chance(best) if best else under_auto, " ".join(rows_in_words(_rows(best), own.fleet))


def captain(
    names: Sequence[str] = (*samples.FLEETS, *samples.THREATS), pairs: Sequence[Sequence[str]] = PAIRS
) -> Iterator[str]:
    """A draw counts as half. Every fleet but Billion fights under the 1982 rules."""
    yield "| Fleet | Against | Under `auto` | With the best orders found | Which are |\n|---|---|--:|--:|---|"
    with ThreadPoolExecutor(threads()) as pool:
        for two in (*((name, name) for name in names), *pairs):
            scenario = PRESETS["billion"] if "billion" in two else DEFAULT
            fleets = {name: Contender(samples.read(name).verdict(scenario)) for name in two}
            pair = planned([fleets[name] for name in two], scenario)
            for side in range(len(fleets)):
                before, after, orders = _climb(pair, side, pool)
                is_met = after - before <= MOST_MOVED if len(fleets) > 1 else after <= MOST_IN_A_MIRROR
                figures = f"{before:.0%} | {after:.0%}{'' if is_met else ' MISSED'}"
                yield f"| {two[side].capitalize()} | {two[1 - side].capitalize()} | {figures} | {orders} |"


def rows() -> Iterator[str]:
    """How often each of the single rows that are known to be strong beats `auto`, in a fleet's mirror."""
    yield "| Fleet | Orders | Win |\n|---|---|--:|"
    for name, cells in STRONG_ROWS:
        own = Contender(samples.read(name).verdict(DEFAULT))
        orders = STOCK["plain"] if cells is PLAIN else orders_from_words([{"Ships": "Fleet", **cells}], own.fleet, "")
        share = fight([replace(own, orders=orders), own], DEFAULT, 1, _FRESH_BATTLES).wins[0] / _FRESH_BATTLES
        words = ", ".join(f"{label} {cell}" for label, cell in cells.items()) or "plain"
        yield f"| {name.capitalize()} | {words} | {share:.0%}{'' if share <= MOST_IN_A_MIRROR else ' MISSED'} |"
