"""The game file, and the history that it keeps of which turns the players took back or corrected.

A correction plays its turn and every later one again. Those replays are tcs's doing, and are not counted.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from tcs.fleet import scenario_file
from tcs.game import game_model
from tcs.game.game_model import (
    CHOSEN_BY,
    Correction,
    EventTable,
    Game,
    Play,
    Player,
    Terms,
    TurnOrders,
    key_for,
    result_seal,
)
from tcs.support.database import SPOILT, FileKind
from tcs.support.figures import counted, listed
from tcs.support.problems import InputError, Told, refuse

SUFFIX = ".game"
_SCHEMA = """
CREATE TABLE setting (key TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE player (
    side INTEGER PRIMARY KEY, file TEXT NOT NULL, workbook BLOB NOT NULL, label TEXT NOT NULL, computer INTEGER NOT NULL
);
CREATE TABLE play (
    number INTEGER PRIMARY KEY, turn INTEGER NOT NULL, engine INTEGER NOT NULL, decisions TEXT NOT NULL,
    record TEXT NOT NULL, volleys BLOB NOT NULL, state BLOB NOT NULL, ends_game INTEGER NOT NULL,
    played_out INTEGER NOT NULL, taken_back INTEGER NOT NULL, seed INTEGER NOT NULL, decided BLOB NOT NULL
);
"""
_AS_THEY_ARE = (
    "standing",
    "plans",
    "kept",
    "corrections",
    "open_moves",
    "hides",
    "has_own_dice",
    "table",
    "filed",
    "conceded",
    "turn_began",
    "seconds_used",
)


def taken_back(game: Game) -> list[Play]:
    """The turns that were played and then taken back."""
    replaced = {place for correction in game.corrections for place in correction.replaced}
    return [play for place, play in enumerate(game.plays) if play.is_taken_back and place not in replaced]


def in_counts(game: Game) -> list[str]:
    """As in "1 taken back" and "2 corrections"."""
    said = [f"{len(taken_back(game)):,} taken back"] if taken_back(game) else []
    return said + ([counted(len(game.corrections), "correction")] if game.corrections else [])


def in_sentences(game: Game) -> Iterator[str]:
    if plays := taken_back(game):
        yield f"Played and taken back: {listed(f'turn {play.turn}' for play in plays)}."
    if times := Counter(correction.turn for correction in game.corrections):
        turns = (f"turn {turn}" + (f" ({count} times)" if count > 1 else "") for turn, count in sorted(times.items()))
        yield f"Typed results were corrected in {listed(turns)}."


def what_became_of(game: Game, place: int) -> str:
    """Why one of a game's plays no longer stands; blank if it does."""
    for correction in game.corrections:
        if place in correction.replaced:
            return f"as it was before turn {correction.turn} was corrected"
    return "taken back" if game.plays[place].is_taken_back else ""


def _lines(play: Play) -> list[tuple[int, str]] | None:
    calls = play.decisions.calls
    return None if calls is None else [(line.side, line.text) for line in calls]


def _is_reworked(old: Play, new: Play, *, is_corrected: bool) -> bool:
    """Whether a correction could have made one play of the other. Only the corrected turn may have other lines."""
    was, now = ((play.turn, play.decisions.orders, play.decisions.range, play.seed) for play in (old, new))
    lines_fit = None not in (_lines(old), _lines(new)) if is_corrected else _lines(old) == _lines(new)
    return old.is_taken_back and was == now and lines_fit


def _reworked(old: Sequence[Play], new: Sequence[Play]) -> int:
    """How many of the old turns the new ones begin by playing again, as a correction of the first would."""
    count = 0
    while count < min(len(old), len(new)) and _is_reworked(old[count], new[count], is_corrected=count == 0):
        count += 1
    return count


def is_borne_out(game: Game, correction: Correction) -> bool:
    """Whether the plays show a correction, so that no take-back can be passed off as one."""
    if not correction.made or not {*correction.replaced, *correction.made} <= set(range(len(game.plays))):
        return False
    old, new = ([game.plays[place] for place in places] for places in (correction.replaced, correction.made))
    is_whole = len(new) == len(old) or new[-1].ends_the_game
    return is_whole and new[0].turn == correction.turn and _reworked(old, new) == len(new)


def corrections_among(plays: Sequence[Play]) -> list[Correction]:
    """Those of a game that stored none: each typed turn that was played again with other lines, and all after it."""
    found: list[Correction] = []
    standing: list[int] = []  # the places of the turns that stood when each was played
    for place, play in enumerate(plays):
        old = standing[play.turn - 1 :]
        standing[play.turn - 1 :] = [place]
        count = _reworked([plays[each] for each in old], plays[place:])
        if count and play.engine > 1 and play.decisions.calls != plays[old[0]].decisions.calls:
            made = list(range(place, place + count))
            found.append(Correction(play.turn, old if plays[made[-1]].ends_the_game else old[:count], made))
    return found


def _settings(database: sqlite3.Connection) -> dict[str, Any]:
    return {key: json.loads(text) for key, text in database.execute("SELECT * FROM setting")}


def _set(database: sqlite3.Connection, settings: dict[str, Any]) -> None:
    rows = ((key, json.dumps(value, default=str)) for key, value in settings.items())
    database.executemany("INSERT OR REPLACE INTO setting VALUES (?, ?)", rows)


def _from_format_1(database: sqlite3.Connection, path: Path) -> None:
    """Format 1 had one seed, no terms from an event, no stored seal, and none of the captains' decisions."""
    database.execute("ALTER TABLE play ADD COLUMN seed INTEGER NOT NULL DEFAULT 0")
    database.execute("ALTER TABLE play ADD COLUMN decided BLOB NOT NULL DEFAULT x''")
    scenario = scenario_file.upgraded(_settings(database)["scenario"])
    _set(database, {"scenario": scenario, "later_seeds": [], "terms": None, "seal": None})


def _from_format_2(database: sqlite3.Connection, path: Path) -> None:
    """Format 2 did not tell a correction from a take-back, and kept no moves for a turn that was open."""
    stored = _settings(database)
    if "pointer" not in stored:
        scenario, corrections = scenario_file.upgraded(stored["scenario"]), corrections_among(_plays(database))
        _set(database, {"scenario": scenario, "corrections": corrections, "open_moves": None})


_MIGRATIONS = {1: _from_format_1, 2: _from_format_2}
_FILE = FileKind("game", "a game", b"TCSG", 3, _SCHEMA, "Give a game's own file, or start a new game.", _MIGRATIONS)


def _save(database: sqlite3.Connection, game: Game, plays_stored: int) -> None:
    settings: dict[str, Any] = {name: getattr(game, name) for name in _AS_THEY_ARE}
    settings["scenario"], settings["seal"] = scenario_file.to_json(game.scenario), result_seal(game)
    settings["seed"], *settings["later_seeds"] = map(str, game.seeds)
    settings["open_turn"], settings["terms"] = (each and asdict(each) for each in (game.open_turn, game.terms))
    _set(database, settings)
    for number, play in enumerate(game.plays, 1):
        if number > plays_stored:
            about = (number, play.turn, play.engine, json.dumps(asdict(play.decisions)), play.record, play.volleys)
            rest = (play.state, play.ends_the_game, play.is_played_out, play.is_taken_back, play.seed, play.decided)
            database.execute("INSERT INTO play VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (*about, *rest))
        elif play.is_taken_back:
            database.execute("UPDATE play SET taken_back = 1 WHERE number = ? AND NOT taken_back", (number,))


def _play_from(row: tuple[Any, ...]) -> Play:
    _, turn, engine, decisions, record, volleys, state, ends_game, played_out, taken_back, seed, decided = row
    flags = bool(ends_game), decided, bool(played_out), bool(taken_back)
    return Play(turn, engine, TurnOrders.from_json(json.loads(decisions)), record, volleys, state, *flags, seed)


def _plays(database: sqlite3.Connection) -> list[Play]:
    return list(map(_play_from, database.execute("SELECT * FROM play ORDER BY number")))


def _game_from(database: sqlite3.Connection) -> Game:
    stored = _settings(database)
    first, second = (
        Player(file, workbook, label, bool(computer))
        for _, file, workbook, label, computer in database.execute("SELECT * FROM player ORDER BY side")
    )
    stored["scenario"] = scenario_file.from_json(stored["scenario"], CHOSEN_BY)
    stored["seeds"] = [int(seed) for seed in (stored.pop("seed"), *stored.pop("later_seeds"))]
    stored["table"] = stored["table"] and EventTable(*stored["table"])
    stored["corrections"] = [Correction(*each) for each in stored["corrections"]]
    stored["open_turn"] = stored["open_turn"] and TurnOrders.from_json(stored["open_turn"])
    if terms := stored["terms"]:
        stored["terms"] = Terms(**terms | {"penalties": list(map(Fraction, terms["penalties"]))})
    seal = stored.pop("seal")
    game = Game([first, second], plays=_plays(database), **stored)
    game.was_altered = seal not in (None, result_seal(game))
    return game


def _load(database: sqlite3.Connection, path: Path, *, to_verify: bool = False) -> Game:
    """The game. One that is to be verified is loaded even if its results have been spoilt."""
    try:
        is_pointer = "pointer" in _settings(database)
        game = None if is_pointer else _game_from(database)
        for play in game.turns[-1:] if game and not to_verify else ():
            game_model.record_from(play.record)
            game_model.unpacked(play.state)
    except (InputError, *SPOILT):
        raise _FILE.damaged(path) from None
    if game is None:
        raise refuse(
            "This file only stands for a game that an event holds.", "Open the game from its event.", file=path
        )
    if game.was_altered and not to_verify:
        message = "The game no longer matches its seal, so it has been changed by something other than tcs."
        raise refuse(message, "Use your latest copy of it.", file=path)
    return game


def to_bytes(game: Game) -> bytes:
    """A game's whole file."""

    def fill(database: sqlite3.Connection) -> None:
        rows = ((side, *player) for side, player in enumerate(game.players))
        database.executemany("INSERT INTO player VALUES (?, ?, ?, ?, ?)", rows)
        _save(database, game, 0)

    return _FILE.new_bytes(fill)


def from_bytes(data: bytes, path: Path, *, to_verify: bool = False) -> Game:
    """The game in a file's content. `path` is the event that holds it."""
    with _FILE.opened(data, path) as database:
        return _load(database, path, to_verify=to_verify)


def create(path: Path, game: Game) -> None:
    """Write a new game's file."""
    _FILE.create(path, to_bytes(game))


def load(path: Path, *, to_verify: bool = False) -> Game:
    with _FILE.transaction(path) as database:
        return _load(database, path, to_verify=to_verify)


class Pointer(NamedTuple):
    """What a file says of the event that holds its game."""

    event: str  # the path of the event's file, from this file's folder
    key: str
    is_whole: bool = False  # the file holds a game too, as release 1.0 kept it


def create_pointer(path: Path, pointer: Pointer) -> None:
    _FILE.create(path, _FILE.new_bytes(lambda database: _set(database, {"pointer": pointer})))


def pointer_in(path: Path) -> Pointer | None:
    with _FILE.transaction(path, migrates=False) as database:
        try:
            stored = _settings(database)
            if "pointer" in stored:
                return Pointer(*stored["pointer"])
            event = stored["table"] and EventTable(*stored["table"]).event
            return Pointer(event, key_for(int(stored["seed"])), is_whole=True) if event else None
        except SPOILT:
            raise _FILE.damaged(path) from None


class Home(Protocol):
    """Where a game is kept: in a file of its own, or in an event."""

    told: list[Told]  # what its changes have done besides, such as filing a result

    def load(self, *, to_verify: bool = False) -> Game:
        """The game as it stands."""

    def snapshot(self) -> bytes:
        """The game as a file of its own."""

    def changing(self) -> AbstractContextManager[Game]:
        """The game, with other writers kept waiting. When the block ends, all its changes are on the disk, or none."""


@dataclass
class GameFile:
    """The home of a game that has a file of its own."""

    path: Path
    told: list[Told] = field(default_factory=list)

    def load(self, *, to_verify: bool = False) -> Game:
        return load(self.path, to_verify=to_verify)

    def snapshot(self) -> bytes:
        return _FILE.snapshot(self.path)

    @contextmanager
    def changing(self) -> Iterator[Game]:
        with _FILE.transaction(self.path, writes=True) as database:
            game = _load(database, self.path)
            plays_stored = len(game.plays)
            yield game
            _save(database, game, plays_stored)
