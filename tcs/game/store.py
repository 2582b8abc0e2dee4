"""The game file."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tcs.database import FileKind
from tcs.game import recording
from tcs.game.model import CHOSEN_BY, Decisions, Game, Play, Player, Table
from tcs.problems import InputError
from tcs.rules import scenario_file

SUFFIX = ".game"
_SCHEMA = """
CREATE TABLE setting (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE player (
    side INTEGER PRIMARY KEY, file TEXT NOT NULL, workbook BLOB NOT NULL, label TEXT NOT NULL, computer INTEGER NOT NULL
);
CREATE TABLE play (
    number INTEGER PRIMARY KEY, turn INTEGER NOT NULL, engine INTEGER NOT NULL, decisions TEXT NOT NULL,
    record TEXT NOT NULL, volleys BLOB NOT NULL, state BLOB NOT NULL, ends_game INTEGER NOT NULL,
    played_out INTEGER NOT NULL, taken_back INTEGER NOT NULL
);
"""
_FILE = FileKind("game", "a game", b"TCSG", 1, _SCHEMA, "Give a game's own file, or start a new game.")
_AS_THEY_ARE = ("standing", "hides", "has_own_dice", "table", "filed", "conceded", "turn_began", "seconds_used")
# What reading rows that have been spoilt can raise.
SPOILT = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, zlib.error)


def _save(database: sqlite3.Connection, game: Game, plays_stored: int) -> None:
    settings: dict[str, Any] = {name: getattr(game, name) for name in _AS_THEY_ARE}
    settings["scenario"], settings["seed"] = scenario_file.to_json(game.scenario), str(game.seed)
    settings["open_turn"] = game.open_turn and asdict(game.open_turn)
    rows = ((key, json.dumps(value)) for key, value in settings.items())
    database.executemany("INSERT OR REPLACE INTO setting VALUES (?, ?)", rows)
    for number, play in enumerate(game.plays, 1):
        if number > plays_stored:
            about = (number, play.turn, play.engine, json.dumps(asdict(play.decisions)))
            rest = (play.record, play.volleys, play.state, play.ends_the_game, play.is_played_out, play.is_taken_back)
            database.execute("INSERT INTO play VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*about, *rest))
        elif play.is_taken_back:
            database.execute("UPDATE play SET taken_back = 1 WHERE number = ? AND NOT taken_back", (number,))


def _game_from(database: sqlite3.Connection) -> Game:
    stored = {key: json.loads(text) for key, text in database.execute("SELECT * FROM setting")}
    first, second = (
        Player(file, workbook, label, bool(computer))
        for _, file, workbook, label, computer in database.execute("SELECT * FROM player ORDER BY side")
    )
    plays = [
        Play(turn, engine, Decisions.from_json(json.loads(decisions)), record, volleys, state, *map(bool, flags))
        for _, turn, engine, decisions, record, volleys, state, *flags in database.execute(
            "SELECT * FROM play ORDER BY number"
        )
    ]
    stored["scenario"], stored["seed"] = scenario_file.from_json(stored["scenario"], CHOSEN_BY), int(stored["seed"])
    stored["table"] = stored["table"] and Table(*stored["table"])
    stored["open_turn"] = stored["open_turn"] and Decisions.from_json(stored["open_turn"])
    return Game([first, second], plays=plays, **stored)


def _load(database: sqlite3.Connection, path: Path, *, checks_the_last_turn: bool = True) -> Game:
    try:
        game = _game_from(database)
        for play in game.turns[-1:] if checks_the_last_turn else ():
            recording.record_from(play.record)
            recording.unpacked(play.state)
    except (InputError, *SPOILT):
        raise _FILE.damaged(path) from None
    return game


def create(path: Path, game: Game) -> None:
    """Write a new game's file."""

    def fill(database: sqlite3.Connection) -> None:
        rows = ((side, *player) for side, player in enumerate(game.players))
        database.executemany("INSERT INTO player VALUES (?, ?, ?, ?, ?)", rows)
        _save(database, game, 0)

    _FILE.create(path, _FILE.new_bytes(fill))


def load(path: Path, *, to_verify: bool = False) -> Game:
    """The game. One that is to be verified is loaded even if its results have been spoilt."""
    with _FILE.transaction(path) as database:
        return _load(database, path, checks_the_last_turn=not to_verify)


def snapshot(path: Path) -> bytes:
    """The whole file, as it is between two changes."""
    return _FILE.snapshot(path)


@contextmanager
def changing(path: Path) -> Iterator[Game]:
    """The game, with other writers kept waiting. All of the block's changes are on the disk when it ends, or none."""
    with _FILE.transaction(path, writes=True) as database:
        game = _load(database, path)
        plays_stored = len(game.plays)
        yield game
        _save(database, game, plays_stored)
