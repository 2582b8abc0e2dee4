"""Putting the design's formulas into a workbook: the Working sheet, and the rows of Ships that show its results.

Each finds the other's cells by label and by column number, and never by address. So a player may copy, insert, move
and delete columns and rows, and no formula is left pointing at the wrong class.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from tcs.support.origin import Layout, column_letters
from tcs.workbook import rules_sheet, writer
from tcs.workbook.fleet_fields import FAULTS, FLEET_FIGURES, LIVE_LABELS, PRICE, SHIPS
from tcs.workbook.formula_language import (
    LAST_COLUMN,
    OWN,
    UNKNOWN,
    Area,
    FormulaRow,
    Scope,
    as_text,
    cell_at,
    first_of,
    of_fleet,
)
from tcs.workbook.input_formulas import RESTRICTIONS, RULES, lookups, reading, short_name, typed
from tcs.workbook.labelled_table import Table
from tcs.workbook.orders import whole_fleet
from tcs.workbook.rule_formulas import class_rules
from tcs.workbook.sheets import WORKING
from tcs.workbook.sum_formulas import sums
from tcs.workbook.summary_sheet import FAULT_COUNT, add_summary, fleet_lines, shown
from tcs.workbook.writer import NewBook, NewSheet

MOST_CLASSES = 100  # a larger fleet's workbook has no formulas
_FIRST = 3  # Working's first column of classes, after the captions and the fleet's own figures
_TOP = 3  # its first line, after the title and the names
_LAST_FROZEN, _LAST_COLUMN = 5, 200
_LAST_ROW = 500  # of any other sheet, as far as labels are looked for
_FIGURES = '#,##0.000;-#,##0.000;"-";@'
_POSTS = ("command", "engineers", "gunnery", "flight", "service", "medical", "needed")
_NUMBER_FORMATS = {
    PRICE: '"MCr"#,##0.0##" each"',
    "# Tons left": '#,##0.0#" t"',
    "# Energy left": '#,##0.0#" EP"',
    "# Fleet cost": '"MCr"#,##0.0##',
    "# Tow left": '#,##0" t"',
}
# A duplicate of a sheet would go on showing the original's figures. So the original has a random number, of which the
# sheet of working keeps a copy, and the formulas on a sheet whose own number differs know that it is a duplicate.
IS_A_DUPLICATE = "IFERROR(own_mark != original_mark, False)"
DUPLICATE = "only the original sheet adds up"


class Ships(NamedTuple):
    """Where things are on a Ships sheet that has a column for each class."""

    sheet: NewSheet
    label_column: int
    rows: Mapping[str, int]  # by label
    band: int  # the first row of formulas
    columns: list[int]  # those of the classes, and then the empty ones

    @property
    def width(self) -> int:
        return self.columns[-1] - self.label_column

    @property
    def live_rows(self) -> dict[str, int]:
        return {label: row for row, label in enumerate(LIVE_LABELS, self.band)}

    @property
    def has_help(self) -> bool:
        """Whether there is a column between the labels and the classes, for the whole fleet's figures."""
        return self.columns[0] > self.label_column + 1

    @property
    def mark(self) -> tuple[int, int]:
        """The row and column of its random number, which is a cell that shows nothing else."""
        if self.has_help:
            return self.live_rows["# USP"], self.label_column + 1
        return self.live_rows[FLEET_FIGURES[-1]], self.label_column + 2


class Labelled(NamedTuple):
    """A sheet of labels with a value beside each."""

    sheet: NewSheet
    layout: Layout
    place: int  # of the values

    def lines(self, name: str) -> dict[str, Area]:
        """Its labels and its values, as NAME_labels and NAME_values."""
        last = _LAST_COLUMN if self.layout.across else _LAST_ROW
        return {
            f"{name}_{part}": Area(self.sheet, *self.layout.position(1, place), *self.layout.position(last, place))
            for part, place in (("labels", self.layout.label_place), ("values", self.place))
        }

    def text_beside(self, name: str, label: str) -> str:
        """The formula for the text beside a label, wherever that is, and however this sheet spells it."""
        if line := self.layout.lines.get(label):
            label = as_text(self.sheet.value(*self.layout.position(line, self.layout.label_place)))
        return f'IFERROR(TRIM({_beside(name, label)} & ""), "")'


