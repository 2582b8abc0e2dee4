"""The games that the desk can open, its own and its events', and the orders form of one."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tcs.desk.desk_folder import Desk
from tcs.desk.jobs import Job
from tcs.desk.order_forms import FormRow, Words, form_rows
from tcs.desk.records import key_of
from tcs.event import event_file
from tcs.event.event_games import TableGame, games_of
from tcs.game.board import Board
from tcs.game.deciders import make_plans
from tcs.game.game_file import SUFFIX, GameFile
from tcs.game.game_model import Game
from tcs.game.game_reports import state_in_words
from tcs.game.order_advice import Advice, prospects
from tcs.game.sight import Sight, places
from tcs.support.files import safe_name
from tcs.support.problems import InputError, refuse

_MOST_SHORT_OF_POWER = 8


class ListedGame(NamedTuple):
    key: str
    title: str
    changed: datetime
    seen: str  # blank for an event's game, which cannot be deleted
    state: str


def game_key(path: Path) -> str:
    return key_of(str(path.resolve()))


def _own(desk: Desk) -> list[Path]:
    return list((desk.folder / "games").glob(f"*{SUFFIX}"))


def table_key(event_key: str, game: str) -> str:
    """The key of a game that an event holds."""
    return f"{event_key}-{game}"


def event_of(key: str) -> str:
    """The key of the event that holds a game, or nothing for one of the desk's own."""
    return key.rpartition("-")[0]


def home_of(desk: Desk, key: str) -> GameFile | TableGame:
    if event_key := event_of(key):
        path, game = desk.event_path(event_key), key.rpartition("-")[2]
        if game in event_file.load(path).refereed:
            return TableGame(path, game)
    elif found := next((path for path in _own(desk) if game_key(path) == key), None):
        return GameFile(found)
    raise refuse("The desk has no such game.", "Open it from the Play page.")


def file_state(path: Path) -> str:
    """A key that changes whenever a game's file does."""
    return key_of(path.stat().st_mtime_ns, path.stat().st_size)


def new_path(desk: Desk, labels: list[str]) -> Path:
    return desk.folder / "games" / f"{'-against-'.join(map(safe_name, labels))}-{secrets.token_hex(3)}{SUFFIX}"


@lru_cache(maxsize=200)
def _state(path: Path, seen: str) -> str:
    try:
        return state_in_words(GameFile(path).load())
    except InputError:
        return "It cannot be read"


def _of_events(desk: Desk) -> Iterator[ListedGame]:
    """The games of each event's latest round."""
    for key, path in desk.events().items():
        with suppress(InputError):
            event, changed = event_file.load(path), datetime.fromtimestamp(path.stat().st_mtime)
            for pairing, game in games_of(event, event.round(), path):
                title = f"{event.settings.name}, table {pairing.table}: {pairing.title}"
                yield ListedGame(table_key(key, pairing.refereed), title, changed, "", state_in_words(game))


def listed_games(desk: Desk) -> list[ListedGame]:
    """The latest first. The titles of the desk's own are from their files' names."""
    found = list(_of_events(desk))
    for path in _own(desk):
        title, changed = " ".join(path.stem.split("-")[:-1]), datetime.fromtimestamp(path.stat().st_mtime)
        found.append(ListedGame(game_key(path), title, changed, seen := file_state(path), _state(path, seen)))
    return sorted(found, key=lambda listed: listed.changed, reverse=True)


def seen_key(game: Game, action: str, side: int | None = None) -> str:
    """A key that changes when a turn begins, ends or is taken back, or when what this action would discard does."""
    discarded: object = None
    if action == "orders" and side is not None:
        discarded = game.filed[side], game.standing[side]
    elif action == "undo":
        discarded = game.open_turn
    elif action == "discard":
        discarded = game.kept
    return key_of(len(game.plays), game.turn, game.open_turn is None, game.conceded, len(game.seeds), discarded)


def plan_ahead(desk: Desk, key: str, game: Game) -> None:
    """Have the captains start on their plans while the players look at the board."""

    def work(job: Job) -> None:
        desk.compiler.wait(lambda: job.is_stopping)
        if not job.is_stopping:
            make_plans(Board(game, None), lambda: job.is_stopping)

    if desk.compiler.works_ahead and game.plans is None and not game.is_over:
        desk.jobs.started(f"plans for {key}", work)


def board_reader(game: Game) -> int | None:
    """Who reads the board: the one player against the computer, or else both."""
    people = [side for side, player in enumerate(game.players) if not player.is_computer]
    return people[0] if len(people) == 1 else None


def game_rows(sight: Sight, words: Words, advice: Advice) -> list[FormRow]:
    """Hulls that are short of power get rows of their own."""
    assert sight.reader is not None
    short = {
        kind.title: remark
        for place in places(sight, sight.reader)
        for stack in place.stacks
        for kind in stack.kinds
        for remark in (kind.now.remarks if kind.now else ())
        if "EP short" in remark
    }
    fleet, odds, rows = sight.board.muster.combatants[sight.reader].fleet, prospects(sight), []
    for row in form_rows(fleet, words, more=list(short)[:_MOST_SHORT_OF_POWER]):
        who, targets = row.cells.get("Ships", ""), [(each.target, str(each)) for each in odds.get(row.class_name, ())]
        remark = short.get(who) or (advice.about(row.class_name) if row.is_fixed else "")
        rows.append(row._replace(targets=targets, remark=remark, is_short_of_power=who in short))
    return rows
