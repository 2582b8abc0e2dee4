"""Sheets that players laid out for themselves."""

import pytest

import tcs
from tests.support import bare, problems, write_sheets

HEAD = ["Ship", "Qty", "TL", "Tons", "Config", "Armour", "Jump", "M-Drive", "PP", "Computer"]
HEAD += ["Missile bays (50t)", "Triple missile turrets", "Triple sand turrets", "Cost (MCr)", "Total"]
AJAX = ["Ajax", 2, 13, 30_000, 1, 4, 3, 4, 7, "7fib", 10, None, 20, 31_000, 62_000]
HECTOR = ["Hector", 4, 13, 5_000, 9, 10, 3, 1, 3, "7", None, 5, None, 4_000, 16_000]


@pytest.fixture
def own(tmp_path):
    def write(name="mine.xlsx", **renamed):
        rows = [["My fleet"], [], [renamed.get(each, each) for each in HEAD], AJAX, HECTOR, ["TOTAL", 6]]
        return write_sheets(tmp_path / name, {"Mine": rows})

    return write


@pytest.mark.parametrize(("heading", "armor"), [("Armor added", [4, 16]), ("Total armour", [4, 10])])
def test_a_row_for_each_ship(own, cli, heading, armor):
    verdict = tcs.check(file := own(Armour=heading))
    ajax, hector = verdict.fleet.classes
    assert [ajax.armor, hector.armor] == armor
    mounts = [[f"{each.mounts} {each.mount}" for each in ship.design.armament.values()] for ship in (ajax, hector)]
    assert list(map(sorted, mounts)) == [["10 50-ton bay", "20 triple turret"], ["5 triple turret"]]
    assert [each.cell for each in verdict.findings if each.code == "claim"] == ["Mine!N4", "Mine!N5"]
    for command in (["live"], ["damage"]):
        cli(*command, file, "-o", "copy.xlsx", "--force")
        assert tcs.read("copy.xlsx").fleet.fingerprint == verdict.fleet.fingerprint


def test_armor_on_a_planetoid_and_an_unknown_weapon_are_asked_about(own):
    ((cell, said),) = problems(tcs.read, own())
    assert cell == "Mine!F3" and '"Armor added" or "Total armor"' in said
    ((cell, said),) = problems(tcs.read, own(Armour="Armor added", **{"Triple sand turrets": "Sand"}))
    assert cell == "Mine!M3" and "more than one meaning" in said


def worksheet(*more):
    rows = [["Component", "Rating", "Tons", "MCr", "EP"], ["TL", 13], ["Hull", None, 1_000], ["Config", 1, None, 120]]
    rows += [["Jump", 3, 40, 160], ["Maneuver", 2, 50, 35], ["Power plant", 3, 60, 180, 30], ["Computer", 3, 3, 18, 1]]
    return [*rows, ["Bridge", None, 20, 5], ["Scoops", "yes"], *more]


def test_a_sheet_for_each_class(tmp_path, fleet_file, cli):
    sheets = {"Skiff": worksheet(["Triple laser turrets", 1, 1, 4], ["Total", None, 999, 500]), "Dull": worksheet()}
    verdict = tcs.check(file := write_sheets(tmp_path / "pages.xlsx", sheets))
    plain = fleet_file([bare(), bare(Class="Dull", Laser_mount=None, Laser_count=None)])
    assert verdict.fleet.fingerprint == tcs.read(plain).fleet.fingerprint
    claims = {each.cell: each.message for each in verdict.findings}
    assert (
        list(claims) == ["Skiff!B1", "Skiff!B11"] and "MCr4 for Laser mount, which comes to MCr3" in claims["Skiff!B11"]
    )
    assert cli("check", file, "--annotate", "marked.xlsx").status == 0
    assert tcs.read("marked.xlsx").fleet.fingerprint == verdict.fleet.fingerprint


@pytest.mark.parametrize("line", [["Meson screen", None, 45, 55], ["Big gun", None, 1_000, 800], ["Big gun", "E"]])
def test_a_worksheet_drops_nothing_that_was_paid_for(tmp_path, line):
    ((_, said),) = problems(tcs.read, write_sheets(tmp_path / "pages.xlsx", {"Skiff": worksheet(line)}))
    assert line[0] in said
