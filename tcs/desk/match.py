"""A match at the desk: each side's workbook with the cells that were typed and the taps that were made."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import datetime
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from tcs.damage.ending import FOUGHT, Ending
from tcs.damage.hit_log import replay
from tcs.damage.hull_damage import HullId
from tcs.damage.match_result import Result, Side, told_apart
from tcs.damage.victory import admitted_ending, decided
from tcs.desk.desk_folder import Desk
from tcs.desk.desk_remedies import WAYS
from tcs.desk.desk_workbooks import STORED_ENTRIES_CACHED
from tcs.desk.records import LATEST_FORMAT, key_of
from tcs.desk.taps import RESULT, Tap, TappedLog, as_cells, log_of
from tcs.fleet import scenario_file
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.verdict import Verdict
from tcs.support.figures import fixed, listed
from tcs.support.files import safe_name
from tcs.support.problems import InputError, gather, refuse
from tcs.support.text import one_line
from tcs.workbook.cell_numbers import BadValue, Context
from tcs.workbook.copies import with_fixed_figures
from tcs.workbook.damage_columns import Column, cells_of, columns, entries_of, header, labels_in_order
from tcs.workbook.damage_sheet import DAMAGE, DamageRow, read_entries, read_status
from tcs.workbook.damage_workbook import damage_workbook
from tcs.workbook.entry import Entry
from tcs.workbook.fleet_fields import admission
from tcs.workbook.fought_fleet import Aftermath, FoughtFleet, read_fought, refuse_doubtful_sheets
from tcs.workbook.hull_names import HullNames
from tcs.workbook.sheets import Value, cell_text

# A larger fleet is scored from its workbook's own sheets, and has no cells to type in.
MOST_HULLS = 1_000
LONGEST_CELL = 200
_A_LINE = 'Type it as in "Cairn 1-8 hulk" or "Cairn 9 jump 0, fuel lost 7".'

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


@lru_cache(maxsize=STORED_ENTRIES_CACHED)
def _fought(entry: Entry, scenario: Scenario, names: object, is_as_built: bool) -> tuple[FoughtFleet, Verdict]:
    """The workbook's battle and verdict. Scenarios are equal whatever they are called, so its `names` key the cache."""
    if is_as_built:
        return FoughtFleet(Aftermath({}, (), (), (), None), replay((), scenario)), entry.verdict(scenario)
    has_cells = entry.fleet.hulls <= MOST_HULLS
    return read_fought(entry, scenario, may_be_unfought=has_cells, keep_faults=has_cells), entry.verdict(scenario)


@lru_cache(maxsize=4_096)
def _read(ship: Ship, cells: tuple[tuple[str, str], ...]) -> tuple[DamageRow, list[tuple[str, str, str]]]:
    entries, faults = read_entries(ship, dict(cells), Context(results_are_called=True))
    return DamageRow(ship, entries), faults


