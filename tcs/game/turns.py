"""Playing one turn of a game on its board, from the seed and what the players decided."""

import random
from copy import deepcopy
from dataclasses import replace
from typing import Any

from tcs.combat.tables import LONG
from tcs.engine import turn
from tcs.engine.record import Recorder, TurnRecord
from tcs.engine.state import BREAKTHROUGH, DECLARATIONS, FIRE, NEW_TURN, RANGE, TYPED_RESULTS, Hull
from tcs.game import recording
from tcs.game.board import Board
from tcs.game.calls import Caller, Choice
from tcs.game.deciders import Captains, FromTheFile, KeptMoves, aims_in, as_stored, moves_in
from tcs.game.model import ENGINE, Moves, Play, TurnOrders
from tcs.game.sight import Sight


def dice_of(board: Board, given: TurnOrders, seed: int) -> random.Random:
    """The coming turn's dice, which depend on both sides' orders. `seed` says which of the game's seeds to use."""
    return random.Random(int.from_bytes(board.game.digest("dice", board.turn + 1, given.orders, seed=seed)))


def _decider(
    board: Board, given: TurnOrders, again: Play | None, moves: Moves | None
) -> Captains | FromTheFile | KeptMoves:
    if again:
        return FromTheFile(board, recording.unpacked(again.decided))
    captains = Captains(board, dict(enumerate(given.orders)))
    return KeptMoves(board, captains, moves) if moves else captains


class OpenTurn:
    """A turn that has been played as far as its orders go: to the range, or through the called results."""

    def __init__(
        self,
        board: Board,
        given: TurnOrders,
        again: Play | None = None,
        seed: int | None = None,
        moves: Moves | None = None,
    ) -> None:
        """`again` is a stored turn, whose decisions all stand. Or else any `moves` do, as far as they are legal."""
        self.board, self.decisions, muster = board, given, board.muster
        self._seed = again.seed if again else board.game.seed_for(given) if seed is None else seed
        self._log, self._dice = Recorder(muster.battle.rules), dice_of(board, given, self._seed)
        self._decided, self._steps_of_fire = (muster.blank_decisions(0), muster.blank_decisions(1)), list[Any]()
        self._decider = _decider(board, given, again, moves)
        muster.battle.has_own_dice = given.calls is not None
        self._play_until(DECLARATIONS if given.calls is None else TYPED_RESULTS)
        a, b = muster.forces
        self.initiative_bonuses = turn.initiative_bonus(muster.battle, a, b), turn.initiative_bonus(muster.battle, b, a)
        self.caller = Caller(Sight(board, None), self.record)
        self.choices: list[list[Choice]] = []  # for each called line
        self.as_formed: list[list[Hull]] = []  # by side, the hulls before any of those lines
        if given.calls is not None:
            self.as_formed = [
                [replace(each, ready=deepcopy(each.ready)) for each in its.hulls] for its in muster.forces
            ]
            self.choices = [self.caller.take(line) for line in given.calls]
            for force in muster.forces:
                turn.take_stock(muster.battle, force)

    @property
    def record(self) -> TurnRecord:
        return self._log.turn

    @property
    def moves(self) -> Moves:
        """What each hull has decided so far."""
        return moves_in(self._decided, has_declared=self.board.muster.battle.phase != DECLARATIONS)

    def _play_until(self, phase: int) -> None:
        battle, given = self.board.muster.battle, self.decisions
        while True:
            self._decider.decide(self._decided)
            if battle.phase == RANGE and (given.range is not None or battle.has_own_dice):
                self._decided[battle.acting].fleet[0].range = given.range or LONG
            if battle.phase in (FIRE, BREAKTHROUGH):
                self._steps_of_fire.append(list(map(aims_in, self._decided)))
            turn.resolve(battle, self.board.muster.forces, self._decided, self._dice, self._log)
            if battle.phase in (RANGE, BREAKTHROUGH) or (battle.phase == NEW_TURN and not battle.has_own_dice):
                self.board.disclose(self.record, has_volleys=not battle.has_own_dice)
            if battle.phase == phase:
                return

    def finish(self) -> Play:
        """Play the rest of the turn, and give it as it is stored."""
        self._play_until(NEW_TURN)
        battle, (record, volleys) = self.board.muster.battle, recording.stored_record(self.record)
        state = recording.stored_state(self.board.muster, self.board.levels)
        decided = recording.packed(as_stored(self._decided, battle.range, self._steps_of_fire))
        return Play(
            battle.turn, ENGINE, self.decisions, record, volleys, state, battle.is_over, decided, seed=self._seed
        )
