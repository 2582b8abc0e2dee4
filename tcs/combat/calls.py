"""What a hit log records."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from tcs.combat import tables
from tcs.combat.results import CRITICAL_NAMES, NUMBERED, Harm, TableResult
from tcs.support.origin import Origin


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
    table: int = tables.NO_TABLE  # the damage table, where it was said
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
    thrown = sorted({result for row in tables.DAMAGE_ROWS.values() for result in row if result.harm in NUMBERED})
    others = (Harm.SHATTERED, *CRITICAL_NAMES, Harm.ARMOR, *Deed)
    return [*map(str, thrown), *(str(Call(kind)) for kind in others)]
