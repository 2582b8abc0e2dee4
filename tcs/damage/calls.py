"""A result as players call it, and what it does to a hull, in a hit log or in a game with their own dice."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from tcs.damage import combat_tables, harm, slots
from tcs.damage.combat_tables import CRITICAL_NAMES, NUMBERED, Harm, TableResult
from tcs.damage.hull_state import Build, HullState
from tcs.fleet.scenario import CombatRules
from tcs.support.origin import Origin

STANDS = "It stands as played."


class Deed(Enum):
    """What a log records besides the results of the tables. The values are its words."""

    IN_LINE = "In line"
    TANKS_LOST = "Drop tanks lost"
    WOKEN = "Frozen watch woken"
    ABANDONED = "Abandoned"
    REPAIR = "Repair"


class Call(NamedTuple):
    """A result as it is called out."""

    kind: Harm | Deed
    size: int = 0
    either: tuple[Harm, ...] = ()  # of a critical that one more die must decide
    table: int = combat_tables.NO_TABLE  # the damage table, where it was said
    system: str | None = None  # and these, where the result itself gives them
    times: int = 1

    def __str__(self) -> str:
        if isinstance(self.kind, Deed):
            return self.kind.value
        return "Natural 2" if self.kind == Harm.ARMOR else str(TableResult(self.kind, self.size))


class LogRow(NamedTuple):
    turns: Sequence[int]
    call: Call
    system: str | None
    times: int
    killed: int | None
    origin: Origin
    position: int | None = None  # where the hull is from this turn on


class Impossible(Exception):
    """Damage that the hull could not have taken. The message follows the hull's name."""

    def __init__(self, row: LogRow, label: str, message: str, fix: str) -> None:
        super().__init__(message)
        self.row, self.label, self.message, self.fix = row, label, message, fix


def every_call() -> list[str]:
    """Every call in words, as a drop-down list offers them."""
    thrown = sorted({result for row in combat_tables.DAMAGE_ROWS.values() for result in row if result.harm in NUMBERED})
    others = (Harm.SHATTERED, *CRITICAL_NAMES, Harm.ARMOR, *Deed)
    return [*map(str, thrown), *(str(Call(kind)) for kind in others)]


class Objection(NamedTuple):
    """Why a result cannot be, or may not be. The message follows the hull's name."""

    label: str  # the column of a hit log that is at fault
    message: str
    fix: str = STANDS
    is_impossible: bool = False  # or else the rules forbid it, but it could have been played


def objections(
    build: Build, state: HullState, call: Call, slot: int, rules: CombatRules, when: str = ""
) -> Iterator[Objection]:
    """`slot` is the system that a repair names. `when` is as in " on turn 3"."""
    kind = call.kind
    if kind == Harm.ARMOR and not rules.armor_on_natural_2:
        yield Objection("Result", "loses no armor to a natural 2, since this scenario lacks 1982 rule 9", "Delete it.")
    elif kind == Deed.TANKS_LOST and not build.drop_tanks:
        yield Objection("Result", "has no drop tanks", "Check the hull.", True)
    elif kind == Deed.ABANDONED and not rules.strafing:
        yield Objection("Result", "cannot be abandoned, since this scenario lacks 1982 rule 15")
    elif kind == Deed.WOKEN and not state.asleep:
        yield Objection("Result", f"has no frozen watch to wake{when}", "Check the hull.", True)
    elif kind == Deed.REPAIR:
        system = "system" if slot == slots.NO_SLOT else slots.NAMES[slot].lower()
        if slot == slots.NO_SLOT or not harm.is_damaged(build, state, slot):
            fix = 'Name a damaged one, as in "Repair computer".'
            yield Objection("System", f"has no damaged {system} to repair{when}", fix, True)
        elif rules.no_repairs:
            yield Objection("Result", "was repaired, which 1982 rule 7 forbids")
        elif state.beyond_repair & slots.bit(slot):
            yield Objection("Result", f"lost its {system} to a critical, which cannot be repaired")


def table_of(call: Call) -> int:
    """The table that a result came from. It matters only to a fib, so a Computer result is interior if it can be."""
    if call.kind != Harm.COMPUTER or call.table != combat_tables.NO_TABLE:
        return call.table
    is_interior = combat_tables.is_on_table(combat_tables.INTERIOR, TableResult(Harm.COMPUTER, call.size))
    return combat_tables.INTERIOR if is_interior else combat_tables.RADIATION


def carry_out(build: Build, state: HullState, call: Call, slot: int, rules: CombatRules) -> None:
    """Apply a result that is not impossible. `slot` is the system that it falls on or repairs, where it needs one."""
    kind = call.kind
    if kind == Deed.TANKS_LOST:
        state.tanks_lost = True
    elif kind == Deed.ABANDONED:
        harm.abandon(state)
    elif kind == Deed.WOKEN:
        harm.wake(build, state)
    elif kind == Deed.REPAIR:
        harm.repair(build, state, slot)
    elif isinstance(kind, Harm) and (kind != Harm.ARMOR or rules.armor_on_natural_2):
        harm.take_result(build, state, TableResult(kind, call.size), table_of(call), slot, rules)
