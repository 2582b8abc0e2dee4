"""The orders that a captain considers when it makes its plan."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tcs.damage.positions import STRAFING_EDGE
from tcs.fleet.design import System
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.fleet.weapon_tables import Weapon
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
    classes_of_kind,
)

_MOST_CLASSES_APART = 8

Picks = tuple[int, ...]  # a plan, as each cell's option. The options count from 1, and 0 leaves the cell blank
Change = Mapping[int, int]  # new picks for some cells, by their places


class OrderCell(NamedTuple):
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


def _cells(fleet: Fleet, enemy: Fleet, scenario: Scenario) -> Iterator[OrderCell]:
    armed = sorted((ship for ship in fleet.ships if ship.armed), key=lambda ship: -ship.cost)
    hulls, weapons = sum(ship.count for ship in armed), {group.weapon for ship in armed for group in ship.batteries}
    strafers = [ship for ship in armed if scenario.combat.strafing and ship.agility >= STRAFING_EDGE]
    for ship in armed[:_MOST_CLASSES_APART]:
        positions = ["line", *(["reserve"] if armed[1:] else []), *(["strafe"] if ship in strafers else [])]
        every_hull = [ship.count] if armed[1:] else []  # in the line, whatever the fleet's limit there is
        yield OrderCell(NamedHulls(ship.name) if armed[1:] else None, POSITION, [*positions, *every_hull])
    yield OrderCell(None, IN_LINE_AT_ONCE, sorted({1, hulls // 4, hulls // 2} - {0, hulls}))
    yield OrderCell(None, "Withdraw", list(CHOICES["Withdraw"][1]))
    yield OrderCell(None, TARGET, _targets(enemy))
    yield OrderCell(None, "Fire", ["spread", "concentrate"])
    if Weapon.MISSILE in weapons and any(ship.rating(System.DAMPER) for ship in enemy.ships):
        yield OrderCell(None, "Missiles", ["nuclear", "ordinary"])
    if weapons & {Weapon.LASER, Weapon.ENERGY}:
        yield OrderCell(None, "Beams", ["attack", "defend"])
    if weapons & {Weapon.LASER, Weapon.ENERGY, Weapon.SAND, Weapon.REPULSOR}:
        yield OrderCell(None, "Defences", ["one each"])
    yield OrderCell(None, "Emergency agility", ["yes", "no"])
    yield OrderCell(None, "Close in", ["yes", "no"] if strafers else [])
    yield OrderCell(None, RANGE, list(RANGES))


def cells_to_plan(fleet: Fleet, enemy: Fleet, scenario: Scenario) -> list[OrderCell]:
    """The cells that could matter between these two fleets."""
    is_armed = any(ship.armed for ship in fleet.ships)
    return [cell for cell in _cells(fleet, enemy, scenario) if cell.options and is_armed]


def _change(cells: Sequence[OrderCell], row: Mapping[str, Any]) -> Change:
    """What a row for the whole fleet comes to. A cell is blank if it is None there, or is not among the options."""
    return {
        place: cell.options.index(row[cell.label]) + 1 if row[cell.label] in cell.options else 0
        for place, cell in enumerate(cells)
        if cell.label in row
    }


def changes_to_try(cells: Sequence[OrderCell]) -> list[Change]:
    """Each pick for each cell, and then the changes to several cells that seldom pay one at a time."""
    options = {cell.label: cell.options for cell in cells}
    in_line, plain = (
        {POSITION: "line", IN_LINE_AT_ONCE: None},
        dict.fromkeys(options) | dict(STOCK["plain"].rows[0].cells),
    )
    targets = (None, *options.get(TARGET, ()))
    rows = [
        *({POSITION: position, IN_LINE_AT_ONCE: None} for position in (None, "line", "strafe")),
        {POSITION: "strafe", IN_LINE_AT_ONCE: None, "Close in": "yes"},
        *(in_line | {"Withdraw": when} for when in options.get("Withdraw", ())),
        *({"Withdraw": when, "Emergency agility": "no"} for when in options.get("Withdraw", ())),
        *({TARGET: target, "Fire": fire} for target in targets for fire in (None, "spread")),
        *({TARGET: target, "Fire": None, "Withdraw": "never"} for target in targets[1:]),
        *(plain | {TARGET: target} for target in targets),
    ]
    singles = [{place: pick} for place, cell in enumerate(cells) for pick in range(len(cell.options) + 1)]
    return [*singles, *(_change(cells, row) for row in rows)]


def changed(picks: Picks, changes: Iterable[Change]) -> Picks:
    new = {place: pick for change in changes for place, pick in change.items()}
    return tuple(new.get(place, pick) for place, pick in enumerate(picks))


def picks_of(cells: Sequence[OrderCell], plan: Iterable[OrderRow]) -> Picks:
    """As much of a plan, which may have been made for other fleets, as these cells have options for."""
    given = {(row.hulls, label): option for row in plan for label, option in row.cells.items()}
    options = (given.get((cell.hulls, cell.label), given.get((None, cell.label))) for cell in cells)
    return tuple(
        cell.options.index(its) + 1 if its in cell.options else 0 for cell, its in zip(cells, options, strict=True)
    )


def plan_from(cells: Sequence[OrderCell], picks: Sequence[int]) -> list[OrderRow]:
    """The rows that have each cell's picked option."""
    rows: dict[NamedHulls | None, dict[str, Any]] = {}
    for cell, pick in zip(cells, picks, strict=True):
        if pick:
            rows.setdefault(cell.hulls, {})[cell.label] = cell.options[pick - 1]
    if rows.get(None, {}).get(POSITION, "line") != "line":
        rows[None].pop(IN_LINE_AT_ONCE, None)
    for row in (row for row in rows.values() if isinstance(row.get(POSITION), int)):
        row |= {POSITION: "line"} | ({IN_LINE_AT_ONCE: row[POSITION]} if IN_LINE_AT_ONCE in rows.get(None, ()) else {})
    return [OrderRow(hulls, its_cells) for hulls, its_cells in sorted(rows.items(), key=lambda row: row[0] is not None)]
