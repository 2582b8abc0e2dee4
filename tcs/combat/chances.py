"""The exact chances of one throw, and of what one hit does."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from math import prod
from typing import NamedTuple

from tcs.combat import shot
from tcs.combat.results import NO_EFFECT, Harm, TableResult
from tcs.combat.shot import DamageThrow, Gun, Need
from tcs.combat.state import Readiness
from tcs.combat.tables import NO_TABLE
from tcs.rules.scenario import CombatRules

TWO_DICE = {total: Fraction(6 - abs(total - 7), 36) for total in range(2, 13)}

Chances = Mapping[TableResult, Fraction]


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
