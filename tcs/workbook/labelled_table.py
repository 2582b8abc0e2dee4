"""Finding a table of labelled records on a sheet, wherever it is and whichever way it runs.

A filled row or column with no known label is passed over only if it cannot hold an entry. Any other is a problem.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.support.figures import clipped, listed
from tcs.support.origin import Layout, Origin, column_letters
from tcs.support.problems import HeadingQuestion, Problem
from tcs.workbook.cell_numbers import BadValue, Context, decimal_marks, folded
from tcs.workbook.labels import (
    A_NOTE,
    BUILT,
    MEASURES,
    OLD_ASIDES,
    PER_CENT,
    Fields,
    OtherLine,
    is_help,
    is_note,
    says_note,
    unit_in,
    unit_named,
)
from tcs.workbook.sheets import Book, Percent, Sheet, Unusable, Value, cell_text

Lines = Mapping[int, Mapping[int, Value]]  # a sheet's cells, by line and then by place

_LEAST_COMPUTED_LINES = 3  # by which a sheet is known for tcs's, even if its help has been deleted
_LEAST_SHOWN_LINES = 8  # the same for their words on the screen, a few of which a player might also choose
_NUMBERING_LABELS = ("", "no", "number", "n", "nr", "id", "item", "index", "line", "row", "ref", "serial")

# The labels of any table come within its sheet's first cells, unless it is over the limits.
CELLS_TO_RECOGNISE = 5_000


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
    layout, computed = table.layout, table.fields.computed
    labels = {cells.get(layout.label_place) for cells in lines.values()}
    has_help = any(aside in lines[line].values() for line in layout.lines.values() for aside in OLD_ASIDES)
    stored, shown = labels.intersection(computed), labels.intersection(computed.values())
    return has_help or len(stored) >= _LEAST_COMPUTED_LINES or len(shown) >= _LEAST_SHOWN_LINES


def _is_passed_over(table: "Table", line: int, other: OtherLine, *, is_settled: bool) -> bool:
    """Whether a filled line that is no field's is a note, a sum, a title or a numbering, and cannot be an entry."""
    fields, is_before_the_table = table.fields, line < min(table.layout.lines.values())
    is_marked = is_note(other.label) or fields.is_own_sum(other.label)
    if says_note(other.label) or (is_settled and (is_marked or is_before_the_table)):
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
    if meanings := table.fields.meanings_of(other):
        message = f"{quoted(other.label)} has more than one meaning."
        fix = f"Make it {listed(map(quoted, meanings), 'or')}. "
    fix += f'If the {word} is a note of your own, begin its label with "Note".'
    asked = HeadingQuestion(other.label, guess, meanings and (*meanings, A_NOTE))
    return Problem(message, fix, cell, asked=asked if table.fields.key == "Class" else None)


def account_for_other_lines(table: "Table", lines: Lines, repeats: Mapping[int, str], *, is_settled: bool) -> None:
    layout, ignored = table.layout, []
    used, places = set(layout.lines.values()), {record.origin.place for record in table.records}
    is_laid_out_by_tcs = _is_laid_out_by_tcs(table, lines)
    stored_labels = {each: label for label, shown in table.fields.computed.items() for each in (label, shown)}
    for line, cells in lines.items():
        if line in used:
            continue
        label, filled = cell_text(cells.get(layout.label_place, "")), sorted(places.intersection(cells))
        other = OtherLine(label, [cells[place] for place in filled], layout.across, layout.lines, is_laid_out_by_tcs)
        if (label in stored_labels and is_laid_out_by_tcs) or table.fields.is_a_result(label):
            table.computed_lines[line] = stored_labels.get(label, label)
        elif filled and line in repeats:
            message = f"{repeats[line]} is here and in {table.line_name(layout.lines[repeats[line]])}."
            fix = f'Keep one {layout.line_word} for it, or begin this label with "Note".'
            table.problems.append(Problem(message, fix, layout.cell(line, layout.label_place)))
        elif filled and not _is_passed_over(table, line, other, is_settled=is_settled):
            table.problems.append(_unknown_line(table, line, other, filled[0]))
        elif label != BUILT and (filled or not (label.startswith(("#", "Note: ")) or label in table.fields.headings)):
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
            asked = HeadingQuestion(heading, "", meanings) if table.fields.key == "Class" else None
            table.problems.append(Problem(message, fix, layout.cell(line, layout.label_place), asked=asked))
        for record in filled:
            if isinstance(cell := record.cells[label], Percent) and cell.stored and not field.takes(PER_CENT):
                message = f"{label} {quoted(cell)} is a percentage, but {label} takes {own_unit}."
                table.fault(record, label, message, f"Format the cell as a number, and type {own_unit}.")


