import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest

from tcs import InputError
from tcs.event import entries, event_file, event_papers, results, rounds
from tcs.event.event_model import ELIMINATION, ROUND_ROBIN, SWISS
from tcs.event.event_reports import next_steps
from tcs.event.settings import plan
from tcs.event.standings import standings
from tests.event.support import event_of, join, ranking, report, seat
from tests.support import problems

ENDINGS = [("concession", 0), ("automatic", 1), ("forfeit", 0), ("forfeit", None)]


def titles(event):
    return [game.title for game in event.rounds[-1].games]


def play_round(event, dice):
    rounds.pair(event)
    rounds.publish(event)
    for game in event.round().tables:
        report(event, game.table, dice.sample(range(100), 2))


def can_be_seated(players, history):
    """By trying every pairing, without networkx."""

    @cache
    def fits(left):
        return not left or any(
            frozenset({left[0], other} - {None}) not in history and fits(tuple(p for p in left[1:] if p is not other))
            for other in left[1:]
        )

    return fits((*players, *[None] * (len(players) % 2)))


def any_result(event, dice, table, **options):
    if dice.random() < 0.2:
        return report(event, table, ended=dice.choice(ENDINGS), **options)
    return report(event, table, (dice.randrange(6), dice.randrange(6)), **options)


def reloaded(event):
    return event_file.from_rows(
        {table: sorted(found, key=lambda row: row[0]) for table, found in event_file.to_rows(event).items()}
    )


@pytest.mark.parametrize("size", range(2, 34))
@pytest.mark.parametrize("choices", [{}, {"cut": 4}, {"format": ELIMINATION}, {"format": ROUND_ROBIN}], ids=str)
@pytest.mark.slow
def test_following_the_advice_ends_any_event_fairly(size, choices):
    dice, event = random.Random(f"{size}{choices}"), event_of(size, **choices)
    for _ in range(40 * size):
        step = next_steps(event)[0]
        if step.action == "report":
            break
        if step.action == "pair":
            history = {frozenset(game.entrants) for game in event.games()}
            try:
                rounds.pair(event)
            except InputError as error:
                assert "cannot be paired" in str(error) and not can_be_seated(event.players, history)
                rounds.pair(event, allow_repeats=True)
            else:
                assert event.draft.stage == ELIMINATION or history.isdisjoint(
                    frozenset(g.entrants) for g in event.draft.games
                )
            seated = [entrant for game in event.draft.games for entrant in game.entrants]
            assert len(set(seated)) == len(seated) and all(entrant.plays for entrant in seated)
            assert event.draft.stage != SWISS or set(seated) == set(event.players)
            assert [game.table for game in event.draft.tables] == list(range(1, len(event.draft.tables) + 1))
            assert event.draft.tables
        elif step.action == "publish":
            rounds.publish(event)
        elif step.action == "unpair":
            rounds.take_back(event)
        elif step.action == "decide":
            results.decide(event, event.round(), dice.choice(event.round().undecided[0].entrants))
        else:
            assert step.action == "file"
            for game in event.round().tables:
                any_result(event, dice, game.table, correct=True)
        if not event.published or len(event.published) > 6:
            continue
        if (throw := dice.random()) < 0.12:
            entries.drop(event, dice.choice(event.entrants))
        elif throw < 0.22 and not event.stage(ELIMINATION):
            join(event, f"Late {len(event.entrants)}")
        elif throw < 0.4 and (earlier := dice.choice(event.published)).stage != ELIMINATION:
            any_result(event, dice, dice.choice(earlier.tables).table, number=earlier.number, correct=True)
    assert rounds.is_over(event)

    table = standings(event)
    scored = [game for round_ in event.stage(event.settings.format) for game in round_.games]
    both_forfeit = sum(game.headline == "Both forfeit" for game in scored)
    assert sum(standing.points for standing in table) == 2 * (len(scored) - both_forfeit)
    keys = [(s.depth, s.points, s.margin or 0, s.opponents) for s in table]
    assert keys == sorted(keys, reverse=True)
    assert all(game.margin is None or game.margin >= 0 for s in table for game in s.games if game.letter == "W")
    assert ranking(reloaded(event)) == ranking(event)
    if event.settings.format == ROUND_ROBIN:
        met = Counter(frozenset(game.entrants) for game in event.games())
        assert all(met[frozenset(pair)] == 1 for pair in combinations(event.players, 2))
    if event.stage(ELIMINATION) and (last := event.round().tables[0].goes_on) and len(event.round().games) == 1:
        assert table[0].entrant is last
        assert [last.name] in event_papers.columns(event) or last.name in event_papers.columns(event)[-2]


