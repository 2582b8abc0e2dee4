"""The referee's card: its combat tables, read out of the rules themselves, the volley tables and the skill checks.

Its code has high throws succeed, which would make more skill worse. tcs reads the die as running low, and keeps the
code's margins of ten.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import groupby
from math import ceil
from typing import Any, NamedTuple

from tcs.damage import combat_tables, volleys
from tcs.damage.chances import TWO_DICE
from tcs.damage.combat_tables import WORDS
from tcs.damage.shot import INTERIOR_THROW, DamageThrow
from tcs.damage.slots import ENERGY, LASER, MESON, MISSILE, PARTICLE, REPULSOR, SAND
from tcs.fleet.ship_tables import DIGITS, SIZES
from tcs.support.figures import listed

_BATTERIES, _WITH_SPINALS = range(1, combat_tables.SPINAL_FROM), range(1, DIGITS.index("T") + 1)
_NAMES = {MISSILE: "Missile", LASER: "Laser", ENERGY: "Energy", PARTICLE: "Particle", MESON: "Meson"}

FEW = 10

OUTSTANDING, SUCCESS, FAILURE, CATASTROPHE = OUTCOMES = ("Outstanding", "Success", "Failure", "Catastrophe")
_MARGIN = 10


class NeedTable(NamedTuple):
    """The numbers needed, with the attacker's factor across."""

    title: str
    factors: str
    rows: list[tuple[str, list[int | None]]]


def _table(title: str, factors: range, need: Callable[[int, int], int], down: Iterable[int] = _BATTERIES) -> NeedTable:
    rows = [(str(row), [need(factor, row) for factor in factors]) for row in down]
    return NeedTable(title, DIGITS[factors.start : factors.stop], [(name, list(cells)) for name, cells in rows])


def to_hit() -> NeedTable:
    def need(weapon: int, factor: int) -> int | None:
        return combat_tables.to_hit(weapon, factor) if factor in _BATTERIES or weapon in (PARTICLE, MESON) else None

    rows = [(name, [need(weapon, factor) for factor in _WITH_SPINALS]) for weapon, name in _NAMES.items()]
    return NeedTable("To hit", DIGITS[_WITH_SPINALS.start : _WITH_SPINALS.stop], rows)


def _against(weapon: int, defence: int, factor: int, defence_factor: int) -> int:
    return combat_tables.against_battery(weapon, factor, defence, defence_factor)


def through_batteries() -> list[NeedTable]:
    return [
        _table("Missile through sand or beam", _BATTERIES, partial(_against, MISSILE, SAND)),
        _table("Missile through repulsor", _BATTERIES, partial(_against, MISSILE, REPULSOR)),
        _table("Nuclear missile through damper", _BATTERIES, combat_tables.against_damper),
        _table("Beam through sand", _BATTERIES, partial(_against, LASER, SAND)),
    ]


def through_meson_defences() -> list[NeedTable]:
    return [
        _table("Meson gun through screen", _WITH_SPINALS, combat_tables.against_meson_screen),
        _table("Meson gun through configuration", _WITH_SPINALS, combat_tables.against_configuration),
    ]


def size_modifiers() -> str:
    """As in "0: -2; 1 to A: -1"."""
    runs = groupby((size.code for size in SIZES), lambda code: combat_tables.size_dm(DIGITS.index(code)))
    spans = ((dm, list(codes)) for dm, codes in runs)
    return "; ".join(f"{' to '.join(dict.fromkeys((codes[0], codes[-1])))}: {dm:+}" for dm, codes in spans if dm)


def range_modifiers() -> str:
    """As in "missile at short range -1"."""
    each = (
        (name, words, weapon, range_)
        for weapon, name in _NAMES.items()
        for range_, words in enumerate(combat_tables.RANGES)
    )
    return "; ".join(
        f"{name.lower()} at {words} range "
        + (f"{combat_tables.range_dm(weapon, range_):+}" if combat_tables.reaches(weapon, range_) else "may not fire")
        for name, words, weapon, range_ in each
        if combat_tables.range_dm(weapon, range_) or not combat_tables.reaches(weapon, range_)
    )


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


def outcome(throw: int, asset: int) -> str:
    """The result of one throw. An asset is a skill's level and its attribute together."""
    if throw == 1:
        return OUTSTANDING if throw <= asset - _MARGIN else SUCCESS
    if throw == 20:
        return CATASTROPHE if throw >= asset + _MARGIN else FAILURE
    return SUCCESS if throw <= asset else FAILURE


def chances(asset: int) -> dict[str, Fraction]:
    ways = Counter(outcome(throw, asset) for throw in range(1, 21))
    return {name: Fraction(ways[name], 20) for name in OUTCOMES}
