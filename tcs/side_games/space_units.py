"""Simple units for space battles, with some stock ones, and the exact outcome of a battle between two sides.

Fire is simultaneous, and a damaged unit fires in full. An owner spreads hits so as to lose as few units as possible,
so the number of hits that a side has taken says all there is to know of it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, comb, lcm, log10
from typing import Any, NamedTuple

from tcs.support.figures import exact
from tcs.support.problems import refuse

MOST_UNITS, MOST_ATTACKS, MOST_HIT_POINTS, MOST_SIZE = 60, 300, 300, 200
MOST_ROUNDS_SHOWN = 8
_NEARLY_OVER = Fraction(999, 1_000)
State = tuple[int, int]  # the hits that each side has taken


class Stock(NamedTuple):
    hit_percent: int
    attacks: int
    hit_points: int
    cost: Fraction | int


_HALF = Fraction(1, 2)
# By the game, and the unit's own code in it. A unit with no hit points cannot be fired on, so it is left out.
STOCK = {
    "GD FF": Stock(40, 4, 3, 3),
    "GD DD": Stock(50, 5, 4, 4),
    "GD CA": Stock(60, 6, 5, 6),
    "GD BB": Stock(80, 8, 7, 9),
    "GD CV": Stock(40, 4, 4, 6),
    "GD RA": Stock(60, 12, 5, 8),
    "GD GS": Stock(60, 6, 8, 7),
    "GD GBDS": Stock(50, 5, 4, 2),
    "GD MI": Stock(40, 4, 4, 1),
    "GD SY": Stock(0, 0, 10, 20),
    "GD TT": Stock(0, 0, 3, 2),
    "TI Cruiser": Stock(30, 1, 1, 6),
    "TI DN": Stock(70, 1, 1, 10),
    "TI CV": Stock(20, 1, 1, 10),
    "TI GF": Stock(30, 1, 1, 4),
    "TI3 DN": Stock(60, 1, 2, 5),
    "TI3 CV": Stock(20, 1, 1, 3),
    "TI3 CA": Stock(40, 1, 1, 2),
    "TI3 DD": Stock(20, 1, 1, 1),
    "TI3 Ftr": Stock(20, 1, 1, _HALF),
    "TI3 WS": Stock(80, 3, 2, 12),
    "TI3 GF": Stock(30, 1, 1, _HALF),
    "TI3 PDS": Stock(50, 1, 1, 2),
    "TI3 SD": Stock(0, 0, 1, 4),
}


@dataclass(frozen=True)
class SpaceUnit:
    """One row of like units."""

    side: str
    name: str
    count: int
    hit_chance: Fraction
    attacks: int
    hit_points: int
    cost: Fraction

    @property
    def mean_hits(self) -> Fraction:
        return self.count * self.attacks * self.hit_chance


class UnitSide:
    """One side, after each number of hits."""

    def __init__(self, units: Sequence[SpaceUnit]) -> None:
        self.name, self.units = units[0].side, list(units)
        self.each = [unit for unit in units for _ in range(unit.count)]  # in the order in which they are lost
        self.hit_points = sum(unit.hit_points for unit in self.each)
        self.attacks = sum(unit.attacks for unit in self.each if unit.hit_chance)
        self.cost = sum((unit.cost for unit in self.each), Fraction(0))

    def left(self, hits: int) -> int:
        """How many units survive. None is lost until every one is down to its last hit point."""
        return min(len(self.each), self.hit_points - hits)

    def survivors(self, left: int) -> list[SpaceUnit]:
        return self.each[len(self.each) - left :]

    @cached_property
    def volleys(self) -> list[list[int]]:
        """For each number of units left, the ways to score 0, 1, 2... hits. A volley's ways add up to its whole."""
        found = [[1]]
        for unit in reversed(self.each):
            hit, whole = unit.hit_chance.as_integer_ratio()
            attacks = unit.attacks if hit else 0
            ways = [0] * (len(found[-1]) + attacks)
            for more in range(attacks + 1):
                its = comb(attacks, more) * hit**more * (whole - hit) ** (attacks - more)
                for hits, others in enumerate(found[-1]):
                    ways[hits + more] += its * others
            found.append(ways)
        return found


class AfterRound(NamedTuple):
    """How things stand after a round, or at the end."""

    is_over: Fraction
    left: tuple[list[Fraction], list[Fraction]]  # for each side, the chance of each number of survivors

    def mean_left(self, side: int) -> Fraction:
        return sum((count * chance for count, chance in enumerate(self.left[side])), Fraction(0))


