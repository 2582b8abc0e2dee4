"""Hulls by name, as in `Cairn 7` or `Cairn 1, 4-6`, and a sheet with a row for each mention of one."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tcs.fleet.fleet import Fleet
from tcs.fleet.ship import Ship
from tcs.support.figures import clipped, counted
from tcs.support.problems import MOST_PROBLEMS, Problem, Remedy, did_you_mean, refuse
from tcs.workbook.cell_numbers import BadValue, folded
from tcs.workbook.labelled_table import CELLS_TO_RECOGNISE, LabelRun, Record, Table, locate, read_table
from tcs.workbook.labels import Fields, is_note
from tcs.workbook.sheets import Book, Sheet, Value, cell_text

_RANGE = r"(\d{1,9})(?: ?(?:-|to|\.\.) ?(\d{1,9}))?"
_NUMBERS = re.compile(rf"{_RANGE}(?: ?[,;&] ?{_RANGE})*")


def ranges(text: str) -> list[range] | None:
    """The ranges in a list such as `1, 4-6`; None if it is not such a list, or a range runs backwards."""
    if not _NUMBERS.fullmatch(text):
        return None
    found = [range(int(first), int(last or first) + 1) for first, last in re.findall(_RANGE, text)]
    return found if all(found) else None


def without_overlaps(runs: Iterable[range]) -> list[range]:
    """The same numbers in order, each once."""
    joined: list[range] = []
    for run in sorted(runs, key=lambda run: run.start):
        if joined and run.start <= joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, run.stop))
        else:
            joined.append(run)
    return joined


class Hulls(NamedTuple):
    """Hulls of one class. They stay as ranges, since a short cell can name millions."""

    ship: Ship
    runs: list[range]


class HullNames:
    """Reads the names of one fleet's hulls."""

    def __init__(self, fleet: Fleet) -> None:
        self._exact = fleet.by_name
        self._folded = {folded(ship.name): ship for ship in fleet.classes}
        self._lengths = sorted({len(name) for name in (*self._exact, *self._folded)}, reverse=True)

    def __call__(self, typed: str) -> Hulls:
        """The hulls that a cell names. Raises BadValue if it names none of this fleet's."""
        readings = self._readings(typed)
        if not readings:
            guess = did_you_mean(_without_numbers(typed), self._exact)
            raise BadValue(
                "is not a hull of this fleet.", f'{guess}Name it as in "Cairn 7", or several as in "Cairn 1-12".'
            )
        for hulls in readings:
            if hulls.runs and all(run[0] >= 1 and run[-1] <= hulls.ship.count for run in hulls.runs):
                return hulls
        ship, runs = readings[0]
        if not runs:
            name = clipped(ship.name)
            raise BadValue("does not say which hull.", f'Add its number, as in "{name} 1" or "{name} 1-{ship.count}".')
        fix = f"Use 1 to {ship.count:,}." if ship.count else "Its Count is 0."
        raise BadValue(f"is not in the fleet, which has {counted(ship.count, 'hull')} of that class.", fix)

    def names_a_class(self, value: Value) -> bool:
        """Whether a cell is a class's name, with or without hull numbers."""
        return bool(self._readings(cell_text(value)))

    def resembles_a_class(self, typed: str) -> bool:
        """Whether a cell begins with a class's name, or is near enough to one to be a slip."""
        return any(self._splits(typed)) or bool(did_you_mean(_without_numbers(typed), self._exact, cutoff=0.8))

    def _splits(self, typed: str) -> Iterator[tuple[Ship, str]]:
        """Each class whose name begins the text, the longest first, and the rest of the text."""
        text = folded(typed)
        for length in self._lengths:
            if length <= len(typed) and (ship := self._exact.get(typed[:length])):
                yield ship, folded(typed[length:])
            elif length <= len(text) and (ship := self._folded.get(text[:length])):
                yield ship, text[length:]

    def _readings(self, typed: str) -> list[Hulls]:
        """The ways to read a cell, the likeliest first. There can be several, since a name may end in a number."""
        spaced: list[Hulls] = []
        alone: list[Hulls] = []
        joined: list[Hulls] = []
        for ship, rest in self._splits(typed):
            if not rest:
                alone.append(Hulls(ship, [range(1, 2)] if ship.count < 2 else []))
            elif ship.name[-1].isdecimal() and rest[0].isdecimal():
                continue  # "K9" followed by "1" could not be told from "K" followed by "91"
            elif runs := _hull_numbers(rest, ship):
                (spaced if rest.startswith(" ") else joined).append(Hulls(ship, runs))
        return spaced + alone + joined


def _without_numbers(typed: str) -> str:
    return typed.rstrip("0123456789-, ")


def _hull_numbers(text: str, ship: Ship) -> list[range] | None:
    if text == " all":
        return [range(1, ship.count + 1)] if ship.count else None
    return ranges(re.sub(r"^ ?(#|no\.?|-)? ?", "", text))


def locate_hulls(sheet: Sheet, fields: Fields, hulls: HullNames) -> LabelRun | None:
    """Where the sheet's labels are, among its first cells. A class that is named like a label is not taken for one."""
    label_run = locate(sheet.read(CELLS_TO_RECOGNISE), fields, is_name=hulls.names_a_class)
    if (
        label_run and len(label_run.labels) == 1 and not label_run.across
    ):  # with one label known, take it for a header row
        return label_run._replace(across=True, label_place=label_run.key_line, key_line=label_run.label_place)
    return label_run


def hull_table(book: Book, sheet: Sheet, fields: Fields, fleet: Fleet) -> Table | None:
    """The sheet's table; None for a sheet with nothing on it."""
    if not sheet.read().cells:
        return None
    hulls = HullNames(fleet)
    label_run = locate_hulls(sheet, fields, hulls)
    if label_run is None:
        message = f'The {sheet.name} sheet has no column headed "{fields.key}".'
        raise refuse(message, "Add that heading.", remedy=Remedy.MAKE_A_DAMAGE_SHEET, cell=sheet.address(1, 1))

    def is_row(record: Record, table: Table) -> bool:
        """A row that begins like a note is one, unless it may be meant for a class that is named like a note."""
        if record.name is None or not is_note(record.name):
            return True
        return len(record.cells) > 1 and hulls.resembles_a_class(record.name)

    return read_table(book, sheet, fields, label_run, is_row)


def records_worth_reading(table: Table) -> Iterator[Record]:
    """The table's records, until it has as many faults as anyone would read."""
    for record in table.records:
        if len(table.problems) >= MOST_PROBLEMS:
            message = f"After {MOST_PROBLEMS} faults, the sheet was read no further."
            table.problems.append(Problem(message, "Mend those first.", record.origin.cell(table.fields.key)))
            return
        yield record


def named_hulls(record: Record, table: Table, hulls: HullNames) -> Hulls | None:
    """The hulls that a record names, or None once its fault has been put on the table."""
    key = table.fields.key
    if key not in record.cells:
        message = f"This {table.layout.place_word} has entries and names no hull."
        table.fault(record, key, message, 'Name it, as in "Cairn 7".')
        return None
    try:
        return hulls(table.fields[key].value(record.cells[key], table.context))
    except BadValue as error:
        table.fault(record, key, table.fields[key].fault(record.cells[key], error), error.fix)
        return None
