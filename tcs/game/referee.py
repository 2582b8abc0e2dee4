"""What can be done to a game. Each function changes it, or refuses and says why."""

import secrets
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from tcs.captains.orders import Orders, illegal_orders
from tcs.game.board import Board, entry_of, labels_of
from tcs.game.model import CHOSEN_BY, CalledLine, Game, OrderWords, Player, Table, TurnOrders, now
from tcs.game.sight import Sight
from tcs.game.turns import OpenTurn
from tcs.rules.scenario import Scenario
from tcs.services.contenders import own_orders, pairs_of
from tcs.ships.fleet import Fleet
from tcs.support.figures import listed
from tcs.support.files import Upload
from tcs.support.problems import InputError, Remedy, gather, raise_any, refuse
from tcs.workbook.entry import entry_from_bytes
from tcs.workbook.fleet.copying import with_fixed_figures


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
    table: Table | None = None,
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
    kept = game.kept.get(str(game.turn + 1), {}) if with_own_dice else {}
    lines, range_ = [CalledLine(**line) for line in kept.pop("calls", ())], kept.pop("range", None)
    game.open_turn = turn = replace(_decisions(game), range=range_, calls=lines if with_own_dice else None)
    if not lines or _can_be_played(game):
        return "The results that had been typed for this turn are back." if lines else ""
    turn.calls, left_out = [], []
    for line in lines:
        turn.calls.append(line)
        left_out += [] if _can_be_played(game) else [f'"{turn.calls.pop().text}"']
    return f"The results that had been typed for this turn are back, but for {listed(left_out)}, which now cannot be."


def _can_be_played(game: Game) -> bool:
    try:
        open_turn_of(game)
    except InputError:
        return False
    return True


def take_up_what_was_kept(game: Game) -> None:
    """File again the orders that had been filed for the coming turn before an earlier one was taken back."""
    game.kept.pop(str(game.turn), None)
    game.filed = [None, None] if game.is_over else game.kept.get(str(game.turn + 1), {}).pop("filed", [None, None])


def open_turn_of(game: Game) -> OpenTurn:
    """The turn that has begun, played as far as it has got. Raises InputError for a called result that cannot be."""
    if game.open_turn is None:
        raise refuse("No turn has begun.", "Look again at the board.")
    return OpenTurn(Board.latest(game), game.open_turn)


def play_turn(game: Game, range_: int | None = None, *, is_played_out: bool = False) -> None:
    """Play the coming turn, or finish the one that has begun. `range_` overrules the orders of whoever picks it."""
    refuse_if_over(game)
    _retire_a_published_seed(game)
    decisions = game.open_turn or _decisions(game)
    if range_ is not None:
        decisions = replace(decisions, range=range_)
    play = OpenTurn(Board.latest(game), decisions).finish()
    play.is_played_out = is_played_out and not game.open_turn
    game.plays.append(play)
    game.open_turn = None
    take_up_what_was_kept(game)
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
        return "Took back the concession."
    if game.open_turn and game.open_turn.calls is not None:
        game.keep_for_later(game.turn + 1, game.filed, game.open_turn.calls)
        game.kept[str(game.turn + 1)]["range"], game.open_turn = game.open_turn.range, None
        return f"Took back the start of turn {game.turn + 1}. Its typed results are kept for when you form up again."
    if game.open_turn:
        play_turn(game)
    if not game.turns:
        raise refuse("No turn has been played.", "There is nothing to take back.")
    play, waiting = game.turns[-1], any(filed is not None for filed in game.filed)
    game.keep_for_later(play.turn + 1, game.filed, None)
    play.is_taken_back, decisions = True, deepcopy(play.decisions)
    had = zip(decisions.orders, decisions.were_filed, game.standing, strict=True)
    game.filed = [orders if was_filed or orders != standing else None for orders, was_filed, standing in had]
    later = f" The orders for turn {play.turn + 1} are kept." if waiting else ""
    start_the_clock(game)
    if decisions.calls is not None:
        game.open_turn = decisions
        return f"Took back the end of turn {play.turn}. Its typed results can be corrected.{later}"
    return f"Took back turn {play.turn}. It stays in the record, and the same orders would get the same dice.{later}"
