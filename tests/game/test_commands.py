"""A game by post, and its file."""

import itertools
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from openpyxl import load_workbook

import tcs
from tcs.game import game_file
from tests import pdfs
from tests.support import SAMPLES

BILLION, VERSION_1 = SAMPLES / "billion.xlsx", Path(__file__).parent / "version-1.game"


def altered(statement):
    with closing(sqlite3.connect("g.game")) as database, database:
        assert database.execute(statement).rowcount


@pytest.fixture(scope="module")
def played_once(tmp_path_factory):
    return tmp_path_factory.mktemp("three-turns")


@pytest.fixture
def three_turns(cli, played_once):
    """A game of three turns by post, in the scratch folder. It is played for the first test and copied for the rest."""
    if not (played_once / "g.game").exists():
        play_three_turns(cli)
        shutil.copytree(".", played_once, dirs_exist_ok=True)
    shutil.copytree(played_once, ".", dirs_exist_ok=True)


def play_three_turns(cli):
    first = cli("game", "new", "g.game", BILLION, BILLION, "--seed", 7, "--hidden")
    assert "7902699be42c8a8e46fbbb4501726517e86b22c56a189f7625a6da49081b2451" in first.out
    for turn in range(3):
        assert cli("game", "post", "g.game", "-o", "post").status == 0
        (file,) = Path("post", f"turn-{turn}").glob("a-*/*.xlsx")
        book = load_workbook(file)
        book["Orders"]["G2"] = "spread"
        book.save(file)
        assert cli("game", "orders", "g.game", "a", file).status == 0
        assert "Standing orders applied for Penny Squadron (B)." in cli("game", "turn", "g.game").out


def test_a_game_by_post_verifies_and_its_workbooks_score_as_it_did(cli, three_turns):
    assert cli("game", "verify", "g.game").status == 0
    assert "Fleet: Fire spread." in cli("game", "report", "g.game", "--for", "a", "--turn", 2).out
    assert cli("game", "turn", "g.game", "--to-end").status == 0
    status = cli("game", "status", "g.game", "--json").json
    assert cli("game", "export", "g.game", "-o", "out").status == 0
    scored = cli("score", "out/a.xlsx", "out/b.xlsx", "--json").json
    assert status["over"] and (scored["outcome"], scored["winner_index"]) == (status["outcome"], status["winner_index"])
    assert [(f["lost_percent"], f["findings"]) for f in scored["fleets"]] == [
        (f["lost_percent"], []) for f in status["fleets"]
    ]
    assert "The seed was 7." in cli("game", "report", "g.game").out


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE play SET record = replace(record, '\"entries\":[', '\"entries\":[[0,0,2,1,0,-1],') WHERE turn = 2",
        "UPDATE play SET record = 'x' WHERE turn = 3",
        "UPDATE play SET state = (SELECT state FROM play WHERE turn = 2) WHERE turn = 3",
        "UPDATE play SET volleys = (SELECT volleys FROM play WHERE turn = 2) WHERE turn = 1",
        "UPDATE play SET decisions = replace(decisions, 'spread', 'concentrate') WHERE turn = 1",
        "UPDATE play SET taken_back = 1 WHERE turn = 2",
        "UPDATE play SET ends_game = 1 WHERE turn = 3",
        "DELETE FROM play WHERE turn = 2",
        "UPDATE setting SET json = '\"8\"' WHERE key = 'seed'",
        "UPDATE setting SET json = '1' WHERE key = 'conceded'",
        "UPDATE setting SET json = 'false' WHERE key = 'hides'",
        "UPDATE setting SET json = replace(json, '\"turn_limit\": 30', '\"turn_limit\": 9') WHERE key = 'scenario'",
        "UPDATE player SET label = 'Somebody else' WHERE side = 0",
        "UPDATE player SET workbook = CAST(workbook || x'00' AS BLOB) WHERE side = 1",
    ],
)
def test_an_altered_game_does_not_verify(cli, three_turns, statement):
    altered(statement)
    assert cli("game", "verify", "g.game").status == 1


def test_verify_states_the_result_and_the_seals_that_were_posted(cli, three_turns):
    cli("game", "concede", "g.game", "a")
    posted = Path("post/turn-0/public.txt").read_text(encoding="utf-8") + cli("game", "report", "g.game").out
    said = cli("game", "verify", "g.game").out
    assert "Penny Squadron (B) wins by concession." in said and "Scenario billion" in said
    assert said.count(tcs.read(BILLION).fleet.fingerprint) == 2
    seals = re.findall(r"seal is (\w{16})", posted)
    assert len(seals) == 3 and all(seal in said for seal in seals)
    altered("UPDATE setting SET json = '1' WHERE key = 'conceded'")
    assert "no longer matches its seal" in cli("game", "undo", "g.game").err
    altered("UPDATE setting SET json = 'null' WHERE key = 'seal'")
    assert seals[-1] not in cli("game", "verify", "g.game").out


