"""Readers for the choices and lists in a design's cells. Each takes a value and a Context, or raises BadValue."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from tcs.fleet import ship_tables
from tcs.fleet.design import AUTO, DRIVES, TURRET_SIZES, Carried, Computer, Drive, Mount, Spare, Spinal, System
from tcs.fleet.ship_tables import LETTERS, digit_value
from tcs.fleet.weapon_tables import BAYS, KINDS, SPINAL_MOUNTS, TURRETS, Weapon
from tcs.support.figures import listed
from tcs.support.problems import did_you_mean
from tcs.workbook.cell_numbers import TONS, BadValue, Context, Number, Whole, folded
from tcs.workbook.sheets import Value, cell_text

_YES = {"yes", "y", "x", "true", "1", "\u2713", "\u2714", "\u2611", "\u221a"}
_HIGHEST_DRIVE = 999
_NO = {"no", "n", "false", "0", "\u2610"}

MOST_OF_ONE_ITEM = 99


def words(value: Value) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", folded(value))


def unknown(value: Value, choices: Iterable[str], otherwise: str = "") -> BadValue:
    choices = list(choices)
    return BadValue(
        "is not known.", did_you_mean(cell_text(value), choices) + (otherwise or f"Use {listed(choices, 'or')}.")
    )


def text(value: Value, context: Context) -> str:
    return cell_text(value)


def yes_no(value: Value, context: Context) -> bool:
    answer = re.sub(r"[.,]0*$", "", folded(value))
    if answer not in _YES | _NO:
        raise unknown(value, ("yes", "no"))
    return answer in _YES


@dataclass(frozen=True)
class OneOf:
    choices: tuple[str, ...]
    other_spellings: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, value: Value, context: Context) -> str:
        known = {"".join(words(choice)): choice for choice in self.choices} | dict(self.other_spellings)
        if (found := known.get("".join(words(value)))) is None:
            raise unknown(value, self.choices)
        return found


@dataclass(frozen=True)
class Factor:
    """A whole number, or the USP's letter for it."""

    most: int
    words: tuple[str, ...] = ("factor",)
    highest_letter: int = 33  # where N, X or Y is likelier to be a tick than a factor

    def __call__(self, value: Value, context: Context) -> int:
        typed = words(value)
        letter = typed[-1] if typed and all(word in self.words for word in typed[:-1]) else ""
        if letter.isalpha() and (found := digit_value(letter)) is not None and found <= self.highest_letter:
            value = found
        return Whole(self.most, self.words)(value, context)


def tech_level(value: Value, context: Context) -> int:
    """The number, the letter, or both if they agree, as in "13 (D)"."""
    read = Factor(99, ("tl", "tech", "level", "techlevel"))
    try:
        levels = {
            read(re.sub(r"^tl(?=[a-z]$)", "", part.strip()), context) for part in folded(value).rstrip(")").split("(")
        }
    except BadValue:
        levels = set()
    if len(levels) != 1 or not levels <= set(ship_tables.TECH_LEVELS):
        raise BadValue("is not a tech level that High Guard designs at.", "Use 7 to 15.")
    return levels.pop()


def hull_tons(value: Value, context: Context) -> Fraction:
    if not (size := TONS(value, context)):
        raise BadValue("leaves no hull.", "Type the hull's tons, without drop tanks.")
    return size


CONFIGURATION_CHOICES = tuple(f"{code} {shape.name}" for code, shape in ship_tables.CONFIGURATIONS.items())
_SHAPES = {shape.name.replace(" ", ""): code for code, shape in ship_tables.CONFIGURATIONS.items()}


_SHAPES |= {"needle": 1, "wedge": 1, "needlewedge": 1, "close": 4, "flattened": 6, "dispersed": 7, "buffered": 9}


