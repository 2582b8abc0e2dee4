"""The room, as its pages would call it: the record, the result, a refereed game, and who may do what."""

import io
import json
import logging
import random
import re
import time
import urllib.request
from datetime import timedelta

import pytest
import segno

import tcs
from tcs.desk import fleet_record, jobs, room_app, room_games, taps
from tcs.desk.match import load, save
from tcs.event import event_file, event_games, links, rounds
from tcs.event.event_games import TableGame
from tcs.event.event_model import now
from tcs.event.event_papers import Papers
from tcs.event.exports import exported_files
from tcs.game import referee
from tcs.paper.renderer import rendered
from tcs.support.problems import refuse
from tests.desk.room_support import Hall, link_of, next_round, own_classes, write_event
from tests.desk.support import Client, upload, words
from tests.event.support import report
from tests.support import changed, write_fleet


@pytest.fixture(scope="module")
def seated(tmp_path_factory):
    return write_event(tmp_path_factory.mktemp("room")).read_bytes()


@pytest.fixture
def hall(tmp_path, seated):
    (path := tmp_path / "winter.tcs").write_bytes(seated)
    return Hall(path)


@pytest.fixture
def organiser(hall):
    """The desk that the room belongs to."""
    client = Client(hall.room.desk.folder, hall.path)
    hall.room.desk = client.app.extensions["desk"]
    return client


def look_of(state, hull, ship=0):
    name = list(dict.fromkeys(look["ship"] for look in state["looks"]))[ship]
    return next(look for look in state["looks"] if look["ship"] == name and hull in look["hulls"])


def refereed(hall, table=1):
    """Open a table as a game. Its captains have no plans, so nothing is compiled."""
    with event_file.changing(hall.path) as event:
        key = event_games.open_table(event, event.round(), event.round().at_table(table))
    with (home := TableGame(hall.path, key)).changing() as game:
        game.plans = [[], []]
    return home


def test_a_tap_gives_the_scorers_figure_and_any_tap_can_be_undone_and_put_back(hall, tmp_path):
    ann, ships = hall.phone("Ann"), own_classes("Ann")
    name = ships[0]["Class"]
    first, second = ann.made("Maneuver-1"), ann.made("Fuel-3", [1, 2])
    both = ann.send(first, second).json

    def scored(*results):
        hits = [{"Ship": f"{name} {hulls}", "Turn": 1, "Result": result} for hulls, result in results]
        return tcs.score(write_fleet(tmp_path / "by-hand.xlsx", ships, hits=hits)).shown_percents[0]

    assert both["percent"] == scored(("1", "Maneuver-1"), ("1-2", "Fuel-3")) != scored(("1-2", "Fuel-3"))
    assert "3% of fuel lost" in look_of(both, 2)["words"]
    undo = ann.made(first["id"], kind="undo")
    assert ann.send(undo).json["percent"] == scored(("1-2", "Fuel-3"))
    assert ann.tap(undo["id"], kind="undo")["percent"] == both["percent"]


def test_a_tap_that_is_sent_again_or_from_a_second_device_or_after_a_restart_counts_once(hall):
    tap = hall.phone("Ann").made("Fuel-1")
    for phone in (hall.phone("Ann"), hall.phone("Ann"), Hall(hall.path).phone("Ann")):
        assert phone.send(tap, tap).json["tap_count"] == 1
    assert hall.phone("Bo").state()["tap_count"] == 0


def test_a_hull_in_the_line_spends_its_missiles_each_turn_until_it_leaves(hall):
    ann = hall.phone("Ann")
    ship = next(
        place for place, _ in enumerate(own_classes("Ann")) if "missiles" in look_of(ann.state(), 1, place)["words"]
    )

    def turns_left():
        return int(re.search(r"missiles for (\d+)", look_of(ann.state(), 1, ship)["words"])[1])

    full = turns_left()
    ann.tap("Battle line", ship=ship, kind="position")
    assert turns_left() == full  # this turn's are still there to fire
    for turn in ("2", "2", "3"):  # a second device begins turn 2 as well
        ann.tap(turn, kind="turn")
    assert (ann.state()["turn"], turns_left()) == (3, full - 2)
    ann.tap("Reserve", ship=ship, kind="position")
    ann.tap("4", kind="turn")
    assert turns_left() == full - 2
    assert "A game lasts 30 turns" in str(ann.tap("31", kind="turn")["refused"])


