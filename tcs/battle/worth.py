"""What a result, and a hit, on one hull are worth to its enemy.

A hull has two prizes: the money that it can still lose, and its firepower. A result that only brings it nearer to being
a hulk, stranded or silent is worth that share of the way. The shares are the captain's judgement, and no rule.
"""

from tcs.battle.state import HARMS, Battle, Hull, Kind, Outlook
from tcs.combat import ability, chances, shot, slots, tables
from tcs.combat.results import Harm
from tcs.combat.shot import INTERIOR_THROW, DamageThrow, Gun
from tcs.combat.state import Build, HullState, Readiness
from tcs.combat.tables import HIGHEST_TOTAL, NO_TABLE
from tcs.rules.scenario import CombatRules

_HIGHEST_NEED = 30
_REACHING = tuple(
    float(chances.reaching(needed, rethrows=rethrows)) for rethrows in (False, True) for needed in range(_HIGHEST_NEED)
)
# The share of its firepower that a hull loses with its energy, since missiles still fire, and with a computer factor.
_UNPOWERED, _A_COMPUTER_FACTOR = 0.8, 0.2
# What one factor of agility, of a screen or of armor does to open a hull to later fire.
_OPENING = 0.03
# The turns for which a leaking hull can be expected to stay under fire.
_TURNS_TO_DRAIN = 5


def chance(needed: int, rules: CombatRules) -> float:
    """The chance that two dice reach a number."""
    place = min(max(needed, 0), _HIGHEST_NEED - 1)
    return _REACHING[_HIGHEST_NEED + place if rules.rethrows else place]


def _ways(dice: int) -> float:
    """The chance of a total on two dice."""
    return (6 - abs(dice - 7)) / 36


def _hits_to_disarm(build: Build, state: HullState, rules: CombatRules) -> float:
    """About how many weapon results the level spread takes to leave nothing that attacks."""
    deepest, hits = 0.0, 0.0
    for group in range(build.group_count):
        if slots.is_offensive(build.groups[group].slot):
            deepest = max(deepest, _hits_to_destroy(build, state, group, rules))
    outlasts_all = rules.spinal_hit_schedule and ability.left(build, state, slots.SPINAL) > 0
    for group in range(build.group_count):
        needed = _hits_to_destroy(build, state, group, rules)
        hits += needed if outlasts_all else min(needed, deepest)
    return max(1.0, hits)


def _hits_to_destroy(build: Build, state: HullState, group: int, rules: CombatRules) -> float:
    if not (state.batteries[group] and state.factors[group]):
        return 0.0
    if build.groups[group].is_major or build.turrets_step_down or not rules.turrets_destroyed:
        return state.batteries[group] - 1 + max(1.0, state.factors[group] / 1.3)
    return float(state.batteries[group])


def _battery_price(kind: Kind, state: HullState) -> float:
    """What the loss tables pay for the next battery, on average."""
    total, groups = 0.0, 0
    for group in range(kind.build.group_count):
        built = kind.build.groups[group]
        if state.batteries[group] and built.slot != slots.SPINAL:
            total += kind.bay_price if built.is_major else kind.turrets_each[group] * kind.turret_price
            groups += 1
    return total / groups if groups else 0.0


def _levels(build: Build, state: HullState, slot: int) -> int:
    """The factors that a hull has left of one system, spares too."""
    levels = 0
    for component in range(build.component_count):
        if build.components[component].slot == slot:
            levels += max(0, state.levels[component])
    return levels


def _factor_price(kind: Kind, prices: list[float], state: HullState, slot: int) -> float:
    """What the loss tables pay for each factor that the running component has left."""
    component = ability.running(kind.build, state, slot)
    if component == ability.NO_COMPONENT or state.levels[component] <= 0:
        return 0.0
    at_0 = kind.component_rows[component] + 1
    return (prices[at_0] - prices[at_0 + state.levels[component]]) / state.levels[component]


def _set(outlook: Outlook, harm: Harm, money: float, silence: float) -> None:
    outlook.money_of[harm.value], outlook.silence_of[harm.value] = min(money, outlook.money), silence


