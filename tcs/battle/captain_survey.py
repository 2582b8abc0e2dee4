"""What each kind of battery could do to each enemy hull, and what that is worth. The captain decides from this.

A hull has two prizes: the money that it can still lose, and its firepower. A result that only brings it nearer to being
a hulk, stranded or silent is worth that share of the way. The shares are the captain's judgement, and no rule.
"""

from tcs.battle.captain_memory import NEXT_TO_NOTHING, FleetOutlook, GunType, HitWorth, Outlook, View
from tcs.battle.captain_weights import Weights
from tcs.battle.engine_state import BREAKTHROUGH, Battle, Hull, Kind
from tcs.damage import ability, chances, combat_tables, shot, slots
from tcs.damage.chances import INTERIOR_POINTS, MeanHit, chance, share_of_criticals
from tcs.damage.combat_tables import HARMS, LONG, SHORT, Harm
from tcs.damage.hull_state import Build, HullState, Readiness
from tcs.damage.positions import RESERVE, is_engaged
from tcs.damage.shot import EMERGENCY_DM, Gun
from tcs.fleet.scenario import CombatRules

_VAPORIZES, _STOPS_PLANT = share_of_criticals(Harm.VAPORIZED), share_of_criticals(Harm.POWER_OUT)
_STOPS_JUMP, _STOPS_HANGARS = share_of_criticals(Harm.JUMP_OUT), share_of_criticals(Harm.HANGARS_OUT)
_SILENCES = share_of_criticals(Harm.VAPORIZED, Harm.CREW_OUT)
_CRIPPLES = share_of_criticals(Harm.BRIDGE_OUT, Harm.COMPUTER_OUT, Harm.SPINAL_OUT, Harm.FIRE_CONTROL_OUT)

# With this chance to pass a damper, a nuclear warhead is taken to be the better without working out the other.
_RARELY_DAMPED = 0.55
_NEAR_ENOUGH_WHEN_HIT = 3  # factors and computer models together
_LONGEST_VIEW = 30  # turns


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
    unpowered = 0.0 if hull.is_written_off else weights.unpowered if build.fires_as_a_hulk else 1.0
    outlook.money = money
    for harm in range(HARMS):
        outlook.money_of[harm], outlook.silence_of[harm] = 0.0, 0.0

    _set(outlook, Harm.WEAPON, _battery_price(kind, state), 1 / _hits_to_disarm(build, state, battle.rules))
    dead = build.crew / build.crew_sections if build.crew_sections else 0.9 * (build.crew - state.crew_lost)
    crew_hits_needed = max(1, ability.hits_to_silence(build) - state.crew_hits)
    _set(outlook, Harm.CREW, dead * kind.head_price, (weights.sleepers if state.asleep else 1.0) / crew_hits_needed)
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
        if target.batteries[group] and not slots.is_offensive(slot) and combat_tables.opposes(slot, gun.weapon):
            needed = shot.bare_dice(shot.through_battery(gun, target, slot, target.factors[group], rules))
            stopped += target.batteries[group] * (1 - chance(needed, rules))
    return stopped


def turns_left(battle: Battle) -> int:
    """The turns that a captain plans for, this one included."""
    return min(_LONGEST_VIEW, battle.turn_limit - battle.turn + 1)


def survey(battle: Battle, own: View, enemy: View, weights: Weights) -> None:
    """Bring both views up to date, unless a captain who shares them has.

    Each pass uses the last, so the first survey of a battle makes two.
    """
    step, is_first = 2 * battle.turn + int(battle.phase == BREAKTHROUGH), own.whole[0].made_for == 0
    if own.whole[0].made_for == step:
        return
    views = (own, enemy)
    for number in range(2 if is_first else 1):
        for view in views:
            if is_first and number == 0:
                _forget(view.whole[0], view.outlooks, view.ranking)
            view.whole[0].made_for = step
            _share_out_firepower(view.hulls, view.outlooks, view.whole[0].firepower, weights)
            for index in range(len(view.hulls)):
                hull = view.hulls[index]
                if hull.is_present:
                    appraise(battle, view.kinds[hull.kind], view.prices, hull, view.outlooks[index], weights)
        for side in range(2):
            _survey_fire(battle, views[side], views[1 - side], weights)
        decisive = 0.0
        for view in views:
            decisive = max(decisive, _silenced_by_the_end(battle, view.hulls, view.outlooks))
        for side in range(2):
            whole, victim = views[side].whole[0], views[1 - side]
            whole.decisive = decisive
            whole.firepower = (
                _money_to_take(battle, victim.hulls, victim.outlooks) + weights.victory * decisive * decisive + 0.01
            )


def _forget(whole: FleetOutlook, outlooks: list[Outlook], ranking: list[int]) -> None:
    """Clear what one survey carries over to the next."""
    whole.firepower = 0.0
    for index in range(len(outlooks)):
        outlook, ranking[index] = outlooks[index], index
        outlook.potential, outlook.fire_share, outlook.leaking, outlook.silencing = 0.0, 0.0, 0.0, 0.0


