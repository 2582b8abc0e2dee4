"""A fleet's orders as the rows of a form, and back. Design, Fight and Play share it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.support.problems import InputError, Problem, raise_any
from tcs.workbook.cell_numbers import BadValue
from tcs.workbook.hull_names import HullNames
from tcs.workbook.orders import SWITCHES, TARGET, WHEN, WHICH_SHIPS, Orders, has_system, illegal_orders, ships_in_words
from tcs.workbook.orders_sheet import ORDERS, class_or_hulls, orders_from_words, slips

Words = list[dict[str, str]]  # rows of an Orders sheet, by label
TYPED_TARGET = "Target hulls"
_BLANK_ROWS = 2


class FormRow(NamedTuple):
    cells: Mapping[str, str]
    is_fixed: bool  # it is for the fleet or a whole class
    class_name: str = ""
    switches: Sequence[str] = ()
    targets: Sequence[tuple[str, str]] = ()  # each enemy class, and what the list says of it
    remark: str = ""
    is_short_of_power: bool = False


def _class_of(who: str, fleet: Fleet) -> str:
    try:
        return class_or_hulls(who, fleet, HullNames(fleet)).name
    except BadValue:
        return ""


def form_rows(fleet: Fleet, words: Words, enemy_classes: Iterable[str] = (), more: Iterable[str] = ()) -> list[FormRow]:
    """A row for the fleet, each class, any hulls with orders of their own or among `more`, and some blank ones."""
    fixed = [ships_in_words(None, fleet), *(ship.name for ship in fleet.ships)]
    by_ships, targets = {who: {WHICH_SHIPS: who} for who in (*fixed, *more)}, [(name, name) for name in enemy_classes]
    for row in (row for row in words if WHEN not in row):
        by_ships.setdefault(row[WHICH_SHIPS], {}).update(row)
    rows = []
    for cells in (*by_ships.values(), *(row for row in words if WHEN in row)):
        name = _class_of(cells[WHICH_SHIPS], fleet)
        ships = [fleet.by_name[name]] if name else fleet.ships
        switches = [system for system in SWITCHES if any(has_system(ship, system) for ship in ships)]
        rows.append(FormRow(cells, cells[WHICH_SHIPS] in fixed and WHEN not in cells, name, switches, targets))
    return rows + [FormRow({}, False, "", rows[0].switches, targets)] * _BLANK_ROWS


def words_from(fields: Mapping[str, Sequence[str]]) -> Words:
    """The rows that a form gives. Its fields are named as in "3:Position"; a row with no order in it is left out."""
    rows: dict[int, dict[str, str]] = {}
    for name, values in fields.items():
        if (found := re.fullmatch(r"(\d{1,4}):(.+)", name)) and (text := "; ".join(filter(None, values)).strip()):
            rows.setdefault(int(found[1]), {})[found[2]] = text
    for row in rows.values():
        if typed := row.pop(TYPED_TARGET, None):
            row[TARGET] = "; ".join(filter(None, (typed, row.get(TARGET))))
    return [
        {WHICH_SHIPS: ""} | {label: cell for label, cell in row.items() if label in ORDERS.by_label}
        for _, row in sorted(rows.items())
        if row.keys() - {WHICH_SHIPS, WHEN}
    ]


def orders_of(words: Words, fleet: Fleet) -> Orders:
    return orders_from_words(words, fleet, "the desk's")


def legal_orders(words: Words, fleet: Fleet, scenario: Scenario) -> Orders:
    """Orders for any enemy. Raises InputError for one that cannot be read or carried out."""
    raise_any([*illegal_orders(orders := orders_of(words, fleet), fleet, scenario), *slips(orders)])
    return orders


def by_rows(error: InputError, words: Words) -> InputError:
    """The same error, naming the form's rows in place of a sheet's cells."""

    def in_row(problem: Problem) -> Problem:
        found = re.search(r"(\d+)$", problem.cell or "")
        row = words[int(found[1]) - 2] if found and int(found[1]) - 2 < len(words) else {}
        return replace(problem, file=None, class_name=None, cell=row.get(WHICH_SHIPS) or problem.class_name)

    return InputError(*map(in_row, error.problems))
