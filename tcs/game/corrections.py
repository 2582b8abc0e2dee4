"""Adding, correcting and removing the lines that players type, in the turn in hand or in any earlier one."""

from dataclasses import replace

from tcs.combat.positions import POSITIONS
from tcs.combat.results import Harm
from tcs.game import choices, referee
from tcs.game.calls import Choice, ImpossibleLine, hulls_and_calls
from tcs.game.model import CalledLine, Game, TurnOrders
from tcs.game.replays import Shown, opened, rework
from tcs.game.sight import Sight
from tcs.game.throws import is_exposed
from tcs.game.turns import OpenTurn
from tcs.support.figures import clipped
from tcs.support.problems import InputError, Problem, refuse

MOST_CALLED_LINES = 2_000


class Query(InputError):
    """A line that is not taken as it stands. It may be meant for the other side, or else be insisted on."""

    def __init__(self, problem: Problem, *, fits_the_other_side: bool = False) -> None:
        super().__init__(problem)
        self.fits_the_other_side = fits_the_other_side


def _given(game: Game, number: int) -> TurnOrders | None:
    if 0 < number <= game.turn:
        return game.turns[number - 1].decisions
    return game.open_turn if number == game.turn + 1 else None


def typed_turn(game: Game, number: int) -> TurnOrders:
    """What the players gave for a turn in which they threw their own dice."""
    given = _given(game, number)
    if given is None or given.calls is None:
        raise refuse(f"Turn {number} has no typed results.", "Look again at the board.")
    return given


def _query(turn: OpenTurn, line: CalledLine, *, is_sure: bool) -> None:
    """`turn` has the lines before this one."""
    sight, labels = Sight(turn.board, None), turn.board.labels
    try:
        hulls, calls = hulls_and_calls(sight, line)
    except InputError as error:
        try:
            hulls_and_calls(sight, replace(line, side=1 - line.side))
        except InputError:
            raise error from None
        message = f"That hull belongs to {labels[1 - line.side]}, and was typed under {labels[line.side]}."
        raise Query(Problem(message, "Move the line, or mend it."), fits_the_other_side=True) from None
    hulls = [
        hull for hull in hulls if turn.as_formed[line.side][hull].is_present and not is_exposed(turn, line.side, hull)
    ]
    if hulls and not is_sure and any(isinstance(call.kind, Harm) for call in calls):
        place = POSITIONS[turn.as_formed[line.side][hulls[0]].position].lower()
        named = sight.teller.hulls(line.side, hulls)
        message = f"Nothing could fire on {named} in turn {turn.board.turn}: its place was {place}."
        raise Query(Problem(message, "Check the hull, or add the line anyway."))


def _with_its_choices(
    turn: OpenTurn, line: CalledLine, old: CalledLine | None, old_choices: list[Choice]
) -> CalledLine:
    """A line that takes the place of another, with its own picks, or if it has none with those of the other."""
    if old is None:
        return line
    picks = line.choices or choices.as_taken(old_choices)
    as_picked = [each._replace(taken=picks.get(str(each.result.number), "")) for each in old_choices]
    return replace(line, choices=choices.carried_over(as_picked, turn.caller.results_of(line)))


def _change(game: Game, number: int, place: int, line: CalledLine | None, *, is_sure: bool) -> list[str]:
    every_turn = range(number, game.turn + 2)
    shown = {each: Shown(game, each, given) for each in every_turn if (given := _given(game, each))}
    this = shown[number]
    calls, taken = list(this.given.calls or ()), this.taken
    old, old_choices = (calls[place], this.choices[place]) if place < len(calls) else (None, [])
    if line is None:
        del calls[place], taken[place]
    else:
        before = opened(game, number, replace(this.given, calls=calls[:place]))
        is_retyped = old is None or (old.side, old.text) != (line.side, line.text)
        if is_retyped:
            _query(before, line, is_sure=is_sure)
        elif line.choices.items() <= taken[place].items():
            return []
        line = _with_its_choices(before, line, old, old_choices)
        later_lines = [*this.choices[place + 1 :], *(its for n in shown if n > number for its in shown[n].choices)]
        calls[place : place + 1] = [choices.settled(before.caller, line, [c for its in later_lines for c in its])]
        taken[place : place + 1] = [line.choices]
    this.given = replace(this.given, calls=calls)
    try:
        told = rework(game, number, shown)
    except ImpossibleLine as error:
        message = f"Turn {error.turn} could then not be as it was typed: {error.problems[0].message}"
        raise refuse(message, f'Mend its line "{clipped(error.line.text)}" first.') from None
    return [f'Removed "{old.text}".', *told] if old and not line else told


def change_line(game: Game, number: int, place: int | None, line: CalledLine | None, *, is_sure: bool = False) -> str:
    """Add a line to a turn's typed results, or at `place` replace one, or with no `line` remove one.

    The choices of a line that replaces another are numbered as the other's results were.
    """
    given = typed_turn(game, number)
    calls = given.calls or []
    if place is not None and not 0 <= place < len(calls):
        raise refuse("That is not in this turn's log.", "Look again at the board.")
    if place is None and len(calls) >= MOST_CALLED_LINES:
        raise refuse(f"A turn is limited to {MOST_CALLED_LINES:,} lines.", "Put a hull's results on one line.")
    if place is None and line and number > game.turn:  # nothing comes after it that it could change
        turn = referee.open_turn_of(game)
        _query(turn, line, is_sure=is_sure)
        game.open_turn = replace(given, calls=[*calls, *choices.pinned([line], [turn.caller.take(line)])])
        return ""
    referee.hold_the_moves(game)
    return "\n".join(_change(game, number, len(calls) if place is None else place, line, is_sure=is_sure))
