"""1982 rule 15: the eight positions of a side, the moves between them, and who may fire on whom."""

from itertools import pairwise
from typing import NamedTuple

from tcs.ships.weapon_tables import Weapon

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
SAFE_AREA, RESERVE, BATTLE_LINE, ENEMY_REAR = 0, 4, 5, 7
# A ship moves one step along a route, either way, as the sides form up.
ROUTES = {
    (0, 1, 2, 3, 4, 5): "Any ship.",
    (4, 6, 7): (
        "A ship whose agility is 2 above the enemy fleet's. It reaches 7 on its second turn at short range and its "
        "third at long, and returns the same way if it loses that edge."
    ),
}

_ANY = frozenset(weapon for weapon in Weapon if weapon.offensive)
_LONG_REACH = frozenset((Weapon.MISSILE, Weapon.LASER, Weapon.PARTICLE))


class Fire(NamedTuple):
    meaning: str
    weapons: frozenset[Weapon] = _ANY
    to_hit: int = 0


FIRE = {
    "-": Fire("No fire", frozenset()),
    "+": Fire("Any weapon"),
    "1": Fire("Missiles, lasers and particle accelerators only, at -2 to hit", _LONG_REACH, -2),
    "2": Fire("Any weapon, at -2 to hit", to_hit=-2),
    "3": Fire("Any weapon; if the strafer concentrates, only its two neighbours fire"),
    "4": Fire("Particle accelerators only", frozenset((Weapon.PARTICLE,))),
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


def fire(firer: int, target: int) -> Fire:
    return FIRE[FIRE_MATRIX[firer][target]]


def moves_from(position: int) -> list[int]:
    steps = (pair for route in ROUTES for pair in pairwise(route) if position in pair)
    return sorted(other for pair in steps for other in pair if other != position)
