"""The Orders sheet: finding, reading and writing it. Its table of columns also drives the desk's form."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import MOST_TURNS
from tcs.support.figures import clipped, listed
from tcs.support.problems import InputError, Problem, did_you_mean, raise_any, refuse
from tcs.workbook import cell_values, writer
from tcs.workbook.cell_numbers import BadValue, Context, Whole, folded
from tcs.workbook.cell_values import OneOf
from tcs.workbook.formats import open_book
from tcs.workbook.formula_language import Area
from tcs.workbook.hull_names import HullNames, hull_table, records_worth_reading, without_overlaps
from tcs.workbook.labelled_table import CELLS_TO_RECOGNISE, locate
from tcs.workbook.labels import Field, Fields
from tcs.workbook.orders import (
    CHOICES,
    IN_LINE_AT_ONCE,
    POSITION,
    RANGE,
    RANGES,
    SWITCH_OFF,
    SWITCHES,
    TARGET,
    TARGET_KINDS,
    WHEN,
    WHICH_SHIPS,
    WHOLE_FLEET,
    WHOLE_FLEET_WORDS,
    NamedHulls,
    OrderRow,
    Orders,
    When,
    whole_fleet,
)
from tcs.workbook.sheets import Book, Sheet, SheetKind, Value, cell_text, choose_sheet, is_nearly_called, sheet_of
from tcs.workbook.writer import NewBook, NewSheet

_SPELLINGS = {
    POSITION: {"battleline": "line", "inline": "line", "safe": "safe area", "strafing": "strafe"},
    "Missiles": {"nuke": "nuclear", "nukes": "nuclear", "he": "ordinary", "conventional": "ordinary"},
    "Fire": {"concentrated": "concentrate", "holdfire": "hold"},
}
_WHEN = re.compile(
    r"(?:(?:(?P<from>from )|on |in )?(?:turns? ?)?(?P<first>\d{1,6})"
    r"(?: ?(?:-|to) ?(?:turn )?(?P<last>\d{1,6})|(?P<on> ?\+| on| onwards?))?)?"
    r"[, ]*(?:(?:(?:and|if|when|while) )*(?P<standing>ahead|behind))?"
)

_FIRST_CELLS = 60

MOST_ROWS = 2_000

_RULED_ROWS, _GUIDED_ROWS = 12, 200


def _one_of(label: str, help: str, *also: str) -> Field:
    words = tuple(CHOICES[label][1])
    if words == ("yes", "no"):
        return Field(label, _yes_or_no, help, also=also, choices=words, zero_matters=True)
    without_when = {"".join(cell_values.words(word.removeprefix("when "))): word for word in words}
    return Field(
        label, OneOf(words, without_when | _SPELLINGS.get(label, {})), help, also=also, choices=words, zero_matters=True
    )


def _yes_or_no(value: Value, context: Context) -> str:
    return "yes" if cell_values.yes_no(value, context) else "no"


def _in_line(value: Value, context: Context) -> int:
    if not (count := Whole()(value, context)):
        raise BadValue("leaves none in the line.", 'Choose Position "reserve" for that.')
    return count


def _when(value: Value, context: Context) -> When:
    if not (found := _WHEN.fullmatch(folded(value))) or not (found["first"] or found["standing"]):
        raise BadValue("does not say when.", 'Type "turn 1", "turns 1-3", "from turn 4", "ahead" or "behind".')
    first = int(found["first"] or 1)
    is_open = not found["first"] or ((found["from"] or found["on"]) and not found["last"])
    last = None if is_open else int(found["last"] or first)
    if not 1 <= first <= (first if last is None else last) <= MOST_TURNS:
        raise BadValue("has no such turns.", f"Give turns from 1 to {MOST_TURNS:,}, the earlier first.")
    return When(first, last, found["standing"] or "")


def _targets(value: Value, context: Context) -> list[str]:
    return [cell_text(value)]


def split_targets(cell: str, is_known: Callable[[str], bool]) -> Iterator[str]:
    """A Target cell's choices in order.

    A comma before a figure belongs to a list of hulls. A class's own name may hold what parts two choices, so the
    longest run of pieces that is known is taken.
    """
    pieces = re.split(r"(;|,? then |,(?! ?\d))", cell)
    while pieces:
        runs = (n for n in range(min(len(pieces), 9), 1, -2) if is_known("".join(pieces[:n]).strip()))
        taken = next(runs, 1)
        if target := "".join(pieces[:taken]).strip():
            yield target
        pieces = pieces[taken + 1 :]


def _switches(value: Value, context: Context) -> list[str]:
    spellings = {"damper": "nuclear damper", "screen": "meson screen", "spinal": "spinal mount", "lasers": "laser"}
    pieces = (piece for piece in re.split(r"[;,]| and ", cell_text(value)) if piece.strip())
    return [OneOf(tuple(SWITCHES), spellings)(piece, context) for piece in pieces]


ORDERS = Fields(
    (
        Field(
            WHICH_SHIPS,
            cell_values.text,
            'Fleet, a class, or some hulls as in "Cairn 1-12"',
            also=("Ship", "Hulls", "Class"),
            required=True,
            free_text=True,
        ),
        _one_of(POSITION, "Where they stand. Strafers fight in the line until they have the agility to go"),
        Field(
            IN_LINE_AT_ONCE,
            _in_line,
            "The most of them in the line. The safest go",
            also=("In line",),
            zero_matters=True,
        ),
        _one_of("Withdraw", "When one leaves the line for the reserve"),
        _one_of("Abandon", "When one is abandoned (rule 15A)"),
        Field(
            TARGET,
            _targets,
            "Whom they shoot first: an enemy class, some hulls, or a kind. Put ; between choices",
            also=("Targets",),
            choices=TARGET_KINDS,
            free_text=True,
        ),
        _one_of("Fire", "Spread deals the batteries round the targets; concentrate gives each enough to finish it"),
        _one_of("Missiles", "Their warheads", "Warheads"),
        _one_of("Beams", "What lasers and energy weapons do. Energy weapons that cannot attack always defend"),
        _one_of("Defences", "How many batteries oppose a hit, when there are more of them than hits", "Defenses"),
        _one_of("Emergency agility", "Dodge, and fire only missiles"),
        _one_of("Close in", "A strafer goes between two ships, to concentrate its fire (rule 15C)"),
        _one_of("Mend", "In the reserve, wake the frozen watch, and repair where that is allowed", "Repair"),
        Field(SWITCH_OFF, _switches, "What gets no energy, to leave more for the rest", choices=tuple(SWITCHES)),
        Field(
            RANGE,
            OneOf(tuple(RANGES)),
            "The range that the fleet picks when it has the initiative",
            choices=tuple(RANGES),
        ),
        Field(
            WHEN,
            _when,
            'When the row holds, as in "turn 1", "turns 1-3", "from turn 4", "ahead" or "from turn 4 if behind"',
            also=("Turn", "Turns"),
            choices=("turn 1", "turns 1-3", "from turn 4", "ahead", "behind"),
            zero_matters=True,
        ),
    )
)


def _names_ships(value: Value, hulls: HullNames) -> bool:
    return folded(value) in map(folded, WHOLE_FLEET_WORDS) or hulls.names_a_class(value)


def _could_be_orders(sheet: Sheet, hulls: HullNames) -> bool:
    """Whether a sheet that is called Orders has any heading or ship of one, and so is not the player's own prose."""
    cells = list(sheet.read(_FIRST_CELLS).cells.values())[:_FIRST_CELLS]
    return any(
        ORDERS.find(cell) or _names_ships(cell, hulls) or did_you_mean(cell_text(cell), ORDERS.by_label, cutoff=0.75)
        for cell in cells
    )


