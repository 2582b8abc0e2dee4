"""A scenario's best fleets, by PSRO: fill in a table of all against all, solve it for the best mix, search for the
best reply to that mix, and add the reply to the table.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from random import Random

import numpy as np

from tcs.battle.captain import Contender
from tcs.battle.fights import fights_within
from tcs.battle.forecast import Forecast
from tcs.fleet.scenario import Scenario
from tcs.search import inventions
from tcs.search.archive import Candidate
from tcs.search.blueprints import Blueprint
from tcs.search.search_loop import Search
from tcs.support.long_work import Watcher
from tcs.support.simulation import Estimate, best_mix

_REPLIES, _BATTLES_FOR_THE_TABLE = 10, 24
# A reply faces the last mix too, so that it does not forget what it has just beaten.
_SHARE_OF_THE_LAST_MIX, LEAST_SHARE = 0.25, 0.02

BATTLES = 200


class League:
    def __init__(self, search: Search) -> None:
        self.search, self.members = search, list[Candidate]()
        self._table, self.shares, self._replies = np.zeros((0, 0)), np.zeros(0), 0

    def _join(self, candidate: Candidate) -> None:
        """Fight it against every member. A narrow win counts for a little less, so that few battles tell more."""
        search, count = self.search, len(self.members)
        records = search.records_against(candidate.blueprint, range(count), _BATTLES_FOR_THE_TABLE)
        row = np.array([2 * each.wins / each.battles - 1 + 0.2 * each.merit for each in records.values()])
        self._table = np.block([[self._table, -row[:, None]], [row[None, :], np.zeros((1, 1))]])
        self.members.append(candidate)
        search.add_opponents([search.contender(candidate)])

    def _solve(self) -> None:
        last, self.shares = np.pad(self.shares, (0, len(self.members) - len(self.shares))), best_mix(self._table)
        blend = (1 - _SHARE_OF_THE_LAST_MIX) * self.shares + _SHARE_OF_THE_LAST_MIX * last
        blend[blend < min(LEAST_SHARE, blend.max())] = 0
        self.search.weigh({place: float(share / blend.sum()) for place, share in enumerate(blend) if share})

    def found(self, starts: Iterable[Blueprint], go_on: Callable[[], bool]) -> bool:
        """Begin with those of these fleets that can be built, or else with one at random. False if there is none."""
        search, dice, starts = self.search, Random(self.search.seed), list(dict.fromkeys(starts))
        for blueprint in starts:
            if (candidate := search.judge.candidate(blueprint, search.new_number())) and (not self.members or go_on()):
                self._join(candidate)
        while not self.members and go_on():
            search.allowance.tried += 1
            blueprint = inventions.new_blueprint(search.scenario, dice)
            if candidate := search.judge.candidate(blueprint, search.new_number()):
                self._join(candidate)
        if self.members:
            self._solve()
            search.start_from(member.blueprint for member in self.members)
        return bool(self.members)

    def play(self, go_on: Callable[[], bool]) -> None:
        """Search while it may go on, adding the best reply so far to the table at even intervals."""
        search, is_going = self.search, True
        while is_going:
            if is_going := go_on():
                search.step()
            if is_going and search.allowance.used < (self._replies + 1) / _REPLIES:
                continue
            self._replies += 1
            search.settle()
            known = [member.blueprint for member in self.members]
            if reply := next((each for each in search.ranked[:3] if each.blueprint not in known), None):
                self._join(reply)
                self._solve()

    @property
    def best_first(self) -> list[Candidate]:
        """The members of the best mix, by their shares."""
        return [self.members[place] for place in np.argsort(-self.shares) if self.shares[place] >= LEAST_SHARE]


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
        """Each fleet's part in the mix that no one legal fleet of the table beats. An illegal one has none."""
        legal = [place for place, each in enumerate(self.contenders) if each.verdict.legal]
        shares = np.zeros(len(self.contenders))
        if legal:
            shares[legal] = best_mix([[self.chance(one, other).mean for other in legal] for one in legal])
        return [round(share, 6) for share in shares.tolist()]

    @property
    def mix(self) -> dict[int, float]:
        return {place: share for place, share in enumerate(self.shares) if share}


def all_against_all(
    contenders: Sequence[Contender], scenario: Scenario, seed: int, seconds: float, watcher: Watcher
) -> AllAgainstAll:
    pairs = list(combinations(range(len(contenders)), 2))
    matches = [[contenders[one], contenders[other]] for one, other in pairs]
    forecasts = fights_within(matches, scenario, seed, BATTLES, seconds, watcher)
    return AllAgainstAll(contenders, dict(zip(pairs, forecasts, strict=True)))
