"""The harm that a fleet stands to take, and so who dodges, who closes in, and how each hull defends itself.

The enemy is taken to fire on the softest hulls in reach.
"""

from tcs.battle.captain_brief import Brief, Order, Run
from tcs.battle.captain_memory import NEXT_TO_NOTHING, Duty, Outlook, View
from tcs.battle.captain_weights import Weights
from tcs.battle.engine_formation import may_be_a_neighbour
from tcs.battle.engine_state import Battle, Hull, HullDecision, rank
from tcs.damage.combat_tables import LONG, SHORT
from tcs.damage.fates import NOBODY
from tcs.damage.positions import BATTLE_LINE, ENEMY_REAR, RESERVE, is_engaged
from tcs.workbook.orders import ATTACK, CAPTAIN, NO, ONE_EACH, YES

EITHER = -1  # a range that is not yet known


def at_range(figures: list[float], range_: int) -> float:
    return (figures[LONG] + figures[SHORT]) / 2 if range_ == EITHER else figures[range_]


def danger(outlook: Outlook, range_: int) -> float:
    """A hull's danger, with emergency agility where that would cost it next to nothing."""
    is_free = at_range(outlook.gain_dodging, range_) >= 0.9 * at_range(outlook.gain, range_)
    return at_range(outlook.danger_dodging if is_free else outlook.danger, range_)


def soak(outlook: Outlook, range_: int, weights: Weights) -> float:
    """The share of the enemy's volley that a hull would use up."""
    prize = outlook.money + outlook.firepower
    return min(1.0, weights.overkill * prize / (danger(outlook, range_) + NEXT_TO_NOTHING))


def volleys_to_silence(outlook: Outlook) -> float:
    return 1 / (outlook.silencing + NEXT_TO_NOTHING)


def rank_by_danger(outlooks: list[Outlook], ranking: list[int], keys: list[float], range_: int) -> None:
    """Rank the hulls, the safest under fire first. Starting from the last ranking leaves little to sort."""
    for index in range(len(outlooks)):
        keys[index] = danger(outlooks[index], range_)
    rank(keys, ranking, len(outlooks))


def volley_harm(
    hulls: list[Hull], outlooks: list[Outlook], ranking: list[int], range_: int, least_position: int, weights: Weights
) -> float:
    """The points that one enemy volley would take from the ranked hulls in this position or beyond it."""
    points, volley = 0.0, 1.0
    for place in range(len(hulls) - 1, -1, -1):
        hull, outlook = hulls[ranking[place]], outlooks[ranking[place]]
        if hull.is_present and hull.position >= least_position and volley > 0:
            used = min(volley, soak(outlook, range_, weights))
            points += used * danger(outlook, range_) / weights.overkill
            volley -= used
    return points


def chance_broken(volleys: float) -> float:
    """The chance that one volley silences a line that would take so many on average."""
    squared = min(volleys, 1e6) * min(volleys, 1e6)
    return 1 / (1 + squared * squared)


def expected_harm(view: View, range_: int, weights: Weights) -> float:
    """The points that a fleet stands to lose this turn as it is formed, with any breakthrough."""
    hulls, outlooks, volleys = view.hulls, view.outlooks, 0.0
    rank_by_danger(outlooks, view.ranking, view.keys, range_)
    for index in range(len(hulls)):
        if hulls[index].position == BATTLE_LINE and hulls[index].ready.can_attack:
            volleys += volleys_to_silence(outlooks[index])
    in_breakthrough = chance_broken(volleys) * volley_harm(hulls, outlooks, view.ranking, range_, RESERVE, weights)
    return volley_harm(hulls, outlooks, view.ranking, range_, BATTLE_LINE, weights) + in_breakthrough


