"""High Guard's combat tables, and their results. Every number is what two dice and their modifiers must reach."""

from enum import IntEnum
from typing import NamedTuple

from tcs.damage.slots import ENERGY, LASER, MESON, MISSILE, PARTICLE, REPULSOR, SAND

# A repair's throw, the engineers that each try takes, and the turns in reserve that wake a frozen watch.
REPAIR_NEEDS, ENGINEERS_FOR_A_TRY, TURNS_TO_WAKE = 9, 10, 2
SPINAL_FROM = 10  # the factor of a spinal mount A
LONG, SHORT = 0, 1
RANGES = ("long", "short")
SURFACE, RADIATION, INTERIOR = 0, 1, 2
NO_TABLE = -1
TABLE_NAMES = ("surface", "radiation", "interior")
DAMPER_BASE = 10
_PARTICLE_TO_HIT = (9, 8, 7, 7, 6, 6, 5, 5, 4)
_MESON_TO_HIT = (9, 9, 8, 7, 7, 7, 6, 6, 6)
_CONFIGURATION_BASES = (39, 35, 31, 23, 19, 27, 47, 15, 43)

# The total, and then the surface explosion, radiation and interior explosion tables.
_DAMAGE = """
     2 | Critical           | Critical   | Critical
     3 | Interior explosion | Crew-1     | Critical
     4 | Interior explosion | Computer-4 | Critical
     5 | Interior explosion | Crew-1     | Fuel tanks shattered
     6 | Maneuver-2         | Computer-3 | Computer-2
     7 | Fuel-3             | Crew-1     | Screen-3
     8 | Weapon-3           | Computer-2 | Jump-2
     9 | Maneuver-1         | Computer-2 | Power-2
    10 | Fuel-2             | Weapon-4   | Crew-1
    11 | Weapon-2           | Computer-2 | Computer-1
    12 | Maneuver-1         | Weapon-3   | Screen-2
    13 | Fuel-1             | Computer-1 | Jump-1
    14 | Weapon-1           | Weapon-2   | Power-1
    15 | Weapon-1           | Computer-1 | Computer-1
    16 | Fuel-1             | Weapon-2   | Screen-1
    17 | Weapon-1           | Weapon-1   | Jump-1
    18 | Weapon-1           | Weapon-1   | Power-1
    19 | Fuel-1             | Weapon-1   | Screen-1
    20 | Weapon-1           | Weapon-1   | Jump-1
    21 | Weapon-1           | Weapon-1   | Power-1
"""


class Harm(IntEnum):
    """A kind of result."""

    NOTHING = 0
    WEAPON = 1
    FUEL = 2
    MANEUVER = 3
    JUMP = 4
    POWER = 5
    COMPUTER = 6
    SCREEN = 7
    CREW = 8
    SHATTERED = 9
    ARMOR = 10  # 1982 rule 9's natural 2
    # These two call for another throw.
    INTERIOR_EXPLOSION = 11
    CRITICAL = 12
    # What a critical turns out to be.
    VAPORIZED = 13
    BRIDGE_OUT = 14
    COMPUTER_OUT = 15
    MANEUVER_OUT = 16
    SCREEN_OUT = 17
    JUMP_OUT = 18
    HANGARS_OUT = 19
    POWER_OUT = 20
    CREW_OUT = 21
    SPINAL_OUT = 22
    FIRE_CONTROL_OUT = 23
    WATCH_OUT = 24
    TROOPS_OUT = 25


HARMS = Harm.CRITICAL + 1  # how many kinds the damage tables can give
NUMBERED = tuple(Harm(value) for value in range(Harm.WEAPON, Harm.CREW + 1))
CRITICAL_NAMES = {
    Harm.VAPORIZED: "vaporized",
    Harm.BRIDGE_OUT: "bridge",
    Harm.COMPUTER_OUT: "computer",
    Harm.MANEUVER_OUT: "maneuver",
    Harm.SCREEN_OUT: "screen",
    Harm.JUMP_OUT: "jump",
    Harm.HANGARS_OUT: "hangars",
    Harm.POWER_OUT: "power plant",
    Harm.CREW_OUT: "crew",
    Harm.SPINAL_OUT: "spinal mount",
    Harm.FIRE_CONTROL_OUT: "fire control",
    Harm.WATCH_OUT: "frozen watch",
    Harm.TROOPS_OUT: "troops",
}
WORDS = {
    Harm.NOTHING: "No effect",
    **{harm: harm.name.capitalize() for harm in NUMBERED},
    Harm.SHATTERED: "Fuel tanks shattered",
    Harm.ARMOR: "Armor lost",
    Harm.INTERIOR_EXPLOSION: "Interior explosion",
    Harm.CRITICAL: "Critical",
    **{harm: f"Critical: {name}" for harm, name in CRITICAL_NAMES.items()},
}


class TableResult(NamedTuple):
    """One result, such as Weapon-2. One that has no number has a size of 0."""

    harm: Harm
    size: int

    def __str__(self) -> str:
        return f"{WORDS[self.harm]}-{self.size}" if self.size else WORDS[self.harm]


NO_EFFECT = TableResult(Harm.NOTHING, 0)


