"""The same fleet in every kind of file."""

import csv
import datetime
import io
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart

import tcs
from tcs.support.files import MEGABYTE
from tcs.support.text import decode
from tcs.workbook.formats import open_book
from tests.support import (
    bare,
    lantern,
    only_the_fallback_reads,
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
        (r"<sheetPr>", '<sheetPr synchVertical="1">'),
        (r"</sheetData>", '</sheetData><autoFilter ref="1:3"/>'),
        (r'left="0.75"', 'left=""'),
        (r'workbookViewId="0"', 'workbookViewId="0" zoomScale="wide" view="odd"'),
        (
            r"<workbookPr ?/>",
            '<workbookPr unheardOf="1"/><definedNames><definedName>#REF!</definedName></definedNames>',
        ),
        (r"</row>", "<extLst/></row>"),
        (r' r="[A-Z]*1"', ""),
    ],
    ids=lambda text: text[:30],
)
def test_odd_but_ordinary_workbooks(fleet_file, clean, pattern, replacement):
    changes = []

    def change(name, text):
        changed, count = re.subn(pattern, replacement, text)
        changes.append(count)
        return changed.replace("openxmlformats-officedocument.ms-excel", "ms-excel")

    path = repacked(fleet_file(SHIPS), change)
    assert any(changes)
    assert (designs(path), tcs.check(path).notes, tcs.check(path).findings) == (clean, (), ())


def test_the_content_decides_the_format_and_not_the_name(fleet_file, clean):
    path = fleet_file(SHIPS)
    assert designs(path.rename(path.with_suffix(".csv"))) == clean


@pytest.mark.parametrize("command", ["check", "score", "units", "tradewar"])
def test_a_file_whose_error_cells_would_not_be_seen_must_be_saved_again(fleet_file, cli, command):
    ran = cli(command, only_the_fallback_reads(fleet_file([bare(Armor_added="#REF!")], [])))
    assert (ran.status, ran.out, "save it again as .xlsx" in ran.err) == (2, "", True)


def strict(name, text):
    for transitional, other in (
        ("schemas.openxmlformats.org/spreadsheetml/2006/main", "purl.oclc.org/ooxml/spreadsheetml/main"),
        (
            "schemas.openxmlformats.org/officeDocument/2006/relationships",
            "purl.oclc.org/ooxml/officeDocument/relationships",
        ),
    ):
        text = text.replace(transitional, other)
    return text


def test_a_strict_file_is_read_as_any_other(fleet_file, clean):
    path = repacked(fleet_file(SHIPS), strict)
    assert (designs(path), tcs.check(path).findings) == (clean, ())
    path = repacked(fleet_file([bare(Armor_added="#REF!")]), strict)
    ((cell, words),) = problems(tcs.read, path)
    assert (cell, "formula's error" in words) == ("Ships!B12", True)


def test_a_chart_sheet_is_passed_over(tmp_path, clean):
    book = workbook({"Ships": ship_rows(SHIPS), "Secret": [["x"]]})
    book["Secret"].sheet_state = "hidden"
    book.create_chartsheet("Chart").add_chart(BarChart())
    book.save(path := tmp_path / "chart.xlsx")
    assert designs(path) == clean
    assert tcs.check(path).notes == ('Ignored the sheet "Secret" (hidden).',)


def test_a_sheet_that_is_cut_short_fails_every_time(fleet_file):
    path = fleet_file([bare(Count=9)], [{"Ship": f"Skiff {n}", "Crew lost": 1} for n in range(1, 10)])
    repacked(path, lambda name, text: text[:-300] if name.endswith("sheet2.xml") else text)
    sheet = open_book(path.read_bytes()).sheets[1]
    for _ in range(3):
        assert "is damaged" in problems(sheet.read)[0][1]
    assert "is damaged" in problems(tcs.score, path)[0][1]


def test_a_report_names_an_encoding_that_is_not_unicode(tmp_path, cli):
    text = "\n".join(f"{label},{value}" for label, value in bare(Class="Piqué").items())
    (tmp_path / "old.csv").write_bytes(text.encode("cp1252"))
    (tmp_path / "new.csv").write_bytes(text.encode("utf-8"))
    (tmp_path / "old.toml").write_bytes('name = "Café"'.encode("cp1252"))
    assert "Windows-1252" in tcs.check(tmp_path / "old.csv").notes[0] and not tcs.check(tmp_path / "new.csv").notes
    assert (
        "Scenario Café [4413-6FA3] (from --scenario; read as Windows-1252)"
        in cli("check", "new.csv", "--scenario", "old.toml").out
    )


@given(
    name=st.text("AZaz09 éÄßñ€–’Ω大Зя", max_size=12),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]),
)
@settings(max_examples=300)
def test_short_text_is_never_taken_for_another_encoding(name, encoding):
    text = f"Class,{name}\nTons,100\n".encode(encoding, "ignore").decode(encoding)
    assert decode(text.encode(encoding)).text == text


@pytest.mark.needs("soffice")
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
