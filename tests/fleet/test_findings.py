"""Each test compares the whole report, so a stray finding fails."""

import pytest

import tcs
from tcs.fleet.findings import RULES
from tests.support import bare, case, lantern

UNARMED = {"Laser_mount": None, "Laser_count": None}
MISSILES = {"Missile_mount": "triple turret", "Missile_count": 2}
GIG = {"Class": "Gig", "Tons": 50, "Jump": 0, "Maneuver": 3, "Power_plant": 9}
NO_JUMP = {"jump": 0, "refuelling": "none"}
OLD = {"extends": "1981", "tech_level": 13}

# The cells, the scenario, and each finding's severity, code and label.
CASES = [
    ({}, {}, []),
    ({"Spares": "computer 3, jump 1, bridge"}, {}, []),
    ({"Spares": "meson screen 3, nuclear damper 3"}, {}, ["error spares Spares"]),
    ({"Spares": "computer 4"}, {}, ["error spares Spares"]),
    ({"Spares": "power plant 3.01"}, {}, ["error spares Spares"]),
    ({"Spares": "maneuver 3"}, {}, ["error spares Spares"]),
    ({"Capacitors": 20}, {}, ["warning other-cost"]),
    ({"Capacitors": 20, "Black_globe": 1, "Tech_level": 15}, {"tech_level": 15}, []),
    (MISSILES, {}, ["warning magazine Magazine"]),
    (MISSILES, {"turn_limit": 10}, []),
    (MISSILES, {"design": {"magazines": False}}, []),
    (MISSILES | {"Magazine": 4}, {}, []),
    (MISSILES | {"Magazine": 4}, {"extends": "dundracon"}, ["warning magazine Magazine"]),
    (MISSILES, {"design": {"min_missile_turns": 11}}, ["error magazine Magazine"]),
    ({"Magazine": 1}, {}, ["warning magazine Magazine"]),
    ({"Laser_count": 3, "Laser_batteries": 1}, {}, ["warning battery-turrets Laser count"]),
    ({"Laser_count": 3, "Laser_batteries": 2}, {}, ["error battery-turrets Laser batteries"]),
    ({"Laser_count": 3, "Laser_batteries": 2}, {"design": {"whole_turret_batteries": False}}, []),
    ({"Mixed_turret": "sand, sand"}, {}, ["error battery-turrets Mixed turret"]),
    ({"Mixed_turret": "sand, sand"}, {"design": {"mixed_turrets": True}}, []),
    ({"Mixed_turret": "beam, sand"}, OLD, ["error weapon-mount Mixed turret"]),
    ({"Mixed_turret": "4 sand"}, OLD, ["error weapon-mount Mixed turret"]),
    ({"Mixed_turret": "sand, missile", "Tons": 1100}, OLD, ["error weapon-mount Mixed turret"]),
    ({"Energy_mount": "triple fusion turret", "Energy_count": 1}, {}, ["error weapon-mount Energy mount"]),
    ({"Crew": 100, "Tons": 10000, "Computer": 4}, {}, []),
    ({"Crew": 57, "Tons": 10000, "Computer": 4}, {}, ["warning crew Crew"]),
    ({"Crew": 56, "Tons": 10000, "Computer": 4}, {}, ["error crew Crew"]),
    ({"Frozen_watch": "yes", "Low_berths": 4}, {}, ["error quarters Low berths"]),
    ({"Frozen_watch": "yes", "Low_berths": 5}, {}, []),
    ({"Cargo": 471}, {}, []),
    ({"Cargo": 475}, {}, ["error tonnage Tons"]),
    ({"Armor_added": 14}, {}, ["error tech-level Armor added"]),
    ({"Tech_level": 11}, {}, ["error tech-level Jump"]),
    ({"Spares": "computer 8"}, {}, ["error spares Spares", "error tech-level Spares"]),
    ({"Black_globe": 5, "Tech_level": 15}, {"tech_level": 15}, ["error tech-level Black globe"]),
    ({"Maneuver": "Z", "Power_plant": 6}, OLD, ["warning tech-level Maneuver"]),
    ({"Maneuver": "K"}, OLD, []),
    ({"Maneuver": "K"}, {}, ["error drive-limit Maneuver"]),
    ({"Maneuver": "A"}, OLD, ["error drive-limit Maneuver"]),
    ({"Jump_drive_percent": 4.5}, {}, ["error drive-limit Jump drive %"]),
    (GIG | {"Jump": 1}, NO_JUMP, ["error drive-limit Jump"]),
    (GIG, NO_JUMP, []),
    (GIG | {"Computer": "3fib"}, NO_JUMP, ["error computer Computer"]),
    (GIG | {"Computer": None}, NO_JUMP, ["error computer Computer"]),
    (GIG | {"Configuration": 8, "Scoops": None}, NO_JUMP, ["error configuration Configuration"]),
    (GIG | {"Configuration": 8, "Scoops": None}, NO_JUMP | {"design": {"planetoid_small_craft": True}}, []),
    ({"Computer": "2bis"}, {}, []),
    ({"Computer": "2"}, {}, ["error computer Computer"]),
    (
        {"Configuration": 7, "Scoops": None, "Armor_added": 1},
        {"refuelling": "none"},
        ["error configuration Armor added"],
    ),
    ({"Configuration": 5}, {}, []),
    ({"Configuration": 5}, {"refuelling": "ocean"}, ["error refuelling"]),
    ({"Jump": 2}, {}, ["error jump Jump"]),
    ({"Fuel": 329}, {}, ["error jump Fuel"]),
    ({"Maneuver": 0}, {}, ["error maneuver Maneuver"]),
    ({"Maneuver": 1, "Drop_tanks": 300}, {"design": {"tugs": False}}, ["error maneuver Maneuver"]),
    ({"Drop_tanks": 300}, {}, ["error tugs"]),
    ({"Drop_tanks": 300, "Role": "tug"}, {}, ["warning tugs"]),
    ({"Drop_tanks": 1400, "Role": "tug"}, NO_JUMP, ["error tugs", "warning tugs"]),
    ({"Drop_tanks": 1400, "Role": "tug"}, NO_JUMP | {"design": {"tow": "drive-table"}}, ["warning tugs"]),
    ({"Jump": 5, "Power_plant": 5, "Computer": 4, "Drop_tanks": 500}, OLD, []),
    ({"Jump": 5, "Power_plant": 5, "Computer": 5}, OLD, ["error tech-level Jump"]),
    ({"Other_cost": 5}, {}, []),
    ({"Other_cost": 6}, {}, ["warning other-cost"]),
    (UNARMED | {"Sand_mount": "triple turret", "Sand_count": 1}, {}, ["warning unarmed"]),
    ({"Claimed_cost": 524.75, "Claimed_agility": 2, "Claimed_USP": "xx a132332 000000 40000 0"}, {}, []),
    ({"Claimed_cost": 524.751}, {}, ["warning claim Claimed cost"]),
    ({"Claimed_agility": 0}, {}, ["warning claim Claimed agility"]),
    ({"Claimed_USP": "XX-A132332-100000-40000-0"}, {}, ["warning claim Claimed USP"]),
    ({"Claimed_missile_turns": 3}, {}, ["warning claim Claimed missile turns"]),
    ({"Agility_wanted": 2}, {}, []),
    ({"Agility_wanted": 3}, {}, ["warning auto Agility wanted"]),
    ({"Agility_wanted": 3, "Power_plant": "auto"}, {}, ["error auto Agility wanted"]),
    ({"Count": 2}, {"extends": "billion"}, []),
    ({"Count": 11}, {"extends": "billion"}, ["error budget", "error pilots"]),
]


