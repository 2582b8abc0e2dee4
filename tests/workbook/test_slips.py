"""What people type that is near to something else."""

import pytest

import tcs
from tcs.fleet.weapon_tables import Weapon
from tcs.workbook.usp_text import read_text
from tests.support import bare, problems, record_rows, write_sheets

CAIRN = "Cairn BM-K933572-J92200-00007-0 12,000 tons\n"


@pytest.mark.parametrize(
    ("typed", "missiles"), [("1 10", 10), ("1 20", 20), ("1A", 10), ("010000 0000A", 10), ("0 1 0 30", 30)]
)
def test_a_battery_count_keeps_its_zero(typed, missiles):
    assert read_text(f"{CAIRN}Batteries {typed}").profiles[0].batteries == {Weapon.SAND: 1, Weapon.MISSILE: missiles}


def test_a_ship_with_an_odd_type_code_never_joins_the_one_above():
    cairn, scout = read_text(f"{CAIRN}\nSuleiman S-12222R1-000000-00000-0 100 tons\nFuel=40").profiles
    assert ("Fuel" in cairn.stated, scout.name, scout.usp[:4], scout.stated["Fuel"]) == (False, "Suleiman", "SX-1", 40)
    assert read_text(f"{CAIRN}Suleiman SCTX-12222R1-000000-00000-0").refused[0].cell == "line 2"


@pytest.mark.parametrize(
    ("numbers", "others", "hulls"), [((1, 2, 3), {}, 3), ((1, 2, 3), {"Count": 5}, 15), ((4, 2, 3), {}, 9)]
)
def test_row_numbers_are_not_counts(tmp_path, numbers, others, hulls):
    rows = record_rows([{"No.": n} | bare(Class=f"C{n}x") | others for n in numbers], key="No.")
    verdict = tcs.check(write_sheets(tmp_path / "f.xlsx", {"Ships": rows}))
    assert (verdict.fleet.hulls, "No." in "".join(verdict.notes)) == (hulls, hulls != 9)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"Armr added": 3}, 'Did you mean "Armor added"'),
        ({"Armor added": "x"}, "is not a number"),
        ({"Tech level": "13 (C)"}, "Use 7 to 15"),
        ({"Spares": "computer"}, "with its rating. Give each"),
    ],
)
def test_the_message_points_the_right_way(fleet_file, cells, words):
    assert words in problems(tcs.read, fleet_file([bare() | cells]))[0][1]


def test_a_tech_level_given_both_ways(built):
    assert built(bare(Tech_level="13 (D)")).design.tech_level == 13


def test_the_paper_records_marks_can_be_typed_as_they_stand(fleet_file):
    ship = bare(Count=4, Missile_mount="triple turret", Missile_count=1)
    rows = [{"Ship": f"Skiff {n}", "Status": mark} for n, mark in enumerate("AVL", 1)]
    damage = tcs.score(fleet_file([ship], [*rows, {"Ship": "Skiff 4", "Missile turns left": 3}])).sides[0].damage
    assert [(d.status, d.missile_turns_used) for d in damage.values()] == [
        ("abandoned", 0),
        ("vaporized", 0),
        ("no life support", 0),
        (None, 7),
    ]
