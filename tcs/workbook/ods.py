"""OpenDocument spreadsheets.

The cells are read straight from the XML, because the libraries for this format give an error cell as a blank and a
percentage as a bare fraction, and either would change a figure without a word.
"""

import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

from tcs.support.problems import refuse
from tcs.workbook.sheets import (
    MOST_DESIGN_CELLS,
    Book,
    Cell,
    Disguised,
    Percent,
    Sheet,
    Unusable,
    Value,
    as_shown,
    joined_runs,
)

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
# A few bytes of XML can repeat a cell a billion times.
_MOST_CELLS = 20 * MOST_DESIGN_CELLS


def open_book(archive: zipfile.ZipFile) -> Book:
    sheets: list[Sheet] = []
    cells: list[Cell] = []
    row = column = 1
    hiding_styles, raising_styles = set[str | None](), set[str | None]()
    for event, node in iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start":
            if node.tag == f"{_TABLE}table":
                cells, row, column = [], 1, 1
                sheets.append(_sheet(node.get(f"{_TABLE}name", ""), cells))
                sheets[-1].hidden = node.get(f"{_TABLE}style-name") in hiding_styles
        elif node.tag == f"{_STYLE}style":
            if any(properties.get(f"{_TABLE}display") == "false" for properties in node):
                hiding_styles.add(node.get(f"{_STYLE}name", ""))
            if any(not properties.get(f"{_STYLE}text-position", "0%").startswith("0%") for properties in node):
                raising_styles.add(node.get(f"{_STYLE}name", ""))
        elif node.tag == f"{_TABLE}table-column":
            column = _advance(node, column, "columns", sheets[-1].hidden_columns)
        elif node.tag == f"{_TABLE}table-row":
            first, row = row, _advance(node, row, "rows", sheets[-1].hidden_rows)
            most = MOST_DESIGN_CELLS if sheets[-1].name.casefold() == "ships" else _MOST_CELLS
            for cell in _cells(node, range(first, row), sheets[-1], raising_styles):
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


def _cells(row: Element, rows: range, sheet: Sheet, raising_styles: set[str | None]) -> Iterator[Cell]:
    after = 1
    for node in row:
        first, after = after, _advance(node, after, "columns", [])
        if node.tag not in (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"):
            continue
        down, across = (int(node.get(f"{_TABLE}number-{kind}-spanned", 1)) for kind in ("rows", "columns"))
        if down > 1 or across > 1:
            sheet.merged.append((rows[0], first, rows[0] + down - 1, first + across - 1))
        if (value := _value(node, raising_styles)) is not None:
            yield from ((r, c, value) for r in rows for c in range(first, after))


def _value(node: Element, raising_styles: set[str | None]) -> Value | Disguised | None:
    paragraphs = node.findall(f"{_TEXT}p")
    text = "\n".join(joined_runs(_runs(paragraph, raising_styles)) for paragraph in paragraphs)
    kind = node.get(f"{_OFFICE}value-type")
    if node.get(_CALC_TYPE) == "error":
        return Unusable("error", text)
    if kind in ("float", "currency", "percentage"):
        stored = float(node.attrib[f"{_OFFICE}value"])
        value = Percent(stored) if kind == "percentage" else stored
        return as_shown(value, text) if paragraphs else value
    if kind in ("date", "time"):
        return Unusable("date", text)
    if kind == "boolean":
        return node.get(f"{_OFFICE}boolean-value") == "true"
    if (formula := node.get(f"{_TABLE}formula")) and kind is None and not paragraphs:
        return Unusable("formula", formula.removeprefix("of:"))
    if (stored_text := node.get(f"{_OFFICE}string-value")) and paragraphs and text != stored_text:
        return Disguised(stored_text, text)
    return text or stored_text


def _runs(node: Element, raising_styles: set[str | None]) -> Iterator[tuple[str, bool]]:
    """A paragraph's pieces of text, and whether each is a superscript or a subscript."""
    gaps = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}
    is_raised = node.get(f"{_TEXT}style-name") in raising_styles
    yield gaps.get(node.tag) or node.text or "", is_raised
    for child in node:
        yield from _runs(child, raising_styles)
        yield child.tail or "", is_raised