def _share_out_firepower(hulls: list[Hull], outlooks: list[Outlook], firepower: float, weights: Weights) -> None:
    """Give each hull its share of what its fleet's firepower is worth.

    That is partly for its fire, and partly for the time that silencing it would take. Any hull that can fire staves off
    defeat. The fire of each side is valued by the other's, so each share moves only halfway, lest they swing.
    """
    fire, toughness, armed = 0.0, 0.0, 0
    for index in range(len(hulls)):
        if hulls[index].ready.can_attack:
            fire, toughness, armed = (
                fire + outlooks[index].potential,
                toughness + _toughness(outlooks[index]),
                armed + 1,
            )
    for index in range(len(hulls)):
        outlook, share = outlooks[index], 0.0
        if hulls[index].ready.can_attack:
            share = weights.for_fire * outlook.potential / (fire + NEXT_TO_NOTHING)
            share += weights.for_toughness * _toughness(outlook) / toughness
            share += (1 - weights.for_fire - weights.for_toughness) / armed
            if outlook.fire_share:
                share = (share + outlook.fire_share) / 2
        outlook.fire_share, outlook.firepower = share, share * firepower


def _toughness(outlook: Outlook) -> float:
    """How many whole enemy volleys it would take to silence a hull, as far as that can matter."""
    return 1 / (outlook.silencing + 1 / _LONGEST_VIEW)


def _silenced_by_the_end(battle: Battle, hulls: list[Hull], outlooks: list[Outlook]) -> float:
    """About what share of a fleet would be silenced in the turns that are left."""
    turns_needed = 0.0
    for index in range(len(hulls)):
        if hulls[index].ready.can_attack and hulls[index].position >= RESERVE:
            turns_needed += 1 / (outlooks[index].silencing + NEXT_TO_NOTHING)
    return min(1.0, turns_left(battle) / (turns_needed + NEXT_TO_NOTHING))


def _money_to_take(battle: Battle, hulls: list[Hull], outlooks: list[Outlook]) -> float:
    """The points that the other fleet's guns would still take from these hulls."""
    money, turns_needed = 0.0, 0.0
    for index in range(len(hulls)):
        if hulls[index].is_present and is_engaged(hulls[index].position):
            outlook = outlooks[index]
            money += outlook.money
            danger = outlook.danger[LONG] + outlook.danger[SHORT] + NEXT_TO_NOTHING
            turns_needed += (outlook.money + outlook.firepower) / danger
    return money * min(1.0, turns_left(battle) / (2 * turns_needed + NEXT_TO_NOTHING))


def _gun_type(whole: FleetOutlook, gun_types: list[GunType], gun: Gun, near_enough: int) -> int:
    """The number of this gun's type, which is added unless one is near enough or there is no more room."""
    nearest, least = 0, 1_000
    for number in range(whole.gun_types):
        known = gun_types[number]
        gap = abs(known.factor - gun.factor) + abs(known.computer - gun.computer)
        if known.is_major != gun.is_major or known.is_pulse != gun.is_pulse:
            gap += 1
        if known.weapon == gun.weapon and gap < least:
            nearest, least = number, gap
    if least <= near_enough or whole.gun_types == len(gun_types):
        return nearest
    new = gun_types[whole.gun_types]
    new.weapon, new.factor, new.computer, new.batteries = gun.weapon, gun.factor, gun.computer, 0.0
    new.is_major, new.is_pulse, new.best_in_rear, new.mean, new.profile = gun.is_major, gun.is_pulse, 0.0, 0.0, 0
    for range_ in range(2):
        new.best[range_], new.best_dodging[range_] = 0.0, 0.0
    whole.gun_types += 1
    return whole.gun_types - 1


def _count_guns(
    build: Build, hull: Hull, outlook: Outlook, whole: FleetOutlook, gun_types: list[GunType], weights: Weights
) -> None:
    """Sort a hull's batteries into types. Damaged hulls share them loosely, or a large fleet would have very many."""
    for group in range(build.group_count):
        if hull.ready.batteries[group] and slots.is_offensive(build.groups[group].slot):
            gun = shot.gun_of(build, hull.ready, group, False)
            number = _gun_type(whole, gun_types, gun, _NEAR_ENOUGH_WHEN_HIT if hull.is_hit else 0)
            outlook.gun_types[group] = number
            if is_engaged(hull.position):
                gun_types[number].batteries += hull.ready.batteries[group]
            elif hull.position == RESERVE:
                gun_types[number].batteries += weights.from_the_reserve * hull.ready.batteries[group]


