"""A fleet: its classes built into ships, craft before their carriers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import islice

from tcs.ships.design import Design
from tcs.ships.fingerprint import fingerprint
from tcs.ships.hangars import Craft
from tcs.ships.ship import Ship, build, class_cost
from tcs.support.figures import listed
from tcs.support.problems import MOST_PROBLEMS, InputError, Problem, did_you_mean, raise_any, refuse

MOST_CLASSES = 1_000
MOST_HULLS = 100_000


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