@pytest.mark.parametrize("size", [*range(2, 14), 32])
def test_an_undisturbed_round_robin_takes_the_fewest_rounds(size):
    event, dice = event_of(size, format=ROUND_ROBIN), random.Random(size)
    while rounds.next_stage(event):
        play_round(event, dice)
    assert len(event.rounds) == size - 1 + size % 2
    assert {standing.count("B") for standing in standings(event)} == {size % 2}


@pytest.mark.parametrize("size", range(4, 11))
@pytest.mark.parametrize("seed", range(4))
def test_a_small_swiss_never_pairs_itself_into_a_corner(size, seed):
    event, dice = event_of(size, rounds=size - 1 + size % 2, seed=seed), random.Random(seed)
    while rounds.next_stage(event):
        play_round(event, dice)
    assert set(Counter(frozenset(game.entrants) for game in event.games()).values()) == {1}


def test_swiss_pairs_equal_points_and_gives_the_lowest_the_bye():
    event, dice = event_of(16), random.Random(1)
    for _ in range(4):
        points = {standing.entrant: standing.points for standing in standings(event)}
        play_round(event, dice)
        assert all(points[a] == points[b] for a, b in (game.entrants for game in event.round().games))
    assert rounds.is_over(event)
    play_round(odd := event_of(7), dice)
    last = standings(odd)[-1].entrant.name
    join(odd, "Late"), join(odd, "Later")
    rounds.pair(odd)
    assert titles(odd)[-1] == last


def test_pairings_depend_on_the_seed_and_not_on_the_order_of_entry():
    def first_round(names, seed):
        rounds.pair(event := event_of(names, seed=seed))
        return titles(event)

    assert first_round("ABCDEFGHI", 7) == first_round("IHGFEDCBA", 7) != first_round("ABCDEFGHI", 8)


def test_an_impossible_round_is_explained():
    seat(event := event_of("AB", rounds=2), "AB")
    report(event, 1, (1, 2))
    assert "needs A to meet B again. Allow that" in problems(rounds.pair, event)[0][1]
    rounds.pair(event, allow_repeats=True)
    assert list(rounds.doubts(event)) == ["A against B is a rematch."]


def test_missing_results_stop_a_round_unless_the_organiser_says():
    seat(event := event_of("ABCD"), "AB", "CD")
    report(event, 1, (1, 2))
    assert "missing from round 1, table 2." in problems(rounds.pair, event)[0][1]
    rounds.pair(event, despite_missing=True)
    rounds.publish(event)
    assert next_steps(event)[0].round == 1


def test_a_draft_that_a_drop_has_overtaken_is_not_published():
    rounds.pair(event := event_of("ABCD"))
    entries.drop(event, event.entrant("A"))
    assert "Pair it again" in problems(rounds.publish, event)[0][1]


def test_an_illegal_fleet_plays_only_on_a_waiver():
    illegal = join(event := event_of("AB"), "C", errors=2)
    rounds.pair(event)
    assert list(rounds.doubts(event)) == ["Left out, with an illegal fleet and no waiver: C."]
    assert "needs a reason" in problems(entries.waive, event, illegal, " ", Fraction(0))[0][1]
    entries.waive(event, illegal, "One pilot over", Fraction(1))
    rounds.pair(event)
    assert event.draft.game_of(illegal)


def test_the_top_seeds_have_the_byes_and_meet_last():
    seat(event := event_of("ABCDEF", rounds=1, cut=6), "AF", "BE", "CD")
    for table in (1, 2, 3):
        report(event, table, (table, 10))
    rounds.pair(event)
    assert titles(event) == ["A", "D against E", "B", "C against F"]
    rounds.publish(event)
    report(event, 1, (2, 1))
    report(event, 2, (1, 2))
    assert event_papers.columns(event) == [
        ["A", "(bye)", "D", "E", "B", "(bye)", "C", "F"],
        ["A", "E", "B", "C"],
        ["", ""],
        [""],
    ]


