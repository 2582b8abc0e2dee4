"""Deciding the formation: where each hull goes by its orders, or else where the captain would have it."""

from tcs.battle.captain_brief import Brief, Order
from tcs.battle.captain_dangers import (
    EITHER,
    at_range,
    chance_broken,
    danger,
    expected_harm,
    rank_by_danger,
    soak,
    volley_harm,
    volleys_to_silence,
)
from tcs.battle.captain_memory import NEXT_TO_NOTHING, Duty, Outlook, View
from tcs.battle.captain_survey import turns_left
from tcs.battle.captain_weights import Weights
from tcs.battle.engine_state import Battle, Hull, HullDecision
from tcs.damage import ability, harm, slots
from tcs.damage.combat_tables import LONG
from tcs.damage.fates import NOBODY
from tcs.damage.hull_state import NEVER_RUNS_OUT, Build, HullState
from tcs.damage.positions import (
    BATTLE_LINE,
    ENEMY_REAR,
    RESERVE,
    SAFE_AREA,
    STRAFE_LINE,
    is_engaged,
    is_in_battle,
    may_strafe,
)
from tcs.workbook import orders
from tcs.workbook.orders import CAPTAIN, IN_LINE, IN_RESERVE, IN_SAFETY, STRAFING


def _is_mendable(battle: Battle, build: Build, state: HullState) -> bool:
    """Whether time in the reserve could give a hull back some of its fire."""
    if ability.is_silenced(build, state):
        return state.crew_hits - ability.watch_makes_good(build, state) < ability.hits_to_silence(build)
    if battle.rules.no_repairs or state.fire_control_out:
        return False
    for slot in range(slots.COUNT):
        matters = slots.is_offensive(slot) or slot in (slots.POWER, slots.COMPUTER)
        if matters and harm.is_damaged(build, state, slot) and not state.beyond_repair & slots.bit(slot):
            return True
    return False


def _share_armed(build: Build, hull: Hull) -> float:
    """The share of its offensive batteries' factors that a hull can still fire."""
    built, now = 0, 0
    for group in range(build.group_count):
        if slots.is_offensive(build.groups[group].slot):
            built += build.groups[group].bearing * build.groups[group].factor
            now += hull.ready.batteries[group] * hull.ready.factors[group]
    return now / built if built else 0.0


def _is_cripple(battle: Battle, build: Build, hull: Hull) -> bool:
    """Whether a hull that was ordered into the line is better out of it."""
    is_nearly_dry = (
        build.fuel > 0 and not hull.is_written_off and ability.fuel_left(build, hull.state) < 25 * build.fuel
    )
    is_worth_mending = _share_armed(build, hull) < 0.5 and _is_mendable(battle, build, hull.state)
    return not hull.ready.can_attack or is_nearly_dry or is_worth_mending


def _will_run_dry(battle: Battle, build: Build, hull: Hull) -> bool:
    """Whether a hull has only missiles, and too few for the rest of the game."""
    for group in range(build.group_count):
        slot = build.groups[group].slot
        if hull.ready.batteries[group] and slots.is_offensive(slot) and slot != slots.MISSILE:
            return False
    turns = ability.missile_turns_left(build, hull.state)
    return turns != NEVER_RUNS_OUT and turns <= battle.turn_limit - battle.turn


def _is_free_to_fight(hull: Hull, order: Order) -> bool:
    is_near = hull.position in (RESERVE, BATTLE_LINE)
    return hull.ready.can_attack and is_near and order.station in (CAPTAIN, IN_LINE)


