"""A command that is run twice does its work once, and a stamp cannot be changed into another's."""

import re
import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tcs.event import event_file, event_games, postal_round
from tcs.game import referee
from tests.desk.support import Client, forms_on, words
from tests.event.support import unpack_release_2, write_entries
from tests.event.test_postal import NAMES, filled_in, games_now, said
from tests.support import bare, write_fleet

pytestmark = pytest.mark.usefixtures("no_pdfs")


@pytest.fixture
def event(cli):
    """Runs a command on a published round by post, of four players."""

    def command(word, *others):
        return cli("event", word, "open", *others)

    command("new", "--minutes", "2 weeks", "--seed", 1)
    command("enter", write_entries(Path("in"), NAMES[:4]))
    command("pair"), command("publish", "--no-paper")
    return command


def posted(name, turn=1):
    return next(Path("open").glob(f"round-1/secret/turn-{turn}/{name}-*/*.xlsx"))


def turns():
    return [game.turn for game in games_now()]


def in_force(name, file="open.tcs"):
    event = event_file.load(Path(file))
    entrant = event.entrant(name)
    pairing = event.round().game_of(entrant)
    filed = event_games.TableGame(Path(file), pairing.refereed).load().filed[pairing.entrants.index(entrant)]
    return filed and filed[0]["Withdraw"]


def changes_nothing(event, *command):
    before = Path("open.tcs").read_bytes()
    event(*command)
    return Path("open.tcs").read_bytes() == before


def test_only_the_turn_that_was_posted_or_named_is_played(event):
    assert "--turn N" in said(event("turn")) and turns() == []
    event("post"), event("turn")
    assert changes_nothing(event, "turn") and changes_nothing(event, "turn", "--turn", 1) and turns() == [1, 1]
    assert (event("turn", "--turn", 3).status, event("turn", "--turn", 0).status, turns()) == (2, 2, [1, 1])
    assert (event("turn", "--turn", 2).status, turns()) == (0, [2, 2])


@pytest.mark.parametrize("is_posted_again", [False, True])
def test_after_a_crash_only_the_tables_that_lack_the_turn_play_it(event, monkeypatch, is_posted_again):
    event("post")
    play = referee.play_turn
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(referee, "play_turn", lambda game: play(game) if game.table.table == 1 else 1 / 0)
        postal_round.play_turn(Path("open.tcs"))
    assert turns() == [1, 0]
    if is_posted_again:
        event("post")
    assert (event("turn").status, turns()) == (0, [1, 1])


def test_a_second_run_that_overtakes_the_first_plays_no_second_turn(event, monkeypatch):
    event("post")
    changing = event_games.TableGame.changing

    def overtaken(home):
        monkeypatch.setattr(event_games.TableGame, "changing", changing)
        postal_round.play_turn(Path("open.tcs"))
        return changing(home)

    monkeypatch.setattr(event_games.TableGame, "changing", overtaken)
    assert "already played turn 1" in said(event("turn")) and turns() == [1, 1]


def test_the_desks_button_pressed_twice_plays_one_turn(event, tmp_path):
    client = Client(tmp_path / "desk", tmp_path / "open.tcs")
    page = f"{client.event_url()}/rounds"

    def press(step, **typed):
        form = next(each for each in forms_on(client.get(page)) if each.action.endswith(f"post/{step}"))
        return client.post(form.action, page, **form.fields | typed)

    assert 'fill in "Turn"' in words(press("turn"))
    press("mail"), press("turn")
    assert "Nothing was played" in words(press("turn")) and turns() == [1, 1]
    press("turn", turn="2")
    assert turns() == [2, 2]


