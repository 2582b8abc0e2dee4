"""What a ship can do with drop tanks attached, or with a load in tow."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from tcs.ships import tables
from tcs.ships.design import System
from tcs.ships.parts import Part
from tcs.ships.ship import Ship
from tcs.ships.systems import Component
from tcs.support.figures import Amount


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
        rating = tables.lettered_rating(component.letter, tonnage)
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
        return max(hull for hull in tables.LETTERED_DRIVES if tables.lettered_rating(component.letter, hull) >= g)
    if system is System.POWER:
        return component.rating * ship.tons / g
    return Fraction(100 * component.part.tons, tables.maneuver_percent(g))


def jump_is_oversize(ship: Ship) -> bool:
    """Whether the jump number is above the tech level's limit only so as to carry the drop tanks."""
    limit = tables.jump_limit(ship.design.tech_level)
    return (
        bool(ship.design.drop_tanks)
        and not isinstance(ship.design.jump, str)
        and 0 < limit < ship.jump
        and with_tanks(ship).jump_drive <= limit
    )


def usable_jump(ship: Ship) -> int:
    """The longest jump that the drive may make, which the computer must support."""
    if jump_is_oversize(ship):
        return tables.jump_limit(ship.design.tech_level)
    return min(ship.jump, tables.TOP_DRIVE_NUMBER)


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
