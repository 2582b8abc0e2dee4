"""A draft is read as any workbook is, and judged by the same check."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tcs.captains import orders
from tcs.desk.drafts import ABOUT, ABOUT_LABELS, Cells, Change, Draft
from tcs.desk.folder import Desk
from tcs.legality.findings import UNMET_WISH, Finding, Offer
from tcs.legality.verdict import Verdict, input_findings
from tcs.rules.scenario import DEFAULT
from tcs.ships.batteries import hardpoints_allowed, hardpoints_used
from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.support.figures import mcr, number
from tcs.support.files import Upload, safe_name
from tcs.support.origin import address
from tcs.support.problems import InputError, refuse
from tcs.support.text import tidy
from tcs.workbook.cells import writing
from tcs.workbook.entry import Entry, entry_from_book
from tcs.workbook.fleet.compose import fleet_workbook
from tcs.workbook.fleet.fields import SHIPS
from tcs.workbook.formats.sheets import Book, Value, cell_text, sheet_of

_CELL = re.compile(r"(Ships|Fleet)![A-Z]+\d+")


class Control(NamedTuple):
    """One field of one class, or of the fleet."""

    place: str
    label: str


def _typed(label: str, text: str) -> Value:
    """What a spreadsheet would hold for this text. The desk's decimal mark is the point."""
    return float(text) if re.fullmatch(r"\d{1,9}\.\d{1,6}", text.strip()) and not SHIPS[label].free_text else text


class Judged:
    """A draft's verdict, or the faults in what is typed that stop it from having one."""

    def __init__(self, desk: Desk, draft: Draft) -> None:
        self.draft, self._places = draft, draft.places
        self.entry: Entry | None = None
        self.verdict: Verdict | None = None
        self._faults: list[Finding] = []
        try:
            self.scenario = desk.scenarios.get(draft.cells[ABOUT].get("Scenario")) or DEFAULT
            if not self._places:
                raise refuse("The fleet has no class.", 'Add one, or press "Undo".')
            self.entry = entry_from_book(self._book(), draft.name, allow_no_hulls=True, scenario=self.scenario)
            self.verdict = self.entry.verdict(self.scenario)
        except InputError as error:
            self._faults = input_findings(error)

    def _book(self) -> Book:
        draft = self.draft
        about = draft.cells[ABOUT] | {"Name": draft.name}
        classes = [draft.cells[place] for place in self._places]
        ships = ([label, *(_typed(label, cells.get(label, "")) for cells in classes)] for label in SHIPS.by_label)
        return Book(
            [sheet_of("Fleet", ([label, about.get(label)] for label in ABOUT_LABELS)), sheet_of("Ships", ships)]
        )

    @cached_property
    def _controls(self) -> dict[str | None, Control]:
        """The control that each cell of the book came from."""
        found: dict[str | None, Control] = {}
        for row, label in enumerate(SHIPS.by_label, 1):
            found |= {address("Ships", row, n): Control(place, label) for n, place in enumerate(self._places, 2)}
        return found | {address("Fleet", row, 2): Control(ABOUT, label) for row, label in enumerate(ABOUT_LABELS, 1)}

    @property
    def findings(self) -> list[Finding]:
        return list(self.verdict.findings) if self.verdict else self._faults

    def control_of(self, finding: Finding) -> Control | None:
        return self._controls.get(finding.cell)

    def control_name(self, control: Control) -> str:
        return control.label if control.place == ABOUT else f"{control.label} of {self.draft.class_name(control.place)}"

    def worded(self, text: str) -> str:
        """A message with each cell's address changed to the name of its control."""
        return _CELL.sub(
            lambda cell: self.control_name(self._controls[cell[0]]) if cell[0] in self._controls else "", text
        )

    def ship(self, place: str) -> Ship | None:
        return self.entry.fleet.by_name.get(tidy(self.draft.cells[place].get("Class", ""))) if self.entry else None

    def solved(self) -> Iterator[tuple[Control, str]]:
        """Each `auto` control, and its figure."""
        for place in self._places:
            if ship := self.ship(place):
                yield from ((Control(place, label), number(ship.design.value(label))) for label in ship.design.auto)

    def figures(self, ship: Ship) -> dict[str, tuple[str, bool]]:
        """A class's main figures in words, and whether each is over its limit."""
        design, spare_tons, spare_ep = ship.design, ship.cargo - ship.design.cargo, ship.ep_made - ship.ep_used
        used, allowed = hardpoints_used(design), hardpoints_allowed(design)
        return {
            "Hulls": (f"{ship.count:,}, at {mcr(ship.cost, 0)}" if ship.count else "parked", False),
            "Price": (f"{mcr(ship.price)} each", False),
            "Tons": (f"{number(ship.tons)}, with {number(spare_tons, 1)} spare", spare_tons < 0),
            "Energy": (f"{number(ship.ep_used, 1)} of {number(ship.ep_made, 1)} points", spare_ep < 0),
            "Hardpoints": (f"{used:,} of {allowed:,}", used > allowed),
            "Agility": (f"{ship.agility}, with armor {ship.armor}", ship.agility < (design.agility_wanted or 0)),
        }

    def change_for(self, offer: Offer) -> Change:
        """The change to the draft that makes a cure."""
        change: dict[str, Cells] = {}
        for cell, value in offer.edits:
            place, label = self._controls[cell]
            change[place] = change.get(place, self.draft.cells[place]) | {
                label: "" if value is None else cell_text(value)
            }
        return change

    def class_to_add(self, finding: Finding) -> str:
        """The kind of new class that would cure a finding, if one would."""
        if not self.verdict or finding.severity != "error":
            return ""
        ship = self.verdict.fleet.by_name.get(finding.class_name or "")
        if finding.code in ("jump", UNMET_WISH) and ship and not (ship.jump or self.verdict.audit.berths[ship.name]):
            return "Tender" if self.scenario.jump and finding.label == "Count" else ""
        return {"tugs": "" if self.verdict.audit.totals.tugs else "Tug", "refuelling": "Tanker"}.get(finding.code, "")

    @property
    def fleet(self) -> Fleet:
        if not (self.entry and self.entry.fleet.hulls):
            raise refuse("The fleet cannot be read yet, or has no hull.", "Mend what the findings show.")
        return self.entry.fleet

    @property
    def places_in_play(self) -> dict[str, str]:
        """The place of each class that is not parked, by its name."""
        return {ship.name: place for place in self._places if (ship := self.ship(place)) and ship.count}

    def orders(self) -> Iterator[Cells]:
        for place, cells in self.draft.orders:
            if place == ABOUT:
                yield cells
            elif place in self._places and (ship := self.ship(place)) and ship.count:
                yield cells | {orders.SHIPS: ship.name + cells[orders.SHIPS]}

    def workbook(self) -> Upload:
        """The fleet as a workbook, with a figure for each `auto`."""
        designs = [ship.design for ship in self.fleet.classes]
        assert self.entry is not None
        if unmet := [each for each in self.entry.unmet_wishes if each.severity == "error"]:
            raise refuse(f"{unmet[0].class_name}: {unmet[0].message}", unmet[0].fix)
        book = fleet_workbook(designs, self.entry.about.values, self.scenario, orders=list(self.orders()))
        return Upload(f"{safe_name(self.draft.name)}.xlsx", writing.to_undated_bytes(book, "Ships"))
