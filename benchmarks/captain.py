"""How far orders can beat the captain, and how sure a fight's verdict is."""

import random
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest import mock

import numpy as np

from benchmarks import released
from tcs.battle import plans
from tcs.battle.arena import Arena, threads
from tcs.battle.captain import Contender
from tcs.battle.fights import fight
from tcs.battle.plans import plans_for, with_plans
from tcs.battle.trial_battles import margins
from tcs.fleet.fleet import assemble
from tcs.fleet.scenario import DEFAULT
from tcs.fleet.verdict import Verdict
from tcs.support.simulation import race
from tcs.workbook import samples
from tcs.workbook.entry import read_entry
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

PAIRS = (
    ("granite", "volley"),
    ("hornet", "scree"),
    ("lancer", "volley"),
    ("bastion", "hornet"),
    ("rapier", "prism"),
    ("lancer", "bastion"),
)
CLOSE_PAIRS = (("lancer", "volley"), ("lancer", "prism"), ("dart", "ember"))
# Rows whose cells have been found to pay only together.
STRONG_ROWS: tuple[dict[str, Any], ...] = (
    {POSITION: "line", RANGE: "long"},
    {POSITION: "line", "Withdraw": "when half fuelled"},
    {TARGET: ["dearest"], "Withdraw": "never"},
    {"Withdraw": "never", "Emergency agility": "no"},
)
MOST_IN_A_MIRROR, MOST_MOVED = 0.6, 0.1
WAYS, LEAST_HELD, WIDEST = 10, 9, 0.2
_BATTLES_FOR_A_STEP, _STEPS, _FRESH_BATTLES = 1_500, 3, 600

Cells = dict[tuple[str, str], Any]  # by class, or "" for the fleet, and label


