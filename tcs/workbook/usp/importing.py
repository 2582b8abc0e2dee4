"""A fleet workbook from USP text, with each guessed cell marked."""

from typing import NamedTuple

from tcs.problems import InputError
from tcs.rules.scenario import Scenario
from tcs.ships.reverse import Rebuilt, rebuild
from tcs.text import decode
from tcs.workbook.cells import writing
from tcs.workbook.fleet.compose import FIRST_CLASS_COLUMN, fleet_workbook
from tcs.workbook.fleet.fields import SHIPS
from tcs.workbook.usp.text import read_text


class Imported(NamedTuple):
    ships: list[Rebuilt]
    notes: list[str]  # about the text as a whole


def import_text(data: bytes, file: object) -> Imported:
    """The designs that a file of USP text describes."""
    try:
        text, encoding_note = decode(data)
        profiles, unused = read_text(text)
        notes = [f"Not used: {part}." for part in unused]
        return Imported(rebuild(profiles), [encoding_note, *notes] if encoding_note else notes)
    except InputError as error:
        raise error.in_file(file) from None


def imported_workbook(imported: Imported, scenario: Scenario, named_as: str) -> bytes:
    """The workbook. `named_as` is what its Scenario cell says."""
    ships = imported.ships
    notes = [
        "Imported from USP text. Yellow cells on the Ships sheet are guesses: point at one to see why.",
        *imported.notes,
        *(f"{ship.design.name}: {remark}" for ship in ships for remark in ship.remarks),
    ]
    book = fleet_workbook([ship.design for ship in ships], {"Scenario": named_as}, scenario, notes)
    sheet = book["Ships"]
    rows = {cell.value: row for row, cell in enumerate(sheet["A"], 1)}
    for column, ship in enumerate(ships, FIRST_CLASS_COLUMN):
        for label, why in ship.guesses.items():
            row = rows[label if label in SHIPS.by_label else "Class"]
            writing.flag(sheet.cell(row, column), f"A guess. {why}", is_error=False)
    return writing.to_bytes(book, "Ships")
