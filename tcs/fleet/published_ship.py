"""A ship as players pass it around: a USP, the figures that were printed with it, and what it carries."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.crew import BRIDGE_SEATS
from tcs.fleet.design import Carried, Design, Mount, System
from tcs.fleet.parts import MCR_PER_TON, TUBE_TONS_PER_CRAFT_TON, Craft, hangar_parts
from tcs.fleet.ship import ARCHITECTS_FEE
from tcs.fleet.ship_tables import DIGITS
from tcs.fleet.usp import POSITIONS
from tcs.fleet.weapon_tables import KINDS, Weapon
from tcs.support.figures import counted, listed

_FEE_IS_ROUNDED_TO = Fraction(1, 1_000)


class NamedCraft(NamedTuple):
    name: str
    number: int
    tons: Fraction
    mcr: Fraction | None = None  # each


class Extra(NamedTuple):
    """Something aboard that no field holds. With no tons and no price, it is only a remark."""

    what: str
    tons: Fraction = Fraction(0)
    mcr: Fraction = Fraction(0)


class SaidMount(NamedTuple):
    """What a text says of a weapon's mounts. It does not say whatever is blank."""

    kind: str = ""
    housing: str = ""
    size: int = 0
    mounts: int = 0

    def allows(self, mount: Mount, mounts: int) -> bool:
        actual = (mount.kind, mount.housing, mount.size, mounts)
        return all(not said or said == its for said, its in zip(self, actual, strict=True))


@dataclass(frozen=True)
class Profile:
    name: str
    usp: str
    line: int  # where its USP is in the text
    batteries: Mapping[Weapon, int] = field(default_factory=dict)
    # By workbook label, and "EP" for the energy made.
    stated: Mapping[str, Fraction] = field(default_factory=dict)
    cells: Mapping[str, Any] = field(default_factory=dict)  # choices that the text spells out, by label
    is_exact: bool = False  # whether those are all of them
    design: Design | None = None  # for a class that comes from a workbook, and so is whole
    said_mounts: Mapping[Weapon, Sequence[SaidMount]] = field(default_factory=dict)
    is_from_shipyard: bool = False
    units: Mapping[System, int] = field(default_factory=dict)  # where the battery lines count them, spares included
    craft: tuple[NamedCraft, ...] = ()
    tubes: tuple[tuple[int, Fraction], ...] = ()  # how many launch tubes, and for craft of what size
    extras: tuple[Extra, ...] = ()
    remarks: tuple[str, ...] = ()
    file: str | None = None
    doubts: Mapping[str, str] = field(default_factory=dict)  # why a label's value is only a guess
    unused: tuple[str, ...] = ()  # the parts of its text that nothing was read from

    @property
    def type_code(self) -> str:
        return self.usp.partition("-")[0]

    def character(self, position: str) -> str:
        return self.usp[len(self.type_code) + POSITIONS.index(position)]

    def factor(self, position: str) -> int:
        return DIGITS.index(self.character(position))

    @property
    def described_weapons(self) -> set[Weapon]:
        """The types of weapon whose mounts the text spells out."""
        found = {weapon for weapon in Weapon if f"{weapon} mount" in self.cells}
        found |= {KINDS[kind] for kind in self.cells.get("Mixed turret", ())}
        return found | ({self.cells["Spinal mount"].weapon} if "Spinal mount" in self.cells else set())

    @property
    def weapons(self) -> list[Weapon]:
        return [weapon for weapon in Weapon if self.factor(weapon)]


def _class_of(craft: NamedCraft, carrier: Profile, named: Mapping[str, Profile]) -> Profile | None:
    """The class with the craft's name, or with its singular, or of its tons and with a name that is part of it."""
    name = craft.name.casefold()
    spellings = (name, name.removesuffix("s"), name.removesuffix("es"), re.sub("ies$", "y", name))
    alike = (
        each
        for key, each in named.items()
        if each.stated.get("Tons") == craft.tons and re.search(rf"\b{re.escape(key)}(e?s)?\b", name)
    )
    found = (*(named[each] for each in spellings if each in named), *alike)
    return next((each for each in found if each.name != carrier.name), None)


