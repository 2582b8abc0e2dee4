"""Each switch of the errata, by itself on top of 1982 and in the preset, from the check to the paper."""

from fractions import Fraction

import pytest

import tcs
from tcs.damage.fleet_status import Status
from tcs.damage.hull_damage import model_of, state_of
from tcs.event import event_file
from tcs.event.entries import registered
from tcs.fleet.design import System
from tcs.fleet.scenario import PRESETS
from tcs.fleet.weapon_tables import Weapon
from tcs.workbook import samples
from tcs.workbook.damage_columns import entries_of
from tcs.workbook.entry import read_entry
from tcs.workbook.fought_fleet import read_side, score_entries
from tcs.workbook.new_workbook import blank_workbook
from tests import pdfs
from tests.battles import MISSILES, UNARMED, muster, positions, results, ship, shots, turn
from tests.support import SAMPLES, bare, write_fleet

ERRATA = PRESETS["errata"]
SECTIONS, NO_HULKS = {"combat.crew_sections": True}, {"combat.hulks_fire": False}
# Ten sections, of 10.5 heads each.
CRUISER = bare(Tons=9_500, Computer="5", Crew=105, Sand_mount="triple turret", Sand_count=1)
RAIDER = bare(**MISSILES) | {"Computer": "2bis", "Sand mount": "triple turret", "Sand count": 1}
BOAT = bare(
    Class="Boat", Tons=56, Jump=None, Scoops=None, Computer="1", Power_plant=100, Laser_mount=None, Laser_count=None
)


def on_1982(switches):
    return PRESETS["1982"].changed(switches)


@pytest.fixture
def logged(fleet_file):
    """Skiff 1 after these results, one a turn: its damage, and how it is shown."""

    def play(cells, switches, *calls, damage=None):
        hits = [{"Ship": "Skiff 1", "Turn": 3 * number, "Result": call} for number, call in enumerate(calls, 1)]
        side = read_side(tcs.read(fleet_file([cells], damage=damage, hits=hits)), on_1982(switches))
        return side.damage["Skiff", 1], next(now for now, hulls in Status(side).hulls.items() if 1 in hulls)

    return play


def test_the_preset_is_1981_with_every_switch_and_no_other_preset_has_changed():
    switches = SECTIONS | NO_HULKS | {"combat.emergency_agility_missiles": False, "combat.initiative_dice": 1}
    switches |= {"combat.emergency_agility_screens": False, "design.tanks_count_for_jump": False, "design.errata": True}
    assert PRESETS["1981"].changed(switches) == ERRATA
    assert PRESETS["1982"].fingerprint == "4413-6FA3"


@pytest.mark.parametrize(
    ("calls", "sections", "heads", "can_fire"),
    [
        (["Crew-1"], 1, 10, True),
        (["Crew-1 x3"], 3, 31, True),
        (["Crew-5"], 5, 52, True),  # half are left, which is not fewer than half
        (["Crew-5", "Crew-1"], 6, 63, False),
        (["Critical: crew"], 5, 52, True),
        (["Crew-1", "Critical: crew"], 6, 63, False),  # half of nine, rounded up
        (["Crew-9", "Crew-9", "Critical: crew"], 10, 105, False),
    ],
)
def test_a_crew_is_lost_by_sections(logged, calls, sections, heads, can_fire):
    damage, now = logged(CRUISER, SECTIONS, *calls)
    assert (damage.crew_hits, damage.crew_lost, bool(now.fires)) == (sections, heads, can_fire)
    assert f"{10 - sections} of 10 crew sections left" in now.remarks
    # The Damage sheet says the same, whether by all of its cells or by the head count alone.
    for cells in (entries_of(now.ship, damage), {"Crew lost": heads}):
        typed, again = logged(CRUISER, SECTIONS, damage=[{"Ship": "Skiff 1", **cells}])
        assert state_of(model_of(again.ship, on_1982(SECTIONS)), typed).crew_hits == sections
        assert bool(again.fires) == can_fire


def test_a_frozen_watch_fills_whole_sections_and_the_rest_sleep_on(logged):
    watched = CRUISER | {"Frozen watch": "yes"}  # 53 heads, which fill five sections
    assert logged(watched, SECTIONS, "Crew-8", "Frozen watch woken")[0].crew_hits == 3
    damage, now = logged(watched, SECTIONS, "Crew-2", "Frozen watch woken", "Crew-6", "Frozen watch woken")
    assert (damage.crew_hits, damage.crew_lost, now.offensive) == (3, 84, True)


