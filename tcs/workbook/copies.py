"""A copy of a workbook's values at their own addresses, dressed for editing.

Keeping the addresses keeps every report about the original true of the copy.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count
from typing import Any

from openpyxl import Workbook
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet.worksheet import Worksheet

from tcs.fleet import scenario_file
from tcs.fleet.design import cell_value
from tcs.fleet.findings import Edit
from tcs.fleet.scenario import Scenario
from tcs.support.files import Upload
from tcs.support.origin import Layout, address, column_letters
from tcs.support.problems import InputError, Problem, raise_any
from tcs.workbook import writer
from tcs.workbook.cell_numbers import BadValue
from tcs.workbook.entry import Entry
from tcs.workbook.fleet_fields import FORMAT
from tcs.workbook.fleet_sheet import SheetCell
from tcs.workbook.labelled_table import Table
from tcs.workbook.orders_sheet import dress_orders
from tcs.workbook.rules_sheet import add_rules_sheet, find_rules, read_rules
from tcs.workbook.sheet_style import dress
from tcs.workbook.sheets import Book, Sheet, Value, cell_text
from tcs.workbook.tables_sheet import add_tables
from tcs.workbook.working_sheet import make_live
from tcs.workbook.writer import put, restyle

_LARGEST_MERGE = 10_000


def copy_book(
    book: Book, tables: Iterable[Table], leave_out: Collection[Sheet | None] = (), *, offer_letters: bool = True
) -> tuple[Workbook, dict[Sheet, Worksheet]]:
    """The copy, and its sheet for each of the book's. What tcs wrote only for reading is left out."""
    copy = writer.new_workbook()
    sheets = {sheet: copy_sheet(copy, sheet) for sheet in book.sheets if sheet not in leave_out and not sheet.is_own}
    for table in tables:
        target = sheets[table.sheet]
        for at in table.sheet.cells if table.computed_lines else ():
            if table.layout.line_and_place(*at)[0] in table.computed_lines:
                target.cell(*at).value = None
        if not table.is_in_own_words:
            _numbers_as_numbers(target, table)
            dress(copy, target, table, offer_letters=offer_letters)
    for sheet, target in sheets.items():
        for top, left, bottom, right in sheet.merged:
            if (bottom - top + 1) * (right - left + 1) <= _LARGEST_MERGE:
                target.merge_cells(start_row=top, start_column=left, end_row=bottom, end_column=right)
    return copy, sheets


def _own_scenario(entry: Entry) -> Scenario | None:
    with suppress(InputError):
        return entry.scenario()
    return None


def copy_entry(
    entry: Entry,
    about: Mapping[str, Value | None] | None = None,
    leave_out: Collection[Sheet | None] = (),
    *,
    scenario: Scenario | None = None,
    keep_auto: bool = False,
    edits: Sequence[Edit] = (),
) -> tuple[Workbook, dict[Sheet, Worksheet]]:
    """The copy, with its formulas, a figure for each `auto`, and `about` set or cleared on its Fleet sheet.

    It is under `scenario`, or else its own. A fleet named by its file keeps that name.
    """
    own = _own_scenario(entry)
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
    )
    rows = _make_edits(sheets, entry, [*([] if keep_auto else entry.solved_cells), *edits])
    named_in = _set_about(book, sheets, entry, values) or entry.about.scenario_place(sheets)
    rules = sheets.get(old_rules) if old_rules else None
    if scenario:
        rules = add_rules_sheet(book, scenario, str(values.get("Scenario") or entry.about.values.get("Scenario", "")))
    class_list = make_live(book, sheets, entry.ships, rules, named_in, rows)
    if entry.orders_sheet in sheets:
        dress_orders(book, sheets[entry.orders_sheet], [ship.name for ship in entry.fleet.ships], class_list)
    if scenario:
        add_tables(book, scenario)
    return book, sheets


