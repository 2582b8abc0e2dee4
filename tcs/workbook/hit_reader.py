"""The Hits sheet becomes a log."""

from collections.abc import Iterator
from typing import Any

from tcs.combat import calls, tables
from tcs.combat.calls import Call, LogRow
from tcs.combat.log import Logged
from tcs.combat.replay import WEAPON_SLOTS
from tcs.figures import listed
from tcs.problems import raise_any
from tcs.ships.design import SCREENS, System
from tcs.ships.fleet import Fleet
from tcs.workbook.damage_reader import named_hulls
from tcs.workbook.grid import Sheet
from tcs.workbook.hit_fields import HITS, REPAIRABLE
from tcs.workbook.hulls import HullNames
from tcs.workbook.table import CELLS_TO_RECOGNISE, Record, Table, locate


def looks_like_hits(sheet: Sheet) -> bool:
    spot = locate(sheet.read(CELLS_TO_RECOGNISE), HITS)
    return spot is not None and {"Turn", "Result"} <= spot.labels


def read_log(table: Table, fleet: Fleet) -> list[Logged]:
    """Raises InputError for any cell that cannot be read."""
    hulls, log, turns = HullNames(fleet), [], range(1, 2)
    for record in table.records:
        before = len(table.problems)
        found = table.values(record)
        turns = found.get("Turn", turns)
        if record.cells.keys() <= {"Turn"}:
            continue
        named = named_hulls(record, table, hulls)
        if "Result" not in found and ("Result" not in record.cells or len(table.problems) == before):
            table.fault(
                record, "Result", f"This {table.layout.place_word} has no result.", "Fill it in, or clear the rest."
            )
        if named and len(table.problems) == before:
            row = _row(record, found, turns)
            for fault in _faults(row, found):
                table.fault(record, *fault)
            log.append(Logged(*named, row))
    raise_any(table.problems)
    return log


def _row(record: Record, found: dict[str, Any], turns: range) -> LogRow:
    call: Call = found["Result"]._replace(table=found.get("Table") or found["Result"].table)
    system, times = found.get("System"), found.get("Times", 1)
    if system and system.lower() in call.critical:
        call, system = call._replace(critical=(system.lower(),)), None
    if system == "Meson" and (call.kind == "Screen" or call.critical == ("screen",)):
        system = System.SCREEN
    if call.kind == calls.IN_LINE and len(turns) == 1:  # so many turns from this one on
        turns, times = range(turns.start, turns.start + times), 1
    return LogRow(turns, call, system, times, found.get("Crew killed"), record.origin)


def _faults(row: LogRow, found: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    call = row.call
    if len(call.critical) > 1:
        yield (
            "System",
            "One die decides this critical, and the row does not say how it fell.",
            f"Enter {listed(call.critical, 'or')}.",
        )
        return
    what = call.critical[0].capitalize() if call.kind == tables.CRITICAL else call.kind
    choices: tuple[str, ...] = {"Weapon": WEAPON_SLOTS, "Screen": SCREENS, calls.REPAIR: REPAIRABLE}.get(what, ())
    repeats_result = row.system is not None and row.system.startswith(what)
    if (row.system or what == calls.REPAIR) and row.system not in choices and not repeats_result:
        fix = f"Choose {listed((choice.lower() for choice in choices), 'or')}." if choices else "Clear the cell."
        yield "System", f"This result cannot fall on {(row.system or 'nothing').lower()}.", fix
    if row.killed is not None and what != "Crew":
        yield "Crew killed", "Only a Crew result kills crew.", "Clear the cell."
    if call.kind == calls.IN_LINE and row.times > 1:
        yield "Times", "A hull is in the line once a turn, and this row has several turns.", "Clear the cell."
    if found["Result"].table not in ("", call.table):
        yield "Table", f"The result names the {found['Result'].table} table.", "Clear one of the two."
