"""A solved figure is legal, and one step less is not."""

from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

import tcs
from tcs.fleet.fleet import assemble
from tcs.fleet.scenario import PRESETS
from tcs.fleet.sizing import Fitter, sized
from tcs.fleet.verdict import Verdict
from tcs.workbook.new_workbook import designs_from_cells
from tests.support import bare

AUTO = dict.fromkeys(("Tons", "Power plant", "Magazine"), "auto")
TUG = bare(Class="Mule", Role="tug", Count="auto", Tons=20_000, Maneuver=6, Power_plant=6, Computer=4)


@st.composite
def wishes(draw):
    agility, mount = draw(st.integers(0, 4)), draw(st.sampled_from(["triple turret", "50-ton bay"]))
    cells = bare(Maneuver=max(1, agility), Computer="6", Tech_level=12, Laser_count=draw(st.integers(1, 30))) | AUTO
    return cells | {
        "Agility wanted": agility,
        "Armor added": draw(st.integers(0, 6)),
        "Configuration": draw(st.sampled_from([1, 4, 6])),
        "Drop tanks": draw(st.sampled_from([None, "auto"])),
        "Meson screen": draw(st.integers(0, 1)),
        "Missile mount": mount,
        "Missile count": draw(st.integers(1, 40)),
        "Spinal mount": draw(st.sampled_from([None, None, "meson C"])),
        "Frozen watch": draw(st.sampled_from([None, "yes"])),
    }


def solved(classes, scenario):
    return sized(assemble("Wishes", designs_from_cells(classes)), scenario)


def faults(designs, scenario):
    """The codes of the errors, and of any warning that a wish or the turn limit is not met."""
    findings = Verdict(assemble("Fleet", designs), scenario).audit.findings
    return {each.code for each in findings if each.severity == "error" or each.code in ("auto", "magazine")}


@settings(max_examples=60)
@given(wishes(), st.sampled_from(["1982", "1981"]))
def test_a_solved_class_is_legal_and_one_step_less_is_not(cells, name):
    scenario = PRESETS[name]
    fleet, unmet = solved([cells], scenario)
    assume(not unmet)
    (ship,) = fleet.classes
    design, about_fleet = ship.design, {"tugs", "budget", "maneuver", "jump"} if ship.design.drop_tanks else {"budget"}
    before = faults([design], scenario)
    assert before <= about_fleet
    assert ship.agility >= cells["Agility wanted"]

    plant_step = Fraction(1, 100) if scenario.design.fractional_power else 1
    steps = {"Power plant": plant_step, "Magazine": Fraction(1, 10)}
    steps |= {"Drop tanks": Fraction(1, 10)} if "jump" not in before else {}
    for label in (label for label in steps if design.value(label) > steps[label]):
        less = design.edited({label: design.value(label) - steps[label]})
        assert faults([less], scenario) > before or (label == "Power plant" and design.drop_tanks), label
    # A ton less, with the plant and the tanks solved afresh for that.
    smaller = Fitter(design, (), scenario).at(design.tons - 1).design
    assert faults([smaller], scenario) & {"tonnage", "hardpoints"}


@given(wishes(), st.integers(20, 200), st.integers(100_000, 1_000_000))
def test_auto_counts_fill_the_fleet_with_as_few_tugs_as_will_tow(cells, pilots, budget):
    scenario = PRESETS["1982"].changed({"pilots": pilots, "budget_mcr": budget})
    fleet, unmet = solved([cells | {"Count": "auto", "Drop tanks": "auto", "Jump drive %": 5}, TUG], scenario)
    assume(not unmet)
    warship, tug = (ship.design for ship in fleet.classes)
    assert faults([warship, tug], scenario) == set()
    assert "tugs" in faults([warship, tug.edited({"Count": tug.count - 1})], scenario)
    for tugs in (tug.count, tug.count + 1):
        more = [warship.edited({"Count": warship.count + 1}), tug.edited({"Count": tugs})]
        assert faults(more, scenario) & {"budget", "pilots", "tugs"}


