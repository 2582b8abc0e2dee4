"""A correction changes nothing else without saying so, nothing typed is lost, and only what was done is counted."""

import random
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tcs.damage.positions import BATTLE_LINE, ENEMY_REAR
from tcs.game import corrections, game_file, game_model, game_reports, referee, verification
from tcs.game.board import Board
from tcs.game.corrections import change_line, typed_turn
from tcs.game.game_model import CalledLine, Correction
from tcs.support.problems import InputError
from tests.game.support import game_of, order, played, typed, unplanned

VERSION_2 = Path(__file__).parent / "version-2.game"


@pytest.fixture
def game():
    return unplanned(game_of())


def taken(game, turn):
    return [[each.taken for each in line] for line in corrections.opened(game, turn, typed_turn(game, turn)).choices]


def correct(game, turn, place, text, side=0):
    return change_line(game, turn, place, text and CalledLine(side, text), is_sure=True)


def stored(game):
    return game_file.from_bytes(game_file.to_bytes(game), None)


@pytest.mark.parametrize("has_ended", [False, True])
@pytest.mark.parametrize(
    ("side", "text", "expected"),
    [
        (0, "Florin, Weapon-1 x2, Fuel-2", ["sand", "laser"]),
        (0, "Florin, Fuel-1, Weapon-1, Weapon-1", ["sand", "laser"]),
        (0, "Florin, Weapon-1", ["sand"]),
        (0, "Florin, Weapon-2, Weapon-1 x2", ["missile", "sand", "laser"]),
        (0, "Florin, Weapon-2 x2", ["sand", "laser"]),
        (0, "Florin, Missile-1, Weapon-1", ["missile", "laser"]),
        (1, "Florin, Weapon-1 x2, Fuel-1", ["sand", "laser"]),
    ],
)
def test_correcting_part_of_a_line_keeps_the_firers_choices(game, side, text, expected, has_ended):
    typed(game, (0, "Florin, Weapon-1 x2, Fuel-1", {"0": "sand", "1": "laser"}), ends=has_ended)
    assert "moved" not in correct(game, 1, 0, text, side)
    assert taken(game, 1) == [expected]


def test_each_hull_of_a_line_keeps_its_own_choice(game):
    typed(game, (0, "Groat 2, Weapon-1", {"0": "laser"}), ends=False)
    correct(game, 1, 0, "Groat 1-2, Weapon-1")
    assert taken(game, 1) == [["missile", "laser"]]


def test_later_lines_keep_even_the_choices_that_were_left_to_tcs(game):
    typed(typed(game, (0, "Florin, Weapon-1"), (0, "Florin, Weapon-1")), (0, "Florin, Weapon-1"), ends=False)
    for line in (*game.turns[0].decisions.calls, *game.open_turn.calls):
        line.choices = {}  # as release 2.0 stored them
    assert correct(game, 1, 0, None) == 'Removed "Florin, Weapon-1".\nCorrected turn 1.'
    assert (taken(game, 1), taken(game, 2)) == ([["laser"]], [["sand"]])


def test_a_result_that_is_put_in_early_spares_the_later_choices(game):
    typed(typed(game, (0, "Florin, Fuel-1")), (0, "Florin, Weapon-1 x2"))
    assert "moved" not in correct(game, 1, 0, "Florin, Weapon-1")
    assert (taken(game, 1), taken(game, 2)) == ([["sand"]], [["missile", "laser"]])


def test_a_choice_that_the_spread_forbids_is_told_and_comes_back(game):
    typed(typed(game, (0, "Florin, Fuel-1")), (0, "Florin, Weapon-1", {"0": "sand"}))
    told = correct(game, 1, 0, "Florin, Sand-1")
    assert "In turn 2, the level spread has moved Weapon-1 on Florin 1 from sand to missile" in told
    assert "from missile to sand" in correct(game, 1, 0, "Florin, Fuel-1") and taken(game, 2) == [["sand"]]


def test_a_correction_names_the_later_line_that_it_would_make_impossible(game):
    typed(game, (0, "Florin, Laser-1"), (0, "Florin, Missile-1"), ends=False)
    with pytest.raises(InputError, match='Mend its line "Florin, Missile-1" first'):
        correct(game, 1, 0, "Florin, Missile-1")


