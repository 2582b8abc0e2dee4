"""Sheets as people lay them out. Tolerance never adds or drops a class silently."""

import pytest

import tcs
from tests.support import bare, lantern, problems, record_rows, ship_rows, workbook

ROWS = ship_rows(lantern())


@pytest.fixture
def read(tmp_path):
    def saved(sheets, dress=None):
        book = workbook(sheets)
        if dress:
            dress(book.worksheets[0])
        book.save(tmp_path / "fleet.xlsx")
        return tcs.read(tmp_path / "fleet.xlsx")

    return saved


def with_column(heading, cells):
    return [[*row, heading if n == 0 else cells.get(row[0])] for n, row in enumerate(ROWS)]


@pytest.mark.parametrize(
    ("sheets", "noted"),
    [
        ({"Ships": list(zip(*ROWS, strict=True))}, None),
        ({"Ships": ROWS[::-1]}, None),
        ({"Ships": [[*row[1:3], row[0], *row[3:]] for row in ROWS]}, None),
        ({"Ships": [[n, *row] for n, row in enumerate(ROWS, 1)]}, 'ignored column A ("1")'),
        ({"Ships": [["My fleet"], [], *ROWS]}, 'ignored row 1 ("My fleet")'),
        ({"Ships": [["My fleet", "v2"], [], *zip(*ROWS, strict=True)]}, None),
        ({"Ships": [cells for row in ROWS for cells in ([], [None, row[0], None, *row[1:]])]}, None),
        ({"Ships": with_column("Notes", {"Tons": "too big?", "Jump": 4})}, 'ignored column I ("Notes")'),
        ({"Ships": with_column(None, {"Tons": "check this"})}, 'ignored column I ("check this")'),
        ({"Ships": with_column("Total", {"Count": 73, "Tons": 107050})}, 'ignored column I ("Total")'),
        ({"Ships": [*ROWS, ["# cost", 1, 2], ["Notes", "fast"]]}, f'row {len(ROWS) + 2} ("Notes")'),
        ({"Scratch": [[1, 2]], "My designs": ROWS}, 'Ignored the sheet "Scratch"'),
        ({"Old": ship_rows([bare()]), "ships ": ROWS}, 'Ignored the sheet "Old"'),
        ({"Ships": [[f" {row[0].upper()} :".replace("ARMOR", "Armour"), *row[1:]] for row in ROWS]}, None),
    ],
)
def test_a_layout_reads_as_the_clean_one(read, sheets, noted):
    clean = [ship.design for ship in read({"Ships": ROWS}).fleet.classes]
    entry = read(sheets)
    assert [ship.design for ship in entry.fleet.classes] == clean
    assert noted is None or noted in " ".join(entry.notes())


@pytest.mark.parametrize(
    ("sheets", "cell", "said"),
    [
        ({"One": ROWS, "Two": ROWS}, None, "could each be the Ships sheet"),
        ({"Ships": with_column(None, {"Tons": 500})}, "Ships!I1", "has no name"),
        ({"Ships": with_column("Sketch", {"Jump": 3})}, "Ships!I4", "has no Tech level"),
        ({"Ships": [*ROWS, ["Misile count", 1]]}, f"Ships!A{len(ROWS) + 1}", 'Did you mean "Missile count"?'),
        ({"Ships": [*ROWS, [None, "triple turret"]]}, f"Ships!B{len(ROWS) + 1}", "has no label"),
        ({"Ships": [*ROWS, ["Qty", 1]]}, f"Ships!A{len(ROWS) + 1}", "Count is here and in row 3"),
        ({"Ships": [["Magazin", 5], *ROWS]}, "Ships!A1", 'Did you mean "Magazine"?'),
        ({"Ships": ship_rows([bare(), bare(Class="SKIFF")])}, "Ships!C1", "has the same name"),
        ({"Ships": ship_rows([bare(Count=0)])}, "Ships!B12", "has no hull"),
        ({"Ships": ROWS, "Fleet": [["Format", 2]]}, "Fleet!B1", "from a later tcs"),
        ({"Ships": ROWS, "Fleet": [["Name", "A"], ["Senario", 1981]]}, "Fleet!A2", 'Did you mean "Scenario"?'),
    ],
)
def test_a_layout_that_could_change_the_fleet_is_refused(read, sheets, cell, said):
    assert any(at == cell and said in words for at, words in problems(read, sheets))


def test_the_fleet_sheet_may_have_its_values_first(read):
    assert read({"Ships": ROWS, "Fleet": [["Red", "Name"], [1981, "Scenario"]]}).scenario().name == "1981"


def test_a_merged_value_is_shared_and_a_merged_count_is_refused(read):
    entry = read({"Ships": ROWS}, lambda sheet: sheet.merge_cells("B4:H4"))
    assert {ship.design.tech_level for ship in entry.fleet.classes} == {13}
    ((cell, said),) = problems(read, {"Ships": ROWS}, lambda sheet: sheet.merge_cells("B3:C3"))
    assert (cell, "for each or for all" in said) == ("Ships!B3", True)


def test_hidden_rows_and_columns_are_read_and_pointed_out(read):
    def hide(sheet):
        sheet.row_dimensions[7].hidden = sheet.column_dimensions["C"].hidden = True

    entry = read({"Ships": ROWS}, hide)
    assert entry.fleet.fingerprint == read({"Ships": ROWS}).fleet.fingerprint
    assert entry.notes() == ("Ships: read although hidden, row 7 (Armor added) and column C (Cairn).",)


def test_a_renamed_damage_sheet_is_found_by_its_content(read):
    entry = read({"Ships": ROWS, "Round 1": [["After the battle"], *record_rows([{"Ship": "Ox 2", "Crew lost": 3}])]})
    assert tcs.score(entry).lost_mcr == (3,)


def test_hulls_of_a_class_whose_name_ends_in_a_number(read):
    ships = [bare(Class="Mark", Count=3), bare(Class="Mark 2", Count=3)]
    damage = [{"Ship": "Mark 2", "Crew lost": 1}, {"Ship": "mark 2 1, 3", "Crew lost": 2}]
    found = tcs.score(read({"Ships": ship_rows(ships), "Damage": record_rows(damage)})).sides[0].damage
    assert {hull: lost.crew_lost for hull, lost in found.items()} == {
        ("Mark", 2): 1,
        ("Mark 2", 1): 2,
        ("Mark 2", 3): 2,
    }
