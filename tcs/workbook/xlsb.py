"""Workbooks that release 1.0 accepted and the other readers reject, such as .xlsb, through calamine.

It sees values alone, and takes an error cell for a blank, so nothing new is ever read this way.
"""

import io

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from tcs.workbook.formats import password_protected
from tcs.workbook.sheets import Book, Sheet, Unusable, Value, damaged_file, sheet_of


def open_book(data: bytes) -> Book:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [_sheet(book, about) for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    except PasswordError:
        raise password_protected() from None
    except (CalamineError, OSError):
        raise damaged_file() from None
    return Book(sheets, blind=True)


def _sheet(book: CalamineWorkbook, about: SheetMetadata) -> Sheet:
    rows = book.get_sheet_by_name(about.name, load_merged_cells=False).to_python(skip_empty_area=False)
    sheet = sheet_of(about.name, [[_value(value) for value in row] for row in rows])
    sheet.hidden = about.visible != SheetVisibleEnum.Visible
    return sheet


def _value(value: object) -> Value:
    return value if isinstance(value, str | int | float) else Unusable("date", str(value))
