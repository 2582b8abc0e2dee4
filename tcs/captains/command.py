"""A battle with a captain on each side, played without compiling and with every throw recorded."""

from collections.abc import Sequence
from dataclasses import dataclass

from tcs.captains.brief import Brief, brief_of
from tcs.captains.captain import decide
from tcs.captains.memory import captain_of, in_python, views_of
from tcs.captains.orders import STOCK, Orders
from tcs.captains.weights import Weights
from tcs.engine.fire import Dice
from tcs.engine.muster import Combatant, Muster
from tcs.engine.record import Recorder, TurnRecord
from tcs.engine.state import NEW_TURN
from tcs.engine.turn import resolve
from tcs.rules.scenario import Scenario
from tcs.support.problems import InputError


@dataclass(frozen=True)
class Contender(Combatant):
    """A fleet with its orders, and the captain who will carry them out."""

    orders: Orders = STOCK["auto"]
    weights: Weights = Weights()  # noqa: RUF009, since it is frozen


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
