"""A match at the desk: two grids, and how it ended."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.desk.folder import Desk
from tcs.desk.grid import DamageGrid
from tcs.desk.records import key_of
from tcs.desk.remedies import WAYS
from tcs.rules import scenario_file
from tcs.rules.scenario import Scenario
from tcs.scoring.ending import FOUGHT, Ending
from tcs.scoring.result import Result, Side, told_apart
from tcs.scoring.victory import admitted_ending, decided
from tcs.services.sides import refuse_doubtful_sheets
from tcs.support.figures import fixed, listed
from tcs.support.files import safe_name
from tcs.support.problems import InputError, gather, refuse
from tcs.workbook.fleet.fields import admission


@dataclass
class EventTable:
    """Where in an event a match is played."""

    key: str  # the event's, when the grid was opened
    round: int
    occasion: str
    workbooks: list[str] = field(default_factory=list)  # the event's keys of those it began from, or was filed as
    result: int | None = None  # the number of the last result that it has followed
    filed: str = ""  # that result in words
    trouble: str = ""  # why it cannot be filed
    home: str = ""  # the event's key now


@dataclass
class Match:
    key: str
    scenario: Scenario
    grids: list[DamageGrid]
    ending: Ending | None = None
    table: EventTable | None = None
    title: str = ""  # if it has been renamed
    version: int = 0  # how many times it has been changed

    @property
    def names(self) -> list[str]:
        return told_apart([grid.name for grid in self.grids])

    @property
    def name(self) -> str:
        return self.title or (self.table.occasion if self.table else " against ".join(self.names))

    @property
    def file_stem(self) -> str:
        """How the names of its downloads begin."""
        if self.title:
            return safe_name(self.title)
        sides = "-v-".join(safe_name(grid.name) for grid in self.grids)
        return f"round-{self.table.round}-{sides}" if self.table else sides

    def checked_sides(self) -> list[Side]:
        """Both fleets with their damage. Raises InputError while any cell is wrong."""
        for fault in (fault for grid in self.grids for fault in grid.faults()):
            raise refuse(f"{fault.hull}, {fault.label}: {fault.message}", "No score is given until it is mended.")
        return [side for grid in self.grids if (side := grid.side())]

    def finished(self) -> Result:
        """The result. Raises InputError while any cell is wrong, or the referee has yet to say how it ended."""
        return decided(self.checked_sides(), self.ending)

    def result(self) -> Result | InputError:
        """The result, or why there is none."""
        try:
            return self.finished()
        except InputError as error:
            return error

    def workbook(self, side: int) -> bytes:
        """One side's damage workbook, which states any ending that the referee gave."""
        return self.grids[side].as_workbook(admission(self.ending, side))

    @property
    def frame(self) -> str:
        """The key of all that the page shows and typing does not change."""
        grids = [(grid.workbook, grid.name, grid.penalty) for grid in self.grids]
        return key_of(self.name, grids, self.table and (self.table.result, self.table.filed, self.table.trouble))

    @property
    def seen_key(self) -> str:
        """What a form on the match's page carries. The page keeps it up to date as one types."""
        return f"{self.frame}-{self.version}"

    def state(self) -> dict[str, Any]:
        """All that changes on the page as one types."""
        sides = [grid.side() for grid in self.grids]
        scored = [side for side in sides if side]
        figures = Result(scored) if len(scored) == len(sides) else None
        headline, winner, remark = "Mend the marked cells", None, ""
        if figures:
            try:
                result = decided(scored, self.ending)
                headline, winner, remark = result.headline, result.winner_index, result.why
            except InputError as error:
                headline, remark = "No winner yet", str(error.worded(WAYS))
        shown_sides = []
        for place, (grid, side) in enumerate(zip(self.grids, sides, strict=True)):
            percent, hulls = "?", dict[str, list[str]]()
            if side:
                percent = figures.shown_percents[place] if figures else Result([side]).shown_percents[0]
                for entry in side.ledger.losses if grid.has_cells else ():
                    cells = ["" if entry.state == "functional" else entry.state, fixed(entry.each, 3)]
                    hulls |= {f"{entry.ship.name} {number}": cells for number in entry.numbers}
            faults = [fault._asdict() for fault in grid.faults()]
            shown_sides.append({"percent": percent, "faults": faults, "hulls": hulls})
        return {
            "version": self.version,
            "frame": self.frame,
            "headline": headline,
            "winner": winner,
            "remark": remark,
            "ending": self.ending.code if self.ending else "",
            "sides": shown_sides,
        }


