"""A side that cannot fire loses, whatever the percentages; and where the sheets leave that open, the referee says."""

import random
from dataclasses import replace

import numpy as np
import pytest
from openpyxl import load_workbook

import tcs
from tcs.battle.captain import Command
from tcs.battle.contenders import after_battle, contenders_of
from tcs.battle.story import exact_result
from tcs.damage.victory import decided
from tcs.fleet.scenario import DEFAULT
from tcs.workbook.entry import entry_from_bytes
from tcs.workbook.fought_fleet import read_side
from tests.battles import MISSILES
from tests.support import bare, problems, write_fleet

GUNS, LAUNCHERS = [bare(Count=2)], [bare(Count=2) | MISSILES]
WITH_A_TUG = [*GUNS, bare(Class="Tug", Role="tug")]
BOTH = {"Ship": "Skiff 1-2"}


@pytest.fixture
def against_a_worse_loser(fleet_file):
    """Red, and a Blue that has lost half its fleet and can still fire."""
    blue = fleet_file(GUNS, [{"Ship": "Skiff 1", "Status": "vaporized"}], Name="Blue")
    return lambda ships, damage=(), hits=None: (fleet_file(ships, list(damage), hits, Name="Red"), blue)


def ending(*files, **ruling):
    result = tcs.score(*files, **ruling)
    return result.outcome, result.winner


@pytest.mark.parametrize(
    "cells",
    [{"Silenced": "yes"}, {"Crew hits": 1}, {"Fire control out": "y"}, {"Laser batteries lost": 1}, {"Safe area": "y"}],
)
def test_a_side_that_cannot_fire_loses_automatically(against_a_worse_loser, cli, cells):
    red, blue = against_a_worse_loser(GUNS, [BOTH | cells])
    assert ending(red, blue) == ending(blue, red) == ("automatic", "Blue")
    assert "Red has no hull left in the battle that can fire." in cli("score", red, blue).out
    assert "the other side wins automatically." in cli("status", red).out
    assert "the losses cannot decide" in problems(tcs.score, red, blue, on_losses=True)[0][1]


def test_one_hull_that_can_fire_is_enough_and_with_none_on_either_side_the_losses_decide(against_a_worse_loser):
    assert ending(*against_a_worse_loser(GUNS, [{"Ship": "Skiff 1", "Silenced": "yes"}])) == ("losses", "Red")
    silenced, _ = against_a_worse_loser(GUNS, [BOTH | {"Silenced": "yes"}])
    assert ending(silenced, silenced) == ("draw", None)


def test_a_concession_comes_before_the_damage(against_a_worse_loser):
    assert ending(*against_a_worse_loser(GUNS, [BOTH | {"Silenced": "yes"}]), conceded="b") == ("concession", "Red")


@pytest.mark.parametrize(
    ("ships", "damage", "hits", "words"),
    [
        (LAUNCHERS, [BOTH | {"Missile turns left": 0}], None, "only in the game's last turn"),
        (LAUNCHERS, [], [BOTH | {"Turn": "1-10", "Result": "In line"}], "only in the game's last turn"),
        (WITH_A_TUG, [BOTH | {"Silenced": "yes"}], None, "from the safe area"),
    ],
)
def test_where_the_sheets_do_not_settle_it_the_referee_must(against_a_worse_loser, cli, ships, damage, hits, words):
    files = against_a_worse_loser(ships, damage, hits)
    refused = cli("score", *files)
    assert (refused.status, refused.out) == (2, "") and words in refused.err and "--on-losses" in refused.err
    assert words in cli("status", files[0]).out
    assert cli("score", *files, "--on-losses", "--json").json["winner"] == "Red"
    assert ending(*files, automatic="b") == ("automatic", "Blue")


def test_a_log_or_a_column_can_settle_it(against_a_worse_loser, rules):
    def in_line(turns):
        return against_a_worse_loser(LAUNCHERS, hits=[BOTH | {"Turn": turns, "Result": "In line"}])

    assert ending(*in_line("1-11")) == ("automatic", "Blue")
    assert ending(*in_line("1-10"), scenario=rules(turn_limit=10)) == ("losses", "Red")
    for answer, expected in (("yes", ("automatic", "Blue")), ("no", ("losses", "Red"))):
        damage = [BOTH | {"Silenced": "yes"}, {"Ship": "Tug", "In safe area": answer}]
        assert ending(*against_a_worse_loser(WITH_A_TUG, damage)) == expected


def test_silenced_and_crew_hits_must_agree(fleet_file):
    assert problems(tcs.score, fleet_file(GUNS, [BOTH | {"Silenced": "no", "Crew hits": 1}]))[0][0] == "Damage!B2"


def test_the_damage_sheet_has_the_columns_that_decide_it(against_a_worse_loser, cli):
    red, blue = against_a_worse_loser(LAUNCHERS)
    cli("damage", red, "-o", "after.xlsx")
    sheet = (book := load_workbook("after.xlsx"))["Damage"]
    columns = {cell.value: cell.column for cell in sheet[1]}
    assert {"Fire control out", "Missile turns used", "In safe area"} < columns.keys()
    sheet.cell(2, columns["Silenced"], "yes"), sheet.cell(3, columns["Silenced"], "yes")
    book.save("after.xlsx")
    assert ending("after.xlsx", blue) == ("automatic", "Blue")


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_the_sheets_of_a_battle_never_contradict_the_engine(tmp_path, seed):
    """With its Ending cells ignored, a saved battle gives the engine's ending or asks the referee."""
    choose = random.Random(seed).choice
    fleets = [[bare(Count=choose([1, 2]), Computer="6", Power_plant=4) | choose([{}, MISSILES])] for _ in "ab"]
    entries = [tcs.read(write_fleet(tmp_path / f"{n}.xlsx", ships)) for n, ships in enumerate(fleets)]
    scenario = DEFAULT.changed({"turn_limit": choose([3, 10, 12])})
    command = Command(contenders_of(entries, scenario), scenario)
    muster, turns = command.muster, command.play_out(np.random.default_rng(seed))
    saved = [entry_from_bytes(after_battle(entries[side], muster, side, turns), "saved") for side in (0, 1)]
    sides, played = [read_side(entry, scenario) for entry in saved], exact_result(muster)
    assert (decided(sides).outcome, decided(sides).winner_index) == (played.outcome, played.winner_index)
    try:
        unprompted = decided([replace(side, admits=None) for side in sides])
    except tcs.InputError as error:
        assert "does not settle" in str(error)
    else:
        assert (unprompted.outcome, unprompted.winner_index) == (played.outcome, played.winner_index)
