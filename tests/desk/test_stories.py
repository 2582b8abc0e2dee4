"""Three people use the desk in a real browser."""

import re
import zipfile
from pathlib import Path

from openpyxl import load_workbook
from playwright.sync_api import expect

import tcs
from tests.desk.support import download, press
from tests.event.support import write_entries
from tests.pdfs import counters, needs_pango, opened, texts
from tests.support import SAMPLES, lantern, write_fleet

pytestmark = needs_pango


def test_a_player_fixes_an_illegal_fleet_and_downloads_counters(page, audit, tmp_path):
    ships = lantern(Cairn={"Missile batteries": 12}, Ox={"Robots": 2})
    page.goto("/")
    audit(page)
    page.get_by_label("Drop one workbook or many").set_input_files(
        write_fleet(tmp_path / "mine.xlsx", ships, Name="<b>Mine")
    )
    expect(page.locator(".stamp")).to_have_text("ILLEGAL")
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Mine")
    expect(page.locator(".finding.error").first).to_contain_text("do not divide into 12 batteries")
    page.locator("summary", has_text="Cairn").click()
    audit(page)

    page.locator(".finding", has_text="12 batteries").get_by_role("button").first.click()
    expect(page.locator(".finding.error")).to_have_count(1)
    marked = download(page, page.get_by_role("link", name="With findings marked"), tmp_path)
    book = load_workbook(marked)
    (cell,) = (cell for row in book["Ships"] for cell in row if cell.comment and "robots" in cell.comment.text)
    cell.value = "several"
    book.save(marked)
    page.get_by_label("Drop a corrected workbook").set_input_files(marked)
    expect(page.locator(".finding")).to_contain_text(f'Ships!{cell.coordinate}: Robots "several"')
    audit(page)
    cell.value = None
    book.save(marked)
    page.get_by_label("Drop a corrected workbook").set_input_files(marked)
    expect(page.locator(".stamp")).to_have_text("LEGAL")

    page.get_by_label("Paper").select_option("letter")
    page.get_by_label("Counter size").select_option("1")
    page.get_by_label("Backs").select_option("duplex")
    expect(page.locator("#preview")).to_contain_text("CRIPPLED")
    pages = opened(download(page, page.get_by_role("button", name="Counters", exact=True), tmp_path)).pages
    fleet = tcs.read(marked).fleet
    assert round(pages[0].width) == 612
    assert sum(len(counters(side, 25.4, 25.4)) for side in pages) == 2 * fleet.hulls


