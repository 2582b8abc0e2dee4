from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

import tcs
from tcs.damage import calls
from tcs.damage.fleet_status import Status
from tcs.damage.hull_damage import UNDAMAGED, impossibilities
from tcs.fleet.scenario import PRESETS
from tcs.workbook.damage_columns import entries_of
from tcs.workbook.fought_fleet import read_side
from tests.support import SAMPLES, bare, lantern, problems, record_rows, ship_rows, write_fleet, write_sheets

# Lasers 3 batteries of 4, sand 1 of 5 and a meson gun K.
CRUISER = bare(
    Tons=30_000,
    Count=3,
    Configuration=4,
    Armor_added=2,
    Power_plant=7,
    Maneuver=3,
    Computer="7fib",
    Spinal_mount="meson K",
    Laser_count=3,
    Sand_mount="triple turret",
    Sand_count=2,
    Sand_batteries=1,
)


def rows(*results):
    """Each is a result, a result and its system, or a row's cells."""
    cells = (r if isinstance(r, dict) else dict(zip(("Result", "System"), r.split("/"), strict=False)) for r in results)
    return [{"Ship": "Skiff 1"} | row for row in cells]


def times(count, result):
    return {"Result": result, "Times": count}


@pytest.fixture
def replayed(fleet_file):
    def read(*results, ship=CRUISER, scenario="1982", damage=None, **switches):
        rules = PRESETS[scenario].changed({f"combat.{key}": value for key, value in switches.items()})
        return read_side(tcs.read(fleet_file([ship], damage, rows(*results))), rules)

    return read


def cells(side, number=1):
    return entries_of(side.verdict.fleet.ships[0], side.damage.get(("Skiff", number), UNDAMAGED))


def test_the_level_spread_of_the_book(replayed):
    side = replayed("Weapon-3/laser", "Weapon-2/sand", "Weapon-1/meson", scenario="1981")
    assert cells(side) == {"Laser batteries lost": 1, "Sand factor": 3, "Spinal mount": "J", "Weapon hits": 3}
    assert not side.warnings and not side.notes


def test_a_forbidden_choice_stands_with_a_warning_that_names_the_legal_ones(replayed):
    side = replayed("Weapon-3/laser", "Weapon-1/laser", scenario="1981")
    assert cells(side)["Laser batteries lost"] == 2
    assert [(w.code, w.cell, w.message) for w in side.warnings] == [
        (
            "hit-log",
            "Hits!C3",
            "Skiff 1 took this on its laser on turn 1, where the level spread allows only spinal mount or sand.",
        )
    ]


def test_a_blank_choice_is_made_and_reported_and_leaves_later_rows_their_own(replayed):
    side = replayed("Weapon-1", "Weapon-1/laser")
    assert cells(side) == {"Sand batteries lost": 1, "Laser batteries lost": 1, "Weapon hits": 2}
    assert not side.warnings and side.notes == ("Hits, Skiff 1: the level spread chose sand (row 2).",)


@pytest.mark.parametrize(
    ("hits", "letter", "lasers"),
    [(10, None, 10), (11, "H", 10), (30, "H", 29), (31, "F", 29), (43, "F", 41), (44, "F", 41), (51, "D", 41)],
)
def test_the_spinal_mount_takes_the_11th_31st_and_51st_hit_and_no_other(replayed, hits, letter, lasers):
    found = cells(
        replayed(
            times(hits, "Weapon-2"),
            ship=CRUISER | {"Laser count": 41, "Sand mount": None, "Sand count": None, "Sand batteries": None},
        )
    )
    assert (found.get("Spinal mount"), found["Laser batteries lost"]) == (letter, lasers)


def test_a_last_spinal_mount_takes_the_other_hits_only_under_its_switch(replayed):
    assert cells(replayed(times(20, "Weapon-1")))["Spinal mount"] == "J"
    assert cells(replayed(times(20, "Weapon-1"), spinal_takes_spare_hits=True))["Spinal mount"] == 3


def test_a_hit_that_only_a_last_spinal_mount_could_take_is_wasted_unless_it_is_named(replayed):
    wasted = replayed(times(4, "Weapon-1"), {"Result": "Weapon-1", "System": "laser", "Turn": 2})
    assert ("Spinal mount" in cells(wasted), cells(wasted)["Weapon hits"], wasted.warnings) == (False, 5, ())
    named = replayed(times(4, "Weapon-1"), {"Result": "Weapon-1", "System": "spinal", "Turn": 2})
    assert cells(named)["Spinal mount"] == "J" and "hit 5, leaves it alone" in named.warnings[0].message


