"""The rows or columns of a table that cannot be read as they stand: an unknown label, or another field's unit.

Each is either passed over, because it cannot hold an entry, or becomes a problem. None is dropped on a guess.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from tcs.support.figures import clipped
from tcs.support.problems import Asked, Problem
from tcs.workbook.cells.labels import (
    A_NOTE,
    BUILT,
    HELP,
    MEASURES,
    PER_CENT,
    UNIT,
    OtherLine,
    is_note,
    says_note,
    unit_in,
    unit_named,
)
from tcs.workbook.cells.numbers import folded
from tcs.workbook.formats.sheets import Percent, Value, cell_text

if TYPE_CHECKING:
    from tcs.workbook.cells.table import Table

Lines = Mapping[int, Mapping[int, Value]]  # a sheet's cells, by line and then by place

_LEAST_COMPUTED_LINES = 3  # by which a sheet is known for tcs's, even if its help has been deleted
_NUMBERING_LABELS = ("", "no", "number", "n", "nr", "id", "item", "index", "line", "row", "ref", "serial")


def quoted(value: Value) -> str:
    return f'"{clipped(cell_text(value), 40)}"'


def is_numbering(cells: Mapping[int, Value], label_place: int) -> bool:
    """Whether a line is `No.` over 1, 2, 3..., which numbers the records and is not their Count."""
    label, *figures = (
        (cell_text(cells[place]) for place in sorted(cells) if place >= label_place) if label_place in cells else ("",)
    )
    return label.casefold().rstrip(".:") in ("no", "number") and _runs_from_1(figures)


def _is_laid_out_by_tcs(table: "Table", lines: Lines) -> bool:
    """Whether the sheet has tcs's help or its formulas. On any other, a label such as "# Crew" is the player's own."""
    layout = table.layout
    computed = sum(cells.get(layout.label_place) in table.fields.computed for cells in lines.values())
    has_help = any(HELP in lines[line].values() or UNIT in lines[line].values() for line in layout.lines.values())
    return has_help or computed >= _LEAST_COMPUTED_LINES


def _is_passed_over(table: "Table", line: int, other: OtherLine) -> bool:
    """Whether a filled line that is no field's is a note, a sum, a title or a numbering, and cannot be an entry."""
    fields, is_before_the_table = table.fields, line < min(table.layout.lines.values())
    is_marked = is_note(other.label) or fields.is_own_sum(other.label)
    if says_note(other.label) or (table.was_accepted and (is_marked or is_before_the_table)):
        return True
    is_before_the_names = line < table.layout.lines[fields.key]
    if is_before_the_names and folded(other.words).rstrip(".:") in _NUMBERING_LABELS and _runs_from_1(other.cells):
        return True
    is_a_title = is_before_the_table and not (other.label and fields.guess(other.label))
    return (is_marked or is_a_title) and not fields.could_matter(other)


def _runs_from_1(cells: Sequence[Value]) -> bool:
    return [cell_text(cell).rstrip(".") for cell in cells] == [str(number) for number in range(1, len(cells) + 1)]


def _unknown_line(table: "Table", line: int, other: OtherLine, first_place: int) -> Problem:
    layout, word = table.layout, table.layout.line_word
    cell = layout.cell(line, layout.label_place)
    if not other.label:
        message = f"{quoted(other.cells[0])} is in a {word} that has no label."
        fix = f'Put its label in {cell}, or "Note" if the {word} is a note of your own.'
        return Problem(message, fix, layout.cell(line, first_place))
    guess = table.fields.meaning_of(other)
    message = f"{quoted(other.label)} is not a label that tcs knows."
    if is_note(other.label) or table.fields.is_own_sum(other.label):
        message += f" It cannot be passed over, since {quoted(other.cells[0])} could change the result."
    fix = f'Did you mean "{guess}"? ' if guess else "Give it one of the labels of a blank workbook. "
    fix += f'If the {word} is a note of your own, begin its label with "Note".'
    return Problem(message, fix, cell, asked=Asked(other.label, guess) if table.fields.key == "Class" else None)


def account_for_other_lines(table: "Table", lines: Lines, repeats: Mapping[int, str]) -> None:
    layout, ignored = table.layout, []
    used, places = set(layout.lines.values()), {record.origin.place for record in table.records}
    is_laid_out_by_tcs = _is_laid_out_by_tcs(table, lines)
    for line, cells in lines.items():
        if line in used:
            continue
        label, filled = cell_text(cells.get(layout.label_place, "")), sorted(places.intersection(cells))
        other = OtherLine(label, [cells[place] for place in filled], layout.across, layout.lines, is_laid_out_by_tcs)
        if label in table.fields.computed and is_laid_out_by_tcs:
            table.computed_lines[line] = label
        elif filled and line in repeats:
            message = f"{repeats[line]} is here and in {table.line_name(layout.lines[repeats[line]])}."
            fix = f'Keep one {layout.line_word} for it, or begin this label with "Note".'
            table.problems.append(Problem(message, fix, layout.cell(line, layout.label_place)))
        elif filled and not _is_passed_over(table, line, other):
            table.problems.append(_unknown_line(table, line, other, filled[0]))
        elif label != BUILT and (filled or not label.startswith("#")):
            ignored.append(f"{table.line_name(line)} ({quoted(label or next(iter(cells.values())))})")
    table.remark("ignored", ignored)


def refuse_other_units(table: "Table", lines: Lines) -> None:
    """Refuse figures in a unit that is not their field's: by their label, by a cell beside it, or by their format."""
    layout, places = table.layout, {record.origin.place for record in table.records}
    for label, line in layout.lines.items():
        field, cells = table.fields[label], lines[line]
        filled = [record for record in table.records if label in record.cells]
        if field.free_text or not filled:
            continue
        heading, own_unit = cell_text(cells[layout.label_place]), field.unit_in_words
        beside = (unit_named(folded(cell)) for place, cell in cells.items() if place not in places)
        units = [unit_in(heading), *(unit for unit in beside if unit in MEASURES)]
        if unit := next((unit for unit in units if unit and not field.takes(unit)), ""):
            message = f"{quoted(heading)} is given as {unit}, but {label} takes {own_unit}."
            fix = f'Type {own_unit} instead, and take out the unit. If it is your own sum, begin its label with "Note".'
            meanings = (*(each.label for each in table.fields if each.measure == unit), A_NOTE)
            asked = Asked(heading, "", meanings) if table.fields.key == "Class" else None
            table.problems.append(Problem(message, fix, layout.cell(line, layout.label_place), asked=asked))
        for record in filled if not field.takes(PER_CENT) else ():
            if isinstance(cell := record.cells[label], Percent) and cell.stored:
                message = f"{label} {quoted(cell)} is a percentage, but {label} takes {own_unit}."
                table.fault(record, label, message, f"Format the cell as a number, and type {own_unit}.")
