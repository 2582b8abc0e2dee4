"""The batteries of some like hulls against some others: the exact odds, and the words for them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import prod
from typing import NamedTuple

from tcs.damage.chances import Effect, Throw
from tcs.damage.combat_tables import RANGES, WORDS, Harm, TableResult, size_dm
from tcs.damage.hull_damage import Model
from tcs.damage.hull_state import Readiness
from tcs.damage.shot import Gun
from tcs.fleet.ship import Ship
from tcs.fleet.ship_tables import digit
from tcs.support.figures import counted, fixed, listed, number, number_ranges

SLIGHT = Fraction(1, 1_000)
CANNOT, HARDLY, CAN = "cannot", "hardly", "can"
_SHORT_WORDS = WORDS | {Harm.SHATTERED: "Shattered", Harm.ARMOR: "Armor"}


def chance_text(chance: Fraction) -> str:
    """A chance as a percentage, or a slight one as "1 in 5,000". Only a certainty reads as 100%."""
    if chance in (0, 1):
        return f"{chance * 100}%"
    if chance < SLIGHT:
        return f"1 in {number(1 / chance, 0)}"
    return f"{fixed(chance * 100, 1)}%".replace("100.0%", ">99.9%")


def needed_text(throw: Throw) -> str:
    """What the bare dice must show, as in "8+"."""
    return f"{max(2, throw.needed)}+"


def gun_text(kind: str, factor: int, *, is_nuclear: bool) -> str:
    """A battery in words, as in "nuclear missile 7". `kind` is a key of KINDS."""
    if kind == "missile":
        kind = "nuclear missile" if is_nuclear else "ordinary missile"
    return f"{kind}{' laser' if kind in ('beam', 'pulse') else ''} {digit(factor)}"


@dataclass(frozen=True, eq=False)
class LikeHulls:
    """Hulls of one class that can all do the same."""

    model: Model
    numbers: Sequence[int]
    ready: Readiness

    @property
    def ship(self) -> Ship:
        return self.model.ship

    @property
    def count(self) -> int:
        return len(self.numbers)

    @property
    def is_whole_class(self) -> bool:
        return self.count == self.ship.count

    @cached_property
    def name(self) -> str:
        return self.ship.name if self.is_whole_class else f"{self.ship.name} {number_ranges(self.numbers)}"


class Shot(NamedTuple):
    """One battery's fire at one range."""

    hit: Throw
    chance: Fraction  # to hit and get through
    hurts: Fraction


class ActiveDefence(NamedTuple):
    """One kind of battery that the targets could set against a hit."""

    throw: Throw
    batteries: int  # on all of them


def share_through(hits: Fraction, defences: Sequence[ActiveDefence]) -> Fraction:
    """The share of these hits that gets through, when each defending battery opposes one.

    The strongest batteries go first. When every hit has one, the rest go round again, each kind at most once a hit.
    """
    spans, start = [], Fraction(0)
    for throw, batteries in sorted(defences, key=lambda defence: defence.throw.chance):
        length = min(Fraction(1), batteries / hits)
        spans.append((start, length, throw.chance))
        start = (start + length) % 1
    edges = sorted({Fraction(0), Fraction(1), start, *(begin for begin, _, _ in spans)})
    total = Fraction(0)
    for low, high in pairwise(edges):
        total += (high - low) * prod(chance for begin, length, chance in spans if (low - begin) % 1 < length)
    return total


