"""A ship as players pass it around: a USP and whatever figures were printed with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from tcs.ships.digits import DIGITS
from tcs.ships.hangars import Craft
from tcs.ships.usp import POSITIONS
from tcs.ships.weapon_tables import Weapon


@dataclass(frozen=True)
class Profile:
    name: str
    usp: str
    line: int  # where its USP is in the text
    batteries: Mapping[Weapon, int] = field(default_factory=dict)
    # By workbook label, and "EP" for the energy made.
    stated: Mapping[str, Fraction] = field(default_factory=dict)
    craft: tuple[Craft, ...] = ()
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
    def weapons(self) -> list[Weapon]:
        return [weapon for weapon in Weapon if self.factor(weapon)]
