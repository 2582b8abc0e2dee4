import re
from pathlib import PurePath

import pytest

import tcs
from tcs.fleet.fleet import COLOURS, PATTERNS, Livery
from tcs.paper import documents, renderer
from tcs.paper.counter_faces import pieces
from tcs.paper.counter_sheets import counter_options
from tcs.paper.style import Style
from tcs.workbook import samples
from tests import pdfs
from tests.support import SAMPLES, bare, problems

pytestmark = pdfs.needs_pango
LONG = "Her Imperial Majesty's Worshipful Mammoth"[:40]
SIZES = {"1/2": 12.7, "5/8": 15.875, "3/4": 19.05, "1": 25.4, "17.5mm": 17.5}


@pytest.fixture
def sheet(fleet_file):
    def document(ships, style=None, livery=None, **options):
        verdict = tcs.check(fleet_file(ships, Name="Red Fleet"))
        return documents.counters(verdict, livery or Livery(), style or Style(), counter_options(**options))

    return document


@pytest.mark.parametrize("paper_size", ["a4", "letter"])
@pytest.mark.parametrize("size", [*SIZES, "card"])
def test_counters_are_true_to_size_and_legible(sheet, size, paper_size):
    width, height = (63, 44) if size == "card" else (SIZES[size],) * 2
    pdf = pdfs.opened(sheet([bare(Count=3), bare(Class=LONG, Role="tug")], Style(paper_size), size=size))
    (page,) = pdf.pages
    found = pdfs.counters(page, width, height)
    assert (round(page.width * pdfs.MM), len(found)) == ({"a4": 210, "letter": 216}[paper_size], 4)
    for counter in found:
        assert (counter.width, counter.height) == pytest.approx((width, height), abs=0.02)
        assert counter.margin > 0.5
    assert pdfs.smallest_type(pdf) >= 5
    whole = LONG.replace(" ", "")
    name = found[3].text.replace("'sH", "'s")  # a card has the class's letter beside the lines of its name
    assert whole in name or f"HI-Bis{whole}" in pdfs.texts(pdf.stream.getvalue())[0].replace(" ", "")
    assert "SAFEAREA" in found[3].text
    assert pdf.doc.catalog["ViewerPreferences"]["PrintScaling"].name == "None"


def test_every_hull_and_every_set_of_tanks_is_there_once():
    verdict = samples.read("eurisko").verdict()
    pdf = pdfs.opened(documents.counters(verdict, Livery("ZZ"), Style(), counter_options(has_tanks=True)))
    printed = [counter.text for page in pdf.pages for counter in pdfs.counters(page, 19.05, 19.05)]
    titles = [
        re.search(r"(Garter|Cisor|Queller|Eurisko|Wasp|Bee)T?\d+?(?=[mlepg]|\d,\d{3}t)", text)[0] for text in printed
    ]
    ships = verdict.fleet.ships
    expected = [f"{ship.name}{n}" for ship in ships for n in range(1, ship.count + 1)]
    expected += [f"{ship.name}T{n}" for ship in ships if ship.design.drop_tanks for n in range(1, ship.count + 1)]
    assert (sorted(titles), len(titles)) == (sorted(expected), 96 + 86)


@pytest.mark.parametrize(("paper_size", "offset"), [("a4", (0, 0)), ("letter", (1.5, -0.7))])
def test_each_back_lies_behind_its_front_on_a_part_filled_row_too(sheet, paper_size, offset):
    style = Style(paper_size)
    pdf = pdfs.opened(sheet([bare(Count=13)], style, back_face="full", offset="{},{}".format(*offset)))
    fronts, backs = ({c.text: c for c in pdfs.counters(page, 19.05, 19.05)} for page in pdf.pages)
    assert len(fronts) == len(backs) == 13
    for text, front in fronts.items():
        behind = style.width - front.x - front.width + offset[0], front.y + offset[1]
        assert (backs[text].x, backs[text].y) == pytest.approx(behind, abs=0.02)


def test_a_fold_over_back_shares_an_edge_with_its_front(sheet):
    (page,) = pdfs.opened(sheet([bare(Count=2)], backs="fold")).pages
    found = pdfs.counters(page, 19.05, 19.05)
    fronts = [counter for counter in found if "Skiff" in counter.text]
    assert len(fronts) == 2
    for front in fronts:
        (back,) = (c for c in found if (c.x, c.y + c.height) == pytest.approx((front.x, front.y), abs=0.02))
        assert "CRIPPLED"[::-1] in back.text