def _is_laid_out_as_orders(sheet: Sheet, hulls: HullNames) -> bool:
    """Whether a sheet of another name has ships down one side, and no heading but those of orders."""
    if sheet.is_own or not any(
        ORDERS.find(cell) is ORDERS[WHICH_SHIPS] for cell in sheet.read(_FIRST_CELLS).cells.values()
    ):
        return False
    if (run := locate(sheet.read(CELLS_TO_RECOGNISE), ORDERS)) is None or len(run.labels) < 2:
        return False
    headings = (cell for at, cell in sheet.cells.items() if run.line_and_place(*at)[1] == run.label_place)
    return all(map(ORDERS.find, headings)) and any(_names_ships(cell, hulls) for cell in run.beside_key(sheet))


def orders_sheets(among: Sequence[Sheet], fleet: Fleet) -> list[Sheet]:
    """The sheets that could be the Orders sheet, the likeliest first."""
    hulls, others = HullNames(fleet), [sheet for sheet in among if folded(sheet.name) not in ("damage", "hits")]
    named = [sheet for sheet in others if is_nearly_called(sheet, "Orders") and _could_be_orders(sheet, hulls)]
    named.sort(key=lambda sheet: folded(sheet.name) != "orders")
    return named + [sheet for sheet in others if sheet not in named and _is_laid_out_as_orders(sheet, hulls)]


