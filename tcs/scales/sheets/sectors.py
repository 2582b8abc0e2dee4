"""Traveller Map's sector files, with tabs or in columns, read as a Worlds sheet. Each cell keeps its line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from tcs.support.figures import listed
from tcs.support.text import decode
from tcs.workbook.cells.table import CELLS_TO_RECOGNISE
from tcs.workbook.formats import open_book
from tcs.workbook.formats.sheets import Book, Cell, Sheet, cell_text, sheet_of

_RULE = re.compile(r"-{2,}(?: +-+){3,} *")
_KEPT = {"name": "World", "uwp": "UWP", "bases": "Bases", "b": "Bases", "remarks": "Market"}
_MOST_CELLS = 60_000  # a sector has 1,280 hexes and some twenty columns


def _in_columns(data: bytes) -> Book | None:
    """A file whose columns are marked out by a line of dashes under their headings."""
    if not re.search(rb"(?m)^-{2,}(?: +-+){3,}", data[:100_000]):
        return None
    lines = decode(data).text.splitlines()
    if (rule := next(filter(_RULE.fullmatch, lines), None)) is None:
        return None
    spans = [dashes.span() for dashes in re.finditer("-+", rule)]
    rows = ([] if line.startswith("#") or line == rule else [line[a:b] for a, b in spans] for line in lines)
    return Book([sheet_of("Worlds", rows)])


def _headings(sheet: Sheet) -> tuple[int, dict[str, int]] | None:
    """The row of a sector's headings, and the column of each."""
    cells = sheet.read(CELLS_TO_RECOGNISE).cells
    for (row, _), value in cells.items():
        if cell_text(value).casefold() == "hex":
            found = {cell_text(cell).casefold(): column for (at, column), cell in cells.items() if at == row}
            return (row, found) if {"name", "uwp"} <= found.keys() else None
    return None


def _as_worlds(sheet: Sheet, top: int, columns: dict[str, int], notes: list[str]) -> Sheet:
    cells = sheet.read(_MOST_CELLS).cells

    def text(row: int, heading: str) -> str:
        return cell_text(cells.get((row, columns.get(heading, 0)), ""))

    rows = [row for row in sorted({row for row, _ in cells}) if row > top and text(row, "uwp")]
    rows = [row for row in rows if not cell_text(cells.get((row, 1), "")).startswith("#")]
    twins = Counter(text(row, "name").casefold() for row in rows)
    names = {
        row: name if (name := text(row, "name")) and twins[name.casefold()] == 1 else f"{name} {text(row, 'hex'):0>4}"
        for row in rows
    }
    if unsurveyed := [row for row in rows if "?" in text(row, "uwp") or text(row, "uwp").startswith("XXXX")]:
        notes.append(f"Left out, as not surveyed: {listed(names.pop(row).strip() for row in unsurveyed)}.")

    def source(_: Sheet) -> Iterator[Cell]:
        for heading, column in columns.items():
            if label := _KEPT.get(heading):
                yield top, column, label
                for row, name in names.items():
                    market = next((word for word in text(row, heading).split() if word in ("Ag", "In")), None)
                    yield row, column, name if label == "World" else market if label == "Market" else text(row, heading)

    return Sheet(sheet.name, lambda itself: sorted(source(itself), key=lambda cell: cell[:2]), sheet.hidden)


def open_worlds(data: bytes) -> Book:
    """A Tradewar workbook or a sector file. Worlds that share a name, or have none, are told apart by their hexes."""
    book, notes = _in_columns(data) or open_book(data, text_is="Worlds"), list[str]()
    sheets = [_as_worlds(sheet, *found, notes) if (found := _headings(sheet)) else sheet for sheet in book.sheets]
    return replace(book, sheets=sheets, notes=(*book.notes, *notes))
