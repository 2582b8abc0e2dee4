"""The rulebook's worksheet: a sheet for each class, with the player's tons, cost and energy beside each choice."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from tcs.support.figures import clipped
from tcs.support.problems import Problem
from tcs.workbook.cells.labels import is_note
from tcs.workbook.cells.numbers import MONEY, BadValue, folded
from tcs.workbook.cells.table import CELLS_TO_RECOGNISE, LabelRun, Table, locate, read_table
from tcs.workbook.fleet.headings import HEADINGS
from tcs.workbook.formats.sheets import Book, Cell, Sheet, Value, cell_text

_SUMS = {"tons": r"d?tons?|tonnage|t|space", "mcr": r"mcr|(cost|price)( ?\(?mcr\)?)?", "ep": r"eps?|energy( points)?"}
_IN_TONS = ("Tons", "Fuel", "Drop tanks", "Magazine", "Cargo", "Capacitors", "Other tons")  # the tons are the choice
_FOLLOW_FROM_THE_RULES = ("Bridge", "Staterooms", "Couches", "Low berths", "Crew", "Claimed cost")


class Worksheet(NamedTuple):
    sheet: Sheet
    run: LabelRun
    top: int  # the row of the headings
    sums: dict[str, int]  # the columns of the player's own figures


def _worksheet(sheet: Sheet) -> Worksheet | None:
    cells = sheet.read(CELLS_TO_RECOGNISE).cells
    if len(cells) >= CELLS_TO_RECOGNISE or sheet.is_own:
        return None
    run = locate(sheet, HEADINGS, any_key=True)
    if run is None or run.across or not {"Tons", "Configuration"} <= run.labels:
        return None
    for top in sorted({row for row, _ in cells if row <= run.key_line}):
        beside = {
            column: folded(value)
            for (row, column), value in cells.items()
            if row == top and column > run.label_place + 1
        }
        sums = {
            name: column
            for name, pattern in _SUMS.items()
            for column, text in beside.items()
            if re.fullmatch(pattern, text)
        }
        if len(sums) > 1 and HEADINGS.find(cells.get((top, run.label_place))) is not HEADINGS["Class"]:
            return Worksheet(sheet, run, top, sums)
    return None


def find_worksheets(book: Book) -> list[Worksheet]:
    """The sheets that each hold one class in this way. A sheet named Ships that does not is the fleet instead."""
    if (named := book.named("Ships")) and not _worksheet(named):
        return []
    return list(filter(None, map(_worksheet, book.sheets)))


def _choices(page: Worksheet) -> Sheet:
    """The sheet with only its labels and choices. A class with no Class row takes the sheet's name."""
    sheet, place = page.sheet, page.run.label_place

    def source(_: Sheet) -> Iterator[Cell]:
        if "Class" not in page.run.labels:
            yield from ((page.top, place, "Class"), (page.top, place + 1, sheet.name))
        for (row, column), value in sheet.cells.items():
            if row != page.top and column in (place, place + 1):
                yield row, column, value
            if column == place and (field := HEADINGS.find(value)) and (row, place + 1) not in sheet.cells:
                in_tons = field.label in _IN_TONS
                yield row, place + 1, sheet.cells.get((row, page.sums.get("tons", 0))) if in_tons else None

    return Sheet(sheet.name, source, sheet.hidden, hidden_rows=sheet.hidden_rows).read()


def _unchosen(page: Worksheet, choices: Sheet) -> Iterator[Problem]:
    """A line with tons or a cost but no choice would be dropped, though the player has paid for it."""
    place, cells = page.run.label_place, page.sheet.cells
    for (row, column), label in choices.cells.items():
        field, is_paid = (
            HEADINGS.find(label),
            any(cells.get((row, each)) not in (None, 0, "-") for each in page.sums.values()),
        )
        needs_no_choice = (
            field.label in _FOLLOW_FROM_THE_RULES if field else is_note(label) or HEADINGS.is_own_sum(label)
        )
        if column == place and is_paid and (row, place + 1) not in choices.cells and not needs_no_choice:
            message = f'"{clipped(cell_text(label))}" has tons or a cost, and no choice beside it.'
            fix = "Type its rating or how many, or begin its label with Note if it is a note of your own."
            yield Problem(message, fix, page.sheet.address(row, place + 1))


def _prices(page: Worksheet, table: Table) -> Iterator[tuple[str, Fraction, Value]]:
    """The label of each line that has a price, that price, and its cell's value. A total is the Claimed cost."""
    for (row, column), label in page.sheet.cells.items():
        price = page.sheet.cells.get((row, page.sums.get("mcr", 0)))
        if column == page.run.label_place and row != page.top and price is not None:
            field, is_total = HEADINGS.find(label), re.match(r"totals?\b", folded(label))
            with suppress(BadValue):
                if field or is_total:
                    yield field.label if field else "Claimed cost", MONEY(price, table.context), price


def worksheets_table(book: Book, pages: Sequence[Worksheet]) -> Table:
    """One table of all the classes. Each record's cells are on its own sheet."""
    tables = []
    for page in pages:
        choices = _choices(page)
        run = locate(choices, HEADINGS)
        assert run is not None
        tables.append(table := read_table(book, choices, HEADINGS, run, lambda *_: True))
        table.problems += _unchosen(page, choices)
        for record in table.records:
            for label, price, typed in _prices(page, table):
                if label == "Claimed cost":
                    record.cells.setdefault(label, typed)
                else:
                    table.claimed_parts.setdefault(record.origin.cell("Class"), {})[label] = price
    return replace(
        tables[0],
        sheet=pages[0].sheet,
        records=[record for table in tables for record in table.records],
        problems=[problem for table in tables for problem in table.problems],
        notes=[note for table in tables for note in table.notes],
        claimed_parts={cell: parts for table in tables for cell, parts in table.claimed_parts.items()},
        is_in_own_words=True,
        other_sheets=[page.sheet for page in pages[1:]],
    )
