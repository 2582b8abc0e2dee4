import io
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile
from pathlib import Path

import pytest
from PIL import Image

import tcs
from tcs.damage.hull_damage import UNDAMAGED
from tcs.damage.match_result import Result
from tcs.fleet.fleet import Livery
from tcs.fleet.scenario import PRESETS
from tcs.fleet.usp import usp
from tcs.paper import damage_tracks, documents, record_pages
from tcs.paper.style import Style
from tcs.workbook import samples
from tcs.workbook.damage_columns import header, loss_columns
from tcs.workbook.damage_sheet import DAMAGE
from tests import pdfs
from tests.support import SAMPLES, bare, lantern, write_fleet

pytestmark = pdfs.needs_pango


def test_print_writes_the_kit_with_the_event_on_every_sheet(cli):
    Image.new("RGB", (60, 30), "red").save("logo.png")
    file = write_fleet(Path("fleet.xlsx"), [bare(Class="<b>Ægir", Robots=1), bare(Class="Заря")], Name="=Fury")
    ran = cli("print", file, "-o", "kit", "--event", "Con & Co", "--logo", "logo.png", "--paper", "letter")
    assert (ran.status, "ILLEGAL" in ran.out) == (0, True)
    for name in ("counters", "records", "score", "roster", "designs"):
        pdf, pages = pdfs.opened(Path("kit", f"{name}.pdf")), pdfs.texts(Path("kit", f"{name}.pdf"))
        assert all("CON & CO" in text and "ILLEGAL" in text and "=Fury" in text for text in pages)
        assert all(page.images for page in pdf.pages)
        assert ("<b>Ægir" in " ".join(pages), "Заря" in " ".join(pages)) == (True, True)
        assert pdfs.smallest_type(pdf) >= 5


@pytest.mark.parametrize("paper_size", ["a4", "letter"])
def test_the_roster_is_one_page(fleet_file, paper_size):
    crowd = tcs.check(fleet_file([bare(Class=f"Class {n}x", Robots=1) for n in range(30)]))
    for verdict in (crowd, samples.read("eurisko").verdict(PRESETS["1982"])):
        (text,) = pdfs.texts(documents.roster(verdict, Livery(), Style(paper_size)))
        for expected in (verdict.fleet.fingerprint, "Checked by the referee", verdict.fleet.ships[-1].name):
            assert expected in text


def test_seventy_five_hulls_take_a_few_pages(fleet_file):
    verdict = tcs.check(fleet_file([lantern(Cairn={"Count": 75})[1]]))
    pages = pdfs.texts(documents.records(verdict, Livery(), Style()))
    assert len(pages) <= 3 and all(f"Cairn {usp(verdict.fleet.ships[0])}" in page for page in pages)
    assert all(f"Cairn {number} " in " ".join(pages) for number in range(1, 76))


def test_a_track_follows_the_damage_sheet_and_shows_its_damage(fleet_file):
    row = {"Ship": "Halberd 1", "Maneuver": 2, "Spinal mount": "D", "Fuel lost %": 12, "Laser batteries lost": 1}
    side = tcs.score(fleet_file(lantern(), [row | {"Weapon hits": 3, "Fire control out": "yes"}])).sides[0]
    ship = side.verdict.fleet.by_name["Halberd"]
    found = damage_tracks.tracks(ship, side.verdict, side.damage["Halberd", 1])
    headings = [track.heading for track in found]
    assert {header(column.label) for column in loss_columns(ship)} <= set(headings)
    assert headings == [header(field.label) for field in DAMAGE if header(field.label) in headings]
    assert {track.heading: track.written for track in found if track.written} == {
        "Fuel lost %": "12",
        "Weapon hits": "3",
    }
    assert {track.heading: [track.boxes[n] for n in track.crossed] for track in found if track.crossed} == {
        "Maneuver now": ["4", "3"],
        "Spinal mount now": ["F", "E"],
        "Laser batteries lost": ["1"],
        "Fire control out": ["FC"],
    }


def test_tracks_can_be_kept_in_pen_and_only_a_spinal_mount_counts_weapon_hits(fleet_file):
    verdict = tcs.check(fleet_file(lantern()))
    for ship in verdict.fleet.ships:
        tracks_with = partial(damage_tracks.tracks, ship, verdict, UNDAMAGED)
        (band,) = record_pages.arrange(tracks_with, 186)
        found = tracks_with(band.most_boxes)
        assert ("Weapon hits" in [track.heading for track in found]) == bool(ship.design.spinal_mount)
        assert all(after.left == pytest.approx(before.right) for before, after in pairwise(band.places))
        for track, placed in zip(found, band.places, strict=True):
            if track.boxes and "lost" in track.heading:  # one box for each, so that no mark is ever taken back
                assert track.boxes in (["Y"], [str(n + 1) for n in range(len(track.boxes))])
            assert track.heading != "Fuel lost %" or placed.right - placed.left > 11


