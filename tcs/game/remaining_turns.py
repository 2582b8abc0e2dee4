"""Playing a game's remaining turns by standing orders."""

from collections.abc import Callable
from dataclasses import replace

from tcs.game import referee
from tcs.game.plans import ready_to_play
from tcs.game.store import Home
from tcs.support.database import NOTHING_CHANGED
from tcs.support.problems import InputError

_TURNS_AT_A_TIME = 5


def play_to_the_end(home: Home, on_turn: Callable[[int], None] = lambda turn: None) -> None:
    """Play every turn that is left. A few are saved at a time, so that no other writer waits long."""
    is_over, last_saved = False, 0
    try:
        while not is_over:
            with ready_to_play(home) as game:
                for _ in range(_TURNS_AT_A_TIME):
                    if not game.is_over:
                        referee.play_turn(game, is_played_out=True)
                        on_turn(game.turn)
            is_over, last_saved = game.is_over, game.turn
    except InputError as error:
        if not last_saved:
            raise
        saved = f"The game is saved up to turn {last_saved}, and can go on from there."
        messages = (f"{each.message.removesuffix(NOTHING_CHANGED).strip()} {saved}" for each in error.problems)
        raise InputError(*(replace(p, message=m) for p, m in zip(error.problems, messages, strict=True))) from None