def configuration(value: Value, context: Context) -> int:
    """The code, the name, or both if they agree."""
    typed = [word for word in words(value) if word not in ("config", "configuration")]
    name = "".join(word for word in typed if not word.isdecimal())
    codes = {_SHAPES.get(name, 0)} if name else {Whole(words=("config", "configuration"))(value, context)}
    codes |= {int(word[:9]) for word in typed if name and word.isdecimal()}
    if len(codes) != 1 or not codes <= set(ship_tables.CONFIGURATIONS):
        names = [shape.name for shape in ship_tables.CONFIGURATIONS.values()]
        raise unknown(value, names, f"Use {listed(CONFIGURATION_CHOICES, 'or')}.")
    return codes.pop()


DRIVE_WORDS = {
    System.JUMP: ("j", "jn", "jump", "jd"),
    System.MANEUVER: ("g", "gs", "m", "maneuver", "md"),
    System.POWER: ("p", "pn", "pp", "power", "plant", "powerplant"),
}


@dataclass(frozen=True)
class DriveChoice:
    system: System

    def __call__(self, value: Value, context: Context) -> Drive:
        if len(letter := folded(value).upper()) == 1 and letter in LETTERS:
            return letter
        units = dict.fromkeys(DRIVE_WORDS[self.system], 1)
        return Number(units, whole=self.system is not System.POWER, most=_HIGHEST_DRIVE)(value, context)


def purifier(value: Value, context: Context) -> Fraction | Literal["yes"]:
    if folded(value) == "1":
        raise BadValue("could mean yes, or one ton of fuel.", "Type yes, or the tons of fuel that it serves.")
    if folded(value) in _YES | _NO:
        return "yes" if yes_no(value, context) else Fraction(0)
    try:
        return TONS(value, context)
    except BadValue as error:
        raise BadValue(error.message, f"{error.fix} Or type yes, to serve all the fuel.") from None


@dataclass(frozen=True)
class OrAuto:
    read: Callable[[Value, Context], Any]

    def __call__(self, value: Value, context: Context) -> Any:
        return AUTO if folded(value) in (AUTO, "automatic") else self.read(value, context)


def amount_read_by(read: object) -> Number | None:
    """The plain numbers that a reader takes for an amount; None if it is for something else."""
    match read:
        case OrAuto(inner):
            return amount_read_by(inner)
        case Whole(most) | Factor(most):
            return Number(whole=True, most=most)
        case DriveChoice(system):
            return Number(whole=system is not System.POWER, most=_HIGHEST_DRIVE)
    return read if isinstance(read, Number) else TONS if read in (hull_tons, purifier) else None


_COMPUTER_CODES = {row.code.casefold(): name for name, row in ship_tables.COMPUTERS.items()}


def computer(value: Value, context: Context) -> Computer | None:
    name = re.sub(r"^(computer|model|mod|m(?=\W*\d))\W*|(?<=\d)[.,]0+$", "", folded(value))
    name = re.sub(r"(?<=\d)\W+(?=[a-z])|\)$", "", name)
    name = _COMPUTER_CODES.get(name, name)
    if name == "0":
        return None
    if name not in ship_tables.COMPUTERS:
        raise unknown(value, ship_tables.COMPUTERS, "Use 1 to 9, 1fib to 9fib, 1bis or 2bis.")
    return Computer(int(name[0]), name[1:])


SPINAL_CHOICES = tuple(f"{weapon.lower()} {letter}" for weapon, rows in SPINAL_MOUNTS.items() for letter in rows)
_FILLER = {
    "gun",
    "weapon",
    "spinal",
    "mount",
    "type",
    "factor",
    "accelerator",
    "rack",
    "launcher",
    "caster",
    "t",
    "ton",
    "dt",
    "dton",
    "tonne",
}
KIND_WORDS = {kind: kind for kind in KINDS} | {
    "pa": "particle",
    "paw": "particle",
    "sandcaster": "sand",
    "msl": "missile",
}


