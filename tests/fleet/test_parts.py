"""Each figure here was worked by hand from High Guard's tables."""

from fractions import Fraction as F

import pytest

from tcs.fleet.batteries import bearing, hardpoints_allowed, hardpoints_used
from tcs.fleet.ship import class_cost, largest_load
from tcs.fleet.ship_tables import size_of
from tcs.fleet.usp import tank_profile, usp, usp_block
from tcs.fleet.weapon_tables import Weapon
from tests.support import bare, case

UNARMED = {"Laser_mount": None, "Laser_count": None}
FIGHTER = {"Tons": 50, "Jump": 0, "Maneuver": 6, "Power_plant": 6}


def figures(ship, label):
    parts = [part for part in ship.parts if part.label == label]
    return tuple(sum(getattr(part, name) for part in parts) for name in ("tons", "mcr", "ep"))


@pytest.mark.parametrize(
    ("cells", "label", "tons", "mcr", "ep"),
    [
        *(({"Configuration": n}, "Tons", 0, p, 0) for n, p in enumerate([120, 110, 100, 60, 70, 80, 50], 1)),
        ({"Configuration": 8}, "Tons", 200, "0.9", 0),
        ({"Configuration": 9}, "Tons", 350, "0.75", 0),
        ({"Tons": 100, "Tech_level": 9, "Armor_added": 3}, "Armor added", 16, "9.6", 0),
        ({"Tech_level": 10, "Armor_added": 1}, "Armor added", 60, 24, 0),
        ({"Tech_level": 15, "Armor_added": 15}, "Armor added", 160, 288, 0),
        ({"Jump": 1}, "Jump", 20, 80, 0),
        ({"Jump": 6}, "Jump", 70, 280, 0),
        ({"Jump_drive_percent": 6}, "Jump", 60, 240, 0),
        ({"Maneuver": 1}, "Maneuver", 20, 30, 0),
        ({"Maneuver": 2}, "Maneuver", 50, 35, 0),
        ({"Maneuver": 6}, "Maneuver", 170, 85, 0),
        ({"Maneuver": 2, "Maneuver_drive_percent": 8}, "Maneuver", 80, 56, 0),
        *(({"Tech_level": t}, "Power plant", n, 3 * n, 0) for t, n in [(8, 120), (9, 90), (14, 60), (15, 30)]),
        ({"Power_plant": 7.5}, "Power plant", 150, 450, 0),
        ({"Jump": "Q"}, "Jump", 80, 150, 0),
        ({"Maneuver": "Z"}, "Maneuver", 47, 96, 0),
        ({"Power_plant": "A", "Tons": 100}, "Power plant", 4, 8, 0),
        ({"Tons": 10, "Jump": 0, "Maneuver": 1}, "Maneuver", 1, "1.5", 0),
        ({}, "Fuel", 330, 0, 0),
        ({"Drop_tanks": 300}, "Fuel", 30, 0, 0),
        ({"Drop_tanks": 300}, "Drop tanks", 0, "0.31", 0),
        ({}, "Scoops", 0, 1, 0),
        (FIGHTER, "Scoops", 0, 0, 0),
        ({"Purifier": "yes", "Fuel": 400, "Drop_tanks": 600}, "Purifier", 25, "0.15", 0),
        ({"Purifier": 10, "Tech_level": 8}, "Purifier", 10, "0.04", 0),
        ({"Tons": 400}, "Bridge", 20, 2, 0),
        ({"Tons": 5000}, "Bridge", 100, 25, 0),
        (FIGHTER | {"Bridge": "yes"}, "Bridge", 10, "0.25", 0),
        (FIGHTER | {"Tons": 10, "Bridge": "yes"}, "Bridge", 4, "0.1", 0),
        (FIGHTER, "Crew", "0.5", "0.025", 0),
        (FIGHTER | {"Staterooms": 2}, "Staterooms", 4, "0.1", 0),
        ({"Computer": "2bis"}, "Computer", 2, 18, 0),
        ({"Computer": "9fib"}, "Computer", 26, 200, 12),
        ({"Spinal_mount": "meson T"}, "Spinal mount", 7000, 1000, 1200),
        ({"Spinal_mount": "particle A"}, "Spinal mount", 5500, 3500, 500),
        ({"Meson_mount": "100-ton bay", "Meson_count": 2}, "Meson mount", 200, 142, 400),
        ({"Energy_mount": "50-ton fusion bay", "Energy_count": 1}, "Energy mount", 50, "8.5", 20),
        ({"Energy_mount": "dual plasma turret", "Energy_count": 3}, "Energy mount", 6, 9, 6),
        ({"Particle_mount": "barbette", "Particle_count": 2}, "Particle mount", 10, 8, 10),
        ({"Mixed_turret": "fusion, sand", "Mixed_turret_count": 2}, "Mixed turret", 4, "4.5", 4),
        ({"Meson_screen": 3}, "Meson screen", 45, 55, 6),
        ({"Nuclear_damper": 9}, "Nuclear damper", 20, 50, 90),
        ({"Black_globe": 4}, "Black globe", 25, 1000, 0),
        ({"Capacitors": 3}, "Capacitors", 3, 12, 0),
        ({"Spares": "computer 6, nuclear damper 1, jump 1, bridge"}, "Spares", 97, 190, 0),
        ({"Spares": "power plant 1, maneuver 1, meson screen 2"}, "Spares", 70, 140, 0),
        ({"Emergency_low_berths": 3}, "Emergency low berths", 3, "0.3", 0),
        ({"Crew": 11, "Troops": 4, "Frozen_watch": "yes"}, "Frozen watch", 4, "0.4", 0),
        ({"Crew": 10}, "Staterooms", 22, "2.75", 0),
        ({"Other_tons": 4, "Other_cost": 0.6}, "Other tons", 4, "0.6", 0),
    ],
)
def test_a_part(built, cells, label, tons, mcr, ep):
    assert figures(built(bare(**cells)), label) == (F(tons), F(mcr), ep)


