"""Where each hull goes as the sides form up, and what it declares (1982 rule 15)."""

from tcs.battle import captain
from tcs.battle.choices import (
    CAPTAIN,
    IN_LINE,
    IN_RESERVE,
    IN_SAFETY,
    NEVER,
    NO,
    STRAFING,
    WHEN_A_HULK,
    WHEN_ADRIFT,
    WHEN_DISARMED,
    WHEN_HALF_ARMED,
    WHEN_HALF_FUELLED,
    WHEN_HIT,
    YES,
)
from tcs.battle.record import Recorder
from tcs.battle.state import Battle, Force, Hull, Order
from tcs.combat import ability, harm
from tcs.combat.positions import (
    BATTLE_LINE,
    ENEMY_REAR,
    RESERVE,
    SAFE_AREA,
    STRAFE_LINE,
    is_engaged,
    sets_the_pace,
)
from tcs.combat.state import Build
from tcs.combat.tables import SHORT
from tcs.scoring.escape import NOBODY

NO_AGILITY = -1  # of a fleet with no hull that can maneuver


def fleet_agility(battle: Battle, force: Force) -> int:
    """The agility of the least agile hull that sets the fleet's pace, or NO_AGILITY."""
    least = NO_AGILITY
    for hull in force.hulls:
        if hull.is_present and sets_the_pace(hull.position, hull.ready.maneuver > 0, battle.rules):
            least = hull.ready.agility if least == NO_AGILITY else min(least, hull.ready.agility)
    return least


def _holds(condition: int, build: Build, hull: Hull) -> bool:
    """Whether a hull is in the state in which an order withdraws or abandons it."""
    if condition == WHEN_DISARMED:
        return not hull.ready.can_attack
    if condition == WHEN_HALF_ARMED:
        return captain.share_armed(build, hull) <= 0.5
    if condition == WHEN_HALF_FUELLED:
        return not hull.ready.can_attack or (build.fuel > 0 and ability.fuel_left(build, hull.state) <= 50 * build.fuel)
    if condition == WHEN_HIT:
        return hull.is_hit or not hull.ready.can_attack
    if condition == WHEN_ADRIFT:
        return hull.ready.maneuver == 0
    return condition == WHEN_A_HULK and hull.is_written_off


def _station(battle: Battle, build: Build, hull: Hull, order: Order) -> int:
    """The station that a hull's orders, or else the captain, give it this turn."""
    station = hull.outlook.station if order.station == CAPTAIN else order.station
    if order.withdraw == NEVER:
        return IN_LINE if order.station == CAPTAIN and hull.position == BATTLE_LINE else station
    if station in (IN_RESERVE, IN_SAFETY):
        return station
    if order.withdraw == CAPTAIN:
        is_withdrawn = order.station != CAPTAIN and captain.is_cripple(battle, build, hull)
    else:
        is_withdrawn = _holds(order.withdraw, build, hull)
    return IN_RESERVE if is_withdrawn else station


def choose_goals(battle: Battle, force: Force, enemy: Force) -> None:
    """Give each hull the position to make for. Where only so many may be in the line, the safest go."""
    is_ranked = force.flag[0].needs_captain
    if is_ranked:
        captain.choose_stations(battle, force, enemy)
    for quota in force.quotas:
        quota.used = 0
    for place in range(len(force.hulls)):
        hull = force.hulls[force.ranking[place] if is_ranked else place]
        order = force.orders[hull.order]
        station = _station(battle, force.kinds[hull.kind].build, hull, order)
        if station == STRAFING and not captain.has_the_edge(hull, enemy):
            station = IN_LINE
        if station == IN_LINE and order.quota != NOBODY and hull.is_present:
            quota = force.quotas[order.quota]
            if quota.used == quota.most:
                station = IN_RESERVE
            elif hull.position in (RESERVE, BATTLE_LINE):
                quota.used += 1
        if station == STRAFING:
            hull.goal = ENEMY_REAR
        elif station == IN_SAFETY:
            hull.goal = SAFE_AREA
        else:
            hull.goal = BATTLE_LINE if station == IN_LINE else RESERVE


