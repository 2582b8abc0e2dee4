"""Playing one turn of a game on its board, with any results that players throw and call themselves."""

import random
import re
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from tcs.battle import engine_record, engine_turn
from tcs.battle.engine_record import Incident, Recorder, TurnRecord
from tcs.battle.engine_state import (
    BREAKTHROUGH,
    DECLARATIONS,
    FIRE,
    NEW_TURN,
    RANGE,
    TYPED_RESULTS,
    Hull,
)
from tcs.battle.story import INCIDENTS
from tcs.damage import calls, combat_tables, harm, slots
from tcs.damage.calls import Call, Deed
from tcs.damage.combat_tables import CRITICAL_NAMES, LONG, Harm, TableResult
from tcs.damage.hit_log import members, slot_named
from tcs.damage.slots import NO_SLOT
from tcs.game import game_model
from tcs.game.board import Board
from tcs.game.deciders import Captains, FromTheFile, FromTheRecord, KeptMoves, aims_in, as_stored, moves_in
from tcs.game.game_model import ENGINE, CalledLine, Moves, Play, TurnOrders
from tcs.game.sight import Sight
from tcs.support.figures import clipped, listed
from tcs.support.problems import InputError, refuse
from tcs.workbook.cell_numbers import BadValue, Context
from tcs.workbook.hits_sheet import CRITICAL_CURE, HITS

MOST_RESULTS_IN_A_LINE, LONGEST_LINE = 2_000, 300
_EXAMPLE = 'Type a hull and its results, as in "Menhir 3, Weapon-1 x2, Fuel-1".'


class Result(NamedTuple):
    """One call on one hull."""

    number: int  # among its line's results
    side: int
    hull: int
    call: Call

    @property
    def needs_a_choice(self) -> bool:
        return isinstance(self.call.kind, Harm) and harm.needs_a_choice(self.call.kind)


class Choice(NamedTuple):
    """A weapon or screen result, and where the rules let it fall."""

    result: Result
    hull: str
    allowed: list[str]
    taken: str  # blank if nothing was left to hit

    @property
    def is_typed(self) -> bool:
        """Whether the line itself names the system."""
        return self.result.call.system is not None


class ImpossibleLine(InputError):
    """A line of a turn's log that cannot be."""

    def __init__(self, error: InputError, turn: int, line: CalledLine) -> None:
        super().__init__(*error.problems)
        self.turn, self.line = turn, line


def hulls_and_calls(sight: Sight, line: CalledLine) -> tuple[list[int], list[Call]]:
    """Read a line. A class's name may hold a comma, so each place where the results might begin is tried."""
    if len(line.text) > LONGEST_LINE:
        raise refuse(f"A line is limited to {LONGEST_LINE} characters.", "Make it several.")
    error = refuse(f'"{clipped(line.text)}" does not give both a hull and a result.', _EXAMPLE)
    splits = list(re.finditer(r"\s*[,:]\s*(?=[^\W\d])|(?<=\d)\s+(?!to\b)(?=[^\W\d])", line.text))
    for split in reversed(splits):
        named, results = line.text[: split.start()], line.text[split.end() :]
        try:
            hulls = sight.hulls_named(line.side, named)
        except BadValue as fault:
            error = refuse(f'"{clipped(named)}" {fault.message}', fault.fix)
            continue
        try:
            return hulls, HITS["Result"].read(results, Context())
        except BadValue as fault:
            raise refuse(HITS["Result"].fault(results, fault), fault.fix) from None
    raise error


def _names(some_slots: list[int]) -> list[str]:
    return [slots.NAMES[slot].lower() for slot in some_slots]


