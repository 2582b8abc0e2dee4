"""A step of fire: who may fire on whom, and throwing to hit, through the defences and for damage."""

from typing import Protocol

from tcs.battle.engine_losses import own_loss
from tcs.battle.engine_record import Recorder
from tcs.battle.engine_state import (
    BREAKTHROUGH,
    Battle,
    Decisions,
    Force,
    Hits,
    Hull,
    HullDecision,
    IllegalDecision,
    Kind,
    Tally,
)
from tcs.damage import combat_tables, harm, positions, shot, slots
from tcs.damage.combat_tables import NO_TABLE, Harm, TableResult
from tcs.damage.hull_state import Build
from tcs.damage.positions import BATTLE_LINE, RESERVE
from tcs.damage.shot import INTERIOR_THROW, RETHROW_STEP, DamageThrow, Gun, Need
from tcs.damage.slots import ENERGY, LASER, MISSILE, NO_SLOT, REPULSOR, SAND
from tcs.fleet.scenario import CombatRules

_TOTALS = tuple(one + other for one in range(1, 7) for other in range(1, 7))


def fires_now(battle: Battle, side: int) -> bool:
    """Whether a side fires in this step. In a breakthrough the other only defends."""
    return battle.phase != BREAKTHROUGH or battle.acting == side


def may_fire_from(battle: Battle, position: int, target_position: int, weapon: int) -> bool:
    """Whether a weapon in one position may fire on another in this step."""
    if battle.phase == BREAKTHROUGH:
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


def take_aim(
    battle: Battle, side: int, kinds: list[Kind], hulls: list[Hull], decided: Decisions, enemies: list[Hull]
) -> None:
    """Check a side's aims, and leave unused only the batteries that they hold for defence."""
    for hull in hulls:
        hull.missile_hits, hull.beam_hits, hull.may_defend = 0, 0, True
        for group in range(kinds[hull.kind].build.group_count):
            hull.unused[group] = hull.ready.batteries[group]
    for place in range(decided.fleet[0].aims):
        aim = decided.aims[place]
        if not (fires_now(battle, side) and 0 <= aim.firer < len(hulls) and 0 <= aim.target < len(enemies)):
            raise IllegalDecision("A battery fires out of turn, or a hull is not in the battle.")
        firer = hulls[aim.firer]
        build = kinds[firer.kind].build
        if not (0 <= aim.group < build.group_count and 0 < aim.batteries <= firer.unused[aim.group]):
            raise IllegalDecision("A hull fires more batteries than it can.")
        weapon = build.groups[aim.group].weapon
        can_attack = slots.is_offensive(weapon) and (weapon == slots.MISSILE or not aim.is_nuclear)
        is_in_reach = may_fire_on(battle, firer, aim.firer, enemies[aim.target], aim.target, weapon)
        if not (can_attack and is_in_reach and combat_tables.reaches(weapon, battle.range)):
            raise IllegalDecision("A battery fires on a hull that it may not.")
        firer.unused[aim.group] -= aim.batteries


class Dice(Protocol):
    def random(self) -> float:
        """A number from 0 up to 1, as a numpy Generator gives."""


def one_die(dice: Dice, log: Recorder | None) -> int:
    total = int(6 * dice.random()) + 1
    if log is not None:
        log.dice.append(total)
    return total


def two_dice(dice: Dice, log: Recorder | None) -> int:
    total = _TOTALS[int(36 * dice.random())]
    if log is not None:
        log.dice.append(total)
    return total


def _reaches(needed: int, rules: CombatRules, dice: Dice, log: Recorder | None) -> bool:
    """Throw for a number, and again after each natural 12 that 1982 rule 4 allows."""
    total = two_dice(dice, log)
    while shot.is_thrown_higher(total, needed, rules.rethrows):
        total, needed = two_dice(dice, log), needed - RETHROW_STEP
    return total >= needed


