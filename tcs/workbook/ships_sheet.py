"""The Ships sheet becomes designs. So does the rulebook's worksheet, which has a sheet for each class."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.design import AUTO, MAY_BE_AUTO, WEAPON_LABELS, Design, attribute, flaws
from tcs.fleet.fleet import MOST_CLASSES
from tcs.fleet.weapon_tables import KINDS
from tcs.support.figures import clipped, listed
from tcs.support.problems import Problem, Remedy, did_you_mean, raise_any, refuse
from tcs.support.text import plain_characters
from tcs.workbook.cell_numbers import MONEY, BadValue, folded
from tcs.workbook.fleet_fields import SHIPS
from tcs.workbook.labelled_table import CELLS_TO_RECOGNISE, LabelRun, Record, Table, locate, read_table
from tcs.workbook.labels import is_note
from tcs.workbook.own_headings import (
    ARMOR,
    ARMOR_ADDED,
    HEADINGS,
    HULL_NAME,
    MOUNTS,
    TOTAL_ARMOR,
    armed,
    factors_in,
    in_fields,
    inferred_labels,
)
from tcs.workbook.rules_sheet import find_rules
from tcs.workbook.sheets import MOST_DESIGN_CELLS, Book, Cell, Sheet, SheetKind, Value, cell_text, choose_sheet

_SUMS = {"tons": r"d?tons?|tonnage|t|space", "mcr": r"mcr|(cost|price)( ?\(?mcr\)?)?", "ep": r"eps?|energy( points)?"}
_IN_TONS = ("Tons", "Fuel", "Drop tanks", "Magazine", "Cargo", "Capacitors", "Other tons")  # the tons are the choice
_FOLLOW_FROM_THE_RULES = ("Bridge", "Staterooms", "Couches", "Low berths", "Crew", "Claimed cost")

_REQUIRED = [field.label for field in SHIPS if field.required]
# What stands for an auto until it is solved. The hull is a small craft, which keeps its Bridge.
_STAND_INS = {"Count": 1, "Tons": 99, "Power plant": 1, "Drop tanks": 0, "Magazine": 0}
# The label of the part that a line of a worksheet pays for, where that is not the line's own.
_PRICED_UNDER = {"Configuration": "Tons", ARMOR: ARMOR_ADDED, TOTAL_ARMOR: ARMOR_ADDED, "Other cost": "Other tons"}


class Worksheet(NamedTuple):
    sheet: Sheet
    run: LabelRun
    top: int  # the row of the headings
    sums: dict[str, int]  # the columns of the player's own figures


def _worksheet(sheet: Sheet) -> Worksheet | None:
    cells = sheet.read(CELLS_TO_RECOGNISE).cells
    if len(cells) >= CELLS_TO_RECOGNISE or sheet.is_own:
        return None
    texts = {folded(value) for value in cells.values() if isinstance(value, str)}
    if sum(any(map(re.compile(pattern).fullmatch, texts)) for pattern in _SUMS.values()) < 2:
        return None  # most sheets are known by this, which is quicker than finding their labels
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


_PRICED_UNDER |= {label: f"{KINDS[mount.kind]} mount" for label, mount in MOUNTS.items()}


_PRICED_UNDER |= {label: f"{weapon} mount" for label, (weapon, _) in WEAPON_LABELS.items()}
_SUMMARY_HEADING = re.compile(r"(units?|help|(grand |fleet )?totals?|sum):?")


def looks_like_ships(sheet: Sheet) -> bool:
    label_run = locate(sheet.read(CELLS_TO_RECOGNISE), HEADINGS)
    if label_run is None:
        return False
    # With very many classes the first cells hold only a few labels.
    cut_short = len(sheet.cells) >= CELLS_TO_RECOGNISE and not label_run.across
    return cut_short or (len(label_run.labels) >= 3 and len(label_run.labels.intersection(_REQUIRED)) >= 2)


def _has_classes(sheet: Sheet) -> bool:
    label_run = locate(sheet.read(CELLS_TO_RECOGNISE), HEADINGS)
    return label_run is not None and any(not _is_heading(cell_text(name)) for name in label_run.beside_key(sheet))


def read_ships(book: Book) -> Table:
    """The table of designs, on one sheet or on a sheet for each class."""
    pages = find_worksheets(book)
    return worksheets_table(book, pages) if pages else ships_table(book, _find_ships(book))


def players_sheets(book: Book) -> list[Sheet]:
    """All but the Rules sheet and those that tcs wrote for reading, whose labels would pass for a fleet's."""
    rules = find_rules(book)
    return [sheet for sheet in book.sheets if sheet is not rules and not sheet.is_own]


