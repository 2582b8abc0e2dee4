"""Readers for the cells that hold lists: mixed turrets, spares and carried craft."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from tcs.ships.design import DRIVES, Carried, Computer, Drive, Spare, System
from tcs.support.problems import did_you_mean
from tcs.workbook.cells import values
from tcs.workbook.cells.numbers import BadValue, Context, Whole, folded
from tcs.workbook.formats.sheets import Value, cell_text

MOST_OF_ONE_ITEM = 99


def items(value: Value, separators: str = r"[;\n]|,(?!\d)|(?<!\d),") -> list[str]:
    """The items of a list in one cell. A comma between two digits is a decimal mark."""
    text = value if isinstance(value, str) else cell_text(value)
    return [item.strip() for item in re.split(separators, text) if item.strip()]


def _repeats(item: str) -> Iterator[tuple[int, str]]:
    """The ways to read `2 Gnat`, `2 x Gnat`, `Gnat x2`, `Gnat (2)` or `Gnat` as a number and a name."""
    for pattern in (
        r"(?P<n>\d{1,6}) (?P<name>.+)",
        r"(?P<n>\d{1,6}) ?[x\u00d7*] ?(?P<name>.+)",
        r"(?P<name>.+?) ?(?:[x\u00d7*:] ?|\()(?P<n>\d{1,6})\)?",
    ):
        if found := re.fullmatch(pattern, item, re.IGNORECASE):
            yield int(found["n"]), found["name"]
    yield 1, item


def mixed_turret(value: Value, context: Context) -> tuple[str, ...]:
    kinds: list[str] = []
    for item in items(value, r"[,;\n/+&]|\b(?i:and)\b"):
        known = next(((n, kind) for n, name in _repeats(item) if (kind := values.turret_weapon(name))), None)
        if known is None or known[0] > MOST_OF_ONE_ITEM:
            fix = 'List its weapons from missile, sand, beam, pulse, plasma and fusion, as in "missile, missile, sand".'
            error = values.unknown(item, ("missile", "sand", "beam", "pulse", "plasma", "fusion"), fix)
            raise BadValue(f'has "{item}", which is not a weapon for a mixed turret.', error.fix)
        kinds += [known[1]] * known[0]
    return tuple(kinds)


SYSTEM_NAMES = {
    System.JUMP: r"jump(?: drive)?|j.?drive",
    System.MANEUVER: r"maneuver(?: drive)?|m.?drive",
    System.POWER: r"power ?plant|power|plant|pp",
    System.COMPUTER: r"computer|model",
    System.DAMPER: r"(?:nuclear )?damper",
    System.SCREEN: r"meson screen",
    System.GLOBE: r"(?:black )?globe",
    System.BRIDGE: r"bridge",
}


def _spare(name: str, context: Context) -> Spare | None:
    for system, pattern in SYSTEM_NAMES.items():
        found = re.fullmatch(
            rf"(?:(?:spare|backup|auxiliary|aux\.?) )?(?:{pattern})s?(?![a-z])[ /:-]*(.*)", folded(name)
        )
        if found and bool(found[1]) != (system is System.BRIDGE):
            choice: Drive | Computer | None = None
            if system is System.COMPUTER:
                choice = values.computer(found[1], context)
            elif system in DRIVES:
                choice = values.DriveChoice(system)(found[1], context)
            elif system is not System.BRIDGE:
                choice = Fraction(Whole(9, ("factor",))(found[1], context))
            return Spare(system, choice) if choice or system is System.BRIDGE else None
    return None


def spares(value: Value, context: Context) -> tuple[Spare, ...]:
    found: list[Spare] = []
    for item in (part for whole in items(value) for part in re.split(r",(?=\d+ ?x? ?[A-Za-z]{4})", whole)):
        try:
            known = next(((n, spare) for n, name in _repeats(item) if (spare := _spare(name, context))), None)
        except BadValue as error:
            raise BadValue(f'has "{item}", whose rating {error.message}', error.fix) from None
        if known is None or known[0] > MOST_OF_ONE_ITEM:
            fix = 'Give each with its rating, as in "computer 6, nuclear damper 1, jump 1, bridge".'
            guess = did_you_mean(name := item.rstrip("0123456789 "), (system.lower() for system in System))
            raise BadValue(
                f'has "{item}", which is not a spare with its rating.',
                (guess if f'"{name.lower()}"' not in guess else "") + fix,
            )
        found += [known[1]] * known[0]
    return tuple(found)


def _known_craft(item: str, context: Context) -> tuple[int, str] | None:
    names = context.class_names
    for plural in ("", "s", "es"):
        for number, name in _repeats(item):
            if (key := name.casefold()).endswith(plural) and (known := names.get(key.removesuffix(plural))):
                return number, known
    return None


def carries(value: Value, context: Context) -> tuple[Carried, ...]:
    """The craft that a cell lists.

    A class's own name may hold a comma, so the longest run of pieces that names a class is taken.
    """
    pieces = re.split(r"([,;\n+&]| (?i:and) )", value if isinstance(value, str) else cell_text(value))
    total: Counter[str] = Counter()
    while pieces:
        runs = ((n, _known_craft("".join(pieces[:n]).strip(), context)) for n in range(min(len(pieces), 9), 0, -2))
        taken, known = next((run for run in runs if run[1]), (1, None))
        if item := pieces[0].strip() or known:
            if re.match(r"-\d", str(item)) and not known:
                raise BadValue("has a negative number.", 'Type each craft as in "2 Gnat".')
            number, name = known or next(_repeats(pieces[0].strip()))
            total[name] += number
        pieces = pieces[taken + 1 :]
    return tuple(Carried(name, number) for name, number in total.items() if number)
