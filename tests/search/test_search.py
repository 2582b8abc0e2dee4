"""The optimiser, under a tiny scenario."""

import signal
from dataclasses import replace
from random import Random

import pytest
from openpyxl import load_workbook

import tcs
from tcs.battle.captain import Contender
from tcs.battle.contenders import load_engine
from tcs.battle.fights import fights_within
from tcs.fleet.scenario import DEFAULT, PRESETS
from tcs.search import changes, inventions
from tcs.search.blueprints import imitation
from tcs.search.builder import built, without_twins
from tcs.search.gains import AS_IT_IS, Gain, Gains
from tcs.search.search_loop import Search
from tcs.support.long_work import Watcher
from tcs.support.simulation import Estimate, share_of
from tcs.workbook import samples
from tcs.workbook.orders import STOCK, NamedHulls
from tests.support import SAMPLES, bare

pytestmark = pytest.mark.usefixtures("hasty_plans")


@pytest.fixture
def tiny(rules):
    return rules(extends="billion", budget_mcr=3_000, pilots=12, turn_limit=10)


def test_it_finds_a_legal_counter_and_tcs_fight_repeats_its_figure(cli, fleet_file, tiny):
    enemy = fleet_file([bare(Count=4)])
    found = cli(
        "optimise", "-o", "new.xlsx", "--against", enemy, "--scenario", tiny, "--tries", 100, "--seed", 3, "--json"
    )
    (result,) = found.json["results"]
    assert result["fleets"][0]["win_chance"]["low"] > 0.9
    (checked,) = cli("check", "new.xlsx", "--json").json["fleets"]
    assert (checked["legal"], checked["fingerprint"]) == (True, found.json["fingerprint"])
    again = cli("fight", "new.xlsx", enemy, "--scenario", tiny, "--seed", 3, "--battles", result["battles"], "--json")
    assert again.json["results"][0]["fleets"] == result["fleets"]


def test_the_same_seed_and_tries_find_the_same_on_any_number_of_cores(cli, tiny, monkeypatch):
    def fingerprint(cores, seed):
        monkeypatch.setattr("tcs.search.optimiser.threads", lambda: cores)
        monkeypatch.setattr("tcs.support.long_work.WORTH_PROCESSES", 0 if cores == 2 else 100)
        ran = cli("optimize", "-o", "a.xlsx", "--scenario", tiny, "--tries", 70, "--seed", seed, "--json", "--force")
        assert ran.json["others"], "it should have met its own winners"
        return ran.json["fingerprint"]

    assert fingerprint(1, 1) == fingerprint(2, 1) == fingerprint(3, 1) != fingerprint(3, 2)


def test_from_keeps_a_locked_class_and_ranks_single_changes(cli, fleet_file, tiny):
    own = fleet_file([bare(Class="Keeper", Count=1), bare(Count=2), bare(Class="Idea", Count=0)], Colour="sky")
    book, rows = (
        load_workbook(own),
        [["Ships", "Withdraw", "When"], ["Keeper", "never"], ["Keeper 1", "when hit", "turn 2"], ["Skiff 1", "never"]],
    )
    for row in rows:
        (book["Orders"] if "Orders" in book else book.create_sheet("Orders")).append(row)
    book.save(own)
    enemy = fleet_file([bare(Count=4, Laser_count=3)])
    options = ("--scenario", tiny, "--tries", 250, "--seed", 1, "--json")
    found = cli("optimise", "-o", "new.xlsx", "--from", own, "--against", enemy, "--lock", "keeper", *options).json
    assert tcs.read("new.xlsx").fleet.by_name["Keeper"].design == tcs.read(own).fleet.by_name["Keeper"].design
    old, new = tcs.read(own), tcs.read("new.xlsx")
    assert (new.livery.colour, new.fleet.by_name["Idea"].design) == ("sky", old.fleet.by_name["Idea"].design)
    kept = [row.as_words(new.fleet) for row in new.orders().rows if row.hulls and row.hulls.name == "Keeper"]
    assert kept == [row.as_words(old.fleet) for row in old.orders().rows[:2]]
    assert ("Skiff 1" in [str(row.hulls) for row in new.orders().rows]) == bool(new.fleet.by_name["Skiff"].count)
    assert found["applied"] and not {"Keeper", "Idea"} & {each["class"] for each in found["applied"]}
    for each in (each for each in found["applied"] if each["field"] == "Count"):
        assert each["now"] == new.fleet.by_name[each["class"]].count != each["was"]
    assert found["before"][0]["fleets"][0]["wins"] < found["results"][0]["fleets"][0]["wins"]
    best, (as_it_is,) = found["changes"][0], [each for each in found["changes"] if each["change"] == AS_IT_IS]
    assert best["win_chance"]["low"] > as_it_is["win_chance"]["high"]
    assert best["rank"] == 1 < as_it_is["rank"]
    assert found["results"][0]["fleets"][0]["win_chance"]["low"] > as_it_is["win_chance"]["high"]


