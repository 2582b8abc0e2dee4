"""What one hit does on average, in floats that can be compiled. `chances` has the same figures exactly."""

from dataclasses import dataclass, field
from itertools import product
from typing import Annotated

from tcs.combat import chances, shot
from tcs.combat.results import HARMS, Harm, TableResult
from tcs.combat.shot import DamageThrow, Gun
from tcs.combat.state import Readiness
from tcs.combat.tables import CRITICALS, HIGHEST_TOTAL, NO_TABLE
from tcs.rules.scenario import CombatRules

_HIGHEST_NEED = 30
_REACHING = tuple(
    float(chances.reaching(needed, rethrows=rethrows)) for rethrows in (False, True) for needed in range(_HIGHEST_NEED)
)
_TWO_DICE = tuple(float(chances.TWO_DICE.get(total, 0)) for total in range(13))


def share_of_criticals(*harms: Harm) -> float:
    """The chance that a critical turns out to be one of these."""
    return float(
        sum(chances.TWO_DICE[dice] / len(row) for dice, row in CRITICALS.items() for harm in row if harm in harms)
    )


def _points(result: TableResult) -> int:
    return 1 if result.harm == Harm.WEAPON else max(1, result.size)


def _mean_points(throw: DamageThrow) -> list[float]:
    """By Harm, for one throw without its rethrows."""
    points = [0.0] * HARMS
    for dice in range(2, 13):
        result = shot.result_of(throw, dice)
        points[result.harm] += _TWO_DICE[dice] * _points(result)
    return points


INTERIOR_POINTS = tuple(_mean_points(shot.INTERIOR_THROW))
_LEAST_MODIFIER = -10
# Those of every throw, by its modifier, its table and whether it is on a fib computer.
_THROW_POINTS = tuple(
    points
    for modifier, table, on_fib in product(range(_LEAST_MODIFIER, HIGHEST_TOTAL + 1), range(3), (False, True))
    for points in _mean_points(DamageThrow(table, 0, modifier, False, on_fib))
)


@dataclass(slots=True)
class MeanHit:
    through: float = 0.0  # the chance that it passes the passive defences
    # If it does, by Harm: a result counts for its size, as Fuel-3 does for three, but any weapon result for one.
    points: Annotated[list[float], HARMS] = field(default_factory=lambda: [0.0] * HARMS)


def chance(needed: int, rules: CombatRules) -> float:
    """The chance that two dice reach a number."""
    place = min(max(needed, 0), _HIGHEST_NEED - 1)
    return _REACHING[_HIGHEST_NEED + place if rules.rethrows else place]


def profile_of(target: Readiness) -> int:
    """A number that is the same for any two targets on which every hit does the same."""
    screens = target.screen * 16 + target.damper
    hull = (target.size * 16 + target.configuration) * 256 + target.armor
    return ((hull * 256 + screens) * 16 + target.computer) * 2 + int(target.is_fib) + 1


def _add_throws(throw: DamageThrow, times: int, mean: MeanHit) -> None:
    reached = float(times)
    while True:
        modifier = min(throw.armor + throw.other, HIGHEST_TOTAL) - _LEAST_MODIFIER
        row = (6 * modifier + 2 * throw.table + throw.on_fib) * HARMS
        for harm in range(HARMS):
            mean.points[harm] += reached * _THROW_POINTS[row + harm]
        if not shot.is_thrown_lower(throw, 2):
            return
        throw, reached = shot.with_less_armor(throw), reached * _TWO_DICE[2]


def work_out(gun: Gun, target: Readiness, rules: CombatRules, mean: MeanHit) -> None:
    """Fill in what one hit by this gun does to this target."""
    for harm in range(HARMS):
        mean.points[harm] = 0.0
    mean.points[Harm.CRITICAL.value] = shot.automatic_criticals(gun, target)
    each, throws = shot.throws_on_each_table(gun, target), 0
    for which in range(2):
        throw = shot.damage_throw(gun, target, which, False, rules)
        if throw.table != NO_TABLE:
            _add_throws(throw, each, mean)
            throws += each
    if shot.chips_armor(gun, target, rules):
        mean.points[Harm.ARMOR.value] = min(1.0, throws * _TWO_DICE[2])
    mean.through = 1.0
    for passive in range(3):
        if shot.meets(gun, target, passive):
            mean.through *= chance(shot.bare_dice(shot.through_passive(gun, target, passive)), rules)
