"""tcs.html, offline and from the disk."""

import json
from pathlib import Path

import pytest
from openpyxl import load_workbook

import tcs
from tcs.support.figures import mcr
from tcs.workbook import samples
from tests import pdfs
from tests.desk.conftest import AUDIT
from tests.desk.support import Client, upload, words
from tests.page import browsers
from tests.support import SAMPLES

pytestmark = browsers.OLD_DRIVER
needs_chromium = pytest.mark.skipif(not browsers.CHROMIUM, reason="chromium is not installed")
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 18_5 like Mac OS X) AppleWebKit/605.1.15 Version/18.5 Mobile Safari/604.1"


def field(name):
    return f'[aria-label="{name}"]'


def test_every_sample_has_the_command_lines_figures_and_the_mistakes_can_be_cured(new_tab, tmp_path):
    tab = new_tab()
    assert "sends nothing" in tab.text() and "need the installed tcs" in tab.text()
    # Every browser runs the same Python, so the threats are checked in only one.
    for name in (*samples.FLEETS, *(samples.THREATS if isinstance(tab, browsers.ChromiumTab) else ())):
        tab.press("Check")
        tab.drop(SAMPLES / f"{name}.xlsx")
        verdict, shown = tcs.check(SAMPLES / f"{name}.xlsx"), " ".join(tab.text().split())
        assert tab.text(".stamp") == verdict.word
        figures = [verdict.fleet.fingerprint, mcr(verdict.cost_mcr), *(mcr(s.price) for s in verdict.fleet.classes)]
        said = [text for finding in verdict.findings for text in (finding.message, finding.fix)]
        assert [text for text in (*figures, *said) if text not in shown] == []
    tab.press("Check")
    tab.press("Mistakes")
    tab.press("Records")
    pages = ["".join(text.split()) for text in pdfs.texts(tab.pdf())]
    assert len(pages) == 3
    assert [n for n, text in enumerate(pages, 1) if f"ILLEGALFLEETPage{n}of3" not in text] == []
    tab.press("Back to the desk")
    for _ in range(25):
        if tab.text(".stamp") == "ILLEGAL":
            tab.run("shown('.finding.error button')[0].click();")
            tab.settled()
    tab.reload()
    assert tab.text(".stamp") == "LEGAL" and tcs.check(tab.download("This workbook", tmp_path)).legal

    tab.press("Counters")
    printed = pdfs.opened(tab.pdf())
    counters = [each for page in printed.pages for each in pdfs.counters(page, 19.05, 19.05)]
    assert len(counters) > 50 and "Back to the desk" not in printed.pages[0].extract_text()
    assert [size for each in counters for size in each[2:4]] == pytest.approx([19.05] * 2 * len(counters), abs=0.1)
    tab.press("Back to the desk")
    tab.shows(".stamp", "LEGAL")


def test_a_fleet_is_designed_and_a_match_scored_in_two_tabs_and_both_outlast_a_reload(new_tab, page_file, tmp_path):
    one, other = new_tab("#/design"), new_tab("#/score")
    one.run("""window.timesAsked = 0;
        Object.defineProperty(navigator, "storage", { value: { persist: async () => ++window.timesAsked } });""")
    one.press("Start from blank")
    other.press("Try the sample battle")
    result = tcs.score(*(SAMPLES / f"{name}.xlsx" for name in samples.BATTLE))
    assert other.text(".percent").split() == list(result.shown_percents)
    for name, text in {"Missile mount": "100-ton bay", "Missile count": "12", "Fleet's name": "=My <fleet>"}.items():
        one.fill(field(name), text)
    other.fill(field("Menhir 9, Status"), "vaporized")
    one.shows("#figures", "120 of 120")
    assert one.run("return window.timesAsked;") == 1
    is_the_same_file = one.download("Save a copy of tcs.html", tmp_path).read_bytes() == page_file.read_bytes()
    assert is_the_same_file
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


