import re

import pytest
from playwright.sync_api import expect

import tcs
from tcs.fleet.usp import usp_block
from tcs.workbook import samples
from tests.desk.support import Client, download, follow, press, upload, words
from tests.support import SAMPLES, bare, write_scenario


def field(page, label):
    return page.get_by_label(label, exact=True)


def test_a_newcomer_designs_a_legal_fleet_from_blank_and_loses_nothing(page, server, audit, tmp_path):
    page.goto("/")
    follow(page, "Design")
    audit(page)
    press(page, "Start from blank")
    expect(page.locator("#findings")).to_contain_text("no offensive weapon")
    field(page, "Fleet's name").fill("=First <fleet>")
    field(page, "Missile mount").select_option("100-ton bay")
    expect(page.locator("#stamp")).to_contain_text("NOT READ")
    expect(field(page, "Missile count")).to_have_attribute("aria-invalid", "true")
    field(page, "Missile count").press_sequentially("12")
    field(page, "Armor added").select_option("9")
    field(page, "Drop tanks").fill("auto")
    expect(page.locator("#findings")).to_contain_text("no class is a tug")
    expect(page.locator("#figures")).to_contain_text("120 of 120")
    press(page, "Add a tug", page.locator("#findings"))
    expect(page.locator("#stamp")).to_contain_text(re.compile(r"^\s*LEGAL.*0 warnings", re.DOTALL))

    page.locator("#classes a").first.click()
    press(page, "Copy this class")
    field(page, "Armor added, beside it").select_option("2")
    expect(page.locator("#figures")).to_contain_text(re.compile("with armor 9.*with armor 2", re.DOTALL))
    expect(page.locator("#threats")).to_contain_text("nuclear missile 9")
    expect(page.locator("#details")).not_to_have_class("stale")
    audit(page)
    press(page, "Undo")
    expect(field(page, "Armor added, beside it")).to_have_value("9")

    server.stop()
    field(page, "Player").fill("Typed in the dark")
    expect(page.locator("#saved")).to_contain_text("kept in this browser")
    address = page.url
    page.goto("about:blank")
    server.start()
    page.goto(address)
    expect(field(page, "Player")).to_have_value("Typed in the dark")

    report = tcs.check(download(page, page.get_by_role("button", name="Workbook"), tmp_path)).as_json()
    assert (report["legal"], report["name"], report["player"]) == (True, "=First <fleet>", "Typed in the dark")
    assert report["classes"][0]["usp"] in page.locator("#figures").inner_text()
    assert download(page, page.get_by_role("button", name="Counters"), tmp_path).read_bytes().startswith(b"%PDF")
    press(page, "Fight the stock threats")
    expect(page.locator("main")).to_contain_text("against the stock threats")


def opened(client, **fields):
    return client.post("/design", **fields).request.path


def workbook(client, url, folder):
    (path := folder / "designed.xlsx").write_bytes(client.post(f"{url}/use/workbook").data)
    return path


@pytest.mark.parametrize("name", [*samples.FLEETS, *samples.EVERY_THREAT])
@pytest.mark.slow
def test_a_sample_comes_back_the_same_with_its_orders(client, tmp_path, name):
    from tcs.battle.contenders import own_orders

    before, after = samples.read(name), tcs.read(workbook(client, opened(client, a=name), tmp_path))
    assert [ship.design for ship in after.fleet.classes] == [ship.design for ship in before.fleet.classes]
    orders = [[row.as_words(entry.fleet) for row in own_orders(entry).rows] for entry in (before, after)]
    assert (orders[0], before.scenario()) == (orders[1], after.scenario())


def test_it_starts_from_usp_text_and_keeps_a_workbooks_autos(client, fleet_file):
    ship = samples.read("granite").fleet.ships[0]
    assert "Guessed: " in words(client.post("/design", usp="\n".join(usp_block(ship))))
    url = opened(client, file_a=upload(fleet_file([bare(Tons="auto")])))
    typed = (["1", "Laser count", "9"], ["1", "Laser batteries", "9"])
    (solved,) = tcs.check(fleet_file([bare(Tons="auto", Laser_count=9)])).as_json()["classes"]
    assert f"{solved['tons']:.0f}, with" in client.type(url, *typed).json["html"]


