"""Putting the formulas into a workbook: the Working sheet, and the rows of the Ships sheet that show its results.

Each finds the other's cells by label and by column number, and never by address. So a player may copy, insert, move
and delete columns and rows, and no formula is left pointing at the wrong class.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from openpyxl import Workbook
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Font, PatternFill
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.worksheet.worksheet import Worksheet

from tcs.support.origin import column_letters
from tcs.workbook import formula_language, rules_sheet, writer
from tcs.workbook.fleet_fields import CLASS_FIGURES, FAULTS, FLEET_FIGURES, LIVE_LABELS, SHIPS
from tcs.workbook.fleet_sheet import SheetCell
from tcs.workbook.formula_language import UNKNOWN, FormulaRow
from tcs.workbook.input_formulas import RESTRICTIONS, RULES, lookups, reading, short_name, typed
from tcs.workbook.labelled_table import Table
from tcs.workbook.limit_formulas import OVER, SHORT, limits, marked_labels, shown
from tcs.workbook.orders import whole_fleet
from tcs.workbook.sheet_style import class_places
from tcs.workbook.sheets import Sheet
from tcs.workbook.stored_formulas import Constant
from tcs.workbook.sum_formulas import sums
from tcs.workbook.writer import formula_prefix, put, put_run

WORKING = "Working"
MOST_CLASSES = 100  # a larger fleet's workbook has no formulas
_FIRST = 3  # Working's first column of classes, after the captions and the fleet's own figures
_TOP = 3  # its first line, after the title and the names
_LAST_FROZEN, _LAST_COLUMN = 5, 200
_LAST_ROW = 500  # of the Ships sheet, as far as labels are looked for
_FIGURES = '#,##0.000;-#,##0.000;"-";@'
_NUMBER_FORMATS = {
    "# Price": "#,##0.000",
    "# Fleet cost": "#,##0.000",
    "# Tons left": "#,##0.00",
    "# Energy left": "#,##0.00",
}
_AS_TEXT = '&""'
_UNITS = {"# Price": "MCr a hull", "# Energy left": "EP"}
_RED = DifferentialStyle(font=Font(color="9C0006", bold=True), fill=PatternFill("solid", bgColor=writer.ERROR))


class Ships(NamedTuple):
    """Where things are on a Ships sheet that has a column for each class."""

    sheet: Worksheet
    label_column: int
    rows: Mapping[str, int]  # by label
    band: int  # the first row of formulas
    columns: list[int]  # those of the classes, and then the empty ones


class _Given(NamedTuple):
    """A line that reads another sheet."""

    formula: str
    values: list[Constant]
    aside: tuple[str, Constant] | None = None  # the formula and value of its cell in column B


@cache
def _lines() -> dict[str, FormulaRow]:
    """Every line that does not read another sheet, in the order in which they can be worked out."""
    lines = [*lookups(), *reading(), *sums(), *limits()]
    assert len({line.name for line in lines}) == len(lines)
    return {line.name: line for line in lines}


class _Values:
    """The value of every cell of Working, worked out as a spreadsheet would."""

    def __init__(self, given: Mapping[str, list[Constant]], width: int) -> None:
        self.of: dict[str, list[Constant]] = dict(given)
        self._column = 0
        self._order = {name: place for place, name in enumerate(_lines())}
        self._names = list(_lines())
        for line in _lines().values():
            self.of[line.name] = self._work_out(line, width) if line.formula else list(line.constants)

    def _work_out(self, line: FormulaRow, width: int) -> list[Constant]:
        work, found = formula_language.worker(line.formula), []
        for self._column in range(width if line.kind == "class" else 1):
            found.append(work(self))
        return found

    def one(self, name: str) -> Constant:
        values = self.of[name]
        return values[self._column if len(values) > 1 else 0]

    def all(self, name: str) -> list[Constant]:
        return self.of[name]

    def down(self, first: str, last: str) -> list[Constant]:
        return [self.one(name) for name in self._names[self._order[first] : self._order[last] + 1]]


class _Addresses:
    """The addresses of Working's cells, as the formulas in its first column of classes have them."""

    def __init__(self, given: Mapping[str, _Given], width: int) -> None:
        lines = _lines()
        on_show = [name for name in lines if lines[name].caption]
        names = [*on_show, *given, *(name for name in lines if not lines[name].caption)]
        self.rows = {name: row for row, name in enumerate(names, _TOP)}
        self._single = {name for name in lines if lines[name].kind == "fleet"}
        self._single |= {name for name, line in given.items() if len(line.values) == 1}
        self._widths = {name: len(line.constants) for name, line in lines.items() if line.constants}
        self._width = width

    def one(self, name: str) -> str:
        return f"$B${self.rows[name]}" if name in self._single else f"{column_letters(_FIRST)}{self.rows[name]}"

    def all(self, name: str) -> str:
        row, last = self.rows[name], _FIRST + self._widths.get(name, self._width) - 1
        return f"${column_letters(_FIRST)}${row}:${column_letters(last)}${row}"

    def down(self, first: str, last: str) -> str:
        return f"{self.one(first)}:{self.one(last)}"


