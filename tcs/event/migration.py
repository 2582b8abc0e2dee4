"""An event file of an earlier format becomes one of the next."""

import json
import sqlite3
from pathlib import Path
from typing import Any

from tcs.event.model import ELIMINATION, SWISS, Event
from tcs.event.rounds import is_over
from tcs.event.rows import from_rows, read_rows
from tcs.rules import scenario_file
from tcs.scoring.ending import FORFEIT, LOSSES, Ending

_NEW_COLUMNS = {
    "entrant": ("former_names", "lot_name", "first_workbook"),
    "result": ("how", "ruling"),
    "round": ("contenders",),
    "game": ("held", "refereed"),
}


def _scenario(database: sqlite3.Connection) -> dict[str, Any]:
    (text,) = database.execute("SELECT json FROM setting WHERE key = 'scenario'").fetchone()
    return scenario_file.upgraded(json.loads(text))


def _set(database: sqlite3.Connection, **settings: Any) -> None:
    rows = ((key, json.dumps(value)) for key, value in settings.items())
    database.executemany("INSERT OR REPLACE INTO setting VALUES (?, ?)", rows)


def from_format_1(database: sqlite3.Connection, path: Path) -> None:
    """Format 1 kept some things in an optional table of details. Its games are taken in by `old_games`."""
    for table, columns in _NEW_COLUMNS.items():
        for column in columns:
            database.execute(f"ALTER TABLE {table} ADD COLUMN {column} TEXT NOT NULL DEFAULT ''")
    database.execute("CREATE TABLE refereed (hash TEXT PRIMARY KEY, data BLOB NOT NULL)")
    _spread_details(database)
    # An entrant who was removed left only a line in the log, and the desk may still have a question about that number.
    (entered,) = database.execute("SELECT count(*) FROM log WHERE text LIKE 'Entered %'").fetchone()
    (highest,) = database.execute("SELECT coalesce(max(number), 0) FROM entrant").fetchone()
    _set(database, scenario=_scenario(database), last_number=max(entered, highest))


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


def from_format_2(database: sqlite3.Connection, path: Path) -> None:
    """Format 2 kept no record of the post, and its forfeits had no margin."""
    database.execute("ALTER TABLE round ADD COLUMN posted_turns TEXT NOT NULL DEFAULT '[]'")
    database.execute("ALTER TABLE game ADD COLUMN answers TEXT NOT NULL DEFAULT '{}'")
    _set(database, scenario=_scenario(database), lenient_forfeits=[], disputed_entries=[], revealed_in=[])
    _set(database, lenient_forfeits=_settled_forfeits(from_rows(read_rows(database))))


def _settled_forfeits(event: Event) -> list[int]:
    """The forfeits that final standings rest on, or a top cut that has been published."""
    before_a_cut = event.stage(SWISS) if event.stage(ELIMINATION) else []
    settled = event.published if is_over(event) else before_a_cut
    outcomes = (game.outcome for round_ in settled for game in round_.tables)
    return [outcome.number for outcome in outcomes if outcome and outcome.kind == FORFEIT]
