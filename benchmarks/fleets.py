"""Workbooks of any size, made from the samples."""

from dataclasses import replace
from pathlib import Path

from tcs.fleet.scenario import DEFAULT
from tcs.workbook import samples
from tcs.workbook.damage_workbook import damage_workbook
from tcs.workbook.entry import entry_from_bytes
from tcs.workbook.new_workbook import fleet_workbook


def fleet(path: Path, classes: int, hulls_each: int, *, damaged: bool = False) -> Path:
    """The sample warships and tugs over and over. Damaged, no two hulls in a row are alike."""
    models = [ship.design for name in ("granite", "rapier") for ship in samples.read(name).fleet.ships]
    designs = [
        replace(model := models[n % len(models)], name=f"{model.name} {n}x", count=hulls_each, carries=())
        for n in range(classes)
    ]
    data = fleet_workbook([replace(d, launch_tubes=0) for d in designs], {}, DEFAULT).to_bytes()
    if damaged:
        entries = {
            (design.name, n): {"Fuel lost %": n % 97, "Maneuver": n % 2, "Computer": n % 3}
            for design in designs
            for n in range(1, hulls_each + 1)
        }
        data = damage_workbook(entry_from_bytes(data, path.name), entries)
    path.write_bytes(data)
    return path


def ten_classes(path: Path, hulls_each: int) -> Path:
    """Nine of Granite's warship classes, and its tugs."""
    *models, tug = sorted((ship.design for ship in samples.read("granite").fleet.ships), key=lambda d: d.role == "tug")
    designs = [replace(model := models[n % len(models)], name=f"{model.name} {n}x", count=hulls_each) for n in range(9)]
    path.write_bytes(fleet_workbook([*designs, tug], {}, DEFAULT).to_bytes())
    return path