def _survey_fire(battle: Battle, view: View, enemy: View, weights: Weights) -> None:
    whole, present = view.whole[0], 0
    whole.gun_types = 0
    for are_hit in range(2):
        for index in range(len(view.hulls)):
            hull = view.hulls[index]
            if hull.is_hit == are_hit:
                _count_guns(view.kinds[hull.kind].build, hull, view.outlooks[index], whole, view.gun_types, weights)
    for index in range(len(enemy.hulls)):
        target, outlook = enemy.hulls[index], enemy.outlooks[index]
        outlook.silencing, outlook.leaking, outlook.missile_hits, outlook.missile_hit_worth = 0.0, 0.0, 0.0, 0.0
        for range_ in range(2):
            outlook.danger[range_], outlook.danger_dodging[range_] = 0.0, 0.0
        present += target.is_present
        for number in range(whole.gun_types):
            worth = view.worths[number * len(enemy.hulls) + index]
            worth.money, worth.silence, worth.is_nuclear = 0.0, 0.0, True
            if target.is_present and (outlook.money or target.ready.can_attack):
                _weigh(view.gun_types[number], enemy.kinds[target.kind].build, target, outlook, worth, battle.rules)
    for index in range(len(view.hulls)):
        hull = view.hulls[index]
        _add_up_gain(view.kinds[hull.kind].build, hull, view.outlooks[index], view.gun_types, max(1, present))


def _gun(guns: GunType, is_nuclear: bool) -> Gun:
    return Gun(guns.weapon, guns.factor, guns.is_major, guns.is_pulse, is_nuclear, guns.computer, False)


def _weigh(guns: GunType, build: Build, target: Hull, outlook: Outlook, found: HitWorth, rules: CombatRules) -> None:
    """Work out what one type of battery can do to one hull, and add that to what is known of both."""
    ready, is_missile = target.ready, guns.weapon == slots.MISSILE
    gun, is_new = _gun(guns, is_missile), guns.profile != chances.profile_of(ready)
    if is_new:
        guns.profile = chances.profile_of(ready)
        chances.work_out(gun, ready, rules, guns.hit)
    money, silence, fuel = hit_worth(guns.hit, outlook)
    found.is_nuclear = is_missile
    if is_missile and guns.hit.through < _RARELY_DAMPED:
        if is_new:
            chances.work_out(_gun(guns, False), ready, rules, guns.ordinary_hit)
        ordinary = hit_worth(guns.ordinary_hit, outlook)
        if ordinary[0] + ordinary[1] * outlook.firepower > money + silence * outlook.firepower:
            money, silence, fuel = ordinary
            found.is_nuclear = False
    worth = money + silence * outlook.firepower
    at_long = shot.least_to_hit(shot.to_hit(gun, ready, LONG, 0, False, rules), ready, rules)
    hits = guns.batteries * chance(at_long, rules)
    if is_missile and worth > outlook.missile_hit_worth:
        outlook.missile_hit_worth, outlook.missile_factor, outlook.missile_computer = worth, gun.factor, gun.computer
    if is_missile:
        outlook.missile_hits += hits

    # Sand and repulsors take a toll of the hits that the hull will draw.
    stopped = hits_stopped(gun, build, ready, rules)
    drawn = min(hits, (outlook.money + outlook.firepower) / (worth + NEXT_TO_NOTHING)) + 1
    unopposed = drawn / (drawn + stopped)
    found.money, found.silence, worth = money * unopposed, silence * unopposed, worth * unopposed

    for range_ in range(2):
        if not combat_tables.reaches(gun.weapon, range_):
            continue
        needed = at_long + combat_tables.range_dm(gun.weapon, LONG) - combat_tables.range_dm(gun.weapon, range_)
        to_hit = chance(needed, rules)
        outlook.danger[range_] += guns.batteries * to_hit * worth
        outlook.danger_dodging[range_] += (
            guns.batteries * chance(needed + ready.maneuver - ready.agility, rules) * worth
        )
        outlook.silencing += guns.batteries * to_hit * found.silence / 2
        outlook.leaking += guns.batteries * to_hit * fuel * unopposed / 2
        guns.mean += to_hit * worth / 2
        if is_engaged(target.position):
            guns.best[range_] = max(guns.best[range_], to_hit * worth)
            if is_missile and rules.emergency_agility_missiles:
                dodging = chance(needed - EMERGENCY_DM, rules) if rules.emergency_agility_penalty else to_hit
                guns.best_dodging[range_] = max(guns.best_dodging[range_], dodging * worth)
        elif target.position == RESERVE:
            guns.best_in_rear = max(guns.best_in_rear, to_hit * worth)


def _add_up_gain(build: Build, hull: Hull, outlook: Outlook, gun_types: list[GunType], targets: int) -> None:
    """Work out what a hull's own fire is worth."""
    outlook.gain_in_rear, outlook.potential = 0.0, 0.0
    for range_ in range(2):
        outlook.gain[range_], outlook.gain_dodging[range_] = 0.0, 0.0
    for group in range(build.group_count):
        batteries = hull.ready.batteries[group]
        if batteries and slots.is_offensive(build.groups[group].slot):
            guns = gun_types[outlook.gun_types[group]]
            outlook.gain_in_rear += batteries * guns.best_in_rear
            outlook.potential += batteries * guns.mean / targets
            for range_ in range(2):
                outlook.gain[range_] += batteries * guns.best[range_]
                outlook.gain_dodging[range_] += batteries * guns.best_dodging[range_]
