"""Throwing a whole volley at once: our own method, and not the rulebook's statistical resolution.

A volley table gives the successes of many like throws from one throw of two dice. A strip gives the results of many
throws on one damage table. Both have exactly the true mean, and nearly the true spread.
"""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from math import comb, sqrt

from tcs.damage import combat_tables, shot
from tcs.damage.chances import TWO_DICE
from tcs.damage.combat_tables import Harm
from tcs.damage.shot import DamageThrow

WAYS = [int(36 * chance) for chance in TWO_DICE.values()]
NEEDS = range(3, 13)
# Any number of batteries is the sum of its thousands, hundreds, tens and units, which are thrown together.
ROWS = (*range(1, 10), *range(10, 100, 10), *range(100, 1_001, 100))
_STRETCHES, _NEAR_ENOUGH = (1, 0.95, 1.05, 0.88, 1.12, 0.78, 1.22, 1.35, 1.5), 0.03
_FOR_DISORDER = 0.08  # a row in which a higher throw gives less must be this much truer to be chosen


def ways_to_reach(needed: int) -> int:
    return sum(WAYS[needed - 2 :])


def _quantiles(count: int, chance: float) -> list[float]:
    """The true distribution cut into eleven slices as likely as the dice's totals, and the mean of each slice."""
    reach, top, spans = 7 * sqrt(count * chance * (1 - chance)) + 3, 0.0, []
    for number in range(max(0, int(count * chance - reach)), min(count, int(count * chance + reach)) + 1):
        ways = 36 * comb(count, number) * chance**number * (1 - chance) ** (count - number)
        spans.append((top, top := top + ways, number))
    return [
        sum(successes * max(0.0, min(high, top) - max(low, top - width)) for low, high, successes in spans) / width
        for width, top in zip(WAYS, accumulate(WAYS), strict=True)
    ]


def _whole_numbers(near: list[float], total: int, most: int) -> tuple[int, ...]:
    """The whole numbers nearest to these that, each taken its ways in 36, add up to exactly `total`."""
    best: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}
    for target, ways in zip(near, WAYS, strict=True):
        middle, longer = min(most, max(0, round(target))), dict[int, tuple[float, tuple[int, ...]]]()
        for so_far, (error, chosen) in best.items():
            for number in range(max(0, middle - 1), min(most, middle + 1) + 1):
                option = error + ways * (number - target) ** 2, (*chosen, number)
                longer[so_far + ways * number] = min(option, longer.get(so_far + ways * number, option))
        best = longer
    return best[total][1]


def spread_error(count: int, needed: int, row: tuple[int, ...]) -> float:
    """By what share a row's standard deviation is off the true one."""
    chance = ways_to_reach(needed) / 36
    variance = sum(ways * (each - count * chance) ** 2 for ways, each in zip(WAYS, row, strict=True)) / 36
    return abs(sqrt(variance / (count * chance * (1 - chance))) - 1)


@cache
def successes(count: int, needed: int) -> tuple[int, ...]:
    """For each total from 2 to 12, how many of `count` throws reach `needed`."""
    if (ways := ways_to_reach(needed)) > 18:  # the failures of this throw are the successes of its opposite
        return tuple(count - each for each in reversed(successes(count, 15 - needed)))
    mean, slices, rows = count * ways / 36, _quantiles(count, ways / 36), []
    variance = sum(each * (its - mean) ** 2 for each, its in zip(WAYS, slices, strict=True)) / 36
    for stretch in _STRETCHES:  # slicing loses some spread, and rounding adds some
        scale = stretch * sqrt(mean * (1 - ways / 36) / variance)
        rows.append(_whole_numbers([mean + scale * (each - mean) for each in slices], count * ways, count))
        if spread_error(count, needed, rows[-1]) < _NEAR_ENOUGH:
            break
    return min(rows, key=lambda row: spread_error(count, needed, row) + _FOR_DISORDER * (list(row) != sorted(row)))


# Each total of two dice, in hexadecimal, as often as it comes up in 216 throws. `python -m benchmarks strip` found
# the order, in which any run of up to MOST_FROM_A_STRIP varies nearly as so many real throws would.
_ORDER = (
    "8478a7688a478976a5658a765596a828565673557743924667778849863b54447596479aa5a2b7a294688ac765a77b76997b99576569"
    "48667983a939694c685b44585c85a878399b598857bb8774a7546679788377537ac7c98795433aa6b286895276c7b63b386b4a666789"
)
STRIP, MOST_FROM_A_STRIP = tuple(int(digit, 16) for digit in _ORDER), 36
LETTERS = {
    Harm.WEAPON: "W",
    Harm.FUEL: "F",
    Harm.MANEUVER: "M",
    Harm.JUMP: "J",
    Harm.POWER: "P",
    Harm.COMPUTER: "C",
    Harm.SCREEN: "S",
    Harm.CREW: "Cr",
    Harm.SHATTERED: "Sh",
    Harm.INTERIOR_EXPLOSION: "In",
    Harm.CRITICAL: "!",
    Harm.NOTHING: "",
}


def _cell(throw: DamageThrow, total: int) -> str:
    """A natural 2 is starred, since rules 4 and 9 ask more of it."""
    result = shot.result_of(throw, total)
    return f"{LETTERS[result.harm]}{result.size or ''}{'*' if total == 2 and throw.armor else ''}"


def strip_of(throw: DamageThrow) -> list[str]:
    return [_cell(throw, total) for total in STRIP]


def strip_spread_error(totals: frozenset[int]) -> float:
    """For a result that these totals give, the largest share by which a run's standard deviation is off."""
    chance, sums = float(sum(TWO_DICE[each] for each in totals)), [0, *accumulate(each in totals for each in STRIP * 2)]
    errors = []
    for run in range(1, MOST_FROM_A_STRIP + 1):
        variance = sum((sums[start + run] - sums[start] - run * chance) ** 2 for start in range(len(STRIP))) / len(
            STRIP
        )
        errors.append(abs(sqrt(variance / (run * chance * (1 - chance))) - 1))
    return max(errors)


def totals_of_each_result() -> Iterator[frozenset[int]]:
    """For every table and modifier: the totals that give each result, each kind of result, and any result."""
    for table in range(len(combat_tables.TABLE_NAMES)):
        for modifier in range(-3, combat_tables.HIGHEST_TOTAL):
            results = {total: combat_tables.damage_result(table, total + modifier) for total in TWO_DICE}
            for result in set(results.values()):
                for totals in (
                    frozenset(total for total, each in results.items() if each == result),
                    frozenset(total for total, each in results.items() if each.harm == result.harm),
                ):
                    if len(totals) < len(TWO_DICE):
                        yield totals
