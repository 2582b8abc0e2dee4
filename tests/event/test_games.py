"""Tables as refereed games, and long rounds."""

from pathlib import Path

import pytest

from tcs.event import store
from tcs.event.lengths import length_in_words, minutes_of
from tests.event.support import write_entries
from tests.support import problems


@pytest.fixture
def event(cli):
    cli("event", "new", "e", "--minutes", "3 weeks", "--seed", 1)
    cli("event", "enter", "e", write_entries(Path("in"), ["Ann", "Bo", "Cy", "Di"]))
    cli("event", "pair", "e")
    assert (
        "Sat 06 Mar to Sat 27 Mar 2027, 14:30"
        in cli("event", "publish", "e", "--no-paper", "--start", "2027-03-06 14:30").out
    )
    return lambda table: store.load(Path("e.tcs")).round().at_table(table).outcome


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


@pytest.mark.parametrize(("typed", "minutes"), [("240", 240), ("4 h", 240), ("10 days", 14_400), ("1 Week", 10_080)])
def test_lengths(typed, minutes):
    assert minutes_of(typed) == minutes == minutes_of(length_in_words(minutes))
    assert "cannot be read" in problems(minutes_of, f"{typed} ish")[0][1]