def test_an_impossible_tap_is_refused_by_itself_and_one_that_no_page_sends_is_not_read(hall):
    ann = hall.phone("Ann")
    impossible = ann.made("Weapon-1", system="Repulsor")
    state = ann.send(ann.made("Fuel-1"), impossible, ann.made("Fuel-2")).json
    assert state["tap_count"] == 2 and "has no repulsor" in state["refused"][impossible["id"]]
    for odd in (
        {"hulls": [0]},
        {"hulls": [True]},
        {"ship": "Nope"},
        {"what": "Fuel-9"},
        {"system": "Sand"},
        {"id": 7},
        {"x": 1},
    ):
        assert ann.send(ann.made("Fuel-1") | odd).status_code == 400
    assert ann.send(*(ann.made("Fuel-1") for _ in range(fleet_record.MOST_AT_ONCE + 1))).status_code == 413
    assert ann.state()["tap_count"] == 2


@pytest.mark.parametrize("seed", range(4))
def test_any_record_reads_back_from_its_workbook_with_the_same_damage(hall, tmp_path, seed):
    ann, dice, ships, made = hall.phone("Ann"), random.Random(seed), own_classes("Ann"), []
    for turn in range(2, 14):
        for _ in range(6):
            ship = dice.randrange(len(ships))
            hulls = dice.sample(range(1, ships[ship]["Count"] + 1), min(2, ships[ship]["Count"]))
            what = dice.choice([each for each in taps.results() if each not in ("Critical: vaporized", "Abandoned")])
            system = dice.choice(["", "Missile", "Sand"]) if what.startswith("Weapon") else ""
            made.append(ann.made(what, hulls, ship, system=system))
        made.append(ann.made(dice.choice(["Battle line", "Battle line", "Safe area"]), hulls, ship, "position"))
        made += [ann.made(dice.choice(made)["id"], kind="undo"), ann.made(str(turn), kind="turn")]
        ann.send(*made[-9:])
    match = load(hall.room.desk, ann.table[:16])
    (path := tmp_path / "record.xlsx").write_bytes(match.workbook(0))
    tapped, read = match.grids[0].side(), tcs.score(path).sides[0]
    assert read.ledger.lost == tapped.ledger.lost > 0 and read.log_notes == tapped.log_notes
    assert {hull: vars(its) for hull, its in read.damage.items()} == {h: vars(its) for h, its in tapped.damage.items()}


def test_two_confirmations_of_the_same_figures_file_them_and_a_change_withdraws_them(hall):
    ann, bo = hall.phone("Ann"), hall.phone("Bo")
    ann.tap("Fuel-3")
    seen_by_bo = bo.field("/result", "figures")
    assert ann.confirm().status_code == ann.confirm(seen_by_bo).status_code == 200
    assert "Ann has confirmed them" in words(bo.get("/result")) and hall.table().outcome is None

    ann.tap("Weapon-1", system="Sand")
    assert "figures have changed" in bo.confirm(seen_by_bo).json["error"]
    assert "Ann has not confirmed" in words(bo.get("/result"))
    bo.confirm()
    assert hall.table().outcome is None
    ann.confirm()
    assert hall.table().headline == "Bo wins" and hall.table().percents[0] == ann.state()["percent"]
    assert "both players confirmed" in event_file.load(hall.path).log[-1].text

    bo.tap("Critical: vaporized")  # it was waiting on a second device
    assert hall.table().headline == "Bo wins" and "do not come to that" in words(ann.get("/result"))
    ann.confirm()
    bo.confirm()
    assert hall.table().headline == "Ann wins"