def _quoted(text: object) -> str:
    return '"' + str(text).replace('"', '""') + '"'


def _cell_value(sheet: Worksheet, row: int, column: int) -> Constant:
    value: Any = sheet.cell(row, column).value
    return "" if value is None else value


def _from_ships(ships: Ships, width: int) -> dict[str, _Given]:
    """The lines that copy each class's cells. `{row}` in a formula is the line's own row."""
    sheet, on, letters = ships.sheet, formula_prefix(ships.sheet), column_letters(ships.label_column)
    key_row, below_the_band = ships.rows["Class"], ships.band < max(ships.rows.values())
    top, bottom = (ships.band + len(LIVE_LABELS), _LAST_ROW) if below_the_band else (key_row + 1, ships.band - 1)
    columns = range(ships.label_column + 1, ships.label_column + 1 + width)
    column = f"COLUMN(){ships.label_column + 1 - _FIRST:+}"
    name_cell, cell = f"INDEX({on}${key_row}:${key_row},1,{column})", f"INDEX({on}${top}:${bottom},$B{{row}},{column})"
    given = {
        "place": _Given(f"COLUMN()-{_FIRST - 1}", list(range(1, width + 1))),
        "typed_name": _Given(
            f'IFERROR({name_cell}&"","?")',
            [formula_language.as_text(_cell_value(sheet, key_row, c)) for c in columns],
        ),
    }
    for label in (label for label in SHIPS.by_label if label != "Class"):
        row = ships.rows.get(label)
        spelling = _quoted(sheet.cell(row, ships.label_column).value if row else label)
        found = f'IFERROR(MATCH({spelling},{on}${letters}${top}:${letters}${bottom},0),"")'
        values = [_cell_value(sheet, row, each) if row else "" for each in columns]
        formula = f'IF($B{{row}}="","",IFERROR(IF({cell}="","",{cell}),"?"))'
        given[typed(label)] = _Given(formula, values, (found, row - top + 1 if row else ""))
    return given | _guards(ships, given)


def _guards(ships: Ships, given: Mapping[str, _Given]) -> dict[str, _Given]:
    """A class beyond Working's last column, or a row whose label it does not know, would make its sums wrong."""
    sheet, on, letters = ships.sheet, formula_prefix(ships.sheet), column_letters(ships.label_column)
    labels = [str(cell.value).lower() for cell in sheet[letters] if cell.value is not None]
    others = sum(not label.startswith(("#", "note")) for label in labels) - (len(ships.rows) - 1)
    column, key_row = f"{on}${letters}:${letters}", ships.rows["Class"]
    counted = f'COUNTA({column})-COUNTIF({column},"#*")-COUNTIF({column},"note*")'
    before = sum(cell.value is not None for cell in sheet[key_row][: ships.label_column])
    names = sum(name != "" for name in given["typed_name"].values)
    return {
        "labels_are_known": _Given(f"{counted}=COUNT($B${_TOP}:$B${{above}})+{others}", [True]),
        "names": _Given(f"COUNTA({on}${key_row}:${key_row})-{before}", [names]),
    }


