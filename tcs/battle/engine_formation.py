"""Moving each hull as the sides form up, and its declarations (1982 rule 15)."""

from tcs.battle.engine_record import Recorder
from tcs.battle.engine_state import Battle, Hull, HullDecision, IllegalDecision, Kind
from tcs.damage import ability, harm
from tcs.damage.combat_tables import SHORT
from tcs.damage.fates import NOBODY
from tcs.damage.positions import (
    BATTLE_LINE,
    ENEMY_REAR,
    RESERVE,
    SAFE_AREA,
    STRAFE_LINE,
    is_engaged,
    may_strafe,
    sets_the_pace,
)

NO_AGILITY = -1  # of a fleet with no hull that can maneuver


def fleet_agility(battle: Battle, hulls: list[Hull]) -> int:
    """The agility of the least agile hull that sets the fleet's pace, or NO_AGILITY."""
    least = NO_AGILITY
    for hull in hulls:
        if hull.is_present and sets_the_pace(hull.position, hull.ready.maneuver > 0, battle.rules):
            least = hull.ready.agility if least == NO_AGILITY else min(least, hull.ready.agility)
    return least


def _next_position(battle: Battle, hull: Hull, goal: int) -> int:
    """The next step towards a hull's goal. The strafe line takes one turn to cross at short range, and two at long."""
    if hull.position == ENEMY_REAR:
        return ENEMY_REAR if goal == ENEMY_REAR else STRAFE_LINE
    if hull.position == STRAFE_LINE:
        is_across = battle.range == SHORT or hull.turns_here >= 2
        if goal == ENEMY_REAR:
            return ENEMY_REAR if is_across else STRAFE_LINE
        return RESERVE if is_across or not hull.is_returning else STRAFE_LINE
    if goal == ENEMY_REAR and hull.position == RESERVE:
        return STRAFE_LINE
    towards = RESERVE if goal == ENEMY_REAR else goal
    if towards == hull.position:
        return towards
    return hull.position + 1 if towards > hull.position else hull.position - 1


def _is_a_legal_move(battle: Battle, hull: Hull, decision: HullDecision, enemy_agility: int) -> bool:
    if decision.goal == ENEMY_REAR:
        return may_strafe(hull.ready.agility, enemy_agility, battle.rules)
    if decision.goal == SAFE_AREA or decision.abandons:
        return battle.rules.strafing
    return decision.goal in (RESERVE, BATTLE_LINE)


def move(
    battle: Battle, side: int, hulls: list[Hull], decided: list[HullDecision], enemy_agility: int, log: Recorder | None
) -> None:
    """Abandon the hulls that are to be, and move each other hull one step.

    Only line and reserve swap without maneuver.
    """
    for index in range(len(hulls)):
        hull, decision = hulls[index], decided[index]
        if not hull.is_present:
            continue
        if not _is_a_legal_move(battle, hull, decision, enemy_agility):
            raise IllegalDecision("A hull makes a move that it may not.")
        if decision.switched_off != hull.switched_off:
            hull.switched_off, hull.is_stale = decision.switched_off, True
        if decision.abandons:
            harm.abandon(hull.state)
            hull.is_stale = True
            if log is not None:
                log.abandoned(side, index)
            continue
        if not battle.is_set_up and is_engaged(hull.position):  # it starts where it is wanted
            hull.position = RESERVE if decision.goal == ENEMY_REAR else decision.goal
        position = _next_position(battle, hull, decision.goal)
        is_free = position in (RESERVE, BATTLE_LINE) and hull.position in (RESERVE, BATTLE_LINE)
        if position != hull.position and (is_free or hull.ready.maneuver > 0):
            hull.is_returning = hull.position == ENEMY_REAR
            hull.position, hull.turns_here = position, 0
        hull.turns_here += 1


def may_be_a_neighbour(hull: Hull) -> bool:
    """Whether a strafer may go next to this hull, to concentrate its fire."""
    return hull.is_present and hull.position == RESERVE


def declare(
    battle: Battle, kinds: list[Kind], hulls: list[Hull], decided: list[HullDecision], enemies: list[Hull]
) -> None:
    """Take up emergency agility, and put each strafer that closes in between two of the enemy's reserve."""
    for enemy in enemies:
        enemy.is_neighbour = False
    for index in range(len(hulls)):
        hull, decision = hulls[index], decided[index]
        hull.is_close, hull.left, hull.right = decision.left != NOBODY, decision.left, decision.right
        if hull.is_close:
            for neighbour in (hull.left, hull.right):
                is_there = 0 <= neighbour < len(enemies) and may_be_a_neighbour(enemies[neighbour])
                if not (is_there and hull.is_present and hull.position == ENEMY_REAR):
                    raise IllegalDecision("A hull closes in where it may not.")
                enemies[neighbour].is_neighbour = True
        if hull.is_present and decision.dodges:
            ability.dodge(kinds[hull.kind].build, battle.rules, hull.ready)
