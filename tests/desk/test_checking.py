"""Checking and scenarios at the desk, in a real browser."""

import re
import subprocess
import sys

from openpyxl import load_workbook
from openpyxl.comments import Comment
from playwright.sync_api import expect

import tcs
from tests.desk.support import another_tab, download, follow, press, told
from tests.support import CASES, SAMPLES, bare, write_fleet, write_scenario


def check(page, *files):
    page.goto("/")
    page.get_by_label("Drop one workbook or many").set_input_files(files)


def stamp(page):
    return expect(page.locator(".stamp"))


def make_scenario(page, name, **fields):
    page.goto("/scenario")
    page.get_by_label("Its name").fill(name)
    for label, text in fields.items():
        page.get_by_label(f"({label})").fill(text)
    press(page, "Save the scenario")


def test_the_mistakes_sample_reaches_legal_by_the_buttons(page):
    page.goto("/")
    press(page, "Mistakes")
    stamp(page).to_have_text("ILLEGAL")
    for _ in range(25):
        if page.locator(".stamp").inner_text() == "LEGAL":
            break
        assert not re.search(r"Ships!", " ".join(page.locator(".finding button").all_inner_texts()))
        with page.expect_navigation():
            page.locator(".finding.error button").first.click()
    stamp(page).to_have_text("LEGAL")


def test_every_lettered_drive_of_eurisko_has_a_button(page):
    page.goto("/")
    page.get_by_label("Scenario").select_option("1982")
    press(page, "Eurisko")
    stamp(page).to_have_text("ILLEGAL")
    findings = page.locator(".finding", has_text="drive-limit").all()
    assert findings and all(finding.get_by_role("button").count() for finding in findings)


def test_an_entry_reopens_under_its_scenario_and_back_agrees_with_the_verdict(page, tmp_path, audit):
    make_scenario(page, "Tight", pilots="1")
    page.get_by_label("Drop one workbook or many").set_input_files(write_fleet(tmp_path / "f.xlsx", [bare()]))
    stamp(page).to_have_text("ILLEGAL")
    page.goto("/")
    expect(page.get_by_text("ILLEGAL under Tight")).to_be_visible()
    audit(page)
    follow(page, "f.xlsx")
    stamp(page).to_have_text("ILLEGAL")
    page.get_by_label("Scenario").first.select_option("1982")
    stamp(page).to_have_text("LEGAL")
    page.go_back()
    stamp(page).to_have_text("ILLEGAL")
    expect(page.get_by_label("Scenario").first).to_have_value("Tight-rules.toml")


def test_a_cures_button_is_refused_once_the_scenario_has_changed(page, tmp_path):
    make_scenario(page, "Tight", pilots="6")
    page.get_by_label("Drop one workbook or many").set_input_files(write_fleet(tmp_path / "f.xlsx", [bare(Count=9)]))
    stamp(page).to_have_text("ILLEGAL")
    other = another_tab(page)
    other.goto("/scenario?scenario=Tight-rules.toml")
    other.get_by_label("(pilots)").fill("2")
    press(other, "Save the scenario")
    told(other, "Saved")
    page.locator(".finding.error button").first.click()
    told(page, "The page was out of date")


def test_start_from_gives_that_presets_rules(page, server):
    page.goto("/scenario")
    page.get_by_label("Its name").fill("Old style")
    page.locator("#start-from").select_option("1981")
    expect(page.get_by_label("(tech_level)")).to_have_value("12")
    press(page, "Save the scenario")
    told(page, "Saved the scenario Old style")
    assert tcs.check(SAMPLES / "eurisko.xlsx", scenario=server.folder / "scenarios" / "Old-style-rules.toml").legal


def test_long_names_do_not_collide_and_a_doubtful_budget_is_asked_about(page):
    names = [f"The Grand Winter Invitational of the Spinward Marches, {year}" for year in (1, 2)]
    for name, pilots in zip(names, "12", strict=True):
        make_scenario(page, name, pilots=pilots)
        told(page, "Saved")
    assert page.get_by_label("Scenario").locator("option").all_inner_texts()[-2:] == [
        f"{name} (yours)" for name in reversed(names)
    ]
    make_scenario(page, "Half", budget_mcr="500.000")
    told(page, "could mean 500000 or 500")