def test_it_says_so_when_nothing_is_better(cli, fleet_file, tiny):
    own, enemy = fleet_file([bare(Count=4)]), fleet_file([bare(Count=1, Laser_mount=None, Laser_count=None)])
    ran = cli("optimise", "-o", "new.xlsx", "--from", own, "--against", enemy, "--scenario", tiny, "--tries", 30)
    assert "Nothing better than your own fleet was found" in ran.out
    assert tcs.read("new.xlsx").fleet.fingerprint == tcs.read(own).fleet.fingerprint


def test_it_builds_within_bans_and_caps():
    limits = {"design.banned": ("drop tanks", "planetoids", "spinal meson"), "design.max_armor": 6, "max_hulls": 40}
    scenario, dice = PRESETS["1982"].changed(limits | {"design.max_tons": 30_000, "design.min_tons": 500}), Random(1)
    fleets = [each for _ in range(30) if (each := built(inventions.new_blueprint(scenario, dice), scenario))]
    assert len(fleets) >= 12 and all(each.verdict.legal and each.fleet.hulls <= 40 for each in fleets)


def test_changes_too_close_to_tell_apart_share_a_rank():
    def gain(words, wins, lead=0.0):
        return Gain(words, Estimate(wins, wins - 0.05, wins + 0.05), Estimate(lead, lead - 1, lead + 1))

    gains = Gains(gain("none", 0.5), [gain("b", 0.86), gain("a", 0.9), gain("c", 0.7)], 3, 3, 100)
    assert [gains.cells(each)[:2] for each in gains.ranked] == [["=1", "a"], ["=1", "b"], ["3", "c"], ["4", "none"]]
    by_lead = Gains(gain("none", 0.05, -30), [gain("a", 0.05, -20), gain("b", 0.06, -29.5)], 2, 2, 100)
    assert [by_lead.cells(each)[:2] for each in by_lead.ranked] == [["1", "a"], ["=2", "b"], ["=2", "none"]]


def test_changes_that_never_win_are_told_apart_by_their_leads():
    def gain(words, wins, lead):
        return Gain(words, share_of(wins, 100), Estimate(lead, lead - 1, lead + 1))

    gains = Gains(gain("none", 0, -42), [gain("wins", 90, 20), gain("loses less", 0, -37)], 2, 2, 100)
    assert [each.rank for each in gains.ranked] == [1, 2, 3]


def test_a_single_change_that_beats_the_search_is_the_result(cli, fleet_file, tiny, monkeypatch):
    def the_fleet_as_it_was(sparring, save):
        return sparring.search.judge.candidate(sparring.search.root, 0)

    monkeypatch.setattr("tcs.search.sparring.Sparring.winner", the_fleet_as_it_was)
    own, enemy = fleet_file([bare(Count=2)]), fleet_file([bare(Count=4, Laser_count=3)])
    options = ("--scenario", tiny, "--tries", 400, "--seed", 1, "--json")
    found = cli("optimise", "-o", "new.xlsx", "--from", own, "--against", enemy, *options).json
    assert found["results"][0]["fleets"][0]["win_chance"]["low"] > 0.5


