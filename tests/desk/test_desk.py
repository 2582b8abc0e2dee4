import io
import re
import shlex
import socket
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

import tcs
from tcs.desk import server
from tcs.event import event_file
from tests.desk.support import Client, upload, words
from tests.event.support import VERSION_1, write_entries
from tests.strategies import damage_rows
from tests.support import SAMPLES, bare, lantern, problems, write_fleet


def match_of(client, a, b=SAMPLES / "rapier.xlsx", **fields):
    return client.post("/score", file_a=upload(a), file_b=upload(b), **fields).request.path


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "localhost.example.test:80"},
        {"Origin": "http://example.test"},
        {"Origin": "null"},
        {"Origin": "http://localhost:81"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert (
        client.http.post("/check", data={"csrf_token": client.token, "sample": "granite"}, headers=headers).status_code
        == 403
    )


def test_every_post_needs_the_token(client):
    posts = [rule for rule in client.app.url_map.iter_rules() if "POST" in rule.methods]
    assert len(posts) >= 10
    for rule in posts:
        response = client.http.post(
            re.sub(r"<.*?>", "matches", re.sub(r"<any\((\w+).*?>", r"\1", rule.rule)), data={"sample": "granite"}
        )
        assert response.status_code == 400 and "not one of this desk" in response.text


@pytest.mark.parametrize(
    "url",
    [
        "/fleet/..%2F.secret",
        "/fleet/nothing",
        f"/match/{'0' * 16}",
        "/event/x",
        "/assets/../pyproject.toml",
        "/assets/base.html",
        "/blank?scenario=../x.toml",
    ],
)
def test_an_address_that_is_not_the_desks_gets_a_plain_page(client, url):
    response = client.get(url)
    assert response.status_code in (400, 404) and "That did not work" in response.text


def test_it_listens_on_loopback_and_moves_off_a_port_in_use(client, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        listening, found = server.listen(client.app, port)
        address = listening.socket.getsockname()
        listening.close()
        assert address == ("127.0.0.1", found) and found > port
        monkeypatch.setattr(server, "PORTS_TRIED", 1)
        assert "Choose another port" in problems(server.listen, client.app, port)[0][1]


@pytest.mark.parametrize(
    "content", [b"PK\x03\x04 broken", b"x" * (20 * 2**20 + 1), b"Class,A\nTL,13\nTons,many\nConfig,1"], ids=len
)
def test_a_bad_upload_gets_the_command_lines_message(client, cli, tmp_path, content):
    (file := tmp_path / "bad.xlsx").write_bytes(content)
    assert cli("check", "bad.xlsx").err.removeprefix("Error: ").strip() in words(
        client.post("/check", files=upload(file))
    )


def test_a_request_over_the_limit_is_explained(client):
    client.app.config["MAX_CONTENT_LENGTH"] = 1_000
    assert "over the limit of 20 MB a file" in words(client.post("/check", files=upload(SAMPLES / "granite.xlsx")))


def test_many_workbooks_get_one_table(client):
    page = words(
        client.post("/check", files=[upload(SAMPLES / f"{name}.xlsx") for name in ("granite", "eurisko", "mistakes")])
    )
    assert re.findall(r"(\w*LEGAL) (\w+).xlsx", page) == [
        ("LEGAL", "granite"),
        ("LEGAL", "eurisko"),
        ("ILLEGAL", "mistakes"),
    ]
    assert "These name different scenarios" in page


def test_a_good_workbook_stays_chosen_when_the_other_is_refused(client):
    page = client.post(
        "/score",
        form="score",
        file_a=upload(SAMPLES / "granite.xlsx"),
        file_b=(io.BytesIO(), "b.xlsx"),
        scenario="1981",
    )
    assert "b.xlsx: The file is empty" in words(page)
    assert [text.partition(",")[0] for text in re.findall(r" selected>([^<]*)", page.text)] == [
        "granite.xlsx",
        "None",
        "1981",
    ]


def test_a_scenario_made_in_the_form_judges_fleets_and_a_slip_loses_nothing(client):
    form = client.get("/scenario").text
    fields = dict(re.findall(r'<input name="([\w.]+)" value="([^"]*)"', form))
    fields |= dict.fromkeys(re.findall(r'name="([\w.]+)" value="on" checked', form), "on")
    fields |= {
        "form": "scenario",
        "refuelling": "gas giant",
        "design.tow": "proportional",
        "scoring.ship_value": "paid",
    }
    page = client.post(
        "/scenario", "/scenario", **fields | {"name": "Tight", "budget_mcr": "500,000", "tech_level": "16"}
    )
    assert "tech_level cannot be 16" in words(page) and 'value="500,000"' in page.text
    client.post("/scenario", "/scenario", **fields | {"name": "Tight", "budget_mcr": "500,000"})
    page = words(client.post("/check", sample="granite", scenario="Tight-rules.toml"))
    assert "ILLEGAL" in page and "1 error" in page and "of MCr500,000" in page


def test_without_pango_the_desk_serves_print_ready_html(client, no_pdfs):
    page = client.post("/check", sample="billion")
    assert "To get PDFs" in page.text
    sheet = client.get(f"{page.request.path}/download?what=counters")
    assert sheet.mimetype == "text/html" and "Print at 100%" in sheet.text


def test_a_cure_in_a_merged_cell_changes_only_its_own_class(client, tmp_path):
    book = load_workbook(file := write_fleet(tmp_path / "f.xlsx", [bare(), bare(Class="Big", Tons=10_000)]))
    book["Ships"].merge_cells("B8:C8")
    book.save(file)
    cured = client.post(client.post("/check", files=upload(file)).request.path + "/cure", finding=0)
    (tmp_path / "cured.xlsx").write_bytes(client.get(f"{cured.request.path}/download?what=workbook").data)
    assert [str(ship.design.computer) for ship in tcs.read(tmp_path / "cured.xlsx").fleet.ships] == ["3", "4"]


@settings(max_examples=12)
@given(st.data())
def test_the_grid_agrees_with_the_workbook_whichever_way_damage_goes_in(tmp_path_factory, data):
    folder, rows = tmp_path_factory.mktemp("grid"), data.draw(damage_rows(lantern()))
    client, damaged = Client(folder / "desk"), write_fleet(folder / "damaged.xlsx", lantern(), rows)
    url = match_of(client, write_fleet(folder / "fresh.xlsx", lantern()), damaged)
    cells = [
        [0, row["Ship"], label, str(value)]
        for row in rows
        for label, value in row.items()
        if label != "Ship" and value is not None
    ]
    state = client.type(url, *cells).json
    assert [side["percent"] for side in state["sides"]] == tcs.score(damaged).shown_percents * 2
    assert state["headline"] == "Draw"


def test_the_grid_keeps_a_hit_log_and_every_kind_of_cell(client, tmp_path):
    ship = bare(Count=2, Spares="computer 3, bridge, jump 1", Spinal_mount="meson E", Power_plant=7.125)
    damage = [
        {"Ship": "Skiff 1", "Fuel lost %": 0, "Spares": "2, 0, -", "Maneuver": "destroyed", "Spinal mount": "C"},
        {"Ship": "Skiff 2", "Power plant": 5.125, "Laser factor": 1, "Fire control out": "x", "Status": "ok"},
    ]
    file = write_fleet(tmp_path / "f.xlsx", [ship], damage, [{"Ship": "Skiff 1-2", "Result": "Fuel-3"}])
    url = match_of(client, file)
    assert 'placeholder="3"' in client.get(url).text
    (tmp_path / "back.xlsx").write_bytes(client.get(f"{url}/download?what=a").data)
    before, after = (tcs.score(each).sides[0].damage for each in (file, tmp_path / "back.xlsx"))
    assert {hull: vars(damage) for hull, damage in before.items()} == {
        hull: vars(damage) for hull, damage in after.items()
    }


def test_an_impossible_cell_is_kept_across_a_restart_and_stops_the_result_sheet(client, tmp_path):
    url = match_of(client, SAMPLES / "granite.xlsx")
    (fault,) = client.type(url, [0, "Tor 1", "Armor", "99"], ending="concession-0").json["sides"][0]["faults"]
    assert (fault["hull"], fault["label"]) == ("Tor 1", "Armor")
    again = Client(tmp_path / "desk")
    assert 'value="99"' in again.get(url).text and "No score is given" in again.get(f"{url}/download").text
    assert again.type(url, [0, "Tor 1", "Armor", "1"]).json["headline"] == "Granite Compact wins by concession"
    assert [
        again.type(url, cell).status_code for cell in ([0, "Tor 99", "Armor", "1"], [2, "Tor 1", "Armor", "1"], [0])
    ] == [400] * 3


def test_an_event_is_opened_as_a_copy_and_every_sheet_downloads(client, tmp_path, no_pdfs):
    assert "x.tcs: This is not an event" in words(
        client.post("/events/open", "/events", file=upload(SAMPLES / "granite.xlsx", "x.tcs"))
    )
    url = client.post("/events/open", file=upload(VERSION_1)).request.path
    for sheet in (
        "entry-pack",
        "pairings",
        "slips",
        "packs",
        "results",
        "standings",
        "bracket",
        "report",
        "exports",
        "copy",
    ):
        response = client.get(f"{url}/download/{sheet}")
        assert response.status_code == 200
    (tmp_path / "copy.tcs").write_bytes(response.data)
    assert event_file.load(tmp_path / "copy.tcs").outcomes == event_file.load(VERSION_1).outcomes
    assert not re.search("Menhir|Estoc|Garter|Haste", client.get(f"{url}/display").text)


def test_a_page_older_than_the_pairings_files_nothing(cli, tmp_path):
    for command in (["new"], ["enter", write_entries(tmp_path / "in", "AB")], ["pair"]):
        cli("event", command[0], "e", *command[1:])
    client = Client(tmp_path / "desk", tmp_path / "e.tcs")
    url = re.search(r'href="(/event/\w+)"', client.get("/events").text)[1]
    assert "Round 1" not in client.get(f"{url}/display").text
    client.post(f"{url}/do/publish")
    page = client.post(f"{url}/do/result", url, round=1, table=1, game="A against C", lost_a=1, lost_b=2)
    assert "Nothing was filed" in words(page) and event_file.load(tmp_path / "e.tcs").outcomes == []


AWKWARD = 'my 100% "$HOME" `x` Заря\'s.tcs'


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
@pytest.mark.parametrize("platform", ["darwin", "linux"])
def test_a_launcher_passes_awkward_names_whole(platform):
    _, data = server.launcher(["printf", "%s", AWKWARD], platform)
    command = ["sh", "-c", data.decode()]
    if platform == "linux":
        value = re.search("Exec=(.*)", data.decode())[1].replace("\\\\", "\\").replace("%%", "%")
        command = [re.sub(r"\\([`$])", r"\1", word) for word in shlex.split(value)]
    assert subprocess.run(command, capture_output=True, check=True).stdout.decode() == AWKWARD


def test_the_windows_launcher():
    name, data = server.launcher([r"C:\Program Files\python.exe", "100%.tcs"], "win32")
    assert name == "tcs desk.cmd" and b'\r\n"C:\\Program Files\\python.exe" "100%%.tcs"\r\n' in data


def test_shortcut_writes_a_launcher_for_this_python(cli, tmp_path):
    cli("event", "new", "winter")
    assert cli("shortcut", "winter", "-o", "out").status == 0
    (file,) = (tmp_path / "out").iterdir()
    assert sys.executable in (text := file.read_text(encoding="utf-8")) and "winter.tcs" in text
    assert "--force" in cli("shortcut", "-o", "out").err


@pytest.fixture
def table(cli, tmp_path):
    """The desk, its event's address and the fields that name round 1's only game, where A is on a waiver."""
    cli("event", "new", "e", "--seed", 1)
    cli(
        "event",
        "enter",
        "e",
        write_entries(tmp_path / "in", "B"),
        write_fleet(tmp_path / "a.xlsx", [bare(Robots=1, Count=9)], Player="A"),
    )
    for command in (
        ["waive", "e", "A", "--reason", "x", "--penalty", 50],
        ["pair", "e"],
        ["publish", "e", "--no-paper"],
    ):
        cli("event", *command)
    client = Client(tmp_path / "desk", tmp_path / "e.tcs")
    url = re.search(r'href="(/event/\w+)"', client.get("/events").text)[1]
    return client, url, {"round": 1, "table": 1, "game": event_file.load(tmp_path / "e.tcs").round().games[0].title}


def test_a_games_one_grid_follows_the_event(table, cli, tmp_path):
    client, url, game = table
    grid, side = client.post(f"{url}/grid", **game).request.path, int(game["game"].startswith("A"))
    assert "has no damage in it" in words(client.post(f"{grid}/file", grid))
    assert client.type(grid, [side, "Secretclass 1", "Status", "a"]).json["headline"] == "Draw"
    cli("event", "waive", "e", "A", "--reason", "x", "--penalty", 0)
    assert client.type(grid).json["headline"] == "A wins"
    assert "A wins (lost" in words(client.post(f"{grid}/file"))
    assert client.post(f"{url}/grid", **game).request.path == grid and "File as a correction" in client.get(grid).text

    filed = event_file.load(tmp_path / "e.tcs").round().games[0].outcome
    figures = dict(re.findall(r'name="(lost_.)" value="([^"]*)"', client.get(f"{url}/rounds").text))
    client.post(f"{url}/do/result", **game, **figures, ending=f"concession-{side}", correct="on")
    now = event_file.load(tmp_path / "e.tcs").round().games[0].outcome
    assert (now.kind, now.lost, now.workbooks) == ("concession", filed.lost, filed.workbooks)
    assert client.type(grid).json["headline"] == "B wins by concession"

    for command in (["unpair", "e", "--discard-results"], ["pair", "e"], ["publish", "e", "--no-paper"]):
        cli("event", *command)
    assert "no longer in the event" in client.get(grid).text and client.post(f"{url}/grid", **game).request.path != grid


def test_each_page_of_kits_downloads_its_own(table, no_pdfs):
    client, url, _ = table
    links = [re.search(r'href="([^"]*token=\w+)"', client.get(f"{url}/kits?name={name}").text)[1] for name in "AB"]
    assert [b"-A/" in client.get(link).data for link in links] == [True, False]


def test_the_desks_own_scenario_is_found_by_name_and_not_overwritten(client, rules, fleet_file):
    client.post("/scenario", form="file", file=upload(rules(name="Club", pilots=1)))
    assert "already has a scenario called Club" in words(
        client.post("/scenario", form="file", file=upload(rules(name="club"), "x.toml"))
    ).replace("club", "Club")
    assert "2 of 1" in words(client.post("/check", files=upload(fleet_file([bare()], Scenario="Club-rules.toml"))))


def test_the_rest_of_an_events_forms(table, tmp_path):
    client, url, game = table

    def do(action, **fields):
        client.post(f"{url}/do/{action}", url, **fields)
        return event_file.load(tmp_path / "e.tcs")

    assert do("clock", start="2027-03-06 09:30", minutes=90).round().hours == "Sat 09:30 to 11:00"
    assert do("result", **game, ending="forfeit-both").round().games[0].headline == "Both forfeit"
    assert do("result", **game, ending="forfeit-1", correct="on").round().games[0].outcome.winner == 1
    assert do("unpair", round=1).rounds and not do("unpair", round=1, discard="on").rounds
    assert [do("drop", name="B", **undo).entrant("B").dropped for undo in ({}, {"undo": "on"})] == [True, False]
    logo = io.BytesIO(b'<svg xmlns="http://www.w3.org/2000/svg"/>'), "logo.svg"
    settings_now = do("set", name="Cup", format="elimination", order_0="margin", logo=logo).settings
    assert (settings_now.name, settings_now.order, settings_now.logo[:14]) == ("Cup", ("margin",), "data:image/svg")
    do("waive", name="A", reason="x", penalty="0")
    do("pair")
    do("result", **game | {"game": do("publish").round().games[0].title}, lost_a=5, lost_b=5)
    assert "B goes on" in client.get(f"{url}/rounds").text
    assert do("decide", round=1, name="B").round().games[0].goes_on.name == "B"
