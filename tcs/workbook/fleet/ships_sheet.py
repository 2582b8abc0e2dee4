"""The Ships sheet becomes designs."""

import re
from dataclasses import replace
from itertools import islice
from typing import Any

from tcs.ships import tables
from tcs.ships.design import AUTO, MAY_BE_AUTO, WEAPON_LABELS, Design, attribute
from tcs.ships.fleet import MOST_CLASSES
from tcs.ships.validity import flaws
from tcs.ships.weapon_tables import KINDS
from tcs.support.figures import clipped, listed
from tcs.support.problems import Remedy, did_you_mean, raise_any, refuse
from tcs.workbook.cells.choosing import SheetKind, choose_sheet
from tcs.workbook.cells.labels import is_note
from tcs.workbook.cells.numbers import folded
from tcs.workbook.cells.table import CELLS_TO_RECOGNISE, Record, Table, locate, read_table
from tcs.workbook.fleet.fields import SHIPS
from tcs.workbook.fleet.headings import ARMOR, ARMOR_ADDED, HEADINGS, MOUNTS, TOTAL_ARMOR, in_fields
from tcs.workbook.fleet.worksheets import find_worksheets, worksheets_table
from tcs.workbook.formats.sheets import MOST_DESIGN_CELLS, Book, Sheet, cell_text
from tcs.workbook.rules_sheet import find_rules

_REQUIRED = [field.label for field in SHIPS if field.required]
# What stands for an auto until it is solved. The hull is a small craft, which keeps its Bridge.
_STAND_INS = {"Count": 1, "Tons": 99, "Power plant": 1, "Drop tanks": 0, "Magazine": 0}
# The label of the part that a line of a worksheet pays for, where that is not the line's own.
_PRICED_UNDER = {"Configuration": "Tons", ARMOR: ARMOR_ADDED, TOTAL_ARMOR: ARMOR_ADDED, "Other cost": "Other tons"}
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
    if len(table.records) > MOST_CLASSES:
        message = f"The fleet has {len(table.records):,} classes, which is {too_many}."
        raise refuse(message, "Delete some.", cell=table.records[MOST_CLASSES].origin.cell("Class"))
    return table


def read_designs(table: Table) -> list[Design]:
    names: dict[str, Record] = {}
    for record in table.records:
        if record.name and (first := names.setdefault(record.name.casefold(), record)) is not record:
            message = f"The class in {first.origin.cell('Class')} has the same name."
            table.fault(record, "Class", message, "Rename one, or delete one and add up their counts.")
    table.context = replace(table.context, class_names={key: record.name or "" for key, record in names.items()})
    designs = [design for record in table.records if (design := _design(record, table))]
    raise_any(table.problems)
    commented = (f'"{design.name}"' for design in designs if design.name.startswith("#") and design.count)
    table.remark("read as a class, since only a Count of 0 parks one,", commented)
    return designs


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
    return Design(**choices, claimed_parts=claims, auto=auto, origin=record.origin).edited(weapons)


def _settle_labels(found: dict[str, Any], record: Record, table: Table) -> None:
    """Cells that change no figure."""
    if found["Tons"] >= tables.SMALL_CRAFT_UNDER:
        found.pop("Bridge", None)
    code = folded(found.get("Type", "XX")).upper().replace(" ", "")
    if not re.fullmatch("[A-Z0-9]{1,3}", code):
        cell, typed = record.origin.cell("Type"), clipped(found["Type"])
        table.notes.append(f'{cell}: Type "{typed}" is not two or three letters, so the USP shows XX.')
        code = "XX"
    found["Type"] = code.ljust(2, "X")
