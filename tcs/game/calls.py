"""Results that the players throw themselves, typed as they are called: "Menhir 3, Weapon-1 x2, Fuel-1"."""

import re
from typing import NamedTuple

from tcs.combat import harm, slots, tables, typed
from tcs.combat.calls import Call, Deed
from tcs.combat.results import CRITICAL_NAMES, Harm, TableResult
from tcs.combat.slots import NO_SLOT
from tcs.combat.spread import members, slot_named
from tcs.engine import record
from tcs.engine.outcome import INCIDENTS
from tcs.engine.record import Incident, TurnRecord
from tcs.game.model import CalledLine
from tcs.game.sight import Sight
from tcs.support.figures import clipped, listed
from tcs.support.problems import InputError, refuse
from tcs.workbook.cells.numbers import BadValue, Context
from tcs.workbook.hits.fields import CRITICAL_CURE, HITS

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
        if self._record.positions[side][index] == record.GONE:
            raise refuse(f"{name} had left the game before this turn's fire.", "Check the hull.")
        if call.kind == Deed.IN_LINE:
            raise refuse("Positions come from the orders.", "Give this up, and change the orders.")
        if call.kind == Deed.TANKS_LOST:
            raise refuse("Ships fight without their drop tanks.", "Leave it out.")
        if call.kind == Harm.CRITICAL:
            either = listed((f'"Critical: {CRITICAL_NAMES[each]}"' for each in call.either), "or")
            fix = f"One more die decides: type {either}." if either else CRITICAL_CURE
            raise refuse("The line does not say what the critical hit.", fix)
        table, slot = typed.table_of(call), slot_named(model, call.system) if call.kind == Deed.REPAIR else NO_SLOT
        if call.kind == Harm.COMPUTER and not tables.is_on_table(table, TableResult(Harm.COMPUTER, call.size)):
            raise refuse(f"{call} is not on the {tables.TABLE_NAMES[table]} table.", "Check the result and its table.")
        for each in typed.objections(model.build, hull.state, call, slot, rules):
            raise refuse(f"{name} {each.message}.", each.fix if each.is_impossible else "Leave it out.")
        if result.needs_a_choice:
            allowed = self._allowed_slots(result)
            slot = self._chosen(allowed, slot_named(model, call.system), picked, name)
            choice = Choice(result, name, _names(allowed), _names([slot])[0] if allowed else "")
        if call.kind != Harm.NOTHING:
            typed.carry_out(model.build, hull.state, call, slot, rules)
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
