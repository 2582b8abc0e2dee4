"""A copy of a workbook with a cure's cells changed, and as much of the player's own work as can be kept."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from openpyxl.utils.cell import coordinate_to_tuple

from tcs.fleet.findings import Edit
from tcs.fleet.scenario import Scenario
from tcs.support.figures import listed
from tcs.support.origin import address
from tcs.support.problems import InputError
from tcs.workbook.copies import EntryCopy, copy_entry
from tcs.workbook.damage_sheet import result_columns
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.formula_language import Constant
from tcs.workbook.fought_fleet import battle_sheets
from tcs.workbook.patches import CellAddress, Refresh, patched
from tcs.workbook.sheets import FORMULA_SHEETS, WORKING
from tcs.workbook.writer import NewSheet

_MOST_NAMED = 10


class Cured(NamedTuple):
    data: bytes
    suffix: str
    lacks: list[str]  # a sentence for each thing that the original had


def cured(entry: Entry, original: bytes, edits: Sequence[Edit], scenario: Scenario) -> Cured:
    """The original with only those cells changed, if that reads as it should. Otherwise a copy of its values."""
    entry = entry.under(scenario)
    edits = [*entry.solved_cells, *edits]
    copy = copy_entry(entry, edits=edits)
    plain = copy.book.to_bytes()
    sheet = entry.ships.sheet
    changes = {CellAddress(sheet.name, *coordinate_to_tuple(cell.rpartition("!")[2])): value for cell, value in edits}
    merged = any(
        top <= at.row <= bottom and left <= at.column <= right
        for at in changes
        for top, left, bottom, right in sheet.merged
    )
    can_patch = not (merged or entry.book.blind or entry.ships.other_sheets)
    patch = patched(original, changes, _cells_read(entry), _own_formulas(entry, copy)) if can_patch else None
    if patch and _read_alike(patch.data, plain, entry.file):
        cells = [address(*at) for at in patch.fixed]
        named = [*cells[:_MOST_NAMED], "others"] if cells[_MOST_NAMED:] else cells
        lacks = [f"The cure changed or fed the formula in {listed(named)}, which now holds a plain value."]
        return Cured(patch.data, patch.suffix, lacks if cells else [])
    if entry.book.separator:
        return Cured(plain, ".xlsx", [])
    return Cured(plain, ".xlsx", ["It holds values only, without any formulas, comments or formatting of yours."])


def _cells_read(entry: Entry) -> set[CellAddress]:
    """The cells that a verdict or a score depends on."""
    read = set()
    for table in filter(None, (entry.ships, entry.about.table)):
        layout = table.layout
        for place in (layout.label_place, *(record.origin.place for record in table.records)):
            read |= {CellAddress(table.sheet.name, *layout.position(line, place)) for line in layout.lines.values()}
    for sheet in chain(*battle_sheets(entry)):
        results = result_columns(sheet)
        read |= {CellAddress(sheet.name, row, column) for row, column in sheet.cells if column not in results}
    return read


def _values(sheet: NewSheet) -> dict[tuple[int, int], Constant]:
    return {at: cell.value for at, cell in sheet.cells.items() if cell.formula and cell.value is not None}


def _own_formulas(entry: Entry, copy: EntryCopy) -> dict[str, Refresh]:
    """The new values of tcs's own formulas, from a copy that has had the cure.

    They are taken only if its Working sheet has the same lines. Any other is left for the spreadsheet to work out.
    """
    own = [sheet for sheet in entry.book.sheets if sheet.is_own and sheet.name.startswith(FORMULA_SHEETS)]
    twins = {sheet.name: sheet for sheet in copy.book.sheets if sheet.is_own}
    working, twin = entry.book.named(WORKING), twins.get(WORKING)
    is_alike = bool(working and twin) and all(
        twin and twin.value(row, 1) == label
        for (row, column), label in (working.read().cells.items() if working else ())
        if column == 1
    )
    found = {
        sheet.name: Refresh(None, _values(twins[sheet.name]) if is_alike and sheet.name in twins else {})
        for sheet in own
    }
    ships = entry.ships
    return found | {
        ships.sheet.name: Refresh(ships.computed_lines, _values(copy.sheets[ships.sheet]) if is_alike else {})
    }


def _read_alike(one: bytes, other: bytes, file: str) -> bool:
    try:
        fleets = [entry_from_bytes(data, file).fleet for data in (one, other)]
    except InputError:
        return False
    return [ship.design for ship in fleets[0].classes] == [ship.design for ship in fleets[1].classes]
