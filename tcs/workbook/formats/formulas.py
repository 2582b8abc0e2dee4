"""A formula's stored value, and which of a workbook's formulas would change with some of its cells."""

from collections.abc import Collection, Mapping
from html import escape
from typing import NamedTuple

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.utils.cell import range_boundaries

_LAST = 1_048_576
_UNTRACEABLE = ("INDIRECT(", "OFFSET(")


Constant = str | int | float | bool


def stored_value(value: Constant) -> tuple[str, str]:
    """The type attribute of a formula's cell that has this value, and the value's element."""
    if isinstance(value, str):
        return ' t="str"', f"<v>{escape(value, quote=False)}</v>"
    return ' t="b"' if isinstance(value, bool) else "", f"<v>{value:.15g}</v>"


class Place(NamedTuple):
    sheet: str
    row: int
    column: int


class _Area(NamedTuple):
    sheet: str  # case-folded
    rows: range
    columns: range

    def holds(self, place: Place) -> bool:
        return place.row in self.rows and place.column in self.columns and place.sheet.casefold() == self.sheet


def _areas_used(sheet: str, formula: str) -> list[_Area] | None:
    """The cells that a formula on this sheet reads. None if that cannot be told, as with a defined name."""
    areas = []
    try:
        for token in Tokenizer(f"={formula}").items:
            if token.value.upper().endswith(_UNTRACEABLE):
                return None
            if token.subtype == Token.RANGE:
                prefix, _, cells = token.value.rpartition("!")
                if ":" in prefix or cells.isalpha():  # a run of sheets, or a name that looks like a column
                    return None
                left, top, right, bottom = range_boundaries(cells)
                name = prefix.removeprefix("'").removesuffix("'").replace("''", "'") or sheet
                rows, columns = range(top or 1, (bottom or _LAST) + 1), range(left or 1, (right or _LAST) + 1)
                areas.append(_Area(name.casefold(), rows, columns))
    except (TokenizerError, ValueError, IndexError):
        return None
    return areas


def dependents(formulas: Mapping[Place, str], changed: Collection[Place]) -> set[Place]:
    """The formulas that read, or may read, a changed cell, directly or through others."""
    waiting = {place: _areas_used(place.sheet, formula) for place, formula in formulas.items() if place not in changed}
    found, latest = set[Place](), set(changed)
    while latest:
        latest = {
            place
            for place, areas in waiting.items()
            if areas is None or any(area.holds(cell) for area in areas for cell in latest)
        }
        found |= latest
        waiting = {place: areas for place, areas in waiting.items() if place not in latest}
    return found
