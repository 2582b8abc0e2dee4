from fractions import Fraction as F

import pytest

import tcs
from tests.support import bare, lantern

PRICE = F("524.75")  # of the bare ship


def fates(result):
    return {hull["ship"]: hull["fate"] for hull in result.as_json()["fleets"][0]["ships"]}


@pytest.fixture
def scored(fleet_file, rules):
    return lambda ships, damage, **scenario: tcs.score(fleet_file(ships, damage), scenario=rules(**scenario))


@pytest.mark.parametrize(
    ("cells", "damage", "scoring", "fate"),
    [
        ({}, {"Status": "abandoned"}, {}, "abandoned"),
        ({}, {"Status": "Vaporised"}, {}, "vaporized"),
        ({}, {"Status": "no life support"}, {}, "hulk"),
        ({}, {"Fuel lost %": 100}, {}, "hulk"),
        ({"Power_plant": 3.5}, {"Power plant": 0.5}, {}, "hulk"),
        ({"Spares": "power plant 1"}, {"Power plant": 0}, {}, "functional"),
        ({}, {"Jump": 0}, {}, "stranded"),
        ({"Spares": "jump 1"}, {"Jump": 0}, {}, "functional"),
        ({}, {"Crew lost": 3}, {}, "functional"),
        ({}, {"Crew lost": 4}, {}, "stranded"),
        ({}, {"Computer": 0, "Bridges lost": 1}, {}, "functional"),
        ({}, {"Computer": 0}, {"jump_needs_controls": True}, "stranded"),
        ({}, {"Bridges lost": 1}, {"jump_needs_controls": True}, "stranded"),
        (
            {"Spares": "computer 1, bridge"},
            {"Computer": 0, "Bridges lost": 1},
            {"jump_needs_controls": True},
            "functional",
        ),
        ({}, {"Fuel lost %": 99}, {}, "functional"),
        ({}, {"Fuel lost %": 69}, {"jump_needs_fuel": True}, "functional"),
        ({}, {"Fuel lost %": 70}, {"jump_needs_fuel": True}, "stranded"),
        ({"Drop_tanks": 300, "Role": "tug"}, {}, {"jump_needs_fuel": True}, "functional"),
        ({"Drop_tanks": 300, "Role": "tug"}, {"Tanks lost": "yes"}, {"jump_needs_fuel": True}, "stranded"),
    ],
)
def test_the_fate_of_a_lone_hull(scored, cells, damage, scoring, fate):
    assert fates(scored([bare(**cells)], [{"Ship": "Skiff 1", **damage}], scoring=scoring)) == {"Skiff 1": fate}


def test_nothing_is_stranded_when_the_scenario_needs_no_jump(scored):
    assert fates(scored([bare()], [{"Ship": "Skiff", "Jump": 0, "Crew lost": 10}], jump=0)) == {"Skiff 1": "functional"}


def test_tanks_are_no_use_once_every_tug_is_gone(scored):
    damage = [{"Ship": "Ox 1-3", "Fuel lost %": 100}]
    assert fates(scored(lantern(), damage[:0], scoring={"jump_needs_fuel": True}))["Cairn 1"] == "functional"
    assert fates(scored(lantern(), damage, scoring={"jump_needs_fuel": True}))["Cairn 1"] == "stranded"


def test_the_literal_reading_writes_off_every_rider(scored):
    found = fates(scored(lantern(), [], scoring={"berths_save": False}))
    assert {name.split()[0] for name, fate in found.items() if fate == "stranded"} == {"Dirk", "Gnat"}


def test_a_hull_is_worth_its_share_or_its_list_price(scored):
    ships, damage = [bare(Count=2)], [{"Ship": "Skiff 1-2", "Status": "vaporized"}]
    assert scored(ships, damage).lost_mcr == (PRICE * F("1.81"),)
    assert scored(ships, damage, scoring={"ship_value": "list"}).lost_percent == (F(200) / F("1.81"),)


def test_step_d_is_capped_unless_the_scenario_says_not(scored):
    ships = [bare(Missile_mount="50-ton bay", Missile_count=30, Crew=99)]
    damage = [{"Ship": "Skiff", "Missile batteries lost": 30}]
    assert scored(ships, damage).lost_percent == (100,)
    assert scored(ships, damage, scoring={"cap_at_ship_value": False}).lost_mcr == (1500,)