class LabelRun(NamedTuple):
    """Where a table's key label is, and which way the labels run from it."""

    labels: frozenset[str]
    across: bool
    label_place: int
    key: str
    key_line: int

    def line_and_place(self, row: int, column: int) -> tuple[int, int]:
        return (column, row) if self.across else (row, column)

    def beside_key(self, sheet: Sheet) -> Iterator[Value]:
        """The values that follow the key label: the records' names."""
        for at, value in sheet.cells.items():
            line, place = self.line_and_place(*at)
            if line == self.key_line and place > self.label_place:
                yield value


def locate(
    sheet: Sheet, fields: Fields, *, any_key: bool = False, is_name: Callable[[Value], bool] | None = None
) -> LabelRun | None:
    """The row or column with the key label and the most other labels, among the cells read so far.

    A record may be named like a label. `is_name` knows the records' names, and those beside a key count for it too.
    """
    runs: dict[tuple[bool, int], dict[str, int]] = {}
    stand_ins: dict[tuple[bool, int], int] = {}
    for (row, column), value in sheet.cells.items():
        if not isinstance(value, str):
            continue
        if known := fields.find(value):
            runs.setdefault((False, column), {}).setdefault(known.label, row)
            runs.setdefault((True, row), {}).setdefault(known.label, column)
        elif fields.may_be_key(value):
            stand_ins[False, column] = row
            stand_ins.setdefault((True, row), column)
    label_runs = []
    for run, labels in runs.items():
        key = max(labels, key=labels.__getitem__) if any_key else fields.key
        if key_line := labels.get(key) or stand_ins.get(run):
            label_runs.append(LabelRun(frozenset({*labels, key}), *run, key, key_line))
    names: Counter[tuple[bool, int]] = Counter()
    lines_of_keys = {(label_run.across, label_run.key_line) for label_run in label_runs}
    for (row, column), value in sheet.cells.items() if is_name and len(label_runs) > 1 else ():
        for line in lines_of_keys.intersection([(True, column), (False, row)]):
            names[line] += bool(is_name and is_name(value))

    def evidence(label_run: LabelRun) -> tuple[int, bool, int]:
        return (
            len(label_run.labels) + names[label_run.across, label_run.key_line],
            not label_run.across,
            -label_run.label_place,
        )

    return max(label_runs, key=evidence, default=None)


class Record(NamedTuple):
    origin: Origin
    cells: dict[str, Value]  # by label

    @property
    def name(self) -> str | None:
        return cell_text(self.cells[self.origin.key]) if self.origin.key in self.cells else None


