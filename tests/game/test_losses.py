"""Every point of a turn's loss has its cause, and a hidden game's causes give nothing away."""

import random
import re
from fractions import Fraction

import numpy as np
import pytest

from tcs.battle.captain import Command
from tcs.battle.contenders import contenders_of
from tcs.battle.story import Disclosure, Teller, exact_result, ledgers_by_turn, shares_of
from tcs.damage.calls import every_call
from tcs.damage.ledger import CAP, causes_between
from tcs.fleet.scenario import PRESETS
from tcs.game import corrections, game_post, game_reports, referee
from tcs.game.board import Board
from tcs.game.game_model import CalledLine, Player
from tcs.game.sight import Sight
from tcs.support.problems import InputError
from tcs.workbook import samples
from tests.game.support import game_of, order, typed, unplanned

IN_LINE = {"Ships": "Fleet", "Position": "line", "Withdraw": "never"}


def losses(game, reader):
    sections = game_reports.report(game, game.turn, reader).sections
    return [line for section in sections if section.title.startswith("The losses") for line in section.lines]


def assert_the_printed_figures_add_up(lines):
    for block in re.split(r"\n(?=.* has lost )", "\n".join(line.strip() for line in lines)):
        if found := re.search(r"has lost ([\d.]+)%(?:, (?:up|down) from ([\d.]+)%)?", block):
            steps = re.findall(r"^([+-][\d.]+): (.*)", block, re.MULTILINE)
            assert sum(Fraction(step) for step, _ in steps) == Fraction(found[1]) - Fraction(found[2] or found[1])
            for step, words in steps:
                parts = re.findall(r" ([+-]\d+\.\d\d)[,)]", words)
                assert not parts or sum(map(Fraction, parts)) == Fraction(step)


def checked_causes(before, after, chance):
    """The causes between two ledgers, which add up exactly whatever a reader is told of them."""
    causes, change = causes_between(before, after), after.percent - before.percent
    assert sum(cause.points for cause in causes) == change
    unseen = {hull for hull in range(after.fleet.hulls) if chance.random() < 0.3}
    for disclosure in (Disclosure(), Disclosure(False, False, unseen), Disclosure(unseen=unseen)):
        shares = shares_of(causes, (), disclosure, str)
        assert sum(share.points for share in shares) == change
        assert all(sum(points for _, points in share.parts) == share.points for share in shares if share.parts)
    return causes


@pytest.mark.parametrize(
    ("fleets", "scenario", "changes", "seed"),
    [
        (("granite", "rapier"), "1982", {}, 1),
        (("billion", "billion"), "billion", {}, 2),
        (("billion", "billion"), "billion", {"combat.no_repairs": False}, 3),
        (("billion", "billion"), "billion", {"scoring.cap_at_ship_value": False, "scoring.ship_value": "list"}, 4),
    ],
)
@pytest.mark.slow
def test_the_causes_add_up_in_each_turn_of_a_battle(fleets, scenario, changes, seed):
    rules = PRESETS[scenario].changed(changes)
    command, dice = Command(contenders_of(list(map(samples.read, fleets)), rules), rules), np.random.default_rng(seed)
    turns, percents = [], [exact_result(command.muster).lost_percent]
    while not command.muster.battle.is_over:
        turns.append(command.play_turn(dice))
        percents.append(exact_result(command.muster).lost_percent)
    ledgers = ledgers_by_turn(command.muster, turns)
    assert [tuple(ledger.percent for ledger in both) for both in ledgers] == percents and any(percents[-1])
    for turn in range(len(turns)):
        for side in (0, 1):
            checked_causes(ledgers[turn][side], ledgers[turn + 1][side], random.Random(seed))
    for lines in Teller(command.muster).in_brief(turns):
        assert_the_printed_figures_add_up(lines)


def test_the_causes_add_up_for_any_typed_results():
    rules, met = PRESETS["billion"].changed({"combat.no_repairs": False}), set()
    calls = [*every_call(), "Abandoned", "Fuel-3 x9", *["Jump-3", "Repair jump", "Repair power", "Repair laser"] * 4]
    for seed in range(2):
        chance = random.Random(seed)
        game = unplanned(referee.new_game([Player("b.xlsx", samples.data("billion"))] * 2, rules, seed))
        hulls = Board.latest(game).muster.combatants[0].hull_ids
        while game.turn < 4 and not game.is_over:
            typed(game, ends=False)
            for _ in range(6):
                name, number = chance.choice(hulls)
                line = CalledLine(chance.randrange(2), f"{name} {number}, {chance.choice(calls)}")
                game.open_turn.calls.append(line)
                try:
                    referee.open_turn_of(game)
                except InputError:
                    game.open_turn.calls.pop()
            referee.play_turn(game)
            board = Board.latest(game)
            for before, after in zip(board.before.result.sides, board.result.sides, strict=True):
                met |= {cause.kind for cause in checked_causes(before.ledger, after.ledger, chance)}
            assert_the_printed_figures_add_up(losses(game, 0))
    assert met >= {"stranded", "damaged"}


