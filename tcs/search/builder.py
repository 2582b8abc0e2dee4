"""A blueprint becomes a legal fleet that spends what it may."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from graphlib import TopologicalSorter
from math import ceil
from string import ascii_uppercase
from typing import NamedTuple

from tcs.battle.captain import Contender
from tcs.battle.muster import MOST_HULLS, refuse_if_too_large
from tcs.fleet import support_ships
from tcs.fleet.audit import CLASS_RULES
from tcs.fleet.fleet import Fleet, craft_of
from tcs.fleet.fleet_rules import add_up, class_totals, tow_capacity
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship, class_cost
from tcs.fleet.sizing import fitted_class
from tcs.fleet.verdict import Verdict
from tcs.search.blueprints import Blueprint, Cells, Member
from tcs.support.problems import InputError
from tcs.workbook.orders import NamedHulls, OrderRow, Orders, illegal_orders

FOUND = "Found by search"
_TRIES_TO_FIT = 4
# About what support costs, in MCr for each ton towed, carried or fuelled. The exact cost is checked afterwards.
_TOWING, _CARRYING, _TANKAGE = 0.11, 0.85, 0.045


def _kind(ship: Ship) -> tuple[str, str]:
    """A name and a type code that say what a ship is."""
    design = ship.design
    if design.small_craft:
        return "Fighter", "FF"
    main = max(
        ship.batteries, key=lambda g: (g.weapon.offensive, g.housing == "spinal", g.factor * g.count), default=None
    )
    weapon = main.weapon.value if main and main.weapon.offensive else "Unarmed"
    if not ship.jump and not design.hull.free_armor:
        return f"{weapon} rider", "BR"
    if design.hull.free_armor:
        return f"{weapon} rock", "BP"
    return (f"{weapon} cruiser", "CA") if ship.tons >= 5_000 else (f"{weapon} escort", "DE")


def _names(blueprint: Blueprint, ships: Sequence[Ship]) -> Iterator[tuple[str, str]]:
    """Each class's name and type code: the player's own, or else from its kind."""
    members, taken = blueprint.members, set(map(str.casefold, blueprint.kept_names))
    for member, ship in zip(members, ships, strict=True):
        if member.design.name:
            yield member.design.name, member.design.type
            continue
        kind, code = _kind(ship)
        name = next(
            each
            for each in (kind, *(f"{kind} {letter}" for letter in ascii_uppercase[1:]))
            if each.casefold() not in taken
        )
        taken.add(name.casefold())
        yield name, code


@lru_cache(maxsize=4_096)
def _is_sound(ship: Ship, scenario: Scenario) -> bool:
    return not any(found.severity == "error" for rule in CLASS_RULES for found in rule(ship, scenario))


def sized_members(blueprint: Blueprint, scenario: Scenario) -> list[Ship] | None:
    """Each member as a ship, or None if one cannot be built legally. A carrier grows or shrinks with its craft."""
    members, ships, by_name = blueprint.members, dict[int, Ship](), dict[str, Ship]()
    places = {member.design.name: place for place, member in enumerate(members)}
    order = {place: [places[craft.name] for craft in each.design.carries] for place, each in enumerate(members)}
    for place in TopologicalSorter(order).static_order():
        member = members[place]
        has_new_craft = any(members[craft].auto for craft in order[place]) and not member.is_locked
        auto = member.auto | {"Tons"} if has_new_craft else member.auto
        ship = fitted_class(member.design, auto, craft_of(member.design, by_name), scenario)
        if ship is None or not _is_sound(ship, scenario):
            return None
        ships[place] = by_name[member.design.name] = ship
    return [ships[place] for place in range(len(members))]


def without_twins(blueprint: Blueprint, scenario: Scenario) -> Blueprint:
    """New classes that come out alike, with the same orders, are made one: the first hull of a class costs more."""
    try:
        ships = sized_members(blueprint, scenario)
    except InputError:
        ships = None
    if not ships:
        return blueprint
    kept: dict[object, Member] = {}
    for member, ship in zip(blueprint.members, ships, strict=True):
        key = member.design.name or (ship.design, member.orders)
        kept[key] = replace(kept[key], weight=kept[key].weight + member.weight) if key in kept else member
    return replace(blueprint, members=tuple(kept.values()))


class _Figures(NamedTuple):
    """One class's figures as floats, which are quick to try counts with."""

    price: float
    pilots: int
    tons: float
    pull: float  # the tons that a hull tows, less its own tanks
    tankage: float


