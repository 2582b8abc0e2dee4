"""Ships as people type them, and players' own sheets: what is stated is read, or else asked about."""

import random

import pytest

from tcs.fleet.design import Mount
from tcs.fleet.rebuilt_design import rebuild
from tcs.fleet.usp import usp
from tcs.fleet.weapon_tables import Weapon
from tcs.support.files import Upload
from tcs.support.problems import InputError
from tcs.workbook.copies import with_fixed_figures
from tcs.workbook.entry import entry_from_bytes, read_entry
from tcs.workbook.stored_workbooks import stored_entry
from tcs.workbook.usp_text import post_lines, read_text
from tests.desk.support import Client, upload, words
from tests.support import write_fleet

LING = "PC-4133442-000000-00003-0 MCr250 400 tons\nBatteries Bearing 2 Crew=10\nBatteries 2 TL=13\n"
STOAT = "PC-Stoat PC-5133442-000000-40000-0 MCr300 500 tons\nBatteries Bearing 2 Crew=14\nBatteries 2 TL=13\n"


@pytest.fixture
def client(tmp_path):
    return Client(tmp_path / "desk")


def designs(text):
    found = read_text(text)
    assert not found.refused
    return [each.design for each in rebuild(found.profiles)]


@pytest.mark.parametrize(
    ("line", "hulls"),
    [
        ("Two dozen Ling class:", 24),
        ("A dozen Ling class", 12),
        ("Half a dozen Ling class escorts", 6),
        ("A pair of Ling class", 2),
        ("1,200 Ling class", 1_200),
        ("Ling class (1982)", 1),
        ("Ling class escort (six ships)", 6),
        ("400 ton Ling class", 1),
        ("Three 400-ton Ling class (TL 13)", 3),
    ],
)
def test_a_plain_count_is_read(line, hulls):
    assert [(each.name, each.count) for each in designs(f"{line}\n{LING}")] == [("Ling", hulls)]


@pytest.mark.parametrize(
    "line",
    [
        "Two squadrons of six Ling class:",
        "Ling class (two squadrons of six)",
        "Four or five Ling class",
        "Several Ling class",
        "4 Ling class (6)",
        "1982 Ling class",
    ],
)
def test_a_count_that_is_not_plain_is_asked_about(line):
    with pytest.raises(InputError, match=r"line 1.*how many hulls"):
        designs(f"{line}\n{LING}")


@pytest.mark.parametrize("size", ["16.5k tons", "16.5 KTons", "16.5kt", "16.5k", "16.5 thousand tons", "16500tn"])
def test_a_size_is_read_in_any_unit(size):
    assert designs(f"BM-Boulder BM-K802573-600000-00000-0 MCr9000 {size}\nTL=13")[0].tons == 16_500


def test_a_size_that_cannot_be_read_is_not_guessed():
    with pytest.raises(InputError, match="sixteen thousand tons"):
        designs("BM-Boulder BM-K802573-600000-00000-0 MCr9000 sixteen thousand tons\nTL=13")


@pytest.mark.parametrize(
    ("said", "has"),
    [
        ("Frozen Watch = 0. Fuel = 170.", ""),
        ("Frozen watch: none Scoops: yes", "s"),
        ("Cargo = 0 Frozen watch", "w"),
        ("Has fuel scoops and a purification plant.", "sp"),
        ("No scoops, purifier or frozen watch.", ""),
        ("No armor, but scoops.", "s"),
        ("Scoops, no purifier.", "s"),
        ("Scoops could be fitted.", ""),
    ],
)
def test_fittings_are_as_the_sentences_say(said, has):
    (ship,) = designs(STOAT + said)
    assert "s" * ship.scoops + "p" * bool(ship.purifier) + "w" * ship.frozen_watch == has


@pytest.mark.parametrize(
    ("said", "mount", "mounts"),
    [
        ("Armed with pulse lasers.", Mount("pulse", "turret", 3), 4),
        ("No pulse lasers.", Mount("beam", "turret", 3), 2),
        ("It has 4 dual beam laser turrets and a fusion plant.", Mount("beam", "turret", 2), 4),
    ],
)
def test_mounts_are_as_the_sentences_say(said, mount, mounts):
    (ship,) = designs(STOAT + said)
    assert (ship.value("Laser mount"), ship.value("Laser count")) == (mount, mounts)