def test_a_cure_is_one_step_and_a_stale_one_does_nothing(client, fleet_file):
    url = opened(client, file_a=upload(fleet_file([bare(Laser_count=3, Laser_batteries=2)])))
    page = client.get(url)
    assert "Ships!" not in page.text
    assert "Error in Laser batteries of Skiff" in words(page)
    offer = re.search(r'name="offer" value="(\w+)"', page.text)[1]
    assert " LEGAL" in words(client.post(f"{url}/do/cure", url, offer=offer))
    assert "out of date" in words(client.post(f"{url}/do/cure", url, offer=offer))
    assert "ILLEGAL" in words(client.post(f"{url}/do/undo", url))
    assert " LEGAL" in words(client.post(f"{url}/do/redo", url))


def test_typing_on_in_one_field_is_one_step_and_a_deleted_class_comes_back(client):
    url = opened(client, blank="")
    for text in ("L", "La", "Lance"):
        client.type(url, ["1", "Class", text])
    assert "The fleet has no class" in words(client.post(f"{url}/do/delete?class=1", url))
    assert "has been deleted" in client.type(url, ["1", "Tons", "5"]).json["error"]
    assert 'value="Lance"' in client.post(f"{url}/do/undo", url).text
    assert 'value="Warship"' in client.post(f"{url}/do/undo", url).text
    assert [client.type(url, bad).status_code for bad in (["1", "Colour", "x"], ["1", "Tons"], 7)] == [400] * 3


@pytest.mark.usefixtures("hasty_plans")
def test_a_search_runs_at_the_desk_and_its_report_outlasts_a_restart(client, fleet_file, tmp_path):
    own, enemy = (upload(fleet_file([bare(Class=name)], Scenario="billion")) for name in ("Mine", "Theirs"))
    url = client.post("/optimise", file_a=own, file_b=enemy, minutes="1", tries="60", seed="1").request.path
    client.app.extensions["desk"].jobs.get(url.rpartition("/")[2]).wait()
    page = Client(tmp_path / "desk").get(url)
    assert "Legal under billion" in words(page)
    assert "No change" in words(page)
    link = re.search(r'href="([^"]+what=workbook)"', page.text)[1]
    (path := tmp_path / "found.xlsx").write_bytes(client.get(link).data)
    assert tcs.check(path).legal


@pytest.mark.usefixtures("hasty_plans")
def test_a_class_that_is_ticked_is_kept_by_the_search(client, fleet_file, tmp_path):
    own = upload(fleet_file([bare(Class="Keeper", Count=2), bare(Class="Loose")], Scenario="billion"))
    ticks = client.post("/optimise", file_a=own, b="billion", show_locks="")
    assert "2 Keeper" in words(ticks)
    keys = {name: ticks.request.args[name] for name in "ab"}
    url = client.post("/optimise", **keys, lock="Keeper", tries="30", seed="1").request.path
    client.app.extensions["desk"].jobs.get(url.rpartition("/")[2]).wait()
    link = re.search(r'href="([^"]+what=workbook)"', client.get(url).text)[1]
    (path := tmp_path / "found.xlsx").write_bytes(client.get(link).data)
    before, after = client.app.extensions["desk"].workbooks.entry(keys["a"]).fleet, tcs.read(path).fleet
    assert after.fingerprint != before.fingerprint and "kept as it was: Keeper" in words(client.get(url))
    assert (after.by_name["Keeper"].count, after.by_name["Keeper"].cost) == (2, before.by_name["Keeper"].cost)


def test_the_other_games_are_at_the_desk(page, audit, tmp_path):
    page.goto("/")
    follow(page, "Other games")
    audit(page)
    page.locator("input[name=file]").first.set_input_files(SAMPLES / "tradewar.xlsx")
    press(page, "Work out Units")
    expect(page.get_by_role("alert")).to_contain_text('The "Other games" page has a sample')
    press(page, "Try the Units sample")
    expect(page.locator("main")).to_contain_text("0.214468")
    audit(page)
    follow(page, "Other games")
    page.locator("input[name=file]").last.set_input_files(SAMPLES / "tradewar.xlsx")
    press(page, "Work out Tradewar")
    expect(page.locator("main")).to_contain_text("4 at Macene + 3 at Fulacin")
    assert download(page, page.get_by_role("button", name="Papers"), tmp_path).name == "tradewar.zip"
    follow(page, "Optimise")
    audit(page)


def test_an_organisers_blank_opens_under_its_rules(client, cli, tmp_path):
    club = write_scenario(tmp_path / "club.toml", {"name": "Club", "budget_mcr": 5_000})
    cli("new", "blank.xlsx", "--scenario", club)
    club.unlink()
    page = words(client.get(opened(client, file_a=upload(tmp_path / "blank.xlsx"))))
    assert "Example" in page and "MCr5,000" in page
