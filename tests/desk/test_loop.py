"""From losing to improving, as a player would."""

import re
import time

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tcs.desk import drafts
from tcs.desk.designer import Judged
from tcs.workbook import samples
from tests.desk.support import Client, follow, forms_on, press, told, upload, words
from tests.support import bare, write_sheets


def finished(client, url):
    while "data-running" in (shown := client.get(url)).text:
        time.sleep(0.1)
    return shown


def submit(client, shown, ending, **fields):
    form = next(each for each in forms_on(shown) if each.action.partition("?")[0].endswith(ending))
    return client.post(form.action, **form.fields | fields)


def test_a_loss_names_its_cause_and_offers_changes_and_new_orders(page, audit, fleet_file, rules):
    page.goto("/fight")
    game = rules(name="Tiny", extends="billion", budget_mcr=3_000, pilots=12, turn_limit=10)
    page.locator("[name=file_a]").set_input_files([fleet_file([bare(Count=2)], Name="Mine", Scenario="Tiny"), game])
    page.locator("[name=file_b]").set_input_files([fleet_file([bare(Count=4, Laser_count=3)], Scenario="Tiny"), game])
    page.get_by_label("Seed").fill("1")
    press(page, "See or change my orders first")
    audit(page)
    page.get_by_label("Withdraw, Skiff").select_option("never")
    press(page, "Fight with these orders")
    expect(page.locator("#changes")).to_contain_text(re.compile(r"help most against \w+\."), timeout=240_000)
    expect(page.locator("[data-running]")).to_have_count(0)
    expect(page.locator("main")).to_contain_text("The cause in the design:")
    audit(page)
    before = page.locator("h1").inner_text()
    change = page.locator("#changes button").first.inner_text()
    promised = re.search(r"It then wins (.*?\))", page.locator("#changes").inner_text())[1]
    page.locator("#changes button").first.click()
    expect(page.get_by_role("link", name="Change orders and fight again")).to_be_visible(timeout=120_000)
    assert page.locator("h1").inner_text() != before and promised in page.locator("h1").inner_text()
    expect(page.locator(".heading")).to_contain_text(change)
    follow(page, "Change orders and fight again")
    expect(page.get_by_label("Withdraw, Skiff")).to_have_value("never")
    press(page, "Keep them in a new design")
    page.get_by_label("Class", exact=True).fill("Cutter")
    follow(page, "Orders")
    expect(page.get_by_label("Withdraw, Cutter")).to_have_value("never")
    page.get_by_label("Fire, Cutter").select_option("spread")
    press(page, "Save these orders")
    told(page, "Saved the orders")
    follow(page, "Fight")
    expect(page.get_by_label("Your fleet, from the list")).to_contain_text("Design: Mine")
    follow(page, "Optimise")
    page.get_by_label("Your fleet, from the list").select_option("granite")
    page.get_by_label("64 Menhir").check()
    audit(page)
    follow(page, "Study")
    audit(page)


@pytest.mark.parametrize(
    ("carries", "now"),
    [
        ("4 Pike, 2 Pikeman", "4 Bill, 2 Pikeman"),
        ("2 Long Pike; 3 x pikes", "2 Long Pike; 3 x Bill"),
        ("Pike x2", "Bill x2"),
    ],
)
def test_berths_follow_a_new_name(carries, now):
    assert drafts.renamed(carries, "Pike", "Bill") == now


@pytest.mark.parametrize(
    ("counts", "deleted", "carries"),
    [(("8", "8"), "3", "2 Gig, 4 Pike"), (("0", "8"), "3", "2 Gig, 4 Pike"), (("8", "0"), "1", "2 Gig, 4 Pike copy")],
)
def test_a_deleted_class_leaves_no_berth_behind(counts, deleted, carries):
    cells = {"fleet": {}, "1": {"Class": "Pike", "Count": "8"}, "2": {"Class": "Ark", "Carries": "2 Gig, 4 Pike"}}
    (draft := drafts.Draft(cells, last_place=2)).copy("1")
    for place, count in zip("31", counts[::-1], strict=True):
        draft.type_in(place, "Count", count)
    draft.delete(deleted)
    assert draft.cells["2"]["Carries"] == carries
    draft.delete("1" if deleted == "3" else "3")
    assert draft.cells["2"]["Carries"] == "2 Gig"
    draft.undo()
    assert draft.cells["2"]["Carries"] == carries