def _changes(contender: Contender) -> Iterator[Cells]:
    hulls, stock = contender.fleet.hulls, (orders.rows[0].cells for orders in STOCK.values())
    options = {label: list(words) for label, (_, words) in CHOICES.items() if label not in ("Abandon", "Mend")}
    options |= {
        RANGE: list(RANGES),
        TARGET: [[kind] for kind in TARGET_KINDS],
        IN_LINE_AT_ONCE: [1, hulls // 3, 2 * hulls // 3],
    }
    yield from ({("", label): option} for label, its in options.items() for option in its)
    for ship in (ship for ship in contender.fleet.ships if ship.armed):
        yield from ({(ship.name, POSITION): position} for position in ("line", "reserve", "strafe"))
    yield from ({("", label): cell for label, cell in row.items()} for row in (*STRONG_ROWS, *stock))


def _rows(cells: Cells) -> list[OrderRow]:
    names = dict.fromkeys(name for name, _ in cells)
    return [OrderRow(NamedHulls(n) if n else None, {k[1]: v for k, v in cells.items() if k[0] == n}) for n in names]


def _climb(
    pair: Sequence[Contender], side: int, pool: ThreadPoolExecutor, *, is_one_row: bool
) -> tuple[float, float, str]:
    """One side's chance under auto, its chance under the best orders that a hill-climb finds, and those orders."""
    scenario, own, dice = pair[0].verdict.scenario, pair[side], np.random.default_rng(side)
    arena = Arena(pair, scenario)

    def fought(cells: Cells, battles: int, its_dice: np.random.Generator) -> np.ndarray:
        both = list(pair)
        both[side] = replace(own, orders=replace(own.orders, rows=_rows(cells)))
        return margins(arena.under(both).fight(battles, its_dice)) * (1, -1)[side]

    def chance(cells: Cells) -> float:
        parts = pool.map(lambda each: fought(cells, _FRESH_BATTLES // 10, each), dice.spawn(10))
        return float(np.sign(np.concatenate(list(parts))).mean() + 1) / 2

    def step(field: list[Cells]) -> Cells:
        scores = defaultdict[int, list[float]](list)

        def fight_more(left: Sequence[int], battles: int) -> list[float]:
            found = pool.map(fought, [field[each] for each in left], [battles] * len(left), dice.spawn(len(left)))
            for each, its in zip(left, found, strict=True):
                scores[each] += (np.sign(its) + its).tolist()
            return [fmean(scores[each]) for each in left]

        return field[race(range(len(field)), _BATTLES_FOR_A_STEP, fight_more)[0]]

    best: Cells = {}
    for _ in range(_STEPS):
        field = [best | change for change in _changes(own) if not is_one_row or len(_rows(best | change)) == 1]
        field = [c for c in field if not any(illegal_orders(replace(own.orders, rows=_rows(c)), own.fleet, scenario))]
        if (better := step([best, *(cells for cells in field if cells != best)])) == best:
            break
        best = better
    under_auto = 0.5 if pair[0].fleet is pair[1].fleet else chance({})
    return under_auto, chance(best) if best else under_auto, " ".join(rows_in_words(_rows(best), own.fleet))


def _fleets() -> dict[str, Verdict]:
    """Every sample and stock threat, and the threats of release 1.0. Eurisko has the 1982 turn limit."""
    names = (*samples.FLEETS, *samples.EVERY_THREAT)
    found = {name: samples.read(name).verdict(DEFAULT if name == "eurisko" else None) for name in names}
    with tempfile.TemporaryDirectory() as folder:
        old = released.unpack(Path(folder)) / "sample_fleets"
        return found | {f"{name} of 1.0": read_entry(old / f"{name}.xlsx").verdict() for name in samples.THREATS}


def _climbs(pairs: Sequence[Sequence[str]], fleets: dict[str, Verdict], *, is_one_row: bool) -> Iterator[str]:
    """A draw counts as half. The best orders are judged on fresh dice."""
    yield "| Fleet | Against | Under `auto` | With the best orders found | Which are |\n|---|---|--:|--:|---|"
    with ThreadPoolExecutor(threads()) as pool:
        for two in pairs:
            pair = [Contender(fleets[name]) for name in two]
            # A mirror is planned in full only when the sides' orders differ, as they are about to.
            asked = [replace(pair[0], orders=STOCK["plain"]), pair[1]] if two[0] == two[1] else pair
            pair = with_plans(pair, plans_for(asked, fleets[two[0]].scenario).mixes)
            for side in range(len(set(two))):
                before, after, orders = _climb(pair, side, pool, is_one_row=is_one_row)
                is_met = after - before <= MOST_MOVED if two[0] != two[1] else after <= MOST_IN_A_MIRROR
                figures = f"{before:.0%} | {after:.0%}{'' if is_met else ' MISSED'}"
                yield f"| {two[side].capitalize()} | {two[1 - side].capitalize()} | {figures} | {orders} |"


def captain() -> Iterator[str]:
    """Any orders, between unlike fleets."""
    return _climbs(PAIRS, _fleets(), is_one_row=False)


def rows(names: Sequence[str] = ()) -> Iterator[str]:
    """One row of orders, in each fleet's mirror."""
    fleets = _fleets()
    return _climbs([(name, name) for name in names or fleets], fleets, is_one_row=True)


def _disguised(verdict: Verdict, dice: random.Random) -> Contender:
    """The same designs under other names, in another order."""
    designs = [ship.design for ship in verdict.fleet.classes]
    dice.shuffle(designs)
    names = {design.name: f"{dice.choice('ABCDEFGH')}{place}x" for place, design in enumerate(designs)}
    designs = [
        replace(each, name=names[each.name], carries=tuple(its._replace(name=names[its.name]) for its in each.carries))
        for each in designs
    ]
    return Contender(Verdict(assemble(f"Fleet {dice.random()}", designs), verdict.scenario))


def intervals(pairs: Sequence[Sequence[str]] = CLOSE_PAIRS, *, plans_afresh: bool = False) -> Iterator[str]:
    """Each pair is asked ten ways: with other names, other orders of the classes, the sides swapped and other dice."""
    yield "| Fleet | Against | Its chance | Intervals that hold the mean | The widest |\n|---|---|--:|--:|--:|"
    fleets, dice = _fleets(), random.Random(1)
    for two in pairs:
        chances = []
        for way in range(WAYS):
            pair = [_disguised(fleets[name], dice) for name in two][:: (1, -1)[way % 2]]
            with mock.patch.object(plans, "_SEED", way if plans_afresh else plans._SEED):
                chances.append(fight(pair, fleets[two[0]].scenario, way).win_chances[way % 2])
        means = [each.mean for each in chances]
        held = sum(each.low <= fmean(means) <= each.high for each in chances)
        widest = max(each.high - each.low for each in chances)
        verdict = "" if held >= LEAST_HELD and widest <= WIDEST else " MISSED"
        figures = f"{min(means):.0%} to {max(means):.0%} | {held} of {WAYS} | {100 * widest:.0f} points{verdict}"
        yield f"| {two[0].capitalize()} | {two[1].capitalize()} | {figures} |"


def replanned() -> Iterator[str]:
    """The same, but the captains have other dice for their trials each time, which is the harder test."""
    return intervals(plans_afresh=True)
