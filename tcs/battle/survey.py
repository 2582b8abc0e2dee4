"""What each kind of battery in one fleet could do to each hull of the other. The captains decide from this."""

from tcs.battle.state import Battle, Force, GunType, Hull, Prospect
from tcs.battle.worth import appraise, chance, hit_worth, hits_stopped
from tcs.combat import shot, slots, tables
from tcs.combat.positions import RESERVE, is_engaged
from tcs.combat.shot import EMERGENCY_DM, Gun
from tcs.combat.state import Build, Readiness
from tcs.combat.tables import LONG, SHORT
from tcs.rules.scenario import CombatRules

# How likely a hull that stayed in the reserve is to come forward.
_FROM_THE_RESERVE = 0.5
# What a whole fleet's firepower is worth, in points, in a battle that will be fought to a finish.
_VICTORY = 500.0
# The shares of that which go with a hull's fire and with its toughness. The rest is for being able to fire at all.
_FOR_FIRE, _FOR_TOUGHNESS = 0.35, 0.5
# With this chance to pass a damper, a nuclear warhead is taken to be the better without working out the other.
_RARELY_DAMPED = 0.55
_NEAR_ENOUGH_WHEN_HIT = 3  # factors and computer models together
_LONGEST_VIEW = 30  # turns
_NOTHING = 1e-15


def turns_left(battle: Battle) -> int:
    """The turns that a captain plans for, this one included."""
    return min(_LONGEST_VIEW, battle.turn_limit - battle.turn + 1)


def survey(battle: Battle, a: Force, b: Force) -> None:
    """Bring both captains' view up to date. Each pass uses the last, so the first turn has two."""
    for _ in range(1 if battle.is_set_up else 2):
        for force in (a, b):
            _share_out_firepower(force)
            for hull in force.hulls:
                if hull.is_present:
                    appraise(battle, force.kinds[hull.kind], force.prices, hull)
        _survey_fire(battle, a, b)
        _survey_fire(battle, b, a)
        decisive = max(_silenced_by_the_end(battle, a), _silenced_by_the_end(battle, b))
        a.flag[0].decisive, b.flag[0].decisive = decisive, decisive
        a.flag[0].firepower = _firepower_worth(battle, b, decisive)
        b.flag[0].firepower = _firepower_worth(battle, a, decisive)


def _share_out_firepower(force: Force) -> None:
    """Give each hull its share of what its fleet's firepower is worth.

    That is partly for its fire, and partly for the time that silencing it would take. Any hull that can fire staves off
    defeat. The fire of each side is valued by the other's, so each share moves only halfway, lest they swing.
    """
    fire, toughness, armed = 0.0, 0.0, 0
    for hull in force.hulls:
        if hull.ready.can_attack:
            fire, toughness, armed = fire + hull.outlook.potential, toughness + _toughness(hull), armed + 1
    for hull in force.hulls:
        outlook, share = hull.outlook, 0.0
        if hull.ready.can_attack:
            share = _FOR_FIRE * outlook.potential / (fire + _NOTHING) + _FOR_TOUGHNESS * _toughness(hull) / toughness
            share += (1 - _FOR_FIRE - _FOR_TOUGHNESS) / armed
            if outlook.fire_share:
                share = (share + outlook.fire_share) / 2
        outlook.fire_share, outlook.firepower = share, share * force.flag[0].firepower


def _toughness(hull: Hull) -> float:
    """How many whole enemy volleys it would take to silence a hull, as far as that can matter."""
    return 1 / (hull.outlook.silencing + 1 / _LONGEST_VIEW)


def _silenced_by_the_end(battle: Battle, force: Force) -> float:
    """About what share of a fleet would be silenced in the turns that are left."""
    turns_needed = 0.0
    for hull in force.hulls:
        if hull.ready.can_attack and hull.position >= RESERVE:
            turns_needed += 1 / (hull.outlook.silencing + _NOTHING)
    return min(1.0, turns_left(battle) / (turns_needed + _NOTHING))