def is_critical(harm: Harm) -> bool:
    """Whether this is what a critical turned out to be."""
    return harm >= Harm.VAPORIZED


def _read(words: str) -> TableResult:
    name, _, size = words.strip().partition("-")
    return TableResult(next(harm for harm in Harm if WORDS[harm] == name), int(size or 0))


DAMAGE_ROWS = {
    int(total): tuple(map(_read, results))
    for total, *results in (line.split("|") for line in _DAMAGE.strip().splitlines())
}
LOWEST_TOTAL, HIGHEST_TOTAL = min(DAMAGE_ROWS), max(DAMAGE_ROWS)
_RESULTS = tuple(result for row in DAMAGE_ROWS.values() for result in row)

# Where there are two, one die decides: 1 to 3 is the first.
CRITICALS = {
    2: (Harm.VAPORIZED,),
    3: (Harm.BRIDGE_OUT,),
    4: (Harm.COMPUTER_OUT,),
    5: (Harm.MANEUVER_OUT,),
    6: (Harm.SCREEN_OUT,),
    7: (Harm.JUMP_OUT,),
    8: (Harm.HANGARS_OUT,),
    9: (Harm.POWER_OUT,),
    10: (Harm.CREW_OUT,),
    11: (Harm.SPINAL_OUT, Harm.FIRE_CONTROL_OUT),
    12: (Harm.WATCH_OUT, Harm.TROOPS_OUT),
}
_LOW_CRITICALS = tuple(row[0] for row in CRITICALS.values())
_HIGH_CRITICALS = tuple(row[-1] for row in CRITICALS.values())


def damage_result(table: int, total: int) -> TableResult:
    """What a damage table gives. A total under 2 reads as 2 (1982 rule 15C)."""
    if total > HIGHEST_TOTAL:
        return NO_EFFECT
    return _RESULTS[3 * (max(total, LOWEST_TOTAL) - LOWEST_TOTAL) + table]


def is_on_table(table: int, result: TableResult) -> bool:
    """Whether a damage table can give this result."""
    return any(row[table] == result for row in DAMAGE_ROWS.values())


def critical(dice: int, die: int) -> Harm:
    """What the critical table gives for two dice, and for the one more that some rows need."""
    return _LOW_CRITICALS[dice - 2] if die <= 3 else _HIGH_CRITICALS[dice - 2]


def to_hit(weapon: int, factor: int) -> int:
    """The number that a battery needs to hit."""
    if weapon == MISSILE:
        return 7 - (factor + 1) // 2
    if weapon == PARTICLE:
        return _PARTICLE_TO_HIT[factor - 1] if factor < SPINAL_FROM else 3 - (factor - SPINAL_FROM) // 5
    if weapon == MESON and factor < SPINAL_FROM:
        return _MESON_TO_HIT[factor - 1]
    if weapon == MESON:
        return 5 if factor <= 12 else 4
    return 8 - factor // 2


def reaches(weapon: int, range_: int) -> bool:
    """Whether a weapon may attack at this range."""
    return weapon != ENERGY or range_ == SHORT


def range_dm(weapon: int, range_: int) -> int:
    """The modifier to hit for the range."""
    if (weapon == MISSILE and range_ == SHORT) or (weapon == LASER and range_ == LONG):
        return -1
    return 2 if weapon == MESON and range_ == SHORT else 0


def size_dm(size: int) -> int:
    """The modifier to hit for a size code as a number: 0; 1 to A; B to K; L to P; Q and up."""
    if size < 11:
        return -1 if size else -2
    if size < 20:
        return 0
    return 1 if size < 24 else 2


def opposes(defence: int, weapon: int) -> bool:
    """Whether a kind of battery can be set against a hit by this weapon."""
    if weapon == MISSILE:
        return defence in (SAND, REPULSOR, LASER, ENERGY)
    return defence == SAND and weapon in (LASER, ENERGY)


def against_battery(weapon: int, factor: int, defence: int, defence_factor: int) -> int:
    """The number that a hit needs to get through a battery."""
    base = 6
    if weapon == MISSILE:
        base = 15 if defence == REPULSOR else 5
    return max(0, base + defence_factor - factor)


def against_damper(factor: int, damper: int) -> int:
    """The number that a nuclear missile needs to get through a damper."""
    return max(0, DAMPER_BASE + damper - factor)


def against_meson_screen(factor: int, screen: int) -> int:
    """The number that a meson gun needs to get through a screen."""
    return 16 - factor // 2 + (screen - 1) // 2 if factor < SPINAL_FROM else (28 + screen - factor) // 2


def against_configuration(factor: int, configuration: int) -> int:
    """The number that a meson gun needs to find a hull of this shape."""
    base = _CONFIGURATION_BASES[configuration - 1]
    if factor < SPINAL_FROM:
        return (base - factor) // 3
    return max(0, (base - 3 - factor) // 3) + (1 if configuration == 6 and factor <= 17 else 0)


def falls_on_spinal(weapon_hit: int) -> bool:
    """Whether a hull's weapon hit with this number is the spinal mount's: the 11th, 31st, 51st... (1982 rule 2)."""
    return weapon_hit % 20 == 11
