"""Deciding a step of fire: every battery is given its target, or held for defence."""

from typing import NamedTuple

from tcs.battle.captain_brief import Order, Run
from tcs.battle.captain_memory import NEXT_TO_NOTHING, Captain, HitWorth, Mark, Outlook, Sweep
from tcs.battle.captain_weights import Weights
from tcs.battle.engine_fire import may_fire_from, may_fire_on, need_to_hit
from tcs.battle.engine_losses import is_armed
from tcs.battle.engine_state import Battle, Decisions, Hull, Kind, add_aim
from tcs.damage import combat_tables, shot, slots
from tcs.damage.chances import chance
from tcs.damage.fates import NOBODY
from tcs.damage.positions import ENEMY_REAR
from tcs.damage.shot import Gun
from tcs.workbook.orders import CAPTAIN, CONCENTRATE, DEFEND, HOLD_FIRE, NUCLEAR, SPREAD

_MORE_THAN_ANY_SHOT = 1e18


class Pool(NamedTuple):
    """The enemy hulls that a battery picks among."""

    choice: int  # one of the orders' Runs; or their end for every hull that is not finished, and one more for all
    first: int
    end: int
    spares_finished: bool


class Firer(NamedTuple):
    """One hull's group of like batteries, as it is being aimed."""

    hull: Hull
    place: int
    group: int
    gun: Gun
    order: Order
    row: int  # where its GunType's part of the Targets' worths and bounds begins


class Targets(NamedTuple):
    hulls: list[Hull]
    outlooks: list[Outlook]
    marks: list[Mark]
    worths: list[HitWorth]
    bounds: list[float]


def _is_finished(kind: Kind, hull: Hull) -> bool:
    """Whether a target is dealt with: it cannot fire, and if it is unarmed or has riders to strand, is lost whole."""
    is_worth_wrecking = not is_armed(kind.build) or (kind.riders_value > 0 and not hull.state.hangars_lost)
    return not hull.ready.can_attack and (hull.is_written_off or hull.is_stranded or not is_worth_wrecking)


def _mark_exposed(battle: Battle, own: list[Hull], kinds: list[Kind], enemies: list[Hull], marks: list[Mark]) -> int:
    """Link the enemy hulls that any of this fleet might fire on. Gives the set of the positions that they are in."""
    held, reached, exposed = 0, 0, 0
    for hull in own:
        if hull.ready.can_attack:
            held |= 1 << hull.position
    for position in range(ENEMY_REAR + 1):
        for other in range(ENEMY_REAR + 1):
            if held & (1 << position) and may_fire_from(battle, position, other, slots.PARTICLE):
                reached |= 1 << other
    following = len(enemies)
    for index in range(len(enemies) - 1, -1, -1):
        target, mark = enemies[index], marks[index]
        if target.is_present and reached & (1 << target.position):
            following, exposed = index, exposed | (1 << target.position)
        mark.next_exposed, mark.is_finished = following, _is_finished(kinds[target.kind], target)
        mark.money_aimed, mark.silence_aimed = 0.0, 0.0
    return exposed


def _has_a_target(battle: Battle, position: int, weapon: int, exposed: int) -> bool:
    for other in range(ENEMY_REAR + 1):
        if exposed & (1 << other) and may_fire_from(battle, position, other, weapon):
            return combat_tables.reaches(weapon, battle.range)
    return False


def aim(battle: Battle, captain: Captain, decided: Decisions) -> None:
    """List a fleet's aims, hull by hull. Those that dodge come last, so that like hulls aim together."""
    brief, own, enemy, duties = captain.brief, captain.own, captain.enemy, captain.duties
    mind, exposed = brief.mind[0], _mark_exposed(battle, own.hulls, enemy.kinds, enemy.hulls, captain.marks)
    targets = Targets(enemy.hulls, enemy.outlooks, captain.marks, own.worths, captain.bounds)
    mind.cursor = 0
    for order in brief.orders:
        order.cursor = 0
    for sweep in captain.sweeps:
        sweep.aimed_for = NOBODY
    for are_dodging in range(2):
        for index in range(len(own.hulls)):
            hull, outlook, order = own.hulls[index], own.outlooks[index], brief.orders[duties[index].order]
            if not hull.ready.can_attack or hull.ready.is_dodging != are_dodging or order.fire == HOLD_FIRE:
                continue
            build = own.kinds[hull.kind].build
            for group in range(build.group_count):
                slot = build.groups[group].slot
                is_held = order.beams == DEFEND and slot in (slots.LASER, slots.ENERGY)
                if is_held or not (hull.ready.batteries[group] and slots.is_offensive(slot)):
                    continue
                if not _has_a_target(battle, hull.position, build.groups[group].weapon, exposed):
                    continue
                number = outlook.gun_types[group]
                gun = shot.gun_of(build, hull.ready, group, False)
                firer = Firer(hull, index, group, gun, order, number * len(enemy.hulls))
                in_defence = mind.weights.defence * _defence_worth(battle, firer, outlook, duties[index].share)
                if in_defence > own.gun_types[number].best[battle.range]:
                    in_defence = _MORE_THAN_ANY_SHOT
                if order.fire != SPREAD:
                    sweep = captain.sweeps[number]
                    last = sweep.aimed_for
                    if (
                        last == NOBODY
                        or duties[last].order != duties[index].order
                        or not _stand_alike(hull, own.hulls[last])
                    ):
                        _turn_to(battle, firer, brief.runs, targets, sweep, order.first_run)
                        sweep.aimed_for = index
                    _aim_by_worth(battle, firer, brief.runs, targets, sweep, in_defence, mind.weights, decided)
                elif in_defence < _MORE_THAN_ANY_SHOT:
                    has_its_own = order.end_run > order.first_run
                    start = order.cursor if has_its_own else mind.cursor
                    cursor = _deal_round(battle, firer, brief.runs, targets, start, decided)
                    order.cursor, mind.cursor = (cursor, mind.cursor) if has_its_own else (order.cursor, cursor)


