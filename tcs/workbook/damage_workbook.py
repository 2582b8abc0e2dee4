"""A copy of a fleet with Damage and Hits sheets to fill in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from tcs.damage.hull_damage import RATED, HullId
from tcs.fleet.design import System
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.support.figures import number, plain
from tcs.support.origin import column_letters
from tcs.workbook import scoring_sheet, writer
from tcs.workbook.cell_numbers import Context
from tcs.workbook.copies import EntryCopy, copy_entry, own_scenario_of
from tcs.workbook.damage_columns import Column, cells_of, columns, header, labels_in_order
from tcs.workbook.damage_sheet import BOX_FOR_YES, DAMAGE, STATUS_LETTERS, read_entries
from tcs.workbook.entry import Entry
from tcs.workbook.formula_language import LAST_COLUMN, Area, cell_at
from tcs.workbook.fought_fleet import battle_sheets
from tcs.workbook.hits_sheet import HITS
from tcs.workbook.hull_names import HullNames, hull_table
from tcs.workbook.labelled_table import Table
from tcs.workbook.labels import BUILT, as_note
from tcs.workbook.scoring_sheet import Sources, everything_on
from tcs.workbook.sheets import Value, cell_text
from tcs.workbook.writer import Box, NewBook, NewSheet

# Each with its width.
HITS_COLUMNS = {
    "Turn": 9,
    "Ship": 26,
    "Result": 26,
    "System": 18,
    "Times": 9,
    "Table": 12,
    "Crew killed": 12,
    "Position": 14,
}
_GUIDED_ROWS, _MOST_HULLS_LISTED = 10_000, 500
# In a cell of text, a spreadsheet leaves "3-7" and "12%" as they are typed.
_AS_TEXT = ("Turn", "Ship", "Spares", "Fuel lost %")

# In a larger fleet each class gets one row, which is copied for each hull that is hurt.
MOST_ROWS = 2_000
_SPARE_ROWS = 200
Entries = Mapping[HullId, Mapping[str, Value]]


def hulls_to_offer(fleet: Fleet) -> list[str]:
    """The choices of a drop-down list of hulls: in a large fleet, only the first of each class."""
    most = fleet.hulls if fleet.hulls <= _MOST_HULLS_LISTED else 1
    return [f"{ship.name} {number}" for ship in fleet.ships for number in range(1, min(ship.count, most) + 1)]


def add_hits_sheet(book: NewBook, fleet: Fleet, rows: Iterable[Mapping[str, Value]] = ()) -> NewSheet:
    """Add a Hits sheet. Its lists are offers: a range of hulls, or another spelling, may still be typed."""
    sheet, at = book.add_sheet("Hits"), {label: column for column, label in enumerate(HITS_COLUMNS, 1)}
    sheet.set_widths(HITS_COLUMNS.values())
    for label, column in at.items():
        sheet.put(1, column, label, writer.HEADER)
        choices = hulls_to_offer(fleet) if label == "Ship" else HITS[label].choices
        guided = sheet.guide(label, f"{HITS[label].help}.", rule=book.drop_down(choices) if choices else None)
        guided.append((2, column, _GUIDED_ROWS, column))
    sheet.text_columns = {column for label, column in at.items() if label in _AS_TEXT}
    text = writer.PLAIN.showing(writer.TEXT_FORMAT)
    for row, cells in enumerate(rows, 2):
        for label, value in cells.items():
            sheet.put(row, at[label], value, text if label in _AS_TEXT else None)
    sheet.frozen = (1, 0)
    return sheet


def damage_workbook(
    entry: Entry,
    entries: Entries | None = None,
    about: Mapping[str, Value | None] | None = None,
    *,
    scenario: Scenario | None = None,
    keep_log: bool = False,
    hits: Iterable[Mapping[str, Value]] = (),
    is_registered: bool = False,
) -> bytes:
    """The entry's own sheets, with new Damage and Hits sheets in place of any record of an earlier battle.

    With `keep_log` it is the same battle, and only the Damage sheet is replaced. `hits` are rows for a new Hits sheet.
    `scenario` is the one that is played, if that is not the workbook's own. A fleet that `is_registered` in an event
    cannot change, so it needs no formulas for its design.
    """
    entry = entry.under(scenario) if scenario else entry
    damage, logs = battle_sheets(entry)
    leave_out = damage[:1] if keep_log else [*damage, *logs]
    copy = copy_entry(
        entry,
        {"Ending": None, **(about or {})},
        leave_out,
        scenario=scenario,
        has_room=False,
        adds_up=not is_registered,
    )
    book, fleet, scenario = copy.book, entry.fleet, scenario or own_scenario_of(entry)
    rules = scenario if scoring_sheet.can_be_scored(fleet) else None
    sheet = book.opens_at = book.add_sheet("Damage", 0)
    labels = _put_hulls(sheet, fleet, entries or {}, scoring_sheet.FIRST_ENTRY_COLUMN if rules else 2)
    if keep_log and damage and (earlier := hull_table(entry.book, damage[0], DAMAGE, fleet)):
        _copy_notes(earlier, sheet, fleet)
    hit_logs = [copy.sheets[log] for log in logs if log in copy.sheets]
    if not hit_logs:
        hit_logs.append(add_hits_sheet(book, fleet, hits))
        book.sheets.remove(hit_logs[0])
        book.sheets.insert(1, hit_logs[0])
    if rules:
        sheets = [*(copy.sheets[each] for each in entry.ships.sheets), *filter(None, [copy.rules])]
        has_hits = any(row > 1 and cell.value is not None for log in hit_logs for (row, _), cell in log.cells.items())
        areas, layout = [*map(everything_on, sheets)], entry.ships.layout
        if not layout.across:  # a new class would be beyond the last column
            areas.append(Area(sheets[0], layout.lines["Class"], 1, layout.lines["Class"], LAST_COLUMN))
        cells = list(_design_and_rules(copy, sheets, entry))
        sources = Sources(cells, areas, [*map(everything_on, hit_logs)], has_hits, copy.about)
        scoring_sheet.add_scoring(book, sheet, labels, fleet, rules, sources)
    return book.to_bytes()


def _design_and_rules(copy: EntryCopy, sheets: Sequence[NewSheet], entry: Entry) -> Iterator[Area]:
    """The cells that the prices rest on: the classes' own, their labels, and the rules' values."""
    layout = entry.ships.layout
    places = {layout.label_place, *(record.origin.place for record in entry.ships.records)}
    for sheet in sheets:
        for at, cell in sheet.cells.items():
            is_read = (
                at[1] == 2
                if sheet is copy.rules
                else entry.ships.other_sheets or layout.line_and_place(*at)[1] in places
            )
            if is_read and cell.value is not None and not cell.formula:
                yield cell_at(sheet, *at)


def _copy_notes(earlier: Table, sheet: NewSheet, fleet: Fleet) -> None:
    """Put the player's own columns beside their hulls, and whatever else was not read in rows below."""
    layout, hulls = earlier.layout, HullNames(fleet)
    rows = {sheet.value(row, 1): row for row in range(1, sheet.last_row + 1)}
    records = {record.origin.place: record for record in earlier.records}
    read_lines, columns, strays = set(layout.lines.values()), dict[int, int](), dict[int, list[str]]()
    for at, value in sorted(earlier.sheet.cells.items()):
        line, place = layout.line_and_place(*at)
        heading = earlier.sheet.cells.get(layout.position(line, layout.label_place), "Notes")
        is_tcss_own = heading == BUILT or line in earlier.computed_lines or place == layout.label_place
        if is_tcss_own or (place in records and line in read_lines):
            continue
        if place not in records:
            strays.setdefault(place, []).append(cell_text(value))
            continue
        if line not in columns:
            columns[line] = sheet.last_column + 1
            sheet.put(1, columns[line], as_note(heading), writer.HEADER)
            sheet.widths[columns[line]] = 30
        ship, runs = hulls(records[place].name or "")
        for hull in chain(*runs):
            if row := rows.get(f"{ship.name} {hull}"):
                sheet.put(row, columns[line], value)
    for row, words in enumerate(strays.values(), sheet.last_row + 2):
        sheet.put(row, 1, f"# Note: {' '.join(words).removeprefix('# Note: ')}")


