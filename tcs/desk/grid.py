"""One side of a match: a workbook, and the cells of its Damage sheet as they have been typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

from tcs.combat.damage import HullId
from tcs.legality.verdict import Verdict
from tcs.rules.scenario import Scenario
from tcs.scoring.result import Side
from tcs.services.sides import FoughtFleet, read_fought
from tcs.ships.ship import Ship
from tcs.support.problems import refuse
from tcs.support.text import one_line
from tcs.workbook.cells.numbers import Context
from tcs.workbook.damage.columns import Column, cells_of, columns, entries_of, labels_in_order
from tcs.workbook.damage.fields import DAMAGE
from tcs.workbook.damage.reader import DamageRow, read_entries
from tcs.workbook.damage.writer import damage_workbook
from tcs.workbook.entry import Entry
from tcs.workbook.formats.sheets import Value, cell_text

# A larger fleet is scored from its workbook's own sheets, and has no cells to type in.
MOST_HULLS = 1_000
LONGEST_CELL = 200

Cells = dict[str, dict[str, str]]  # by hull, and then by label


class Fault(NamedTuple):
    hull: str
    label: str
    message: str


class HullRow(NamedTuple):
    name: str
    typed: Mapping[str, str]
    logged: Mapping[str, Value]  # what the hit log gives


class ClassRows(NamedTuple):
    ship: Ship
    columns: list[Column]
    hulls: list[HullRow]


@lru_cache(maxsize=8)
def _fought(entry: Entry, scenario: Scenario, name: str, chosen_by: str) -> tuple[FoughtFleet, Verdict]:
    """The workbook's battle and verdict. Scenarios are equal whatever they are called, so the names key the cache."""
    has_cells = entry.fleet.hulls <= MOST_HULLS
    return read_fought(entry, scenario, may_be_unfought=has_cells, keep_faults=has_cells), entry.verdict(scenario)


@lru_cache(maxsize=4_096)
def _read(ship: Ship, cells: tuple[tuple[str, str], ...]) -> tuple[DamageRow, list[tuple[str, str, str]]]:
    entries, faults = read_entries(ship, dict(cells), Context(results_are_called=True))
    return DamageRow(ship, entries), faults


@dataclass
class DamageGrid:
    workbook: str  # its key at the desk
    entry: Entry
    scenario: Scenario
    name: str
    cells: Cells = field(default_factory=dict)
    penalty: Fraction = Fraction(0)
    waiver: str = ""
    label: str = ""

    @classmethod
    def of_workbook(cls, workbook: str, entry: Entry, scenario: Scenario) -> "DamageGrid":
        """A grid that holds whatever the Damage sheet does, wrong cells too."""
        grid = cls(workbook, entry, scenario, entry.name)
        for (name, number), row in grid.battle.sheets.rows.items():
            if grid.has_cells:
                read = {label: cell_text(value) for label, value in cells_of(row.ship, row.entries).items()}
                grid.cells[f"{name} {number}"] = read | dict(row.faulty)
        return grid

    @property
    def has_cells(self) -> bool:
        return self.entry.fleet.hulls <= MOST_HULLS

    @cached_property
    def hulls(self) -> dict[str, HullId]:
        """The hulls that have cells, by name."""
        ships = self.entry.fleet.ships if self.has_cells else ()
        return {f"{ship.name} {n}": (ship.name, n) for ship in ships for n in range(1, ship.count + 1)}

    @property
    def battle(self) -> FoughtFleet:
        return _fought(self.entry, self.scenario, self.scenario.name, self.scenario.chosen_by)[0]

    @property
    def verdict(self) -> Verdict:
        return _fought(self.entry, self.scenario, self.scenario.name, self.scenario.chosen_by)[1]

    def type(self, hull: str, label: str, text: str) -> None:
        if hull not in self.hulls or label not in DAMAGE.by_label or label == DAMAGE.key:
            raise refuse("The grid has no such cell.", "Reload the page.")
        cells = self.cells.pop(hull, {}) | {label: one_line(text)[:LONGEST_CELL]}
        if filled := {name: typed for name, typed in cells.items() if typed}:
            self.cells[hull] = filled

    def _rows(self) -> dict[str, tuple[DamageRow, list[tuple[str, str, str]]]]:
        """Each typed hull's row as it is read, and its faults."""
        by_name = self.entry.fleet.by_name
        return {
            hull: _read(by_name[name], tuple(sorted(self.cells[hull].items())))
            for hull, (name, _) in self.hulls.items()
            if hull in self.cells
        }

    def faults(self) -> list[Fault]:
        return [
            Fault(hull, label, f"{message} {fix}")
            for hull, (_, faults) in self._rows().items()
            for label, message, fix in faults
        ]

    def side(self) -> Side | None:
        """The fleet with its damage. None while any cell is wrong, since a figure without it would be wrong too."""
        if self.faults():
            return None
        battle = self.battle
        if self.has_cells:
            rows = {self.hulls[hull]: row for hull, (row, _) in self._rows().items() if row.entries}
            battle = battle._replace(sheets=battle.sheets._replace(rows=rows))
        return replace(battle.side(self.verdict), penalty=self.penalty, waiver=self.waiver, label=self.label)

    def classes(self) -> list[ClassRows]:
        """What the page shows: each class's columns, and its hulls' cells."""
        found, logged = [], self.battle.log.damage
        for ship in self.entry.fleet.ships if self.has_cells else ():
            hulls = []
            for number in range(1, ship.count + 1):
                name, damage = f"{ship.name} {number}", logged.get((ship.name, number))
                hulls.append(HullRow(name, self.cells.get(name, {}), entries_of(ship, damage) if damage else {}))
            known = {column.label: column for column in columns(ship)}
            labels = labels_in_order([*known, *(label for hull in hulls for label in hull.typed)])
            found.append(ClassRows(ship, [known.get(label, Column(label, "")) for label in labels], hulls))
        return found

    def as_workbook(self, ending: str | None) -> bytes:
        """The damage workbook, with these words under Ending. Wrong cells stay as typed."""
        cells: dict[HullId, Mapping[str, Value]] = {}
        if not self.has_cells:
            cells = {hull: cells_of(row.ship, row.entries) for hull, row in self.battle.sheets.rows.items()}
        for hull, (row, faults) in self._rows().items():
            cells[self.hulls[hull]] = self.cells[hull] if faults else cells_of(row.ship, row.entries)
        return damage_workbook(self.entry, cells, {"Ending": ending}, scenario=self.scenario, keep_log=True)
