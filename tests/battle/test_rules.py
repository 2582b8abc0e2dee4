"""Each rule of a turn, with fixed dice."""

import random

import pytest

from tcs.battle import engine_state
from tcs.damage import slots
from tcs.damage.combat_tables import LONG, SHORT
from tcs.fleet.design import System
from tcs.fleet.weapon_tables import Weapon
from tests.battles import MISSILES, UNARMED, muster, positions, purposes, results, ship, shots, turn

HOLD = [{"Fire": "hold"}]
SAND = {"Sand mount": "triple turret", "Sand count": 1}
FAST = {"Maneuver": 6, "Power plant": 7}
SHORT_RANGE = [{"Range": "short"}]


def test_turn_1_is_long_and_then_the_winner_of_the_initiative_picks():
    battle = muster([ship()], [ship()], (SHORT_RANGE, ()))
    played = [turn(battle), turn(battle), turn(battle, initiative=(7, 7, 3, 9))]
    assert [(each.initiative, each.range) for each in played] == [(0, LONG), (0, SHORT), (1, LONG)]
    assert played[2].initiative_dice == [7, 7, 3, 9]


def test_initiative_counts_agility_and_the_hulls_in_line_that_can_fire_and_maneuver():
    adrift = {("Skiff", 2): {"now": {System.MANEUVER: 0}}}
    assert turn(muster([ship(**FAST)], [ship(Count=2)])).initiative_bonuses == [1, 1]
    assert turn(muster([ship()], [ship(Count=2)], damage=({}, adrift))).initiative_bonuses == [0, 0]
    slowed = muster([ship()], [ship(Count=2)], damage=({}, adrift), combat__cripples_slow_the_fleet=True)
    assert turn(slowed).initiative_bonuses == [1, 0]


def test_small_craft_do_not_count_for_the_initiative():
    boats = [ship(), ship(Class="Boat", Count=3, Tons=99, Jump=None, Computer="1", Power_plant=6, Maneuver=6)]
    assert turn(muster(boats, [ship(Count=2)])).initiative_bonuses == [0, 1]
    assert turn(muster(boats, [ship(Count=2)], combat__small_craft_initiative=True)).initiative_bonuses == [1, 0]


def test_initiative_with_one_die():
    assert turn(muster([ship()], [ship()], combat__initiative_dice=1)).initiative_dice == [6, 1]


def test_a_hit_is_thrown_for_damage_and_fire_is_simultaneous():
    played = turn(battle := muster([ship()], [ship()]), 10, 8, 10, 8)
    assert purposes(played) == ["hit on 10+ (table 6, agility -2, size -1, range -1)", "surface +6"]
    assert results(played, 0) == results(played, 1) == ["Weapon-1"]
    assert (battle.battle.is_over, battle.battle.is_automatic, battle.battle.winner) == (True, False, -1)


def test_a_side_with_nothing_that_can_fire_loses_automatically():
    turn(battle := muster([ship()], [ship(), ship(Class="Tug", Role="tug")]), 10, 8)
    assert (battle.battle.is_automatic, battle.battle.winner) == (True, 0)


def test_at_the_turn_limit_the_loss_tables_decide():
    battle = muster([ship()], [ship()], turn_limit=2)
    turn(battle, 2, 10, 7)
    assert not battle.battle.is_over
    turn(battle)
    assert (battle.battle.is_over, battle.battle.is_automatic, battle.battle.winner) == (True, False, 1)


def test_a_natural_12_and_a_natural_2_are_thrown_again():
    rock = ship(Configuration=9, Armor_added=13, Computer="7", Scoops=None)
    played = turn(muster([ship()], [rock], ((), HOLD)), 12, 8, 2, 2)
    assert [throw.dice for throw in played.volleys[0].throws] == [[12, 8], [2, 2]]
    assert results(played) == ["Weapon-1"]
    assert results(turn(muster([ship()], [rock], ((), HOLD), "1981"), 12, 8, 2, 2)) == []


def test_a_spinal_hit_takes_its_criticals_then_its_tables_then_a_point_of_armor():
    gun = ship(
        Tons=20_000, Power_plant=9, Computer="4", Spinal_mount="meson C", **{"Laser_mount": None, "Laser_count": None}
    )
    target = ship(Configuration=8, Scoops=None, Computer="3fib")
    played = turn(battle := muster([gun], [target], ((), HOLD)), 12, 12, 8, 8, 2, 5, 6, 6, 6, rest=12)
    expected = ["Critical: hangars"] * 2 + ["Critical: maneuver"] + ["Screen-2"] * 4 + ["Natural 2"]
    assert results(played) == expected
    assert battle.forces[1].hulls[0].state.armor == 0