def positions(game):
    return [hull.position for hull in referee.open_turn_of(game).board.muster.forces[0].hulls]


@pytest.mark.parametrize("how", ["own dice", "initiative", "taken back"])
def test_fleets_that_have_formed_up_stay_as_they_are(game, how):
    order(game, 0, {"Ships": "Fleet", "Position": "line", "Withdraw": "when hit"}, as_standing=True)
    typed(game, (0, "Groat 1, Fuel-1"))
    referee.begin_turn(game, with_own_dice=how != "initiative")
    formed = positions(game)
    if how == "taken back":
        referee.play_turn(game)
    assert "formed up" not in correct(game, 1, 0, "Groat 2, Fuel-1")
    if how == "taken back":
        referee.undo(game)
    game = stored(game)
    assert positions(game) == formed and formed[1] != formed[2]
    assert played(game, 1).turns[1].outline.positions[0] == formed and verification.first_disagreement(game) is None


def test_only_a_move_that_cannot_be_is_decided_again_and_that_is_told(game):
    rows = {"Ships": "Fleet", "Position": "line", "Withdraw": "when hit"}, {"Ships": "Farthing", "Position": "strafe"}
    order(game, 0, *rows, as_standing=True)
    order(game, 1, {"Ships": "Fleet", "Position": "line"}, as_standing=True)
    typed(typed(typed(game, (0, "Groat 1, Fuel-1"))))
    before = game.turns[2].outline.positions[0]
    told = correct(game, 1, 0, "Farthing 1, Maneuver-2 x2, Power-2 x3")
    after = game.turns[2].outline.positions[0]
    assert [hull for hull in range(9) if before[hull] != after[hull]] == [3] and before[3] == ENEMY_REAR
    assert "formed up: look at Farthing 1." in told and verification.first_disagreement(game) is None


@pytest.mark.parametrize("has_ended", [False, True])
@pytest.mark.parametrize("slip", ["Critical: vaporized", "Critical: power plant"])
def test_a_hull_that_was_lost_or_abandoned_by_a_slip_follows_its_orders_again(game, slip, has_ended):
    order(
        game, 0, {"Ships": "Fleet", "Position": "line", "Withdraw": "never", "Abandon": "when a hulk"}, as_standing=True
    )
    typed(typed(game, (0, f"Groat 1, {slip}")), ends=has_ended)
    assert "look at Groat 1" in correct(game, 1, 0, "Groat 1, Fuel-1")
    played(game, not has_ended)
    assert game.turns[1].outline.positions[0][1] == BATTLE_LINE and verification.first_disagreement(game) is None


def test_a_thrown_turn_that_comes_out_differently_is_told(game):
    played(typed(game, (0, "Groat 1, Fuel-1")), 2)
    assert "which tcs threw, comes out differently" in correct(game, 1, 0, "Farthing 1-6, Critical: vaporized")
    assert verification.first_disagreement(game) is None


def test_kept_lines_outlast_a_turn_that_tcs_throws(game, cli):
    typed(game, (0, "Florin, Weapon-1", {"0": "sand"}), ends=False)
    referee.undo(game)
    game_file.create(Path("g.game"), game)
    assert "1 typed line" in cli("game", "status", "g.game").out
    assert "It is kept" in cli("game", "turn", "g.game").out
    cli("game", "turn", "g.game"), cli("game", "undo", "g.game"), cli("game", "undo", "g.game")
    assert taken(typed(game_file.load(Path("g.game")), ends=False), 1) == [["sand"]]


def test_a_kept_line_that_cannot_be_is_kept_until_it_is_discarded(game):
    typed(typed(game, (0, "Groat 1, Fuel-1")), (0, "Groat 2, Fuel-1"), (0, "Florin, Fuel-1"), ends=False)
    referee.undo(game)
    correct(game, 1, 0, "Groat 2, Critical: vaporized")
    assert 'but for "Groat 2, Fuel-1"' in referee.begin_turn(game, with_own_dice=True)
    assert [line.text for line in game.open_turn.calls] == ["Florin, Fuel-1"]
    assert [line.text for line in played(game, 1).kept_lines(2)] == ["Groat 2, Fuel-1"]
    assert (referee.discard_kept_lines(game, 2), game.kept_lines(2)) == ("Discarded 1 line of turn 2.", [])


