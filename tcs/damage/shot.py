"""The throws that one battery's shot needs. These are plain functions, which the battle engine also compiles."""

from typing import NamedTuple

from tcs.damage import combat_tables
from tcs.damage.combat_tables import (
    INTERIOR,
    NO_EFFECT,
    NO_TABLE,
    RADIATION,
    SHORT,
    SPINAL_FROM,
    SURFACE,
    TABLE_NAMES,
    Harm,
    TableResult,
)
from tcs.damage.hull_state import Build, Readiness
from tcs.damage.slots import ENERGY, MESON, PARTICLE
from tcs.fleet.scenario import CombatRules

RETHROW_STEP = 6
EMERGENCY_DM = -2


class Gun(NamedTuple):
    """One battery as it fires."""

    weapon: int  # a slot, and never SPINAL
    factor: int
    is_major: bool  # a bay or a spinal mount
    is_pulse: bool
    is_nuclear: bool
    computer: int  # of its hull
    is_dodging: bool  # its hull is using emergency agility


class Need(NamedTuple):
    """The table's number for a throw, and each modifier to the dice."""

    table: int
    computers: int
    agility: int
    size: int
    range: int
    position: int
    emergency_agility: int
    concentrated: int
    energy: int


class DamageThrow(NamedTuple):
    """A throw on one damage table."""

    table: int
    armor: int  # the part of the modifier that a rethrow can lessen
    other: int
    rethrows: bool
    on_fib: bool  # a fib computer will ignore its Computer results

    def __str__(self) -> str:
        return f"{TABLE_NAMES[self.table]} {self.armor + self.other:+}{' on fib' if self.on_fib else ''}"


# A throw that another throw calls for takes no modifier.
INTERIOR_THROW = DamageThrow(INTERIOR, 0, 0, False, False)


def gun_of(build: Build, ready: Readiness, group: int, is_nuclear: bool) -> Gun:
    """One battery of a hull's group, as it is now."""
    built = build.groups[group]
    factor = ready.factors[group]
    return Gun(built.weapon, factor, built.is_major, built.is_pulse, is_nuclear, ready.computer, ready.is_dodging)


def bare_dice(need: Need) -> int:
    """What the two dice must show by themselves."""
    of_target = need.computers + need.agility + need.size + need.energy
    return need.table - of_target - need.range - need.position - need.emergency_agility - need.concentrated


def to_hit(gun: Gun, target: Readiness, range_: int, position_dm: int, is_close: bool, rules: CombatRules) -> Need:
    """The throw to hit, with 1982 rule 10, and rule 15C's concentrated fire if `is_close`."""
    concentrated = 2 if range_ == SHORT else 1
    return Need(
        combat_tables.to_hit(gun.weapon, gun.factor),
        gun.computer - target.computer,
        -target.agility,
        combat_tables.size_dm(target.size),
        combat_tables.range_dm(gun.weapon, range_),
        position_dm,
        EMERGENCY_DM if gun.is_dodging and rules.emergency_agility_penalty else 0,
        concentrated if is_close else 0,
        0,
    )


def least_to_hit(need: Need, target: Readiness, rules: CombatRules) -> int:
    """The least bare dice that hit. By the author's own 1982 rule 4, a 12 always hits a small craft."""
    return min(12, bare_dice(need)) if rules.twelve_hits_fighters and target.size == 0 else bare_dice(need)


def is_thrown_higher(dice: int, needed: int, rethrows: bool) -> bool:
    """Whether this is a natural 12 that fails, and so is thrown again with RETHROW_STEP more (1982 rule 4)."""
    return rethrows and dice == 12 and needed > 12


def _to_penetrate(number: int, gun: Gun, target: Readiness, energy: int) -> Need:
    return Need(number, gun.computer - target.computer, 0, 0, 0, 0, 0, 0, energy)


def through_battery(gun: Gun, target: Readiness, defence: int, factor: int, rules: CombatRules) -> Need:
    """The throw to get through one defending battery. It is 2 easier for an energy weapon that attacks."""
    energy = 2 if gun.weapon == ENERGY or (defence == ENERGY and rules.energy_defence_plus_2) else 0
    return _to_penetrate(combat_tables.against_battery(gun.weapon, gun.factor, defence, factor), gun, target, energy)