def test_each_defending_battery_opposes_one_hit():
    played = turn(muster([ship(Count=3, **MISSILES)], [ship(**SAND)], ((), HOLD)), 12, 12, 12, 2, rest=12)
    assert [(volley.hits, volley.through) for volley in played.volleys] == [(1, 0), (1, 1), (1, 1)]


def test_a_damper_meets_only_nuclear_missiles():
    target = [ship(Nuclear_damper=1, Power_plant=4)]
    for warhead, count in (("nuclear", 1), ("ordinary", 0)):
        played = turn(muster([ship(**MISSILES)], target, ([{"Missiles": warhead}], HOLD)), rest=12)
        assert sum("damper" in purpose for purpose in purposes(played)) == count


def test_energy_weapons_defend_at_long_range_and_attack_at_short():
    fusion = ship(Energy_mount="dual fusion turret", Energy_count=1, **UNARMED)
    battle = muster([fusion], [ship(**MISSILES)], (SHORT_RANGE, ()))
    at_long, at_short = turn(battle, 12, 2), turn(battle, 2, 12, 12, 12)
    assert (shots(at_long), purposes(at_long, 1)[1][:14]) == ([], "through energy")
    assert shots(at_short) == [(0, 0, 1)] and "through energy" not in " ".join(purposes(at_short, 1))


def test_a_broken_line_lets_the_other_fire_again_on_the_reserve():
    behind = [{"Ships": "Skiff 2", "Position": "reserve"}]
    played = turn(muster([ship()], [ship(Count=2)], ((), behind)), 10, 8, 2, 10, 7)
    assert played.breakthrough == 0
    assert [(v.side, v.target, v.is_breakthrough) for v in played.volleys] == [
        (0, 0, False),
        (1, 0, False),
        (0, 1, True),
    ]
    assert results(played) == ["Weapon-1", "Fuel-1"]


@pytest.mark.parametrize(("limit", "turns", "is_automatic"), [(30, 10, True), (10, 10, False)])
def test_missiles_run_out_but_not_against_a_side_on_the_last_turn(limit, turns, is_automatic):
    battle = muster([ship(**MISSILES)], [ship()], turn_limit=limit)
    while not battle.battle.is_over:
        turn(battle)
    assert (battle.battle.turn, battle.battle.is_automatic) == (turns, is_automatic)


def test_a_hull_in_the_reserve_keeps_its_missiles():
    turn(battle := muster([ship(Count=2, **MISSILES)], [ship()], ([{"Ships": "Skiff 2", "Position": "reserve"}], ())))
    assert [hull.state.missile_turns_used for hull in battle.forces[0].hulls] == [1, 0]


def test_a_spare_takes_over():
    battle = muster([ship()], [ship(Spares="computer 2")], damage=({}, {("Skiff", 1): {"now": {System.COMPUTER: 0}}}))
    assert "computers +1" in purposes(turn(battle))[0]


def test_too_little_energy_goes_to_the_computer_and_then_whole_batteries():
    weak = {("Skiff", 1): {"now": {System.POWER: 1}}}
    lasers = [ship(Laser_count=5, Computer="4")]
    assert shots(turn(muster(lasers, [ship()], damage=(weak, {})))) == [(0, 0, 2)]
    assert shots(turn(muster(lasers, [ship()], ([{"Switch off": "computer"}], ()), damage=(weak, {})))) == [(0, 0, 3)]


def test_a_frozen_watch_wakes_after_two_turns_in_the_reserve():
    silenced = {("Skiff", 1): {"crew_lost": 1, "crew_hits": 1}}
    ships = [ship(Count=2, Frozen_watch="yes")]
    assert positions(muster(ships, [ship()], ([{"Mend": "yes"}], ()), damage=(silenced, {})), 3) == [4, 4, 5]
    assert positions(muster(ships, [ship()], damage=(silenced, {})), 3) == [4, 4, 4]


