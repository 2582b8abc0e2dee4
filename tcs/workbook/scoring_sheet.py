"""Putting the score's formulas into a damage workbook: the Prices and Scoring sheets, and two columns of Damage.

Scoring has a row for each hull, which finds that hull's cells by its name and their headings. So a player may sort,
move and delete the rows and columns of Damage. Wherever the formulas cannot be sure, they say that tcs settles it.
"""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tcs.damage import fates
from tcs.damage.hull_damage import HULK
from tcs.damage.prices import Prices, prices_of
from tcs.fleet.design import attribute
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.support.figures import plain
from tcs.workbook import writer
from tcs.workbook.damage_columns import header
from tcs.workbook.formula_language import (
    OWN,
    Area,
    Constant,
    FormulaRow,
    Scope,
    cell_at,
    figure,
    first_of,
    in_figures,
    of_fleet,
    words_if,
)
from tcs.workbook.score_formulas import CARRIED_OUT, escape_lines, fate_lines, hull_lines, labels_read, unit_line
from tcs.workbook.sheets import PRICES, SCORING
from tcs.workbook.working_sheet import DUPLICATE, IS_A_DUPLICATE, Labelled
from tcs.workbook.writer import NewBook, NewSheet

MOST_HULLS, MOST_CARRIED_CLASSES = 500, 20  # a larger fleet's Damage sheet has no formulas
FATE_COLUMN, LOST_COLUMN, FIRST_ENTRY_COLUMN = 2, 3, 4
LEFT_TO_TCS = "tcs settles it"
_FIRST_ROW = 4  # of Scoring's hulls, below the title, the headings and the row of what there is to share out
_LAST_COLUMN, _SPARE_ROWS = 150, 200  # of Damage, as far as anything is looked for
_MCR = '#,##0.000;-#,##0.000;"-";@'
_STEPS, _SCORE = (
    writer.LIVE_LABEL._replace(size=9, wraps=True),
    writer.LIVE_LABEL._replace(size=12, align="center", wraps=True),
)
_LOST = writer.LIVE._replace(align="right", number_format='"MCr"#,##0.0##;;"MCr0"')


def can_be_scored(fleet: Fleet) -> bool:
    carried = {craft.name for ship in fleet.ships for craft in ship.craft}
    return fleet.hulls <= MOST_HULLS and len(carried) <= MOST_CARRIED_CLASSES


class Sources(NamedTuple):
    """What the prices rest on, and what else would count. If any of it changes, the formulas give no figure."""

    cells: Sequence[Area]  # of the design and the rules
    areas: Sequence[Area]  # those that hold them, to which nothing may be added
    hit_logs: Sequence[Area]
    has_hits: bool
    fleet_sheet: Labelled | None  # whose Scenario cell could name other rules


def _put_prices(sheet: NewSheet, top: int, prices: Prices) -> dict[str, Area]:
    """Write one class's table, and give the lines that formulas look things up in."""
    lines, row = {}, top
    for column in range(1, 12):
        sheet.put(row, column, prices.ship.name if column == 1 else None, writer.CORNER)

    def put(name: str, caption: str, values: Sequence[Constant], style: writer.Style) -> None:
        nonlocal row
        row += 1
        sheet.put(row, 1, caption, writer.LABEL)
        for column, value in enumerate(values, 2):
            sheet.put(row, column, value, style)
        lines[name] = Area(sheet, row, 2, row, len(values) + 1)

    money = writer.FIGURE.showing(_MCR)
    put("class_value", "Lost whole", [plain(prices.value, 12)], money)
    for unit in prices.units:
        line = unit_line(unit)
        if unit.steps:
            put(f"steps_{line}", f"{unit.name} now", list(unit.steps), writer.TOTAL.showing(writer.TEXT_FORMAT))
            put(f"costs_{line}", "costs", [plain(lost, 12) for lost in unit.steps.values()], money)
            sheet.restyle(row, 1, writer.FIGURE)
        else:
            put(f"costs_{line}", f"{unit.name}, for each 1 lost", [plain(unit.for_each_1_lost, 12)], money)
    for charge in prices.charges:
        caption = charge.label if charge.label == "Tanks lost" else f"{charge.label}, each"
        put(f"costs_{attribute(charge.label)}", caption, [plain(charge.each, 12)], money)
    return lines


def everything_on(sheet: NewSheet) -> Area:
    """It stops at the last column that is used, since Google Sheets has none beyond."""
    return Area(sheet, 1, 1, sheet.last_row + _SPARE_ROWS, sheet.last_column)


