"""How well a candidate fights its opponents."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from tcs.captains.command import Contender
from tcs.engine.state import ENDS_ABANDONED, ENDS_VAPORIZED
from tcs.rules.scenario import Scenario
from tcs.search.blueprints import Blueprint
from tcs.trials.arena import Arena, Batch


def _share_silenced(batch: Batch, side: int, contender: Contender) -> float:
    """The share of a side's armed hulls that could not fire at the end."""
    armed = np.array([ship.armed for ship in contender.fleet.ships])
    tallies = batch.tallies[side][armed]
    out = tallies["disarmed"].sum() + tallies["ends"][:, [ENDS_VAPORIZED, ENDS_ABANDONED]].sum()
    return float(out / max(1, tallies["ends"].sum()))


def merit(batch: Batch, contenders: Sequence[Contender]) -> float:
    """The first side's mean merit, from about -2.5 to 2.5. A win counts most.

    The margin, the time that an automatic result took, and the hulls silenced show which way to go when every battle
    is lost, and how safe a win is.
    """
    outcomes, limit = batch.outcomes, len(batch.by_turn)
    won = (outcomes["winner"] == 0).astype(float) - (outcomes["winner"] == 1)
    lead = outcomes["lost_b"] - outcomes["lost_a"]
    on_points = lead / (outcomes["lost_a"] + outcomes["lost_b"] + 2)
    margin = np.where(outcomes["is_automatic"], won * (1 - 0.5 * outcomes["turns"] / limit), on_points)
    silenced = 0.6 * _share_silenced(batch, 1, contenders[1]) - 0.3 * _share_silenced(batch, 0, contenders[0])
    return float((won + 0.8 * margin + 0.4 * lead / 100).mean()) + silenced


class Candidate:
    """A fleet that has been built, and its battles so far against each opponent, by the opponent's number."""

    def __init__(self, blueprint: Blueprint, contender: Contender, number: int) -> None:
        self.blueprint, self.contender, self.number = blueprint, contender, number
        self.battles: dict[int, int] = {}
        self.wins: dict[int, int] = {}
        self._merits: dict[int, float] = {}
        self._arenas: dict[int, Arena] = {}

    def fight(self, opponent: int, enemy: Contender, battles: int, scenario: Scenario, seed: int) -> None:
        """Fight some more battles, with dice that no other battle has."""
        pair = [self.contender, enemy]
        if opponent not in self._arenas:
            self._arenas[opponent] = Arena(pair, scenario)
        before = self.battles.get(opponent, 0)
        batch = self._arenas[opponent].fight(battles, np.random.default_rng([seed, self.number, opponent, before, 1]))
        self._merits[opponent] = self._merits.get(opponent, 0) + battles * merit(batch, pair)
        self.wins[opponent] = self.wins.get(opponent, 0) + int((batch.outcomes["winner"] == 0).sum())
        self.battles[opponent] = before + battles

    def rest(self) -> None:
        """Free the memory of its battles."""
        self._arenas.clear()

    def merit_against(self, opponent: int) -> float:
        return self._merits[opponent] / self.battles[opponent]

    @property
    def hardest(self) -> int:
        return min(self.battles, key=self.merit_against)

    @property
    def merit(self) -> float:
        """Between its worst merit and its mean. Each class costs a little, so that one which does nothing goes."""
        merits = [self.merit_against(opponent) for opponent in self.battles]
        return 0.6 * min(merits) + 0.4 * sum(merits) / len(merits) - 0.005 * len(self.contender.fleet.ships)

    @property
    def sure_merit(self) -> float:
        """Its merit, less an allowance for luck that shrinks as it fights more."""
        return self.merit - 0.5 / sqrt(min(self.battles.values()))

    @property
    def niche(self) -> tuple[object, ...]:
        """Its kind, from the class that costs most. Only fleets of one kind displace each other."""
        main = max((ship for ship in self.contender.fleet.ships if ship.armed), key=lambda ship: ship.cost)
        design = main.design
        spinal = design.spinal_mount and design.spinal_mount.weapon
        return spinal, bool(design.hull.free_armor), bool(main.jump), main.agility >= 5, main.tons < 2_000
