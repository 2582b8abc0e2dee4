"""A workbook's formulas give tcs's own figures, or say that they cannot."""

import random
from copy import copy

import pytest
from openpyxl import load_workbook

import tcs
from tcs.workbook.fleet_fields import CLASS_FIGURES, FAULTS, FLEET_FIGURES
from tcs.workbook.formula_language import UNKNOWN
from tcs.workbook.working_sheet import DUPLICATE
from tests.support import SAMPLES, bare, write_scenario
from tests.workbook.live_support import (
    assert_agrees,
    by_ironcalc,
    needs_libreoffice,
    random_fleet,
    rows_of,
    stored,
    summary,
    through_libreoffice,
    type_in,
)

pytestmark = pytest.mark.full_room


@pytest.fixture
def typed(cli, tmp_path):
    """The blank workbook with these classes typed into it, and no stored values."""
    cli("new", "blank.xlsx")

    def type_and_save(classes, change=lambda book: None, name="typed.xlsx"):
        type_in(book := load_workbook("blank.xlsx"), classes)
        change(book)
        book.save(name)
        return tmp_path / name

    return type_and_save


@needs_libreoffice
@pytest.mark.slow
def test_300_random_designs_come_out_as_in_tcs_in_two_engines_and_in_the_stored_values(typed, cli, tmp_path):
    dice, paths = random.Random(1982), []
    for number in range(13):
        scenario = ("1982", "1981", "billion")[number % 3]
        paths.append(
            typed(random_fleet(dice, 24), lambda book, s=scenario: book["Fleet"].cell(3, 2, s), f"{number}.xlsx")
        )
    for path, saved in zip(paths, through_libreoffice(paths, tmp_path / "saved"), strict=True):
        verdict = tcs.check(path)
        cli("live", path, "-o", "again.xlsx", "--force")
        shown = [stored(saved, 24), by_ironcalc(path, 24), stored("again.xlsx", 24)]
        for each in shown:
            assert_agrees(each, verdict)
            assert each[FAULTS] == shown[0][FAULTS]
        assert tcs.read(saved).fleet.fingerprint == verdict.fleet.fingerprint


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"Tons": "auto"}, "Tons"),
        ({"Fuel": "lots"}, "Fuel"),
        ({"Jump": "J-3"}, "Jump"),
        ({"Tons": "1,000"}, "Tons"),
        ({"Jump drive %": 0.08}, "Jump drive %"),
        ({"Computer": "?"}, "Computer"),
        ({"Spares": "2 x bridge"}, "Spares"),
        ({"Spares": "power plant 7,5"}, "Spares"),
        ({"Carries": "2 Others"}, "Carries"),
        ({"Carries": "2 Othe?"}, "Carries"),
        ({"Mixed turret": "2 missile, sand"}, "Mixed turret"),
        ({"Laser batteries": 0}, "Laser batteries"),
        ({"Sand count": 3}, "Sand mount"),
    ],
)
@pytest.mark.slow
def test_what_a_formula_cannot_know_it_leaves_to_tcs(typed, cells, cause):
    shown = by_ironcalc(typed([bare() | cells, bare(Class="Other")]), 2)
    assert {shown[label][0] for label in CLASS_FIGURES} == {shown[label] for label in FLEET_FIGURES} == {UNKNOWN}
    assert shown[FAULTS][0].startswith(f"{cause}? ") and shown["# Crew"][1] == 10


def test_whatever_is_over_a_limit_is_named(typed):
    cells = bare(Count=900, Tons=200, Laser_count=7, Laser_batteries=2, Tech_level=14, Drop_tanks=50, Armor_added=15)
    shown = by_ironcalc(path := typed([cells | {"Cargo": 200}]), 1)
    for words in ("Tons: ", "EP short", "short of hardpoints by 5", "the limit is 13", "7 turrets do not divide by 2"):
        assert words in shown[FAULTS][0]
    assert "700 over the limit of 200" in summary(path) and "45,000 t" in summary(path)


def test_a_copied_column_and_a_moved_or_missing_row_still_add_up(typed):
    def rearrange(book):
        sheet, rows = book["Ships"], rows_of(book["Ships"])
        for row in rows.values():
            sheet.cell(row, 14).value, sheet.cell(row, 14)._style = (
                sheet.cell(row, 4).value,
                copy(sheet.cell(row, 4)._style),
            )
        sheet["N1"] = "Copy"
        sheet.move_range(f"A{rows['Jump']}:AD{rows['Jump']}", rows=120)
        sheet.cell(rows["Scoops"], 1).value = "Note: scoops"

    path = typed([bare(Count=3)], rearrange)
    shown, (first, twin) = by_ironcalc(path, 11), tcs.check(path).fleet.classes
    assert [shown["# Price"][0], shown["# Price"][10]] == pytest.approx([float(first.price), float(twin.price)])
    assert shown["# Fleet cost"] == pytest.approx(float(first.cost + twin.cost))


