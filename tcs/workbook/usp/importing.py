"""A fleet workbook from USP text, with each guessed cell marked."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple

from tcs.rules.scenario import Scenario
from tcs.ships.fleet import MOST_CLASSES
from tcs.ships.profile import Profile
from tcs.ships.reverse import Rebuilt, rebuild
from tcs.support.files import Upload
from tcs.support.problems import InputError, gather, refuse
from tcs.support.text import decode
from tcs.workbook.cells import writing
from tcs.workbook.fleet.compose import FIRST_CLASS_COLUMN, fleet_workbook
from tcs.workbook.fleet.fields import SHIPS
from tcs.workbook.folders import why_not_usp_text
from tcs.workbook.usp.text import read_text


class Imported(NamedTuple):
    ships: list[Rebuilt]
    notes: list[str]  # about the text as a whole


def _read(upload: Upload, is_one_of_many: bool) -> tuple[list[Profile], list[str]]:
    try:
        if error := why_not_usp_text(upload.file, upload.data):
            raise error
        text, encoding_note = decode(upload.data)
        profiles, unused = read_text(text)
    except InputError as error:
        raise error.in_file(upload.file) from None
    notes = [*filter(None, [encoding_note]), *(f"Not used: {part}." for part in unused)]
    prefix = f"{PurePath(upload.file).name}: " if is_one_of_many else ""
    return [replace(profile, file=upload.file) for profile in profiles], [prefix + note for note in notes]


def import_text(uploads: Sequence[Upload]) -> Imported:
    """The designs that some files of USP text describe, as one fleet."""
    read = gather(lambda upload: _read(upload, len(uploads) > 1), uploads)
    profiles = [profile for its_profiles, _ in read for profile in its_profiles]
    if len(profiles) > MOST_CLASSES:
        raise refuse(f"The files have {len(profiles):,} ships, and the limit is {MOST_CLASSES:,}.", "Import fewer.")
    try:
        return Imported(rebuild(profiles), [note for _, notes in read for note in notes])
    except InputError as error:
        raise error.in_file(uploads[0].file) from None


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
