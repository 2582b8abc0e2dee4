"""The exact chances of one throw and of what one hit does, and their means as floats that can be compiled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod
from typing import Annotated, NamedTuple

from tcs.damage import shot
from tcs.damage.combat_tables import CRITICALS, HARMS, HIGHEST_TOTAL, NO_EFFECT, NO_TABLE, Harm, TableResult
from tcs.damage.hull_state import Readiness
from tcs.damage.shot import DamageThrow, Gun, Need
from tcs.fleet.scenario import CombatRules

TWO_DICE = {total: Fraction(6 - abs(total - 7), 36) for total in range(2, 13)}

Chances = Mapping[TableResult, Fraction]

_HIGHEST_NEED = 30
_TWO_DICE = tuple(float(TWO_DICE.get(total, 0)) for total in range(13))


class Throw(NamedTuple):
    """A throw to hit or to get through, as it is shown."""

    against: str
    needed: int  # on the bare dice
    chance: Fraction
    working: str


class Effect(NamedTuple):
    """What one hit that gets through does."""

    throws: tuple[DamageThrow, ...]
    each: int  # times that each is thrown
    criticals: int  # automatic ones
    expected: Chances  # the mean number of each result
    hurts: Fraction  # the chance of any effect at all


@cache
def reaching(needed: int, *, rethrows: bool) -> Fraction:
    """The chance that two dice reach a number."""
    if shot.is_thrown_higher(12, needed, rethrows):
        return TWO_DICE[12] * reaching(needed - shot.RETHROW_STEP, rethrows=True)
    return sum((chance for total, chance in TWO_DICE.items() if total >= needed), Fraction(0))


@cache
def working(need: Need) -> str:
    """A throw's number and its modifiers, as in "table 3, agility -6"."""
    modifiers = (f"{name.replace('_', ' ')} {dm:+}" for name, dm in need._asdict().items() if dm and name != "table")
    return ", ".join([f"table {need.table}", *modifiers])


def hit_throw(need: Need, target: Readiness, rules: CombatRules) -> Throw:
    """A throw to hit, with its chance."""
    chance = reaching(shot.least_to_hit(need, target, rules), rethrows=rules.rethrows)
    return Throw("hit", shot.bare_dice(need), chance, working(need))


def throw_through(against: str, need: Need, rules: CombatRules) -> Throw:
    """A throw to get through a defence, with its chance."""
    needed = shot.bare_dice(need)
    return Throw(against, needed, reaching(needed, rethrows=rules.rethrows), working(need))


def passive_throws(gun: Gun, target: Readiness, rules: CombatRules) -> list[Throw]:
    """The throws through each passive defence that a hit meets."""
    return [
        throw_through(name, shot.through_passive(gun, target, passive), rules)
        for passive, name in enumerate(shot.PASSIVE_NAMES)
        if shot.meets(gun, target, passive)
    ]


@cache
def distribution(throw: DamageThrow) -> Chances:
    """The chance of each of the table's own results, the likeliest first."""
    found: dict[TableResult, Fraction] = {}
    for dice, chance in TWO_DICE.items():
        shares: Chances = {shot.result_of(throw, dice): Fraction(1)}
        if shot.is_thrown_lower(throw, dice):
            shares = distribution(shot.with_less_armor(throw))
        for result, share in shares.items():
            found[result] = found.get(result, 0) + chance * share
    return dict(sorted(found.items(), key=lambda item: -item[1]))


@cache
def of_any_result(throw: DamageThrow) -> float:
    """The chance that a damage throw does anything."""
    return float(1 - distribution(throw).get(NO_EFFECT, 0))


@cache
def harm(throw: DamageThrow) -> Chances:
    """The chance of each result that takes effect, with each interior explosion thrown in its turn."""
    found: dict[TableResult, Fraction] = {}
    for result, chance in distribution(throw).items():
        shares = distribution(shot.INTERIOR_THROW) if result.harm == Harm.INTERIOR_EXPLOSION else {result: Fraction(1)}
        for final, share in shares.items():
            if final != NO_EFFECT:
                found[final] = found.get(final, 0) + chance * share
    return found


def effect(gun: Gun, target: Readiness, rules: CombatRules, *, is_close: bool = False) -> Effect:
    """What one hit that gets through does. `is_close` is for concentrated fire."""
    both = (shot.damage_throw(gun, target, which, is_close, rules) for which in (0, 1))
    return _effect(
        tuple(throw for throw in both if throw.table != NO_TABLE),
        shot.throws_on_each_table(gun, target),
        shot.automatic_criticals(gun, target),
        shot.chips_armor(gun, target, rules),
    )


@cache
def _effect(throws: tuple[DamageThrow, ...], each: int, criticals: int, chips_armor: bool) -> Effect:
    expected = {TableResult(Harm.CRITICAL, 0): Fraction(criticals)} if criticals else {}
    harmless = []
    for throw in throws:
        for result, chance in harm(throw).items():
            expected[result] = expected.get(result, 0) + each * chance
        harmless.append(_harmless_but_for_a_2(throw) if chips_armor else 1 - sum(harm(throw).values(), Fraction(0)))
    if chips_armor:
        expected[TableResult(Harm.ARMOR, 0)] = 1 - (1 - TWO_DICE[2]) ** (each * len(throws))
    hurts = Fraction(1) if criticals else 1 - prod(harmless, start=Fraction(1)) ** each
    return Effect(throws, each, criticals, expected, hurts)


def _harmless_but_for_a_2(throw: DamageThrow) -> Fraction:
    return sum((TWO_DICE[dice] for dice in range(3, 13) if shot.result_of(throw, dice) == NO_EFFECT), Fraction(0))


_REACHING = tuple(
    float(reaching(needed, rethrows=rethrows)) for rethrows in (False, True) for needed in range(_HIGHEST_NEED)
)


def share_of_criticals(*harms: Harm) -> float:
    """The chance that a critical turns out to be one of these."""
    return float(sum(TWO_DICE[dice] / len(row) for dice, row in CRITICALS.items() for harm in row if harm in harms))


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
