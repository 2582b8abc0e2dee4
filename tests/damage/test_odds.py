import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction as F
from math import prod, sqrt

import pytest

import tcs
from tcs.damage import chances, combat_tables, shot, slots
from tcs.damage.combat_tables import Harm, TableResult
from tcs.damage.hull_state import Readiness as Target
from tcs.damage.match_ups import ActiveDefence, share_through
from tcs.damage.odds import Odds, Situation
from tcs.damage.shot import DamageThrow
from tcs.fleet.scenario import PRESETS
from tcs.fleet.ship_tables import DIGITS
from tcs.fleet.weapon_tables import KINDS
from tests.pdfs import needs_pango, texts
from tests.support import SAMPLES, bare, case

BOOK, NEW = PRESETS["1981"].combat, PRESETS["1982"].combat
K = DIGITS.index("K")


def battery(kind, factor, major=False, nuclear=False):
    return shot.Gun(slots.NAMES.index(KINDS[kind]), factor, major, kind == "pulse", nuclear, 0, False)


NUKE = battery("missile", 9, nuclear=True)


def meson(letter):
    return battery("meson", DIGITS.index(letter), major=True)


def throws(gun, target, range_="long", rules=BOOK, defences=()):
    """The throw to hit, and those through each (slot, factor) of `defences` and each passive defence."""
    active = [
        chances.throw_through(slots.NAMES[slot].lower(), shot.through_battery(gun, target, slot, factor, rules), rules)
        for slot, factor in defences
        if combat_tables.opposes(slot, gun.weapon)
    ]
    need = shot.to_hit(gun, target, combat_tables.RANGES.index(range_), 0, False, rules)
    return [chances.hit_throw(need, target, rules), *active, *chances.passive_throws(gun, target, rules)]


def in_words(by_result):
    return {str(result): figure for result, figure in by_result.items()}


def distribution(throw):
    return in_words(chances.distribution(throw))


def result(throw, dice):
    return str(shot.result_of(throw, dice))


def results_of(gun, armor, table, rules=BOOK):
    found = chances.effect(gun, Target(K, armor=armor), rules).throws
    (throw,) = (each for each in found if combat_tables.TABLE_NAMES[each.table] == table)
    return distribution(throw)


@pytest.mark.parametrize(
    ("weapon", "needs"),
    [
        (slots.MISSILE, "665544332"),
        (slots.LASER, "877665544"),
        (slots.ENERGY, "877665544"),
        (slots.PARTICLE, "987766554" + "33333" + "22222" + "11111" + "000"),
        (slots.MESON, "998777666" + "555" + "4" * 15),
    ],
)
def test_the_to_hit_table(weapon, needs):
    assert "".join(str(combat_tables.to_hit(weapon, factor)) for factor in range(1, len(needs) + 1)) == needs


def test_the_dice_and_the_sizes():
    assert [chances.reaching(need, rethrows=False) * 36 for need in range(1, 14)] == [
        36,
        36,
        35,
        33,
        30,
        26,
        21,
        15,
        10,
        6,
        3,
        1,
        0,
    ]
    assert [combat_tables.size_dm(DIGITS.index(code)) for code in "01ABKLPQY"] == [-2, -1, -1, 0, 0, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("name", "formula"),
    [("screen", combat_tables.against_meson_screen), ("configuration", combat_tables.against_configuration)],
)
def test_every_cell_of_the_meson_tables(name, formula):
    assert {gun: " ".join(str(formula(DIGITS.index(gun), n)) for n in range(1, 10)) for gun in DIGITS[1:28]} == case(
        "meson-penetration"
    )[name]


def test_posted_missile_attack():
    assert throws(NUKE, Target(5, agility=2))[0].needed == 5
    surface, radiation = (
        DamageThrow(combat_tables.SURFACE, 12, 0, False, False),
        DamageThrow(combat_tables.RADIATION, 17, 0, False, False),
    )
    assert {result(surface, total) for total in range(2, 10)} == {"Fuel-1", "Weapon-1"}
    assert {result(surface, total) for total in range(10, 13)} == {"No effect"}
    assert [result(radiation, total) for total in range(2, 6)] == ["Weapon-1"] * 3 + ["No effect"]


