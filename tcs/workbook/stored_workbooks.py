"""Reading a workbook that an event, a game or a match already holds, as the release that accepted it did.

The ordinary reader does the work. It differs for these in two ways: it asks nothing more about their headings, and a
file that only release 1.0 could open, such as an .xlsb, is opened by calamine. That sees values alone, and takes an
error cell for a blank, so no new file is ever read with it.
"""

import io
from dataclasses import replace
from importlib.util import find_spec

from tcs.support.problems import InputError
from tcs.workbook.entry import Entry, entry_from_book
from tcs.workbook.formats import open_book
from tcs.workbook.sheets import Book, Unusable, Value, damaged_file, sheet_of


def stored_entry(data: bytes, file: str) -> Entry:
    """The fleet in a workbook that was accepted earlier, by this release or another."""
    try:
        return entry_from_book(replace(_open(data), is_settled=True), file)
    except InputError as error:
        raise error.in_file(file) from None


def _open(data: bytes) -> Book:
    try:
        return open_book(data)
    except InputError:
        if not find_spec("python_calamine"):
            raise
    return _open_by_calamine(data)


def _open_by_calamine(data: bytes) -> Book:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                rows = book.get_sheet_by_name(about.name, load_merged_cells=False).to_python(skip_empty_area=False)
                sheets.append(sheet_of(about.name, [[_value(value) for value in row] for row in rows]))
                sheets[-1].hidden = about.visible != SheetVisibleEnum.Visible
    except (CalamineError, OSError):
        raise damaged_file() from None
    return Book(sheets, blind=True)


def _value(value: object) -> Value:
    return value if isinstance(value, str | int | float) else Unusable("date", str(value))
