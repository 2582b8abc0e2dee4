"""A fleet workbook from USP text, with each guessed cell marked."""

from collections.abc import Sequence

from tcs.legality.scenario import Scenario
from tcs.ships.reverse import Rebuilt
from tcs.workbook import writing
from tcs.workbook.compose import FIRST_CLASS_COLUMN, fleet_workbook


def imported_workbook(ships: Sequence[Rebuilt], scenario: Scenario, named_as: str) -> bytes:
    notes = [
        "Imported from USP text. Yellow cells on the Ships sheet are guesses: point at one to see why.",
        *(f"{ship.design.name}: {remark}" for ship in ships for remark in ship.remarks),
    ]
    book = fleet_workbook([ship.design for ship in ships], {"Scenario": named_as}, scenario, notes)
    sheet = book["Ships"]
    rows = {cell.value: row for row, cell in enumerate(sheet["A"], 1)}
    for column, ship in enumerate(ships, FIRST_CLASS_COLUMN):
        for label, why in ship.guesses.items():
            writing.flag(sheet.cell(rows[label], column), f"A guess. {why}", is_error=False)
    return writing.to_bytes(book, "Ships")
