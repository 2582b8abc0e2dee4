"""One turn of a battle, from forming up to the test for victory."""

from tcs.battle import aiming, captain, formation, losses
from tcs.battle.choices import CAPTAIN, NO, WANTS_SHORT
from tcs.battle.firing import Dice, fire, one_die, two_dice
from tcs.battle.record import Recorder
from tcs.battle.state import Battle, Force
from tcs.battle.survey import survey
from tcs.combat import ability, harm, slots
from tcs.combat.positions import BATTLE_LINE, RESERVE, is_engaged, is_in_battle
from tcs.combat.state import HullState
from tcs.combat.tables import LONG, SHORT
from tcs.scoring import escape
from tcs.scoring.escape import NOBODY

REPAIR_NEEDS, ENGINEERS_FOR_A_TRY, TURNS_TO_WAKE = 9, 10, 2
_REPAIR_ORDER = (slots.POWER, slots.COMPUTER, *slots.WEAPONS, slots.MANEUVER, slots.JUMP, *slots.SCREENS)


def refresh(battle: Battle, force: Force, keeps_dodging: bool) -> None:
    """Work out anew what each changed hull can do."""
    for hull in force.hulls:
        ready = hull.ready
        was_dodging = ready.is_dodging
        if not (hull.is_stale or (was_dodging and not keeps_dodging)):
            continue
        kind, state = force.kinds[hull.kind], hull.state
        energy, switched_off = ability.energy_made(kind.build, state), force.orders[hull.order].switched_off
        ability.assess(kind.build, state, energy, 0, ready)
        if switched_off:  # a weapon that its owner could switch on again still counts against defeat
            could_attack = ready.can_attack
            ability.assess(kind.build, state, energy, switched_off, ready)
            ready.can_attack = ready.can_attack or could_attack
        if was_dodging and keeps_dodging:
            ability.dodge(kind.build, battle.rules, ready)
        if hull.is_stale:
            hull.is_present, hull.is_written_off = not ability.is_gone(state), ability.is_written_off(kind.build, state)
            hull.loss = losses.own_loss(battle, kind, force.prices, state)
            hull.obstacle = escape.jump_obstacle(kind.build, state, battle.scoring, True)
            hull.obstacle_without_tanks = escape.jump_obstacle(kind.build, state, battle.scoring, False)
            hull.is_stale = False


def take_stock(battle: Battle, force: Force) -> None:
    """Bring a force's hulls, its agility and its loss up to date, between turns."""
    refresh(battle, force, False)
    force.flag[0].agility = formation.fleet_agility(battle, force)
    losses.score(battle, force)


def form_up(battle: Battle, a: Force, b: Force, log: Recorder | None) -> None:
    """Begin a turn. Each side chooses without seeing the other's moves, and then both move."""
    battle.turn += 1
    if a.flag[0].needs_captain or b.flag[0].needs_captain:
        survey(battle, a, b)
    formation.choose_goals(battle, a, b)
    formation.choose_goals(battle, b, a)
    for force in (a, b):
        formation.move(battle, force, log)
        refresh(battle, force, False)
        force.flag[0].agility = formation.fleet_agility(battle, force)
    battle.is_set_up = True


def _fighting_line(force: Force, must_maneuver: bool) -> int:
    """How many hulls in the line can attack."""
    count = 0
    for hull in force.hulls:
        if hull.position == BATTLE_LINE and hull.ready.can_attack and (hull.ready.maneuver > 0 or not must_maneuver):
            count += 1
    return count


def initiative_bonus(force: Force, enemy: Force) -> int:
    """+1 for the higher fleet agility, and +1 for more hulls in the line that can both fire and maneuver."""
    is_faster = force.flag[0].agility > enemy.flag[0].agility
    return int(is_faster) + int(_fighting_line(force, True) > _fighting_line(enemy, True))


def _initiative_dice(battle: Battle, dice: Dice, log: Recorder | None) -> int:
    return two_dice(dice, log) if battle.rules.initiative_dice == 2 else one_die(dice, log)


def wanted_range(force: Force, enemy: Force) -> int:
    """The range that a side picks when it has the initiative."""
    if force.flag[0].range_wanted == CAPTAIN:
        return captain.choose_range(force, enemy)
    return SHORT if force.flag[0].range_wanted == WANTS_SHORT else LONG


def set_range(battle: Battle, a: Force, b: Force, dice: Dice, log: Recorder | None) -> None:
    """Throw for initiative until it is not tied. The winner picks the range, which on turn 1 is long."""
    bonus_a, bonus_b, margin = initiative_bonus(a, b), initiative_bonus(b, a), 0
    while margin == 0:
        margin = _initiative_dice(battle, dice, log) + bonus_a - _initiative_dice(battle, dice, log) - bonus_b
    battle.range = LONG
    if battle.turn > 1:
        battle.range = wanted_range(a, b) if margin > 0 else wanted_range(b, a)
    if log is not None:
        log.won_initiative(0 if margin > 0 else 1, (bonus_a, bonus_b), battle.range)


