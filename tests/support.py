"""Workbooks written with openpyxl alone, so that the reader is not tested against tcs's own writer."""

import copy
import json
import subprocess
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from tcs import InputError

CASES = Path(__file__).parent / "cases"
SAMPLES = Path(__file__).parent.parent / "sample_fleets"


def case(name):
    return json.loads((CASES / f"{name}.json").read_text(encoding="utf-8"))


def changed(ships, changes):
    """`changes` has cells by class and label. None clears a cell."""
    ships = copy.deepcopy(ships)
    assert set(changes) <= {ship["Class"] for ship in ships}
    for ship in ships:
        ship.update(changes.get(ship["Class"], {}))
    return ships


def lantern(**changes):
    return changed(case("lantern")["ships"], changes)


def ship_rows(ships):
    labels = dict.fromkeys(label for ship in ships for label in ship)
    return [[label, *(ship.get(label) for ship in ships)] for label in labels]


def record_rows(records, key="Ship"):
    labels = list(dict.fromkeys([key, *(label for record in records for label in record)]))
    return [labels, *([record.get(label) for label in labels] for record in records)]


def workbook(sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    return book


def write_sheets(path, sheets):
    workbook(sheets).save(path)
    return path


def write_fleet(path, ships, damage=None, hits=None, **about):
    sheets = {"Fleet": [list(item) for item in about.items()]} if about else {}
    sheets["Ships"] = ship_rows(ships)
    if damage is not None:
        sheets["Damage"] = record_rows(damage)
    if hits is not None:
        sheets["Hits"] = record_rows(hits)
    return write_sheets(path, sheets)


def write_scenario(path, values):
    """`values` may hold tables."""
    lines = [f"{key} = {json.dumps(value)}" for key, value in values.items() if not isinstance(value, dict)]
    for table, inner in values.items():
        if isinstance(inner, dict):
            lines += [f"[{table}]", *(f"{key} = {json.dumps(value)}" for key, value in inner.items())]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def bare(**cells):
    """A legal, armed 1,000 t starship. Labels are written with underscores for spaces."""
    ship = {
        "Class": "Skiff",
        "Tech level": 13,
        "Tons": 1000,
        "Configuration": 1,
        "Jump": 3,
        "Maneuver": 2,
        "Power plant": 3,
        "Computer": "3",
        "Scoops": "yes",
        "Laser mount": "triple turret",
        "Laser count": 1,
    }
    return ship | {label.replace("_", " ").replace("percent", "%"): value for label, value in cells.items()}


def repacked(path, change, moved=None):
    """Rewrite the parts of a zipped workbook. `change` takes a part's name and text, and returns the new text."""
    with zipfile.ZipFile(path) as source:
        parts = {name: source.read(name).decode("utf-8") for name in source.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for name, text in parts.items():
            target.writestr((moved or {}).get(name, name), change(name, text))
    return path


def only_the_fallback_reads(path):
    """The workbook, with a relationship to styles that are not there."""
    return repacked(path, lambda name, text: text.replace('Target="styles.xml"', 'Target="gone.xml"'))


def resaved(paths, suffix, folder):
    """Copies as LibreOffice saves them."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", folder / suffix, *paths]
    subprocess.run(command, check=True, capture_output=True)
    return [folder / suffix / f"{path.stem}.{suffix}" for path in paths]


def problems(action, *arguments, **options):
    """The cell and the words of each problem that the action raises."""
    with pytest.raises(InputError) as raised:
        action(*arguments, **options)
    return [(problem.cell, f"{problem.message} {problem.fix}") for problem in raised.value.problems]
