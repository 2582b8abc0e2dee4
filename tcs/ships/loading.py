"""What a published ship carries: craft that are classes of the fleet, and everything that no field holds."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from tcs.ships import tables
from tcs.ships.crew import BRIDGE_SEATS
from tcs.ships.design import Carried, Design
from tcs.ships.hangars import MCR_PER_TON, TUBE_TONS_PER_CRAFT_TON, Craft, hangar_parts
from tcs.ships.profile import Extra, NamedCraft, Profile
from tcs.ships.ship import ARCHITECTS_FEE
from tcs.support.figures import counted, listed

_FEE_IS_ROUNDED_TO = Fraction(1, 1_000)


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
            tables.STATEROOM,
        ),
        (0 if design.small_craft else stated.get("Cabins", 0), "small craft stateroom", tables.CABIN),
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