class UnitBattle:
    def __init__(self, first: Sequence[SpaceUnit], second: Sequence[SpaceUnit]) -> None:
        """Raises InputError if the battle is too large."""
        for units in (first, second):
            _refuse_if_too_large(units)
        self.sides = (UnitSide(first), UnitSide(second))
        if (size := self.size) > MOST_SIZE:
            message = f"This battle is too large to solve exactly: its size is {size:,}, and the limit {MOST_SIZE:,}."
            raise refuse(message, "Lower the counts, or give hit chances in whole tens.")

    @property
    def size(self) -> int:
        """How long it takes to solve: its states, times the square of about how many digits its fractions reach."""
        a, b = self.sides
        in_a_round = sum(unit.attacks * log10(unit.hit_chance.denominator) for unit in (*a.each, *b.each))
        factors = len(a.each) * b.hit_points + len(b.each) * (a.hit_points - len(a.each))
        return ceil(a.hit_points * b.hit_points * (2_000 + in_a_round * factors) ** 2 / 1e9)

    def _volley(self, side: int, state: State) -> list[int]:
        """The ways for one side to score each number of hits, where more than enough counts as enough."""
        own, enough = self.sides[side], self.sides[1 - side].hit_points - state[1 - side]
        ways = own.volleys[own.left(state[side])]
        return [*ways[:enough], sum(ways[enough:])] if len(ways) > enough else ways

    def _is_over(self, state: State) -> bool:
        """Whether a side is destroyed, or neither can hit."""
        is_destroyed = any(hits == side.hit_points for hits, side in zip(state, self.sides, strict=True))
        return is_destroyed or all(len(self._volley(side, state)) == 1 for side in (0, 1))

    def _results(self, state: State) -> Iterator[tuple[State, int]]:
        """Each state that one round can lead to, and the ways that it can."""
        by_second = self._volley(1, state)
        for on_second, ways in enumerate(self._volley(0, state)):
            for on_first, others in enumerate(by_second):
                if ways and others:
                    yield (state[0] + on_first, state[1] + on_second), ways * others

    def _spread(self, shares: dict[State, Fraction], *, skips_misses: bool) -> dict[State, Fraction]:
        """The chances that a round leads to from these. The sums are in whole numbers, which is far quicker."""
        results = {
            state: [(to, n) for to, n in self._results(state) if to != state or not skips_misses] for state in shares
        }
        each = {state: share / sum(ways for _, ways in results[state]) for state, share in shares.items()}
        whole, sums = lcm(*(share.denominator for share in each.values())), defaultdict[State, int](int)
        for state, share in each.items():
            scaled = share.numerator * (whole // share.denominator)
            for to, ways in results[state]:
                sums[to] += scaled * ways
        return {state: Fraction(total, whole) for state, total in sums.items()}

    def _advanced(self, chances: dict[State, Fraction], moving: list[State], *, skips_misses: bool) -> None:
        shares = {state: chances.pop(state) for state in moving}
        for state, chance in self._spread(shares, skips_misses=skips_misses).items():
            chances[state] = chances.get(state, 0) + chance

    def _standing(self, chances: dict[State, Fraction]) -> AfterRound:
        first, second = ([Fraction(0)] * (len(side.each) + 1) for side in self.sides)
        for state, chance in chances.items():
            first[self.sides[0].left(state[0])] += chance
            second[self.sides[1].left(state[1])] += chance
        over = sum((chance for state, chance in chances.items() if self._is_over(state)), Fraction(0))
        return AfterRound(over, (first, second))

    @cached_property
    def rounds(self) -> list[AfterRound]:
        """The standing after each round, until the battle is nearly sure to be over."""
        chances, found = {(0, 0): Fraction(1)}, list[AfterRound]()
        while len(found) < MOST_ROUNDS_SHOWN and not (found and found[-1].is_over >= _NEARLY_OVER):
            self._advanced(chances, [state for state in chances if not self._is_over(state)], skips_misses=False)
            found.append(self._standing(chances))
        return found

    @cached_property
    def endings(self) -> dict[State, Fraction]:
        """The chance of each last state. A round in which all miss changes nothing, so it is passed over."""
        chances = {(0, 0): Fraction(1)}
        for hits in range(sum(side.hit_points for side in self.sides)):
            moving = [state for state in chances if sum(state) == hits and not self._is_over(state)]
            self._advanced(chances, moving, skips_misses=True)
        return chances

    @cached_property
    def end(self) -> AfterRound:
        return self._standing(self.endings)

    def _chance_that(self, first_survives: bool, second_survives: bool) -> Fraction:
        def survivors(state: State) -> tuple[bool, ...]:
            return tuple(side.left(hits) > 0 for side, hits in zip(self.sides, state, strict=True))

        wanted = (first_survives, second_survives)
        return sum((chance for state, chance in self.endings.items() if survivors(state) == wanted), Fraction(0))

    def wins(self, side: int) -> Fraction:
        return self._chance_that(side == 0, side == 1)

    @property
    def both_destroyed(self) -> Fraction:
        return self._chance_that(False, False)

    @property
    def stalemate(self) -> Fraction:
        """The chance that both are left with only units that cannot hit."""
        return self._chance_that(True, True)

    def cost_lost(self, side: int) -> Fraction:
        """The mean cost of the units that a side loses."""
        own = self.sides[side]
        kept = (chance * sum(u.cost for u in own.survivors(left)) for left, chance in enumerate(self.end.left[side]))
        return own.cost - sum(kept)

    def as_json(self) -> dict[str, Any]:
        def survivors(standing: AfterRound, side: int) -> list[str]:
            return [exact(chance) for chance in standing.left[side]]

        sides = [
            {
                "name": side.name,
                "wins": exact(self.wins(place)),
                "cost": exact(side.cost),
                "cost_lost": exact(self.cost_lost(place)),
                "survivors": survivors(self.end, place),
                "survivors_by_round": [survivors(standing, place) for standing in self.rounds],
            }
            for place, side in enumerate(self.sides)
        ]
        chances = {"ends_in_round_one": self.rounds[0].is_over, "both_destroyed": self.both_destroyed}
        return {name: exact(chance) for name, chance in (chances | {"stalemate": self.stalemate}).items()} | {
            "sides": sides
        }


def _refuse_if_too_large(units: Sequence[SpaceUnit]) -> None:
    for has, most, what in (
        (sum(unit.count for unit in units), MOST_UNITS, "units"),
        (sum(unit.count * unit.attacks for unit in units), MOST_ATTACKS, "attacks"),
        (sum(unit.count * unit.hit_points for unit in units), MOST_HIT_POINTS, "hit points"),
    ):
        if has > most:
            message = f"A battle is limited to {most:,} {what} a side, and {units[0].side} has {has:,}."
            raise refuse(message, "Lower the counts.")