def spinal(value: Value, context: Context) -> Spinal:
    typed = [word for word in words(value) if len(word) == 1 or word not in _FILLER]
    weapons = [KINDS[KIND_WORDS[word]] for word in typed if word in KIND_WORDS]
    letters = [word.upper() for word in typed if word not in KIND_WORDS]
    if len(weapons) == len(letters) == 1 and letters[0] in SPINAL_MOUNTS.get(weapons[0], ()):
        return Spinal(weapons[0], letters[0])
    raise unknown(value, SPINAL_CHOICES, 'Type meson or particle and a letter from A to T, such as "meson C".')


def mounts_of(weapon: Weapon) -> list[Mount]:
    turrets = [
        Mount(kind, housing, size)
        for (kind, housing), row in TURRETS.items()
        for size in range(row.most_per_turret, 0, -1)
    ]
    return [
        mount for mount in (*turrets, *(Mount(kind, "bay", size) for kind, size in BAYS)) if KINDS[mount.kind] is weapon
    ]


_SIZES = {word: size for size, word in TURRET_SIZES.items()} | {"double": 2, "twin": 2, "quad": 4, "50": 50, "100": 100}


def singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 2 else word


@dataclass(frozen=True)
class MountChoice:
    weapon: Weapon

    def __call__(self, value: Value, context: Context) -> Mount:
        typed = [singular(word) for word in words(value)]
        choices = [str(mount) for mount in mounts_of(self.weapon)]
        if "spinal" in typed:
            raise BadValue("belongs in another row.", 'Put it under Spinal mount, as in "meson C".')
        sizes = {_SIZES[word] for word in typed if word in _SIZES}
        kinds = {KIND_WORDS[word] for word in typed if word in KIND_WORDS}
        housings = {word for word in typed if word in ("turret", "barbette", "bay")}
        stray = set(typed) - {*_SIZES, *KIND_WORDS, *housings, *_FILLER, self.weapon.lower()}
        if stray or max(len(sizes), len(kinds), len(housings)) > 1 or not (sizes or housings):
            raise unknown(value, choices)
        if self.weapon is Weapon.ENERGY and not kinds:
            raise BadValue("does not say plasma or fusion.", f"Use {listed(choices, 'or')}.")
        kind = kinds.pop() if kinds else "beam" if self.weapon is Weapon.LASER else self.weapon.lower()
        housing = housings.pop() if housings else "bay" if max(sizes) >= 50 else "turret"
        if not sizes and (housing == "bay" or self.weapon is not Weapon.PARTICLE):
            raise BadValue("does not give the size.", f"Use {listed(choices, 'or')}.")
        size = sizes.pop() if sizes else 1
        exists = (kind, size) in BAYS if housing == "bay" else (kind, housing) in TURRETS and size in TURRET_SIZES
        if KINDS[kind] is not self.weapon or not exists:
            raise BadValue("is a mount that does not exist.", f"Use {listed(choices, 'or')}.")
        return Mount(kind, housing, size)


def turret_weapon(name: str) -> str | None:
    """The kind that one weapon of a mixed turret is."""
    typed = {singular(word) for word in words(name)} - _FILLER
    kinds = {KIND_WORDS.get(word) for word in typed - {"laser"}} or ({"beam"} if typed else set())
    kind = kinds.pop() if len(kinds) == 1 else None
    return kind if kind != "particle" and (kind, "turret") in TURRETS else None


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
        known = next(((n, kind) for n, name in _repeats(item) if (kind := turret_weapon(name))), None)
        if known is None or known[0] > MOST_OF_ONE_ITEM:
            fix = 'List its weapons from missile, sand, beam, pulse, plasma and fusion, as in "missile, missile, sand".'
            error = unknown(item, ("missile", "sand", "beam", "pulse", "plasma", "fusion"), fix)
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
                choice = computer(found[1], context)
            elif system in DRIVES:
                choice = DriveChoice(system)(found[1], context)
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
