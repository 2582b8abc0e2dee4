"""How a fleet's counters are told from another's: a mark, a colour and a border pattern."""

import zlib
from dataclasses import dataclass

# Okabe and Ito's palette for colour-blind readers.
COLOURS = {
    "blue": "#0072B2",
    "vermilion": "#D55E00",
    "green": "#009E73",
    "yellow": "#F0E442",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "orange": "#E69F00",
    "black": "#000000",
}
PATTERNS = ("solid", "dashed", "dotted", "double", "corners", "bars", "teeth", "sides")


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
        colour = self.colour or colours[zlib.crc32(fleet_name.casefold().encode("utf-8")) % len(colours)]
        return Livery(self.mark or initials(fleet_name), colour, self.pattern or PATTERNS[colours.index(colour)])


def initials(name: str) -> str:
    words = "".join(character if character.isalnum() else " " for character in name.replace("'", "")).upper().split()
    words = [word for word in words if word != "THE"] or ["XX"]
    return words[0][0] + words[1][0] if len(words) > 1 else words[0][:2]
