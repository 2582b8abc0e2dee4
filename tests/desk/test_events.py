"""An event's forms, in a real browser."""

import zipfile

import pytest
from playwright.sync_api import expect

from tcs.event import event_file
from tests.desk.support import another_tab, download, follow, press, told
from tests.event.support import write_entries
from tests.pdfs import needs_pango, texts
from tests.support import bare, write_fleet

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


@pytest.fixture
def event(page, server, cli, tmp_path):
    """Run a command on an event of A, B, C and D, which the page has open. With none, give the event."""
    server.folder.mkdir(exist_ok=True)

    def command(*words):
        if not words:
            return event_file.load(server.folder / "e.tcs")
        ran = cli("event", words[0], server.folder / "e.tcs", *words[1:])
        assert ran.status == 0, ran.err
        return ran

    command("new", "--name", "Cup", "--seed", 1)
    command("enter", write_entries(tmp_path / "in", "ABCD"))
    page.goto("/events")
    follow(page, "Cup")
    return command


def start_round(event, page):
    event("pair")
    event("publish", "--no-paper")
    follow(page, "Rounds")


def table(page, number):
    found = page.locator(f"#table-{number}")
    if found.get_attribute("open") is None:
        found.locator("summary").click()
    return found


def type_result(page, number, *lost):
    for field, figure in zip(table(page, number).get_by_label("lost, %").all(), lost, strict=True):
        field.fill(figure)


def returned(event, tmp_path, number):
    """Damage workbooks for a table, without stamps. The first has lost a hull."""
    names = [entrant.name for entrant in event().round().at_table(number).entrants]
    damage = ([{"Ship": "Secretclass 1", "Status": "abandoned"}], [{"Ship": "Secretclass 1", "Jump": 2}])
    return [
        write_fleet(tmp_path / f"{name}.xlsx", [bare(Class="Secretclass", Count=2 + "ABCD".index(name))], rows)
        for name, rows in zip(names, damage, strict=True)
    ]


def test_a_page_left_open_changes_nothing(event, page):
    press(page, "Pair round 1")
    told(page, "Paired")
    event("publish", "--no-paper")
    press(page, "Discard the draft")
    told(page, "The page was out of date")
    type_result(page, 1, "10", "20")
    expect(page.locator("#table-1 summary")).to_contain_text("Typed below, but not filed", use_inner_text=True)
    event("result", 1, "--lost", 7, 3)
    press(page, "File the result", table(page, 1))
    told(page, "The page was out of date")
    assert [field.input_value() for field in table(page, 1).get_by_label("lost, %").all()] == ["7", "3"]
    assert event().round().at_table(1).outcome.lost == (7, 3)


def test_figures_typed_before_another_filing_are_not_shown_as_the_result(event, page):
    start_round(event, page)
    type_result(page, 1, "10", "20")
    type_result(page, 2, "30", "40")
    event("result", 1, "--lost", 7, 3)
    page.reload()
    shown = [[field.input_value() for field in table(page, n).get_by_label("lost, %").all()] for n in (1, 2)]
    assert shown == [["7", "3"], ["30", "40"]]
    expect(page.locator("[data-unfiled]:visible")).to_have_count(1)


def test_drops_add_up_and_an_entry_like_another_is_asked_about(event, page, tmp_path, audit):
    follow(page, "Entries")
    books = [
        write_fleet(tmp_path / "1.xlsx", [bare(Class="Other")], Name="Second", Player="A"),
        write_fleet(tmp_path / "2.xlsx", [bare(Class="Secretclass", Count=3)], Name="Fleet 3", Player="Bea"),
        write_fleet(tmp_path / "3.xlsx", [bare()], Player="Unwanted"),
    ]
    for book in books:
        page.get_by_label("Drop the players' workbooks").set_input_files(book)
    press(page, "Remove 3.xlsx")
    press(page, "Enter")
    expect(page.locator(".question")).to_have_count(2)
    audit(page)
    assert [entrant.fleet for entrant in event().entrants] == [f"Fleet {n}" for n in (2, 3, 4, 5)]
    question = page.locator(".question", has_text="1.xlsx")
    question.get_by_label("Its own name").fill("A junior")
    press(page, "Enter as another player", question)
    press(page, "Replace it, and rename to Bea")
    expect(page.locator(".question")).to_have_count(0)
    assert [entrant.name for entrant in event().entrants] == ["A", "Bea", "C", "D", "A junior"]


