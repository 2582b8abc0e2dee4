from fractions import Fraction as F

import pytest

import tcs
from tcs.side_games.ratings import AbstractAttack, mayday, squadrons, typed_unit
from tests.pdfs import counters, needs_pango, opened
from tests.support import SAMPLES, bare

ESCORTS = bare(Class="Escort", Tons=40_000, Count=10, Cargo=None, Fuel=39_000)


def capital(**cells):
    """Eight ships that earn no modifier but the one for cargo."""
    return (
        bare(
            Class="Capital",
            Count=8,
            Tech_level=15,
            Tons=100_000,
            Armor_added=15,
            Maneuver=6,
            Power_plant=12,
            Fuel=60_000,
        )
        | {"Computer": "9", "Meson screen": 9, "Nuclear damper": 9, "Spinal mount": "meson T"}
        | {label.replace("_", " "): value for label, value in cells.items()}
    )


@pytest.fixture
def squadron(fleet_file):
    return lambda *ships: squadrons(tcs.read(fleet_file(list(ships))).fleet)[0]


def test_the_tigress_example(squadron):
    tigress = capital(Tons=500_000, Fuel=400_000, Missile_mount="50-ton bay", Missile_count=430)
    rated = squadron(tigress, ESCORTS, bare(Class="Fighter", Tons=50, Jump=None, Fuel=50, Count=2_400))
    assert str(rated.rating) == "8-10-8"
    assert rated.task_forces == [(8, 2, 8)] * 2 + [(8, 1, 8)] * 6


# The published table gives only some of each design. The rest here is chosen to earn no modifier.
@pytest.mark.parametrize(
    ("cells", "attack", "defense"),
    [
        pytest.param(
            {"Tons": 30_000, "Spinal_mount": "meson J", "Armor_added": 0, "Power_plant": 20}, 5, 5, id="Gionetti"
        ),
        pytest.param({"Tons": 56_000, "Spinal_mount": "meson S"}, 8, 8, id="meson S"),
        pytest.param({"Tons": 20_000, "Spinal_mount": "meson N", "Count": 7, "Power_plant": 20}, 6, 4, id="Nolikian"),
        pytest.param({"Spinal_mount": "particle H"}, 2, 8, id="particle H is halved"),
        pytest.param({"Spinal_mount": "particle N", "Computer": "6"}, 2, 7, id="computer 6"),
        pytest.param({"Maneuver": 4}, 8, 7, id="agility 4"),
        pytest.param({"Maneuver": 2}, 8, 5, id="agility 2"),
        pytest.param({"Meson_screen": 6, "Nuclear_damper": 6, "Armor_added": 8}, 8, 5, id="screens and armor"),
        pytest.param({"Count": 1, "Spinal_mount": "meson A", "Computer": "6"}, 0, 2, id="the floors"),
    ],
)
def test_attack_and_defense(squadron, cells, attack, defense):
    found = squadron(capital(**cells), ESCORTS).rating.factors
    assert (found[0].value, found[2].value) == (attack, defense)


def test_too_few_escorts_and_too_little_cargo(squadron):
    cruisers = capital(Tons=50_000, Fuel=1, Missile_mount="triple turret", Missile_count=315)
    assert [str(squadron(cruisers, ESCORTS | {"Tons": tons}).rating) for tons in (4_000, 3_999)] == ["8-3-8", "7-2-7"]
    assert str(squadron(cruisers | {"Fuel": 40_000}, ESCORTS).rating) == "8-2-8"


def test_a_lone_ship_is_rated_as_eight(squadron):
    assert str(squadron(capital(Count=1, Spinal_mount="meson N"), ESCORTS).lone_ships["Capital"]) == "6-0-8"
    assert str(squadron(capital(Spinal_mount="meson N"), ESCORTS).lone_ships["Capital"]) == "5-0-7"


def test_a_squadron_with_no_spinal_mount_is_unrated_but_can_trade(squadron):
    found = squadron(bare())
    assert (found.rating, found.task_forces, str(found.tradewar)) == (None, [], "4-8-4")
    assert "no spinal mount" in found.unrated
    assert str(squadron(bare(Laser_mount=None, Laser_count=None, Count=3)).tradewar) == "1-9-1"


@pytest.mark.parametrize(
    ("tons", "factor"),
    [
        (99, 1),
        (100, 2),
        (399, 2),
        (400, 3),
        (3_999, 4),
        (9_999, 5),
        (10_000, 6),
        (99_999, 7),
        (100_000, 8),
        (999_999, 9),
        (1_000_000, 10),
    ],
)
def test_tradewar_attack(squadron, tons, factor):
    assert squadron(bare(Tons=tons)).tradewar.factors[0].value == factor


