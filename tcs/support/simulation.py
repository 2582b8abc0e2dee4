"""What any simulation's results allow one to say: how sure a figure is, and which rival or mix of them is best."""

from collections.abc import Callable, Sequence
from math import ceil, hypot, inf, log, sqrt
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

Rival = TypeVar("Rival")
_FIELD_SHRINKS_BY = 3
Z_95 = 1.959964
_FIRST_TS = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306)


class Estimate(NamedTuple):
    """A simulated figure and its 95% interval."""

    mean: float
    low: float
    high: float

    def as_json(self) -> dict[str, float]:
        return {name: round(figure, 6) for name, figure in self._asdict().items()}


def share_of(count: float, battles: int, doubt: float = 0) -> Estimate:
    """A chance from a count of battles, with Wilson's interval, which stays sound near 0 and 1.

    `doubt` is luck that more battles would not even out, as a share of the variance of one battle.
    """
    if doubt == inf:
        return Estimate(count / battles, 0.0, 1.0)
    share, spread = count / battles, Z_95**2 * (1 / battles + doubt)
    middle = (share + spread / 2) / (1 + spread)
    half = sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return Estimate(share, max(0.0, min(share, middle - half)), min(1.0, max(share, middle + half)))


def _t_95(count: int) -> float:
    """Student's t for the 95% interval of the mean of so many figures, by the Cornish-Fisher series past the table."""
    if (freedom := count - 1) <= len(_FIRST_TS):
        return _FIRST_TS[freedom - 1]
    z = Z_95
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def mean_of(figures: np.ndarray[Any, Any], least: float, most: float, doubt: float = 0) -> Estimate:
    """The mean of figures that must lie between these two. From one figure, it could be anywhere between them."""
    mean = min(most, max(least, float(figures.mean())))
    if len(figures) < 2 or doubt == inf:
        return Estimate(mean, least, most)
    half = _t_95(len(figures)) * float(figures.std(ddof=1)) * sqrt(1 / len(figures) + doubt)
    return Estimate(mean, max(least, mean - half), min(most, mean + half))


def differ(one: Estimate, other: Estimate) -> bool:
    """Whether two estimates are further apart than luck explains."""
    return abs(one.mean - other.mean) > hypot(one.high - one.low, other.high - other.low) / 2


def is_clearly_above(one: Estimate, other: Estimate) -> bool:
    return one.mean > other.mean and differ(one, other)


def against_a_mix(chances: Sequence[Estimate], shares: Sequence[float]) -> Estimate:
    """The chance against a fleet that is drawn by lot, from the chance against each."""
    pairs = list(zip(chances, shares, strict=True))
    mean = sum(each.mean * share for each, share in pairs) / sum(shares)
    below = hypot(*((each.mean - each.low) * share for each, share in pairs)) / sum(shares)
    above = hypot(*((each.high - each.mean) * share for each, share in pairs)) / sum(shares)
    mean = min(1.0, round(mean, 9))
    return Estimate(mean, max(0.0, mean - below), min(1.0, mean + above))


def chance_in_words(chance: Estimate, *, was_hurried: bool = False) -> str:
    """A chance and its interval, as in "52% (49 to 55)". Only every battle, or none, reads as 100% or 0%."""
    percent = round(100 * chance.mean) if chance.mean in (0, 1) else min(99, max(1, round(100 * chance.mean)))
    mark = "?" if was_hurried or (chance.low, chance.high) == (0, 1) else ""
    return f"{percent}%{mark} ({int(100 * chance.low)} to {-int(-100 * chance.high // 1)})"


def race(
    field: Sequence[Rival], battles: int, fight: Callable[[Sequence[Rival], int], Sequence[float]], places: int = 1
) -> list[Rival]:
    """The best few rivals, the best first, for about so many battles in all. This is successive halving, in thirds.

    Each heat has an equal share of the battles. `fight` has those who are left fight so many more each, and gives each
    one's merit in all its battles so far.
    """
    left, heats = list(field), max(1, ceil(log(max(1, len(field) / places), _FIELD_SHRINKS_BY)))
    for _ in range(heats if left[1:] else 0):
        merits = fight(left, max(1, round(battles / heats / len(left))))
        ranked = sorted(range(len(left)), key=lambda place: -merits[place])
        left = [left[place] for place in ranked[: max(places, ceil(len(left) / _FIELD_SHRINKS_BY))]]
    return left


def best_mix(table: ArrayLike) -> np.ndarray[Any, Any]:
    """The share of each row in the mix that does best against its worst column, by a linear program."""
    import highspy

    payoffs, program = np.asarray(table, dtype=float), highspy.Highs()  # type: ignore[no-untyped-call]
    program.silent()
    shares, worst = [program.addVariable(0, 1) for _ in payoffs], program.addVariable(-highspy.kHighsInf)
    program.addConstr(program.qsum(shares) == 1)
    for column in payoffs.T.round(6).tolist():
        program.addConstr(program.qsum(each * share for each, share in zip(column, shares, strict=True)) >= worst)
    program.maximize(worst)
    if (status := program.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
        raise ArithmeticError(f"HiGHS found no best mix: {program.modelStatusToString(status)}.")
    found = np.maximum(program.vals(shares), 0)
    return np.asarray(found / found.sum())