def _from_rules(rules: Worksheet | None, scenario_cell: SheetCell | None) -> dict[str, _Given]:
    def value_of(key: str, as_text: bool = False) -> _Given:
        if rules is None:
            return _Given('""', [""])
        on, rows = formula_prefix(rules), {row[0].value: row[1].value for row in rules.iter_rows(max_col=2)}
        cell = f"INDEX({on}$B$1:$B$200,MATCH({_quoted(key)},{on}$A$1:$A$200,0))"
        value: Any = rows.get(key)
        found = "" if value is None else formula_language.as_text(value) if as_text else value
        return _Given(f'IFERROR(IF({cell}="","",{cell}{_AS_TEXT if as_text else ""}),"")', [found])

    given = {f"sheet_{short_name(key)}": value_of(key) for key in (*RULES, *RESTRICTIONS)}
    given |= {"rules_name": value_of("name", True), "rules_written_for": value_of(rules_sheet.WRITTEN_FOR, True)}
    if scenario_cell is None:
        return given | {"scenario_cell": _Given('""', [""])}
    sheet, row, column = scenario_cell
    formula = f'IFERROR(TRIM({formula_prefix(sheet)}${column_letters(column)}${row}&""),"")'
    return given | {"scenario_cell": _Given(formula, [formula_language.as_text(_cell_value(*scenario_cell))])}


def _write_working(sheet: Worksheet, given: Mapping[str, _Given], at: _Addresses, values: _Values, width: int) -> None:
    def run(name: str, row: int, formula: str, style: writer.Style | None = None) -> None:
        found = values.of[name]
        if at.one(name).startswith("$"):
            put_run(sheet, row, 2, formula, found)
        else:
            put_run(
                sheet, row, _FIRST, formula, [*found, *[found[-1]] * (width - len(found))], style
            ).number_format = _FIGURES

    for name, row in at.rows.items():
        line = _lines().get(name) or FormulaRow(name)
        is_total = line.caption.startswith("Total")
        put(sheet, row, 1, line.caption or name, writer.GROUP if line.kind == "heading" else writer.LABEL)
        sheet.row_dimensions[row].hidden = not line.caption
        if name in given:
            formula, _, aside = given[name]
            run(name, row, formula.replace("{row}", str(row)).replace("{above}", str(row - 1)))
            if aside:
                put_run(sheet, row, 2, aside[0], [aside[1]])
        elif line.formula:
            style = (writer.TOTAL if is_total else writer.FIGURE) if line.caption else None
            run(name, row, formula_language.spelt(line.formula, at), style)
        elif line.constants:
            put_run(sheet, row, _FIRST, None, line.constants)
    put(sheet, 2, 1, "Class", writer.CORNER)
    names = values.of["name"]
    put_run(sheet, 2, _FIRST, at.one("name"), [*names, *[""] * (width - len(names))], writer.HEADER)
    sheet.freeze_panes = f"{column_letters(_FIRST)}{_TOP}"
    sheet.protection.sheet = True
    sheet.protection.formatColumns = sheet.protection.formatRows = False


def _write_band(ships: Ships, working: Worksheet, at: _Addresses, values: _Values, width: int) -> None:
    sheet, on, shift = ships.sheet, formula_prefix(working), _FIRST - ships.label_column - 1
    for row, label in enumerate(LIVE_LABELS, ships.band):
        put(sheet, row, ships.label_column, label, writer.LIVE_LABEL)
        sheet.row_dimensions[row].height = 34 if label == FAULTS else 13.5
        name, style = shown(label), writer.LIVE_WORDS if label == FAULTS else writer.LIVE
        number_format = _NUMBER_FORMATS.get(label, "#,##0")
        if label in FLEET_FIGURES:
            for column, (line, look) in enumerate(
                ((name, style), (f"{name}_words", writer.LIVE_ASIDE)), ships.label_column + 1
            ):
                put_run(sheet, row, column, on + at.one(line), values.of[line], look).number_format = number_format
            continue
        for column in range(ships.label_column + 1, ships.columns[0]):
            put(sheet, row, column, _UNITS.get(label) if column == ships.label_column + 1 else None, writer.LIVE_ASIDE)
        found, line = values.of[name], f"{on}${at.rows[name]}:${at.rows[name]}"
        formula = f'IF(COLUMN()>{ships.label_column + width},"{UNKNOWN}",INDEX({line},1,COLUMN(){shift:+}))'
        for column in ships.columns:
            value = found[min(column - ships.label_column, len(found)) - 1]
            put_run(sheet, row, column, formula, [value], style).number_format = number_format


