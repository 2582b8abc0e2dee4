"""Rebuild the sample workbooks: python sample_fleets/build.py [FOLDER]

The fleets and the battle are in fleets.toml, by workbook label.
"""

import io
import sys
import tomllib
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from tcs.files import write_atomically
from tcs.rules.scenario import PRESETS
from tcs.workbook.cells import writing
from tcs.workbook.cells.hulls import HullNames
from tcs.workbook.damage.writer import damage_workbook
from tcs.workbook.entry import entry_from_bytes
from tcs.workbook.fleet.compose import designs_from_cells, fleet_workbook

HERE = Path(__file__).parent


def workbooks(name: str, sample: dict[str, Any]) -> dict[str, bytes]:
    about = sample["fleet"]
    book = fleet_workbook(
        designs_from_cells(sample["classes"]), about, PRESETS[about["Scenario"]], sample["notes"], None
    )
    made = {name: writing.to_bytes(book, "Ships")}
    entry = entry_from_bytes(made[name], name)
    if "hits" in sample:
        logged = load_workbook(io.BytesIO(damage_workbook(entry)))
        for row in sample["hits"]["rows"]:
            logged["Hits"].append([cell or None for cell in row])
        for cell in (*logged["Hits"]["A"], *logged["Hits"]["B"]):
            cell.number_format = writing.TEXT_FORMAT
        made[f"{name}-hits"] = writing.to_bytes(logged, "Hits")
    if "damage" in sample:
        rows = ((HullNames(entry.fleet)(hulls), cells) for hulls, cells in sample["damage"].items())
        entries = {(ship.name, number): cells for (ship, runs), cells in rows for run in runs for number in run}
        made[f"{name}-damage"] = damage_workbook(entry, entries)
    return made


def main(folder: Path) -> None:
    for name, sample in tomllib.loads((HERE / "fleets.toml").read_text(encoding="utf-8")).items():
        for stem, data in workbooks(name, sample).items():
            write_atomically(folder / f"{stem}.xlsx", data)
            print(folder / f"{stem}.xlsx")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else HERE)