def test_only_a_losers_word_gives_an_ending(hall):
    ann, bo = hall.phone("Ann"), hall.phone("Bo")
    ann.tap("Fuel-3")
    bo.tap("concession", kind="ending")
    assert "Ann wins by concession" in words(ann.get("/result"))
    ann.tap("automatic", kind="ending")
    assert "Both of you have said that you lost" in words(ann.get("/result"))
    assert ann.confirm("any").status_code == 409
    ann.tap("", kind="ending")
    ann.confirm()
    bo.confirm()
    assert hall.table().headline == "Ann wins by concession"


def test_a_dispute_reaches_the_organiser_who_overrules_and_the_players_cannot_undo_that(hall, organiser):
    ann, bo, url = hall.phone("Ann"), hall.phone("Bo"), organiser.event_url()
    ann.tap("Fuel-3")
    ann.confirm()
    bo.post("/result/dispute", why="<b>She left out a hit</b>")
    assert "Disputed: table 1" in words(organiser.get(f"{url}/standings"))
    assert 'Needs you. Bo disputes it: "<b>She left out a hit</b>"' in words(organiser.get(f"{url}/room"))
    assert "<b>She" not in ann.get("/result").text

    grid = f"/match/{ann.table[:16]}"
    organiser.type(grid, [1, f"{own_classes('Bo')[0]['Class']} 1", "Status", "vaporized"])
    assert "Ann wins" in words(organiser.post(f"{grid}/file", grid))
    assert "Disputed" not in words(organiser.get(url)) and "Filed by the organiser" in words(bo.get("/result"))
    ann.tap("Critical: vaporized", [1, 2])
    assert bo.confirm("any").status_code == ann.confirm("any").status_code == 409
    assert hall.table().headline == "Ann wins" and "but not filed" in words(organiser.get(url))


def test_the_organiser_carries_on_for_a_flat_phone_by_taps_or_cells_or_paper(hall, organiser):
    ann, url = hall.phone("Ann"), organiser.event_url()
    ann.tap("Fuel-3")
    page = organiser.post(f"{url}/grid", url, round=1, table=1, game="Ann against Bo", side="a")
    address = re.search(r'id="outbox".* data-url="([^"]+)"', page.text)[1]
    organiser.http.post(address, json={"taps": [ann.made("Fuel-2")]}, headers={"X-CSRFToken": organiser.token})
    assert "5% of fuel lost" in look_of(ann.state(), 1)["words"]

    hull = f"{own_classes('Ann')[0]['Class']} 1"
    assert organiser.type(f"/match/{ann.table[:16]}", [0, hull, "Fuel lost %", "9"]).json["logged"][0][hull] == {
        "Fuel lost %": 5
    }
    assert "is typed in the grid" in str(ann.tap("Fuel-1")["refused"]) and not ann.tap("Maneuver-1")["refused"]

    with event_file.changing(hall.path) as event:
        report(event, 1, (10, 5))
    assert "The organiser's result stands" in words(ann.get("/result"))


def test_nothing_lands_at_a_table_that_is_no_longer_the_players(hall):
    ann = hall.phone("Ann")
    ann.tap("Fuel-3")
    figures = ann.field("/result", "figures")
    with event_file.changing(hall.path) as event:
        rounds.take_back(event)
    assert ann.send(ann.made("Fuel-1")).status_code == ann.confirm(figures).status_code == 409
    assert ann.get("/record").location == ann.link

    with event_file.changing(hall.path) as event:
        rounds.pair(event)
    assert not re.search(r"Table \d|\b(Bo|Cy|Di)\b", words(ann.get("")))  # a draft is nobody's to see
    next_round(hall.path)
    next_round(hall.path)
    assert ann.send(ann.made("Fuel-1")).status_code == 409
    ann.look()
    assert ann.state()["tap_count"] == 0


