"""The systems that a result can fall on, as numbers. They index a hull's lists."""

from tcs.fleet.design import System
from tcs.fleet.weapon_tables import WEAPON_ORDER

# Where the level spread leaves a choice open, the first of these is taken. Energy is shared out in this order too.
SPINAL, MISSILE, LASER, ENERGY, PARTICLE, MESON, SAND, REPULSOR = range(8)
SCREEN, DAMPER, GLOBE = range(8, 11)
JUMP, MANEUVER, POWER, COMPUTER = range(11, 15)
COUNT = 15
NO_SLOT = -1

WEAPONS, SCREENS = range(SPINAL, REPULSOR + 1), range(SCREEN, GLOBE + 1)
# Each slot's workbook label.
NAMES: tuple[str, ...] = (
    "Spinal mount",
    *WEAPON_ORDER,
    *(System.SCREEN, System.DAMPER, System.GLOBE),
    *(System.JUMP, System.MANEUVER, System.POWER, System.COMPUTER),
)


def is_offensive(slot: int) -> bool:
    """Whether a slot holds a weapon that attacks."""
    return slot <= MESON


def bit(slot: int) -> int:
    """A slot's place in a set of slots that is held as one number."""
    return 1 << slot