@pytest.mark.parametrize(("count", "left"), [(9, "A 1-5, 8-9"), (8, "A 1-5, 8"), (3, "A 1-3"), (0, "None")])
def test_orders_for_some_hulls_are_kept_for_those_that_are_left(count, left):
    assert str(NamedHulls("A", (range(1, 6), range(8, 10))).among(count)) == left


def test_a_match_that_has_no_time_is_marked_and_still_has_its_battles(fleet_file):
    pair = [Contender(tcs.read(fleet_file([bare(Count=count)])).verdict()) for count in (2, 3)]
    load_engine(Watcher())
    (forecast,) = fights_within([pair], DEFAULT, 1, 40, 0, Watcher())
    assert (forecast.was_hurried, forecast.count) == (True, 40)
    assert forecast.win_chances[0][1:] == (0, 1)


def test_ctrl_c_writes_the_best_so_far(cli, fleet_file, tiny, monkeypatch):
    step, handler = Search.step, signal.getsignal(signal.SIGINT)

    def interrupted(search):
        step(search)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Search, "step", interrupted)
    monkeypatch.setattr("tcs.support.long_work.WORTH_PROCESSES", 10**9)
    ran = cli("optimise", "-o", "a.xlsx", "--against", fleet_file([bare()]), "--scenario", tiny, "--minutes", 60)
    assert (ran.status, "It was stopped early." in ran.out, cli("check", "a.xlsx").status) == (0, True, 0)
    assert signal.getsignal(signal.SIGINT) is handler


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--lock", "Tor"), "Only a class of your own fleet can be locked"),
        (("--from", SAMPLES / "granite.xlsx", "--lock", "Menir"), 'Did you mean "Menhir"?'),
        (("--from", SAMPLES / "mistakes.xlsx"), "cure that class first"),
        (("--minutes", 0), "cannot search for 0 minutes"),
        (("--minutes", "nan"), "cannot search for nan minutes"),
    ],
)
def test_a_search_that_cannot_be_made_is_refused(cli, tmp_path, options, words):
    ran = cli("optimise", "-o", "a.xlsx", *options)
    assert (ran.status, words in ran.err, (tmp_path / "a.xlsx").exists()) == (2, True, False)


def test_a_scenario_with_no_room_for_a_ship_says_so(cli, rules):
    ran = cli("optimise", "-o", "a.xlsx", "--scenario", rules(budget_mcr=1), "--tries", 30)
    assert (ran.status, "found no fleet that is legal" in ran.err) == (2, True)


def test_it_builds_every_kind_of_ship_and_every_change_is_legal_or_dropped():
    dice, scenario, kinds = Random(5), PRESETS["1982"], set()
    for _ in range(80):
        blueprint = inventions.new_blueprint(scenario, dice)
        if blueprint.members and dice.random() < 0.5:
            blueprint = changes.changed_at_random(blueprint, scenario, dice)
        if contender := built(blueprint, scenario):
            assert [each for each in contender.verdict.audit.findings if each.severity == "error"] == []
            kinds |= {ship.design.type for ship in contender.fleet.ships}
            kinds |= {"spinal" for ship in contender.fleet.ships if ship.design.spinal_mount}
    assert kinds >= {"BP", "CA", "BR", "FF", "TT", "TU", "AO", "spinal"}


@pytest.mark.parametrize("name", samples.THREATS)
def test_a_stock_threat_is_legal_strong_and_says_how_it_was_found(name):
    threat = samples.read(name)
    assert tcs.check(threat, scenario="1982").legal
    assert any("Found by search" in str(cell) for cell in threat.book.named("Fleet").read().cells.values())
    assert tcs.fight(threat, SAMPLES / "rapier.xlsx", battles=20, seed=1).wins[0] >= 18


def test_classes_that_come_out_alike_are_one_unless_their_orders_differ():
    scenario, volley = PRESETS["1982"], samples.read("volley")
    whole = imitation(volley.fleet, STOCK["auto"], scenario)
    first, second = whole.members
    half = replace(first, weight=first.weight / 2)
    assert without_twins(replace(whole, members=(half, second, half)), scenario) == whole
    apart = replace(whole, members=(half, second, replace(half, orders=(("Position", "reserve"),))))
    assert without_twins(apart, scenario) == apart
