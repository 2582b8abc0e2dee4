"""Excel 97-2003 workbooks, through xlrd, which alone shows their error cells and number formats."""

import io
from collections.abc import Iterator
from functools import partial
from typing import Any

import xlrd

from tcs.workbook.formats import password_protected
from tcs.workbook.sheets import Book, Cell, Disguised, Sheet, Unusable, Value
from tcs.workbook.xlsx import BUILT_IN, formatted_number, formatted_text

_NUMBERS = (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE)


def open_book(data: bytes) -> Book:
    try:
        book = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise password_protected() from None
        raise
    return Book(
        [Sheet(source.name, partial(_cells, book, source), bool(source.visibility)) for source in book.sheets()]
    )


def _cells(book: Any, source: Any, sheet: Sheet) -> Iterator[Cell]:
    sheet.merged = [(top + 1, left + 1, bottom, right) for top, bottom, left, right in source.merged_cells]
    sheet.hidden_rows = [range(r + 1, r + 2) for r, info in source.rowinfo_map.items() if info.hidden]
    sheet.hidden_columns = [range(c + 1, c + 2) for c, info in source.colinfo_map.items() if info.hidden]
    for r, row in enumerate(source.get_rows(), 1):
        for c, cell in enumerate(row, 1):
            yield r, c, _value(book, cell)


def _value(book: Any, cell: Any) -> Value | Disguised:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return Unusable("error", xlrd.error_text_from_code.get(cell.value, "#N/A"))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if not cell.value and cell.ctype not in _NUMBERS:
        return ""
    key = book.xf_list[cell.xf_index].format_key
    code = getattr(book.format_map.get(key), "format_str", None) or BUILT_IN.get(key, "General")
    return formatted_number(cell.value, code) if cell.ctype in _NUMBERS else formatted_text(cell.value, code)