def test_turns_that_a_correction_cuts_off_keep_their_lines_range_and_orders(game):
    typed(typed(game, (0, "Groat 1, Fuel-1")), (1, "Groat 2, Fuel-1"), ends=False)
    game.open_turn.range = 1
    order(played(game, 1), 0, {"Ships": "Fleet", "Fire": "hold"})
    filed = list(game.filed)
    for text in ("Florin, Crew-1", "Groat 1-2, Crew-1"):
        correct(game, 1, None, text)
    assert "The game now ends with turn 1" in correct(game, 1, None, "Farthing 1-6, Crew-1")
    referee.undo(game)
    correct(game, 1, 3, None)
    second = typed(played(game, 1)).turns[1].decisions
    assert ([line.text for line in second.calls], second.range, game.filed) == (["Groat 2, Fuel-1"], 1, filed)
    assert (
        game_file.in_counts(game) == ["1 taken back", "3 corrections"] and verification.first_disagreement(game) is None
    )


def test_one_slip_is_one_correction_and_no_change_is_none(game):
    for _ in range(6):
        typed(game, (0, "Groat 1, Fuel-1"))
    assert correct(game, 1, 0, "Groat 1, Fuel-1") == "" and len(game.plays) == 6
    correct(game, 1, 0, "Groat 1, Fuel-2")
    game = stored(game)
    assert game_file.in_counts(game) == ["1 correction"]
    for said in (game_reports.report(game, 6, None).text, " ".join(verification.proofs(game))):
        assert "corrected in turn 1." in said and "taken back" not in said


def test_a_take_back_cannot_be_passed_off_as_a_correction(game):
    referee.undo(played(game, 1))
    played(game, 1).corrections.append(Correction(1, [0], [1]))
    assert "do not bear out" in verification.first_disagreement(game)


@pytest.mark.parametrize("seed", range(2))
def test_a_choice_moves_only_when_that_is_told(game, seed):
    chance, corrections = random.Random(seed), 0

    def text():
        return f"{chance.choice(['Florin', 'Groat 1', 'Groat 1-2'])}, {chance.choice(['Weapon-1', 'Weapon-1 x2'])}"

    typed(typed(game, (0, text()), (0, text())), (0, text()), (0, text()), ends=False)
    for _ in range(8):
        before, place = taken(game, 2), chance.randrange(2)
        with suppress(InputError):
            trial = stored(game)
            told = correct(trial, 1, place, text())
            game, corrections = trial, corrections + bool(told)
            assert ("In turn 2, the level spread" in told) == (taken(game, 2) != before)
    assert len(game.corrections) == corrections > 3 and verification.first_disagreement(game) is None


def test_a_game_of_format_2_keeps_its_seals_and_goes_on(cli):
    """It has a correction of turn 1 after three turns, two take-backs, an open turn and a kept line."""
    shutil.copy(VERSION_2, path := Path("g.game"))
    said = cli("game", "verify", path).out
    assert all(seal in said for seal in ("VERIFIED", "7bd4390a07706ed4", "61bcbcf454ab145f", "4af4c79787a8c0eb"))
    game = game_file.load(path)
    assert (game_model.result_seal(game), game_file.in_counts(game)) == (
        "cb4a869c4a5a9dc8",
        ["2 taken back", "1 correction"],
    )
    assert path.read_bytes() == VERSION_2.read_bytes()
    with game_file.GameFile(path).changing() as game:
        correct(game, 1, 0, "Florin, Weapon-1, Fuel-3")
        typed(played(game, 1))
    assert (taken(game, 1), game.turns[4].decisions.calls[0].text) == ([["sand"]], "Groat 2, Fuel-1")
    assert cli("game", "verify", path).status == 0 and Board.latest(game_file.load(path)).turn == 5
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (3,)


def test_a_pointer_of_format_2_is_still_known_for_one(tmp_path):
    game_file.create_pointer(path := tmp_path / "p.game", game_file.Pointer("e.tcs", "key"))
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="only stands for a game"):
        game_file.load(path)
