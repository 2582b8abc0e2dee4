"""Whatever release 1.0 stored opens whole. The release itself wrote these files, and the figures beside them."""

import json
import re
import shutil
from pathlib import Path

import pytest

import tcs
from tcs.event import event_file
from tests.desk.support import Client, words

RELEASED = Path(__file__).parent / "released"
FIGURES = json.loads((RELEASED / "figures.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def copies(tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)


def game_of(cli, event, table):
    return cli("event", "game", event, table).out.splitlines()[0].split(" is ")[1]


def test_a_workbook_and_its_scenario_file(cli):
    (fleet,) = cli("score", "fleet.xlsx", "--json").json["fleets"]
    assert {key: fleet[key] for key in FIGURES["fleet"]} == FIGURES["fleet"]
    entry = tcs.read("fleet.xlsx")
    assert (entry.about.values["Ending"], entry.orders().rows[0].cells) == ("conceded", {"Range": "short"})
    assert (entry.scenario().combat.initiative_dice, entry.scenario().combat.spinal_takes_spare_hits) == (1, False)


def test_the_other_games_sheets(cli):
    assert cli("tradewar", "tradewar.xlsx", "--json").json["players"] == FIGURES["tradewar"]
    assert cli("units", "units.xlsx", "--json").json["ground"][0] == FIGURES["units"]


def test_a_game_keeps_its_seals_and_its_reading_of_rule_2_and_goes_on(cli):
    assert cli("game", "status", "duel.game", "--json").json == FIGURES["duel"]
    assert Path("duel.game").read_bytes() == (RELEASED / "duel.game").read_bytes()
    assert cli("game", "turn", "duel.game").status == 0
    verified = cli("game", "verify", "duel.game")
    assert "cannot check which die went with which shot" in verified.out
    assert (verified.status, re.findall(r"seal (\w{16})", verified.out)[:-1]) == (0, FIGURES["duel seals"])
    assert "at Minnow 1" in cli("game", "report", "duel.game", "--for", "a").out
    cli("game", "export", "duel.game", "-o", "out")
    assert tcs.read("out/a.xlsx").scenario().combat.spinal_takes_spare_hits


def test_a_game_whose_workbook_was_read_blind_goes_on(cli):
    assert cli("game", "turn", "blind.game").status == cli("game", "verify", "blind.game").status == 0


@pytest.mark.parametrize("is_changed_first", [False, True])
def test_an_event_keeps_its_details(cli, is_changed_first):
    if is_changed_first:
        cli("event", "clock", "winter", "--minutes", 10)
    assert cli("event", "standings", "winter", "--json").json == FIGURES["standings"]
    event = event_file.load(Path("winter.tcs"))
    assert (event.entrant("Cyril").former_names, len(event.round().contenders)) == (("Cy",), 6)
    assert [held.file for held in event.round().at_table(2).held.values()] == ["held.xlsx"]
    assert event.round(1).at_table(1).outcome.how == "Refereed by tcs: 1 turn played"
    assert event.settings.scenario.combat.spinal_takes_spare_hits
    assert (Path("winter.tcs").read_bytes() != (RELEASED / "winter.tcs").read_bytes()) == is_changed_first


@pytest.mark.parametrize("name", ["winter", "renamed"])
def test_an_event_takes_in_its_games_but_seats_none_of_an_earlier_pairing(cli, name):
    Path("winter.tcs").rename(f"{name}.tcs")
    in_play, paired_again = (game_of(cli, name, table) for table in (1, 2))
    assert cli("game", "status", in_play, "--json").json == FIGURES["table"]
    assert cli("game", "status", paired_again, "--json").json["turn"] == 0
    assert cli("game", "verify", in_play).status == 0


def test_a_games_old_file_still_leads_to_it(cli):
    old = Path("winter", "secret-games", FIGURES["table file"])
    assert "Flo wins by concession" in cli("game", "concede", old, "b").out
    assert cli("game", "status", game_of(cli, "winter", 1), "--json").json["over"]


@pytest.mark.slow
def test_a_desk_folder(tmp_path):
    client = Client(tmp_path / "desk")

    def opened(page, kind):
        (url,) = re.findall(rf'href="(/{kind}/\w{{16}})"', client.get(page).text)
        found = client.get(url)
        assert found.status_code == 200
        return found

    assert "club" in words(opened("/earlier", "batch")) and "NOT READ" not in words(opened("/earlier", "batch"))
    assert "50.00%" in opened("/earlier", "match").text and "Kept draft" in opened("/design", "design").text
    assert "Turn 2" in words(opened("/play", "game")) and "fleets tried" in words(opened("/optimise", "optimise"))
    assert "Income" in words(opened("/other", "other")) and '"letter" selected' in client.get("/scenario").text
    assert "Whose is it?" in words(client.get(f"{client.event_url()}/entries"))
    fight = opened("/fight", "fight").request.path
    client.app.extensions["desk"].jobs.get(fight.rpartition("/")[2]).wait()
    assert "10 battles from seed 1" in words(client.get(fight))