@pytest.mark.parametrize(
    ("carrier", "craft_tons", "tons", "mcr"),
    [
        ({}, 50, 100, "0.2"),
        ({"Tons": 1001}, 50, 130, "0.26"),
        ({}, 100, 220, "0.44"),
        ({"Tons": 5000, "Configuration": 7}, 100, 200, 0),
    ],
)
def test_room_for_craft(built, carrier, craft_tons, tons, mcr):
    ship = built(bare(Carries="2 Gig", **carrier), bare(Class="Gig", **FIGHTER | {"Tons": craft_tons}))
    assert figures(ship, "Carries") == (tons, F(mcr), 0)


def test_a_launch_tube_is_sized_for_the_largest_craft_and_has_ten_crew(built):
    craft = [bare(Class="Gig", **FIGHTER), bare(Class="Pod", **FIGHTER | {"Tons": 20})]
    ship = built(bare(Tons=20000, Carries="4 Gig, 6 Pod", Launch_tubes=2), *craft)
    assert figures(ship, "Launch tubes") == (2500, 5, 0)
    assert {post.name: post.heads for post in ship.crew.posts}["Flight"] == 1 + 10 + 10 + 20


@pytest.mark.parametrize(
    ("cells", "posts"),
    [
        ({"Tons": 100}, {"Command": 1, "Gunnery": 1}),
        ({"Tons": 200}, {"Command": 2, "Engineers": 1, "Gunnery": 1}),
        ({}, {"Command": 4, "Engineers": 5, "Gunnery": 1}),
        ({"Spares": "jump 3"}, {"Command": 4, "Engineers": 6, "Gunnery": 1}),
        ({"Tons": 30000, **UNARMED}, {"Command": 15, "Engineers": 45, "Service": 90}),
        (
            {"Tons": 10000, "Troops": 5, "Spinal_mount": "meson E", "Meson_screen": 1, "Spares": "meson screen 1"},
            {"Command": 11, "Engineers": 15, "Gunnery": 1 + 2 + 11 + 4, "Service": 20},
        ),
        (FIGHTER | UNARMED | {"Mixed_turret": "missile, beam, sand"}, {"Command": 1, "Gunnery": 1}),
    ],
)
def test_crew(built, cells, posts):
    assert {post.name: post.heads for post in built(bare(**cells)).crew.posts} == posts


@pytest.mark.parametrize(("tons", "pilots"), [(99, 1), (499, 1), (500, 2), (20000, 2), (20001, 3)])
def test_pilots(built, tons, pilots):
    assert built(bare(Tons=tons)).crew.pilots == pilots


