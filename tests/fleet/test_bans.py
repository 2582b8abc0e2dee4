"""An organiser's bans, caps and house rules."""

import pytest

import tcs
from tcs.fleet import scenario_file
from tcs.fleet.ban_rules import bannable
from tcs.fleet.scenario import BANS, DEFAULT
from tcs.workbook import samples
from tcs.workbook.entry import entry_from_bytes
from tcs.workbook.new_workbook import fleet_workbook
from tests.support import SAMPLES

STRICT = {
    "design.banned": ("drop tanks", "spinal meson"),
    "design.min_tons": 100,
    "design.max_tons": 18_000,
    "design.max_armor": 0,
    "max_hulls": 50,
    "house_rules": '=No "jokers".\nBring your own dice.',
}


def banned(name, **values):
    scenario = scenario_file.from_values({key.replace("__", "."): value for key, value in values.items()}, "club")
    found = samples.read(name).verdict(scenario).findings
    return {(each.class_name, each.label) for each in found if each.code == "banned" and each.severity == "error"}


def test_each_ban_and_cap_names_the_class_and_the_cell():
    assert banned("granite", design__banned=["Drop tank"]) == {
        (name, "Drop tanks") for name in ("Tor", "Menhir", "Dolmen")
    }
    assert banned("granite", design__banned=["spinal meson"]) == set()
    assert banned("granite", design__banned=["spinal particle"]) == {("Tor", "Spinal mount")}
    assert banned("granite", design__banned="buffered planetoids") == {("Menhir", "Configuration")}
    assert banned("granite", design__max_armor=16) == {("Menhir", "Armor added")}
    assert banned("granite", design__max_tons=15_000) == {("Tor", "Tons"), ("Dolmen", "Tons")}
    assert banned("granite", design__min_tons=11_001) == {("Menhir", "Tons")}
    assert (banned("granite", max_hulls=91), banned("granite", max_hulls=90)) == (set(), {(None, None)})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[design]\nbanned = ["lazers"]', 'Use a list of any of "drop tanks"'),
        ("max_hulls = 0", '1 or more, or "no limit"'),
        ("[design]\nmin_tons = 500\nmax_tons = 400", "no hull could be legal"),
        ("house_rules = 3", "Use text"),
    ],
)
def test_a_bad_restriction_is_refused(text, words):
    with pytest.raises(tcs.InputError) as refusal:
        scenario_file.parse(text, "club")
    assert words in str(refusal.value)


def test_they_survive_the_file_the_store_and_the_rules_sheet():
    scenario = scenario_file.from_values(STRICT, "club")
    assert scenario_file.parse(scenario_file.to_toml(scenario), "") == scenario != DEFAULT
    assert scenario_file.from_json(scenario_file.to_json(scenario), "") == scenario
    designs = [ship.design for ship in samples.read("billion").fleet.classes]
    entry = entry_from_bytes(fleet_workbook(designs, {"Scenario": "club"}, scenario).to_bytes(), "a")
    assert (entry.scenario(), entry.scenario().name) == (scenario, "club")


@pytest.mark.parametrize("name", ["eurisko", "rapier"])
def test_the_workbook_marks_the_cells_that_tcs_does(name):
    from io import BytesIO

    from openpyxl import load_workbook

    designs = [ship.design for ship in samples.read(name).fleet.classes]
    for bans in (BANS[::2], BANS[1::2]):
        scenario = scenario_file.from_values(STRICT | {"design.banned": bans, "design.max_armor": 12}, "club")
        data = fleet_workbook(designs, {"Scenario": "club"}, scenario).to_bytes()
        book = load_workbook(BytesIO(data), data_only=True)
        rows = {row[0]: row for row in book["Ships"].iter_rows(values_only=True)}
        for design, words in zip(designs, rows["# Look at"][3:], strict=False):
            if "plain value" not in words:
                marked = {part.partition(":")[0].strip() for part in words.split(".") if "banned" in part}
                assert marked == {label for ban, label in bannable(design) if ban in bans}
                assert ("Tons: the most is 18000" in words) == (design.tons > 18_000)
        assert name == "eurisko" or "46 over the limit" in str(list(book["Summary"].values))


def test_check_refuses_a_banned_fleet_and_its_cure_clears_the_cell(cli, rules):
    ran = cli("check", SAMPLES / "granite.xlsx", "--scenario", rules(**{"design.banned": ["spinal mounts"]}), "--json")
    (finding,) = [each for each in ran.json["fleets"][0]["findings"] if each["code"] == "banned"]
    assert (ran.status, [edit["value"] for edit in finding["edits"]]) == (1, [None])
