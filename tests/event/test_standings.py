from fractions import Fraction

import pytest

from tcs.event import entries, results, rounds, settings
from tcs.event.standings import shown_margins, standings
from tests.event.support import event_of, ranking, report, seat
from tests.support import problems


@pytest.mark.parametrize(
    ("lost", "ended", "a", "b"),
    [
        ((10, "25.5"), None, (2, Fraction("15.5")), (0, Fraction("-15.5"))),
        ((10, 10), None, (1, 0), (1, 0)),
        (None, ("concession", 0), (2, None), (0, -100)),
        (None, ("automatic", 1), (0, -100), (2, None)),
        ((10, 40), ("concession", 0), (2, 30), (0, -30)),
        ((40, 10), ("concession", 0), (2, 0), (0, 0)),
        (None, ("forfeit", 0), (2, None), (0, -100)),
        (None, ("forfeit", None), (0, -100), (0, -100)),
    ],
)
def test_points_and_margins_of_one_game(lost, ended, a, b):
    seat(event := event_of("AB"), "AB")
    report(event, 1, lost, ended)
    assert {name: (points, margin) for _, name, points, margin, _ in ranking(event)} == {"A": a, "B": b}


def test_a_bye_and_a_win_with_no_figures_leave_the_mean_alone():
    seat(event := event_of("ABC", rounds=3), "AB")
    report(event, 1, (10, 40))
    seat(event, "AC")
    report(event, 1, ended=("concession", 0))
    seat(event, "BC")
    report(event, 1, (20, 30))
    assert ranking(event) == [("1", "A", 6, 30, 6), ("2", "B", 4, -10, 8), ("3", "C", 2, -55, 10)]


def test_a_penalty_is_added_before_the_winner_is_decided_and_stays_as_filed():
    event = event_of("AB")
    (a := event.entrant("A")).errors = 1
    entries.waive(event, a, "Tugs short", Fraction(5))
    seat(event, "AB")
    assert report(event, 1, (10, 12)) == "Round 1, table 1: B wins (lost: A 15.00% with its penalty, B 12.00%)."
    entries.waive(event, a, "Forgiven", Fraction(0))
    assert ranking(event) == [("1", "B", 2, 3, 0), ("2", "A", 0, -3, 2)]
    assert "already has this result" in report(event, 1, (10, 12))
    assert report(event, 1, (10, 12), correct=True).endswith("The penalty of A is now 0, where it was 5.")


@pytest.mark.parametrize(
    ("order", "ranks"),
    [
        ("points,margin", ["1B", "2A", "3D", "4C"]),
        ("points, Head to head", ["1A", "2B", "3C", "4D"]),
        ("margin", ["1B", "2A", "3D", "4C"]),
        ("opponents", ["=1C", "=1D", "=3A", "=3B"]),
        ("points", ["=1A", "=1B", "=3C", "=3D"]),
    ],
)
def test_the_order_is_the_organisers(order, ranks):
    event = event_of("ABCD", rounds=3, order=settings.parse_order(order))
    for pairs, figures in (("AB CD", ((1, 2), (1, 2))), ("AC BD", ((1, 9), (1, 9))), ("DA BC", ((1, 2), (1, 50)))):
        seat(event, *pairs.split())
        for table, lost in enumerate(figures, 1):
            report(event, table, lost)
    assert sorted(rank + name for rank, name, *_ in ranking(event)) == ranks


def test_head_to_head_needs_all_the_tied_to_have_met():
    seat(event := event_of("ABCD", order=("head-to-head",)), "AB", "CD")
    report(event, 1, (1, 2))
    assert [rank for rank, *_ in ranking(event)] == ["=1"] * 4


def test_margins_show_enough_decimals_to_explain_the_order():
    seat(event := event_of("ABCD"), "AB", "CD")
    report(event, 1, (1, "2.0001"))
    report(event, 2, (1, "2.0002"))
    assert shown_margins(standings(event)) == ["+1.0002", "+1.0001", "-1.0001", "-1.0002"]


def test_a_correction_must_be_meant_and_the_log_keeps_both_versions():
    seat(event := event_of("ABCD"), "AB", "CD")
    report(event, 1, (1, 2))
    report(event, 2, (1, 2))
    seat(event, "AC", "BD")
    assert "file a correction" in problems(report, event, 1, (3, 2), number=1)[0][1]
    assert "Round 2 stays as it was paired" in report(event, 1, (3, 2), number=1, correct=True)
    assert {name: points for _, name, points, *_ in ranking(event)} == {"A": 0, "B": 2, "C": 2, "D": 0}
    assert event.log[-1].text.endswith(
        "B wins (lost: A 3.00%, B 2.00%). This corrects: A wins (lost: A 1.00%, B 2.00%)."
    )
    assert [outcome.lost for outcome in event.outcomes] == [(1, 2), (1, 2), (3, 2)]


def test_a_top_cut_outranks_the_swiss_and_a_drawn_game_needs_a_decision():
    seat(event := event_of("ABCD", rounds=1, cut=2), "AB", "CD")
    report(event, 1, (1, 9))
    report(event, 2, (1, 5))
    seat(event, "AC")
    assert "The referee must decide" in report(event, 1, (7, 7))
    assert not rounds.is_over(event)
    results.decide(event, event.round(), event.entrant("C"))
    assert rounds.is_over(event)
    assert ranking(event) == [("1", "C", 2, 4, 0), ("2", "A", 2, 8, 0), ("3", "D", 0, -4, 2), ("4", "B", 0, -8, 2)]