def _count_of_filled(area: Area) -> int:
    assert isinstance(area.sheet, NewSheet)
    cells = (cell for (row, _), cell in area.sheet.cells.items() if area.top <= row <= area.bottom)
    return sum(cell.value is not None or cell.formula is not None for cell in cells)


def _totals(labels: Iterable[str], fleet: Fleet, scenario: Scenario, sources: Sources) -> Iterator[FormulaRow]:
    """The lines about the whole fleet."""
    found = [f"column_of_{attribute(label)}" for label in labels]
    for name, label in zip(found, labels, strict=True):
        yield of_fleet(name, f"IFERROR(MATCH({header(label)!r}, ALL(damage_headings), 0), 0)")
    note_column = 'IFERROR(MATCH("note*", ALL(damage_headings), 0), 0)'
    yield of_fleet("column_of_notes", note_column)
    # Every filled cell must be one that was read, or it might be damage that the formulas miss.
    headings = " + ".join(f"ONE_IF({name} > 0)" for name in (*found, "column_of_notes"))
    headings += ' + COUNTIF(ALL(damage_headings), "Step mark*")'
    is_all_read = f"COUNTA(ALL(damage_cells)) == {headings} + SUM(ALL(cells_read)) + SUM(ALL(has_a_note))"

    def is_as_written(areas: Sequence[Area], name: str) -> str:
        counts = (f"COUNTA(ALL({name}_{place})) == {_count_of_filled(each)}" for place, each in enumerate(areas))
        return f"IFERROR(AND({', '.join(counts) or 'True'}), False)"

    yield of_fleet(
        "scenario_cell", sources.fleet_sheet.text_beside("fleet", "Scenario") if sources.fleet_sheet else '""'
    )
    tests = (
        "SUM(ALL(has_changed)) == 0",
        is_as_written(sources.areas, "source"),
        'scenario_cell == scenario_was & ""',
    )
    is_unchanged = f"AND({', '.join(tests)})"
    doubts = [
        (f"NOT({is_unchanged})", '"The design or the rules have changed."'),
        (
            "True" if sources.has_hits else f"NOT({is_as_written(sources.hit_logs, 'log')})",
            '"The Hits sheet is in use."',
        ),
        ('COUNTIF(ALL(unread), "?*") > 0', '"Check " & name[MATCH("?*", ALL(unread), 0)] & "."'),
        (f"NOT(IFERROR({is_all_read}, False))", '"Something is typed outside the hulls\' own cells."'),
    ]
    if scenario.jump:
        is_stranded = f'COUNTIF(ALL(escape), "{fates.STRANDED}") > 0'
        doubts.append((f"AND(SUM(ALL(carried_carrier)) > 0, {is_stranded})", '"A carrier is itself carried out."'))
    yield of_fleet("doubt", first_of(doubts))
    steps = {"b": ("abandoned",), "c": ("vaporized", HULK, fates.STRANDED), "d": (fates.FUNCTIONAL, CARRIED_OUT)}
    for step, its_fates in steps.items():
        yield of_fleet(f"total_{step}", " + ".join(f'SUMIF(ALL(fate), "{fate}", ALL(lost))' for fate in its_fates))
    yield of_fleet("total_e", "total_b + total_c + total_d")
    yield of_fleet("percentage", f'IF(doubt == "", 100 * total_e / {figure(fleet.cost)}, "{LEFT_TO_TCS}")')
    yield of_fleet("original_mark", "damage_mark")


def _constants(fleet: Fleet) -> tuple[list[dict[str, Constant]], list[tuple[int, int]]]:
    """What never changes about each hull; and the number and size rank of each class that has berths."""
    numbers, classes, _ = fates.berthing(fleet)
    kinds = {name: number + 1 for name, number in numbers.items()}
    carried = sorted({kinds[craft.name] for ship in fleet.ships for craft in ship.craft})
    hulls = [(ship, number) for ship in fleet.ships for number in range(1, ship.count + 1)]
    ranks = {hull: rank for rank, hull in enumerate(sorted(hulls, key=lambda hull: (hull[0].name.casefold(), hull[1])))}
    found: list[dict[str, Constant]] = []
    for place, (ship, number) in enumerate(hulls, 1):
        berthing = classes[numbers[ship.name]]
        cells: dict[str, Constant] = {"name": f"{ship.name} {number}", "number": place, "kind": kinds[ship.name]}
        cells |= {"rank_by_name": ranks[ship, number], "size_rank": berthing.size_rank}
        cells["crew_to_jump"] = berthing.crew_to_jump
        for kind in carried:
            cells[f"berths_for_{kind}"] = sum(craft.number for craft in ship.craft if kinds[craft.name] == kind)
        found.append(cells)
    return found, [(kind, classes[kind - 1].size_rank) for kind in carried]