@pytest.mark.parametrize(
    ("damage", "cell", "said"),
    [
        ([{"Ship": "Skiff 1", "Jump": 4}], "B2", "built at 3 and cannot be 4 now"),
        ([{"Ship": "Skiff 1", "Jump": 1.5}], "B2", "not a whole number"),
        ([{"Ship": "Skiff 1", "Computer": "3fib"}], "B2", "not the kind that was fitted"),
        ([{"Ship": "Skiff 1", "Armor": 1}], "B2", "has no armor"),
        ([{"Ship": "Skiff 1", "Spinal mount": "A"}], "B2", "has no spinal mount"),
        ([{"Ship": "Skiff 1", "Laser batteries lost": 2}], "B2", "Enter 1 or fewer"),
        ([{"Ship": "Skiff 1", "Sand batteries lost": 1}], "B2", "has no sand batteries"),
        ([{"Ship": "Skiff 1", "Crew lost": 11}], "B2", "Enter 10 or fewer"),
        ([{"Ship": "Skiff 1", "Crew lost": -1}], "B2", "is negative"),
        ([{"Ship": "Skiff 1", "Bridges lost": 2}], "B2", "Enter 1 or fewer"),
        ([{"Ship": "Skiff 1", "Fuel lost %": 101}], "B2", "out of range"),
        ([{"Ship": "Skiff 1", "Tanks lost": "yes"}], "B2", "has no drop tanks"),
        ([{"Ship": "Skiff 1", "Hangars lost": "yes"}], "B2", "has no hangars"),
        ([{"Ship": "Skiff 1", "Spares": "1"}], "B2", "the class has none"),
        ([{"Ship": "Skiff 1", "Status": "sunk"}], "B2", "is not known"),
        ([{"Ship": "Skif 1", "Jump": 1}], "A2", 'Did you mean "Skiff"?'),
        ([{"Ship": "Skiff 4", "Jump": 1}], "A2", "Use 1 to 3."),
        ([{"Ship": "Skiff", "Jump": 1}], "A2", "does not say which hull"),
        ([{"Jump": 1}], "A2", "names no hull"),
        ([{"Ship": "Skiff 1-2", "Jump": 1}, {"Ship": "Skiff 2"}], "A3", "Skiff 2 is listed twice"),
    ],
)
def test_impossible_damage_names_its_cell_and_gives_no_score(fleet_file, damage, cell, said):
    file = fleet_file([bare(Count=3)], damage)
    with pytest.raises(tcs.InputError) as raised:
        tcs.score(file)
    (problem,) = raised.value.problems
    assert (problem.file, problem.cell) == (str(file), f"Damage!{cell}")
    assert said in str(problem)


def test_a_workbook_with_no_damage_sheet_cannot_win_with_nothing_lost(fleet_file):
    with pytest.raises(tcs.InputError, match="no Damage or Hits sheet"):
        tcs.score(fleet_file([bare()]))


@pytest.fixture
def match(fleet_file):
    def files(first, second, ships=None):
        return [
            fleet_file(ships or [bare()], [{"Ship": "Skiff 1", **damage}], Name=name)
            for name, damage in (("Red", first), ("Blue", second))
        ]

    return files


def test_the_lower_percentage_wins_and_equal_is_a_draw(match):
    won, drawn = tcs.score(*match({"Crew lost": 2}, {"Crew lost": 1})), tcs.score(*match({}, {}))
    assert (won.outcome, won.winner, won.winner_index) == ("losses", "Blue", 1)
    assert (drawn.outcome, drawn.winner, drawn.winner_index, drawn.headline) == ("draw", None, None, "Draw")


def test_enough_decimals_are_printed_to_show_the_winner(match):
    result = tcs.score(*match({"Fuel lost %": 10}, {"Fuel lost %": 10.001}))
    assert result.shown_percents == ["0.15566%", "0.15568%"]


@pytest.mark.parametrize(
    ("ruling", "outcome", "winner"),
    [({"automatic": "a"}, "automatic", "Red"), ({"conceded": "b"}, "concession", "Red")],
)
def test_the_referee_may_decide_and_the_figures_are_still_shown(match, ruling, outcome, winner):
    result = tcs.score(*match({"Status": "abandoned"}, {}), **ruling)
    assert (result.outcome, result.winner, result.lost_percent) == (outcome, winner, (100, 0))


def test_a_reading_that_changes_the_winner_is_named(match):
    result = tcs.score(*match({"Bridges lost": 1}, {"Crew lost": 1, "Silenced": "no"}))
    assert result.as_json()["readings"] == {
        "ship_value": "Red",
        "cap_at_ship_value": "Red",
        "berths_save": "Red",
        "jump_needs_controls": "Blue",
        "jump_needs_fuel": "Red",
    }
    assert (
        result.readings_summary == "Another reading of the rules changes the result. "
        "If jumping out needs a computer and a bridge (jump_needs_controls), Blue wins."
    )


def test_an_illegal_fleet_is_scored_and_called_illegal(match):
    (fleet, _) = tcs.score(*match({}, {}, [bare(Robots=1)])).as_json()["fleets"]
    assert (fleet["legal"], [finding["code"] for finding in fleet["findings"]]) == (False, ["robots"])


def test_workbooks_that_name_different_scenarios_wait_for_the_referee(fleet_file):
    files = fleet_file([bare()], [], Scenario=1981), fleet_file([bare()], [])
    with pytest.raises(tcs.InputError, match="Choose the scenario"):
        tcs.score(*files)
    assert tcs.score(*files, scenario="dundracon").scenario.name == "dundracon"
