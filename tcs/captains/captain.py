"""The captain carries out its orders, and decides whatever they leave blank.

It is given only its own brief and its view of the two fleets: never the dice, and never the other side's decisions.
"""

from tcs.captains import aims, declarations, stations
from tcs.captains.brief import AHEAD, BEHIND, LEVEL, STANDINGS, Mind, Moment
from tcs.captains.choices import CAPTAIN, WANTS_SHORT
from tcs.captains.danger import expected_harm
from tcs.captains.memory import Captain
from tcs.captains.survey import survey
from tcs.combat.tables import LONG, SHORT
from tcs.engine.decisions import Decisions
from tcs.engine.losses import TOLERANCE, leader
from tcs.engine.state import BREAKTHROUGH, DECLARATIONS, FIRE, FORMATION, RANGE, Battle
from tcs.engine.targets import fires_now
from tcs.scoring.escape import NOBODY


def _moment(turn: int, own_loss: float, enemy_loss: float, mind: Mind, moments: list[Moment]) -> Moment:
    """The one that a turn begins in."""
    ahead = leader(own_loss, enemy_loss + mind.head_start)
    standing = LEVEL if ahead == NOBODY else AHEAD if ahead == 0 else BEHIND
    return moments[min(turn * STANDINGS, len(moments) - STANDINGS) + standing]


def decide(battle: Battle, captain: Captain, decided: Decisions) -> None:
    """Fill in what one side decides for the phase that the battle is waiting at."""
    brief, own, enemy, duties = captain.brief, captain.own, captain.enemy, captain.duties
    mind, phase, side = brief.mind[0], battle.phase, own.flag[0].number
    is_firing = phase in (FIRE, BREAKTHROUGH) and fires_now(battle, side)
    if mind.needs_judgement and phase in (FORMATION, BREAKTHROUGH):
        survey(battle, own, enemy, mind.weights)
    decided.fleet[0].aims = 0
    if phase == FORMATION:
        moment = _moment(battle.turn, own.flag[0].loss, enemy.flag[0].loss, mind, brief.moments)
        mind.range_wanted = moment.range_wanted
        for index in range(len(duties)):
            duties[index].order = brief.order_of[moment.first + index]
        if mind.needs_judgement:
            stations.choose_stations(battle, own, enemy, brief.orders, duties, mind.weights)
        stations.form_up(battle, brief, own, duties, enemy.flag[0].agility, decided.hulls)
    elif phase == RANGE and battle.acting == side:
        is_short = mind.range_wanted == WANTS_SHORT
        if mind.range_wanted == CAPTAIN:  # the range at which the exchange of fire is best
            at_long = expected_harm(enemy, LONG, mind.weights) - expected_harm(own, LONG, mind.weights)
            at_short = expected_harm(enemy, SHORT, mind.weights) - expected_harm(own, SHORT, mind.weights)
            is_short = at_short > at_long + TOLERANCE
        decided.fleet[0].range = SHORT if is_short else LONG
    elif phase == DECLARATIONS:
        declarations.declare(battle, brief, own, enemy, duties, decided.hulls)
    elif is_firing:
        aims.aim(battle, captain, decided)