_FINDING_ITS_ROW = (
    # MATCH takes * and ? for wildcards, so what it finds is tested again.
    FormulaRow("match", "IFERROR(MATCH(name, ALL(damage_names), 0), 0)"),
    FormulaRow("row", "IF(match > 0, IF(damage_names[match] == name, match, 0), 0)"),
    FormulaRow(
        "has_a_note",
        'IF(row * column_of_notes > 0, IFERROR(ONE_IF(INDEX(ALL(damage_cells), row, column_of_notes) != ""), 1), 0)',
    ),
    FormulaRow("value", "class_value", "Its value"),
)


class _Scoring:
    """The Scoring sheet, which has a column for each line."""

    def __init__(self, sheet: NewSheet, hulls: int, others: Mapping[str, Area]) -> None:
        self.sheet, self.rows = sheet, range(_FIRST_ROW, _FIRST_ROW + hulls)
        self.cells, self.lines = dict(others), dict(others)
        self.scope, self._last_column = Scope(sheet, self.cells, self.lines), 0

    def column(self, name: str, caption: str = "", length: int = 0) -> int:
        """The column of a line, which is added if it is new."""
        if name not in self.cells:
            self._last_column = column = self._last_column + 1
            self.cells[name] = cell_at(self.sheet, OWN, column)
            last = _FIRST_ROW + (length or len(self.rows)) - 1
            self.lines[name] = Area(self.sheet, _FIRST_ROW, column, last, column)
            self.sheet.put(2, column, caption or name, writer.HEADER)
            self.sheet.widths[column] = 20 if column < 3 else 12
            if not caption:
                self.sheet.hidden_columns.add(column)
        return self.cells[name].left

    def put(self, line: FormulaRow, rows: Iterable[int], scope: Scope) -> None:
        column = self.column(line.name, line.caption)
        style = writer.FIGURE.showing(_MCR) if line.caption else writer.PLAIN
        for row in [_FIRST_ROW - 1] if line.kind == "fleet" else rows:
            self.sheet.put(row, column, scope.formula(line.formula), style)

    def put_totals(self, lines: Sequence[FormulaRow]) -> None:
        names, column = self.column("fleet_line"), self.column("fleet_figure")
        for row, line in enumerate(lines, _FIRST_ROW):
            self.cells[line.name] = cell_at(self.sheet, row, column)
            self.sheet.put(row, names, line.name)
            self.sheet.put(row, column, self.scope.formula(line.formula))

    def watch(self, cells: Sequence[Area]) -> None:
        """Add the line `has_changed`, which has a row for each of these cells of other sheets."""
        kept, column = self.column("as_written"), self.column("has_changed", length=len(cells))
        for row, cell in enumerate(cells, _FIRST_ROW):
            self.sheet.put(row, kept, cell.sheet.value(cell.top, cell.left))
            scope = Scope(self.sheet, {"now": cell, "was": self.cells["as_written"]})
            self.sheet.put(row, column, scope.formula("IFERROR(ONE_IF(now != was), 1)"))


