"""Each order, with fixed dice, and the sheet that holds them."""

import pytest
from openpyxl import load_workbook

import tcs
from tcs.battle.contenders import chosen_orders, contenders_of, own_orders
from tcs.battle.engine_record import GONE
from tcs.fleet.design import System
from tcs.fleet.scenario import DEFAULT
from tcs.fleet.weapon_tables import Weapon
from tcs.game import game_file
from tcs.support.files import Upload
from tests.battles import MISSILES, PLAIN, UNARMED, muster, positions, purposes, results, ship, shots, turn
from tests.support import SAMPLES, bare, problems, record_rows, ship_rows, write_sheets

HOLD = [{"Fire": "hold"}]


def test_a_row_for_hulls_overrules_their_class_and_that_the_fleet():
    rows = [{"Ships": "Skiff 2", "Position": "safe area"}, {"Ships": "Skiff", "Position": "reserve"}]
    assert turn(muster([ship(Count=2), ship(Class="Gig")], [ship()], (rows, ()))).positions[0] == [4, 0, 5]


def test_only_so_many_are_in_the_line_and_they_are_the_safest():
    ships = [ship(Count=2), ship(Class="Rock", Count=2, Armor_added=9)]
    assert turn(muster(ships, [ship()], ([{"In line at once": "1"}], ()))).positions[0] == [4, 4, 5, 4]


@pytest.mark.parametrize(
    ("when", "damage", "goes"),
    [
        ("never", {"crew_hits": 1}, False),
        ("when disarmed", {"crew_hits": 1}, True),
        ("when disarmed", {"batteries_lost": {Weapon.LASER: 1}}, False),
        ("when half armed", {"batteries_lost": {Weapon.LASER: 1}}, True),
        ("when half fuelled", {"fuel_lost_percent": 49}, False),
        ("when half fuelled", {"fuel_lost_percent": 50}, True),
        ("when it cannot maneuver", {"now": {System.MANEUVER: 0}}, True),
        ("when a hulk", {"fuel_lost_percent": 99}, False),
        ("when a hulk", {"fuel_lost_percent": 100}, True),
    ],
)
def test_when_a_hull_withdraws(when, damage, goes):
    battle = muster(
        [ship(Count=2, Laser_count=2)], [ship()], ([{"Withdraw": when}], ()), damage=({("Skiff", 1): damage}, {})
    )
    assert positions(battle, 1) == [4 if goes else 5]


def test_a_hull_can_withdraw_at_its_first_hit():
    battle = muster([ship(Count=2)], [ship()], ([{"Withdraw": "when hit", "Fire": "hold"}], ()))
    assert (results(turn(battle, 10, 7), 0), turn(battle).positions[0]) == (["Fuel-1"], [4, 5])


def test_an_abandoned_hull_is_lost_whole_and_is_no_target():
    battle = muster(
        [ship(Count=2)], [ship()], ([{"Abandon": "when disarmed"}], ()), damage=({("Skiff", 1): {"crew_hits": 1}}, {})
    )
    played = turn(battle)
    assert (played.positions[0], shots(played, 1), played.lost[0]) == ([GONE, 5], [(0, 1, 1)], pytest.approx(50))


ENEMY = [ship(Count=2, Armor_added=2), ship(Class="Big", Tons=3_000, Armor_added=1)]


@pytest.mark.parametrize(
    ("target", "aimed"),
    [
        (None, [0, 1, 2]),
        ("Big", [2]),
        ("Skiff 2", [1]),
        ("smallest", [0, 1]),
        ("least armor", [2]),
        ("carriers; big", [2]),
    ],
)
def test_whom_it_shoots_first(target, aimed):
    played = turn(muster([ship(Laser_count=3)], ENEMY, ([{"Target": target}], ())))
    assert [hull for _, hull, _ in shots(played)] == aimed


@pytest.mark.parametrize("fire", ["spread", "concentrate", None])
@pytest.mark.parametrize("target", ["Big", "largest", "Big; Skiff 2"])
def test_fire_moves_on_from_a_target_that_is_finished(target, fire):
    base = {label: cell for label, cell in PLAIN.items() if label != "Fire"}
    orders = [{"Target": target, "Fire": fire}], [{"Withdraw": "never"}]
    battle = muster([ship(Laser_count=3)], ENEMY, orders, damage=({}, {("Big", 1): {"crew_hits": 1}}), base=base)
    aimed = {hull for _, hull, _ in shots(turn(battle))}
    assert aimed and aimed <= ({1} if "Skiff" in target else {0, 1})


def test_fire_stays_on_an_unarmed_target_until_it_is_lost_whole():
    def aimed(**damage):
        enemy, orders = [ship(), ship(Class="Tanker", **UNARMED)], ([{"Target": "Tanker"}], [{"Withdraw": "never"}])
        return [
            hull for _, hull, _ in shots(turn(muster([ship()], enemy, orders, damage=({}, {("Tanker", 1): damage}))))
        ]

    assert (aimed(fuel_lost_percent=99), aimed(fuel_lost_percent=100)) == ([1], [0])