def fire(
    battle: Battle,
    force: Force,
    decided: Decisions,
    enemy: Force,
    defence: list[HullDecision],
    dice: Dice,
    log: Recorder | None,
) -> None:
    """Throw all of a force's shots to hit, and then each hit in turn. Targets are as they stood when the step began."""
    side = force.flag[0].number
    aims_that_hit = _throw_to_hit(
        battle, side, force.kinds, force.hulls, force.tallies, force.hits, decided, enemy.hulls, dice, log
    )
    for place in range(aims_that_hit):
        aim, hits = decided.aims[force.hits[place].aim], force.hits[place].count
        firer, target = force.hulls[aim.firer], enemy.hulls[aim.target]
        kind, struck = force.kinds[firer.kind], enemy.kinds[target.kind]
        gun, tally = shot.gun_of(kind.build, firer.ready, aim.group, aim.is_nuclear), force.tallies[kind.ship_class]
        is_close, picks_screen = firer.is_close or target.is_close, decided.hulls[aim.firer].picks_screen
        tally.hits += hits
        if log is not None:
            log.aimed(side, aim, gun)
        results = 0
        for _ in range(hits):
            if _gets_through(gun, struck.build, target, defence[aim.target], battle.rules, dice, log):
                tally.through += 1
                results += _damage(gun, struck.build, target, is_close, picks_screen, tally, battle.rules, dice, log)
        if results:
            loss = own_loss(battle, struck, enemy.prices, target.state)
            tally.credit += loss - target.loss
            target.loss, target.is_stale, target.is_hit = loss, True, True


def _throw_to_hit(
    battle: Battle,
    side: int,
    kinds: list[Kind],
    hulls: list[Hull],
    tallies: list[Tally],
    found: list[Hits],
    decided: Decisions,
    enemies: list[Hull],
    dice: Dice,
    log: Recorder | None,
) -> int:
    """Throw every shot. The aims that hit are put at the front of `found`, and their number is given."""
    kept = 0
    for place in range(decided.fleet[0].aims):
        aim = decided.aims[place]
        firer, target = hulls[aim.firer], enemies[aim.target]
        kind = kinds[firer.kind]
        gun = shot.gun_of(kind.build, firer.ready, aim.group, aim.is_nuclear)
        need = need_to_hit(battle, gun, firer, target)
        needed, hits = shot.least_to_hit(need, target.ready, battle.rules), 0
        for _ in range(aim.batteries):
            is_hit = _reaches(needed, battle.rules, dice, log)
            hits += int(is_hit)
            if log is not None:
                log.aimed(side, aim, gun)
                log.threw("hit", need, needed, is_hit)
        tallies[kind.ship_class].shots += aim.batteries
        if gun.weapon == MISSILE:
            target.missile_hits += hits
        elif combat_tables.opposes(SAND, gun.weapon):
            target.beam_hits += hits
        # A miss is written over by the next aim, which is much quicker than a test that goes either way.
        found[kept].aim, found[kept].count = place, hits
        kept += min(1, hits)
    return kept


def _can_oppose(slot: int, weapon: int, defence: HullDecision) -> bool:
    """Whether a kind of battery is set against a hit."""
    return combat_tables.opposes(slot, weapon) and (slot != LASER or defence.lasers_defend)


