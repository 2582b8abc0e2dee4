"""A copy of a workbook with its findings marked on the cells, and a sheet of computed figures."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from tcs.fleet.batteries import hardpoints_allowed, hardpoints_used
from tcs.fleet.findings import Finding
from tcs.fleet.ship import Ship
from tcs.fleet.usp import tank_profile, usp
from tcs.fleet.verdict import Verdict, input_findings
from tcs.support.figures import Amount, plain
from tcs.support.problems import InputError
from tcs.workbook import writer
from tcs.workbook.copies import Copies, EntryCopy, add_formulas, copied_cell, copy_book, copy_entry, labelled_copy
from tcs.workbook.entry import Entry
from tcs.workbook.fleet_sheet import FleetSheet, read_fleet_sheet
from tcs.workbook.rules_sheet import find_rules
from tcs.workbook.sheets import Book
from tcs.workbook.ships_sheet import read_ships
from tcs.workbook.writer import ERROR, WARNING, NewBook, NewSheet


def annotated(entry: Entry, verdict: Verdict) -> bytes:
    book, sheets, *_ = copy_entry(entry, scenario=verdict.scenario, keep_auto=True)
    for finding in verdict.findings:
        # A finding about the whole fleet is marked where its cure would go.
        if cell := finding.cell or next((edit.cell for edit in reversed(finding.edits)), None):
            mark(sheets, cell, finding.severity == "error", f"{finding.message} {finding.fix}")
    sheet = _report(book, f"{verdict.word} under {verdict.scenario.title}: {verdict.tally}")
    for row, gauge in enumerate(verdict.gauges, 3):
        sheet.put(row, 1, gauge.name, writer.LABEL)
        sheet.put(row, 2, gauge.text)
    _list_findings(sheet, _computed(sheet, len(verdict.gauges) + 4, verdict), verdict.findings)
    book.opens_at = sheets[entry.ships.sheet]
    return book.to_bytes()


def annotated_unreadable(source: Book, error: InputError) -> bytes:
    """A copy of a workbook that opens, with the cells that cannot be read marked."""
    ships, about = None, FleetSheet()
    with suppress(InputError):
        ships = read_ships(source)
        about = read_fleet_sheet(source, [sheet for sheet in source.sheets if sheet not in ships.sheets])
    book, sheets = copy_book(source, filter(None, (about.table, ships)))
    if ships:
        rules = find_rules(source)
        add_formulas(
            EntryCopy(book, sheets, labelled_copy(sheets, about.table), sheets[rules] if rules else None), ships, None
        )
    findings = input_findings(error)
    for finding in findings:
        if finding.cell:
            mark(sheets, finding.cell, True, f"{finding.message} {finding.fix}")
    sheet = _report(book, "NOT READ. Mend the cells below, and the figures can be computed")
    _list_findings(sheet, 3, findings)
    book.opens_at = sheets[ships.sheet] if ships else sheet
    return book.to_bytes()


def mark(sheets: Copies, cell: str, is_error: bool, text: str) -> None:
    if copied := copied_cell(sheets, cell):
        copied.sheet.flag(copied.row, copied.column, text, is_error=is_error)


def _report(book: NewBook, title: str) -> NewSheet:
    sheet = book.add_own_sheet("Computed", f"{title}. Check again after any change.")
    sheet.set_widths([28, *[29] * 12])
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


def _computed(sheet: NewSheet, top: int, verdict: Verdict) -> int:
    ships = verdict.fleet.classes
    by_class = [list(_figures(ship, verdict)) for ship in ships]
    rows = [
        [cells[0][0], *(value if value is None or isinstance(value, str) else plain(value) for _, value in cells)]
        for cells in zip(*by_class, strict=True)
    ]
    after = sheet.put_table(top, "Each class", ["Class", *(ship.name for ship in ships)], rows)
    for (row, _), cell in sheet.cells.items():
        if row > top and isinstance(cell.value, int | float):
            cell.style = cell.style.showing("#,##0" if isinstance(cell.value, int) else "#,##0.0##")
            cell.style = cell.style._replace(back=ERROR) if cell.value < 0 else cell.style
    sheet.set_widths([29] * len(ships), 2)
    return after


def _list_findings(sheet: NewSheet, top: int, findings: Sequence[Finding]) -> None:
    for row, finding in enumerate(findings, top):
        colour = ERROR if finding.severity == "error" else WARNING
        sheet.put(row, 1, f"{finding.severity}: {finding.code}", writer.LABEL._replace(back=colour))
        sheet.put(row, 2, str(finding), writer.PROSE)
        sheet.merged.append((row, 2, row, 5))
        sheet.heights[row] = 16 * (len(str(finding)) // 115 + 1) + 2