def add_scoring(
    book: NewBook, damage: NewSheet, labels: Sequence[str], fleet: Fleet, scenario: Scenario, sources: Sources
) -> None:
    """Make a Damage sheet score itself. It has a row for each hull, and its entries are under these `labels`."""
    last, mark = damage.last_row + _SPARE_ROWS, cell_at(damage, 1, damage.last_column + 1)
    others = {
        "damage_names": Area(damage, 1, 1, last, 1),
        "damage_headings": Area(damage, 1, FIRST_ENTRY_COLUMN, 1, _LAST_COLUMN),
        "damage_cells": Area(damage, 1, FIRST_ENTRY_COLUMN, last, _LAST_COLUMN),
        "damage_mark": mark,
        **{f"source_{place}": area for place, area in enumerate(sources.areas)},
        **(sources.fleet_sheet.lines("fleet") if sources.fleet_sheet else {}),
        **{f"log_{place}": area for place, area in enumerate(sources.hit_logs)},
    }
    title = f"What each step of damage costs, in MCr, by the loss tables under {scenario.title}"
    price_sheet = book.add_own_sheet(PRICES, title)
    price_sheet.set_widths([34, *[11] * 34])
    sheet = book.add_own_sheet(SCORING, "What each hull has lost, in MCr. Type on the Damage sheet, not here.")
    scoring, (constants, berths) = _Scoring(sheet, fleet.hulls, others), _constants(fleet)
    scoring.column("name", "Hull")
    for line in fate_lines(scenario):
        scoring.put(line, scoring.rows, scoring.scope)
    for row, cells in zip(scoring.rows, constants, strict=True):
        for name, value in cells.items():
            sheet.put(row, scoring.column(name), value, writer.LABEL)
    top, read = _FIRST_ROW, dict[str, None]()
    for ship in fleet.ships:
        prices = prices_of(ship, scenario)
        its_lines = _put_prices(price_sheet, price_sheet.last_row + 2, prices)
        scope = Scope(sheet, ChainMap(its_lines, scoring.cells), ChainMap(its_lines, scoring.lines))
        read |= dict.fromkeys(its_labels := labels_read(prices, labels))
        for line in (*_FINDING_ITS_ROW, *hull_lines(prices, its_labels, scenario)):
            scoring.put(line, range(top, top + ship.count), scope)
        top += ship.count
    scoring.column("is_a_tug_left")
    for line in escape_lines(berths, scenario) if scenario.jump else ():
        scoring.put(line, scoring.rows, scoring.scope)
    scoring.watch(sources.cells)
    scoring.put_totals(list(_totals(list(dict.fromkeys([*labels, *read])), fleet, scenario, sources)))
    scoring.cells["scenario_was"] = was = cell_at(sheet, _FIRST_ROW - 1, scoring.column("as_written"))
    now = scoring.cells["scenario_cell"]
    sheet.put(was.top, was.left, sheet.value(now.top, now.left))
    sheet.hidden_rows.add(_FIRST_ROW - 1)
    sheet.frozen, sheet.heights[2], sheet.is_protected, price_sheet.is_protected = (2, 1), 32, True, True
    book.names["PercentageLost"] = scoring.cells["percentage"]
    _show_on_damage(Scope(damage, {**scoring.cells, "own_mark": mark}, scoring.lines), damage, fleet.hulls)


def _show_on_damage(scope: Scope, sheet: NewSheet, hulls: int) -> None:
    """Write each hull's fate and loss, and head those columns with the steps. The reader knows them by that word."""
    titles = {"b": "abandoned", "c": "lost whole", "d": "damage", "e": "in all"}
    steps = (f'"Step {step.upper()}, {title}: MCr" & {in_figures(f"total_{step}")}' for step, title in titles.items())
    disarmed = words_if("SUM(ALL(may_fire)) == 0", 'CHAR(10) & "Nothing can fire"')
    for column, start, figures, why, style in (
        (FATE_COLUMN, "Steps B to E", " & CHAR(10) & ".join(steps), '" " & doubt', _STEPS),
        (LOST_COLUMN, "Step F", f'"Step F" & CHAR(10) & FIXED(percentage, 3) & "% lost" & {disarmed}', '""', _SCORE),
    ):
        cases = [(IS_A_DUPLICATE, f'"{start}: {DUPLICATE}."'), ('doubt != ""', f'"{start}: {LEFT_TO_TCS}." & {why}')]
        sheet.put(1, column, scope.formula(f'IFERROR({first_of(cases, figures)}, "{start}: {LEFT_TO_TCS}.")'), style)
    mark = scope.cells["own_mark"].left
    sheet.put(1, mark, scope.formula('"Step mark " & RAND()'))
    sheet.hidden_columns.add(mark)
    for row in range(2, hulls + 2):
        for column, line, style in ((FATE_COLUMN, "shown_fate", writer.LIVE), (LOST_COLUMN, "shown_lost", _LOST)):
            formula = f'IF({IS_A_DUPLICATE}, "", IFERROR({line}[MATCH(ROW(), ALL(row), 0)], ""))'
            sheet.put(row, column, scope.formula(formula), style)
    results = (2, FATE_COLUMN, hulls + 1, LOST_COLUMN)
    refusal = "These two columns work themselves out. For a hull that is lost whole, type under Status."
    sheet.guide("Fate", "", refusal, writer.NOTHING).append(results)

    is_lost_whole = f'OR($B2="{HULK}",$B2="abandoned",$B2="vaporized")'
    sheet.colourings += [
        ((1, FATE_COLUMN, 1, LOST_COLUMN), 'LEFT($B1,5)="Steps"', writer.AMBER),
        (results, 'LEFT($B2,5)="check"', writer.AMBER),
        (results, f'OR({is_lost_whole},$B2="{fates.STRANDED}")', writer.RED),
        ((2, FIRST_ENTRY_COLUMN + 1, hulls + 1, mark), is_lost_whole, writer.GREYED),
    ]
