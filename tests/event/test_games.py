"""Tables as refereed games, and long rounds."""

import sqlite3
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tcs.event import event_file
from tcs.event.event_model import length_in_words, minutes_of
from tests.event.support import write_entries
from tests.support import bare, problems, ship_rows, write_fleet, write_sheets


@pytest.fixture
def event(cli):
    cli("event", "new", "e", "--minutes", "3 weeks", "--seed", 1)
    cli("event", "enter", "e", write_entries(Path("in"), ["Ann", "Bo", "Cy", "Di"]))
    cli("event", "pair", "e")
    assert (
        "Sat 06 Mar to Sat 27 Mar 2027, 14:30"
        in cli("event", "publish", "e", "--no-paper", "--start", "2027-03-06 14:30").out
    )
    return lambda table: event_file.load(Path("e.tcs")).round().at_table(table).outcome


def game_of(cli, table):
    return cli("event", "game", "e", table).out.splitlines()[0].split(" is ")[1]


def test_a_table_files_its_own_result_and_corrects_only_that(cli, event):
    cli("game", "turn", game := game_of(cli, 1))
    assert event(1) is None
    assert cli("game", "concede", game, "a").status == 0
    assert (event(1).kind, event(1).winner, event(1).how) == ("concession", 1, "Refereed by tcs: 1 turn played")
    cli("game", "undo", game)
    cli("game", "concede", game, "b")
    assert event(1).winner == 0
    cli("event", "result", "e", 1, "--lost", 5, 1, "--correct")
    cli("game", "undo", game)
    assert ("not filed" in cli("game", "concede", game, "b").out, event(1).winner) == (True, 1)


def test_a_round_is_played_out_from_where_each_game_stands(cli, event):
    cli("game", "turn", game := game_of(cli, 2))
    ran = cli("event", "fight", "e")
    assert ran.status == 0 and "played out by standing orders" in ran.out
    assert event(2).how.startswith("Refereed by tcs: 1 turn played, ") and "turn played," not in event(1).how
    status = cli("game", "status", game, "--json").json
    assert [round(float(lost), 6) for lost in event(2).lost] == [fleet["lost_percent"] for fleet in status["fleets"]]
    assert (event(2).winner, "has a result" in cli("event", "fight", "e").out) == (status["winner_index"], True)


def status(cli, game):
    return cli("game", "status", game, "--json").json


@pytest.mark.parametrize("ending", [["concede", "a"], ["turn", "--to-end"]])
def test_taking_back_an_ending_withdraws_the_result_and_clearing_the_result_the_ending(cli, event, ending):
    game = game_of(cli, 1)
    for take_back in (["game", "undo", game], ["event", "clear", "e", 1]):
        cli("game", ending[0], game, *ending[1:])
        assert event(1) and status(cli, game)["over"]
        assert cli(*take_back).status == 0
        assert (event(1), status(cli, game)["over"]) == (None, False)


def test_a_game_and_its_result_are_saved_together_or_not_at_all(cli, event, monkeypatch):
    game, save = game_of(cli, 1), event_file._save

    def failing(*arguments):
        save(*arguments)
        raise sqlite3.OperationalError

    with monkeypatch.context() as patch:
        patch.setattr(event_file, "_save", failing)
        assert cli("game", "concede", game, "a").status == 2
    assert (event(1), status(cli, game)["over"]) == (None, False)


def test_a_round_that_is_paired_again_has_new_games(cli, event):
    cli("game", "turn", old := game_of(cli, 1))
    for command in (["unpair"], ["set", "--scenario", "dundracon"], ["pair"], ["publish", "--no-paper"]):
        assert cli("event", command[0], "e", *command[1:]).status == 0
    assert status(cli, new := game_of(cli, 1))["turn"] == 0 and "dundracon" in cli("game", "report", new).out
    assert "taken back" in cli("game", "concede", old, "a").err
    assert (event(1), status(cli, old)["turn"]) == (None, 1)


def test_a_game_goes_wherever_its_event_does(cli, event):
    cli("game", "turn", old := game_of(cli, 1))
    Path("e.tcs").rename("spring.tcs")
    assert "moved, renamed or replaced" in cli("game", "turn", old).err
    assert status(cli, cli("event", "game", "spring", 1).out.splitlines()[0].split(" is ")[1])["turn"] == 1


def test_a_game_has_the_events_penalties_and_names(cli):
    cli("event", "new", "e")
    cli("event", "enter", "e", write_entries(Path("in"), ["Ann"]), write_fleet(Path("Bo.xlsx"), [bare(Scoops=None)]))
    cli("event", "waive", "e", "Bo", "--reason", "No scoops", "--penalty", 5)
    cli("event", "pair", "e"), cli("event", "publish", "e", "--no-paper")
    game = game_of(cli, 1)
    cli("event", "rename", "e", "Ann", "Anne")
    said = cli("game", "status", game).out
    assert "Bo 5.00% with its penalty" in said and "Anne would win" in said
    cli("game", "concede", game, "a"), cli("game", "export", game, "-o", "out")
    verified = cli("game", "verify", "out/game.game")
    assert (verified.status, verified.out) == (0, cli("game", "verify", game).out)


def test_new_orders_for_the_same_designs_are_taken_at_any_time(cli, event):
    entrant = event_file.load(Path("e.tcs")).round().at_table(1).entrants[0]
    game, book = game_of(cli, 1), load_workbook(path := Path("in", entrant.file))
    book.create_sheet("Orders").append(["Ships", "Fire"]), book["Orders"].append(["Fleet", "hold"])
    book.save(path)
    assert "has new standing orders" in cli("event", "enter", "e", path).out
    assert "already entered" in cli("event", "enter", "e", path).out
    cli("game", "turn", game)
    assert "Fleet: Fire hold." in cli("game", "report", game, "--for", "a").out


@pytest.mark.parametrize("rows", [[["Ships", "Fier"], ["Fleet", "hold"]], [["Ships", "Target"], ["Fleet", "largets"]]])
def test_an_entry_whose_orders_cannot_be_used_is_refused(cli, event, rows):
    ran = cli("event", "enter", "e", write_sheets(Path("Ed.xlsx"), {"Ships": ship_rows([bare()]), "Orders": rows}))
    assert (ran.status, "Orders!B" in ran.err, event_file.load(Path("e.tcs")).named("Ed")) == (2, True, None)


@pytest.mark.parametrize(
    ("typed", "minutes"),
    [
        ("240", 240),
        ("4 h", 240),
        ("1.5 hours", 90),
        ("2 hrs 15 mins", 135),
        ("1:30", 90),
        ("10 days", 14_400),
        ("1 Week", 10_080),
    ],
)
def test_lengths(typed, minutes):
    assert minutes_of(typed) == minutes == minutes_of(length_in_words(minutes))
    assert "cannot be read" in problems(minutes_of, f"{typed} ish")[0][1]
