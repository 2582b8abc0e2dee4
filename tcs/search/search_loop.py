"""The search's loop, on every core: ask the emitters for fleets, have the judge race them, and tell the archive."""

import pickle
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import replace
from math import exp
from random import Random
from typing import Any, NamedTuple

import numpy as np

from tcs.battle.captain import Contender
from tcs.battle.muster import turn_limit
from tcs.fleet.scenario import Scenario
from tcs.search.archive import Archive, BattleTotals, Candidate, Weights
from tcs.search.blueprints import Blueprint
from tcs.search.builder import built
from tcs.search.changes import EMITTERS, INVENTOR, Scheduler
from tcs.search.judge import Judge, Opponent, Race, Try
from tcs.support.long_work import NOBODY_WATCHING, Allowance, Watcher
from tcs.support.simulation import best_mix, race

GENERATION, _TRIES_IN_A_TASK = 24, 4
# Battles that could run to hundreds of turns are cut short while searching. The winner is then fought in full.
_MOST_TURNS = 40
_LEADERS, _BATTLES_AGAIN, _BATTLES_FOR_A_LEADER, _MOST_BATTLES = 4, 12, 8, 300
_IN_THE_TABLE, _SHARE_OF_THE_MIX, _STEP = 8, 0.4, 0.1
_MEET_AFRESH, _FINALISTS, _FINAL_BATTLES = 30, 6, 180
NOTHING = Blueprint(())


def short_game(scenario: Scenario) -> Scenario:
    return scenario.changed({"turn_limit": min(turn_limit(scenario), _MOST_TURNS)})


class _Arrived(NamedTuple):
    """Stands for a Future in a search that was saved."""

    value: Any

    def result(self) -> Any:
        return self.value


