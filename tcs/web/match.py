"""A match at the desk: two workbooks, and the cells of their Damage sheets as they have been typed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from tcs.figures import fixed
from tcs.legality import scenario_file
from tcs.legality.scenario import Scenario
from tcs.legality.verdict import Verdict
from tcs.problems import gather, refuse
from tcs.scoring.damage import HullId
from tcs.scoring.result import Result, Side
from tcs.ships.ship import Ship
from tcs.text import one_line
from tcs.web.desk import desk
from tcs.workbook.battle import Battle, read_battle
from tcs.workbook.damage_columns import Column, cells_of, columns, entries_of, labels_in_order
from tcs.workbook.damage_fields import DAMAGE
from tcs.workbook.damage_reader import DamageRow, read_entries
from tcs.workbook.damage_writer import damage_workbook
from tcs.workbook.entry import Entry
from tcs.workbook.grid import Value, shown
from tcs.workbook.numbers import Context

MOST_HULLS, LONGEST_CELL = 1_000, 200
ENDINGS = {
    "": None,
    "automatic-0": ("automatic", 0),
    "automatic-1": ("automatic", 1),
    "concession-0": ("concession", 0),
    "concession-1": ("concession", 1),
}


@lru_cache(maxsize=8)
def _fought(entry: Entry, scenario: Scenario, name: str, chosen_by: str) -> tuple[Battle, Verdict]:
    """Scenarios are equal whatever they are called, so the two names are part of the key."""
    return read_battle(entry, scenario, may_be_unfought=True), entry.verdict(scenario)


@lru_cache(maxsize=4_096)
def _read(ship: Ship, cells: tuple[tuple[str, str], ...]) -> tuple[DamageRow, list[tuple[str, str, str]]]:
    entries, faults = read_entries(ship, dict(cells), Context())
    return DamageRow(ship, entries), faults


class ClassGrid(NamedTuple):
    ship: Ship
    columns: list[Column]
    hulls: list[tuple[str, Mapping[str, str], Mapping[str, Value]]]  # the name, what is typed, what the log gives


@dataclass
class Grid:
    """One side. `record` is what the desk stores."""

    record: dict[str, Any]
    scenario: Scenario

    @cached_property
    def entry(self) -> Entry:
        return desk().entry(self.record["workbook"])

    @cached_property
    def hulls(self) -> dict[str, HullId]:
        return {f"{s.name} {n}": (s.name, n) for s in self.entry.fleet.ships for n in range(1, s.count + 1)}

    @property
    def fought(self) -> tuple[Battle, Verdict]:
        return _fought(self.entry, self.scenario, self.scenario.name, self.scenario.chosen_by)

    def type(self, hull: str, label: str, text: str) -> None:
        if hull not in self.hulls or label not in DAMAGE.by_label or label == DAMAGE.key:
            raise refuse("The grid has no such cell.", "Reload the page.")
        cells = self.record["cells"].pop(hull, {}) | {label: one_line(text)[:LONGEST_CELL]}
        if filled := {name: typed for name, typed in cells.items() if typed}:
            self.record["cells"][hull] = filled

    @cached_property
    def _rows(self) -> dict[str, tuple[DamageRow, list[tuple[str, str, str]]]]:
        by_name, cells = self.entry.fleet.by_name, self.record["cells"]
        return {
            hull: _read(by_name[name], tuple(sorted(cells[hull].items())))
            for hull, (name, _) in self.hulls.items()
            if hull in cells
        }

    @cached_property
    def faults(self) -> list[dict[str, str]]:
        found = ((hull, fault) for hull, (_, faults) in self._rows.items() for fault in faults)
        return [{"hull": hull, "label": label, "message": f"{message} {fix}"} for hull, (label, message, fix) in found]

    @cached_property
    def side(self) -> Side | None:
        """None while any cell is wrong, since a figure that left it out would be wrong too."""
        if self.faults:
            return None
        battle, verdict = self.fought
        rows = {self.hulls[hull]: row for hull, (row, _) in self._rows.items() if row.entries}
        side = battle._replace(rows=rows).side(verdict)
        return replace(
            side, penalty=Fraction(self.record["penalty"]), waiver=self.record["waiver"], label=self.record["label"]
        )

    def classes(self) -> list[ClassGrid]:
        found, logged = [], self.fought[0].log.damage
        for ship in self.entry.fleet.ships:
            hulls = [
                (name, self.record["cells"].get(name, {}), entries_of(ship, logged[hull]) if hull in logged else {})
                for name, hull in self.hulls.items()
                if hull[0] == ship.name
            ]
            known = {column.label: column for column in columns(ship)}
            labels = labels_in_order([*known, *(label for _, typed, _ in hulls for label in typed)])
            found.append(ClassGrid(ship, [known.get(label, Column(label, "")) for label in labels], list(hulls)))
        return found

    def workbook(self) -> bytes:
        """A hull with a wrong cell is written as it was typed."""
        cells: dict[HullId, Mapping[str, Value]] = {
            self.hulls[hull]: self.record["cells"][hull] if faults else cells_of(row.ship, row.entries)
            for hull, (row, faults) in self._rows.items()
        }
        preset = scenario_file.preset_name(self.scenario)
        about = {"Scenario": preset or scenario_file.file_name(self.scenario)}
        return damage_workbook(
            self.entry, cells, about if "Event" not in self.entry.about.values else {}, keep_log=True
        )


class Match:
    def __init__(self, key: str) -> None:
        self.key, self.record = key, desk().read("matches", key)
        self.scenario = scenario_file.from_json(self.record["scenario"], self.record["chosen_by"])
        self.grids = [Grid(side, self.scenario) for side in self.record["sides"]]

    def save(self) -> None:
        self.record.update(version=self.record["version"] + 1, listed=True)
        desk().write("matches", self.key, self.record)

    @cached_property
    def result(self) -> Result | None:
        sides = [grid.side for grid in self.grids if grid.side]
        return Result(sides, ENDINGS[self.record["ending"]]) if len(sides) == len(self.grids) else None

    def finished(self) -> Result:
        if self.result is None:
            fault = next(fault for grid in self.grids for fault in grid.faults)
            raise refuse(
                f"{fault['hull']}, {fault['label']}: {fault['message']}", "No score is given until it is mended."
            )
        return self.result

    def state(self) -> dict[str, Any]:
        """All that changes on the page as one types."""
        result, sides = self.result, []
        for place, grid in enumerate(self.grids):
            hulls = {
                f"{entry.ship.name} {number}": [entry.state * (entry.state != "functional"), fixed(entry.each, 3)]
                for entry in (grid.side.ledger.losses if grid.side else ())
                for number in entry.numbers
            }
            percent = (
                result.shown_percents[place] if result else Result([grid.side]).shown_percents[0] if grid.side else "?"
            )
            sides.append({"percent": percent, "faults": grid.faults, "hulls": hulls})
        headline = result.headline if result else "Mend the marked cells"
        return {
            "version": self.record["version"],
            "headline": headline,
            "winner": result and result.winner_index,
            "sides": sides,
        }


def start_match(key: str, workbooks: Sequence[str], scenario: Scenario, **about: Any) -> None:
    """Whatever the workbooks' Damage sheets hold goes into the grid."""

    def side(workbook: str) -> dict[str, Any]:
        grid = Grid({"workbook": workbook, "penalty": "0", "waiver": "", "label": ""}, scenario)
        if (fleet := grid.entry.fleet).hulls > MOST_HULLS:
            message = f"The grid takes {MOST_HULLS:,} hulls a side, and this fleet has {fleet.hulls:,}."
            raise refuse(message, 'Score it with "tcs score".', file=grid.entry.file)
        rows = grid.fought[0].rows.items()
        cells = {
            f"{name} {n}": {k: shown(v) for k, v in cells_of(row.ship, row.entries).items()} for (name, n), row in rows
        }
        return grid.record | {"name": fleet.name, "cells": cells}

    record = {"version": 0, "listed": True, "ending": "", "event": None, "sides": gather(side, workbooks), **about}
    desk().write(
        "matches", key, record | {"scenario": scenario_file.to_json(scenario), "chosen_by": scenario.chosen_by}
    )