def test_a_referee_scores_a_match_and_gets_the_figures_of_tcs_score(page, audit, server, cli, tmp_path):
    def shown():
        expect(page.locator("#saved")).to_have_text("Saved")
        return page.locator(".percent").all_inner_texts()

    def cell(name):
        return page.get_by_label(name, exact=True)

    page.goto("/score")
    audit(page)
    page.get_by_label("Drop fleet A").set_input_files(SAMPLES / "granite.xlsx")
    page.get_by_label("Drop fleet B").set_input_files(SAMPLES / "rapier-damage.xlsx")
    press(page, "Open the match")
    expect(page.locator(".percent")).to_have_text(["0.00%", "10.77%"])

    cell("Tor 1, Status").press("v")
    page.keyboard.press("Enter")
    for _ in ("Power plant", "Fuel", "Jump", "Maneuver"):
        page.keyboard.press("ArrowRight")
    page.keyboard.type("9")
    expect(cell("Tor 2, Maneuver now")).to_have_attribute("aria-invalid", "true")
    expect(page.locator("#fault")).to_contain_text("Its maneuver was built at 2 and cannot be 9 now")
    assert shown() == ["?", "10.77%"]
    audit(page)
    page.keyboard.press("Backspace")
    page.keyboard.type("1")
    cell("Menhir 3, Fuel lost %").click()
    for _ in range(4):
        page.keyboard.press("Shift+ArrowDown")
    page.keyboard.type("100")
    expect(page.locator("[data-hull='Menhir 7'] .fate")).to_have_text("hulk: no fuel")
    before = shown()
    page.reload()
    assert shown() == before

    server.stop()
    cell("Dolmen 2, Armor now").fill("11")
    expect(page.locator("#saved")).to_contain_text("Not saved yet")
    server.start()
    page.reload()
    expect(cell("Dolmen 2, Armor now")).to_have_value("11")
    percents = shown()

    by_hand = load_workbook(SAMPLES / "granite.xlsx")
    sheet = by_hand.create_sheet("Damage")
    sheet.append(["Ship", "Status", "Maneuver", "Fuel lost %", "Armor"])
    for row in (
        ["Tor 1", "vaporized"],
        ["Tor 2", None, 1],
        ["Menhir 3-7", None, None, 100],
        ["Dolmen 2", None, None, None, 11],
    ):
        sheet.append(row)
    by_hand.save(tmp_path / "by-hand.xlsx")
    expected = cli("score", "by-hand.xlsx", SAMPLES / "rapier-damage.xlsx").out
    assert f"Lost: Granite Compact {percents[0]} against Rapier League {percents[1]}." in expected
    expect(page.locator("#working")).to_contain_text(re.search(r"Armor 16 to 11.*", expected)[0])
    books = [download(page, page.get_by_role("link", name=f"Workbook {side}"), tmp_path) for side in "AB"]
    assert cli("score", *books).out == expected
    assert percents[0] in texts(download(page, page.get_by_role("button", name="Result sheet"), tmp_path))[0]

    page.get_by_role("link", name="Odds").click()
    expect(page.locator(".odds").first).to_contain_text("against Estoc")
    audit(page)


