"""A fleet as the search varies it: its classes' choices, their shares of its hulls, and their orders."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from typing import Any

from tcs.fleet import ship_tables
from tcs.fleet.design import Design
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.support.figures import counted, listed, mcr, number, tons
from tcs.workbook.orders import WHEN, NamedHulls, Orders

OWN_FUEL, TANKS, RIDER = "its own fuel", "drop tanks", "a berth"
Cells = tuple[tuple[str, Any], ...]  # of a row of orders, by label
_SIZED = frozenset({"Tons", "Power plant", "Magazine"})


@dataclass(frozen=True)
class Member:
    """One class. One that the search invented has no name until the fleet is built."""

    design: Design
    auto: frozenset[str]
    weight: float  # in proportion to its hulls
    orders: Cells = ()
    is_locked: bool = False

    @property
    def lift(self) -> str:
        """How it makes the jump."""
        if not self.design.jump:
            return RIDER
        return TANKS if self.design.drop_tanks or "Drop tanks" in self.auto else OWN_FUEL


@dataclass(frozen=True)
class Blueprint:
    members: tuple[Member, ...]
    orders: Cells = ()  # for the whole fleet
    support_hulls: int = 2  # of each kind of tender or tug that it needs
    # A player's rows that the search never changes: those with a When, and those for some hulls of a class.
    kept_rows: tuple[tuple[NamedHulls | None, Cells], ...] = ()
    kept_names: frozenset[str] = frozenset()  # of a player's classes, which no new class may take

    def with_member(self, place: int, member: Member | None) -> "Blueprint":
        """The blueprint with one member replaced, added at the end, or with None removed."""
        members = (*self.members[:place], *filter(None, [member]), *self.members[place + 1 :])
        return replace(self, members=members)


def lifted(member: Member, lift: str, scenario: Scenario) -> Member:
    """The member, to be sized afresh, with the least drive that makes the scenario's jump in this way."""
    design, jump = member.design, 0 if lift == RIDER else scenario.jump
    has_tanks, percent = lift == TANKS and jump > 0 and scenario.design.tanks_count_for_jump, 0
    if has_tanks:  # the drive must work with the tanks on
        drops = scenario.design.jump_dropping_tanks
        loaded = Fraction(10 + jump, 10) if drops else Fraction(10, 10 - jump)
        percent = ceil(ship_tables.jump_percent(1 if drops else jump) * loaded)
    choices: dict[str, Any] = dict.fromkeys(("drop_tanks", "magazine", "maneuver_drive_percent"), Fraction(0))
    choices |= dict.fromkeys(("fuel", "crew", "staterooms", "couches", "low_berths", "origin"))
    choices |= dict.fromkeys(("claimed_cost", "claimed_usp", "claimed_agility", "claimed_missile_turns"))
    design = replace(
        design,
        **choices,
        count=1,
        tons=Fraction(ship_tables.SMALL_CRAFT_UNDER - 1),
        power_plant=Fraction(1),
        jump=Fraction(jump),
        jump_drive_percent=Fraction(percent if percent > ship_tables.jump_percent(jump) else 0),
        scoops=design.hull.skims and jump > 0,
        bridge=True,
    )
    return replace(member, design=design, auto=_SIZED | {"Drop tanks"} if has_tanks else _SIZED)


def loosened(member: Member, ship: Ship, scenario: Scenario) -> Member:
    """A player's class with its hull, plant, tanks and magazine left to be sized, so that it can be changed."""
    if member.auto:
        return member
    design = replace(member.design, agility_wanted=ship.agility, maneuver=Fraction(ship.maneuver))
    return lifted(replace(member, design=design), member.lift, scenario)


def _frozen(cells: Mapping[str, Any]) -> Cells:
    return tuple((label, tuple(cell) if isinstance(cell, list) else cell) for label, cell in cells.items())


def _cells_for(orders: Orders, name: str | None) -> Cells:
    """The standing orders for one whole class, or for the fleet."""
    rows = (row for row in orders.rows if row.hulls == (name and NamedHulls(name)) and WHEN not in row.cells)
    return _frozen({label: cell for row in rows for label, cell in row.cells.items()})


def blueprint_of(fleet: Fleet, orders: Orders, locked: frozenset[str] = frozenset()) -> Blueprint:
    """A player's fleet as it is."""
    members = (
        Member(
            replace(ship.design, auto=frozenset()),
            frozenset(),
            ship.count,
            _cells_for(orders, ship.name),
            ship.name in locked,
        )
        for ship in fleet.fighting
    )
    kept_rows = tuple(
        (row.hulls, _frozen(row.cells)) for row in orders.rows if WHEN in row.cells or (row.hulls and row.hulls.runs)
    )
    return Blueprint(tuple(members), _cells_for(orders, None), kept_rows=kept_rows, kept_names=frozenset(fleet.by_name))


def imitation(fleet: Fleet, orders: Orders, scenario: Scenario) -> Blueprint:
    """Another fleet's warships, as a start for the search to vary under this scenario."""
    members = []
    for ship in fleet.ships:
        if ship.armed and ship.design.role != "tug":
            level = min(ship.design.tech_level, scenario.tech_level)
            plain: dict[str, Any] = dict.fromkeys(("launch_tubes", "launch_tube_size", "fighter_squadrons"), 0)
            plain |= {"carries": (), "troops": 0}
            design = replace(ship.design, name="", type="XX", squadron="", tech_level=level, **plain)
            member = Member(design, frozenset(), ship.count, _cells_for(orders, ship.name))
            members.append(loosened(member, ship, scenario))
    return Blueprint(tuple(members), _cells_for(orders, None))


def _weapons(ship: Ship) -> str:
    spinal = [f"a spinal {ship.design.spinal_mount}"] if ship.design.spinal_mount else []
    groups = sorted(ship.batteries, key=lambda group: (not group.weapon.offensive, -group.factor * group.count))
    others = (
        f"{counted(group.count, f'{group.weapon.lower()} battery', f'{group.weapon.lower()} batteries')} "
        f"of factor {group.factor}"
        for group in groups
        if group.housing != "spinal"
    )
    return listed([*spinal, *others])


def class_in_words(ship: Ship) -> str:
    """One line, as in "40 Missile rock: 11,000 t, armor 18, agility 2, ..."."""
    design, start = ship.design, f"{ship.count:,} {ship.name}: {tons(ship.tons)} at {mcr(ship.price, 0)}"
    jobs = ["tows drop tanks"] if design.role == "tug" else []
    jobs += [f"carries {listed(design.carries)}"] if design.carries else []
    if not ship.armed:
        return f"{start}, unarmed; {listed(jobs) or 'holds fuel' if ship.jump else 'a target'}."
    lift = "jumps on drop tanks" if design.drop_tanks else "jumps on its own fuel" if ship.jump else "cannot jump"
    return (
        f"{start}, {design.hull.name}, armor {ship.armor}, agility {number(ship.agility)}, with {_weapons(ship)}; "
        f"{listed([lift, *jobs])}."
    )


def fleet_in_brief(fleet: Fleet) -> str:
    """Its warships, as in "40 Missile rock and 3 Meson rider"."""
    return listed(f"{ship.count:,} {ship.name}" for ship in fleet.ships if ship.armed)
