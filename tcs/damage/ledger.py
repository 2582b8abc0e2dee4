"""Steps B to F for one fleet, and why its percentage has changed from one ledger to the next, hull by hull."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from tcs.damage import loss_tables
from tcs.damage.fates import FUNCTIONAL, STRANDED, Condition, Fate, Hull, fates, hull_value, write_off
from tcs.damage.hull_damage import UNDAMAGED, Damage, FleetDamage, Model, model_of, state_of
from tcs.damage.hull_state import HullState
from tcs.damage.loss_tables import LossLine, step_d
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.support.figures import Amount, mcr, number_ranges

# The kinds of cause, besides the fates in which a hull is lost whole.
DAMAGED, REPAIRED, SAVED = "damaged", "repaired", "saved"
ALREADY_LOST, CAP = "already counted as lost", "the cap at a hull's value"


class Posting(NamedTuple):
    """Hulls of one class with the same fate and the same losses."""

    ship: Ship
    numbers: list[int]
    fate: str
    reason: str
    value: Fraction
    lines: tuple[LossLine, ...]  # before the cap, and none for a hull lost whole
    each: Amount

    @property
    def title(self) -> str:
        return f"{self.ship.name} {number_ranges(self.numbers)}"

    @property
    def lost(self) -> Amount:
        return self.each * len(self.numbers)

    @property
    def step(self) -> str:
        return "D" if self.fate == FUNCTIONAL else "B" if self.fate == "abandoned" else "C"

    @property
    def state(self) -> str:
        return str(Fate(self.fate, self.reason))

    @property
    def before_cap(self) -> Amount:
        return sum(line.lost for line in self.lines)

    @property
    def remark(self) -> str | None:
        """The sum behind a figure that is the hull's whole value."""
        if self.fate != FUNCTIONAL:
            said = "Lost whole"
        elif self.each < self.before_cap:
            said = f"These come to {mcr(self.before_cap)}, which is capped at the hull's value"
        else:
            return None
        if self.value == self.ship.price:
            return f"{said}: its list price, {mcr(self.value)}"
        return f"{said}: the class cost {mcr(self.ship.cost)} / {self.ship.count:,} = {mcr(self.value)}"


@dataclass(frozen=True, eq=False)
class Ledger:
    fleet: Fleet
    entries: tuple[Posting, ...]  # every hull is in exactly one

    @property
    def spent(self) -> Fraction:
        return self.fleet.cost

    @cached_property
    def steps(self) -> dict[str, Amount]:
        return {step: sum(entry.lost for entry in self.entries if entry.step == step) for step in "BCD"}

    @cached_property
    def lost(self) -> Fraction:
        return Fraction(sum(self.steps.values()))

    @property
    def percent(self) -> Fraction:
        return 100 * self.lost / self.spent

    @property
    def losses(self) -> list[Posting]:
        """The entries that have something to show."""
        return [entry for entry in self.entries if entry.lines or entry.fate != FUNCTIONAL]

    @property
    def extended(self) -> bool:
        """Whether any line goes beyond the printed tables."""
        return any(line.extension for entry in self.entries for line in entry.lines)

    @property
    def hulls_by_fate(self) -> Counter[str]:
        found: Counter[str] = Counter()
        for entry in self.entries:
            found[entry.fate] += len(entry.numbers)
        return found

    @property
    def sources(self) -> dict[str, Amount]:
        """What was lost by fate and by table. A capped hull's tables share its value in proportion."""
        found: dict[str, Amount] = dict.fromkeys(
            ("Abandoned", "Vaporized", "Hulk", "Stranded", *loss_tables.TITLES.values()), 0
        )
        for entry in self.entries:
            if entry.fate != FUNCTIONAL:
                found[entry.fate.capitalize()] += entry.lost
            elif total := entry.before_cap:
                for line in entry.lines:
                    found[loss_tables.TITLES[line.table]] += Fraction(entry.lost * line.lost, total)
        return found


class _Wreck(NamedTuple):
    """One hull's damage, worked out. Nothing may change its state."""

    model: Model
    state: HullState
    lines: tuple[LossLine, ...]
    step_d: Amount  # before any cap
    write_off: Fate | None


@lru_cache(maxsize=8_192)
def _wreck(ship: Ship, damage: Damage, scenario: Scenario) -> _Wreck:
    """This is cached, because a phone's record is scored after each tap, which leaves most hulls as they were."""
    model, lines = model_of(ship, scenario, damage), step_d(ship, damage)
    state = state_of(model, damage)
    return _Wreck(model, state, lines, sum(line.lost for line in lines), write_off(model.build, state))


