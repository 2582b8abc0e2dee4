"""Typing designs into the blank workbook, and having two spreadsheet engines work it out."""

import re
import shutil
import subprocess
from functools import partial
from zipfile import ZipFile

import ironcalc
import pytest
from openpyxl import load_workbook

from tcs.fleet import ship_tables
from tcs.fleet.batteries import hardpoints_allowed, hardpoints_used
from tcs.fleet.usp import usp
from tcs.fleet.weapon_tables import Weapon
from tcs.workbook.cell_values import CONFIGURATION_CHOICES, SPINAL_CHOICES, mounts_of
from tcs.workbook.fleet_fields import CLASS_FIGURES, FAULTS, FLEET_FIGURES
from tests.workbook.spreadsheets import sheet_names

SOFFICE = shutil.which("soffice")
needs_libreoffice = pytest.mark.skipif(not SOFFICE, reason="LibreOffice is not installed")
# Each side of every threshold of the rules.
SIZES = (7, 20, 99, 100, 199, 200, 201, 499, 500, 1_000, 1_001, 2_500.5, 20_000, 20_001, 75_000, 1_000_000)


def random_class(dice, name, craft):
    def maybe(chance, value):
        return value if dice.random() < chance else None

    cells = {
        "Class": name,
        "Type": dice.choice(["BB", "f", "CA1", "Cruiser", None]),
        "Count": dice.choice([None, 0, 1, 2, 37]),
        "Role": maybe(0.3, dice.choice(["tug", "warship"])),
        "Tech level": dice.choice(ship_tables.TECH_LEVELS),
        "Tons": dice.choice([dice.choice(SIZES), dice.randint(5, 99), dice.randint(100, 60_000)]),
        "Configuration": dice.choice([dice.randint(1, 9), dice.choice(CONFIGURATION_CHOICES)]),
        "Armor added": maybe(0.6, dice.randint(0, 15)),
        "Jump": maybe(0.7, dice.randint(0, 6)),
        "Maneuver": maybe(0.9, dice.randint(1, 6)),
        "Power plant": maybe(0.95, dice.choice([dice.randint(1, 36), dice.randint(100, 2_000) / 100])),
        "Fuel": maybe(0.3, dice.randint(0, 50_000) / 10),
        "Drop tanks": maybe(0.3, dice.randint(1, 90_000) / 10),
        "Scoops": maybe(0.6, dice.choice(["yes", "no"])),
        "Purifier": maybe(0.5, dice.choice(["yes", "no", 150, 2_345])),
        "Bridge": maybe(0.5, "yes"),
        "Computer": maybe(0.9, dice.choice([*ship_tables.COMPUTERS, 4])),
        "Spinal mount": maybe(0.3, dice.choice(SPINAL_CHOICES)),
        "Magazine": maybe(0.5, dice.choice(["auto", dice.randint(1, 9_000) / 10])),
        "Mixed turret": maybe(
            0.2, ", ".join(dice.choices(["missile", "sand", "beam", "pulse", "plasma", "fusion"], k=3))
        ),
        "Capacitors": maybe(0.1, 12.5),
        "Fighter squadrons": maybe(0.1, dice.randint(1, 33)),
        "Crew": maybe(0.2, dice.choice([0, 9, 10, 999, 1_000])),
        "Staterooms": maybe(0.2, dice.randint(0, 99) / 2),
        "Low berths": maybe(0.2, dice.randint(0, 40)),
        "Couches": maybe(0.2, dice.randint(0, 12)),
        "Emergency low berths": maybe(0.1, 3),
        "Troops": maybe(0.3, dice.randint(1, 300)),
        "Frozen watch": maybe(0.3, "yes"),
        **{label: maybe(0.2, dice.randint(1, 999) / 8) for label in ("Cargo", "Other tons", "Other cost")},
        **{label: maybe(0.3, dice.randint(1, 9)) for label in ("Meson screen", "Nuclear damper", "Black globe")},
    }
    cells["Mixed turret count"] = cells["Mixed turret"] and maybe(0.6, dice.randint(1, 9))
    cells |= {
        f"{drive} drive %": maybe(0.15, dice.randint(5, 50) / 2) for drive in ("Jump", "Maneuver") if cells[drive]
    }
    for weapon in (weapon for weapon in Weapon if dice.random() < 0.4):
        mount, count = dice.choice(mounts_of(weapon)), dice.choice([1, 2, 10, dice.randint(1, 120)])
        batteries = maybe(0.7, count if mount.housing == "bay" else dice.randint(1, count * mount.size))
        cells |= {f"{weapon} mount": str(mount), f"{weapon} count": count, f"{weapon} batteries": batteries}
    spares = ["bridge", "computer 7fib", "jump 2", "maneuver 1", "power plant 3", "power plant 7.25", "meson screen 3"]
    cells["Spares"] = maybe(0.4, ", ".join(dice.choices([*spares, "nuclear damper 1"], k=dice.randint(1, 8))))
    if craft and dice.random() < 0.5:
        cells["Carries"] = ", ".join(
            f"{dice.randint(1, 30)} {each}" for each in dice.choices(craft, k=dice.randint(1, 6))
        )
        cells["Launch tubes"] = maybe(0.3, dice.randint(1, 3))
        cells["Launch tube size"] = maybe(0.5, dice.randint(10, 200) / 2)
    return cells


