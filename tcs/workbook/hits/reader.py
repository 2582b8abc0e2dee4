"""The Hits sheet becomes a log."""

from collections.abc import Iterator, Sequence
from typing import Any

from tcs.combat import calls, tables
from tcs.combat.calls import Call, LogRow
from tcs.combat.log import Logged
from tcs.combat.spread import WEAPON_SLOTS
from tcs.figures import listed
from tcs.problems import raise_any, refuse
from tcs.ships.design import SCREENS, System
from tcs.ships.fleet import Fleet
from tcs.workbook.cells.hull_table import locate_hulls, named_hulls, records_worth_reading
from tcs.workbook.cells.hulls import HullNames, without_overlaps
from tcs.workbook.cells.table import Record, Table
from tcs.workbook.formats.sheets import Sheet
from tcs.workbook.hits.fields import CRITICAL_CURE, HITS, REPAIRABLE, critical

MOST_RESULTS = 500_000


def looks_like_hits(sheet: Sheet, hulls: HullNames) -> bool:
    """Whether a sheet has columns of hulls and results, and either turns or a name that speaks of hits."""
    label_run = locate_hulls(sheet, HITS, hulls)
    return (
        label_run is not None
        and "Result" in label_run.labels
        and ("Turn" in label_run.labels or "hits" in sheet.name.casefold())
    )


def read_log(table: Table, fleet: Fleet) -> list[Logged]:
    """The sheet's rows, in order. Raises InputError for any cell that cannot be read."""
    hulls, log = HullNames(fleet), []
    above: Sequence[int] = (1,)
    results, named_twice = 0, []
    for record in records_worth_reading(table):
        before = len(table.problems)
        found = table.values(record)
        above = found.get("Turn", above)
        if record.cells.keys() <= {"Turn"}:
            continue
        named = named_hulls(record, table, hulls)
        if "Result" not in found and ("Result" not in record.cells or len(table.problems) == before):
            message = f"This {table.layout.place_word} has no result."
            table.fault(record, "Result", message, "Fill it in, or clear the rest.")
        if named and len(table.problems) == before and found["Result"].kind != tables.NOTHING:
            row = _row(record, found, above)
            for fault in (*_contradictions(found), *_faults(row)):
                table.fault(record, *fault)
            runs = without_overlaps(named.runs)
            count = sum(map(len, runs))
            if count < sum(map(len, named.runs)):
                named_twice.append(table.place_name(record.origin.place))
            results += count * len(row.turns) * row.times
            if results > MOST_RESULTS:
                message = f"By this row the log comes to over {MOST_RESULTS:,} results, which is the limit."
                raise refuse(message, "Check its hulls, turns and Times.", cell=row.origin.cell("Times"))
            log.append(Logged(named.ship, [number for run in runs for number in run], row))
    table.remark("counted once a hull that is named twice, in", named_twice)
    raise_any(table.problems)
    return log


def _row(record: Record, found: dict[str, Any], turns: Sequence[int]) -> LogRow:
    call: Call = found["Result"]
    system, table, times = found.get("System"), found.get("Table", call.table), found.get("Times", call.times)
    said = critical(system) if system and call.kind == tables.CRITICAL and len(call.critical) != 1 else None
    if said and (not call.critical or said.critical[0] in call.critical):
        call, system = said, None
    system = system or call.system
    if system == "Meson" and (call.kind == "Screen" or call.critical == ("screen",)):
        system = System.SCREEN
    if call.kind != calls.IN_LINE and "Turn" not in found:  # a run of turns above must not multiply a hit
        turns = turns[-1:]
    if call.kind == calls.IN_LINE and len(turns) == 1:  # so many turns from this one on
        turns, times = range(turns[0], turns[0] + times), 1
    return LogRow(turns, call._replace(table=table), system, times, found.get("Crew killed"), record.origin)


def _contradictions(found: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    call: Call = found["Result"]
    for label, said in (
        ("System", call.system),
        ("Table", call.table),
        ("Times", call.times if call.times > 1 else 0),
    ):
        if said and found.get(label, said) != said:
            yield label, f"The result itself says {str(said).lower()}.", "Clear one of the two."


def _faults(row: LogRow) -> Iterator[tuple[str, str, str]]:
    call = row.call
    if call.kind == tables.CRITICAL and len(call.critical) != 1:
        fix = f"One die decides; enter {listed(call.critical, 'or')} under System." if call.critical else CRITICAL_CURE
        yield "Result", "The row does not say what the critical hit.", fix
        return
    what = call.critical[0].capitalize() if call.kind == tables.CRITICAL else call.kind
    choices: tuple[str, ...] = {"Weapon": WEAPON_SLOTS, "Screen": SCREENS, calls.REPAIR: REPAIRABLE}.get(what, ())
    fix = f"Choose {listed((choice.lower() for choice in choices), 'or')}." if choices else "Clear the cell."
    if row.system is None and what == calls.REPAIR:
        yield "System", "The row does not say what was repaired.", fix
    if row.system and row.system not in choices and not row.system.startswith(what):
        yield "System", f"This result cannot fall on {row.system.lower()}.", fix
    if row.killed is not None and what != "Crew":
        yield "Crew killed", "Only a Crew result kills crew.", "Clear the cell."
    if call.kind == calls.IN_LINE and row.times > 1:
        yield "Times", "A hull is in the line once a turn, and this row has several turns.", "Clear the cell."
    if (
        call.kind == "Computer"
        and call.table
        and f"Computer-{call.size}" not in tables.DAMAGE_TABLES[call.table].values()
    ):
        yield "Result", f"Computer-{call.size} is not on the {call.table} table.", "Check the result and its table."
