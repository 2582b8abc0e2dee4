"""What the side games' sheets share: finding a table with a row for each thing, and writing one."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from tcs.support.problems import InputError, refuse
from tcs.workbook import writer
from tcs.workbook.labelled_table import CELLS_TO_RECOGNISE, Record, Table, locate, read_table
from tcs.workbook.labels import Fields
from tcs.workbook.sheets import Book, Sheet, SheetKind, Value, choose_sheet, is_nearly_called, title

MOST_ROWS, _MOST_CELLS = 1_500, 30_000  # room for a whole sector
_GUIDED_ROWS, _SPARE_ROWS = 100, 4


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Any InputError names this file."""
    try:
        yield
    except InputError as error:
        raise error.in_file(file) from None


def find_table(book: Book, name: str, fields: Fields, others: Sequence[str] = ()) -> Table | None:
    """The table on the sheet with this name, or with its labels. The sheets named in `others` are not it."""

    def has_labels(sheet: Sheet) -> bool:
        run = locate(sheet.read(CELLS_TO_RECOGNISE), fields)
        return is_nearly_called(sheet, name) or (
            run is not None
            and len(run.labels) > 1
            and all(each.label in run.labels for each in fields if each.required)
        )

    among = [sheet for sheet in book.sheets if sheet not in map(book.named, others) and not sheet.is_own]
    sheet, rivals = choose_sheet(among, SheetKind(name, has_labels, lambda each: bool(each.read(1).cells)))
    if sheet is None:
        return None
    for rival in (rival for rival in rivals if not rival.hidden and locate(rival, fields)):
        message = f"The sheets {title(sheet)} and {title(rival)} both hold {name.lower()}, and only one can count."
        raise refuse(message, "Put them all on the first, and delete or hide the other.", cell=rival.address(1, 1))
    too_large = refuse(f'Sheet "{sheet.name}" is over the limit of {MOST_ROWS} rows.', "Delete some.")
    if len(sheet.read(_MOST_CELLS + 1).cells) > _MOST_CELLS:
        raise too_large
    if (run := locate(sheet, fields)) is None:
        raise refuse(f'No cell says "{fields.key}".', "Head the column of names with it.", cell=sheet.address(1, 1))
    table = read_table(
        book, sheet, fields, run, lambda record, _: len(record.cells) > 1 or not (record.name or "").startswith("#")
    )
    if len(table.records) > MOST_ROWS:
        raise too_large
    return table


def complete_rows(table: Table | None) -> Iterator[tuple[Record, dict[str, Any]]]:
    """Each record that reads and has all that is required, with its values. The rest become the table's problems."""
    for record in table.records if table else ():
        assert table is not None
        before, values = len(table.problems), table.values(record)
        for each in (each for each in table.fields if each.required and each.label not in values):
            if each.label not in record.cells or len(table.problems) == before:
                lack(table, record, each.label)
        if len(table.problems) == before:
            yield record, values


def lack(table: Table, record: Record, label: str, otherwise: str = "") -> None:
    """Note that a record needs a value that it has not."""
    fix = "Fill it in" if label in table.layout.lines else f"Add a {table.layout.line_word} labelled {label}"
    table.fault(record, label, f"It has no {label}.", f"{fix}{otherwise and ', or '}{otherwise}.")


def reading_notes(book: Book, tables: Sequence[Table]) -> list[str]:
    """Whatever was ignored, or read in a way that might not be expected."""
    unread = (sheet for sheet in book.sheets if all(sheet is not table.sheet for table in tables) and not sheet.is_own)
    ignored = [f"Ignored the sheet {title(sheet)}." for sheet in unread if sheet.read(1).cells]
    return [*book.notes, *(note for table in tables for note in table.notes), *ignored]


def add_table(book: writer.NewBook, name: str, fields: Fields, rows: Sequence[Mapping[str, Value]]) -> None:
    """Add a sheet of these rows, where each column has its help and its drop-down list."""
    sheet = book.add_sheet(name)
    for column, each in enumerate(fields, 1):
        sheet.put(1, column, each.label, writer.HEADER)
        style = writer.ENTRY.showing(writer.TEXT_FORMAT) if each.free_text else writer.ENTRY
        for row, cells in enumerate([*rows, *[{}] * _SPARE_ROWS], 2):
            sheet.put(row, column, cells.get(each.label), style)
        rule = book.drop_down(each.choices) if each.choices else None
        sheet.guide(each.label, f"{each.help}.", rule=rule).append((2, column, _GUIDED_ROWS, column))
        longest = max(len(str(cells.get(each.label, ""))) for cells in [*rows, {}])
        sheet.widths[column] = max(11, longest + 4)
    sheet.heights[1], sheet.frozen = 32, (1, 0)
