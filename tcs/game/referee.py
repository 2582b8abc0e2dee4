"""What can be done to a game. Each function changes it, or refuses and says why."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace

from tcs.battle.contenders import own_orders, pairs_of
from tcs.damage.combat_tables import Harm
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.game import game_model
from tcs.game.board import Board, entry_of, labels_of
from tcs.game.deciders import ready_to_play
from tcs.game.game_file import Home
from tcs.game.game_model import CHOSEN_BY, CalledLine, EventTable, Game, OrderWords, Player, TurnOrders, now
from tcs.game.open_turn import Caller, Choice, ImpossibleLine, OpenTurn, Result
from tcs.game.sight import Sight
from tcs.support.database import NOTHING_CHANGED
from tcs.support.figures import counted, listed
from tcs.support.files import Upload
from tcs.support.problems import InputError, Remedy, gather, raise_any, refuse
from tcs.workbook.copies import with_fixed_figures
from tcs.workbook.entry import entry_from_bytes
from tcs.workbook.orders import Orders, illegal_orders

# What makes a result of a corrected line the same as one of the old line, from the surest sign to the least.
_LIKENESSES: tuple[Callable[[Result], object], ...] = (
    lambda result: (result.side, result.hull, result.call.kind, result.call.size),
    lambda result: (result.side, result.hull),
    lambda result: (result.call.kind, result.call.size),
    lambda result: None,
)

_TURNS_AT_A_TIME = 5


def _is_on_a_weapon(result: Result) -> bool:
    return result.call.kind == Harm.WEAPON


def pinned(lines: Sequence[CalledLine], choices: Sequence[Sequence[Choice]]) -> list[CalledLine]:
    """The lines with each choice written down as it now falls, since the players have marked it so.

    A pick that a correction has displaced is kept, so that it comes back if that correction is undone.
    """
    found = []
    for line, its in zip(lines, choices, strict=True):
        as_fallen = {str(each.result.number): each.taken for each in its if each.taken and not each.is_typed}
        found.append(replace(line, choices=as_fallen | line.choices))
    return found


def carried_over(old: Sequence[Choice], new: Sequence[Result]) -> dict[str, str]:
    """A line's choices, by the numbers of its corrected results. A system that is newly typed needs none."""
    waiting, picks = list(old), {}
    unmatched = [result for result in new if result.needs_a_choice]
    for likeness in _LIKENESSES:
        alike: dict[object, list[Choice]] = {}
        for choice in waiting:
            alike.setdefault((_is_on_a_weapon(choice.result), likeness(choice.result)), []).append(choice)
        left_over = []
        for result in unmatched:
            if not (same := alike.get((_is_on_a_weapon(result), likeness(result)))):
                left_over.append(result)
                continue
            choice = same.pop(0)
            if choice.taken and result.call.system in (None, choice.result.call.system):
                picks[str(result.number)] = choice.taken
        waiting = sorted((each for same in alike.values() for each in same), key=lambda each: each.result.number)
        unmatched = left_over
    return picks


def _spread_of(result: Result) -> tuple[int, int, bool]:
    """Results that share this are kept level with each other."""
    return result.side, result.hull, _is_on_a_weapon(result)


def settled(caller: Caller, line: CalledLine, later: Sequence[Choice]) -> CalledLine:
    """The line with every choice made. One that is open spares the systems that the hull's next results fell on.

    `caller` has taken the lines before this one, and `later` are the choices of all those after it.
    """
    results, picks = caller.results_of(line), dict(line.choices)
    coming = [(result, picks[str(result.number)]) for result in results if str(result.number) in picks]
    wanted: dict[tuple[int, int, bool], list[str]] = {}
    for result, system in [*coming, *((each.result, each.taken) for each in later)]:
        wanted.setdefault(_spread_of(result), []).append(system)
    for result in results:
        number, allowed = str(result.number), caller.allowed(result)
        next_wanted = wanted.get(_spread_of(result), [])
        if number in picks:
            next_wanted.pop(0)
        if allowed and picks.get(number) not in allowed and not result.call.system:
            spoken_for = next_wanted[: len(allowed) - 1]
            picks[number] = next(system for system in allowed if system not in spoken_for)
        caller.take_one(result, picks.get(number))
    return replace(line, choices=picks)


def moved_by_the_spread(were: dict[str, str], now: Sequence[Choice]) -> Iterator[str]:
    """In words, each of a line's results that no longer falls where it did. `were` is by the results' numbers."""
    for choice in now:
        was = were.get(str(choice.result.number), choice.taken)
        if was != choice.taken:
            yield f"{choice.result.call} on {choice.hull} from {was or 'nothing'} to {choice.taken or 'nothing'}"


def as_taken(choices: Sequence[Choice]) -> dict[str, str]:
    """Where each of a line's results fell, by its number."""
    return {str(choice.result.number): choice.taken for choice in choices}


def words_of(orders: Orders, fleet: Fleet) -> OrderWords:
    """One fleet's orders as they are stored."""
    return [row.as_words(fleet) for row in orders.rows if row.cells]