@dataclass(frozen=True)
class Battery:
    """One group of a firer's batteries, with one kind of warhead, against one target."""

    kind: str  # a key of KINDS
    gun: Gun
    bearing: int  # on one hull
    volley: int  # on all the like hulls
    passive: tuple[Throw, ...]
    active: tuple[ActiveDefence, ...]
    is_defended: bool  # one battery of each active defence is counted against every hit
    effect: Effect
    shots: Mapping[str, Shot | None]  # by range; None where it may not fire

    @property
    def name(self) -> str:
        return gun_text(self.kind, self.gun.factor, is_nuclear=self.gun.is_nuclear)

    @property
    def defences(self) -> tuple[Throw, ...]:
        """The throws that its chances count."""
        return (*(defence.throw for defence in self.active if self.is_defended), *self.passive)

    @property
    def uncounted(self) -> list[Throw]:
        """The throws through active defences that its chances leave out."""
        return [defence.throw for defence in self.active if not self.is_defended]

    def expected(self, shot: Shot) -> dict[TableResult, Fraction]:
        """The mean number of each result from the whole volley."""
        return self._results(self.volley * shot.chance)

    def expected_through_batteries(self, shot: Shot) -> dict[TableResult, Fraction]:
        """The same, when the mean number of hits meets only the defending batteries that there are."""
        if not (hits := self.volley * shot.hit.chance):
            return {}
        return self._results(hits * share_through(hits, self.active) * prod(throw.chance for throw in self.passive))

    def _results(self, hits: Fraction) -> dict[TableResult, Fraction]:
        return {result: hits * mean for result, mean in self.effect.expected.items()} if hits else {}

    def volley_text(self, shot: Shot) -> str:
        """The volley's mean results in words. Through active defences there are two totals."""
        text = _means_text(self.expected(shot)) if shot.hurts else "cannot hurt it"
        if 0 < shot.hurts < SLIGHT:
            text += f"; a battery hurts it {chance_text(shot.hurts)}"
        if not (self.is_defended and self.active and shot.hit.chance and self.effect.hurts):
            return text
        batteries = listed(f"{defence.batteries:,} {defence.throw.against}" for defence in self.active)
        return (
            f"{text}, if every hit meets a battery of each kind. Counting the batteries there are ({batteries}) "
            f"against {number(self.volley * shot.hit.chance, 1)} hits: "
            f"{_means_text(self.expected_through_batteries(shot))}"
        )

    @property
    def by_range(self) -> list[tuple[str, Shot | None]]:
        return [("either", self.shots["long"])] if len(set(self.shots.values())) == 1 else list(self.shots.items())

    @property
    def defences_text(self) -> str:
        """Each throw to get through. Those that are not counted are in brackets."""
        counted_in = [f"{throw.against} {needed_text(throw)}" for throw in self.defences]
        return ", ".join([*counted_in, *(f"({throw.against} {needed_text(throw)})" for throw in self.uncounted)])

    @property
    def effect_text(self) -> str:
        text = ", ".join(map(str, self.effect.throws))
        if self.effect.each > 1:
            text += f", each {self.effect.each} times"
        if self.effect.criticals:
            text += f"; {counted(self.effect.criticals, 'critical')}"
        return text


def _means_text(means: Mapping[TableResult, Fraction]) -> str:
    """Mean results by their kind, the commonest first."""
    kinds: dict[Harm, Fraction] = {}
    for result, mean in means.items():
        kinds[result.harm] = kinds.get(result.harm, 0) + mean
    ranked = sorted(((harm, mean) for harm, mean in kinds.items() if mean >= SLIGHT * 5), key=lambda item: -item[1])
    text = ", ".join(f"{_SHORT_WORDS[harm]} {fixed(mean, 1 if mean >= 1 else 2)}" for harm, mean in ranked)
    return text or "under 0.005 of any result"


@dataclass(frozen=True)
class MatchUp:
    firer: LikeHulls
    target: LikeHulls
    batteries: list[Battery]

    @property
    def about(self) -> str:
        """The figures behind the modifiers."""
        target = self.target.ready
        return (
            f"size {self.target.ship.size.code} ({size_dm(target.size):+}), agility {target.agility}, "
            f"computer {self.firer.ready.computer} against {target.computer}, armor {target.armor}"
        )

    def prospect(self, range_: str) -> str:
        """Whether the whole volley can do anything, with the better kind of missile."""
        best: dict[Gun, tuple[Fraction, int]] = {}
        for battery in self.batteries:
            if shot := battery.shots[range_]:
                key = battery.gun._replace(is_nuclear=False)
                best[key] = max(best.get(key, (Fraction(0), 0)), (shot.hurts, battery.volley))
        # The chance of any effect lies between mean - mean^2 / 2 and the mean itself.
        mean = sum(hurts * volley for hurts, volley in best.values())
        if mean < SLIGHT:
            return HARDLY if mean else CANNOT
        if mean >= SLIGHT * Fraction(1_001, 1_000):
            return CAN
        return HARDLY if 1 - prod((1 - hurts) ** volley for hurts, volley in best.values()) < SLIGHT else CAN

    @cached_property
    def warning(self) -> str:
        """Empty when the class can hurt the target at both ranges."""
        prospects, target = {range_: self.prospect(range_) for range_ in RANGES}, self.target.name
        words = {CANNOT: f"cannot hurt {target}", HARDLY: f"has under one chance in 1,000 of hurting {target}"}
        if len(same := set(prospects.values())) == 1:
            return f"{self.firer.name} {words[same.pop()]} at either range." if CAN not in same else ""
        said = [f"{words[prospect]} at {range_} range" for range_, prospect in prospects.items() if prospect != CAN]
        return f"{self.firer.name} {listed(said)}."
