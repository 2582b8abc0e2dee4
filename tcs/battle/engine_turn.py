"""The sequence of a turn, for simulated and refereed battles alike.

`resolve` carries out the phase that the battle is waiting at, from both sides' decisions and the dice.
"""

from tcs.battle import engine_fire, engine_formation, engine_losses
from tcs.battle.engine_fire import Dice, fire, one_die, two_dice
from tcs.battle.engine_record import Recorder
from tcs.battle.engine_state import (
    BREAKTHROUGH,
    DECLARATIONS,
    FIRE,
    FORMATION,
    INITIATIVE,
    NEW_TURN,
    RANGE,
    TYPED_RESULTS,
    Battle,
    Decisions,
    Force,
    Hull,
    HullDecision,
    IllegalDecision,
    Kind,
)
from tcs.damage import ability, fates, harm, slots
from tcs.damage.combat_tables import ENGINEERS_FOR_A_TRY, LONG, REPAIR_NEEDS, SHORT, TURNS_TO_WAKE
from tcs.damage.positions import BATTLE_LINE, RESERVE, is_engaged, is_in_battle

_REPAIR_ORDER = (slots.POWER, slots.COMPUTER, *slots.WEAPONS, slots.MANEUVER, slots.JUMP, *slots.SCREENS)


def refresh(battle: Battle, kinds: list[Kind], prices: list[float], hulls: list[Hull], keeps_dodging: bool) -> None:
    """Work out anew what each changed hull can do."""
    for hull in hulls:
        ready = hull.ready
        was_dodging = ready.is_dodging
        if not (hull.is_stale or (was_dodging and not keeps_dodging)):
            continue
        kind, state = kinds[hull.kind], hull.state
        energy = ability.energy_made(kind.build, state)
        ability.assess(kind.build, state, energy, 0, ready)
        if hull.switched_off:  # a weapon that its owner could switch on again still counts against defeat
            could_attack = ready.can_attack
            ability.assess(kind.build, state, energy, hull.switched_off, ready)
            ready.can_attack = ready.can_attack or could_attack
        if was_dodging and keeps_dodging:
            ability.dodge(kind.build, battle.rules, ready)
        if hull.is_stale:
            hull.is_present, hull.is_written_off = not ability.is_gone(state), ability.is_written_off(kind.build, state)
            hull.loss = engine_losses.own_loss(battle, kind, prices, state)
            hull.obstacle = fates.jump_obstacle(kind.build, state, battle.scoring, True)
            hull.obstacle_without_tanks = fates.jump_obstacle(kind.build, state, battle.scoring, False)
            hull.is_stale = False


def take_stock(battle: Battle, force: Force) -> None:
    """Bring a force's hulls, its agility and its loss up to date."""
    refresh(battle, force.kinds, force.prices, force.hulls, False)
    force.flag[0].agility = engine_formation.fleet_agility(battle, force.hulls)
    engine_losses.score(battle, force)


def _holds_the_line(hulls: list[Hull]) -> bool:
    """Whether any hull in the line can attack."""
    for hull in hulls:  # noqa: SIM110, since numba cannot compile any() over a generator
        if hull.position == BATTLE_LINE and hull.ready.can_attack:
            return True
    return False


def _length_of_line(battle: Battle, hulls: list[Hull]) -> int:
    """How many hulls of 100 t or more in the line can both fire and maneuver. A small craft's size is 0."""
    count = 0
    for hull in hulls:
        is_large_enough = hull.ready.size > 0 or battle.rules.small_craft_initiative
        if hull.position == BATTLE_LINE and hull.ready.can_attack and hull.ready.maneuver > 0 and is_large_enough:
            count += 1
    return count


def initiative_bonus(battle: Battle, own: Force, enemy: Force) -> int:
    """+1 for the higher fleet agility, and +1 for the longer line."""
    is_longer = _length_of_line(battle, own.hulls) > _length_of_line(battle, enemy.hulls)
    return int(own.flag[0].agility > enemy.flag[0].agility) + int(is_longer)


def _initiative_dice(battle: Battle, dice: Dice, log: Recorder | None) -> int:
    return two_dice(dice, log) if battle.rules.initiative_dice == 2 else one_die(dice, log)


def _throw_initiative(battle: Battle, bonus_a: int, bonus_b: int, dice: Dice, log: Recorder | None) -> int:
    """The winner, after as many throws as it takes."""
    margin = 0
    while margin == 0:
        margin = _initiative_dice(battle, dice, log) + bonus_a - _initiative_dice(battle, dice, log) - bonus_b
    if log is not None:
        log.won_initiative(0 if margin > 0 else 1, (bonus_a, bonus_b))
    return 0 if margin > 0 else 1


