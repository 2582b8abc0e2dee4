"""A cure's edits are made in the real workbook, which is then checked afresh."""

import re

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
@pytest.mark.slow
def test_each_cure_removes_its_finding_and_owns_up_to_any_new_error(fleet_file, ships):
    file = fleet_file(ships)
    verdict = tcs.check(file)
    for finding in (finding for finding in verdict.findings if finding.edits):
        cured = after_edits(file, finding)
        assert finding.identity not in cured.audit.identities
        before, after = verdict.audit.identities, cured.audit.identities
        is_worse = any(after[error].by > before[error].by for error in errors(cured) & errors(verdict))
        first_cure = re.split(r", or |\. Or ", finding.fix)[0]
        assert (bool(errors(cured) - errors(verdict)) or is_worse) == ("; that " in first_cure)


@pytest.mark.parametrize(
    ("changes", "scenario", "code", "fix"),
    [
        ({"Cairn": {"Magazine": 10}}, {}, "magazine", "Make the magazine 200 t for 30 turns."),
        ({"Ox": {"Count": 2}}, {}, "tugs", "Add 1 Ox."),
        ({"Ox": {"Role": None}}, {}, "tugs", "Make Ox a tug"),
        ({"Pike": {"Power plant": 5}}, {}, "energy", "Raise Power plant to 6.38."),
        ({"Cairn": {"Magazine": 1000}}, {}, "tonnage", "Cut Magazine to 836 t, or enlarge the hull to 13"),
        ({"Cairn": {"Sand count": 30, "Sand batteries": 3}}, {}, "hardpoints", "Enlarge the hull to 13,000 t"),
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


def test_no_cure_puts_a_class_aboard_one_that_it_carries(fleet_file):
    boat = bare(Class="Boat", Tons=500, Jump=None, Carries="1 Middle")
    file = fleet_file([boat, bare(Class="Middle", Jump=None, Carries="1 Skiff"), bare(Tons=9_000)])
    (jump,) = (each for each in tcs.check(file).findings if (each.code, each.class_name) == ("jump", "Boat"))
    assert "on each Skiff" not in jump.fix
    assert jump.identity not in after_edits(file, jump).audit.identities


def test_no_warship_is_made_a_tug_while_the_fleet_has_one(fleet_file):
    (finding,) = tcs.check(fleet_file(lantern(Ox={"Maneuver": 1}))).findings
    assert (finding.code, "a tug" in finding.fix) == ("tugs", False)


@pytest.mark.parametrize(
    ("cells", "code", "cure"),
    [
        (
            {"Tons": 10_000, "Jump": 4, "Maneuver": 6, "Power_plant": 13, "Computer": "4"},
            "tonnage",
            "Make do with Power plant 6.05, or cut Power plant to 11.",
        ),
        (
            {"Tons": 12, "Jump": None, "Computer": "7", "Laser_mount": None, "Laser_count": None},
            "energy",
            "Cut Computer to 2 (costs computer 6 to 1).",
        ),
        ({"Maneuver": 1, "Drop_tanks": 300}, "tugs", "Add a class whose Role is tug."),
    ],
)
def test_a_cure_is_found_where_the_usual_ones_fail(fleet_file, cells, code, cure):
    assert [finding.fix for finding in tcs.check(fleet_file([bare(**cells)])).findings if finding.code == code] == [
        cure
    ]


def test_a_refused_jump_drive_is_one_finding(fleet_file):
    verdict = tcs.check(fleet_file([bare(Tons=10_000, Jump="Q", Computer="4")]))
    assert [finding.code for finding in verdict.findings] == ["drive-limit"]


def test_what_keeps_the_fighting_qualities_comes_first_and_the_other_says_what_it_costs(fleet_file):
    file = fleet_file(lantern(Halberd={"Other tons": 3_000}), Scenario="1982")
    before = tcs.check(file)
    (finding,) = (each for each in before.findings if each.code == "tonnage")
    assert "spinal" not in finding.offers[0].words.lower()
    was, now = (verdict.fleet.by_name["Halberd"] for verdict in (before, after_edits(file, finding)))
    assert (now.armor, now.agility, now.design.spinal_mount) == (was.armor, was.agility, was.design.spinal_mount)


def test_a_hull_that_is_a_little_over_grows_with_its_tanks(fleet_file):
    spare = tcs.read(fleet_file(lantern())).fleet.by_name["Cairn"].cargo
    file = fleet_file(lantern(Cairn={"Emergency low berths": int(spare) + 1}))
    (finding,) = tcs.check(file).findings
    assert re.match(r"Enlarge the hull to 12,0\d\d t with Drop tanks .*, or .*", finding.fix)
    assert after_edits(file, finding).legal


def test_a_cure_that_worsens_another_error_is_not_first_and_says_so(fleet_file, rules):
    findings = tcs.check(fleet_file(lantern(Ox={"Count": 2})), scenario=rules(pilots=133)).findings
    tugs, pilots = (finding.fix for finding in findings)
    assert tugs == "Add 1 Ox; that puts you 5 pilots over the allowance, which is worse."
    assert "Ox" not in pilots


def test_a_change_that_cannot_be_built_is_no_cure(fleet_file):
    audit = tcs.check(fleet_file([bare(Class="Lone")])).audit
    assert audit.after({"Lone": {"Laser batteries": 999}}) is None
