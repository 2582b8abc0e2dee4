from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from openpyxl import load_workbook

import tcs
from tcs.fleet.fleet import assemble
from tcs.fleet.rebuilt_design import rebuild
from tcs.fleet.usp import battery_lines, usp, usp_block
from tcs.fleet.weapon_tables import Weapon
from tcs.workbook import samples
from tcs.workbook.usp_text import post_lines, read_text
from tests.strategies import fleets
from tests.support import CASES, SAMPLES, bare, problems

EURISKO = (
    "BA-Eurisko BA-K952563-J41100-34003-0 MCr13,030.385 11,100 tons\nBearing 1 11 V crew=131\nBatteries 1 11 V TL=12"
)


def one(text):
    (ship,) = rebuild(read_text(text).profiles)
    return ship


def shapes(fleet):
    return [(ship.name, usp(ship), battery_lines(ship), ship.tons, ship.crew.aboard) for ship in fleet.classes]


def test_the_three_layouts(cli):
    assert cli("import", CASES / "usp-text.txt", "-o", "fleet.xlsx").status == 0
    cairn, pike, halberd = ships = tcs.read("fleet.xlsx").fleet.classes
    assert [(ship.name, ship.count, usp(ship), ship.design.claimed_cost * 100) for ship in ships] == [
        ("Cairn", 1, "BM-K933572-J92200-00007-0", 1118011),
        ("Pike", 4, "BH-K8327G3-803307-06R00-0", 1543231),
        ("Halberd", 1, "CA-M1347G3-493300-900F8-0", 2732800),
    ]
    assert (cairn.price, cairn.design.drop_tanks, cairn.design.claimed_agility) == (cairn.design.claimed_cost, 3600, 3)
    assert [(group.weapon, group.count) for group in pike.batteries] == [
        ("Particle", 1),
        ("Repulsor", 2),
        ("Energy", 2),
    ]
    assert (halberd.tons, halberd.power, halberd.has_scoops, halberd.design.other_tons) == (30000, 7.5, True, 130)
    sheet = load_workbook("fleet.xlsx")["Ships"]
    assert [sheet.cell(cell.row, 1).value for cell in sheet["D"] if cell.comment] == [
        *("Count", "Missile mount", "Missile count", "Magazine", "Sand mount", "Sand count")
    ]


@pytest.mark.parametrize("name", samples.FLEETS)
@pytest.mark.slow
def test_what_show_prints_imports_to_the_same_ships(cli, name):
    Path("ships.txt").write_text(cli("show", SAMPLES / f"{name}.xlsx").out, encoding="utf-16")
    assert cli("import", "ships.txt", "-o", "fleet.xlsx").status == 0
    imported, original = tcs.read("fleet.xlsx").fleet, samples.read(name).fleet
    assert (imported.fingerprint, imported.cost) == (original.fingerprint, original.cost)


@given(ships=fleets())
def test_any_post_imports_to_the_same_fingerprint_even_from_a_reply(fleet_file, ships):
    fleet = tcs.read(fleet_file(ships)).fleet
    text = "\n".join(f"> {line}" for ship in fleet.classes for line in post_lines(ship))
    assert assemble("", [ship.design for ship in rebuild(read_text(text).profiles)]).fingerprint == fleet.fingerprint


@given(ships=fleets())
def test_any_block_imports_to_the_same_usp_however_it_is_spaced(fleet_file, ships):
    fleet = tcs.read(fleet_file(ships)).fleet
    text = "\n".join(" ".join(line.split()) for ship in fleet.classes for line in usp_block(ship))
    assert shapes(assemble("", [ship.design for ship in rebuild(read_text(text).profiles)])) == shapes(fleet)


def test_a_crew_of_20_is_not_taken_for_the_code_of_a_space_in_mail():
    assert one("X XX-4110102-000000-00000-0 400 tons Crew=20\nTL=12").design.crew == 20


