"""One line of a ship's sums."""

from dataclasses import dataclass

from tcs.support.figures import Amount


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    label: str  # the workbook label that chose it
    working: str  # where its figures come from
    tons: Amount = 0
    mcr: Amount = 0
    ep: Amount = 0  # used
    tech_level: int = 0  # the least that can build it
