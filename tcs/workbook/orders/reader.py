"""The Orders sheet becomes orders."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tcs.battle.orders import SHIPS, TARGET, TARGET_KINDS, WHOLE_FLEET, NamedHulls, OrderRow, Orders, illegal_orders
from tcs.figures import clipped, listed
from tcs.legality.findings import RULES, Finding
from tcs.problems import InputError, Problem, did_you_mean, raise_any, refuse
from tcs.rules.scenario import Scenario
from tcs.ships.fleet import Fleet
from tcs.workbook.cells.hull_table import hull_table, records_worth_reading
from tcs.workbook.cells.hulls import HullNames, without_overlaps
from tcs.workbook.cells.numbers import BadValue, folded
from tcs.workbook.formats import open_book
from tcs.workbook.formats.sheets import Book, Sheet, sheet_of
from tcs.workbook.orders.fields import ORDERS, looks_like_orders

MOST_ROWS = 2_000


def class_or_hulls(typed: str, fleet: Fleet, names: HullNames) -> NamedHulls:
    """The class, or the hulls, that some text names. Raises BadValue if it names none of the fleet's."""
    for ship in fleet.ships:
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
        elif folded(who) in ("fleet", "all", "everyone") and not names.names_a_class(who):
            rows.append(OrderRow(None, cells, record.origin))
        elif cells:
            try:
                rows.append(OrderRow(class_or_hulls(who, fleet, names), cells, record.origin))
            except BadValue as error:
                table.fault(record, SHIPS, ORDERS[SHIPS].fault(who, error), error.fix)
    raise_any(table.problems if table else ())
    return Orders(name, [row for row in rows if row.cells], file)


def orders_from_bytes(data: bytes, file: str, fleet: Fleet) -> Orders:
    """The orders in a file: its Orders sheet, or its only sheet of orders."""
    try:
        book = open_book(data, text_is="Orders")
        found = [sheet for sheet in book.sheets if sheet is book.named("Orders") or len(book.sheets) == 1]
        if not (found and looks_like_orders(found[0])):
            raise refuse(
                "The file has no Orders sheet.", f'Name the sheet Orders, and head its first column "{SHIPS}".'
            )
        return read_orders(book, found[0], fleet, file, file)
    except InputError as error:
        raise error.in_file(file) from None


def orders_from_words(rows: Sequence[Mapping[str, str]], fleet: Fleet, name: str) -> Orders:
    """Orders from their cells by label, read as any Orders sheet is."""
    labels = list(dict.fromkeys([*ORDERS.by_label, *(label for row in rows for label in row)]))
    sheet = sheet_of("Orders", [labels, *([row.get(label) for label in labels] for row in rows)])
    return read_orders(Book([sheet]), sheet, fleet, name)


def aimed_at(orders: Orders, enemy: Fleet) -> tuple[Orders, list[Problem]]:
    """The orders with their targets found in this fleet, and a problem for each that is not there."""
    rows, problems, names = [], [], HullNames(enemy)
    for row in orders.rows:
        targets: list[str | NamedHulls] = []
        for typed in map(str, row.cells.get(TARGET, ())):
            try:
                targets.append(typed if typed in TARGET_KINDS else class_or_hulls(typed, enemy, names))
            except BadValue:
                message = f'Target "{clipped(typed)}" is not in {enemy.name}.'
                fix = f"{did_you_mean(typed, TARGET_KINDS)}Name its hulls, or use {listed(TARGET_KINDS, 'or')}."
                problems.append(replace(row.problem(TARGET, message, fix), file=orders.file))
        rows.append(row._replace(cells={**row.cells, TARGET: targets}) if TARGET in row.cells else row)
    return replace(orders, rows=rows), problems


def _slips(orders: Orders) -> Iterator[Problem]:
    """Targets that are nearly a kind of target. Any other may be an enemy's class."""
    for row in orders.rows:
        for typed in row.cells.get(TARGET, ()):
            if typed not in TARGET_KINDS and (guess := did_you_mean(typed, TARGET_KINDS, cutoff=0.8)):
                yield row.problem(TARGET, f'Target "{typed}" will be taken for an enemy class.', guess.strip())


def orders_warnings(book: Book, sheet: Sheet, fleet: Fleet, scenario: Scenario) -> tuple[Finding, ...]:
    """A warning for each order that cannot be read or carried out. Orders never make a fleet illegal."""
    try:
        orders = read_orders(book, sheet, fleet, "")
        problems = [*illegal_orders(orders, fleet, scenario), *_slips(orders)]
    except InputError as error:
        problems = list(error.problems)
    return tuple(Finding("orders", "warning", p.message, p.fix, RULES["orders"], cell=p.cell) for p in problems)