class Caller:
    """Applies called results to the hulls of a turn that is open, and adds them to its record."""

    def __init__(self, sight: Sight, played: TurnRecord) -> None:
        self._sight, self._record, self._muster = sight, played, sight.board.muster

    def results_of(self, line: CalledLine) -> list[Result]:
        hulls, calls = hulls_and_calls(self._sight, line)
        if len(hulls) * sum(call.times for call in calls) > MOST_RESULTS_IN_A_LINE:
            raise refuse(f"A line is limited to {MOST_RESULTS_IN_A_LINE:,} results.", "Check its numbers.")
        each = ((hull, call) for hull in hulls for call in calls for _ in range(call.times))
        return [Result(number, line.side, hull, call) for number, (hull, call) in enumerate(each)]

    def take(self, line: CalledLine) -> list[Choice]:
        """Apply one line, and give its choices. Raises ImpossibleLine for a result that cannot be."""
        try:
            taken = [self.take_one(result, line.choices.get(str(result.number))) for result in self.results_of(line)]
        except InputError as error:
            raise ImpossibleLine(error, self._sight.board.turn, line) from None
        return [choice for choice in taken if choice]

    def _allowed_slots(self, result: Result) -> list[int]:
        if not result.needs_a_choice:
            return []
        build = self._muster.model(result.side, result.hull).build
        state = self._muster.forces[result.side].hulls[result.hull].state
        return members(harm.least_hit(build, state, Harm(result.call.kind.value), self._muster.battle.rules))

    def allowed(self, result: Result) -> list[str]:
        """The systems on which the level spread would let a result fall now."""
        return _names(self._allowed_slots(result))

    def take_one(self, result: Result, picked: str | None) -> Choice | None:
        _, side, index, call = result
        rules, choice = self._muster.battle.rules, None
        hull, model = self._muster.forces[side].hulls[index], self._muster.model(side, index)
        name = self._sight.teller.hulls(side, [index])
        if self._record.positions[side][index] == engine_record.GONE:
            raise refuse(f"{name} had left the game before this turn's fire.", "Check the hull.")
        if call.kind == Deed.IN_LINE:
            raise refuse("Positions come from the orders.", "Give this up, and change the orders.")
        if call.kind == Deed.TANKS_LOST:
            raise refuse("Ships fight without their drop tanks.", "Leave it out.")
        if call.kind == Harm.CRITICAL:
            either = listed((f'"Critical: {CRITICAL_NAMES[each]}"' for each in call.either), "or")
            fix = f"One more die decides: type {either}." if either else CRITICAL_CURE
            raise refuse("The line does not say what the critical hit.", fix)
        table, slot = calls.table_of(call), slot_named(model, call.system) if call.kind == Deed.REPAIR else NO_SLOT
        if call.kind == Harm.COMPUTER and not combat_tables.is_on_table(table, TableResult(Harm.COMPUTER, call.size)):
            raise refuse(
                f"{call} is not on the {combat_tables.TABLE_NAMES[table]} table.", "Check the result and its table."
            )
        for each in calls.objections(model.build, hull.state, call, slot, rules):
            raise refuse(f"{name} {each.message}.", each.fix if each.is_impossible else "Leave it out.")
        if result.needs_a_choice:
            allowed = self._allowed_slots(result)
            slot = self._chosen(allowed, slot_named(model, call.system), picked, name)
            choice = Choice(result, name, _names(allowed), _names([slot])[0] if allowed else "")
        if call.kind != Harm.NOTHING:
            calls.carry_out(model.build, hull.state, call, slot, rules)
            hull.is_stale, hull.is_hit = True, hull.is_hit or isinstance(call.kind, Harm)
            what = call.kind.value if isinstance(call.kind, Harm) else INCIDENTS[call.kind]
            self._record.entries.append(Incident(side, index, what, call.size, table, slot))
        return choice

    @staticmethod
    def _chosen(allowed: list[int], named: int, picked: str | None, name: str) -> int:
        """The slot that was picked from the list, or else the one that was typed, or else the first that is allowed."""
        if picked in _names(allowed):
            return allowed[_names(allowed).index(picked)]
        if allowed and named not in (NO_SLOT, *allowed):
            message = f"{name} cannot take that on its {_names([named])[0]}."
            raise refuse(message, f"The level spread allows {listed(_names(allowed), 'or')}.")
        if not allowed:
            return NO_SLOT
        return allowed[0] if named == NO_SLOT else named


def dice_of(board: Board, given: TurnOrders, seed: int) -> random.Random:
    """The coming turn's dice, which depend on both sides' orders. `seed` says which of the game's seeds to use."""
    return random.Random(int.from_bytes(board.game.digest("dice", board.turn + 1, given.orders, seed=seed)))


def _decider(
    board: Board, given: TurnOrders, again: Play | None, moves: Moves | None
) -> Captains | FromTheFile | FromTheRecord | KeptMoves:
    if again and again.engine == 1:
        return FromTheRecord(board, again)
    if again:
        return FromTheFile(board, game_model.unpacked(again.decided))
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
        self._log, self.dice = Recorder(muster.battle.rules), dice_of(board, given, self._seed)
        self._decided, self._steps_of_fire = (muster.blank_decisions(0), muster.blank_decisions(1)), list[Any]()
        self._decider = _decider(board, given, again, moves)
        muster.battle.has_own_dice = given.calls is not None
        self._play_until(DECLARATIONS if given.calls is None else TYPED_RESULTS)
        a, b = muster.forces
        self.initiative_bonuses = (
            engine_turn.initiative_bonus(muster.battle, a, b),
            engine_turn.initiative_bonus(muster.battle, b, a),
        )
        self.caller = Caller(Sight(board, None), self.record)
        self.choices: list[list[Choice]] = []  # for each called line
        self.as_formed: list[list[Hull]] = []  # by side, the hulls before any of those lines
        if given.calls is not None:
            self.as_formed = [
                [replace(each, ready=deepcopy(each.ready)) for each in its.hulls] for its in muster.forces
            ]
            self.choices = [self.caller.take(line) for line in given.calls]
            for force in muster.forces:
                engine_turn.take_stock(muster.battle, force)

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
            engine_turn.resolve(battle, self.board.muster.forces, self._decided, self.dice, self._log)
            if battle.phase in (RANGE, BREAKTHROUGH) or (battle.phase == NEW_TURN and not battle.has_own_dice):
                self.board.disclose(self.record, has_volleys=not battle.has_own_dice)
            if battle.phase == phase:
                return

    def finish(self) -> Play:
        """Play the rest of the turn, and give it as it is stored."""
        self._play_until(NEW_TURN)
        battle, (record, volleys) = self.board.muster.battle, game_model.stored_record(self.record)
        state = game_model.stored_state(self.board.muster, self.board.levels)
        decided = game_model.packed(as_stored(self._decided, battle.range, self._steps_of_fire))
        return Play(
            battle.turn, ENGINE, self.decisions, record, volleys, state, battle.is_over, decided, seed=self._seed
        )
