"""The search for a fleet: vary the best of each kind, and drop a weak candidate after a few battles."""

import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import count
from math import exp
from random import Random
from typing import TypeVar

from tcs.captains.command import Contender
from tcs.engine.muster import turn_limit
from tcs.rules.scenario import Scenario
from tcs.search import changes, inventing
from tcs.search.blueprints import Blueprint
from tcs.search.building import built
from tcs.search.judging import Candidate
from tcs.trials.arena import threads

In = TypeVar("In")
Out = TypeVar("Out")

GENERATION = 24
# Battles that could run to hundreds of turns are cut short while searching. The winner is then fought in full.
_MOST_TURNS = 40
_FIRST_BATTLES, _SECOND_BATTLES, _THIRD_BATTLES, _MOST_BATTLES = 2, 3, 8, 100
_SLACK_AT_FIRST, _SLACK_AT_SECOND = 0.3, 0.08
_SHARE_FOR_INVENTING = 0.15
_SHARE_OF_TIME = 0.85  # the rest is for the finals and the report
_EPOCHS = (0.4, 0.6, 0.8)  # with no opponent given, the best so far joins the opponents at these points


@dataclass(frozen=True)
class Brief:
    """What to search for."""

    scenario: Scenario
    opponents: Sequence[Contender]
    seed: int
    seconds: float
    tries: int | None = None  # if given, the search ends after so many candidates, whatever the time
    own: Blueprint | None = None  # the player's fleet, which is then all that is varied
    starts: Sequence[Blueprint] = field(default=())  # other fleets to start from
    plays_itself: bool = False
    is_random: bool = False  # it only invents, as a yardstick


class Allowance:
    """How far a search has got, in time or in candidates."""

    def __init__(self, brief: Brief) -> None:
        self._brief, self._began, self.tried = brief, time.monotonic(), 0

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def used(self) -> float:
        """The share of the search that is done."""
        brief = self._brief
        return self.tried / brief.tries if brief.tries else self.seconds / (_SHARE_OF_TIME * brief.seconds)

    def is_past(self, share: float) -> bool:
        """Whether so much of the whole time has gone. With a number of tries, time does not count."""
        return not self._brief.tries and self.seconds > share * self._brief.seconds


