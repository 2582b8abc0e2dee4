"""The tables of the referee's card, read out of the rules that the odds and the engine use."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from typing import NamedTuple

from tcs.combat import tables
from tcs.combat.slots import ENERGY, LASER, MESON, MISSILE, PARTICLE, REPULSOR, SAND
from tcs.ships.digits import DIGITS
from tcs.ships.tables import SIZES

_BATTERIES, _WITH_SPINALS = range(1, tables.SPINAL_FROM), range(1, DIGITS.index("T") + 1)
_NAMES = {MISSILE: "Missile", LASER: "Laser", ENERGY: "Energy", PARTICLE: "Particle", MESON: "Meson"}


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
        return tables.to_hit(weapon, factor) if factor in _BATTERIES or weapon in (PARTICLE, MESON) else None

    rows = [(name, [need(weapon, factor) for factor in _WITH_SPINALS]) for weapon, name in _NAMES.items()]
    return NeedTable("To hit", DIGITS[_WITH_SPINALS.start : _WITH_SPINALS.stop], rows)


def _against(weapon: int, defence: int, factor: int, defence_factor: int) -> int:
    return tables.against_battery(weapon, factor, defence, defence_factor)


def through_batteries() -> list[NeedTable]:
    return [
        _table("Missile through sand or beam", _BATTERIES, partial(_against, MISSILE, SAND)),
        _table("Missile through repulsor", _BATTERIES, partial(_against, MISSILE, REPULSOR)),
        _table("Nuclear missile through damper", _BATTERIES, tables.against_damper),
        _table("Beam through sand", _BATTERIES, partial(_against, LASER, SAND)),
    ]


def through_meson_defences() -> list[NeedTable]:
    return [
        _table("Meson gun through screen", _WITH_SPINALS, tables.against_meson_screen),
        _table("Meson gun through configuration", _WITH_SPINALS, tables.against_configuration),
    ]


def size_modifiers() -> str:
    """As in "0: -2; 1 to A: -1"."""
    runs = groupby((size.code for size in SIZES), lambda code: tables.size_dm(DIGITS.index(code)))
    spans = ((dm, list(codes)) for dm, codes in runs)
    return "; ".join(f"{' to '.join(dict.fromkeys((codes[0], codes[-1])))}: {dm:+}" for dm, codes in spans if dm)


def range_modifiers() -> str:
    """As in "missile at short range -1"."""
    each = (
        (name, words, weapon, range_) for weapon, name in _NAMES.items() for range_, words in enumerate(tables.RANGES)
    )
    return "; ".join(
        f"{name.lower()} at {words} range "
        + (f"{tables.range_dm(weapon, range_):+}" if tables.reaches(weapon, range_) else "may not fire")
        for name, words, weapon, range_ in each
        if tables.range_dm(weapon, range_) or not tables.reaches(weapon, range_)
    )
