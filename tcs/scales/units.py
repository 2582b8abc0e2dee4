"""Simple units for space battles, and the stock ones of Twilight Imperium and Galactic Domination."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple


class Stock(NamedTuple):
    hit_percent: int
    attacks: int
    hit_points: int
    cost: Fraction | int


_HALF = Fraction(1, 2)
# By the game, and the unit's own code in it. A unit with no hit points cannot be fired on, so it is left out.
STOCK = {
    "GD FF": Stock(40, 4, 3, 3),
    "GD DD": Stock(50, 5, 4, 4),
    "GD CA": Stock(60, 6, 5, 6),
    "GD BB": Stock(80, 8, 7, 9),
    "GD CV": Stock(40, 4, 4, 6),
    "GD RA": Stock(60, 12, 5, 8),
    "GD GS": Stock(60, 6, 8, 7),
    "GD GBDS": Stock(50, 5, 4, 2),
    "GD MI": Stock(40, 4, 4, 1),
    "GD SY": Stock(0, 0, 10, 20),
    "GD TT": Stock(0, 0, 3, 2),
    "TI Cruiser": Stock(30, 1, 1, 6),
    "TI DN": Stock(70, 1, 1, 10),
    "TI CV": Stock(20, 1, 1, 10),
    "TI GF": Stock(30, 1, 1, 4),
    "TI3 DN": Stock(60, 1, 2, 5),
    "TI3 CV": Stock(20, 1, 1, 3),
    "TI3 CA": Stock(40, 1, 1, 2),
    "TI3 DD": Stock(20, 1, 1, 1),
    "TI3 Ftr": Stock(20, 1, 1, _HALF),
    "TI3 WS": Stock(80, 3, 2, 12),
    "TI3 GF": Stock(30, 1, 1, _HALF),
    "TI3 PDS": Stock(50, 1, 1, 2),
    "TI3 SD": Stock(0, 0, 1, 4),
}


@dataclass(frozen=True)
class SpaceUnit:
    """One row of like units."""

    side: str
    name: str
    count: int
    hit_chance: Fraction
    attacks: int
    hit_points: int
    cost: Fraction

    @property
    def mean_hits(self) -> Fraction:
        return self.count * self.attacks * self.hit_chance