def copied_cell(sheets: Mapping[Sheet, Worksheet], cell: str) -> tuple[Any, str]:
    """The copy's sheet for an address, or None, and the place on it."""
    sheet_part, _, coordinate = cell.rpartition("!")
    return next((copy for s, copy in sheets.items() if address(s.name, 1, 1) == f"{sheet_part}!A1"), None), coordinate


def _make_edits(sheets: Mapping[Sheet, Worksheet], entry: Entry, edits: Sequence[Edit]) -> dict[str, int]:
    """Change these cells. Gives the line of each label of the Ships sheet, with any that they add."""
    layout, lines = entry.ships.layout, dict(entry.ships.layout.lines)
    read = {layout.position(line, record.origin.place) for record in entry.ships.records for line in lines.values()}
    for cell, value in edits:
        sheet, coordinate = copied_cell(sheets, cell)
        writer.overwrite(sheet, *(at := coordinate_to_tuple(coordinate)), value, read)
        line, place = layout.line_and_place(*at)
        if place == layout.label_place:
            lines[str(value)] = line
    return lines


def with_fixed_figures(upload: Upload, entry: Entry) -> Upload:
    """The workbook itself, or if it has `auto` cells a copy with their figures, which can never shift."""
    if not entry.wishes:
        return upload
    raise_any(
        Problem(f.message, f.fix, f.cell, f.class_name, upload.file)
        for f in entry.unmet_wishes
        if f.severity == "error"
    )
    book, sheets = copy_entry(entry, scenario=entry.sized_for)
    return Upload(upload.file, writer.to_undated_bytes(book, sheets[entry.ships.sheet].title))


def _set_about(
    book: Workbook, sheets: Mapping[Sheet, Worksheet], entry: Entry, values: dict[str, Value | None]
) -> SheetCell | None:
    """Set these values. Gives the cell that was written for Scenario, if one was."""
    written: dict[str, SheetCell] = {}
    if not values:
        return None
    if table := entry.about.table:
        layout, target = table.layout, sheets[table.sheet]
        place = table.records[0].origin.place if table.records else layout.label_place + 1
    else:
        values["Format"] = FORMAT  # a second label, by which the sheet is known whatever its name
        unlabelled = [sheets[s] for s in entry.other_sheets if s is entry.book.named("Fleet") and s in sheets]
        target = unlabelled[0] if unlabelled else book.create_sheet("Fleet", 0)
        layout, place = Layout(target.title, False, 1, {}, target.max_row * len(unlabelled)), 2
        writer.set_widths(target, [24, 32])
    added = count(layout.last_line + 1)
    for label, value in values.items():
        line = layout.lines.get(label) or next(added)
        if label not in layout.lines:
            put(target, *layout.position(line, layout.label_place), label, writer.LABEL)
        written[label] = (target, *layout.position(line, place))
        restyle(writer.overwrite(target, *layout.position(line, place), value), writer.ENTRY)
        column = target.column_dimensions[column_letters(layout.position(line, place)[1])]
        column.width = max(column.width, min(len(str(value)) + 4, 60))
    return written.get("Scenario")


def copy_sheet(book: Workbook, sheet: Sheet) -> Worksheet:
    target: Worksheet = writer.add_sheet(book, sheet.name)
    widths: dict[int, int] = {}
    for (row, column), value in sheet.read().cells.items():
        put(target, row, column, value)
        widths[column] = max(widths.get(column, 10), min(40, len(cell_text(value)) + 2))
    for column, width in widths.items():
        writer.set_widths(target, [width], column)
    return target


def _numbers_as_numbers(target: Worksheet, table: Table) -> None:
    """A figure typed as text may mean something else in another kind of file, so write what it was read as."""
    for record in table.records:
        for label, cell in record.cells.items():
            field, at = table.fields[label], table.layout.position(table.layout.lines[label], record.origin.place)
            if isinstance(cell, str) and cell not in field.choices and at in table.sheet.cells:
                with suppress(BadValue):
                    if type(value := field.value(cell, table.context)) in (Fraction, int):
                        put(target, *at, cell_value(value))
