"""A copy of a workbook's values at their own addresses, dressed for editing.

Keeping the addresses keeps every report about the original true of the copy.
"""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import count

from openpyxl import Workbook
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet.worksheet import Worksheet

from tcs.files import Upload
from tcs.origin import Layout, column_letters
from tcs.problems import Problem, raise_any
from tcs.ships.design import cell_value
from tcs.workbook.cells import writing
from tcs.workbook.cells.labels import HELP, UNIT, Field
from tcs.workbook.cells.numbers import BadValue
from tcs.workbook.cells.table import Table
from tcs.workbook.cells.writing import put, restyle
from tcs.workbook.entry import Entry
from tcs.workbook.fleet.fields import FLEET, FORMAT
from tcs.workbook.formats.sheets import Book, Sheet, Value, cell_text
from tcs.workbook.orders.writer import dress_orders

SPARE_CLASS_COLUMNS = 8
_LARGEST_MERGE = 10_000
# A spreadsheet would turn what is typed in these into a number or a date.
_CODES = (
    "Class",
    "Type",
    "Computer",
    "Spinal mount",
    "Mixed turret",
    "Spares",
    "Carries",
    "Claimed USP",
    "Name",
    "Player",
    "Scenario",
    "Mark",
)


def copy_book(
    book: Book, tables: Iterable[Table], leave_out: Collection[Sheet | None] = ()
) -> tuple[Workbook, dict[Sheet, Worksheet]]:
    """The copy, and its sheet for each of the book's. The sheets that tcs wrote for reading are left out."""
    copy = writing.new_workbook()
    sheets = {sheet: _copy_sheet(copy, sheet) for sheet in book.sheets if sheet not in leave_out and not sheet.is_own}
    for table in tables:
        _numbers_as_numbers(sheets[table.sheet], table)
        _dress(copy, sheets[table.sheet], table)
    for sheet, target in sheets.items():
        for top, left, bottom, right in sheet.merged:
            if (bottom - top + 1) * (right - left + 1) <= _LARGEST_MERGE:
                target.merge_cells(start_row=top, start_column=left, end_row=bottom, end_column=right)
    return copy, sheets


def copy_entry(
    entry: Entry, about: Mapping[str, Value | None] | None = None, leave_out: Collection[Sheet | None] = ()
) -> tuple[Workbook, dict[Sheet, Worksheet]]:
    """The copy, with a figure for each `auto`, and `about` set or cleared on its Fleet sheet.

    A fleet named by its file keeps that name.
    """
    book, sheets = copy_book(entry.book, filter(None, (entry.about.table, entry.ships)), leave_out)
    for cell, figure in entry.solved_cells:
        writing.overwrite(sheets[entry.ships.sheet], *coordinate_to_tuple(cell.rpartition("!")[2]), figure)
    if entry.orders_sheet in sheets:
        dress_orders(book, sheets[entry.orders_sheet], [ship.name for ship in entry.fleet.ships])
    values = {label: value for label, value in (about or {}).items() if value or label in entry.about.values}
    if not entry.about.values.get("Name"):
        values = {"Name": entry.name} | values
    if values:
        _set_about(book, sheets, entry, values)
    return book, sheets


def with_fixed_figures(upload: Upload, entry: Entry) -> Upload:
    """The workbook itself, or if it has `auto` cells a copy with their figures, which can never shift."""
    if not entry.wishes:
        return upload
    raise_any(
        Problem(f.message, f.fix, f.cell, f.class_name, upload.file)
        for f in entry.unmet_wishes
        if f.severity == "error"
    )
    book, sheets = copy_entry(entry)
    return Upload(upload.file, writing.to_undated_bytes(book, sheets[entry.ships.sheet].title))


