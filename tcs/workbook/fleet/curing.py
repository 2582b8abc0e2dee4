"""A copy of a workbook with a cure's cells changed, and as much of the player's own work as can be kept."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet.worksheet import Worksheet

from tcs.legality.findings import Edit
from tcs.rules.scenario import Scenario
from tcs.support.figures import listed
from tcs.support.origin import address
from tcs.support.problems import InputError
from tcs.workbook.aftermath import battle_sheets
from tcs.workbook.cells import writing
from tcs.workbook.cells.formula_runs import stored_values
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.fleet.copying import copy_entry
from tcs.workbook.formats.formulas import Place
from tcs.workbook.formats.patching import Refresh, patched
from tcs.workbook.formats.sheets import Sheet
from tcs.workbook.live.sheets import WORKING

_MOST_NAMED = 10


class Cured(NamedTuple):
    data: bytes
    suffix: str
    lacks: list[str]  # a sentence for each thing that the original had


def cured(entry: Entry, original: bytes, edits: Sequence[Edit], scenario: Scenario) -> Cured:
    """The original with only those cells changed, if that reads as it should. Otherwise a copy of its values."""
    entry = entry.under(scenario)
    edits = [*entry.solved_cells, *edits]
    book, sheets = copy_entry(entry, edits=edits)
    plain = writing.to_bytes(book, sheets[entry.ships.sheet].title)
    sheet = entry.ships.sheet
    changes = {Place(sheet.name, *coordinate_to_tuple(cell.rpartition("!")[2])): value for cell, value in edits}
    merged = any(
        top <= at.row <= bottom and left <= at.column <= right
        for at in changes
        for top, left, bottom, right in sheet.merged
    )
    can_patch = not (merged or entry.book.blind or entry.ships.other_sheets)
    patch = patched(original, changes, _cells_read(entry), _own_formulas(entry, sheets)) if can_patch else None
    if patch and _read_alike(patch.data, plain, entry.file):
        cells = [address(*at) for at in patch.fixed]
        named = [*cells[:_MOST_NAMED], "others"] if cells[_MOST_NAMED:] else cells
        lacks = [f"The cure changed or fed the formula in {listed(named)}, which now holds a plain value."]
        return Cured(patch.data, patch.suffix, lacks if cells else [])
    if entry.book.separator:
        return Cured(plain, ".xlsx", [])
    return Cured(plain, ".xlsx", ["It holds values only, without any formulas, comments or formatting of yours."])


def _cells_read(entry: Entry) -> set[Place]:
    """The cells that a verdict or a score depends on."""
    read = set()
    for table in filter(None, (entry.ships, entry.about.table)):
        layout = table.layout
        for place in (layout.label_place, *(record.origin.place for record in table.records)):
            read |= {Place(table.sheet.name, *layout.position(line, place)) for line in layout.lines.values()}
    for sheets in battle_sheets(entry):
        read |= {Place(sheet.name, *at) for sheet in sheets for at in sheet.read().cells}
    return read


def _own_formulas(entry: Entry, copies: Mapping[Sheet, Worksheet]) -> dict[str, Refresh]:
    """The new values of tcs's own formulas, from a copy that has had the cure, where it has the same rows."""
    ships, found = entry.ships, {}
    copy = copies[ships.sheet].parent
    assert copy is not None
    for sheet in (ships.sheet, *(each for each in entry.book.sheets if each.is_own and each.name == WORKING)):
        twin = copies.get(sheet) or (copy[WORKING] if WORKING in copy.sheetnames else None)
        column = ships.layout.label_place if sheet is ships.sheet else 1
        labels = {row: label for (row, at), label in sheet.read().cells.items() if at == column}
        values = stored_values(twin) if twin else {}
        alike = {
            at: value for at, value in values.items() if twin and twin.cell(at[0], column).value == labels.get(at[0])
        }
        found[sheet.name] = Refresh(ships.computed_lines if sheet is ships.sheet else None, alike)
    return found


def _read_alike(one: bytes, other: bytes, file: str) -> bool:
    try:
        fleets = [entry_from_bytes(data, file).fleet for data in (one, other)]
    except InputError:
        return False
    return [ship.design for ship in fleets[0].classes] == [ship.design for ship in fleets[1].classes]