def test_before_the_first_round_a_player_sees_the_verdict_and_hands_in_a_mended_workbook(tmp_path):
    hall, ships = Hall(write_event(tmp_path, ("Ann", "Bo"), ())), own_classes("Ann")
    ann, bos = hall.phone("Ann"), event_file.load(hall.path).entrant("Bo").workbook
    illegal = write_fleet(tmp_path / "new.xlsx", changed(ships, {ships[0]["Class"]: {"Count": 900}}), Player="Bo")
    assert ann.post("/entry", file=upload(illegal)).status_code == 200
    assert re.search("is ILLEGAL.*budget.*Cure", words(ann.get("")))
    assert event_file.load(hall.path).entrant("Bo").workbook == bos  # whoever the workbook says that it is from

    assert "new.xlsx" in ann.post("/entry", file=(io.BytesIO(b"PK\x03\x04 cut short"), "new.xlsx")).json["error"]
    assert ann.post("/entry", file=(io.BytesIO(bytes(6_000_000)), "big.xlsx")).status_code == 413
    ann.post("/entry", file=upload(tmp_path / "Ann.xlsx"))
    assert "is LEGAL" in words(ann.get(""))
    next_round(hall.path)
    assert "Play has begun" in ann.post("/entry", file=upload(illegal)).json["error"]
    assert event_file.load(hall.path).entrant("Ann").state == "legal"


def test_a_turn_is_played_when_both_are_ready_and_each_reads_only_their_own_report(hall):
    home, ann, bo = refereed(hall), hall.phone("Ann"), hall.phone("Bo")
    page, turn = ann.get("/orders"), ann.field("/orders", "turn")
    assert "Safe area. It is out of the battle" in words(page) and "look away" not in page.text
    assert "Fleet" in ann.post("/game/orders", turn=turn, **{"0:Ships": "Fleet", "0:Position": "up"}).json["error"]
    ann.post("/game/orders", turn=turn, **{"0:Ships": "Fleet", "0:Missiles": "ordinary"})
    hall.clock.tick()
    assert home.load().turn == 0 and "Ann is ready" in words(bo.get("/game?part"))
    bo.post("/game/standing", turn=turn)
    hall.clock.tick()
    assert home.load().turn == 1
    assert "Missiles ordinary" in words(ann.get("/game"))
    assert "Missiles ordinary" not in words(bo.get("/game"))
    assert bo.post("/game/captain", turn=turn).status_code == 409 and home.load().filed == [None, None]
    bo.post("/game/concede", turn=bo.field("/game", "turn"), side="a")
    assert hall.table().headline == "Ann wins by concession"


def test_standing_orders_apply_when_the_turns_clock_runs_out_but_not_while_no_phone_could_answer(hall):
    home = refereed(hall)

    def began(minutes_ago):
        with event_file.changing(hall.path) as event:
            event.round().started = now() - timedelta(minutes=minutes_ago)
        with home.changing() as game:
            game.turn_began = (now() - timedelta(minutes=minutes_ago)).isoformat()

    began(20)
    hall.clock.tick()  # no phone has come
    hall.phone("Ann")
    hall.clock.tick()  # the room has only now opened, so the clock starts again
    hall.clock.tick()
    assert home.load().turn == 0
    for minutes_ago, turns in ((7, 0), (9, 1)):  # each of 30 turns has 8 of the round's 240 minutes
        began(minutes_ago)
        hall.clock.tick()
        assert home.load().turn == turns
    began(20)
    hall.room.last_seen = dict.fromkeys(hall.room.last_seen, time.time() - 30 * 60)
    hall.clock.tick()
    assert home.load().turn == 1


def test_a_turn_has_its_share_of_the_round_and_no_more_than_the_scenario_allows(hall):
    game, round_ = refereed(hall).load(), event_file.load(hall.path).round()
    round_.started = now() + timedelta(hours=1)
    for minutes, seconds in ((240, 480), (1_200, 1_800), (10, 120), (0, 120)):
        round_.minutes = minutes
        assert room_games.turn_ends(round_, game) == round_.started.timestamp() + seconds
    round_.minutes = 7 * 24 * 60
    assert room_games.turn_ends(round_, game) is None


