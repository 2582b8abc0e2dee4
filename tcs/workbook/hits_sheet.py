"""The Hits sheet's columns, results as players call them out, and reading the sheet as a log."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from tcs.damage import calls, combat_tables, slots
from tcs.damage.calls import Call, Deed, LogRow
from tcs.damage.combat_tables import CRITICAL_NAMES, NUMBERED, Harm, TableResult
from tcs.damage.hit_log import Logged
from tcs.damage.hull_damage import SPINAL
from tcs.damage.positions import BATTLE_LINE, POSITIONS, is_engaged
from tcs.fleet.design import SCREENS, System
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import MOST_TURNS
from tcs.fleet.weapon_tables import KINDS, Weapon
from tcs.support.figures import clipped, listed
from tcs.support.problems import did_you_mean, raise_any, refuse
from tcs.workbook import cell_values
from tcs.workbook.cell_numbers import BadValue, Context, Whole, folded
from tcs.workbook.cell_values import OneOf
from tcs.workbook.fleet_fields import SHIPS, weapon_spellings
from tcs.workbook.hull_names import (
    HullNames,
    locate_hulls,
    named_hulls,
    ranges,
    records_worth_reading,
    without_overlaps,
)
from tcs.workbook.labelled_table import Record, Table
from tcs.workbook.labels import Field, Fields
from tcs.workbook.sheets import Sheet, Value, cell_text

MOST_TIMES = 1_000
CRITICAL_CURE = f'Type it as in "Critical: bridge", with {listed(CRITICAL_NAMES.values(), "or")}.'
WEAPON_NAMES = tuple(slots.NAMES[slot] for slot in slots.WEAPONS)

_NUMBERED = {harm.name.lower(): harm for harm in NUMBERED} | {
    "weapons": Harm.WEAPON,
    "wpn": Harm.WEAPON,
    **{harm.name[0].lower(): harm for harm in (Harm.WEAPON, Harm.FUEL, Harm.JUMP, Harm.POWER)},
    "screens": Harm.SCREEN,
    "mdrive": Harm.MANEUVER,
    "maneuverdrive": Harm.MANEUVER,
    "jdrive": Harm.JUMP,
    "jumpdrive": Harm.JUMP,
    "powerplant": Harm.POWER,
    "pp": Harm.POWER,
}
_OTHERS: dict[str, Harm | Deed] = {
    r"(in)?(the)?(battle)?line(ofbattle)?|strafing|strafe": Deed.IN_LINE,
    r"nat(ural)?(2|two)": Harm.ARMOR,
    r"(fuel)?(tanks?)?shattered": Harm.SHATTERED,
    r"(drop)?tanks?(lost|destroyed)": Deed.TANKS_LOST,
    r"(frozen)?watch(woken|awake|awakened|revived)|wake(the)?(frozen)?watch": Deed.WOKEN,
    r"abandon(ed)?(ship)?": Deed.ABANDONED,
    r"repair(ed)?": Deed.REPAIR,
    r"noeffect|nothing|miss(ed)?": Harm.NOTHING,
}
_CRITICALS = {
    r"(ship)?vapori[sz]ed": Call(Harm.VAPORIZED),
    r"bridge": Call(Harm.BRIDGE_OUT),
    r"computer": Call(Harm.COMPUTER_OUT),
    r"maneuver(drive)?|mdrive": Call(Harm.MANEUVER_OUT),
    r"(one|1)?screen": Call(Harm.SCREEN_OUT),
    r"jump(drive)?|jdrive": Call(Harm.JUMP_OUT),
    r"hangars?(boatdeck)?|boatdeck": Call(Harm.HANGARS_OUT),
    r"power(plant)?|pp": Call(Harm.POWER_OUT),
    r"crew1?": Call(Harm.CREW_OUT),
    r"spinal(mount)?": Call(Harm.SPINAL_OUT),
    r"firecontrol": Call(Harm.FIRE_CONTROL_OUT),
    r"spinal(mount)?firecontrol": Call(Harm.CRITICAL, either=combat_tables.CRITICALS[11]),
    r"frozenwatch": Call(Harm.WATCH_OUT),
    r"(ships)?troops": Call(Harm.TROOPS_OUT),
    r"frozenwatch(ships)?troops": Call(Harm.CRITICAL, either=combat_tables.CRITICALS[12]),
}
_TABLE = r"\b(radiation|rad|surface|interior)\b( explosion)?"

MOST_RESULTS = 500_000


def critical(what: str) -> Call | None:
    """The critical that broke this, as in "power plant" or "damper"."""
    bare = "".join(cell_values.words(what))
    for pattern, call in _CRITICALS.items():
        if re.fullmatch(pattern, bare):
            return call
    return Call(Harm.SCREEN_OUT, system=_SYSTEMS[bare]) if _SYSTEMS.get(bare) in SCREENS else None


def _numbered(bare: str) -> Call | None:
    """The call in `Weapon-2`, or with its system, `Weapon-2 missile` or `Missile-2`."""
    if found := re.fullmatch(r"([a-z]+)([1-9])(?:on)?([a-z]*)", bare):
        name, size, system = found.groups()
        if name in _NUMBERED and (not system or system in _SYSTEMS):
            return Call(_NUMBERED[name], int(size), system=_SYSTEMS.get(system))
        if not system and _SYSTEMS.get(name) in (*WEAPON_NAMES, *SCREENS):
            return Call(Harm.SCREEN if _SYSTEMS[name] in SCREENS else Harm.WEAPON, int(size), system=_SYSTEMS[name])
    return None


def _table(value: Value, context: Context) -> int:
    spellings = {"rad": "radiation"} | {f"{name}explosion": name for name in combat_tables.TABLE_NAMES}
    return combat_tables.TABLE_NAMES.index(OneOf(combat_tables.TABLE_NAMES, spellings)(value, context))


def _calls(value: Value, context: Context) -> list[Call]:
    """The results in a cell, as in "Weapon-1 x2, Fuel-1".

    One result may itself hold a comma, so it is tried whole first.
    """
    try:
        return [_call(value, context)]
    except BadValue:
        pieces = [piece.strip() for piece in re.split(r"[,;+]", cell_text(value)) if piece.strip()]
        if len(pieces) < 2:
            raise
    found = []
    for piece in pieces:
        try:
            found.append(_call(piece, context))
        except BadValue as error:
            raise BadValue(f'has "{clipped(piece)}", which {error.message}', error.fix) from None
    return found


def position(value: Value, context: Context) -> int:
    """One of rule 15's positions, by its name or its number."""
    spellings = {str(number): name for number, name in enumerate(POSITIONS)}
    spellings |= {"line": "Battle line", "inline": "Battle line", "safe": "Safe area", "rear": "Enemy rear"}
    spellings |= {"strafe": "Strafe line", "strafing": "Strafe line", "inreserve": "Reserve"}
    return POSITIONS.index(OneOf(POSITIONS, spellings)(value, context))


