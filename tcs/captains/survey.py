"""What each kind of battery in one fleet could do to each hull of the other. The captain decides from this."""

from tcs.captains.memory import NEXT_TO_NOTHING, FleetOutlook, GunType, HitWorth, Outlook, View
from tcs.captains.weights import Weights
from tcs.captains.worth import appraise, hit_worth, hits_stopped
from tcs.combat import means, shot, slots, tables
from tcs.combat.means import chance
from tcs.combat.positions import RESERVE, is_engaged
from tcs.combat.shot import EMERGENCY_DM, Gun
from tcs.combat.state import Build
from tcs.combat.tables import LONG, SHORT
from tcs.engine.state import BREAKTHROUGH, Battle, Hull
from tcs.rules.scenario import CombatRules

# With this chance to pass a damper, a nuclear warhead is taken to be the better without working out the other.
_RARELY_DAMPED = 0.55
_NEAR_ENOUGH_WHEN_HIT = 3  # factors and computer models together
_LONGEST_VIEW = 30  # turns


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
    gun, is_new = _gun(guns, is_missile), guns.profile != means.profile_of(ready)
    if is_new:
        guns.profile = means.profile_of(ready)
        means.work_out(gun, ready, rules, guns.hit)
    money, silence, fuel = hit_worth(guns.hit, outlook)
    found.is_nuclear = is_missile
    if is_missile and guns.hit.through < _RARELY_DAMPED:
        if is_new:
            means.work_out(_gun(guns, False), ready, rules, guns.ordinary_hit)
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
        if not tables.reaches(gun.weapon, range_):
            continue
        needed = at_long + tables.range_dm(gun.weapon, LONG) - tables.range_dm(gun.weapon, range_)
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
            if is_missile:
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