def test_rename_remove_drop_and_settings(event, page):
    follow(page, "Entries")
    page.get_by_label("Rename or remove A").click()
    page.get_by_label("New name").fill("Anne")
    press(page, "Rename")
    page.get_by_label("Rename or remove B").click()
    press(page, "Remove from the event")
    press(page, "Drop C")
    press(page, "Drop D")
    press(page, "Bring back D")
    told(page, "D is back")
    assert [(e.name, e.dropped) for e in event().entrants] == [("Anne", False), ("C", True), ("D", False)]
    follow(page, "Settings")
    page.get_by_label("Format").select_option("elimination")
    page.get_by_label("Logo").set_input_files({"name": "logo.svg", "mimeType": "image/svg+xml", "buffer": SVG})
    press(page, "Save the settings")
    told(page, "format to elimination and the logo")
    start_round(event, page)
    page.get_by_label("Starts at").fill("2027-03-06 09:30")
    press(page, "Set the clock")
    told(page, "Sat 09:30")
    type_result(page, 1, "5", "5")
    press(page, "File the result")
    press(page, "D goes on")
    expect(page.locator("#next")).to_contain_text("D wins")
    page.get_by_label("Discard its results").check()
    press(page, "Take back the round")
    told(page, "discarded 1 result")


@needs_pango
def test_a_tables_first_workbook_is_held_and_its_papers_are_apart(event, page, tmp_path):
    start_round(event, page)
    first, second = returned(event, tmp_path, 1)
    for book, words in ((second, "is held until"), (first, f"{second.stem} wins")):
        table(page, 1).get_by_label("Or its two damage workbooks").set_input_files(book)
        press(page, "File the result", table(page, 1))
        told(page, words)
    ledger = download(page, table(page, 1).get_by_role("link", name=f"Ledger for {second.stem}"), tmp_path)
    assert "Jump 3 to 2" in (text := " ".join(texts(ledger))) and "Secretclass 1 abandoned" not in text
    with zipfile.ZipFile(download(page, page.get_by_role("link", name=f"Pack for {first.stem}"), tmp_path)) as pack:
        assert {name.split("/")[2] for name in pack.namelist()} == {f"table-1a-{first.stem}"}
    to_print = texts(download(page, page.get_by_role("link", name="All packs, to print"), tmp_path))
    assert len(to_print) == 8  # records and a score sheet for each of four
    press(page, "Clear the table", table(page, 1))
    told(page, "cleared the result")
    event("result", 2, "--workbooks", *returned(event, tmp_path, 2))
    follow(page, "Paper")
    wall = download(page, page.get_by_role("link", name="Result sheets"), tmp_path)
    assert wall.name == "Cup-results-round-1.pdf" and "Secretclass" not in " ".join(texts(wall))


def test_an_unfiled_grid_is_pointed_out_and_files_only_what_it_showed(event, page):
    start_round(event, page)
    press(page, "Enter damage in the grid", table(page, 2))
    page.get_by_label("Secretclass 1, Status").first.fill("abandoned")
    expect(page.locator("#saved")).to_have_text("Saved")
    paper = another_tab(page)
    paper.get_by_role("link", name="Cup, round 1").click()
    follow(paper, "Paper")
    expect(paper.locator("#unfiled")).to_contain_text("round 1, table 2")
    page.route("**/news?*", lambda route: route.fulfill(status=204))
    event("result", 2, "--lost", 1, 2)
    press(page, "File this result")
    told(page, "The page was out of date")
    press(page, "File as a correction")
    told(page, "This corrects")
    paper.reload()
    expect(paper.locator("#unfiled")).to_have_count(0)


def test_the_display_names_the_final_the_champion_and_any_caveat(event, page, audit):
    event("set", "--rounds", 1, "--cut", 2)
    start_round(event, page)
    for number in (1, 2):
        event("result", number, "--lost", 1, 2)
    start_round(event, page)
    event("result", 1, "--lost", 1, 2)
    champion = event().round().games[0].goes_on.name
    event("result", 1, "--lost", 9, 2, "--round", 1, "--correct")
    follow(page, "Standings")
    expect(page.locator("main")).to_contain_text("should be in the top cut in place of")
    expect(page.locator(".standings tbody tr").first).to_contain_text("Champion")
    page.goto(page.get_by_role("link", name="Projector display").get_attribute("href"))
    audit(page)
    for words in (f"Champion: {champion}", "Round 2, the final", "should be in the top cut"):
        expect(page.locator("main")).to_contain_text(words)