def test_the_designer_shows_a_fault_in_the_orders_and_undoes_saved_ones(client):
    url, desk = client.post("/design", a="granite").request.path, client.app.extensions["desk"]
    key = url.rpartition("/")[2]
    before = (draft := drafts.load(desk, key)).orders
    draft.change({drafts.ORDERS: [("1", {"Ships": " 3", "Withdraw": "never"})]})
    drafts.save(desk, key, draft)
    assert "Orders:" not in words(client.get(url))
    client.type(url, ["1", "Count", "2"])
    assert re.search(r'Orders: .* Press "Orders"', words(client.get(url)))
    submit(client, submit(client, client.get(url), "do/undo"), "do/undo")
    assert (drafts.load(desk, key).orders, "Granite" in words(client.get("/design"))) == (before, True)


def test_a_tug_fits_the_budget_and_the_billion_game_has_threats(client):
    url = client.post("/design", blank="", scenario="billion").request.path
    submit(client, client.get(url), "do/add", kind="Tug")
    desk = client.app.extensions["desk"]
    judged = Judged(desk, drafts.load(desk, url.rpartition("/")[2]))
    assert judged.ship("2").price < 250
    assert [each.name for each in samples.threats(judged.scenario)] == ["Dart", "Pebble", "Ember"]
    assert not samples.threats(judged.scenario.changed({"budget_mcr": 50_000}))


def test_a_button_of_the_designer_keeps_the_keyboards_focus(page):
    page.goto("/design")
    press(page, "Start from blank")
    for name, then in (("Add a tanker", "Add a tanker"), ("Undo", "Redo")):
        with page.expect_navigation():
            page.get_by_role("button", name=name).first.press("Enter")
        expect(page.locator(":focus")).to_have_text(then)


def test_a_lock_holds_for_whichever_file_is_chosen(client, fleet_file):
    other = upload(fleet_file([bare(Class="Loose")], Scenario="billion"))
    refused = client.post("/optimise", "/optimise", file_a=other, lock="Keeper", tries="1")
    assert 'no class "Keeper" to lock' in words(refused)
    own = upload(fleet_file([bare(Class="Keeper")], Scenario="billion"))
    shown = client.post("/optimise", file_a=own, lock=["Keeper", "Gone"], show_locks="")
    assert 'value="Keeper" checked' in shown.text and "no class Gone, so its lock is gone" in words(shown)


def test_a_copy_and_a_new_name_carry_berths_and_orders():
    cells = {"fleet": {}, "1": {"Class": "Pike", "Count": "8"}, "2": {"Class": "Ark", "Carries": "4 Pike"}}
    draft = drafts.Draft(cells, [("1", {"Ships": "", "Fire": "spread"})], last_place=2)
    for name in ("", "A", "Ark", "Arky"):
        draft.type_in("1", "Class", name)
    assert draft.cells["2"]["Carries"] == "4 Arky"
    draft.undo()
    assert (draft.cells["1"]["Class"], draft.cells["2"]["Carries"]) == ("Pike", "4 Pike")
    copy = draft.copy("1")
    draft.type_in(copy, "Count", "8")
    assert draft.cells["2"]["Carries"] == "4 Pike, 4 Pike copy"
    draft.type_in("1", "Count", "0")
    assert (draft.cells["2"]["Carries"], draft.orders[1]) == ("4 Pike copy", (copy, {"Ships": "", "Fire": "spread"}))


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ({"Drop tanks": "auto"}, "Tug"),
        ({"Configuration": "8", "Scoops": ""}, "Tanker"),
        ({"Jump": "", "Scoops": ""}, "Tender"),
    ],
)
def test_the_first_cure_adds_the_class_that_is_lacking(client, cells, kind):
    url = client.post("/design", blank="").request.path
    armed = {"Missile mount": "triple turret", "Missile count": "30", "Missile batteries": "3"}
    client.type(url, *(["1", label, text] for label, text in (armed | cells).items()))
    findings = (shown := client.get(url)).text.partition('id="findings"')[2]
    assert re.search(r"<button[^>]*>([^<]*)", findings)[1] == f"Add a {kind.lower()}" and "Role to tug" not in findings
    shown = submit(client, shown, "do/add", kind=kind)
    if kind == "Tender":
        shown = submit(client, shown, "do/add", kind="Tanker")
    assert re.search(r'class="stamp[^"]*">(\w+)', shown.text)[1] == "LEGAL"


