"""A copy of a workbook's values at their own addresses, dressed for editing.

Keeping the addresses keeps every report about the original true of the copy.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from openpyxl.utils.cell import coordinate_to_tuple

from tcs.fleet import scenario_file
from tcs.fleet.design import cell_value
from tcs.fleet.findings import Edit
from tcs.fleet.scenario import Scenario
from tcs.support.files import Upload
from tcs.support.origin import Layout, address
from tcs.support.problems import InputError, Problem, raise_any
from tcs.workbook import writer
from tcs.workbook.cell_numbers import BadValue
from tcs.workbook.damage_sheet import result_columns
from tcs.workbook.entry import Entry
from tcs.workbook.fleet_fields import FORMAT
from tcs.workbook.formula_language import Area
from tcs.workbook.labelled_table import Table
from tcs.workbook.orders_sheet import dress_orders
from tcs.workbook.rules_sheet import add_rules_sheet, find_rules, read_rules
from tcs.workbook.sheet_style import class_places, dress
from tcs.workbook.sheets import Book, Sheet, Value, cell_text
from tcs.workbook.tables_sheet import add_tables
from tcs.workbook.working_sheet import Labelled, laid_out, make_live
from tcs.workbook.writer import NewBook, NewSheet

_LARGEST_MERGE = 10_000
Copies = Mapping[Sheet, NewSheet]


class EntryCopy(NamedTuple):
    book: NewBook
    sheets: Copies  # for each of the original's
    about: Labelled | None  # its Fleet sheet
    rules: NewSheet | None


class CopiedCell(NamedTuple):
    sheet: NewSheet
    row: int
    column: int


def copy_book(
    book: Book,
    tables: Iterable[Table],
    leave_out: Collection[Sheet | None] = (),
    *,
    offer_letters: bool = True,
    has_room: bool = True,
) -> tuple[NewBook, dict[Sheet, NewSheet]]:
    """The copy, and its sheet for each of the book's. What tcs wrote only for reading is left out."""
    copy = NewBook()
    sheets = {sheet: copy_sheet(copy, sheet) for sheet in book.sheets if sheet not in leave_out and not sheet.is_own}
    for table in tables:
        target = sheets[table.sheet]
        for at in table.sheet.cells if table.computed_lines else ():
            if table.layout.line_and_place(*at)[0] in table.computed_lines:
                target.cells.pop(at, None)
        for at, heading in table.inferred.items():
            target.overwrite(*at, heading.guess)
        if not table.is_in_own_words:
            _numbers_as_numbers(target, table)
            dress(target, table, offer_letters=offer_letters, has_room=has_room)
    for sheet, target in sheets.items():
        for top, left, bottom, right in sheet.merged:
            is_apart = all(top > b or bottom < t or left > r or right < lft for t, lft, b, r in target.merged)
            if 1 < (bottom - top + 1) * (right - left + 1) <= _LARGEST_MERGE and is_apart:
                target.merged.append((top, left, bottom, right))
    return copy, sheets


def own_scenario_of(entry: Entry) -> Scenario | None:
    with suppress(InputError):
        return entry.scenario()
    return None


def labelled_copy(sheets: Copies, table: Table | None) -> Labelled | None:
    """The copy of a Fleet sheet."""
    if table is None:
        return None
    place = table.records[0].origin.place if table.records else table.layout.label_place + 1
    return Labelled(sheets[table.sheet], table.layout, place)


def add_formulas(
    copy: EntryCopy,
    table: Table,
    scenario: Scenario | None,
    rows: Mapping[str, int] | None = None,
    *,
    has_room: bool = True,
) -> Area | None:
    """Make a copy add up, if formulas can follow its Ships sheet. Gives the cells that then list its classes.

    `rows` has each label's row in the copy, if some were added.
    """
    sheet = copy.book.opens_at = copy.sheets[table.sheet]
    ships = laid_out(sheet, table, class_places(table, has_room=has_room), rows or table.layout.lines)
    return ships and make_live(copy.book, ships, copy.about, copy.rules, scenario.title if scenario else "")


