"""A round by post."""

import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tcs.event import event_file, event_games
from tests.event.support import write_entries

pytestmark = pytest.mark.usefixtures("no_pdfs")
NAMES = ["Ann", "Bo", "Cy", "Di", "=Ed <b>", "Flo", "Gus", "Hal"]


def said(ran):
    return " ".join((ran.out + ran.err).split())


def begin(cli, rules, tmp_path, names):
    cli("event", "new", "open", "--scenario", rules(turn_limit=2), "--minutes", "2 weeks", "--rounds", 1)
    cli("event", "enter", "open", write_entries(tmp_path / "in", names))
    cli("event", "pair", "open")
    return cli("event", "publish", "open")


def filled_in(posted, path, withdraw):
    book = load_workbook(posted)
    book["Orders"]["D2"] = withdraw
    path.parent.mkdir(parents=True, exist_ok=True)
    book.save(path)
    return path


def games_now():
    event = event_file.load(Path("open.tcs"))
    return [game for _, game in event_games.games_of(event, event.round(), Path("open.tcs"))]


@pytest.mark.slow
def test_eight_players_play_a_round_to_its_standings_in_three_commands_a_turn(cli, rules, tmp_path):
    assert "tcs event post" in begin(cli, rules, tmp_path, NAMES).out
    assert [path.stem for path in tmp_path.glob("open/round-1/**/*.*")] == ["pairings"]
    for turn in (1, 2):
        assert cli("event", "post", "open").status == 0
        posted = sorted(tmp_path.glob(f"open/round-1/secret/turn-{turn}/*/*-table-?-turn-{turn}-orders.xlsx"))
        assert [path.name.partition("-")[0] for path in posted] == ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]
        for number, path in enumerate(posted[:-1]):
            filled_in(path, tmp_path / "inbox" / f"mail-{turn}" / str(number) / "reply.xlsx", "never")
        filed = cli("event", "orders", "open", "inbox")
        assert (filed.status, "Not yet answered: Hal (table" in said(filed)) == (0, True)
        assert ("Passed over 7 workbooks" in said(filed)) == (turn == 2)
        assert "no orders yet from Hal" in said(cli("event", "status", "open"))
        assert "Standing orders applied for Hal." in said(cli("event", "turn", "open"))
    given = [orders for game in games_now() for orders in game.turns[-1].decisions.orders]
    assert sum(orders == [{"Ships": "Fleet", "Withdraw": "never"}] for orders in given) == 7
    standings = cli("event", "standings", "open", "--json").json
    assert standings["final"] and sum(each["points"] for each in standings["standings"]) == 8
    cli("event", "print", "open", "site")
    page = (tmp_path / "open" / "site.html").read_text(encoding="utf-8")
    assert page.count("<details>") == 4 and "Final standings" in page and "=Ed &lt;b&gt;" in page
    assert not any(secret in page for secret in ("Skiff", "Withdraw", "http"))


def test_slips_in_the_post_are_named_and_the_rest_is_filed(cli, rules, tmp_path):
    begin(cli, rules, tmp_path, NAMES[:4])
    cli("event", "post", "open")
    ann, bo, cy, _ = sorted(tmp_path.glob("open/round-1/secret/turn-1/*/*.xlsx"))
    filled_in(ann, tmp_path / "inbox/ann.xlsx", "when hit")
    shutil.copy(ann, tmp_path / "inbox/as-posted.xlsx")
    filled_in(bo, tmp_path / "inbox/bo-1.xlsx", "never")
    filled_in(bo, tmp_path / "inbox/bo-2.xlsx", "when hit")
    filled_in(cy, tmp_path / "inbox/cy.xlsx", "sometimes")
    shutil.copy(next((tmp_path / "in").iterdir()), tmp_path / "inbox/fleet.xlsx")
    ran = cli("event", "orders", "open", "inbox")
    assert ran.status == 2
    assert all(words in said(ran) for words in ("different orders for Bo", '"sometimes"', "names no table"))
    assert [each for game in games_now() for each in game.filed if each] == [
        [{"Ships": "Fleet", "Withdraw": "when hit"}]
    ]
    cli("event", "turn", "open")
    assert "has finished with" in said(cli("event", "orders", "open", "inbox/ann.xlsx"))