def test_cutting_marks_lie_on_every_cut_and_outside_the_bleed(sheet):
    (page,) = pdfs.opened(sheet([bare(Count=12)])).pages
    found = pdfs.counters(page, 19.05, 19.05)
    top, bottom = min(c.y for c in found), max(c.y + c.height for c in found)
    marks = [[line[key] * pdfs.MM for key in ("x0", "top", "bottom")] for line in page.lines if not line["width"]]
    for cut in {edge for c in found for edge in (c.x, c.x + c.width)}:
        on_it = [(start, end) for x, start, end in marks if abs(x - cut) < 0.02]
        assert any(top - 6 < end < top - 1.5 for _, end in on_it)
        assert any(bottom + 1.5 < start < bottom + 6 for start, _ in on_it)
    assert any(abs(line["width"] * pdfs.MM - 80) < 0.02 for line in page.lines)


@pytest.mark.parametrize(("face", "shown"), [("contact", {"RF"}), ("outline", {"RFA1SizeA"})])
def test_hidden_backs_do_not_tell_ships_from_decoys(sheet, face, shown):
    fronts, backs = pdfs.opened(sheet([bare(Count=2), bare(Class="Gig")], back_face=face, decoys=2)).pages
    assert sum("Decoy" in counter.text for counter in pdfs.counters(fronts, 19.05, 19.05)) == 2
    assert {counter.text for counter in pdfs.counters(backs, 19.05, 19.05)} == shown


def test_every_colour_and_pattern_looks_different(sheet):
    pages = {renderer.html(sheet([bare()], livery=Livery("AB", c, "solid")), standalone=False) for c in COLOURS}
    pages |= {renderer.html(sheet([bare()], livery=Livery("AB", "blue", p)), standalone=False) for p in PATTERNS}
    assert len(pages) == 23


def test_ink_saving_leaves_out_the_solid_colour(sheet):
    (page,) = pdfs.opened(sheet([bare(Count=2)], Style(ink_saving=True))).pages
    solid = [
        box for box in page.rects if box["fill"] and box["height"] * pdfs.MM > 12 and min(box["non_stroking_color"]) < 1
    ]
    assert (solid, "Skiff 2" in page.extract_text()) == ([], True)


@pytest.mark.parametrize("options", [{"size": "8mm"}, {"offset": "9,0"}, {"decoys": 1, "back_face": "full"}])
def test_options_that_cannot_work_are_refused(options):
    assert len(problems(counter_options, **options)) == 1


@pytest.mark.needs("chromium")
def test_without_pango_a_browser_makes_the_pdf_at_the_same_size(sheet, monkeypatch):
    document = sheet([bare(Count=11)], back_face="full")
    with monkeypatch.context() as without_pango:
        without_pango.setattr("tcs.paper.renderer._weasyprint", lambda: None)
        file = renderer.rendered(renderer.File(PurePath("counters.pdf"), document))
    assert (file.path.name, file.pages, file.warning) == ("counters.pdf", 2, None)
    printed = pdfs.opened(file.data)
    for theirs, ours in zip(printed.pages, pdfs.opened(document).pages, strict=True):
        found, expected = (sorted(pdfs.counters(side, 19.05, 19.05)) for side in (theirs, ours))
        assert [counter.text for counter in found] == [counter.text for counter in expected]
        assert [n for c in found for n in c[:4]] == pytest.approx([n for c in expected for n in c[:4]], abs=0.1)


def test_groups_can_be_added_and_tanks_left_out_and_a_silhouette_shows_size():
    verdict = tcs.check(SAMPLES / "granite.xlsx")
    (text, *rest) = pdfs.texts(documents.counters(verdict, Livery(), Style(), counter_options(groups=2)))
    text = " ".join([text, *rest])
    assert ("Menhir B" in text, "Menhir C" in text, "Menhir T1" in text) == (True, False, False)
    rapier = tcs.check(SAMPLES / "rapier.xlsx")
    names = {ship.name: ship.name for ship in rapier.fleet.ships}
    scales = {
        piece.front.title: piece.front.art_scale for piece in pieces(rapier, names, "full", 0, 0, with_tanks=True)
    }
    assert scales["Bodkin 1"] < scales["Poniard 1"] < scales["Estoc 1"] < scales["Scabbard 1"] <= 1