# The passive defences, which oppose every hit that they can.
BY_DAMPER, BY_SCREEN, BY_CONFIGURATION = range(3)
PASSIVE_NAMES = ("damper", "screen", "configuration")


def meets(gun: Gun, target: Readiness, passive: int) -> bool:
    """Whether a hit must be thrown through this passive defence."""
    if passive == BY_DAMPER:
        return gun.is_nuclear and target.damper > 0
    return gun.weapon == MESON and (passive == BY_CONFIGURATION or target.screen > 0)


def through_passive(gun: Gun, target: Readiness, passive: int) -> Need:
    """The throw to get through a passive defence."""
    if passive == BY_DAMPER:
        number = combat_tables.against_damper(gun.factor, target.damper)
    elif passive == BY_SCREEN:
        number = combat_tables.against_meson_screen(gun.factor, target.screen)
    else:
        number = combat_tables.against_configuration(gun.factor, target.configuration)
    return _to_penetrate(number, gun, target, 0)


def counted_armor(gun: Gun, target: Readiness) -> int:
    """The armor that counts against a weapon. A meson gun ignores it."""
    return 0 if gun.weapon == MESON else target.armor


def damage_throw(gun: Gun, target: Readiness, which: int, is_close: bool, rules: CombatRules) -> DamageThrow:
    """The first or the second throw of a hit that gets through. Its table is NO_TABLE if there is no second."""
    other = (0 if gun.factor >= SPINAL_FROM else 6) - (1 if is_close else 0)
    if gun.weapon == MESON:
        table = INTERIOR if which else RADIATION
    elif which:
        table = RADIATION if gun.is_nuclear or gun.weapon == PARTICLE else NO_TABLE
    else:
        table = SURFACE
    if gun.is_nuclear and (table == SURFACE or not rules.nuclear_radiation_plus_6):
        other -= 6
    if gun.is_pulse:
        other -= 2
    on_fib = fib_ignores(target.is_fib, table, Harm.COMPUTER)
    return DamageThrow(table, counted_armor(gun, target), other, rules.rethrows, on_fib)


def throws_on_each_table(gun: Gun, target: Readiness) -> int:
    """How often a hit is thrown on each of its tables. Only a spinal mount throws more than once."""
    return max(1, gun.factor - 8 - counted_armor(gun, target)) if gun.factor >= SPINAL_FROM else 1


def automatic_criticals(gun: Gun, target: Readiness) -> int:
    """The criticals that a hit earns by being large for its target."""
    return max(0, gun.factor - target.size - counted_armor(gun, target) // 2)


def chips_armor(gun: Gun, target: Readiness, rules: CombatRules) -> bool:
    """Whether a natural 2 for damage takes 1 off the armor, once a hit (1982 rule 9)."""
    return rules.armor_on_natural_2 and gun.is_major and target.armor > 0


def fib_ignores(is_fib: bool, table: int, harm: Harm) -> bool:
    """Whether this is a Computer result from the radiation table, on a fib computer."""
    return is_fib and table == RADIATION and harm == Harm.COMPUTER


def result_of(throw: DamageThrow, dice: int) -> TableResult:
    """What a damage throw gives for these dice."""
    result = combat_tables.damage_result(throw.table, dice + throw.armor + throw.other)
    return NO_EFFECT if fib_ignores(throw.on_fib, throw.table, result.harm) else result


def is_thrown_lower(throw: DamageThrow, dice: int) -> bool:
    """Whether this is a natural 2 that does nothing, and so is thrown again with less armor (1982 rule 4)."""
    return dice == 2 and throw.rethrows and throw.armor > 0 and result_of(throw, dice).harm == Harm.NOTHING


def with_less_armor(throw: DamageThrow) -> DamageThrow:
    """The throw as it is made again after a natural 2."""
    return DamageThrow(throw.table, max(0, throw.armor - RETHROW_STEP), throw.other, throw.rethrows, throw.on_fib)
