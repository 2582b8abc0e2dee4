import zipfile

from playwright.sync_api import expect

from tests.desk.support import download, follow, press


def test_a_fight_sharpens_on_its_page_and_can_be_stopped(page, audit, tmp_path):
    page.goto("/")
    follow(page, "Fight")
    audit(page)
    page.get_by_label("Your fleet, from the list").select_option("billion")
    page.get_by_label("The opponent, from the list").select_option("billion")
    page.get_by_label("The opponent's orders").select_option("plain")
    page.get_by_label("Battles").fill("1000000")
    press(page, "Fight")
    expect(page.locator("h1")).to_contain_text("(A) wins", timeout=600_000)  # the engine may have to be compiled
    first = page.get_by_text("battles from seed").inner_text()
    expect(page.get_by_text("battles from seed")).not_to_have_text(first)
    press(page, "Stop, and keep what there is")
    expect(page.get_by_text("It was stopped early.")).to_be_visible()
    expect(page.locator("svg.chart")).to_have_count(2)
    audit(page)
    saved = download(page, page.get_by_role("link", name="The first battle"), tmp_path)
    with zipfile.ZipFile(saved) as archive:
        assert archive.namelist() == ["a.xlsx", "b.xlsx", "story.txt"]