def test_a_turn_that_is_taken_back_waits_for_both_players_and_keeps_their_orders(hall):
    home, ann, bo = refereed(hall), hall.phone("Ann"), hall.phone("Bo")
    held = {"0:Ships": "Fleet", "0:Missiles": "ordinary", "once": "on"}
    ann.post("/game/orders", turn=(turn := ann.field("/orders", "turn")), **held)
    assert "Ready" not in words(ann.get("/game"))
    bo.post("/game/standing", turn=turn)
    hall.clock.tick()
    with home.changing() as game:
        referee.undo(game)
        game.turn_began = (now() - timedelta(hours=1)).isoformat()
    for phone in (ann, bo):
        hall.clock.tick()
        hall.clock.tick()
        assert home.load().turn == 0 and "took this turn back" in words(phone.get("/game"))
        phone.post("/game/standing", turn=phone.field("/game", "turn"))
    hall.clock.tick()
    assert home.load().turn == 1 and "Missiles ordinary" in words(ann.get("/game"))


def test_the_plans_of_many_games_are_made_one_at_a_time(hall, monkeypatch):
    homes = [refereed(hall, table) for table in (1, 2)]
    for home in homes:
        with home.changing() as game:
            game.plans = None
    monkeypatch.setattr(room_games, "make_plans", lambda board, is_stopping: [[], []])
    monkeypatch.setattr(jobs, "_MOST_KEPT", 1)
    hall.phone("Ann"), hall.phone("Cy")
    for planned in (1, 2):
        hall.clock.tick()
        hall.room.desk.jobs.get(f"plans for the room {hall.room.key}").wait()
        assert sum(home.load().plans is not None for home in homes) == planned


def test_taps_outlast_a_workbook_a_ruling_and_a_game_that_were_meant_for_another_table(cli, hall, organiser, tmp_path):
    ann, bo, url = hall.phone("Ann"), hall.phone("Bo"), organiser.event_url()
    ann.tap("Fuel-3")
    (path := tmp_path / "ann.xlsx").write_bytes(load(hall.room.desk, ann.table[:16]).workbook(0))
    ann.tap("Fuel-2")
    bo.post("/result/dispute", why="Too few")
    organiser.post(f"{url}/do/result", url, round=1, table=1, game="Ann against Bo", files=upload(path))
    assert "3% of fuel lost" in look_of(ann.state(), 1)["words"]
    assert "stands for the taps of Ann" in words(bo.get("/result")) and "Too few" in words(ann.get("/result"))
    ann.tap("Fuel-1")
    cli("event", "clear", hall.path, 1)
    assert "6% of fuel lost" in look_of(ann.state(), 1)["words"]

    cli("event", "result", hall.path, 1, "--conceded", "Bo")
    ann.tap("Fuel-1")
    cli("event", "clear", hall.path, 1)
    assert "concession" not in words(ann.get("/result"))

    refereed(hall)
    organiser.post(f"{url}/do/unreferee", url, round=1, table=1, game="Ann against Bo")
    ann.look()
    assert "7% of fuel lost" in look_of(ann.state(), 1)["words"]


def _requests(app, link, table, fields):
    """Every route of the room with every value of its parts, under one link."""
    for rule in app.url_map.iter_rules():
        paths = [rule.rule.replace("/p/<link>", link).replace("<table>", table or "none")]
        if found := re.search(r"<any\((.*)\):\w+>", paths[0]):
            paths = [paths[0].replace(found[0], each) for each in found[1].split(", ") if each != "concede"]
        elif "<path:name>" in paths[0]:
            names = ("desk/room/phone.js", "desk/match.html", "../sample_fleets/granite.xlsx", "desk/desk.js")
            paths = [paths[0].replace("<path:name>", name) for name in names]
        for path in paths:
            if "GET" in rule.methods:
                yield from (("GET", path + query, {}) for query in ("", "?part", "?every&dice&suggested&side=b&for=b"))
            if "POST" in rule.methods:
                yield "POST", path, {"data": {"table": table, "side": "b", "name": "Bo", **fields}}
                yield "POST", path, {"json": {"taps": [], "side": 1}}