def _new_seed() -> int:
    return secrets.randbits(128)


def _refuse_if_illegal(game: Game, side: int, orders: Orders) -> None:
    player = game.players[side]
    if problems := list(illegal_orders(orders, entry_of(player).fleet, game.scenario)):
        raise InputError(*problems).in_file(orders.file or player.file)


def new_game(
    players: Sequence[Player],
    scenario: Scenario,
    seed: int | None = None,
    *,
    hides: bool = False,
    has_own_dice: bool = False,
    table: EventTable | None = None,
) -> Game:
    """A game at its start. Each workbook's Orders sheet gives its standing orders.

    An event has checked its workbooks already, and their orders are for any opponent. Any others are checked here.
    """
    if table is None:
        entries = gather(lambda each: entry_from_bytes(each.workbook, each.file).under(scenario), players)
        pairs_of(entries[0], entries[1:], scenario, knows_the_enemy=True)
        fixed = (with_fixed_figures(Upload(p.file, p.workbook), e) for p, e in zip(players, entries, strict=True))
        players = [player._replace(workbook=upload.data) for player, upload in zip(players, fixed, strict=True)]
    standing = [own_orders(entry_of(player)) for player in players]
    words = [words_of(orders, entry_of(player).fleet) for orders, player in zip(standing, players, strict=True)]
    seeds, rules = [_new_seed() if seed is None else seed], replace(scenario, chosen_by=CHOSEN_BY)
    game = Game(list(players), rules, seeds, words, hides, has_own_dice, table)
    for side, orders in enumerate(standing):
        _refuse_if_illegal(game, side, orders)
    return game


def refuse_if_over(game: Game) -> None:
    if game.is_over:
        raise refuse("The game is over.", "To play on, take back its end.", remedy=Remedy.TAKE_BACK_A_TURN)


def _refuse_if_begun(game: Game) -> None:
    refuse_if_over(game)
    if game.open_turn:
        message = f"Turn {game.turn + 1} has begun."
        raise refuse(message, "Finish it, or take it back.", remedy=Remedy.TAKE_BACK_A_TURN)


def file_orders(game: Game, side: int, orders: Orders, *, as_standing: bool = False) -> str:
    """File one side's orders for the coming turn, and perhaps for every later one."""
    _refuse_if_begun(game)
    board = Board.latest(game)
    raise_any(Sight(board, side).aimed(orders)[1])
    _refuse_if_illegal(game, side, orders)
    game.filed[side] = words = words_of(orders, entry_of(game.players[side]).fleet)
    if as_standing:
        game.standing[side] = words
    how_long = f"from turn {game.turn + 1} on" if as_standing else f"for turn {game.turn + 1}"
    return f"Filed the orders of {board.labels[side]} {how_long}."


def _decisions(game: Game) -> TurnOrders:
    return TurnOrders([game.coming_orders(side) for side in (0, 1)], [filed is not None for filed in game.filed])


def _retire_a_published_seed(game: Game) -> None:
    """Release 1.0 kept a seed when an ending that had shown it was taken back. Such a game gets a new one now."""
    if len(game.seeds) == 1 and not game.open_turn and any(play.ends_the_game for play in game.plays):
        game.seeds.append(_new_seed())


def start_the_clock(game: Game) -> None:
    game.turn_began, game.seconds_used = now(), [0, 0]


def begin_turn(game: Game, *, with_own_dice: bool) -> str:
    """Form up, and wait: for the winner of the initiative to pick the range, or for the players' own results.

    Any results that had been typed for this turn before it was taken back are there again.
    """
    _refuse_if_begun(game)
    _retire_a_published_seed(game)
    game.open_turn = _decisions(game)
    return _bring_back_kept_lines(game, game.open_turn) if with_own_dice else ""


def _bring_back_kept_lines(game: Game, given: TurnOrders) -> str:
    """Start a turn's log with the lines that were kept for it. Any that cannot be are still kept."""
    number = game.turn + 1
    lines, kept = game.kept_lines(number), game.kept.get(str(number), {})
    given.calls, given.range = list(lines), kept.pop("range", None)
    if not lines:
        return ""
    kept["calls"], left_out, turn = [], [], None
    while turn is None:
        try:
            turn = open_turn_of(game)
        except ImpossibleLine as error:
            left_out.append(error.line)
            given.calls = [line for line in given.calls if line is not error.line]
    game.keep_lines(number, replace(given, calls=left_out))
    told = "The results that had been typed for this turn are back"
    if left_out:
        quoted = listed(f'"{line.text}"' for line in left_out)
        told += f", but for {quoted}, which now cannot be"
    by_line = zip(given.calls, turn.choices, strict=True)
    moved = [each for line, its in by_line for each in moved_by_the_spread(line.choices, its)]
    return f"{told}." + (f" The level spread has moved {listed(moved)}." if moved else "")


def discard_kept_lines(game: Game, turn: int) -> str:
    lines = game.kept.get(str(turn), {}).pop("calls", ())
    return f"Discarded {counted(len(lines), 'line')} of turn {turn}."


