"""High Guard's tables as lines for formulas to look things up in. Each has the words that a cell is matched against."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from tcs.rules.scenario import PRESETS
from tcs.ships import tables
from tcs.ships.design import SCREENS, Mount, System, attribute
from tcs.ships.systems import SCREEN_TABLES, usual_percent
from tcs.ships.weapon_tables import BAYS, HARDPOINTS_PER_BAY, SPINAL_MOUNTS, TURRETS, Weapon
from tcs.workbook.cells.values import CONFIGURATION_CHOICES, mounts_of
from tcs.workbook.live.lines import Line, table

# The scenario's keys that a formula reads.
RULES = (
    *("budget_mcr", "tech_level", "pilots", "turn_limit", "design.magazines", "design.min_missile_turns"),
    *("design.whole_turret_batteries", "design.tugs", "design.tug_g", "design.tow"),
)
# And those that no preset has, which may be blank.
RESTRICTIONS = ("design.banned", "design.min_tons", "design.max_tons", "design.max_armor", "max_hulls")
MIXED_KINDS = tuple(kind for kind, housing in TURRETS if housing == "turret" and kind != "particle")
LONGEST_LADDER = max(row.weapons_needed[-1] for row in TURRETS.values())


def short_name(key: str) -> str:
    return key.rpartition(".")[2]


def _spellings(mount: Mount) -> dict[str, None]:
    """As in the drop-down list, with the kind, and without one where that is the usual."""
    is_usual = mount.kind == "beam"
    return dict.fromkeys((str(mount), mount.text(name_kind=True), mount.text(name_kind=not is_usual)))


def _mount(mount: Mount, words: str) -> dict[str, Any]:
    """`by_weapons` has the factor for 1, 2, 3... weapons in a battery, and `by_level` what each tech level adds."""
    if mount.housing == "bay":
        bay = BAYS[mount.kind, mount.size]
        each = {"tons": mount.size, "mcr": bay.mcr, "ep": bay.ep, "level": bay.tech_level, "points": HARDPOINTS_PER_BAY}
        by_weapons, by_level = [0], [bay.factor(level) for level in tables.TECH_LEVELS]
    else:
        row = TURRETS[mount.kind, mount.housing]
        each = {"tons": row.tons, "mcr": row.mcr * mount.size, "ep": row.ep * mount.size}
        each |= {"level": row.tech_level, "points": 1}
        by_weapons = [row.factor(weapons, 0) for weapons in range(1, LONGEST_LADDER + 1)]
        by_level = [row.factor(1, level) - row.factor(1, 0) for level in tables.TECH_LEVELS]
    return {
        "words": words,
        "weapons": 0 if mount.housing == "bay" else mount.size,
        **each,
        "by_weapons": "".join(map(str, by_weapons)).ljust(LONGEST_LADDER, "0"),
        "by_level": "".join(map(str, by_level)),
    }


def _spares() -> Iterator[dict[str, Any]]:
    """All but power plants, which may have any number."""
    none = {"words": "bridge", "tons": 0, "mcr": 0, "percent": 0, "mcr_a_ton": 0}
    yield none
    for name, computer in tables.COMPUTERS.items():
        yield none | {"words": f"computer {name}", "tons": computer.tons, "mcr": computer.mcr}
    for system in SCREENS:
        for factor, screen in SCREEN_TABLES[system].items():
            yield none | {"words": f"{system.lower()} {factor}", "tons": screen.tons, "mcr": screen.mcr}
    for number, maneuver_price in tables.MANEUVER_MCR_PER_TON.items():
        for system, price in ((System.JUMP, Fraction(tables.JUMP_MCR_PER_TON)), (System.MANEUVER, maneuver_price)):
            yield none | {
                "words": f"{system.lower()} {number}",
                "percent": usual_percent(system, number),
                "mcr_a_ton": price,
            }


def _by_tech_level(level: int) -> dict[str, Any]:
    purifier_tons, purifier_mcr = tables.PURIFIERS[max(level, min(tables.PURIFIERS))]
    percents = {"plant": tables.PLANT_PERCENT[level], "armor": tables.ARMOR_PERCENT[level]}
    return {"words": str(level), **percents, "purifier_tons": purifier_tons, "purifier_mcr": purifier_mcr}


def lookups() -> Iterator[Line]:
    yield from table("levels", [_by_tech_level(level) for level in tables.TECH_LEVELS])
    yield from table("sizes", [size._asdict() for size in tables.SIZES])
    shapes = zip(tables.CONFIGURATIONS.items(), CONFIGURATION_CHOICES, strict=True)
    yield from table(
        "shapes",
        [
            {"words": words, "code": code, "mcr": its.mcr_per_ton, "rock": its.waste_percent, "armor": its.free_armor}
            for (code, its), choice in shapes
            for words in (choice, str(code), its.name)
        ],
    )
    yield from table("maneuvers", [{"mcr": price} for price in tables.MANEUVER_MCR_PER_TON.values()])
    yield from table(
        "computers", [{"words": name, "model": int(name[0]), **row._asdict()} for name, row in tables.COMPUTERS.items()]
    )
    yield from table(
        "spinals",
        [
            {"words": f"{weapon.lower()} {letter}", "weapon": str(weapon), "letter": letter, **row._asdict()}
            for weapon, rows in SPINAL_MOUNTS.items()
            for letter, row in rows.items()
        ],
    )
    for weapon in Weapon:
        yield from table(f"{weapon.lower()}s", [_mount(m, words) for m in mounts_of(weapon) for words in _spellings(m)])
    for system in SCREENS:
        yield from table(f"{attribute(system)}s", [row._asdict() for row in SCREEN_TABLES[system].values()])
    yield from table("spares", list(_spares()))
    yield from table(
        "presets",
        [{"words": name, **{short_name(key): its.value(key) for key in RULES}} for name, its in PRESETS.items()],
    )
