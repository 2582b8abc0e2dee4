"""Every kind of workbook that tcs writes is one that Excel opens without offering to repair it."""

import html
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string
from openxml_audit import OpenXmlValidator, ValidationSeverity

import tcs
from tests.desk.support import Client, upload
from tests.support import CASES, SAMPLES, bare, ship_rows, write_sheets
from tests.workbook.live_support import by_ironcalc, stored
from tests.workbook.test_curing import cure

RELEASED = Path(__file__).parent.parent / "released" / "2.0"
# The validator wants a font's parts in one order. The standard allows any, and Excel takes openpyxl's.
ORDER_OF_A_FONT = re.compile(r"Unexpected element '(b|color|sz|family|scheme)' found")

# Each of these is in the published lists of Excel 2010, LibreOffice, Google Sheets and Numbers. N is not.
COMMON_FUNCTIONS = {
    *("ABS", "AND", "CHAR", "CHOOSE", "CODE", "COLUMN", "COLUMNS", "COUNT", "COUNTA", "COUNTIF", "COUNTIFS", "EXACT"),
    *("FIND", "FIXED", "IF", "IFERROR", "INDEX", "INT", "ISBLANK", "ISERROR", "ISNUMBER", "ISTEXT", "LARGE", "LEFT"),
    *("LEN", "LOWER", "MATCH", "MAX", "MID", "MIN", "MOD", "NOT", "OR", "RAND", "REPT", "RIGHT", "ROUND", "ROUNDDOWN"),
    *(
        "ROUNDUP",
        "ROW",
        "SEARCH",
        "SMALL",
        "SUBSTITUTE",
        "SUM",
        "SUMIF",
        "SUMIFS",
        "SUMPRODUCT",
        "TRIM",
    ),
    *("UPPER", "VALUE"),
}


def sheets_of(path):
    with zipfile.ZipFile(path) as archive:
        return [archive.read(name).decode("utf-8") for name in archive.namelist() if "worksheets/sheet" in name]


def faults(path, *, is_openpyxls=False):
    """What breaks the standard, or one of Excel's own limits."""
    errors = (each for each in OpenXmlValidator().validate(path).errors if each.severity is ValidationSeverity.ERROR)
    found = [
        f"{each.part_uri}: {each.description}"
        for each in errors
        if not (is_openpyxls and each.part_uri == "/xl/styles.xml" and ORDER_OF_A_FONT.fullmatch(each.description))
    ]
    for xml in sheets_of(path):
        for formula in set(re.findall(r"<(?:f|formula\d?)(?: [^<>]*)?>([^<>]+)<", xml)):
            is_too_long = len(formula) > 8_192 or any(len(text) > 257 for text in re.findall('"[^"]*"', formula))
            found += [f"Too long: {formula[:80]}"] * is_too_long
    return found


def formulas_of(path):
    """Every formula of a workbook, with its text left out."""
    found = {each for xml in sheets_of(path) for each in re.findall(r"<(?:f|formula\d?)(?: [^<>]*)?>([^<>]+)<", xml)}
    return {re.sub('"[^"]*"', "", html.unescape(formula)) for formula in found}


def assert_sound(*paths):
    assert paths
    for path in paths:
        assert faults(path) == [], path
        called = {name for formula in formulas_of(path) for name in re.findall(r"([\w.]+)\(", formula)}
        assert called <= COMMON_FUNCTIONS, path
        for xml in sheets_of(path):
            assert not re.search(r' t="n"( ?/>|></c>)', xml), f"{path} calls an empty cell a number"
            assert not re.search(r'<f t="shared"[^<>]*>[^<>]*!', xml), f"{path} shares a formula with another sheet"


@pytest.mark.slow
def test_the_validator_finds_the_fault_of_the_last_release():
    found = faults(RELEASED / "fleet.xlsx", is_openpyxls=True)
    assert found == ["/xl/worksheets/sheet2.xml: Unexpected element 'selection' found"]


@pytest.mark.parametrize("name", ["eurisko", "granite-damage", "granite-hits", "lancer", "units", "tradewar"])
@pytest.mark.slow
def test_the_samples(name):
    assert_sound(SAMPLES / f"{name}.xlsx")


@pytest.mark.parametrize(
    "command",
    [
        ["new", "out.xlsx"],
        ["new", "out.xlsx", "--from", "eurisko"],
        ["live", RELEASED / "fleet.xlsx", "-o", "out.xlsx"],
        ["damage", RELEASED / "fleet.xlsx", "-o", "out.xlsx"],
        ["import", CASES / "usp-text.txt", "-o", "out.xlsx"],
        ["check", SAMPLES / "mistakes.xlsx", "--annotate", "out.xlsx"],
        ["check", "unreadable.csv", "--annotate", "out.xlsx"],
        ["damage", "across.csv", "-o", "out.xlsx"],
    ],
    ids=lambda command: " ".join(Path(word).name for word in command),
)
@pytest.mark.slow
def test_what_one_command_writes(cli, command):
    Path("unreadable.csv").write_text("Class,TL,Tons,Config\nPike,13,many,4\n", encoding="utf-8")
    Path("across.csv").write_text("Class,TL,Tons,Config,Jump\nPike,13,5000,4,1\n", encoding="utf-8")
    cli(*command)
    assert_sound(Path("out.xlsx"))


