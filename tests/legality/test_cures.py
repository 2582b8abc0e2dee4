"""A cure's edits are made in the real workbook, which is then checked afresh."""

import pytest
from hypothesis import given, settings
from openpyxl import load_workbook

import tcs
from tests.strategies import fleets
from tests.support import SAMPLES, bare, lantern


def after_edits(file, finding, scenario=None):
    book = load_workbook(file)
    for cell, value in finding.edits:
        sheet, coordinate = cell.split("!")
        book[sheet][coordinate] = value
    book.save(cured := file.with_name("cured.xlsx"))
    return tcs.check(cured, scenario=scenario)


def errors(verdict):
    return {finding.identity for finding in verdict.audit.findings if finding.severity == "error"}


@settings(max_examples=25)
@given(ships=fleets())
def test_each_cure_removes_its_finding_and_owns_up_to_any_new_error(fleet_file, ships):
    file = fleet_file(ships)
    verdict = tcs.check(file)
    for finding in (finding for finding in verdict.findings if finding.edits):
        cured = after_edits(file, finding)
        assert finding.identity not in cured.audit.identities
        assert bool(errors(cured) - errors(verdict)) == ("; that " in finding.fix)


@pytest.mark.parametrize(
    ("changes", "scenario", "code", "fix"),
    [
        ({"Cairn": {"Magazine": 10}}, {}, "magazine", "Make the magazine 200 t for 30 turns."),
        ({"Ox": {"Count": 2}}, {}, "tugs", "Add 1 Ox."),
        ({"Ox": {"Role": None}}, {}, "tugs", "Make Ox a tug"),
        ({"Pike": {"Power plant": 5}}, {}, "energy", "Raise Power plant to 6.38."),
        ({"Cairn": {"Magazine": 1000}}, {}, "tonnage", "Cut Magazine to 836 t, or cut Armor added to 11."),
        ({"Cairn": {"Sand count": 30, "Sand batteries": 3}}, {}, "hardpoints", "Take out 10 missile turrets"),
        ({"Ox": {"Computer": "3fib"}}, {}, "computer", "Fit computer 4fib."),
        ({"Halberd": {"Staterooms": 10}}, {}, "quarters", "Raise Staterooms to 131.5."),
        ({}, {"budget_mcr": 610000}, "budget", "Drop 1 Cairn"),
        ({}, {"pilots": 135}, "pilots", "Drop 3 Gnat"),
    ],
)
def test_a_concrete_cure(fleet_file, rules, changes, scenario, code, fix):
    file, scenario = fleet_file(lantern(**changes)), rules(**scenario)
    (finding,) = tcs.check(file, scenario=scenario).findings
    assert (finding.code, finding.fix[: len(fix)]) == (code, fix)
    assert after_edits(file, finding, scenario).legal


def test_a_cure_names_what_it_would_break():
    (tugs,) = (f for f in tcs.check(SAMPLES / "eurisko.xlsx", scenario="1982").findings if f.code == "tugs")
    assert "269,610 t short" in tugs.message
    assert tugs.fix == "Add 5 Garter; that puts you MCr60,516 over budget."


def test_no_warship_is_made_a_tug_while_the_fleet_has_one(fleet_file):
    (finding,) = tcs.check(fleet_file(lantern(Ox={"Maneuver": 1}))).findings
    assert (finding.code, "a tug" in finding.fix) == ("tugs", False)


@pytest.mark.parametrize(
    ("cells", "code", "cure"),
    [
        (
            {"Tons": 10_000, "Jump": 4, "Maneuver": 6, "Power_plant": 13, "Computer": "4"},
            "tonnage",
            "Cut Power plant to 11, or cut Maneuver to 4.",
        ),
        (
            {"Tons": 12, "Jump": None, "Computer": "7", "Laser_mount": None, "Laser_count": None},
            "energy",
            "Cut Computer to 2.",
        ),
        ({"Maneuver": 1, "Drop_tanks": 300}, "tugs", "Make Skiff a tug with a 6 G drive and a plant to match."),
    ],
)
def test_a_cure_is_found_where_the_usual_ones_fail(fleet_file, cells, code, cure):
    assert [finding.fix for finding in tcs.check(fleet_file([bare(**cells)])).findings if finding.code == code] == [
        cure
    ]


def test_a_refused_jump_drive_is_one_finding(fleet_file):
    verdict = tcs.check(fleet_file([bare(Tons=10_000, Jump="Q", Computer="4")]))
    assert [finding.code for finding in verdict.findings] == ["drive-limit"]
