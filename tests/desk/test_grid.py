"""The damage grid, in a real browser."""

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

import tcs
from tests.desk.support import another_tab, download, follow, press, told
from tests.support import bare, write_fleet

SHIPS = [bare(Class="Ant", Count=20), bare(Class="Bee", Count=3, Armor_added=2)]
PASTE = """text => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def open_match(page, a, b):
    page.goto("/score")
    page.get_by_label("Drop fleet A").set_input_files(a)
    page.get_by_label("Drop fleet B").set_input_files(b)
    press(page, "Open the match")
    expect(page.locator("#saved")).to_have_text("Saved")
    return page


@pytest.fixture
def grid(page, tmp_path):
    book = write_fleet(tmp_path / "same.xlsx", SHIPS, Name="Hive")
    return open_match(page, book, book)


def cell(page, name):
    return page.locator("[data-grid]:not([hidden])").get_by_label(name, exact=True)


def filled(page):
    expect(page.locator("#saved")).to_have_text("Saved")
    return page.evaluate(
        "Object.fromEntries([...document.querySelectorAll('td > input')].filter(i => i.value)"
        ".map(i => [i.ariaLabel, i.value]))"
    )


def where(page):
    return page.evaluate("document.activeElement.ariaLabel")


def test_a_called_result_and_a_stray_word_are_marked(grid):
    for name, text in (("Power plant now", "Power-1"), ("Computer now", "Computer-2"), ("Status", "no")):
        cell(grid, f"Ant 1, {name}").click()
        grid.keyboard.type(f"{text}\n")
        expect(cell(grid, f"Ant 1, {name}")).to_have_attribute("aria-invalid", "true")
        expect(cell(grid, f"Ant 1, {name}")).to_have_value(text)
    grid.keyboard.type("n\n")
    assert filled(grid)["Ant 2, Status"] == "no life support"


def test_typing_reaches_ticked_hulls_of_every_class(grid):
    for hull in ("Ant 2", "Bee 3"):
        cell(grid, hull).check()
    cell(grid, "Ant 2, Maneuver now").click()
    grid.keyboard.type("1")
    cell(grid, "Bee 3, Armor now").click()
    grid.keyboard.type("1")
    assert filled(grid) == {"Ant 2, Maneuver now": "1", "Bee 3, Maneuver now": "1", "Bee 3, Armor now": "1"}
    expect(grid.locator("#fault")).to_contain_text("Armor was not set for 1 ticked")


def test_a_pasted_block_goes_by_place_or_by_its_names_and_undoes_as_one(grid):
    cell(grid, "Ant 19, Fuel lost %").click()
    grid.evaluate(PASTE, "1\t2\r\n\t\r\n3\t\r\n")
    assert filled(grid) == {"Ant 19, Fuel lost %": "1", "Ant 19, Jump now": "2", "Bee 1, Fuel lost %": "3"}
    grid.keyboard.press("Control+Z")  # as with Caps Lock on
    assert filled(grid) == {}
    grid.evaluate(PASTE, "Ship\tJump now\tArmor\nBee 2\t1\t0\nant 4\t2\t\n")
    by_names = {"Ant 4, Jump now": "2", "Bee 2, Jump now": "1", "Bee 2, Armor now": "0"}
    assert filled(grid) == by_names
    cell(grid, "Bee 3, Status").click()
    grid.evaluate(PASTE, "a\nv")
    expect(grid.locator("#fault")).to_contain_text('Nothing was pasted: "v" has no hull')
    assert filled(grid) == by_names


def test_it_has_a_spreadsheets_keys(grid):
    cell(grid, "Ant 1, Jump now").click()
    grid.keyboard.type("2\n1")
    grid.keyboard.press("Escape")
    assert filled(grid) == {"Ant 1, Jump now": "2"}
    grid.keyboard.press("Control+z")
    assert filled(grid) == {}
    grid.keyboard.press("Control+y")
    assert filled(grid) == {"Ant 1, Jump now": "2"}
    places = []
    for key in ("PageDown", "Control+ArrowDown", "Control+ArrowDown", "Control+ArrowLeft", "F2", "F2", "Control+Home"):
        grid.keyboard.press(key)
        places.append(where(grid))
    assert places == [
        *(f"{hull}, Jump now" for hull in ("Ant 16", "Ant 20", "Bee 1")),
        *(f"{hull}, Status" for hull in ("Bee 1", "Ant 1", "Bee 1", "Ant 1")),
    ]


def test_an_idle_page_follows_another(grid):
    other = another_tab(grid)
    cell(other, "Bee 1, Status").fill("a")
    other.get_by_label("How it ended").select_option(label="Hive (B) conceded")
    grid.bring_to_front()
    expect(grid.locator("#headline")).to_have_text("Hive (A) wins by concession")
    assert list(filled(grid)) == ["Bee 1, Status"]


def test_two_tabs_lose_nothing_while_the_desk_is_down(grid, server):
    other, url = another_tab(grid), grid.url
    server.stop()
    for tab, name in ((grid, "Ant 1, Jump now"), (other, "Ant 2, Jump now")):
        cell(tab, name).fill("1")
        expect(tab.locator("#saved")).to_contain_text("Not saved yet")
    fresh = grid.context.new_page()
    grid.close()
    other.close()
    server.start()
    fresh.goto(url)
    assert filled(fresh) == {"Ant 1, Jump now": "1", "Ant 2, Jump now": "1"}


def test_downloads_keep_a_concession_and_the_players_notes_and_are_named_for_the_match(page, tmp_path):
    a = write_fleet(tmp_path / "a.xlsx", SHIPS, [{"Ship": "Ant 2", "Jump": 1, "Notes": "rammed"}], Name="Red")
    open_match(page, a, write_fleet(tmp_path / "b.xlsx", SHIPS, Name="Blue"))
    page.get_by_label("How it ended").select_option(label="Blue conceded")
    books = [download(page, page.get_by_role("link", name=f"Workbook {side}"), tmp_path) for side in "AB"]
    assert [book.name for book in books] == ["Red-v-Blue-damage-a.xlsx", "Red-v-Blue-damage-b.xlsx"]
    assert (tcs.score(*books).winner, tcs.score(*books).outcome) == ("Red", "concession")
    rows = {row[0]: row for row in load_workbook(books[0])["Damage"].values}
    assert rows["Ant 2"][rows["Ship"].index("Notes")] == "rammed"
    expect(open_match(page, *books).locator("#headline")).to_have_text("Red wins by concession")


def test_a_workbook_with_an_impossible_cell_opens_with_it_marked_and_ok_overrules_the_log(page, tmp_path):
    hits = [{"Ship": "Ant 3", "Result": "Critical: ship vaporized"}]
    a = write_fleet(tmp_path / "a.xlsx", SHIPS, [{"Ship": "Bee 2", "Armor": 9}], hits)
    open_match(page, a, write_fleet(tmp_path / "b.xlsx", SHIPS))
    expect(cell(page, "Bee 2, Armor now")).to_have_attribute("aria-invalid", "true")
    cell(page, "Bee 2, Armor now").fill("")
    expect(page.locator("[data-hull='Ant 3'] .fate").first).to_have_text("vaporized")
    cell(page, "Ant 3, Status").fill("ok")
    expect(page.locator("#headline")).to_have_text("Draw")


def test_a_match_is_renamed_given_another_workbook_and_deleted(grid, tmp_path, audit):
    cell(grid, "Ant 1, Jump now").fill("1")
    filled(grid)
    grid.get_by_text("Replace a fleet's workbook").click()
    grid.get_by_label("in place of A").set_input_files(write_fleet(tmp_path / "new.xlsx", SHIPS[:1], Name="Nest"))
    told(grid, "Fleet A is now new.xlsx")
    assert filled(grid) == {"Ant 1, Jump now": "1"}
    follow(grid, "Earlier")
    audit(grid)
    grid.get_by_label("New name for Nest against Hive").fill("The final")
    press(grid, "Rename Nest against Hive")
    press(grid, "Delete new.xlsx")
    follow(grid, "The final")
    assert filled(grid) == {"Ant 1, Jump now": "1"}
    follow(grid, "Earlier")
    press(grid, "Delete The final")
    expect(grid.locator("#matches")).to_have_text("None yet.")


def test_the_odds_of_one_pair_of_classes(grid):
    follow(grid, "Odds")
    expect(grid.locator(".odds .target")).to_have_count(8)
    grid.get_by_label("Class of Hive (A)").select_option("Bee")
    expect(grid.locator(".odds .target")).to_have_count(4)
    grid.get_by_label("Class of Hive (B)").select_option("Ant")
    expect(grid.locator(".odds .target b:first-child")).to_have_text(["against Ant", "against Bee"])


def test_a_line_fills_many_hulls_and_undoes_as_one(grid):
    line = grid.locator("#line")
    line.fill("ant 1-3, 5 hulk"), line.press("Enter")
    expect(line).to_have_value("")
    line.fill("Bee 2 jump 0, fuel lost 7"), line.press("Enter")
    expect(line).to_have_value("")
    hulks = {f"Ant {number}, Status": "hulk" for number in (1, 2, 3, 5)}
    assert filled(grid) == hulks | {"Bee 2, Jump now": "0", "Bee 2, Fuel lost %": "7"}
    grid.keyboard.press("Control+z")
    line.fill("Ant 1-999 hulk"), line.press("Enter")
    expect(grid.locator("#fault")).to_contain_text("is not in the fleet")
    assert filled(grid) == hulks