def _find_ships(book: Book) -> Sheet:
    """The sheet that holds the designs."""
    sheet = choose_sheet(players_sheets(book), SheetKind("Ships", looks_like_ships, _has_classes)).sheet
    if sheet is None:
        raise refuse(
            "No sheet holds a fleet.",
            f"Name its sheet Ships and give it the labels {listed(_REQUIRED)}.",
            remedy=Remedy.START_A_FLEET,
        )
    return sheet


def _is_heading(name: str) -> bool:
    """Whether a name heads a column of notes or totals. Noteworthy is a class."""
    is_longer_word = re.match(r"note(?!s?\b)", folded(name))
    return (is_note(name) and not is_longer_word) or bool(_SUMMARY_HEADING.fullmatch(folded(name)))


def _is_class(record: Record, table: Table) -> bool:
    """Whether a column is a class.

    A column with any design value is a class. One headed as notes or totals must look much more like one.
    """
    figures = [label for label in record.cells if not HEADINGS[label].free_text]
    required = [label for label in figures if HEADINGS[label].required]
    if record.name and _is_heading(record.name):
        return sum(table.reads(record, label) for label in required) >= 2
    return (len(required) == 3 and bool(record.name)) or any(table.reads(record, label) for label in figures)


def _count_names(sheet: Sheet) -> int:
    """How many classes a sheet names. It is read no further than the limit, so that too many are refused at once."""
    if (label_run := locate(sheet, HEADINGS)) is None:
        return 0
    count, counted_to = -1, 0  # the label is not a name
    while counted_to < len(sheet.cells):
        fresh = islice(sheet.cells.items(), counted_to, None)
        count += sum(
            not _is_heading(cell_text(value)) for at, value in fresh if at[label_run.across] == label_run.key_line
        )
        counted_to = len(sheet.cells)
        if label_run.across and count <= MOST_CLASSES and counted_to <= MOST_DESIGN_CELLS:
            sheet.read(counted_to + CELLS_TO_RECOGNISE)
    return count


def ships_table(book: Book, sheet: Sheet) -> Table:
    too_many = f"over the limit of {MOST_CLASSES:,} classes"
    if len(sheet.read(CELLS_TO_RECOGNISE).cells) >= CELLS_TO_RECOGNISE and _count_names(sheet) > MOST_CLASSES:
        raise refuse(f'Sheet "{sheet.name}" is {too_many}.', "Delete some.")
    if len(sheet.read(MOST_DESIGN_CELLS + 1).cells) > MOST_DESIGN_CELLS:
        message = f'Sheet "{sheet.name}" has more than {MOST_DESIGN_CELLS:,} filled cells, which is {too_many}.'
        raise refuse(message, "Keep only the fleet's classes on it.")
    label_run = locate(sheet, HEADINGS)
    if label_run is None:
        near = next((at for at, value in sheet.cells.items() if did_you_mean(cell_text(value), ["Class"])), None)
        raise refuse(
            'No cell says "Class", so the fleet cannot be found. The file may be damaged, or not be a fleet.',
            "Put the label Class in this cell, with the names of the classes beside it.",
            remedy=Remedy.START_A_FLEET,
            cell=sheet.address(*near or (1, 1)),
        )
    table = read_table(book, sheet, HEADINGS, label_run, _is_class)
    # A stored workbook that reads as it stands must go on reading in just that way.
    may_infer = not (book.is_settled and not table.problems) and not table.computed_lines
    if may_infer and (inferred := inferred_labels(sheet, label_run)):
        relabelled = replace(sheet, cells=sheet.cells | {at: each.guess for at, each in inferred.items()})
        table = read_table(book, relabelled, HEADINGS, locate(relabelled, HEADINGS) or label_run, _is_class)
        table.sheet, table.inferred, table.is_in_own_words = sheet, inferred, True
        said = (f'"{each.heading}" as {each.guess}' for each in inferred.values() if not is_note(each.guess))
        table.remark("read", said)
    if len(table.records) > MOST_CLASSES:
        message = f"The fleet has {len(table.records):,} classes, which is {too_many}."
        raise refuse(message, "Delete some.", cell=table.records[MOST_CLASSES].origin.cell("Class"))
    return table