def _set_about(
    book: Workbook, sheets: Mapping[Sheet, Worksheet], entry: Entry, values: dict[str, Value | None]
) -> None:
    if table := entry.about.table:
        layout, target = table.layout, sheets[table.sheet]
        place = table.records[0].origin.place if table.records else layout.label_place + 1
    else:
        values["Format"] = FORMAT  # a second label, by which the sheet is known whatever its name
        unlabelled = [sheets[s] for s in entry.other_sheets if s is entry.book.named("Fleet") and s in sheets]
        target = unlabelled[0] if unlabelled else book.create_sheet("Fleet", 0)
        layout, place = Layout(target.title, False, 1, {}, target.max_row * len(unlabelled)), 2
        writing.set_widths(target, [24, 32])
    added = count(layout.last_line + 1)
    for label, value in values.items():
        line = layout.lines.get(label) or next(added)
        if label not in layout.lines:
            put(target, *layout.position(line, layout.label_place), label, writing.LABEL)
        restyle(writing.overwrite(target, *layout.position(line, place), value), writing.ENTRY)
        column = target.column_dimensions[column_letters(layout.position(line, place)[1])]
        column.width = max(column.width, min(len(str(value)) + 4, 60))


def _copy_sheet(book: Workbook, sheet: Sheet) -> Worksheet:
    target: Worksheet = writing.add_sheet(book, sheet.name)
    widths: dict[int, int] = {}
    for (row, column), value in sheet.read().cells.items():
        put(target, row, column, value)
        widths[column] = max(widths.get(column, 10), min(40, len(cell_text(value)) + 2))
    for column, width in widths.items():
        writing.set_widths(target, [width], column)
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


def _dress(book: Workbook, target: Worksheet, table: Table) -> None:
    layout, cells = table.layout, table.sheet.cells
    about_fleet = table.fields is FLEET
    places = [record.origin.place for record in table.records] or ([layout.label_place + 1] if about_fleet else [])
    last = max((at[0] if layout.across else at[1]) for at in cells)
    if not about_fleet:
        places += range(last + 1, min(last + SPARE_CLASS_COLUMNS, 16_384) + 1)
    key_line = None if about_fleet else layout.lines[table.fields.key]
    labels = {line: label for label, line in layout.lines.items()}
    entries = set(places)
    asides = [p for p in range(layout.label_place + 1, min(last, layout.label_place + 3) + 1) if p not in entries]

    for line in range(min(labels), max(labels) + 1):
        text = cell_text(cells.get(layout.position(line, layout.label_place), ""))
        if line not in labels and not text.startswith("#"):
            continue
        for place in (layout.label_place, *asides, *places):
            cell = target.cell(*layout.position(line, place))
            if line not in labels:
                restyle(cell, writing.GROUP)
            elif line == key_line:
                restyle(cell, writing.HEADER if place in entries else writing.CORNER)
            else:
                restyle(
                    cell, writing.ENTRY if place in entries else writing.ASIDE if place in asides else writing.LABEL
                )
            if place in entries and labels.get(line) in _CODES:
                cell.number_format = writing.TEXT_FORMAT
        if line in labels:
            _guide(book, target, table.fields[labels[line]], [layout.position(line, place) for place in places])

    if not layout.across:
        writing.set_widths(target, [24 if about_fleet else 26], layout.label_place)
        for place in places:
            writing.set_widths(target, [32 if about_fleet else 26], place)
        for place in asides:
            heading = cells.get(layout.position(key_line or 0, place))
            if about_fleet or heading in (UNIT, HELP):
                writing.set_widths(target, [11 if heading == UNIT else 47], place)
    if key_line:
        row, column = layout.position(key_line + 1, layout.label_place + 1)
        target.freeze_panes = f"{column_letters(column)}{row if row < 8 else 1}"
    writing.fit_to_page(target)


def _guide(book: Workbook, target: Worksheet, field: Field, cells: list[tuple[int, int]]) -> None:
    """The field's help when its cell is selected, and its drop-down list. Other spellings may still be typed."""
    rule = {"type": "list", "formula1": writing.list_source(book, field.choices)} if field.choices else {}
    prompt = f"{field.help}." + (f" ({field.unit})" if field.unit else "")
    guide = writing.validation(target, field.label, prompt, **rule)
    (top, left), (bottom, right) = cells[0], cells[-1]
    if len(cells) == (bottom - top + 1) * (right - left + 1):
        guide.add(f"{column_letters(left)}{top}:{column_letters(right)}{bottom}")
    else:
        for row, column in cells:
            guide.add(f"{column_letters(column)}{row}")
