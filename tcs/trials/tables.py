"""A table of all against all, and its best mix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import hypot

from tcs.captains.command import Contender
from tcs.rules.scenario import Scenario
from tcs.trials.fights import Watcher
from tcs.trials.forecast import Estimate, Forecast
from tcs.trials.mixes import best_mix
from tcs.trials.timekeeping import fights_within

BATTLES = 200


@dataclass
class AllAgainstAll:
    contenders: Sequence[Contender]
    forecasts: Mapping[tuple[int, int], Forecast]  # for each pair, with the lower number first

    def chance(self, one: int, other: int) -> Estimate:
        """One fleet's chance against another, with a draw as half."""
        if one == other:
            return Estimate(0.5, 0.5, 0.5)
        if one < other:
            return self.forecasts[one, other].score
        mean, low, high = self.forecasts[other, one].score
        return Estimate(1 - mean, 1 - high, 1 - low)

    def was_hurried(self, one: int, other: int) -> bool:
        return one != other and self.forecasts[min(one, other), max(one, other)].was_hurried

    @cached_property
    def chances(self) -> list[list[Estimate]]:
        numbers = range(len(self.contenders))
        return [[self.chance(one, other) for other in numbers] for one in numbers]

    @cached_property
    def shares(self) -> list[float]:
        """Each fleet's part in the mix that no one fleet of the table beats."""
        shares: list[float] = best_mix([[each.mean for each in row] for row in self.chances]).round(6).tolist()
        return shares

    @property
    def mix(self) -> dict[int, float]:
        return {place: share for place, share in enumerate(self.shares) if share}


def against_a_mix(chances: Sequence[Estimate], shares: Sequence[float]) -> Estimate:
    """The chance against a fleet that is drawn by lot, from the chance against each."""
    pairs = list(zip(chances, shares, strict=True))
    mean = sum(each.mean * share for each, share in pairs) / sum(shares)
    below = hypot(*((each.mean - each.low) * share for each, share in pairs)) / sum(shares)
    above = hypot(*((each.high - each.mean) * share for each, share in pairs)) / sum(shares)
    mean = min(1.0, round(mean, 9))
    return Estimate(mean, max(0.0, mean - below), min(1.0, mean + above))


def all_against_all(
    contenders: Sequence[Contender], scenario: Scenario, seed: int, seconds: float, watcher: Watcher
) -> AllAgainstAll:
    pairs = list(combinations(range(len(contenders)), 2))
    matches = [[[contenders[one], contenders[other]]] for one, other in pairs]

    def tell(done: int) -> None:
        watcher.searching(done / len(pairs), f"All against all: match {done + 1:,} of {len(pairs):,}")

    forecasts = fights_within(matches, scenario, seed, BATTLES, seconds, watcher, tell)
    return AllAgainstAll(contenders, dict(zip(pairs, forecasts, strict=True)))