def _entries_said(words: str) -> dict[str, str]:
    """A Status, or headings that each have a figure, with commas between. Empty unless all of it is understood."""
    said = {}
    for item in re.split(r"[,;] *(?=[^\W\d])", words):
        heading, _, figure = item.rpartition(" ")
        if field_ := DAMAGE.find(heading) or DAMAGE.find(f"{heading} %"):
            said[field_.label] = figure
        elif (field_ := DAMAGE.find(item)) and "yes" in field_.choices:
            said[field_.label] = "yes"
        else:
            try:
                said["Status"] = read_status(item, Context())
            except BadValue:
                return {}
    return said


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
    taps: tuple[Tap, ...] = ()
    # What its Fleet sheet is to say, if the workbook is an event's entry. That starts as built, whatever it holds.
    stamp: dict[str, Value] | None = None
    _tapped: tuple[tuple[Tap, ...], TappedLog, FoughtFleet] | None = None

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

    @cached_property
    def _as_loaded(self) -> tuple[FoughtFleet, Verdict]:
        return _fought(self.entry, self.scenario, (self.scenario.name, self.scenario.chosen_by), bool(self.stamp))

    def _with_taps(self) -> tuple[TappedLog, FoughtFleet]:
        if self._tapped is None or self._tapped[0] is not self.taps:
            sheets = self._as_loaded[0].sheets
            log = log_of(self.taps, self.entry.fleet, sheets.hits, sheets.admits)
            battle = FoughtFleet(sheets._replace(hits=log.rows, admits=log.admits), replay(log.rows, self.scenario))
            self._tapped = self.taps, log, battle
        return self._tapped[1:]

    @property
    def battle(self) -> FoughtFleet:
        """The workbook's sheets, with the taps after its hit log. Raises InputError if a tap is impossible."""
        return self._with_taps()[1] if self.taps else self._as_loaded[0]

    @property
    def turn(self) -> int:
        return self._with_taps()[0].turn

    @property
    def verdict(self) -> Verdict:
        return self._as_loaded[1]

    def logged(self) -> dict[str, Mapping[str, Value]]:
        """The cells that the hit log gives, by hull."""
        damage, by_name = self.battle.log.damage, self.entry.fleet.by_name
        return {hull: entries_of(by_name[its[0]], damage[its]) for hull, its in self.hulls.items() if its in damage}

    def type(self, hull: str, label: str, text: str) -> None:
        if hull not in self.hulls or label not in DAMAGE.by_label or label == DAMAGE.key:
            raise refuse("The grid has no such cell.", "Reload the page.")
        cells = self.cells.pop(hull, {}) | {label: one_line(text)[:LONGEST_CELL]}
        if filled := {name: typed for name, typed in cells.items() if typed}:
            self.cells[hull] = filled

    def add(self, tap: Tap) -> None:
        """Raises InputError if the log is impossible with this tap. The caller must then put back the old taps."""
        self.taps = (*self.taps, tap)
        self._with_taps()

    def cells_said_by(self, line: str) -> list[tuple[str, str, str]]:
        """The hull, label and text of each cell that a line fills: "Menhir 1-8 hulk", "Tor 2 jump 0, fuel lost 7"."""
        words, names = one_line(line)[:LONGEST_CELL].split(), HullNames(self.entry.fleet)
        fault = BadValue("does not say what happened to which hulls.", _A_LINE)
        for cut in range(len(words) - 1, 0, -1):
            hulls, said = " ".join(words[:cut]).rstrip(",:"), _entries_said(" ".join(words[cut:]))
            if said and names.resembles_a_class(hulls):
                try:
                    ship, runs = names(hulls)
                except BadValue as error:
                    fault = error
                    continue
                if lacking := [label for label in said if label not in (column.label for column in columns(ship))]:
                    raise refuse(f"{ship.name} has no column {header(lacking[0])}.", "Nothing was entered.")
                return [(f"{ship.name} {n}", *cell) for run in runs for n in run for cell in said.items()]
        raise refuse(f'"{" ".join(words)}" {fault.message}', fault.fix)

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
        found, logged = [], self.logged()
        for ship in self.entry.fleet.ships if self.has_cells else ():
            names = (f"{ship.name} {number}" for number in range(1, ship.count + 1))
            hulls = [HullRow(name, self.cells.get(name, {}), logged.get(name, {})) for name in names]
            known = {column.label: column for column in columns(ship)}
            labels = labels_in_order([*known, *(label for hull in hulls for label in hull.typed)])
            found.append(ClassRows(ship, [known.get(label, Column(label, "")) for label in labels], hulls))
        return found

    def as_workbook(self, ending: str | None) -> bytes:
        """The damage workbook, with these words under Ending. Wrong cells stay as typed, and taps are its hit log."""
        cells: dict[HullId, Mapping[str, Value]] = {}
        if not self.has_cells:
            cells = {hull: cells_of(row.ship, row.entries) for hull, row in self.battle.sheets.rows.items()}
        for hull, (row, faults) in self._rows().items():
            cells[self.hulls[hull]] = self.cells[hull] if faults else cells_of(row.ship, row.entries)
        return damage_workbook(
            self.entry,
            cells,
            {**(self.stamp or {}), "Ending": ending},
            scenario=self.scenario,
            keep_log=not (self.taps or self.stamp),
            hits=as_cells(self.battle.sheets.hits if self.taps else ()),
            is_registered=bool(self.stamp),
        )


@dataclass
class MatchTable:
    """Where in an event a match is played."""

    key: str  # the event's, when the grid was opened
    round: int
    occasion: str
    workbooks: list[str] = field(default_factory=list)  # the event's keys of those it began from, or was filed as
    result: int | None = None  # the number of the last result that it has followed
    filed: str = ""  # that result in words
    trouble: str = ""  # why it cannot be filed
    home: str = ""  # the event's key now
    # By side, what each player has said on a phone: the key of the figures confirmed, and any dispute.
    confirmed: list[str] = field(default_factory=lambda: ["", ""])
    disputes: list[str] = field(default_factory=lambda: ["", ""])
    agreed: int | None = None  # the number of the last result that the two players filed themselves
    fault: str = ""  # why what they both confirmed could not be filed
    followed_ending: str = ""  # the code of an ending that it has only because the event's result has it
    # By side, a record of taps whose place a workbook has taken. It comes back if that workbook is withdrawn.
    displaced: list[dict[str, Any] | None] = field(default_factory=lambda: [None, None])


@dataclass
class Match:
    key: str
    scenario: Scenario
    grids: list[DamageGrid]
    ending: Ending | None = None
    table: MatchTable | None = None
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

    def decided(self, sides: Sequence[Side]) -> Result | InputError:
        """The result of sides that have been scored, or why there is none."""
        try:
            return decided(sides, self.ending)
        except InputError as error:
            return error

    def result(self) -> Result | InputError:
        """The result, or why there is none."""
        try:
            return self.finished()
        except InputError as error:
            return error

    def workbook(self, side: int) -> bytes:
        """One side's damage workbook, which states any ending that the referee gave, or else its player tapped."""
        grid = self.grids[side]
        tapped = grid.battle.sheets.admits if grid.taps else None
        return grid.as_workbook(admission(self.ending.said_by(side) if self.ending else tapped))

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
        result = self.decided(scored) if figures else None
        if isinstance(result, Result):
            headline, winner, remark = result.headline, result.winner_index, result.why
        elif result:
            headline, remark = "No winner yet", str(result.worded(WAYS))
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


