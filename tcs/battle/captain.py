"""The captain, who decides whatever the orders leave blank. It is never given the dice."""

from tcs.battle.choices import CAPTAIN, IN_LINE, IN_RESERVE, IN_SAFETY, STRAFING
from tcs.battle.ranking import rank
from tcs.battle.state import Battle, Force, Hull, Outlook
from tcs.battle.survey import turns_left
from tcs.battle.worth import chance
from tcs.combat import ability, harm, slots, tables
from tcs.combat.positions import BATTLE_LINE, RESERVE, STRAFE_LINE, is_engaged, is_in_battle
from tcs.combat.state import NEVER_RUNS_OUT, Build, HullState
from tcs.combat.tables import LONG, SHORT

STRAFING_EDGE = 2
EITHER = -1  # a range that is not yet known
# Fire is never shared out perfectly, so a hull soaks up this much more than it strictly takes to finish it.
_OVERKILL = 1.3
# A line that would take this many whole volleys to silence can spare hulls for a raid.
_SAFE_LINE = 2.5
# How many times better the targets in the rear must be, to pay for the turns that getting there takes.
_WORTH_A_RAID = 4.0
# What a point lost counts for against a point gained. In a fight to a finish, fire that is held back is simply wasted.
_CAUTION_AHEAD, _CAUTION_BEHIND, _CAUTION_TO_A_FINISH = 1.0, 0.6, 0.1
_NOTHING = 1e-15


def has_the_edge(hull: Hull, enemy: Force) -> bool:
    """Whether a hull is agile enough to strafe (1982 rule 15C)."""
    return hull.ready.agility >= max(0, enemy.flag[0].agility) + STRAFING_EDGE


def _at(figures: list[float], range_: int) -> float:
    return (figures[LONG] + figures[SHORT]) / 2 if range_ == EITHER else figures[range_]


def _danger(outlook: Outlook, range_: int) -> float:
    """A hull's danger, with emergency agility where that would cost it next to nothing."""
    is_free = _at(outlook.gain_dodging, range_) >= 0.9 * _at(outlook.gain, range_)
    return _at(outlook.danger_dodging if is_free else outlook.danger, range_)


def _soak(outlook: Outlook, range_: int) -> float:
    """The share of the enemy's volley that a hull would use up."""
    return min(1.0, _OVERKILL * (outlook.money + outlook.firepower) / (_danger(outlook, range_) + _NOTHING))


def rank_by_danger(force: Force, range_: int) -> None:
    """Put every hull in the force's ranking, the safest under fire first."""
    for index in range(len(force.hulls)):
        force.ranking[index], force.keys[index] = index, _danger(force.hulls[index].outlook, range_)
    rank(force.keys, force.ranking, len(force.hulls))


def _volley_harm(force: Force, range_: int, least_position: int) -> float:
    """The points that one enemy volley would take from the ranked hulls in this position or beyond it."""
    points, volley = 0.0, 1.0
    for place in range(len(force.hulls) - 1, -1, -1):
        hull = force.hulls[force.ranking[place]]
        if hull.is_present and hull.position >= least_position and volley > 0:
            used = min(volley, _soak(hull.outlook, range_))
            points += used * _danger(hull.outlook, range_) / _OVERKILL
            volley -= used
    return points


def _chance_broken(volleys_to_silence: float) -> float:
    """The chance that one volley silences a line that would take so many on average."""
    squared = min(volleys_to_silence, 1e6) * min(volleys_to_silence, 1e6)
    return 1 / (1 + squared * squared)


def _line_strength(force: Force) -> float:
    """How many whole enemy volleys it would take to silence the line."""
    volleys = 0.0
    for hull in force.hulls:
        if hull.position == BATTLE_LINE and hull.ready.can_attack:
            volleys += 1 / (hull.outlook.silencing + _NOTHING)
    return volleys


def expected_harm(force: Force, range_: int) -> float:
    """The points that a force stands to lose this turn as it is formed, with any breakthrough."""
    rank_by_danger(force, range_)
    in_breakthrough = _chance_broken(_line_strength(force)) * _volley_harm(force, range_, RESERVE)
    return _volley_harm(force, range_, BATTLE_LINE) + in_breakthrough


def _is_mendable(battle: Battle, build: Build, state: HullState) -> bool:
    """Whether time in the reserve could give a hull back some of its fire."""
    if ability.is_silenced(build, state):
        return state.crew_hits == 1 and state.asleep > 0
    if battle.rules.no_repairs or state.fire_control_out:
        return False
    for slot in range(slots.COUNT):
        matters = slots.is_offensive(slot) or slot in (slots.POWER, slots.COMPUTER)
        if matters and harm.is_damaged(build, state, slot) and not state.beyond_repair & slots.bit(slot):
            return True
    return False