def choose_stations(
    battle: Battle, own: View, enemy: View, orders: list[Order], duties: list[Duty], weights: Weights
) -> None:
    """Give each hull the station that the captain would like for it. The fleet is left ranked by danger."""
    range_, gain = LONG if battle.turn == 1 else EITHER, 0.0
    for index in range(len(own.hulls)):
        if is_engaged(own.hulls[index].position):
            gain += at_range(own.outlooks[index].gain, range_)
    # Each hull's gain takes its best target to be there for it alone, so they are scaled to what the enemy can lose.
    scale = max(0.7, min(1.5, expected_harm(enemy, range_, weights) / (gain + NEXT_TO_NOTHING)))
    rank_by_danger(own.outlooks, own.ranking, own.keys, range_)
    last = _last_in_line(battle, own, enemy.flag[0].loss - own.flag[0].loss, orders, duties, range_, scale, weights)
    lasting, strength = 0, 0.0
    for place in range(len(own.hulls)):
        index = own.ranking[place]
        hull, outlook, duty = own.hulls[index], own.outlooks[index], duties[index]
        build = own.kinds[hull.kind].build
        is_wanted = hull.ready.can_attack and (place <= last or hull.position >= STRAFE_LINE)
        duty.station = IN_LINE if is_wanted else _station_behind(battle, build, hull)
        if is_wanted:
            is_needed = strength < weights.safe_line
            if not is_needed and _is_better_resting(battle, build, hull, outlook, range_):
                duty.station = IN_RESERVE
            elif not is_needed and _is_worth_a_raid(battle, hull, outlook, enemy.flag[0].agility, range_, weights):
                duty.station = STRAFING
            elif hull.position < STRAFE_LINE:
                strength += volleys_to_silence(outlook)
        if hull.ready.can_attack and is_in_battle(hull.position) and not _will_run_dry(battle, build, hull):
            lasting += 1
    # Hold back the safest hull if it is down to one turn of missiles, so that the fleet is never without any.
    for place in range(0 if lasting else len(own.hulls)):
        hull = own.hulls[own.ranking[place]]
        if hull.ready.can_attack and is_in_battle(hull.position):
            if ability.missile_turns_left(own.kinds[hull.kind].build, hull.state) == 1:
                duties[own.ranking[place]].station = IN_RESERVE
            return


def _last_in_line(
    battle: Battle,
    own: View,
    lead: float,
    orders: list[Order],
    duties: list[Duty],
    range_: int,
    scale: float,
    weights: Weights,
) -> int:
    """How far down the ranking the line should reach.

    The enemy fires on the softest hulls that it can reach, so each line is the safest so many. The best is the one
    whose fire gains most for what it risks; but a lead that the safest line would keep is not put at risk.
    """
    hulls, outlooks, ranking = own.hulls, own.outlooks, own.ranking
    in_breakthrough = volley_harm(hulls, outlooks, ranking, range_, RESERVE, weights)
    decisive = own.whole[0].decisive * own.whole[0].decisive
    caution = (1 - decisive) * (weights.caution_ahead if lead > 0 else weights.caution_behind)
    caution += decisive * weights.caution_to_a_finish
    gain, strength, soaked, points, oldest = 0.0, 0.0, 0.0, 0.0, 0
    best, best_net, safest, least_harm = -1, -1e18, -1, 1e18
    for place in range(len(hulls)):
        if not _is_free_to_fight(hulls[ranking[place]], orders[duties[ranking[place]].order]):
            continue
        outlook = outlooks[ranking[place]]
        gain += scale * at_range(outlook.gain, range_)
        strength += volleys_to_silence(outlook)
        soaked += soak(outlook, range_, weights)
        points += soak(outlook, range_, weights) * danger(outlook, range_)
        # The volley is used up by the hulls from `oldest` to this one.
        while True:
            first = outlooks[ranking[oldest]]
            if _is_free_to_fight(hulls[ranking[oldest]], orders[duties[ranking[oldest]].order]):
                its_soak = soak(first, range_, weights)
                if oldest == place or soaked - its_soak < 1:
                    break
                soaked -= its_soak
                points -= its_soak * danger(first, range_)
            oldest += 1
        risk = (points - max(0.0, soaked - 1) * danger(first, range_)) / weights.overkill
        risk += chance_broken(strength) * in_breakthrough
        if gain - caution * risk >= best_net:
            best, best_net = place, gain - caution * risk
        if risk <= least_harm * 1.05:
            safest, least_harm = place, min(risk, least_harm)
    turns = battle.turn_limit - battle.turn + 1
    keeps_the_lead = lead > weights.safe_lead * least_harm * turns and strength > weights.safe_lead * turns
    return safest if keeps_the_lead else best


def _station_behind(battle: Battle, build: Build, hull: Hull) -> int:
    """Where a hull that is not wanted in the line should be. One with nothing more to give makes for safety."""
    may_fight_yet = hull.ready.can_attack or _is_mendable(battle, build, hull.state)
    return IN_SAFETY if battle.rules.strafing and not (may_fight_yet and hull.position >= RESERVE) else IN_RESERVE


