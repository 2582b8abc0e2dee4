"""What a hit log records."""

from collections.abc import Sequence
from typing import NamedTuple

from tcs.combat import tables
from tcs.origin import Origin

NUMBERED = ("Weapon", "Fuel", "Maneuver", "Jump", "Power", "Computer", "Screen", "Crew")
IN_LINE, NATURAL_2, TANKS_LOST, WOKEN, ABANDONED, REPAIR = OTHERS = (
    "In line",
    "Natural 2",
    "Drop tanks lost",
    "Frozen watch woken",
    "Abandoned",
    "Repair",
)


class Call(NamedTuple):
    """A result as it is called out."""

    kind: str  # one of NUMBERED or OTHERS, tables.SHATTERED or tables.CRITICAL
    size: int = 0
    critical: tuple[str, ...] = ()  # a row of tables.CRITICALS, or one half of it
    table: str = ""  # the damage table, where it was said
    system: str | None = None  # and these, where the result itself gives them
    times: int = 1


class LogRow(NamedTuple):
    turns: Sequence[int]
    call: Call
    system: str | None
    times: int
    killed: int | None
    origin: Origin


class Impossible(Exception):
    """Damage that the hull could not have taken. The message follows the hull's name."""

    def __init__(self, row: LogRow, label: str, message: str, fix: str) -> None:
        super().__init__(message)
        self.row, self.label, self.message, self.fix = row, label, message, fix


def every_call() -> list[str]:
    """As a drop-down list offers them."""
    thrown = {result for row in tables.DAMAGE_ROWS.values() for result in row}
    numbered = [result for kind in NUMBERED for result in sorted(thrown) if result.startswith(f"{kind}-")]
    criticals = [f"Critical: {name}" for names in tables.CRITICALS.values() for name in names]
    return [*numbered, tables.SHATTERED, *criticals, *OTHERS]
