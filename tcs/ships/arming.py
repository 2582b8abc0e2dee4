"""The ways to mount weapons so that they give a USP's factors and batteries."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from math import gcd
from typing import Any, NamedTuple

from tcs.ships.batteries import armament_part, factor_of, hardpoints_each
from tcs.ships.design import Armament, Mount
from tcs.ships.weapon_tables import BAYS, KINDS, MOST_WEAPONS_IN_A_TURRET, TURRETS, Weapon
from tcs.support.figures import Amount

# For each weapon type, its factor and its number of batteries.
Wanted = Mapping[Weapon, tuple[int, int]]


class Outlay(NamedTuple):
    too_early: int = 0  # mounts above the ship's tech level
    split: int = 0  # weapon types whose batteries share turrets
    mcr: Amount = 0
    hardpoints: int = 0
    tons: Amount = 0
    ep: Amount = 0


class Way(NamedTuple):
    outlay: Outlay
    cells: Mapping[str, Any]  # by workbook label


def _armaments(weapon: Weapon, batteries: int) -> Iterator[Armament]:
    for kind, size in BAYS:
        if KINDS[kind] is weapon:
            yield Armament(Mount(kind, "bay", size), batteries, batteries)
    for (kind, housing), row in TURRETS.items():
        if KINDS[kind] is weapon:
            for size, weapons in product(range(row.most_per_turret, 0, -1), row.weapons_needed):
                for turrets in (batteries * -(-weapons // size), -(-batteries * weapons // size)):
                    yield Armament(Mount(kind, housing, size), turrets, batteries)


def ways_for(weapon: Weapon, factor: int, batteries: int, tech_level: int, barred: str = "") -> list[Way]:
    found = []
    for armament in dict.fromkeys(_armaments(weapon, batteries)):
        mount, mounts, _ = armament
        if factor_of(armament, tech_level) == factor and mounts <= 10 * batteries and mount.kind != barred:
            part = armament_part(weapon, armament, tech_level)
            faults = int(part.tech_level > tech_level), int(mounts % batteries > 0)
            outlay = Outlay(*faults, part.mcr, mounts * hardpoints_each(armament), part.tons, part.ep)
            cells = {f"{weapon} mount": mount, f"{weapon} count": mounts, f"{weapon} batteries": batteries}
            found.append(Way(outlay, cells))
    return _unbeaten(found)


def _unbeaten(ways: Iterable[Way]) -> list[Way]:
    """The ways, without any that is no better than another in every respect."""
    kept: list[Way] = []
    for way in sorted(ways, key=lambda way: way.outlay):
        if not any(all(a <= b for a, b in zip(other.outlay, way.outlay, strict=True)) for other in kept):
            kept.append(way)
    return kept


def ways(wanted: Wanted, tech_level: int, barred: str = "") -> list[Way]:
    """Every way to mount all the weapons that is worth trying, the cheapest sound one first. `barred` is a kind."""
    found = [Way(Outlay(), {})]
    for weapon, (factor, batteries) in wanted.items():
        found = _unbeaten(
            Way(Outlay._make(x + y for x, y in zip(a.outlay, b.outlay, strict=True)), {**a.cells, **b.cells})
            for a, b in product(found, ways_for(weapon, factor, batteries, tech_level, barred))
        )
    return found + list(_in_mixed_turrets(wanted, tech_level))


def _in_mixed_turrets(wanted: Wanted, tech_level: int) -> Iterator[Way]:
    """The way to put all the weapons in like mixed turrets, if every battery is a single weapon."""
    turrets = gcd(*(batteries for _, batteries in wanted.values()))
    kinds: list[str] = []
    for weapon, (factor, batteries) in wanted.items():
        fitting = [
            (row.mcr, kind)
            for (kind, _), row in TURRETS.items()
            if KINDS[kind] is weapon and kind != "particle" and row.factor(1, tech_level) == factor
        ]
        if not fitting or len(kinds) + batteries // turrets > MOST_WEAPONS_IN_A_TURRET:
            return
        kinds += [min(fitting)[1]] * (batteries // turrets)
    if len(wanted) > 1:
        early = sum(TURRETS[kind, "turret"].tech_level > tech_level for kind in kinds)
        yield Way(Outlay(early, len(wanted)), {"Mixed turret": tuple(kinds), "Mixed turret count": turrets})
