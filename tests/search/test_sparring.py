"""The search judges fleets under plans like those that their captains would make."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from tcs.battle.plan_options import cells_to_plan, picks_of, plan_from
from tcs.fleet.scenario import DEFAULT
from tcs.search.archive import BattleTotals, Candidate
from tcs.search.optimiser import start_like
from tcs.search.search_loop import Search
from tcs.search.search_report import for_any_enemy
from tcs.search.sparring import Sparring
from tcs.support.long_work import Allowance, Watcher
from tcs.workbook import samples
from tcs.workbook.orders import STOCK

BATTLES = 100

pytestmark = pytest.mark.usefixtures("full_plans")


def threat(name):
    return replace(for_any_enemy(samples.read(name), DEFAULT), orders=STOCK["auto"])


def wins_before_and_after_a_round(own, enemy, wants_to_stop=lambda: False):
    with ThreadPoolExecutor(2) as pool:
        search = Search(DEFAULT, 1, pool, Allowance(0, 1_000))
        search.watcher = Watcher(wants_to_stop=wants_to_stop)
        sparring = Sparring(search, [threat(enemy)])
        search.weigh()
        search.start_from([start_like(threat(own), DEFAULT)])
        (leader,) = search.ranked
        before = search.records_against(leader.blueprint, [0], BATTLES)[0].wins
        sparring.run_a_round(leader)
        return before, search.records_against(leader.blueprint, [0], BATTLES)[0].wins


@pytest.mark.parametrize(("own", "enemy"), [("lancer", "volley"), ("volley", "lancer"), ("bastion", "volley")])
def test_a_match_that_is_one_sided_only_without_plans_comes_out_close(own, enemy):
    """`tcs fight` finds each of these nearly even."""
    before, after = wins_before_and_after_a_round(own, enemy)
    assert abs(before - 50) > 33 and abs(after - 50) < 25


def test_a_round_that_is_stopped_changes_no_plan():
    assert min(wins_before_and_after_a_round("bastion", "volley", lambda: True)) > 85


def test_a_fleet_that_leads_only_because_nobody_has_planned_for_it_does_not_win():
    """Both beat a Volley that has no plan, and Bastion is given the lead. Planned for, only Prism still wins."""
    with ThreadPoolExecutor(2) as pool:
        search = Search(DEFAULT, 1, pool, Allowance(0, 1_000))
        sparring = Sparring(search, [threat("volley")])
        search.weigh()
        search.start_from([start_like(threat(name), DEFAULT) for name in ("bastion", "prism")])
        bastion = next(each for each in search.ranked if each.niche.arm == "spinal meson")
        bastion.add({0: BattleTotals(BATTLES, BATTLES, 1.6 * BATTLES, 1.6**2 * BATTLES)})
        assert search.ranked[0] is bastion
        sparring._round_takes = 0
        assert sparring.winner(lambda: None).niche.arm == "spinal particle"


def test_a_plan_carries_over_to_another_fleet_as_far_as_it_applies():
    volley, bastion = threat("volley").fleet, threat("bastion").fleet
    cells = cells_to_plan(volley, bastion, DEFAULT)
    strafing = tuple(cell.options.index("strafe") + 1 if "strafe" in cell.options else 0 for cell in cells)
    at_short_range = (*strafing[:-1], cells[-1].options.index("short") + 1)
    assert picks_of(cells, plan := plan_from(cells, at_short_range)) == at_short_range
    of_rocks = cells_to_plan(bastion, volley, DEFAULT)
    assert [row.cells for row in plan_from(of_rocks, picks_of(of_rocks, plan))] == [{"Range": "short"}]


def test_crushing_one_opponent_does_not_make_up_for_a_close_match_with_another():
    def merit(*merits):
        records = {place: BattleTotals(10, 10, 10 * each, 10 * each**2) for place, each in enumerate(merits)}
        return Candidate(None, 0, None, 1, "", records=records).merit({0: 0.5, 1: 0.5})

    assert merit(1.5, 1.1) > merit(1.1, 1.1) > merit(1.5, 0.8)
