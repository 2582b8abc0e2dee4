"""1982 rule 15: the eight positions of a side, the moves between them, and who may fire on whom."""

from itertools import pairwise
from typing import NamedTuple

from tcs.damage.slots import ENERGY, LASER, MESON, MISSILE, PARTICLE, bit
from tcs.fleet.scenario import CombatRules

POSITIONS = (
    "Safe area",
    "Approach 1",
    "Approach 2",
    "Approach 3",
    "Reserve",
    "Battle line",
    "Strafe line",
    "Enemy rear",
)
SAFE_AREA, RESERVE, BATTLE_LINE, STRAFE_LINE, ENEMY_REAR = 0, 4, 5, 6, 7
STRAFING_EDGE = 2
# What a player needs to know of each position, where the pages offer it or show it.
MEANINGS = {
    "Battle line": "It fires at the enemy's line, and is fired on. Each turn there uses a turn of its missiles.",
    "Reserve": "It waits behind the line. Only a breakthrough or an enemy in the rear can fire on it.",
    "Strafe line": (
        f"It is on its way round the enemy's line, and fires and is fired on meanwhile. It needs an agility "
        f"{STRAFING_EDGE} above the enemy fleet's."
    ),
    "Enemy rear": "It has strafed past the enemy's line. It can fire on the reserve, which can fire back.",
    "Safe area": (
        "It is out of the battle, four moves behind the reserve. Nothing can fire on it, but it does not save the "
        "fleet from an automatic defeat."
    ),
    **{
        f"Approach {step}": f"It is on step {step} of 3 from the safe area, and not yet in the battle."
        for step in "123"
    },
}
# A ship moves one step along a route, either way, as the sides form up.
ROUTES = {
    (0, 1, 2, 3, 4, 5): "Any ship.",
    (4, 6, 7): (
        "A ship whose agility is 2 above the enemy fleet's. It reaches 7 on its second turn at short range and its "
        "third at long, and returns the same way if it loses that edge."
    ),
}

_LONG_REACH = bit(MISSILE) | bit(LASER) | bit(PARTICLE)
_ANY = _LONG_REACH | bit(ENERGY) | bit(MESON)


class Fire(NamedTuple):
    meaning: str
    weapons: int = _ANY  # a set of slots
    to_hit: int = 0


FIRE = {
    "-": Fire("No fire", 0),
    "+": Fire("Any weapon"),
    "1": Fire("Missiles, lasers and particle accelerators only, at -2 to hit", _LONG_REACH, -2),
    "2": Fire("Any weapon, at -2 to hit", to_hit=-2),
    "3": Fire("Any weapon; if the strafer concentrates, only its two neighbours fire"),
    "4": Fire("Particle accelerators only", bit(PARTICLE)),
    "5": Fire("Missiles, lasers and particle accelerators only", _LONG_REACH),
}
# A row for each position of the firer, and a column for each position of the target.
FIRE_MATRIX = (
    "--------",
    "--------",
    "-------1",
    "-------2",
    "-------3",
    "---4-++3",
    "---4-++3",
    "---5+++3",
)
CONCENTRATED_FIRE = "+1 to hit, +1 more at short range, and -1 on damage, where a total under 2 reads as 2"


_WEAPONS = tuple(FIRE[key].weapons for row in FIRE_MATRIX for key in row)
_TO_HIT = tuple(FIRE[key].to_hit for row in FIRE_MATRIX for key in row)


def may_fire(firer: int, target: int, weapon: int) -> bool:
    """Whether a weapon in one position may fire on another position."""
    return _WEAPONS[8 * firer + target] & bit(weapon) != 0


def position_dm(firer: int, target: int) -> int:
    """The modifier to hit from one position to another."""
    return _TO_HIT[8 * firer + target]


def is_in_battle(position: int) -> bool:
    """Whether a hull there counts for fleet agility and against an automatic defeat."""
    return position >= RESERVE


def sets_the_pace(position: int, can_maneuver: bool, rules: CombatRules) -> bool:
    """Whether a hull is among those whose least agility is the fleet's."""
    return is_in_battle(position) and (can_maneuver or rules.cripples_slow_the_fleet)


def may_strafe(agility: int, enemy_fleet_agility: int, rules: CombatRules) -> bool:
    """Whether a hull is agile enough to strafe (1982 rule 15C)."""
    return rules.strafing and agility >= max(0, enemy_fleet_agility) + STRAFING_EDGE


def is_engaged(position: int) -> bool:
    """Whether a hull there is in the line or strafing, and so spends its missiles."""
    return position >= BATTLE_LINE


def fire(firer: int, target: int) -> Fire:
    """The matrix's entry for two positions."""
    return FIRE[FIRE_MATRIX[firer][target]]


def moves_from(position: int) -> list[int]:
    """The positions that are one step away."""
    steps = (pair for route in ROUTES for pair in pairwise(route) if position in pair)
    return sorted(other for pair in steps for other in pair if other != position)
