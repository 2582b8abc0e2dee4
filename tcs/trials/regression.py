"""What each option of a plan is worth, from trials in which many vary at once: a Bayesian logistic regression."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from tcs.captains.options import Cell
from tcs.trials.arena import Array
from tcs.trials.rehearsal import Picks

# A trial scores from -1 to 1, and a worth of 0.02 is about a point of the chance to win. Before any trial, an option is
# taken to be a little worse than a blank, give or take so much.
_FIRST_GUESS, _FIRST_DOUBT = -0.05, 0.4
_SURE = 0.8  # in standard errors
# An option's worth depends on the rest of both plans. So a trial counts for less for each cell in which the plans have
# changed since, and for far less if it departs from them in several cells that matter.
_KEPT_FOR_A_CHANGE, _A_LARGE_DEPARTURE, _REMOTENESS = 0.9, 0.2, 3.0


class Regression:
    """What each option is worth against a blank, with how sure that is. Twin fleets share their options."""

    def __init__(self, cells: Sequence[Sequence[Cell]], are_twins: bool) -> None:
        sizes = [[len(cell.options) for cell in its] for its in cells]
        first = 1 if are_twins else 1 + sum(sizes[0])
        # Column 0 is the first side's advantage when every cell is blank.
        self._columns = [
            [
                np.arange(end - size, end)
                for size, end in zip(its, list(accumulate(its, initial=start))[1:], strict=True)
            ]
            for its, start in zip(sizes, (1, first), strict=True)
        ]
        self._guess = np.array([0.0, *[_FIRST_GUESS] * (first - 1 + sum(sizes[1]))])
        self._prior = np.diag([1e6 if are_twins else 1.0, *[_FIRST_DOUBT**-2] * (len(self._guess) - 1)])
        self._trials, self._margins = list[Sequence[Picks]](), list[Array]()
        self._plans_then = list[list[int]]()
        self.worth, self._covariance = self._guess, np.linalg.inv(self._prior)

    def learn(self, trials: Sequence[Sequence[Picks]], found: Sequence[Array], best: Sequence[Picks]) -> None:
        """Take in some more trials, and fit them all again, for plans near the `best` so far."""
        self._trials += trials
        self._margins += found
        self._plans_then += [[*best[0], *best[1]]] * len(trials)
        every, latest = np.array(self._margins), np.array(self._margins[-2 * len(trials) :])
        # A margin counts for less and less beyond the usual spread, since it is the win that matters.
        scale = max(1e-3, float(np.median(np.abs(latest - np.median(latest)))))
        scores, rows = np.tanh(every / scale / 1.5).mean(axis=1), np.eye(1, len(self.worth)).repeat(len(every), axis=0)
        departures = []  # for each cell, how much each trial's pick matters against the best one
        for side, sign in enumerate((1, -1)):
            picks = np.array([trial[side] for trial in self._trials]).reshape(len(every), -1)
            for cell, columns in enumerate(self._columns[side]):
                rows[:, columns] += sign * (picks[:, [cell]] == np.arange(1, len(columns) + 1))
                worths = np.array([0.0, *self.worth[columns]])
                departures.append(np.abs(worths[picks[:, cell]] - worths[best[side][cell]]))
        large = np.maximum(0, np.array([np.zeros(len(every)), *departures]) - _A_LARGE_DEPARTURE)
        nearness = np.exp(-_REMOTENESS * (large.sum(axis=0) - large.max(axis=0)))
        nearness *= _KEPT_FOR_A_CHANGE ** (np.array(self._plans_then) != self._plans_then[-1]).sum(axis=1)
        for _ in range(4):
            means = np.tanh(rows @ self.worth)
            room = np.maximum(1 - means**2, 0.05)
            noise = (nearness @ ((scores - means) ** 2 / room) + 0.25 * 8) / (nearness.sum() + 8)
            self._covariance = np.linalg.inv(self._prior + (rows.T * nearness * room / noise) @ rows)
            pull = rows.T @ (nearness * (scores - means)) / noise + self._prior @ (self._guess - self.worth)
            self.worth = self.worth + np.clip(self._covariance @ pull, -0.5, 0.5)

    def drawn(self, dice: np.random.Generator) -> Array:
        """Worths that might be the true ones."""
        found: Array = self.worth + np.linalg.cholesky(self._covariance) @ dice.standard_normal(len(self.worth))
        return found

    def best(self, side: int, worth: Array) -> Picks:
        return tuple(int(np.argmax([0.0, *worth[columns]])) for columns in self._columns[side])

    def gains(self, side: int, picks: Picks, doubt: float) -> list[Array]:
        """For each cell, what each pick would gain over the one in hand, plus so many standard errors."""
        found = []
        for columns, pick in zip(self._columns[side], picks, strict=True):
            each = np.vstack([np.zeros(len(self.worth)), np.eye(len(self.worth))[columns]])
            changes = each - each[pick]
            found.append(changes @ self.worth + doubt * np.sqrt((changes @ self._covariance * changes).sum(axis=1)))
        return found

    def improved(self, side: int, picks: Picks) -> Picks:
        """The picks after each change that is unlikely to be luck."""
        return tuple(int(np.argmax(each)) for each in self.gains(side, picks, -_SURE))
