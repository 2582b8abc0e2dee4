"""A ship: everything that follows from a design, and what it can do with drop tanks on or a load in tow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from tcs.fleet import ship_tables
from tcs.fleet.batteries import Batteries, MissileSupply, batteries, missile_supply, weapon_parts
from tcs.fleet.crew import Complement, complement, quarters_parts
from tcs.fleet.design import SCREENS, Design, System, guard
from tcs.fleet.parts import (
    Component,
    Craft,
    Part,
    components,
    fuel_fittings,
    fuel_part,
    hangar_parts,
    hull_parts,
    plant_fuel,
    sundries,
)
from tcs.fleet.weapon_tables import Weapon
from tcs.support.figures import Amount

ARCHITECTS_FEE = Fraction(1, 100)
LATER_HULLS_PAY = Fraction(80, 100)


def class_cost(price: Amount, count: int) -> Fraction:
    """The first hull pays its list price and the architect's fee, and each later one 80% of the list price."""
    return price * (1 + ARCHITECTS_FEE + LATER_HULLS_PAY * (count - 1)) if count else Fraction(0)


@dataclass(frozen=True, eq=False)
class Ship:
    design: Design
    components: tuple[Component, ...]
    batteries: tuple[Batteries, ...]
    craft: tuple[Craft, ...]
    crew: Complement
    fuel: Amount  # internal tons
    parts: tuple[Part, ...]

    @property
    def name(self) -> str:
        return self.design.name

    @property
    def count(self) -> int:
        return self.design.count

    @property
    def tons(self) -> Fraction:
        return self.design.tons

    @cached_property
    def main(self) -> dict[System, Component]:
        return {component.system: component for component in self.components if not component.spare}

    @cached_property
    def spares(self) -> tuple[Component, ...]:
        """The spares that have a rating, which is all but bridges."""
        return tuple(
            component for component in self.components if component.spare and component.system is not System.BRIDGE
        )

    @property
    def bridges(self) -> int:
        return sum(component.system is System.BRIDGE for component in self.components)

    def rating(self, system: System) -> Amount:
        return self.main[system].rating if system in self.main else 0

    @property
    def jump(self) -> int:
        return int(self.rating(System.JUMP))

    @property
    def maneuver(self) -> int:
        return int(self.rating(System.MANEUVER))

    @property
    def power(self) -> Amount:
        return self.rating(System.POWER)

    @property
    def armor(self) -> int:
        return self.design.armor_added + self.design.hull.free_armor

    @property
    def size(self) -> ship_tables.Size:
        return ship_tables.size_of(self.tons)

    @property
    def has_scoops(self) -> bool:
        """Scoops that work. A small craft has them free wherever its shape allows."""
        return self.design.hull.skims and (self.design.scoops or self.design.small_craft)

    def price_of(self, label: str) -> Amount:
        return sum(part.mcr for part in self.parts if part.label == label)

    @cached_property
    def price(self) -> Fraction:
        """One hull's list price."""
        return Fraction(sum(part.mcr for part in self.parts if part.mcr))

    @cached_property
    def cost(self) -> Fraction:
        """What the whole class costs."""
        return class_cost(self.price, self.count)

    @cached_property
    def cargo(self) -> Fraction:
        """The hull less every other part; negative when they do not fit."""
        return self.tons - sum(part.tons for part in self.parts if part.tons)

    @cached_property
    def plant_fuel(self) -> Fraction:
        return plant_fuel(self.design, self.power)

    @property
    def least_fuel(self) -> Fraction:
        """The plant's four weeks, or by the errata a small craft's one day."""
        if not (self.design.errata and self.design.small_craft):
            return self.plant_fuel
        return max(self.plant_fuel / ship_tables.DAYS_OF_FUEL, Fraction(ship_tables.LEAST_SMALL_CRAFT_FUEL))

    @cached_property
    def ep_made(self) -> Fraction:
        return self.tons * self.power * ship_tables.EP_PER_TON

    @cached_property
    def ep_used(self) -> Amount:
        return sum(part.ep for part in self.parts if part.ep)

    def agility_at(self, tonnage: Amount, maneuver: int) -> int:
        return max(0, min(maneuver, (self.ep_made - self.ep_used) * 100 // tonnage))

    @cached_property
    def agility(self) -> int:
        return self.agility_at(self.tons, self.maneuver)

    @property
    def emergency_agility(self) -> int:
        return min(self.maneuver, int(self.power))

    @property
    def computer_penalty(self) -> int:
        """A small craft with no bridge fights one model lower."""
        return int(System.BRIDGE not in self.main)

    @property
    def fighting_computer(self) -> int:
        return max(0, int(self.rating(System.COMPUTER)) - self.computer_penalty)

    def battery(self, weapon: Weapon) -> Batteries | None:
        """The batteries that the USP shows for a weapon type. Only an illegal ship has others."""
        return next((group for group in self.batteries if group.weapon is weapon), None)

    @property
    def armed(self) -> bool:
        return any(group.weapon.offensive for group in self.batteries)

    @cached_property
    def missiles(self) -> MissileSupply | None:
        return missile_supply(self.design, self.batteries)


def build(design: Design, craft: Sequence[Craft] = ()) -> Ship:
    """The ship that a design describes. `craft` describes the classes that the design carries."""
    guard(design)
    fitted = tuple(components(design))
    groups = tuple(batteries(design))
    crew = complement(design, fitted, groups, craft)
    main = [component for component in fitted if not component.spare]
    ratings = {component.system: component.rating for component in main}
    fuel = fuel_part(design, ratings.get(System.POWER, 0), ratings.get(System.JUMP, 0))
    parts = (
        *hull_parts(design),
        *(component.part for component in main if component.system not in SCREENS),
        fuel,
        *fuel_fittings(design, fuel.tons),
        *weapon_parts(design),
        *(component.part for component in main if component.system in SCREENS),
        *(component.part for component in fitted if component.spare),
        *hangar_parts(design, craft),
        *quarters_parts(design, crew),
        *sundries(design),
    )
    return Ship(design, fitted, groups, tuple(craft), crew, fuel.tons, parts)


@dataclass(frozen=True, slots=True)
class Loaded:
    tonnage: Fraction
    jump_drive: int  # what each drive could do, given the power
    maneuver_drive: int
    power: int

    @property
    def jump(self) -> int:
        return min(self.jump_drive, self.power)

    @property
    def maneuver(self) -> int:
        return min(self.maneuver_drive, self.power)


def loaded(ship: Ship, load: Amount) -> Loaded:
    """The ratings with `load` tons outside the hull."""
    tonnage = ship.tons + load
    return Loaded(tonnage, *(_rating(ship, system, tonnage) for system in (System.JUMP, System.MANEUVER, System.POWER)))


def with_tanks(ship: Ship) -> Loaded:
    return loaded(ship, ship.design.drop_tanks)


def _rating(ship: Ship, system: System, tonnage: Fraction) -> int:
    component = ship.main.get(system)
    if component is None or tonnage == ship.tons:
        return int(ship.rating(system))
    if component.letter:
        rating = ship_tables.lettered_rating(component.letter, tonnage)
    elif system is System.POWER:
        rating = component.rating * ship.tons // tonnage
    else:
        percent = 100 * component.part.tons / tonnage
        rating = int(percent) - 1 if system is System.JUMP else (percent + 1) // 3
    return max(0, min(rating, int(component.rating)))


def largest_load(ship: Ship, g: int) -> Fraction:
    """The most tons outside the hull at which the maneuver and power numbers both stay at `g`."""
    if min(ship.maneuver, ship.power) < g:
        return Fraction(0)
    most = min(_largest_tonnage(ship, system, g) for system in (System.MANEUVER, System.POWER))
    return max(Fraction(0), most - ship.tons)


def _largest_tonnage(ship: Ship, system: System, g: int) -> Amount:
    component = ship.main[system]
    if component.letter:
        return max(
            hull for hull in ship_tables.LETTERED_DRIVES if ship_tables.lettered_rating(component.letter, hull) >= g
        )
    if system is System.POWER:
        return component.rating * ship.tons / g
    return Fraction(100 * component.part.tons, ship_tables.maneuver_percent(g))


def jump_is_oversize(ship: Ship) -> bool:
    """Whether the jump number is above the tech level's limit only so as to carry the drop tanks."""
    limit = ship_tables.jump_limit(ship.design.tech_level)
    return (
        bool(ship.design.drop_tanks)
        and not isinstance(ship.design.jump, str)
        and 0 < limit < ship.jump
        and with_tanks(ship).jump_drive <= limit
    )


def usable_jump(ship: Ship) -> int:
    """The longest jump that the drive may make, which the computer must support."""
    if jump_is_oversize(ship):
        return ship_tables.jump_limit(ship.design.tech_level)
    return min(ship.jump, ship_tables.TOP_DRIVE_NUMBER)


def parts_above_tech_level(ship: Ship) -> Iterator[tuple[Part, Component | None]]:
    """The parts that the ship's tech level cannot build, each with its unit if it is one.

    A jump drive that is oversize only to carry the tanks is allowed (1982 closing note 1).
    """
    for part in ship.parts:
        if part.tech_level > ship.design.tech_level:
            component = next((component for component in ship.components if component.part is part), None)
            is_jump_drive = (
                component and component.system is System.JUMP and not component.letter and component.rating <= ship.jump
            )
            if not (is_jump_drive and jump_is_oversize(ship)):
                yield part, component