def appraise(battle: Battle, kind: Kind, prices: list[float], hull: Hull) -> None:
    """Fill in what each kind of result on this hull is worth."""
    build, state, outlook = kind.build, hull.state, hull.outlook
    riders = 0.0 if state.hangars_lost else kind.riders_value
    money = 0.0 if hull.is_written_off or hull.is_stranded else max(0.0, kind.value - hull.loss) + riders
    unpowered = 0.0 if hull.is_written_off else _UNPOWERED
    outlook.money = money
    for harm in range(HARMS):
        outlook.money_of[harm], outlook.silence_of[harm] = 0.0, 0.0

    _set(outlook, Harm.WEAPON, _battery_price(kind, state), 1 / _hits_to_disarm(build, state, battle.rules))
    _set(outlook, Harm.CREW, 0.9 * (build.crew - state.crew_lost) * kind.head_price, 0.7 if state.asleep else 1.0)
    if build.fuel and not hull.is_written_off:
        percent_left = ability.fuel_left(build, state) / build.fuel
        turns = min(_TURNS_TO_DRAIN, battle.turn_limit - battle.turn + 1)
        percent = 1.0 if battle.rules.fuel_by_percent else max(1.0, 100 * ability.LEAST_FUEL_LOST / build.fuel)
        share = min(1.0, percent / percent_left) * min(1.0, outlook.leaking * turns * percent / percent_left)
        _set(outlook, Harm.FUEL, percent * kind.fuel_percent_price + share * money, share * unpowered)
        _set(outlook, Harm.SHATTERED, money, unpowered)
    power, jump = _levels(build, state, slots.POWER), _levels(build, state, slots.JUMP)
    if power:
        _set(outlook, Harm.POWER, 0.8 * money / power, unpowered / power)
    if jump:
        stranding = 0.8 * money / jump if battle.must_jump_out else 0.0
        _set(outlook, Harm.JUMP, max(stranding, _factor_price(kind, prices, state, slots.JUMP)), 0.0)
    opening = _OPENING if hull.ready.agility else 0.0
    _set(outlook, Harm.MANEUVER, _factor_price(kind, prices, state, slots.MANEUVER) + opening * money, opening)
    opening = _OPENING if hull.ready.screen or hull.ready.damper else 0.0
    _set(outlook, Harm.SCREEN, opening * money / 3, opening / 3)
    blinding = _A_COMPUTER_FACTOR if hull.ready.computer else 0.0
    _set(outlook, Harm.COMPUTER, _factor_price(kind, prices, state, slots.COMPUTER) + blinding * money / 5, blinding)
    if state.armor:
        step = prices[kind.armor_row + state.armor - 1] - prices[kind.armor_row + state.armor]
        _set(outlook, Harm.ARMOR, step + _OPENING * money, _OPENING)

    # Of 36 criticals, 1 vaporizes, 4 stop the plant, 6 the jump drive and 5 the hangars; 14 take much of its fire.
    stranding = jump * outlook.money_of[Harm.JUMP.value]
    ruin = (5 * money + 6 * stranding + 5 * min(riders, money)) / 36 + outlook.money_of[Harm.ARMOR.value]
    _set(outlook, Harm.CRITICAL, ruin, (4 + 4 * unpowered + 4) / 36 + outlook.silence_of[Harm.ARMOR.value])
    inside, silence, _ = throw_worth(INTERIOR_THROW, outlook)
    _set(outlook, Harm.INTERIOR_EXPLOSION, inside, silence)


def throw_worth(throw: DamageThrow, outlook: Outlook) -> tuple[float, float, float]:
    """The mean points, share of firepower and percent of fuel that one damage throw takes."""
    money, silence, fuel, reached = 0.0, 0.0, 0.0, 1.0
    while True:
        for dice in range(2, min(12, HIGHEST_TOTAL - throw.armor - throw.other) + 1):
            harm, size = shot.result_of(throw, dice)
            times = reached * _ways(dice) * (1 if harm == Harm.WEAPON else max(1, size))
            money += times * outlook.money_of[harm.value]
            silence += times * outlook.silence_of[harm.value]
            if harm == Harm.FUEL:
                fuel += times
        if not shot.is_thrown_lower(throw, 2):
            return money, silence, fuel
        throw, reached = shot.with_less_armor(throw), reached * _ways(2)


def hit_worth(gun: Gun, target: Readiness, outlook: Outlook, rules: CombatRules) -> tuple[float, float, float]:
    """The mean points, share of firepower and percent of fuel that one hit takes, through the passive defences."""
    each, criticals = shot.throws_on_each_table(gun, target), shot.automatic_criticals(gun, target)
    money, silence = (
        criticals * outlook.money_of[Harm.CRITICAL.value],
        criticals * outlook.silence_of[Harm.CRITICAL.value],
    )
    fuel, throws = 0.0, 0
    for which in range(2):
        throw = shot.damage_throw(gun, target, which, False, rules)
        if throw.table != NO_TABLE:
            its_money, its_silence, its_fuel = throw_worth(throw, outlook)
            money, silence, fuel = money + each * its_money, silence + each * its_silence, fuel + each * its_fuel
            throws += each
    if shot.chips_armor(gun, target, rules):
        chipped = min(1.0, throws * _ways(2))
        money += chipped * outlook.money_of[Harm.ARMOR.value]
        silence += chipped * outlook.silence_of[Harm.ARMOR.value]
    through = 1.0
    for passive in range(3):
        if shot.meets(gun, target, passive):
            through *= chance(shot.bare_dice(shot.through_passive(gun, target, passive)), rules)
    return through * _at_most(money, outlook.money), through * _at_most(silence, 1.0), through * fuel


def _at_most(mean: float, prize: float) -> float:
    """The mean that is really won of a prize, since many results of one hit cannot win it more than once."""
    if mean <= 0 or prize <= 0:
        return 0.0
    share = mean / prize
    return prize * (1 - 1 / (1 + share + share * share))


def hits_stopped(gun: Gun, build: Build, target: Readiness, rules: CombatRules) -> float:
    """How many of this gun's hits a hull's sand and repulsors can be expected to stop."""
    stopped = 0.0
    for group in range(build.group_count):
        slot = build.groups[group].slot
        if target.batteries[group] and not slots.is_offensive(slot) and tables.opposes(slot, gun.weapon):
            needed = shot.bare_dice(shot.through_battery(gun, target, slot, target.factors[group]))
            stopped += target.batteries[group] * (1 - chance(needed, rules))
    return stopped
