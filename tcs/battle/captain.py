"""The captain carries out its orders and decides whatever they leave blank. Two of them play a recorded battle.

It is given only its own brief and its view of the two fleets: never the dice, and never the other side's decisions.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tcs.battle import captain_aims, captain_dangers, captain_stations
from tcs.battle.captain_brief import AHEAD, BEHIND, LEVEL, STANDINGS, Brief, Mind, Moment, brief_of
from tcs.battle.captain_dangers import expected_harm
from tcs.battle.captain_memory import Captain, captain_of, in_python, views_of
from tcs.battle.captain_survey import survey
from tcs.battle.captain_weights import Weights
from tcs.battle.engine_fire import Dice, fires_now
from tcs.battle.engine_losses import TOLERANCE, leader
from tcs.battle.engine_record import Recorder, TurnRecord
from tcs.battle.engine_state import BREAKTHROUGH, DECLARATIONS, FIRE, FORMATION, NEW_TURN, RANGE, Battle, Decisions
from tcs.battle.engine_turn import resolve
from tcs.battle.muster import Combatant, Muster
from tcs.damage.combat_tables import LONG, SHORT
from tcs.damage.fates import NOBODY
from tcs.fleet.scenario import Scenario
from tcs.support.problems import InputError
from tcs.workbook.orders import CAPTAIN, STOCK, WANTS_SHORT, Orders, leaves_a_blank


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
            captain_stations.choose_stations(battle, own, enemy, brief.orders, duties, mind.weights)
        captain_stations.form_up(battle, brief, own, duties, enemy.flag[0].agility, decided.hulls)
    elif phase == RANGE and battle.acting == side:
        is_short = mind.range_wanted == WANTS_SHORT
        if mind.range_wanted == CAPTAIN:  # the range at which the exchange of fire is best
            at_long = expected_harm(enemy, LONG, mind.weights) - expected_harm(own, LONG, mind.weights)
            at_short = expected_harm(enemy, SHORT, mind.weights) - expected_harm(own, SHORT, mind.weights)
            is_short = at_short > at_long + TOLERANCE
        decided.fleet[0].range = SHORT if is_short else LONG
    elif phase == DECLARATIONS:
        captain_dangers.declare(battle, brief, own, enemy, duties, decided.hulls)
    elif is_firing:
        captain_aims.aim(battle, captain, decided)


@dataclass(frozen=True)
class Contender(Combatant):
    """A fleet with its orders, and the captain who will carry them out."""

    orders: Orders = STOCK["auto"]
    weights: Weights = Weights()  # noqa: RUF009, since it is frozen


def as_simulated(contenders: Sequence[Contender]) -> list[Contender]:
    """The order of the classes settles who fires first and who stands by whom, so plans need it to be standard."""
    has_plans = any(leaves_a_blank(each.orders) for each in contenders)
    return [replace(each, is_in_standard_order=has_plans) for each in contenders]


def briefs_of(contenders: Sequence[Contender], scenario: Scenario) -> list[Brief]:
    """Raises InputError for an order that is illegal."""
    briefs = []
    for own, enemy in (contenders, contenders[::-1]):
        try:
            head_start = float(enemy.penalty - own.penalty)
            briefs.append(brief_of(own.orders, own.fleet, enemy.fleet, scenario, own.weights, head_start))
        except InputError as error:
            raise error.in_file(own.orders.file or own.verdict.file) from None
    return briefs


class Command:
    def __init__(self, contenders: Sequence[Contender], scenario: Scenario) -> None:
        self.muster, briefs = Muster(contenders, scenario), briefs_of(contenders, scenario)
        views = views_of(self.muster.forces, in_python)
        theirs = views if contenders[0].weights == contenders[1].weights else views_of(self.muster.forces, in_python)
        self._captains = (
            captain_of(briefs[0], *views, in_python),
            captain_of(briefs[1], theirs[1], theirs[0], in_python),
        )
        self._decided = self.muster.blank_decisions(0), self.muster.blank_decisions(1)

    def play_turn(self, dice: Dice) -> TurnRecord:
        battle, log = self.muster.battle, Recorder(self.muster.battle.rules)
        while True:
            for captain, decided in zip(self._captains, self._decided, strict=True):
                decide(battle, captain, decided)
            resolve(battle, self.muster.forces, self._decided, dice, log)
            if battle.phase == NEW_TURN:
                return log.turn

    def play_out(self, dice: Dice) -> list[TurnRecord]:
        """Play every turn that is left."""
        turns = []
        while not self.muster.battle.is_over:
            turns.append(self.play_turn(dice))
        return turns
