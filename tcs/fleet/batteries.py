"""Weapons: their batteries, factors, hardpoints and missiles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from tcs.fleet import weapon_tables
from tcs.fleet.design import Armament, Design
from tcs.fleet.parts import Part
from tcs.fleet.ship_tables import size_of
from tcs.fleet.weapon_tables import BAYS, KINDS, TURRETS, Weapon
from tcs.support.figures import Amount, counted, mcr, tons


@dataclass(frozen=True, slots=True)
class Batteries:
    """A class's like batteries of one weapon type."""

    weapon: Weapon
    kind: str  # a key of KINDS
    housing: str  # "spinal", "bay", "turret" (a barbette too) or "mixed"
    label: str  # the workbook label that chose the mount
    count: int
    bearing: int
    factor: int
    turrets_each: Amount = 0
    weapons: int = 0  # in all the turrets, leftovers included


def bearing(batteries: int, hull_tons: Amount) -> int:
    """How many batteries bear: to the nearest, halves up, and never under one."""
    return max(1, (batteries * size_of(hull_tons).percent_bearing + 50) // 100)


def batteries(design: Design) -> Iterator[Batteries]:
    """The spinal mount, then bays and turrets, then the weapons of mixed turrets."""
    if spinal := design.spinal_mount:
        yield Batteries(spinal.weapon, spinal.weapon.lower(), "spinal", "Spinal mount", 1, 1, spinal.factor)
    for weapon in Weapon:
        if armament := design.armament.get(weapon):
            mount, mounts, count = armament
            bay = mount.housing == "bay"
            yield Batteries(
                weapon,
                mount.kind,
                "bay" if bay else "turret",
                f"{weapon} mount",
                count,
                bearing(count, design.tons),
                factor_of(armament, design.tech_level),
                turrets_each=0 if bay else Fraction(mounts, count),
                weapons=0 if bay else mounts * mount.size,
            )
    for kind, each in Counter(design.mixed_turret).items():
        count = each * design.mixed_turret_count
        factor = TURRETS[kind, "turret"].factor(1, design.tech_level)
        share = Fraction(1, len(design.mixed_turret))
        yield Batteries(
            KINDS[kind], kind, "mixed", "Mixed turret", count, bearing(count, design.tons), factor, share, count
        )


def factor_of(armament: Armament, tech_level: int) -> int:
    mount = armament.mount
    if mount.housing == "bay":
        return BAYS[mount.kind, mount.size].factor(tech_level)
    return TURRETS[mount.kind, mount.housing].factor(armament.mounts * mount.size // armament.batteries, tech_level)


def weapon_parts(design: Design) -> Iterator[Part]:
    if spinal := design.spinal_mount:
        row = spinal.row
        yield Part(f"Spinal {spinal}", "Spinal mount", "spinal mount table", row.tons, row.mcr, row.ep, row.tech_level)
    for weapon in Weapon:
        if armament := design.armament.get(weapon):
            yield armament_part(weapon, armament, design.tech_level, errata=design.errata)
    if design.mixed_turret:
        rows = [TURRETS[kind, "turret"] for kind in design.mixed_turret]
        count = design.mixed_turret_count
        yield Part(
            counted(count, "mixed turret"),
            "Mixed turret",
            f"{', '.join(design.mixed_turret)}; each weapon is a battery",
            count * max(row.tons for row in rows),
            count * sum(row.mcr for row in rows),
            count * sum(row.ep for row in rows),
            max(row.least_level(errata=design.errata) for row in rows),
        )
    if design.magazine:
        working = f"{weapon_tables.MISSILES_PER_MAGAZINE_TON} missiles a ton, free"
        yield Part("Magazine", "Magazine", working, design.magazine)


def armament_part(weapon: Weapon, armament: Armament, tech_level: int, *, errata: bool = False) -> Part:
    mount, mounts, count = armament
    if mount.housing == "bay":
        bay = BAYS[mount.kind, mount.size]
        size, price, ep, least = mount.size, bay.mcr, bay.ep, bay.tech_level
    else:
        turret = TURRETS[mount.kind, mount.housing]
        size, price, ep = turret.tons, turret.mcr * mount.size, turret.ep * mount.size
        least = turret.least_level(errata=errata)
    working = (
        f"each {tons(size)}, {mcr(price)}{f', {ep} EP' if ep else ''}; "
        f"{counted(count, 'battery', 'batteries')} of factor {factor_of(armament, tech_level)}"
    )
    name = f"{mounts:,} x {mount.text(name_kind=True)}"
    return Part(name, f"{weapon} mount", working, mounts * size, mounts * price, mounts * ep, least)


def hardpoints_each(armament: Armament) -> int:
    return weapon_tables.HARDPOINTS_PER_BAY if armament.mount.housing == "bay" else 1


def hardpoints_used(design: Design) -> int:
    spinal = design.spinal_mount.row.tons // weapon_tables.TONS_PER_HARDPOINT if design.spinal_mount else 0
    return spinal + design.mixed_turret_count + sum(a.mounts * hardpoints_each(a) for a in design.armament.values())


def hardpoints_allowed(design: Design) -> int:
    return max(1, design.tons // weapon_tables.TONS_PER_HARDPOINT)


@dataclass(frozen=True, slots=True)
class MissileSupply:
    """1982 rule 1: how long a class can fire its missiles."""

    loaded_turns: int
    fired_each_turn: int
    magazine: Fraction

    @property
    def turns(self) -> int:
        return self.loaded_turns + self.magazine * weapon_tables.MISSILES_PER_MAGAZINE_TON // self.fired_each_turn

    def magazine_for(self, turns: int) -> Fraction:
        """The least tons that give this many turns of fire."""
        return Fraction(
            max(0, turns - self.loaded_turns) * self.fired_each_turn, weapon_tables.MISSILES_PER_MAGAZINE_TON
        )

    @property
    def working(self) -> str:
        return (
            f"{self.loaded_turns} loaded + {tons(self.magazine)} x {weapon_tables.MISSILES_PER_MAGAZINE_TON} missiles"
            f" / {self.fired_each_turn:,} fired a turn"
        )


def missile_supply(design: Design, groups: Sequence[Batteries]) -> MissileSupply | None:
    missiles = [group for group in groups if group.weapon is Weapon.MISSILE]
    if not missiles:
        return None
    launchers = sum(group.weapons for group in missiles)
    bays = sum(group.count for group in missiles if group.housing == "bay")
    loaded = weapon_tables.TURNS_IN_A_LAUNCHER if launchers else weapon_tables.TURNS_IN_A_BAY
    return MissileSupply(loaded, launchers + bays * weapon_tables.MISSILES_A_BAY_FIRES, design.magazine)
