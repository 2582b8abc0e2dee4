"""One side's orders as the rows of a form, and back."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tcs.captains.orders import POSITION, SHIPS, SWITCHES, TARGET, WHEN, Orders, has_system, ships_in_words
from tcs.game.advice import Prospect, prospects, suggestion
from tcs.game.model import OrderWords
from tcs.game.places import places
from tcs.game.sight import Sight
from tcs.ships.fleet import Fleet
from tcs.support.problems import InputError, Problem
from tcs.workbook.cells.hulls import HullNames
from tcs.workbook.cells.numbers import BadValue
from tcs.workbook.orders.fields import ORDERS
from tcs.workbook.orders.reader import class_or_hulls, orders_from_words

TYPED_TARGET = "Target hulls"
_BLANK_ROWS, _MOST_SHORT_OF_POWER = 2, 8


class FormRow(NamedTuple):
    cells: Mapping[str, str]
    is_fixed: bool  # it is for the fleet or a whole class
    prospects: Sequence[Prospect] = ()
    switches: Sequence[str] = ()
    remark: str = ""
    is_short_of_power: bool = False


def _class_of(who: str, fleet: Fleet) -> str | None:
    try:
        return class_or_hulls(who, fleet, HullNames(fleet)).name
    except BadValue:
        return None


def _captains_remarks(suggested: OrderWords, fleet: Fleet) -> dict[str, str]:
    """What the captain would do with each class, in a few words."""
    remarks: dict[str, str] = {}
    for row in suggested[1:]:
        if row[SHIPS] in fleet.by_name:
            remarks[row[SHIPS]] = f"Captain: {row[POSITION]}" + (f", at {row[TARGET]}" if TARGET in row else "")
        elif name := _class_of(row[SHIPS], fleet):
            remarks[name] += f"; {row[SHIPS].removeprefix(name).strip()} {row[POSITION]}"
    return remarks


def form_rows(sight: Sight, words: OrderWords) -> list[FormRow]:
    """A row for the fleet, each class, any hulls with orders of their own or too little power, and some blank ones."""
    assert sight.reader is not None
    fleet = sight.board.muster.combatants[sight.reader].fleet
    odds, remarks = prospects(sight), _captains_remarks(suggestion(sight.board.game, sight.reader), fleet)
    short = {
        kind.title: remark
        for place in places(sight, sight.reader)
        for stack in place.stacks
        for kind in stack.kinds
        for remark in (kind.now.remarks if kind.now else ())
        if "EP short" in remark
    }
    fixed = [ships_in_words(None, fleet), *(ship.name for ship in fleet.ships)]
    by_ships = {who: {SHIPS: who} for who in (*fixed, *list(short)[:_MOST_SHORT_OF_POWER])}
    for row in (row for row in words if WHEN not in row):
        by_ships.setdefault(row[SHIPS], {}).update(row)
    rows = []
    for cells in (*by_ships.values(), *(row for row in words if WHEN in row)):
        who = cells[SHIPS]
        name = _class_of(who, fleet) or ""
        ships = [fleet.by_name[name]] if name else fleet.ships
        switches = [system for system in SWITCHES if any(has_system(ship, system) for ship in ships)]
        remark = short.get(who) or remarks.get(who, "")
        rows.append(
            FormRow(cells, who in fixed and WHEN not in cells, odds.get(name, ()), switches, remark, who in short)
        )
    return rows + [FormRow({}, False, (), rows[0].switches)] * _BLANK_ROWS


def words_from(fields: Mapping[str, Sequence[str]]) -> OrderWords:
    """The rows that a form gives. Its fields are named as in "3:Position"; a row with no order in it is left out."""
    rows: dict[int, dict[str, str]] = {}
    for name, values in fields.items():
        if (found := re.fullmatch(r"(\d{1,4}):(.+)", name)) and (text := "; ".join(filter(None, values)).strip()):
            rows.setdefault(int(found[1]), {})[found[2]] = text
    for row in rows.values():
        if typed := row.pop(TYPED_TARGET, None):
            row[TARGET] = "; ".join(filter(None, (typed, row.get(TARGET))))
    return [
        {SHIPS: ""} | {label: cell for label, cell in row.items() if label in ORDERS.by_label}
        for _, row in sorted(rows.items())
        if row.keys() - {SHIPS, WHEN}
    ]


def orders_of(words: OrderWords, fleet: Fleet) -> Orders:
    return orders_from_words(words, fleet, "the desk's")


def by_rows(error: InputError, words: OrderWords) -> InputError:
    """The same error, naming the form's rows in place of a sheet's cells."""

    def in_row(problem: Problem) -> Problem:
        found = re.search(r"(\d+)$", problem.cell or "")
        return replace(problem, file=None, cell=found and (words[int(found[1]) - 2][SHIPS] or None))

    return InputError(*map(in_row, error.problems))
