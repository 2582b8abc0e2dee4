"""The 1982 loss tables, how they are read where they stop short, and so step D: what a functional hull has lost."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from tcs.damage.hull_damage import ARMOR, SPINAL, Damage, components_now, rating_text
from tcs.fleet.design import Computer, System
from tcs.fleet.parts import Component
from tcs.fleet.ship import Ship
from tcs.fleet.ship_tables import COMPUTERS, DIGITS
from tcs.fleet.weapon_tables import Weapon
from tcs.support.figures import Amount, mcr, number, tons

TITLES = {
    "1": "Maneuver drive",
    "2": "Jump drive",
    "3": "Power plant",
    "4": "Armor",
    "5": "Fuel",
    "6": "Spinal mount",
    "7": "Screens",
    "8": "Turrets",
    "9": "Bays",
    "10": "Crew",
    "11": "Computer",
    "tanks": "Drop tanks",
}
MCR_PER_FUEL_TON = Fraction("0.025")
MCR_PER_TURRET = 3
MCR_PER_BAY = 50
MCR_PER_CREW = 1

_TABLE_OF = {
    System.MANEUVER: "1",
    System.JUMP: "2",
    System.POWER: "3",
    System.DAMPER: "7",
    System.SCREEN: "7",
    System.GLOBE: "7",
}
_ORDER = list(TITLES)


def computer_prices(suffix: str) -> str:
    """The MCr of each model from 1 up, plain or "fib" or "bis", for working table 11 on paper."""
    return ", ".join(str(row.mcr) for model, row in COMPUTERS.items() if model[1:] == suffix)


class LossTable(NamedTuple):
    """Percent kept: a column for each installed rating and a row for each rating now. None is a dash."""

    installed: tuple[str, ...]
    rows: dict[str, tuple[int | None, ...]]

    def cell(self, installed: str, row: str) -> int | None:
        if installed in self.installed and row in self.rows:
            return self.rows[row][self.installed.index(installed)]
        return None


def _loss_table(text: str) -> LossTable:
    header, *rows = (line.split() for line in text.strip().splitlines())
    return LossTable(tuple(header[1:]), {row[0]: tuple(None if c == "-" else int(c) for c in row[1:]) for row in rows})


MANEUVER = _loss_table("""
    now   6   5   4   3   2   1   0
     6  100   -   -   -   -   -   -
     5   80 100   -   -   -   -   -
     4   60  80 100   -   -   -   -
     3   40  60  70 100   -   -   -
     2   20  40  45  60 100   -   -
     1   20  20  20  25  40 100   -
     0    0   0   0   0   0  20 100
    -1    -   -   -   -   -   0   0
""")
JUMP = _loss_table("""
    now   4   3   2   1   0
     4  100   -   -   -   -
     3   80 100   -   -   -
     2   60  75 100   -   -
     1   40  50  60 100   -
     0    0   0  10  20 100
    -1    -   -   0   0   0
""")
PARTICLE = _loss_table("""
    now   A   B   C   D   E   F   J   K   L   M   Q   R
    A-C 100 100 100  50  50  50  25  25  20  25  20  10
    D-F   -   -   - 100 100 100  50  50  50  50  40  40
    J-L   -   -   -   -   -   - 100 100 100  75  60  60
     M    -   -   -   -   -   -   -   -   - 100  75  80
    Q-R   -   -   -   -   -   -   -   -   -   - 100 100
""")
MESON = _loss_table("""
    now   A   B   C   D   E   F   K   L   P
     P    -   -   -   -   -   -   -   -   -
    K-L   -   -   -   -   -   - 100 100  75
    D-F   -   -   - 100 100 100  70  70  50
    A-C 100 100 100  50  50  50  40  40  25
""")
DAMPER = _loss_table("""
    now   3   2   1
     3  100   -   -
     2   60 100   -
     1   20  40 100
""")
SCREEN = _loss_table("""
    now   3   2   1
     3  100   -   -
     2   50 100   -
     1   20  50 100
