"""Orders that wait for their moment."""

import pytest

from tcs.workbook.orders_sheet import orders_from_words
from tests.battles import fleet_of, muster, positions, ship, turn
from tests.support import problems

FLEET = fleet_of([ship()])


def when(typed):
    return orders_from_words([{"Ships": "Fleet", "Fire": "hold", "When": typed}], FLEET, "").rows[0].cells["When"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((each, each) for each in ("turn 1", "turns 1-3", "from turn 4", "ahead", "from turn 3 if behind")),
        ("Turns 2 to 5", "turns 2-5"),
        ("turns 2–5, ahead", "turns 2-5 if ahead"),
        ("turn 4+", "from turn 4"),
        (2, "turn 2"),
        ("when behind", "behind"),
    ],
)
def test_a_when_is_read(typed, meant):
    assert str(when(typed)) == meant


@pytest.mark.parametrize("typed", ["later", "turn 0", "turns 3-1", "ahead behind", "turn 1001"])
def test_a_when_that_means_nothing_is_refused(typed):
    assert len(problems(when, typed)) == 1


@pytest.mark.parametrize(
    ("typed", "places"), [("turn 2", [5, 4, 5, 5]), ("turns 1-2", [4, 4, 5, 5]), ("from turn 3", [5, 5, 4, 4])]
)
def test_a_row_overrules_on_its_turns_wherever_it_stands(typed, places):
    rows = [{"Ships": "Skiff 1", "Position": "reserve", "When": typed}, {"Ships": "Skiff 1", "Position": "line"}]
    assert positions(muster([ship(Count=2)], [ship()], (rows, ())), 4) == places


@pytest.mark.parametrize(("loser", "in_line"), [(1, [3, 3, 1]), (0, [2, 2, 2]), (None, [3, 3, 3])])
def test_fire_for_two_turns_and_then_screen_if_ahead(loser, in_line):
    damage = [{("Skiff", 1): {"crew_lost": 1}} if side == loser else {} for side in (0, 1)]
    rows = [{"In line at once": "1", "When": "from turn 3 if ahead"}]
    battle = muster([ship(Count=3)], [ship(Count=3)], (rows, ()), damage=damage)
    assert [turn(battle).positions[0].count(5) for _ in range(3)] == in_line
