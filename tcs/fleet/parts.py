"""The lines of a ship's sums: hull, armor, fuel, drives, computers, screens, bridges and room for craft."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.design import DRIVES, SCREENS, Computer, Design, Drive, System
from tcs.fleet.ship_tables import LETTERS
from tcs.support.figures import Amount, counted, mcr, number, tons

_DRIVE_NAMES = {System.JUMP: "Jump drive", System.MANEUVER: "Maneuver drive", System.POWER: "Power plant"}
SCREEN_TABLES = {
    System.DAMPER: ship_tables.NUCLEAR_DAMPERS,
    System.SCREEN: ship_tables.MESON_SCREENS,
    System.GLOBE: ship_tables.BLACK_GLOBES,
}

LETTERED_PLANT_FUEL = 10  # tons for each of its numbers, whatever the hull
MCR_PER_TON = Fraction("0.002")
TUBE_TONS_PER_CRAFT_TON = 25
# A craft's room as a percentage of its tons. A small craft needs the extra only in a hull over ROOMY_OVER_TONS.
BIG_CRAFT_PERCENT, SMALL_CRAFT_PERCENT, ROOMY_OVER_TONS = 110, 130, 1_000


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    label: str  # the workbook label that chose it
    working: str  # where its figures come from
    tons: Amount = 0
    mcr: Amount = 0
    ep: Amount = 0  # used
    tech_level: int = 0  # the least that can build it


def hull_parts(design: Design) -> Iterator[Part]:
    hull = design.hull
    working = f"{tons(design.tons)} at {mcr(hull.mcr_per_ton, 5)} a ton"
    if hull.waste_percent:
        working += f"; {hull.waste_percent}% is rock"
    waste = design.tons * hull.waste_percent / 100
    yield Part(f"Hull, {hull.name}", "Tons", working, waste, design.tons * hull.mcr_per_ton)
    if bought := design.armor_added:
        percent = ship_tables.ARMOR_PERCENT[design.tech_level] * (1 + bought)
        size, price = design.tons * percent / 100, ship_tables.armor_mcr_per_ton(bought)
        working = f"{percent}% of the hull, at {mcr(price)} a ton"
        if hull.free_armor:
            working += f"; the rock adds {hull.free_armor}"
        yield Part(f"Armor {bought}", "Armor added", working, size, size * price, tech_level=bought)


def plant_fuel(design: Design, plant: Amount) -> Fraction:
    """Four weeks of fuel for the power plant."""
    is_lettered = isinstance(design.power_plant, str)
    needed = (
        Fraction(LETTERED_PLANT_FUEL * plant) if is_lettered else design.tons * plant * ship_tables.PLANT_FUEL_SHARE
    )
    return max(needed, Fraction(ship_tables.LEAST_SMALL_CRAFT_FUEL)) if design.small_craft else needed


def jump_fuel(tonnage: Amount, jump: Amount) -> Fraction:
    return tonnage * jump * ship_tables.JUMP_FUEL_SHARE


def fuel_part(design: Design, plant: Amount, jump: Amount) -> Part:
    if design.fuel is not None:
        return Part("Fuel", "Fuel", "as stated", design.fuel)
    size = plant_fuel(design, plant)
    working = f"{tons(size)} for the plant's four weeks"
    if jump and not design.drop_tanks:
        for_jump = jump_fuel(design.tons, jump)
        size, working = size + for_jump, f"{working} + {tons(for_jump)} for jump-{jump}"
    return Part("Fuel", "Fuel", working, size)


def fuel_fittings(design: Design, fuel: Amount) -> Iterator[Part]:
    if design.drop_tanks:
        working = f"{tons(design.drop_tanks)} outside the hull at MCr0.001 a ton, and MCr0.01 for fittings"
        price = design.drop_tanks * ship_tables.DROP_TANK_MCR_PER_TON + ship_tables.DROP_TANK_FITTINGS_MCR
        yield Part("Drop tanks", "Drop tanks", working, mcr=price)
    if design.scoops and not design.small_craft:
        yield Part("Scoops", "Scoops", "MCr0.001 a ton of hull", mcr=design.tons * ship_tables.SCOOPS_MCR_PER_HULL_TON)
    if design.purifier:
        asked = fuel + design.drop_tanks if design.purifier == "yes" else design.purifier
        served = max(Fraction(asked), Fraction(ship_tables.LEAST_FUEL_PURIFIED))
        earliest = min(ship_tables.PURIFIERS)
        size, price = ship_tables.PURIFIERS[max(design.tech_level, earliest)]
        working = f"for {tons(served)} of fuel, at {tons(size)} and {mcr(price)} for each 1,000 t"
        units = served / ship_tables.PURIFIER_SERVES
        yield Part("Purifier", "Purifier", working, units * size, units * price, 0, earliest)


def sundries(design: Design) -> Iterator[Part]:
    if design.capacitors:
        each = ship_tables.CAPACITOR_MCR_PER_TON
        yield Part("Capacitors", "Capacitors", f"{mcr(each)} a ton", design.capacitors, each * design.capacitors)
    if design.other_tons or design.other_cost:
        yield Part("Other", "Other tons", "as stated", design.other_tons, design.other_cost)


@dataclass(frozen=True, slots=True)
class Component:
    system: System
    choice: Drive | Computer | None
    rating: Amount
    part: Part
    spare: bool = False

    @property
    def letter(self) -> str | None:
        """The letter of a Book 2 drive."""
        return self.choice if isinstance(self.choice, str) else None


def components(design: Design) -> Iterator[Component]:
    """The main units, then the spares in the design's order."""
    if design.bridge or not design.small_craft:
        yield _component(design, System.BRIDGE, None)
    for system in (*DRIVES, System.COMPUTER, *SCREENS):
        if choice := design.value(system):
            yield _component(design, system, choice, oversize_percent(design, system))
    for spare in design.spares:
        component = _component(design, spare.system, spare.choice)
        name = f"Spare {component.part.name[0].lower()}{component.part.name[1:]}"
        yield replace(component, spare=True, part=replace(component.part, name=name, label="Spares", ep=0))


