"""Working out the cells that say `auto`: the least hull, plant, drop tanks and magazine, and each Count."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.batteries import batteries, hardpoints_used, missile_supply
from tcs.fleet.crew import SECTIONS_OVER_TONS
from tcs.fleet.design import MAY_BE_AUTO, Design
from tcs.fleet.findings import UNMET_WISH, Finding, finding
from tcs.fleet.fleet import MOST_HULLS, Fleet, craft_of
from tcs.fleet.fleet_rules import tow_capacity
from tcs.fleet.parts import Craft, Part, jump_fuel, plant_fuel
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship, build, class_cost
from tcs.fleet.weapon_tables import TONS_PER_HARDPOINT
from tcs.support.figures import Amount, listed, number, percent, tons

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
        design = replace(design, errata=scenario.design.errata)
        if "Magazine" in design.auto:
            design = replace(design, magazine=_magazine(design, scenario))
        self._design, self._craft, self._scenario = design, craft, scenario
        # The energy that it uses is a fixed amount, and so much for each ton.
        probe = build(design, craft)
        self._ep_a_ton = Fraction(sum(part.ep for part in probe.parts if part.label == "Meson screen"), probe.tons)
        self._fixed_ep = probe.ep_used - self._ep_a_ton * probe.tons
        self._least_plant = min(max(probe.jump, probe.maneuver), ship_tables.TOP_DRIVE_NUMBER)
        self._agility = min(design.agility_wanted or 0, probe.maneuver)

    def _tanks(self, design: Design) -> Fraction:
        """The least tanks for the scenario's jump. Those that are kept need jump fuel of their own."""
        jump = self._scenario.jump if design.jump and self._scenario.design.tanks_count_for_jump else 0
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
            with_tanks = max(jump * rules.design.tanks_count_for_jump, 0 if rules.design.tugs else rules.maneuver)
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
            least = max(least, ship_tables.SMALL_CRAFT_UNDER)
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


