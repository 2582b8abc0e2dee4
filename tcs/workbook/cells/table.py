"""Finding a table of labelled records on a sheet, wherever it is and whichever way it runs."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.support.figures import clipped, listed
from tcs.support.origin import Layout, Origin, column_letters
from tcs.support.problems import Problem
from tcs.workbook.cells.labels import (
    Fields,
    is_help,
)
from tcs.workbook.cells.numbers import BadValue, Context, decimal_marks
from tcs.workbook.cells.other_lines import account_for_other_lines, is_numbering, quoted, refuse_other_units
from tcs.workbook.formats.sheets import Book, Sheet, Unusable, Value, cell_text

# The labels of any table come within its sheet's first cells, unless it is over the limits.
CELLS_TO_RECOGNISE = 5_000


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
    was_accepted: bool = False  # see Book
    records: list[Record] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    computed_lines: dict[int, str] = field(default_factory=dict)  # the labels of tcs's own formulas

    is_in_own_words: bool = False  # its headings or its layout are the player's own, and not the fields' labels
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
    table = Table(sheet, fields, layout, context, book.was_accepted)
    # What stands left of the labels is mostly headings or row numbers, so it comes last and must be complete.
    required = [known.label for known in fields if known.required]
    for place in sorted(places, key=lambda place: (place < label_run.label_place, place)):
        record = Record(Origin(layout, place, label_run.key), places[place])
        complete = place > label_run.label_place or all(table.reads(record, label) for label in required)
        if complete and is_record(record, table):
            table.records.append(record)
    table.records.sort(key=lambda record: record.origin.place)

    account_for_other_lines(table, lines, repeats)
    _account_for_other_places(table, lines, places)
    if not table.was_accepted:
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
