"""The Orders sheet becomes orders."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tcs.captains.orders import (
    SHIPS,
    TARGET,
    TARGET_KINDS,
    WHEN,
    WHOLE_FLEET,
    WHOLE_FLEET_WORDS,
    NamedHulls,
    OrderRow,
    Orders,
)
from tcs.ships.fleet import Fleet
from tcs.support.figures import clipped, listed
from tcs.support.problems import InputError, Problem, did_you_mean, raise_any, refuse
from tcs.workbook.cells.hull_table import hull_table, records_worth_reading
from tcs.workbook.cells.hulls import HullNames, without_overlaps
from tcs.workbook.cells.numbers import BadValue, folded
from tcs.workbook.formats import open_book
from tcs.workbook.formats.sheets import Book, Sheet, sheet_of
from tcs.workbook.orders.fields import ORDERS, split_targets
from tcs.workbook.orders.finding import find_orders

MOST_ROWS = 2_000


def class_or_hulls(typed: str, fleet: Fleet, names: HullNames) -> NamedHulls:
    """The class, or the hulls, that some text names. Raises BadValue if it names none of the fleet's."""
    for ship in sorted(fleet.ships, key=lambda ship: ship.name != typed):
        if folded(ship.name) == folded(typed):
            return NamedHulls(ship.name)
    ship, runs = names(typed)
    return NamedHulls(ship.name, tuple(without_overlaps(runs)))


def read_orders(book: Book, sheet: Sheet, fleet: Fleet, name: str, file: str | None = None) -> Orders:
    """A sheet's orders, with their targets still as they were typed.

    Raises InputError for a cell that cannot be read.
    """
    table = hull_table(book, sheet, ORDERS, fleet)
    rows, names = [], HullNames(fleet)
    if table and len(table.records) > MOST_ROWS:
        raise refuse(f"Orders are limited to {MOST_ROWS:,} rows.", "Give like hulls one row.", cell=sheet.address(1, 1))
    for record in records_worth_reading(table) if table else ():
        assert table is not None
        cells = table.values(record)
        if (who := cells.pop(SHIPS, None)) is None:
            table.fault(record, SHIPS, "These orders are for nobody.", f'Type "{WHOLE_FLEET}", a class or some hulls.')
        elif cells.keys() == {WHEN}:
            continue
        elif folded(who) in map(folded, WHOLE_FLEET_WORDS) and not names.names_a_class(who):
            rows.append(OrderRow(None, cells, record.origin))
        elif cells:
            try:
                rows.append(OrderRow(class_or_hulls(who, fleet, names), cells, record.origin))
            except BadValue as error:
                table.fault(record, SHIPS, ORDERS[SHIPS].fault(who, error), error.fix)
    raise_any(table.problems if table else ())
    return Orders(name, [row for row in rows if row.cells], file)


def orders_from_bytes(data: bytes, file: str, fleet: Fleet) -> Orders:
    """The orders in a file that should have some."""
    try:
        book = open_book(data, text_is="Orders")
        if (sheet := find_orders(book.sheets, fleet)) is None:
            fix = f'Name the sheet Orders, and head its first column "{SHIPS}".'
            raise refuse("The file has no Orders sheet.", fix)
        return read_orders(book, sheet, fleet, file, file)
    except InputError as error:
        raise error.in_file(file) from None


def orders_from_words(rows: Sequence[Mapping[str, str]], fleet: Fleet, name: str) -> Orders:
    """Orders from their cells by label, read as any Orders sheet is."""
    labels = list(dict.fromkeys([*ORDERS.by_label, *(label for row in rows for label in row)]))
    sheet = sheet_of("Orders", [labels, *([row.get(label) for label in labels] for row in rows)])
    return read_orders(Book([sheet]), sheet, fleet, name)


class Stray(NamedTuple):
    """A target that is not among the enemy."""

    typed: str
    problem: Problem
    is_a_slip: bool  # it is nearly something that is


def targets_found(orders: Orders, find: Callable[[str], list[NamedHulls]]) -> tuple[Orders, list[Stray]]:
    """The orders with their targets looked up. `find` raises BadValue for some text that names no hull."""

    def is_known(typed: str) -> bool:
        try:
            return bool(find(typed))
        except BadValue:
            return False

    rows, strays = [], []
    for row in orders.rows:
        targets: list[str | NamedHulls] = []
        for typed in (each for cell in row.cells.get(TARGET, ()) for each in split_targets(str(cell), is_known)):
            try:
                targets += [folded(typed)] if folded(typed) in TARGET_KINDS else find(typed)
            except BadValue as error:
                guess = _kind_meant(typed)
                fix = f"{guess}{error.fix} Or use {listed(TARGET_KINDS, 'or')}."
                problem = row.problem(TARGET, f'Target "{clipped(typed)}" {error.message}', fix)
                strays.append(Stray(typed, replace(problem, file=orders.file), bool(guess)))
        rows.append(row._replace(cells={**row.cells, TARGET: targets}) if TARGET in row.cells else row)
    return replace(orders, rows=rows), strays


def _kind_meant(typed: str) -> str:
    return did_you_mean(typed, TARGET_KINDS, cutoff=0.8)


def aimed_at(orders: Orders, enemy: Fleet) -> tuple[Orders, list[Stray]]:
    """The orders with their targets found in this fleet, and those that are not there."""
    names = HullNames(enemy)

    def find(typed: str) -> list[NamedHulls]:
        try:
            return [class_or_hulls(typed, enemy, names)]
        except BadValue as error:
            raise BadValue(f"is not in {enemy.name}.", error.fix) from None

    aimed, strays = targets_found(orders, find)
    return aimed, [each._replace(is_a_slip=each.is_a_slip or names.resembles_a_class(each.typed)) for each in strays]


def slips(orders: Orders) -> Iterator[Problem]:
    """Targets that are nearly a kind of target. Any other may be an enemy's class."""
    for row in orders.rows:
        for typed in (each for cell in row.cells.get(TARGET, ()) for each in split_targets(cell, lambda _: False)):
            if folded(typed) not in TARGET_KINDS and (guess := _kind_meant(typed)):
                fix = f'{guess}If it is an enemy class, name its hulls, as in "{typed} 1 to 9".'
                yield row.problem(TARGET, f'Target "{typed}" is not a kind of target.', fix)