@pytest.mark.parametrize("factor", [4, 5])
def test_posted_fusion_gun_against_a_fighter(factor):
    hits = [throws(battery("fusion", factor), Target(0, agility), "short")[0] for agility in (4, 5, 6)]
    assert [(hit.needed, hit.chance) for hit in hits] == [(12, F(1, 36)), (13, 0), (14, 0)]
    assert hits[0].working == "table 6, agility -4, size -2"


@pytest.mark.parametrize(("factor", "armor", "criticals"), [(1, 1, 1), (1, 2, 0), (2, 3, 1), (2, 4, 0)])
def test_posted_automatic_criticals_on_small_craft(factor, armor, criticals):
    assert chances.effect(battery("beam", factor), Target(0, armor=armor), BOOK).criticals == criticals


@pytest.mark.parametrize("gun", [NUKE, battery("particle", 10, major=True)])
@pytest.mark.parametrize(("armor", "ways", "shattered"), [(0, 9, 2.8), (3, 1, 0.3), (4, 0, 0)])
def test_posted_interior_explosions(gun, armor, ways, shattered):
    assert results_of(gun, armor, "surface").get("Interior explosion", 0) == F(ways, 36)
    surface = chances.effect(gun, Target(K, armor=armor), BOOK).throws[0]
    assert round(100 * float(in_words(chances.harm(surface)).get("Fuel tanks shattered", 0)), 1) == shattered


def test_posted_meson_hits():
    each = {letter: chances.effect(meson(letter), Target(K, armor=15), BOOK).each for letter in "ABCDEJKNT"}
    assert each == {"A": 2, "B": 3, "C": 4, "D": 5, "E": 6, "J": 10, "K": 11, "N": 14, "T": 19}
    effect = chances.effect(meson("E"), Target(K), BOOK)
    for result, percent in (("Fuel tanks shattered", 50.7), ("Critical", 71.7)):
        never = prod((1 - distribution(throw).get(result, 0)) ** effect.each for throw in effect.throws)
        assert round(100 * float(1 - never), 1) == percent


def test_posted_damage_throws_against_heavy_armor():
    assert result(chances.effect(NUKE, Target(K, armor=13), BOOK).throws[0], 2) == "Weapon-1"
    first = chances.effect(NUKE, Target(K, armor=20), NEW).throws[0]
    assert (first.armor + first.other, result(first, 2)) == (20, "No effect")
    assert [result(shot.with_less_armor(first), total) for total in (4, 9, 2)] == ["Weapon-1", "No effect", "Fuel-1"]
    assert distribution(first) == {"No effect": 1 - F(21, 1296), "Weapon-1": F(16, 1296), "Fuel-1": F(5, 1296)}


@pytest.mark.parametrize(
    ("gun", "target", "range_", "needs", "chance"),
    [
        (NUKE, Target(K, 6, damper=9), "long", [8, 10], "5/72"),
        (battery("missile", 3), Target(K, 2), "long", [7], "7/12"),
        (meson("K"), Target(K, 2, configuration=9), "long", [6, 7], "91/216"),
        (meson("K"), Target(K, 2, configuration=9, screen=1), "short", [4, 5, 7], "385/864"),
        (meson("C"), Target(K, 2, configuration=9, screen=1), "long", [7, 8, 9], "175/2592"),
        (meson("J"), Target(K, 6, configuration=1, screen=9), "long", [10, 9, 6], "65/1944"),
        (meson("N"), Target(K, 6, configuration=1, screen=9), "long", [10, 7, 4], "77/864"),
        (meson("T"), Target(K, 6, configuration=1, screen=9), "long", [10, 5, 3], "175/1296"),
    ],
)
def test_chances_to_hit_and_penetrate(gun, target, range_, needs, chance):
    found = throws(gun, target, range_)
    assert ([throw.needed for throw in found], prod(throw.chance for throw in found)) == (needs, F(chance))


@pytest.mark.parametrize(
    ("gun", "table", "armor"),
    [
        (battery("beam", 9), "surface", 14),
        (battery("missile", 9), "surface", 14),
        (battery("particle", 9), "surface", 14),
        (battery("particle", 9), "radiation", 14),
        (battery("pulse", 6), "surface", 16),
        (NUKE, "radiation", 14),
        (NUKE, "surface", 20),
        (battery("particle", 27), "surface", 20),
        (battery("particle", 27), "radiation", 20),
    ],
)
def test_the_armor_that_stops_each_weapon_under_the_book(gun, table, armor):
    assert results_of(gun, armor, table) == {"No effect": 1} != results_of(gun, armor - 1, table)
    assert results_of(gun, armor, table, NEW)["No effect"] < 1