def test_no_route_gives_anything_with_no_link_or_a_wrong_or_renewed_one_nor_anothers_with_a_right_one(
    hall, monkeypatch
):
    monkeypatch.setattr(room_app.Allowance, "spend", lambda *_: None)
    home = refereed(hall, 2)
    phones = {player: hall.phone(player) for player in ("Ann", "Bo", "Cy", "Di")}
    for player in ("Ann", "Bo"):
        phones[player].tap("Critical: jump")
        phones[player].tap("Weapon-1")
    secret_order = {"0:Ships": "Fleet", "0:In line at once": "777"}
    assert (
        phones["Di"].post("/game/orders", turn=phones["Di"].field("/orders", "turn"), **secret_order).status_code == 200
    )
    old_link = phones["Ann"].link
    with event_file.changing(hall.path) as event:
        links.renew(event, event.entrant("Ann"))
    phones["Ann"] = hall.phone("Ann")
    organisers_grid = load(hall.room.desk, phones["Ann"].table[:16])
    organisers_grid.grids[1].type(f"{own_classes('Bo')[0]['Class']} 2", "Jump", "wrong")  # its error names a hull
    secrets = {
        player: [f"xx{player.lower()}", phone.link[3:], links.code_of(event, event.entrant(player))]
        + (["777"] if player == "Di" else [])
        for player, phone in phones.items()
    }

    def leaks(link, table, owner=None):
        statuses = set()
        for method, path, sent in _requests(hall.app, link, table, {"turn": "any", "figures": "any", "code": "WRONG"}):
            answer = hall.app.test_client().open(path, method=method, **sent)
            text = re.sub(
                r'data-(now|ends|starts|frame|owner|table)="[^"]*"|[0-9a-f]{16}', "", answer.text + str(answer.headers)
            )
            others = (each for player, its in secrets.items() if player != owner for each in its)
            assert not [each for each in others if each.lower() in text.lower()], (method, path)
            assert answer.headers["Referrer-Policy"] == "no-referrer" and answer.headers["Cache-Control"] == "no-store"
            assert answer.status_code < 500 and "Set-Cookie" not in answer.headers
            statuses |= {answer.status_code} if path.startswith("/p/") else set()
            assert owner or "Winter" not in text
        return statuses

    for link in ("/p/", "/p/" + "A" * 22, "/p/%00\u00e9", old_link):
        assert leaks(link, phones["Ann"].table) <= ({404} if link != "/p/" else {308, 404, 405})
    before = [phones[player].state()["taps"] for player in ("Ann", "Bo")], home.load().filed
    for player in ("Ann", "Cy"):
        for table in (phone.table for phone in phones.values()):
            assert 200 in leaks(phones[player].link, table, player)
    ann = phones["Ann"]
    assert (
        ann.http.post(f"{ann.link}/taps/{phones['Bo'].table}", json={"taps": [phones["Bo"].made("Fuel-1")]}).status_code
        == 409
    )
    assert ann.send(phones["Bo"].made("Fuel-1")).status_code == 400
    assert before == ([phones[player].state()["taps"] for player in ("Ann", "Bo")], home.load().filed)

    save(hall.room.desk, organisers_grid)
    assert 200 in leaks(ann.link, ann.table, "Ann") and "Ask the organiser to mend it" in words(ann.get("/result"))


