"""High Guard's combat tables. Every number is what two dice and their modifiers must reach."""

from tcs.ships.weapon_tables import Weapon

SPINAL_FROM = 10  # the factor of a spinal mount A
NOTHING, CRITICAL, INTERIOR_EXPLOSION, SHATTERED = "No effect", "Critical", "Interior explosion", "Fuel tanks shattered"
SURFACE, RADIATION, INTERIOR = "surface", "radiation", "interior"
# 1982 rule 2: the weapon results that fall on the spinal mount.
SPINAL_HITS = range(11, 10**9, 20)
# 1982 rule 5: under this a lone turret battery still steps down.
TURRETS_STEP_DOWN_UNDER_TONS = 500

# fmt: off
DAMAGE_ROWS = {
    #    surface explosion   radiation     interior explosion
    2:  (CRITICAL,           CRITICAL,     CRITICAL),
    3:  (INTERIOR_EXPLOSION, "Crew-1",     CRITICAL),
    4:  (INTERIOR_EXPLOSION, "Computer-4", CRITICAL),
    5:  (INTERIOR_EXPLOSION, "Crew-1",     SHATTERED),
    6:  ("Maneuver-2",       "Computer-3", "Computer-2"),
    7:  ("Fuel-3",           "Crew-1",     "Screen-3"),
    8:  ("Weapon-3",         "Computer-2", "Jump-2"),
    9:  ("Maneuver-1",       "Computer-2", "Power-2"),
    10: ("Fuel-2",           "Weapon-4",   "Crew-1"),
    11: ("Weapon-2",         "Computer-2", "Computer-1"),
    12: ("Maneuver-1",       "Weapon-3",   "Screen-2"),
    13: ("Fuel-1",           "Computer-1", "Jump-1"),
    14: ("Weapon-1",         "Weapon-2",   "Power-1"),
    15: ("Weapon-1",         "Computer-1", "Computer-1"),
    16: ("Fuel-1",           "Weapon-2",   "Screen-1"),
    17: ("Weapon-1",         "Weapon-1",   "Jump-1"),
    18: ("Weapon-1",         "Weapon-1",   "Power-1"),
    19: ("Fuel-1",           "Weapon-1",   "Screen-1"),
    20: ("Weapon-1",         "Weapon-1",   "Jump-1"),
    21: ("Weapon-1",         "Weapon-1",   "Power-1"),
}
# fmt: on
DAMAGE_TABLES = {
    table: {total: row[column] for total, row in DAMAGE_ROWS.items()}
    for column, table in enumerate((SURFACE, RADIATION, INTERIOR))
}
# Where there are two, one die decides: 1 to 3 is the first.
CRITICALS = {
    2: ("vaporized",),
    3: ("bridge",),
    4: ("computer",),
    5: ("maneuver",),
    6: ("screen",),
    7: ("jump",),
    8: ("hangars",),
    9: ("power plant",),
    10: ("crew",),
    11: ("spinal mount", "fire control"),
    12: ("frozen watch", "troops"),
}

# The modifiers to hit at long and at short range; None where the weapon may not attack.
RANGES = ("long", "short")
RANGE_DM: dict[Weapon, tuple[int | None, int]] = {
    Weapon.MISSILE: (0, -1),
    Weapon.LASER: (-1, 0),
    Weapon.ENERGY: (None, 0),
    Weapon.PARTICLE: (0, 0),
    Weapon.MESON: (0, 2),
}
_PARTICLE_TO_HIT = (9, 8, 7, 7, 6, 6, 5, 5, 4)
_MESON_TO_HIT = (9, 9, 8, 7, 7, 7, 6, 6, 6)
_CONFIGURATION_BASE = {1: 39, 2: 35, 3: 31, 4: 23, 5: 19, 6: 27, 7: 47, 8: 15, 9: 43}
# What an attack needs against each active defence, before the two factors. An energy weapon on either side makes it
# 2 easier, which is a modifier and so comes after the floor at 0.
ACTIVE_DEFENCES: dict[Weapon, dict[Weapon, tuple[int, int]]] = {
    Weapon.MISSILE: {Weapon.SAND: (5, 0), Weapon.LASER: (5, 0), Weapon.ENERGY: (5, 2), Weapon.REPULSOR: (15, 0)},
    Weapon.LASER: {Weapon.SAND: (6, 0)},
    Weapon.ENERGY: {Weapon.SAND: (6, 2)},
}
DAMPER_BASE = 10


def to_hit(weapon: Weapon, factor: int) -> int:
    if weapon is Weapon.MISSILE:
        return 7 - (factor + 1) // 2
    if weapon is Weapon.PARTICLE:
        return _PARTICLE_TO_HIT[factor - 1] if factor < SPINAL_FROM else 3 - (factor - SPINAL_FROM) // 5
    if weapon is Weapon.MESON:
        return _MESON_TO_HIT[factor - 1] if factor < SPINAL_FROM else 5 if factor <= 12 else 4
    return 8 - factor // 2


def size_dm(size: int) -> int:
    """By the size code as a number: 0; 1 to A; B to K; L to P; Q and up."""
    return sum(size >= least for least in (1, 11, 20, 24)) - 2


def against(base: int, factor: int, defence: int) -> int:
    return max(0, base + defence - factor)


def against_meson_screen(factor: int, screen: int) -> int:
    return 16 - factor // 2 + (screen - 1) // 2 if factor < SPINAL_FROM else (28 + screen - factor) // 2


def against_configuration(factor: int, configuration: int) -> int:
    base = _CONFIGURATION_BASE[configuration]
    if factor < SPINAL_FROM:
        return (base - factor) // 3
    return max(0, (base - 3 - factor) // 3) + (configuration == 6 and factor <= 17)