class _Planner:
    """Finds the counts that fill an allowance."""

    def __init__(self, blueprint: Blueprint, ships: Sequence[Ship], scenario: Scenario) -> None:
        self._members, self._ships, self._scenario = blueprint.members, ships, scenario
        self._support_hulls = blueprint.support_hulls
        self._figures = [
            _Figures(
                float(ship.price),
                ship.crew.pilots,
                float(ship.tons),
                float((tow_capacity(ship, scenario) if ship.design.role == "tug" else 0) - ship.design.drop_tanks),
                0.0 if ship.has_scoops else float(ship.fuel + ship.design.drop_tanks),
            )
            for ship in ships
        ]
        free = [place for place, member in enumerate(self._members) if not member.is_locked and member.weight]
        self._tugs = [place for place in free if ships[place].design.role == "tug" and scenario.design.tugs]
        self._tenders = [place for place in free if ships[place].craft and not ships[place].armed]
        self._scaled = [place for place in free if place not in (*self._tugs, *self._tenders)]

    def unberthed(self, counts: Sequence[int]) -> list[int]:
        """How many hulls of each class still need a berth."""
        berths: Counter[str] = Counter()
        for ship, count in zip(self._ships, counts, strict=True):
            for craft in ship.craft:
                berths[craft.name] += craft.number * count
        pairs = zip(self._ships, counts, strict=True)
        return [
            0 if ship.jump or not self._scenario.jump else max(0, count - berths[ship.name]) for ship, count in pairs
        ]

    def _untowed(self, counts: Sequence[int]) -> float:
        return -sum(count * each.pull for count, each in zip(counts, self._figures, strict=True))

    def _supported(self, counts: list[int]) -> list[int]:
        """These counts, with as few of the player's own tenders and tugs as they need."""
        counts = [0 if place in (*self._tenders, *self._tugs) else count for place, count in enumerate(counts)]
        for place in self._tenders:
            waiting = dict(zip((ship.name for ship in self._ships), self.unberthed(counts), strict=True))
            counts[place] = max(ceil(waiting[craft.name] / max(1, craft.number)) for craft in self._ships[place].craft)
        for place in self._tugs:
            if self._figures[place].pull > 0:
                counts[place] = max(0, ceil(self._untowed(counts) / self._figures[place].pull))
        return counts

    def _fits(self, counts: list[int], budget: float, pilots: int, hulls: int) -> bool:
        carried = sum(count * each.tons for count, each in zip(self.unberthed(counts), self._figures, strict=True))
        towed = max(0.0, self._untowed(counts)) if self._scenario.design.tugs else 0.0
        cost = _CARRYING * carried + _TOWING * towed
        pilots -= self._support_hulls * (bool(carried) + bool(towed)) * (3 if cost > 20_000 else 1)
        for count, each in zip(counts, self._figures, strict=True):
            cost += each.price * (0.21 + 0.8 * count) if count else 0
            cost += 0 if towed or self._tugs else _TANKAGE * count * each.tankage
            pilots -= count * each.pilots
        return cost <= budget and pilots >= 0 and sum(counts) <= hulls

    def _at(self, scale: float) -> list[int]:
        counts = [int(member.weight) for member in self._members]
        for place in self._scaled:
            counts[place] = max(1, int(self._members[place].weight * scale))
        return self._supported(counts)

    def counts(self, budget: float, pilots: int, hulls: int) -> list[int]:
        """The most hulls in the members' proportions, and then as many more of any warship as fit."""
        low, high = 0.0, 1.0 + pilots / min((self._members[place].weight for place in self._scaled), default=1)
        for _ in range(20):
            middle = (low + high) / 2
            low, high = (middle, high) if self._fits(self._at(middle), budget, pilots, hulls) else (low, middle)
        counts = self._at(low)
        for place in sorted(self._scaled, key=lambda place: -self._members[place].weight * self._figures[place].price):
            for _ in range(3 if self._ships[place].armed else 0):
                more = self._supported([count + (each == place) for each, count in enumerate(counts)])
                counts = more if self._fits(more, budget, pilots, hulls) else counts
        return counts


