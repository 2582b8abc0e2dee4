"""The Fleet sheet: the name, the player, the scenario and the livery."""

from dataclasses import dataclass, field, replace
from typing import Any

from tcs.support.problems import did_you_mean, raise_any, refuse
from tcs.workbook.fleet_fields import FLEET
from tcs.workbook.labelled_table import CELLS_TO_RECOGNISE, LabelRun, Record, Table, locate, read_table
from tcs.workbook.labels import is_help
from tcs.workbook.sheets import Book, Sheet, SheetKind, cell_text, choose_sheet

_MOST_CELLS = 100  # a sheet of another name that has more is something else


@dataclass(frozen=True)
class FleetSheet:
    table: Table | None = None
    values: dict[str, Any] = field(default_factory=dict)

    def cell(self, label: str) -> str | None:
        return self.table.records[0].origin.cell(label) if self.table and self.table.records else None


def _label_run(sheet: Sheet) -> LabelRun | None:
    return locate(sheet.read(CELLS_TO_RECOGNISE), FLEET, any_key=True)


def _looks_like_fleet(sheet: Sheet) -> bool:
    if len(sheet.read(_MOST_CELLS).cells) >= _MOST_CELLS or (label_run := _label_run(sheet)) is None:
        return False
    return len(label_run.labels) > 1 or label_run.key == "Scenario"


def _has_values(sheet: Sheet) -> bool:
    return len(sheet.read(2).cells) > 1


def _is_the_values(record: Record, table: Table) -> bool:
    """Whether this column holds the values: the first beside the labels that is not help."""
    return not table.records and not is_help(record.cells.values())


def read_fleet_sheet(book: Book, others: list[Sheet]) -> FleetSheet:
    sheet = choose_sheet(others, SheetKind("Fleet", _looks_like_fleet, _has_values)).sheet
    if sheet is None:
        return FleetSheet()
    if (label_run := _label_run(sheet)) is None:
        for at, value in sheet.cells.items():
            if (guess := did_you_mean(cell_text(value), FLEET.by_label)) and (at[0], at[1] + 1) in sheet.cells:
                raise refuse(
                    f'"{cell_text(value)}" is not a label that tcs knows.', guess.strip(), cell=sheet.address(*at)
                )
        return FleetSheet()
    table = read_table(book, sheet.read(), FLEET, label_run, _is_the_values)
    values = table.values(table.records[0]) if table.records else {}
    raise_any(replace(problem, class_name=None) for problem in table.problems)
    return FleetSheet(table, values)