def oversize_percent(design: Design, system: System) -> Amount:
    """The stated size of the main jump or maneuver drive, or 0."""
    percent: Amount = design.value(f"{system} drive %") if system in (System.JUMP, System.MANEUVER) else 0
    return percent


def usual_percent(system: System, rating: Amount) -> Amount:
    return ship_tables.jump_percent(rating) if system is System.JUMP else ship_tables.maneuver_percent(rating)


def _component(design: Design, system: System, choice: Drive | Computer | None, percent: Amount = 0) -> Component:
    if choice is None:
        return Component(system, None, 1, _bridge(design))
    if isinstance(choice, Computer):
        row = choice.row
        part = Part(f"Computer {choice}", system, "computer table", row.tons, row.mcr, row.ep, row.tech_level)
        return Component(system, choice, choice.model, part)
    if isinstance(choice, str):
        return Component(
            system, choice, ship_tables.lettered_rating(choice, design.tons), lettered_drive(system, choice)
        )
    if system in SCREENS:
        return Component(system, choice, choice, _screen(design, system, int(choice)))
    return Component(system, choice, choice, _percentage_drive(design, system, choice, percent))


def _bridge(design: Design) -> Part:
    if design.small_craft:
        size = max(Fraction(ship_tables.LEAST_SMALL_BRIDGE_TONS), design.tons * ship_tables.SMALL_BRIDGE_SHARE)
        working = "20% of the hull, at least 4 t, at MCr0.025 a ton"
        return Part("Bridge", "Bridge", working, size, size * ship_tables.SMALL_BRIDGE_MCR_PER_TON)
    size = max(Fraction(ship_tables.LEAST_BRIDGE_TONS), design.tons * ship_tables.BRIDGE_SHARE)
    working = "2% of the hull, at least 20 t; MCr0.005 a ton of hull"
    return Part("Bridge", "Bridge", working, size, design.tons * ship_tables.BRIDGE_MCR_PER_HULL_TON)


