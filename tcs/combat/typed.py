"""What one typed result does to a hull. The hit log and a game with the players' own dice both go through this."""

from collections.abc import Iterator
from typing import NamedTuple

from tcs.combat import harm, slots, tables
from tcs.combat.calls import Call, Deed
from tcs.combat.results import Harm, TableResult
from tcs.combat.state import Build, HullState
from tcs.rules.scenario import CombatRules

STANDS = "It stands as played."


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
    if call.kind != Harm.COMPUTER or call.table != tables.NO_TABLE:
        return call.table
    is_interior = tables.is_on_table(tables.INTERIOR, TableResult(Harm.COMPUTER, call.size))
    return tables.INTERIOR if is_interior else tables.RADIATION


def carry_out(build: Build, state: HullState, call: Call, slot: int, rules: CombatRules) -> None:
    """Apply a result that is not impossible. `slot` is the system that it falls on or repairs, where it needs one."""
    kind = call.kind
    if kind == Deed.TANKS_LOST:
        state.tanks_lost = True
    elif kind == Deed.ABANDONED:
        harm.abandon(state)
    elif kind == Deed.WOKEN:
        harm.wake(state)
    elif kind == Deed.REPAIR:
        harm.repair(build, state, slot)
    elif isinstance(kind, Harm) and (kind != Harm.ARMOR or rules.armor_on_natural_2):
        harm.take_result(build, state, TableResult(kind, call.size), table_of(call), slot, rules)
