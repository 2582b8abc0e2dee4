"""Room for carried craft, and launch tubes."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from tcs.ships import tables
from tcs.ships.design import Design
from tcs.ships.parts import Part
from tcs.support.figures import counted, tons

MCR_PER_TON = Fraction("0.002")
TUBE_TONS_PER_CRAFT_TON = 25
# A craft's room as a percentage of its tons. A small craft needs the extra only in a hull over ROOMY_OVER_TONS.
BIG_CRAFT_PERCENT, SMALL_CRAFT_PERCENT, ROOMY_OVER_TONS = 110, 130, 1_000


class Craft(NamedTuple):
    """What a carrier needs to know of a class that it carries."""

    name: str
    number: int
    tons: Fraction
    crew: int

    @property
    def small(self) -> bool:
        return self.tons < tables.SMALL_CRAFT_UNDER


def hangar_parts(design: Design, craft: Sequence[Craft]) -> Iterator[Part]:
    dispersed = design.configuration == tables.DISPERSED
    for each in craft:
        for_small_craft = SMALL_CRAFT_PERCENT if design.tons > ROOMY_OVER_TONS else 100
        percent = 100 if dispersed else for_small_craft if each.small else BIG_CRAFT_PERCENT
        size = each.number * each.tons * percent / 100
        price = "free on a dispersed structure" if dispersed else "at MCr0.002 a ton"
        working = f"{percent}% of {each.number:,} x {tons(each.tons)}, {price}"
        yield Part(
            f"Room for {each.number:,} {each.name}", "Carries", working, size, 0 if dispersed else size * MCR_PER_TON
        )
    if design.launch_tubes:
        largest = design.launch_tube_size or max(each.tons for each in craft)
        size = design.launch_tubes * TUBE_TONS_PER_CRAFT_TON * largest
        working = f"each {TUBE_TONS_PER_CRAFT_TON} x {tons(largest)}, at MCr0.002 a ton"
        yield Part(counted(design.launch_tubes, "launch tube"), "Launch tubes", working, size, size * MCR_PER_TON)