def test_active_defences_and_the_floor_at_0():
    every = [(slot, 2) for slot in (slots.SAND, slots.REPULSOR, slots.LASER, slots.ENERGY, slots.MESON)]
    assert [(t.against, t.needed) for t in throws(NUKE, Target(K, computer=4), defences=every)[1:]] == [
        ("sand", 4),
        ("repulsor", 12),
        ("laser", 4),
        ("energy", 4),
    ]
    assert [t.needed for t in throws(battery("fusion", 4), Target(K), "short", defences=every)] == [6, 2]
    assert not combat_tables.reaches(slots.ENERGY, combat_tables.LONG)
    assert prod(t.chance for t in throws(battery("beam", 8), Target(K, 2), defences=[(slots.SAND, 5)])) == F(245, 432)


def test_a_natural_2_that_a_fib_computer_would_ignore_is_thrown_again():
    radiation = chances.effect(NUKE, Target(K, armor=3, is_fib=True), NEW).throws[1]
    assert sum(chance for result, chance in distribution(radiation).items() if "Weapon" in result) == F(991, 1296)


def test_a_natural_12():
    assert [chances.reaching(need, rethrows=True) for need in (12, 13, 18, 19)] == [
        F(1, 36),
        F(21, 1296),
        F(1, 1296),
        F(21, 36**3),
    ]
    authors = PRESETS["1981"].changed({"combat.twelve_hits_fighters": True}).combat
    assert [throws(battery("beam", 1), Target(size, 6), rules=authors)[0].chance for size in (0, 1)] == [F(1, 36), 0]