def test_a_round_with_results_is_taken_back_only_when_meant():
    seat(event := event_of("AB"), "AB")
    report(event, 1, (1, 2))
    assert "has 1 result" in problems(rounds.take_back, event)[0][1]
    rounds.take_back(event, with_results=True)
    assert not event.rounds and event.outcomes[0].lost == (1, 2)


def semi_finals():
    seat(event := event_of("ABCD", format=ELIMINATION), "AB", "CD")
    report(event, 1, (0, 90))
    report(event, 2, (10, 20))
    return event


def test_a_finalist_who_drops_does_not_win():
    entries.drop(event := semi_finals(), event.entrant("A"))
    assert "The event is over: C wins" in next_steps(event)[0].text


def test_a_correction_that_the_bracket_has_passed_is_pointed_out():
    rounds.pair(event := semi_finals())
    assert [step.action for step in next_steps(event)] == ["publish"]
    report(event, 1, (5, 5), correct=True)
    assert next_steps(event)[0].action == "decide"
    results.decide(event, event.round(), event.entrant("A"))
    rounds.publish(event)
    report(event, 1, (1, 2))
    report(event, 1, (90, 0), number=1, correct=True)
    assert next_steps(event)[0].text.startswith("A is in round 2, but by the corrected result did not go on")


def test_a_draft_says_when_the_standings_have_moved_under_it():
    play_round(event := event_of(4), random.Random(1))
    rounds.pair(event)
    assert list(rounds.doubts(event)) == []
    report(event, 1, (99, "99.5"), correct=True)
    assert "Pair it again to follow the standings" in next(rounds.doubts(event))


def test_the_length_of_a_swiss_follows_the_field_that_starts_it():
    seat(event := event_of("AB"), "AB")
    for name in "CDEFGH":
        join(event, name)
    assert plan(event) == "1 round of Swiss"
    rounds.take_back(event)
    assert plan(event) == "3 rounds of Swiss"


@pytest.mark.parametrize("size", [5, 6, 8])
@pytest.mark.parametrize("seed", range(6))
def test_a_small_round_robin_recovers_from_a_swap(size, seed):
    play_round(event := event_of(size, format=ROUND_ROBIN, seed=seed), dice := random.Random(seed))
    while True:
        rounds.pair(event)
        rounds.swap(event, *dice.sample(event.players, 2))
        if not list(rounds.doubts(event)):
            break
    rounds.publish(event)
    while rounds.next_stage(event):
        rounds.pair(event, despite_missing=True)
        rounds.publish(event)
    assert len(event.rounds) == size - 1 + size % 2


@pytest.mark.parametrize("size", [4, 7, 12])
@pytest.mark.parametrize("format_", ["swiss", "round-robin", "elimination"])
def test_two_who_are_kept_apart_do_not_meet_early_and_the_event_is_no_longer(size, format_):
    for seed in range(4):
        lengths = []
        for is_asked in (False, True):
            event = event_of(size, format=format_, seed=seed)
            rounds.pair(event)
            one, other = event.draft.tables[0].entrants
            if is_asked:
                assert "Pair round 1 again" in rounds.keep_apart(event, one, other)
                assert any("kept apart" in doubt for doubt in rounds.doubts(event))
                ((*_, last, _),) = rounds.kept_apart(event)
            while rounds.next_stage(event):
                rounds.pair(event)
                rounds.publish(event)
                for game in event.round().tables:
                    assert not (is_asked and {one, other} == set(game.entrants) and event.round().number <= last)
                    report(event, game.table, (1, 2))
            lengths.append(len(event.published))
        assert lengths[0] == lengths[1]


@pytest.mark.parametrize(
    ("typed", "time"), [("2pm", "14:00"), ("2.30 PM", "14:30"), ("12 a.m.", "00:00"), ("2027-03-06 12:15pm", "12:15")]
)
def test_the_clock_takes_a_time_as_it_is_said(typed, time):
    rounds.pair(event := event_of(2))
    rounds.publish(event, typed)
    assert f"{event.round().started:%H:%M}" == time
