"""A copy of a fleet with Damage and Hits sheets to fill in."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet

from tcs.damage.hull_damage import HullId
from tcs.fleet.design import System
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.support.figures import number, plain
from tcs.support.origin import column_letters
from tcs.workbook import writer
from tcs.workbook.copies import copy_entry
from tcs.workbook.damage_columns import Column, columns, header, labels_in_order
from tcs.workbook.damage_sheet import BOX_FOR_YES, DAMAGE, STATUS_LETTERS
from tcs.workbook.entry import Entry
from tcs.workbook.fought_fleet import battle_sheets
from tcs.workbook.hits_sheet import HITS
from tcs.workbook.hull_names import HullNames, hull_table
from tcs.workbook.labelled_table import Table
from tcs.workbook.labels import BUILT, as_note
from tcs.workbook.sheets import Value, cell_text
from tcs.workbook.writer import put

_WIDTHS = {
    "Turn": 9,
    "Ship": 26,
    "Result": 26,
    "System": 18,
    "Times": 9,
    "Table": 12,
    "Crew killed": 12,
    "Position": 14,
}
_GUIDED_ROWS, _MOST_HULLS_LISTED = 10_000, 500

# In a larger fleet each class gets one row, which is copied for each hull that is hurt.
MOST_ROWS = 2_000
_SPARE_ROWS = 200
Entries = Mapping[HullId, Mapping[str, Value]]


def hulls_to_offer(fleet: Fleet) -> list[str]:
    """The choices of a drop-down list of hulls: in a large fleet, only the first of each class."""
    most = fleet.hulls if fleet.hulls <= _MOST_HULLS_LISTED else 1
    return [f"{ship.name} {number}" for ship in fleet.ships for number in range(1, min(ship.count, most) + 1)]


def add_hits_sheet(book: Workbook, fleet: Fleet, rows: Iterable[Mapping[str, Value]] = ()) -> Worksheet:
    """Add a Hits sheet. Its lists are offers: a range of hulls, or another spelling, may still be typed."""
    sheet: Worksheet = book.create_sheet("Hits")
    writer.set_widths(sheet, _WIDTHS.values())
    for column, label in enumerate(_WIDTHS, 1):
        writer.put(sheet, 1, column, label, writer.HEADER)
        choices, letters = hulls_to_offer(fleet) if label == "Ship" else HITS[label].choices, column_letters(column)
        rule = {"type": "list", "formula1": writer.list_source(book, choices)} if choices else {}
        writer.validation(sheet, label, f"{HITS[label].help}.", **rule).add(f"{letters}2:{letters}{_GUIDED_ROWS}")
        if label in ("Turn", "Ship"):  # or "3-7" would become a date
            whole_column: Any = sheet.column_dimensions[letters]
            whole_column.number_format = writer.TEXT_FORMAT
    columns = {label: column for column, label in enumerate(_WIDTHS, 1)}
    for row, cells in enumerate(rows, 2):
        for label, value in cells.items():
            writer.put(sheet, row, columns[label], value)
    sheet.freeze_panes = "A2"
    sheet.print_title_rows = "1:1"
    writer.fit_to_page(sheet)
    return sheet


def damage_workbook(
    entry: Entry,
    entries: Entries | None = None,
    about: Mapping[str, Value | None] | None = None,
    *,
    scenario: Scenario | None = None,
    keep_log: bool = False,
    hits: Iterable[Mapping[str, Value]] = (),
) -> bytes:
    """The entry's own sheets, with new Damage and Hits sheets in place of any record of an earlier battle.

    With `keep_log` it is the same battle, and only the Damage sheet is replaced. `hits` are rows for a new Hits sheet.
    `scenario` is the one that is played, if that is not the workbook's own.
    """
    damage, logs = battle_sheets(entry)
    leave_out = damage[:1] if keep_log else [*damage, *logs]
    book, sheets = copy_entry(entry, {"Ending": None, **(about or {})}, leave_out, scenario=scenario)
    sheet = add_damage_sheet(book, entry.fleet, entries or {})
    if keep_log and damage and (earlier := hull_table(entry.book, damage[0], DAMAGE, entry.fleet)):
        _copy_notes(earlier, sheet, entry.fleet)
    if not any(sheet in sheets for sheet in logs):
        add_hits_sheet(book, entry.fleet, hits)
    return writer.to_bytes(book, sheet.title)


def _copy_notes(earlier: Table, sheet: Worksheet, fleet: Fleet) -> None:
    """Put the player's own columns beside their hulls, and whatever else was not read in rows below."""
    layout, hulls = earlier.layout, HullNames(fleet)
    rows = {cell.value: row for row, cell in enumerate(sheet["A"], 1)}
    records = {record.origin.place: record for record in earlier.records}
    read_lines, columns, strays = set(layout.lines.values()), dict[int, int](), dict[int, list[str]]()
    for at, value in sorted(earlier.sheet.cells.items()):
        line, place = layout.line_and_place(*at)
        heading = earlier.sheet.cells.get(layout.position(line, layout.label_place), "Notes")
        if heading == BUILT or place == layout.label_place or (place in records and line in read_lines):
            continue
        if place not in records:
            strays.setdefault(place, []).append(cell_text(value))
            continue
        if line not in columns:
            columns[line] = sheet.max_column + 1
            put(sheet, 1, columns[line], as_note(heading), writer.HEADER)
            writer.set_widths(sheet, [30], columns[line])
        ship, runs = hulls(records[place].name or "")
        for hull in chain(*runs):
            if row := rows.get(f"{ship.name} {hull}"):
                put(sheet, row, columns[line], value)
    for row, words in enumerate(strays.values(), sheet.max_row + 2):
        put(sheet, row, 1, f"# Note: {' '.join(words).removeprefix('# Note: ')}")