@pytest.mark.parametrize(("scenario", "dice", "left"), [("1981", 9, 1), ("1981", 8, 0), ("1982", 12, 0)])
def test_a_repair_in_the_reserve_needs_9(scenario, dice, left):
    hurt = {("Skiff", 1): {"batteries_lost": {Weapon.LASER: 1}, "now": {System.JUMP: 2}}}
    battle = muster([ship(Count=2)], [ship()], ([{"Mend": "yes", "Fire": "hold"}], HOLD), scenario, (hurt, {}))
    played = turn(battle, rest=dice)
    assert battle.forces[0].hulls[0].state.batteries == [left]
    assert [slot for _, _, slot, _ in played.repairs] == ([slots.LASER] if scenario == "1981" else [])


def test_tugs_start_safe_and_come_up_a_step_a_turn_only_if_they_are_named():
    ships = [ship(Class="Tug", Role="tug"), ship()]
    assert positions(muster(ships, [ship()]), 2) == [0, 0]
    assert positions(muster(ships, [ship()], ([{"Ships": "Tug", "Position": "line"}], ())), 6) == [1, 2, 3, 4, 5, 5]
    assert positions(muster(ships, [ship()], scenario="1981"), 1) == [5]


def test_only_particle_accelerators_reach_the_last_step_of_the_approach():
    guns = [ship(Tons=5_000, Particle_mount="100-ton bay", Particle_count=1)]
    coming = [ship(), ship(Class="Tug", Role="tug")]
    battle = muster(guns, coming, ([{"Target": "Tug"}], [{"Ships": "Tug", "Position": "line"}]))
    played = [turn(battle) for _ in range(4)]
    assert [[target for _, target, _ in shots(each)] for each in played] == [[0, 0], [0, 0], [0, 1], [0, 0]]


def test_a_hull_that_cannot_maneuver_goes_no_further_than_the_reserve():
    battle = muster(
        [ship(Count=2)],
        [ship()],
        damage=({("Skiff", 1): {"now": {System.MANEUVER: 0}, "position": 4}}, {}),
        orders=([{"Ships": "Skiff 1", "Position": "safe area"}], ()),
    )
    assert positions(battle, 2) == [4, 4]


RAID = [{"Ships": "Skiff 1", "Position": "strafe"}]
BEHIND = [{"Ships": "Skiff 2-4", "Position": "reserve"}]


def test_a_strafer_reaches_the_rear_on_its_second_turn_at_short_range_and_its_third_at_long():
    raiders = [ship(Count=2, **FAST)]
    assert positions(muster(raiders, [ship()], (RAID, ())), 3) == [6, 6, 7]
    late = muster(raiders, [ship()], ([*RAID, *SHORT_RANGE], ()), damage=({("Skiff", 1): {"position": 3}}, {}))
    assert positions(late, 3) == [4, 6, 7]


def test_a_strafer_needs_the_edge_and_comes_back_when_it_loses_it():
    assert positions(muster([ship(Count=2, **FAST)], [ship(Maneuver=5, Power_plant=6)], (RAID, ())), 2) == [5, 5]
    slowed = {("Skiff", 1): {"position": 7, "now": {System.MANEUVER: 3}}}
    battle = muster([ship(Count=2, **FAST)], [ship()], (RAID, ()), damage=(slowed, {}))
    battle.battle.is_set_up = True
    assert positions(battle, 4) == [6, 6, 4, 5]


@pytest.mark.parametrize("closes_in", ["no", "yes"])
def test_a_strafer_in_the_rear_fights_everyone_or_only_its_two_neighbours(closes_in):
    orders = [RAID[0] | {"Close in": closes_in, "Target": "Skiff 2-4"}], [*BEHIND, {"Target": "Skiff 1"}]
    battle = muster([ship(Count=2, Laser_count=3, **FAST)], [ship(Count=4)], orders)
    played = [turn(battle) for _ in range(3)][-1]
    targets = {target for firer, target, _ in shots(played) if firer == 0}
    answering = {firer for firer, target, _ in shots(played, 1) if target == 0}
    if closes_in == "no":
        assert (targets, answering) == ({1, 2, 3}, {0, 1, 2, 3})
    else:
        assert len(targets) == 2 and answering == targets and "concentrated +1" in purposes(played)[0]


def test_the_sort_that_compiled_code_uses_gives_pythons_order_ties_and_all():
    source = random.Random(1)
    for count in (*range(20), 91, 300):
        keys, hulls = [source.randrange(8) / 2 for _ in range(count)], source.sample(range(count), count)
        one, other = hulls + [0] * count, hulls + [0] * count
        engine_state.rank(keys, one, count)
        engine_state.merge_sort(keys, other, count)
        assert other[:count] == one[:count] == sorted(hulls, key=keys.__getitem__)
