"""The results of the damage tables, as values. They become words only to be shown."""

from enum import IntEnum
from typing import NamedTuple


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
