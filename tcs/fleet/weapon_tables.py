"""High Guard's tables of spinal mounts, bays and turrets. Prices are in MCr."""

from bisect import bisect_right
from enum import StrEnum
from fractions import Fraction as F
from typing import NamedTuple


class Weapon(StrEnum):
    """The seven weapon types, in the order of the USP."""

    SAND = "Sand"
    REPULSOR = "Repulsor"
    LASER = "Laser"
    ENERGY = "Energy"
    PARTICLE = "Particle"
    MESON = "Meson"
    MISSILE = "Missile"

    @property
    def offensive(self) -> bool:
        return self not in (Weapon.SAND, Weapon.REPULSOR)


# As a workbook lists them.
WEAPON_ORDER = tuple(map(Weapon, ("Missile", "Laser", "Energy", "Particle", "Meson", "Sand", "Repulsor")))
# What can be mounted, and the type that each counts as.
KINDS = {
    "sand": Weapon.SAND,
    "repulsor": Weapon.REPULSOR,
    "beam": Weapon.LASER,
    "pulse": Weapon.LASER,
    "plasma": Weapon.ENERGY,
    "fusion": Weapon.ENERGY,
    "particle": Weapon.PARTICLE,
    "meson": Weapon.MESON,
    "missile": Weapon.MISSILE,
}


class SpinalRow(NamedTuple):
    tech_level: int
    tons: int
    mcr: int
    ep: int


# fmt: off
_SPINAL = {
    #      particle accelerator     meson gun
    #      TL  tons  MCr   EP       TL  tons  MCr    EP
    "A": ((8,  5500, 3500, 500),   (11, 5000, 10000, 500)),
    "B": ((9,  5000, 3000, 500),   (11, 8000, 12000, 600)),
    "C": ((10, 4500, 2400, 500),   (12, 2000, 3000,  600)),
    "D": ((11, 4000, 1500, 600),   (12, 5000, 5000,  700)),
    "E": ((12, 3500, 1200, 600),   (13, 1000, 800,   700)),
    "F": ((13, 3000, 1200, 600),   (13, 2000, 1000,  800)),
    "G": ((14, 2500, 800,  700),   (14, 1000, 400,   800)),
    "H": ((15, 2500, 500,  700),   (14, 2000, 600,   900)),
    "J": ((10, 5000, 3000, 800),   (15, 1000, 400,   900)),
    "K": ((11, 4500, 2000, 800),   (12, 8000, 10000, 1000)),
    "L": ((12, 4000, 1600, 800),   (13, 5000, 3000,  1000)),
    "M": ((13, 3500, 1200, 900),   (14, 4000, 800,   1000)),
    "N": ((14, 3000, 1000, 900),   (15, 2000, 600,   1000)),
    "P": ((15, 2500, 800,  900),   (13, 8000, 5000,  1100)),
    "Q": ((12, 4500, 2000, 1000),  (14, 7000, 1000,  1100)),
    "R": ((13, 4000, 1500, 1000),  (15, 5000, 800,   1100)),
    "S": ((14, 3500, 1200, 1000),  (14, 8000, 2000,  1200)),
    "T": ((15, 3000, 1000, 1000),  (15, 7000, 1000,  1200)),
}
# fmt: on
SPINAL_MOUNTS = {
    Weapon.PARTICLE: {letter: SpinalRow(*rows[0]) for letter, rows in _SPINAL.items()},
    Weapon.MESON: {letter: SpinalRow(*rows[1]) for letter, rows in _SPINAL.items()},
}


class BayRow(NamedTuple):
    mcr: F  # the weapon and its bay together
    ep: int
    factors: str  # at tech levels 7 to 15

    @property
    def tech_level(self) -> int:
        return 7 + self.factors.count("-")

    def factor(self, tech_level: int) -> int:
        """The bay's factor. A bay fitted too early is rated as at its own tech level."""
        return int(self.factors[max(tech_level, self.tech_level) - 7])


BAYS = {
    ("meson", 100): BayRow(F("71"), 200, "------359"),
    ("meson", 50): BayRow(F("50.5"), 100, "--------4"),
    ("particle", 100): BayRow(F("36"), 60, "-66778899"),
    ("particle", 50): BayRow(F("20.5"), 30, "---334455"),
    ("repulsor", 100): BayRow(F("11"), 10, "---246789"),
    ("repulsor", 50): BayRow(F("6.5"), 5, "-------35"),
    ("missile", 100): BayRow(F("21"), 0, "777889999"),
    ("missile", 50): BayRow(F("12.5"), 0, "---778899"),
    ("plasma", 50): BayRow(F("5.5"), 10, "---456666"),
    ("fusion", 50): BayRow(F("8.5"), 20, "-----7899"),
}


class TurretRow(NamedTuple):
    tech_level: int
    most_per_turret: int
    tons: int  # for each turret
    mcr: F  # for each weapon
    ep: int  # for each weapon
    first_factor: int
    weapons_needed: tuple[int, ...]  # for the first factor and each one after it
    bonus_from: tuple[int, ...]  # each of these tech levels adds one to the factor

    def least_level(self, *, errata: bool) -> int:
        """The tech level that it needs."""
        return BEAM_LASERS_BY_THE_ERRATA if errata and self is TURRETS["beam", "turret"] else self.tech_level

    def factor(self, weapons: int, tech_level: int) -> int:
        base = self.first_factor + bisect_right(self.weapons_needed, weapons) - 1
        return min(9, base + bisect_right(self.bonus_from, tech_level))


BEAM_LASERS_BY_THE_ERRATA = 9  # their tech level
TURRETS = {
    ("missile", "turret"): TurretRow(7, 3, 1, F("0.75"), 0, 1, (1, 3, 6, 12, 18, 30), (13,)),
    ("beam", "turret"): TurretRow(7, 3, 1, F(1), 1, 1, (1, 2, 3, 6, 10, 15, 21, 30), (13,)),
    ("pulse", "turret"): TurretRow(7, 3, 1, F("0.5"), 1, 1, (1, 3, 6, 10, 21, 30), (13,)),
    ("plasma", "turret"): TurretRow(10, 2, 2, F("1.5"), 1, 1, (1, 4, 10, 16, 20), (11, 12)),
    ("fusion", "turret"): TurretRow(12, 2, 2, F(2), 2, 4, (1, 4, 10, 16, 20), (14,)),
    ("sand", "turret"): TurretRow(7, 3, 1, F("0.25"), 0, 1, (1, 3, 6, 8, 10, 20, 30), (8, 10)),
    ("particle", "barbette"): TurretRow(14, 1, 5, F(4), 5, 1, (1, 2, 4, 6, 8, 10), ()),
    ("particle", "turret"): TurretRow(15, 1, 3, F(3), 5, 2, (1, 2, 4, 6, 8, 10), ()),
}

MOST_TURRETS_IN_A_BATTERY = 10
MOST_WEAPONS_IN_A_TURRET = 3
MIXED_TURRETS_UP_TO_TONS = 1_000
TONS_PER_HARDPOINT = 100
HARDPOINTS_PER_BAY = 10

# 1982 rule 1.
MISSILES_PER_MAGAZINE_TON = 30
TURNS_IN_A_LAUNCHER = 10
TURNS_IN_A_BAY = 30
MISSILES_A_BAY_FIRES = 100