def test_mounts_that_cannot_give_the_factor_are_asked_about():
    with pytest.raises(InputError, match="No mount such as the text describes gives laser factor 4"):
        designs(STOAT + "It has 2 single pulse turrets.")


def test_a_title_names_its_ship_and_a_heading_gives_its_tech_level_to_all_under_it():
    bare = "USP\nPK-6133442-000000-00003-0 MCr 380 600 Tons\nBat Bear 2\nBat 2\n"
    text = f"== TL 13 pickets ==\n\n*** Whimbrel - 600tn Picket\n{bare}Bar-tailed Godwit\n{bare}"
    text += f"\nTech level 15\n\nKnot\n{bare}"
    assert [(each.name, each.tech_level) for each in designs(text)] == [
        ("Whimbrel", 13),
        ("Bar-tailed Godwit", 13),
        ("Knot", 15),
    ]


@pytest.mark.parametrize(
    ("usp", "lines", "counts"),
    [
        (
            "BB-S434773-460000-90009-0 200 KTons",
            "Bat Bear D 6 @\nBat L A Z\nSubstitutions: Z = 80 @ = 52",
            [20, 10, 80],
        ),
        ("BM-K903773-900000-000E3-0 10,000 tons", "bearing 0 0 000140\nbatteries 0 0 000140", [1, 40]),
        ("BM-K903773-940000-00003-0 10,000 tons", "  3  A   Crew=130\n  3  A   TL=13", [3, 10]),
    ],
)
def test_battery_counts(usp, lines, counts):
    (profile,) = read_text(f"{usp}\n{lines}").profiles
    assert [
        profile.batteries[weapon]
        for weapon in (Weapon.SAND, Weapon.LASER, Weapon.MESON, Weapon.MISSILE)
        if weapon in profile.batteries
    ] == counts


def test_counts_that_split_in_two_ways_are_asked_about():
    with pytest.raises(InputError, match="line 2: The counts run together"):
        designs("BM-K903773-940000-00003-0 19,000 tons\nbatteries 4040")


@pytest.mark.parametrize("bad", ["PC-513342-000000-00003-0 500 tons", "PC-5133442-000000-00003-0 900 tons"])
def test_one_bad_block_is_named_and_the_rest_come_in(cli, client, tmp_path, bad):
    (text := tmp_path / "ships.txt").write_text(f"PC-Ling {LING}\nPC-Tusk {bad}\n", encoding="utf-8")
    result = cli("import", text, "-o", tmp_path / "out.xlsx")
    assert result.status == 2 and "line 5" in result.err
    assert list(read_entry(tmp_path / "out.xlsx").fleet.by_name) == ["Ling"]
    assert "Left out of this fleet: ships.txt" in words(client.post("/check", "/check", files=upload(text)))


def test_any_name_survives_show_and_import(tmp_path):
    pieces = [
        "Pike class",
        "[b]",
        "</b>",
        "**",
        "=3D",
        "=20",
        "&amp;",
        "\u2013",
        "\uff21",
        "\u00c6",
        '"',
        "\\",
        ";",
        ".",
        "> ",
    ]
    pieces += [
        "BA-K952563-J41100-34003-0",
        "Design: Class=",
        "Ship: x",
        "TL 9",
        "[quote]",
        "<br>",
        "\u2122",
        "Two dozen",
    ]
    rng = random.Random(3)
    names = {f"{' '.join(rng.choices(pieces, k=rng.randint(1, 3)))} {n}" for n in range(150)} | set(pieces) - {"."}
    ships = [{"Class": name, "Tech level": 13, "Tons": 400, "Configuration": 1} for name in sorted(names)]
    fleet = read_entry(write_fleet(tmp_path / "fleet.xlsx", ships)).fleet
    text = "\n\n".join("\n".join(post_lines(ship)) for ship in fleet.classes)
    assert [each.name for each in designs(text)] == list(fleet.by_name)


REST, GRAM = "TL,Tons,Jump,Power,Computer", "13,50000,3,7,7"
PLAIN = f"Class,Qty,Config,Maneuver,{REST},Missile bays (50t),Triple beam turrets\nGram,2,1,3,{GRAM},20,30"