def _defence_worth(battle: Battle, firer: Firer, outlook: Outlook, share: float) -> float:
    """What one laser or energy battery is worth if it is held to stop a missile, where the captain is to choose."""
    gun, ready = firer.gun, firer.hull.ready
    if firer.order.beams != CAPTAIN or gun.weapon not in (slots.LASER, slots.ENERGY):
        return 0.0
    missile = Gun(slots.MISSILE, outlook.missile_factor, False, False, False, outlook.missile_computer, False)
    need = shot.through_battery(missile, ready, gun.weapon, gun.factor, battle.rules)
    stops = 1 - chance(shot.bare_dice(need), battle.rules)
    return (
        min(1.0, share * outlook.missile_hits / (ready.batteries[firer.group] + 1)) * stops * outlook.missile_hit_worth
    )


def _next_target(battle: Battle, firer: Firer, targets: Targets, start: int, pool: Pool) -> int:
    """The pool's first hull from `start` on that this weapon may fire on, or NOBODY."""
    while start < pool.end:
        index = targets.marks[start].next_exposed
        is_wanted = index < pool.end and not (pool.spares_finished and targets.marks[index].is_finished)
        if is_wanted and may_fire_on(battle, firer.hull, firer.place, targets.hulls[index], index, firer.gun.weapon):
            return index
        start = index + 1
    return NOBODY


def _pool(battle: Battle, firer: Firer, runs: list[Run], targets: Targets, start: int) -> Pool:
    """The orders' first choice from `start` on that has a hull left to finish, or else the whole enemy fleet."""
    order, hull, first, end = firer.order, firer.hull, 0, len(targets.hulls)
    if hull.is_close:
        first, end = min(hull.left, hull.right), max(hull.left, hull.right) + 1
    if order.end_run > order.first_run or order.fire == CONCENTRATE:
        for choice in range(start, order.end_run + 1):
            pool = Pool(choice, first, end, True)
            if choice < order.end_run:
                pool = Pool(choice, max(first, runs[choice].first), min(end, runs[choice].end), True)
            if _next_target(battle, firer, targets, pool.first, pool) != NOBODY:
                return pool
    return Pool(order.end_run + 1, first, end, False)


def _is_nuclear(firer: Firer, targets: Targets, index: int) -> bool:
    if firer.gun.weapon != slots.MISSILE:
        return False
    return (
        targets.worths[firer.row + index].is_nuclear
        if firer.order.warhead == CAPTAIN
        else firer.order.warhead == NUCLEAR
    )


def _deal_round(
    battle: Battle, firer: Firer, runs: list[Run], targets: Targets, cursor: int, decided: Decisions
) -> int:
    """Deal a group's batteries one at a time round the targets, from `cursor` on. Gives where it left off."""
    pool, left = _pool(battle, firer, runs, targets, firer.order.first_run), firer.hull.ready.batteries[firer.group]
    start = max(pool.first, cursor)
    while left:
        target = _next_target(battle, firer, targets, start, pool)
        if target != NOBODY:
            add_aim(decided, firer.place, firer.group, target, 1, _is_nuclear(firer, targets, target))
            left, cursor, start = left - 1, target + 1, target + 1
        elif start == pool.first:
            break
        else:
            start = pool.first
    return cursor


def _still_to_win(aimed: float, by_one_hit: float) -> float:
    """What more fire is worth, as a share, when so much is already aimed at a prize.

    A prize that takes many hits is won steadily until it is nearly sure. One that a single hit may win soon fades.
    """
    return 1 / (1 + min(1.5, 4 * by_one_hit) * aimed + aimed * aimed * aimed * aimed)