def random_fleet(dice, size):
    """Any class that carries nothing may be carried."""
    classes = []
    for number in range(size):
        classes.append(
            random_class(dice, f"Class {number}", [each["Class"] for each in classes if "Carries" not in each])
        )
    dice.shuffle(classes)
    return classes


def rows_of(sheet):
    return {cell.value: cell.row for cell in sheet["A"]}


def type_in(book, classes):
    sheet, rows = book["Ships"], rows_of(book["Ships"])
    for label, row in rows.items():
        for column, cells in enumerate(classes, 4):
            if label and not label.startswith("#"):
                sheet.cell(row, column).value = cells.get(label)


def _figures(cell, rows, classes):
    """`cell` gives a value of the Ships sheet by row and column."""

    def shown(label, column):
        return "" if (value := cell(rows[label], column)) is None else value

    found = {label: [shown(label, 4 + n) for n in range(classes)] for label in (*CLASS_FIGURES, FAULTS)}
    return found | {label: shown(label, 2) for label in FLEET_FIGURES}


def stored(path, classes):
    sheet = load_workbook(path, data_only=True)["Ships"]
    return _figures(lambda row, column: sheet.cell(row, column).value, rows_of(sheet), classes)


def _worked_out(path, sheet):
    """A function that gives a sheet's values in IronCalc, by row and column.

    openpyxl marks an empty cell as a number, which IronCalc would take for a 0.
    """
    with ZipFile(path) as typed, ZipFile(mended := path.with_name("for-ironcalc.xlsx"), "w") as out:
        for name in typed.namelist():
            out.writestr(name, re.sub(rb' t="n"( ?/>|></c>)', b"/>", typed.read(name)))
    model = ironcalc.load_from_xlsx(str(mended), "en", "UTC")
    model.evaluate()
    return partial(model.get_cell_value, sheet_names(model).index(sheet))


def by_ironcalc(path, classes, sheet="Ships"):
    cell = _worked_out(path, sheet)
    return _figures(cell, {cell(row, 1): row for row in range(1, 120)}, classes)


def summary(path):
    """All the words of the Summary sheet."""
    cell = _worked_out(path, "Summary")
    return " ".join(str(cell(row, column) or "") for row in range(1, 50) for column in range(1, 12))


def through_libreoffice(paths, folder):
    """Copies that LibreOffice has saved. It works out every formula that has no stored value."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    subprocess.run(
        [SOFFICE, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder, *paths],
        check=True,
        capture_output=True,
    )
    return [folder / path.name for path in paths]


def by_tcs(verdict):
    ships, totals = verdict.fleet.classes, verdict.audit.totals

    def near(values):
        return pytest.approx([float(value) for value in values], rel=1e-12, abs=1e-6)

    return {
        "# USP": [usp(ship) for ship in ships],
        "# Price": near(ship.price for ship in ships),
        "# Tons left": near(ship.cargo - ship.design.cargo for ship in ships),
        "# Energy left": near(ship.ep_made - ship.ep_used for ship in ships),
        "# Hardpoints left": [hardpoints_allowed(ship.design) - hardpoints_used(ship.design) for ship in ships],
        "# Crew": [ship.crew.aboard for ship in ships],
        "# Agility": [ship.agility for ship in ships],
        "# Missile turns": [(verdict.missile_turns(ship) or "no limit") if ship.missiles else "" for ship in ships],
        "# Fleet cost": pytest.approx(float(totals.cost), rel=1e-12),
        "# Fleet pilots": totals.pilots,
        "# Tow left": pytest.approx(float(totals.towing - totals.tanks), rel=1e-12, abs=1e-6),
    }


def assert_agrees(shown, verdict):
    for label, right in by_tcs(verdict).items():
        assert shown[label] == right, label
