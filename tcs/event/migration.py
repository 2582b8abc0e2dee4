"""An event file of format 1 becomes format 2.

Format 1 kept some things in an optional table of details, and each table's game in a file beside the event.
"""

import json
import sqlite3
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from tcs.event.folder import GAMES_FOLDER, folder_of
from tcs.event.model import Workbooks
from tcs.game import store as game_store
from tcs.game.model import Game
from tcs.rules import scenario_file
from tcs.scoring.ending import LOSSES, Ending
from tcs.support.problems import InputError

_NEW_COLUMNS = {
    "entrant": ("former_names", "lot_name", "first_workbook"),
    "result": ("how", "ruling"),
    "round": ("contenders",),
    "game": ("held", "refereed"),
}


def from_format_1(database: sqlite3.Connection, path: Path) -> None:
    for table, columns in _NEW_COLUMNS.items():
        for column in columns:
            database.execute(f"ALTER TABLE {table} ADD COLUMN {column} TEXT NOT NULL DEFAULT ''")
    database.execute("CREATE TABLE refereed (hash TEXT PRIMARY KEY, data BLOB NOT NULL)")
    _spread_details(database)
    settings = {key: json.loads(text) for key, text in database.execute("SELECT * FROM setting")}
    # An entrant who was removed left only a line in the log, and the desk may still have a question about that number.
    (entered,) = database.execute("SELECT count(*) FROM log WHERE text LIKE 'Entered %'").fetchone()
    (highest,) = database.execute("SELECT coalesce(max(number), 0) FROM entrant").fetchone()
    new = {"scenario": scenario_file.upgraded(settings["scenario"]), "last_number": max(entered, highest)}
    database.executemany("INSERT OR REPLACE INTO setting VALUES (?, ?)", ((k, json.dumps(v)) for k, v in new.items()))
    _take_in_games(database, path, settings)


def _spread_details(database: sqlite3.Connection) -> None:
    """Move each detail into its own row. Lots stay as they were last drawn, which was by the present names."""
    database.execute("CREATE TABLE IF NOT EXISTS detail (key, json)")
    details = dict(database.execute("SELECT * FROM detail").fetchall())
    database.execute("DROP TABLE detail")
    for number, name in database.execute("SELECT number, name FROM entrant").fetchall():
        cells = (details.get(f"former names {number}", "[]"), name.casefold(), number)
        database.execute("UPDATE entrant SET former_names = ?, lot_name = ? WHERE number = ?", cells)
    for number, kind, winner in database.execute("SELECT number, kind, winner FROM result").fetchall():
        how = json.loads(details.get(f"how {number}", '""'))
        cells = (how, "" if how or kind == LOSSES else Ending(kind, winner).code, number)
        database.execute("UPDATE result SET how = ?, ruling = ? WHERE number = ?", cells)
    for (number,) in database.execute("SELECT number FROM round").fetchall():
        contenders = details.get(f"contenders {number}", "[]")
        database.execute("UPDATE round SET contenders = ? WHERE number = ?", (contenders, number))
    for key, number, a, b in database.execute("SELECT key, round, a, b FROM game").fetchall():
        database.execute("UPDATE game SET held = ? WHERE key = ?", (details.get(f"held {number} {[a, b]}", "{}"), key))


def _take_in_games(database: sqlite3.Connection, path: Path, settings: dict[str, Any]) -> None:
    """Store every game of this event, and seat each that is still its table's.

    They are in the event's folder, or if the event has been renamed, in the folder of its old name.
    """
    scenario = scenario_file.from_json(settings["scenario"], "")
    files = path.parent.glob(f"*/{GAMES_FOLDER}/*-{settings['code']}-*{game_store.SUFFIX}")
    # Of two copies of one game, that in the event's own folder comes last, and so stands.
    for file in sorted(files, key=lambda file: (file.parent.parent == folder_of(path), file)):
        with suppress(InputError):  # one that cannot be read stays where it is, and says so when it is opened
            game = game_store.load(file)
            database.execute("INSERT OR REPLACE INTO refereed VALUES (?, ?)", (game.key, game_store.to_bytes(game)))
            if game.scenario == scenario:
                _seat(database, game)


def _seat(database: sqlite3.Connection, game: Game) -> None:
    """Give a game to its table, unless it is of an earlier pairing or of fleets that have since been replaced."""
    assert game.table is not None
    _, _, number, table, entrants = game.table
    registered = dict(database.execute("SELECT number, workbook FROM entrant").fetchall())
    if [registered.get(each) for each in entrants] != [Workbooks.key(player.workbook) for player in game.players]:
        return
    lines = database.execute("SELECT at FROM log WHERE text LIKE ?", (f"Published round {number},%",))
    if all(datetime.fromisoformat(at) <= datetime.fromisoformat(game.turn_began) for (at,) in lines.fetchall()):
        seat = "round = ? AND table_number = ? AND a = ? AND b = ?"
        database.execute(f"UPDATE game SET refereed = ? WHERE {seat}", (game.key, number, table, *entrants))