def _firepower_worth(battle: Battle, victim: Force, decisive: float) -> float:
    """The points that a fleet's guns would still take from `victim`, and the victory if they may decide it."""
    money, turns_needed = 0.0, 0.0
    for hull in victim.hulls:
        if hull.is_present and is_engaged(hull.position):
            outlook = hull.outlook
            money += outlook.money
            turns_needed += (outlook.money + outlook.firepower) / (
                outlook.danger[LONG] + outlook.danger[SHORT] + _NOTHING
            )
    return money * min(1.0, turns_left(battle) / (2 * turns_needed + _NOTHING)) + _VICTORY * decisive * decisive + 0.01


def _gun_type(force: Force, gun: Gun, near_enough: int) -> int:
    """The number of this gun's type, which is added unless one is near enough or there is no more room."""
    flag, nearest, least = force.flag[0], 0, 1_000
    for number in range(flag.gun_types):
        known = force.gun_types[number]
        gap = abs(known.factor - gun.factor) + abs(known.computer - gun.computer)
        if known.is_major != gun.is_major or known.is_pulse != gun.is_pulse:
            gap += 1
        if known.weapon == gun.weapon and gap < least:
            nearest, least = number, gap
    if least <= near_enough or flag.gun_types == len(force.gun_types):
        return nearest
    new = force.gun_types[flag.gun_types]
    new.weapon, new.factor, new.computer, new.batteries = gun.weapon, gun.factor, gun.computer, 0.0
    new.is_major, new.is_pulse, new.best_in_rear, new.mean = gun.is_major, gun.is_pulse, 0.0, 0.0
    for range_ in (LONG, SHORT):
        new.best[range_], new.best_dodging[range_] = 0.0, 0.0
    flag.gun_types += 1
    return flag.gun_types - 1


def _count_guns(force: Force) -> None:
    """Sort a fleet's batteries into types. Damaged hulls share them loosely, or a large fleet would have very many."""
    force.flag[0].gun_types = 0
    for is_hit in (False, True):
        for hull in force.hulls:
            if hull.is_hit == is_hit:
                _count_guns_of(force, hull, _NEAR_ENOUGH_WHEN_HIT if is_hit else 0)


def _count_guns_of(force: Force, hull: Hull, near_enough: int) -> None:
    build = force.kinds[hull.kind].build
    for group in range(build.group_count):
        if hull.ready.batteries[group] and slots.is_offensive(build.groups[group].slot):
            number = _gun_type(force, shot.gun_of(build, hull.ready, group, False), near_enough)
            hull.outlook.gun_types[group] = number
            if is_engaged(hull.position):
                force.gun_types[number].batteries += hull.ready.batteries[group]
            elif hull.position == RESERVE:
                force.gun_types[number].batteries += _FROM_THE_RESERVE * hull.ready.batteries[group]


def _survey_fire(battle: Battle, force: Force, enemy: Force) -> None:
    _count_guns(force)
    present = 0
    for index in range(len(enemy.hulls)):
        target = enemy.hulls[index]
        outlook = target.outlook
        outlook.silencing, outlook.leaking, outlook.missile_hits, outlook.missile_hit_worth = 0.0, 0.0, 0.0, 0.0
        for range_ in (LONG, SHORT):
            outlook.danger[range_], outlook.danger_dodging[range_] = 0.0, 0.0
        if target.is_present:
            present += 1
            for number in range(force.flag[0].gun_types):
                prospect = force.prospects[number * len(enemy.hulls) + index]
                _weigh(force.gun_types[number], enemy.kinds[target.kind].build, target, prospect, battle.rules)
    for hull in force.hulls:
        _add_up_gain(force.kinds[hull.kind].build, hull, force.gun_types, max(1, present))


def _through_damper(gun: Gun, ready: Readiness, rules: CombatRules) -> float:
    return chance(shot.bare_dice(shot.through_passive(gun, ready, shot.BY_DAMPER)), rules)


