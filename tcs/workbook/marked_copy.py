"""A copy of a workbook with its findings marked on the cells, and a sheet of computed figures."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet

from tcs.fleet.batteries import hardpoints_allowed, hardpoints_used
from tcs.fleet.findings import Finding
from tcs.fleet.ship import Ship
from tcs.fleet.usp import tank_profile, usp
from tcs.fleet.verdict import Verdict, input_findings
from tcs.support.figures import Amount, plain
from tcs.support.problems import InputError
from tcs.workbook import writer
from tcs.workbook.copies import copied_cell, copy_book, copy_entry
from tcs.workbook.entry import Entry
from tcs.workbook.fleet_sheet import FleetSheet, read_fleet_sheet
from tcs.workbook.rules_sheet import find_rules
from tcs.workbook.sheets import Book, Sheet
from tcs.workbook.ships_sheet import read_ships
from tcs.workbook.working_sheet import make_live
from tcs.workbook.writer import ERROR, WARNING, put


def annotated(entry: Entry, verdict: Verdict) -> bytes:
    book, sheets = copy_entry(entry, scenario=verdict.scenario, keep_auto=True)
    for finding in verdict.findings:
        # A finding about the whole fleet is marked where its cure would go.
        if cell := finding.cell or next((edit.cell for edit in reversed(finding.edits)), None):
            mark(sheets, cell, finding.severity == "error", f"{finding.message} {finding.fix}")
    sheet = _report(book, f"{verdict.word} under {verdict.scenario.title}: {verdict.tally}")
    for row, gauge in enumerate(verdict.gauges, 3):
        put(sheet, row, 1, gauge.name, writer.LABEL)
        put(sheet, row, 2, gauge.text)
    _list_findings(sheet, _computed(sheet, len(verdict.gauges) + 4, verdict), verdict.findings)
    return writer.to_bytes(book, sheets[entry.ships.sheet].title)


def annotated_unreadable(source: Book, error: InputError) -> bytes:
    """A copy of a workbook that opens, with the cells that cannot be read marked."""
    ships, about = None, FleetSheet()
    with suppress(InputError):
        ships = read_ships(source)
        about = read_fleet_sheet(source, [sheet for sheet in source.sheets if sheet not in ships.sheets])
    book, sheets = copy_book(source, filter(None, (about.table, ships)))
    if ships:
        rules = find_rules(source)
        make_live(book, sheets, ships, sheets[rules] if rules else None, about.scenario_place(sheets))
    findings = input_findings(error)
    for finding in findings:
        if finding.cell:
            mark(sheets, finding.cell, True, f"{finding.message} {finding.fix}")
    sheet = _report(book, "NOT READ. Mend the cells below, and the figures can be computed")
    _list_findings(sheet, 3, findings)
    return writer.to_bytes(book, sheets[ships.sheet].title if ships else sheet.title)


def mark(sheets: Mapping[Sheet, Worksheet], cell: str, is_error: bool, text: str) -> None:
    sheet, coordinate = copied_cell(sheets, cell)
    if sheet is not None:
        merge = next((merge for merge in sheet.merged_cells.ranges if coordinate in merge), None)
        target = sheet.cell(merge.min_row, merge.min_col) if merge else sheet[coordinate]
        writer.flag(target, text, is_error=is_error)


def _report(book: Workbook, title: str) -> Worksheet:
    sheet = writer.own_sheet(book, "Computed", f"{title}. Check again after any change.")
    writer.set_widths(sheet, [28, *[29] * 12])
    return sheet


def _figures(ship: Ship, verdict: Verdict) -> Iterator[tuple[str, Amount | str | None]]:
    design = ship.design
    yield "USP", usp(ship)
    yield "With tanks on", tank_profile(ship)
    yield "Tons left", ship.cargo - design.cargo
    yield "Energy left, EP", ship.ep_made - ship.ep_used
    yield "Hardpoints left", hardpoints_allowed(design) - hardpoints_used(design)
    yield "List price, MCr", ship.price
    yield "Hulls", ship.count
    yield "Cost of the class, MCr", ship.cost
    yield "Agility", ship.agility
    yield "Energy made, EP", ship.ep_made
    yield "Internal fuel, tons", ship.fuel
    yield "Crew aboard", ship.crew.aboard
    yield "Staterooms", ship.crew.staterooms
    yield "Pilots a hull", ship.crew.pilots
    yield "Missile turns", verdict.missile_turns(ship)


def _computed(sheet: Worksheet, top: int, verdict: Verdict) -> int:
    ships = verdict.fleet.classes
    by_class = [list(_figures(ship, verdict)) for ship in ships]
    rows = [
        [cells[0][0], *(value if value is None or isinstance(value, str) else plain(value) for _, value in cells)]
        for cells in zip(*by_class, strict=True)
    ]
    after = writer.put_table(sheet, top, "Each class", ["Class", *(ship.name for ship in ships)], rows)
    for row in sheet.iter_rows(min_row=top + 2, max_row=after - 2, min_col=2):
        for cell in row:
            if isinstance(cell.value, int | float):
                cell.number_format = "#,##0" if isinstance(cell.value, int) else "#,##0.0##"
                if cell.value < 0:
                    cell.fill = writer.fill(ERROR)
    writer.set_widths(sheet, [29] * len(ships), 2)
    return after


def _list_findings(sheet: Worksheet, top: int, findings: Sequence[Finding]) -> None:
    for row, finding in enumerate(findings, top):
        label = put(sheet, row, 1, f"{finding.severity}: {finding.code}", writer.LABEL)
        label.fill = writer.fill(ERROR if finding.severity == "error" else WARNING)
        put(sheet, row, 2, str(finding), writer.PROSE)
        sheet.merge_cells(start_row=row, start_column=2, end_row=row, end_column=5)
        sheet.row_dimensions[row].height = 16 * (len(str(finding)) // 115 + 1) + 2
