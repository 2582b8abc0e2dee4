"""Judging candidates by battles. Most are dropped after one or two, which is known as racing."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from tcs.battle.arena import Arena, Array, FoughtBattles
from tcs.battle.captain import Contender
from tcs.battle.trial_battles import margins
from tcs.fleet.scenario import Scenario
from tcs.search.archive import ONE_SIDED, BattleTotals, Candidate, Niche, Weights, niche_of
from tcs.search.blueprints import Blueprint, fleet_in_brief
from tcs.search.builder import built, without_twins
from tcs.search.changes import EMITTERS
from tcs.workbook.orders import OrderRow

# The battles with each opponent in each heat, and by how many standard errors a candidate may then be behind its rival.
_HEATS = ((1, 0.7), (2, 0.4), (4, 0.1), (8, 0.0))
_FAR_BEHIND = 0.3  # in merit, part way through the first heat
_CONTENDS = 0.5  # a candidate whose merit is further than this from the leader's gets only two heats


def merit_of(margins: Array) -> Array:
    """It rises most around a win, and shows the way when all are lost."""
    found: Array = np.tanh(5 * margins) + 0.4 * margins
    return found


def record_of(batch: FoughtBattles) -> BattleTotals:
    """A battle's merit is from about -1.6 to 1.6."""
    outcomes = batch.outcomes
    merits = merit_of(margins(batch)) + 0.3 * (outcomes["armed_a"] - outcomes["armed_b"])
    wins = (outcomes["winner"] == 0).sum() + 0.5 * (outcomes["winner"] < 0).sum()
    return BattleTotals(len(merits), float(wins), float(merits.sum()), float(merits @ merits))


class Opponent(NamedTuple):
    contender: Contender
    met_with: Sequence[OrderRow] = ()  # the plan for the captain of any fleet that fights it


@lru_cache(maxsize=64)
def _unpacked(opponent: bytes) -> Opponent:
    found: Opponent = pickle.loads(opponent)  # from this same search
    return found


class Try(NamedTuple):
    """A fleet to propose and race. With no emitter, it is the parent as it stands."""

    number: int
    emitter: str
    parent: Blueprint
    other: Blueprint


class Race(NamedTuple):
    kept_up: list[Candidate]
    battles: int


class Judge(NamedTuple):
    """All that judging needs, in a form that is quick to send to another process."""

    scenario: Scenario  # that fleets are built for
    game: Scenario  # and that they fight under
    seed: int
    opponents: Mapping[int, bytes]  # pickled, by their numbers
    weights: Weights

    def _arena(self, contender: Contender, opponent: int) -> Arena:
        enemy, met_with = _unpacked(self.opponents[opponent])
        plan = [row for row in met_with if row.hulls is None or row.hulls.name in contender.fleet.by_name]
        return Arena([replace(contender, orders=replace(contender.orders, plan=plan)), enemy], self.game)

    def _fight(self, arena: Arena, opponent: int, battles: int, *dice: int) -> BattleTotals:
        return record_of(arena.fight(battles, np.random.default_rng([self.seed, opponent, *dice])))

    def candidate(self, blueprint: Blueprint, number: int, emitter: str = "") -> Candidate | None:
        if not (contender := built(blueprint, self.scenario)):
            return None
        fleet = contender.fleet
        return Candidate(blueprint, number, niche_of(fleet), len(fleet.ships), fleet_in_brief(fleet), emitter)

    def fight_again(self, blueprint: Blueprint, battles: Mapping[int, int], number: int) -> dict[int, BattleTotals]:
        """Fight so many battles with each opponent. The `number` gives dice that no other battle has."""
        contender = built(blueprint, self.scenario)
        assert contender is not None
        return {
            opponent: self._fight(self._arena(contender, opponent), opponent, count, number, 0)
            for opponent, count in battles.items()
        }

    def _keeps_up(self, candidate: Candidate, rival: Candidate | None, best: float) -> bool:
        contender, weights = built(candidate.blueprint, self.scenario), self.weights
        assert contender is not None
        arena = cache(partial(self._arena, contender))
        for heat, (battles, slack) in enumerate(_HEATS, 1):
            behind = 0.0
            # It first meets those that its rival does best against, where it has most to lose.
            for opponent in sorted(
                weights, key=lambda each: -weights[each] * (2 + rival.records[each].merit if rival else 1)
            ):
                is_one_sided = heat > 1 and abs(candidate.records[opponent].merit) > ONE_SIDED
                fought = self._fight(arena(opponent), opponent, 1 if is_one_sided else battles, candidate.number, heat)
                candidate.add({opponent: fought})
                if rival and heat == 1:
                    behind += weights[opponent] * (rival.records[opponent].worth - fought.worth)
                    if behind > _FAR_BEHIND:
                        return False
            if rival and candidate.merit(weights) + slack * candidate.doubt(weights) < rival.merit(weights):
                return False
            if heat > 1 and candidate.merit(weights) < best - _CONTENDS:
                break
        return True

    def race(self, tries: Sequence[Try], rivals: Mapping[Niche, Candidate]) -> Race:
        """Race each proposed fleet against the best of its niche."""
        found, battles, best = [], 0, max((each.sure_merit(self.weights) for each in rivals.values()), default=inf)
        for number, emitter, parent, other in tries:
            dice = Random(f"{self.seed} {number}")
            blueprint = EMITTERS[emitter].propose(parent, other, self.scenario, dice) if emitter else parent
            blueprint = without_twins(blueprint, self.scenario)
            is_new = not emitter or blueprint != parent
            candidate = self.candidate(blueprint, number, emitter) if is_new else None
            if candidate and self._keeps_up(candidate, rivals.get(candidate.niche), best):
                found.append(candidate)
            battles += sum(record.battles for record in candidate.records.values()) if candidate else 0
        return Race(found, battles)