def test_play_after_an_ending_has_a_new_seed_but_the_same_last_orders_get_the_same_dice(cli):
    def dice(game):
        return cli("game", "report", game, "--for", "a", "--dice").out.partition("EVERY DIE")[2].partition("YOUR")[0]

    for game in ("g.game", "twin.game"):
        cli("game", "new", game, BILLION, BILLION, "--seed", 7)
    cli("game", "concede", "g.game", "a"), cli("game", "undo", "g.game")
    cli("game", "turn", "g.game"), cli("game", "turn", "twin.game")
    assert dice("g.game") != dice("twin.game")
    assert "The seeds were 7 and " in cli("game", "turn", "g.game", "--to-end").out
    last = dice("g.game")
    cli("game", "undo", "g.game"), cli("game", "turn", "g.game")
    assert (dice("g.game"), cli("game", "verify", "g.game").status) == (last, 0)


def test_the_workbooks_of_a_cancelled_turn_are_refused_and_moved_aside(cli, three_turns):
    cli("game", "post", "g.game", "-o", "post")
    (file,) = Path("post/turn-3").glob("a-*/*.xlsx")
    cli("game", "undo", "g.game"), cli("game", "orders", "g.game", "b", "wary"), cli("game", "turn", "g.game")
    assert "was cancelled" in cli("game", "orders", "g.game", "a", file).err
    assert "Moved" in cli("game", "post", "g.game", "-o", "post").out
    assert cli("game", "orders", "g.game", "a", file).status == 0
    cli("game", "undo", "g.game"), cli("game", "post", "g.game", "-o", "post")
    assert not file.exists() and len(list(Path("post").glob("turn-3-earlier-*/a-*/*.xlsx"))) == 2


def test_playing_out_says_how_far_it_saved(cli, three_turns, monkeypatch):
    save, saves = game_file._save, itertools.count()

    def soon_failing(*arguments):
        if next(saves):
            raise sqlite3.OperationalError
        save(*arguments)

    monkeypatch.setattr(game_file, "_save", soon_failing)
    said = cli("game", "turn", "g.game", "--to-end").err
    assert (
        "saved up to turn 8" in said and "Nothing was changed" not in said and game_file.load(Path("g.game")).turn == 8
    )


def test_orders_for_another_side_or_turn_are_refused(cli, three_turns):
    cli("game", "report", "g.game", "--for", "b", "-o", "b.xlsx")
    assert "are for Penny Squadron (B), not" in cli("game", "orders", "g.game", "a", "b.xlsx").err
    assert "are for turn 1" in cli("game", "orders", "g.game", "a", *Path("post/turn-0").glob("a-*/*.xlsx")).err
    assert cli("game", "report", "g.game", "-o", "public.xlsx").status == 2


@pdfs.needs_pango
def test_a_report_on_paper(cli, three_turns):
    assert cli("game", "report", "g.game", "--for", "a", "-o", "a.pdf").status == 0
    assert "YOUR FLEET" in " ".join(pdfs.texts(Path("a.pdf")))


def test_a_game_of_format_1_opens_verifies_and_goes_on(cli):
    """If the engine has changed so that this does not verify, ENGINE must rise."""
    shutil.copy(VERSION_1, "g.game")
    assert cli("game", "verify", "g.game").status == 0
    altered("UPDATE play SET engine = 0")
    assert "engine 0" in cli("game", "verify", "g.game").err
    before = cli("game", "report", "g.game", "--for", "b", "--dice").out
    assert cli("game", "turn", "g.game").status == 0
    assert cli("game", "report", "g.game", "--for", "b", "--dice", "--turn", 3).out == before


def test_another_file_or_a_later_game_is_refused_untouched(cli, three_turns):
    assert "never replaces" in cli("game", "new", "g.game", BILLION, BILLION).err
    assert "not a game" in cli("game", "status", BILLION).err
    with closing(sqlite3.connect("g.game")) as database:
        database.execute("PRAGMA user_version = 99")
    before = Path("g.game").read_bytes()
    assert ("Upgrade tcs" in cli("game", "turn", "g.game").err, Path("g.game").read_bytes()) == (True, before)


@pytest.mark.slow
def test_two_writers_both_count_and_a_killed_one_leaves_no_trace(cli):
    cli("game", "new", "g.game", BILLION, BILLION, "--seed", 7)
    cli("game", "turn", "g.game")  # so that the other processes make no plans
    writers = [subprocess.Popen([sys.executable, "-m", "tcs", "game", "turn", "g.game"]) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    dies = "import os, tcs.cli, tcs.game.game_file as s; save = s._save; s._save = lambda *a: (save(*a), os._exit(9))"
    assert subprocess.run([sys.executable, "-c", f"{dies}; tcs.cli.run(['game', 'turn', 'g.game'])"]).returncode == 9
    assert ([play.turn for play in game_file.load(Path("g.game")).plays], cli("game", "verify", "g.game").status) == (
        [1, 2, 3],
        0,
    )