def _own_price(profile: Profile) -> Fraction | None:
    """The price without carried craft, which the price beside Shipyard's USP includes."""
    price, fee = profile.stated.get("Claimed cost"), profile.stated.get("Fee")
    if "Own price" in profile.stated and profile.craft:
        return profile.stated["Own price"]
    has_craft_in_it = price and fee and profile.craft and price * ARCHITECTS_FEE - fee > _FEE_IS_ROUNDED_TO
    return fee / ARCHITECTS_FEE if fee and has_craft_in_it else price or profile.stated.get("Own price")


def _quarters(design: Design, profile: Profile) -> Iterator[Extra]:
    """Rooms of the kind that this size of hull does not usually have."""
    stated = profile.stated
    for number, name, each in (
        (
            stated.get("Staterooms", 0) if design.small_craft and "Cabins" in stated else 0,
            "stateroom",
            ship_tables.STATEROOM,
        ),
        (0 if design.small_craft else stated.get("Cabins", 0), "small craft stateroom", ship_tables.CABIN),
    ):
        if number:
            yield Extra(counted(number, name), *(number * figure for figure in each))


def _couches(design: Design, profile: Profile) -> int | None:
    """The Couches cell, if the text has more than the crew needs. The text counts a bridge's seats among them."""
    stated = int(profile.stated.get("Couches", 0))
    if not design.small_craft:
        return stated or None
    seats = BRIDGE_SEATS * design.bridge
    return stated - seats if stated > max((design.crew or 1) + design.troops, seats) else None


def with_cargo(
    design: Design, profile: Profile, named: Mapping[str, Profile], guesses: dict[str, str]
) -> tuple[Design, list[Craft]]:
    """The design with all that it carries, and its craft. One that the text does not describe cannot be a class."""
    pairs = [(craft, _class_of(craft, profile, named)) for craft in profile.craft]
    carried: dict[str, Craft] = {}
    for craft, known in ((craft, known) for craft, known in pairs if known):
        number = craft.number + (carried[known.name].number if known.name in carried else 0)
        carried[known.name] = Craft(known.name, number, craft.tons, 1)
    missing, price, extras = [craft for craft, known in pairs if not known], _own_price(profile), list(profile.extras)
    craft_cost = sum((craft.number * (craft.mcr or 0) for craft in missing), Fraction(0))
    if price and missing and not carried and all(craft.mcr is None for craft in missing):
        craft_cost = profile.stated.get("Claimed cost", price) - price
    if missing:
        room = list(hangar_parts(design, [Craft(*craft[:3], 1) for craft in missing]))
        what = f"{listed(f'{craft.number} {craft.name}' for craft in missing)}, with their room"
        size = Fraction(sum(part.tons for part in room))
        # Shipyard charges for the room even on a dispersed structure.
        room_cost = size * MCR_PER_TON if profile.is_from_shipyard else Fraction(sum(part.mcr for part in room))
        extras.append(Extra(what, size, room_cost + craft_cost))
    cells: dict[str, Any] = {"Carries": tuple(Carried(each.name, each.number) for each in carried.values())}
    cells["Couches"] = _couches(design, profile)
    # A class has one size of tube, so any smaller tubes go among the other tons.
    tube_size = max((size for _, size in profile.tubes), default=None)
    if tube_size != max((each.tons for each in carried.values()), default=None):
        cells["Launch tube size"] = tube_size
    for number, size in profile.tubes:
        if size == tube_size:
            cells["Launch tubes"] = cells.get("Launch tubes", 0) + number
        else:
            tube_tons = number * size * TUBE_TONS_PER_CRAFT_TON
            extras.append(Extra(counted(number, "launch tube"), tube_tons, tube_tons * MCR_PER_TON))
    if design.small_craft and "Cabins" in profile.stated:
        cells["Staterooms"] = profile.stated["Cabins"]
    if extras := [each for each in (*extras, *_quarters(design, profile)) if each.tons or each.mcr]:
        cells |= {"Other tons": sum(each.tons for each in extras), "Other cost": sum(each.mcr for each in extras)}
        why = f"No field holds these: {'; '.join(each.what for each in extras)}."
        why += " To have a craft fight, add its class, put it in Carries, and take it out of here." if missing else ""
        guesses |= dict.fromkeys(("Other tons", "Other cost"), why)
    cells["Claimed cost"] = price and price + craft_cost
    return design.edited(cells), list(carried.values())