def test_a_player_with_no_room_keeps_a_record_by_taps_which_outlasts_a_reload(new_tab, tmp_path):
    tab = new_tab()
    tab.drop(SAMPLES / "granite.xlsx")
    for name in (
        "Keep its record by taps",
        "Tor 2",
        "Fuel-3",
        "Weapon-1",
        "Sand",
        "Tor 3",
        "Critical",
        "Critical: vaporized",
    ):
        tab.press(name)
    tab.shows("#picked", "Tor 3: vaporized")
    tab.reload()
    tab.press("Tor 2")
    tab.shows("#picked", "3% of fuel lost; 1 weapon hit")
    assert tcs.score(tab.download("Its workbook", tmp_path)).shown_percents == [tab.text("#percent")]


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


@pytest.mark.skipif(not browsers.WEBKIT, reason="webkit is not installed")
def test_it_starts_and_fits_in_an_iphones_webkit(address, tmp_path):
    with browsers.webkit(tmp_path) as blank_tab:
        (tab := blank_tab((390, 740), IPHONE)).start(address)
        assert tab.run("return [innerWidth, navigator.userAgent];") == [390, IPHONE]
        for step in ("Mistakes", "Open it in the designer", "Score", "Try the sample battle", "Scenario", "Earlier"):
            tab.press(step)
            assert tab.run(f"return ({AUDIT})();") == [], step


@needs_chromium
def test_a_copy_saved_by_the_browser_works_or_says_what_it_lacks(address, page_file, tmp_path):
    def saved(name, text):
        (tmp_path / name).mkdir()
        (tmp_path / name / "tcs.html").write_text(text, encoding="utf-8")
        return (tmp_path / name / "tcs.html").as_uri()

    with browsers.chromium() as blank_tab:
        (tab := blank_tab()).start(address)
        assert "not running" not in tab.text()
        tab.press("Mistakes")
        tab.press("Roster")
        complete = tab.page.content()
        tab.run("document.querySelectorAll('script').forEach((script) => script.remove());")
        without_scripts = tab.page.content()

        tab.visit(saved("complete", complete))
        tab.shows("h1", "Check a fleet")
        assert tab.text("#paper, #print").strip() == ""
        tab.run(tab.on_start)
        is_the_same_file = tab.download("Save a copy of tcs.html", tmp_path).read_bytes() == page_file.read_bytes()
        assert is_the_same_file

        tab.visit(saved("picture", without_scripts))
        assert "tcs is not running here" in tab.text()
        tab.visit(saved("cut-short", page_file.read_text(encoding="utf-8")[:5_000_000]))
        tab.shows("[role=alert]", "is not whole")
        assert "Starting" not in tab.text() and "more recent" not in tab.text()


@needs_chromium
def test_what_release_2_stored_in_the_browser_opens_whole(address, tmp_path):
    """In storage-2.0.json, the unknown heading "Squadron strength" of pikes.csv was answered with Count."""
    stored = json.loads(Path(__file__).with_name("storage-2.0.json").read_bytes())
    (empty := tmp_path / "tcs.html").write_text("<title>Empty</title>", encoding="utf-8")
    with browsers.chromium() as blank_tab:
        (tab := blank_tab()).visit(empty.as_uri())
        tab.page.evaluate(
            """(stored) => new Promise((resolve) => {
              Object.assign(localStorage, stored.localStorage);
              const bytes = (text) => text && Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
              const request = indexedDB.open("tcs", 1);
              request.onupgradeneeded = () => {
                const files = request.result.createObjectStore("files", { keyPath: "name" });
                files.createIndex("save", "save");
                stored.files.forEach((file) => files.put({ ...file, data: bytes(file.data) }));
              };
              request.onsuccess = () => resolve(request.result.close());
            })""",
            stored,
        )
        tab.start(address)

        def follow(page, words):
            tab.press(page)
            tab.page.locator("main a", has_text=words).first.click()
            tab.settled()

        for _ in ("as it was stored", "after whatever opening it has changed"):
            follow("Earlier", "pikes")
            assert tab.text(".stamp") == "LEGAL" and "7 hulls" in tab.text()
            follow("Score", "darts")
            assert tab.page.locator(field("Dart 2, Status")).input_value() == "vaporized"
            assert tab.text(".percent").split() == ["33.33%", "0.00%"]
            follow("Design", "Old Guard")
            assert tab.page.locator(field("Missile count")).input_value() == "12"
            tab.press("Scenario")
            tab.fill("#start-from", "Club-night-rules.toml")
            tab.shows("textarea", "No tugs after midnight.")
            tab.reload()