def test_the_spinal_mount_out_of_its_turn_is_a_warning(replayed):
    assert "1982 rule 2, for weapon hit 1, allows only laser or sand" in replayed("Weapon-1/spinal").warnings[0].message


@pytest.mark.parametrize(
    ("changes", "scenario", "after"),
    [
        ({"Tons": 500}, "1982", {"Laser batteries lost": 1}),
        ({"Tons": 499}, "1982", {"Laser factor": 1}),
        ({"Tons": 500}, "1981", {"Laser factor": 1}),
        ({"Tons": 499, "Laser count": 2}, "1982", {"Laser batteries lost": 1}),
        ({"Tons": 499, "Laser mount": "single turret"}, "1982", {"Laser batteries lost": 1}),
        (
            {"Laser mount": None, "Laser count": None, "Missile mount": "100-ton bay", "Missile count": 1},
            "1982",
            {"Missile factor": 6},
        ),
    ],
)
def test_a_last_battery(replayed, changes, scenario, after):
    assert cells(replayed("Weapon-3", ship=bare() | changes, scenario=scenario)) == after | {"Weapon hits": 1}


@pytest.mark.parametrize(
    ("results", "after"),
    [
        (["Fuel-3", "fuel 2"], {"Fuel lost %": 5}),
        ([times(60, "Fuel-2")], {"Fuel lost %": 100}),
        (["Fuel tanks shattered"], {"Fuel lost %": 100}),
        (["Maneuver-2", "Manoeuvre-2"], {"Maneuver": 0}),
        (["Jump-2", "Jump-1", "Jump-1"], {"Jump": "destroyed"}),
        (["Power-2", "Screen-3"], {"Power plant": 5}),
        (["Computer-2 (radiation)", "Computer-4", {"Result": "Computer-1", "Table": "rad"}], {}),
        (["Computer-2", "Interior explosion: Computer-1"], {"Computer": 4}),
        (["Critical: computer"], {"Computer": 0, "Armor": 1}),
        (
            ["Critical: power plant", "crit maneuver", "Jump drive disabled"],
            {"Power plant": 0, "Maneuver": 0, "Jump": 0, "Armor": 0},
        ),
        (["Critical: hangars", "Critical: troops"], {"Armor": 0}),
        (["Critical: bridge", "Bridge destroyed"], {"Bridges lost": 1, "Armor": 0}),
        (
            ["Critical: spinal mount", "Critical: spinal mount, fire control/fire control"],
            {"Spinal mount": 0, "Fire control out": "yes", "Armor": 0},
        ),
        (["Natural 2"], {"Armor": 1}),
        (["Ship vaporised", "Abandoned"], {"Status": "vaporized", "Armor": 1}),
        (["Abandoned"], {"Status": "abandoned"}),
        ([{"Result": "Crew-1", "Crew killed": 12}], {"Crew lost": 12, "Silenced": "yes"}),
    ],
)
def test_what_each_result_does(replayed, results, after):
    assert cells(replayed(*results)) == after


def test_a_crew_result_leaves_a_tenth(replayed):
    ship = CRUISER | {"Crew": 287}
    assert [cells(replayed(*hits, ship=ship))["Crew lost"] for hits in (["Crew-1"], ["Crew-2"], ["Crew-1"] * 3)] == [
        259,
        285,
        287,
    ]


def test_the_other_readings_of_fuel(replayed):
    small = bare(Fuel=400)
    assert cells(replayed("Fuel-1", "Fuel-3", ship=small, scenario="1981")) == {"Fuel lost %": 5.5}
    assert cells(replayed("Fuel-1", "Fuel-3", ship=small, fuel_result_is_one_hit=True)) == {"Fuel lost %": 2}


def test_damage_falls_on_the_running_unit_and_screens_are_kept_level(replayed):
    ship = CRUISER | {"Spares": "computer 6, jump 1", "Meson screen": 3, "Nuclear damper": 3}
    side = replayed(
        "Computer-2 interior",
        "Computer-1 radiation",
        "Screen-1/meson",
        "Screen-2",
        "Critical: screen/damper",
        ship=ship,
    )
    assert cells(side) == {"Computer": 5, "Spares": "5, 1", "Meson screen": 2, "Nuclear damper": 0, "Armor": 1}
    assert not side.warnings


