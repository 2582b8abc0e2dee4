"""Where a draft starts from, its verdict by the same check as any workbook's, and how it meets the stock threats."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from math import ceil
from typing import NamedTuple

from tcs.battle.contenders import own_orders
from tcs.damage.match_ups import MatchUp, chance_text
from tcs.damage.odds import Odds, Situation
from tcs.desk import order_forms
from tcs.desk.desk_folder import Desk
from tcs.desk.drafts import ABOUT, ABOUT_LABELS, MOST_CLASSES, Cells, Change, Draft
from tcs.fleet import ship_tables
from tcs.fleet.batteries import hardpoints_allowed, hardpoints_used
from tcs.fleet.design import AUTO, MAY_BE_AUTO, Design
from tcs.fleet.findings import RULES, UNMET_WISH, Finding, Offer
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import DEFAULT, Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.support_ships import lacks, train
from tcs.fleet.verdict import Verdict, input_findings
from tcs.search.inventions import best_computer, best_maneuver
from tcs.support.figures import mcr, number
from tcs.support.files import Upload, safe_name
from tcs.support.origin import address
from tcs.support.problems import InputError, refuse
from tcs.support.text import tidy
from tcs.workbook import fleet_fields, orders, samples
from tcs.workbook.cell_values import CONFIGURATION_CHOICES
from tcs.workbook.entry import Entry, entry_from_book
from tcs.workbook.fleet_fields import SHIPS
from tcs.workbook.new_workbook import design_cell, fleet_workbook
from tcs.workbook.orders import WHICH_SHIPS, Orders
from tcs.workbook.sheets import Book, Value, cell_text, sheet_of

_CELL = re.compile(r"(Ships|Fleet)![A-Z]+\d+")

KINDS = {
    "Warship": "It jumps on its own fuel",
    "Rider": "It has no jump drive, so a tender must carry it",
    "Tender": 'It carries riders: name them under "Carries"',
    "Tug": "It tows the drop tanks of other ships",
    "Tanker": "It holds fuel, and has the scoops that a fleet of planetoids lacks",
}
_NEEDLE, _CLOSE_STRUCTURE, _FLATTENED_SPHERE = 1, 4, 6
_RIDERS_ON_A_TENDER, _LEAST_TANKAGE = 8, 200
_LARGEST_TUG, _TANKS_FOR_EACH_MCR = 20_000, Fraction(1, 8)  # in tons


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
        return [*self.verdict.findings, *self._faults_in_the_orders] if self.verdict else self._faults

    @cached_property
    def _faults_in_the_orders(self) -> list[Finding]:
        """They never make a fleet illegal, but it cannot fight with them."""
        assert self.entry is not None
        try:
            if words := list(self.orders()):
                order_forms.legal_orders(words, self.entry.fleet, self.scenario)
        except InputError as error:
            return [
                Finding("orders", "warning", f"Orders: {each.message}", f'Press "Orders". {each.fix}', RULES["orders"])
                for each in error.problems
            ]
        return []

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
                yield cells | {orders.WHICH_SHIPS: ship.name + cells[orders.WHICH_SHIPS]}

    def workbook(self) -> Upload:
        """The fleet as a workbook, with a figure for each `auto`."""
        designs = [ship.design for ship in self.fleet.classes]
        assert self.entry is not None
        if unmet := [each for each in self.entry.unmet_wishes if each.severity == "error"]:
            raise refuse(f"{unmet[0].class_name}: {unmet[0].message}", unmet[0].fix)
        book = fleet_workbook(designs, self.entry.about.values, self.scenario, orders=list(self.orders()))
        return Upload(f"{safe_name(self.draft.name)}.xlsx", book.to_bytes())


def _to_serve(kind: str, verdict: Verdict) -> dict[str, object]:
    """What makes a tanker or a tender fit the fleet as it is."""
    if kind == "Tanker":  # with some to spare, since other changes will follow
        return {"Fuel": max(_LEAST_TANKAGE, 100 * ceil(lacks(verdict.audit.totals, verdict.scenario)[1] / 80))}
    riders = [ship for ship in verdict.fleet.ships if not ship.jump and verdict.audit.berths[ship.name] < ship.count]
    if kind != "Tender" or not riders:
        return {}
    is_open = any("Count" in ship.design.auto for ship in riders)
    numbers = (_RIDERS_ON_A_TENDER if is_open else ship.count - verdict.audit.berths[ship.name] for ship in riders)
    carries = ", ".join(f"{number} {ship.name}" for number, ship in zip(numbers, riders, strict=True))
    return {"Carries": carries, "Count": AUTO if is_open else 1}


def _tons_of_a_tug(scenario: Scenario, verdict: Verdict | None) -> int:
    """Enough to tow the fleet's tanks, or those that a fleet of its budget may have. Its Count does the rest."""
    tanks = verdict.audit.totals.tanks if verdict else 0
    tug = train(tanks or ceil(scenario.budget_mcr * _TANKS_FOR_EACH_MCR), 0, 1, scenario)
    return int(min(_LARGEST_TUG, scenario.design.max_tons or _LARGEST_TUG, tug.tons if tug else _LARGEST_TUG))