def test_riders_fill_their_berths_and_the_tender_is_sized_round_them(fleet_file):
    rider = bare(Class="Dart", Count="auto", Jump=0, Scoops=None, Laser_count=10) | AUTO
    tender = bare(Class="Ark", Count=2, Carries="3 Dart", Computer=4) | AUTO
    report = tcs.check(fleet_file([tender, rider])).as_json()
    ark, dart = report["classes"]
    assert (report["legal"], dart["count"], dart["tons"]) == (True, 6, 1_000)
    assert ark["tons"] > 3_000
    assert 0 <= ark["cargo_tons"] < 1


@pytest.mark.parametrize(
    ("cells", "label", "words"),
    [
        ({"Agility wanted": 5}, "Agility wanted", "No plant gives agility 5 with maneuver 2"),
        ({"Agility wanted": 6, "Maneuver": 6, "Armor added": 12, "Meson screen": 3}, "Agility wanted", "agility 5"),
        ({"Configuration": 9, "Armor added": 13, "Scoops": None}, "Tons", "of any hull"),
        ({"Count": "auto", "Laser count": 90_000, "Computer": 7}, "Count", "Not one hull fits within the budget"),
    ],
)
def test_a_wish_that_cannot_be_met_is_named(fleet_file, cells, label, words):
    verdict = tcs.check(fleet_file([bare() | AUTO | cells]))
    assert not verdict.legal
    assert [each.label for each in verdict.findings if each.code == "auto" and words in str(each)] == [label]


def test_a_solved_fleet_is_the_same_as_one_typed_in_and_its_copies_never_shift(cli, fleet_file, rules):
    wished = fleet_file([bare(Count="auto", Agility_wanted=2, Laser_count=7) | AUTO])
    (report,) = cli("check", wished, "--json").json["fleets"]
    (ship,) = report["classes"]
    assert (ship["count"], ship["tons"], ship["power_plant"], ship["agility"]) == (100, 700, 5.15, 2)
    assert "Skiff: auto gives Count 100, Tons 700, Power plant 5.15 and Magazine 0." in cli("check", wished).out
    typed = fleet_file([bare(Count=100, Tons=700, Power_plant=5.15, Laser_count=7)])
    assert tcs.check(typed).as_json()["fingerprint"] == report["fingerprint"]

    cli("damage", wished, "-o", "copy.xlsx")
    assert "auto" not in [cell for row in load_workbook("copy.xlsx")["Ships"].values for cell in row]
    few_pilots = rules(pilots=50)
    counts = [tcs.check(file, scenario=few_pilots).as_json()["classes"][0]["count"] for file in (wished, "copy.xlsx")]
    assert counts == [25, 100]


def test_an_entry_keeps_its_figures_when_the_event_changes_its_rules(cli, fleet_file, rules):
    cli("event", "new", "open.tcs", "--scenario", rules(pilots=50))
    assert "Count 25" in cli("event", "enter", "open.tcs", fleet_file([bare(Count="auto")], Player="North")).out
    cli("event", "set", "open.tcs", "--scenario", "1982")
    assert "25 hulls" in cli("event", "entries", "open.tcs", "North").out


@pytest.mark.parametrize("pilots", range(14, 24))
def test_no_tender_is_bought_to_carry_nothing(pilots):
    rider = bare(Class="Dart", Count="auto", Jump=0, Scoops=None, Laser_count=10) | AUTO
    tender = bare(Class="Ark", Count="auto", Carries="3 Dart", Computer=4, Laser_mount=None, Laser_count=None) | AUTO
    dart, ark = solved([rider, tender], PRESETS["1982"].changed({"pilots": pilots})).fleet.ships
    assert 3 * (ark.count - 1) < dart.count <= 3 * ark.count