def test_ranges_of_hulls_and_turns_and_times_multiply(replayed):
    side = replayed(
        {"Ship": "Skiff 1-2", "Turn": "2 to 4", "Result": "Fuel-1", "Times": 5}, {"Ship": "Skiff 2", "Result": "Fuel-2"}
    )
    assert [cells(side, number).get("Fuel lost %") for number in (1, 2, 3)] == [15, 17, None]


def test_rows_are_replayed_by_turn_whatever_their_order(replayed):
    side = replayed({"Turn": 3, "Result": "Fuel-1"}, {"Turn": 2, "Result": "Critical: vaporized"}, "Fuel-2")
    assert cells(side)["Fuel lost %"] == 2
    assert [warning.message for warning in side.warnings] == ["Skiff 1 was vaporized on turn 2, so this is left out."]


def hull(side):
    return next(iter(Status(side).hulls))


def test_missiles_run_out(replayed):
    ship = bare(Laser_mount=None, Laser_count=None, Missile_mount="triple turret", Missile_count=1)
    assert hull(replayed({"Turn": "1-9", "Result": "In line"}, ship=ship)).missile_turns == 1
    side = replayed({"Turn": 2, "Result": "battle line", "Times": 12}, ship=ship)
    assert "10 turns of missiles ran out with turn 11" in side.notes[0]
    assert Status(side).summary[2].startswith("No ship is left in the battle that can fire")
    assert hull(replayed({"Turn": "1-50", "Result": "In line"}, ship=ship, scenario="1981")).offensive


def test_a_frozen_watch_lets_a_silenced_ship_fire_again_and_the_dead_still_count(replayed):
    ship, wake = CRUISER | {"Frozen watch": "yes"}, {"Turn": 3, "Result": "Frozen watch woken"}
    silenced, woken = replayed("Crew-1", ship=ship), replayed("Crew-1", wake, ship=ship)
    assert (hull(silenced).offensive, hull(woken).offensive, silenced.ledger.lost) == (False, True, woken.ledger.lost)
    assert "two turns in the reserve" in replayed({"Turn": 2, "Result": "In line"}, wake, ship=ship).warnings[0].message
    assert "no frozen watch to wake" in problems(replayed, "Critical: frozen watch", wake, ship=ship)[0][1]


def test_rules_that_the_scenario_lacks_are_warnings(replayed):
    book = replayed("Natural 2", "Maneuver-2", "Repair/maneuver", "Abandoned", scenario="1981")
    assert cells(book) == {"Maneuver": 2, "Status": "abandoned"} and [w.cell for w in book.warnings] == [
        "Hits!B2",
        "Hits!B5",
    ]
    assert "rule 7 forbids" in replayed("Weapon-1/laser", "Repair/laser").warnings[0].message


def test_a_damage_rows_filled_cells_stand(replayed):
    side = replayed("Fuel-3", "Maneuver-1", "Jump-1", damage=[{"Ship": "Skiff 1-2", "Fuel lost %": 0, "Jump": 1}])
    assert (cells(side), cells(side, 2)) == ({"Maneuver": 2, "Jump": 1}, {"Jump": 1})
    assert side.notes == ("Skiff 1: the Damage sheet stands in place of the hit log for Fuel lost % and Jump.",)


@pytest.mark.parametrize(
    ("row", "cell", "words"),
    [
        ("Wepon-2", "B2", 'Did you mean "Weapon-2"'),
        ("Weapon", "B2", "is not known"),
        ("Critical", "B2", "does not say what the critical hit"),
        ("Critical-2", "B2", "does not say what was hit"),
        ("2 criticals", "B2", "does not say what was hit"),
        ("Computer-4 interior", "B2", "not on the interior table"),
        ("Weapon-1 laser/sand", "C2", "The result itself says laser"),
        ("Screen-1/damper", "C2", "has no nuclear damper"),
        ("Repair", "A2", "does not say what was repaired"),
        ("Interior explosion", "B2", "calls for another throw"),
        ("Critical: spinal mount, fire control", "B2", "enter spinal mount or fire control"),
        ("Weapon-1/missile", "C2", "has no missile. Check the hull, or choose laser or sand"),
        ("Weapon-1/damper", "C2", "cannot fall on nuclear damper"),
        ("Fuel-1/laser", "C2", "Clear the cell"),
        ("Drop tanks lost", "B2", "has no drop tanks"),
        ({"Result": "Weapon-1", "System": "sand", "Times": 2}, "C2", "no sand left"),
        ({"Result": "Crew-1", "Crew killed": 9999}, "C2", "has a crew of"),
        ({"Result": "Fuel-1", "Turn": "5-3"}, "C2", "is not a turn"),
        ({"Result": "Fuel-1", "Times": -1}, "C2", "is negative"),
        ({"Result": "Fuel-1", "Ship": "Skiff 4"}, "A2", "is not in the fleet"),
        ({"Result": "Fuel-1", "Ship": None}, "A2", "names no hull"),
        ({"Result": None, "Turn": 1}, "B2", "has no result"),
        ({"Result": "Fuel-1", "Turn": "1-1000", "Times": 1000}, "D2", "which is the limit"),
    ],
)
def test_what_cannot_be_is_an_error_at_its_cell(replayed, row, cell, words):
    ((at, message),) = problems(replayed, row)
    assert at == f"Hits!{cell}" and words in message


