"""Any fleet's workbook, laid out afresh as tcs writes one, so that it has the formulas."""

from collections.abc import Iterator

from tcs.rules import scenario_file
from tcs.rules.scenario import Scenario
from tcs.support.problems import InputError
from tcs.workbook.cells import writing
from tcs.workbook.cells.labels import as_note, is_note
from tcs.workbook.entry import Entry
from tcs.workbook.fleet.compose import Row, fleet_workbook
from tcs.workbook.fleet.copying import copy_sheet
from tcs.workbook.fleet.fields import GROUPS
from tcs.workbook.formats.sheets import Value, cell_text


def _own_rows(entry: Entry) -> Iterator[Row]:
    """The Ships sheet's lines that tcs does not read, each as a note with a cell for every class."""
    table, lines = entry.ships, dict[int, dict[int, Value]]()
    layout, places = table.layout, [record.origin.place for record in table.records]
    for at, value in table.sheet.cells.items() if not table.other_sheets else ():
        line, place = layout.line_and_place(*at)
        if line not in layout.lines.values() and line not in table.computed_lines:
            lines.setdefault(line, {})[place] = value
    for _, cells in sorted(lines.items()):
        label = " ".join(cell_text(cells[place]) for place in sorted(cells) if place not in places)
        if label.removeprefix("# ") not in GROUPS:
            figures = list(map(cells.get, places))
            is_plain_note = is_note(label) and figures.count(None) == len(figures)
            yield [label if is_plain_note else as_note(label), *figures]


def _remarks(entry: Entry) -> Iterator[str]:
    """The notes on the Fleet sheet, without the help that tcs put there."""
    for (_, column), cell in entry.about.table.sheet.cells.items() if entry.about.table else ():
        if column == 1 and is_note(cell):
            yield cell_text(cell).removeprefix("# ")


def renewed(entry: Entry, scenario: Scenario) -> bytes:
    """A new workbook with the same classes, `auto` cells, orders and notes, and the values of every other sheet."""
    about = {**entry.about.values, "Name": entry.name, "Scenario": scenario_file.cell_name(scenario)}
    designs, has_orders = [ship.design for ship in entry.fleet.classes], entry.orders_sheet is not None
    own_rows, notes = list(_own_rows(entry)), list(_remarks(entry))
    try:
        orders = [row.as_words(entry.fleet) for row in entry.orders().rows] if has_orders else []
    except InputError:
        orders = None
    book = fleet_workbook(designs, about, scenario, notes, orders, keep_auto=True, own_rows=own_rows)
    unread_orders = [entry.orders_sheet] if entry.orders_sheet and orders is None else []
    for sheet in (*unread_orders, *entry.other_sheets):
        if not sheet.is_own:
            copy_sheet(book, sheet)
    return writing.to_bytes(book, "Ships")
