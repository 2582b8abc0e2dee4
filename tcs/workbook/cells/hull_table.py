"""A sheet with a row for each mention of a hull, as the Damage and Hits sheets have."""

from collections.abc import Iterator

from tcs.ships.fleet import Fleet
from tcs.support.problems import MOST_PROBLEMS, Problem, Remedy, refuse
from tcs.workbook.cells.hulls import HullNames, Hulls
from tcs.workbook.cells.labels import Fields, is_note
from tcs.workbook.cells.numbers import BadValue
from tcs.workbook.cells.table import CELLS_TO_RECOGNISE, LabelRun, Record, Table, locate, read_table
from tcs.workbook.formats.sheets import Book, Sheet


def locate_hulls(sheet: Sheet, fields: Fields, hulls: HullNames) -> LabelRun | None:
    """Where the sheet's labels are, among its first cells. A class that is named like a label is not taken for one."""
    label_run = locate(sheet.read(CELLS_TO_RECOGNISE), fields, is_name=hulls.names_a_class)
    if (
        label_run and len(label_run.labels) == 1 and not label_run.across
    ):  # with one label known, take it for a header row
        return label_run._replace(across=True, label_place=label_run.key_line, key_line=label_run.label_place)
    return label_run


def hull_table(book: Book, sheet: Sheet, fields: Fields, fleet: Fleet) -> Table | None:
    """The sheet's table; None for a sheet with nothing on it."""
    if not sheet.read().cells:
        return None
    hulls = HullNames(fleet)
    label_run = locate_hulls(sheet, fields, hulls)
    if label_run is None:
        message = f'The {sheet.name} sheet has no column headed "{fields.key}".'
        raise refuse(message, "Add that heading.", remedy=Remedy.MAKE_A_DAMAGE_SHEET, cell=sheet.address(1, 1))

    def is_row(record: Record, table: Table) -> bool:
        """A row that begins like a note is one, unless it may be meant for a class that is named like a note."""
        if record.name is None or not is_note(record.name):
            return True
        return len(record.cells) > 1 and hulls.resembles_a_class(record.name)

    return read_table(book, sheet, fields, label_run, is_row)


def records_worth_reading(table: Table) -> Iterator[Record]:
    """The table's records, until it has as many faults as anyone would read."""
    for record in table.records:
        if len(table.problems) >= MOST_PROBLEMS:
            message = f"After {MOST_PROBLEMS} faults, the sheet was read no further."
            table.problems.append(Problem(message, "Mend those first.", record.origin.cell(table.fields.key)))
            return
        yield record


def named_hulls(record: Record, table: Table, hulls: HullNames) -> Hulls | None:
    """The hulls that a record names, or None once its fault has been put on the table."""
    key = table.fields.key
    if key not in record.cells:
        message = f"This {table.layout.place_word} has entries and names no hull."
        table.fault(record, key, message, 'Name it, as in "Cairn 7".')
        return None
    try:
        return hulls(table.fields[key].value(record.cells[key], table.context))
    except BadValue as error:
        table.fault(record, key, table.fields[key].fault(record.cells[key], error), error.fix)
        return None
