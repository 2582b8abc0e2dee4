"""A design: the player's choices for one class, and whether they can be worked out. Legality is another matter."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from fractions import Fraction
from functools import cache
from typing import Any, Literal, NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.ship_tables import DIGITS, LETTERS
from tcs.fleet.weapon_tables import BAYS, KINDS, SPINAL_MOUNTS, TURRETS, SpinalRow, Weapon
from tcs.support.figures import counted, listed, number, plain
from tcs.support.origin import Origin
from tcs.support.problems import Problem, raise_any

ZERO = Fraction(0)

# A drive's number, or its Book 2 letter.
Drive = Fraction | str

# It gives the choice under a workbook label, or None for a blank.
Choices = Callable[[str], Any]

_AMOUNTS = (
    *("Count", "Armor added", "Jump drive %", "Maneuver drive %", "Fuel", "Drop tanks", "Purifier", "Magazine"),
    *("Mixed turret count", "Capacitors", "Launch tubes", "Fighter squadrons", "Crew", "Staterooms", "Low berths"),
    *("Launch tube size", "Couches", "Emergency low berths", "Troops", "Robots", "Cargo", "Other tons", "Other cost"),
)


class System(StrEnum):
    """What a ship may carry a spare of. The values are workbook labels."""

    MANEUVER = "Maneuver"
    JUMP = "Jump"
    POWER = "Power plant"
    COMPUTER = "Computer"
    DAMPER = "Nuclear damper"
    SCREEN = "Meson screen"
    GLOBE = "Black globe"
    BRIDGE = "Bridge"


DRIVES = (System.JUMP, System.MANEUVER, System.POWER)
SCREENS = (System.SCREEN, System.DAMPER, System.GLOBE)
AUTO = "auto"
MAY_BE_AUTO = ("Count", "Tons", "Power plant", "Drop tanks", "Magazine")
TURRET_SIZES = {1: "single", 2: "dual", 3: "triple", 4: "quadruple"}


class Computer(NamedTuple):
    model: int
    kind: str = ""  # "fib", "bis" or plain

    def __str__(self) -> str:
        return f"{self.model}{self.kind}"

    @property
    def row(self) -> ship_tables.ComputerRow:
        return ship_tables.COMPUTERS[str(self)]


class Spinal(NamedTuple):
    weapon: Weapon
    letter: str

    def __str__(self) -> str:
        return f"{self.weapon.lower()} {self.letter}"

    @property
    def row(self) -> SpinalRow:
        return SPINAL_MOUNTS[self.weapon][self.letter]

    @property
    def factor(self) -> int:
        return DIGITS.index(self.letter)


class Mount(NamedTuple):
    kind: str  # a key of KINDS
    housing: str  # "turret", "barbette" or "bay"
    size: int  # weapons in the turret, or tons of the bay

    def text(self, *, name_kind: bool) -> str:
        size = f"{self.size}-ton" if self.housing == "bay" else TURRET_SIZES[self.size]
        if self.housing == "barbette" and self.size == 1:
            size = ""
        return " ".join(word for word in (size, self.kind if name_kind else "", self.housing) if word)

    def __str__(self) -> str:
        """The mount as it is typed in a workbook, where the label already names most kinds."""
        return self.text(name_kind=KINDS[self.kind] in (Weapon.LASER, Weapon.ENERGY))


class Armament(NamedTuple):
    """A class's turrets or bays of one weapon type."""

    mount: Mount
    mounts: int
    batteries: int


class Spare(NamedTuple):
    system: System
    choice: Drive | Computer | None

    def __str__(self) -> str:
        choice = number(self.choice, 9).replace(",", "") if isinstance(self.choice, Fraction) else self.choice
        return self.system.lower() if choice is None else f"{self.system.lower()} {choice}"


class Carried(NamedTuple):
    name: str
    number: int

    def __str__(self) -> str:
        return f"{self.number} {self.name}"


