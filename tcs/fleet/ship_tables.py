"""High Guard's tables for hulls, drives, fuel, computers and screens, and the USP's digits. Prices are in MCr."""

from bisect import bisect_right
from fractions import Fraction as F
from typing import NamedTuple

from tcs.support.figures import Amount

DIGITS = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ"
LETTERS = DIGITS[10:]

TECH_LEVELS = range(7, 16)
SMALL_CRAFT_UNDER = 100
TOP_DRIVE_NUMBER = 6


def digit(value: int) -> str:
    """One character. Nothing follows Z, so Z also stands for anything over 33."""
    return DIGITS[min(value, len(DIGITS) - 1)]


def digit_value(character: str) -> int | None:
    """What one extended digit stands for, or None if it is not one."""
    index = DIGITS.find(character.upper()) if len(character) == 1 else -1
    return None if index < 0 else index


class Size(NamedTuple):
    code: str
    from_tons: int
    least_computer: int
    percent_bearing: int


SIZES = (
    Size("0", 0, 0, 100),
    *(Size(str(n), 100 * n, 1, 100) for n in range(1, 10)),
    Size("A", 1_000, 2, 100),
    Size("B", 2_000, 2, 100),
    Size("C", 3_000, 2, 100),
    Size("D", 4_000, 3, 100),
    Size("E", 5_000, 3, 100),
    Size("F", 6_000, 3, 100),
    Size("G", 7_000, 3, 100),
    Size("H", 8_000, 3, 100),
    Size("J", 9_000, 3, 100),
    Size("K", 10_000, 4, 100),
    Size("L", 20_000, 4, 95),
    Size("M", 30_000, 4, 90),
    Size("N", 40_000, 4, 85),
    Size("P", 50_000, 5, 80),
    Size("Q", 75_000, 5, 75),
    Size("R", 100_000, 6, 70),
    Size("S", 200_000, 6, 65),
    Size("T", 300_000, 6, 60),
    Size("U", 400_000, 6, 55),
    Size("V", 500_000, 6, 50),
    Size("W", 700_000, 6, 50),
    Size("X", 900_000, 6, 50),
    Size("Y", 1_000_000, 7, 50),
)


def size_of(tons: Amount) -> Size:
    return SIZES[bisect_right(SIZES, int(tons), key=lambda size: size.from_tons) - 1]


class Configuration(NamedTuple):
    name: str
    mcr_per_ton: F
    skims: bool
    takes_water: bool
    waste_percent: int = 0
    free_armor: int = 0


CONFIGURATIONS = {
    1: Configuration("needle or wedge", F("0.12"), True, True),
    2: Configuration("cone", F("0.11"), True, True),
    3: Configuration("cylinder", F("0.10"), True, False),
    4: Configuration("close structure", F("0.06"), True, False),
    5: Configuration("sphere", F("0.07"), True, False),
    6: Configuration("flattened sphere", F("0.08"), True, True),
    7: Configuration("dispersed structure", F("0.05"), False, False),
    8: Configuration("planetoid", F("0.0009"), False, False, waste_percent=20, free_armor=3),
    9: Configuration("buffered planetoid", F("0.00075"), False, False, waste_percent=35, free_armor=6),
}
DISPERSED, BUFFERED = 7, 9

# Drives, by number. The percentages of the hull are jump_percent and maneuver_percent below.
JUMP_TECH_LEVEL = {1: 9, 2: 11, 3: 12, 4: 13, 5: 14, 6: 15}
MANEUVER_TECH_LEVEL = {1: 7, 2: 7, 3: 8, 4: 8, 5: 8, 6: 9}
MANEUVER_MCR_PER_TON = {1: F("1.5"), 2: F("0.7"), 3: F("0.5"), 4: F("0.5"), 5: F("0.5"), 6: F("0.5")}
JUMP_MCR_PER_TON = 4
PLANT_MCR_PER_TON = 3

# Percent of the hull for each power plant number, and for each factor of armor, by tech level.
PLANT_PERCENT = {7: 4, 8: 4, 9: 3, 10: 3, 11: 3, 12: 3, 13: 2, 14: 2, 15: 1}
ARMOR_PERCENT = {7: 4, 8: 4, 9: 4, 10: 3, 11: 3, 12: 2, 13: 2, 14: 1, 15: 1}


def jump_percent(number: Amount) -> Amount:
    return number + 1


def maneuver_percent(number: Amount) -> Amount:
    return 3 * number - 1


def armor_mcr_per_ton(factor: int) -> F:
    return F(3 + factor, 10)


def jump_limit(tech_level: int) -> int:
    return sum(needed <= tech_level for needed in JUMP_TECH_LEVEL.values())


# Book 2: for each hull, the lowest letter that reaches ratings 1 to 6, and the highest letter that it can take.
LETTERED_DRIVES = {
    100: ("AABBCC", "C"),
    200: ("ABCDEF", "F"),
    400: ("BDFHKM", "N"),
    600: ("CFJMQT", "V"),
    800: ("DHMRVX", "Z"),
    1_000: ("EKQVWX", "Z"),
    2_000: ("JVXYZZ", "Z"),
    3_000: ("QXZZ", "Z"),
    4_000: ("VYZ", "Z"),
    5_000: ("WZ", "Z"),
}
HIGHEST_LETTER = {9: "D", 10: "H", 11: "K", 12: "N", 13: "Q", 14: "U", 15: "Z"}


