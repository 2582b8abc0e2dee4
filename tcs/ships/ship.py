"""A ship: everything that follows from a design."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from tcs.ships import hull, tables
from tcs.ships.batteries import Batteries, MissileSupply, batteries, missile_supply, weapon_parts
from tcs.ships.crew import Complement, complement, quarters_parts
from tcs.ships.design import SCREENS, Design, System
from tcs.ships.hangars import Craft, hangar_parts
from tcs.ships.parts import Part
from tcs.ships.systems import Component, components
from tcs.ships.validity import guard
from tcs.ships.weapon_tables import Weapon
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
    def size(self) -> tables.Size:
        return tables.size_of(self.tons)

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
        return hull.plant_fuel(self.design, self.power)

    @cached_property
    def ep_made(self) -> Fraction:
        return self.tons * self.power * tables.EP_PER_TON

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
    fuel = hull.fuel_part(design, ratings.get(System.POWER, 0), ratings.get(System.JUMP, 0))
    parts = (
        *hull.hull_parts(design),
        *(component.part for component in main if component.system not in SCREENS),
        fuel,
        *hull.fuel_fittings(design, fuel.tons),
        *weapon_parts(design),
        *(component.part for component in main if component.system in SCREENS),
        *(component.part for component in fitted if component.spare),
        *hangar_parts(design, craft),
        *quarters_parts(design, crew),
        *hull.sundries(design),
    )
    return Ship(design, fitted, groups, tuple(craft), crew, fuel.tons, parts)
