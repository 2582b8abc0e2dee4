"""Rebuild the sample workbooks: python sample_fleets/build.py [FOLDER]

The fleets and the battle are in fleets.toml, the stock threats in threats.toml and small_threats.toml, and the other
games in side_games.toml.
"""

import sys
import tomllib
from pathlib import Path
from typing import Any

from tcs.fleet.scenario import PRESETS
from tcs.fleet.scenario_file import from_values
from tcs.side_games.side_game_tables import add_table
from tcs.side_games.tradewar_sheets import SHEETS
from tcs.side_games.units_sheet import UNITS
from tcs.support.files import write_atomically
from tcs.workbook import writer
from tcs.workbook.damage_workbook import HITS_COLUMNS, damage_workbook
from tcs.workbook.entry import entry_from_bytes
from tcs.workbook.hull_names import HullNames
from tcs.workbook.new_workbook import designs_from_cells, fleet_workbook

HERE = Path(__file__).parent


def workbooks(name: str, sample: dict[str, Any]) -> dict[str, bytes]:
    about = sample["fleet"]
    scenario = from_values(sample["rules"], about["Scenario"]) if "rules" in sample else PRESETS[about["Scenario"]]
    book = fleet_workbook(designs_from_cells(sample["classes"]), about, scenario, sample["notes"], sample.get("orders"))
    made = {name: book.to_bytes()}
    entry = entry_from_bytes(made[name], name)
    if "hits" in sample:
        rows = (dict(zip(HITS_COLUMNS, row, strict=False)) for row in sample["hits"]["rows"])
        made[f"{name}-hits"] = damage_workbook(entry, hits=[{k: v for k, v in row.items() if v} for row in rows])
    if "damage" in sample:
        rows = ((HullNames(entry.fleet)(hulls), cells) for hulls, cells in sample["damage"].items())
        entries = {(ship.name, number): cells for (ship, runs), cells in rows for run in runs for number in run}
        made[f"{name}-damage"] = damage_workbook(entry, entries)
    return made


def side_game(sheets: dict[str, Any]) -> bytes:
    book, fields = writer.NewBook(), {"Units": UNITS, **SHEETS}
    for name, rows in sheets.items():
        add_table(book, name, fields[name], rows)
    return book.to_bytes()


def _samples(file: str) -> dict[str, Any]:
    return tomllib.loads((HERE / file).read_text(encoding="utf-8"))


def main(folder: Path) -> None:
    made = {name: side_game(sheets) for name, sheets in _samples("side_games.toml").items()}
    for name, sample in (_samples("fleets.toml") | _samples("threats.toml") | _samples("small_threats.toml")).items():
        made |= workbooks(name, sample)
    for stem, data in made.items():
        write_atomically(folder / f"{stem}.xlsx", data)
        print(folder / f"{stem}.xlsx")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else HERE)
