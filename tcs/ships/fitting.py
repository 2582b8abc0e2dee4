"""The least hull, plant, drop tanks and magazine for a design that leaves them to tcs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil

from tcs.rules.scenario import Scenario
from tcs.ships import tables
from tcs.ships.batteries import batteries, hardpoints_used, missile_supply
from tcs.ships.crew import SECTIONS_OVER_TONS
from tcs.ships.design import Design
from tcs.ships.hangars import Craft
from tcs.ships.hull import jump_fuel, plant_fuel
from tcs.ships.parts import Part
from tcs.ships.ship import Ship, build
from tcs.ships.weapon_tables import TONS_PER_HARDPOINT
from tcs.support.figures import Amount

LARGEST_HULL = 10_000_000
TON_STEP = Fraction(1, 10)  # of tanks and magazines; a hull is whole tons
_QUARTERS = ("Crew", "Staterooms", "Couches", "Low berths", "Frozen watch")
_MOST_TRIES = 300


def rounded_up(value: Amount, step: Fraction) -> Fraction:
    return ceil(value / step) * step


def plant_step(scenario: Scenario) -> Fraction:
    return Fraction(1, 100) if scenario.design.fractional_power else Fraction(1)


def growing_parts(one: Ship, larger: Ship) -> Iterator[tuple[Part, Fraction]]:
    """Each part but the quarters, and the share of each further ton of hull that it takes."""
    parts, others = ([part for part in ship.parts if part.label not in _QUARTERS] for ship in (one, larger))
    for part, other in zip(parts, others, strict=False):
        yield part, (other.tons - part.tons) / (larger.tons - one.tons)


class Fitter:
    """Works out one design's `auto` figures, other than its Count."""

    def __init__(self, design: Design, craft: Sequence[Craft], scenario: Scenario) -> None:
        if "Magazine" in design.auto:
            design = replace(design, magazine=_magazine(design, scenario))
        self._design, self._craft, self._scenario = design, craft, scenario
        # The energy that it uses is a fixed amount, and so much for each ton.
        probe = build(design, craft)
        self._ep_a_ton = Fraction(sum(part.ep for part in probe.parts if part.label == "Meson screen"), probe.tons)
        self._fixed_ep = probe.ep_used - self._ep_a_ton * probe.tons
        self._least_plant = min(max(probe.jump, probe.maneuver), tables.TOP_DRIVE_NUMBER)
        self._agility = min(design.agility_wanted or 0, probe.maneuver)

    def _tanks(self, design: Design) -> Fraction:
        """The least tanks for the scenario's jump. Those that are kept need jump fuel of their own."""
        jump = self._scenario.jump if design.jump else 0
        power = 0 if isinstance(design.power_plant, str) else design.power_plant
        spare = Fraction(0) if design.fuel is None else max(Fraction(0), design.fuel - plant_fuel(design, power))
        needed = max(Fraction(0), jump_fuel(design.tons, jump) - spare)
        return needed if self._scenario.design.jump_dropping_tanks else needed * 10 / (10 - jump)

    def _plant(self, design: Design) -> Fraction:
        """The least plant for its energy, its agility and its drives, with its tanks on too."""
        rules, needs = self._scenario, [Fraction(self._least_plant)]
        needs.append(100 * (self._fixed_ep / design.tons + self._ep_a_ton) + self._agility)
        if design.drop_tanks:
            jump = min(rules.jump, 1) if rules.design.jump_dropping_tanks else rules.jump
            with_tanks = max(jump, 0 if rules.design.tugs else rules.maneuver)
            needs.append(with_tanks * (1 + design.drop_tanks / design.tons))
        return max(needs)

    def at(self, tons: Amount, *, is_rounded: bool = True) -> Ship:
        """The ship in a hull of this size, with the least plant and tanks."""
        design = replace(self._design, tons=Fraction(tons))
        if not design.small_craft:
            design = replace(design, bridge=False)
        # A stated Fuel is shared between the plant and the jump, so each then depends on the other.
        for _ in range(1 if design.fuel is None else 4):
            if "Drop tanks" in design.auto:
                tanks = self._tanks(design)
                design = replace(design, drop_tanks=rounded_up(tanks, TON_STEP) if is_rounded else tanks)
            if "Power plant" in design.auto:
                plant = self._plant(design)
                design = replace(
                    design, power_plant=rounded_up(plant, plant_step(self._scenario)) if is_rounded else plant
                )
        return build(design, self._craft)

    def _tons_for_energy(self, plant: Amount, agility: int) -> int | None:
        """The least hull in which this plant number makes enough, or None if no hull is large enough."""
        to_spare = Fraction(plant - agility, 100) - self._ep_a_ton
        if to_spare > 0:
            return ceil(self._fixed_ep / to_spare)
        return 0 if to_spare == 0 and not self._fixed_ep else None

    def _size_ranges(self) -> Iterator[tuple[int, int]]:
        """The sizes within which the rules stay the same, from the least that the design could have."""
        design, least = self._design, self._scenario.design.min_tons or 1
        if (hardpoints := hardpoints_used(design)) > 1:
            least = max(least, hardpoints * TONS_PER_HARDPOINT)
        if "Power plant" not in design.auto and not isinstance(design.power_plant, str):
            for agility in (0, self._agility):
                least = max(least, self._tons_for_energy(design.power_plant, agility) or 0)
        is_barred_rock = design.hull.free_armor and not self._scenario.design.planetoid_small_craft
        is_barred = is_barred_rock or "small craft" in self._scenario.design.banned
        if design.jump or is_barred or (design.computer and design.computer.kind):
            least = max(least, tables.SMALL_CRAFT_UNDER)
        for first, last in ((1, 99), (100, SECTIONS_OVER_TONS), (SECTIONS_OVER_TONS + 1, LARGEST_HULL)):
            if least <= last:
                yield max(first, least), last

    def _growth(self, ship: Ship, *, is_rounded: bool) -> Fraction:
        """The least share of each further ton of hull that its parts take. It only rises as the hull grows."""
        # A step that is too small to reach the next range of sizes.
        tons = ship.tons + (Fraction(1, 2) if ship.tons != SECTIONS_OVER_TONS else Fraction(-1, 2))
        larger = build(replace(ship.design, tons=tons), self._craft) if is_rounded else self.at(tons, is_rounded=False)
        return sum((share for _, share in growing_parts(ship, larger)), Fraction(0))

    def _first_fit(self, tons: int, last: int, *, is_rounded: bool) -> Ship | None:
        """The least hull from `tons` to `last` that holds everything. Each step passes over only hulls that cannot."""
        growth, plant = Fraction(0), None
        for tries in range(_MOST_TRIES):
            if tons > last:
                break
            ship = self.at(tons, is_rounded=is_rounded)
            if (over := self._design.cargo - ship.cargo) <= 0:
                return ship
            if tries % 3 == 0 or (is_rounded and ship.power != plant):
                growth, plant = self._growth(ship, is_rounded=is_rounded), ship.power
            sizes = [tons + ceil(over / (1 - growth)) if growth < 1 else last + 1]
            if is_rounded and "Power plant" in self._design.auto:
                lesser = self._tons_for_energy(ship.power - plant_step(self._scenario), self._agility)
                sizes += [lesser] if lesser and lesser > tons else []
            tons = min(sizes)
        return None

    def fitted(self) -> Ship | None:
        """The ship, or None if its Tons is `auto` and no hull holds it."""
        if "Tons" not in self._design.auto:
            return self.at(self._design.tons)
        for first, last in self._size_ranges():
            # With a plant that is not rounded up, the room left only grows, so that gives a size to start from.
            start = self._first_fit(first, last, is_rounded=False)
            if start and (ship := self._first_fit(int(start.tons), last, is_rounded=True)):
                return ship
        return None

    def nearest(self) -> Ship:
        """A ship to show when no hull holds the design."""
        return self.at(max(1_000, *(first for first, _ in self._size_ranges()), 10 * ceil(self._fixed_ep)))


def _magazine(design: Design, scenario: Scenario) -> Fraction:
    supply = missile_supply(design, list(batteries(design)))
    if not (supply and scenario.design.magazines):
        return Fraction(0)
    return rounded_up(supply.magazine_for(max(scenario.turn_limit, scenario.design.min_missile_turns)), TON_STEP)