def test_a_renamed_log_is_found_and_suffices_to_score(tmp_path):
    log = record_rows([{"Turn": 1, "Hull": "Skiff 1", "Result": "Abandoned"}, {"Turn": 2}], key="Turn")
    file = write_sheets(tmp_path / "f.xlsx", {"Ships": ship_rows([bare()]), "Sheet2": [["My battle"], [], *log]})
    assert tcs.score(file).lost_percent == (100,)


def test_the_sheet_that_tcs_writes_is_read_once_filled_in(cli):
    cli("damage", SAMPLES / "granite-hits.xlsx", "-o", "new.xlsx")
    book = load_workbook("new.xlsx")
    assert book["Hits"].max_row == 1 and book["Hits"].column_dimensions["A"].number_format == "@"
    book["Hits"].append(["1-2", "Tor 1", "Fuel-2"])
    book.save("new.xlsx")
    assert cli("status", "new.xlsx", "--json").json["ships"][0]["remarks"] == ["4% of fuel lost"]


@pytest.mark.parametrize(
    ("results", "usp", "agility", "fires"),
    [
        ([], "XX-M4337G3-250000-400K0-0", 3, "spinal meson K, 3 x laser 4, 1 x sand 5"),
        (
            ["Weapon-1/laser", "Power-2", "Computer-2 interior"],
            "XX-M4335E3-250000-400K0-0",
            1,
            "spinal meson K, 2 x laser 4, 1 x sand 5",
        ),
        (["Maneuver-1", "Critical: fire control"], "XX-M4327G3-150000-400K0-0", 2, "spinal meson K"),
        (["Fuel tanks shattered"], "XX-M4337G3-250000-400K0-0", 0, "1 x sand 5"),
        (["Critical: bridge", "Crew-1"], "XX-M4337G2-150000-400K0-0", 0, ""),
    ],
)
def test_a_hull_as_it_is_now(replayed, results, usp, agility, fires):
    now = hull(replayed("In line", *results))
    assert (now.usp, now.agility, ", ".join(map(str, now.fires))) == (usp, agility, fires)


def test_losses_come_first_from_batteries_that_do_not_bear_and_a_weak_plant_is_reported(replayed):
    ship = CRUISER | {"Laser count": 20}
    bearing = [hull(replayed(times(n, "Weapon-1") | {"System": "laser"}, ship=ship)).fires[1].bearing for n in (2, 3)]
    assert bearing == [18, 17]
    assert (
        "26 EP short: its owner chooses what to switch off"
        in hull(replayed("Power-3", ship=ship | {"Laser count": 73})).remarks
    )
    assert [str(group) for group in hull(replayed("Power-2", "Power-2")).fires] == ["3 x laser 4", "1 x sand 5"]
    assert not hull(replayed(times(7, "Power-1"), ship=CRUISER | {"Power plant": 7.5})).offensive


def test_the_fleets_agility_leaves_out_what_cannot_move(replayed):
    status = Status(replayed("Critical: maneuver", {"Ship": "Skiff 2", "Result": "Maneuver-1"}))
    assert (status.agility, status.able_to_fire) == (2, 3)


HARMLESS_TO_REPEAT = [
    call for call in calls.every_call() if call not in ("Frozen watch woken", "Repair", "Drop tanks lost")
]