def _weigh(guns: GunType, build: Build, target: Hull, prospect: Prospect, rules: CombatRules) -> None:
    """Work out what one type of battery can do to one hull, and add that to what is known of both."""
    ready, outlook = target.ready, target.outlook
    is_missile = guns.weapon == slots.MISSILE
    gun = Gun(guns.weapon, guns.factor, guns.is_major, guns.is_pulse, is_missile, guns.computer, False)
    money, silence, fuel = hit_worth(gun, ready, outlook, rules)
    prospect.is_nuclear = is_missile
    if is_missile and ready.damper and _through_damper(gun, ready, rules) < _RARELY_DAMPED:
        ordinary = hit_worth(
            Gun(gun.weapon, gun.factor, gun.is_major, False, False, gun.computer, False), ready, outlook, rules
        )
        if ordinary[0] + ordinary[1] * outlook.firepower > money + silence * outlook.firepower:
            money, silence, fuel = ordinary
            prospect.is_nuclear = False
    worth = money + silence * outlook.firepower
    at_long = shot.least_to_hit(shot.to_hit(gun, ready, LONG, 0, False, rules), ready, rules)
    hits = guns.batteries * chance(at_long, rules)
    if is_missile and worth > outlook.missile_hit_worth:
        outlook.missile_hit_worth, outlook.missile_skill = worth, gun.factor + gun.computer
    if is_missile:
        outlook.missile_hits += hits

    # Sand and repulsors take a toll of the hits that the hull will draw.
    stopped = hits_stopped(gun, build, ready, rules)
    drawn = min(hits, (outlook.money + outlook.firepower) / (worth + _NOTHING)) + 1
    unopposed = drawn / (drawn + stopped)
    prospect.money, prospect.silence, worth = money * unopposed, silence * unopposed, worth * unopposed

    for range_ in (LONG, SHORT):
        if not tables.reaches(gun.weapon, range_):
            continue
        needed = at_long + tables.range_dm(gun.weapon, LONG) - tables.range_dm(gun.weapon, range_)
        to_hit = chance(needed, rules)
        outlook.danger[range_] += guns.batteries * to_hit * worth
        outlook.danger_dodging[range_] += (
            guns.batteries * chance(needed + ready.maneuver - ready.agility, rules) * worth
        )
        outlook.silencing += guns.batteries * to_hit * prospect.silence / 2
        outlook.leaking += guns.batteries * to_hit * fuel * unopposed / 2
        guns.mean += to_hit * worth / 2
        if is_engaged(target.position):
            guns.best[range_] = max(guns.best[range_], to_hit * worth)
            if is_missile:
                dodging = chance(needed - EMERGENCY_DM, rules) if rules.emergency_agility_penalty else to_hit
                guns.best_dodging[range_] = max(guns.best_dodging[range_], dodging * worth)
        elif target.position == RESERVE:
            guns.best_in_rear = max(guns.best_in_rear, to_hit * worth)


def _add_up_gain(build: Build, hull: Hull, gun_types: list[GunType], targets: int) -> None:
    """Work out what a hull's own fire is worth."""
    outlook = hull.outlook
    outlook.gain_in_rear, outlook.potential = 0.0, 0.0
    for range_ in (LONG, SHORT):
        outlook.gain[range_], outlook.gain_dodging[range_] = 0.0, 0.0
    for group in range(build.group_count):
        batteries = hull.ready.batteries[group]
        if batteries and slots.is_offensive(build.groups[group].slot):
            guns = gun_types[outlook.gun_types[group]]
            outlook.gain_in_rear += batteries * guns.best_in_rear
            outlook.potential += batteries * guns.mean / targets
            for range_ in (LONG, SHORT):
                outlook.gain[range_] += batteries * guns.best[range_]
                outlook.gain_dodging[range_] += batteries * guns.best_dodging[range_]
