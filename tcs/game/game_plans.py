"""The captains' plans in a game. They are made once, by trial battles, and kept in its file."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from tcs.battle.captain import Contender
from tcs.game.board import Board
from tcs.game.game_file import Home
from tcs.game.game_model import Game, OrderWords
from tcs.workbook.orders import OrderRow, leaves_a_blank
from tcs.workbook.orders_sheet import orders_from_words

_ONE_AT_A_TIME = threading.Lock()  # so that whoever wants plans that are being made waits for those


def make_plans(board: Board, wants_to_stop: Callable[[], bool] = lambda: False) -> list[OrderWords]:
    """Each captain's likeliest plan. In a hidden game it plans against a fleet like its own. That needs numba."""
    if not find_spec("numba"):
        return [[], []]
    from tcs.battle.plans import plans_for

    sides = [Contender(each.verdict, damage=each.damage) for each in board.muster.combatants]
    with _ONE_AT_A_TIME:
        if board.game.hides:
            plans = [plans_for([own, own], board.game.scenario, wants_to_stop)[0] for own in sides]
        else:
            plans = plans_for(sides, board.game.scenario, wants_to_stop)
    return [[row.as_words(own.fleet) for row in mix[0][1]] for own, mix in zip(sides, plans, strict=True)]


def plan_of(board: Board, side: int, orders: OrderWords) -> list[OrderRow]:
    """The plan that fills in what these orders leave blank."""
    game, fleet = board.game, board.muster.combatants[side].fleet
    if not leaves_a_blank(orders_from_words(orders, fleet, "")):
        return []
    if game.plans is None:
        game.plans = make_plans(board)
    return list(orders_from_words(game.plans[side], fleet, "").rows)


@contextmanager
def ready_to_play(home: Home) -> Iterator[Game]:
    """The game, to be changed. Any trials are fought first, so that no other writer waits for them."""
    if (game := home.load()).plans is None and not game.is_over:
        for side in (0, 1):
            plan_of(Board(game, None), side, game.coming_orders(side))
    with home.changing() as current:
        current.plans = current.plans or game.plans
        yield current
