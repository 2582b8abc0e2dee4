"""The same fleet in every kind of file."""

import csv
import datetime
import io
import re
import zipfile

import pytest

import tcs
from tcs.files import MEGABYTE
from tests.support import (
    bare,
    lantern,
    needs,
    problems,
    record_rows,
    repacked,
    resaved,
    ship_rows,
    workbook,
    write_fleet,
)

SHIPS = lantern(Pike={"Class": "Piqué"})


def designs(path):
    return [ship.design for ship in tcs.read(path).fleet.classes]


@pytest.fixture
def clean(fleet_file):
    return designs(fleet_file(SHIPS))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_text_files(tmp_path, clean, encoding, separator):
    rows = ship_rows(SHIPS)
    if separator == ";":
        rows = [[str(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row] for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    (path := tmp_path / "fleet.csv").write_bytes(text.getvalue().encode(encoding))
    assert designs(path) == clean


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r'<dimension ref="[^"]*" ?/>', '<dimension ref="A1:B2"/>'),
        (r'<dimension ref="[^"]*" ?/>', ""),
        (r"<fill>.*?</fill>", "<fill/>"),
        (r"<v>30000</v>", "<f>3*10000</f><v>30000.000000000004</v>"),
        (r"</sheetData>", '<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'),
        (r"spreadsheetml\.sheet\.main\+xml|^$", "ms-excel.sheet.macroEnabled.main+xml"),
    ],
    ids=["wrong dimension", "no dimension", "empty fill", "formula with dust", "far cell", "xlsm"],
)
def test_odd_but_ordinary_workbooks(fleet_file, clean, pattern, replacement):
    changes = []

    def change(name, text):
        changed, count = re.subn(pattern, replacement, text)
        changes.append(count)
        return changed.replace("openxmlformats-officedocument.ms-excel", "ms-excel")

    path = repacked(fleet_file(SHIPS), change)
    assert any(changes)
    assert (designs(path), tcs.check(path).notes) == (clean, ())


def test_the_content_decides_the_format_and_not_the_name(fleet_file, clean):
    path = fleet_file(SHIPS)
    assert designs(path.rename(path.with_suffix(".csv"))) == clean


def test_a_file_that_only_the_last_resort_reads_says_so(fleet_file, clean):
    path = repacked(fleet_file(SHIPS), lambda name, text: text.replace("sheet.main+xml", "sheet.strange+xml"))
    assert designs(path) == clean
    assert "only by its values" in tcs.check(path).notes[0]


@needs("soffice")
@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_files_saved_by_libreoffice(tmp_path, clean, suffix):
    good = workbook({"Ships": ship_rows(SHIPS), "Damage": record_rows([{"Ship": "Ox 1", "Fuel lost %": 0.25}])})
    good["Ships"]["B5"] = "=15000*2"
    good["Ships"].column_dimensions["C"].hidden = True
    good["Ships"].merge_cells("B4:H4")
    good["Damage"]["B2"].number_format = "0%"
    good.save(tmp_path / "good.xlsx")
    bad = workbook({"Ships": ship_rows(SHIPS)})
    bad["Ships"]["B7"], bad["Ships"]["C11"] = "=1/0", datetime.date(2026, 2, 7)
    bad.save(tmp_path / "bad.xlsx")

    good, bad = resaved([tmp_path / "good.xlsx", tmp_path / "bad.xlsx"], suffix, tmp_path)
    assert designs(good) == clean
    assert tcs.score(good).lost_mcr == (22.5,)
    assert [note.split(": ")[1][:20] for note in tcs.check(good).notes] == [
        "read as applying to ",
        "read although hidden",
    ]
    found = problems(tcs.read, bad)
    assert [cell for cell, _ in found] == ["Ships!B7", "Ships!C11"]
    assert ("formula's error" in found[0][1], "is a date" in found[1][1]) == (True, True)


def zipped(**parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (lambda _: b"", "is empty"),
        (lambda good: good[: len(good) // 2], "is damaged"),
        (lambda _: bytes(range(256)) * 9, "is damaged"),
        (lambda _: zipped(letter="Dear all"), "is damaged"),
        (lambda _: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (lambda _: zipped(**{"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
        (lambda _: b"Dear all,\nhere is my fleet", 'No cell says "Class"'),
        (lambda _: b"," * (20 * MEGABYTE + 1), "limit of 20 MB"),
        (lambda _: zipped(big=bytes(200 * MEGABYTE + 1)), "limit of 200 MB"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(fleet_file, content, said):
    path = fleet_file(SHIPS)
    path.write_bytes(content(path.read_bytes()))
    ((_, words),) = problems(tcs.read, path)
    assert said in words


def test_the_limits_on_classes_and_hulls(tmp_path):
    classes = [bare(Class=f"C{n}x", Count=100) for n in range(1001)]
    assert tcs.read(write_fleet(tmp_path / "most.xlsx", classes[:1000])).fleet.hulls == 100_000
    assert "limit of 1,000 classes" in problems(tcs.read, write_fleet(tmp_path / "wide.xlsx", classes))[0][1]
    assert "limit is 100,000" in problems(tcs.read, write_fleet(tmp_path / "deep.xlsx", [bare(Count=100_001)]))[0][1]