class Search:
    """The best candidate of each kind. The same brief and number of tries give the same, on any number of cores."""

    def __init__(self, brief: Brief) -> None:
        self.brief, self.opponents, self.allowance = brief, list(brief.opponents), Allowance(brief)
        self.best: dict[object, Candidate] = {}
        self.short_game = brief.scenario.changed({"turn_limit": min(turn_limit(brief.scenario), _MOST_TURNS)})
        self._dice, self._seen, self._epochs = Random(brief.seed), set[Blueprint](), list(_EPOCHS)
        self._pool, self._numbers = ThreadPoolExecutor(threads()), count(1)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def new_number(self) -> int:
        """A number that no candidate has had, and so dice that none has used."""
        return next(self._numbers)

    def on_every_core(self, work: Callable[[In], Out], items: Iterable[In]) -> list[Out]:
        return list(self._pool.map(work, items))

    @property
    def ranked(self) -> list[Candidate]:
        return sorted(self.best.values(), key=lambda candidate: -candidate.sure_merit)

    def fight(self, candidate: Candidate, battles: int, opponents: Iterable[int] | None = None) -> Candidate:
        for number in range(len(self.opponents)) if opponents is None else opponents:
            candidate.fight(number, self.opponents[number], battles, self.short_game, self.brief.seed)
        return candidate

    def candidate(self, blueprint: Blueprint, number: int) -> Candidate | None:
        contender = built(blueprint, self.brief.scenario)
        return Candidate(blueprint, contender, number) if contender else None

    def _race(self, blueprint: Blueprint, parent: Candidate | None, number: int) -> Candidate | None:
        """The candidate, if it keeps up with the best of its kind through three rounds of battles."""
        if not (candidate := self.candidate(blueprint, number)):
            return None
        rival = self.best.get(candidate.niche)
        hardest = yardstick.hardest if (yardstick := rival or parent) else 0
        self.fight(candidate, _FIRST_BATTLES, [hardest])
        if rival and candidate.merit_against(hardest) < rival.merit_against(hardest) - _SLACK_AT_FIRST:
            return None
        for battles in (_SECOND_BATTLES, _THIRD_BATTLES):
            self.fight(candidate, battles)
            if rival and candidate.merit < rival.sure_merit - _SLACK_AT_SECOND:
                return None
        candidate.rest()
        return candidate

    def admit(self, candidate: Candidate) -> None:
        rival = self.best.get(candidate.niche)
        if rival is None or candidate.sure_merit > rival.sure_merit:
            self.best[candidate.niche] = candidate

    def try_all(self, tries: Sequence[tuple[Blueprint, Candidate | None]]) -> None:
        """Race each blueprint that is new. Beside each is its parent."""
        jobs = []
        for blueprint, parent in tries:
            self.allowance.tried += 1
            if blueprint not in self._seen:
                self._seen.add(blueprint)
                jobs.append((blueprint, parent, self.new_number()))
        for candidate in filter(None, self.on_every_core(lambda job: self._race(*job), jobs)):
            self.admit(candidate)

    def _child(self, ranked: Sequence[Candidate]) -> tuple[Blueprint, Candidate | None]:
        """A new fleet, or one changed from a parent. As time runs out, the best are ever more often the parents."""
        brief, dice, used = self.brief, self._dice, min(1.0, self.allowance.used)
        is_inventing = dice.random() < (0.9 if used < _SHARE_FOR_INVENTING else 0.15 * (1 - used))
        if not ranked or brief.is_random or (is_inventing and not brief.own):
            blueprint = inventing.new_blueprint(brief.scenario, dice)
            locked = tuple(member for member in brief.own.members if member.is_locked) if brief.own else ()
            return replace(blueprint, members=(*locked, *blueprint.members)), None
        breadth = 0.7 + 7 * (1 - used) ** 2
        parent, other = dice.choices(ranked, [exp(-place / breadth) for place in range(len(ranked))], k=2)
        blueprint = parent.blueprint
        for _ in range(dice.choice((1, 1, 1, 2, 2, 3))):
            blueprint = changes.changed_at_random(blueprint, other.blueprint, brief.scenario, dice)
        return blueprint, parent

    def _add_opponent(self) -> None:
        """Have every candidate face the best so far, since fleets beat each other in circles."""
        self.opponents.append(
            replace(self.ranked[0].contender, label=f"Its own winner {len(_EPOCHS) - len(self._epochs)}")
        )
        self.on_every_core(lambda each: self.fight(each, _THIRD_BATTLES, [len(self.opponents) - 1]).rest(), self.ranked)

    def step(self) -> None:
        """Try one generation, and give the leaders more battles, so that none leads by luck."""
        ranked = self.ranked
        self.try_all([self._child(ranked) for _ in range(GENERATION)])
        leaders = [each for each in self.ranked[:2] if min(each.battles.values()) < _MOST_BATTLES]
        self.on_every_core(lambda each: self.fight(each, _THIRD_BATTLES).rest(), leaders)
        if self.best and self.brief.plays_itself and self._epochs and self.allowance.used >= self._epochs[0]:
            self._epochs.pop(0)
            self._add_opponent()

    def begin(self) -> None:
        """Try the fleets that it was given. With no opponent at all, it invents the first."""
        brief = self.brief
        while not self.opponents and self.allowance.used < 1:
            self.allowance.tried += 1
            if first := built(inventing.new_blueprint(brief.scenario, self._dice), brief.scenario):
                self.opponents.append(replace(first, label="Its first fleet"))
        if self.opponents and not brief.is_random:
            self.try_all([(blueprint, None) for blueprint in ([brief.own] if brief.own else brief.starts)])
