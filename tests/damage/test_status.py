import pytest

import tcs
from tests.support import bare, problems

LAUNCHER = bare(Count=2, Missile_mount="triple turret", Missile_count=1, Power_plant=4)


def status(cli, file):
    return cli("status", file, "--json").json


def test_a_stranded_hull_is_lost_as_in_the_score(cli, fleet_file):
    file = fleet_file([bare(Count=2)], [{"Ship": "Skiff 2", "Jump": 0}])
    assert [ship["state"] for ship in status(cli, file)["ships"]] == [None, "stranded: jump drive out and no berth"]


def test_a_hit_on_a_turn_with_no_place_is_a_warning_of_status_alone(cli, fleet_file):
    hits = [
        {"Turn": 1, "Ship": "Skiff 1-2", "Result": "In line"},
        {"Turn": "1-3", "Ship": "Skiff 1", "Result": "Fuel-1"},
        {"Turn": 2, "Ship": "Skiff 2", "Result": "Fuel-1", "Position": "reserve"},
    ]
    file = fleet_file([LAUNCHER], None, hits)
    (warning,) = status(cli, file)["findings"]
    assert warning["message"].startswith('Skiff 1 was hit on turns 2-3 with no "In line" row')
    assert not tcs.score(file).sides[0].warnings


def test_a_position_decides_what_counts_for_fleet_agility_and_spends_missiles(cli, fleet_file):
    hits = [
        {"Turn": "1-2", "Ship": "Skiff 1-2", "Position": "battle line"},
        {"Turn": 2, "Ship": "Skiff 1", "Result": "Maneuver-1"},
        {"Turn": 3, "Ship": "Skiff 1", "Position": 4},
    ]
    assert status(cli, fleet_file([LAUNCHER], None, hits))["agility"] == 1
    now = status(cli, fleet_file([LAUNCHER], None, [*hits, {"Turn": 4, "Ship": "Skiff 1", "Position": "approach 3"}]))
    assert (now["agility"], [ship["missile_turns_left"] for ship in now["ships"]]) == (2, [8, 8])


def test_a_row_takes_several_results(fleet_file):
    together = fleet_file([LAUNCHER], None, [{"Ship": "Skiff 1", "Result": "Weapon-1 x2, Fuel-1; critical: bridge"}])
    rows = [{"Ship": "Skiff 1", "Result": result} for result in ("Weapon-1", "Weapon-1", "Fuel-1", "Critical: bridge")]
    assert tcs.score(together).lost_mcr == tcs.score(fleet_file([LAUNCHER], None, rows)).lost_mcr != (0,)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"Result": "Fuel-1, Wepon-1"}, 'has "Wepon-1", which is not known'),
        ({"Result": "Fuel-1, Weapon-1", "Times": 2}, "Times could be for any of them"),
        ({"Result": "In line", "Position": "reserve"}, "says that it is in the line"),
    ],
)
def test_a_row_that_is_unclear_is_refused(fleet_file, cells, words):
    assert words in problems(tcs.score, fleet_file([LAUNCHER], None, [{"Ship": "Skiff 1"} | cells]))[0][1]