def _is_better_resting(battle: Battle, build: Build, hull: Hull, outlook: Outlook, range_: int) -> bool:
    """Whether a hull would waste scarce missiles in the line, or has much to mend."""
    if _will_run_dry(battle, build, hull) and at_range(outlook.gain, range_) < 0.3 * outlook.potential:
        return True
    return _share_armed(build, hull) < 0.6 and _is_mendable(battle, build, hull.state)


def _is_worth_a_raid(
    battle: Battle, hull: Hull, outlook: Outlook, enemy_agility: int, range_: int, weights: Weights
) -> bool:
    if not may_strafe(hull.ready.agility, enemy_agility, battle.rules):
        return False
    in_rear, in_line = outlook.gain_in_rear, at_range(outlook.gain, range_)
    if hull.position >= STRAFE_LINE:  # it is on its way
        return in_rear > in_line
    return in_rear > weights.worth_a_raid * in_line and turns_left(battle) > 5


def _holds(condition: int, build: Build, hull: Hull) -> bool:
    """Whether a hull is in the state in which an order withdraws or abandons it."""
    if condition == orders.WHEN_DISARMED:
        return not hull.ready.can_attack
    if condition == orders.WHEN_HALF_ARMED:
        return _share_armed(build, hull) <= 0.5
    if condition == orders.WHEN_HALF_FUELLED:
        return not hull.ready.can_attack or (build.fuel > 0 and ability.fuel_left(build, hull.state) <= 50 * build.fuel)
    if condition == orders.WHEN_HIT:
        return hull.is_hit or not hull.ready.can_attack
    if condition == orders.WHEN_ADRIFT:
        return hull.ready.maneuver == 0
    return condition == orders.WHEN_A_HULK and hull.is_written_off


def _station(battle: Battle, build: Build, hull: Hull, order: Order, duty: Duty) -> int:
    """The station that a hull's orders, or else the captain, give it this turn."""
    station = duty.station if order.station == CAPTAIN else order.station
    if order.withdraw == orders.NEVER:
        return IN_LINE if order.station == CAPTAIN and hull.position == BATTLE_LINE else station
    if station in (IN_RESERVE, IN_SAFETY):
        return station
    if order.withdraw == CAPTAIN:
        is_withdrawn = order.station != CAPTAIN and _is_cripple(battle, build, hull)
    else:
        is_withdrawn = _holds(order.withdraw, build, hull)
    return IN_RESERVE if is_withdrawn else station


def _is_abandoned(battle: Battle, build: Build, hull: Hull, order: Order) -> bool:
    """The captain abandons only a hulk that does nothing but slow its fleet."""
    if order.abandon != CAPTAIN:
        return battle.rules.strafing and _holds(order.abandon, build, hull)
    is_a_drag = battle.rules.cripples_slow_the_fleet and is_in_battle(hull.position)
    return battle.rules.strafing and is_a_drag and hull.is_written_off and not hull.ready.can_attack


def form_up(
    battle: Battle, brief: Brief, own: View, duties: list[Duty], enemy_agility: int, decided: list[HullDecision]
) -> None:
    """Give each hull the position to make for. Where only so many may be in the line, the safest go."""
    for quota in brief.quotas:
        quota.used = 0
    for place in range(len(own.hulls)):
        index = own.ranking[place] if brief.mind[0].needs_judgement else place
        hull, order, decision = own.hulls[index], brief.orders[duties[index].order], decided[index]
        build = own.kinds[hull.kind].build
        station = _station(battle, build, hull, order, duties[index])
        if station == STRAFING and not may_strafe(hull.ready.agility, enemy_agility, battle.rules):
            station = IN_LINE
        if station == IN_LINE and order.quota != NOBODY and hull.is_present:
            quota = brief.quotas[order.quota]
            if quota.used == quota.most:
                station = IN_RESERVE
            elif hull.position in (RESERVE, BATTLE_LINE):
                quota.used += 1
        if station == STRAFING:
            decision.goal = ENEMY_REAR
        elif station == IN_SAFETY:
            decision.goal = SAFE_AREA
        else:
            decision.goal = BATTLE_LINE if station == IN_LINE else RESERVE
        decision.abandons, decision.switched_off = _is_abandoned(battle, build, hull, order), order.switched_off
