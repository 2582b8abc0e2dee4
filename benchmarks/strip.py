"""How the order of the damage strip was found: by annealing, so that every run of it varies as real dice would."""

from collections.abc import Iterator
from math import exp

import numpy as np

from tcs.damage.chances import TWO_DICE
from tcs.damage.volleys import MOST_FROM_A_STRIP, totals_of_each_result

_RUNS, _STEPS = np.array([2, 3, 4, 6, 8, 11, 14, 18, 22, 26, 31, MOST_FROM_A_STRIP]), 200_000


def strip() -> Iterator[str]:
    chances, dice = np.array([float(each) for each in TWO_DICE.values()]), np.random.default_rng(1982)
    order = dice.permutation(np.repeat(np.arange(11), np.rint(216 * chances).astype(int)))
    sets = np.array(
        [[total in each for total in TWO_DICE] for each in sorted(set(totals_of_each_result()), key=sorted)]
    )
    true, ends = _RUNS[:, None] * (sets @ chances) * (1 - sets @ chances), np.arange(216) + _RUNS[:, None]
    off, pairs = np.eye(11) - chances, (sets[:, :, None] & sets[:, None, :]).reshape(len(sets), -1).T.astype(float)

    def error(order: np.ndarray) -> float:
        """The logarithm of a sum in which the worst variances count most."""
        sums = np.cumsum(off[np.concatenate([order, order[:MOST_FROM_A_STRIP]])], axis=0)
        counts = sums[ends] - sums[:216]
        variances = (counts.transpose(0, 2, 1) @ counts / 216).reshape(len(_RUNS), -1) @ pairs
        return float(np.log(np.square(np.square(np.log(variances / true))).sum()))

    now = error(order)
    for step in range(_STEPS):
        pair, other = dice.choice(216, 2, replace=False), order.copy()
        other[pair] = order[pair[::-1]]
        if (new := error(other)) < now or dice.random() < exp((now - new) / (0.08 * 0.1 ** (step / _STEPS))):
            order, now = other, new
    yield "".join(f"{total + 2:x}" for total in order)
