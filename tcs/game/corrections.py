"""Adding, correcting and removing the lines that players type, in the turn in hand or in any earlier one."""

from copy import deepcopy
from dataclasses import replace

from tcs.combat.positions import POSITIONS
from tcs.combat.results import Harm
from tcs.engine.decisions import IllegalDecision
from tcs.game import referee
from tcs.game.board import Board
from tcs.game.calls import hulls_and_calls
from tcs.game.model import CalledLine, Game, Play, TurnOrders
from tcs.game.sight import Sight
from tcs.game.throws import is_exposed
from tcs.game.turns import OpenTurn
from tcs.support.problems import InputError, Problem, refuse

MOST_CALLED_LINES = 2_000


class Query(InputError):
    """A line that is not taken as it stands. It may be meant for the other side, or else be insisted on."""

    def __init__(self, problem: Problem, *, fits_the_other_side: bool = False) -> None:
        super().__init__(problem)
        self.fits_the_other_side = fits_the_other_side


def typed_turn(game: Game, number: int) -> TurnOrders:
    """What the players gave for a turn in which they threw their own dice."""
    play = game.play_of(number) if 0 < number <= game.turn else None
    given = play.decisions if play else game.open_turn if number == game.turn + 1 else None
    if given is None or given.calls is None:
        raise refuse(f"Turn {number} has no typed results.", "Look again at the board.")
    return given


def opened(game: Game, number: int, given: TurnOrders) -> OpenTurn:
    """A turn with these typed results, and with the moves that it had if it has been played."""
    play = game.turns[number - 1] if number <= game.turn else None
    return OpenTurn(Board(game, game.play_of(number - 1)), given, play if play and play.decided else None)


def _query(game: Game, number: int, before: TurnOrders, line: CalledLine, *, is_sure: bool) -> None:
    turn = opened(game, number, before)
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
        message = (
            f"Nothing could fire on {sight.teller.hulls(line.side, hulls)} in turn {number}: its place was {place}."
        )
        raise Query(Problem(message, "Check the hull, or add the line anyway."))


def _played_again(game: Game, old: Play, given: TurnOrders) -> Play:
    """A turn from the board as it now is. It keeps its moves and its aims, unless they are no longer legal."""
    try:
        try:
            turn = OpenTurn(Board.latest(game), given, old if old.decided else None, old.seed).finish()
        except IllegalDecision:
            turn = OpenTurn(Board.latest(game), given, None, old.seed).finish()
    except InputError as error:
        raise _in_a_later_turn(error, old.turn) from None
    return replace(turn, is_played_out=old.is_played_out)


def _in_a_later_turn(error: InputError, number: int) -> InputError:
    problem = error.problems[0]
    return refuse(f"Turn {number} could then not be as it was typed: {problem.message}", "Mend that turn's line first.")


def _work_out_again(game: Game, number: int, given: TurnOrders) -> str:
    """Play a turn again with these results, and then every later one. The old ones stay in the record."""
    opened(game, number, given)
    was_over, old = game.is_over, game.turns[number - 1 :]
    for play in old:
        play.is_taken_back = True
    for play in old:
        if game.turns and game.turns[-1].ends_the_game:
            game.keep_for_later(play.turn, play.decisions.orders, play.decisions.calls)
        else:
            game.plays.append(_played_again(game, play, given if play.turn == number else play.decisions))
    told = f"Corrected turn {number}" + (
        f", and worked out again up to turn {game.turn}." if game.turn > number else "."
    )
    if game.is_over and not was_over:
        game.keep_for_later(old[-1].turn + 1, game.filed, game.open_turn.calls if game.open_turn else None)
        game.filed, game.open_turn = [None, None], None
        return f"{told} The game now ends with turn {game.turn}."
    if was_over and not game.is_over:
        referee.take_up_what_was_kept(game)
        return f"{told} The game now goes on. {referee.renew_the_seed(game)}"
    if game.open_turn:
        try:
            referee.open_turn_of(game)
        except InputError as error:
            raise _in_a_later_turn(error, game.turn + 1) from None
    return told


def change_line(game: Game, number: int, place: int | None, line: CalledLine | None, *, is_sure: bool = False) -> str:
    """Add a line to a turn's typed results, or at `place` replace one, or with no `line` remove one."""
    given = deepcopy(typed_turn(game, number))
    calls = given.calls or []
    if place is not None and not 0 <= place < len(calls):
        raise refuse("That is not in this turn's log.", "Look again at the board.")
    if place is None and len(calls) >= MOST_CALLED_LINES:
        raise refuse(f"A turn is limited to {MOST_CALLED_LINES:,} lines.", "Put a hull's results on one line.")
    place = len(calls) if place is None else place
    if line and [(line.side, line.text)] != [(each.side, each.text) for each in calls[place : place + 1]]:
        _query(game, number, replace(given, calls=calls[:place]), line, is_sure=is_sure)
    given.calls = [*calls[:place], *filter(None, [line]), *calls[place + 1 :]]
    if number <= game.turn:
        return _work_out_again(game, number, given)
    game.open_turn = given
    referee.open_turn_of(game)
    return ""