@given(
    st.lists(
        st.tuples(st.sampled_from(lantern()), st.sampled_from(HARMLESS_TO_REPEAT), st.integers(1, 25)), max_size=14
    ),
    st.sampled_from(["1981", "1982"]),
)
def test_any_log_scores_as_the_damage_sheet_that_says_the_same(tmp_path_factory, log, scenario):
    folder, ships = tmp_path_factory.mktemp("log"), lantern()
    hits = [{"Ship": f"{ship['Class']} 1", "Result": result, "Times": count} for ship, result, count in log]
    side = read_side(tcs.read(write_fleet(folder / "log.xlsx", ships, hits=hits)), PRESETS[scenario])
    by_name = side.verdict.fleet.by_name
    assert not [fault for (name, _), damage in side.damage.items() for fault in impossibilities(by_name[name], damage)]
    sheet = [{"Ship": f"{name} 1"} | entries_of(by_name[name], damage) for (name, _), damage in side.damage.items()]
    typed = read_side(tcs.read(write_fleet(folder / "sheet.xlsx", ships, sheet)), PRESETS[scenario])
    assert abs(typed.ledger.lost - side.ledger.lost) < Fraction(1, 10_000)  # a cell holds six decimals of a percentage
    assert [(h.usp, h.agility, h.fires) for h in Status(typed).hulls] == [
        (h.usp, h.agility, h.fires) for h in Status(side).hulls
    ]


@pytest.mark.parametrize(
    ("typed", "plainly"),
    [
        ("W-2 x3", times(3, "Weapon-2")),
        ("Weapon-2 on sand", "Weapon-2/sand"),
        ("Sandcaster-2", "Weapon-2/sand"),
        ("Weapon-1/beam laser", "Weapon-1/laser"),
        ("Damper-1", "Screen-1/nuclear damper"),
        ("Critical: damper", "Critical: screen/nuclear damper"),
        ("Critical/nuclear damper", "Critical: screen/nuclear damper"),
        ("Critical/power plant", "Critical: power plant"),
        ("Critical/bridge", "Critical: bridge"),
        ("No effect", times(0, "Fuel-1")),
        ({"Turn": "1, 3,5", "Result": "Fuel-1"}, times(3, "Fuel-1")),
    ],
)
def test_other_ways_to_say_a_result(replayed, typed, plainly):
    ship = CRUISER | {"Meson screen": 3, "Nuclear damper": 3}
    assert cells(replayed(typed, ship=ship)) == cells(replayed(plainly, ship=ship))


def test_a_blank_choice_spares_what_a_later_row_needs(replayed):
    screened = CRUISER | {"Meson screen": 3, "Nuclear damper": 3}
    later = {"Turn": 9, "Result": "Screen-1", "System": "meson screen"}
    assert cells(replayed("Screen-3", later, ship=screened)) == {"Meson screen": 2, "Nuclear damper": 0}
    side = replayed(times(2, "Weapon-1"), {"Turn": 5, "Result": "Weapon-1", "System": "sand"})
    assert cells(side) == {"Laser batteries lost": 2, "Sand batteries lost": 1, "Weapon hits": 3}
    assert "only sand, which a later row needs" in side.warnings[0].message


def test_a_turn_may_be_tallied_in_any_order(replayed):
    ship, tally = (
        CRUISER | {"Sand batteries": 2},
        [times(2, "Weapon-1") | {"System": name} for name in ("laser", "sand")],
    )
    assert not replayed(*tally, ship=ship).warnings
    assert len(replayed(tally[0], tally[1] | {"Turn": 2}, ship=ship).warnings) == 1


def test_more_that_is_played_but_not_allowed(replayed):
    assert "cannot be repaired" in replayed("Critical: jump", "Repair/jump", scenario="1981").warnings[0].message
    assert "a game lasts 30" in replayed({"Turn": 31, "Result": "Fuel-1"}).warnings[0].message


def test_deaths_in_a_woken_watch_are_possible_and_not_scored(replayed):
    again = {"Turn": 5, "Result": "Crew-1", "Crew killed": 60}
    side = replayed("Crew-1", "Frozen watch woken", again, ship=CRUISER | {"Frozen watch": "yes", "Crew": 200})
    assert cells(side) == {"Crew lost": 200, "Silenced": "yes"} and "not scored" in side.notes[0]


def test_a_frozen_watch_is_as_large_as_the_design_makes_it(fleet_file):
    """Ten crew and thirty troops have a watch of twenty."""
    ship = bare(Crew=10, Troops=30, Frozen_watch="yes")
    for killed, is_possible in ((30, True), (31, False)):
        rows = [
            {"Ship": "Skiff", "Result": "Frozen watch woken"},
            {"Ship": "Skiff", "Result": "Crew-1", "Crew killed": killed},
        ]
        path = fleet_file([ship], None, rows)
        if is_possible:
            assert tcs.score(path).sides[0].damage["Skiff", 1].crew_lost == 10
        else:
            assert "crew of 30" in problems(tcs.score, path)[0][1]
