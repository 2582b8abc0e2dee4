"""Typed results: their slips, their corrections, and the throws behind them."""

import re

import pytest

from tcs.fleet.scenario import DEFAULT
from tcs.game import corrections, game_file, game_reports, referee, verification
from tcs.game.board import Board
from tcs.game.corrections import throws_between
from tcs.game.game_model import CalledLine, Player
from tcs.game.order_advice import Advice
from tcs.game.sight import Sight
from tcs.support.problems import InputError
from tcs.workbook import samples
from tcs.workbook.orders_sheet import orders_from_words
from tests.game.support import typed


def new_game(**options):
    game = referee.new_game([Player(name, samples.data(name)) for name in ("granite", "rapier")], DEFAULT, 3, **options)
    game.plans = [[], []]
    return game


def order(game, side, as_standing=False, **cells):
    fleet = Board.latest(game).muster.combatants[side].fleet
    referee.file_orders(
        game, side, orders_from_words([{"Ships": "Fleet", **cells}], fleet, ""), as_standing=as_standing
    )


def test_an_earlier_line_is_corrected_in_place_and_nothing_later_is_lost():
    slip, right = (typed(new_game(), (1, f"Estoc 1, Fuel-{size}")) for size in (1, 3))
    for game in (slip, right):
        typed(typed(game, (0, "Tor 2, Crew-1")), (1, "Estoc 2, Weapon-1"), ends=False)
    assert "worked out again up to turn 2" in corrections.change_line(slip, 1, 0, CalledLine(1, "Estoc 1, Fuel-3"))
    assert (
        slip.open_turn == right.open_turn
        and Board.latest(slip).result.lost_percent == Board.latest(right).result.lost_percent
    )
    assert verification.first_disagreement(game_file.from_bytes(game_file.to_bytes(slip), None)) is None


def test_a_correction_that_a_later_line_contradicts_names_that_turn():
    game = typed(typed(new_game(), (1, "Estoc 1, Fuel-1")), (1, "Estoc 1, Fuel-1"))
    with pytest.raises(InputError, match="Turn 2 could then not be as it was typed: Estoc 1 had left"):
        corrections.change_line(game, 1, 0, CalledLine(1, "Estoc 1, Critical: vaporized"))


def test_taking_back_keeps_the_next_turns_orders_and_lines_and_replays_with_the_old_orders():
    game = new_game()
    order(game, 0, as_standing=True, Withdraw="never")
    typed(typed(game), (0, "Tor 1, Fuel-1"))
    order(game, 0, as_standing=True, Withdraw="when hit")
    order(game, 1, Beams="defend")
    filed = list(game.filed)
    typed(game, (1, "Estoc 4, Fuel-2"), ends=False)
    referee.undo(game)
    referee.undo(game)
    game = game_file.from_bytes(game_file.to_bytes(game), None)
    referee.undo(game)
    typed(game)
    assert game.turns[1].decisions.orders == [[{"Ships": "Fleet", "Withdraw": "never"}], []]
    assert [line.text for line in game.turns[1].decisions.calls] == ["Tor 1, Fuel-1"] and game.filed == filed
    assert [line.text for line in typed(game, ends=False).open_turn.calls] == ["Estoc 4, Fuel-2"]


@pytest.mark.parametrize(
    ("side", "text", "words"),
    [
        (0, "Estoc 1, Fuel-1", "belongs to Rapier League"),
        (0, "Menhri 1, Fuel-1", 'Did you mean "Menhir"?'),
        (0, "Sledge 1, Fuel-1", "has not been seen"),
        (0, "Zebra 1, Fuel-1", "is not a hull of this fleet"),
        (0, "Menhir 65, Fuel-1", "Check its number"),
    ],
)
def test_a_slip_in_a_hidden_game_is_told_from_an_unseen_hull(side, text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        corrections.change_line(typed(new_game(hides=True), ends=False), 1, None, CalledLine(side, text))


def test_an_owner_is_told_its_contacts_and_a_hit_out_of_reach_is_queried():
    game = new_game(hides=True)
    contact = re.search(r"Sledge 1 is (Contact \d+)", game_reports.report(game, 0, 0).text)[1]
    assert "Sledge" not in game_reports.report(game, 0, 1).text
    with pytest.raises(corrections.Query, match=f"Nothing could fire on {contact} in turn 1: its place was safe area"):
        corrections.change_line(typed(game, ends=False), 1, None, CalledLine(0, f"{contact}, Fuel-1"))


def test_the_throws_are_for_those_very_hulls_as_the_turn_began():
    game = new_game()
    for side in (0, 1):
        order(game, side, as_standing=True, Position="line", Withdraw="never", **{"Emergency agility": "no"})
    typed(typed(game, (1, "Estoc 1, Maneuver-2, Maneuver-2")), (1, "Estoc 2, Maneuver-2"), ends=False)
    sight = Sight((turn := referee.open_turn_of(game)).board, None)

    def needed(target):
        found = throws_between(turn, 0, *sight.hulls_named(0, "Menhir 1"), *sight.hulls_named(1, target))
        return found.match_up.batteries[0].shots[found.range].hit.needed

    assert [needed(f"Estoc {number}") for number in (1, 2, 3)] == [5, 9, 9]


@pytest.mark.slow
def test_the_advice_is_what_the_captain_then_does_and_the_report_says_what_came_of_it():
    game = new_game()
    while not game.is_over:
        advice = Advice(game, 0).about("Menhir")
        referee.play_turn(game)
        record, sight = game.turns[-1].whole(), Sight(Board.latest(game), 0)
        fired = {}
        for volley in record.volleys:
            if volley.side == 0 and sight.name(0, volley.firer)[0] == "Menhir" and not volley.is_breakthrough:
                name = sight.name(1, volley.target)[0]
                fired[name] = fired.get(name, 0) + volley.shots
        at_this_range = [
            each for each in advice.split(". ") if each.startswith(("It", f"At {('long', 'short')[record.range]}"))
        ]
        assert {name: int(count) for count, name in re.findall(r"(\d+) batter\w+ at (\w+)", at_this_range[0])} == fired
    told = " ".join(game_reports.report(game, turn, 0).text for turn in range(1, game.turn + 1))
    assert all(re.search(words, told) for words in (r"(wrecked|silenced).*by \w+'s ", "stopped by", "over because"))
