"""The Fleet sheet: the name, the player, the scenario and the livery."""

from dataclasses import dataclass, field, replace
from typing import Any

from tcs.problems import did_you_mean, raise_any, refuse
from tcs.workbook.fields import FLEET
from tcs.workbook.grid import Book, Sheet, shown
from tcs.workbook.labels import is_help
from tcs.workbook.table import CELLS_TO_RECOGNISE, Record, Spot, Table, choose_sheet, locate, read_table


@dataclass(frozen=True)
class FleetSheet:
    table: Table | None = None
    values: dict[str, Any] = field(default_factory=dict)

    def cell(self, label: str) -> str | None:
        return self.table.records[0].origin.cell(label) if self.table and self.table.records else None


def _spot(sheet: Sheet) -> Spot | None:
    return locate(sheet.read(CELLS_TO_RECOGNISE), FLEET, any_key=True)


def _looks_like_fleet(sheet: Sheet) -> bool:
    spot = _spot(sheet)
    return spot is not None and len(sheet.cells) < 100 and (len(spot.labels) > 1 or spot.key == "Scenario")


def _is_the_values(record: Record, table: Table) -> bool:
    """They are the first column beside the labels that is not help."""
    return not table.records and not is_help(record.cells.values())


def read_fleet_sheet(book: Book, others: list[Sheet]) -> FleetSheet:
    sheet = choose_sheet(book, others, "Fleet", _looks_like_fleet)
    if sheet is None:
        return FleetSheet()
    if (spot := _spot(sheet)) is None:
        for at, value in sheet.cells.items():
            if (guess := did_you_mean(shown(value), FLEET.by_label)) and (at[0], at[1] + 1) in sheet.cells:
                raise refuse(f'"{shown(value)}" is not a label that tcs knows.', guess.strip(), cell=sheet.address(*at))
        return FleetSheet()
    table = read_table(book, sheet.read(), FLEET, spot, _is_the_values)
    values = table.values(table.records[0]) if table.records else {}
    raise_any(replace(problem, class_name=None) for problem in table.problems)
    return FleetSheet(table, values)