def test_an_organiser_runs_a_five_player_event_to_the_end(page, audit, cli, server, tmp_path):
    def tab(name):
        page.get_by_role("navigation", name="Event").get_by_role("link", name=name).click()
        audit(page)

    def told(words):
        expect(page.locator("main > .notice[role]")).to_contain_text(words)

    def table(number):
        (found := page.locator(f"#table-{number}")).locator("summary").click()
        return found

    def file_on_paper(number, a, b, button="File the result"):
        for field, lost in zip((found := table(number)).get_by_label("lost, %").all(), (a, b), strict=True):
            field.fill(lost)
        press(page, button, found)

    page.goto("/scenario")
    audit(page)
    page.get_by_label("Its name").fill("House rules")
    page.get_by_label("The pilot allowance").fill("10")
    press(page, "Save the scenario")
    page.get_by_role("link", name="Event").click()
    audit(page)
    page.get_by_label("Event name").fill("Winter Open")
    page.get_by_label("Scenario").select_option("House-rules.toml")
    page.get_by_label("Top cut").fill("2")
    press(page, "Create the event")
    entries = write_entries(tmp_path / "entries", ["Red", "Green", "=Blue", "Заря", "<i>Gold"])
    page.get_by_label("Drop the players' workbooks").set_input_files(sorted(entries.iterdir()))
    press(page, "Enter")
    expect(page.locator("#next")).to_contain_text("Get a corrected fleet from <i>Gold")
    audit(page)
    page.get_by_label("Waiver for <i>Gold").click()
    page.get_by_label("Reason").fill("Two pilots over")
    page.get_by_label("Penalty").fill("lots")
    press(page, "Let it play")
    told('The penalty "lots"')
    expect(page.get_by_label("Reason")).to_have_value("Two pilots over")
    audit(page)
    page.get_by_label("Penalty").fill("1.5")
    press(page, "Let it play")
    tab("Paper")
    press(page, "Lay out the kits and count the pages")
    expect(page.locator("h3")).to_contain_text("15 pages for 5 kits")
    with zipfile.ZipFile(download(page, page.get_by_role("link", name="Download the kits"), tmp_path)) as kits:
        assert "kits/all-counters.pdf" in kits.namelist()

    with page.context.expect_page() as coming:
        page.get_by_role("link", name="Projector display").click()
    display = coming.value
    tab("Rounds")
    press(page, "Pair round 1")
    press(page, "Swap them")
    told("Swapped")
    audit(page)
    press(page, "Publish round 1")
    expect(display.get_by_role("timer")).to_contain_text(re.compile(r"3:5\d:\d\d"))
    audit(display)
    assert "Secretclass" not in display.content()

    press(page, "Enter damage in the grid", table(1))
    page.get_by_label("Secretclass 1, Status").first.press("a")
    press(page, "File this result")
    told(re.compile(r"Round 1, table 1: .* wins \(lost"))
    with zipfile.ZipFile(download(page, page.get_by_role("link", name="A folder for each player"), tmp_path)) as pack:
        books = [Path(pack.extract(name, tmp_path)) for name in pack.namelist() if re.search(r"table-2.*xlsx", name)]
    audit(page)
    for path in books:
        (book := load_workbook(path))["Hits"].append([1, "Secretclass 2", "Critical: power plant"])
        book.save(path)
    page.get_by_label("Drop the returned damage workbooks").set_input_files(books)
    press(page, "File them")
    told("Round 1, table 2")
    for number in (2, 3):
        press(page, f"Pair round {number}")
        press(page, f"Publish round {number}")
        file_on_paper(1, "10", "20")
        (second := table(2)).get_by_label("How it ended").select_option("concession-1")
        press(page, "File the result", second)
        told("wins by concession")
    file_on_paper(1, "30", "20", "Correct the result")
    told("This corrects")
    press(page, "Pair round 4")
    press(page, "Publish round 4")
    file_on_paper(1, "5", "25")
    expect(page.locator("#next")).to_contain_text("The event is over")

    tab("Standings")
    ranked = cli("event", "standings", next(server.folder.glob("*.tcs")), "--json").json["standings"]
    assert page.locator(".standings td.name b").all_inner_texts() == [standing["entrant"] for standing in ranked]
    expect(display.locator("main")).to_contain_text("Final standings")
    tab("Settings")
    tab("Log")
    tab("Paper")
    press(page, "Reveal the lists")
    report = " ".join(texts(download(page, page.get_by_role("link", name="Report"), tmp_path)))
    assert f"{ranked[0]['entrant']} wins" in report and "Secretclass" in report


def test_the_grid_undoes_clears_and_shares_a_match_with_another_tab(page, audit):
    def values(label, tab=page):
        expect(tab.locator("#saved")).to_have_text("Saved")
        return [tab.get_by_label(f"Eurisko {n}, {label}", exact=True).first.input_value() for n in (1, 2, 3)]

    page.goto("/score")
    for side in "AB":
        page.get_by_label(f"Drop fleet {side}").set_input_files(SAMPLES / "eurisko.xlsx")
    press(page, "Open the match")
    audit(page)
    (other := page.context.new_page()).goto(page.url)
    other.get_by_label("Eurisko 2, Crew lost").first.fill("4")
    assert values("Crew lost", other) == ["", "4", ""]
    page.get_by_label("Eurisko 1, Armor now").first.click()
    page.keyboard.type("9\n8\n", delay=100)
    assert (values("Armor now"), values("Crew lost")) == (["9", "8", ""], ["", "4", ""])
    for key in ("ArrowUp", "ArrowUp", "Shift+ArrowDown", "Shift+ArrowDown", "Delete"):
        page.keyboard.press(key)
    assert values("Armor now") == [""] * 3
    page.keyboard.press("Control+z")
    assert values("Armor now") == ["9", "8", ""]
    page.keyboard.press("F2")
    page.keyboard.type("v")
    expect(page.locator("[data-grid='1'] [data-hull='Garter 1'] .fate")).to_have_text("vaporized")
