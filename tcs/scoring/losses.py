"""Step D: what a functional hull has lost, line by line."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from tcs.combat.damage import ARMOR, SPINAL, Damage, components_now, rating_text
from tcs.scoring import tables
from tcs.scoring.tables import Kept
from tcs.ships.design import Computer, System
from tcs.ships.ship import Ship
from tcs.ships.systems import Component
from tcs.support.figures import Amount, mcr, number, tons

_TABLE_OF = {
    System.MANEUVER: "1",
    System.JUMP: "2",
    System.POWER: "3",
    System.DAMPER: "7",
    System.SCREEN: "7",
    System.GLOBE: "7",
}
_ORDER = list(tables.TITLES)


class Line(NamedTuple):
    table: str
    lost: Amount
    working: str
    extension: bool = False


def step_d(ship: Ship, damage: Damage) -> tuple[Line, ...]:
    lines = [
        component_line(component, now) for component, now in components_now(ship, damage) if now < component.rating
    ]
    lines += [*_hull_lines(ship, damage), *_weapon_lines(ship, damage)]
    return tuple(sorted(lines, key=lambda line: _ORDER.index(line.table)))


def _line(table: str, sum_: str, lost: Amount, *, extension: bool = False) -> Line:
    return Line(table, lost, f"{sum_}, loses {number(lost)}", extension)


def _kept_line(table: str, change: str, kept: Kept, price: Amount) -> Line:
    return _line(
        table, f"{change}: keeps {kept.text} of {mcr(price)}", price * (1 - kept.share), extension=kept.extension
    )


def component_line(component: Component, now: Amount) -> Line:
    """The loss on a drive, plant, computer or screen that is down to this rating."""
    name = f"Spare {component.system.lower()}" if component.spare else component.system
    if isinstance(component.choice, Computer):
        worn = component.choice._replace(model=int(now))
        worth = worn.row.mcr if now else 0
        change = f"{name} {component.choice} to {worn if now else 0}"
        return _line(
            "11",
            f"{change}: {mcr(component.part.mcr)} less {mcr(worth)}",
            component.part.mcr - worth,
            extension=not now,
        )
    change = f"{name} {number(component.rating)} to {rating_text(component.system, now)}"
    return _kept_line(
        _TABLE_OF[component.system],
        change,
        tables.system_kept(component.system, component.rating, now),
        component.part.mcr,
    )


def _hull_lines(ship: Ship, damage: Damage) -> Iterator[Line]:
    if (armor := int(damage.now.get(ARMOR, ship.armor))) < ship.armor:
        kept = tables.armor_kept(ship.armor, armor)
        yield _kept_line("4", f"Armor {ship.armor} to {armor}", kept, ship.price_of("Armor added"))
    if share := damage.fuel_lost_percent:
        lost = ship.fuel * Fraction(share, 100) * tables.MCR_PER_FUEL_TON
        yield _line("5", f"Fuel: {number(share)}% of {tons(ship.fuel)} at {mcr(tables.MCR_PER_FUEL_TON)} a ton", lost)
    if dead := damage.crew_lost:
        yield _line("10", f"Crew: {dead:,} at {mcr(tables.MCR_PER_CREW)} each", dead * tables.MCR_PER_CREW)
    if damage.tanks_lost:
        sum_ = f"Drop tanks: {tons(ship.design.drop_tanks)} and their fittings"
        yield _line("tanks", sum_, ship.price_of("Drop tanks"), extension=True)


def _weapon_lines(ship: Ship, damage: Damage) -> Iterator[Line]:
    spinal = ship.design.spinal_mount
    if spinal and (now := int(damage.now.get(SPINAL, spinal.factor))) < spinal.factor:
        kept = tables.spinal_kept(spinal.weapon, spinal.factor, now)
        yield _kept_line("6", f"Spinal {spinal} to {rating_text(SPINAL, now)}", kept, spinal.row.mcr)
    to_place = dict(damage.batteries_lost)
    turrets, turret_sums, bays, bay_sums = Fraction(0), [], 0, []
    for group in ship.batteries:
        if group.housing == "spinal" or not (lost := min(group.count, to_place.get(group.weapon, 0))):
            continue
        to_place[group.weapon] -= lost
        if group.housing == "bay":
            bays += lost
            bay_sums.append(f"{lost:,} {group.weapon.lower()}")
        else:
            turrets += lost * group.turrets_each
            turret_sums.append(
                f"{lost:,} {group.weapon.lower()} {'battery' if lost == 1 else 'batteries'} of {group.turrets_each}"
            )
    if turret_sums:
        whole = int(turrets)
        rounded = "" if whole == turrets else ", rounded down"
        sum_ = f"Turrets: {' + '.join(turret_sums)} = {whole:,}{rounded}, at {mcr(tables.MCR_PER_TURRET)} each"
        yield _line("8", sum_, whole * tables.MCR_PER_TURRET, extension=bool(rounded))
    if bays:
        yield _line("9", f"Bays: {' + '.join(bay_sums)}, at {mcr(tables.MCR_PER_BAY)} each", bays * tables.MCR_PER_BAY)