def _in_plain_spelling(fleet: Fleet, entries: Entries) -> Entries:
    """The entries as the formulas read them. A row that has a fault stays as it was typed, to be mended."""
    found = {}
    for hull, cells in entries.items():
        read, faults = read_entries(fleet.by_name[hull[0]], cells, Context())
        found[hull] = cells if faults else cells_of(fleet.by_name[hull[0]], read)
    return found


def _put_hulls(sheet: NewSheet, fleet: Fleet, entries: Entries, first_column: int) -> list[str]:
    """Write a row for each hull, and give the labels of the columns from `first_column` on."""
    by_class = {ship.name: {column.label: column for column in columns(ship)} for ship in fleet.ships}
    entries = _in_plain_spelling(fleet, entries)
    labels = labels_in_order(label for cells in (*by_class.values(), *entries.values()) for label in cells)
    at = {label: column for column, label in enumerate(labels, first_column)}
    longest_name = max(len(ship.name) for ship in fleet.ships)
    sheet.put(1, 1, "Ship", writer.CORNER)
    sheet.set_widths([min(max(12, longest_name + 6), 32), 26, 17])
    for label, column in at.items():
        sheet.put(1, column, header(label), writer.HEADER._replace(size=10))
        sheet.widths[column] = 14 if label == "Status" else 9

    guides: dict[tuple[str, Column | None], list[Box]] = {}
    top = 2
    for ship in fleet.ships:
        known, hulls = by_class[ship.name], range(1, ship.count + 1)
        listed = hulls if fleet.hulls <= MOST_ROWS else [n for n in hulls if n == 1 or (ship.name, n) in entries]
        for row, hull in enumerate(listed, top):
            sheet.put(row, 1, f"{ship.name} {hull}", writer.LABEL.showing(writer.TEXT_FORMAT))
            filled = entries.get((ship.name, hull), {})
            for label, column in at.items():
                style = writer.ENTRY if label in known or label in filled else writer.CLOSED
                sheet.put(
                    row, column, filled.get(label), style.showing(writer.TEXT_FORMAT) if label in _AS_TEXT else style
                )
        for label, column in at.items():
            if any(label in cells for cells in by_class.values()):
                if (key := (label, known.get(label))) not in guides:
                    guides[key] = _guide(sheet, *key, f"{column_letters(column)}{top}")
                guides[key].append((top, column, top + len(listed) - 1, column))
        top += len(listed)

    offer = sheet.book.drop_down(hulls_to_offer(fleet))
    sheet.guide("Ship", f"{DAMAGE['Ship'].help}.", rule=offer).append((2, 1, top + _SPARE_ROWS, 1))
    sheet.heights[1], sheet.frozen = 54, (1, first_column - 1)
    return labels


def _guide(sheet: NewSheet, label: str, column: Column | None, first_cell: str) -> list[Box]:
    """A column's help, which says what the class was built with, and its rule, which takes only what is possible."""
    if column is None:
        return sheet.guide(header(label), "", "This class has none.", writer.NOTHING)
    rule: dict[str, Any] | None = None
    error = f"Enter 0 to {number(column.most)}."
    if column.choices:
        as_printed = STATUS_LETTERS if label == "Status" else BOX_FOR_YES.get(label, "").split()
        rule, error = sheet.book.drop_down([*column.choices, *as_printed]), "Choose from the list."
    elif label == "Fuel lost %":
        percent = f'VALUE(SUBSTITUTE({first_cell},"%",""))'
        rule = {"validate": "custom", "value": f"=AND({percent}>=0,{percent}<=100)"}
    elif column.most:
        rule = writer.between(0, plain(column.most, 8), is_whole=label != System.POWER)
    built = f"{'Built with' if label in (*RATED, 'Spares') else 'Out of'} {column.built}. " if column.built else ""
    return sheet.guide(header(label), f"{built}{DAMAGE[label].help}. Blank is undamaged.", error if rule else "", rule)
