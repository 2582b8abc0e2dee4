"""Playing a game's remaining turns by standing orders."""

from collections.abc import Callable
from pathlib import Path

from tcs.game import referee, store

_TURNS_AT_A_TIME = 5


def play_to_the_end(path: Path, on_turn: Callable[[int], None] = lambda turn: None) -> None:
    """Play every turn that is left. A few are saved at a time, so that no other writer waits long."""
    is_over = False
    while not is_over:
        with store.changing(path) as game:
            for _ in range(_TURNS_AT_A_TIME):
                if not game.is_over:
                    referee.play_turn(game, is_played_out=True)
                    on_turn(game.turn)
            is_over = game.is_over