def _colour(ships: Ships) -> None:
    """Make red whatever the words name. A rule may not look at another sheet, or Google Sheets would drop it."""
    rows = dict(zip(LIVE_LABELS, range(ships.band, _LAST_ROW), strict=False)) | dict(ships.rows)
    first, last = column_letters(ships.columns[0]), column_letters(ships.columns[-1])
    words = f"{first}${rows[FAULTS]}"

    def redden(cells: str, formula: str) -> None:
        ships.sheet.conditional_formatting.add(cells, Rule("expression", formula=[formula], dxf=_RED))

    tests = {label: f'ISNUMBER(FIND("{label}:",{words}))' for label in marked_labels() if label in rows}
    tests |= {label: f"N({first}{rows[label]})<0" for label in CLASS_FIGURES if label.endswith(" left")}
    tests |= {"# Missile turns": f'ISNUMBER(FIND("Magazine:",{words}))', FAULTS: f'ISNUMBER(FIND(":",{words}))'}
    for label, test in tests.items():
        redden(f"{first}{rows[label]}:{last}{rows[label]}", test)
    figure, said = (column_letters(ships.label_column + each) for each in (1, 2))
    top, bottom = rows[FLEET_FIGURES[0]], rows[FLEET_FIGURES[-1]]
    over = ",".join(f'RIGHT(${said}{top},{len(ending)})="{ending}"' for ending in (OVER, SHORT))
    redden(f"{figure}{top}:{said}{bottom}", f"OR({over})")


def _laid_out(sheet: Worksheet, table: Table, rows: Mapping[str, int]) -> Ships | None:
    """None for a sheet that formulas cannot follow. They go where they were, or else below everything."""
    layout, columns = table.layout, class_places(table)
    is_plain = not (layout.across or table.is_in_own_words or table.sheet.merged) and rows["Class"] == min(
        rows.values()
    )
    if (
        not is_plain
        or len(table.records) > MOST_CLASSES
        or columns[0] < layout.label_place
        or columns[-1] > _LAST_COLUMN
    ):
        return None
    band, others = min(table.computed_lines, default=0), [row for label, row in rows.items() if label != "Class"]
    is_whole = table.computed_lines == dict(enumerate(LIVE_LABELS, band))
    if not (is_whole and rows["Class"] < band and (band < min(others) or band > max(others))):
        band = max(layout.last_line, *others) + 2
    return Ships(sheet, layout.label_place, rows, band, columns) if band < _LAST_ROW else None


def make_live(
    book: Workbook,
    copies: Mapping[Sheet, Worksheet],
    table: Table,
    rules: Worksheet | None,
    scenario_cell: SheetCell | None,
    rows: Mapping[str, int] | None = None,
) -> str:
    """Add the formulas to a copy of a workbook. Gives the range that lists the classes, or "" if it can have none.

    `rows` has each label's row in the copy, if some were added.
    """
    if (ships := _laid_out(copies[table.sheet], table, rows or table.layout.lines)) is None:
        return ""
    for row, label in enumerate(LIVE_LABELS, ships.band):
        put(ships.sheet, row, ships.label_column, label)
    # Working has room for a few columns to be inserted. All the empty columns have the values of the first.
    width = ships.columns[-1] - ships.label_column + 4
    filled = [column for column in ships.columns if ships.sheet.cell(ships.rows["Class"], column).value is not None]
    distinct = max([*filled, ships.columns[0]]) - ships.label_column + 1
    given = _from_ships(ships, distinct) | _from_rules(rules, scenario_cell)
    values, at = _Values({name: line.values for name, line in given.items()}, distinct), _Addresses(given, width)
    values.of["place"] = list(range(1, width + 1))
    working = writer.own_sheet(book, WORKING, "each part's tons, price and energy. Type on the Ships sheet, not here.")
    _write_working(working, given, at, values, width)
    _write_band(ships, working, at, values, width)
    _colour(ships)
    if ships.band == ships.rows["Class"] + 1 < _LAST_FROZEN:
        ships.sheet.freeze_panes = (
            f"{column_letters(min(ships.columns[0], ships.label_column + 2))}{ships.band + len(LIVE_LABELS)}"
        )
    writer.set_widths(working, [24, 10, *[14] * width])
    for column in range(2, _FIRST + ships.columns[0] - ships.label_column - 1):
        working.column_dimensions[column_letters(column)].hidden = True
    row = at.rows["classes"]
    put(working, row, _FIRST - 1, whole_fleet(map(str, values.of["name"])))
    return f"{formula_prefix(working)}$B${row}:${column_letters(_FIRST + width - 1)}${row}"