def test_fire_moves_on_from_a_target_that_it_cannot_hurt():
    enemy = [ship(), ship(Class="Rock", Configuration=9, Armor_added=13)]
    orders = [{"Target": "Rock", "Fire": "concentrate"}], ()
    assert shots(turn(muster([ship()], enemy, orders, "1981"))) == [(0, 0, 1)]


@pytest.mark.slow
def test_a_gun_that_is_told_to_shoot_the_largest_still_wins(fleet_file, rules):
    bays = {"Tech level": 14, "Jump": None, "Computer": "6", **MISSILES, "Missile mount": "50-ton bay"}
    gun = fleet_file([bare(Tons=6_000, Armor_added=14) | bays | {"Missile count": 6}])
    pair = [bare(Class=name, Tons=tons, Armor_added=4) | bays for name, tons in (("Whale", 5_000), ("Minnow", 1_000))]
    (stay := gun.with_name("stay.csv")).write_text("Ships,Position,Withdraw\nFleet,line,never", encoding="utf-8")
    (largest := gun.with_name("largest.csv")).write_text("Ships,Target\nFleet,largest", encoding="utf-8")
    for orders in (largest, "focus"):
        home = rules(tech_level=14, jump=0)
        assert tcs.fight(gun, fleet_file(pair), scenario=home, battles=100, seed=1, orders=(orders, stay)).wins[0] > 95


def test_concentrated_fire_finishes_one_hull_before_the_next():
    def by_target(fire, lasers):
        played = turn(
            muster([ship(Tons=30_000, Laser_count=lasers, Power_plant=6)], [ship(Count=9)], ([{"Fire": fire}], ()))
        )
        return [count for _, _, count in shots(played)]

    assert (by_target("spread", 3), by_target("concentrate", 3), by_target("hold", 3)) == ([1, 1, 1], [3], [])
    assert 1 < len(by_target("concentrate", 80)) < 9


def test_lasers_that_defend_do_not_attack():
    played = turn(muster([ship()], [ship(**MISSILES)], ([{"Beams": "defend"}], ())), 12, 2)
    assert shots(played) == [] and purposes(played, 1)[1].startswith("through laser")
    assert "through laser" not in " ".join(purposes(turn(muster([ship()], [ship(**MISSILES)], (HOLD, ())), rest=12), 1))


@pytest.mark.parametrize(("defences", "throws"), [("one each", 1), ("gang up", 3)])
def test_spare_defences_gang_up(defences, throws):
    target = [ship(Sand_mount="triple turret", Sand_count=3)]
    played = turn(muster([ship(**MISSILES)], target, ((), [{"Defences": defences, "Fire": "hold"}])), rest=12)
    assert sum(purpose.startswith("through sand") for purpose in purposes(played)) == throws


def test_emergency_agility_fires_only_missiles_and_at_minus_2():
    dodger = ship(Maneuver=3, Missile_mount="triple turret", Missile_count=1)
    played = turn(muster([dodger], [ship()], ([{"Emergency agility": "yes"}], ())))
    assert purposes(played) == ["hit on 10+ (table 5, agility -2, size -1, emergency agility -2)"]
    assert "agility -3" in purposes(played, 1)[0]


@pytest.mark.parametrize(
    ("row", "scenario", "words"),
    [
        ({"Position": "strafe"}, "1981", "needs 1982 rule 15"),
        ({"Abandon": "when a hulk"}, "1981", "needs 1982 rule 15"),
        ({"Ships": "Slug", "Position": "strafe"}, "1982", "less than 2"),
        ({"Position": "reserve", "In line at once": "2"}, "1982", "not in the line"),
        ({"Ships": "Skiff", "Range": "short"}, "1982", "the same for every hull"),
        ({"Switch off": "damper"}, "1982", "no nuclear damper"),
        ({"Ships": "Skif"}, "1982", None),
        ({"Ships": "Skif", "Mend": "no"}, "1982", 'Did you mean "Skiff"'),
        ({"Fire": "spraed"}, "1982", 'Did you mean "spread"'),
    ],
)
def test_an_illegal_order_is_refused_with_the_reason(row, scenario, words):
    arguments = [ship(), ship(Class="Slug", Maneuver=1)], [ship()], ([row], ()), scenario
    if words is None:  # a row with no orders in it
        assert positions(muster(*arguments), 1) == [5]
    else:
        ((cell, message),) = problems(muster, *arguments)
        assert words in message and cell.startswith("Orders!") and cell.endswith("3")


def with_orders(path, rows):
    return write_sheets(path, {"Ships": ship_rows([bare()]), "Orders": record_rows(rows, "Ships")})


def test_check_warns_of_orders_and_they_change_no_verdict_or_fingerprint(tmp_path, fleet_file):
    verdict = tcs.check(with_orders(tmp_path / "f.xlsx", [{"Ships": "Fleet", "Position": "lien"}]))
    assert [(f.code, f.severity, f.cell) for f in verdict.findings] == [("orders", "warning", "Orders!B2")]
    assert verdict.legal and not verdict.notes
    assert verdict.fleet.fingerprint == tcs.check(fleet_file([bare()])).fleet.fingerprint