class Wreckage:
    """A fleet's damage, with step D worked out once, ready to be settled under any reading of the rules."""

    def __init__(self, fleet: Fleet, damage: FleetDamage, scenario: Scenario) -> None:
        self.fleet = fleet
        self.groups: dict[tuple[Ship, Damage], list[int]] = {}
        for ship in fleet.ships:
            for number in range(1, ship.count + 1):
                self.groups.setdefault((ship, damage.get((ship.name, number), UNDAMAGED)), []).append(number)
        self._wrecks = {key: _wreck(*key, scenario) for key in self.groups}
        self.models = {key: wreck.model for key, wreck in self._wrecks.items()}
        self.states = {key: wreck.state for key, wreck in self._wrecks.items()}

    def _condition(self, ship: Ship, damage: Damage, scenario: Scenario, value: Fraction) -> Condition:
        wreck = self._wrecks[ship, damage]
        lost = min(wreck.step_d, value) if scenario.scoring.cap_at_ship_value else wreck.step_d
        return Condition(ship, wreck.model.build, wreck.state, wreck.lines, value, lost, wreck.write_off)

    def ledger(self, scenario: Scenario) -> Ledger:
        hulls: list[Hull] = []
        values = {ship: hull_value(ship, scenario) for ship in self.fleet.ships}
        for (ship, damage), numbers in self.groups.items():
            condition = self._condition(ship, damage, scenario, values[ship])
            hulls += ((condition, number) for number in numbers)
        settled: dict[tuple[Condition, Fate], list[int]] = {}
        for (condition, number), fate in zip(hulls, fates(self.fleet, hulls, scenario), strict=True):
            settled.setdefault((condition, fate), []).append(number)

        alike: dict[tuple[object, ...], Posting] = {}
        for (c, (name, reason)), numbers in settled.items():
            lines, each = (c.lines, c.step_d) if name == FUNCTIONAL else ((), c.value)
            key = (c.ship, name, reason, *(line.working for line in lines), each)
            if key in alike:
                alike[key].numbers.extend(numbers)
            else:
                alike[key] = Posting(c.ship, numbers, name, reason, c.value, lines, each)
        order = {ship: place for place, ship in enumerate(self.fleet.ships)}
        return Ledger(self.fleet, tuple(sorted(alike.values(), key=lambda e: (order[e.ship], min(e.numbers)))))


class Cause(NamedTuple):
    """One thing that changed what one hull counts for."""

    hull: int  # its place among the fleet's hulls
    kind: str  # its new fate, or one of the three above
    detail: str  # the reason for that, or the system that was damaged or repaired
    points: Fraction  # of the percentage lost


def _postings(ledger: Ledger) -> list[Posting]:
    """Each hull's, in the fleet's order."""
    by_hull = {(entry.ship.name, number): entry for entry in ledger.entries for number in entry.numbers}
    return [by_hull[ship.name, number] for ship in ledger.fleet.ships for number in range(1, ship.count + 1)]


def _on_table(posting: Posting, table: str) -> Amount:
    return sum(line.lost for line in posting.lines if line.table == table)


def _changes_in_step_d(before: Posting, after: Posting) -> Iterator[tuple[str, str, Amount]]:
    for table, title in loss_tables.TITLES.items():
        if change := _on_table(after, table) - _on_table(before, table):
            yield (DAMAGED if change > 0 else REPAIRED), title.lower(), change
    more_over_the_cap = (after.before_cap - after.each) - (before.before_cap - before.each)
    if more_over_the_cap:
        yield (DAMAGED if more_over_the_cap > 0 else REPAIRED), CAP, -more_over_the_cap


def _changes(before: Posting, after: Posting) -> Iterator[tuple[str, str, Amount]]:
    """The kind, the detail and the MCr of each change to one hull."""
    change = after.each - before.each
    if before.fate == after.fate == FUNCTIONAL:
        yield from _changes_in_step_d(before, after)
    elif before.fate == FUNCTIONAL:
        yield after.fate, after.reason, change
    elif after.fate == FUNCTIONAL:
        on_its_own = "able to jump" if before.fate == STRANDED else "repaired"
        yield SAVED, after.reason or on_its_own, change
    elif before.fate != after.fate:
        yield after.fate, ALREADY_LOST, change


def causes_between(before: Ledger, after: Ledger) -> list[Cause]:
    """Their points add up to exactly the change in the percentage lost."""
    return [
        Cause(hull, kind, detail, 100 * Fraction(lost) / after.spent)
        for hull, (was, now) in enumerate(zip(_postings(before), _postings(after), strict=True))
        for kind, detail, lost in _changes(was, now)
    ]
