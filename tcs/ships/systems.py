"""Drives, power plants, computers, screens and bridges. A spare is sized and priced like the main unit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from tcs.ships import tables
from tcs.ships.design import DRIVES, SCREENS, Computer, Design, Drive, System
from tcs.ships.digits import LETTERS
from tcs.ships.parts import Part
from tcs.support.figures import Amount, mcr, number, tons

_DRIVE_NAMES = {System.JUMP: "Jump drive", System.MANEUVER: "Maneuver drive", System.POWER: "Power plant"}
SCREEN_TABLES = {
    System.DAMPER: tables.NUCLEAR_DAMPERS,
    System.SCREEN: tables.MESON_SCREENS,
    System.GLOBE: tables.BLACK_GLOBES,
}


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
    return tables.jump_percent(rating) if system is System.JUMP else tables.maneuver_percent(rating)


def _component(design: Design, system: System, choice: Drive | Computer | None, percent: Amount = 0) -> Component:
    if choice is None:
        return Component(system, None, 1, _bridge(design))
    if isinstance(choice, Computer):
        row = choice.row
        part = Part(f"Computer {choice}", system, "computer table", row.tons, row.mcr, row.ep, row.tech_level)
        return Component(system, choice, choice.model, part)
    if isinstance(choice, str):
        return Component(system, choice, tables.lettered_rating(choice, design.tons), _lettered_drive(system, choice))
    if system in SCREENS:
        return Component(system, choice, choice, _screen(design, system, int(choice)))
    return Component(system, choice, choice, _percentage_drive(design, system, choice, percent))


def _bridge(design: Design) -> Part:
    if design.small_craft:
        size = max(Fraction(tables.LEAST_SMALL_BRIDGE_TONS), design.tons * tables.SMALL_BRIDGE_SHARE)
        working = "20% of the hull, at least 4 t, at MCr0.025 a ton"
        return Part("Bridge", "Bridge", working, size, size * tables.SMALL_BRIDGE_MCR_PER_TON)
    size = max(Fraction(tables.LEAST_BRIDGE_TONS), design.tons * tables.BRIDGE_SHARE)
    working = "2% of the hull, at least 20 t; MCr0.005 a ton of hull"
    return Part("Bridge", "Bridge", working, size, design.tons * tables.BRIDGE_MCR_PER_HULL_TON)


def _percentage_drive(design: Design, system: System, rating: Fraction, percent: Amount) -> Part:
    row = min(int(rating), tables.TOP_DRIVE_NUMBER)
    price: Amount
    if system is System.POWER:
        percent, price, tech_level = rating * tables.PLANT_PERCENT[design.tech_level], tables.PLANT_MCR_PER_TON, 0
    elif system is System.JUMP:
        price, tech_level = tables.JUMP_MCR_PER_TON, tables.JUMP_TECH_LEVEL[row]
    else:
        price, tech_level = tables.MANEUVER_MCR_PER_TON[row], tables.MANEUVER_TECH_LEVEL[row]
    percent = percent or usual_percent(system, rating)
    size = design.tons * percent / 100
    working = f"{number(percent)}% of the hull{', at least 1 t' if size < 1 else ''}, at {mcr(price)} a ton"
    size = max(size, Fraction(tables.LEAST_DRIVE_TONS))
    return Part(f"{_DRIVE_NAMES[system]} {number(rating)}", system, working, size, size * price, 0, tech_level)


def _lettered_drive(system: System, letter: str) -> Part:
    n = LETTERS.index(letter) + 1
    size, price = {
        System.JUMP: (5 * n + 5, 10 * n),
        System.MANEUVER: (2 * n - 1, 4 * n),
        System.POWER: (3 * n + 1, 8 * n),
    }[system]
    tech_level = min(level for level, highest in tables.HIGHEST_LETTER.items() if letter <= highest)
    return Part(f"{_DRIVE_NAMES[system]} {letter}", system, "Book 2 drive table", size, price, 0, tech_level)


def screen_ep(hull_tons: Amount, system: System, factor: Amount) -> Amount:
    if system is System.SCREEN:
        return tables.MESON_SCREEN_EP_PER_FACTOR_AND_TON * factor * hull_tons
    return tables.DAMPER_EP_PER_FACTOR * factor if system is System.DAMPER else 0


def _screen(design: Design, system: System, factor: int) -> Part:
    row, working = SCREEN_TABLES[system][factor], "screen table"
    if system is System.SCREEN:
        working += f"; {number(screen_ep(100, system, factor))} EP for each {tons(100)} of hull"
    ep = screen_ep(design.tons, system, factor)
    return Part(f"{system} {factor}", system, working, row.tons, row.mcr, ep, row.tech_level)
