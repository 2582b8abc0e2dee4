"""The volley tables and the damage strips."""

from collections import Counter
from fractions import Fraction

import pytest

from benchmarks.throws import MOST_THROWS, most_throws, parts_of
from tcs.damage import chances, volleys
from tcs.damage.shot import DamageThrow
from tcs.paper.referee_card import strip_error_in_percent, volley_tables


@pytest.mark.parametrize("needed", volleys.NEEDS)
def test_every_row_has_exactly_the_true_mean(needed):
    for count in volleys.ROWS:
        row = volleys.successes(count, needed)
        mean = sum(chance * each for chance, each in zip(chances.TWO_DICE.values(), row, strict=True))
        assert mean == count * chances.reaching(needed, rethrows=False)
        assert 0 <= min(row) <= max(row) <= count


def test_the_largest_errors_are_those_that_the_manual_states():
    assert (volley_tables()["largest_error"], volley_tables()["error_from_ten"], strip_error_in_percent()) == (
        21,
        14,
        13,
    )


def test_any_number_is_the_sum_of_its_rows():
    for count in range(1, 3_000, 7):
        assert sum(parts_of(count)) == count and set(parts_of(count)) <= set(volleys.ROWS)


def test_a_strip_has_each_result_as_often_as_the_dice_give_it():
    assert {total: Fraction(times, 216) for total, times in Counter(volleys.STRIP).items()} == chances.TWO_DICE
    strip = Counter(volleys.strip_of(DamageThrow(0, 11, 6, True, False)))
    assert strip == {"F1*": 6, "W1": 12 + 18, "": 180}


def test_a_turn_of_granite_against_rapier_takes_at_most_150_throws_a_side():
    counts = most_throws(seed=2)
    assert max(one_by_one for one_by_one, _ in counts) > 2_000
    assert max(by_volleys for _, by_volleys in counts) <= MOST_THROWS