def _expect_fire(range_: int, hulls: list[Hull], outlooks: list[Outlook], duties: list[Duty]) -> None:
    """Work out the share of the enemy's fire that each hull can expect. It goes to the softest that are engaged."""
    softest, soft = 0.0, 0
    for index in range(len(hulls)):
        if hulls[index].is_present and is_engaged(hulls[index].position):
            softest = max(softest, outlooks[index].danger[range_])
    for index in range(len(hulls)):
        is_soft = is_engaged(hulls[index].position) and outlooks[index].danger[range_] >= 0.6 * softest
        duties[index].share = 1.0 if hulls[index].is_present and is_soft else 0.0
        soft += int(duties[index].share)
    for duty in duties:
        duty.share = max(duty.share / max(1, soft), 0.05 / len(hulls))


def _would_dodge(battle: Battle, hull: Hull, outlook: Outlook, share: float, weights: Weights) -> bool:
    """Whether emergency agility saves a hull more than it costs in fire."""
    ready, range_ = hull.ready, battle.range
    loses_screens = not battle.rules.emergency_agility_screens and (ready.screen > 0 or ready.damper > 0)
    if ready.maneuver <= ready.agility or loses_screens:
        return False
    prize = outlook.money + outlook.firepower
    saved = min(prize, share * outlook.danger[range_]) - min(prize, share * outlook.danger_dodging[range_])
    cost = outlook.gain[range_] - outlook.gain_dodging[range_] if is_engaged(hull.position) else 0.0
    return weights.dodging * saved > cost


def _list_neighbours(range_: int, order: Order, runs: list[Run], enemy: View) -> int:
    """Put the softest of the enemy's reserve at the front of its keys, from the first target that has any there."""
    first, end = 0, len(enemy.hulls)
    for run in range(order.end_run - 1, order.first_run - 1, -1):
        for index in range(runs[run].first, runs[run].end):
            if may_be_a_neighbour(enemy.hulls[index]):
                first, end = runs[run].first, runs[run].end
    found, softest = 0, 0.0
    for place in range(len(enemy.hulls) - 1, -1, -1):
        index = enemy.ranking[place]
        if first <= index < end and may_be_a_neighbour(enemy.hulls[index]):
            softest = max(softest, enemy.outlooks[index].danger[range_])
            if found >= 2 and enemy.outlooks[index].danger[range_] < softest / 2:
                break
            enemy.keys[found] = index
            found += 1
    return found


def declare(
    battle: Battle, brief: Brief, own: View, enemy: View, duties: list[Duty], decided: list[HullDecision]
) -> None:
    """Strafers that close in are dealt round the softest of the enemy's reserve."""
    weights, range_ = brief.mind[0].weights, battle.range
    if brief.mind[0].needs_judgement:
        _expect_fire(range_, own.hulls, own.outlooks, duties)
    pairs, listed_for, found = 0, NOBODY, 0
    for index in range(len(own.hulls)):
        hull, outlook, duty, decision = own.hulls[index], own.outlooks[index], duties[index], decided[index]
        order = brief.orders[duty.order]
        decision.left, decision.right = NOBODY, NOBODY
        if hull.is_present and hull.position == ENEMY_REAR and order.close != NO:
            if not pairs:
                rank_by_danger(enemy.outlooks, enemy.ranking, enemy.keys, range_)
            if listed_for != duty.order:
                listed_for, found = duty.order, _list_neighbours(range_, order, brief.runs, enemy)
            if found and (order.close == YES or weights.closing_in * outlook.gain_in_rear > outlook.gain[range_]):
                decision.left, decision.right = (
                    int(enemy.keys[2 * pairs % found]),
                    int(enemy.keys[(2 * pairs + 1) % found]),
                )
            pairs += 1
        if order.dodge == CAPTAIN:
            decision.dodges = hull.is_present and _would_dodge(battle, hull, outlook, duty.share, weights)
        else:
            decision.dodges = hull.is_present and order.dodge == YES
        decision.lasers_defend, decision.gangs_up = order.beams != ATTACK, order.defences != ONE_EACH
        decision.picks_screen, decision.mends = order.fire == CAPTAIN, order.mend != NO