def _grid_of(desk: Desk, workbook: str, scenario: Scenario, *, was_accepted: bool = False) -> DamageGrid:
    entry = desk.workbooks.entry(workbook, was_accepted=was_accepted).under(scenario)
    grid = DamageGrid.of_workbook(workbook, entry, scenario)
    if not was_accepted:
        refuse_doubtful_sheets(grid.battle.side(grid.verdict))
    return grid


def new_match(
    desk: Desk, key: str, workbooks: Sequence[str], scenario: Scenario, *, was_accepted: bool = False
) -> Match:
    """A match that holds whatever the workbooks say of the damage and the ending. It is not yet stored.

    `was_accepted` is for workbooks that an event holds, which has its own say on any doubt about them.
    """
    grids = gather(lambda each: _grid_of(desk, each, scenario, was_accepted=was_accepted), workbooks)
    return Match(key, scenario, grids, admitted_ending([grid.battle.side(grid.verdict) for grid in grids]))


def replace_workbook(desk: Desk, match: Match, side: int, workbook: str) -> None:
    """Put another workbook in a side's place. What was typed stays, unless the workbook has damage of its own."""
    old, new = match.grids[side], _grid_of(desk, workbook, match.scenario)
    if not new.battle.sheets.rows:
        if strays := [hull for hull in old.cells if hull not in new.hulls]:
            message = f"Damage is typed for {listed(strays[:5])}, which this workbook lacks."
            raise refuse(message, "Clear those cells first, or open a new match.", file=new.entry.file)
        new.cells = old.cells
    match.grids[side] = new


def load(desk: Desk, key: str) -> Match:
    stored = desk.matches.read(key)
    scenario = scenario_file.from_json(stored["scenario"], stored["chosen_by"])
    grids = [
        DamageGrid(
            side["workbook"],
            desk.workbooks.entry(side["workbook"], was_accepted=True).under(scenario),
            scenario,
            side["name"],
            side["cells"],
            Fraction(side["penalty"]),
            side["waiver"],
            side["label"],
        )
        for side in stored["sides"]
    ]
    table, about = None, stored["event"]
    if about:
        table = EventTable(**{each.name: about[each.name] for each in fields(EventTable) if each.name in about})
    return Match(key, scenario, grids, FOUGHT.get(stored["ending"]), table, stored.get("title", ""), stored["version"])


def save(desk: Desk, match: Match) -> None:
    sides = [
        {
            "workbook": grid.workbook,
            "name": grid.name,
            "cells": grid.cells,
            "penalty": str(grid.penalty),
            "waiver": grid.waiver,
            "label": grid.label,
        }
        for grid in match.grids
    ]
    # An event's grid is known by the rules as they were stored, so those are never written anew.
    old = desk.matches.read(match.key) if match.key in desk.matches else {}
    stored = {
        "version": match.version,
        "listed": True,
        "title": match.title,
        "ending": match.ending.code if match.ending else "",
        "event": match.table and asdict(match.table),
        "sides": sides,
        "scenario": old.get("scenario") or scenario_file.to_json(match.scenario),
        "chosen_by": match.scenario.chosen_by,
    }
    desk.matches.write(match.key, stored)


class ListedMatch(NamedTuple):
    key: str
    changed: datetime
    name: str
    scenario: str
    hulls_typed: int
    seen: str


def stored_state(stored: dict[str, Any]) -> str:
    """A key that changes whenever a stored match is typed in or renamed."""
    return key_of(stored["version"], stored.get("title", ""))


def listed_matches(desk: Desk) -> list[ListedMatch]:
    """The matches that the pages list, the latest first. No workbook is opened."""
    found = []
    for key, changed, stored in desk.matches.every():
        if stored["listed"]:
            sides, about = stored["sides"], stored["event"]
            name = about["occasion"] if about else " against ".join(side["name"] for side in sides)
            typed = sum(len(side["cells"]) for side in sides)
            scenario = scenario_file.from_json(stored["scenario"], "").title
            found.append(ListedMatch(key, changed, stored.get("title") or name, scenario, typed, stored_state(stored)))
    return found