def copy_entry(
    entry: Entry,
    about: Mapping[str, Value | None] | None = None,
    leave_out: Collection[Sheet | None] = (),
    *,
    scenario: Scenario | None = None,
    keep_auto: bool = False,
    edits: Sequence[Edit] = (),
    has_room: bool = True,
    adds_up: bool = True,
) -> EntryCopy:
    """The copy, with its formulas, a figure for each `auto`, and `about` set or cleared on its Fleet sheet.

    It is under `scenario`, or else its own. A fleet named by its file keeps that name. It `has_room` for more classes
    unless its design is finished, and `adds_up` unless that can never change.
    """
    own = own_scenario_of(entry)
    values = {label: value for label, value in (about or {}).items() if value or label in entry.about.values}
    scenario, old_rules = scenario or own, find_rules(entry.book)
    # The new Rules sheet will be as tcs wrote it, so the cell must not go on naming the rules that were changed.
    if scenario and (scenario != own or (old_rules and not read_rules(old_rules, "").is_as_written)):
        values["Scenario"] = scenario_file.cell_name(scenario)
    if not entry.about.values.get("Name"):
        values = {"Name": entry.name} | values
    book, sheets = copy_book(
        entry.book,
        filter(None, (entry.about.table, entry.ships)),
        [*leave_out, old_rules] if scenario else leave_out,
        offer_letters=not scenario or scenario.design.lettered_drives,
        has_room=has_room,
    )
    rows = _make_edits(sheets, entry, [*([] if keep_auto else entry.solved_cells), *edits])
    fleet_sheet = _set_about(book, sheets, entry, values)
    rules = sheets.get(old_rules) if old_rules else None
    if scenario:
        rules = add_rules_sheet(book, scenario, str(values.get("Scenario") or entry.about.values.get("Scenario", "")))
    copy = EntryCopy(book, sheets, fleet_sheet, rules)
    class_list = add_formulas(copy, entry.ships, scenario, rows, has_room=has_room) if adds_up else None
    if not (adds_up or entry.ships.layout.across):
        sheets[entry.ships.sheet].hidden_rows.update(entry.ships.computed_lines)
    if entry.orders_sheet in sheets:
        dress_orders(sheets[entry.orders_sheet], [ship.name for ship in entry.fleet.ships], class_list)
    if scenario and adds_up:
        add_tables(book, scenario)
    return copy


def copied_cell(sheets: Copies, cell: str) -> CopiedCell | None:
    """Where an address of the original is in the copy, if its sheet was copied."""
    sheet_part, _, coordinate = cell.rpartition("!")
    found = (copy for sheet, copy in sheets.items() if address(sheet.name, 1, 1) == f"{sheet_part}!A1")
    return next((CopiedCell(copy, *coordinate_to_tuple(coordinate)) for copy in found), None)


def _make_edits(sheets: Copies, entry: Entry, edits: Sequence[Edit]) -> dict[str, int]:
    """Change these cells. Gives the line of each label of the Ships sheet, with any that they add."""
    layout, lines = entry.ships.layout, dict(entry.ships.layout.lines)
    read = {layout.position(line, record.origin.place) for record in entry.ships.records for line in lines.values()}
    for cell, value in edits:
        copied = copied_cell(sheets, cell)
        assert copied is not None
        copied.sheet.overwrite(copied.row, copied.column, value, read)
        line, place = layout.line_and_place(copied.row, copied.column)
        if place == layout.label_place:
            lines[str(value)] = line
    return lines


def with_fixed_figures(upload: Upload, entry: Entry) -> Upload:
    """The workbook itself, or a copy that can never shift: with a figure for each `auto`, and no heading to infer."""
    if not (entry.wishes or entry.ships.inferred):
        return upload
    raise_any(
        Problem(f.message, f.fix, f.cell, f.class_name, upload.file)
        for f in entry.unmet_wishes
        if f.severity == "error"
    )
    return Upload(upload.file, copy_entry(entry, scenario=entry.sized_for, has_room=False).book.to_bytes())


def _set_about(book: NewBook, sheets: Copies, entry: Entry, values: dict[str, Value | None]) -> Labelled | None:
    """Set these values on the Fleet sheet, which is added if need be."""
    fleet_sheet = labelled_copy(sheets, entry.about.table)
    if values and fleet_sheet is None:
        values["Format"] = FORMAT  # a second label, by which the sheet is known whatever its name
        unlabelled = [sheets[s] for s in entry.other_sheets if s is entry.book.named("Fleet") and s in sheets]
        target = unlabelled[0] if unlabelled else book.add_sheet("Fleet", 0)
        target.set_widths([24, 32])
        fleet_sheet = Labelled(target, Layout(target.name, False, 1, {}, target.last_row), 2)
    if fleet_sheet is None:
        return None
    target, layout, place = fleet_sheet
    added = count(layout.last_line + 1)
    for label, value in values.items():
        line = layout.lines.get(label) or next(added)
        row, column = layout.position(line, place)
        target.overwrite(row, column, value)
        if label not in layout.lines:
            target.put(*layout.position(line, layout.label_place), label, writer.LABEL)
            target.restyle(row, column, writer.ENTRY)
        target.widths[column] = max(target.widths.get(column, 10), min(len(str(value)) + 4, 60))
    return fleet_sheet


def copy_sheet(book: NewBook, sheet: Sheet) -> NewSheet:
    """The sheet's values. Any scores that its formulas worked out are left out, since they would no longer follow."""
    target, results = book.add_sheet(sheet.name), result_columns(sheet)
    for (row, column), value in sheet.cells.items():
        if column not in results:
            target.put(row, column, value)
            target.widths[column] = max(target.widths.get(column, 10), min(40, len(cell_text(value)) + 2))
    return target


def _numbers_as_numbers(target: NewSheet, table: Table) -> None:
    """A figure typed as text may mean something else in another kind of file, so write what it was read as."""
    for record in table.records:
        for label, cell in record.cells.items():
            field, at = table.fields[label], table.layout.position(table.layout.lines[label], record.origin.place)
            if isinstance(cell, str) and cell not in field.choices and at in table.sheet.cells:
                with suppress(BadValue):
                    if type(value := field.value(cell, table.context)) in (Fraction, int):
                        target.put(*at, cell_value(value))
