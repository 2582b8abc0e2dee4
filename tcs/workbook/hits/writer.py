"""Writing a Hits sheet."""

from collections.abc import Iterable, Mapping
from typing import Any

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet

from tcs.ships.fleet import Fleet
from tcs.support.origin import column_letters
from tcs.workbook.cells import writing
from tcs.workbook.formats.sheets import Value
from tcs.workbook.hits.fields import HITS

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


def hulls_to_offer(fleet: Fleet) -> list[str]:
    """The choices of a drop-down list of hulls: in a large fleet, only the first of each class."""
    most = fleet.hulls if fleet.hulls <= _MOST_HULLS_LISTED else 1
    return [f"{ship.name} {number}" for ship in fleet.ships for number in range(1, min(ship.count, most) + 1)]


def add_hits_sheet(book: Workbook, fleet: Fleet, rows: Iterable[Mapping[str, Value]] = ()) -> Worksheet:
    """Add a Hits sheet. Its lists are offers: a range of hulls, or another spelling, may still be typed."""
    sheet: Worksheet = book.create_sheet("Hits")
    writing.set_widths(sheet, _WIDTHS.values())
    for column, label in enumerate(_WIDTHS, 1):
        writing.put(sheet, 1, column, label, writing.HEADER)
        choices, letters = hulls_to_offer(fleet) if label == "Ship" else HITS[label].choices, column_letters(column)
        rule = {"type": "list", "formula1": writing.list_source(book, choices)} if choices else {}
        writing.validation(sheet, label, f"{HITS[label].help}.", **rule).add(f"{letters}2:{letters}{_GUIDED_ROWS}")
        if label in ("Turn", "Ship"):  # or "3-7" would become a date
            whole_column: Any = sheet.column_dimensions[letters]
            whole_column.number_format = writing.TEXT_FORMAT
    columns = {label: column for column, label in enumerate(_WIDTHS, 1)}
    for row, cells in enumerate(rows, 2):
        for label, value in cells.items():
            writing.put(sheet, row, columns[label], value)
    sheet.freeze_panes = "A2"
    sheet.print_title_rows = "1:1"
    writing.fit_to_page(sheet)
    return sheet