def test_a_late_letter_is_a_guess_unless_the_text_explains_it():
    guessed, explained = one(EURISKO), one(f"{EURISKO}\nSubstitutions: V = 54")
    assert (guessed.design.value("Missile batteries"), "Missile batteries" in guessed.guesses) == (29, True)
    assert (explained.design.value("Missile batteries"), "Missile batteries" in explained.guesses) == (54, False)


def test_the_cheapest_mount_gives_way_to_one_that_fits():
    """Thirty racks cost MCr22.5 at tech level 13, and a bay would give 8. At 12, a bay is the only way to 8."""
    block = "X XX-B100010-000000-0000{}-0 2,000 tons TL={}\nBatteries 1"
    assert str(one(block.format(7, 13)).design.armament[Weapon.MISSILE].mount) == "triple turret"
    assert str(one(block.format(8, 12)).design.armament[Weapon.MISSILE].mount) == "50-ton bay"
    lasers = "X XX-{}100310-000000-30000-0 TL=12\nBatteries 1"
    assert str(one(lasers.format("A")).design.armament[Weapon.LASER].mount) == "triple beam turret"


def test_a_bare_usp_is_enough():
    design, guesses, _ = one("sc–1622341–000000–10000–0")
    assert (design.tons, design.tech_level) == (100, 11)
    assert {"Class", "Tons", "Tech level", "Laser batteries"} <= set(guesses)


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("no ships here", None, "holds no USP"),
        ("\nBA-K95256-J41100-34003-0", "line 2", "looks like a USP"),
        (EURISKO.replace("1 11 V TL", "1 V TL"), "line 3", "is not 4 battery counts"),
        (EURISKO.replace("11,100", "1,100"), "line 1", "is size A, and its USP says K"),
        (EURISKO.replace("-34003", "-94003"), "line 1", "No mount gives laser factor 9 at tech level 12"),
        (EURISKO.replace("K952", "KA52"), "line 1", "not a configuration code"),
        (EURISKO.replace("TL=12", "TL=16"), "line 1", "designs at 7 to 15"),
    ],
)
def test_text_that_cannot_be_a_ship_names_its_line(text, line, said):
    ((cell, words),) = problems(one, text)
    assert (cell, said in words) == (line, True)


