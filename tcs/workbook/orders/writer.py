"""Writing an Orders sheet."""

from collections.abc import Mapping, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet

from tcs.captains.orders import IN_LINE, SHIPS, TARGET, WHEN, whole_fleet
from tcs.support.origin import column_letters
from tcs.workbook.cells import writing
from tcs.workbook.formats.sheets import cell_text
from tcs.workbook.orders.fields import ORDERS

_RULED_ROWS, _GUIDED_ROWS = 12, 200


def add_orders_sheet(
    book: Workbook, classes: Sequence[str], rows: Sequence[Mapping[str, str]] = (), class_list: str = ""
) -> Worksheet:
    """Add an Orders sheet with these rows, or with an empty one for the whole fleet."""
    sheet: Worksheet = book.create_sheet("Orders")
    for column, label in enumerate(ORDERS.by_label, 1):
        writing.put(sheet, 1, column, label)
        for row, cells in enumerate(rows or [{SHIPS: whole_fleet(classes)}], 2):
            cell = cells.get(label)
            writing.put(sheet, row, column, int(cell) if cell and label == IN_LINE else cell)
    dress_orders(book, sheet, classes, class_list)
    return sheet


def dress_orders(book: Workbook, sheet: Worksheet, classes: Sequence[str], class_list: str = "") -> None:
    """Give each column that is headed in the first row its help and its drop-down list.

    `class_list` is a range of formulas that lists the classes as they are typed.
    """
    last = max(sheet.max_row, _RULED_ROWS)
    for column, heading in enumerate(sheet[1], 1):
        if not isinstance(heading.value, str) or (field := ORDERS.find(cell_text(heading.value))) is None:
            continue
        writing.restyle(heading, writing.HEADER)
        for row in range(2, last + 1):
            writing.restyle(sheet.cell(row, column), writing.ENTRY)
        choices = (whole_fleet(classes), *classes) if field.label == SHIPS else field.choices
        rule: dict[str, Any] = {"type": "list", "formula1": writing.list_source(book, choices)} if choices else {}
        if field.label == SHIPS and class_list:
            rule["formula1"] = class_list
        # Hulls, targets and turns may be named in more ways than a list can hold.
        refusal = "Choose from the list." if choices and field.label not in (SHIPS, TARGET, WHEN) else ""
        letters = column_letters(column)
        prompt = field.help + {SHIPS: ".", WHEN: ". Blank: always."}.get(field.label, ". Blank: the captain decides.")
        writing.validation(sheet, field.label, prompt, refusal, **rule).add(
            f"{letters}2:{letters}{max(last, _GUIDED_ROWS)}"
        )
        writing.set_widths(sheet, [max(11, *(min(24, len(str(each))) + 3 for each in choices or [""]))], column)
    sheet.row_dimensions[1].height = 32
    sheet.freeze_panes = "B2"
    writing.fit_to_page(sheet)
