"""The records, the score sheet, the mat and the pictures."""

import random
from pathlib import Path

import pytest
from PIL import Image

import tcs
from tcs.battle.captain import Command, Contender
from tcs.damage.match_result import Side
from tcs.fleet.fleet import Livery
from tcs.fleet.scenario import DEFAULT, PRESETS
from tcs.paper import documents, renderer
from tcs.paper.counter_sheets import counter_options
from tcs.paper.play_sheets import class_letters
from tcs.paper.style import Style
from tcs.workbook import samples
from tcs.workbook.damage_columns import entries_of
from tests import pdfs
from tests.paper import by_hand
from tests.support import bare, lantern, write_scenario

pytestmark = pdfs.needs_pango
LONG = "Her Imperial Majesty's Most Worshipful and Serene Mammoth of the Spinward Marches"[:79]


@pytest.mark.slow
def test_50_ends_of_battles_are_scored_from_the_printed_figures_alone():
    errors, stranded = [], 0
    for *names, rules, turns in (
        ("eurisko", "rapier", "1981", 9),
        ("granite", "rapier", "1982", 8),
        ("billion", "billion", "billion", 8),
    ):
        verdicts = [samples.read(name).verdict(PRESETS[rules]) for name in names]
        sheets = [" ".join(pdfs.texts(documents.score_sheet(each, Livery(), Style()))) for each in verdicts]
        command, dice = Command([*map(Contender, verdicts)], PRESETS[rules]), random.Random(1982)
        for _ in range(turns):
            if command.muster.battle.is_over:
                command = Command([*map(Contender, verdicts)], PRESETS[rules])
            command.play_turn(dice)
            for place, (verdict, sheet) in enumerate(zip(verdicts, sheets, strict=True)):
                damage = command.muster.damage(place)
                marks = {hull: entries_of(verdict.fleet.by_name[hull[0]], its) for hull, its in damage.items()}
                ledger = Side(verdict, damage).ledger
                errors.append(float(abs(by_hand.percentage(sheet, marks) - ledger.percent)))
                stranded += ledger.hulls_by_fate["stranded"] > 0
        assert "within 0.1 of each other" in sheets[0] and "Checked by the opponent" in sheets[0]
    assert len(errors) == 50 and stranded > 5 and max(errors) <= 0.05, errors


@pytest.mark.parametrize("paper_size", ["a4", "letter"])
@pytest.mark.parametrize("name", [*samples.FLEETS, *samples.THREATS])
def test_any_sample_has_five_pages_of_records_a_leaf_to_score_on_and_a_sheet_of_counters(name, paper_size):
    fleet = samples.read(name).verdict(), Livery(), Style(paper_size)
    assert documents.records(*fleet).pages <= 5 and documents.score_sheet(*fleet).pages <= 2
    assert documents.counters(*fleet, counter_options()).pages == 1


@pytest.mark.parametrize("paper_size", ["a4", "letter"])
@pytest.mark.slow
def test_the_pages_are_as_counted_and_each_has_its_classes_in_words(fleet_file, paper_size):
    verdict = tcs.check(fleet_file(lantern(Cairn={"Count": 75}, Halberd={"Class": LONG, "Carries": None}), Name=LONG))
    paper = documents.pack(verdict, Livery(), Style(paper_size, event=f"{LONG} \u00b7 round 1, table 1"))
    pdf = pdfs.opened(paper)
    assert len(pdf.pages) == paper.pages
    for page in pdf.pages:
        assert max(char["x1"] for char in page.chars if char["text"].strip()) * pdfs.MM < paper.style.width - 11.5
    for page in pdfs.texts(pdf.stream.getvalue())[: documents.records(verdict, Livery(), paper.style).pages]:
        assert all(words in page for words in ("Weapons:", "Defences: armor", "needs no more marks"))


def test_a_score_sheet_says_who_needs_a_berth():
    (sheet,) = pdfs.texts(documents.score_sheet(samples.read("rapier").verdict(), Livery(), Style()))
    assert "a crew of 129. It needs a berth for E." in sheet and "It has berths for 3 E and 2 B." in sheet


def test_each_class_has_its_own_letter_and_a_large_number(fleet_file):
    verdict = tcs.check(fleet_file([bare(Class=name, Count=12) for name in ("Rock", "Rock B", "Rook", "\u0417", "Io")]))
    assert list(class_letters(verdict.fleet).values()) == ["R", "B", "K", "A", "C"]
    (page,) = pdfs.opened(documents.counters(verdict, Livery(), Style(), counter_options())).pages
    assert sum(char["text"].isdigit() and char["size"] >= 18 for char in page.chars) == 5 * 15


def test_no_sheet_is_left_with_a_few_counters(fleet_file):
    verdict = tcs.check(fleet_file([bare(Count=110)]))
    sheets = documents.counters(verdict, Livery(), Style(), counter_options()).context["pages"]
    assert [len(sheet.counters) for sheet in sheets] == [54, 56]


@pytest.mark.parametrize("paper_size", ["a4", "letter"])
@pytest.mark.parametrize("hulls", [9, 62, 100, 190])
def test_the_line_and_the_reserve_each_hold_the_fleet(hulls, paper_size):
    board = documents.board(DEFAULT, Style(paper_size), hulls)
    mat = board.context["mat"]
    frames = [
        line for sheet in mat.sheets for mark in sheet for line in getattr(mark, "lines", ()) if mark.width == 0.8
    ]
    room = sum(
        (right - left) // 19.05 * ((bottom - top - 5) // 19.05) for (left, top), _, (right, bottom), *_ in frames
    )
    assert room // 2 >= mat.holds >= hulls and board.pages == (2 if hulls < 50 else 4 if hulls <= 100 else 8)


def test_a_fleet_that_no_mat_holds_is_offered_group_counters(cli, fleet_file, no_pdfs):
    assert "--groups" in cli("aids", fleet_file([bare(Count=300)])).out


@pytest.mark.slow
def test_pictures_of_both_sides_and_the_mat_and_none_is_lost(cli, fleet_file):
    file = fleet_file([bare(Class="A/B", Count=2), bare(Class="a b")])
    assert cli("print", file, "--images").status == 0
    names = {f"{hull}-{side}.png" for hull in ("A-B-1", "A-B-2", "a-b-1_2") for side in ("front", "back")}
    assert {path.name for path in Path("output/images").iterdir()} == names | {"mat-1.png", "mat-2.png"}
    assert cli("print", file, "--images", "--ink-saving").status == 0
    picture = Image.open(path := Path("output/images/A-B-1-front.png"))
    assert picture.size == (225, 225) and len(picture.getcolors(99_999)) > 2
    picture.rotate(90).save(path)
    assert "--force" in cli("print", file, "--images").err


def test_house_rules_are_on_the_roster(fleet_file, tmp_path):
    club = write_scenario(tmp_path / "club.toml", {"house_rules": "No dice towers."})
    roster = documents.roster(tcs.check(fleet_file([bare()]), scenario=club), Livery(), Style())
    assert "No dice towers." in renderer.html(roster, standalone=False)


def test_tracks_that_no_row_can_hold_go_on_in_a_second_band(fleet_file):
    spares = ", ".join(["computer 3", "power plant 30"] * 20)
    verdict = tcs.check(fleet_file([bare(Tons=500_000, Spares=spares)]))
    page = renderer.html(documents.records(verdict, Livery(), Style()), standalone=False)
    assert page.count("Skiff 1") > 1 and page.count("Spares") == 40