def _to_hit(battle: Battle, firer: Firer, target: Hull) -> float:
    need = need_to_hit(battle, firer.gun, firer.hull, target)
    return chance(shot.least_to_hit(need, target.ready, battle.rules), battle.rules)


def _shot_worth(battle: Battle, firer: Firer, targets: Targets, index: int, weights: Weights) -> float:
    """What one more shot at a hull is worth. Fire that is ordered to concentrate takes each hull in turn."""
    outlook, mark, hit = targets.outlooks[index], targets.marks[index], targets.worths[firer.row + index]
    money = hit.money * _still_to_win(mark.money_aimed, hit.money / (outlook.money + NEXT_TO_NOTHING))
    silence = hit.silence * outlook.firepower * _still_to_win(mark.silence_aimed, hit.silence)
    worth = _to_hit(battle, firer, targets.hulls[index]) * (money + silence)
    if firer.order.fire == CONCENTRATE and worth > 0:
        return 1 / (1 + int(max(mark.money_aimed, mark.silence_aimed) / weights.enough))
    return worth


def _stand_alike(one: Hull, other: Hull) -> bool:
    is_free = not (one.is_close or other.is_close or one.is_neighbour or other.is_neighbour)
    return is_free and one.position == other.position and one.ready.is_dodging == other.ready.is_dodging


def _worth_now(battle: Battle, firer: Firer, targets: Targets, sweep: Sweep, index: int, weights: Weights) -> float:
    """What a shot at a hull is worth, if it may be fired. It only falls as fire is aimed, so it is kept as a bound."""
    is_wanted, worth = not (sweep.spares_finished and targets.marks[index].is_finished), 0.0
    if is_wanted and may_fire_on(battle, firer.hull, firer.place, targets.hulls[index], index, firer.gun.weapon):
        worth = _shot_worth(battle, firer, targets, index, weights)
    targets.bounds[firer.row + index] = worth
    return worth


def _best_target(battle: Battle, firer: Firer, targets: Targets, sweep: Sweep, weights: Weights) -> int:
    """The next target that is nearly the best, or NOBODY if none can be hurt.

    It is looked for from the cursor on. Failing that, the best is found anew, and it is looked for from the start.
    """
    while sweep.first < sweep.end:
        for index in range(sweep.cursor, sweep.end):
            may_do = targets.bounds[firer.row + index] >= sweep.threshold
            if may_do and _worth_now(battle, firer, targets, sweep, index, weights) >= sweep.threshold:
                sweep.cursor = index
                return index
        best = 0.0
        for index in range(sweep.first, sweep.end):
            if targets.bounds[firer.row + index] > best:
                best = max(best, _worth_now(battle, firer, targets, sweep, index, weights))
        sweep.cursor, sweep.threshold = sweep.first, min(1.0, weights.nearly_best) * best
        if best <= 0:
            sweep.first = sweep.end
    return NOBODY


def _turn_to(battle: Battle, firer: Firer, runs: list[Run], targets: Targets, sweep: Sweep, choice: int) -> None:
    """Begin a sweep anew, over the first pool from this choice on."""
    sweep.choice, sweep.first, sweep.end, sweep.spares_finished = _pool(battle, firer, runs, targets, choice)
    sweep.cursor = sweep.end
    for index in range(sweep.first, sweep.end):
        targets.bounds[firer.row + index] = _MORE_THAN_ANY_SHOT if targets.marks[index].next_exposed == index else 0.0


def _aim_by_worth(
    battle: Battle,
    firer: Firer,
    runs: list[Run],
    targets: Targets,
    sweep: Sweep,
    in_defence: float,
    weights: Weights,
    decided: Decisions,
) -> None:
    """Aim a group's batteries where they are worth most, a few at a time, so as to avoid overkill."""
    left = firer.hull.ready.batteries[firer.group]
    while left:
        target = _best_target(battle, firer, targets, sweep, weights)
        if target == NOBODY and sweep.choice <= firer.order.end_run:  # it cannot hurt these
            _turn_to(battle, firer, runs, targets, sweep, sweep.choice + 1)
            continue
        if target == NOBODY or in_defence > sweep.threshold:
            return
        outlook, mark, hit = targets.outlooks[target], targets.marks[target], targets.worths[firer.row + target]
        to_hit = _to_hit(battle, firer, targets.hulls[target])
        money = to_hit * hit.money / (outlook.money + NEXT_TO_NOTHING)
        silence = to_hit * hit.silence if outlook.firepower else 0.0
        batteries = int(max(1.0, min(float(left), weights.step / (max(money, silence) + NEXT_TO_NOTHING))))
        mark.money_aimed += batteries * money
        mark.silence_aimed += batteries * silence
        add_aim(decided, firer.place, firer.group, target, batteries, _is_nuclear(firer, targets, target))
        left -= batteries