def _batteries_to_set(gun: Gun, build: Build, target: Hull, defence: HullDecision) -> int:
    """How many batteries oppose the next hit: one, or a share of those unused among the hits that are left."""
    hits = target.missile_hits + target.beam_hits
    if gun.weapon == MISSILE:
        target.missile_hits -= 1
    else:
        target.beam_hits -= 1
    unused = 0
    for group in range(build.group_count):
        if target.unused[group] and _can_oppose(build.groups[group].slot, gun.weapon, defence):
            unused += target.unused[group]
    if gun.weapon == MISSILE and unused <= 1:  # whatever can oppose anything can oppose a missile
        target.may_defend = False
    return -(-unused // hits) if defence.gangs_up and unused else min(1, unused)


def _gets_through(
    gun: Gun, build: Build, target: Hull, defence: HullDecision, rules: CombatRules, dice: Dice, log: Recorder | None
) -> bool:
    """Throw one hit through any batteries that are set against it, and then the passive defences."""
    if (
        target.may_defend
        and combat_tables.opposes(SAND, gun.weapon)
        and not _gets_past_batteries(gun, build, target, defence, rules, dice, log)
    ):
        return False
    for passive in range(3):
        if shot.meets(gun, target.ready, passive):
            need = shot.through_passive(gun, target.ready, passive)
            is_through = _reaches(shot.bare_dice(need), rules, dice, log)
            if log is not None:
                log.threw(shot.PASSIVE_NAMES[passive], need, shot.bare_dice(need), is_through)
            if not is_through:
                return False
    return True


def _gets_past_batteries(
    gun: Gun, build: Build, target: Hull, defence: HullDecision, rules: CombatRules, dice: Dice, log: Recorder | None
) -> bool:
    """Set batteries against one hit, the best first, and throw it through each."""
    to_set, is_through = _batteries_to_set(gun, build, target, defence), True
    for slot in (REPULSOR, SAND, ENERGY, LASER):
        for group in range(build.group_count):
            while (
                to_set
                and target.unused[group]
                and build.groups[group].slot == slot
                and _can_oppose(slot, gun.weapon, defence)
            ):
                to_set -= 1
                target.unused[group] -= 1
                if is_through:
                    need = shot.through_battery(gun, target.ready, slot, target.ready.factors[group], rules)
                    is_through = _reaches(shot.bare_dice(need), rules, dice, log)
                    if log is not None:
                        log.threw(slots.NAMES[slot].lower(), need, shot.bare_dice(need), is_through)
    return is_through


def _damage(
    gun: Gun,
    build: Build,
    target: Hull,
    is_close: bool,
    picks_screen: bool,
    tally: Tally,
    rules: CombatRules,
    dice: Dice,
    log: Recorder | None,
) -> int:
    """Throw and apply one hit's automatic criticals, its tables and rule 9's armor. Gives the number of results."""
    liked = NO_SLOT
    if picks_screen:
        liked = slots.SCREEN if gun.weapon == slots.MESON else slots.DAMPER
    if log is not None:
        log.got_through()
    results, has_natural_2 = shot.automatic_criticals(gun, target.ready), False
    for _ in range(results):
        _take(TableResult(Harm.CRITICAL, 0), NO_TABLE, liked, build, target, tally, rules, dice, log)
    for which in range(2):
        throw = shot.damage_throw(gun, target.ready, which, is_close, rules)
        for _ in range(0 if throw.table == NO_TABLE else shot.throws_on_each_table(gun, target.ready)):
            total = two_dice(dice, log)
            has_natural_2 = has_natural_2 or total == 2
            result, table = _table_result(throw, total, dice, log)
            if result.harm != Harm.NOTHING:
                _take(result, table, liked, build, target, tally, rules, dice, log)
                results += 1
    if has_natural_2 and shot.chips_armor(gun, target.ready, rules):
        _take(TableResult(Harm.ARMOR, 0), NO_TABLE, liked, build, target, tally, rules, dice, log)
        results += 1
    return results


def _table_result(throw: DamageThrow, total: int, dice: Dice, log: Recorder | None) -> tuple[TableResult, int]:
    """The result of a damage throw that has shown `total`, after any rethrow or interior explosion, and its table."""
    last = throw
    while shot.is_thrown_lower(last, total):
        last, total = shot.with_less_armor(last), two_dice(dice, log)
    result = shot.result_of(last, total)
    if log is not None:
        log.looked_up(throw, result)
    if result.harm != Harm.INTERIOR_EXPLOSION:
        return result, throw.table
    result = shot.result_of(INTERIOR_THROW, two_dice(dice, log))
    if log is not None:
        log.looked_up(INTERIOR_THROW, result)
    return result, INTERIOR_THROW.table


def _take(
    result: TableResult,
    table: int,
    liked: int,
    build: Build,
    target: Hull,
    tally: Tally,
    rules: CombatRules,
    dice: Dice,
    log: Recorder | None,
) -> None:
    """Apply one result.

    A choice falls on the firer's `liked` screen if it may, and otherwise on the first that it may.
    """
    tally.results[result.harm.value] += 1
    if result.harm == Harm.CRITICAL:
        total = two_dice(dice, log)
        result = TableResult(combat_tables.critical(total, one_die(dice, log) if total >= 11 else 1), 0)
    slot = NO_SLOT
    if harm.needs_a_choice(result.harm):
        allowed = harm.least_hit(build, target.state, result.harm, rules)
        slot = liked if liked != NO_SLOT and allowed & slots.bit(liked) else harm.first_of(allowed)
    harm.take_result(build, target.state, result, table, slot, rules)
    if log is not None:
        log.took(result, table, slot)
