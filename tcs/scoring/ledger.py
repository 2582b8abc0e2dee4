"""Steps B to F for one fleet."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from tcs.combat.damage import UNDAMAGED, Damage, FleetDamage
from tcs.combat.hulls import model_of, state_of
from tcs.rules.scenario import Scenario
from tcs.scoring import tables
from tcs.scoring.fates import FUNCTIONAL, Condition, Fate, Hull, fates, hull_value, write_off
from tcs.scoring.losses import Line, step_d
from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.support.figures import Amount, mcr, number_ranges


class Posting(NamedTuple):
    """Hulls of one class with the same fate and the same losses."""

    ship: Ship
    numbers: list[int]
    fate: str
    reason: str
    value: Fraction
    lines: tuple[Line, ...]  # before the cap, and none for a hull lost whole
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
            ("Abandoned", "Vaporized", "Hulk", "Stranded", *tables.TITLES.values()), 0
        )
        for entry in self.entries:
            if entry.fate != FUNCTIONAL:
                found[entry.fate.capitalize()] += entry.lost
            elif total := entry.before_cap:
                for line in entry.lines:
                    found[tables.TITLES[line.table]] += Fraction(entry.lost * line.lost, total)
        return found


class Wreckage:
    """A fleet's damage, with step D worked out once, ready to be settled under any reading of the rules."""

    def __init__(self, fleet: Fleet, damage: FleetDamage, scenario: Scenario) -> None:
        self.fleet = fleet
        self.groups: dict[tuple[Ship, Damage], list[int]] = {}
        for ship in fleet.ships:
            for number in range(1, ship.count + 1):
                self.groups.setdefault((ship, damage.get((ship.name, number), UNDAMAGED)), []).append(number)
        self.lines = {key: step_d(*key) for key in self.groups}
        self.models = {(ship, its): model_of(ship, scenario, its) for ship, its in self.groups}
        self.states = {(ship, its): state_of(model, its) for (ship, its), model in self.models.items()}
        self.write_offs = {key: write_off(model.build, self.states[key]) for key, model in self.models.items()}

    def _condition(self, ship: Ship, damage: Damage, scenario: Scenario) -> Condition:
        value = hull_value(ship, scenario)
        lines = self.lines[ship, damage]
        lost = sum(line.lost for line in lines)
        if scenario.scoring.cap_at_ship_value:
            lost = min(lost, value)
        build, state = self.models[ship, damage].build, self.states[ship, damage]
        return Condition(ship, build, state, lines, value, lost, self.write_offs[ship, damage])

    def ledger(self, scenario: Scenario) -> Ledger:
        hulls: list[Hull] = []
        for (ship, damage), numbers in self.groups.items():
            condition = self._condition(ship, damage, scenario)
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
