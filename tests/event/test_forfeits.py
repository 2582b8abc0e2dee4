"""Staying away never beats playing, and what an earlier release settled stays settled."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest

from tcs.event import event_file, results, rounds
from tcs.event.event_model import CRITERIA, FORMATS, SWISS
from tcs.event.standings import caveats, standings
from tests.event.support import event_of, ranking, report, seat, unpack_release_2

ORDERS = [order for size in range(1, 5) for order in permutations(CRITERIA, size)]


def played_at_random(dice):
    format_ = dice.choice(FORMATS)
    cut = dice.choice([0, 2, 4]) if format_ == SWISS else 0
    event = event_of(dice.randint(4, 7), format=format_, cut=cut, seed=dice.randrange(999))
    for entrant in event.entrants:
        entrant.penalty = Fraction(dice.choice([0, 0, 5]))
    while rounds.next_stage(event):
        rounds.pair(event, allow_repeats=True)
        rounds.publish(event)
        for game in event.round().tables:
            if dice.random() < 0.2:
                report(event, game.table, ended=(dice.choice(["forfeit", "concession"]), dice.randrange(2)))
            else:
                report(event, game.table, (dice.choice([0, 10, 100]), dice.choice([0, 10, 100])))
            if game in event.round().undecided:
                results.decide(event, event.round(), game.entrants[0])
    return event


@pytest.mark.parametrize("seed", range(30))
def test_a_forfeit_never_ranks_better_than_a_concession(seed):
    event = played_at_random(dice := random.Random(seed))
    round_ = dice.choice(event.published)
    game, side = dice.choice(round_.tables), dice.randrange(2)

    def places(kind):
        report(event, game.table, ended=(kind, 1 - side), number=round_.number, correct=True)
        for order in ORDERS:
            event.settings = replace(event.settings, order=order)
            for before_the_cut in (False, True):
                table = standings(event, before_the_cut=before_the_cut)
                yield next(standing.place for standing in table if standing.entrant is game.entrants[side])

    conceding, forfeiting = list(places("concession")), list(places("forfeit"))
    assert all(forfeit >= concession for forfeit, concession in zip(forfeiting, conceding, strict=True))


def test_a_win_and_a_forfeit_miss_the_cut():
    seat(event := event_of("ABCD", rounds=2, cut=2), "AB", "CD")
    report(event, 1, (10, 20)), report(event, 2, (10, 40))
    seat(event, "AC", "BD")
    report(event, 1, ended=("forfeit", 1)), report(event, 2, (10, 30))
    rounds.pair(event)
    assert [entrant.name for entrant in event.draft.field] == ["C", "B"]


@pytest.mark.parametrize("order", [("points",), ("opponents", "margin"), ("head-to-head",)])
def test_in_a_knock_out_a_forfeit_is_below_all_who_played_that_round(order):
    seat(event := event_of("ABCD", rounds=1, cut=4, order=order), "AB", "CD")
    report(event, 1, (0, 90)), report(event, 2, (1, 2))
    seat(event, "AB", "CD")
    report(event, 1, ended=("forfeit", 1)), report(event, 2, ended=("concession", 0))
    assert [(rank, name) for rank, name, *_ in ranking(event)][2:] == [("3", "D"), ("4", "A")]


def margins(name):
    return [(entrant, margin) for _, entrant, _, margin, _ in ranking(event_file.load(Path(f"{name}.tcs")))]


AS_RELEASED = [("Cy", 30), ("Ann", 10), ("Bo", 5), ("Di", -25)]
TODAY = [("Cy", 30), ("Bo", 5), ("Ann", -45), ("Di", -25)]


def test_an_event_that_is_over_keeps_its_standings_until_it_goes_on(cli):
    unpack_release_2()
    assert margins("over") == AS_RELEASED and "before tcs 3.0" in " ".join(
        cli("event", "standings", "over").out.split()
    )
    (
        cli("event", "reveal", "over"),
        cli("event", "clear", "over", 2),
        cli("event", "result", "over", 2, "--lost", 10, 30),
    )
    assert margins("over") == AS_RELEASED
    cli("event", "set", "over", "--cut", 2)
    assert margins("over") == TODAY


def test_a_cut_that_is_published_stands_and_any_other_is_by_todays_rule(cli):
    unpack_release_2()
    assert (margins("before-the-cut"), margins("after-the-cut")) == (TODAY, AS_RELEASED)
    cli("event", "result", "after-the-cut", 2, "--round", 2, "--lost", 11, 31, "--correct")
    assert caveats(event_file.load(Path("after-the-cut.tcs"))) == []
    cli("event", "unpair", "after-the-cut")
    assert margins("after-the-cut") == TODAY