def _percentage_drive(design: Design, system: System, rating: Fraction, percent: Amount) -> Part:
    row = min(int(rating), ship_tables.TOP_DRIVE_NUMBER)
    price: Amount
    if system is System.POWER:
        percent, price, tech_level = (
            rating * ship_tables.PLANT_PERCENT[design.tech_level],
            ship_tables.PLANT_MCR_PER_TON,
            0,
        )
    elif system is System.JUMP:
        price, tech_level = ship_tables.JUMP_MCR_PER_TON, ship_tables.JUMP_TECH_LEVEL[row]
    else:
        price, tech_level = ship_tables.MANEUVER_MCR_PER_TON[row], ship_tables.MANEUVER_TECH_LEVEL[row]
    percent = percent or usual_percent(system, rating)
    size = design.tons * percent / 100
    working = f"{number(percent)}% of the hull{', at least 1 t' if size < 1 else ''}, at {mcr(price)} a ton"
    size = max(size, Fraction(ship_tables.LEAST_DRIVE_TONS))
    return Part(f"{_DRIVE_NAMES[system]} {number(rating)}", system, working, size, size * price, 0, tech_level)


def lettered_drive(system: System, letter: str) -> Part:
    n = LETTERS.index(letter) + 1
    size, price = {
        System.JUMP: (5 * n + 5, 10 * n),
        System.MANEUVER: (2 * n - 1, 4 * n),
        System.POWER: (3 * n + 1, 8 * n),
    }[system]
    tech_level = min(level for level, highest in ship_tables.HIGHEST_LETTER.items() if letter <= highest)
    return Part(f"{_DRIVE_NAMES[system]} {letter}", system, "Book 2 drive table", size, price, 0, tech_level)


def screen_ep(hull_tons: Amount, system: System, factor: Amount) -> Amount:
    if system is System.SCREEN:
        return ship_tables.MESON_SCREEN_EP_PER_FACTOR_AND_TON * factor * hull_tons
    return ship_tables.DAMPER_EP_PER_FACTOR * factor if system is System.DAMPER else 0


def _screen(design: Design, system: System, factor: int) -> Part:
    row, working = SCREEN_TABLES[system][factor], "screen table"
    if system is System.SCREEN:
        working += f"; {number(screen_ep(100, system, factor))} EP for each {tons(100)} of hull"
    ep = screen_ep(design.tons, system, factor)
    return Part(f"{system} {factor}", system, working, row.tons, row.mcr, ep, row.tech_level)


class Craft(NamedTuple):
    """What a carrier needs to know of a class that it carries."""

    name: str
    number: int
    tons: Fraction
    crew: int

    @property
    def small(self) -> bool:
        return self.tons < ship_tables.SMALL_CRAFT_UNDER


def hangar_parts(design: Design, craft: Sequence[Craft]) -> Iterator[Part]:
    dispersed = design.configuration == ship_tables.DISPERSED
    for each in craft:
        for_small_craft = SMALL_CRAFT_PERCENT if design.tons > ROOMY_OVER_TONS else 100
        percent = 100 if dispersed else for_small_craft if each.small else BIG_CRAFT_PERCENT
        size = each.number * each.tons * percent / 100
        price = "free on a dispersed structure" if dispersed else "at MCr0.002 a ton"
        working = f"{percent}% of {each.number:,} x {tons(each.tons)}, {price}"
        yield Part(
            f"Room for {each.number:,} {each.name}", "Carries", working, size, 0 if dispersed else size * MCR_PER_TON
        )
    if design.launch_tubes:
        largest = design.launch_tube_size or max(each.tons for each in craft)
        size = design.launch_tubes * TUBE_TONS_PER_CRAFT_TON * largest
        working = f"each {TUBE_TONS_PER_CRAFT_TON} x {tons(largest)}, at MCr0.002 a ton"
        yield Part(counted(design.launch_tubes, "launch tube"), "Launch tubes", working, size, size * MCR_PER_TON)
