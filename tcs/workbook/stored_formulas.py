"""Formulas with their stored values, which openpyxl cannot write, and which of them would change with some cells.

A run is one formula along some cells of a row. openpyxl writes a stand-in for its first cell, which is then replaced.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.utils.cell import range_boundaries
from openpyxl.worksheet.worksheet import Worksheet

from tcs.support.origin import column_letters

_LAST = 1_048_576
_UNTRACEABLE = ("INDIRECT(", "OFFSET(")


Constant = str | int | float | bool

_STAND_IN = -198219821982
_STAND_IN_CELL = re.compile(rf'<c r="([A-Z]+\d+)"( s="\d+")?[^<>]*><v>{_STAND_IN}</v></c>')
_RUNS: WeakKeyDictionary[Worksheet, dict[str, tuple[int, int, str | None, Sequence[Constant]]]] = WeakKeyDictionary()


def stored_value(value: Constant) -> tuple[str, str]:
    """The type attribute of a formula's cell that has this value, and the value's element."""
    if isinstance(value, str):
        return ' t="str"', f"<v>{escape(value, quote=False)}</v>"
    return ' t="b"' if isinstance(value, bool) else "", f"<v>{value:.15g}</v>"


class CellAddress(NamedTuple):
    sheet: str
    row: int
    column: int


class _Area(NamedTuple):
    sheet: str  # case-folded
    rows: range
    columns: range

    def holds(self, place: CellAddress) -> bool:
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


def dependents(formulas: Mapping[CellAddress, str], changed: Collection[CellAddress]) -> set[CellAddress]:
    """The formulas that read, or may read, a changed cell, directly or through others."""
    waiting = {place: _areas_used(place.sheet, formula) for place, formula in formulas.items() if place not in changed}
    found, latest = set[CellAddress](), set(changed)
    while latest:
        latest = {
            place
            for place, areas in waiting.items()
            if areas is None or any(area.holds(cell) for area in areas for cell in latest)
        }
        found |= latest
        waiting = {place: areas for place, areas in waiting.items() if place not in latest}
    return found


def start_run(sheet: Worksheet, row: int, column: int, formula: str | None, values: Sequence[Constant]) -> Any:
    """Give the cell whose style the whole run will have. With no formula, the run is the values themselves."""
    cell = sheet.cell(row, column, _STAND_IN)
    _RUNS.setdefault(sheet, {})[cell.coordinate] = (row, column, formula, values)
    return cell


def stored_values(sheet: Worksheet) -> dict[tuple[int, int], Constant]:
    """The value of each cell of a sheet's runs, by row and column."""
    runs = _RUNS.get(sheet, {}).values()
    return {(row, column): value for row, start, _, values in runs for column, value in enumerate(values, start)}


def _formula_elements(formula: str, places: Sequence[str], number: int) -> list[str]:
    """The formula of each cell of a run.

    Excel never shares a formula that names another sheet, so every cell gets that one in full. It must therefore have
    no relative column.
    """
    text = escape(formula, quote=False)
    if len(places) == 1 or "'!" in formula:
        return [f"<f>{text}</f>"] * len(places)
    shared = f't="shared" si="{number}"'
    return [f'<f {shared} ref="{places[0]}:{places[-1]}">{text}</f>', *[f"<f {shared}/>"] * (len(places) - 1)]


def with_runs(sheet: Worksheet, xml: bytes) -> bytes:
    """A sheet's XML, with each stand-in replaced by its run."""
    runs = _RUNS.get(sheet, {})
    numbers = {start: number for number, start in enumerate(runs)}

    def run(found: re.Match[str]) -> str:
        if found[1] not in runs:
            return found[0]
        row, column, formula, values = runs[found[1]]
        places = [f"{column_letters(each)}{row}" for each in range(column, column + len(values))]
        formulas = _formula_elements(formula or "", places, numbers[found[1]])
        cells = []
        for place, its_formula, value in zip(places, formulas, values, strict=True):
            kind, stored = stored_value(value)
            if formula is None and isinstance(value, str):
                kind, stored = ' t="inlineStr"', f"<is><t>{escape(value, quote=False)}</t></is>"
            cells.append(f'<c r="{place}"{found[2] or ""}{kind}>{its_formula if formula else ""}{stored}</c>')
        return "".join(cells)

    return _STAND_IN_CELL.sub(run, xml.decode("utf-8")).encode("utf-8") if runs else xml