class Counts:
    """As few tugs as will tow, and as many of the rest as the limits allow.

    Several such classes grow together: the next hull goes to the one that has cost least so far.
    """

    def __init__(self, ships: Sequence[Ship], scenario: Scenario) -> None:
        self.ships, self._scenario = ships, scenario
        auto = [ship for ship in ships if "Count" in ship.design.auto]
        self._tugs = [ship for ship in auto if ship.design.role == "tug" and scenario.design.tugs]
        self._growing = [ship for ship in auto if ship not in self._tugs]
        self._has_a_tug = any(ship.design.role == "tug" and ship.count for ship in ships)
        # What each hull adds to the tons that can be towed, less its own tanks.
        self._pull = {
            ship.name: (tow_capacity(ship, scenario) if ship.design.role == "tug" else 0) - ship.design.drop_tanks
            for ship in ships
        }
        self.of = self._with_tugs({ship.name: 0 if ship in auto else ship.count for ship in ships})
        self.faults: list[Finding] = []
        self._by_name, self._most = {ship.name: ship for ship in ships}, dict[str, int]()
        self._grow()
        while self._drop_an_empty_carrier():
            self._grow()
        self._find_faults()

    def _untowed(self, counts: Mapping[str, int]) -> Amount:
        return -sum(count * self._pull[name] for name, count in counts.items()) if self._scenario.design.tugs else 0

    def _with_tugs(self, counts: Mapping[str, int]) -> dict[str, int]:
        found = {**counts, **{tug.name: 0 for tug in self._tugs}}
        tug = next((tug for tug in self._tugs if self._pull[tug.name] > 0), None)
        if tug and (short := self._untowed(found)) > 0:
            found[tug.name] = min(MOST_HULLS, ceil(short / self._pull[tug.name]))
        return found

    def _berths(self, counts: Mapping[str, int]) -> Counter[str]:
        berths: Counter[str] = Counter()
        for ship in self.ships:
            berths.update({craft.name: craft.number * counts[ship.name] for craft in ship.craft})
        return berths

    def _limit_broken(self, ship: Ship, counts: Mapping[str, int]) -> str | None:
        """The limit, in words, that these counts break, where `ship` is the class that has grown."""
        rules = self._scenario
        if sum(counts[each.name] * each.crew.pilots for each in self.ships) > rules.pilots:
            return "the pilot allowance"
        if rules.jump and not ship.jump and counts[ship.name] > self._berths(counts)[ship.name]:
            return "the berths on the carriers"
        if sum(class_cost(each.price, counts[each.name]) for each in self.ships) > rules.budget_mcr:
            return "the budget"
        if ship.design.drop_tanks and self._has_a_tug and self._untowed(counts) > 0:
            return "what the tugs can tow"
        return "the limit on hulls" if sum(counts.values()) > (rules.max_hulls or MOST_HULLS) else None

    def _with_more(self, ship: Ship, more: int) -> dict[str, int]:
        return self._with_tugs({**self.of, ship.name: self.of[ship.name] + more})

    def _has_empty_berths(self, carrier: Ship) -> bool:
        riders = {craft.name for craft in carrier.craft} & {ship.name for ship in self._growing if not ship.jump}
        return any(self.of[name] < self._berths(self.of)[name] for name in riders)

    def _grow(self) -> None:
        """Add hulls until none can be. A carrier waits until its berths are full."""
        while True:
            waiting = sorted(self._growing, key=lambda s: (self._has_empty_berths(s), self.of[s.name] * s.price))
            if not any(self._add_some(ship) for ship in waiting):
                return

    def _drop_an_empty_carrier(self) -> bool:
        """Take back one unarmed carrier that has none of its main riders aboard, and buy no more of its class.

        Any lesser craft go with it. What that saves may buy something else.
        """
        berths = self._berths(self.of)
        for carrier in (ship for ship in self._growing if not ship.armed and self.of[ship.name] > 1):
            riders = [craft for craft in carrier.craft if not self._by_name[craft.name].jump]
            dearest = max(riders, key=lambda craft: craft.number * self._by_name[craft.name].price, default=None)
            if dearest and self.of[dearest.name] <= berths[dearest.name] - dearest.number:
                fewer = self._with_more(carrier, -1)
                fewer |= {each.name: min(fewer[each.name], berths[each.name] - each.number) for each in riders}
                shrunk = (self._by_name[name] for name in fewer if fewer[name] < self.of[name])
                if all("Count" in ship.design.auto and fewer[ship.name] for ship in shrunk):
                    self.of, self._most[carrier.name] = fewer, fewer[carrier.name]
                    return True
        return False

    def _add_some(self, ship: Ship) -> bool:
        """Add up to an eighth more of one class, and say whether any could be."""
        more = min(max(1, self.of[ship.name] // 8), self._most.get(ship.name, MOST_HULLS) - self.of[ship.name])
        while more:
            if not self._limit_broken(ship, counts := self._with_more(ship, more)):
                self.of = counts
                return True
            more //= 2
        return False

    def _find_faults(self) -> None:
        for ship in [ship for ship in self._growing if not self.of[ship.name]]:
            fault = f"Not one hull fits within {self._limit_broken(ship, self._with_more(ship, 1))}"
            self.faults.append(finding(UNMET_WISH, ship, "Count", fault, "Make room for it, or park it with 0"))
        for fault_found in list(self.faults):
            self.of[str(fault_found.class_name)] = 1
        self.of = self._with_tugs(self.of)
        if self._tugs and (short := self._untowed(self.of)) > 0:
            fault = f"No number of these tugs tows the other {tons(short)}, since each tows no more than its own tanks"
            self.faults.append(finding(UNMET_WISH, self._tugs[0], "Count", fault, "Raise its Maneuver"))


class Sized(NamedTuple):
    fleet: Fleet
    faults: tuple[Finding, ...] = ()


def _why_no_hull(design: Design, craft: Sequence[Craft], scenario: Scenario) -> tuple[str, str, str]:
    """The label of the wish at fault, the fault and its cure."""
    for agility in reversed(range(design.agility_wanted or 0)):
        if ship := Fitter(replace(design, agility_wanted=agility), craft, scenario).fitted():
            fault = f"No hull holds the plant for agility {design.agility_wanted} with everything else"
            return "Agility wanted", fault, f"Want agility {agility}, which fits in {number(ship.tons)} t, or fit less"
    fitter = Fitter(replace(design, agility_wanted=None), craft, scenario)
    large = (fitter.at(tons, is_rounded=False) for tons in (LARGEST_HULL - 1, LARGEST_HULL))
    shares = sorted(((share, part.label) for part, share in growing_parts(*large) if share), reverse=True)
    largest = listed(f"{'the rock' if label == 'Tons' else label} {percent(share, 0)}" for share, label in shares[:4])
    fault = (
        f"No hull holds it: its parts take {percent(sum(share for share, _ in shares), 0)} of any hull, before the "
        f"crew and weapons, with {largest}"
    )
    return "Tons", fault, "Lower one of those"


@lru_cache(maxsize=4_096)
def fitted_class(design: Design, auto: frozenset[str], craft: tuple[Craft, ...], scenario: Scenario) -> Ship | None:
    """The ship with these labels worked out, or None if no hull holds it. Designs compare without their `auto`."""
    return Fitter(replace(design, auto=auto), craft, scenario).fitted()


def _sized_class(ship: Ship, craft: tuple[Craft, ...], scenario: Scenario) -> tuple[Ship, Finding | None]:
    design = ship.design
    if design.auto <= {"Count"} and craft == ship.craft:
        return ship, None
    if found := fitted_class(design, design.auto, craft, scenario):
        return replace(found, design=replace(found.design, origin=design.origin)), None
    nearest = Fitter(design, craft, scenario).nearest()
    return nearest, finding(UNMET_WISH, nearest, *_why_no_hull(design, craft, scenario))


def _beyond_its_drive(ship: Ship) -> Iterator[Finding]:
    if "Power plant" in ship.design.auto and (wanted := ship.design.agility_wanted or 0) > ship.maneuver:
        fault = f"No plant gives agility {wanted} with maneuver {ship.maneuver}"
        yield finding(UNMET_WISH, ship, "Agility wanted", fault, f"Raise Maneuver to {wanted}, or want {ship.maneuver}")


def sized(wishes: Fleet, scenario: Scenario) -> Sized:
    """The fleet with a figure for every `auto`. Where a wish cannot be met, the figure is only something to show."""
    wishes = wishes.built_by(errata=scenario.design.errata)
    if not any(ship.design.auto for ship in wishes.classes):
        return Sized(wishes)
    ships, faults = dict[str, Ship](), list[Finding]()
    for ship in wishes.craft_first:
        ships[ship.name], fault = _sized_class(ship, craft_of(ship.design, ships), scenario)
        faults += [fault] if fault else _beyond_its_drive(ships[ship.name])
    counts = Counts([ships[ship.name] for ship in wishes.classes], scenario)
    classes = (replace(ship, design=replace(ship.design, count=counts.of[ship.name])) for ship in counts.ships)
    fleet = replace(wishes, classes=tuple(classes))
    # A parked class is not judged, but its figures must not pass for a solution.
    faults = [
        each if fleet.by_name[str(each.class_name)].count else replace(each, severity="warning") for each in faults
    ]
    return Sized(fleet, (*faults, *counts.faults))


def solved_figures(fleet: Fleet) -> Iterator[str]:
    """A line for each class that has a figure that tcs worked out."""
    for design in (ship.design for ship in fleet.classes if ship.design.auto):
        figures = (f"{label} {number(design.value(label))}" for label in MAY_BE_AUTO if label in design.auto)
        yield f"{design.name}: auto gives {listed(figures)}."