def sheet(text):
    return entry_from_bytes(text.encode(), "own.csv")


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.replace("Class", "Vessel"),
        PLAIN.replace("Class", "Name,Class").replace("Gram", "Gram,Battleship"),
        PLAIN.replace("Class", "Class,Name").replace("Gram", "Heavy cruiser,Gram"),
        PLAIN.replace("Class,Qty", "Ship name,Class").replace("Gram,2", f"Hope,Gram,1,3,{GRAM},20,30\nGlory,Gram"),
        PLAIN.replace("Class,Qty", "Ship name,Class").replace("Gram,2", f"Hope,Gram,1,3,{GRAM},20,30\nGlory,Gram."),
        PLAIN.replace("Triple beam turrets", "Laser Turrets"),
        f"Class,Number built,Hull,Thrust,{REST},Missiles,Lasers,MCr each\n"
        f"Gram,2,Needle,3G,{GRAM},20 x 50-ton bays,30 turrets,9",
    ],
)
def test_an_own_sheet_gives_the_fleet_that_it_plainly_means_and_so_does_the_copy_that_is_stored(text):
    entry, wanted = sheet(text), sheet(PLAIN).fleet
    stored = stored_entry(with_fixed_figures(Upload("own.csv", text.encode()), entry).data, "own.csv")
    for fleet in (entry.fleet, stored.fleet):
        assert (fleet.fingerprint, list(fleet.by_name)) == (wanted.fingerprint, ["Gram"])


def test_a_stored_sheet_that_was_read_by_its_class_column_still_is():
    text = PLAIN.replace("Class", "Name,Class").replace("Gram", "Gram,Battleship")
    assert list(stored_entry(text.encode(), "own.csv").fleet.by_name) == ["Battleship"]


def test_sisters_that_differ_are_refused():
    with pytest.raises(InputError, match=r"Ships!D3: The hulls of a class are alike.*Ships!D2"):
        sheet("Name,Class,TL,Tons,Config\nHope,Gram,13,500,1\nGlory,Gram,13,600,1")


def test_factors_give_the_usp_that_they_came_from():
    text = f"Class,Config,{REST},Sand,Lasers,Missiles,Meson\nGram,1,{GRAM},9,7,8,E"
    assert "-090000-700E8-" in usp(sheet(text).fleet.classes[0])


@pytest.mark.parametrize("heading", ["Missile Bays", "Missiles"])
def test_a_heading_with_two_meanings_is_asked_about_and_answered(cli, client, tmp_path, heading):
    (path := tmp_path / "own.csv").write_text(PLAIN.replace("Missile bays (50t)", heading), encoding="utf-8")
    assert "--means" in cli("check", path).err
    assert "cannot mean" in cli("check", path, "--means", f"{heading}=Fuel").err
    answer = ("--means", f"{heading.upper()}=50t missile bays")
    assert sheet(PLAIN).fleet.fingerprint in cli("check", path, *answer).out
    cli("live", path, "-o", tmp_path / "live.xlsx", *answer)
    assert read_entry(tmp_path / "live.xlsx").fleet.fingerprint == sheet(PLAIN).fleet.fingerprint
    assert "100-ton missile bays" in words(client.post("/score", "/score", file_a=upload(path), file_b=upload(path)))


def test_the_usual_turret_can_be_given_another_meaning(cli, tmp_path):
    (path := tmp_path / "own.csv").write_text(PLAIN.replace("Triple beam turrets", "Laser turrets"), encoding="utf-8")
    wanted = sheet(PLAIN.replace("Triple beam", "Dual pulse")).fleet.fingerprint
    assert wanted in cli("check", path, "--means", "Laser turrets=Dual pulse turrets").out


def test_a_sheet_and_a_text_are_joined_under_one_budget(cli, client, tmp_path):
    (own := tmp_path / "own.csv").write_text(PLAIN, encoding="utf-8")
    (text := tmp_path / "ling.txt").write_text(f"Four Ling class\n{LING}", encoding="utf-8")
    assert cli("import", own, text, "-o", tmp_path / "all.xlsx").status == 0
    fleet = read_entry(tmp_path / "all.xlsx").fleet
    assert [(ship.name, ship.count) for ship in fleet.classes] == [("Gram", 2), ("Ling", 4)]
    assert fleet.fingerprint in words(client.post("/check", "/check", files=[upload(own), upload(text)], join="on"))