def _has_orders(sheet: Sheet) -> bool:
    """Whether anything is filled in but the headings and the ships."""
    if (run := locate(sheet.read(CELLS_TO_RECOGNISE), ORDERS)) is None:
        return True
    places = (run.line_and_place(*at) for at in sheet.cells)
    return any(line != run.key_line and place > run.label_place for line, place in places)


def find_orders(among: Sequence[Sheet], fleet: Fleet) -> Sheet | None:
    """The Orders sheet. Raises InputError if it is not clear which that is."""
    return choose_sheet(orders_sheets(among, fleet), SheetKind("Orders", lambda _: True, _has_orders)).sheet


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
        if (who := cells.pop(WHICH_SHIPS, None)) is None:
            table.fault(
                record, WHICH_SHIPS, "These orders are for nobody.", f'Type "{WHOLE_FLEET}", a class or some hulls.'
            )
        elif cells.keys() == {WHEN}:
            continue
        elif folded(who) in map(folded, WHOLE_FLEET_WORDS) and not names.names_a_class(who):
            rows.append(OrderRow(None, cells, record.origin))
        elif cells:
            try:
                rows.append(OrderRow(class_or_hulls(who, fleet, names), cells, record.origin))
            except BadValue as error:
                table.fault(record, WHICH_SHIPS, ORDERS[WHICH_SHIPS].fault(who, error), error.fix)
    raise_any(table.problems if table else ())
    return Orders(name, [row for row in rows if row.cells], file)


def orders_from_bytes(data: bytes, file: str, fleet: Fleet) -> Orders:
    """The orders in a file that should have some."""
    try:
        book = open_book(data, text_is="Orders")
        if (sheet := find_orders(book.sheets, fleet)) is None:
            fix = f'Name the sheet Orders, and head its first column "{WHICH_SHIPS}".'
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


def add_orders_sheet(
    book: NewBook, classes: Sequence[str], rows: Sequence[Mapping[str, str]] = (), class_list: Area | None = None
) -> NewSheet:
    """Add an Orders sheet with these rows, or with an empty one for the whole fleet."""
    sheet = book.add_sheet("Orders")
    for column, label in enumerate(ORDERS.by_label, 1):
        sheet.put(1, column, label)
        for row, cells in enumerate(rows or [{WHICH_SHIPS: whole_fleet(classes)}], 2):
            cell = cells.get(label)
            sheet.put(row, column, int(cell) if cell and label == IN_LINE_AT_ONCE else cell)
    dress_orders(sheet, classes, class_list)
    return sheet


def dress_orders(sheet: NewSheet, classes: Sequence[str], class_list: Area | None = None) -> None:
    """Give each column that is headed in the first row its help and its drop-down list.

    `class_list` is some formulas that list the classes as they are typed.
    """
    last = max(sheet.last_row, _RULED_ROWS)
    for column in range(1, sheet.last_column + 1):
        if (field := ORDERS.find(sheet.value(1, column))) is None:
            continue
        for row in range(1, last + 1):
            sheet.restyle(row, column, writer.HEADER if row == 1 else writer.ENTRY)
        choices = (whole_fleet(classes), *classes) if field.label == WHICH_SHIPS else field.choices
        if field.label == WHICH_SHIPS and class_list:
            rule: dict[str, Any] | None = {"validate": "list", "source": class_list}
        else:
            rule = sheet.book.drop_down(choices) if choices else None
        # Hulls, targets and turns may be named in more ways than a list can hold.
        refusal = "Choose from the list." if choices and field.label not in (WHICH_SHIPS, TARGET, WHEN) else ""
        if_blank = {WHICH_SHIPS: "", WHEN: " Blank: always."}.get(field.label, " Blank: the captain decides.")
        guided = sheet.guide(field.label, f"{field.help}.{if_blank}", refusal, rule)
        guided.append((2, column, max(last, _GUIDED_ROWS), column))
        sheet.widths[column] = max(11, *(min(24, len(str(each))) + 3 for each in choices or [""]))
    sheet.heights[1], sheet.frozen = 32, (1, 1)