def read_designs(table: Table) -> list[Design]:
    names: dict[str, Record] = {}
    for record in table.records:
        if record.name and (first := names.setdefault(record.name.casefold(), record)) is not record:
            if HULL_NAME in table.layout.lines:
                continue
            message = f"The class in {first.origin.cell('Class')} has the same name."
            table.fault(record, "Class", message, "Rename one, or delete one and add up their counts.")
    table.context = replace(table.context, class_names={key: record.name or "" for key, record in names.items()})
    designs = [design for record in table.records if (design := _design(record, table))]
    designs = _sisters_as_classes(designs, table) if HULL_NAME in table.layout.lines else designs
    raise_any(table.problems)
    commented = (f'"{design.name}"' for design in designs if design.name.startswith("#") and design.count)
    table.remark("read as a class, since only a Count of 0 parks one,", commented)
    return designs


def _sisters_as_classes(designs: Sequence[Design], table: Table) -> list[Design]:
    """One design for all the rows that name the same class."""
    classes: dict[str, Design] = {}
    for design in designs:
        if (
            first := classes.setdefault(name := plain_characters(design.name).casefold().rstrip("."), design)
        ) is design:
            continue
        own = (label for label in SHIPS.by_label if label not in ("Class", "Count") and not label.startswith("Claimed"))
        for label in (
            label for label in own if design.value(label) != first.value(label) or label in design.auto | first.auto
        ):
            message = f"The hulls of a class are alike, so this must be the same figure as in {first.cell(label)}."
            table.problems.append(
                Problem(message, "Make it so, or give it a class of its own.", design.cell(label), design.name)
            )
        assert first.origin is not None
        # No cure can be offered for one row alone.
        layout = first.origin.layout
        stand_ins = dict.fromkeys(SHIPS.by_label, layout.lines["Class"]) | {**layout.lines, **layout.stand_ins}
        origin = replace(first.origin, layout=replace(layout, stand_ins=stand_ins))
        classes[name] = replace(first, count=first.count + design.count, origin=origin)
    return list(classes.values())


def _design(record: Record, table: Table) -> Design | None:
    before = len(table.problems)
    found = table.values(record)
    record = record._replace(origin=in_fields(found, record, table))
    unread = {problem.cell for problem in table.problems[before:]}
    place = table.layout.place_word
    for label in _REQUIRED:
        if label not in found and (label not in record.cells or record.origin.cell(label) not in unread):
            fix = (
                "Fill it in"
                if label in record.origin.layout.lines
                else f"Add a {table.layout.line_word} labelled {label}"
            )
            fix += f". If this {place} is not a class, head it Notes." if len(found) < 4 else "."
            table.fault(record, label, f"The class has no {'name' if label == 'Class' else label}.", fix)
    if "Count" in record.cells and "Count" not in found and record.origin.cell("Count") not in unread:
        table.fault(record, "Count", "A dash for Count could mean none, or the usual one.", "Type 0 or 1.")
    if len(table.problems) > before:
        return None
    auto = frozenset(label for label in MAY_BE_AUTO if found.get(label) == AUTO)
    found |= {label: _STAND_INS[label] for label in auto}
    factors = factors_in(found, record, table)
    if found.get("Mixed turret"):
        found.setdefault("Mixed turret count", 1)
    for flaw in flaws(found.get):
        table.fault(record, *flaw)
    if len(table.problems) > before:
        return None
    _settle_labels(found, record, table)
    choices = {attribute(label): value for label, value in found.items() if label not in WEAPON_LABELS}
    weapons = {label: value for label, value in found.items() if label in WEAPON_LABELS}
    prices = table.claimed_parts.get(record.origin.cell("Class"), {})
    claims = tuple((_PRICED_UNDER.get(label, label), price) for label, price in prices.items())
    design = Design(**choices, claimed_parts=claims, auto=auto, origin=record.origin).edited(weapons)
    return armed(design, factors, record, table) if factors else design


def _settle_labels(found: dict[str, Any], record: Record, table: Table) -> None:
    """Cells that change no figure."""
    if found["Tons"] >= ship_tables.SMALL_CRAFT_UNDER:
        found.pop("Bridge", None)
    code = folded(found.get("Type", "XX")).upper().replace(" ", "")
    if not re.fullmatch("[A-Z0-9]{1,3}", code):
        cell, typed = record.origin.cell("Type"), clipped(found["Type"])
        table.notes.append(f'{cell}: Type "{typed}" is not two or three letters, so the USP shows XX.')
        code = "XX"
    found["Type"] = code.ljust(2, "X")
