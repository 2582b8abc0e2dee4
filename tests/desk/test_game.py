"""Whole games at the desk."""

import re
from io import BytesIO
from zipfile import ZipFile

from playwright.sync_api import expect

from tcs.desk import desk_games
from tcs.game import game_file
from tests import pdfs
from tests.desk.support import another_tab, download, follow, forms_on, press, told, upload, words
from tests.event.support import write_entries
from tests.game.support import game_of, unplanned


def start(page, *ticks):
    page.goto("/")
    follow(page, "Play")
    page.get_by_label("Fleet A, from the list").select_option("granite")
    page.get_by_label("Fleet B, from the list").select_option("rapier")
    page.get_by_label("Seed").fill("3")
    for tick in ticks:
        page.get_by_label(tick).check()
    press(page, "Start the game")


def result_sheet(page, folder):
    return pdfs.texts(download(page, page.get_by_role("button", name="Result sheet"), folder))[0]


def call(page, on, text):
    page.get_by_label(f"Hits on {on}").fill(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")


@pdfs.needs_pango
def test_a_game_against_the_computer(page, server, audit, tmp_path):
    start(page, "The computer plays B", "Hide enemy hulls")
    expect(page.get_by_label("Rapier League", exact=True)).to_contain_text("96 Contact")
    stale = another_tab(page)
    press(page, "Play turn 1")
    press(stale, "Play turn 1")
    told(stale, "out of date")
    follow(page, "Orders for Granite Compact")
    audit(page)
    expect(page.get_by_label("Target, Menhir")).to_contain_text("Estoc: nuclear missile 7 hits on 9+ long")
    page.get_by_label("Target, Menhir").select_option("Estoc")
    page.get_by_label("Position, Sledge").select_option("reserve")
    page.get_by_label("In line at once, Sledge").fill("2")
    press(page, "Give these orders")
    expect(page.get_by_role("alert")).to_contain_text('Sledge: Hulls with Position "reserve" are not in the line')
    page.get_by_label("In line at once, Sledge").fill("")
    press(page, "Give these orders")
    server.stop()
    server.start()
    page.reload()
    press(page, "Play turn 2")
    page.get_by_text("Each volley of turn 2").click()
    expect(page.get_by_text(re.compile("Menhir .* at Estoc")).first).to_be_visible()
    audit(page)
    follow(page, "Orders for Granite Compact")
    expect(page.get_by_label("Target, Menhir")).to_have_value("Estoc")
    follow(page, "Leave them as they were")
    while not page.locator("h1").inner_text().startswith("Over"):
        with page.expect_navigation():
            page.get_by_role("button", name="Play turn").click()
    sheet = result_sheet(page, tmp_path)
    assert page.locator("#leader").inner_text() in sheet
    assert all(percent in sheet for percent in page.locator(".percent").all_inner_texts())


@pdfs.needs_pango
def test_a_game_with_typed_results(page, audit, tmp_path):
    start(page, "We throw our own dice")
    press(page, "Form up for turn 1")
    call(page, "Granite", "Menhir 3, Weapon-1 x2, Fuel-1")
    with page.expect_navigation():
        page.get_by_label("Weapon-1 on").select_option("sand")
    expect(page.locator(".called").first).to_contain_text("Weapon-1 on missile")
    call(page, "Rapier", "Estoc 31, Fuel-1")
    told(page, "which has 30 hulls")
    expect(page.get_by_label("Hits on Rapier")).to_have_value("Estoc 31, Fuel-1")
    call(page, "Rapier", "Estoc 1-3, Critical: vaporized")
    page.get_by_label("Line 2").fill("Estoc 1-30, Critical: vaporized")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    audit(page)
    press(page, "End turn 1")
    press(page, "Form up for turn 2")
    press(page, "Short range")
    expect(page.get_by_text("Range is short")).to_be_visible()
    for hulls in ("Sabre 1-14", "Poniard 1-22", "Bodkin 1-20"):
        call(page, "Rapier", f"{hulls}, Crew-1")
    press(page, "End turn 2")
    expect(page.locator("#leader")).to_have_text("Granite Compact wins by automatic victory")
    assert "Granite Compact wins by automatic victory" in result_sheet(page, tmp_path)


def test_an_events_table_opens_as_a_game_and_files_itself(client, tmp_path):
    client.post("/events", name="Open", minutes="2 weeks")
    url = client.event_url()
    client.act(url, "enter", files=[upload(file) for file in write_entries(tmp_path / "in", ["Ann", "Bo"]).iterdir()])
    client.act(url, "pair")
    title = re.search(r"Table 1: (\w+ against \w+)", words(client.act(url, "publish")))[1]
    game = client.post(f"{url}/game", round=1, table=1, game=title).request.path
    assert "played out by standing orders" in words(client.post(f"{game}/do/to-end"))
    assert "Refereed by tcs" in words(client.get(f"{url}/rounds"))
    assert "Verified" in words(client.get(f"{game}/verify"))
    for what in ("file", "post", "export", "report&as=text&for=a&dice="):
        assert client.get(f"{game}/download?what={what}").status_code == 200
    assert "hit on" in words(client.get(f"{game}/turn/2?dice="))


def test_own_dice_with_the_usual_slips(page, audit):
    start(page, "We throw our own dice", "Hide enemy hulls")
    press(page, "Form up for turn 1")
    page.get_by_label("Firer").select_option(label="Menhir 1")
    page.get_by_label("Rapier League", exact=True).locator("summary", has_text="Estoc").first.click()
    page.get_by_role("button", name="Is the target").first.click()
    expect(page.locator("#throws")).to_contain_text("10 × nuclear missile 7 9+")
    page.get_by_label("Hits on Rapier").fill("Estoc 2, Fu")
    call(page, "Granite", "Estoc 1, Fuel-1")
    press(page, "Move it to Rapier League")
    expect(page.get_by_label("Line 1")).to_have_value("Estoc 1, Fuel-1")
    expect(page.get_by_label("Hits on Granite")).to_have_value("")
    expect(page.get_by_label("Hits on Rapier")).to_have_value("Estoc 2, Fu")
    expect(page.locator("#throws")).to_contain_text("Menhir 1 at Estoc")
    follow(page, "Which contact is which, for Granite Compact only")
    contact = re.search(r"Sledge 1 is (Contact \d+)", page.inner_text("main"))[1]
    follow(page, "Back to the board")
    call(page, "Granite", f"{contact}, Fuel-1")
    told(page, "Nothing could fire on")
    press(page, "Add it anyway")
    call(page, "Rapier", "Estoc 2, Fuel-2")
    press(page, "End turn 1")
    press(page, "Form up for turn 2")
    call(page, "Rapier", "Estoc 5, Crew-1")
    before = page.locator(".percent").all_inner_texts()
    follow(page, "turn 1")
    page.get_by_label("Line 1").fill("Estoc 1, Critical: vaporized")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    told(page, "Corrected turn 1")
    audit(page)
    follow(page, "Back to the board")
    expect(page.get_by_label("Line 1")).to_have_value("Estoc 5, Crew-1")
    assert page.locator(".percent").all_inner_texts()[1] != before[1]
    page.set_viewport_size({"width": 360, "height": 700})
    audit(page)


def test_the_captains_suggestion_is_for_one_turn_and_no_download_gives_the_computer_away(client, hasty_plans):
    game = client.post("/play", a="granite", b="rapier", computer_b="on", hidden="on", seed=3).request.path
    (form,) = [each for each in forms_on(client.get(f"{game}/orders/a?suggested=")) if each.action.endswith("orders/a")]
    refused = client.post(form.action, **form.fields | {"1:In line at once": "many"})
    assert [each.fields.get("once") for each in forms_on(refused) if each.action == form.action] == ["on"]
    assert "for turn 1." in words(client.post(form.action, **form.fields))
    for what in ("file", "export", "report&for=b&as=text"):
        assert "Rapier League, which the computer plays" in words(client.get(f"{game}/download?what={what}"))
    assert client.get(f"{game}/download?what=file&sure=").data.startswith(b"SQLite")
    assert not any(
        "b-Rapier" in name for name in ZipFile(BytesIO(client.get(f"{game}/download?what=post").data)).namelist()
    )
    assert "Estoc" not in client.get(f"{game}/orders/b").text
    assert "Turn 1 of 30: ready to play" in words(client.get("/play"))


def test_a_round_by_post_at_the_desk(client, tmp_path):
    client.post("/events", name="Open", minutes="2 weeks")
    url = client.event_url()
    client.act(url, "enter", files=[upload(file) for file in write_entries(tmp_path / "in", ["Ann", "Bo"]).iterdir()])
    client.act(url, "pair")
    client.act(url, "publish")

    def form(step):
        return next(each for each in forms_on(client.get(f"{url}/rounds")) if each.action.endswith(f"post/{step}"))

    mail = ZipFile(BytesIO(client.post(form("mail").action, **form("mail").fields).data))
    (name,) = [each for each in mail.namelist() if each.endswith("Ann-table-1-turn-1-orders.xlsx")]
    filed = client.post(form("orders").action, **form("orders").fields, files=[(BytesIO(mail.read(name)), "re.xlsx")])
    assert "Turn 1 of 30: no orders yet from Bo" in words(filed)
    turn = form("turn")
    assert "played turn 1" in words(client.post(turn.action, f"{url}/rounds", **turn.fields))
    assert "out of date" in words(client.post(turn.action, f"{url}/rounds", **turn.fields))
    assert "Turn 2 of 30" in client.get(f"{url}/download/site").text


def enter(page, label, text):
    page.get_by_label(label).first.fill(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def form_up(page, server):
    """A small game with the players' own dice, in which no plans need be made."""
    game_file.create(server.folder / "games" / "a-against-b-1.game", unplanned(game_of(has_own_dice=True)))
    page.goto("/play")
    follow(page, "a against b")
    press(page, "Form up for turn 1")


def test_the_log_is_shown_as_it_is_and_nothing_typed_is_lost(page, server, audit):
    on, edit = "Penny Squadron (A)", page.get_by_label("Your edit of that")
    form_up(page, server)
    call(page, on, "Florin, Weapon-1, Fuel-1")
    stale = another_tab(page)
    with page.expect_navigation():
        page.get_by_label("Weapon-1 on").select_option("sand")
    enter(stale, "Line 1", "Florin, Weapon-1, Fuel-2")
    expect(stale.get_by_label("Weapon-1 on")).to_have_value("sand")
    page.reload()

    enter(page, "Line 1", "Florin, Wepon-9")
    for _ in ("as refused", "after a reload"):
        expect(page.get_by_label("Line 1")).to_have_value("Florin, Weapon-1, Fuel-2")
        expect(edit).to_have_value("Florin, Wepon-9")
        audit(page)
        page.reload()
    press(page, "End turn 1")
    press(page, "Discard the edit")
    page.get_by_label("Line 1").fill("Florin, Weapon-1, Fuel-3")
    expect(page.get_by_text("The log still has: Florin, Weapon-1, Fuel-2")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Line 1")).to_have_value("Florin, Weapon-1, Fuel-2")
    press(page, "Send the edit")
    expect(page.get_by_label("Line 1")).to_have_value("Florin, Weapon-1, Fuel-3")
    expect(edit).to_be_hidden()
    expect(page.locator("#never-sent")).to_be_hidden()

    board = page.url
    server.stop()
    page.get_by_label(f"Hits on {on}").fill("Florin, Critical: jump")
    with page.expect_event("load"):  # of the browser's own error page, which would interrupt a visit begun sooner
        page.keyboard.press("Enter")
    assert page.url != board
    server.start()
    page.goto(board)
    expect(page.get_by_label(f"Hits on {on}")).to_have_value("Florin, Critical: jump")
    press(page, "Add", page.get_by_label(on, exact=True))
    expect(page.locator(".loss")).to_contain_text("Farthing 1-6 stranded (no jump drive and no berth)")
    expect(page.get_by_label(f"Hits on {on}")).to_have_value("")

    page.get_by_label(f"Hits on {on}").fill("Groat 1, Fu")
    press(page, "Take back")
    expect(page.locator("#never-sent")).to_contain_text("Groat 1, Fu")
    press(page, "Let tcs throw this turn")
    told(page, "It is kept")
    expect(page.get_by_text("Florin, Critical: jump")).to_be_visible()
    audit(page)
    press(page, "Take back")
    press(page, "Form up for turn 1")
    expect(page.get_by_label("Weapon-1 on")).to_have_value("sand")
    expect(page.get_by_label(f"Hits on {on}")).to_have_value("Groat 1, Fu")
    page.get_by_label(f"Hits on {on}").fill("")
    press(page, "End turn 1")
    expect(page.locator(".story")).to_contain_text("Florin 1 stranded (jump drive out and no berth)")


def test_orders_that_were_not_given_are_not_left_unasked_or_dropped_as_out_of_date(page, server):
    form_up(page, server)
    press(page, "Take back")
    board = another_tab(page)
    follow(page, "Orders for Penny Squadron (A)")
    page.get_by_label("Position, Groat").select_option("reserve")
    press(board, "Let tcs throw this turn")
    expect(board.locator("h1")).to_contain_text("Turn 2")
    press(page, "Give these orders")
    expect(page.get_by_role("alert")).to_contain_text("out of date")
    expect(page.get_by_label("Position, Groat")).to_have_value("reserve")
    with page.expect_event("dialog") as asked:
        follow(page, "Play")
    assert asked.value.type == "beforeunload"


def test_a_line_that_is_moved_and_then_insisted_on_goes_in(client):
    game = unplanned(game_of("granite", "rapier", "1982"))
    game_file.create(path := client.app.extensions["desk"].folder / "games" / "a-against-b-1.game", game)
    board = f"/game/{desk_games.game_key(path)}"
    client.post(f"{board}/do/own-dice")
    line = {"form": "call-b", "side": "b", "turn": 1, "text": "Sledge 1, Fuel-1"}
    queried = client.post(f"{board}/do/call", board, **line, move="")
    answer = re.search(r'name="sure" value="(\w+)"', queried.text)[1]
    client.post(f"{board}/do/call", board, **line, sure=answer)
    assert [(each.side, each.text) for each in game_file.load(path).open_turn.calls] == [(0, "Sledge 1, Fuel-1")]
