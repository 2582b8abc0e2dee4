"""Playing turns again after a correction. All that the rules let stand does, and the players are told of the rest."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from tcs.engine.decisions import HullDecision, IllegalDecision
from tcs.engine.record import ABANDONED, GONE, TurnRecord
from tcs.game import choices, recording, referee
from tcs.game.board import Board
from tcs.game.calls import Choice
from tcs.game.model import Correction, Game, Moves, Play, TurnOrders
from tcs.game.sight import Sight
from tcs.game.turns import OpenTurn
from tcs.support.figures import listed

_MOST_MOVED_TO_NAME = 8


def opened(game: Game, number: int, given: TurnOrders) -> OpenTurn:
    """A turn with these typed results, and with the moves that it had."""
    board = Board(game, game.play_of(number - 1))
    if number > game.turn:
        return OpenTurn(board, given, moves=game.open_moves)
    play = game.turns[number - 1]
    return OpenTurn(board, given, play if play.decided else None)


class Shown:
    """A turn as the players have seen it, with its choices written down so that it can be played again."""

    def __init__(self, game: Game, number: int, given: TurnOrders) -> None:
        self.given, self.choices, self.follows = given, list[list[Choice]](), game.play_of(number - 1)
        if given.calls is None and number <= game.turn:
            self.record = game.turns[number - 1].outline
        else:
            turn = opened(game, number, given)
            self.record, self.choices = turn.record, turn.choices
        if given.calls is not None:
            self.given = replace(given, calls=choices.pinned(given.calls, self.choices))
        self.taken = list(map(choices.as_taken, self.choices))  # by line


def _moves_that_stand(game: Game, was: Shown, moves: Moves) -> Moves:
    """The coming turn's moves, but for a hull that was lost or abandoned for damage that it turns out not to have."""
    if was.follows is None:
        return moves
    before, now = recording.hull_states(was.follows.state), recording.hull_states(game.turns[-1].state)
    standing = [list(side) for side in moves]
    for side, its in enumerate(moves):
        for hull, move in enumerate(its):
            was_out = before[side][hull]["lost"] or HullDecision(*move).abandons
            if was_out and not now[side][hull]["lost"] and before[side][hull] != now[side][hull]:
                standing[side][hull] = []
    return standing


def _played_again(game: Game, old: Play, was: Shown) -> tuple[OpenTurn, Play]:
    """A turn from the board as it now is: with all its decisions, or else with each of its moves that can stand."""
    moves = recording.unpacked(old.decided)["hulls"] if old.decided else None
    standing = moves and _moves_that_stand(game, was, moves)
    if moves and standing == moves:
        with suppress(IllegalDecision):
            turn = OpenTurn(Board.latest(game), was.given, old)
            return turn, turn.finish()
    turn = OpenTurn(Board.latest(game), was.given, None, old.seed, standing)
    return turn, turn.finish()


def _moved_otherwise(was: TurnRecord, now: TurnRecord, side: int) -> list[int]:
    """The hulls whose position or emergency agility is not as it was, but for those that had left the game."""
    abandoned = {entry.hull for entry in now.entries if (entry.side, entry.what) == (side, ABANDONED)}
    found = []
    for hull, (old, new) in enumerate(zip(was.positions[side], now.positions[side], strict=True)):
        differs = old != new or (hull in was.dodging[side]) != (hull in now.dodging[side])
        if differs and (new != GONE or hull in abandoned):
            found.append(hull)
    return found


def _knock_ons(was: Shown, now: OpenTurn) -> Iterator[str]:
    """What the rules have made different in a turn."""
    number, teller = now.board.turn, Sight(now.board, None).teller
    moved = [each for were, its in zip(was.taken, now.choices, strict=True) for each in choices.moved(were, its)]
    if len(moved) > _MOST_MOVED_TO_NAME:
        moved[_MOST_MOVED_TO_NAME:] = [f"{len(moved) - _MOST_MOVED_TO_NAME:,} more"]
    if moved:
        yield f"In turn {number}, the level spread has moved {listed(moved)}. Check that, and mend the records."
    for side, label in enumerate(teller.labels if was.record.positions else ()):
        if hulls := _moved_otherwise(was.record, now.record, side):
            yield f"In turn {number}, this changes how {label} formed up: look at {teller.hulls(side, hulls)}."
    is_thrown = now.decisions.calls is None
    if is_thrown and (was.record.initiative, was.record.entries) != (now.record.initiative, now.record.entries):
        yield f"Turn {number}, which tcs threw, comes out differently from the same dice. Read it again."


def _work_out_again(game: Game, number: int, shown: dict[int, Shown]) -> list[str]:
    """Play a turn again, and then every later one. The old ones stay in the record."""
    was_over, old, told = game.is_over, game.turns[number - 1 :], list[str]()
    replaced = [place for place, play in enumerate(game.plays) if play.turn >= number and not play.is_taken_back]
    first_new = len(game.plays)
    for play in old:
        play.is_taken_back = True
    for play in old:
        was = shown[play.turn]
        if game.turns and game.turns[-1].ends_the_game:
            game.keep_orders(play.turn, play.decisions.orders)
            game.keep_lines(play.turn, was.given)
        else:
            turn, again = _played_again(game, play, was)
            game.plays.append(replace(again, is_played_out=play.is_played_out))
            told += _knock_ons(was, turn)
    game.corrections.append(Correction(number, replaced, list(range(first_new, len(game.plays)))))
    later = f", and worked out again up to turn {game.turn}" if game.turn > number else ""
    told.insert(0, f"Corrected turn {number}{later}.")
    last = old[-1].turn
    if game.turns[-1].ends_the_game and not (game.turn == last and old[-1].ends_the_game):
        game.keep_orders(last + 1, game.filed)
        if game.open_turn:
            game.keep_lines(last + 1, shown[last + 1].given)
        told.append(f"The game now ends with turn {game.turn}.")
        if game.turn < last or game.open_turn:
            told.append("The orders and lines of the later turns are kept, in case it goes on after all.")
        if game.conceded is not None:
            told.append("The concession still stands, until it is taken back.")
        game.filed, game.open_turn, game.open_moves = [None, None], None, None
    elif was_over and not game.is_over:
        referee.take_up_kept_orders(game)
        told.append(f"The game now goes on. {referee.renew_the_seed(game)}")
    return told


def rework(game: Game, number: int, shown: dict[int, Shown]) -> list[str]:
    """Put the turns from this one on into the game, and say what came of it."""
    in_hand = game.turn + 1
    told = _work_out_again(game, number, shown) if number < in_hand else []
    if game.open_turn:
        was = shown[in_hand]
        game.open_turn = was.given
        game.open_moves = game.open_moves and _moves_that_stand(game, was, game.open_moves)
        turn = referee.open_turn_of(game)
        game.open_moves = turn.moves
        told += _knock_ons(was, turn)
    return told