def _next_position(battle: Battle, hull: Hull) -> int:
    """The next step towards a hull's goal. The strafe line takes one turn to cross at short range, and two at long."""
    if hull.position == ENEMY_REAR:
        return ENEMY_REAR if hull.goal == ENEMY_REAR else STRAFE_LINE
    if hull.position == STRAFE_LINE:
        is_across = battle.range == SHORT or hull.turns_here >= 2
        if hull.goal == ENEMY_REAR:
            return ENEMY_REAR if is_across else STRAFE_LINE
        return RESERVE if is_across or not hull.is_returning else STRAFE_LINE
    if hull.goal == ENEMY_REAR and hull.position == RESERVE:
        return STRAFE_LINE
    goal = RESERVE if hull.goal == ENEMY_REAR else hull.goal
    if goal == hull.position:
        return goal
    return hull.position + 1 if goal > hull.position else hull.position - 1


def move(battle: Battle, force: Force, log: Recorder | None) -> None:
    """Abandon the hulls that are to be, and move each other hull one step.

    Only line and reserve swap without maneuver.
    """
    for index in range(len(force.hulls)):
        hull = force.hulls[index]
        if not hull.is_present:
            continue
        kind, order = force.kinds[hull.kind], force.orders[hull.order]
        wants_to = (
            captain.would_abandon(battle, hull) if order.abandon == CAPTAIN else _holds(order.abandon, kind.build, hull)
        )
        if wants_to and battle.rules.strafing:
            harm.abandon(hull.state)
            hull.is_stale = True
            if log is not None:
                log.abandoned(force.flag[0].number, index)
            continue
        if not battle.is_set_up and is_engaged(hull.position):  # it starts where it is wanted
            hull.position = RESERVE if hull.goal == ENEMY_REAR else hull.goal
        position = _next_position(battle, hull)
        is_free = position in (RESERVE, BATTLE_LINE) and hull.position in (RESERVE, BATTLE_LINE)
        if position != hull.position and (is_free or hull.ready.maneuver > 0):
            hull.is_returning = hull.position == ENEMY_REAR
            hull.position, hull.turns_here = position, 0
        hull.turns_here += 1


def declare(battle: Battle, force: Force, enemy: Force) -> None:
    """Declare emergency agility, and put each strafer that closes in between two of the enemy's reserve."""
    if force.flag[0].needs_captain:
        captain.expect_fire(battle, force)
    for hull in enemy.hulls:
        hull.is_neighbour = False
    pairs = 0
    for hull in force.hulls:
        order = force.orders[hull.order]
        hull.is_close = False
        if hull.is_present and hull.position == ENEMY_REAR and order.close != NO:
            if not pairs:
                captain.rank_by_danger(enemy, battle.range)
            _find_neighbours(battle, hull, order, force, enemy, pairs)
            pairs += 1
        if hull.is_present and (order.dodge == YES or (order.dodge == CAPTAIN and captain.would_dodge(battle, hull))):
            ability.dodge(force.kinds[hull.kind].build, battle.rules, hull.ready)


def _find_neighbours(battle: Battle, hull: Hull, order: Order, force: Force, enemy: Force, earlier: int) -> None:
    """Choose a strafer's neighbours. The softest of the reserve are dealt round, after the `earlier` strafers'."""
    first, end = 0, len(enemy.hulls)
    for run in range(order.end_run - 1, order.first_run - 1, -1):
        for index in range(force.runs[run].first, force.runs[run].end):
            if enemy.hulls[index].is_present and enemy.hulls[index].position == RESERVE:
                first, end = force.runs[run].first, force.runs[run].end
    found, softest = 0, 0.0
    for place in range(len(enemy.hulls) - 1, -1, -1):
        index = enemy.ranking[place]
        other = enemy.hulls[index]
        if first <= index < end and other.is_present and other.position == RESERVE:
            softest = max(softest, other.outlook.danger[battle.range])
            if found >= 2 and other.outlook.danger[battle.range] < softest / 2:
                break
            enemy.keys[found] = index
            found += 1
    if found and (order.close == YES or 1.5 * hull.outlook.gain_in_rear > hull.outlook.gain[battle.range]):
        hull.is_close = True
        hull.left, hull.right = int(enemy.keys[2 * earlier % found]), int(enemy.keys[(2 * earlier + 1) % found])
        enemy.hulls[hull.left].is_neighbour, enemy.hulls[hull.right].is_neighbour = True, True