def new_class(kind: str, scenario: Scenario, verdict: Verdict | None = None) -> Cells:
    """An unarmed class that meets the scenario's demands, with all that can be left to tcs."""
    level, maneuver = scenario.tech_level, max(1, scenario.maneuver)
    cells: dict[str, object] = {"Class": kind, "Tech level": level, "Jump": scenario.jump or "", "Maneuver": maneuver}
    cells |= {"Computer": best_computer(level), **{label: AUTO for label in MAY_BE_AUTO if label != "Drop tanks"}}
    skimmer = _FLATTENED_SPHERE if scenario.refuelling == "ocean" else _CLOSE_STRUCTURE
    shape = {"Tender": ship_tables.DISPERSED, "Tug": skimmer, "Tanker": skimmer}.get(kind, _NEEDLE)
    cells["Configuration"] = CONFIGURATION_CHOICES[shape - 1]
    own: dict[str, dict[str, object]] = {
        "Warship": {"Type": "CA", "Scoops": "yes"},
        "Rider": {"Type": "BR", "Jump": ""},
        "Tender": {"Type": "TT", "Magazine": ""},
        "Tug": {"Type": "TU", "Role": "tug", "Maneuver": best_maneuver(level), "Scoops": "yes"},
        "Tanker": {"Type": "AO", "Count": 1, "Magazine": "", "Fuel": _LEAST_TANKAGE, "Scoops": "yes"},
    }
    own["Tug"]["Tons"] = _tons_of_a_tug(scenario, verdict)
    cells |= own[kind] | (_to_serve(kind, verdict) if verdict else {})
    return {label: str(cell) for label, cell in cells.items()}


def blank(choice: str, scenario: Scenario) -> Draft:
    return Draft({ABOUT: {"Scenario": choice}, "1": new_class("Warship", scenario)}, last_place=1)


def _cells(design: Design) -> Cells:
    cells = {
        label: AUTO if label in design.auto else design_cell(design, label) for label in fleet_fields.SHIPS.by_label
    }
    return {label: cell_text(cell) for label, cell in cells.items() if cell is not None}


def from_entry(entry: Entry, choice: str, given: Orders | None = None) -> Draft:
    """A workbook's designs, with these orders or else its own. `choice` is the desk's name for its scenario."""
    if len(entry.fleet.classes) > MOST_CLASSES:
        raise refuse(f"The designer holds up to {MOST_CLASSES} classes.", "Edit it as a spreadsheet.", file=entry.file)
    about = {label: str(entry.about.values.get(label, "")) for label in ABOUT_LABELS}
    cells = {str(place): _cells(ship.design) for place, ship in enumerate(entry.fleet.classes, 1)}
    orders = stored_orders(
        given or own_orders(entry), entry.fleet, {each["Class"]: place for place, each in cells.items()}
    )
    return Draft({ABOUT: about | {"Name": entry.name, "Scenario": choice}, **cells}, orders, last_place=len(cells))


def stored_orders(orders: Orders, fleet: Fleet, places: Mapping[str, str]) -> list[tuple[str, Cells]]:
    """Orders as a draft holds them. A row keeps only its hulls' numbers, so that it follows a change of name."""
    stored = []
    for row in (row for row in orders.rows if row.cells):
        words = row.as_words(fleet)
        words[WHICH_SHIPS] = words[WHICH_SHIPS].removeprefix(row.hulls.name if row.hulls else "")
        stored.append((places[row.hulls.name] if row.hulls else ABOUT, words))
    return stored


class Meeting(NamedTuple):
    """One class against one of a threat's. The texts are blank where nothing can hurt."""

    threat: str
    enemy: Ship
    hurts: str
    is_hurt_by: str


@lru_cache(maxsize=8)
def _fleets(scenario: Scenario) -> list[Fleet]:
    return [entry.fleet for entry in samples.threats(scenario)]


def _best_battery(match_up: MatchUp) -> str:
    """The battery that is likeliest to do damage with one shot, at its better range."""
    shots = ((shot.hurts, each.name) for each in match_up.batteries for shot in each.shots.values() if shot)
    chance, name = max(shots, default=(Fraction(0), ""))
    return f"{chance_text(chance)}, {name}" if chance else ""


def meetings(ship: Ship, scenario: Scenario) -> list[Meeting]:
    one = Fleet("", (replace(ship, design=replace(ship.design, count=1)),))
    found = []
    for threat in _fleets(scenario):
        for mine, theirs in zip(*Odds([one, threat], scenario, Situation()).sides, strict=True):
            if mine.target.ship.armed:
                found.append(Meeting(threat.name, mine.target.ship, _best_battery(mine), _best_battery(theirs)))
    return found