def test_a_scenario_is_found_by_its_name_or_file_and_can_be_replaced_renamed_and_deleted(page, tmp_path):
    def is_judged_by_it(named, pilots):
        check(page, write_fleet(tmp_path / "f.xlsx", [bare()], Scenario=named))
        expect(page.locator("main")).to_contain_text(f"2 of {pilots}")

    rules = write_scenario(tmp_path / "winter.toml", {"name": "Club", "pilots": 1})
    check(page, write_fleet(tmp_path / "f.xlsx", [bare()], Scenario="winter.toml"), rules)
    stamp(page).to_have_text("ILLEGAL")
    is_judged_by_it("club", 1)
    page.goto("/scenario")
    page.get_by_label("Replace one with the same name").last.check()
    page.get_by_label("Drop a scenario file").set_input_files(write_scenario(rules, {"name": "Club", "pilots": 7}))
    told(page, "Saved")
    page.goto("/scenario?scenario=Club-rules.toml")
    page.get_by_label("New name").fill("League")
    press(page, "Rename")
    for named in ("League", "Club", "winter"):
        is_judged_by_it(named, 7)
    page.goto("/scenario?scenario=Club-rules.toml")
    press(page, "Delete")
    check(page, tmp_path / "f.xlsx")
    expect(page.locator(".finding")).to_contain_text("neither in the workbook nor with it")


def test_drops_add_to_a_table_that_earlier_leads_back_to(page, tmp_path, audit):
    books = [write_fleet(tmp_path / f"f{n}.xlsx", [bare(Count=n)], Player=f"P{n}") for n in range(1, 16)]
    check(page, *books[:14])
    expect(page.locator("h2").first).to_have_text("14 workbooks")
    page.get_by_label("Drop one workbook or many").set_input_files(books[14])
    expect(page.locator("h2").first).to_have_text("15 workbooks")
    follow(page, "f1.xlsx")
    page.get_by_label("Delete this one when").check()
    page.get_by_label("Drop a corrected workbook").set_input_files(write_fleet(tmp_path / "new.xlsx", [bare()]))
    expect(page.get_by_role("heading", level=1)).to_have_text("new")
    follow(page, "Earlier")
    audit(page)
    expect(page.locator("#workbooks tr")).to_have_count(15)
    follow(page, "15 workbooks")
    expect(page.locator("td.name a").first).to_have_text("new.xlsx")


def test_usp_text_is_pasted_or_dropped_and_its_guesses_are_shown(page, tmp_path, audit):
    page.goto("/")
    page.get_by_text("Or paste ships as USP text").click()
    page.get_by_label("USP blocks").fill((CASES / "usp-text.txt").read_text(encoding="utf-8"))
    audit(page)
    press(page, "Import and check")
    expect(page.locator("#guesses li").first).to_be_visible()
    pasted = tcs.read(download(page, page.get_by_role("link", name="This workbook"), tmp_path)).fleet.fingerprint
    check(page, CASES / "usp-text.txt")
    expect(page.locator(".heading")).to_contain_text(pasted)


def test_a_cured_copy_keeps_comments_or_says_what_it_lacks(page, tmp_path):
    book = load_workbook(file := write_fleet(tmp_path / "f.xlsx", [bare(Computer="1")], Name="F"))
    book["Ships"]["B2"].comment = Comment("mine", "me")
    book.save(file)
    check(page, file)
    page.locator(".finding.error button").first.click()
    told(page, "Changed, in a copy: Skiff: Computer to")
    expect(page.locator("#lacks")).to_have_count(0)
    copy = download(page, page.get_by_role("link", name="This workbook"), tmp_path)
    assert load_workbook(copy)["Ships"]["B2"].comment.text == "mine" and tcs.check(copy).legal
    book["Ships"].merge_cells("B8:C8")
    book.save(file)
    check(page, file)
    page.locator(".finding.error button").first.click()
    expect(page.locator("#lacks")).to_contain_text("without any formulas, comments")


def test_the_paper_size_is_remembered(page):
    page.goto("/")
    press(page, "Billion")
    with page.expect_response(re.compile("paper=letter")):
        page.get_by_label("Paper").select_option("letter")
    follow(page, "Scenario")
    expect(page.get_by_label("Paper")).to_have_value("letter")


def test_two_desks_on_one_computer_keep_their_forms(page, server, tmp_path):
    command = [sys.executable, "-m", "tcs", "serve", "--no-browser", "--port", "0", "--folder", tmp_path / "second"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as second:
        try:
            page.goto("/")
            assert page.context.request.get(second.stdout.readline().split()[-1]).ok
            press(page, "Billion")
            stamp(page).to_have_text("LEGAL")
        finally:
            second.kill()