def test_one_crew_hit_silences_a_large_ship_in_the_engine_only_without_sections():
    spinal = ship(Tons=20_000, Computer="7", Power_plant=8, Spinal_mount="particle A", **UNARMED)
    for has_sections in (False, True):
        battle = muster(
            [spinal], [CRUISER | {"Tons": 10_000}], ((), [{"Fire": "hold"}]), combat__crew_sections=has_sections
        )
        assert results(turn(battle, 12, 7, 7, rest=7)).count("Crew-1") in (1, 2)
        assert battle.battle.is_automatic != has_sections


def test_the_engine_wakes_a_watch_for_lost_sections():
    hurt, ships = {("Skiff", 1): {"crew_lost": 63}}, [CRUISER | {"Count": 2, "Frozen watch": "yes"}]
    battle = muster(ships, [ship()], ([{"Mend": "yes"}], ()), damage=(hurt, {}), combat__crew_sections=True)
    assert positions(battle, 3) == [4, 4, 5] and battle.forces[0].hulls[0].state.crew_hits == 1


@pytest.mark.parametrize("call", ["Fuel tanks shattered", "Critical: power plant"])
def test_a_hulk_fires_nothing_and_has_no_computer(logged, call):
    assert [str(group) for group in logged(RAIDER, {}, call)[1].fires] == ["1 x missile 3", "1 x sand 4"]
    damage, now = logged(RAIDER, NO_HULKS, call)
    assert now.fires == ()
    for switches, computer in (({}, 2), (NO_HULKS, 0)):
        model = model_of(now.ship, on_1982(switches))
        assert model.readiness(state_of(model, damage)).computer == computer


def test_a_hulk_that_cannot_fire_loses_automatically_in_the_engine():
    hulk = ({("Skiff", 1): {"now": {System.POWER: 0}}}, {})
    for hulks_fire in (True, False):
        battle = muster([RAIDER], [ship()], damage=hulk, combat__hulks_fire=hulks_fire)
        assert bool(shots(turn(battle))) == hulks_fire != battle.battle.is_automatic


def test_a_result_that_turns_on_the_hulks_says_so(fleet_file):
    tender = bare(Class="Tender", Tons=9_000, Computer="5", Laser_mount=None, Laser_count=None)
    a = fleet_file([RAIDER, tender], damage=[{"Ship": "Skiff 1", "Fuel lost %": 100}], Name="Ann")
    b = fleet_file([bare(Count=2)], damage=[{"Ship": "Skiff 1", "Status": "vaporized"}], Name="Bo")
    as_played = score_entries([tcs.read(a), tcs.read(b)], on_1982({}))
    assert (
        as_played.headline == "Ann wins"
        and "If a hulk cannot fire (hulks_fire), Bo wins." in as_played.readings_summary
    )
    by_the_errata = score_entries([tcs.read(a), tcs.read(b)], on_1982(NO_HULKS))
    assert by_the_errata.headline == "Bo wins by automatic victory"
    assert by_the_errata.as_json()["readings"]["hulks_fire"] == "Ann"
    assert "hulks_fire" not in tcs.score(b, b).as_json()["readings"]


def test_under_emergency_agility_only_sand_fires_and_screens_are_off():
    dodging, screened = ([{"Emergency agility": "yes"}], ()), RAIDER | {"Nuclear damper": 1, "Power plant": 5}
    for is_allowed in (True, False):
        switches = {"combat__emergency_agility_missiles": is_allowed, "combat__emergency_agility_screens": is_allowed}
        played = turn(muster([screened], [RAIDER], dodging, **switches), 12, 12, 12, rest=12)
        throws = [throw.purpose for volley in played.volleys if volley.side == 1 for throw in volley.throws]
        assert bool(shots(played)) == any("damper" in each for each in throws) == is_allowed
        assert any("sand" in each for each in throws)


def test_drop_tanks_do_not_count_for_the_jump(fleet_file):
    rules = on_1982({"design.tanks_count_for_jump": False, "design.tugs": False})
    on_tanks = bare(Drop_tanks=300)
    assert tcs.read(fleet_file([on_tanks])).verdict(on_1982({"design.tugs": False})).legal
    (found,) = tcs.read(fleet_file([on_tanks])).verdict(rules).findings
    assert found.code == "jump" and "drop tanks do not count" in found.message and "330" in found.fix
    assert tcs.read(fleet_file([on_tanks | {"Fuel": 330}])).verdict(rules).legal
    assert tcs.read(fleet_file([bare(Drop_tanks="auto")])).verdict(rules).fleet.ships[0].design.drop_tanks == 0