def _exchange_fire(battle: Battle, a: Force, b: Force, only: int, dice: Dice, log: Recorder | None) -> None:
    """One step of fire, by both sides or `only` one. The damage of each counts from when both have fired."""
    aiming.begin_step(a)
    aiming.begin_step(b)
    for force, enemy in ((a, b), (b, a)):
        if only in (NOBODY, force.flag[0].number):
            aiming.aim(battle, force, enemy)
    for force, enemy in ((a, b), (b, a)):
        fire(battle, force, enemy, dice, log)
    refresh(battle, a, True)
    refresh(battle, b, True)


def fight(battle: Battle, a: Force, b: Force, dice: Dice, log: Recorder | None) -> None:
    """The declarations and the fire. If one line is then broken, the other fires again, on its reserve."""
    formation.declare(battle, a, b)
    formation.declare(battle, b, a)
    if log is not None:
        log.formed(a, b)
    _exchange_fire(battle, a, b, NOBODY, dice, log)
    a_holds, b_holds = _fighting_line(a, False) > 0, _fighting_line(b, False) > 0
    if a_holds != b_holds:
        if a.flag[0].needs_captain or b.flag[0].needs_captain:
            survey(battle, a, b)
        battle.is_breakthrough = True
        if log is not None:
            log.broke_through(0 if a_holds else 1)
        _exchange_fire(battle, a, b, 0 if a_holds else 1, dice, log)
        battle.is_breakthrough = False


def _can_wake(state: HullState, turns_in_reserve: int) -> bool:
    return state.crew_hits > 0 and state.asleep > 0 and turns_in_reserve >= TURNS_TO_WAKE


def mend(battle: Battle, force: Force, dice: Dice, log: Recorder | None) -> None:
    """In the reserve, wake frozen watches, and throw for repairs where the scenario allows them."""
    for index in range(len(force.hulls)):
        hull = force.hulls[index]
        build, state = force.kinds[hull.kind].build, hull.state
        if hull.position != RESERVE or state.lost or force.orders[hull.order].mend == NO:
            continue
        if _can_wake(state, hull.turns_here):
            harm.wake(state)
            hull.is_stale = True
            if log is not None:
                log.woke(force.flag[0].number, index)
        if battle.rules.no_repairs or ability.is_silenced(build, state):
            continue
        tries = max(1, build.engineers // ENGINEERS_FOR_A_TRY)
        for slot in _REPAIR_ORDER:
            if tries and not state.beyond_repair & slots.bit(slot) and harm.is_damaged(build, state, slot):
                tries -= 1
                is_mended = two_dice(dice, log) >= REPAIR_NEEDS
                if is_mended:
                    harm.repair(build, state, slot)
                    hull.is_stale = True
                if log is not None:
                    log.tried_repair(force.flag[0].number, index, slot, is_mended)


def is_still_fighting(force: Force) -> bool:
    """Whether a side has a hull that can attack in its line or its reserve, or strafing (1982 rule 15B)."""
    for hull in force.hulls:  # noqa: SIM110, since numba cannot compile any() over a generator
        if hull.ready.can_attack and is_in_battle(hull.position):
            return True
    return False


def _spend_missiles(battle: Battle, force: Force) -> None:
    for hull in force.hulls:
        if hull.is_present and is_engaged(hull.position):
            build = force.kinds[hull.kind].build
            harm.spend_missiles(build, hull.state)
            hull.is_stale = hull.is_stale or ability.missile_turns_left(build, hull.state) == 0
    take_stock(battle, force)


def leader(a: Force, b: Force) -> int:
    """The side that has lost less, or NOBODY."""
    margin = b.flag[0].loss - a.flag[0].loss
    if abs(margin) < losses.TOLERANCE:
        return NOBODY
    return 0 if margin > 0 else 1


def end_turn(battle: Battle, a: Force, b: Force) -> None:
    """Spend missiles, and see whether the game is over. Those spent on its last turn bring no automatic defeat."""
    is_last = battle.turn >= battle.turn_limit
    refresh(battle, a, False)
    refresh(battle, b, False)
    a_fights, b_fights = is_still_fighting(a), is_still_fighting(b)
    _spend_missiles(battle, a)
    _spend_missiles(battle, b)
    if not is_last:
        a_fights, b_fights = is_still_fighting(a), is_still_fighting(b)
    battle.is_over, battle.is_automatic = is_last or not (a_fights and b_fights), a_fights != b_fights
    if battle.is_automatic:
        battle.winner = 0 if a_fights else 1
    elif battle.is_over:
        battle.winner = leader(a, b)


def play_turn(battle: Battle, a: Force, b: Force, dice: Dice, log: Recorder | None) -> None:
    """Play the next turn."""
    form_up(battle, a, b, log)
    set_range(battle, a, b, dice, log)
    fight(battle, a, b, dice, log)
    for force in (a, b):
        mend(battle, force, dice, log)
    end_turn(battle, a, b)
    if log is not None:
        log.ended(a, b)