PA = "PA-4133331-000000-00000-0"
REAL_TEXT = [
    (
        "Pipit AL-1611111-000000-00000-0 MCr 59,2 150 tons\nCrew=1 TL=9 Fuel=17,5 EP=1,5",
        {"Claimed cost": Fraction("59.2"), "Fuel": 17.5, "Tons": 150},
    ),
    (
        "Curlew XT-B366662-000000-00000-0 MCr 1 400 2 400 Dton\nCrew=30 TL=15 Fuel=1 585",
        {"Claimed cost": 1400, "Tons": 2400, "Fuel": 1585},
    ),
    (f"Stint {PA} MCr 250 400 tons", {"Claimed cost": 250, "Tons": 400}),
    (
        "Ruff XT-B366662-000000-00000-0 MCr1.400,5 2.400 t\nFuel=1.585",
        {"Claimed cost": 1400.5, "Tons": 2400, "Fuel": 1585},
    ),
    (f"{PA} 400.000 Tons\nFuel: 140.000 Tons", {"Tons": 400, "Fuel": 140}),
    (f"{PA}\nFuel: 140 tons\n450 tons, 900 MCr", {"Tons": 450, "Fuel": 140, "Claimed cost": 900}),
    (f"Four Dunlin class :\n{PA}", {"Class": "Dunlin", "Count": 4}),
    (f"Seventy five Dunlin class;\n{PA}", {"Count": 75}),
    (f"One hundred and two Dunlin-class escorts.\n{PA}", {"Class": "Dunlin", "Count": 102}),
    (f"4 x Dunlin class\n{PA}", {"Class": "Dunlin", "Count": 4}),
    (f"Dunlin class (4)\n{PA}", {"Class": "Dunlin", "Count": 4}),
    (f"{PA}\nFuel Treatment: Fuel scoops. No purification plant.", {"Scoops": True, "Purifier": 0}),
    (f"{PA}\nFuel Treatment: no scoops, but a purifier", {"Scoops": False, "Purifier": "yes"}),
    (f"{PA}\nFuel Treatment: scoops without purification\nNo frozen watch", {"Purifier": 0, "Frozen watch": False}),
    ("BA-K152562-000000-00000-0 10,000 tons\nFuel=500\nNote: drop tanks add 5,000 tons of fuel.", {"Tech level": 12}),
    ("Godwit BM-E306635-000000-00000-0 5 KTons\nCrew: 60 TL: 9", {"Crew": 60}),
    ("Godwit BM-E306635-000000-00000-0 5 KTons\nTL: 9", {"Crew": None}),
    ("Godwit BM-M30664W-000000-00000-0 30 KTons\nCrew: 600 TL: 12", {"Crew": 600}),
    ("GRS-4133331-000000-00000-0 400 tons", {"Type": "GRS"}),
    (f"Ship: Grey Plover Class: Plover\nTech Level: 12\n\nUSP\n{PA} 400 Tons", {"Class": "Plover", "Tech level": 12}),
    (
        "Turnstone class Monitor\nCost MCr900\nSize 4,500 Tons\nTech Level TL-13\nUSP BM-D306632-000000-00000-0",
        {"Class": "Turnstone", "Claimed cost": 900, "Tons": 4500, "Tech level": 13},
    ),
    (f"{PA} 400 tons\nCrew = 7\n\n9.0 Staterooms, 20.000 Tons Cargo, 4 Low Berths", {"Staterooms": 9, "Low berths": 4}),
]


@pytest.mark.parametrize(("text", "cells"), REAL_TEXT, ids=range(len(REAL_TEXT)))
@pytest.mark.slow
def test_text_as_players_publish_it(cli, text, cells):
    """Twice over, so that no figure can stray into the next ship unseen."""
    Path("ships.txt").write_text(f"{text}\n\n{text}", encoding="utf-8")
    assert cli("import", "ships.txt", "-o", "fleet.xlsx").status == 0
    first, second = (ship.design for ship in tcs.read("fleet.xlsx").fleet.classes)
    assert {label: first.value(label) for label in cells} == cells
    assert second.edited({"Class": first.name}) == first


def test_a_three_letter_type_stands_in_the_usp_over_its_battery_counts(fleet_file):
    claim = "GRS-A132332-000000-40000-0"
    verdict = tcs.check(fleet_file([bare(Type="GRS", Claimed_USP=claim)]))
    (ship,) = verdict.fleet.ships
    assert (usp(ship), verdict.findings, battery_lines(ship)[0].index("1")) == (claim, (), claim.index("4"))


def test_every_line_and_figure_that_is_not_used_is_listed(cli):
    text = f"My fleet\n\nShip: Knot\n{PA} 400 tons\nCrew=7. Hardpoints=4. Fuel=132. Fuel=9\nBuilt at Glisten"
    Path("ships.txt").write_text(text, encoding="utf-8")
    lines = [
        line.strip() for line in cli("import", "ships.txt", "-o", "fleet.xlsx").out.splitlines() if "Not used" in line
    ]
    assert lines == [
        'Not used: line 1, "My fleet".',
        'Not used: line 5, "Hardpoints=4 ... Fuel=9".',
        'Not used: line 6, "Built at Glisten".',
    ]
    assert sum("Not used" in str(cell.value) for cell in load_workbook("fleet.xlsx")["Fleet"]["A"]) == 3


def test_a_figure_that_can_be_read_two_ways_is_marked_as_a_guess():
    assert "could mean 5,940 or 5.94" in one("BA-K152562-000000-00000-0 10000 tons\nFuel=5.940").guesses["Fuel"]