@pytest.mark.slow
def test_a_row_or_a_class_that_the_formulas_do_not_reach_stops_them(typed):
    def rename(book):
        book["Ships"].cell(rows_of(book["Ships"])["Nuclear damper"], 1).value = "Damper"

    assert by_ironcalc(typed([bare(Nuclear_damper=1)], rename), 1)["# Price"] == [UNKNOWN]
    far = typed([bare(), *[{}] * 40, bare(Class="Far")])
    assert by_ironcalc(far, 1)["# Fleet cost"] == UNKNOWN


def test_the_limits_follow_the_rules_sheet(typed):
    def tighten(book):
        book["Rules"].cell(rows_of(book["Rules"])["pilots"], 2).value = 3

    path = typed([bare(Count=2)], tighten)
    verdict = tcs.check(path)
    assert "1 over the limit of 3" in summary(path)
    assert (verdict.scenario.name, [each.code for each in verdict.findings]) == ("1982 (with other rules)", ["pilots"])
    assert tcs.check(path, scenario="1982").legal


@pytest.mark.parametrize("name", ["granite", "rapier-damage", "lancer", "billion", "mistakes"])
def test_a_sample_stores_tcss_figures(name):
    verdict = tcs.check(SAMPLES / f"{name}.xlsx")
    assert_agrees(stored(SAMPLES / f"{name}.xlsx", len(verdict.fleet.classes)), verdict)


@pytest.mark.slow
def test_a_marked_copy_keeps_auto_and_gains_the_formulas(cli, fleet_file, tmp_path):
    file = fleet_file([bare(Count=2), bare(Class="Wish", Tons="auto", Count=0)])
    cli("check", file, "--annotate", "marked.xlsx")
    cli("check", "marked.xlsx", "--annotate", "again.xlsx")
    sheet = load_workbook("again.xlsx", data_only=True)["Ships"]
    rows, verdict = rows_of(sheet), tcs.check("again.xlsx")
    assert [sheet.cell(rows[label], 3).value for label in ("Tons", "# Price")] == ["auto", UNKNOWN]
    assert sheet.cell(rows["# Fleet cost"], 2).value == pytest.approx(float(verdict.cost_mcr))
    assert load_workbook("again.xlsx").sheetnames == load_workbook("marked.xlsx").sheetnames
    assert verdict.notes == tcs.check(file).notes


@pytest.mark.slow
def test_a_clubs_rules_travel_inside_its_workbooks(cli, tmp_path):
    club = write_scenario(tmp_path / "club.toml", {"name": "Club", "budget_mcr": 999_999.5, "design": {"tugs": False}})
    cli("new", "mine.xlsx", "--from", "granite", "--scenario", club)
    write_scenario(club, {"name": "Club", "pilots": 1})
    beside = tcs.check("mine.xlsx")
    assert beside.scenario.pilots == 1 and "The Rules sheet was not used" in beside.notes[-1]
    club.unlink()
    cli("damage", "mine.xlsx", "-o", "after.xlsx")
    rules = tcs.check("after.xlsx").scenario
    assert (rules.name, rules.budget_mcr, rules.design.tugs) == ("Club", 999_999.5, False)
    book = load_workbook("after.xlsx")
    book["Rules"].cell(rows_of(book["Rules"])["pilots"], 2).value = 999
    book.save("changed.xlsx")
    cli("damage", "changed.xlsx", "-o", "copy.xlsx")
    assert {tcs.check(file).scenario.name for file in ("changed.xlsx", "copy.xlsx")} == {"Club (with other rules)"}
    book["Rules"].cell(rows_of(book["Rules"])["pilots"], 2).value = "many"
    book.save("changed.xlsx")
    assert "Rules!B5" in cli("check", "changed.xlsx").err
    assert cli("check", "changed.xlsx", "--scenario", "1982").status == 0


def test_a_players_own_sheet_called_rules_is_not_a_scenario(fleet_file):
    book = load_workbook(file := fleet_file([bare()]))
    for row in (["Our house rules"], ["Pilots", 1], ["jump", "ask Ann"], ["Bring dice"]):
        (book["Rules"] if "Rules" in book else book.create_sheet("Rules")).append(row)
    book.save(file)
    assert tcs.check(file).legal


def test_a_duplicated_ships_sheet_does_not_show_the_originals_figures(typed):
    def duplicate(book):
        book.copy_worksheet(book["Ships"]).cell(rows_of(book["Ships"])["Tons"], 4).value = 5_000

    path = typed([bare()], duplicate)
    assert by_ironcalc(path, 1)["# Price"] == [524.75]
    assert by_ironcalc(path, 1, "Ships Copy")["# Price"] == [DUPLICATE]


def test_a_sorted_fleet_sheet_still_shows_the_right_budget(typed):
    def sort(book):
        sheet = book["Fleet"]
        sheet.cell(rows_of(sheet)["Scenario"], 2).value = "billion"
        rows = sorted(sheet.iter_rows(max_row=4, values_only=True), key=lambda row: row[0])
        for row, values in enumerate(rows, 1):
            for column, value in enumerate(values, 1):
                sheet.cell(row, column).value = value

    assert "left of MCr1,000 " in summary(typed([bare()], sort)) + " "


def test_the_help_column_holds_no_formula_to_be_lost_with_it(typed):
    assert {cell.data_type for cell in load_workbook(typed([bare()]))["Ships"]["C"]} <= {"s", "n"}