@pytest.mark.parametrize(
    ("earlier", "line", "words"),
    [
        ("", "Florin, Critical: jump", "Florin 1 stranded (jump drive out and no berth)"),
        ("", "Florin, Critical: hangars", "Farthing 1-6 stranded (no jump drive and no berth)"),
        ("", "Groat 1, Critical: vaporized", "Groat 1 vaporized"),
        ("", "Groat 1, Abandoned", "Groat 1 abandoned"),
        ("", "Groat 1, Fuel tanks shattered", "Groat 1 wrecked (no fuel)"),
        ("", "Florin, Fuel-1, Weapon-1", "Florin 1 damaged (fuel +"),
        ("", "Farthing 1, Crew-1, Critical: computer, Critical: maneuver x9, Power-1 x5, Weapon-1 x9", CAP),
        ("Florin, Maneuver-1", "Florin, Repair maneuver", "Florin 1 repaired (maneuver drive -"),
        ("Florin, Jump-1 x3", "Florin, Repair jump", "Farthing 1-6 saved again (carried out)"),
        ("Florin, Jump-1 x3", "Florin, Repair jump", "Florin 1 saved again (able to jump)"),
        ("Florin, Jump-1 x3", "Florin, Critical: power plant", "+0.00: Florin 1 wrecked (already counted as lost)"),
        ("Farthing 1-6, Crew-1; Groat 1-2, Crew-2", "Florin, Crew-2", "stranded (too few crew to jump and no berth)"),
    ],
)
@pytest.mark.slow
def test_each_cause_is_told(earlier, line, words):
    rules = PRESETS["billion"].changed({"combat.no_repairs": False})
    game = unplanned(referee.new_game([Player("b.xlsx", samples.data("billion"))] * 2, rules, 1))
    typed(game, *((0, text) for text in earlier.split("; ") if text))
    if game.is_over:  # a fleet with no crew cannot fire, so it all happens in one turn
        referee.undo(game)
        corrections.change_line(game, 1, None, CalledLine(0, line), is_sure=True)
        referee.play_turn(game)
    else:
        typed(game, (0, line))
    assert words in " ".join(losses(game, 1)) and words in game_post.exported(game)["story.txt"].decode()
    assert not re.search("Florin|Groat|Farthing", game_reports.report(game, game.turn, None).text)
    assert_the_printed_figures_add_up(losses(game, None))


def hidden_game(line):
    """Only Florin has been seen, and takes this."""
    game = unplanned(game_of(hides=True))
    order(game, 0, {"Ships": "Fleet", "Position": "reserve"}, IN_LINE | {"Ships": "Florin"})
    return typed(game, (0, line))


def test_hulls_that_have_not_been_seen_are_neither_named_nor_counted():
    game = hidden_game("Florin, Critical: jump")
    own, enemy, public = (losses(game, reader) for reader in (0, 1, None))
    assert "Farthing 1-6 stranded (no jump drive and no berth)" in " ".join(own)
    words = [[line.partition(": ")[2] for line in lines[1:-1]] for lines in (enemy, public)]
    assert words == [
        ["Florin 1 stranded (jump drive out and no berth).", "hulls not yet identified, stranded."],
        ["1 hull stranded.", "hulls not yet identified, stranded."],
    ]
    assert public == next(game_reports.turns_in_brief(game))[1][-4:]
    for lines in (own, enemy, public):
        assert_the_printed_figures_add_up(lines)


def test_what_a_result_did_to_an_unseen_hull_is_not_told():
    sight = Sight(Board.latest(hidden_game("Florin, Fuel-1")), 0)
    for name in ("Groat 1", "Farthing 1"):  # one is stranded by it, and the other has no jump drive to hit
        contact = sight.pick(0, *sight.hulls_named(0, name))
        (cause,) = losses(hidden_game(f"Contact {contact}, Jump-3"), 1)[1:-1]
        assert cause.partition(": ")[2] == "hulls not yet identified (1 hit), with any stranding among them."
