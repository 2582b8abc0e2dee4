"""The captain's decisions, and how it fares."""

import numpy as np
import pytest

from tcs.damage.combat_tables import SHORT
from tcs.fleet.weapon_tables import Weapon
from tests.battles import MISSILES, UNARMED, muster, positions, ship, shots, turn

AUTO = {"Ships": "Fleet"}
ROCK = ship(Class="Rock", Configuration=9, Armor_added=13, Scoops=None, **MISSILES, Magazine=2)


def auto(a, b, orders=((), ()), **options):
    return muster(a, b, orders, base=AUTO, **options)


def test_it_fires_where_it_can_do_harm_and_does_not_overkill():
    in_line = [{"Position": "line", "Withdraw": "never"}]
    attacks = [{"Beams": "attack", "Emergency agility": "no"}]
    assert [target for _, target, _ in shots(turn(auto([ship()], [ROCK, ship()], (attacks, in_line))))] == [1]
    spinal = ship(Count=4, Tons=20_000, Power_plant=9, Computer="7", Spinal_mount="particle R", **UNARMED)
    assert sorted(target for _, target, _ in shots(turn(auto([spinal], [ship(Count=4)], (in_line, in_line))))) == [
        0,
        1,
        2,
        3,
    ]


@pytest.mark.parametrize(("armor", "is_nuclear"), [(0, False), (13, True)])
def test_it_picks_the_warhead(armor, is_nuclear):
    target = ship(Nuclear_damper=3, Power_plant=7, Armor_added=armor, Configuration=8, Scoops=None)
    assert turn(auto([ship(**MISSILES, Magazine=2, Computer="4")], [target])).volleys[0].is_nuclear == is_nuclear


def test_it_closes_the_range_for_energy_weapons():
    battle = auto(
        [ship(Energy_mount="dual fusion turret", Energy_count=4, Power_plant=5, **UNARMED)], [ship(**MISSILES)]
    )
    assert [turn(battle).range for _ in range(2)][1] == SHORT


def test_it_keeps_the_unarmed_safe_and_pulls_back_a_cripple():
    hurt = {("Skiff", 1): {"batteries_lost": {Weapon.LASER: 1}}}
    played = turn(auto([ship(Count=2), ship(Class="Barge", **UNARMED)], [ship()], damage=(hurt, {})))
    assert played.positions[0] == [0, 5, 0]


def test_it_screens_soft_hulls_that_could_do_nothing():
    played = turn(auto([ROCK | {"Count": 3}, ship(Tons=9_000)], [ROCK | {"Count": 3}]))
    assert played.positions[0] == [5, 5, 5, 4]


def test_it_wakes_a_watch():
    silenced = {("Skiff", 1): {"crew_lost": 1, "crew_hits": 1}}
    assert positions(auto([ship(Count=2, Frozen_watch="yes")], [ship()], damage=(silenced, {})), 3) == [4, 4, 5]


def test_it_strafes_a_soft_reserve_behind_a_hard_line():
    raider = ship(Maneuver=6, Power_plant=8, Armor_added=13, Laser_count=4, Count=2, Computer="7")
    behind = [{"Ships": "Skiff", "Position": "reserve"}]
    line = ROCK | {"Count": 6, "Missile count": 8, "Magazine": 20}
    battle = auto([ROCK | {"Count": 4}, raider], [line, ship(Tons=9_000, Count=2, **UNARMED)], ((), behind))
    assert positions(battle, 6, hull=5, rest=7)[-2:] == [7, 7]


def test_it_protects_a_lead():
    ahead = {("Skiff", 1): {"status": "vaporized"}}
    fleet = [ROCK | {"Count": 3}, ship(Count=8, Laser_count=10, Power_plant=8, Armor_added=6)]
    all_in = [{"Position": "line", "Withdraw": "never"}]
    level, leading = (
        turn(auto(fleet, fleet, ((), all_in), damage=({}, damage), turn_limit=3)) for damage in ({}, ahead)
    )
    assert (level.positions[0].count(5), leading.positions[0].count(5)) == (11, 3)


def test_its_orders_never_depend_on_the_dice_to_come():
    fleet = [ROCK | {"Count": 2}, ship(Count=3, Laser_count=3)]
    turns = [auto(fleet, fleet).play_turn(np.random.default_rng(seed)) for seed in range(4)]
    firsts = {
        str((each.positions, [(v.firer, v.target, v.shots) for v in each.volleys if not v.is_breakthrough]))
        for each in turns
    }
    assert len(firsts) == 1