@pytest.mark.slow
def test_what_a_fight_a_game_and_an_event_write(cli, fleet_file, no_pdfs):
    a, b = (fleet_file([bare()], Player=name, Name=name) for name in ("Ann", "Bo"))
    for command in (
        ["fight", a, b, "--battles", 2, "--orders", "plain", "plain", "--save", "fought"],
        ["game", "new", "duel.game", a, b],
        ["game", "post", "duel.game", "-o", "posted"],
        ["game", "export", "duel.game", "-o", "exported"],
        ["event", "new", "cup"],
        ["event", "enter", "cup", a, b],
        ["event", "print", "cup", "entry-pack", "-o", "pack"],
        ["event", "pair", "cup"],
        ["event", "publish", "cup", "-o", "round"],
        ["event", "export", "cup", "-o", "standings"],
    ):
        assert cli(*command).status == 0, command
    for folder in ("fought", "posted", "exported", "pack", "round", "standings"):
        assert_sound(*Path(folder).rglob("*.xlsx"))


@pytest.mark.slow
def test_what_the_desk_writes(tmp_path):
    client = Client(tmp_path / "desk")
    (own := tmp_path / "own.csv").write_text("Class,TL,Tons,Config,Push\nPike,13,5000,4,1\n", encoding="utf-8")
    asking = client.post("/check", files=upload(own)).request.path
    answered = client.post(f"{asking}/headings", heading=["Push"], meaning=["Maneuver"]).request.path
    match = client.post("/score", "/score", sample="battle").request.path
    design = client.post("/design", "/design", blank="").request.path
    downloads = [client.get(f"{answered}/download?what=workbook"), client.get(f"{match}/download?what=a")]
    for response in (*downloads, client.post(f"{design}/use/workbook")):
        (path := tmp_path / "download.xlsx").write_bytes(response.data)
        assert_sound(path)


@pytest.mark.slow
def test_cured_copies(tmp_path):
    (sample := tmp_path / "mistakes.xlsx").write_bytes((SAMPLES / "mistakes.xlsx").read_bytes())
    assert_sound(cure(sample)[0])
    own = write_sheets(tmp_path / "own.xlsx", {"Ships": ship_rows([bare(Computer="1")])})
    assert faults(cure(own)[0], is_openpyxls=True) == []


@pytest.mark.slow
def test_a_cure_mends_a_workbook_of_the_last_release(tmp_path):
    (old := tmp_path / "old.xlsx").write_bytes((RELEASED / "fleet.xlsx").read_bytes())
    assert faults(cure(old, scenario="1981")[0], is_openpyxls=True) == []


@pytest.mark.parametrize("name", ["1982", "TL12", "R1C1", "Ann's ships"])
@pytest.mark.slow
def test_a_sheets_name_is_quoted_in_formulas(cli, tmp_path, name):
    own = write_sheets(tmp_path / "own.xlsx", {name: ship_rows([bare()])})
    cli("damage", own, "-o", "out.xlsx")
    formulas = [cell.value for row in load_workbook("out.xlsx")["Working"] for cell in row if cell.data_type == "f"]
    quoted = "'" + name.replace("'", "''") + "'!"
    assert any(quoted in formula for formula in formulas)
    assert not [formula for formula in formulas if re.search("[^']!", formula)]


@pytest.mark.parametrize("has_lxml", [True, False])
@pytest.mark.slow
def test_the_formulas_work_whichever_way_openpyxl_writes_xml(tmp_path, has_lxml):
    path = tmp_path / "out.xlsx"
    command = [sys.executable, "-m", "tcs", "new", path, "--from", "billion"]
    subprocess.run(command, env=os.environ | {"OPENPYXL_LXML": str(has_lxml)}, check=True, capture_output=True)
    assert_sound(path)
    cost = pytest.approx(float(tcs.check(path).cost_mcr))
    assert by_ironcalc(path, 1)["# Fleet cost"] == cost and stored(path, 1)["# Fleet cost"] == cost


@pytest.mark.parametrize("name", ["lancer", "rapier-damage"])
def test_no_formula_reads_past_the_last_column_of_ships(name):
    """Google Sheets has no columns past the last one that is used."""
    last = load_workbook(SAMPLES / f"{name}.xlsx", read_only=True)["Ships"].max_column
    formulas = " ".join(formulas_of(SAMPLES / f"{name}.xlsx"))
    read = re.findall(r"'Ships'!\$?([A-Z]+)\$?\d*(?::\$?([A-Z]+))?", formulas)
    assert max(column_index_from_string(each) for pair in read for each in pair if each) <= last