def _grid_of(desk: Desk, workbook: str, scenario: Scenario) -> DamageGrid:
    entry = desk.workbooks.entry(workbook).under(scenario)
    if entry.ships.inferred:  # a stored workbook is read as it stands
        workbook = desk.workbooks.store(with_fixed_figures(desk.workbooks.upload(workbook), entry))
    grid = DamageGrid.of_workbook(workbook, entry, scenario)
    refuse_doubtful_sheets(grid.battle.side(grid.verdict))
    return grid


def new_match(desk: Desk, key: str, workbooks: Sequence[str], scenario: Scenario) -> Match:
    """A match between workbooks that were dropped on the desk. It is not yet stored."""
    return match_of(key, gather(lambda each: _grid_of(desk, each, scenario), workbooks), scenario)


def match_of(key: str, grids: list[DamageGrid], scenario: Scenario) -> Match:
    """A match that holds whatever the grids' workbooks say of the damage and the ending."""
    return Match(key, scenario, grids, admitted_ending([grid.battle.side(grid.verdict) for grid in grids]))


def replace_workbook(desk: Desk, match: Match, side: int, workbook: str) -> None:
    """Put another workbook in a side's place. What was typed stays, unless the workbook has damage of its own."""
    old, new = match.grids[side], _grid_of(desk, workbook, match.scenario)
    if not (new.battle.sheets.rows or new.battle.sheets.hits) and old.taps:
        message = "This fleet has a record of taps, which are for its present workbook."
        raise refuse(message, "Open a new match for the other workbook.", file=new.entry.file)
    if not new.battle.sheets.rows:
        if strays := [hull for hull in old.cells if hull not in new.hulls]:
            message = f"Damage is typed for {listed(strays[:5])}, which this workbook lacks."
            raise refuse(message, "Clear those cells first, or open a new match.", file=new.entry.file)
        new.cells = old.cells
    match.grids[side] = new


def stored_grid(desk: Desk, side: dict[str, Any], scenario: Scenario) -> DamageGrid:
    entry = desk.workbooks.stored_entry(side["workbook"]).under(scenario)
    grid = DamageGrid(side["workbook"], entry, scenario, side["name"], side["cells"], stamp=side.get("stamp"))
    grid.penalty, grid.waiver, grid.label = Fraction(side["penalty"]), side["waiver"], side["label"]
    stored = side.get("taps", ())
    grid.taps = tuple(
        Tap(id_, kind, what, ship, tuple(hulls), system) for id_, kind, what, ship, hulls, system in stored
    )
    return grid


def load(desk: Desk, key: str) -> Match:
    stored = desk.matches.read(key)
    scenario = scenario_file.from_json(stored["scenario"], stored["chosen_by"])
    grids = [stored_grid(desk, side, scenario) for side in stored["sides"]]
    table, about = None, stored["event"]
    if about:
        table = MatchTable(**{each.name: about[each.name] for each in fields(MatchTable) if each.name in about})
    return Match(key, scenario, grids, FOUGHT.get(stored["ending"]), table, stored.get("title", ""), stored["version"])


def stored_side(grid: DamageGrid) -> dict[str, Any]:
    return {
        "workbook": grid.workbook,
        "name": grid.name,
        "cells": grid.cells,
        "penalty": str(grid.penalty),
        "waiver": grid.waiver,
        "label": grid.label,
        "taps": grid.taps,
        "stamp": grid.stamp,
    }


def save(desk: Desk, match: Match) -> None:
    # An event's grid is known by the rules as they were stored, so those are never written anew.
    old = desk.matches.read(match.key) if match.key in desk.matches else {}
    stored = {
        "version": match.version,
        "listed": True,
        "title": match.title,
        "ending": match.ending.code if match.ending else "",
        "event": match.table and asdict(match.table),
        "sides": [stored_side(grid) for grid in match.grids],
        "scenario": old.get("scenario") or scenario_file.to_json(match.scenario),
        "chosen_by": match.scenario.chosen_by,
    }
    if any(grid.taps or grid.stamp for grid in match.grids) or (match.table and any(match.table.displaced)):
        stored["format"] = LATEST_FORMAT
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


def _hulls_tapped(side: dict[str, Any]) -> Iterator[str]:
    made = (Tap(*each) for each in side.get("taps", ()))
    return (f"{tap.ship} {hull}" for tap in made if tap.kind == RESULT for hull in tap.hulls)


def listed_matches(desk: Desk) -> list[ListedMatch]:
    """The matches that the pages list, the latest first. No workbook is opened."""
    found = []
    for key, changed, stored in desk.matches.every():
        if stored["listed"]:
            sides, about = stored["sides"], stored["event"]
            name = about["occasion"] if about else " against ".join(side["name"] for side in sides)
            typed = sum(len({*side["cells"], *_hulls_tapped(side)}) for side in sides)
            scenario = scenario_file.from_json(stored["scenario"], "").title
            found.append(ListedMatch(key, changed, stored.get("title") or name, scenario, typed, stored_state(stored)))
    return found