def share_armed(build: Build, hull: Hull) -> float:
    """The share of its offensive batteries' factors that a hull can still fire."""
    built, now = 0, 0
    for group in range(build.group_count):
        if slots.is_offensive(build.groups[group].slot):
            built += build.groups[group].bearing * build.groups[group].factor
            now += hull.ready.batteries[group] * hull.ready.factors[group]
    return now / built if built else 0.0


def is_cripple(battle: Battle, build: Build, hull: Hull) -> bool:
    """Whether a hull that was ordered into the line is better out of it."""
    is_nearly_dry = (
        build.fuel > 0 and not hull.is_written_off and ability.fuel_left(build, hull.state) < 25 * build.fuel
    )
    is_worth_mending = share_armed(build, hull) < 0.5 and _is_mendable(battle, build, hull.state)
    return not hull.ready.can_attack or is_nearly_dry or is_worth_mending


def _will_run_dry(battle: Battle, build: Build, hull: Hull) -> bool:
    """Whether a hull has only missiles, and too few for the rest of the game."""
    for group in range(build.group_count):
        slot = build.groups[group].slot
        if hull.ready.batteries[group] and slots.is_offensive(slot) and slot != slots.MISSILE:
            return False
    turns = ability.missile_turns_left(build, hull.state)
    return turns != NEVER_RUNS_OUT and turns <= battle.turn_limit - battle.turn


def _is_free_to_fight(force: Force, hull: Hull) -> bool:
    station = force.orders[hull.order].station
    is_near = hull.position in (RESERVE, BATTLE_LINE)
    return hull.ready.can_attack and is_near and station in (CAPTAIN, IN_LINE)


def choose_stations(battle: Battle, force: Force, enemy: Force) -> None:
    """Give each hull the station that the captain would like for it. The force is left ranked by danger."""
    range_ = LONG if battle.turn == 1 else EITHER
    # Each hull's gain takes its best target to be there for it alone, so they are scaled to what the enemy can lose.
    scale = max(0.7, min(1.5, expected_harm(enemy, range_) / (_engaged_gain(force, range_) + _NOTHING)))
    rank_by_danger(force, range_)
    last = _last_in_line(battle, force, enemy, range_, scale)
    lasting, strength = 0, 0.0
    for place in range(len(force.hulls)):
        hull = force.hulls[force.ranking[place]]
        build = force.kinds[hull.kind].build
        is_wanted = hull.ready.can_attack and (place <= last or hull.position >= STRAFE_LINE)
        hull.outlook.station = IN_LINE if is_wanted else _station_behind(battle, build, hull)
        if hull.outlook.station == IN_LINE:
            is_needed = strength < _SAFE_LINE
            if not is_needed and _is_better_resting(battle, build, hull, range_):
                hull.outlook.station = IN_RESERVE
            elif not is_needed and _is_worth_a_raid(battle, hull, enemy, range_):
                hull.outlook.station = STRAFING
            elif hull.position < STRAFE_LINE:
                strength += 1 / (hull.outlook.silencing + _NOTHING)
        if hull.ready.can_attack and is_in_battle(hull.position) and not _will_run_dry(battle, build, hull):
            lasting += 1
    if not lasting:
        _keep_a_last_shot(force)


def _engaged_gain(force: Force, range_: int) -> float:
    gain = 0.0
    for hull in force.hulls:
        if is_engaged(hull.position):
            gain += _at(hull.outlook.gain, range_)
    return gain


def _last_in_line(battle: Battle, force: Force, enemy: Force, range_: int, scale: float) -> int:
    """How far down the ranking the line should reach.

    The enemy fires on the softest hulls that it can reach, so each line is the safest so many. The best is the one
    whose fire gains most for what it risks; but a lead that the safest line would keep is not put at risk.
    """
    in_breakthrough = _volley_harm(force, range_, RESERVE)
    lead = enemy.flag[0].loss - force.flag[0].loss
    decisive = force.flag[0].decisive * force.flag[0].decisive
    caution = (1 - decisive) * (_CAUTION_AHEAD if lead > 0 else _CAUTION_BEHIND) + decisive * _CAUTION_TO_A_FINISH
    gain, strength, soaked, points, oldest = 0.0, 0.0, 0.0, 0.0, 0
    best, best_net, safest, least_harm, strongest = -1, -1e18, -1, 1e18, 0.0
    for place in range(len(force.hulls)):
        hull = force.hulls[force.ranking[place]]
        if not _is_free_to_fight(force, hull):
            continue
        outlook = hull.outlook
        gain += scale * _at(outlook.gain, range_)
        strength += 1 / (outlook.silencing + _NOTHING)
        soaked += _soak(outlook, range_)
        points += _soak(outlook, range_) * _danger(outlook, range_)
        # The volley is used up by the hulls from `oldest` to this one.
        while True:
            first = force.hulls[force.ranking[oldest]]
            if _is_free_to_fight(force, first):
                if oldest == place or soaked - _soak(first.outlook, range_) < 1:
                    break
                soaked -= _soak(first.outlook, range_)
                points -= _soak(first.outlook, range_) * _danger(first.outlook, range_)
            oldest += 1
        risk = (points - max(0.0, soaked - 1) * _danger(first.outlook, range_)) / _OVERKILL
        risk += _chance_broken(strength) * in_breakthrough
        if gain - caution * risk >= best_net:
            best, best_net = place, gain - caution * risk
        if risk <= least_harm * 1.05:
            safest, least_harm = place, min(risk, least_harm)
        strongest = strength
    turns = battle.turn_limit - battle.turn + 1
    keeps_the_lead = lead > 1.5 * least_harm * turns and strongest > 1.5 * turns
    return safest if keeps_the_lead else best