@dataclass(eq=False)
class Table:
    sheet: Sheet
    fields: Fields
    layout: Layout
    context: Context
    records: list[Record] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    computed_lines: dict[int, str] = field(default_factory=dict)  # the labels of tcs's own formulas

    is_in_own_words: bool = False  # its headings or its layout are the player's own, and not the fields' labels
    # The headings that were read as another label, which is each one's `guess`, by their rows and columns.
    inferred: dict[tuple[int, int], HeadingQuestion] = field(default_factory=dict)
    claimed_parts: dict[str, dict[str, Fraction]] = field(default_factory=dict)  # by a record's first cell, and label
    other_sheets: list[Sheet] = field(default_factory=list)  # where each record has a sheet of its own

    @property
    def sheets(self) -> list[Sheet]:
        return [self.sheet, *self.other_sheets]

    def fault(self, record: Record, label: str, message: str, fix: str) -> None:
        self.problems.append(Problem(message, fix, record.origin.cell(label), record.name))

    def values(self, record: Record) -> dict[str, Any]:
        """What the record's cells say, by label. A cell that cannot be read becomes a problem."""
        found = {}
        for label, cell in record.cells.items():
            try:
                if (value := self.fields[label].value(cell, self.context)) is not None:
                    found[label] = value
            except BadValue as error:
                self.fault(record, label, self.fields[label].fault(cell, error), error.fix)
        return found

    def reads(self, record: Record, label: str) -> bool:
        """Whether the record has a value there. A formula counts as one, whatever is wrong with it."""
        cell = record.cells.get(label)
        try:
            return cell is not None and (
                isinstance(cell, Unusable) or self.fields[label].value(cell, self.context) is not None
            )
        except BadValue:
            return False

    def line_name(self, line: int) -> str:
        return f"column {column_letters(line)}" if self.layout.across else f"row {line}"

    def place_name(self, place: int) -> str:
        return f"row {place}" if self.layout.across else f"column {column_letters(place)}"

    def remark(self, what: str, items: Iterable[str]) -> None:
        if found := list(items):
            more = [f"{len(found) - 12:,} more"] if len(found) > 12 else []
            self.notes.append(f"{self.sheet.name}: {what} {listed(found[:12] + more)}.")


def read_table(
    book: Book, sheet: Sheet, fields: Fields, label_run: LabelRun, is_record: Callable[[Record, Table], bool]
) -> Table:
    """Every filled cell of the sheet ends up in a record, a problem or a note."""
    lines: dict[int, dict[int, Value]] = {}
    buried = _buried_cells(sheet)
    for (row, column), value in sheet.cells.items():
        line, place = label_run.line_and_place(row, column)
        if (row, column) not in buried or (line, place) == (label_run.key_line, label_run.label_place):
            lines.setdefault(line, {})[place] = value
    lines = dict(sorted(lines.items()))
    labelled, repeats = _labelled_lines(lines, fields, label_run)
    layout = Layout(sheet.name, label_run.across, label_run.label_place, labelled, max(lines))

    places: dict[int, dict[str, Value]] = {}
    for label, line in labelled.items():
        for place, value in lines[line].items():
            if place > label_run.label_place or (place < label_run.label_place and not label_run.across):
                places.setdefault(place, {})[label] = value
    figures = (v for cells in places.values() for label, v in cells.items() if not fields[label].free_text)
    context = Context(decimal_marks(figures), book.separator == ";", book.blind)
    table = Table(sheet, fields, layout, context)
    # What stands left of the labels is mostly headings or row numbers, so it comes last and must be complete.
    required = [known.label for known in fields if known.required]
    for place in sorted(places, key=lambda place: (place < label_run.label_place, place)):
        record = Record(Origin(layout, place, label_run.key), places[place])
        complete = place > label_run.label_place or all(table.reads(record, label) for label in required)
        if complete and is_record(record, table):
            table.records.append(record)
    table.records.sort(key=lambda record: record.origin.place)

    account_for_other_lines(table, lines, repeats, is_settled=book.is_settled)
    _account_for_other_places(table, lines, places)
    if not book.is_settled:
        refuse_other_units(table, lines)
    _share_merged_cells(table)
    table.remark("ignored what lies under a merged cell at", (cell_and_value(sheet, at) for at in sorted(buried)))
    _point_out_hidden(table)
    _point_out_disguises(table)
    return table


def _buried_cells(sheet: Sheet) -> set[tuple[int, int]]:
    """The cells whose values nobody can see, because a merged cell shows another over them."""
    buried = set()
    in_order = sorted(sheet.cells) if sheet.merged else []
    for top, left, bottom, right in sheet.merged:
        for at in in_order[bisect_right(in_order, (top, left)) : bisect_right(in_order, (bottom, right))]:
            if left <= at[1] <= right and sheet.cells[at] != sheet.cells.get((top, left)):
                buried.add(at)
    return buried


def cell_and_value(sheet: Sheet, at: tuple[int, int]) -> str:
    return f"{column_letters(at[1])}{at[0]} ({quoted(sheet.cells[at])})"


