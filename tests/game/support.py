"""Small games, held in memory."""

from tcs.fleet.scenario import PRESETS
from tcs.game import corrections, referee
from tcs.game.board import entry_of
from tcs.game.game_model import CalledLine, Player
from tcs.workbook import samples
from tcs.workbook.orders_sheet import orders_from_words


def game_of(a="billion", b="billion", scenario="billion", seed=5, **options):
    players = [Player(f"{name}.xlsx", samples.data(name)) for name in (a, b)]
    return referee.new_game(players, PRESETS[scenario], seed, **options)


def order(game, side, *rows, **options):
    return referee.file_orders(game, side, orders_from_words(rows, entry_of(game.players[side]).fleet, "t"), **options)


def played(game, turns):
    for _ in range(turns):
        referee.play_turn(game)
    return game


def unplanned(game):
    """A game whose captains judge turn by turn, so that no trials are fought."""
    game.plans = [[], []]
    return game


def typed(game, *lines, ends=True):
    """A turn with the players' own dice. Each line is a side, a text, and perhaps its choices."""
    referee.begin_turn(game, with_own_dice=True)
    for line in lines:
        corrections.change_line(game, game.turn + 1, None, CalledLine(*line), is_sure=True)
    if ends:
        referee.play_turn(game)
    return game
