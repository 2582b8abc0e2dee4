"""Orders, turns, taking back, hidden hulls and typed results."""

import pytest

from tcs.damage.combat_tables import LONG, SHORT
from tcs.fleet.scenario import PRESETS
from tcs.game import corrections, game_model, game_reports, order_advice, referee, verification
from tcs.game.board import Board
from tcs.game.game_model import CalledLine, Player
from tcs.game.sight import Sight, in_lines, places
from tcs.workbook import samples
from tcs.workbook.new_workbook import fleet_workbook
from tests.game.support import game_of, order, played
from tests.support import problems

HOLD = {"Ships": "Fleet", "Fire": "hold", "Position": "line", "Withdraw": "never"}


def shots(game, side):
    return sum(volley.shots for volley in game.turns[-1].whole().volleys if volley.side == side)


def seen(game, reader, side):
    return " ".join(in_lines(places(Sight(Board.latest(game), reader), side)))


def typed(game, *lines):
    referee.begin_turn(game, with_own_dice=True)
    for text in lines:
        corrections.change_line(game, game.turn + 1, None, CalledLine(0, text), is_sure=True)
    return game


def test_filed_orders_last_a_turn_and_standing_orders_until_changed():
    game = game_of()
    order(game, 0, HOLD)
    order(game, 1, HOLD, as_standing=True)
    assert (shots(played(game, 1), 0), shots(game, 1)) == (0, 0)
    assert (shots(played(game, 1), 0) > 0, shots(game, 1)) == (True, 0)


def test_the_dice_depend_on_the_seed_and_on_both_sides_orders():
    def dice(seed, side=None):
        game = game_of(seed=seed)
        if side is not None:
            order(game, side, {"Ships": "Fleet", "Abandon": "never"})
        return [throw.dice for volley in played(game, 1).turns[0].whole().volleys for throw in volley.throws]

    assert dice(1) == dice(1)
    assert len({str(each) for each in (dice(1), dice(2), dice(1, 0), dice(1, 1))}) == 4


def test_a_turn_that_is_taken_back_stays_in_the_record_and_plays_alike():
    game = played(game_of(), 2)
    referee.undo(game)
    assert (game.turn, len(game.plays)) == (1, 2)
    assert played(game, 1).plays[2].record == game.plays[1].record
    assert "Played and taken back: turn 2." in game_reports.report(game, 2, None).text
    assert verification.first_disagreement(game) is None


def test_the_winner_of_the_initiative_picks_the_range_and_cannot_throw_again_unseen():
    for range_ in (LONG, SHORT):
        referee.begin_turn(game := played(game_of(), 1), with_own_dice=False)
        winner = referee.open_turn_of(game).record.initiative
        assert "has begun" in problems(order, game, 0, HOLD)[0][1]
        referee.play_turn(game, range_)
        assert (game.turns[-1].outline.initiative, game.turns[-1].outline.range) == (winner, range_)
        assert verification.first_disagreement(game) is None
    referee.begin_turn(game, with_own_dice=False)
    referee.undo(game)
    assert [play.is_taken_back for play in game.plays] == [False, False, True]


def test_a_concession_ends_the_game_and_can_be_taken_back():
    referee.concede(game := played(game_of(), 1), 0)
    assert [game_reports.status_json(game)[key] for key in ("over", "outcome", "winner_index")] == [
        True,
        "concession",
        1,
    ]
    assert "over" in problems(referee.play_turn, game)[0][1]
    referee.undo(game)
    assert (game.turn, game.is_over) == (1, False)


def test_a_hidden_hull_is_a_contact_then_an_outline_then_in_full():
    game = game_of(hides=True)
    assert seen(game, 0, 1) == "Forming up: Contact 1-9: not yet identified."
    assert "has not been seen" in problems(order, game, 0, {"Ships": "Fleet", "Target": "Groat"})[0][1]
    order(game, 0, HOLD)
    order(game, 1, HOLD, {"Ships": "Groat", "Fire": "spread"}, {"Ships": "Farthing", "Position": "reserve"})
    lines = seen(played(game, 1), 0, 1)
    assert ("Groat 1-2: DE-" in lines, "Size 7, cone" in lines, "Reserve: Contact" in lines) == (True, True, True)
    assert "Florin" not in lines and "Farthing" not in lines and "Florin" in seen(game, 1, 1)
    contact = lines.split(": Size 7")[0].rpartition(": ")[2]
    order(game, 0, {"Ships": "Fleet", "Target": contact, "Fire": "spread"})
    order(game, 1, HOLD)
    assert {volley.target for volley in played(game, 1).turns[-1].whole().volleys if not volley.is_breakthrough} == {0}


