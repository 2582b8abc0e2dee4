"""Giving every battery its target, or holding it for defence, before any is thrown."""

from typing import NamedTuple

from tcs.battle import captain
from tcs.battle.choices import CAPTAIN, CONCENTRATE, DEFEND, HOLD_FIRE, NUCLEAR, SPREAD
from tcs.battle.losses import is_armed
from tcs.battle.state import Battle, Force, GunType, Hull, Kind, Order, Prospect, Run, Shot
from tcs.battle.worth import chance
from tcs.combat import positions, shot, slots, tables
from tcs.combat.positions import BATTLE_LINE, ENEMY_REAR, RESERVE
from tcs.combat.shot import Gun, Need
from tcs.scoring.escape import NOBODY

# A target is fired on while it is worth this share of the best.
_NEARLY_BEST = 0.85
# How far towards a prize the captain aims at one time, and how far concentrated fire goes before it moves on.
_STEP, _ENOUGH = 0.2, 1.3
_NOTHING = 1e-15


class Pool(NamedTuple):
    """The enemy hulls that a battery picks among."""

    choice: int  # one of the orders' Runs; or their end for every hull that is not finished, and one more for all
    first: int
    end: int
    spares_finished: bool


def may_fire_from(battle: Battle, position: int, target_position: int, weapon: int) -> bool:
    """Whether a weapon in one position may fire on another in this step."""
    if battle.is_breakthrough:
        return position == BATTLE_LINE and target_position == RESERVE
    return positions.may_fire(position, target_position, weapon)


def may_fire_on(battle: Battle, firer: Hull, firer_index: int, target: Hull, index: int, weapon: int) -> bool:
    """Whether one hull's weapon may fire on another. A strafer that concentrates fights only its two neighbours."""
    if not (target.is_present and may_fire_from(battle, firer.position, target.position, weapon)):
        return False
    if firer.is_close and index not in (firer.left, firer.right):
        return False
    return not target.is_close or firer_index in (target.left, target.right)


def need_to_hit(battle: Battle, gun: Gun, firer: Hull, target: Hull) -> Need:
    """The throw to hit, from where the two hulls stand."""
    position_dm = positions.position_dm(firer.position, target.position)
    return shot.to_hit(gun, target.ready, battle.range, position_dm, firer.is_close or target.is_close, battle.rules)


def begin_step(force: Force) -> None:
    """Make every battery unused."""
    force.flag[0].shots, force.flag[0].cursor = 0, 0
    for hull in force.hulls:
        hull.missile_hits, hull.beam_hits, hull.may_defend = 0, 0, True
        hull.outlook.money_aimed, hull.outlook.silence_aimed = 0.0, 0.0
        for group in range(force.kinds[hull.kind].build.group_count):
            hull.unused[group] = hull.ready.batteries[group]
    for order in force.orders:
        order.cursor = 0
    for number in range(force.flag[0].gun_types):
        force.gun_types[number].aimed_for = NOBODY


def _is_finished(kind: Kind, hull: Hull) -> bool:
    """Whether a target is dealt with: it cannot fire, and if it is unarmed or has riders to strand, is lost whole."""
    is_worth_wrecking = not is_armed(kind.build) or (kind.riders_value > 0 and not hull.state.hangars_lost)
    return not hull.ready.can_attack and (hull.is_written_off or hull.is_stranded or not is_worth_wrecking)


def _mark_exposed(battle: Battle, force: Force, enemy: Force) -> int:
    """Link the enemy hulls that any of this force might fire on. Gives the set of the positions that they are in."""
    held, reached, exposed = 0, 0, 0
    for hull in force.hulls:
        if hull.ready.can_attack:
            held |= 1 << hull.position
    for position in range(ENEMY_REAR + 1):
        for other in range(ENEMY_REAR + 1):
            if held & (1 << position) and may_fire_from(battle, position, other, slots.PARTICLE):
                reached |= 1 << other
    following = len(enemy.hulls)
    for index in range(len(enemy.hulls) - 1, -1, -1):
        target = enemy.hulls[index]
        if target.is_present and reached & (1 << target.position):
            following, exposed = index, exposed | (1 << target.position)
        target.next_exposed = following
        target.is_finished = battle.fire_moves_on and _is_finished(enemy.kinds[target.kind], target)
    return exposed


def _has_a_target(battle: Battle, position: int, weapon: int, exposed: int) -> bool:
    for other in range(ENEMY_REAR + 1):
        if exposed & (1 << other) and may_fire_from(battle, position, other, weapon):
            return tables.reaches(weapon, battle.range)
    return False


def aim(battle: Battle, force: Force, enemy: Force) -> None:
    """List the force's shots, hull by hull. Those that dodge come last, so that like hulls aim together."""
    exposed = _mark_exposed(battle, force, enemy)
    for is_dodging in (False, True):
        for index in range(len(force.hulls)):
            hull = force.hulls[index]
            if hull.ready.can_attack and hull.ready.is_dodging == is_dodging:
                _aim_hull(battle, force, enemy, index, exposed)


