"""OpenDocument spreadsheets.

The cells are read straight from the XML, because the libraries for this format give an error cell as a blank and a
percentage as a bare fraction, and either would change a figure without a word.
"""

import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

from tcs.problems import refuse
from tcs.workbook.grid import MOST_DESIGN_CELLS, Book, Cell, Percent, Sheet, Unusable, Value

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
# A few bytes of XML can repeat a cell a billion times.
_MOST_CELLS = 20 * MOST_DESIGN_CELLS


def open_book(archive: zipfile.ZipFile) -> Book:
    sheets: list[Sheet] = []
    cells: list[Cell] = []
    row = column = 1
    for event, node in iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start":
            if node.tag == f"{_TABLE}table":
                cells, row, column = [], 1, 1
                sheets.append(_sheet(node.get(f"{_TABLE}name", ""), cells))
        elif node.tag == f"{_TABLE}table-column":
            column = _advance(node, column, "columns", sheets[-1].hidden_columns)
        elif node.tag == f"{_TABLE}table-row":
            first, row = row, _advance(node, row, "rows", sheets[-1].hidden_rows)
            most = MOST_DESIGN_CELLS if sheets[-1].name.casefold() == "ships" else _MOST_CELLS
            for cell in _cells(node, range(first, row), sheets[-1]):
                cells.append(cell)
                if len(cells) > most:
                    raise refuse(
                        f'Sheet "{sheets[-1].name}" has over {most:,} filled cells, and a fleet is '
                        "limited to 1,000 classes.",
                        "Save a copy with the fleet alone.",
                    )
            node.clear()
    return Book(sheets)


def _sheet(name: str, cells: list[Cell]) -> Sheet:
    return Sheet(name, lambda _: cells)


def _advance(node: Element, first: int, kind: str, hidden: list[range]) -> int:
    after = first + int(node.get(f"{_TABLE}number-{kind}-repeated", 1))
    if node.get(f"{_TABLE}visibility") in ("collapse", "filter"):
        hidden.append(range(first, after))
    return after


def _cells(row: Element, rows: range, sheet: Sheet) -> Iterator[Cell]:
    after = 1
    for node in row:
        first, after = after, _advance(node, after, "columns", [])
        if node.tag != f"{_TABLE}table-cell":
            continue
        down, across = (int(node.get(f"{_TABLE}number-{kind}-spanned", 1)) for kind in ("rows", "columns"))
        if down > 1 or across > 1:
            sheet.merged.append((rows[0], first, rows[0] + down - 1, first + across - 1))
        if (value := _value(node)) is not None:
            yield from ((r, c, value) for r in rows for c in range(first, after))


def _value(node: Element) -> Value | None:
    paragraphs = node.findall(f"{_TEXT}p")
    text = "\n".join(_text(paragraph) for paragraph in paragraphs)
    kind = node.get(f"{_OFFICE}value-type")
    if node.get(_CALC_TYPE) == "error":
        return Unusable("error", text)
    if kind in ("float", "currency", "percentage"):
        stored = float(node.attrib[f"{_OFFICE}value"])
        return Percent(stored) if kind == "percentage" else stored
    if kind in ("date", "time"):
        return Unusable("date", text)
    if kind == "boolean":
        return node.get(f"{_OFFICE}boolean-value") == "true"
    if (formula := node.get(f"{_TABLE}formula")) and kind is None and not paragraphs:
        return Unusable("formula", formula.removeprefix("of:"))
    return text or node.get(f"{_OFFICE}string-value")


def _text(node: Element) -> str:
    gaps = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}
    return (node.text or "") + "".join((gaps.get(child.tag) or _text(child)) + (child.tail or "") for child in node)