def test_no_cure_says_that_an_auto_hull_will_overflow(client):
    url = client.post("/design", blank="").request.path
    cells = {"Missile mount": "triple turret", "Missile count": "30", "Missile batteries": "3", "Computer": "1"}
    client.type(url, *(["1", label, text] for label, text in cells.items()))
    assert "Fit computer 2bis. Warship" in words(client.get(url))


def test_a_search_goes_on_after_a_restart_and_a_study_gives_threats(
    client, fleet_file, rules, hasty_plans, monkeypatch
):
    monkeypatch.setattr("tcs.support.long_work.WORTH_PROCESSES", 10**9)
    game = rules(name="Tiny", extends="billion", budget_mcr=3_000, pilots=12, turn_limit=6)
    enemy = [upload(fleet_file([bare(Count=4)], Scenario="Tiny")), upload(game)]
    url, desk = client.post("/optimise", file_b=enemy, minutes="30").request.path, client.app.extensions["desk"]
    while "The best wins" not in desk.jobs.get(key := url.rpartition("/")[2]).doing:
        time.sleep(0.1)
    desk.jobs.stop_all()
    again = Client(desk.folder)
    assert "unfinished" in words(again.get("/optimise")) and "data-running" in again.get(url).text
    assert "Stopping" in words(shown := again.post(f"/job/{key}/stop", url)) or "Found:" in words(shown)
    assert "It was stopped early" in words(finished(again, url))
    study = again.post("/study", scenario="Tiny-rules.toml", tries="30", **{"rule 5": "on"}).request.path
    assert "What the change does" in words(finished(again, study))
    assert f"study:{study.rpartition('/')[2]}" in again.get("/fight").text
    assert again.get(f"{study}/download?what=fleets").data.startswith(b"PK")


@pytest.mark.parametrize(("url", "mistake"), [("/study", {"changes": "turnlimit=4"}), ("/optimise", {"tries": "0"})])
def test_a_refused_form_still_has_the_fleets_that_were_dropped(client, fleet_file, url, mistake):
    files = [upload(fleet_file([bare(Count=count)])) for count in (1, 2)]
    form = {"/study": "study", "/optimise": "search"}[url]
    shown = client.post(url, url, form=form, file_b=files, **mistake)
    assert 'role="alert"' in shown.text and re.search(r"<option[^>]* selected>fleet1.xlsx, fleet2.xlsx<", shown.text)


def test_orders_that_lose_the_battle_can_be_left_to_the_captain(client, fleet_file, rules, hasty_plans):
    game = rules(name="Tiny", extends="billion", budget_mcr=3_000, pilots=12, turn_limit=10)
    mine, theirs = (fleet_file([bare(Count=count)], Scenario="Tiny") for count in (5, 2))
    write_sheets(orders := mine.with_name("orders.xlsx"), {"Orders": [["Ships", "Fire"], ["Fleet", "hold"]]})
    files = {"file_a": [upload(mine), upload(game)], "file_b": [upload(theirs), upload(game)]}
    url = client.post("/fight", **files, orders_file_a=upload(orders), seed="1").request.path
    shown = finished(client, url)
    assert "Leave every order to the captain It then wins" in words(shown)
    assert "Its orders are a cause" in words(shown) and "too few batteries" not in words(shown)


def test_an_offer_shows_every_cell_and_repairs_nothing(client, fleet_file, rules, hasty_plans):
    game = rules(name="Tiny", extends="billion", budget_mcr=3_000, pilots=12, turn_limit=10)
    mine, theirs = (fleet_file([bare(Count=n, Laser_count=n - 1)], Scenario="Tiny") for n in (2, 4))

    def fought(own):
        files = {"file_a": [upload(own), upload(game)], "file_b": [upload(theirs), upload(game)]}
        return finished(client, client.post("/fight", **files, seed="1").request.path)

    assert re.search(r"help most .* Class Field Was Now Skiff Count 2 \d", words(fought(mine)))
    book = load_workbook(mine)
    for row in (["Ship", "Status"], ["Skiff 1", "vaporized"]):
        (book["Damage"] if "Damage" in book else book.create_sheet("Damage")).append(row)
    book.save(mine)
    assert "would also undo the fleet's damage" in words(shown := fought(mine)) and "/change" not in shown.text


def test_a_refused_form_asks_again_for_a_file_that_it_cannot_keep(client, fleet_file):
    orders = upload(path := fleet_file([bare()]))
    shown = client.post("/fight", "/fight", form="fight", a="rapier", orders_file_a=orders, seed="x")
    assert f"Choose {path.name} again too." in words(shown)
