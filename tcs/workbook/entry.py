"""A fleet's workbook, read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePath

from tcs.fleet.design import cell_value
from tcs.fleet.findings import FILE_FORMAT, RULES, Edit, Finding
from tcs.fleet.fleet import Fleet, Livery, assemble
from tcs.fleet.scenario import DEFAULT, Scenario
from tcs.fleet.sizing import sized, solved_figures
from tcs.fleet.verdict import Verdict
from tcs.support.figures import listed
from tcs.support.files import read_bytes
from tcs.support.problems import InputError, Problem, Remedy, refuse
from tcs.support.text import tidy
from tcs.workbook.fleet_sheet import FleetSheet, read_fleet_sheet
from tcs.workbook.folders import why_not_a_workbook
from tcs.workbook.formats import open_book
from tcs.workbook.labelled_table import Table
from tcs.workbook.orders import Orders, illegal_orders
from tcs.workbook.orders_sheet import find_orders, orders_sheets, read_orders, slips
from tcs.workbook.rules_sheet import Finder, file_beside, find_rules, notes_on_the_rules, own_scenario
from tcs.workbook.sheets import Book, Sheet, title
from tcs.workbook.ships_sheet import players_sheets, read_designs, read_ships

_BLIND = Finding(
    FILE_FORMAT,
    "warning",
    "This file could be read only by its values: an error cell or an uncalculated formula reads as blank, and "
    "number formats, merged cells and hidden rows and columns go unnoticed.",
    "Save it as an ordinary .xlsx to be sure.",
    RULES[FILE_FORMAT],
)


@dataclass(frozen=True, eq=False)
class Entry:
    """One player's workbook."""

    file: str
    path: Path | None  # None for an upload
    book: Book
    fleet: Fleet
    ships: Table
    about: FleetSheet
    wishes: Fleet | None = None  # the classes as they were typed, if any cell is `auto`
    unmet_wishes: tuple[Finding, ...] = ()
    sized_for: Scenario | None = None

    def under(self, scenario: Scenario) -> "Entry":
        """The entry with its sums, and its `auto` cells, worked out for this scenario."""
        has_its_sums = all(ship.design.errata == scenario.design.errata for ship in self.fleet.classes[:1])
        if scenario == self.sized_for or (self.wishes is None and has_its_sums):
            return self
        if scenario not in self._resized:
            fleet, faults = sized(
                replace(self.wishes or self.fleet, name=self.fleet.name, player=self.fleet.player), scenario
            )
            self._resized[scenario] = replace(self, fleet=fleet, unmet_wishes=faults, sized_for=scenario)
        return self._resized[scenario]

    @cached_property
    def _resized(self) -> dict[Scenario, "Entry"]:
        return {}

    @property
    def solved_cells(self) -> list[Edit]:
        """Each `auto` cell, and its figure."""
        designs = (ship.design for ship in self.fleet.classes)
        return [Edit(str(d.cell(label)), cell_value(d.value(label))) for d in designs for label in sorted(d.auto)]

    @property
    def name(self) -> str:
        return self.fleet.name

    @property
    def livery(self) -> Livery:
        values = self.about.values
        return Livery(values.get("Mark", ""), values.get("Colour", ""), values.get("Pattern", ""))

    @property
    def _beside_the_designs(self) -> list[Sheet]:
        used = (*self.ships.sheets, self.about.table.sheet if self.about.table else None, find_rules(self.book))
        return [sheet for sheet in self.book.sheets if sheet not in used]

    @cached_property
    def orders_sheet(self) -> Sheet | None:
        """The likeliest sheet of orders, whether or not it can be read."""
        return next(iter(orders_sheets(self._beside_the_designs, self.fleet)), None)

    def orders(self) -> Orders:
        """The workbook's own orders, which may have no row. Raises InputError if they cannot be read."""
        try:
            sheet = find_orders(self._beside_the_designs, self.fleet) if self.orders_sheet else None
            return read_orders(self.book, sheet, self.fleet, "its own", self.file) if sheet else Orders()
        except InputError as error:
            raise error.in_file(self.file) from None

    def order_problems(self, scenario: Scenario) -> list[Problem]:
        """Each order that cannot be read, or carried out."""
        try:
            orders = self.orders()
        except InputError as error:
            return list(error.problems)
        return [*illegal_orders(orders, self.fleet, scenario), *slips(orders)]

    @property
    def other_sheets(self) -> list[Sheet]:
        return [sheet for sheet in self._beside_the_designs if sheet is not self.orders_sheet]

    def notes(
        self, also_read: Collection[Sheet | None] | None = None, rivals: Collection[Sheet] = ()
    ) -> tuple[str, ...]:
        """Whatever was ignored, or read in a way that the player might not expect.

        `also_read` are the sheets that were scored, and `rivals` their look-alikes. A check expects the usual two.
        """
        notes = [*self.book.notes, *self.ships.notes, *(self.about.table.notes if self.about.table else ())]
        if also_read is None:
            also_read = (self.book.named("Damage"), self.book.named("Hits"))
        unread = (sheet for sheet in self.other_sheets if sheet not in also_read and sheet.read(1).cells)
        if ignored := [title(sheet) for sheet in unread if sheet in rivals or not sheet.is_own]:
            notes.append(f"Ignored the {'sheets' if len(ignored) > 1 else 'sheet'} {listed(ignored)}.")
        return tuple(notes)

    @property
    def warnings(self) -> tuple[Finding, ...]:
        """The doubts about how the file was read."""
        return (_BLIND,) if self.book.blind else ()

    def scenario(self, find: Finder | None = None) -> Scenario:
        """The workbook's own choice. `find` looks a name up, in place of looking for a file beside the workbook."""
        try:
            return own_scenario(self.book, self.about, find or partial(file_beside, self.path))
        except InputError as error:
            raise error.in_file(self.file) from None

    def verdict(self, scenario: Scenario | None = None) -> Verdict:
        try:
            rules = scenario or self.scenario()
            fleet, unmet_wishes = self.under(rules).fleet, self.under(rules).unmet_wishes
            # Orders never make a fleet illegal, but nothing that would use them takes the workbook.
            about_orders = tuple(
                Finding("orders", "warning", problem.message, problem.fix, RULES["orders"], cell=problem.cell)
                for problem in self.under(rules).order_problems(rules)
            )
            notes = (*solved_figures(fleet), *self.notes(), *notes_on_the_rules(self.book, rules))
            return Verdict(fleet, rules, self.file, notes, self.warnings, about_orders, unmet_wishes)
        except InputError as error:
            raise error.in_file(self.file) from None