""")
SPINAL_TABLES = {Weapon.PARTICLE: PARTICLE, Weapon.MESON: MESON}
_BY_SYSTEM = {System.MANEUVER: MANEUVER, System.JUMP: JUMP, System.DAMPER: DAMPER, System.SCREEN: SCREEN}


class Kept(NamedTuple):
    share: Fraction
    text: str
    extension: bool = False  # the project's reading, and no printed cell or formula


def _percent(kept: int, *, extension: bool = False) -> Kept:
    return Kept(Fraction(kept, 100), f"{kept}%", extension)


def _ratio(top: Amount, bottom: Amount, *, extension: bool) -> Kept:
    return Kept(Fraction(top, bottom), f"{number(top)}/{number(bottom)}", extension)


def system_kept(system: System, installed: Amount, now: Amount) -> Kept:
    """Tables 1, 2, 3 and 7."""
    if system is System.POWER:
        return _ratio(max(now, 0), installed, extension=False)
    if system in _BY_SYSTEM and (printed := _BY_SYSTEM[system].cell(str(installed), str(now))) is not None:
        return _percent(printed)
    if now <= 0:
        return _percent(0, extension=True)
    if system is System.JUMP:
        return _ratio(now + 1, installed + 1, extension=True)
    return _ratio(now, installed, extension=True)


def armor_kept(installed: int, now: int) -> Kept:
    """Table 4, for damaged armor only."""
    if now < 2:
        return _percent(0, extension=True)
    return Kept(Fraction(now - 2, installed), f"({now} - 2)/{installed}")


def spinal_kept(weapon: Weapon, installed: int, now: int) -> Kept:
    """Table 6. A letter that the table lacks is read as the nearest listed letter below it."""
    if now <= 9:
        return _percent(0, extension=True)
    table = SPINAL_TABLES[weapon]
    column, current = (max(letter for letter in table.installed if letter <= DIGITS[n]) for n in (installed, now))
    printed = table.cell(column, next(row for row in table.rows if row[0] <= current <= row[-1]))
    as_printed = printed is not None and (column, current) == (DIGITS[installed], DIGITS[now])
    return _percent(100 if printed is None else printed, extension=not as_printed)


class LossLine(NamedTuple):
    table: str
    lost: Amount
    working: str
    extension: bool = False


def step_d(ship: Ship, damage: Damage) -> tuple[LossLine, ...]:
    lines = [
        component_line(component, now) for component, now in components_now(ship, damage) if now < component.rating
    ]
    lines += [*_hull_lines(ship, damage), *_weapon_lines(ship, damage)]
    return tuple(sorted(lines, key=lambda line: _ORDER.index(line.table)))


def _line(table: str, sum_: str, lost: Amount, *, extension: bool = False) -> LossLine:
    return LossLine(table, lost, f"{sum_}, loses {number(lost)}", extension)


def _kept_line(table: str, change: str, kept: Kept, price: Amount) -> LossLine:
    return _line(
        table, f"{change}: keeps {kept.text} of {mcr(price)}", price * (1 - kept.share), extension=kept.extension
    )


def component_line(component: Component, now: Amount) -> LossLine:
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
        system_kept(component.system, component.rating, now),
        component.part.mcr,
    )


def _hull_lines(ship: Ship, damage: Damage) -> Iterator[LossLine]:
    if (armor := int(damage.now.get(ARMOR, ship.armor))) < ship.armor:
        kept = armor_kept(ship.armor, armor)
        yield _kept_line("4", f"Armor {ship.armor} to {armor}", kept, ship.price_of("Armor added"))
    if share := damage.fuel_lost_percent:
        lost = ship.fuel * Fraction(share, 100) * MCR_PER_FUEL_TON
        yield _line("5", f"Fuel: {number(share)}% of {tons(ship.fuel)} at {mcr(MCR_PER_FUEL_TON)} a ton", lost)
    if dead := damage.crew_lost:
        yield _line("10", f"Crew: {dead:,} at {mcr(MCR_PER_CREW)} each", dead * MCR_PER_CREW)
    if damage.tanks_lost:
        sum_ = f"Drop tanks: {tons(ship.design.drop_tanks)} and their fittings"
        yield _line("tanks", sum_, ship.price_of("Drop tanks"), extension=True)


def _weapon_lines(ship: Ship, damage: Damage) -> Iterator[LossLine]:
    spinal = ship.design.spinal_mount
    if spinal and (now := int(damage.now.get(SPINAL, spinal.factor))) < spinal.factor:
        kept = spinal_kept(spinal.weapon, spinal.factor, now)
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
        sum_ = f"Turrets: {' + '.join(turret_sums)} = {whole:,}{rounded}, at {mcr(MCR_PER_TURRET)} each"
        yield _line("8", sum_, whole * MCR_PER_TURRET, extension=bool(rounded))
    if bays:
        yield _line("9", f"Bays: {' + '.join(bay_sums)}, at {mcr(MCR_PER_BAY)} each", bays * MCR_PER_BAY)