@cache
def _common_lines() -> list[FormulaRow]:
    """Every line that does not read another sheet."""
    return [*lookups(), *reading(), *sums(), *class_rules(), *fleet_lines()]


def _areas_of_ships(ships: Ships) -> dict[str, Area]:
    """The rows of formulas are left out of what is read, or every formula would rest on itself."""
    sheet, column, key_row = ships.sheet, ships.label_column, ships.rows["Class"]
    is_band_on_top = ships.band < max(ships.rows.values())
    top, bottom = (ships.band + len(LIVE_LABELS), _LAST_ROW) if is_band_on_top else (key_row + 1, ships.band - 1)
    return {
        "ships_names": Area(sheet, key_row, 1, key_row, LAST_COLUMN),
        "ships_cells": Area(sheet, top, 1, bottom, LAST_COLUMN),
        "ships_labels": Area(sheet, top, column, bottom, column),
        "all_labels": Area(sheet, 1, column, 2 * _LAST_ROW, column),
    }


def _from_ships(ships: Ships) -> Iterator[FormulaRow]:
    """The lines that copy each class's cells, and the guards on them."""
    sheet, labels = ships.sheet, [label for label in SHIPS.by_label if label != "Class"]
    yield FormulaRow("place", f"COLUMN() - {_FIRST - 1}")
    # Google Sheets has no columns past the last that is used, and so fewer once one is deleted.
    column = f"place + {ships.label_column}"
    yield FormulaRow("column", f"IF({column} <= COLUMNS(ALL(ships_names)), {column}, 0)")
    yield FormulaRow("typed_name", 'IF(column == 0, "", IFERROR(ships_names[column] & "", "?"))')
    for label in labels:
        spelling = as_text(sheet.value(ships.rows[label], ships.label_column)) if label in ships.rows else label
        yield of_fleet(f"row_of_{typed(label)}", f'IFERROR(MATCH({spelling!r}, ALL(ships_labels), 0), "")')
    for label in labels:
        cell = f"INDEX(ALL(ships_cells), row_of_{typed(label)}, column)"
        is_missing = f'OR(row_of_{typed(label)} == "", column == 0)'
        yield FormulaRow(typed(label), f'IF({is_missing}, "", IFERROR(IF({cell} == "", "", {cell}), "?"))')
    # A class beyond Working's last column, or a row whose label it does not know, would make its sums wrong.
    texts = (as_text(cell.value).lower() for (_, at), cell in sheet.cells.items() if at == ships.label_column)
    others = sum(bool(text) and not text.startswith(("#", "note")) for text in texts) - (len(ships.rows) - 1)
    counted = 'COUNTA(ALL(all_labels)) - COUNTIF(ALL(all_labels), "#*") - COUNTIF(ALL(all_labels), "note*")'
    found = f"COUNT(RUN(row_of_{typed(labels[0])}, row_of_{typed(labels[-1])}))"
    # A heading may be deleted, so those are counted afresh.
    headings = [each for each in SHIPS.headings if any(cell.value == each for cell in sheet.cells.values())]
    kept = "".join(f" + COUNTIF(ALL(all_labels), {heading!r})" for heading in headings)
    yield of_fleet("labels_are_known", f"IFERROR({counted} == {found} + {others - len(headings)}{kept}, False)")
    before = sum(sheet.value(ships.rows["Class"], each) is not None for each in range(1, ships.label_column + 1))
    yield of_fleet("names", f"IFERROR(COUNTA(ALL(ships_names)) - {before}, -1)")
    yield of_fleet("original_mark", "ships_mark")


def _beside(table: str, label: str) -> str:
    return f"{table}_values[MATCH({label!r}, ALL({table}_labels), 0)]"


def _from_rules(rules: Labelled | None, title: str) -> Iterator[FormulaRow]:
    """`title` is that of the rules as they were written."""
    keys = (*RULES, *RESTRICTIONS)
    for key in keys:
        cell = _beside("rules", key)
        yield of_fleet(f"sheet_{short_name(key)}", f'IFERROR(IF({cell} == "", "", {cell}), "")' if rules else '""')
    for name, key in (("rules_name", "name"), ("rules_written_for", rules_sheet.WRITTEN_FOR)):
        yield of_fleet(name, f'IFERROR({_beside("rules", key)} & "", "")' if rules else '""')
    values = {rules.sheet.value(row, 1): rules.sheet.value(row, 2) for row in range(_LAST_ROW)} if rules else {}
    written = ["" if (value := values.get(key)) is None else value for key in keys]
    yield FormulaRow("rules_as_written", kind="table", constants=written)
    yield FormulaRow("titles", kind="table", constants=[title])
    yield of_fleet("title_as_written", "titles[1]" if title else "rules_name")


