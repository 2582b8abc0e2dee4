"""Adding, correcting and removing the lines that players type, in the turn in hand or in any earlier one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from tcs.battle.engine_fire import may_fire_on
from tcs.battle.engine_record import ABANDONED, GONE, TurnRecord
from tcs.battle.engine_state import Hull, HullDecision, IllegalDecision
from tcs.damage.combat_tables import RANGES, Harm
from tcs.damage.match_ups import LikeHulls, MatchUp
from tcs.damage.odds import Exchange, Situation
from tcs.damage.positions import BATTLE_LINE, POSITIONS, RESERVE
from tcs.damage.slots import PARTICLE
from tcs.game import game_model, referee
from tcs.game.board import Board
from tcs.game.game_model import CalledLine, Correction, Game, Moves, Play, TurnOrders
from tcs.game.open_turn import Choice, ImpossibleLine, OpenTurn, hulls_and_calls
from tcs.game.sight import Sight
from tcs.support.figures import clipped, listed
from tcs.support.problems import InputError, Problem, refuse

_MOST_MOVED_TO_NAME = 8

MOST_CALLED_LINES = 2_000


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
            self.given = replace(given, calls=referee.pinned(given.calls, self.choices))
        self.taken = list(map(referee.as_taken, self.choices))  # by line


def _moves_that_stand(game: Game, was: Shown, moves: Moves) -> Moves:
    """The coming turn's moves, but for a hull that was lost or abandoned for damage that it turns out not to have."""
    if was.follows is None:
        return moves
    before, now = game_model.hull_states(was.follows.state), game_model.hull_states(game.turns[-1].state)
    standing = [list(side) for side in moves]
    for side, its in enumerate(moves):
        for hull, move in enumerate(its):
            was_out = before[side][hull]["lost"] or HullDecision(*move).abandons
            if was_out and not now[side][hull]["lost"] and before[side][hull] != now[side][hull]:
                standing[side][hull] = []
    return standing


def _played_again(game: Game, old: Play, was: Shown) -> tuple[OpenTurn, Play]:
    """A turn from the board as it now is: with all its decisions, or else with each of its moves that can stand."""
    moves = game_model.unpacked(old.decided)["hulls"] if old.decided else None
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
    moved = [
        each
        for were, its in zip(was.taken, now.choices, strict=True)
        for each in referee.moved_by_the_spread(were, its)
    ]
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


def _holds_its_line(hulls: Sequence[Hull]) -> bool:
    return any(hull.position == BATTLE_LINE and hull.ready.can_attack for hull in hulls)


def is_broken(turn: OpenTurn, side: int) -> bool:
    """Whether, after the results so far, the other side has broken through to this one's reserve."""
    forces = turn.board.muster.forces
    return not _holds_its_line(forces[side].hulls) and _holds_its_line(forces[1 - side].hulls)


def _may_fire(turn: OpenTurn, side: int, firer: int, target: int) -> bool:
    """A particle accelerator reaches wherever any weapon does."""
    own, enemy = turn.as_formed[side][firer], turn.as_formed[1 - side][target]
    return may_fire_on(turn.board.muster.battle, own, firer, enemy, target, PARTICLE)


def is_exposed(turn: OpenTurn, side: int, target: int) -> bool:
    """Whether anything could have fired on a hull in this turn."""
    firers = (index for index, hull in enumerate(turn.as_formed[1 - side]) if hull.ready.can_attack)
    is_in_a_breakthrough = turn.as_formed[side][target].position == RESERVE and is_broken(turn, side)
    return is_in_a_breakthrough or any(_may_fire(turn, 1 - side, firer, target) for firer in firers)


class Throws(NamedTuple):
    title: str
    basis: str
    range: str
    match_up: MatchUp


def throws_between(turn: OpenTurn, side: int, firer: int, target: int) -> Throws:
    """For two hulls as they stood when the step began, since damage counts only when both sides have fired."""
    muster, teller = turn.board.muster, Sight(turn.board, None).teller
    own, enemy = turn.as_formed[side][firer], turn.as_formed[1 - side][target]
    names, positions = (teller.hulls(side, [firer]), teller.hulls(1 - side, [target])), [own.position, enemy.position]
    basis = "Both are as they stood before this turn's fire."
    if not _may_fire(turn, side, firer, target):
        if not (positions == [BATTLE_LINE, RESERVE] and enemy.is_present and is_broken(turn, 1 - side)):
            places = (
                POSITIONS[hull.position].lower() if hull.is_present else "out of the game" for hull in (own, enemy)
            )
            message = f"{names[0]} ({next(places)}) cannot fire on {names[1]} ({next(places)})."
            raise refuse(message, "Pick others. A reserve is open to the line only after a breakthrough.")
        own, positions = muster.forces[side].hulls[firer], [BATTLE_LINE, BATTLE_LINE]
        basis = "This is a breakthrough, so the firer is as this turn's results have left it."
    first, second = positions[:: -1 if side else 1]
    exchange = Exchange(muster.scenario, Situation((first, second), own.is_close or enemy.is_close))
    hulls = (
        LikeHulls(muster.model(side, firer), [1], own.ready),
        LikeHulls(muster.model(1 - side, target), [1], enemy.ready),
    )
    return Throws(" at ".join(names), basis, RANGES[muster.battle.range], exchange.match_up(side, *hulls))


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
    picks = line.choices or referee.as_taken(old_choices)
    as_picked = [each._replace(taken=picks.get(str(each.result.number), "")) for each in old_choices]
    return replace(line, choices=referee.carried_over(as_picked, turn.caller.results_of(line)))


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
        calls[place : place + 1] = [referee.settled(before.caller, line, [c for its in later_lines for c in its])]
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
        game.open_turn = replace(given, calls=[*calls, *referee.pinned([line], [turn.caller.take(line)])])
        return ""
    referee.hold_the_moves(game)
    return "\n".join(_change(game, number, len(calls) if place is None else place, line, is_sure=is_sure))