def add_damage_sheet(book: Workbook, fleet: Fleet, entries: Entries) -> Worksheet:
    sheet = writer.add_sheet(book, "Damage")
    by_class = {ship.name: {column.label: column for column in columns(ship)} for ship in fleet.ships}
    labels = labels_in_order(label for cells in (*by_class.values(), *entries.values()) for label in cells)
    put(sheet, 1, 1, "Ship", writer.CORNER)
    widths: list[float] = [min(max(len(ship.name) for ship in fleet.ships) + 8, 60)]
    at: dict[str, int] = {}
    beside = set()
    for label in labels:
        if built := max((len(known[label].built) for known in by_class.values() if label in known), default=0):
            beside.add(label)
            widths.append(min(max(6.5, built + 1), 40))
            put(sheet, 1, len(widths), BUILT, writer.GIVEN)
        widths.append(15 if label in ("Status", "Spares") else 11)
        at[label] = len(widths)
        put(sheet, 1, at[label], header(label), writer.HEADER)

    guides: dict[tuple[str, Column | None], Any] = {}
    top = 2
    for ship in fleet.ships:
        known = by_class[ship.name]
        hulls = range(1, ship.count + 1)
        listed = hulls if fleet.hulls <= MOST_ROWS else [n for n in hulls if n == 1 or (ship.name, n) in entries]
        for row, hull in enumerate(listed, top):
            put(sheet, row, 1, f"{ship.name} {hull}", writer.LABEL).number_format = writer.TEXT_FORMAT
            filled = entries.get((ship.name, hull), {})
            for label in labels:
                is_open = label in known or label in filled
                if label in beside:
                    built_text = known[label].built if label in known else None
                    value = int(built_text) if built_text and built_text.isdecimal() else built_text
                    put(sheet, row, at[label] - 1, value, writer.GIVEN if is_open else writer.CLOSED)
                cell = put(sheet, row, at[label], filled.get(label), writer.ENTRY if is_open else writer.CLOSED)
                if label == "Spares":
                    cell.number_format = writer.TEXT_FORMAT
        for label in labels:
            if any(label in cells for cells in by_class.values()):
                if (key := (label, known.get(label))) not in guides:
                    guides[key] = _guide(book, sheet, *key)
                letters = column_letters(at[label])
                guides[key].add(f"{letters}{top}:{letters}{top + len(listed) - 1}")
        top += len(listed)

    offer = {"type": "list", "formula1": writer.list_source(book, hulls_to_offer(fleet))}
    writer.validation(sheet, "Ship", f"{DAMAGE['Ship'].help}.", **offer).add(f"A2:A{top + _SPARE_ROWS}")
    writer.set_widths(sheet, widths)
    sheet.row_dimensions[1].height = 48
    sheet.freeze_panes = "B2"
    sheet.print_title_rows = "1:1"
    writer.fit_to_page(sheet)
    return sheet


def _guide(book: Workbook, sheet: Worksheet, label: str, column: Column | None) -> Any:
    """A column's validation, which lets only what is possible for the class be typed."""
    rule, error = dict[str, Any](), ""
    if column is None:
        rule, error = {"type": "textLength", "operator": "equal", "formula1": "0"}, "This class has none."
    elif column.choices:
        as_printed = STATUS_LETTERS if label == "Status" else BOX_FOR_YES.get(label, "").split()
        choices = writer.list_source(book, [*column.choices, *as_printed])
        rule, error = {"type": "list", "formula1": choices}, "Choose from the list."
    elif column.most:
        kind = "decimal" if label in (System.POWER, "Fuel lost %") else "whole"
        rule = {"type": kind, "operator": "between", "formula1": "0", "formula2": str(plain(column.most, 8))}
        error = f"Enter 0 to {number(column.most)}."
    prompt = f"{DAMAGE[label].help}. Blank is undamaged." if column else ""
    return writer.validation(sheet, header(label), prompt, error, **rule)