def _from_fleet(fleet: Labelled | None) -> Iterator[FormulaRow]:
    for name, label in (("scenario_cell", "Scenario"), ("fleet_name", "Name"), ("player", "Player")):
        yield of_fleet(name, fleet.text_beside("fleet", label) if fleet else '""')


def _write_working(sheet: NewSheet, lines: list[FormulaRow], width: int, others: Mapping[str, Area]) -> Scope:
    """Write the lines, those with captions first. `others` are the names of cells on other sheets."""
    lines = sorted(lines, key=lambda line: not line.caption)
    cells, whole_lines = dict(others), dict(others)
    scope = Scope(sheet, cells, whole_lines)
    for row, line in enumerate(lines, _TOP):
        assert line.name not in cells, line.name
        cells[line.name] = cell_at(sheet, row, 2 if line.kind == "fleet" else OWN)
        whole_lines[line.name] = Area(sheet, row, _FIRST, row, _FIRST + (len(line.constants) or width) - 1)
        sheet.put(row, 1, line.caption or line.name, writer.GROUP if line.kind == "heading" else writer.LABEL)
        if not line.caption:
            sheet.hidden_rows.add(row)
        if line.kind == "fleet":
            sheet.put(row, 2, scope.formula(line.formula))
        elif line.kind == "each":
            style = writer.TOTAL if line.caption.startswith("Total") else writer.FIGURE
            style = style.showing("#,##0" if line.name in _POSTS else _FIGURES) if line.caption else writer.PLAIN
            for column in range(_FIRST, _FIRST + width):
                sheet.put(row, column, scope.formula(line.formula), style)
        for column, constant in enumerate(line.constants, _FIRST):
            sheet.put(row, column, constant)
    sheet.put(2, 1, "Class", writer.CORNER)
    for column in range(_FIRST, _FIRST + width):
        sheet.put(2, column, scope.formula("name"), writer.HEADER)
    sheet.frozen, sheet.is_protected = (_TOP - 1, _FIRST - 1), True
    sheet.set_widths([24, 10, *[14] * width])
    return scope


def _write_band(ships: Ships, working: Scope) -> None:
    sheet, beside, rows = ships.sheet, ships.label_column + 1, ships.live_rows
    formula = Scope(sheet, {**working.cells, "own_mark": cell_at(sheet, *ships.mark)}, working.lines).formula
    place = f"COLUMN() - {ships.label_column}"

    def put(row: int, column: int, figure: str, style: writer.Style) -> None:
        sheet.put(row, column, formula(f'IF({IS_A_DUPLICATE}, "{DUPLICATE}", {figure})'), style)

    for label, row in rows.items():
        sheet.put(row, ships.label_column, label, writer.LIVE_LABEL.showing_only(LIVE_LABELS[label]))
        sheet.heights[row] = 44 if label == FAULTS else 14
        style = writer.LIVE_WORDS if label == FAULTS else writer.LIVE.showing(_NUMBER_FORMATS.get(label, "#,##0"))
        for column in range(beside, ships.columns[0]):
            sheet.put(row, column, None, writer.LIVE)
        if label in FLEET_FIGURES:
            put(row, beside, shown(label), style)
        for column in ships.columns if label not in FLEET_FIGURES else ():
            put(
                row, column, first_of([(f"{place} > {ships.width}", f'"{UNKNOWN}"')], f"{shown(label)}[{place}]"), style
            )
    if ships.has_help:
        put(rows[PRICE], beside, "money_left", writer.LIVE._replace(is_bold=True))
        put(rows[FAULTS], beside, "fault_count", writer.LIVE._replace(is_bold=True, number_format=FAULT_COUNT))
        sheet.hidden_rows.update(rows[label] for label in FLEET_FIGURES)  # the Summary sheet says more of these
    sheet.put(*ships.mark, formula("RAND()"), writer.LIVE.showing(";;;"))


