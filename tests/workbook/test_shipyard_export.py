"""High Guard Shipyard's exports, and text that has been through a forum or an e-mail."""

import re
import textwrap
from pathlib import Path

import pytest

import tcs
from tcs.fleet.rebuilt_design import rebuild
from tcs.workbook.usp_text import read_text
from tests.support import bare

CRUISER = """\
Ship: Old Faithful
Class: Petrel
Type: Cruiser
Architect: A. Player
Tech Level: 13

USP
         CA-L1347GL-4{sand}3300-600E8-0 MCr {printed} 20 KTons
Bat Bear             Z     2  19   Crew: 260
Bat                  28     2  1A   TL: 13

Cargo: 10.000 Crew Sections: 20 of 13 Frozen Watch Fuel: 7,400.000 EP: 1,400.000 Agility: 2 \
Shipboard Security Detail: 20 Marines: 30 Pulse Lasers
Craft: 2 x 50T Cutters, 1 50T Launch Tube
Fuel Treatment: Fuel Scoops and On Board Fuel Purification
Backups: 2 x 1G Maneuver Drives 1 x Model/7fib Computer 1 x Bridge 1 x Factor 3 Meson Screen
Substitutions: Z = 27

Architects Fee: MCr {fee}   Cost in Quantity: MCr 1.000

Detailed Description
  (High Guard Design)

HULL
20,000.000 tons standard, 280,000.000 cubic meters, Needle/Wedge Configuration

CREW
20 Officers, 210 Ratings, 30 Marines

ENGINEERING
Jump-3, 4G Manuever, Power plant-7, 1,400.000 EP, Agility 2
21 G Manuever Backups

AVIONICS
Bridge, Model/7fib Computer
1 Backup Bridge, 1 Model/7fib Backup Computer

HARDPOINTS
Spinal Mount, 10 50-ton bays, 50 Hardpoints

ARMAMENT
Meson Gun Spinal Mount (Factor-E), 10 50-ton Missile Bays (Factor-8), 22 Dual Pulse Laser Turrets organised into \
2 Batteries (Factor-6), 2 Triple Empty Turret

DEFENCES
28 Single Sandcaster Turrets organised into 28 Batteries (Factor-3), Nuclear Damper (Factor-3), Meson Screen \
(Factor-3), Armoured Hull (Factor-4)
1 Meson Screen Backup (Factor-3)

CRAFT
2 50.000 ton Cutters (Crew of 2, Cost of MCr 28.000), 1 50.000 ton Launch Tube

FUEL
7,400 Tons Fuel (3 parsecs jump and 28 days endurance)
On Board Fuel Scoops, On Board Fuel Purification Plant, 2,000.000 ton drop tanks

MISCELLANEOUS
140.5 Staterooms, 130 Low Berths, 4 Emergency Low Berths, 10 Drop Capsule Launchers with 20 Ready Capsules, \
10 Tons Cargo

USER DEFINED COMPONENTS
2 Labs (8.000 tons, Crew 1, 1.000 Energy Point, Cost MCr 5.000)

COST
MCr {singly} Singly (incl. Architects fees of MCr {fee}), MCr 1.000 in Quantity, plus MCr 56.000 of Carried Craft

CONSTRUCTION TIME
170 Weeks Singly, 136 Weeks in Quantity

COMMENTS
Replaces the CA-L1346F3-430000-600C8-0 of the last war.
"""
AS_A_SHEET = bare(
    Class="Petrel",
    Type="CA",
    Tons=20_000,
    Armor_added=4,
    Maneuver=4,
    Power_plant=7,
    Computer="7fib",
    Purifier=7_400,
    Fuel=7_400,
    Drop_tanks=2_000,
    Spinal_mount="meson E",
    Meson_screen=3,
    Nuclear_damper=3,
    Missile_mount="50-ton bay",
    Missile_count=10,
    Sand_mount="single turret",
    Sand_count=28,
    Laser_mount="dual pulse turret",
    Laser_count=22,
    Laser_batteries=2,
    Crew=210,
    Troops=50,
    Staterooms=140.5,
    Spares="bridge, computer 7fib, maneuver 1, maneuver 1, meson screen 3",
    Frozen_watch="yes",
    # Two empty turrets, two labs, the capsules, and the cutters with their room and their tube.
    Other_tons=2 + 16 + 20 + 130 + 1_250,
    Other_cost=10 + 0.12 + 56 + 2.76,
    Emergency_low_berths=4,
)


def continental(text):
    return re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: ",."[mark[0] == ","], text)


def mailed(text):
    lines = [piece for line in text.splitlines() for piece in textwrap.wrap(line, 76, break_on_hyphens=False) or [""]]
    return "\n".join(f"> {line}" for line in lines).replace("=", "=3D")


