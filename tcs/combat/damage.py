"""A hull's state as the Damage sheet shows it, and whether its class could have taken that damage."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tcs.combat.state import HullState
from tcs.ships.design import DRIVES, System
from tcs.ships.digits import digit
from tcs.ships.ship import Ship
from tcs.ships.systems import Component
from tcs.ships.weapon_tables import Weapon
from tcs.support.figures import Amount, counted, number

DESTROYED = -1  # the rating of a drive that was hit again at 0
ARMOR, SPINAL = "Armor", "Spinal mount"
# What a hull has a rating of, in the order of the Damage sheet.
RATED = (
    System.MANEUVER,
    System.JUMP,
    System.POWER,
    ARMOR,
    System.COMPUTER,
    SPINAL,
    System.DAMPER,
    System.SCREEN,
    System.GLOBE,
)
STATUSES = ("abandoned", "vaporized", "no life support")

# A class's name and the hull's number, from 1.
HullId = tuple[str, int]


@dataclass(frozen=True, eq=False)
class Damage:
    """Whatever is left out is undamaged."""

    status: str | None = None
    now: Mapping[str, Amount] = field(default_factory=dict)  # by the names in RATED
    spares: Mapping[int, Amount] = field(default_factory=dict)  # by their place in Ship.spares
    fuel_lost_percent: Amount = 0
    crew_lost: int = 0
    bridges_lost: int = 0
    batteries_lost: Mapping[Weapon, int] = field(default_factory=dict)
    tanks_lost: bool = False
    hangars_lost: bool = False
    # The state of play, which costs nothing.
    factors: Mapping[Weapon, int] = field(default_factory=dict)
    fire_control_out: bool = False
    crew_hits: int | None = None  # None: as the head count shows
    weapon_hits: int = 0
    missile_turns_used: int = 0
    # What only a hit log knows.
    played: HullState | None = None
    position: int | None = None  # the Damage sheet says only whether it is in the safe area
    missiles_ran_out_on: int | None = None  # that turn


UNDAMAGED = Damage()
FleetDamage = Mapping[HullId, Damage]


def installed(ship: Ship, rated: str) -> Amount:
    if rated == ARMOR:
        return ship.armor
    if rated == SPINAL:
        return ship.design.spinal_mount.factor if ship.design.spinal_mount else 0
    return ship.rating(System(rated))


def rating_now(ship: Ship, damage: Damage, rated: str) -> Amount:
    """Of the main unit."""
    return damage.now[rated] if rated in damage.now else installed(ship, rated)


def components_now(ship: Ship, damage: Damage) -> Iterator[tuple[Component, Amount]]:
    """Every rated unit, spares too, with its rating now."""
    for system, component in ship.main.items():
        if system is not System.BRIDGE:
            yield component, damage.now.get(system, component.rating)
    for place, component in enumerate(ship.spares):
        yield component, damage.spares.get(place, component.rating)


def best_now(ship: Ship, damage: Damage, system: System) -> Amount:
    """The rating of the best working unit."""
    return max(
        (now for component, now in components_now(ship, damage) if component.system is system and now > 0), default=0
    )


def batteries_fitted(ship: Ship, weapon: Weapon) -> int:
    """Turret and bay batteries. A spinal mount is not counted."""
    return sum(group.count for group in ship.batteries if group.weapon is weapon and group.housing != "spinal")


def rating_text(rated: str, value: Amount) -> str:
    if value < 0:
        return "destroyed"
    return digit(int(value)) if rated == SPINAL else number(value, 8)


def impossibilities(ship: Ship, damage: Damage) -> Iterator[tuple[str, str, str]]:
    """The label, fault and cure of each entry that the class could not have suffered."""
    for rated, now in damage.now.items():
        yield from _impossible_rating(rated, rated, rated.lower(), installed(ship, rated), now)
    for place, now in damage.spares.items():
        component = ship.spares[place]
        yield from _impossible_rating(
            "Spares", component.system, f"spare {component.system.lower()}", component.rating, now
        )
    for weapon, factor in damage.factors.items():
        fitted = ship.battery(weapon)
        yield from _impossible_rating(
            f"{weapon} factor", "", f"{weapon.lower()} battery", fitted.factor if fitted else 0, factor
        )
    for weapon, lost in damage.batteries_lost.items():
        label, spinal = f"{weapon} batteries lost", ship.design.spinal_mount
        if lost and spinal and spinal.weapon is weapon and not batteries_fitted(ship, weapon):
            yield (
                label,
                "A spinal mount is not counted among the batteries lost.",
                "Enter its letter now under Spinal mount.",
            )
        else:
            yield from _too_many(label, lost, batteries_fitted(ship, weapon), f"{weapon.lower()} batteries")
    yield from _too_many("Crew lost", damage.crew_lost, ship.crew.aboard, "crew (troops are not crew)")
    yield from _too_many("Bridges lost", damage.bridges_lost, ship.bridges, "bridges")
    if not 0 <= damage.fuel_lost_percent <= 100:
        yield "Fuel lost %", f"{number(damage.fuel_lost_percent)}% of its fuel cannot be lost.", "Enter 0 to 100."
    for label, lost_any, has, what in (
        ("Fuel lost %", damage.fuel_lost_percent, ship.fuel, "fuel"),
        ("Tanks lost", damage.tanks_lost, ship.design.drop_tanks, "drop tanks"),
        ("Hangars lost", damage.hangars_lost, ship.craft, "hangars"),
    ):
        if lost_any and not has:
            yield label, f"The class has no {what}.", "Clear the cell."


def _impossible_rating(
    label: str, rated: str, name: str, fitted: Amount, now: Amount
) -> Iterator[tuple[str, str, str]]:
    if not fitted:
        if now:
            yield label, f"The class has no {name}.", "Clear the cell."
    elif now > fitted:
        was, is_now = rating_text(rated, fitted), rating_text(rated, now)
        yield label, f"Its {name} was built at {was} and cannot be {is_now} now.", f"Enter what is left: {was} or less."
    elif now < 0 and (now != -1 or rated not in DRIVES):
        yield label, f"Its {name} cannot be {number(now)}.", "Enter 0 for one that is knocked out."
    elif now.denominator != 1 and rated != System.POWER:
        yield label, f"Its {name} cannot be {number(now)}.", "Enter a whole number."


def _too_many(label: str, lost: int, aboard: int, what: str) -> Iterator[tuple[str, str, str]]:
    if lost > aboard:
        fix = f"Enter {aboard:,} or fewer." if aboard else "Clear the cell."
        yield label, f"{counted(lost, 'is', 'are')} entered as lost, and the class has {aboard or 'no'} {what}.", fix