@dataclass(frozen=True)
class Design:
    """Each attribute answers to a workbook label (see `attribute`). None means "what the rules need"."""

    name: str
    tech_level: int
    tons: Fraction
    configuration: int
    type: str = "XX"
    count: int = 1
    role: str = "warship"
    armor_added: int = 0
    jump: Drive = ZERO
    maneuver: Drive = ZERO
    power_plant: Drive = ZERO
    jump_drive_percent: Fraction = ZERO
    maneuver_drive_percent: Fraction = ZERO
    fuel: Fraction | None = None
    drop_tanks: Fraction = ZERO
    scoops: bool = False
    purifier: Fraction | Literal["yes"] = ZERO
    bridge: bool = False
    computer: Computer | None = None
    spinal_mount: Spinal | None = None
    armament: Mapping[Weapon, Armament] = field(default_factory=dict, hash=False)
    mixed_turret: tuple[str, ...] = ()
    mixed_turret_count: int = 0
    magazine: Fraction = ZERO
    meson_screen: int = 0
    nuclear_damper: int = 0
    black_globe: int = 0
    capacitors: Fraction = ZERO
    spares: tuple[Spare, ...] = ()
    carries: tuple[Carried, ...] = ()
    launch_tubes: int = 0
    launch_tube_size: Fraction = ZERO  # the tons of the largest craft that a tube launches; 0 for the largest carried
    fighter_squadrons: int = 0
    crew: int | None = None
    staterooms: Fraction | None = None
    couches: int | None = None
    low_berths: int | None = None
    emergency_low_berths: int = 0
    troops: int = 0
    frozen_watch: bool = False
    robots: int = 0
    cargo: Fraction = ZERO
    other_tons: Fraction = ZERO
    other_cost: Fraction = ZERO
    squadron: str = ""
    claimed_cost: Fraction | None = None
    claimed_usp: str | None = None
    claimed_agility: int | None = None
    claimed_missile_turns: int | None = None
    claimed_parts: tuple[tuple[str, Fraction], ...] = ()  # the player's prices, by the label that chose the part
    agility_wanted: int | None = None
    errata: bool = False  # it is worked out by the errata. This is the scenario's choice, and has no label
    auto: frozenset[str] = field(default=frozenset(), compare=False)  # the labels whose figures tcs works out
    origin: Origin | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        """Make every amount exact, however it was given."""
        for name in _EXACT:
            if type(amount := getattr(self, name)) in (int, float):
                object.__setattr__(self, name, Fraction(str(amount)))

    @property
    def small_craft(self) -> bool:
        return self.tons < ship_tables.SMALL_CRAFT_UNDER

    @property
    def hull(self) -> ship_tables.Configuration:
        return ship_tables.CONFIGURATIONS[self.configuration]

    def cell(self, label: str) -> str | None:
        return self.origin.cell(label) if self.origin else None

    def value(self, label: str) -> Any:
        """The choice that stands under a workbook label."""
        if label not in WEAPON_LABELS:
            return getattr(self, attribute(label))
        weapon, part = WEAPON_LABELS[label]
        return getattr(self.armament[weapon], part) if weapon in self.armament else None

    def edited(self, changes: Mapping[str, Any]) -> "Design":
        """The design with these labels' cells changed. None clears a cell."""
        values = {
            attribute(label): blank_value(label) if value is None else value
            for label, value in changes.items()
            if label not in WEAPON_LABELS
        }
        armament = dict(self.armament)
        for weapon in {WEAPON_LABELS[label][0] for label in changes if label in WEAPON_LABELS}:
            labels = [f"{weapon} {word}" for word in ("mount", "count", "batteries")]
            mount, count, batteries = (changes.get(label, self.value(label)) for label in labels)
            if mount is None or changes.get(labels[1], 0) is None:
                armament.pop(weapon, None)
            else:
                armament[weapon] = Armament(mount, count or 0, (count or 0) if batteries is None else batteries)
        return replace(self, armament=armament, auto=self.auto.difference(changes), **values)


_EXACT = tuple(each.name for each in fields(Design) if "Fraction" in str(each.type) and each.name != "claimed_parts")


# "Missile count" is the `mounts` of armament[Weapon.MISSILE], and so on.
WEAPON_LABELS = {
    f"{weapon} {word}": (weapon, part)
    for weapon in Weapon
    for word, part in (("mount", "mount"), ("count", "mounts"), ("batteries", "batteries"))
}


@cache
def attribute(label: str) -> str:
    """The name that a workbook label has in code: `Jump drive %` is `jump_drive_percent`."""
    return "name" if label == "Class" else label.lower().replace("%", "percent").replace(" ", "_")


def blank_value(label: str) -> Any:
    """What a blank cell under `label` means."""
    return getattr(Design, attribute(label), None)


def cell_value(choice: object) -> str | int | float | None:
    """A choice as it is typed in a cell."""
    if isinstance(choice, bool):
        return "yes" if choice else "no"
    if isinstance(choice, Fraction | int):
        return plain(choice, 9)
    if type(choice) is tuple:
        return ", ".join(str(item) for item in choice) or None
    return None if choice is None else str(choice)


class Flaw(NamedTuple):
    """Something that keeps a design from being worked out."""

    label: str
    message: str
    fix: str


def guard(design: Design) -> None:
    """Raise InputError unless a design can be worked out."""
    found = flaws(design.value)
    raise_any(Problem(message, fix, design.cell(label), design.name) for label, message, fix in found)


def flaws(choice: Choices) -> Iterator[Flaw]:
    """Whatever keeps these choices from being worked out."""
    yield from _outside_the_tables(choice)
    for weapon in Weapon:
        yield from _armament_flaws(weapon, choice)
    yield from _unpaired(choice)