def _call(value: Value, context: Context) -> Call:
    text, *repeat = re.split(r" ?\bx ?([1-9]\d{0,2})$", folded(value))
    said = re.search(_TABLE, text)
    table = _table(said[1], context) if said else combat_tables.NO_TABLE
    bare = "".join(cell_values.words(re.sub(_TABLE, "", text)))
    call = _numbered(bare) or next(
        (Call(kind) for pattern, kind in _OTHERS.items() if re.fullmatch(pattern, bare)), None
    )
    if call is None and (system := _SYSTEMS.get(re.sub(r"^repair(ed)?|repaired$", "", bare))) and "repair" in bare:
        call = Call(Deed.REPAIR, system=system)
    # "Bridge destroyed" can only be a critical, and so needs no more; a bare "Computer" might not be one.
    what = re.sub(r"^crit(ical)?(hit)?|(destroyed|disabled|out|dead)$", "", bare)
    if call is None and (what != bare or "vapori" in what):
        call = critical(what) if what else Call(Harm.CRITICAL) if bare.startswith("crit") else None
    if call:
        return call._replace(table=table, times=int(repeat[0]) if repeat else 1)
    if "crit" in bare or (said and not bare):
        fix = CRITICAL_CURE if bare else 'Enter what that gave, as in "Power-1".'
        raise BadValue("does not say what was hit." if bare else "calls for another throw.", fix)
    # A looser guess than this could name another result altogether.
    guess = did_you_mean(text, calls.every_call(), cutoff=0.8)
    raise BadValue("is not known.", f'{guess}Type it as in "Weapon-2", "Critical: power plant" or "In line".')


def _turns(value: Value, context: Context) -> tuple[int, ...]:
    found = ranges(re.sub(r"^t(urns?)? ?|[.,]0+$", "", folded(value)))
    if not found or not all(1 <= run.start < run.stop <= MOST_TURNS + 1 for run in found):
        raise BadValue("is not a turn.", f'Type 1 to {MOST_TURNS:,}, or several as in "3 to 7".')
    return tuple(turn for run in without_overlaps(found) for turn in run)


