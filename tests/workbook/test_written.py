"""The workbooks that tcs writes."""

import runpy

import pytest
from openpyxl import load_workbook

import tcs
from tcs.workbook import samples
from tcs.workbook.fleet_fields import LIVE_LABELS, SHIPS
from tcs.workbook.sheets import OWN_SHEETS
from tests.support import SAMPLES, bare, lantern, ship_rows, write_sheets


def cells(book):
    return [cell for sheet in book for row in sheet.iter_rows() for cell in row]


def typed_formulas(book):
    """The formulas that are not tcs's own, which are on its own sheets, in its rows of Ships and in its columns."""

    def is_own(cell):
        sheet = cell.parent
        is_a_score = sheet.title == "Damage" and "Step " in str(sheet.cell(1, cell.column).value)
        return is_a_score or sheet.title in OWN_SHEETS or sheet.cell(cell.row, 1).value in LIVE_LABELS

    return [cell for cell in cells(book) if cell.data_type == "f" and not is_own(cell)]


def rule_for(sheet, coordinate):
    (rule,) = (rule for rule in sheet.data_validations.dataValidation if coordinate in rule.sqref)
    return rule


def rows_of(sheet):
    return {cell.value: cell.row for cell in sheet["A"]}


@pytest.mark.full_room
def test_the_blank_workbook_guides_every_field(cli):
    assert cli("new", "fleet.xlsx").status == 0
    book = load_workbook("fleet.xlsx")
    sheet, rows = book["Ships"], rows_of(book["Ships"])
    assert (sheet.freeze_panes, sheet.cell(rows["Count"], 4).value) == ("C6", 0)
    assert "8" in rule_for(sheet, f"F{rows['Configuration']}").formula1.strip('"').split(",")
    for field in SHIPS:
        rule = rule_for(sheet, f"F{rows[field.label]}")
        assert field.help in rule.prompt and (rule.type in ("list", "custom") or not field.choices)
    assert {sheet.cell(rows[label], 6).number_format for label in ("Class", "Type", "Computer")} == {"@"}
    assert "tech level 13" in book["Tables"]["A1"].value
    assert not typed_formulas(book)


def test_every_choice_in_a_drop_down_list_can_be_read():
    from tcs.workbook.cell_numbers import Context

    for field in SHIPS:
        read = [field.read(choice, Context()) for choice in field.choices]
        assert len(set(read)) == len(field.choices)


@pytest.mark.parametrize("scenario", ["1981", "1982", "dundracon", "billion"])
def test_the_worked_class_is_a_legal_fleet_once_it_has_a_count(cli, scenario):
    cli("new", "fleet.xlsx", "--scenario", scenario)
    book = load_workbook("fleet.xlsx")
    book["Ships"].cell(rows_of(book["Ships"])["Count"], 4, 1)
    book.save("fleet.xlsx")
    verdict = tcs.check("fleet.xlsx")
    assert (verdict.scenario.name, verdict.findings, verdict.notes) == (scenario, (), ())


def test_a_new_workbook_can_start_from_a_sample(cli):
    cli("new", "mine.xlsx", "--from", "eurisko")
    assert tcs.read("mine.xlsx").fleet.fingerprint == samples.read("eurisko").fleet.fingerprint


def test_the_damage_sheet_has_only_what_the_fleet_needs(cli, fleet_file):
    cli("damage", fleet_file([bare(Class="=Fury", Count=2)]), "-o", "after.xlsx")
    book = load_workbook("after.xlsx")
    sheet = book["Damage"]
    header, *rows = sheet.iter_rows(values_only=True)
    assert [name for name in header if not name.startswith("=")] == [
        *("Ship", "Status", "Power plant now", "Fuel lost %", "Jump now", "Maneuver now", "Computer now"),
        *("Crew lost", "Bridges lost", "Laser batteries lost"),
        *("Fire control out", "Silenced", "In safe area"),
    ]
    assert [(row[0], set(row[3:])) for row in rows] == [("=Fury 1", {None}), ("=Fury 2", {None})]
    maneuver = rule_for(sheet, "H3")
    assert (maneuver.formula1, maneuver.showErrorMessage) == ('"2,1,0,destroyed"', True)
    assert maneuver.prompt.startswith("Built with 2.")
    assert not typed_formulas(book)
    assert tcs.score("after.xlsx").lost_percent == (0,)


def test_an_annotated_copy_can_be_mended_and_checked_again(cli, fleet_file):
    file = fleet_file(lantern(Cairn={"Missile batteries": 12}))
    before = file.read_bytes()
    assert cli("check", file, "--annotate", "marked.xlsx").status == 1
    book = load_workbook("marked.xlsx")
    (marked,) = (cell for cell in cells(book) if cell.comment)
    assert (marked.coordinate, marked.fill.fgColor.rgb[2:]) == ("C27", "F8C9C4")
    assert "use 10 batteries" in marked.comment.text
    computed = {row[0]: row[2] for row in book["Computed"].iter_rows(values_only=True)}
    assert (computed["Tons left"], computed["Hardpoints left"], computed["Energy left, EP"]) == (632, 10, 525)
    marked.value = 10
    book.save("marked.xlsx")
    assert cli("check", "marked.xlsx", "--annotate", "again.xlsx").status == 0
    assert not [cell for cell in cells(load_workbook("again.xlsx")) if cell.comment]
    assert file.read_bytes() == before


def test_a_workbook_that_cannot_be_read_is_annotated_too(cli, fleet_file):
    assert cli("check", fleet_file([bare(Tons="big")]), "--annotate", "marked.xlsx").status == 2
    assert "is not a number" in load_workbook("marked.xlsx")["Ships"]["B3"].comment.text


@pytest.mark.slow
@pytest.mark.full_room
def test_the_samples_are_what_their_script_builds(tmp_path):
    runpy.run_path(str(SAMPLES / "build.py"))["main"](tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(path.name for path in SAMPLES.glob("*.xlsx"))
    for path in tmp_path.iterdir():
        built, kept = (cells(load_workbook(folder / path.name)) for folder in (tmp_path, SAMPLES))
        assert [cell.value for cell in built] == [cell.value for cell in kept]


@pytest.mark.parametrize("name", ["granite", "rapier", "billion"])
def test_the_legal_samples_spend_their_budget(name):
    verdict = samples.read(name).verdict()
    assert (verdict.findings, verdict.notes) == ((), ())
    assert verdict.cost_mcr * 100 > 95 * verdict.scenario.budget_mcr


@pytest.mark.parametrize(
    "others",
    [
        {},
        {"Fleet": [["Name", None], ["Player", "=Me"]]},
        {"Fleet": [["Player", "Scenario"], ["=Me", "1982"]]},
        {"Fleet": [["My notes"]]},
    ],
)
@pytest.mark.parametrize("ships_sheet", ["Ships", "FLEET "])
@pytest.mark.slow
def test_a_fleet_named_by_its_file_keeps_its_name_in_copies(cli, tmp_path, others, ships_sheet):
    write_sheets(tmp_path / "Red Fleet.xlsx", {**others, ships_sheet: ship_rows(lantern())})
    cli("damage", "Red Fleet.xlsx", "-o", "after.xlsx")
    cli("check", "Red Fleet.xlsx", "--annotate", "marked.xlsx")
    fleets = cli("check", "Red Fleet.xlsx", "after.xlsx", "marked.xlsx", "--json").json["fleets"]
    assert [(fleet["name"], fleet["player"]) for fleet in fleets] == [("Red Fleet", fleets[0]["player"])] * 3
