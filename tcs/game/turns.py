"""Playing one turn of a game on its board, from the seed and what the players decided."""

import random

from tcs.battle import formation, turn
from tcs.battle.record import Recorder, TurnRecord
from tcs.combat.tables import LONG
from tcs.game import recording
from tcs.game.board import Board
from tcs.game.calls import Caller, Choice
from tcs.game.model import ENGINE, Play, TurnOrders
from tcs.game.sight import Sight
from tcs.workbook.orders.reader import orders_from_words


class OpenTurn:
    """A turn that has been played as far as its decisions go: to the initiative, or through the called results."""

    def __init__(self, board: Board, decisions: TurnOrders, again: Play | None = None) -> None:
        """`again` is the stored turn that this one is to verify."""
        self.board, self.decisions = board, decisions
        muster = board.muster
        muster.battle.fire_moves_on = again is None or again.engine > 1
        self._seed = again.seed if again else board.game.seed_for(decisions)
        for side, words in enumerate(decisions.orders):
            orders = orders_from_words(words, muster.contenders[side].fleet, "")
            muster.give_orders(side, Sight(board, side).aimed(orders)[0])
        self._log = Recorder(muster.battle.rules)
        digest = board.game.digest("dice", board.turn + 1, decisions.orders, seed=self._seed)
        self._dice = random.Random(int.from_bytes(digest))
        self.choices: list[list[Choice]] = []  # for each called line
        a, b = muster.forces
        turn.form_up(muster.battle, a, b, self._log)
        self.initiative_bonuses = turn.initiative_bonus(a, b), turn.initiative_bonus(b, a)
        if decisions.calls is None:
            turn.set_range(muster.battle, a, b, self._dice, self._log)
        if decisions.calls is not None or decisions.range is not None:
            muster.battle.range = self.record.range = (decisions.range or LONG) if board.turn > 1 else LONG
        board.disclose(self.record, has_volleys=decisions.calls is None)
        if decisions.calls is not None:
            self._take_calls()

    @property
    def record(self) -> TurnRecord:
        return self._log.turn

    def _take_calls(self) -> None:
        battle, (a, b) = self.board.muster.battle, self.board.muster.forces
        formation.declare(battle, a, b)
        formation.declare(battle, b, a)
        self._log.formed(a, b)
        caller = Caller(Sight(self.board, None), self.record)
        self.choices = [caller.take(line) for line in self.decisions.calls or ()]
        for force in (a, b):
            turn.take_stock(battle, force)

    def finish(self) -> Play:
        """Play the rest of the turn, and give it as it is stored."""
        muster, log = self.board.muster, self._log
        battle, (a, b) = muster.battle, muster.forces
        if self.decisions.calls is None:
            turn.fight(battle, a, b, self._dice, log)
            for force in (a, b):
                turn.mend(battle, force, self._dice, log)
            self.board.disclose(self.record, has_volleys=True)
        turn.end_turn(battle, a, b)
        log.ended(a, b)
        state = recording.stored_state(muster, self.board.levels)
        record, volleys = recording.stored_record(self.record)
        return Play(battle.turn, ENGINE, self.decisions, record, volleys, state, battle.is_over, seed=self._seed)