@pytest.mark.parametrize(
    ("weapon", "mount", "count", "tech_level", "factor"),
    [
        ("Missile", "triple turret", 6, 13, 6),
        ("Missile", "triple turret", 10, 12, 6),
        ("Energy", "dual plasma turret", 8, 12, 6),
        ("Energy", "single fusion turret", 1, 12, 4),
        ("Energy", "dual fusion turret", 10, 14, 9),
        ("Laser", "triple beam turret", 10, 13, 9),
        ("Laser", "triple pulse turret", 7, 12, 5),
        ("Sand", "triple turret", 10, 10, 9),
        ("Sand", "single turret", 1, 8, 2),
        ("Particle", "barbette", 10, 14, 6),
        ("Particle", "turret", 1, 15, 2),
        ("Meson", "100-ton bay", 1, 14, 5),
        ("Repulsor", "50-ton bay", 1, 15, 5),
        ("Missile", "100-ton bay", 1, 7, 7),
    ],
)
def test_the_factor_of_one_battery(built, weapon, mount, count, tech_level, factor):
    cells = {f"{weapon}_mount": mount, f"{weapon}_count": count, f"{weapon}_batteries": 1}
    assert built(bare(Tech_level=tech_level, **cells)).battery(Weapon(weapon)).factor == factor


@pytest.mark.parametrize(
    ("batteries", "tons", "bear"), [(10, 19999, 10), (10, 20000, 10), (10, 30000, 9), (5, 500000, 3), (1, 10**6, 1)]
)
def test_batteries_bearing_round_halves_up(batteries, tons, bear):
    assert bearing(batteries, tons) == bear


@pytest.mark.parametrize(
    ("tons", "code"), [(F("99.9"), "0"), (100, "1"), (1999, "A"), (9000, "J"), (74999, "P"), (75000, "Q"), (10**6, "Y")]
)
def test_size_codes(tons, code):
    assert size_of(tons).code == code


def test_hardpoints(built):
    cells = {"Spinal_mount": "meson A", "Missile_mount": "50-ton bay", "Missile_count": 20, "Laser_count": 250}
    design = built(bare(Tons=50000, **cells)).design
    assert hardpoints_used(design) == hardpoints_allowed(design) == 500


@pytest.mark.parametrize(
    ("mount", "count", "magazine", "turns"),
    [("triple turret", 1, 0, 10), ("triple turret", 100, 199, 29), ("50-ton bay", 2, 0, 30), ("50-ton bay", 2, 20, 33)],
)
def test_turns_of_missile_fire(built, mount, count, magazine, turns):
    assert built(bare(Missile_mount=mount, Missile_count=count, Magazine=magazine)).missiles.turns == turns


def test_the_fee_and_the_class_discount():
    assert [class_cost(100, count) for count in (0, 1, 3)] == [0, 101, 261]


def test_agility_is_exact_at_the_edge(built):
    """Three lasers and a model 3 use 4 EP, which is 0.4 of a plant number in 1,000 t."""
    assert [built(bare(Maneuver=6, Power_plant=plant)).agility for plant in (6.39, 6.4)] == [5, 6]


def test_the_1981_winner_has_its_printed_profiles(built):
    ships = case("eurisko-1981")["ships"]
    fleet = [built(ship, *(other for other in ships if other is not ship)) for ship in ships]
    assert [usp(ship) for ship in fleet] == [ship["Claimed USP"] for ship in ships]
    assert [tank_profile(ship) for ship in fleet] == ["K1344F3", "L9313F3", "L1314F3", "K931363", None, None]
    assert largest_load(fleet[0], 1) == 72000


def test_each_count_stands_under_its_factor(built):
    cells = {"Missile_mount": "triple turret", "Missile_count": 40, "Laser_count": 12}
    title, bear, count, *notes = usp_block(built(bare(Tons=30000, **cells)))
    laser, missile = title.index("-40003-") + 1, title.index("-40003-") + 5
    assert (bear[laser], count[laser], bear[missile], count[missile]) == ("B", "C", "Y", "Z")
    assert "Substitutions: Z = 40 Y = 36" in notes


def test_a_launch_tube_is_sized_for_what_it_launches(built):
    craft = {"Class": "Boat", "Tech level": 13, "Tons": 20, "Configuration": 1}

    def tubes(**cells):
        ship = built(bare(Launch_tubes=2, **cells), craft)
        return next(part.tons for part in ship.parts if part.label == "Launch tubes")

    assert tubes(Carries="1 Boat") == 1_000
    assert tubes(Carries="1 Boat", Launch_tube_size=15) == tubes(Launch_tube_size=15) == 750


def test_any_vessel_may_have_more_couches(built):
    plain, seated = built(bare()), built(bare(Couches=10))
    assert (plain.cargo - seated.cargo, seated.price - plain.price) == (5, F("0.25"))