@pytest.mark.parametrize("corrected", ["inbox/a.xlsx", "inbox/z.xlsx", "elsewhere/z.xlsx"])
def test_corrected_orders_stay_in_force(event, corrected):
    event("post")
    first = filled_in(posted("Ann"), Path("inbox/first.xlsx"), "never")
    event("orders", "inbox")
    event("orders", filled_in(posted("Ann"), Path(corrected), "when hit").parent)
    assert changes_nothing(event, "orders", "inbox") and in_force("Ann") == "when hit"
    shutil.copy(posted("Ann"), "inbox/blank.xlsx")
    assert (event("orders", "inbox").status, in_force("Ann")) == (0, "when hit")
    event("orders", first)
    assert changes_nothing(event, "orders", "inbox") and in_force("Ann") == "never"


@pytest.mark.parametrize("cure", ["give one alone", "delete the other", "get a third"])
def test_two_that_come_together_wait_for_the_organiser(event, cure):
    event("post")
    wrong = filled_in(posted("Ann"), Path("inbox/1.xlsx"), "never")
    right = filled_in(posted("Ann"), Path("inbox/2.xlsx"), "when hit")
    assert event("orders", "inbox").status == 2 and changes_nothing(event, "orders", "inbox") and not in_force("Ann")
    if cure == "give one alone":
        event("orders", right)
    elif cure == "delete the other":
        wrong.unlink()
    else:
        (book := load_workbook(right)).properties.title = "This one"
        book.save("inbox/3.xlsx")
    assert (event("orders", "inbox").status, in_force("Ann")) == (0, "when hit")
    assert changes_nothing(event, "orders", "inbox")


@pytest.mark.parametrize(("cell", "slip"), [("D2", "sometimes"), ("F2", "Nobody 7")])
def test_a_refused_orders_workbook_does_not_block_its_mended_copy(event, cell, slip):
    event("post")
    book = load_workbook(filled_in(posted("Ann"), Path("inbox/mended.xlsx"), "never"))
    book["Orders"][cell] = slip
    book.save("inbox/first.xlsx")
    assert "first.xlsx" in event("orders", "inbox").err and in_force("Ann") == "never"


def stamp_of(path):
    return load_workbook(path)["Report"]["A1"].value


def restamped(path, change):
    book = load_workbook(filled_in(path, Path("inbox/changed.xlsx"), "never"))
    book["Report"]["A1"] = change(stamp_of(path))
    assert book["Report"]["A1"].value != stamp_of(path)
    book.save("inbox/changed.xlsx")
    return "inbox/changed.xlsx"


def test_no_change_to_a_stamp_files_anybodys_orders(event, cli):
    event("post"), event("turn"), event("post")
    (_, own), (_, other) = ([each.name for each in game.entrants] for game in event_file.load(Path("open.tcs")).games())
    game = event("game", 1).out.splitlines()[0].split(" is ")[1]

    def about(name, turn):
        return re.search("for turn.*, key", stamp_of(posted(name, turn)))[0]

    for turn, change, side in (
        (2, lambda stamp: stamp.replace("side B", "side A"), "a"),
        (2, lambda stamp: stamp.replace("side B", "side A").partition(", key")[0], "a"),
        (2, lambda stamp: stamp.replace(about(own, 2), about(other, 2)), "b"),
        (1, lambda stamp: stamp.replace(about(own, 1), about(own, 2)), "b"),
    ):
        changed = restamped(posted(own, turn), change)
        assert "has been changed" in said(event("orders", "inbox"))
        assert cli("game", "orders", game, side, changed).status == 2
        assert [each.filed for each in games_now()] == [[None, None]] * 2


def test_a_key_that_an_ending_has_published_proves_nothing(event, cli):
    event("post")
    filled_in(posted("Ann"), Path("inbox/ann.xlsx"), "never")
    for number in (1, 2):
        game = event("game", number).out.splitlines()[0].split(" is ")[1]
        cli("game", "concede", game, "a"), cli("game", "undo", game)
    assert "Post the turn again" in said(event("orders", "inbox")) and not in_force("Ann")
    event("post")
    event("orders", filled_in(posted("Ann"), Path("inbox/ann.xlsx"), "never"))
    assert in_force("Ann") == "never"