def _is_in_the_tables(system: System, chosen: object) -> bool:
    if system is System.COMPUTER:
        return isinstance(chosen, Computer) and str(chosen) in ship_tables.COMPUTERS
    if system in SCREENS:
        return chosen in range(1, 10)
    if isinstance(chosen, int | Fraction):
        return chosen > 0 and (system is System.POWER or chosen.denominator == 1)
    return chosen is None if system is System.BRIDGE else chosen in tuple(LETTERS)


def _outside_the_tables(choice: Choices) -> Iterator[Flaw]:
    if choice("Tech level") not in ship_tables.TECH_LEVELS:
        yield Flaw("Tech level", "High Guard does not design at this tech level.", "Use 7 to 15.")
    if choice("Configuration") not in ship_tables.CONFIGURATIONS:
        yield Flaw("Configuration", "There is no such configuration.", "Use 1 to 9.")
    if choice("Tons") <= 0:
        yield Flaw("Tons", "It has no hull.", "Give the hull's tons, without drop tanks.")
    for label in _AMOUNTS:
        if (amount := choice(label)) and isinstance(amount, int | Fraction) and amount < 0:
            yield Flaw(label, f"{label} is negative.", "Use 0 or more.")
    for system in (*DRIVES, System.COMPUTER, *SCREENS):
        if choice(system) and not _is_in_the_tables(system, choice(system)):
            yield Flaw(system, f"There is no {system.lower()} {choice(system)}.", "Choose one from the tables.")
    if unknown := [spare for spare in choice("Spares") or () if not _is_in_the_tables(*spare)]:
        yield Flaw("Spares", f"There is no {listed(unknown, 'or')}.", "Choose from the tables.")
    if (spinal := choice("Spinal mount")) and spinal.letter not in SPINAL_MOUNTS.get(spinal.weapon, ()):
        yield Flaw("Spinal mount", f"There is no spinal {spinal}.", "Choose one from the tables.")
    if any((kind, "turret") not in TURRETS for kind in choice("Mixed turret") or ()):
        yield Flaw("Mixed turret", "Not all of these go in a turret.", "Choose from the tables.")


def _armament_flaws(weapon: Weapon, choice: Choices) -> Iterator[Flaw]:
    mount_label, count_label, batteries_label = (f"{weapon} {word}" for word in ("mount", "count", "batteries"))
    mount, count, batteries = choice(mount_label), choice(count_label), choice(batteries_label)
    if mount is None:
        if count or batteries:
            message = f"It has {count_label if count else batteries_label} {count or batteries} and no {mount_label}."
            yield Flaw(mount_label, message, "Choose the mount, or clear the number.")
        return
    batteries = count if batteries is None else batteries
    exists = (mount.kind, mount.housing) in TURRETS and mount.size in TURRET_SIZES
    if not (exists or (mount.housing == "bay" and (mount.kind, mount.size) in BAYS)) or KINDS[mount.kind] is not weapon:
        yield Flaw(mount_label, "There is no such mount.", "Choose one from the tables.")
    elif not count or count < 0:
        message = f"It has a {mount_label} and no {count_label}."
        yield Flaw(count_label, message, f"Type how many {mount.housing}s it has, or clear {mount_label}.")
    elif mount.housing == "bay" and batteries != count:
        message = f"Each bay is one battery, so {counted(count, 'bay')} cannot make {batteries:,}."
        yield Flaw(batteries_label, message, f"Type {count}, or clear the cell.")
    elif not 1 <= batteries <= count * mount.size:
        message = f"{counted(count * mount.size, 'weapon')} cannot make {batteries:,} batteries."
        yield Flaw(batteries_label, message, f"Type 1 to {count}, or clear the cell.")


def _unpaired(choice: Choices) -> Iterator[Flaw]:
    """The choices that mean nothing without another."""
    if choice("Mixed turret") and not choice("Mixed turret count"):
        yield Flaw("Mixed turret count", "It has a Mixed turret and a count of 0.", "Clear one or the other.")
    if choice("Mixed turret count") and not choice("Mixed turret"):
        message = "It has a Mixed turret count and no weapons for it."
        yield Flaw("Mixed turret", message, "List them, or clear the count.")
    for drive in (System.JUMP, System.MANEUVER):
        if choice(f"{drive} drive %") and (not choice(drive) or isinstance(choice(drive), str)):
            message = f"An oversize drive is priced at its rating, and {drive} has no number."
            yield Flaw(f"{drive} drive %", message, f"Type the number under {drive}, or clear this cell.")
    if choice("Launch tubes") and not (choice("Carries") or choice("Launch tube size")):
        message = "A launch tube is sized for the largest craft carried, and it carries none."
        yield Flaw("Launch tubes", message, "Fill in Carries or Launch tube size, or clear this cell.")
