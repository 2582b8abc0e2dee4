"""A referee sees everything that was not counted."""

import pytest

import tcs
from tests.support import bare, problems, record_rows, ship_rows, workbook

SHIPS = ship_rows([bare(Count=2)])
LOST = record_rows([{"Ship": "Skiff 1-2", "Status": "vaporized"}])
SCRATCH = record_rows([{"Ship": "Skiff 1", "Crew lost": 1}])
BLANK = [["Ship", "Status"], ["Skiff 1"], ["Skiff 2", "-"]]
LOG = [["Turn", "Ship", "Result"], [1, "Skiff 1", "Fuel-1"]]


@pytest.fixture
def book(tmp_path):
    def write(sheets, hidden=()):
        made = workbook({"Ships": SHIPS} | sheets)
        for name in hidden:
            made[name].sheet_state = "veryHidden"
        made.active = next(place for place, name in enumerate(made.sheetnames) if name not in hidden)
        made.save(tmp_path / "f.xlsx")
        return tmp_path / "f.xlsx"

    return write


@pytest.mark.parametrize(
    ("sheets", "hidden"),
    [
        ({"Damage": [], "Damage ": [["# tcs: one row a hull"], *LOST]}, ["Damage"]),
        ({"Damage": SCRATCH, "After": LOST}, ["Damage"]),
        ({"Damage": BLANK, "Damage (2)": LOST}, []),
        ({"Damage": [], "Tables": [["# tcs: tables"], *LOST]}, ["Tables"]),
        ({"Damage": BLANK, "Copy of damage": [["Ship", "Maneuver"], ["Skiff 1", 0]]}, []),
        ({"Hits": LOG[:1], "Hits (2)": LOG}, []),
        ({"Ships": SHIPS, "Mine": ship_rows([bare(Count=9)])}, ["Ships"]),
        ({"Fleet": [["Scenario", "1981"]], "About": [["Name", "X"], ["Scenario", "1982"]]}, ["Fleet"]),
    ],
    ids=str,
)
def test_a_hidden_or_empty_sheet_never_wins_over_a_look_alike(book, sheets, hidden):
    ((_, words),) = problems(tcs.score, book(sheets, hidden))
    assert [name for name in sheets if f'"{name}"' not in words] == []


@pytest.mark.parametrize("sheets", [{"Damage": SCRATCH, "Damage (2)": LOST}, {"Hits": LOG, "Log": [*LOG, LOG[1]]}])
def test_two_visible_sheets_that_differ_are_refused_by_whatever_reads_damage(book, cli, sheets):
    (first, second), path = sheets, book(sheets)
    for command in (["score"], ["status"], ["print"], ["odds", path], ["fight", path], ["game", "new", "g", path]):
        ran = cli(*command, path)
        assert (ran.status, ran.out) == (2, "") and f'"{first}" and "{second}" differ' in ran.err


@pytest.mark.parametrize("headings", [["Ship", "Reslt"], ["Shp", "Result"]])
def test_a_misspelt_heading_does_not_hide_a_sheet_of_hits(book, headings):
    assert problems(tcs.score, book({"Damage": BLANK, "Hit log": [headings, ["Skiff 1", "Fuel-1"]]}))


@pytest.mark.parametrize(("other", "hidden"), [(SCRATCH, []), (BLANK, []), (LOST, ["Old"])])
def test_a_like_empty_or_hidden_look_alike_gets_only_a_note(book, other, hidden):
    (side,) = tcs.score(book({"Damage": SCRATCH, "Old": other}, hidden)).sides
    assert not side.warnings and side.notes == (f'Ignored the sheet "Old"{" (hidden)" if hidden else ""}.',)


def test_a_fresh_damage_workbook_has_no_look_alike_left(book, cli):
    cli("damage", book({"Damage": [], "Damage (2)": LOST, "Log": LOG}), "-o", "fresh.xlsx")
    (side,) = tcs.score("fresh.xlsx").sides
    assert (side.damage, side.notes) == ({}, ())


def test_damage_typed_in_a_grey_column_of_the_last_release_is_refused(book):
    ((cell, words),) = problems(
        tcs.score, book({"Damage": [["Ship", "Status", "# built", "Maneuver now"], ["Skiff 1", None, 0]]})
    )
    assert (cell, "Move it to the next column" in words) == ("Damage!C2", True)


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Noteworthy", "Noteworthy 3"), ("Noteworthy", "Notewrthy 1"), ("Comment", "Comment"), ("#1 Gun", "#1 Gun 9")],
)
def test_a_slip_in_a_class_named_like_a_note_is_refused(fleet_file, name, typed):
    ships = [bare(Class=name, Count=2)]
    assert problems(tcs.score, fleet_file(ships, [{"Ship": typed, "Status": "v"}]))[0][0] == "Damage!A2"
    assert problems(tcs.score, fleet_file(ships, None, [{"Ship": typed, "Result": "Fuel-1"}]))[0][0] == "Hits!A2"
    rows = [{"Ship": f"{name} 1-2", "Status": "v"}, {"Ship": "Note: signed by both"}]
    assert tcs.score(fleet_file(ships, rows)).lost_percent == (100,)


@pytest.mark.parametrize("names", [["Armor"], ["Status"], ["Armor", "Computer", "Jump", "Fate"], ["Turn", "Target"]])
@pytest.mark.parametrize("turned", [False, True])
def test_a_class_may_be_named_like_a_label(tmp_path, names, turned):
    ships = ship_rows([bare(Class=name) for name in names])
    for name, rows in (
        ("Damage", [["Ship", "Status"], *([name, "vaporized"] for name in names)]),
        ("Hits", [["Ship", "Result"], *([name, "Critical: vaporized"] for name in names)]),
    ):
        workbook({"Ships": ships, name: list(zip(*rows, strict=True)) if turned else rows}).save(tmp_path / "f.xlsx")
        assert tcs.score(tmp_path / "f.xlsx").lost_percent == (100,)