def simulate(gun, target, needs, rules, roll):
    """One battery's fire, by the rules as a player would read them."""

    def passes(need):
        return (total := roll()) >= need or (rules.rethrows and total == 12 and passes(need - 6))

    def look_up(table, total):
        result = str(combat_tables.DAMAGE_ROWS[total][combat_tables.TABLE_NAMES.index(table)]) if total < 22 else ""
        return "" if target.is_fib and table == "radiation" and result.startswith("Computer") else result

    results = Counter()
    if not all(passes(need) for need in needs):
        return results
    is_meson, light = gun.weapon == slots.MESON, 6 * (gun.factor < 10)
    armor = 0 if is_meson else target.armor
    dms = (
        {"radiation": light, "interior": light}
        if is_meson
        else {"surface": light - 6 * gun.is_nuclear - 2 * gun.is_pulse}
    )
    if gun.is_nuclear or gun.weapon == slots.PARTICLE:
        dms["radiation"] = light
    results["Critical"] += max(0, gun.factor - target.size - armor // 2)
    for table, dm in [*dms.items()] * (1 if light else max(1, gun.factor - 8 - armor)):
        total, left = roll(), armor
        if total == 2 and gun.is_major and target.armor and rules.armor_on_natural_2:
            results["Armor lost"] = 1
        while rules.rethrows and left and total == 2 and not look_up(table, total + left + dm):
            total, left = roll(), max(0, left - 6)
        result = look_up(table, total + left + dm)
        if result == "Interior explosion":
            result = look_up("interior", roll())
        results[result] += bool(result)
    return +results


@pytest.mark.parametrize(
    ("gun", "target", "rules"),
    [
        (NUKE._replace(is_major=True), Target(K, 1, armor=20, damper=1), NEW),
        (NUKE, Target(5, 2, armor=1, damper=3, is_fib=True), BOOK),
        (meson("E"), Target(K, 2, configuration=8, armor=9, screen=1, is_fib=True), NEW),
        (battery("particle", 22, major=True), Target(K, 6, computer=7, armor=11), NEW),
        (battery("pulse", 3), Target(0, 1, armor=4), NEW),
    ],
)
def test_thrown_dice_agree_with_the_exact_figures(gun, target, rules):
    source, trials = random.Random(1982), 40_000
    found, effect = throws(gun, target, rules=rules), chances.effect(gun, target, rules)
    needs, chance = [throw.needed for throw in found], prod(throw.chance for throw in found)
    runs = [
        simulate(gun, target, needs, rules, lambda: source.randint(1, 6) + source.randint(1, 6)) for _ in range(trials)
    ]
    runs = [run + Counter(anything=1) for run in runs if run]
    exact = {**in_words(effect.expected), "anything": effect.hurts}
    assert {result for run in runs for result in run} <= exact.keys()
    for result, mean in exact.items():
        counts = [run[result] for run in runs]
        assert abs(sum(counts) - trials * chance * mean) <= 4 * sqrt(sum(n * n for n in counts)) + 4, result


@pytest.fixture
def duel(fleet_file):
    """A class with missiles and lasers, against a target."""

    def make(scenario="1982", situation=None, count=3, **target):
        firer = bare(Count=count, Missile_mount="triple turret", Missile_count=2)
        fleets = [tcs.read(fleet_file([ship])).fleet for ship in (firer, bare(Class="Mark", **target))]
        return Odds(fleets, PRESETS[scenario], situation or Situation()).sides[0][0]

    return make


def needs_of(match):
    return {b.name: [each.hit.needed for each in b.shots.values()] for b in match.batteries}


@pytest.mark.parametrize(
    ("situation", "missile", "laser"),
    [
        (Situation(), [8, 9], [10, 9]),
        (Situation(emergency=["a"]), [10, 11], None),
        (Situation(positions=(2, 7)), [10, 11], [12, 11]),
        (Situation(positions=(7, 4), concentrated=True), [7, 7], [9, 7]),
        (Situation(positions=(5, 3)), None, None),
        (Situation(positions=(4, 5)), None, None),
    ],
)
def test_positions_and_emergency_agility_change_the_throws(duel, situation, missile, laser):
    expected = {"beam laser 4": laser, "nuclear missile 3": missile, "ordinary missile 3": missile}
    assert needs_of(duel(situation=situation)) == {gun: needs for gun, needs in expected.items() if needs}


def test_a_target_using_emergency_agility_is_harder_to_hit_and_defends_only_with_sand(duel):
    ship = {"Maneuver": 3, "Sand mount": "triple turret", "Sand count": 1}
    steady, dodging = (duel(situation=Situation(defended=True, emergency=who), **ship) for who in ([], ["mark"]))
    assert [needs_of(match)["nuclear missile 3"][0] for match in (steady, dodging)] == [8, 9]
    assert [match.batteries[1].defences_text for match in (steady, dodging)] == ["sand 6+, laser 6+", "sand 6+"]


def test_concentrated_fire_takes_1_off_damage_and_never_goes_under_2(duel):
    nuclear = duel(situation=Situation(positions=(7, 4), concentrated=True)).batteries[1]
    assert nuclear.effect_text == "surface -1, radiation +5"
    assert distribution(nuclear.effect.throws[0])["Critical"] == F(3, 36)


def test_a_volley_is_every_bearing_battery_of_every_hull(duel):
    ordinary = duel().batteries[2]
    assert ordinary.expected(ordinary.shots["long"])[TableResult(Harm.WEAPON, 3)] == 3 * 2 * F(15, 36) * F(1, 36)


def test_it_says_when_a_class_cannot_hurt_another(duel):
    rock = {"Configuration": 9, "Tech level": 15, "Armor added": 15, "Scoops": None}
    assert duel("1981", **rock).warning == "Skiff cannot hurt Mark at either range."
    assert duel("1982", **rock).warning == ""
    assert (
        duel("1982", count=1, Computer="9", **rock).warning
        == "Skiff has under one chance in 1,000 of hurting Mark at either range."
    )
    assert duel("1982", count=100, Computer="9", **rock).warning == ""


def test_the_json_holds_exact_fractions(cli):
    ran = cli("odds", SAMPLES / "granite.xlsx", SAMPLES / "rapier.xlsx", "--json")
    matches = [match for fleet in ran.json["fleets"] for match in fleet["match_ups"]]
    assert len(matches) == 2 * 4 * 5
    for battery in (battery for match in matches for battery in match["batteries"]):
        assert all(sum(map(F, throw["distribution"].values())) == 1 for throw in battery["damage"])
        assert F(battery["short"]["chance"]) == prod(
            F(t["chance"]) for t in (battery["short"]["hit"], *battery["defences"])
        )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--positions", 8, 5], "no such position"),
        (["--positions", 7, 4, "--scenario", "1981"], "only the reserve and the battle line"),
        (["--concentrated"], "position 7"),
        (["--emergency", "Tore"], 'Did you mean "Tor"'),
        (["--encounter", "firefight"], "only with --abstract"),
        (["--abstract", "--defended"], "does not go with --abstract"),
    ],
)
def test_a_situation_that_cannot_be_is_refused(cli, options, words):
    ran = cli("odds", SAMPLES / "granite.xlsx", SAMPLES / "rapier.xlsx", *options)
    assert ran.status == 2 and words in ran.err