@pytest.mark.slow
def test_every_page_of_a_match_up_names_its_firer(cli):
    assert cli("odds", SAMPLES / "eurisko.xlsx", SAMPLES / "rapier.xlsx", "--scenario", 1982, "-o", "o.pdf").status == 0
    names = [ship.name for name in ("eurisko", "rapier") for ship in samples.read(name).fleet.ships]
    pages = list(takewhile(lambda page: "MATCH-UP Damage" not in page, pdfs.texts(Path("o.pdf"))))
    assert len(pages) > 2 and all(any(f"{name} fires To" in page for name in names) for page in pages)


def test_the_level_spread_is_summed_up_after_the_ledger(fleet_file):
    hits = [{"Turn": 1, "Ship": f"Cairn {number}", "Result": f"Weapon-1 x{number}"} for number in (1, 2, 3)]
    *_, page = pdfs.texts(documents.result_sheet(tcs.score(fleet_file(lantern(), hits=hits)), Style()))
    assert page.count("level spread") == 1
    assert page.index("Step E, all losses") < page.index("Cairn 1-3: the level spread put")


@pytest.mark.parametrize("paper_size", ["a4", "letter"])
def test_the_first_page_of_a_result_names_no_class(cli, paper_size):
    files = [SAMPLES / f"{name}.xlsx" for name in samples.BATTLE]
    assert cli("score", *files, "-o", "result.pdf", "--paper", paper_size, "--json").json["winner_index"] == 0
    first, *ledger = pdfs.texts(Path("result.pdf"))
    for expected in ("Granite Compact wins", "10.52%", "10.77%", "READINGS", "Referee"):
        assert expected in first
    names = [ship.name for file in files for ship in tcs.read(file).fleet.ships]
    assert ([name for name in names if name in first], "Hull by hull" in ledger[0]) == ([], True)


@pytest.mark.slow
def test_the_table_aids(cli):
    assert cli("aids", "-o", ".", "--scenario", "dundracon").status == 0
    board, card, rules = (" ".join(pdfs.texts(Path(f"{name}.pdf"))) for name in ("board", "referee", "rules"))
    first, _, third, _ = pdfs.texts(Path("referee.pdf"))
    assert "SEQUENCE OF PLAY" in first and "Volley tables" in third and "RANGE" in board
    assert (board.upper().count("APPROACH 2"), " 40 " in board) == (2, True)
    assert "2 20 40 45 60 100" in rules
    for expected in ("SEQUENCE OF PLAY", "Missile 6 6 5 5 4 4 3 3 2", "Meson gun through screen", "L to P: +1"):
        assert expected in card


def test_an_organiser_may_override_a_template(cli):
    Path("mine").mkdir()
    Path("mine", "roster.html").write_text("<p>Ours: {{ fleet.name }}</p>", encoding="utf-8")
    file = write_fleet(Path("fleet.xlsx"), [bare()])
    assert cli("print", file, "--templates", "mine").status == 0
    assert pdfs.texts(Path("output", "roster.pdf")) == ["Ours: fleet"]
    Path("mine", "roster.html").write_text("\n{{ flet.name }}", encoding="utf-8")
    ran = cli("print", file, "--templates", "mine")
    assert (ran.status, "roster.html, line 2" in ran.err) == (2, True)


def test_a_logo_that_is_no_picture_is_refused(cli):
    Image.new("RGB", (60, 30)).save(data := io.BytesIO(), "png")
    Path("logo.png").write_bytes(data.getvalue()[:40])
    assert "not a picture" in cli("aids", "--logo", "logo.png").err


def test_the_result_keeps_to_one_page_with_long_names_and_waivers():
    plain = tcs.score(*(SAMPLES / f"{name}.xlsx" for name in samples.BATTLE), scenario="billion")
    waiver = "Tugs are 44,000 t short, and the referee allows it for this one event only"
    sides = [
        replace(s, label=f"The Most Serene Imperial Expeditionary F{n}", penalty=3 - 2 * n, waiver=waiver)
        for n, s in enumerate(plain.sides)
    ]
    (text,) = pdfs.texts(documents.result_sheet(Result(sides), Style("letter"), "Round 1, table 2", ledgers=()))
    assert "changes the result" in text and "Referee" in text