def kept_lines_passed_over(game: Game, first_turn: int) -> list[str]:
    """A sentence for each turn from this one on that tcs has thrown, although lines were kept for it."""
    return [
        f"tcs threw turn {play.turn}, so what was typed for it does not count. It is kept: to use it, take the turn "
        "back and form up at the desk."
        for play in game.turns[first_turn - 1 :]
        if play.decisions.calls is None and game.kept_lines(play.turn)
    ]


def take_up_kept_orders(game: Game) -> None:
    """File again the orders that had been filed for the coming turn before an earlier one was taken back."""
    game.kept.get(str(game.turn), {}).pop("filed", None)
    game.filed = [None, None] if game.is_over else game.kept.get(str(game.turn + 1), {}).pop("filed", [None, None])


def hold_the_moves(game: Game) -> None:
    """Write down how the fleets have formed up, so that the captains do not think again."""
    if game.open_turn and not game.open_moves:
        game.open_moves = open_turn_of(game).moves


def open_turn_of(game: Game) -> OpenTurn:
    """The turn that has begun, played as far as it has got. Raises InputError for a called result that cannot be."""
    if game.open_turn is None:
        raise refuse("No turn has begun.", "Look again at the board.")
    return OpenTurn(Board.latest(game), game.open_turn, moves=game.open_moves)


def play_turn(game: Game, range_: int | None = None, *, is_played_out: bool = False) -> None:
    """Play the coming turn, or finish the one that has begun. `range_` overrules the orders of whoever picks it."""
    refuse_if_over(game)
    _retire_a_published_seed(game)
    decisions = game.open_turn or _decisions(game)
    if range_ is not None:
        decisions = replace(decisions, range=range_)
    play = OpenTurn(Board.latest(game), decisions, moves=game.open_moves).finish()
    play.is_played_out = is_played_out and not game.open_turn
    game.plays.append(play)
    game.open_turn, game.open_moves = None, None
    take_up_kept_orders(game)
    start_the_clock(game)


def concede(game: Game, side: int) -> str:
    _refuse_if_begun(game)
    game.conceded = side
    return f"{labels_of(game)[side]} concedes."


def undo(game: Game) -> str:
    """Take back a concession, a turn that has begun, or the last turn. Whatever dice were seen stay in the record."""
    if not game.is_over:
        return _take_back(game)
    return f"{_take_back(game)} {renew_the_seed(game)}"


def renew_the_seed(game: Game) -> str:
    game.seeds.append(_new_seed())
    return f"The ending showed the seed, so play goes on with a new one, whose SHA-256 is {game.commitment}."


def _take_back(game: Game) -> str:
    if game.conceded is not None:
        game.conceded = None
        start_the_clock(game)
        return "Took back the concession."
    if game.open_turn and game.open_turn.calls is not None:
        lines = pinned(game.open_turn.calls, open_turn_of(game).choices)
        game.keep_lines(game.turn + 1, replace(game.open_turn, calls=lines))
        game.open_turn, game.open_moves = None, None
        return f"Took back the start of turn {game.turn + 1}. Its typed results are kept for when you form up again."
    if game.open_turn:
        play_turn(game)
    if not game.turns:
        raise refuse("No turn has been played.", "There is nothing to take back.")
    play, waiting = game.turns[-1], any(filed is not None for filed in game.filed)
    game.keep_orders(play.turn + 1, game.filed)
    play.is_taken_back, decisions = True, deepcopy(play.decisions)
    had = zip(decisions.orders, decisions.were_filed, game.standing, strict=True)
    game.filed = [orders if was_filed or orders != standing else None for orders, was_filed, standing in had]
    later = f" The orders for turn {play.turn + 1} are kept." if waiting else ""
    start_the_clock(game)
    if decisions.calls is not None:
        game.open_turn = decisions
        game.open_moves = game_model.unpacked(play.decided)["hulls"] if play.decided else None
        return f"Took back the end of turn {play.turn}. Its typed results can be corrected.{later}"
    return f"Took back turn {play.turn}. It stays in the record, and the same orders would get the same dice.{later}"


def play_to_the_end(home: Home, on_turn: Callable[[int], None] = lambda turn: None) -> None:
    """Play every turn that is left. A few are saved at a time, so that no other writer waits long."""
    is_over, last_saved = False, 0
    try:
        while not is_over:
            with ready_to_play(home) as game:
                for _ in range(_TURNS_AT_A_TIME):
                    if not game.is_over:
                        play_turn(game, is_played_out=True)
                        on_turn(game.turn)
            is_over, last_saved = game.is_over, game.turn
    except InputError as error:
        if not last_saved:
            raise
        saved = f"The game is saved up to turn {last_saved}, and can go on from there."
        messages = (f"{each.message.removesuffix(NOTHING_CHANGED).strip()} {saved}" for each in error.problems)
        raise InputError(*(replace(p, message=m) for p, m in zip(error.problems, messages, strict=True))) from None