@pytest.mark.parametrize("dressed", [str, continental, mailed, "[quote=Ann][code]{}[/code][/quote]".format])
def test_an_export_is_the_ship_that_it_describes(cli, fleet_file, dressed):
    (right,) = tcs.read(fleet_file([AS_A_SHEET])).fleet.classes
    own = float(right.price) - 56
    text = CRUISER.format(sand=3, printed=f"{own + 56:,.3f}", fee=f"{own / 100:,.3f}", singly=f"{own * 1.01:,.3f}")
    Path("petrel.txt").write_text(dressed(text), encoding="utf-8")
    said = cli("import", "petrel.txt", "-o", "fleet.xlsx").out
    (ship,) = (verdict := tcs.check("fleet.xlsx")).fleet.classes
    assert (ship.price, ship.cargo, ship.batteries) == (right.price, right.cargo, right.batteries)
    assert (ship.name, ship.crew.aboard, ship.design.troops, len(ship.design.spares)) == ("Petrel", 210, 50, 5)
    assert abs(ship.design.claimed_cost - ship.price) < 0.002
    # A mail program may break a line of the summary, whose figures the description gives again.
    assert "Not used" not in said or dressed is mailed
    assert not [finding for finding in verdict.findings if "USP" in (finding.label or "")]


def designs(text):
    return [each.design for each in rebuild(read_text(text).profiles)]


@pytest.mark.parametrize(
    ("usp", "bearing", "batteries", "right"),
    [
        ("TT-N7111G3-090000-98003-0 40,000 tons", "Q   11  7", "28   11  8", [28, 1, 1, 8]),
        ("BB-Q1358G3-493307-988P9-0 95,000 tons", "36  8 1111L", "48  A 111126", [48, 10, 1, 1, 1, 1, 26]),
        ("BR-K106BJ3-F93300-90008-0 10,000 tons", "1  211  1  4", "2  222  1  4", [2, 1, 4]),
        ("PC-2222221-030000-20000-0 200 tons", "batteries: 1  1", ": 1  1", [1, 1]),
    ],
)
def test_counts_that_run_together_or_count_more_than_weapons(usp, bearing, batteries, right):
    (profile,) = read_text(f"X {usp}\nBearing {bearing}\nBatteries {batteries} TL=13").profiles
    assert (list(profile.batteries.values()), profile.doubts) == (right, {})


def test_a_small_craft_with_no_bridge_and_a_mixed_turret():
    (gnat,) = designs(
        "Class: Gnat\nUSP\n-0604401-020000-10000-0 MCr 15.000 25 Tons\nBat Bear 1 1 Crew: 1\nBat 1 1 TL: 9\n"
        "Detailed Description\nAVIONICS\nNo Bridge Installed, Model/1 Computer\nARMAMENT\n"
        "1 Dual Mixed Turret with: 1 Pulse Laser (Factor-1).\nDEFENCES\n"
        "1 Sandcaster in the Mixed Turret, organised into 1 Battery (Factor-2)\nMISCELLANEOUS\n"
        "1 Small Craft Stateroom, 3 Acceleration Couches, 0 Ton Cargo"
    )
    assert (str(gnat.computer), gnat.bridge, gnat.mixed_turret) == ("1", False, ("pulse", "sand"))
    assert (gnat.staterooms, gnat.couches, gnat.other_tons) == (1, 3, 0)


def test_a_folder_of_exports_is_one_fleet_whose_tender_carries_its_riders(cli, tmp_path):
    (folder := tmp_path / "ships").mkdir()
    (folder / "pike.txt").write_text(
        "Class: Pike\nUSP\nBR-A106662-000000-00000-0 MCr 700.000 1 KTons\nBat Bear Crew: 16"
    )
    ark = "Class: Ark\nUSP\nTV-K731342-000000-00000-0 MCr 6,000.000 10 KTons\nBat Bear Crew: 90\nCraft: 4 x 1000T Pikes"
    (folder / "ark.txt").write_text(f"{ark}\nArchitects Fee: MCr 32.000   Cost in Quantity: MCr 5,360.000")
    assert cli("import", folder, "-o", "fleet.xlsx").status == 0
    ark, pike = (ship.design for ship in tcs.read("fleet.xlsx").fleet.classes)
    assert (str(ark.carries[0]), ark.claimed_cost, ark.other_cost, pike.count) == ("4 Pike", 3_200, 0, 4)


@pytest.mark.parametrize(("file", "words"), [("a.hgs", "Detailed Description"), ("a.tcs", "squadron file")])
def test_shipyards_own_files_are_explained(cli, tmp_path, file, words):
    (tmp_path / file).write_text("2.0\nPike\n4\n")
    assert words in cli("import", file, "-o", "fleet.xlsx").err and words in cli("check", file).err


def test_markup_a_pennant_and_a_quotation_change_nothing():
    block = "MB-Tern MB-A146662-400000-00009-0 1,000 tons\nBearing 1 Crew=16\nBatteries 1 TL=15"
    posted = f"[b]Three Tern class:[/b]\n[code]{block.replace('MB-Tern', 'MB-412 Tern')}[/code]"
    reply = posted + "\n\n" + "\n".join(f"> {line}" for line in block.splitlines())
    assert designs(posted) == designs(reply) == designs(f"Three Tern class:\n{block}")