@pytest.mark.slow
def test_the_captain_cannot_tell_unseen_fleets_apart():
    def first_decisions(**changes):
        designs = [ship.design.edited(changes) for ship in samples.read("billion").fleet.classes]
        enemy = Player("b.xlsx", fleet_workbook(designs, {}, PRESETS["billion"]).to_bytes())
        game = referee.new_game([Player("a.xlsx", samples.data("billion")), enemy], PRESETS["billion"], 5, hides=hides)
        order(game, 0, {"Ships": "Farthing", "Target": "least armor"})
        order(game, 1, {"Ships": "Fleet", "Position": "line", "Fire": "hold"})
        decided = game_model.unpacked(played(game, 1).turns[0].decided)
        return game.plans[0], decided["hulls"][0], decided["fire"][0][0]

    for hides in (True, False):
        assert (first_decisions() == first_decisions(**{"Armor added": 13, "Nuclear damper": 1})) == hides


def test_a_game_verifies_whatever_a_later_captain_would_do(monkeypatch):
    game = played(game_of(), 3)
    monkeypatch.setattr("tcs.game.deciders.decide", None)
    assert verification.first_disagreement(game) is None
    decided = game_model.unpacked(game.plays[0].decided)
    decided["fire"][0][0][0][3] += 50
    game.plays[0].decided = game_model.packed(decided)
    assert "Turn 1 does not replay" in verification.first_disagreement(game)


def test_orders_that_wait_for_their_moment_are_filed_and_kept():
    game = game_of()
    order(game, 0, HOLD | {"When": "Turns 1 to 2"}, {"Ships": "Fleet", "Position": "line"}, as_standing=True)
    assert game.standing[0][0]["When"] == "turns 1-2"
    assert [any(v.side == 0 for v in play.whole().volleys) for play in played(game, 3).turns] == [False, False, True]


def test_the_public_report_names_no_class_and_a_private_one_only_its_own_orders():
    game = game_of("granite", "rapier", "1982", hides=True)
    order(game, 1, {"Ships": "Scabbard", "Position": "safe area"})
    public, private = (game_reports.report(played(game, 1), 1, reader, with_dice=True).text for reader in (None, 0))
    names = [ship.name for each in Board.latest(game).muster.combatants for ship in each.fleet.ships]
    assert [name for name in names if name in public] == [] and "Scabbard" not in private
    assert "hit on" in private and "Menhir" in private
    assert "Scabbard: Position safe area." in game_reports.report(game, 1, 1).text


def test_typed_results_offer_the_legal_choices_and_can_be_corrected():
    game = typed(game_of(), "Florin, Weapon-1 x2, Fuel-1", "Groat 1-2 critical: power plant")
    first, second = referee.open_turn_of(game).choices[0]
    assert (first.allowed, first.taken, second.allowed) == (["missile", "laser", "sand"], "missile", ["laser", "sand"])
    corrections.change_line(game, 1, 0, CalledLine(0, "Florin, Weapon-1 x2, Fuel-1", {"0": "sand"}))
    assert [choice.taken for choice in referee.open_turn_of(game).choices[0]] == ["sand", "missile"]
    referee.play_turn(game)
    assert seen(game, 0, 0).count("no power") == 1
    referee.undo(game)
    corrections.change_line(game, 1, 1, None)
    assert "no power" not in seen(played(game, 1), 0, 0)
    assert verification.first_disagreement(game) is None


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Groat 3, Fuel-1", "which has 2 hulls"),
        ("Groat, Fuel-1", "does not say which hull"),
        ("Groat 1", "both a hull and a result"),
        ("Groat 1, Fule-1", 'Did you mean "Fuel-1"'),
        ("Groat 1, Missile-1, Missile-1", "allows laser"),
        ("Groat 1, Critical", "what the critical hit"),
        ("Groat 1, Repair computer", "no damaged computer"),
        ("Groat 1, watch woken", "no frozen watch"),
        ("Farthing 1-6, Fuel-1 x999", "limited"),
    ],
)
def test_a_result_that_cannot_be_is_refused(line, words):
    assert words in problems(typed, game_of(), line)[0][1]


def test_a_hull_short_of_power_fires_what_its_owner_leaves_on():
    def ready(*rows):
        game = typed(game_of("rapier", "rapier", "1982"), "Poniard 1, Power-2 x3, Power-1")
        referee.play_turn(game)
        order(game, 0, {"Ships": "Poniard 1", "Position": "line", "Withdraw": "never", "Beams": "attack"}, *rows)
        referee.begin_turn(game, with_own_dice=True)
        board = referee.open_turn_of(game).board
        return board.muster.forces[0].hulls[board.muster.combatants[0].hull_ids.index(("Poniard", 1))].ready

    steady = {"Ships": "Poniard 1", "Emergency agility": "no"}
    usual, switched = ready(steady), ready(steady | {"Switch off": "computer"})
    assert usual.computer == 7 and switched.computer == 0


def test_the_captains_suggestion_is_a_legal_set_of_orders_and_the_odds_stand_beside_each_target():
    game = played(game_of("granite", "rapier", "1982"), 1)
    suggested = order_advice.Advice(game, 0).as_orders
    assert {"Ships": "Sledge", "Position": "safe area"} in suggested
    order(game, 0, *suggested)
    (at_estoc,) = (
        each for each in order_advice.prospects(Sight(Board.latest(game), 0))["Menhir"] if each.target == "Estoc"
    )
    assert (at_estoc.battery, at_estoc.needs) == ("nuclear missile 7", "9+ long, 10+ short")
