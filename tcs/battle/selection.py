"""Choosing among rivals: by a race that drops the losers, or as the best mix in a table of all against all."""

from collections.abc import Callable, Sequence
from math import ceil, log
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

Rival = TypeVar("Rival")
_FIELD_SHRINKS_BY = 3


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
