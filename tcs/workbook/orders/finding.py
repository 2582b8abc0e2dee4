"""Which sheet of a workbook holds its orders. One that is meant to is never passed over for a slip in its headings."""

from collections.abc import Sequence

from tcs.captains.orders import SHIPS, WHOLE_FLEET_WORDS
from tcs.ships.fleet import Fleet
from tcs.support.problems import did_you_mean
from tcs.workbook.cells.choosing import SheetKind, choose_sheet, is_nearly_called
from tcs.workbook.cells.hulls import HullNames
from tcs.workbook.cells.numbers import folded
from tcs.workbook.cells.table import CELLS_TO_RECOGNISE, locate
from tcs.workbook.formats.sheets import Sheet, Value, cell_text
from tcs.workbook.orders.fields import ORDERS

_FIRST_CELLS = 60


def _names_ships(value: Value, hulls: HullNames) -> bool:
    return folded(value) in map(folded, WHOLE_FLEET_WORDS) or hulls.names_a_class(value)


def _could_be_orders(sheet: Sheet, hulls: HullNames) -> bool:
    """Whether a sheet that is called Orders has any heading or ship of one, and so is not the player's own prose."""
    cells = list(sheet.read(_FIRST_CELLS).cells.values())[:_FIRST_CELLS]
    return any(
        ORDERS.find(cell) or _names_ships(cell, hulls) or did_you_mean(cell_text(cell), ORDERS.by_label, cutoff=0.75)
        for cell in cells
    )


def _is_laid_out_as_orders(sheet: Sheet, hulls: HullNames) -> bool:
    """Whether a sheet of another name has ships down one side, and no heading but those of orders."""
    if sheet.is_own or not any(ORDERS.find(cell) is ORDERS[SHIPS] for cell in sheet.read(_FIRST_CELLS).cells.values()):
        return False
    if (run := locate(sheet.read(CELLS_TO_RECOGNISE), ORDERS)) is None or len(run.labels) < 2:
        return False
    headings = (cell for at, cell in sheet.cells.items() if run.line_and_place(*at)[1] == run.label_place)
    return all(map(ORDERS.find, headings)) and any(_names_ships(cell, hulls) for cell in run.beside_key(sheet))


def orders_sheets(among: Sequence[Sheet], fleet: Fleet) -> list[Sheet]:
    """The sheets that could be the Orders sheet, the likeliest first."""
    hulls, others = HullNames(fleet), [sheet for sheet in among if folded(sheet.name) not in ("damage", "hits")]
    named = [sheet for sheet in others if is_nearly_called(sheet, "Orders") and _could_be_orders(sheet, hulls)]
    named.sort(key=lambda sheet: folded(sheet.name) != "orders")
    return named + [sheet for sheet in others if sheet not in named and _is_laid_out_as_orders(sheet, hulls)]


def _has_orders(sheet: Sheet) -> bool:
    """Whether anything is filled in but the headings and the ships."""
    if (run := locate(sheet.read(CELLS_TO_RECOGNISE), ORDERS)) is None:
        return True
    places = (run.line_and_place(*at) for at in sheet.cells)
    return any(line != run.key_line and place > run.label_place for line, place in places)


def find_orders(among: Sequence[Sheet], fleet: Fleet) -> Sheet | None:
    """The Orders sheet. Raises InputError if it is not clear which that is."""
    return choose_sheet(orders_sheets(among, fleet), SheetKind("Orders", lambda _: True, _has_orders)).sheet