def test_the_room_has_none_of_the_desks_routes_and_the_desk_none_of_the_rooms(hall, organiser):
    desks, rooms = ({rule.rule for rule in app.url_map.iter_rules()} for app in (organiser.app, hall.app))
    assert desks & rooms == {"/", "/desk.css", "/assets/<path:name>"}
    assert all(rule.startswith("/p/<link>") for rule in rooms - desks)
    assert hall.app.test_client().get("/assets/desk/desk.js").status_code == 404


def test_a_code_leads_to_its_link_however_it_is_typed_and_wrong_ones_are_slowed(hall):
    event, http = event_file.load(hall.path), hall.app.test_client()
    code = links.code_of(event, event.entrant("Bo"))
    for typed in [code, f" {code.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')} "] * 4:
        assert http.post("/", data={"code": typed}).location == link_of(hall.path, "Bo")
    assert [http.post("/", data={"code": "AAAA-AAAA"}).status_code for _ in range(6)] == [404] * 5 + [429]
    assert http.post("/", data={"code": code}).status_code == 429
    assert http.post("/", data={"code": code}, environ_base={"REMOTE_ADDR": "127.0.0.2"}).status_code == 303
    assert http.get(link_of(hall.path, "Bo")).status_code == 200


def test_one_phone_cannot_flood_the_room_or_hold_up_another(hall, monkeypatch):
    monkeypatch.setattr(room_app.time, "monotonic", lambda: 1_000)
    ann = hall.phone("Ann")
    assert ann.post("/result/dispute", why="x" * 300_000).status_code == 413
    assert [ann.get("/taps/none").status_code for _ in range(125)][-1] == 429
    assert hall.phone("Bo").get("").status_code == 200


@pytest.mark.parametrize("error", [ZeroDivisionError(), refuse("Xxbosecret has a fault.", "")])
def test_a_fault_is_logged_without_the_link_and_not_shown(hall, monkeypatch, caplog, error):
    def fail(*_):
        raise error

    ann = hall.phone("Ann")
    monkeypatch.setattr(fleet_record, "page_context", fail)
    answer = ann.get("/record")
    assert answer.status_code >= 500 and "Tell the organiser" in answer.text and "Xxbo" not in answer.text
    assert caplog.records[0].levelno == logging.ERROR and ann.link[3:] not in caplog.text
    caplog.clear()


def test_links_are_listed_and_renewed_and_are_on_the_badges_and_no_public_paper(cli, hall, no_pdfs):
    listed = cli("event", "links", hall.path, "--json").json
    assert listed["links"] == {player: link_of(hall.path, player) for player in ("Ann", "Bo", "Cy", "Di")}
    renewed = cli("event", "links", hall.path, "--renew", "bo", "--json").json["links"]
    assert [player for player in renewed if renewed[player] != listed["links"][player]] == ["Bo"]

    assert "lead to http://127.0.0.9:8484." in cli("event", "print", hall.path, "badges", "--room-at", "127.0.0.9").out
    event, badges = event_file.load(hall.path), (hall.path.parent / "winter/secret/badges.html").read_text("utf-8")
    assert links.qr_code(f"http://127.0.0.9:8484{renewed['Bo']}")[1] in badges
    assert links.code_of(event, event.entrant("Bo")) in badges

    papers = [
        rendered(file).data
        for sheet in ("pairings", "slips", "standings", "report", "site")
        for file in Papers(event).named(sheet)
    ]
    public = b"".join(
        [*papers, *dict(exported_files(event)).values(), json.dumps([line.text for line in event.log]).encode()]
    )
    for entrant in event.entrants:
        assert (
            links.secret_of(event, entrant).encode() not in public
            and links.code_of(event, entrant).encode() not in public
        )


def test_the_qr_code_is_the_one_that_segno_draws():
    width, path = links.qr_code(url := "http://127.0.0.1:8484/p/ayJUrCrCrgB4zLPrqB-p1Q")
    runs = re.findall(r"M(\d+) (\d+)h(\d+)", path)
    dark = {(int(x) + step, int(y)) for x, y, length in runs for step in range(int(length))}
    matrix = segno.make_qr(url, error="m").matrix
    assert width == len(matrix) + 8
    assert dark == {(x + 4, y + 4) for y, row in enumerate(matrix) for x, bit in enumerate(row) if bit}


