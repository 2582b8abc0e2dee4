"""Whatever release 2.0 stored opens whole. The release itself wrote these files, and the figures beside them.

Its battles are between fighters with missiles and ships with energy weapons, so both errata of combat bear on them.
Cy's ship shares every stateroom. Di's sheet has two columns that 2.0 misread, `Armor (%)` and `# built`.
"""

import io
import json
import re
import shutil
from pathlib import Path

import pytest

from tests.desk.support import Client, words

RELEASED = Path(__file__).parent / "released" / "2.0"
FIGURES = json.loads((RELEASED / "figures.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def copies(tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize("has_its_scenario_file", [True, False])
def test_a_workbook_with_its_rules_sheet(cli, has_its_scenario_file):
    if not has_its_scenario_file:
        Path("club.toml").unlink()
    (fleet,) = cli("check", "fleet.xlsx", "--json").json["fleets"]
    assert {key: fleet[key] for key in FIGURES["fleet"]} == FIGURES["fleet"]
    assert fleet["notes"] == []
    assert cli("score", "fleet.xlsx", "--json").json["fleets"][0]["lost_percent"] == 0


def test_a_scenario_file_with_bans_caps_and_house_rules(cli):
    shown = " ".join(cli("scenario", "show", "club.toml").out.split())
    assert "at most 50 hulls, no black globes" in shown and "No ramming." in shown


def test_a_game_keeps_its_seals_and_goes_on(cli):
    assert cli("game", "status", "duel.game", "--json").json == FIGURES["duel"]
    assert Path("duel.game").read_bytes() == (RELEASED / "duel.game").read_bytes()
    assert cli("game", "turn", "duel.game").status == 0
    verified = cli("game", "verify", "duel.game")
    assert (verified.status, re.findall(r"seal (\w{16})", verified.out)[:-1]) == (0, FIGURES["duel seals"])


@pytest.mark.parametrize("is_changed_first", [False, True])
def test_an_event_keeps_its_standings_its_verdicts_and_its_games(cli, is_changed_first):
    if is_changed_first:
        assert cli("event", "clock", "spring", "--minutes", 10).status == 0
    assert cli("event", "standings", "spring", "--json").json == FIGURES["standings"]
    assert "the 10 aboard need 5.5" in cli("event", "entries", "spring", "Cy").out
    assert "1 hull in 1 class" in cli("event", "entries", "spring", "Di").out
    (game,) = Path("spring", "secret-games").iterdir()
    assert cli("game", "status", game, "--json").json == FIGURES["table"]
    assert cli("game", "verify", game).status == 0


def assert_has_the_work(client):
    url, percent = FIGURES["match"]
    assert percent in client.get(url).text
    assert '"Club-rules.toml" selected' in client.get(FIGURES["design"]).text
    assert "Guard" in words(client.get(FIGURES["own design"]))
    answered = words(client.get(FIGURES["answered"]))
    assert "3 hulls" in answered and "FFB1-4F95-CE47" in answered and "NOT READ" not in answered
    (batch,) = re.findall(r'href="(/batch/\w{16})"', client.get("/earlier").text)
    assert re.findall(r"\w*LEGAL", words(client.get(batch))) == ["LEGAL", "LEGAL"]


@pytest.mark.usefixtures("full_plans")
def test_a_desk_folder(tmp_path):
    assert_has_the_work(client := Client(tmp_path / "desk"))
    assert "Nothing beats Guards" in words(client.get(FIGURES["study"]))
    client.get(FIGURES["fight"])
    client.app.extensions["desk"].jobs.get(FIGURES["fight"].rpartition("/")[2]).wait()
    assert "Swarm wins 88% (73 to 95)" in words(client.get(FIGURES["fight"]))


def test_a_zip_of_saved_work(tmp_path):
    client = Client(tmp_path / "another desk")
    client.post("/work", "/earlier", file=(io.BytesIO((RELEASED / "work.zip").read_bytes()), "work.zip"))
    assert_has_the_work(client)