class Search:
    """The same seed and the same number of tries give the same, on any number of cores and across any restart."""

    def __init__(
        self, scenario: Scenario, seed: int, pool: Executor, allowance: Allowance, emitters: Iterable[str] = EMITTERS
    ) -> None:
        self.scenario, self.seed, self.pool, self.allowance = scenario, seed, pool, allowance
        self.archive, self.opponents = Archive(), list[Contender]()
        self.weights: Weights = {}
        self.root = NOTHING  # the player's own fleet, whose locked classes every fleet has
        self._scheduler, self._dice, self._numbers = Scheduler(list(emitters)), Random(seed), 0
        self.watcher = NOBODY_WATCHING
        self.battles = 0
        self._packed: list[bytes] = []
        self._races: deque[list[Future[Race]]] = deque()
        self._bouts: deque[list[tuple[Candidate, Future[dict[int, BattleTotals]]]]] = deque()

    def __getstate__(self) -> dict[str, Any]:
        """It is saved with the answers that it is waiting for, and without its pool and its watcher."""
        races = deque([_Arrived(future.result()) for future in futures] for futures in self._races)
        bouts = deque([(each, _Arrived(future.result())) for each, future in its] for its in self._bouts)
        return vars(self) | {"_races": races, "_bouts": bouts, "pool": None, "watcher": None}

    def go_on_with(self, pool: Executor, watcher: Watcher) -> None:
        self.pool, self.watcher = pool, watcher

    @property
    def judge(self) -> Judge:
        opponents = {number: self._packed[number] for number in self.weights}
        return Judge(self.scenario, short_game(self.scenario), self.seed, opponents, self.weights)

    @property
    def ranked(self) -> list[Candidate]:
        return self.archive.ranked(self.weights)

    def new_number(self) -> int:
        """A number that no candidate has had, and so dice that none has used."""
        self._numbers += 1
        return self._numbers

    def contender(self, candidate: Candidate) -> Contender:
        found = built(candidate.blueprint, self.scenario)
        assert found is not None
        return found

    def add_opponents(self, new: Sequence[Contender]) -> None:
        """They count for nothing until they are weighed."""
        self.opponents += new
        self._packed += (pickle.dumps(Opponent(each)) for each in new)

    def replace_opponents(self, new: Mapping[int, Opponent]) -> None:
        """Put these in the place of the opponents with their numbers. The better elites meet them afresh."""
        self.settle()
        ranked = self.ranked
        for number, opponent in new.items():
            self.opponents[number], self._packed[number] = opponent.contender, pickle.dumps(opponent)
            for elite in ranked[:_MEET_AFRESH]:
                del elite.records[number]
        leaders = ranked[:_IN_THE_TABLE] if new else []
        self._bouts.append([self._bout(each, dict.fromkeys(new, _BATTLES_FOR_A_LEADER)) for each in leaders])
        self.weigh(self.weights)

    def weigh(self, weights: Weights | None = None) -> None:
        """Weigh the opponents anew: as given, or else all alike. Every elite meets any that it has not."""
        self.settle()
        self.weights = weights or dict.fromkeys(range(len(self.opponents)), 1 / len(self.opponents))
        elites = self.archive.elites.values()
        unmet = ((each, [number for number in self.weights if number not in each.records]) for each in elites)
        self._bouts.append([self._bout(each, dict.fromkeys(numbers, 2)) for each, numbers in unmet if numbers])
        self.settle()

    def _bout(self, candidate: Candidate, battles: dict[int, int]) -> tuple[Candidate, Future[dict[int, BattleTotals]]]:
        self.battles += sum(battles.values())
        return candidate, self.pool.submit(self.judge.fight_again, candidate.blueprint, battles, self.new_number())

    def fight_again(self, candidates: Iterable[Candidate], battles: int) -> None:
        """Have each fight so many more battles with each opponent, and wait for them."""
        self._bouts.append([self._bout(each, dict.fromkeys(self.weights, battles)) for each in candidates])
        self.settle()

    def _ask(self, tries: Sequence[Try]) -> None:
        self.allowance.tried += len(tries)
        judge = self.judge
        rivals = {
            niche: replace(elite, blueprint=NOTHING, records=dict(elite.records))
            for niche, elite in self.archive.elites.items()
        }
        tasks = (tries[start : start + _TRIES_IN_A_TASK] for start in range(0, len(tries), _TRIES_IN_A_TASK))
        self._races.append([self.pool.submit(judge.race, task, rivals) for task in tasks])

    def _kept_up(self, future: Future[Race]) -> list[Candidate]:
        self.battles += future.result().battles
        return future.result().kept_up

    def settle(self, left_running: int = 0) -> None:
        """Take in all the work that was asked for, but the latest so many generations."""
        while len(self._bouts) > left_running:
            for candidate, future in self._bouts.popleft():
                candidate.add(future.result())
        while len(self._races) > left_running:
            for candidate in (each for future in self._races.popleft() for each in self._kept_up(future)):
                if self.archive.admit(candidate, self.weights):
                    self._scheduler.reward(candidate.emitter, [id(each) for each in self.ranked].index(id(candidate)))

    def try_out(self, blueprints: Sequence[Blueprint]) -> list[Candidate | None]:
        """Each blueprint after a few battles, or None if it gives no legal fleet. None of them enters the archive."""
        self.allowance.tried += len(blueprints)
        tries = ([Try(self.new_number(), "", blueprint, NOTHING)] for blueprint in blueprints)
        futures = [self.pool.submit(self.judge.race, each, {}) for each in tries]
        return [next(iter(self._kept_up(future)), None) for future in futures]

    def records_against(self, blueprint: Blueprint, opponents: Iterable[int], battles: int) -> dict[int, BattleTotals]:
        """Fresh battles with these opponents, whether or not they count in a merit."""
        judges = ((each, self.judge._replace(opponents={each: self._packed[each]})) for each in opponents)
        futures = [
            self.pool.submit(judge.fight_again, blueprint, {each: battles}, self.new_number()) for each, judge in judges
        ]
        self.battles += battles * len(futures)
        return {opponent: record for future in futures for opponent, record in future.result().items()}

    def start_from(self, blueprints: Iterable[Blueprint]) -> None:
        self._ask([Try(self.new_number(), "", blueprint, NOTHING) for blueprint in blueprints])
        self.settle()

    def _try(self, emitter: str, ranked: Sequence[Candidate]) -> Try:
        """As the allowance runs out, the best are ever more often the parents."""
        if emitter == INVENTOR or not ranked:
            return Try(self.new_number(), INVENTOR, self.root, NOTHING)
        breadth = 1 + 5 * max(0.0, 1 - self.allowance.used) ** 2
        by_rank = [exp(-place / breadth) for place in range(len(ranked))]
        (parent,) = self._dice.choices(ranked, None if EMITTERS[emitter].takes_any_parent else by_rank)
        (other,) = self._dice.choices(ranked, [share**0.3 for share in by_rank])
        return Try(self.new_number(), emitter, parent.blueprint, other.blueprint)

    def step(self) -> None:
        """Ask for one generation while the last is still being judged. The leaders fight again, lest they be lucky."""
        ranked, bouts = self.ranked, []
        for elite in (*ranked[:_LEADERS], *self._dice.sample(ranked, min(1, len(ranked)))):
            doubts = {each: elite.records[each].variance * weight**2 for each, weight in self.weights.items()}
            if elite.records[opponent := max(doubts, key=doubts.__getitem__)].battles < _MOST_BATTLES:
                bouts.append(self._bout(elite, {opponent: _BATTLES_AGAIN}))
        self._bouts.append(bouts)
        self._ask([self._try(emitter, ranked) for emitter in self._scheduler.choose(GENERATION, self._dice)])
        self.settle(left_running=1)

    def lean_on_the_hardest(self) -> None:
        """Move the weights towards the opponents' best mix against the leaders. The rest is shared alike."""
        if len(self.weights) > 1 and (leaders := self.ranked[:_IN_THE_TABLE]):
            table = np.array([[each.records[opponent].worth for opponent in self.weights] for each in leaders])
            wanted = _SHARE_OF_THE_MIX * best_mix(-table.T) + (1 - _SHARE_OF_THE_MIX) / len(self.weights)
            pairs = zip(self.weights.items(), wanted.tolist(), strict=True)
            self.weights = {opponent: now + _STEP * (goal - now) for (opponent, now), goal in pairs}

    def best_of(self, candidates: Sequence[Candidate], battles: int, places: int = 1) -> list[Candidate]:
        """The best few, by a race of about so many battles with each opponent."""

        def fight(left: Sequence[Candidate], more: int) -> list[float]:
            self.fight_again(left, more)
            return [each.sure_merit(self.weights) for each in left]

        return race(candidates, battles, fight, places)

    def winner(self) -> Candidate | None:
        """The best of the leaders, after more battles unless the search has been stopped."""
        self.settle()
        leaders = self.ranked[: 1 if self.watcher.wants_to_stop() else _FINALISTS]
        return next(iter(self.best_of(leaders, _FINAL_BATTLES)), None)