def test_a_players_own_sheet_called_orders_is_ignored_as_before(tmp_path):
    verdict = tcs.check(write_sheets(tmp_path / "f.xlsx", {"Ships": ship_rows([bare()]), "Orders": [["Charge!"]]}))
    assert (verdict.findings, verdict.notes) == ((), ('Ignored the sheet "Orders".',))


def test_a_target_that_this_enemy_lacks_is_left_out_with_a_note(tmp_path):
    entry = tcs.read(with_orders(tmp_path / "f.xlsx", [{"Ships": "Skiff", "Target": "Tor; Ghost"}]))
    mine, _ = contenders_of([entry, tcs.read(SAMPLES / "granite.xlsx")], DEFAULT)
    assert mine.orders.rows[0].as_words(mine.fleet)["Target"] == "Tor" and '"Ghost" is not in Granite' in mine.notes[0]


@pytest.mark.parametrize("target", ["Menhr", "largets", "Menhir 99"])
def test_a_target_that_looks_like_a_slip_is_refused(tmp_path, target):
    entry = tcs.read(with_orders(tmp_path / "f.xlsx", [{"Ships": "Skiff", "Target": target}]))
    assert problems(contenders_of, [entry, tcs.read(SAMPLES / "granite.xlsx")], DEFAULT)[0][0] == "Orders!B2"


def test_a_game_refuses_any_target_that_its_enemy_lacks(tmp_path, cli):
    fleet = with_orders(tmp_path / "f.xlsx", [{"Ships": "Skiff", "Target": "Ghost"}])
    assert 'Orders!B2: Target "Ghost" is not in' in cli("game", "new", "g.game", fleet, fleet, "--hidden").err


@pytest.mark.parametrize("name", ["Orders", "Ordres", "My orders"])
@pytest.mark.parametrize("headings", [["Ships", "Fier"], ["Shps", "Fire"], ["Shps", "Fier"]])
def test_a_slip_in_a_heading_is_refused_and_not_left_to_the_captain(tmp_path, name, headings):
    path = write_sheets(tmp_path / "f.xlsx", {"Ships": ship_rows([bare()]), name: [headings, ["Fleet", "hold"]]})
    assert [finding.code for finding in tcs.check(path).findings] == ["orders"]
    assert problems(contenders_of, [tcs.read(path)] * 2, DEFAULT)


@pytest.mark.parametrize("name", ["Orders - Table 1", "Sheet2"])
def test_orders_are_found_on_a_sheet_of_another_name(tmp_path, name):
    sheets = {"Export Summary": [["Made by an export"]], name: [["Table 1"], ["Ships", "Range"], ["Fleet", "short"]]}
    entry = tcs.read(write_sheets(tmp_path / "f.xlsx", {"Ships": ship_rows([bare()]), **sheets}))
    alone = Upload("o.xlsx", write_sheets(tmp_path / "o.xlsx", sheets).read_bytes())
    assert own_orders(entry).rows[0].cells == chosen_orders(alone, entry).rows[0].cells == {"Range": "short"}


@pytest.mark.parametrize("name", ["Fleet", "Type 1", "A, B", "Now then; then", "Range", "All"])
def test_a_class_with_an_awkward_name_can_be_ordered_and_aimed_at(tmp_path, cli, name):
    ships = [bare(Class="Type", Count=2), bare(Class=name)]
    rows = [{"Ships": "Everyone", "Range": "short", "Position": "line", "Target": f"{name}; Type #1"}]
    rows += [{"Ships": "Type #1", "Position": "safe area"}, {"Ships": name, "Fire": "hold"}]
    fleet = write_sheets(tmp_path / "f.xlsx", {"Ships": ship_rows(ships), "Orders": record_rows(rows, "Ships")})
    assert cli("game", "new", "g.game", fleet, fleet).status == cli("game", "turn", "g.game").status == 0
    played = game_file.load(tmp_path / "g.game").turns[0].whole()
    assert (played.positions[0], shots(played)) == ([0, 5, 5], [(1, 2, 1)])
    assert cli("game", "orders", "g.game", "a", "plain").status == 0


def test_a_new_workbook_has_an_orders_sheet_with_lists_that_copies_keep(cli):
    cli("new", "new.xlsx", "--from", "granite")
    assert own_orders(tcs.read("new.xlsx")).name == "auto"
    book = load_workbook("new.xlsx")
    book["Orders"]["B2"] = "reserve"
    book.save("new.xlsx")
    cli("damage", "new.xlsx", "-o", "copy.xlsx")
    lists = [rule.formula1 for rule in load_workbook("copy.xlsx")["Orders"].data_validations.dataValidation]
    (classes,) = load_workbook("copy.xlsx", data_only=True)["Working"][lists[0].removeprefix("'Working'!")]
    assert [cell.value for cell in classes if cell.value] == ["Fleet", "Tor", "Menhir", "Dolmen", "Sledge"]
    assert '"line,reserve,safe area,strafe"' in lists
    assert own_orders(copy := tcs.read("copy.xlsx")).rows[0].as_words(copy.fleet) == {
        "Ships": "Fleet",
        "Position": "reserve",
    }