def flattened(verdict):
    return [" ".join(filter(None, (f.severity, f.code, f.label))) for f in verdict.findings]


@pytest.mark.parametrize(("cells", "scenario", "expected"), CASES, ids=str)
def test_the_whole_report(fleet_file, rules, cells, scenario, expected):
    verdict = tcs.check(fleet_file([bare(**cells)]), scenario=rules(**scenario))
    assert flattened(verdict) == expected
    assert verdict.legal == (not any(line.startswith("error") for line in expected))


def test_a_tug_with_a_spinal_mount_is_pointed_out(fleet_file):
    verdict = tcs.check(fleet_file(lantern(Pike={"Role": "tug"})))
    assert flattened(verdict) == ["warning tugs Spinal mount"]


def test_a_parked_class_is_shown_and_not_judged(fleet_file):
    verdict = tcs.check(fleet_file([bare(), bare(Class="Folly", Count=0, Robots=9, Tech_level=15)]))
    assert (flattened(verdict), verdict.pilots) == ([], 2)
    assert [ship["name"] for ship in verdict.as_json()["classes"]] == ["Skiff", "Folly"]


def test_a_finding_gives_the_class_the_cell_the_rule_and_the_cure(fleet_file):
    (finding,) = tcs.check(fleet_file(lantern(Cairn={"Missile batteries": 12}))).findings
    assert str(finding) == (
        "Cairn, Ships!C27: 100 missile turrets do not divide into 12 batteries (1982 rule 6B). "
        "Fit 96 turrets, or use 10 batteries (factor 7) (costs 2 missile batteries)."
    )


def test_a_plant_typed_as_its_usp_letter_is_explained(fleet_file):
    (finding,) = tcs.check(fleet_file(lantern(Dirk={"Power plant": "G"}))).findings
    assert "For plant 16 type 16, not G" in finding.fix


def test_every_code_has_a_case():
    tested = {line.split()[1] for _, _, lines in CASES for line in lines}
    tested |= {code for worked in case("legality")["cases"] for code in worked["errors"]}
    tested_elsewhere = {"input", "file-format", "damage-sheet", "hit-log", "orders", "banned"}
    assert tested == set(RULES) - tested_elsewhere


@pytest.mark.parametrize(
    ("cells", "design", "lacks"),
    [
        ({"Crew": 10, "Staterooms": 5}, {}, None),
        ({"Crew": 10, "Staterooms": 4.5}, {}, "It has 4.5 staterooms, and the 10 aboard need 5"),
        ({"Crew": 10, "Staterooms": 5}, {"single_stateroom": True}, "It has 5 staterooms, and the 10 aboard need 5.5"),
        ({"Tons": 1_001, "Crew": 20, "Staterooms": 10}, {}, "It has 10 staterooms, and the 20 aboard need 12"),
        ({"Tons": 50, "Troops": 2, "Couches": 1}, {}, "It has 1 couch, and the 3 aboard need 3"),
        ({"Tons": 50, "Troops": 2, "Couches": 1, "Bridge": "yes"}, {}, None),
    ],
)
def test_the_quarters_that_the_errata_ask_for(fleet_file, rules, cells, design, lacks):
    verdict = tcs.check(fleet_file([bare() | cells]), scenario=rules(design=design))
    said = [finding.message.partition(" (")[0] for finding in verdict.findings if finding.code == "quarters"]
    assert said == ([lacks] if lacks else [])
