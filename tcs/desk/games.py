"""The games that the desk can open: its own, and those of its events."""

import secrets
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from tcs.desk.folder import Desk
from tcs.desk.records import key_of
from tcs.event.games import games_of
from tcs.files import safe_name
from tcs.game.model import Game
from tcs.game.store import SUFFIX
from tcs.problems import refuse


class ListedGame(NamedTuple):
    key: str
    title: str
    changed: datetime


def game_key(path: Path) -> str:
    return key_of(str(path.resolve()))


def _own(desk: Desk) -> list[Path]:
    return list((desk.folder / "games").glob(f"*{SUFFIX}"))


def path_of(desk: Desk, key: str) -> Path:
    of_events = (path for event in desk.events().values() for path in games_of(event))
    if not (found := next((path for path in (*_own(desk), *of_events) if game_key(path) == key), None)):
        raise refuse("The desk has no such game.", "Open it from the Play page.")
    return found


def new_path(desk: Desk, labels: list[str]) -> Path:
    return desk.folder / "games" / f"{'-against-'.join(map(safe_name, labels))}-{secrets.token_hex(3)}{SUFFIX}"


def listed_games(desk: Desk) -> list[ListedGame]:
    """The desk's own games, the latest first. None is opened, so their titles are from their files' names."""
    found = (
        ListedGame(game_key(path), " ".join(path.stem.split("-")[:-1]), datetime.fromtimestamp(path.stat().st_mtime))
        for path in _own(desk)
    )
    return sorted(found, key=lambda listed: listed.changed, reverse=True)


def seen_key(game: Game) -> str:
    """A key that changes when a turn begins, ends or is taken back."""
    return key_of(len(game.plays), game.turn, game.open_turn is None, game.conceded)


def board_reader(game: Game) -> int | None:
    """Who reads the board: the one player against the computer, or else both."""
    people = [side for side, player in enumerate(game.players) if not player.is_computer]
    return people[0] if len(people) == 1 else None