def _colour(ships: Ships) -> None:
    """Colour the cells that the words name. A rule may not look at another sheet, or Google Sheets would drop it."""
    rows, rules, (first, last) = ships.live_rows, ships.sheet.colourings, (ships.columns[0], ships.columns[-1])
    top, bottom = min(row for label, row in ships.rows.items() if label != "Class"), max(ships.rows.values())
    words, label = f"{column_letters(first)}${rows[FAULTS]}", f"${column_letters(ships.label_column)}{top}"
    for mark, colour in ((":", writer.RED), ("?", writer.AMBER)):
        rules.append(((top, first, bottom, last), f'AND({label}<>"",ISNUMBER(FIND({label}&"{mark}",{words})))', colour))
    for mark, colour in ((":", writer.RED), (".", writer.AMBER)):
        rules.append(((rows[FAULTS], first, rows[FAULTS], last), f'ISNUMBER(FIND("{mark}",{words}))', colour))
    for row in (rows[each] for each in ("# Tons left", "# Energy left", "# Hardpoints left")):
        rules.append(((row, first, row, last), f"{column_letters(first)}{row}<0", writer.RED))
    if ships.has_help:
        column = ships.label_column + 1
        money, faults = (f"{column_letters(column)}{rows[each]}" for each in (PRICE, FAULTS))
        rules.append(((rows[PRICE], column) * 2, f'ISNUMBER(FIND(" over",{money}))', writer.RED))
        for test, colour in ((f"NOT(ISNUMBER({faults}))", writer.AMBER), (f"{faults}>0", writer.RED)):
            rules.append(((rows[FAULTS], column) * 2, test, colour))


def laid_out(sheet: NewSheet, table: Table, columns: list[int], rows: Mapping[str, int]) -> Ships | None:
    """None for a sheet that formulas cannot follow. They go where they were, or else below everything."""
    layout, others = table.layout, [row for label, row in rows.items() if label != "Class"]
    is_plain = not (layout.across or table.is_in_own_words or table.sheet.merged) and rows["Class"] == min(
        rows.values()
    )
    if not (is_plain and others and columns) or len(table.records) > MOST_CLASSES:
        return None
    if columns[0] < layout.label_place or columns[-1] > _LAST_COLUMN:
        return None
    band = min(table.computed_lines, default=0)
    is_whole = sorted(table.computed_lines) == list(range(band, band + len(LIVE_LABELS)))
    if not (is_whole and rows["Class"] < band and (band < min(others) or band > max(others))):
        band = max(layout.last_line, *others) + 2
    return Ships(sheet, layout.label_place, rows, band, columns) if band < _LAST_ROW else None


def make_live(book: NewBook, ships: Ships, fleet: Labelled | None, rules: NewSheet | None, rules_title: str) -> Area:
    """Add the formulas and the Summary sheet to a workbook. Gives the cells that list its classes."""
    for label, row in ships.live_rows.items():
        ships.sheet.put(row, ships.label_column, label)
    keys = Labelled(rules, Layout(rules.name, False, 1, {}, 0), 2) if rules else None
    others = {**_areas_of_ships(ships), "ships_mark": cell_at(ships.sheet, *ships.mark)}
    others |= (keys.lines("rules") if keys else {}) | (fleet.lines("fleet") if fleet else {})
    lines = [*_from_ships(ships), *_from_rules(keys, rules_title), *_from_fleet(fleet), *_common_lines()]
    sheet = book.add_own_sheet(WORKING, "Each part's tons, price and energy. Type on the Ships sheet, not here.")
    working = _write_working(sheet, lines, ships.width, others)
    sheet.hidden_columns.update(range(2, _FIRST + ships.columns[0] - ships.label_column - 1))
    _write_band(ships, working)
    _colour(ships)
    if ships.band == ships.rows["Class"] + 1 < _LAST_FROZEN:
        ships.sheet.frozen = (ships.live_rows[FAULTS], ships.label_column + ships.has_help)
    book.opens_at = add_summary(book, working, len(ships.columns))
    classes = working.lines["classes"]._replace(left=_FIRST - 1)
    names = (as_text(ships.sheet.value(ships.rows["Class"], column)) for column in ships.columns)
    sheet.put(classes.top, classes.left, whole_fleet(names))
    return classes
