"""The volley tables and the damage strips, as lines of fixed width, which are far quicker to lay out than cells."""

from collections.abc import Iterable, Iterator
from functools import cache
from math import ceil
from typing import Any, NamedTuple

from tcs.combat import volleys
from tcs.combat.chances import TWO_DICE
from tcs.combat.results import WORDS
from tcs.combat.shot import INTERIOR_THROW, DamageThrow
from tcs.support.figures import listed

FEW = 10


class FixedTable(NamedTuple):
    title: str
    heading: str
    rows: list[tuple[str, str]]  # each row's label, and the rest of it


def _cells(cells: Iterable[object], width: int) -> str:
    return "".join(f"{cell:>{width}}" for cell in cells)


def _error_in_percent(rows: Iterable[int]) -> int:
    errors = (volleys.spread_error(row, need, volleys.successes(row, need)) for row in rows for need in volleys.NEEDS)
    return ceil(100 * max(errors))


@cache
def volley_tables() -> dict[str, Any]:
    tables = [
        FixedTable(
            f"{need}+",
            " " * 4 + _cells(TWO_DICE, 4),
            [(f"{row:>4}", _cells(volleys.successes(row, need), 4)) for row in volleys.ROWS],
        )
        for need in volleys.NEEDS
    ]
    errors = _error_in_percent(volleys.ROWS), _error_in_percent(row for row in volleys.ROWS if row >= FEW)
    return {"tables": tables, "largest_error": errors[0], "error_from_ten": errors[1]}


@cache
def strip_error_in_percent() -> int:
    return ceil(100 * max(map(volleys.strip_spread_error, set(volleys.totals_of_each_result()))))


def _strip(title: str, cells: list[str]) -> FixedTable:
    """Two lines for each face of the first die, with three blocks of six cells in each."""
    blocks = [_cells((cell or "." for cell in cells[start : start + 6]), 5) for start in range(0, len(cells), 6)]
    rows = [
        (f"{line // 2 + 1}, {'4-6' if line % 2 else '1-3'}", " |".join(blocks[3 * line : 3 * line + 3]))
        for line in range(12)
    ]
    headings = (f"second die {block} or {block + 3}" for block in (1, 2, 3))
    return FixedTable(title, "dice  " + "  ".join(f"{heading:^30}" for heading in headings), rows)


def strips(throws: Iterable[DamageThrow]) -> Iterator[FixedTable]:
    """One for each of these throws, or for several that read alike, and then those that a result can call for."""
    alike: dict[tuple[str, ...], dict[str, None]] = {}
    for throw in sorted(
        {*throws, INTERIOR_THROW}, key=lambda its: (its.table, its.armor + its.other, its.on_fib, its.armor)
    ):
        alike.setdefault(tuple(volleys.strip_of(throw)), {})[str(throw)] = None
    yield from (_strip(listed(names), list(cells)) for cells, names in alike.items())
    yield _strip("criticals: the total to read on the critical table", list(map(str, volleys.STRIP)))


def strip_key() -> str:
    return ", ".join(f"{letter} {WORDS[harm].lower()}" for harm, letter in volleys.LETTERS.items() if letter)
