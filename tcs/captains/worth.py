"""What a result, and a hit, on one hull are worth to its enemy.

A hull has two prizes: the money that it can still lose, and its firepower. A result that only brings it nearer to being
a hulk, stranded or silent is worth that share of the way. The shares are the captain's judgement, and no rule.
"""

from tcs.captains.memory import Outlook
from tcs.captains.weights import Weights
from tcs.combat import ability, shot, slots, tables
from tcs.combat.means import INTERIOR_POINTS, MeanHit, chance, share_of_criticals
from tcs.combat.results import HARMS, Harm
from tcs.combat.shot import Gun
from tcs.combat.state import Build, HullState, Readiness
from tcs.engine.state import Battle, Hull, Kind
from tcs.rules.scenario import CombatRules

_VAPORIZES, _STOPS_PLANT = share_of_criticals(Harm.VAPORIZED), share_of_criticals(Harm.POWER_OUT)
_STOPS_JUMP, _STOPS_HANGARS = share_of_criticals(Harm.JUMP_OUT), share_of_criticals(Harm.HANGARS_OUT)
_SILENCES = share_of_criticals(Harm.VAPORIZED, Harm.CREW_OUT)
_CRIPPLES = share_of_criticals(Harm.BRIDGE_OUT, Harm.COMPUTER_OUT, Harm.SPINAL_OUT, Harm.FIRE_CONTROL_OUT)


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


def appraise(battle: Battle, kind: Kind, prices: list[float], hull: Hull, outlook: Outlook, weights: Weights) -> None:
    """Fill in what each kind of result on this hull is worth."""
    build, state = kind.build, hull.state
    riders = 0.0 if state.hangars_lost else kind.riders_value
    money = 0.0 if hull.is_written_off or hull.is_stranded else max(0.0, kind.value - hull.loss) + riders
    unpowered = 0.0 if hull.is_written_off else weights.unpowered
    outlook.money = money
    for harm in range(HARMS):
        outlook.money_of[harm], outlook.silence_of[harm] = 0.0, 0.0

    _set(outlook, Harm.WEAPON, _battery_price(kind, state), 1 / _hits_to_disarm(build, state, battle.rules))
    dead = 0.9 * (build.crew - state.crew_lost)
    _set(outlook, Harm.CREW, dead * kind.head_price, weights.sleepers if state.asleep else 1.0)
    if build.fuel and not hull.is_written_off:
        percent_left = ability.fuel_left(build, state) / build.fuel
        turns = min(weights.turns_to_drain, battle.turn_limit - battle.turn + 1.0)
        percent = 1.0 if battle.rules.fuel_by_percent else max(1.0, 100 * ability.LEAST_FUEL_LOST / build.fuel)
        share = min(1.0, percent / percent_left) * min(1.0, outlook.leaking * turns * percent / percent_left)
        _set(outlook, Harm.FUEL, percent * kind.fuel_percent_price + share * money, share * unpowered)
        _set(outlook, Harm.SHATTERED, money, unpowered)
    power, jump = _levels(build, state, slots.POWER), _levels(build, state, slots.JUMP)
    if power:
        _set(outlook, Harm.POWER, weights.wrecking * money / power, unpowered / power)
    if jump:
        stranding = weights.wrecking * money / jump if battle.must_jump_out else 0.0
        _set(outlook, Harm.JUMP, max(stranding, _factor_price(kind, prices, state, slots.JUMP)), 0.0)
    opening = weights.opening if hull.ready.agility else 0.0
    _set(outlook, Harm.MANEUVER, _factor_price(kind, prices, state, slots.MANEUVER) + opening * money, opening)
    opening = weights.opening if hull.ready.screen or hull.ready.damper else 0.0
    _set(outlook, Harm.SCREEN, opening * money / 3, opening / 3)
    blinding = weights.computer_factor if hull.ready.computer else 0.0
    _set(outlook, Harm.COMPUTER, _factor_price(kind, prices, state, slots.COMPUTER) + blinding * money / 5, blinding)
    if state.armor:
        step = prices[kind.armor_row + state.armor - 1] - prices[kind.armor_row + state.armor]
        _set(outlook, Harm.ARMOR, step + weights.opening * money, weights.opening)

    stranding = jump * outlook.money_of[Harm.JUMP.value]
    ruin = (_VAPORIZES + _STOPS_PLANT) * money + _STOPS_JUMP * stranding + _STOPS_HANGARS * min(riders, money)
    silence = _SILENCES + _STOPS_PLANT * unpowered + _CRIPPLES * weights.crippling
    armor = Harm.ARMOR.value  # which every critical takes too
    _set(outlook, Harm.CRITICAL, ruin + outlook.money_of[armor], silence + outlook.silence_of[armor])
    ruin, silence = 0.0, 0.0
    for harm in range(HARMS):
        ruin += INTERIOR_POINTS[harm] * outlook.money_of[harm]
        silence += INTERIOR_POINTS[harm] * outlook.silence_of[harm]
    _set(outlook, Harm.INTERIOR_EXPLOSION, ruin, silence)


def hit_worth(hit: MeanHit, outlook: Outlook) -> tuple[float, float, float]:
    """The mean points, share of firepower and percent of fuel that one hit takes, through the passive defences."""
    money, silence = 0.0, 0.0
    for harm in range(HARMS):
        money += hit.points[harm] * outlook.money_of[harm]
        silence += hit.points[harm] * outlook.silence_of[harm]
    fuel = hit.through * hit.points[Harm.FUEL.value]
    return hit.through * _at_most(money, outlook.money), hit.through * _at_most(silence, 1.0), fuel


def _at_most(mean: float, prize: float) -> float:
    """The mean that is really won of a prize, since many results of one hit cannot win it more than once."""
    if mean <= 0 or prize <= 0:
        return 0.0
    won = mean * (prize + mean)
    return prize * won / (won + prize * prize)


def hits_stopped(gun: Gun, build: Build, target: Readiness, rules: CombatRules) -> float:
    """How many of this gun's hits a hull's sand and repulsors can be expected to stop."""
    stopped = 0.0
    for group in range(build.group_count):
        slot = build.groups[group].slot
        if target.batteries[group] and not slots.is_offensive(slot) and tables.opposes(slot, gun.weapon):
            needed = shot.bare_dice(shot.through_battery(gun, target, slot, target.factors[group], rules))
            stopped += target.batteries[group] * (1 - chance(needed, rules))
    return stopped