def test_the_corrections_to_the_design_rules(fleet_file):
    def both(*ships):
        path, loose = fleet_file(list(ships)), {"jump": 0, "refuelling": "none"}
        return [tcs.read(path).verdict(on_1982(loose | {"design.errata": each})) for each in (False, True)]

    def codes(verdicts):
        return [[each.code for each in verdict.findings if each.severity == "error"] for verdict in verdicts]

    early = bare(Tech_level=8, Jump=None, Computer="2", Tons=500)
    assert codes(both(early)) == [[], ["tech-level"]] and codes(
        both(early | {"Laser mount": "triple pulse turret"})
    ) == [[], []]
    old, new = both(bare(Tons=50_000, Computer="7", Troops=300))
    assert new.fleet.ships[0].crew.needed - old.fleet.ships[0].crew.needed == 3  # for 200 and more crew, and 300 troops
    assert (
        new.fleet.cost - old.fleet.cost == Fraction("0.75") * Fraction("1.01")
        and new.fleet.fingerprint == old.fleet.fingerprint
    )
    boat = BOAT | {"Power plant": 2}
    old, new = both(boat | {"Staterooms": 2})
    assert new.fleet.ships[0].price - old.fleet.ships[0].price == Fraction("0.1")
    assert codes(both(boat | {"Fuel": 1})) == [["fuel"], []] and codes(both(boat | {"Fuel": 0.9}))[1] == ["fuel"]
    assert both(BOAT)[1].fleet.ships[0].least_fuel == 2


def test_the_fleet_intruder_is_legal_and_within_a_thousandth_of_the_erratas_prices():
    entry = samples.read("intruder")
    assert entry.verdict().legal and entry.verdict().scenario == ERRATA.changed({"tech_level": 14})
    assert all(abs(each.price / each.design.claimed_cost - 1) < 0.001 for each in entry.fleet.ships)
    assert "Medical" in [post.name for post in entry.fleet.ships[0].crew.posts]


def test_a_blank_workbook_is_legal_at_a_tech_level_with_no_beam_lasers(tmp_path):
    rules = ERRATA.changed({"tech_level": 8, "jump": 0})
    (path := tmp_path / "blank.xlsx").write_bytes(blank_workbook(rules, "rules.toml"))
    assert read_entry(path, allow_no_hulls=True).fleet.classes[0].battery(Weapon.LASER).kind == "pulse"


def test_an_event_under_the_errata_prices_a_workbook_that_names_other_rules_by_its_own(cli, tmp_path, no_pdfs):
    cli("event", "new", "club", "--scenario", "errata")
    for name in ("Ann", "Bo"):
        cli(
            "event",
            "enter",
            "club",
            write_fleet(tmp_path / f"{name}.xlsx", [CRUISER | {"Crew": None, "Tech level": 12}], Player=name),
        )
    assert [cli("event", step, "club").status for step in ("pair", "publish")] == [0, 0]
    event = event_file.load(tmp_path / "club.tcs")
    assert registered(event, event.entrants[0]).fleet.cost == tcs.check("Ann.xlsx", scenario="errata").cost_mcr
    assert tcs.check("Ann.xlsx", scenario="errata").cost_mcr > tcs.check("Ann.xlsx").cost_mcr
    books = sorted((tmp_path / "club").rglob("round-1-table*.xlsx"))
    assert cli("event", "result", "club", 1, "--workbooks", *books).status == 0


@pytest.mark.slow
def test_a_fight_a_refereed_game_and_a_kit_run_under_the_errata(cli, tmp_path, hasty_plans):
    fleets = [SAMPLES / "intruder.xlsx"] * 2
    assert cli("fight", *fleets, "--battles", 20, "--seed", 1, "--json").json["scenario"] == "errata at TL 14"
    assert (
        cli(
            "game", "new", "club.game", SAMPLES / "granite.xlsx", SAMPLES / "rapier.xlsx", "--scenario", "errata"
        ).status
        == 0
    )
    assert [cli("game", *step, "club.game").status for step in (["turn"], ["turn"], ["verify"])] == [0, 0, 0]
    assert cli("print", fleets[0], "-o", "kit").status == 0
    records = " ".join(" ".join(pdfs.texts((tmp_path / "kit" / "records.pdf").read_bytes())).split())
    assert "60 sections, and it is silenced at 31 crew hits" in records