def _aim_hull(battle: Battle, force: Force, enemy: Force, index: int, exposed: int) -> None:
    """List one hull's shots, from the spinal mount to the meson guns."""
    hull = force.hulls[index]
    order, build = force.orders[hull.order], force.kinds[hull.kind].build
    if order.fire == HOLD_FIRE:
        return
    for group in range(build.group_count):
        slot, weapon = build.groups[group].slot, build.groups[group].weapon
        is_held = order.beams == DEFEND and slot in (slots.LASER, slots.ENERGY)
        if is_held or not (hull.unused[group] and slots.is_offensive(slot)):
            continue
        if not _has_a_target(battle, hull.position, weapon, exposed):
            continue
        if order.fire == SPREAD:
            _deal_round(battle, force, enemy, index, group)
        else:
            _aim_by_worth(battle, force, enemy, index, group)


def set_shot(row: Shot, firer: int, group: int, target: int, batteries: int, is_nuclear: bool) -> None:
    row.firer, row.group, row.target, row.batteries, row.is_nuclear = firer, group, target, batteries, is_nuclear


def _next_target(
    battle: Battle, firer: Hull, firer_index: int, weapon: int, hulls: list[Hull], start: int, pool: Pool
) -> int:
    """The pool's first hull from `start` on that this weapon may fire on, or NOBODY."""
    while start < pool.end:
        index = hulls[start].next_exposed
        is_wanted = index < pool.end and not (pool.spares_finished and hulls[index].is_finished)
        if is_wanted and may_fire_on(battle, firer, firer_index, hulls[index], index, weapon):
            return index
        start = index + 1
    return NOBODY


def _pool(
    battle: Battle, firer: Hull, index: int, weapon: int, order: Order, runs: list[Run], hulls: list[Hull], start: int
) -> Pool:
    """The orders' first choice from `start` on that has a hull left to finish, or else the whole enemy fleet."""
    if order.end_run > order.first_run or order.fire == CONCENTRATE:
        for choice in range(start, order.end_run + 1):
            pool = Pool(choice, 0, len(hulls), True)
            if choice < order.end_run:
                pool = Pool(choice, runs[choice].first, runs[choice].end, True)
            if _next_target(battle, firer, index, weapon, hulls, pool.first, pool) != NOBODY:
                return pool
    return Pool(order.end_run + 1, 0, len(hulls), False)


def _is_nuclear(order: Order, weapon: int, prospects: list[Prospect], place: int) -> bool:
    if weapon != slots.MISSILE:
        return False
    return prospects[place].is_nuclear if order.warhead == CAPTAIN else order.warhead == NUCLEAR


def _would_rather_defend(battle: Battle, order: Order, hull: Hull, gun: Gun, group: int, worth: float) -> bool:
    if order.beams != CAPTAIN or gun.weapon not in (slots.LASER, slots.ENERGY):
        return False
    return captain.defence_worth(battle, hull, gun.weapon, gun.factor, hull.ready.batteries[group]) > worth


def _deal_round(battle: Battle, force: Force, enemy: Force, index: int, group: int) -> None:
    """Deal a group's batteries one at a time round the targets, from where the last group left off."""
    flag, hull = force.flag[0], force.hulls[index]
    order, gun = force.orders[hull.order], shot.gun_of(force.kinds[hull.kind].build, hull.ready, group, False)
    number = hull.outlook.gun_types[group]
    if _would_rather_defend(battle, order, hull, gun, group, force.gun_types[number].best[battle.range]):
        return
    pool = _pool(battle, hull, index, gun.weapon, order, force.runs, enemy.hulls, order.first_run)
    has_its_own = order.end_run > order.first_run
    cursor = order.cursor if has_its_own else flag.cursor
    while hull.unused[group]:
        target = _next_target(battle, hull, index, gun.weapon, enemy.hulls, max(pool.first, cursor), pool)
        if target == NOBODY:
            target = _next_target(battle, hull, index, gun.weapon, enemy.hulls, pool.first, pool)
        if target == NOBODY:
            return
        is_nuclear = _is_nuclear(order, gun.weapon, force.prospects, number * len(enemy.hulls) + target)
        hull.unused[group] -= 1
        set_shot(force.shots[flag.shots], index, group, target, 1, is_nuclear)
        flag.shots, cursor = flag.shots + 1, target + 1
    if has_its_own:
        order.cursor = cursor
    else:
        flag.cursor = cursor


def _still_to_win(aimed: float, by_one_hit: float) -> float:
    """What more fire is worth, as a share, when so much is already aimed at a prize.

    A prize that takes many hits is won steadily until it is nearly sure. One that a single hit may win soon fades.
    """
    return 1 / (1 + min(1.5, 4 * by_one_hit) * aimed + aimed * aimed * aimed * aimed)


