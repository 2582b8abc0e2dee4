""".xlsx and .xlsm, through openpyxl's sheet parser.

`load_workbook` shows either formulas or their stored values, trusts the dimension tag when it streams, and rejects a
whole file for one odd style. Driving the parser gives values, formulas, merges and hidden lines in one streamed pass.
"""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from functools import partial
from typing import IO, Any
from xml.etree.ElementTree import Element

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE, SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import fromstring, iterparse

from tcs.workbook.grid import Book, Cell, Percent, Sheet, Unusable, Value


def shows_percent(number_format: str) -> bool:
    """A quoted or escaped % is only a label, and does not scale the number."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


_T, _RUN = f"{{{SHEET_MAIN_NS}}}t", f"{{{SHEET_MAIN_NS}}}r"


def _text(node: Element) -> str:
    """A string's runs, without any phonetic guide. openpyxl would build the runs' fonts too, at ten times the cost."""
    text = node.findtext(_T) or ""
    for run in node.findall(_RUN):
        text += run.findtext(_T) or ""
    return unescape(text) if "_x" in text else text


class _Strings:
    """The shared strings, read only as far as they are needed."""

    def __init__(self, source: IO[bytes] | None) -> None:
        self._known: list[str] = []
        self._unread: Iterator[Any] = (
            (node for _, node in iterparse(source) if node.tag == f"{{{SHEET_MAIN_NS}}}si") if source else iter(())
        )

    def __getitem__(self, index: int) -> str:
        while len(self._known) <= index:
            node = next(self._unread)
            self._known.append(_text(node))
            node.clear()
        return self._known[index]


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        if (inline := element.find(INLINE_STRING)) is not None:
            element.remove(inline)
        cell = super().parse_cell(element)
        if inline is not None:
            cell["value"] = _text(inline)
        formula: Element | None = element.find(FORMULA_TAG)
        # A formula whose result is empty text is stored with the type "str" and no value.
        if formula is not None and cell["value"] is None and element.get("t") != "str":
            cell["value"] = Unusable("formula", f"={formula.text or '...'}")
        return cell

    def parse_extensions(self, element: Any) -> None:
        """Sparklines and the like say nothing about a fleet."""

    def parse_formatting(self, element: Any) -> None:
        """Nor does conditional formatting."""


def _number_formats(reader: Any) -> list[str]:
    """By style number. The rest of the styles is never looked at."""
    if ARC_STYLE not in reader.valid_files:
        return []
    root = fromstring(reader.archive.read(ARC_STYLE))
    codes = dict(BUILTIN_FORMATS)
    codes |= {int(f.get("numFmtId")): f.get("formatCode", "") for f in root.iterfind("{*}numFmts/{*}numFmt")}
    return [codes.get(int(style.get("numFmtId", 0)), "General") for style in root.iterfind("{*}cellXfs/{*}xf")]


def open_book(data: bytes) -> Book:
    reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
    with warnings.catch_warnings(action="ignore"):
        reader.read_manifest()
        reader.read_workbook()
        found = [
            (sheet, part.target) for sheet, part in reader.parser.find_sheets() if part.Type.endswith("/worksheet")
        ]
    if not found:
        raise ValueError("no worksheet that openpyxl knows")
    part = reader.package.find(SHARED_STRINGS)
    strings: Any = _Strings(reader.archive.open(part.PartName[1:]) if part else None)
    formats = _number_formats(reader)
    dates = {style for style, code in enumerate(formats) if is_date_format(code)}
    percents = {style for style, code in enumerate(formats) if shows_percent(code)}

    def cells(path: str, sheet: Sheet) -> Iterator[Cell]:
        parser: Any = _Parser(reader.archive.open(path), strings, data_only=True)
        for _, row in parser.parse():
            for cell in row:
                if cell["value"] is not None:
                    style = cell["style_id"]
                    yield cell["row"], cell["column"], _value(cell, date=style in dates, percent=style in percents)
        _note_layout(parser, sheet)

    return Book(
        [Sheet(sheet.name, partial(cells, path), sheet.state not in (None, "visible")) for sheet, path in found]
    )


def _value(cell: dict[str, Any], *, date: bool, percent: bool) -> Value:
    value = cell["value"]
    if isinstance(value, Unusable | bool):
        return value
    if isinstance(value, str):
        return Unusable("error", value) if cell["data_type"] == "e" else value
    if not isinstance(value, int | float):
        return Unusable("date", str(value))
    if date:
        return serial_date(value)
    return Percent(value) if percent else value


def serial_date(serial: float) -> Unusable:
    try:
        return Unusable("date", str(datetime.date(1899, 12, 30) + datetime.timedelta(days=serial)))
    except OverflowError:
        return Unusable("date", str(serial))


def _note_layout(parser: Any, sheet: Sheet) -> None:
    def hidden(attributes: dict[str, str]) -> bool:
        return attributes.get("hidden") in ("1", "true")

    sheet.hidden_rows = [range(int(r), int(r) + 1) for r, row in parser.row_dimensions.items() if hidden(row)]
    sheet.hidden_columns = [
        range(int(c["min"]), int(c["max"]) + 1) for c in parser.column_dimensions.values() if hidden(c)
    ]
    for merge in parser.merged_cells.mergeCell if parser.merged_cells else ():
        left, top, right, bottom = range_boundaries(merge.ref)
        sheet.merged.append((top or 1, left or 1, bottom or 1_048_576, right or 16_384))
