"""A filled row or column is read or asked about. Only what cannot be part of a design is passed over."""

from pathlib import Path

import pytest
from openpyxl import load_workbook

import tcs
from tests.support import SAMPLES, bare, problems, write_fleet, write_sheets

PLAIN = [
    ["Class", "TL", "Tons", "Config", "Jump", "Maneuver", "Power", "Computer"],
    ["Pike", 13, 5_000, 4, 3, 2, 4, 5],
    ["Lance", 13, 3_000, 4, 3, 2, 4, 5],
    ["Dart", 13, 1_000, 1, 3, 2, 4, 5],
]
COUNTS = [900, 20, 5]


@pytest.fixture(params=["first column", "last column", "first row", "last row"])
def with_line(request, tmp_path):
    """Write the plain fleet with one more line, at each place where a line can stand."""

    def write(label, cells, *, has_count=False):
        plain = [[*row, count] for row, count in zip(PLAIN, ["Qty", 1, 1, 1], strict=True)] if has_count else PLAIN
        lines = zip(plain, [label, *cells], strict=True)
        rows = [[cell, *row] if "first" in request.param else [*row, cell] for row, cell in lines]
        return write_sheets(
            tmp_path / "mine.xlsx", {"Mine": zip(*rows, strict=True) if "row" in request.param else rows}
        )

    return write


def the_question(path):
    with pytest.raises(tcs.InputError) as raised:
        tcs.read(path)
    (problem,) = raised.value.problems
    return problem.asked


@pytest.mark.parametrize(
    ("label", "cells", "guess"),
    [
        *((label, COUNTS, "Count") for label in ("#", "# built", "# of ships", "#Ships", "Ships")),
        ("Ships", [1, 2, 3], "Count"),
        ("Total", COUNTS, ""),
        ("# Missile bays (50t)", [20, 6, None], "50-ton missile bays"),
        ("# of triple sand turrets", [20, 6, None], "Triple sand turrets"),
        ("# Crew", [90, 60, 20], "Crew"),
        ("# MB50", [20, 6, None], ""),
        ("# my lasers", [20, 6, None], ""),
        ("# Scoops", ["yes", "yes", None], "Scoops"),
        ("Main gun", ["meson J", None, None], "Spinal mount"),
        ("# Punch", ["20 x 50-ton bays", None, None], ""),
        ("Spinl mount", ["meson J", None, None], "Spinal mount"),
        *((label, [3, 2, 1], "") for label in ("Thrust", "Energy Turrets", "Missile Bays", "Lasers")),
    ],
)
def test_what_could_be_part_of_a_design_is_asked_about_with_only_a_sure_guess(with_line, label, cells, guess):
    assert the_question(with_line(label, cells))[:2] == (label, guess)


def test_figures_with_no_label_are_refused(with_line):
    ((_, said),) = problems(tcs.read, with_line(None, COUNTS))
    assert '"900" is in a' in said and "has no label" in said


@pytest.mark.parametrize(
    ("label", "cells"),
    [
        ("Notes", COUNTS),
        ("Note: missile bays wanted", COUNTS),
        ("# Comment", ["meson J", None, None]),
        ("# History", ["Laid down at Regina in 1105", "A failure", None]),
        ("# Missile doctrine", ["Stay at long range and keep firing", None, None]),
        ("# my estimate", [3_100.5, 1_900, 520]),
        ("Total", [3_100, 1_900, 520]),
        ("# Pilots", [2, 2, 2]),
    ],
)
def test_notes_and_the_players_own_sums_are_passed_over_and_listed(with_line, label, cells):
    verdict = tcs.check(with_line(label, cells, has_count=True))
    assert verdict.fleet.hulls == 3 and label in verdict.notes[0]


@pytest.mark.parametrize("label", ["#", "No.", "Item", None])
def test_a_numbering_before_the_names_is_passed_over(tmp_path, label):
    rows = [[number, *row] for number, row in zip([label, 1, 2, 3], PLAIN, strict=True)]
    assert tcs.read(write_sheets(tmp_path / "mine.xlsx", {"Mine": rows})).fleet.hulls == 3


@pytest.mark.parametrize(("label", "is_read"), [("# Rank", True), ("# built", False), ("# Missile bays", False)])
def test_on_tcss_own_sheet_a_row_of_figures_marked_with_a_hash_is_a_note_unless_it_names_a_part(cli, label, is_read):
    book = load_workbook(SAMPLES / "billion.xlsx", data_only=True)
    book["Ships"].append([label, None, None, 7])
    book.save("mine.xlsx")
    assert cli("check", "mine.xlsx").status == (0 if is_read else 2)


@pytest.mark.parametrize(
    "label",
    [
        *("Armor (%)", "Drop tanks (%)", "Armor (tons)", "Fuel (%)", "Cargo (MCr)", "Drop tanks (no.)", "Crew (code)"),
        *("Staterooms (t)", "Triple sand turrets (tons)", "50-ton missile bays %", "Meson screen (MCr)"),
    ],
)
def test_a_unit_that_is_not_the_fields_own_is_never_dropped(with_line, label):
    question = the_question(with_line(label, [3, 2, 1]))
    assert question.heading == label and not question.guess and "Armor added" not in question.meanings


@pytest.mark.parametrize("label", ["Armor (factor)", "Drop tanks (t)", "Fuel (dtons)", "Cost (MCr)", "Troops (no.)"])
def test_a_fields_own_unit_is_read(with_line, label):
    assert tcs.check(with_line(label, [3, 2, 1])).notes == ()


def test_a_unit_in_a_row_of_its_own_or_in_a_cells_format_is_not_dropped_either(tmp_path):
    rows = [[*PLAIN[0], "Drop tanks"], [None, None, "t", *[None] * 5, "%"], [*PLAIN[1], 30]]
    ((cell, said),) = problems(tcs.read, write_sheets(tmp_path / "row.xlsx", {"Mine": rows}))
    assert cell == "Mine!I1" and "is given as a percentage, but Drop tanks takes tons" in said
    book = load_workbook(path := write_fleet(tmp_path / "format.xlsx", [bare(Drop_tanks=0.3)]))
    book["Ships"]["B12"].number_format = "0%"
    book.save(path)
    ((cell, said),) = problems(tcs.read, path)
    assert cell == "Ships!B12" and '"30%" is a percentage' in said


@pytest.mark.parametrize(
    "damage",
    [
        [["Ship", "# Crew lost"], ["Skiff 1", 5]],
        [["Casualties", "Ship", "Status"], [5, "Skiff 1"]],
        [["Ship", "Crew lost (%)"], ["Skiff 1", 5]],
    ],
)
def test_no_damage_is_dropped_in_those_ways(tmp_path, damage):
    book = load_workbook(path := write_fleet(tmp_path / "f.xlsx", [bare()]))
    sheet = book.create_sheet("Damage")
    for row in damage:
        sheet.append(row)
    book.save(path)
    ((cell, _),) = problems(tcs.score, path)
    assert cell in ("Damage!A1", "Damage!B1")


def test_a_fresh_layout_keeps_the_players_sums_as_notes_that_it_can_read(cli):
    Path("mine.csv").write_text("Class,Qty,TL,Tons,Config,Hardpoints\nPike,2,13,5000,4,50\n", encoding="utf-8")
    cli("live", "mine.csv", "-o", "live.xlsx")
    assert any("Note: Hardpoints" in note for note in tcs.check("live.xlsx").notes)
