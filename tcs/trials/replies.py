"""Plans that no single change beats, by the double oracle method.

Each side's plans so far meet all of the other's, which gives each a best mix. Then every single change to a plan is
raced against the other side's mix. One that does better joins the table, and the mixes are worked out again.
"""

from collections.abc import Callable, Sequence

import numpy as np

from tcs.trials.arena import Array
from tcs.trials.mixes import best_mix
from tcs.trials.rehearsal import Picks, Rehearsal

# How many changes go on to each heat of the race, and the pairs of battles that each then fights.
_HEATS = ((None, 1), (12, 3), (4, 8))
_BATTLES_FOR_THE_TABLE, _MOST_PLANS = 40, 12
# Battles of less work than this are fought several times as often, since small fleets leave more to luck.
_WORK_OF_A_USUAL_BATTLE, _MOST_TIMES = 150_000, 8
_WORTH_ANSWERING, _LEAST_SHARE = 0.16, 0.08  # a gain of 0.02 is a point of the chance to win


def _scores(margins: Array, scale: float) -> Array:
    """From -1 to 1. A narrow win counts for less than a clear one, so that a few battles tell more."""
    found: Array = np.tanh(margins / scale)
    return found


class Replies:
    def __init__(self, rehearsal: Rehearsal, first: Sequence[Picks]) -> None:
        self._rehearsal, own = rehearsal, [first[0]]
        self._plans = [own, own if rehearsal.are_twins else [first[1]]]
        self._table: dict[tuple[Picks, ...], float] = {}  # the first side's wins less its defeats, as a share
        self._shares, self._scale = [np.ones(1), np.ones(1)], 1.0
        self._times = int(np.clip(_WORK_OF_A_USUAL_BATTLE * rehearsal.battles / rehearsal.work, 1, _MOST_TIMES))

    def mix(self, side: int) -> list[tuple[float, Picks]]:
        """A side's plans with their shares, the likeliest first."""
        pairs = zip(self._shares[side].tolist(), self._plans[side], strict=True)
        return sorted((pair for pair in pairs if pair[0]), key=lambda pair: -pair[0])

    def _solve(self) -> Array:
        """Fill in the table, and find each side's best mix in it."""
        are_twins, pairs = self._rehearsal.are_twins, [(a, b) for a in self._plans[0] for b in self._plans[1]]
        new = [pair for pair in pairs if pair not in self._table and not (are_twins and pair[0] > pair[1])]
        fought = self._rehearsal.fought([pair for pair in new for _ in "ab"], self._times * _BATTLES_FOR_THE_TABLE // 2)
        for place, (a, b) in enumerate(new):
            its = np.concatenate(fought[2 * place : 2 * place + 2])
            if not self._table:
                self._scale = max(1e-3, float(its.std())) / self._times
            self._table[a, b] = 0.0 if are_twins and a == b else float(_scores(its, self._scale / 3).mean())
            if are_twins:
                self._table[b, a] = -self._table[a, b]
        table = np.array([self._table[pair] for pair in pairs]).reshape(len(self._plans[0]), -1)
        for side, its in enumerate((table, -table.T)):
            shares = best_mix(its) if len(its) > 1 else np.ones(1)
            shares[shares < _LEAST_SHARE] = 0
            self._shares[side] = shares / shares.sum()
        return table

    def _changes(self, side: int) -> list[Picks]:
        """Every single change to one plan of a side's mix, and every class moved at once, with each withdrawal."""
        rehearsal = self._rehearsal
        plan = self._plans[side][rehearsal.dice.choice(len(self._plans[side]), p=self._shares[side])]
        changes = [rehearsal.all_at(position, side, plan) for position in (0, 1)]
        for place, cell in enumerate(rehearsal.cells[side]):
            for each in (plan, changes[1]) if cell.label == "Withdraw" else (plan,):
                changes += ((*each[:place], pick, *each[place + 1 :]) for pick in range(len(cell.options) + 1))
        return [each for each in dict.fromkeys(changes) if each not in self._plans[side]]

    def _best_reply(self, side: int) -> tuple[Picks, float] | None:
        """The change that wins the race against the other side's mix, and its score in the last heat."""
        if not (field := self._changes(side)):
            return None
        theirs, edges, step = self._plans[1 - side], np.cumsum(self._shares[1 - side])[:-1], (1, -1)[side]
        totals = np.zeros(len(field))
        for kept, count in _HEATS:
            field, totals = field[:kept], totals[:kept]
            lots = np.searchsorted(edges, (np.arange(count) + self._rehearsal.dice.random()) / count, side="right")
            trials = [(own, theirs[lot])[::step] for own in field for lot in lots]
            found = step * np.array(self._rehearsal.fought(trials, 2 * self._times)).reshape(len(field), -1)
            totals += (_scores(found, self._scale) + _scores(found, 10 * self._scale)).sum(axis=1)
            order = np.argsort(-totals, kind="stable")
            field, totals, found = [field[place] for place in order], totals[order], found[order]
        return field[0], float(_scores(found[0], self._scale / 3).mean())

    def answer(self, must_stop: Callable[[], bool]) -> None:
        """Add best replies, until two races in a row find none for either side."""
        sides, misses, turn = (1 if self._rehearsal.are_twins else 2), 0, 0
        while misses < 2 * sides and not must_stop() and len(self._plans[side := turn % sides]) < _MOST_PLANS:
            value = (1, -1)[side] * self._shares[0] @ self._solve() @ self._shares[1]
            if value < _WORTH_ANSWERING - 1 and misses >= sides:  # one race is enough for a side that never wins
                return
            misses, turn = misses + 1, turn + 1
            reply = self._best_reply(side) if value < 1 - _WORTH_ANSWERING else None
            if reply and reply[1] > value + _WORTH_ANSWERING:
                self._plans[side].append(reply[0])
                self._solve()
                misses = 0 if self._shares[side][-1] else misses