def mend(
    battle: Battle,
    side: int,
    kinds: list[Kind],
    hulls: list[Hull],
    decided: list[HullDecision],
    dice: Dice,
    log: Recorder | None,
) -> None:
    """In the reserve, wake frozen watches, and throw for repairs where the scenario allows them."""
    for index in range(len(hulls)):
        hull = hulls[index]
        build, state = kinds[hull.kind].build, hull.state
        if hull.position != RESERVE or state.lost or not decided[index].mends:
            continue
        if hull.turns_here >= TURNS_TO_WAKE and ability.watch_makes_good(build, state):
            harm.wake(build, state)
            hull.is_stale = True
            if log is not None:
                log.woke(side, index)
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
                    log.tried_repair(side, index, slot, is_mended)


def is_still_fighting(hulls: list[Hull]) -> bool:
    """Whether a side has a hull that can attack in its line or its reserve, or strafing (1982 rule 15B)."""
    for hull in hulls:  # noqa: SIM110, since numba cannot compile any() over a generator
        if hull.ready.can_attack and is_in_battle(hull.position):
            return True
    return False


def _spend_missiles(kinds: list[Kind], hulls: list[Hull]) -> None:
    for hull in hulls:
        if hull.is_present and is_engaged(hull.position):
            build = kinds[hull.kind].build
            harm.spend_missiles(build, hull.state)
            hull.is_stale = hull.is_stale or ability.missile_turns_left(build, hull.state) == 0


def end_turn(battle: Battle, a: Force, b: Force) -> None:
    """Spend missiles, and see whether the game is over. Those spent on its last turn bring no automatic defeat."""
    is_last = battle.turn >= battle.turn_limit
    for force in (a, b):
        refresh(battle, force.kinds, force.prices, force.hulls, False)
    a_fights, b_fights = is_still_fighting(a.hulls), is_still_fighting(b.hulls)
    for force in (a, b):
        _spend_missiles(force.kinds, force.hulls)
        take_stock(battle, force)
    if not is_last:
        a_fights, b_fights = is_still_fighting(a.hulls), is_still_fighting(b.hulls)
    battle.is_over, battle.is_automatic = is_last or not (a_fights and b_fights), a_fights != b_fights
    if battle.is_automatic:
        battle.winner = 0 if a_fights else 1
    elif battle.is_over:
        battle.winner = engine_losses.leader(a.flag[0].loss, b.flag[0].loss)


def resolve(
    battle: Battle, forces: tuple[Force, Force], decided: tuple[Decisions, Decisions], dice: Dice, log: Recorder | None
) -> None:
    """Carry out one phase, and go on to the next. The turn is over when the phase is NEW_TURN again."""
    a, b = forces
    phase = battle.phase
    if phase == NEW_TURN:
        battle.turn, battle.phase = battle.turn + 1, FORMATION
    elif phase == FORMATION:  # both move at once, so the agility that each had before is what counts
        for side in range(2):
            engine_formation.move(
                battle, side, forces[side].hulls, decided[side].hulls, forces[1 - side].flag[0].agility, log
            )
        for force in forces:
            refresh(battle, force.kinds, force.prices, force.hulls, False)
            force.flag[0].agility = engine_formation.fleet_agility(battle, force.hulls)
        battle.is_set_up, battle.phase = True, INITIATIVE
    elif phase == INITIATIVE:
        bonus_a, bonus_b = initiative_bonus(battle, a, b), initiative_bonus(battle, b, a)
        battle.acting = 0 if battle.has_own_dice else _throw_initiative(battle, bonus_a, bonus_b, dice, log)
        battle.phase = RANGE
    elif phase == RANGE:
        battle.range, battle.phase = decided[battle.acting].fleet[0].range if battle.turn > 1 else LONG, DECLARATIONS
        if battle.range not in (LONG, SHORT):
            raise IllegalDecision("The range is neither long nor short.")
        if log is not None:
            log.picked(battle.range)
    elif phase == DECLARATIONS:
        for side in range(2):
            force = forces[side]
            engine_formation.declare(battle, force.kinds, force.hulls, decided[side].hulls, forces[1 - side].hulls)
        if log is not None:
            log.formed(a, b)
        battle.phase = TYPED_RESULTS if battle.has_own_dice else FIRE
    elif phase == TYPED_RESULTS:  # whoever typed them has applied them
        battle.phase = NEW_TURN
    else:  # a step of fire, whose damage counts from when both sides have fired
        for side in range(2):
            force = forces[side]
            engine_fire.take_aim(battle, side, force.kinds, force.hulls, decided[side], forces[1 - side].hulls)
        for side in range(2):
            fire(battle, forces[side], decided[side], forces[1 - side], decided[1 - side].hulls, dice, log)
        for force in forces:
            refresh(battle, force.kinds, force.prices, force.hulls, True)
        a_holds, b_holds = _holds_the_line(a.hulls), _holds_the_line(b.hulls)
        if phase == FIRE and a_holds != b_holds:
            battle.acting, battle.phase = 0 if a_holds else 1, BREAKTHROUGH
            if log is not None:
                log.broke_through(battle.acting)
        else:
            for side in range(2):
                mend(battle, side, forces[side].kinds, forces[side].hulls, decided[side].hulls, dice, log)
            battle.phase = NEW_TURN
    if battle.phase == NEW_TURN:
        end_turn(battle, a, b)
        if log is not None:
            log.ended(a, b)
