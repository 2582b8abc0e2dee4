"""The design tables as a sheet, cut to a scenario's tech level."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from tcs.fleet import ship_tables
from tcs.fleet.parts import SCREEN_TABLES
from tcs.fleet.scenario import Scenario
from tcs.fleet.weapon_tables import BAYS, SPINAL_MOUNTS, TURRETS
from tcs.support.figures import plain
from tcs.workbook.sheets import Value
from tcs.workbook.writer import NewBook

Row = Sequence[Value | Fraction | None]
Listing = tuple[str, Sequence[str], Sequence[Row]]


def _hull_tables(level: int) -> Iterator[Listing]:
    yield (
        "Configurations",
        (
            "Configuration",
            "MCr a ton of hull",
            "Rock, % of hull",
            "Free armor",
            "Skims gas giants",
            "Takes ocean water",
        ),
        [
            (f"{code} {c.name}", c.mcr_per_ton, c.waste_percent, c.free_armor, _yes(c.skims), _yes(c.takes_water))
            for code, c in ship_tables.CONFIGURATIONS.items()
        ],
    )
    best = max(int(name[0]) for name, row in ship_tables.COMPUTERS.items() if row.tech_level <= level)
    yield (
        "Hull sizes",
        ("Size code", "From tons", "Least computer", "Batteries bearing, %"),
        [tuple(size) for size in ship_tables.SIZES if size.least_computer <= best],
    )
    percent = ship_tables.ARMOR_PERCENT[level]
    yield (
        "Armor",
        ("Factor added", "% of hull", "MCr a ton of armor"),
        [(factor, percent * (1 + factor), ship_tables.armor_mcr_per_ton(factor)) for factor in range(1, level + 1)],
    )


def _yes(answer: bool) -> str:
    return "yes" if answer else "no"


def _drive_tables(level: int) -> Iterator[Listing]:
    drives: list[Row] = [
        (f"Jump {n}", ship_tables.jump_percent(n), ship_tables.JUMP_MCR_PER_TON, 10 * n, None)
        for n, needed in ship_tables.JUMP_TECH_LEVEL.items()
        if needed <= level
    ]
    drives += [
        (f"Maneuver {n}", ship_tables.maneuver_percent(n), ship_tables.MANEUVER_MCR_PER_TON[n], None, None)
        for n, needed in ship_tables.MANEUVER_TECH_LEVEL.items()
        if needed <= level
    ]
    drives.append(("Power plant, each number", ship_tables.PLANT_PERCENT[level], ship_tables.PLANT_MCR_PER_TON, 1, 1))
    yield "Drives", ("Drive", "% of hull", "MCr a ton of drive", "Fuel, % of hull", "EP made for each 100 t"), drives
    yield (
        "Computers",
        ("Model", "Tons", "MCr", "EP", "Highest jump", "In the USP"),
        [
            (name, r.tons, r.mcr, r.ep, r.highest_jump, r.code)
            for name, r in ship_tables.COMPUTERS.items()
            if r.tech_level <= level
        ],
    )
    yield (
        "Screens (a meson screen uses 0.2 EP a factor for each 100 t of hull; a damper 10 EP a factor)",
        ("Screen", "Tons", "MCr"),
        [
            (f"{system} {factor}", row.tons, row.mcr)
            for system, rows in SCREEN_TABLES.items()
            for factor, row in rows.items()
            if row.tech_level <= level
        ],
    )


def _weapon_tables(level: int, *, errata: bool) -> Iterator[Listing]:
    yield (
        "Spinal mounts",
        ("Mount", "Tons", "MCr", "EP", "Hardpoints"),
        [
            (f"{weapon.lower()} {letter}", row.tons, row.mcr, row.ep, row.tons // 100)
            for weapon, rows in SPINAL_MOUNTS.items()
            for letter, row in rows.items()
            if row.tech_level <= level
        ],
    )
    yield (
        "Bays (10 hardpoints each)",
        ("Bay", "Tons", "MCr with the bay", "EP", "Factor"),
        [
            (f"{size}-ton {kind}", size, r.mcr, r.ep, r.factor(level))
            for (kind, size), r in BAYS.items()
            if r.tech_level <= level
        ],
    )
    turrets = {
        f"{kind} {housing}": row for (kind, housing), row in TURRETS.items() if row.least_level(errata=errata) <= level
    }
    yield (
        "Turrets (1 hardpoint each)",
        ("Turret", "Tons a turret", "Most weapons", "MCr a weapon", "EP a weapon"),
        [(name, row.tons, row.most_per_turret, row.mcr, row.ep) for name, row in turrets.items()],
    )
    yield (
        "Weapons needed in one battery for each factor",
        ("Turret", *(f"Factor {factor}" for factor in range(1, 10))),
        [
            (name, *(next((n for n in row.weapons_needed if row.factor(n, level) == f), None) for f in range(1, 10)))
            for name, row in turrets.items()
        ],
    )


def add_tables(book: NewBook, scenario: Scenario) -> None:
    level = scenario.tech_level
    sheet = book.add_own_sheet("Tables", f"High Guard's tables at tech level {level}. Changing them changes nothing.")
    sheet.put(2, 1, f"Scenario {scenario.title}: {scenario.limits}.")
    top = 4
    for title, header, rows in (
        *_hull_tables(level),
        *_drive_tables(level),
        *_weapon_tables(level, errata=scenario.design.errata),
    ):
        if rows:
            cells = ([plain(v) if isinstance(v, Fraction) else v for v in row] for row in rows)
            sheet.heights[top + 1] = 32
            top = sheet.put_table(top, title, header, cells)
    sheet.set_widths([28, *[13] * 9])