def _lettered_row(tons: Amount) -> tuple[str, str]:
    return next((row for hull, row in LETTERED_DRIVES.items() if tons <= hull), ("", ""))


def lettered_rating(letter: str, tons: Amount) -> int:
    return sum(lowest <= letter for lowest in _lettered_row(tons)[0])


def hull_takes_letter(letter: str, tons: Amount) -> bool:
    return lettered_rating(letter, tons) > 0 and letter <= _lettered_row(tons)[1]


# Purifiers, by tech level: tons and MCr for each 1,000 t of fuel served. The smallest serves 200 t.
PURIFIERS = {
    8: (50, F("0.20")),
    9: (45, F("0.19")),
    10: (40, F("0.18")),
    11: (35, F("0.17")),
    12: (30, F("0.16")),
    13: (25, F("0.15")),
    14: (20, F("0.14")),
    15: (15, F("0.15")),
}
PURIFIER_SERVES, LEAST_FUEL_PURIFIED = 1_000, 200

# Shares of the hull: for each power plant number, its four weeks of fuel and the EP that it makes; and a jump's fuel.
PLANT_FUEL_SHARE = EP_PER_TON = F(1, 100)
JUMP_FUEL_SHARE = F(1, 10)
LEAST_DRIVE_TONS = LEAST_SMALL_CRAFT_FUEL = 1
DAYS_OF_FUEL = 28  # of which the errata let a small craft carry only one
DROP_TANK_MCR_PER_TON, DROP_TANK_FITTINGS_MCR = F("0.001"), F("0.01")
SCOOPS_MCR_PER_HULL_TON = F("0.001")
CAPACITOR_MCR_PER_TON = 4
BRIDGE_SHARE, LEAST_BRIDGE_TONS, BRIDGE_MCR_PER_HULL_TON = F(1, 50), 20, F("0.005")
SMALL_BRIDGE_SHARE, LEAST_SMALL_BRIDGE_TONS, SMALL_BRIDGE_MCR_PER_TON = F(1, 5), 4, F("0.025")


class Fitting(NamedTuple):
    tons: F
    mcr: F


COUCH = Fitting(F("0.5"), F("0.025"))
CABIN, CABIN_BY_THE_ERRATA = Fitting(F(2), F("0.05")), Fitting(F(2), F("0.1"))
STATEROOM = Fitting(F(4), F("0.5"))
LOW_BERTH = Fitting(F("0.5"), F("0.05"))
EMERGENCY_LOW_BERTH = Fitting(F(1), F("0.1"))


class ComputerRow(NamedTuple):
    code: str
    tech_level: int
    ep: int
    highest_jump: int
    tons: int
    mcr: int


COMPUTERS = {
    "1": ComputerRow("1", 5, 0, 1, 1, 2),
    "1fib": ComputerRow("A", 5, 0, 1, 2, 3),
    "1bis": ComputerRow("R", 6, 0, 2, 1, 4),
    "2": ComputerRow("2", 7, 0, 2, 2, 9),
    "2fib": ComputerRow("B", 7, 0, 2, 4, 14),
    "2bis": ComputerRow("S", 8, 0, 3, 2, 18),
    "3": ComputerRow("3", 9, 1, 3, 3, 18),
    "3fib": ComputerRow("C", 9, 1, 3, 6, 27),
    "4": ComputerRow("4", 10, 2, 4, 4, 30),
    "4fib": ComputerRow("D", 10, 2, 4, 8, 45),
    "5": ComputerRow("5", 11, 3, 5, 5, 45),
    "5fib": ComputerRow("E", 11, 3, 5, 10, 68),
    "6": ComputerRow("6", 12, 5, 6, 7, 55),
    "6fib": ComputerRow("F", 12, 5, 6, 14, 83),
    "7": ComputerRow("7", 13, 7, 6, 9, 80),
    "7fib": ComputerRow("G", 13, 7, 6, 18, 100),
    "8": ComputerRow("8", 14, 9, 6, 11, 110),
    "8fib": ComputerRow("H", 14, 9, 6, 22, 140),
    "9": ComputerRow("9", 15, 12, 6, 13, 140),
    "9fib": ComputerRow("J", 15, 12, 6, 26, 200),
}


class ScreenRow(NamedTuple):
    tech_level: int
    tons: int
    mcr: int


def _by_factor(*rows: tuple[int, int, int]) -> dict[int, ScreenRow]:
    return {factor: ScreenRow(*row) for factor, row in enumerate(rows, 1)}


# fmt: off
NUCLEAR_DAMPERS = _by_factor(
    (12, 50, 50), (13, 15, 40), (13, 20, 45), (14, 8, 30), (14, 10, 35),
    (14, 12, 38), (15, 10, 30), (15, 15, 40), (15, 20, 50),
)
MESON_SCREENS = _by_factor(
    (12, 90, 80), (13, 30, 50), (13, 45, 55), (14, 16, 40), (14, 20, 45),
    (14, 24, 50), (15, 20, 40), (15, 30, 50), (15, 40, 60),
)
# Globes 5 to 9 have no price. They are above tech level 15, so no legal ship has one.
BLACK_GLOBES = _by_factor(
    (15, 10, 400), (15, 15, 600), (15, 20, 800), (15, 25, 1000), (16, 20, 0),
    (16, 30, 0), (16, 35, 0), (17, 20, 0), (18, 20, 0),
)
# fmt: on
DAMPER_EP_PER_FACTOR = 10
MESON_SCREEN_EP_PER_FACTOR_AND_TON = F("0.002")
