"""A design: the player's choices for one class, and nothing computed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from fractions import Fraction
from functools import cache
from typing import Any, Literal, NamedTuple

from tcs.ships import tables
from tcs.ships.digits import DIGITS
from tcs.ships.weapon_tables import KINDS, SPINAL_MOUNTS, SpinalRow, Weapon
from tcs.support.figures import number, plain
from tcs.support.origin import Origin

ZERO = Fraction(0)

# A drive's number, or its Book 2 letter.
Drive = Fraction | str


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
    def row(self) -> tables.ComputerRow:
        return tables.COMPUTERS[str(self)]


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
    auto: frozenset[str] = field(default=frozenset(), compare=False)  # the labels whose figures tcs works out
    origin: Origin | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        """Make every amount exact, however it was given."""
        for name in _EXACT:
            if type(amount := getattr(self, name)) in (int, float):
                object.__setattr__(self, name, Fraction(str(amount)))

    @property
    def small_craft(self) -> bool:
        return self.tons < tables.SMALL_CRAFT_UNDER

    @property
    def hull(self) -> tables.Configuration:
        return tables.CONFIGURATIONS[self.configuration]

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
