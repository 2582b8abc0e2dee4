"""The best fleet of each niche, as in MAP-Elites, and the features that a fleet is known by."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

from tcs.fleet.fleet import Fleet
from tcs.fleet.ship import Ship
from tcs.fleet.weapon_tables import Weapon
from tcs.search.blueprints import Blueprint

Weights = Mapping[int, float]  # each opponent's part in a merit, by its number. They add up to 1

FIGHTERS, RIDERS, DROP_TANKS, OWN_FUEL = "fighters", "riders", "drop tanks", "own fuel"
_A_SECOND_ARM = 0.15  # of the money in warships
_COST_OF_A_CLASS = 0.004  # so that one which does nothing goes
ONE_SIDED = 1.1  # a merit that leaves no doubt who wins
_PAST_DOUBT = 0.25  # what merit beyond that counts for, so that no close match is given up for a crushing win
_FIRST_VARIANCE, _LUCK_ALLOWED_FOR = 0.5, 1.5  # the second is in standard errors


class Niche(NamedTuple):
    """What most of the money in a fleet's warships has bought."""

    arm: str
    second_arm: str
    lift: str
    is_rock: bool
    is_agile: bool
    is_armored: bool


def _arm(ship: Ship) -> str:
    if ship.design.spinal_mount:
        return f"spinal {ship.design.spinal_mount.weapon.lower()}"
    main = max((each for each in ship.batteries if each.weapon.offensive), key=lambda each: each.factor * each.count)
    return "missiles" if main.weapon == "Missile" else "beams"


def _lift(ship: Ship) -> str:
    if ship.design.small_craft:
        return FIGHTERS
    return RIDERS if not ship.jump else DROP_TANKS if ship.design.drop_tanks else OWN_FUEL


def niche_of(fleet: Fleet) -> Niche:
    warships = [ship for ship in fleet.ships if ship.armed]

    def by_money(trait: Callable[[Ship], Hashable]) -> list[tuple[Hashable, float]]:
        money: dict[Hashable, float] = Counter()  # type: ignore[assignment]
        for ship in warships:
            money[trait(ship)] += float(ship.cost)
        return sorted(money.items(), key=lambda item: -item[1])

    arms = by_money(_arm)
    has_a_second = len(arms) > 1 and arms[1][1] > _A_SECOND_ARM * sum(money for _, money in arms)
    return Niche(
        str(arms[0][0]),
        str(arms[1][0]) if has_a_second else "",
        str(by_money(_lift)[0][0]),
        bool(by_money(lambda ship: bool(ship.design.hull.free_armor))[0][0]),
        bool(by_money(lambda ship: ship.agility >= 5)[0][0]),
        bool(by_money(lambda ship: ship.armor >= 8)[0][0]),
    )


class BattleTotals(NamedTuple):
    """Some battles against one opponent. Each figure is a sum over them."""

    battles: int = 0
    wins: float = 0  # a draw is half
    merits: float = 0
    squares: float = 0

    def plus(self, other: "BattleTotals") -> "BattleTotals":
        return BattleTotals._make(mine + theirs for mine, theirs in zip(self, other, strict=True))

    @property
    def merit(self) -> float:
        return self.merits / self.battles

    @property
    def worth(self) -> float:
        return min(self.merit, ONE_SIDED + _PAST_DOUBT * (self.merit - ONE_SIDED))

    @property
    def variance(self) -> float:
        """Of its worth. Some doubt is added, since a few battles may agree by chance."""
        added = _FIRST_VARIANCE * (_PAST_DOUBT if self.merit > ONE_SIDED else 1)
        return (self.squares - self.merits * self.merit + added) / self.battles**2


@dataclass
class Candidate:
    """A fleet that has been built, and its battles so far."""

    blueprint: Blueprint
    number: int
    niche: Niche
    classes: int
    in_brief: str
    emitter: str = ""  # that proposed it
    records: dict[int, BattleTotals] = field(default_factory=dict)  # by opponent

    def add(self, records: Mapping[int, BattleTotals]) -> None:
        self.records |= {
            opponent: self.records.get(opponent, BattleTotals()).plus(new) for opponent, new in records.items()
        }

    def merit(self, weights: Weights) -> float:
        return (
            sum(weight * self.records[each].worth for each, weight in weights.items()) - _COST_OF_A_CLASS * self.classes
        )

    def doubt(self, weights: Weights) -> float:
        """The standard error of its merit."""
        return sqrt(sum(weight**2 * self.records[each].variance for each, weight in weights.items()))

    def sure_merit(self, weights: Weights) -> float:
        """Its merit, less an allowance for luck that shrinks as it fights more."""
        return self.merit(weights) - _LUCK_ALLOWED_FOR * self.doubt(weights)


class Archive:
    def __init__(self) -> None:
        self.elites: dict[Niche, Candidate] = {}

    def admit(self, candidate: Candidate, weights: Weights) -> bool:
        """Keep a candidate if it is the best of its niche, and say whether it was."""
        rival = self.elites.get(candidate.niche)
        if is_better := rival is None or candidate.sure_merit(weights) > rival.sure_merit(weights):
            self.elites[candidate.niche] = candidate
        return is_better

    def ranked(self, weights: Weights) -> list[Candidate]:
        return sorted(self.elites.values(), key=lambda elite: -elite.sure_merit(weights))


# For each: whether a warship has it, and whether a niche is built on it.
FEATURES: dict[str, tuple[Callable[[Ship], object], Callable[[Niche], bool]]] = {
    "rocks": (lambda ship: ship.design.hull.free_armor, lambda niche: niche.is_rock),
    "spinal mounts": (lambda ship: ship.design.spinal_mount, lambda niche: niche.arm.startswith("spinal")),
    "missiles": (lambda ship: ship.battery(Weapon.MISSILE), lambda niche: niche.arm == "missiles"),
    "riders": (lambda ship: not (ship.jump or ship.design.small_craft), lambda niche: niche.lift == RIDERS),
    "fighters": (lambda ship: ship.design.small_craft, lambda niche: niche.lift == FIGHTERS),
    "drop tanks": (lambda ship: ship.design.drop_tanks, lambda niche: niche.lift == DROP_TANKS),
}


def money_in(feature: str, fleet: Fleet) -> float:
    """The share of the money in a fleet's warships that went on those with this."""
    warships = [ship for ship in fleet.ships if ship.armed]
    having = sum(ship.cost for ship in warships if FEATURES[feature][0](ship))
    return float(having / sum(ship.cost for ship in warships)) if having else 0.0
