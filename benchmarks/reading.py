"""Checking, scoring and refusing workbooks."""

import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from openpyxl import Workbook, load_workbook

import tcs as library
from benchmarks.fleets import fleet
from benchmarks.harness import SAMPLES, Row, call, python, race, tcs, tenfold
from tcs.workbook import samples
from tcs.workbook.fleet_fields import LIVE_LABELS, SHIPS
from tcs.workbook.new_workbook import cells_of

LOAD = "import sys, openpyxl\nfor file in sys.argv[1:]: openpyxl.load_workbook(file)"
EURISKO = SAMPLES / "eurisko.xlsx"


def _without_formulas(file: Path, folder: Path) -> Path:
    """The same fleet, as release 1.0 would have written it."""
    book = load_workbook(file)
    del book["Summary"], book["Working"], book["Rules"]
    book["Ships"].delete_rows(2, len(LIVE_LABELS))
    book["Ships"].delete_cols(20, 99)
    book.save(folder / file.name)
    return folder / file.name


def _small_and_plain(sample: str, folder: Path) -> Path:
    """A sample as a player might type it: one sheet, with no style and no empty row."""
    book, classes = Workbook(), [cells_of(ship.design) for ship in samples.read(sample).fleet.classes]
    for label in SHIPS.by_label:
        if any(row := [cells[label] for cells in classes]):
            book.active.append([label, *row])
    book.save(path := folder / f"small {sample}.xlsx")
    return path


def check(folder: Path) -> Iterator[Row]:
    times = race(tcs("check", EURISKO), python("-c", LOAD, plain := _without_formulas(EURISKO, folder)), 15)
    yield Row("`tcs check` of the Eurisko fleet / a bare openpyxl load of it without formulas", *times, 1.6, 150)
    times = race(tcs("check", EURISKO), tcs("check", plain), 15)
    yield Row("`tcs check` of the Eurisko fleet / of it without formulas", *times, 1.15)
    times = race(tcs("new", folder / "new.xlsx", "--force"), tcs("check", EURISKO), 9)
    yield Row("`tcs new` / `tcs check` of the Eurisko fleet", *times, 3)
    (entries := folder / "entries").mkdir()
    bare = [_small_and_plain(name, folder) for name in samples.FLEETS]
    files = [shutil.copy(bare[n % len(bare)], entries / f"{n}.xlsx") for n in range(64)]
    times = race(tcs("check", entries, statuses=[1]), python("-c", LOAD, *files), 7)
    yield Row("`tcs check` of 64 small plain entries / loading them", *times, 1.5)


def scaling(folder: Path) -> Iterator[Row]:
    few, many = (fleet(folder / f"{n}.xlsx", n, 5) for n in (30, 300))
    times = tenfold(call(lambda: library.check(many).as_json()), call(lambda: library.check(few).as_json()))
    yield Row("Checking 300 classes, with cures / 30, in process", *times, 12)
    few, many = (fleet(folder / f"{n}.xlsx", 5, n, damaged=True) for n in (40, 400))
    times = tenfold(call(lambda: library.score(many).as_json()), call(lambda: library.score(few).as_json()))
    yield Row("Scoring 2,000 damaged hulls / 200, in process", *times, 12)


def limits(folder: Path) -> Iterator[Row]:
    (folder / "21 MB.csv").write_bytes(b"Class,A\n" * (21 * 2**17))
    with zipfile.ZipFile(folder / "201 MB unpacked.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * (201 * 2**20))
    ship = {"Tech level": 13, "Tons": 100, "Configuration": 1}
    for name, classes, count in (
        ("1,001 classes", 1_001, 1),
        ("5,000 classes in rows", 5_000, 1),
        ("100,002 hulls", 2, 50_001),
    ):
        book = Workbook(write_only=True)
        sheet = book.create_sheet("Ships")
        rows = [["Class", *(f"C{n}x" for n in range(classes))]]
        rows += [[f.label, *[(ship | {"Count": count}).get(f.label, "-")] * classes] for f in list(SHIPS)[1:]]
        for row in zip(*rows, strict=True) if "rows" in name else rows:
            sheet.append(row)
        book.save(folder / f"{name}.xlsx")
    for file in sorted(folder.iterdir()):
        times = race(tcs("check", file, statuses=[2]), tcs("check", EURISKO), 3)
        yield Row(f"Refusing {file.stem} / checking the Eurisko fleet", *times, None, 300, 2)
    book = load_workbook(EURISKO)
    book["Ships"]["XFD1048576"].number_format = "0.00"
    book.save(far := folder / "far.xlsx")
    times = race(tcs("check", far), tcs("check", EURISKO), 3)
    yield Row("The Eurisko fleet with a formatted XFD1048576 / without", *times, None, 300, 2)