def test_the_address_for_phones_follows_the_network_and_prefers_that_of_the_badges(hall, monkeypatch):
    event, everywhere = event_file.load(hall.path), links.address_of("")
    monkeypatch.setattr(links, "own_hosts", lambda: ["127.0.0.5", "127.0.0.6"])
    assert str(links.for_phones(event, everywhere)) == "127.0.0.5:8484"
    event.room_at = "127.0.0.6:8484"
    assert str(links.for_phones(event, everywhere)) == "127.0.0.6:8484"
    monkeypatch.setattr(links, "own_hosts", lambda: ["127.0.0.7"])
    assert str(links.for_phones(event, everywhere)) == "127.0.0.7:8484"


def test_the_room_is_off_until_its_switch_is_pressed_and_a_restart_offers_it_again(cli, hall, organiser, no_pdfs):
    url = organiser.event_url()
    assert not organiser.app.extensions["rooms"] and "not encrypted" in words(organiser.get(f"{url}/room"))
    assert "cannot be read" in words(organiser.post(f"{url}/room", f"{url}/room", at="two words"))
    address = re.search(r'id="room-address">([^<]+)', organiser.post(f"{url}/room", at="127.0.0.1:0").text)[1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(address + link_of(hall.path, "Ann")) as page:
            assert b"Table 1" in page.read()
        assert address in organiser.get(f"{url}/display").text
        assert address in organiser.post(f"{url}/badges", at="", name="Bo").text
        restarted = Client(hall.room.desk.folder, hall.path)
        assert not restarted.app.extensions["rooms"] and "Open it again" in words(restarted.get(url))
        assert "Only at this address" in words(restarted.post(f"{url}/room", f"{url}/room", at=address))
    finally:
        organiser.post(f"{url}/room", close="on")
    with pytest.raises(OSError):
        opener.open(address)
    assert "Open it again" not in words(organiser.get(url))
    assert "--room" in cli("serve", "--room").err


def test_one_fleet_alone_has_a_record_at_the_desk_which_a_saved_copy_keeps(client, tmp_path):
    ships = own_classes("Ann")
    page = client.post("/score", file_a=upload(write_fleet(tmp_path / "own.xlsx", ships)), record="")
    address = re.search(r'id="outbox".* data-url="([^"]+)"', page.text)[1]
    tap = {"id": "a", "kind": "result", "what": "Critical: vaporized", "ship": ships[0]["Class"], "hulls": [1]}
    percent = client.http.post(address, json={"taps": [tap]}, headers={"X-CSRFToken": client.token}).json["percent"]
    match = address.removesuffix("/taps/a")
    (path := tmp_path / "record.xlsx").write_bytes(client.get(f"{match}/download?what=a").data)
    assert tcs.score(path).shown_percents == [percent] != ["0.00%"]
    assert "1 hull with damage" in words(client.get("/score")) and client.get(match).location.endswith("/record/a")
    assert {client.get(f"{match}/{page}").status_code for page in ("odds", "record/b", "download?what=b")} == {404}

    other = Client(tmp_path / "other")
    other.post("/work", file=(io.BytesIO(client.get("/work").data), "work.zip"))
    assert other.get(address).json["percent"] == percent

    # Taps go on from the hit log of a workbook that has one.
    page = client.post("/score", file_a=upload(path), record="")
    address = re.search(r'id="outbox".* data-url="([^"]+)"', page.text)[1]
    client.http.post(address, json={"taps": [tap | {"hulls": [2]}]}, headers={"X-CSRFToken": client.token})
    path.write_bytes(client.get(address.replace("taps/a", "download?what=a")).data)
    assert tcs.score(path).sides[0].ledger.hulls_by_fate["vaporized"] == 2
