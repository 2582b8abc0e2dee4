"""What makes a design computable. Whether it is legal is another matter."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.ships import tables
from tcs.ships.design import DRIVES, SCREENS, TURRET_SIZES, Computer, Design, System
from tcs.ships.digits import LETTERS
from tcs.ships.weapon_tables import BAYS, KINDS, SPINAL_MOUNTS, TURRETS, Weapon
from tcs.support.figures import counted, listed
from tcs.support.problems import Problem, raise_any

# It gives the choice under a workbook label, or None for a blank.
Choices = Callable[[str], Any]

_AMOUNTS = (
    *("Count", "Armor added", "Jump drive %", "Maneuver drive %", "Fuel", "Drop tanks", "Purifier", "Magazine"),
    *("Mixed turret count", "Capacitors", "Launch tubes", "Fighter squadrons", "Crew", "Staterooms", "Low berths"),
    *("Launch tube size", "Couches", "Emergency low berths", "Troops", "Robots", "Cargo", "Other tons", "Other cost"),
)


class Flaw(NamedTuple):
    """Something that keeps a design from being worked out."""

    label: str
    message: str
    fix: str


def guard(design: Design) -> None:
    """Raise InputError unless a design can be worked out."""
    found = flaws(design.value)
    raise_any(Problem(message, fix, design.cell(label), design.name) for label, message, fix in found)


def flaws(choice: Choices) -> Iterator[Flaw]:
    """Whatever keeps these choices from being worked out."""
    yield from _outside_the_tables(choice)
    for weapon in Weapon:
        yield from _armament_flaws(weapon, choice)
    yield from _unpaired(choice)


def _is_in_the_tables(system: System, chosen: object) -> bool:
    if system is System.COMPUTER:
        return isinstance(chosen, Computer) and str(chosen) in tables.COMPUTERS
    if system in SCREENS:
        return chosen in range(1, 10)
    if isinstance(chosen, int | Fraction):
        return chosen > 0 and (system is System.POWER or chosen.denominator == 1)
    return chosen is None if system is System.BRIDGE else chosen in tuple(LETTERS)


def _outside_the_tables(choice: Choices) -> Iterator[Flaw]:
    if choice("Tech level") not in tables.TECH_LEVELS:
        yield Flaw("Tech level", "High Guard does not design at this tech level.", "Use 7 to 15.")
    if choice("Configuration") not in tables.CONFIGURATIONS:
        yield Flaw("Configuration", "There is no such configuration.", "Use 1 to 9.")
    if choice("Tons") <= 0:
        yield Flaw("Tons", "It has no hull.", "Give the hull's tons, without drop tanks.")
    for label in _AMOUNTS:
        if isinstance(amount := choice(label), int | Fraction) and amount < 0:
            yield Flaw(label, f"{label} is negative.", "Use 0 or more.")
    for system in (*DRIVES, System.COMPUTER, *SCREENS):
        if choice(system) and not _is_in_the_tables(system, choice(system)):
            yield Flaw(system, f"There is no {system.lower()} {choice(system)}.", "Choose one from the tables.")
    if unknown := [spare for spare in choice("Spares") or () if not _is_in_the_tables(*spare)]:
        yield Flaw("Spares", f"There is no {listed(unknown, 'or')}.", "Choose from the tables.")
    if (spinal := choice("Spinal mount")) and spinal.letter not in SPINAL_MOUNTS.get(spinal.weapon, ()):
        yield Flaw("Spinal mount", f"There is no spinal {spinal}.", "Choose one from the tables.")
    if any((kind, "turret") not in TURRETS for kind in choice("Mixed turret") or ()):
        yield Flaw("Mixed turret", "Not all of these go in a turret.", "Choose from the tables.")


def _armament_flaws(weapon: Weapon, choice: Choices) -> Iterator[Flaw]:
    mount_label, count_label, batteries_label = (f"{weapon} {word}" for word in ("mount", "count", "batteries"))
    mount, count, batteries = choice(mount_label), choice(count_label), choice(batteries_label)
    if mount is None:
        if count or batteries:
            message = f"It has {count_label if count else batteries_label} {count or batteries} and no {mount_label}."
            yield Flaw(mount_label, message, "Choose the mount, or clear the number.")
        return
    batteries = count if batteries is None else batteries
    exists = (mount.kind, mount.housing) in TURRETS and mount.size in TURRET_SIZES
    if not (exists or (mount.housing == "bay" and (mount.kind, mount.size) in BAYS)) or KINDS[mount.kind] is not weapon:
        yield Flaw(mount_label, "There is no such mount.", "Choose one from the tables.")
    elif not count or count < 0:
        message = f"It has a {mount_label} and no {count_label}."
        yield Flaw(count_label, message, f"Type how many {mount.housing}s it has, or clear {mount_label}.")
    elif mount.housing == "bay" and batteries != count:
        message = f"Each bay is one battery, so {counted(count, 'bay')} cannot make {batteries:,}."
        yield Flaw(batteries_label, message, f"Type {count}, or clear the cell.")
    elif not 1 <= batteries <= count * mount.size:
        message = f"{counted(count * mount.size, 'weapon')} cannot make {batteries:,} batteries."
        yield Flaw(batteries_label, message, f"Type 1 to {count}, or clear the cell.")


def _unpaired(choice: Choices) -> Iterator[Flaw]:
    """The choices that mean nothing without another."""
    if choice("Mixed turret") and not choice("Mixed turret count"):
        yield Flaw("Mixed turret count", "It has a Mixed turret and a count of 0.", "Clear one or the other.")
    if choice("Mixed turret count") and not choice("Mixed turret"):
        message = "It has a Mixed turret count and no weapons for it."
        yield Flaw("Mixed turret", message, "List them, or clear the count.")
    for drive in (System.JUMP, System.MANEUVER):
        if choice(f"{drive} drive %") and (not choice(drive) or isinstance(choice(drive), str)):
            message = f"An oversize drive is priced at its rating, and {drive} has no number."
            yield Flaw(f"{drive} drive %", message, f"Type the number under {drive}, or clear this cell.")
    if choice("Launch tubes") and not (choice("Carries") or choice("Launch tube size")):
        message = "A launch tube is sized for the largest craft carried, and it carries none."
        yield Flaw("Launch tubes", message, "Fill in Carries or Launch tube size, or clear this cell.")
