"""tcs.html, offline and from the disk."""

import pytest
from openpyxl import load_workbook

import tcs
from tcs.support.figures import mcr
from tcs.workbook import samples
from tests import paper
from tests.page import browsers
from tests.support import SAMPLES
from tests.web.conftest import AUDIT
from tests.web.support import Client, upload, words

# marionette_driver uses old modules, and leaves its sockets and logs for the garbage collector.
pytestmark = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning", "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
needs_chromium = pytest.mark.skipif(not browsers.CHROMIUM, reason="chromium is not installed")


def field(name):
    return f'[aria-label="{name}"]'


def test_every_sample_has_the_command_lines_figures_and_the_mistakes_can_be_cured(new_tab, tmp_path):
    tab = new_tab()
    assert "sends nothing" in tab.text() and "need the installed tcs" in tab.text()
    for name in (*samples.FLEETS, *samples.THREATS):
        tab.press("Check")
        tab.drop(SAMPLES / f"{name}.xlsx")
        verdict, shown = tcs.check(SAMPLES / f"{name}.xlsx"), " ".join(tab.text().split())
        assert tab.text(".stamp") == verdict.word
        figures = [verdict.fleet.fingerprint, mcr(verdict.cost_mcr), *(mcr(s.price) for s in verdict.fleet.classes)]
        said = [text for finding in verdict.findings for text in (finding.message, finding.fix)]
        assert [text for text in (*figures, *said) if text not in shown] == []
    tab.press("Check")
    tab.press("Mistakes")
    for _ in range(25):
        if tab.text(".stamp") == "ILLEGAL":
            tab.run("shown('.finding.error button')[0].click();")
            tab.settled()
    tab.reload()
    assert tab.text(".stamp") == "LEGAL" and tcs.check(tab.download("This workbook", tmp_path)).legal

    tab.press("Counters")
    printed = paper.opened(tab.pdf())
    counters = [each for page in printed.pages for each in paper.counters(page, 19.05, 19.05)]
    assert len(counters) > 50 and "Back to the desk" not in printed.pages[0].extract_text()
    assert [size for each in counters for size in each[2:4]] == pytest.approx([19.05] * 2 * len(counters), abs=0.1)
    tab.press("Back to the desk")
    tab.shows(".stamp", "LEGAL")


def test_a_fleet_is_designed_and_a_match_scored_in_two_tabs_and_both_outlast_a_reload(new_tab, tmp_path):
    one, other = new_tab("#/design"), new_tab("#/score")
    one.press("Start from blank")
    other.press("Try the sample battle")
    result = tcs.score(*(SAMPLES / f"{name}.xlsx" for name in samples.BATTLE))
    assert other.text(".percent").split() == list(result.shown_percents)
    for name, text in {"Missile mount": "100-ton bay", "Missile count": "12", "Fleet's name": "=My <fleet>"}.items():
        one.fill(field(name), text)
    other.fill(field("Menhir 9, Status"), "vaporized")
    one.shows("#figures", "120 of 120")
    for tab in (one, other):
        tab.until("document.getElementById('saved').textContent === 'Saved'")
        tab.reload()
    verdict = tcs.check(one.download("Workbook", tmp_path))
    assert (verdict.legal, verdict.fleet.name) == (True, "=My <fleet>")
    assert verdict.as_json()["classes"][0]["usp"] in one.text("#figures")
    after = tcs.score(*(other.download(f"Workbook {side}", tmp_path) for side in "AB"))
    assert other.text(".percent").split() == list(after.shown_percents) != list(result.shown_percents)
    other.press("Result sheet")
    assert after.headline in other.text("#paper")
    other.press("Back to the desk")
    other.press("Odds")
    other.shows("h2", "fires")

    one.press("Earlier")
    desk = Client(tmp_path / "desk")
    loaded = desk.post("/work", "/earlier", file=upload(one.download("Save all my work", tmp_path)))
    assert "1 match and 1 design" in words(loaded) and "=My <fleet>" in words(desk.get("/design"))


@needs_chromium
def test_where_storage_is_refused_it_says_so_first_and_still_works(address, tmp_path):
    with browsers.chromium() as blank_tab:
        tab = blank_tab()
        tab.page.add_init_script("""for (const name of ["indexedDB", "localStorage", "sessionStorage"])
            Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });""")
        tab.page.goto(address)
        assert "not keeping your work" in tab.text() and "Starting" in tab.text()
        tab.start(f"{address}#/design")
        tab.press("Start from blank")
        tab.fill(field("Fleet's name"), "Unkept")
        tab.press("Earlier")
        work = tab.download("Save all my work", tmp_path)
    with browsers.chromium() as blank_tab:
        (tab := blank_tab()).start(f"{address}#/earlier")
        tab.drop(work)
        tab.press("Design")
        assert "Unkept" in tab.text() and "not keeping" not in tab.text()


@needs_chromium
def test_of_two_tabs_that_save_at_once_neither_loses_a_cell(address):
    with browsers.chromium() as blank_tab:
        (one := blank_tab()).start(f"{address}#/score")
        one.press("Try the sample battle")
        (other := blank_tab()).start(one.page.url)
        for number in range(10, 20):
            (one, other)[number % 2].fill(field(f"Menhir {number}, Crew lost"), str(number))
        for tab in (one, other):
            tab.until("document.getElementById('saved').textContent === 'Saved'")
        one.reload()
        typed = [one.page.locator(field(f"Menhir {number}, Crew lost")).input_value() for number in range(10, 20)]
        assert typed == [str(number) for number in range(10, 20)]


@needs_chromium
def test_it_fits_a_phone_has_no_dead_link_and_reads_other_kinds_of_file(address, tmp_path):
    with browsers.chromium(viewport={"width": 390, "height": 740}, has_touch=True) as blank_tab:
        (tab := blank_tab()).start(address)
        steps = ("Check", "Mistakes", "Open it in the designer", "Score", "Try the sample battle", "Odds", "Scenario")
        links = set()
        for step in (*steps, "Earlier", "Design"):
            tab.press(step)
            assert tab.page.evaluate(AUDIT) == [], step
            links |= set(tab.run("return shown('#view a:not(.button)').map((link) => link.hash);"))
        for link in sorted(links):
            tab.run(f"location.hash = {link!r};")
            tab.page.wait_for_timeout(50)
            tab.settled()
            assert "did not work" not in tab.text(), link

        (text := tmp_path / "ships.csv").write_bytes(
            "Class;Étoile\nCount;1\nTech level;13\nTons;1000\nConfiguration;4\n".encode("cp1252")
        )
        (junk := tmp_path / "fleet.xlsb").write_bytes(b"PK\x03\x04 not a zip")
        for file, expected in ((text, "Étoile"), (junk, "save it as an Excel workbook")):
            tab.press("Check")
            tab.drop(file)
            assert expected in tab.text()
        tab.page.go_back()
        tab.shows("h1", "Check a fleet")
        tab.page.reload()  # after which downloads are real ones
        with tab.page.expect_download() as coming:
            tab.page.get_by_label("Scenario").select_option("billion")
            tab.page.get_by_role("link", name="Download a blank workbook").click()
        coming.value.save_as(blank := tmp_path / "blank.xlsx")
        assert load_workbook(blank)["Fleet"]["B3"].value == "billion" and "#/blank" not in tab.page.url
