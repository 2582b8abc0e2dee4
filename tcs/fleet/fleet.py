"""A fleet: its classes built into ships, its fingerprint, and the livery of its counters."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import islice
from typing import Any

from tcs.fleet.design import Carried, Design
from tcs.fleet.parts import Craft
from tcs.fleet.ship import Ship, build, class_cost
from tcs.support.figures import listed
from tcs.support.problems import MOST_PROBLEMS, InputError, Problem, did_you_mean, raise_any, refuse

# These cells only describe a class. Here they are blank.
LABELS_ONLY: dict[str, Any] = {"type": "XX", "squadron": "", "agility_wanted": None, "claimed_parts": ()}
LABELS_ONLY |= dict.fromkeys(("claimed_cost", "claimed_usp", "claimed_agility", "claimed_missile_turns"))
# These say nothing about what fights.
_LEFT_OUT = {*LABELS_ONLY, "origin", "auto", "errata"} - {"type"}

MOST_CLASSES = 1_000
MOST_HULLS = 100_000

# The first eight are Okabe and Ito's palette for colour-blind readers.
COLOURS = {
    "blue": "#0072B2",
    "vermilion": "#D55E00",
    "green": "#009E73",
    "yellow": "#F0E442",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "orange": "#E69F00",
    "black": "#000000",
    "wine": "#882255",
    "indigo": "#332288",
    "lime": "#B5D334",
    "silver": "#D0D0D0",
}
PATTERNS = (
    "solid",
    "dashed",
    "dotted",
    "double",
    "corners",
    "bars",
    "teeth",
    "sides",
    "top",
    "left",
    "halves",
    "middles",
)
_COLOURS_BY_NAME = 8  # a fleet's name gives it one of these, and the rest are for events


def choices(design: Design) -> dict[str, str]:
    """The choices that differ from a blank cell, so that a field added later changes no fingerprint."""
    if len(design.type) > 2:  # fingerprints have always taken such a code for a blank, and it is only a label
        design = design.edited({"Type": None})
    return {
        field.name: _text(value)
        for field in fields(design)
        if field.name not in _LEFT_OUT and (value := getattr(design, field.name)) not in (field.default, {})
    }


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        return "; ".join(sorted(f"{key}: {_text(tuple(item))}" for key, item in value.items())).casefold()
    if type(value) is tuple:
        words = [_text(item) for item in value]
        return ", ".join(sorted(words) if isinstance(value[0], str | Carried) else words)
    return str(value).casefold()


def fingerprint(designs: Iterable[Design]) -> str:
    text = "\n".join(sorted(json.dumps(choices(design), sort_keys=True) for design in designs))
    code = hashlib.sha256(text.encode("ascii")).hexdigest()[:12].upper()
    return f"{code[:4]}-{code[4:8]}-{code[8:]}"


@dataclass(frozen=True, eq=False)
class Fleet:
    name: str
    classes: tuple[Ship, ...]  # in the workbook's order, parked ones too
    player: str = ""

    @cached_property
    def ships(self) -> tuple[Ship, ...]:
        """The classes that were bought."""
        return tuple(ship for ship in self.classes if ship.count)

    @cached_property
    def by_name(self) -> dict[str, Ship]:
        return {ship.name: ship for ship in self.classes}

    @cached_property
    def hulls(self) -> int:
        return sum(ship.count for ship in self.ships)

    @cached_property
    def cost(self) -> Fraction:
        return sum((ship.cost for ship in self.ships), Fraction(0))

    @property
    def claimed_cost(self) -> Fraction | None:
        """The cost by the player's own prices, where there are any, and by the computed ones elsewhere."""
        if all(ship.design.claimed_cost is None for ship in self.ships):
            return None
        prices = ((s.price if s.design.claimed_cost is None else s.design.claimed_cost, s.count) for s in self.ships)
        return sum((class_cost(price, count) for price, count in prices), Fraction(0))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(ship.design for ship in self.fighting)

    @property
    def fighting(self) -> list[Ship]:
        """The classes that were bought, and the parked ones that they have room for, however deep inside."""
        names = {ship.name for ship in self.ships}
        for ship in reversed(self.craft_first):
            if ship.name in names:
                names.update(craft.name for craft in ship.craft)
        return [ship for ship in self.classes if ship.name in names]

    @cached_property
    def in_standard_order(self) -> "Fleet":
        """The same fleet with its classes in an order that no name or workbook has a say in: the costliest first."""

        def rank(ship: Ship) -> tuple[object, ...]:
            design = sorted(choices(replace(ship.design, name="", carries=(), **LABELS_ONLY)).items())
            return -ship.cost, design, sorted((self.by_name[craft.name].price, craft.number) for craft in ship.craft)

        return replace(self, classes=tuple(sorted(self.classes, key=rank)))

    def built_by(self, *, errata: bool) -> "Fleet":
        """The same designs, worked out with or without the errata's changes to the sums."""
        if all(ship.design.errata == errata for ship in self.classes):
            return self
        return replace(self, classes=_build_all([replace(ship.design, errata=errata) for ship in self.classes]))

    @cached_property
    def craft_first(self) -> list[Ship]:
        """Every class, each before any that carries it."""
        return [self.by_name[name] for name in _craft_first([ship.design for ship in self.classes])]