def test_a_workbook_that_release_2_posted_is_filed_for_its_own_side_only(cli):
    unpack_release_2()
    changed = restamped(Path("Ann-turn-1.xlsx"), lambda stamp: stamp.replace("side B", "side A"))
    game = cli("event", "game", "turn-1", 1).out.splitlines()[0].split(" is ")[1]
    assert cli("game", "orders", game, "a", changed).status == cli("event", "orders", "turn-1", changed).status == 2
    book = load_workbook(changed)
    book["Report"]["A4"] = "Private report for Bo"
    book.save(changed)
    assert "nothing proves that it is from Bo" in said(cli("event", "orders", "turn-1", changed))
    assert cli("event", "orders", "turn-1", filled_in(Path("Ann-turn-1.xlsx"), Path(changed), "never")).status == 0
    assert (in_force("Ann", "turn-1.tcs"), in_force("Bo", "turn-1.tcs")) == ("never", None)
    assert ["already played" in said(cli("event", "turn", "turn-1")) for _ in range(2)] == [False, True]


def test_one_that_the_enemy_could_have_written_needs_the_referees_word(cli):
    unpack_release_2()
    answer = filled_in(Path("Ann-turn-2.xlsx"), Path("inbox/ann.xlsx"), "never")
    assert "file it at the game of table 1" in said(cli("event", "orders", "turn-2", answer))
    game = cli("event", "game", "turn-2", 1).out.splitlines()[0].split(" is ")[1]
    assert (cli("game", "orders", game, "b", answer).status, in_force("Ann", "turn-2.tcs")) == (0, "never")
    assert "played turn 2" in said(cli("event", "turn", "turn-2"))


def damaged(side, path, fuel):
    book = load_workbook(next(Path("open").glob(f"round-1/secret/table-1{side}-*/*.xlsx")))
    sheet = book["Damage"]
    sheet.cell(2, next(cell.column for cell in sheet[1] if cell.value == "Fuel lost %"), fuel)
    Path(path).parent.mkdir(exist_ok=True)
    book.save(path)


def outcome():
    return event_file.load(Path("open.tcs")).round().at_table(1).outcome


def test_a_heap_of_damage_workbooks_may_be_filed_again_and_again(event):
    event("print", "packs")
    damaged("a", "back/a-1.xlsx", "lots"), damaged("b", "back/b.xlsx", 5)
    assert event("file", "back").status == 2 and changes_nothing(event, "file", "back") and not outcome()
    damaged("a", "back/a-2.xlsx", 1)
    event("file", "back")
    assert outcome().winner == 0 and changes_nothing(event, "file", "back")
    damaged("a", "back/a-3.xlsx", 50)
    event("file", "back/a-3.xlsx", "back/b.xlsx", "--correct")
    assert changes_nothing(event, "file", "back", "--correct") and outcome().winner == 1
    event("result", 1, "--lost", 1, 2, "--correct")
    assert changes_nothing(event, "file", "back/b.xlsx") and changes_nothing(event, "file", "back", "--correct")


def test_a_folder_of_entries_never_undoes_a_correction(cli):
    def event(word, *others):
        return cli("event", word, "open", *others)

    def entry(path, count):
        Path(path).parent.mkdir(exist_ok=True)
        return write_fleet(Path(path), [bare(Count=count)], Name="Fleet", Player="Ann")

    event("new"), event("enter", entry("in/1.xlsx", 1).parent), event("enter", entry("late/3.xlsx", 3))
    assert changes_nothing(event, "enter", "in")
    event("enter", "in/1.xlsx")
    assert event("enter", entry("in/2.xlsx", 2).parent).status == 2 and changes_nothing(event, "enter", "in")
    event("enter", entry("in/4.xlsx", 4))
    assert changes_nothing(event, "enter", "in") and event_file.load(Path("open.tcs")).entrant("Ann").file == "4.xlsx"