def _spellings() -> dict[str, str]:
    names: dict[str, str] = dict(KINDS)
    names |= {name: weapon for weapon in Weapon for name in weapon_spellings(weapon, "", "turret", "bay", "battery")}
    names |= {name: system for system in slots.NAMES if system in SHIPS.by_label for name in SHIPS[system].also}
    names |= {
        "beam laser": Weapon.LASER,
        "pulse laser": Weapon.LASER,
        "plasma gun": Weapon.ENERGY,
        "fusion gun": Weapon.ENERGY,
        **{name: name for name in slots.NAMES},
        "screen": System.SCREEN,
        "spinal meson": SPINAL,
        "spinal particle": SPINAL,
    }
    return {"".join(cell_values.words(name)): str(system) for name, system in names.items()}


_SYSTEMS = _spellings()
# A System cell may also say what a critical hit.
_WHAT_CRITICALS_HIT = tuple(
    name.capitalize() for name in CRITICAL_NAMES.values() if "".join(name.split()) not in _SYSTEMS
)
HITS = Fields(
    (
        Field(
            "Ship",
            cell_values.text,
            'The hull, as in "Cairn 7", or hulls that each took this, as in "Cairn 1-12"',
            also=("Hull", "Ships", "Hulls", "Target"),
            required=True,
            free_text=True,
        ),
        Field(
            "Turn",
            _turns,
            'A turn, or each of several, as in "3-7". Blank: the last turn of the row above',
            also=("Turns", "Round"),
            zero_matters=True,
        ),
        Field(
            "Result",
            _calls,
            'As it is called out, one or several: "Weapon-1 x2, Critical: power plant". "In line" spends a turn of '
            "missiles",
            also=("Hit", "Results", "Damage"),
            choices=tuple(calls.every_call()),
            required=True,
        ),
        Field(
            "System",
            OneOf((*map(str, slots.NAMES), *_WHAT_CRITICALS_HIT), _SYSTEMS),
            "The weapon or screen that the firer chose. Blank: the level spread chooses",
            also=("Choice", "Chosen", "System chosen", "Weapon"),
            choices=tuple(system.lower() for system in (*WEAPON_NAMES, *SCREENS)),
        ),
        Field(
            "Times",
            Whole(MOST_TIMES),
            "How often, for each hull and each turn. Blank is 1",
            also=("Count", "Qty"),
            zero_matters=True,
            never_shared=True,
        ),
        Field(
            "Table",
            _table,
            "Where a Computer result came from, since a fib computer ignores radiation",
            also=("Damage table",),
            choices=combat_tables.TABLE_NAMES,
        ),
        Field(
            "Crew killed",
            Whole(),
            "Heads lost to a Crew result. Blank: nine tenths for each point",
            also=("Heads", "Head count"),
            zero_matters=True,
            never_shared=True,
        ),
        Field(
            "Position",
            position,
            "Where the hull is from this turn on. The line, or strafing, spends a turn of missiles",
            choices=tuple(name.lower() for name in POSITIONS),
            zero_matters=True,
        ),
    )
)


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
    if call.table != combat_tables.NO_TABLE and found.get("Table", call.table) != call.table:
        yield "Table", f"The result itself says {combat_tables.TABLE_NAMES[call.table]}.", fix
    if call.times > 1 and found.get("Times", call.times) != call.times:
        yield "Times", f"The result itself says {call.times}.", fix
    if call.kind == Deed.IN_LINE and not is_engaged(found.get("Position", BATTLE_LINE)):
        yield "Position", "The result itself says that it is in the line.", fix


def systems_for(kind: Harm | Deed) -> Sequence[str]:
    """The systems that can be chosen for a kind of result."""
    if kind in (Harm.SCREEN, Harm.SCREEN_OUT):
        return SCREENS
    if kind == Harm.WEAPON:
        return WEAPON_NAMES
    return slots.NAMES if kind == Deed.REPAIR else ()


def _faults(row: LogRow) -> Iterator[tuple[str, str, str]]:
    call, choices = row.call, systems_for(row.call.kind)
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
    is_named = call.kind == Harm.COMPUTER and call.table != combat_tables.NO_TABLE
    if is_named and not combat_tables.is_on_table(call.table, TableResult(Harm.COMPUTER, call.size)):
        yield (
            "Result",
            f"{call} is not on the {combat_tables.TABLE_NAMES[call.table]} table.",
            "Check the result and its table.",
        )
