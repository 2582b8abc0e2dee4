"""Cells as people type them."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tcs
from tcs.workbook.cell_numbers import BadValue, Context
from tcs.workbook.fleet_fields import SHIPS
from tests.strategies import NAMES
from tests.support import bare, problems, ship_rows, workbook

SPELLINGS = [
    ("Tech level", 12, ["TL C", "c", "TL-12", "tl12", "12", " 12 ", 12.000000000001]),
    ("Tons", 11100, ["11,100 tons", "11.1 kt", "11 100", "11,100", "11100t", "11'100", "1.11E4", "11,100.00"]),
    ("Jump", 3, ["J-3", "jump 3", "J3", "3.0", "３"]),
    ("Maneuver", 6, ["6G", "6-G", "M6", "6 g"]),
    ("Power plant", 7.5, ["7,5", "7.5", "PP 7.5", 7.499999999999999]),
    ("Computer", "7fib", ["Model/7fib", "7 FIB", "model 7 fib", "G", "7-fib"]),
    ("Configuration", 9, ["Buffered Planetoid", "9 buffered planetoid", "buffered", "9"]),
    ("Armor added", 12, ["C", "12", "factor 12"]),
    ("Armor added", None, ["-", "—", "none", 0, "n/a"]),
    ("Scoops", "yes", ["Y", "x", True, "TRUE", 1, "✓"]),
    ("Scoops", None, ["N", False, "-", "no"]),
    ("Laser mount", "triple beam turret", ["Triple Turret", "triple beam laser turrets", "TRIPLE"]),
    ("Spinal mount", "particle Q", ["PA-Q", "Particle Accelerator Q", "Q particle"]),
    ("Spares", "computer 6, computer 6, bridge", ["2 x Computer 6; Bridge", "2 model/6\nauxiliary bridge"]),
    ("Other cost", 1500, ["MCr1,500.0", "GCr 1.5", "Cr1,500,000,000"]),
    ("Other cost", 17584.104, ["17 584.104", "17.584,104", "1.7584104e4"]),
    ("Other cost", 17580, ["1.758e4", "1,758E+04"]),
    ("Role", "tug", ["TUG", " Tug"]),
]


@pytest.mark.parametrize(("label", "clean", "typed"), [(*row[:2], typed) for row in SPELLINGS for typed in row[2]])
def test_a_spelling_reads_as_the_clean_value(built, label, clean, typed):
    assert built(bare() | {label: typed}).design == built(bare() | {label: clean}).design


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("TL", "Tech level"),
        ("qty", "Count"),
        ("Config.", "Configuration"),
        ("M-drive", "Maneuver"),
        ("Manoeuvre", "Maneuver"),
        ("PP", "Power plant"),
        ("Fuel (tons)", "Fuel"),
        ("jump_drive_%", "Jump drive %"),
        ("Fuel (kt)", None),
    ],
)
def test_labels(typed, label):
    assert getattr(SHIPS.find(typed), "label", None) == label


@pytest.mark.parametrize("name", [*NAMES, "-", "None", "0", "Notebook", "TRUE"])
def test_a_name_stays_as_it_was_typed(fleet_file, name):
    file = fleet_file([bare(Carries=f"2 {name}"), bare(Class=name)], [{"Ship": f"{name} 1", "Crew lost": 1}], Name=name)
    (fleet,) = tcs.score(file).as_json()["fleets"]
    assert (fleet["ships"][1]["ship"], fleet["lost_mcr"]) == (f"{name} 1", 1)
    assert tcs.read(file).fleet.classes[0].craft[0][:2] == (name, 2)


@pytest.mark.parametrize(
    ("label", "typed", "said"),
    [
        ("Tons", "11.100", "could mean 11100 or 11.1"),
        ("Tons", -5, "is negative"),
        ("Other cost", "(5)", "is negative"),
        ("Tons", "big", "is not a number"),
        ("Tons", "#REF!", "formula's error"),
        ("Tons", "=A1*2", "formula with no stored value"),
        ("Computer", datetime.date(2026, 2, 7), "Format the cell as Text"),
        ("Power plant", "07-May", "is a date"),
        ("Computer", "7fob", 'Did you mean "7fib"?'),
        ("Configuration", "cilinder", 'Did you mean "cylinder"?'),
        ("Configuration", "3 cone", "is not known"),
        ("Tech level", 16, "Use 7 to 15"),
        ("Count", 2.5, "not a whole number"),
        ("Count", "-", "Type 0 or 1"),
        ("Laser mount", "tripple turret", 'Did you mean "triple beam turret"?'),
        ("Laser mount", "100-ton bay", "does not exist"),
        ("Laser count", None, "no Laser count"),
        ("Laser batteries", 0, "cannot make 0 batteries"),
        ("Laser batteries", 4, "cannot make 4 batteries"),
        ("Spares", "computor 6", 'Did you mean "computer"?'),
        ("Carries", "2 Skif", 'Did you mean "Skiff"?'),
        ("Carries", "1 Skiff", "carries itself"),
        ("Launch tubes", 1, "carries none"),
    ],
)
def test_a_bad_cell_is_named_with_its_cause(tmp_path, label, typed, said):
    rows = ship_rows([bare() | {label: None}])
    row = [cells[0] for cells in rows].index(label) + 1
    book = workbook({"Ships": rows})
    book["Ships"].cell(row, 2, typed)
    book.save(tmp_path / "fleet.xlsx")
    ((cell, words),) = problems(tcs.read, tmp_path / "fleet.xlsx")
    assert cell == f"Ships!B{row}"
    assert said in words


@settings(max_examples=300)
@given(st.text("0123456789,. 'e-", min_size=1, max_size=12) | st.text(min_size=1, max_size=6))
def test_any_text_is_read_or_refused_with_a_cure(typed):
    for field in SHIPS:
        try:
            field.value(typed, Context())
        except BadValue as error:
            assert error.fix


def test_craft_that_carry_each_other(fleet_file):
    ((_, words),) = problems(tcs.read, fleet_file([bare(Carries="Gig"), bare(Class="Gig", Carries="Skiff")]))
    assert "Gig and Skiff carry each other" in words


def test_every_bad_cell_is_told_in_one_run(fleet_file):
    found = problems(tcs.read, fleet_file([bare(Tons="?"), bare(Class="Gig", Jump="far", Computer=0.5)]))
    assert [cell for cell, _ in found] == ["Ships!B3", "Ships!C5", "Ships!C8"]


def test_the_rest_of_the_sheet_settles_a_decimal_mark(built):
    assert built(bare(Tons="11,100", Claimed_cost="896.750", Power_plant="7.5")).design.claimed_cost * 4 == 3587
    assert built(bare(Tons=11100, Claimed_cost="896,750", Power_plant="7,5")).design.claimed_cost * 4 == 3587
