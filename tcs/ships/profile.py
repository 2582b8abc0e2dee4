"""A ship as players pass it around: a USP and whatever figures were printed with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.ships.design import System
from tcs.ships.digits import DIGITS
from tcs.ships.usp import POSITIONS
from tcs.ships.weapon_tables import KINDS, Weapon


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
