"""Deciding, once the range is known, who dodges, who closes in, and how each hull defends itself."""

from tcs.captains.brief import Brief, Order, Run
from tcs.captains.choices import ATTACK, CAPTAIN, NO, ONE_EACH, YES
from tcs.captains.danger import rank_by_danger
from tcs.captains.memory import Duty, Outlook, View
from tcs.captains.weights import Weights
from tcs.combat.positions import ENEMY_REAR, is_engaged
from tcs.engine.decisions import HullDecision
from tcs.engine.formation import may_be_a_neighbour
from tcs.engine.state import Battle, Hull
from tcs.scoring.escape import NOBODY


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
