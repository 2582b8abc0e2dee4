"""A fleet: its classes built into ships, craft before their carriers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from tcs.figures import listed
from tcs.problems import InputError, Problem, did_you_mean, raise_any, refuse
from tcs.ships.design import Design
from tcs.ships.fingerprint import fingerprint
from tcs.ships.hangars import Craft
from tcs.ships.ship import Ship, build, class_cost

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
        """The classes that were bought, and the parked ones that they have room for."""
        carried = {craft.name for ship in self.ships for craft in ship.craft}
        return [ship for ship in self.classes if ship.count or ship.name in carried]

    def with_designs(self, changed: Sequence[Design]) -> "Fleet":
        """The fleet with some classes redesigned."""
        designs = {ship.name: ship.design for ship in self.classes} | {design.name: design for design in changed}
        return replace(self, classes=_build_all(list(designs.values()), self.by_name))


def assemble(name: str, designs: Sequence[Design], player: str = "") -> Fleet:
    """Build every class. The designs' names must be distinct."""
    hulls = sum(design.count for design in designs)
    if hulls > MOST_HULLS:
        largest = max(designs, key=lambda design: design.count)
        message = f"The fleet has {hulls:,} hulls, and the limit is {MOST_HULLS:,}."
        raise refuse(message, "Lower the counts.", cell=largest.cell("Count"))
    raise_any(_unknown_craft(designs))
    return Fleet(name, _build_all(designs, {}), player)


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


def _build_all(designs: Sequence[Design], earlier: dict[str, Ship]) -> tuple[Ship, ...]:
    by_name = {design.name: design for design in designs}
    order = TopologicalSorter({design.name: [craft.name for craft in design.carries] for design in designs})
    built: dict[str, Ship] = {}
    try:
        for name in order.static_order():
            design = by_name[name]
            craft = tuple(
                Craft(c.name, c.number, built[c.name].tons, built[c.name].crew.aboard) for c in design.carries
            )
            old = earlier.get(name)
            built[name] = old if old and old.design is design and old.craft == craft else build(design, craft)
    except CycleError as error:
        ring = sorted(set(error.args[1]))
        message = f"{listed(ring)} carry each other." if len(ring) > 1 else f"{ring[0]} carries itself."
        fix = "List a craft only under Carries of the larger vessel."
        raise InputError(Problem(message, fix, by_name[ring[0]].cell("Carries"), ring[0])) from None
    return tuple(built[design.name] for design in designs)
