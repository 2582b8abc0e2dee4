"""The best mix in a table of all against all: the equilibrium of a zero-sum game, by a linear program."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def best_mix(table: ArrayLike) -> np.ndarray[Any, Any]:
    """The share of each row in the mix that does best against its worst column."""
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