def _to_hit(battle: Battle, gun: Gun, firer: Hull, target: Hull) -> float:
    return chance(shot.least_to_hit(need_to_hit(battle, gun, firer, target), target.ready, battle.rules), battle.rules)


def _shot_worth(battle: Battle, gun: Gun, firer: Hull, target: Hull, prospect: Prospect, order: Order) -> float:
    """What one more shot at a hull is worth. Fire that is ordered to concentrate takes each hull in turn."""
    outlook = target.outlook
    money = prospect.money * _still_to_win(outlook.money_aimed, prospect.money / (outlook.money + _NOTHING))
    silence = prospect.silence * outlook.firepower * _still_to_win(outlook.silence_aimed, prospect.silence)
    worth = _to_hit(battle, gun, firer, target) * (money + silence)
    if order.fire == CONCENTRATE and worth > 0:
        return 1 / (1 + int(max(outlook.money_aimed, outlook.silence_aimed) / _ENOUGH))
    return worth


def _aims_alike(one: Hull, other: Hull) -> bool:
    is_free = not (one.is_close or other.is_close or one.is_neighbour or other.is_neighbour)
    is_placed_alike = one.position == other.position and one.ready.is_dodging == other.ready.is_dodging
    return is_free and is_placed_alike and one.order == other.order


def _best_target(
    battle: Battle,
    gun: Gun,
    guns: GunType,
    firer: Hull,
    firer_index: int,
    order: Order,
    hulls: list[Hull],
    row: list[Prospect],
) -> int:
    """The next target that is nearly the best, or NOBODY if none can be hurt.

    The best is found anew after each round.
    """
    pool = Pool(guns.choice, guns.first, guns.end, guns.spares_finished)
    for _ in range(2):
        index = _next_target(battle, firer, firer_index, gun.weapon, hulls, guns.cursor, pool)
        while index != NOBODY:
            if _shot_worth(battle, gun, firer, hulls[index], row[index], order) >= guns.threshold:
                guns.cursor = index
                return index
            index = _next_target(battle, firer, firer_index, gun.weapon, hulls, index + 1, pool)
        best = 0.0
        index = _next_target(battle, firer, firer_index, gun.weapon, hulls, guns.first, pool)
        while index != NOBODY:
            best = max(best, _shot_worth(battle, gun, firer, hulls[index], row[index], order))
            index = _next_target(battle, firer, firer_index, gun.weapon, hulls, index + 1, pool)
        if best <= 0:
            break
        guns.cursor, guns.threshold = guns.first, _NEARLY_BEST * best
    guns.cursor, guns.first = guns.end, guns.end
    return NOBODY


def _turn_to(guns: GunType, pool: Pool) -> None:
    guns.choice, guns.first, guns.end, guns.spares_finished = pool
    guns.cursor = pool.end


def _aim_by_worth(battle: Battle, force: Force, enemy: Force, index: int, group: int) -> None:
    """Aim a group's batteries where they are worth most, a few at a time, so as to avoid overkill."""
    flag, hull = force.flag[0], force.hulls[index]
    order, gun = force.orders[hull.order], shot.gun_of(force.kinds[hull.kind].build, hull.ready, group, False)
    number = hull.outlook.gun_types[group]
    guns, row = force.gun_types[number], force.prospects[number * len(enemy.hulls) : (number + 1) * len(enemy.hulls)]
    if guns.aimed_for == NOBODY or not _aims_alike(hull, force.hulls[guns.aimed_for]):
        _turn_to(guns, _pool(battle, hull, index, gun.weapon, order, force.runs, enemy.hulls, order.first_run))
        guns.aimed_for = index
    while hull.unused[group]:
        target = _best_target(battle, gun, guns, hull, index, order, enemy.hulls, row)
        if target == NOBODY and battle.fire_moves_on and guns.choice <= order.end_run:  # it cannot hurt these
            _turn_to(guns, _pool(battle, hull, index, gun.weapon, order, force.runs, enemy.hulls, guns.choice + 1))
            continue
        if target == NOBODY or _would_rather_defend(
            battle, order, hull, gun, group, min(guns.threshold, guns.best[battle.range])
        ):
            return
        outlook, prospect = enemy.hulls[target].outlook, row[target]
        to_hit = _to_hit(battle, gun, hull, enemy.hulls[target])
        money = to_hit * prospect.money / (outlook.money + _NOTHING)
        silence = to_hit * prospect.silence if outlook.firepower else 0.0
        batteries = int(max(1.0, min(float(hull.unused[group]), _STEP / (max(money, silence) + _NOTHING))))
        outlook.money_aimed += batteries * money
        outlook.silence_aimed += batteries * silence
        hull.unused[group] -= batteries
        set_shot(force.shots[flag.shots], index, group, target, batteries, _is_nuclear(order, gun.weapon, row, target))
        flag.shots += 1