@lru_cache(maxsize=4_096)
def _as_class(ship: Ship, name: str, code: str, count: int) -> Ship:
    return replace(ship, design=replace(ship.design, name=name, type=code, count=count, auto=frozenset()))


def _with_support(classes: list[Ship], unberthed: Sequence[int], hulls: int, scenario: Scenario) -> list[Ship] | None:
    """The classes, and then any tenders, tugs or tankers that they need."""
    if riders := [(ship, count) for ship, count in zip(classes, unberthed, strict=True) if count]:
        if not (tender := support_ships.tender(riders, min(hulls, max(count for _, count in riders)), scenario)):
            return None
        classes = [*classes, tender]
    tow, fuel = support_ships.lacks(add_up(class_totals(ship, scenario) for ship in classes), scenario)
    if not (tow or fuel):
        return classes
    train = support_ships.train(tow, fuel, hulls if tow else 1, scenario)
    return [*classes, train] if train else None


def _renamed_apart(classes: list[Ship], own: int, kept_names: frozenset[str]) -> list[Ship]:
    """The classes, with any new support ship that has the name of a player's class told apart from it."""
    taken = {name.casefold() for name in (*kept_names, *(ship.name for ship in classes[:own]))}
    added = []
    for ship in classes[own:]:
        name = ship.name
        while name.casefold() in taken:
            name += " new"
        added.append(_as_class(ship, name, ship.design.type, ship.count))
    return [*classes[:own], *added]


def _row(hulls: NamedHulls | None, cells: Cells) -> OrderRow:
    return OrderRow(hulls, {label: list(cell) if type(cell) is tuple else cell for label, cell in cells})  # not a When


def _contender(blueprint: Blueprint, classes: list[Ship], scenario: Scenario) -> Contender | None:
    fleet = Fleet(FOUND, tuple(classes))
    pairs = zip(blueprint.members, classes, strict=False)
    rows = [_row(NamedHulls(ship.name), member.orders) for member, ship in pairs if ship.count]
    counts = Counter({ship.name: ship.count for ship in fleet.ships})
    for hulls, cells in blueprint.kept_rows:
        if (left := hulls and hulls.among(counts[hulls.name])) or hulls is None:
            rows.append(_row(left, cells))
    orders = Orders("its own", [row for row in (_row(None, blueprint.orders), *rows) if row.cells])
    verdict = Verdict(fleet, scenario)
    if not (verdict.legal and verdict.audit.totals.armed) or any(illegal_orders(orders, fleet, scenario)):
        return None
    refuse_if_too_large(verdict)
    return Contender(verdict, orders)


@lru_cache(maxsize=64)
def built(blueprint: Blueprint, scenario: Scenario) -> Contender | None:
    """The fleet with its orders, or None if the blueprint gives no legal one that can fight."""
    try:
        if not (blueprint.members and (ships := sized_members(blueprint, scenario))):
            return None
        names, planner = list(_names(blueprint, ships)), _Planner(blueprint, ships, scenario)
        budget, pilots, hulls = float(scenario.budget_mcr), scenario.pilots, scenario.max_hulls or MOST_HULLS
        for _ in range(_TRIES_TO_FIT):
            counts = planner.counts(budget, pilots, hulls)
            own = [_as_class(ship, *name, count) for ship, name, count in zip(ships, names, counts, strict=True)]
            if not (classes := _with_support(own, planner.unberthed(counts), blueprint.support_hulls, scenario)):
                return None
            over_budget = sum(class_cost(ship.price, ship.count) for ship in classes) - scenario.budget_mcr
            over_pilots = sum(ship.count * ship.crew.pilots for ship in classes) - scenario.pilots
            over_hulls = sum(ship.count for ship in classes) - (scenario.max_hulls or MOST_HULLS)
            if over_budget <= 0 and max(over_pilots, over_hulls) <= 0:
                return _contender(blueprint, _renamed_apart(classes, len(own), blueprint.kept_names), scenario)
            budget -= max(0.0, 1.2 * float(over_budget) + 0.003 * budget) if over_budget > 0 else 0
            pilots, hulls = pilots - max(0, over_pilots), hulls - max(0, over_hulls)
    except InputError:
        pass  # it cannot be computed, or is past what the engine takes
    return None