def _labelled_lines(
    lines: Mapping[int, Mapping[int, Value]], fields: Fields, label_run: LabelRun
) -> tuple[dict[str, int], dict[int, str]]:
    """Each label's line, and the lines that repeat a label. A bare heading may share a label's name."""
    labelled, repeats = {label_run.key: label_run.key_line}, {}
    for line, cells in lines.items():
        if line < label_run.key_line and is_numbering(cells, label_run.label_place):
            continue
        if line != label_run.key_line and (known := fields.find(cells.get(label_run.label_place))):
            first = labelled.setdefault(known.label, line)
            if first != line and max(lines[first]) <= label_run.label_place:
                labelled[known.label] = line
            elif first != line:
                repeats[line] = known.label
    return labelled, repeats


def _account_for_other_places(
    table: Table, lines: Mapping[int, Mapping[int, Value]], places: Mapping[int, Mapping[str, Value]]
) -> None:
    layout = table.layout
    accounted = {layout.label_place, *(record.origin.place for record in table.records)}
    accounted |= {place for place, cells in places.items() if is_help(cells.values())}
    first_cells: dict[int, Value] = {}
    for line in sorted(layout.lines.values()):
        for place in lines[line].keys() - accounted:
            first_cells.setdefault(place, lines[line][place])
    table.remark("ignored", (f"{table.place_name(p)} ({quoted(value)})" for p, value in sorted(first_cells.items())))


def _share_merged_cells(table: Table) -> None:
    """A merged cell's value stands for each cell that it covers, except where that would multiply a count."""
    layout, shared = table.layout, []
    by_place = {record.origin.place: record for record in table.records}
    last = max(by_place, default=0)
    for top, left, bottom, right in table.sheet.merged:
        rows, columns = range(top, bottom + 1), range(left, right + 1)
        lines, places = (columns, rows) if layout.across else (rows, columns)
        value = table.sheet.cells.get((top, left))
        if value is None or layout.label_place in places or lines[0] not in layout.lines.values():
            continue
        labels = [label for label, line in layout.lines.items() if line in lines]
        records = [by_place[place] for place in places[: last - places[0] + 1] if place in by_place]
        covered = [(record, label) for record in records for label in labels]
        if len(covered) < 2 and all(label in record.cells for record, label in covered):
            continue
        cell = table.sheet.address(top, left)
        if counts := [label for label in labels if table.fields[label].never_shared]:
            message = f"{counts[0]} {quoted(value)} is in a merged cell, so it could be for each or for all."
            table.problems.append(Problem(message, "Unmerge it and give each its own.", cell))
        else:
            for record, label in covered:
                record.cells[label] = value
            shared.append(cell.rpartition("!")[2])
    table.remark("read as applying to all that they cover, the merged cells at", shared)


def _point_out_hidden(table: Table) -> None:
    sheet, layout = table.sheet, table.layout
    hidden_lines = sheet.hidden_columns if layout.across else sheet.hidden_rows
    hidden_places = sheet.hidden_rows if layout.across else sheet.hidden_columns
    filled = Counter(label for record in table.records for label in record.cells)
    found = [
        f"{table.line_name(line)} ({label})"
        for label, line in layout.lines.items()
        if filled[label] and any(line in run for run in hidden_lines)
    ]
    last = max((record.origin.place for record in table.records), default=0)
    hidden = {place for run in hidden_places for place in range(run.start, min(run.stop, last + 1))}
    found += [
        f"{table.place_name(r.origin.place)} ({clipped(r.name or '')})"
        for r in table.records
        if r.origin.place in hidden
    ]
    table.remark("read although hidden,", (["the whole sheet"] if sheet.hidden else []) + found)


def _point_out_disguises(table: Table) -> None:
    """Note each cell that was read as one thing and shows another."""
    sheet, layout = table.sheet, table.layout
    read = (
        layout.position(layout.lines[label], record.origin.place) for record in table.records for label in record.cells
    )
    found = (
        f"{cell_and_value(sheet, at)} shown as {quoted(sheet.disguises[at]) if sheet.disguises[at] else 'blank'}"
        for at in (read if sheet.disguises else ())
        if at in sheet.disguises and at in sheet.cells
    )
    table.remark("read the stored value, which its format does not show, of", found)
