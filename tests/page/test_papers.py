"""Print-ready HTML, as browsers print it."""

from collections import Counter
from pathlib import PurePath

import pytest

import tcs
from tcs.fleet.fleet import Livery
from tcs.paper import browser_pdf, documents, renderer
from tcs.paper.counter_sheets import counter_options
from tcs.paper.style import Style
from tests import pdfs
from tests.desk.support import Client
from tests.page import browsers
from tests.support import bare

pytestmark = browsers.OLD_DRIVER


@pytest.fixture
def fleets(fleet_file):
    illegal = tcs.check(fleet_file([bare(Count=40, Jump=1), bare(Class="Gig")], Name="Red Fleet"))
    legal = tcs.check(fleet_file([bare(Class="Yawl")], Name="Blue Fleet"))
    assert (illegal.legal, legal.legal) == (False, True)
    return illegal, legal


def printed(tab, folder, *papers):
    """The papers as one file, printed."""
    files = [renderer.File(PurePath("paper.html"), renderer.html(each).encode("utf-8")) for each in papers]
    (path := folder / f"{len(list(folder.iterdir()))}.html").write_bytes(renderer.bound(path, files, "").data)
    tab.visit(path.as_uri())
    return tab.pdf(papers[0].style.paper)


def letters(pdf):
    return ["".join(text.split()) for text in pdfs.texts(pdf)]


def longest_line_of_numbers(pdf):
    """From its first character to its last, in mm."""
    lines = {}
    for char in pdfs.opened(pdf).pages[1].chars:
        if "Mono" in char["fontname"] and char["text"].strip():
            lines.setdefault(round(char["top"]), []).append(char["x0"] * pdfs.MM)
    return max(max(line) - min(line) for line in lines.values())


@pdfs.needs_pango
def test_counters_are_true_to_size_and_every_page_of_a_record_has_its_foot(blank_tab, fleets, tmp_path):
    tab, (illegal, legal) = blank_tab(), fleets
    for style, size in ((Style("a4"), 19.05), (Style("letter"), 25.4)):
        options = counter_options(f"{size}mm", back_face="full", groups=10)
        sheet = documents.counters(illegal, Livery(), style, options)
        pages = pdfs.opened(printed(tab, tmp_path, sheet)).pages
        assert len(pages) == len(sheet.context["pages"])
        assert all("80mm" in page.extract_text().replace(" ", "") for page in pages)
        found = [pdfs.counters(page, size, size) for page in pages]
        sides = [length for side in found for each in side for length in (each.width, each.height)]
        assert sides == pytest.approx([size] * 51 * 4, abs=0.05)
        fronts = sorted((round(each.y), each.x) for each in found[0])
        backs = sorted((round(each.y), style.width - each.x - size) for each in found[1])
        assert [n for place in backs for n in place] == pytest.approx([n for place in fronts for n in place], abs=0.3)

    red, blue = (documents.records(verdict, Livery(), Style("letter")) for verdict in (illegal, legal))
    pdf, expected = printed(tab, tmp_path, red, blue), renderer.pdf(red)[0]
    *reds, last = letters(pdf)
    assert 1 < len(reds) == len(letters(expected))
    for number, text in enumerate(reds, 1):
        assert f"RedFleet·{illegal.fleet.fingerprint}" in text and "Fuellost" in text
        assert f"ILLEGALFLEETPage{number}of{len(reds)}" in text
    assert "BlueFleet·" in last and "Yawl1" in last and "Page1of1" in last and "ILLEGAL" not in last
    assert longest_line_of_numbers(pdf) == pytest.approx(longest_line_of_numbers(expected), abs=0.3)


@pytest.mark.skipif(not browsers.CHROMIUM, reason="chromium is not installed")
@pytest.mark.slow
def test_cutting_a_paper_into_pages_loses_no_word_and_strands_no_title(fleets, tmp_path):
    (illegal, _), words = fleets, "return document.body.innerText.split(/\\s+/).filter(Boolean);"
    mat, *papers = documents.table_aids(illegal.scenario, Style("letter"))
    papers += [make(illegal, Livery(), Style()) for make in (documents.roster, documents.pack, documents.designs)]
    with browsers.chromium() as blank_tab:
        tab = blank_tab()
        for document in papers:
            tab.visit("about:blank")
            tab.page.set_content(renderer.html(document).replace(browser_pdf.script(), ""))
            before = Counter(tab.run(words))
            tab.page.set_content(renderer.html(document))
            pages = tab.until("shown('.cut-page').length")
            assert before - Counter(tab.run(words)) == Counter()
            assert tab.run("return shown('.cut-body :is(h2, h3, thead):last-child').length;") == 0
            assert len(pdfs.opened(tab.pdf()).pages) == pages == (document.pages or pages)
        tab.page.set_content(renderer.html(mat))
        assert len(pdfs.opened(tab.pdf()).pages) == mat.pages


@pytest.mark.skipif(not browsers.CHROMIUM, reason="chromium is not installed")
def test_the_browser_that_stands_in_for_pango_runs_the_papers_script(fleets):
    page = renderer.html(documents.roster(fleets[0], Livery(), Style()))
    (text,) = letters(browser_pdf.print_to_pdf(page, duplex=False)[0])
    assert f"RedFleet·{fleets[0].fleet.fingerprint}ILLEGALFLEETPage1of1" in text


def test_the_desk_lets_a_paper_run_its_script(tmp_path):
    assert browser_pdf.script_permit() in Client(tmp_path / "desk").get("/").headers["Content-Security-Policy"]