def test_squadrons_group_classes_without_changing_the_fingerprint(fleet_file):
    ships = [
        bare(Squadron="First", Carries="1 Boat"),
        bare(Class="Boat", Tons=50),
        bare(Class="B", Squadron="FIRST"),
        bare(Class="C"),
    ]
    grouped, plain = (
        tcs.read(fleet_file(found, Name="Navy")).fleet for found in (ships, [s | {"Squadron": None} for s in ships])
    )
    assert {s.name: [ship.name for ship in s.ships] for s in squadrons(grouped)} == {
        "First": ["Skiff", "Boat", "B"],
        "Navy": ["C"],
    }
    assert grouped.fingerprint == plain.fingerprint


@pytest.mark.parametrize(
    ("cells", "factors"),
    [
        ({}, "1-8-4"),
        ({"Laser_mount": None, "Laser_count": None, "Configuration": 8}, "0-0-8"),
        ({"Missile_mount": "triple turret", "Missile_count": 3, "Armor_added": 1}, "4-7-8"),
        ({"Particle_mount": "100-ton bay", "Particle_count": 2, "Configuration": 9}, "7-8-12"),
        ({"Spinal_mount": "meson E"}, "11-69-4"),
    ],
)
def test_mayday(built, cells, factors):
    assert str(mayday(built(bare(**cells)))) == factors


@pytest.mark.parametrize(
    ("a", "b", "encounter", "dm", "sixths"),
    [
        ("auxiliary 4-4", "squadron 8-0-6", "surprising", -10, {0: 6}),
        ("escorts 4-4", "squadron 8-0-6", "surprising", -6, {0: 4, 1: 2}),
        ("squadron 6-6", "squadron 8-0-6", "attacking", 0, {5: 2, 10: 2, 20: 2}),
        ("squadron 6-6", "escorts 4-8", "attacking", 4, {20: 2, 30: 1, 40: 1, 50: 2}),
        # The source's examples give these three otherwise, against its own table.
        ("ship 6-6", "squadron 8-0-6", "surprising", -4, {0: 2, 1: 2, 5: 2}),
        ("ship 6-6", "squadron 8-0-6", "attacking", -10, {0: 6}),
        ("squadron 6-6", "auxiliary 0-6", "attacking", 10, {50: 6}),
        ("Task force: 5-1-5", "ship 6-6", "firefight", 7, {40: 1, 50: 5}),
    ],
)
def test_abstract_combat(a, b, encounter, dm, sixths):
    attack = AbstractAttack(typed_unit(a), typed_unit(b), encounter)
    assert (attack.dm, attack.chances) == (dm, {damage: F(ways, 6) for damage, ways in sixths.items()})


def test_abstract_combat_takes_a_workbooks_squadron_and_gives_the_reaction(cli):
    granite = SAMPLES / "granite.xlsx"
    rating = cli("ratings", granite, "--json").json["squadrons"][0]["rating"]
    found = cli("odds", "--abstract", f"{granite}:anvil", "squadron 6-6", "--encounter", "surprising", "--json").json
    assert (found["attack"]["dm"], found["reaction"]["dm"]) == (rating["attack"] - 6 + 6, 6 - rating["defense"] - 2)
    for unit, words in (
        (granite, "Name Anvil, Hammer or Train"),
        (f"{granite}:Train", "is unrated"),
        ("fleet 6", "neither"),
    ):
        assert words in cli("odds", "--abstract", unit, "ship 1-1").err


@needs_pango
@pytest.mark.parametrize("size", ["1/2", "1"])
@pytest.mark.parametrize(
    ("scale", "count", "figures"),
    [("squadron", 1, "8-0-8"), ("task-force", 8, "8-0-8"), ("tradewar", 1, "7-0-7"), ("mayday", 18, "1-8-4")],
)
def test_counters_for_other_scales_always_show_their_figures(cli, fleet_file, tmp_path, scale, count, figures, size):
    name = {"Squadron": "The Grand Old Squadron of the Spinward M"}
    assert cli("print", fleet_file([capital() | name, ESCORTS | name]), "--scale", scale, "--size", size).status == 0
    (page,) = opened(tmp_path / "output" / f"counters-{scale}.pdf").pages
    found = counters(page, *[25.4 * F(size)] * 2)
    assert len(found) == count and found[-1].text.endswith(figures)