def assemble(name: str, designs: Sequence[Design], player: str = "") -> Fleet:
    """Build every class. The designs' names must be distinct."""
    hulls = sum(design.count for design in designs)
    if hulls > MOST_HULLS:
        largest = max(designs, key=lambda design: design.count)
        message = f"The fleet has {hulls:,} hulls, and the limit is {MOST_HULLS:,}."
        raise refuse(message, "Lower the counts.", cell=largest.cell("Count"))
    raise_any(islice(_unknown_craft(designs), MOST_PROBLEMS))
    return Fleet(name, _build_all(designs), player)


def _unknown_craft(designs: Sequence[Design]) -> Iterator[Problem]:
    names = {design.name for design in designs}
    for design in designs:
        for craft in design.carries:
            if craft.name not in names:
                yield Problem(
                    f'It carries "{craft.name}", and no class has that name.',
                    f"{did_you_mean(craft.name, names)}Each carried craft needs a class of its own.",
                    design.cell("Carries"),
                    design.name,
                )


def _craft_first(designs: Sequence[Design]) -> list[str]:
    """The classes' names, each before any that carries it."""
    order = TopologicalSorter({design.name: [craft.name for craft in design.carries] for design in designs})
    try:
        return list(order.static_order())
    except CycleError as error:
        ring = sorted(set(error.args[1]))
        message = f"{listed(ring)} carry each other." if len(ring) > 1 else f"{ring[0]} carries itself."
        fix = "List a craft only under Carries of the larger vessel."
        first = next(design for design in designs if design.name == ring[0])
        raise InputError(Problem(message, fix, first.cell("Carries"), first.name)) from None


def craft_of(design: Design, classes: Mapping[str, Ship]) -> tuple[Craft, ...]:
    """What a design carries, as those classes are built."""
    return tuple(Craft(c.name, c.number, classes[c.name].tons, classes[c.name].crew.aboard) for c in design.carries)


def _build_all(designs: Sequence[Design]) -> tuple[Ship, ...]:
    by_name = {design.name: design for design in designs}
    built: dict[str, Ship] = {}
    for name in _craft_first(designs):
        built[name] = build(by_name[name], craft_of(by_name[name], built))
    return tuple(built[design.name] for design in designs)


@dataclass(frozen=True)
class Livery:
    """Whatever is empty is chosen by `completed`."""

    mark: str = ""
    colour: str = ""
    pattern: str = ""

    def completed(self, fleet_name: str) -> "Livery":
        """The livery with its blanks filled from the name.

        The same name always gets the same livery. Each colour has a pattern of its own, for black and white.
        """
        colours = list(COLOURS)
        colour = self.colour or colours[zlib.crc32(fleet_name.casefold().encode("utf-8")) % _COLOURS_BY_NAME]
        return Livery(self.mark or initials(fleet_name), colour, self.pattern or PATTERNS[colours.index(colour)])


def initials(name: str) -> str:
    words = "".join(character if character.isalnum() else " " for character in name.replace("'", "")).upper().split()
    words = [word for word in words if word != "THE"] or ["XX"]
    return words[0][0] + words[1][0] if len(words) > 1 else words[0][:2]
