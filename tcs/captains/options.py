"""The orders that a captain considers when it makes its plan."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tcs.captains.orders import (
    CHOICES,
    IN_LINE,
    POSITION,
    RANGE,
    RANGES,
    TARGET,
    TARGET_KINDS,
    NamedHulls,
    OrderRow,
    classes_of_kind,
)
from tcs.combat.positions import STRAFING_EDGE
from tcs.rules.scenario import Scenario
from tcs.ships.design import System
from tcs.ships.fleet import Fleet
from tcs.ships.weapon_tables import Weapon

_MOST_CLASSES_APART = 8


class Cell(NamedTuple):
    """One cell of an Orders sheet, and what might go in it. It may always be left blank."""

    hulls: NamedHulls | None
    label: str
    options: Sequence[Any]


def _targets(enemy: Fleet) -> list[list[str]]:
    """One kind of target for each order in which the kinds would take the enemy's classes, other than tugs."""
    by_order: dict[tuple[str, ...], str] = {}
    for kind in TARGET_KINDS:
        if order := tuple(name for name in classes_of_kind(kind, enemy) if enemy.by_name[name].design.role != "tug"):
            by_order.setdefault(order, kind)
    return [[kind] for kind in by_order.values()]


def _cells(fleet: Fleet, enemy: Fleet, scenario: Scenario) -> Iterator[Cell]:
    armed = sorted((ship for ship in fleet.ships if ship.armed), key=lambda ship: -ship.cost)
    hulls, weapons = sum(ship.count for ship in armed), {group.weapon for ship in armed for group in ship.batteries}
    strafers = [ship for ship in armed if scenario.combat.strafing and ship.agility >= STRAFING_EDGE]
    for ship in armed[:_MOST_CLASSES_APART]:
        positions = ["line", *(["reserve"] if armed[1:] else []), *(["strafe"] if ship in strafers else [])]
        yield Cell(NamedHulls(ship.name) if armed[1:] else None, POSITION, positions)
    yield Cell(None, IN_LINE, sorted({1, hulls // 4, hulls // 2} - {0, hulls}))
    yield Cell(None, "Withdraw", list(CHOICES["Withdraw"][1]))
    yield Cell(None, TARGET, _targets(enemy))
    yield Cell(None, "Fire", ["spread", "concentrate"])
    if Weapon.MISSILE in weapons and any(ship.rating(System.DAMPER) for ship in enemy.ships):
        yield Cell(None, "Missiles", ["nuclear", "ordinary"])
    if weapons & {Weapon.LASER, Weapon.ENERGY}:
        yield Cell(None, "Beams", ["attack", "defend"])
    if weapons & {Weapon.LASER, Weapon.ENERGY, Weapon.SAND, Weapon.REPULSOR}:
        yield Cell(None, "Defences", ["one each"])
    yield Cell(None, "Emergency agility", ["yes", "no"])
    yield Cell(None, "Close in", ["yes", "no"] if strafers else [])
    yield Cell(None, RANGE, list(RANGES))


def cells_to_plan(fleet: Fleet, enemy: Fleet, scenario: Scenario) -> list[Cell]:
    """The cells that could matter between these two fleets."""
    return (
        [cell for cell in _cells(fleet, enemy, scenario) if cell.options] if any(s.armed for s in fleet.ships) else []
    )


def plan_from(cells: Sequence[Cell], picks: Sequence[int]) -> list[OrderRow]:
    """The rows that have each cell's picked option. A pick of 0 leaves it blank, and the options count from 1."""
    rows: dict[NamedHulls | None, dict[str, Any]] = {}
    for cell, pick in zip(cells, picks, strict=True):
        if pick:
            rows.setdefault(cell.hulls, {})[cell.label] = cell.options[pick - 1]
    if rows.get(None, {}).get(POSITION, "line") != "line":
        rows[None].pop(IN_LINE, None)
    return [OrderRow(hulls, its_cells) for hulls, its_cells in sorted(rows.items(), key=lambda row: row[0] is not None)]
