"""A cure's copy keeps the player's own work."""

import pytest
from openpyxl import load_workbook

import tcs
from tcs.workbook.cured_copy import cured
from tcs.workbook.patches import CellAddress, dependents
from tests.support import bare, resaved, write_fleet


def cure(path, scenario=None):
    verdict = tcs.check(entry := tcs.read(path), scenario=scenario)
    copy = cured(entry, path.read_bytes(), verdict.findings[0].edits, verdict.scenario)
    (out := path.with_name(f"cured{copy.suffix}")).write_bytes(copy.data)
    return out, copy.lacks


@pytest.mark.needs("soffice")
def test_formulas_stay_unless_the_cure_feeds_one_that_is_read(tmp_path):
    ships = [bare(Maneuver=4), bare(Class="Twin")]
    book = load_workbook(path := write_fleet(tmp_path / "f.xlsx", ships, Name="F"))
    book["Ships"]["B3"], book["Ships"]["C7"], book["Ships"]["C3"] = "=500*2", "=B7", "=B3"
    book.create_sheet("Mine")["A1"] = "=SUM(Ships!B5:B7)"
    book.save(path)
    out, lacks = cure(resaved([path], "xlsx", tmp_path)[0])
    kept = load_workbook(out)
    assert [kept["Ships"][cell].value for cell in ("B3", "C3", "B7", "C7")] == ["=500*2", "=B3", 4, 3]
    assert lacks == ["The cure changed or fed the formula in Ships!C7, which now holds a plain value."]
    assert tcs.check(out).legal
    again = resaved([out], "xlsx", tmp_path / "again")[0]
    assert load_workbook(again, data_only=True)["Mine"]["A1"].value == 11 and tcs.check(again).legal


def test_a_cure_can_add_a_row(tmp_path):
    ship = bare(Missile_mount="triple turret", Missile_count=2)
    out, lacks = cure(write_fleet(tmp_path / "f.xlsx", [ship], Name="F"))
    assert [finding.code for finding in tcs.check(tmp_path / "f.xlsx").findings] == ["magazine"]
    assert (lacks, tcs.check(out).findings, tcs.read(out).fleet.ships[0].design.magazine) == ([], (), 4)


@pytest.mark.parametrize(
    ("formula", "depends"),
    [
        ("$B$2+1", True),
        ("SUM('It''s'!A:C)", True),
        ("SUM(1:2)", True),
        ("Tons*2", True),
        ('INDIRECT("Z9")', True),
        ("Other!B2", False),
        ('B3&"B2"', False),
    ],
)
def test_which_formulas_depend_on_a_cell(formula, depends):
    formulas = {CellAddress("It's", 9, 9): formula, CellAddress("Other", 1, 1): "'It''s'!I9"}
    assert dependents(formulas, [CellAddress("It's", 2, 2)]) == (set(formulas) if depends else set())