def agreed_scenario(entries: Sequence[Entry], named: Sequence[Scenario] = ()) -> Scenario:
    """The scenario that all the workbooks name. `named` gives each one's, if it is not found beside the workbook."""
    first, *others = named or [entry.scenario() for entry in entries]
    for entry, other in zip(entries[1:], others, strict=True):
        if other != first:
            raise refuse(
                f"Its scenario is {other.title} ({other.chosen_by}), and that of {entries[0].file} is {first.title} "
                f"({first.chosen_by}); their rules differ.",
                "Choose the scenario that holds for them all.",
                remedy=Remedy.CHOOSE_THE_SCENARIO,
                cell=entry.about.cell("Scenario"),
                file=entry.file,
            )
    return first


def fleet_name(file: str) -> str:
    """What a fleet is called when its workbook does not say."""
    return tidy(PurePath(file).stem) or "Fleet"


def read_entry(path: Path, *, allow_no_hulls: bool = False) -> Entry:
    return entry_from_bytes(read_bytes(path), str(path), path, allow_no_hulls=allow_no_hulls)


def entry_from_bytes(data: bytes, file: str, path: Path | None = None, *, allow_no_hulls: bool = False) -> Entry:
    try:
        return entry_from_book(open_book(data), file, path, allow_no_hulls=allow_no_hulls)
    except InputError as error:
        raise (why_not_a_workbook(file, data) or error).in_file(file) from None


def entry_from_book(
    book: Book, file: str, path: Path | None = None, *, allow_no_hulls: bool = False, scenario: Scenario | None = None
) -> Entry:
    """The fleet in a workbook's cells. It is worked out for `scenario`, or else for its own."""
    try:
        table, problems = read_ships(book), []
        try:
            about = read_fleet_sheet(book, [other for other in players_sheets(book) if other not in table.sheets])
        except InputError as error:
            about, problems = FleetSheet(), list(error.problems)
        table.problems[:0] = problems
        designs = read_designs(table)
        fleet = assemble(about.values.get("Name") or fleet_name(file), designs, about.values.get("Player", ""))
        if not fleet.hulls and not (allow_no_hulls and designs):
            layout = table.layout
            if designs:
                raise refuse(
                    "The fleet has no hull: every Count is 0.",
                    "Give at least one class a Count.",
                    cell=designs[0].cell("Count"),
                )
            fix = f"Give each class a {layout.place_word} of its own, beside the labels."
            raise refuse(
                "The fleet has no class.", fix, cell=layout.cell(layout.lines["Class"], layout.label_place + 1)
            )
        entry = Entry(file, path, book, fleet, table, about, fleet if any(each.auto for each in designs) else None)
        return entry.under(scenario or _own_or_default(entry))
    except InputError as error:
        raise error.in_file(file) from None


def _own_or_default(entry: Entry) -> Scenario:
    """The scenario to size for until one is chosen. A name that leads nowhere is refused when it is used."""
    try:
        return entry.scenario()
    except InputError:
        return DEFAULT
