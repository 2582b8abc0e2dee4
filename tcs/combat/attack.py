"""One battery's fire on one ship: the throws needed, and what a hit does."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from math import prod
from typing import NamedTuple

from tcs.combat import dice, tables
from tcs.combat.dice import Chances, DamageThrow
from tcs.combat.tables import CRITICAL, INTERIOR, RADIATION, SPINAL_FROM, SURFACE
from tcs.rules.scenario import CombatRules
from tcs.ships.digits import digit
from tcs.ships.weapon_tables import KINDS, Weapon

ARMOR_LOST = "Armor lost"


class Gun(NamedTuple):
    kind: str  # a key of KINDS
    factor: int
    major: bool = False  # a bay or a spinal mount
    nuclear: bool = False

    @property
    def weapon(self) -> Weapon:
        return KINDS[self.kind]

    def __str__(self) -> str:
        warhead = ("nuclear " if self.nuclear else "ordinary ") * (self.weapon is Weapon.MISSILE)
        return f"{warhead}{self.kind}{' laser' * (self.weapon is Weapon.LASER)} {digit(self.factor)}"


class Target(NamedTuple):
    size: int  # its code as a number
    agility: int = 0
    computer: int = 0
    configuration: int = 5
    armor: int = 0
    screen: int = 0
    damper: int = 0
    fib: bool = False
    defences: tuple[tuple[Weapon, int], ...] = ()  # one battery of each that opposes the hit, and its factor


class Throw(NamedTuple):
    against: str
    needed: int  # on the bare dice
    chance: Fraction
    working: str


def _throw(
    against: str, base: int, modifiers: dict[str, int], rules: CombatRules, *, twelve_hits: bool = False
) -> Throw:
    needed = base - sum(modifiers.values())
    working = ", ".join([f"table {base}", *(f"{name} {dm:+}" for name, dm in modifiers.items() if dm)])
    return Throw(
        against, needed, dice.reaching(min(needed, 12) if twelve_hits else needed, rethrows=rules.rethrows), working
    )


def hit_throw(
    gun: Gun, computer: int, target: Target, range_: str, rules: CombatRules, others: dict[str, int]
) -> Throw | None:
    """None where the weapon may not attack at that range. `others` are further modifiers to the dice, by name."""
    if (range_dm := tables.RANGE_DM[gun.weapon][tables.RANGES.index(range_)]) is None:
        return None
    modifiers = {
        "computers": computer - target.computer,
        "agility": -target.agility,
        "size": tables.size_dm(target.size),
        "range": range_dm,
        **others,
    }
    twelve_hits = rules.twelve_hits_fighters and not target.size
    return _throw("hit", tables.to_hit(gun.weapon, gun.factor), modifiers, rules, twelve_hits=twelve_hits)


def penetration_throws(gun: Gun, computer: int, target: Target, rules: CombatRules) -> Iterator[Throw]:
    """The active defences, then the passive ones."""
    edge = {"computers": computer - target.computer}
    for weapon, factor in target.defences:
        if row := tables.ACTIVE_DEFENCES.get(gun.weapon, {}).get(weapon):
            yield _throw(weapon.lower(), tables.against(row[0], gun.factor, factor), edge | {"energy": row[1]}, rules)
    if gun.nuclear and target.damper:
        yield _throw("damper", tables.against(tables.DAMPER_BASE, gun.factor, target.damper), edge, rules)
    if gun.weapon is Weapon.MESON:
        if target.screen:
            yield _throw("screen", tables.against_meson_screen(gun.factor, target.screen), edge, rules)
        yield _throw("configuration", tables.against_configuration(gun.factor, target.configuration), edge, rules)


class Effect(NamedTuple):
    """What one hit that gets through does."""

    throws: tuple[DamageThrow, ...]
    each: int  # times that each is thrown
    criticals: int  # automatic ones
    expected: Chances  # the mean number of each result
    hurts: Fraction  # the chance of any effect at all


def effect(gun: Gun, target: Target, rules: CombatRules, *, concentrated: bool = False) -> Effect:
    return _effect(gun, target.size, target.armor, target.fib, rules.rethrows, rules.armor_on_natural_2, concentrated)


@cache
def _effect(gun: Gun, size: int, armor: int, fib: bool, rethrows: bool, rule_9: bool, concentrated: bool) -> Effect:
    spinal = gun.factor >= SPINAL_FROM
    dm = 6 * (not spinal) - concentrated
    counted_armor = 0 if gun.weapon is Weapon.MESON else armor
    if gun.weapon is Weapon.MESON:
        by_table = {RADIATION: dm, INTERIOR: dm}
    elif gun.nuclear or gun.weapon is Weapon.PARTICLE:
        by_table = {SURFACE: dm - 6 * gun.nuclear, RADIATION: dm}
    else:
        by_table = {SURFACE: dm - 2 * (gun.kind == "pulse")}
    throws = tuple(
        DamageThrow(table, counted_armor, other, rethrows, fib and table == RADIATION)
        for table, other in by_table.items()
    )
    each = max(1, gun.factor - 8 - counted_armor) if spinal else 1
    criticals = max(0, gun.factor - size - counted_armor // 2)
    chips_armor = rule_9 and gun.major and armor > 0

    expected = {CRITICAL: Fraction(criticals)} if criticals else {}
    harmless = []
    for throw in throws:
        for result, chance in (harm := dice.harm(throw)).items():
            expected[result] = expected.get(result, 0) + each * chance
        harmless.append(_harmless_but_for_a_2(throw) if chips_armor else 1 - sum(harm.values(), Fraction(0)))
    if chips_armor:
        expected[ARMOR_LOST] = 1 - (1 - dice.TWO_DICE[2]) ** (each * len(throws))
    return Effect(
        throws, each, criticals, expected, Fraction(1) if criticals else 1 - prod(harmless, start=Fraction(1)) ** each
    )


def _harmless_but_for_a_2(throw: DamageThrow) -> Fraction:
    totals = (total for total in range(3, 13) if throw.result(total) == tables.NOTHING)
    return sum(map(dice.TWO_DICE.__getitem__, totals), Fraction(0))