def _station_behind(battle: Battle, build: Build, hull: Hull) -> int:
    """Where a hull that is not wanted in the line should be. One with nothing more to give makes for safety."""
    may_fight_yet = hull.ready.can_attack or _is_mendable(battle, build, hull.state)
    return IN_SAFETY if battle.rules.strafing and not (may_fight_yet and hull.position >= RESERVE) else IN_RESERVE


def _is_better_resting(battle: Battle, build: Build, hull: Hull, range_: int) -> bool:
    """Whether a hull would waste scarce missiles in the line, or has much to mend."""
    if _will_run_dry(battle, build, hull) and _at(hull.outlook.gain, range_) < 0.3 * hull.outlook.potential:
        return True
    return share_armed(build, hull) < 0.6 and _is_mendable(battle, build, hull.state)


def _is_worth_a_raid(battle: Battle, hull: Hull, enemy: Force, range_: int) -> bool:
    if not (battle.rules.strafing and has_the_edge(hull, enemy)):
        return False
    is_on_its_way = hull.position >= STRAFE_LINE
    in_rear, in_line = hull.outlook.gain_in_rear, _at(hull.outlook.gain, range_)
    return in_rear > in_line if is_on_its_way else in_rear > _WORTH_A_RAID * in_line and turns_left(battle) > 5


def _keep_a_last_shot(force: Force) -> None:
    """Hold back the safest hull that is down to one turn of missiles, so that the fleet is never without any."""
    for index in force.ranking:
        hull = force.hulls[index]
        if hull.ready.can_attack and is_in_battle(hull.position):
            if ability.missile_turns_left(force.kinds[hull.kind].build, hull.state) == 1:
                hull.outlook.station = IN_RESERVE
            return


def choose_range(force: Force, enemy: Force) -> int:
    """The range at which the exchange of fire is best for this force."""
    at_long = expected_harm(enemy, LONG) - expected_harm(force, LONG)
    return SHORT if expected_harm(enemy, SHORT) - expected_harm(force, SHORT) > at_long else LONG


def expect_fire(battle: Battle, force: Force) -> None:
    """Work out the share of the enemy's fire that each hull can expect. It goes to the softest that are engaged."""
    softest, soft = 0.0, 0
    for hull in force.hulls:
        if hull.is_present and is_engaged(hull.position):
            softest = max(softest, hull.outlook.danger[battle.range])
    for hull in force.hulls:
        is_soft = is_engaged(hull.position) and hull.outlook.danger[battle.range] >= 0.6 * softest
        hull.outlook.share = 1.0 if hull.is_present and is_soft else 0.0
        soft += int(hull.outlook.share)
    for hull in force.hulls:
        hull.outlook.share = max(hull.outlook.share / max(1, soft), 0.05 / len(force.hulls))


def would_dodge(battle: Battle, hull: Hull) -> bool:
    """Whether emergency agility saves a hull more than it costs in fire."""
    ready, outlook = hull.ready, hull.outlook
    loses_screens = not battle.rules.emergency_agility_screens and (ready.screen > 0 or ready.damper > 0)
    if ready.maneuver <= ready.agility or loses_screens:
        return False
    prize = outlook.money + outlook.firepower
    steady = min(prize, outlook.share * outlook.danger[battle.range])
    saved = steady - min(prize, outlook.share * outlook.danger_dodging[battle.range])
    return saved > (
        outlook.gain[battle.range] - outlook.gain_dodging[battle.range] if is_engaged(hull.position) else 0.0
    )


def defence_worth(battle: Battle, hull: Hull, slot: int, factor: int, batteries: int) -> float:
    """What one laser or energy battery is worth if it is held to stop a missile."""
    outlook = hull.outlook
    needed = tables.against_battery(slots.MISSILE, outlook.missile_skill, slot, factor + hull.ready.computer)
    stops = 1 - chance(needed - (2 if slot == slots.ENERGY else 0), battle.rules)
    return min(1.0, outlook.share * outlook.missile_hits / (batteries + 1)) * stops * outlook.missile_hit_worth / 2


def would_abandon(battle: Battle, hull: Hull) -> bool:
    """Whether a hull is a hulk that does nothing but slow its fleet."""
    is_a_drag = battle.rules.cripples_slow_the_fleet and is_in_battle(hull.position)
    return is_a_drag and hull.is_written_off and not hull.ready.can_attack