@needs_pango
def test_the_match_up_sheet_has_the_same_figures_as_the_terminal(cli, fleet_file, tmp_path):
    files = [
        fleet_file([bare(Class=name, Missile_mount="triple turret", Missile_count=2)]) for name in ("<b>", "=Fury")
    ]
    assert "5/12 = 41.7%" in cli("odds", *files).out
    cli("odds", *files, "-o", "odds.pdf")
    first, second, last, strips, *_ = texts(tmp_path / "odds.pdf")
    assert "radiation +6" in strips
    assert "against =Fury" in first and "against <b>" in second and "long 8+ 41.7%" in first and "surface +6" in last


def odds_json(cli, *arguments):
    return cli("odds", *arguments, "--json").json["fleets"]


def test_the_odds_are_for_the_hulls_as_they_are(cli, fleet_file):
    damage = [
        {"Ship": "Skiff 1-2", "Computer": 0},
        {"Ship": "Skiff 3", "Fuel lost %": 3},
        {"Ship": "Skiff 4", "Bridges lost": 1},
        {"Ship": "Skiff 6", "Status": "vaporized"},
    ]
    hurt, new = fleet_file([bare(Count=6)], damage), fleet_file([bare(Count=6)])
    matches = odds_json(cli, hurt, new)[0]["match_ups"]
    needs = {match["hulls"]: match["batteries"][0]["long"]["hit"]["needed"] for match in matches}
    assert needs == {"1-2": 13, "3, 5": 10, "4": 12}
    assert "Hulls are as they are now" in cli("odds", hurt, new).out
    assert odds_json(cli, hurt, new, "--as-built")[0]["match_ups"] == odds_json(cli, new, new)[0]["match_ups"]


def test_the_ordinary_sheet_shows_the_throw_through_sand(duel):
    assert duel(**{"Sand mount": "triple turret", "Sand count": 1}).batteries[0].defences_text == "(sand 6+)"


def test_a_defended_volley_also_counts_the_batteries_that_there_are(duel):
    match = duel(situation=Situation(defended=True), count=36, **{"Sand mount": "triple turret", "Sand count": 2})
    laser = match.batteries[0]
    hits, through_sand = 36 * F(10, 36), F(26, 36)
    mean = laser.expected_through_batteries(laser.shots["short"])[TableResult(Harm.WEAPON, 3)]
    assert mean == (hits - 2 + 2 * through_sand) * F(1, 36)
    assert "Counting the batteries there are (2 sand) against 10 hits" in laser.volley_text(laser.shots["short"])


def test_batteries_gang_up_only_when_every_hit_has_one():
    strong, weak = (ActiveDefence(chances.Throw("", 0, chance, ""), 3) for chance in (F(0), F(1, 2)))
    assert [share_through(F(hits), [weak, strong]) for hits in (12, 6, 4, 2)] == [F(5, 8), F(1, 4), F(1, 8), 0]


def test_an_energy_battery_stops_a_missile_as_well_as_a_laser_does():
    def needed(gun, slot, rules=BOOK):
        return throws(gun, Target(5), "short", rules, defences=[(slot, 4)])[1].needed

    assert needed(NUKE, slots.ENERGY) == needed(NUKE, slots.LASER)
    assert needed(NUKE, slots.ENERGY, replace(BOOK, energy_defence_plus_2=True)) == needed(NUKE, slots.LASER) - 2
    assert needed(battery("fusion", 5), slots.SAND) == needed(battery("beam", 5), slots.SAND) - 2
