"""The Hits sheet becomes a log."""

from collections.abc import Iterator, Sequence
from typing import Any

from tcs.combat import slots, tables
from tcs.combat.calls import Call, Deed, LogRow
from tcs.combat.log import Logged
from tcs.combat.positions import BATTLE_LINE, is_engaged
from tcs.combat.results import CRITICAL_NAMES, Harm, TableResult
from tcs.ships.design import SCREENS, System
from tcs.ships.fleet import Fleet
from tcs.support.figures import listed
from tcs.support.problems import raise_any, refuse
from tcs.workbook.cells.hull_table import locate_hulls, named_hulls, records_worth_reading
from tcs.workbook.cells.hulls import HullNames, without_overlaps
from tcs.workbook.cells.table import Record, Table
from tcs.workbook.formats.sheets import Sheet
from tcs.workbook.hits.fields import CRITICAL_CURE, HITS, WEAPON_NAMES, critical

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
        if not found.keys() & {"Result", "Position"} and (
            "Result" not in record.cells or len(table.problems) == before
        ):
            message = f"This {table.layout.place_word} has no result."
            table.fault(record, "Result", message, "Fill it in, or clear the rest.")
        if not named or len(table.problems) > before:
            continue
        runs = without_overlaps(named.runs)
        count = sum(map(len, runs))
        if count < sum(map(len, named.runs)):
            named_twice.append(table.place_name(record.origin.place))
        for row in _rows(record, found, above, table):
            results += count * len(row.turns) * row.times
            if results > MOST_RESULTS:
                message = f"By this row the log comes to over {MOST_RESULTS:,} results, which is the limit."
                raise refuse(message, "Check its hulls, turns and Times.", cell=row.origin.cell("Times"))
            log.append(Logged(named.ship, [number for run in runs for number in run], row))
    table.remark("counted once a hull that is named twice, in", named_twice)
    raise_any(table.problems)
    return log


def _rows(record: Record, found: dict[str, Any], turns: Sequence[int], table: Table) -> Iterator[LogRow]:
    """A row of the log for each result of a record. Their faults go on the table."""
    results: list[Call] = found.get("Result", [Call(Harm.NOTHING)])
    for label in ("System", "Times", "Table", "Crew killed"):
        if label in found and len(results) > 1:
            fix = 'Say it in the result itself, as in "Weapon-1 missile x2", or give that result its own row.'
            table.fault(record, label, f"The row has several results, and {label} could be for any of them.", fix)
            return
    for call in results:
        if call.kind != Harm.NOTHING or "Position" in found:
            row = _row(record, call, found, turns)
            for fault in (*_contradictions(call, found), *_faults(row)):
                table.fault(record, *fault)
            yield row


def _row(record: Record, call: Call, found: dict[str, Any], turns: Sequence[int]) -> LogRow:
    system, table, times = found.get("System"), found.get("Table", call.table), found.get("Times", call.times)
    said = critical(system) if system and call.kind == Harm.CRITICAL else None
    if said and (not call.either or said.kind in call.either):
        call, system = said, None
    system = system or call.system
    if system == "Meson" and call.kind in (Harm.SCREEN, Harm.SCREEN_OUT):
        system = System.SCREEN
    if call.kind not in (Deed.IN_LINE, Harm.NOTHING) and "Turn" not in found:  # a run above must not multiply a hit
        turns = turns[-1:]
    if call.kind == Deed.IN_LINE and len(turns) == 1:  # so many turns from this one on
        turns, times = range(turns[0], turns[0] + times), 1
    killed, position = found.get("Crew killed"), found.get("Position")
    return LogRow(turns, call._replace(table=table), system, times, killed, record.origin, position)


def _contradictions(call: Call, found: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    fix = "Clear one of the two."
    if call.system and found.get("System", call.system) != call.system:
        yield "System", f"The result itself says {call.system.lower()}.", fix
    if call.table != tables.NO_TABLE and found.get("Table", call.table) != call.table:
        yield "Table", f"The result itself says {tables.TABLE_NAMES[call.table]}.", fix
    if call.times > 1 and found.get("Times", call.times) != call.times:
        yield "Times", f"The result itself says {call.times}.", fix
    if call.kind == Deed.IN_LINE and not is_engaged(found.get("Position", BATTLE_LINE)):
        yield "Position", "The result itself says that it is in the line.", fix


def _systems_for(kind: Harm | Deed) -> Sequence[str]:
    """The systems that can be chosen for a kind of result."""
    if kind in (Harm.SCREEN, Harm.SCREEN_OUT):
        return SCREENS
    if kind == Harm.WEAPON:
        return WEAPON_NAMES
    return slots.NAMES if kind == Deed.REPAIR else ()


def _faults(row: LogRow) -> Iterator[tuple[str, str, str]]:
    call, choices = row.call, _systems_for(row.call.kind)
    if call.kind == Harm.CRITICAL:
        either = listed((CRITICAL_NAMES[harm] for harm in call.either), "or")
        fix = f"One die decides; enter {either} under System." if either else CRITICAL_CURE
        yield "Result", "The row does not say what the critical hit.", fix
        return
    subject = str(call._replace(size=0)).removeprefix("Critical: ").capitalize()
    fix = f"Choose {listed((choice.lower() for choice in choices), 'or')}." if choices else "Clear the cell."
    if row.system is None and call.kind == Deed.REPAIR:
        yield "System", "The row does not say what was repaired.", fix
    if row.system and row.system not in choices and not row.system.startswith(subject):
        yield "System", f"This result cannot fall on {row.system.lower()}.", fix
    if row.killed is not None and call.kind not in (Harm.CREW, Harm.CREW_OUT):
        yield "Crew killed", "Only a Crew result kills crew.", "Clear the cell."
    if call.kind == Deed.IN_LINE and row.times > 1:
        yield "Times", "A hull is in the line once a turn, and this row has several turns.", "Clear the cell."
    is_named = call.kind == Harm.COMPUTER and call.table != tables.NO_TABLE
    if is_named and not tables.is_on_table(call.table, TableResult(Harm.COMPUTER, call.size)):
        yield (
            "Result",
            f"{call} is not on the {tables.TABLE_NAMES[call.table]} table.",
            "Check the result and its table.",
        )
