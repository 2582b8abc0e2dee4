"""A scenario's best fleets, by PSRO: fill in a table of all against all, solve it for the best mix, search for the
best reply to that mix, and add the reply to the table.
"""

from collections.abc import Callable, Iterable
from random import Random

import numpy as np

from tcs.search import inventing
from tcs.search.archive import Candidate
from tcs.search.blueprints import Blueprint
from tcs.search.search import Search
from tcs.trials.mixes import best_mix

_REPLIES, _BATTLES_FOR_THE_TABLE = 10, 24
# A reply faces the last mix too, so that it does not forget what it has just beaten.
_SHARE_OF_THE_LAST_MIX, LEAST_SHARE = 0.25, 0.02


class League:
    def __init__(self, search: Search) -> None:
        self.search, self.members = search, list[Candidate]()
        self._table, self.shares = np.zeros((0, 0)), np.zeros(0)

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
            blueprint = inventing.new_blueprint(search.scenario, dice)
            if candidate := search.judge.candidate(blueprint, search.new_number()):
                self._join(candidate)
        if self.members:
            self._solve()
            search.start_from(member.blueprint for member in self.members)
        return bool(self.members)

    def play(self, go_on: Callable[[], bool], on_joining: Callable[[Candidate], None] = lambda _: None) -> None:
        """Search while it may go on, adding the best reply so far to the table at even intervals."""
        search, replies, is_going = self.search, 0, True
        while is_going:
            if is_going := go_on():
                search.step()
            if is_going and search.allowance.used < (replies + 1) / _REPLIES:
                continue
            replies += 1
            search.settle()
            known = [member.blueprint for member in self.members]
            if reply := next((each for each in search.ranked[:3] if each.blueprint not in known), None):
                self._join(reply)
                self._solve()
                on_joining(reply)

    @property
    def best_first(self) -> list[Candidate]:
        """The members of the best mix, by their shares."""
        return [self.members[place] for place in np.argsort(-self.shares) if self.shares[place] >= LEAST_SHARE]

    @property
    def mix(self) -> dict[int, float]:
        return {place: float(share) for place, share in enumerate(self.shares) if share >= LEAST_SHARE}
