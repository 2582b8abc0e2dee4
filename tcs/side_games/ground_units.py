"""Ground units for the skirmish game Slammer. Four choices give a unit's attributes, and each may be set by itself."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from tcs.damage.match_ups import chance_text
from tcs.support.figures import exact

TO_HIT = {"untrained": 9, "green": 8, "trained": 7, "veteran": 6}
MOVES = {"none": 10, "light": 8, "heavy": 6, "armored": 8, "alien": 12, "monster": 8}  # in inches
WARRIORS, WARRIORS_MOVE = "warriors", 2
MOTIVATIONS = {
    "elite": "its activation goes up a band",
    "fanatic": "it must take its most aggressive option",
    WARRIORS: "it prefers to close with the enemy",
    "reluctant": "its activation goes down a band",
    "steady": "its activation shifts a level towards 7, Advance",
}


class GroundWeapon(NamedTuple):
    damage: int  # added to one die
    close: int  # within 4 inches
    range: int


WEAPONS = {
    "heavy machine-gun": GroundWeapon(2, 0, 36),
    "light machine-gun": GroundWeapon(1, 1, 24),
    "assault rifle": GroundWeapon(0, 2, 20),
    "sub-machine-gun": GroundWeapon(-1, 3, 12),
    "sniper rifle": GroundWeapon(1, 1, 28),
}
# Each attribute, and how its figure is written.
ATTRIBUTES = {
    "To hit": "{}+",
    "Move": '{}"',
    "Range": '{}"',
    "Damage": "1D{:+}",
    "Close": "{:+}",
    "Activation": "{}",
    "Close combat": "{:+}",
    "Signature": "{:+}",
    "Ballistic defence": "{:+}",
    "Energy defence": "{:+}",
}
MODIFIERS_SHOWN = range(-3, 4)


def chance_to_hit(needed: int) -> Fraction:
    """The chance of this or more on two dice."""
    return Fraction(sum(one + other >= needed for one, other in product(range(1, 7), repeat=2)), 36)


class Attribute(NamedTuple):
    value: int
    source: str


@dataclass(frozen=True)
class GroundUnit:
    side: str
    name: str
    count: int
    quality: str | None = None
    armor: str | None = None
    motivation: str | None = None
    weapon: str | None = None
    own: dict[str, int] = field(default_factory=dict)  # the attributes that were set by themselves

    @property
    def attributes(self) -> dict[str, Attribute]:
        """Those that it has. The source gives no table for the last five, so they can only be set."""
        found = {}
        if self.quality:
            found["To hit"] = Attribute(TO_HIT[self.quality], f"{self.quality} troops")
        if self.armor:
            found["Move"] = Attribute(MOVES[self.armor], f"armor: {self.armor}")
        if self.armor and self.motivation == WARRIORS:
            found["Move"] = Attribute(
                MOVES[self.armor] + WARRIORS_MOVE, f"armor: {self.armor}, +{WARRIORS_MOVE} as warriors"
            )
        if self.weapon:
            figures = zip(("Damage", "Close", "Range"), WEAPONS[self.weapon], strict=True)
            found |= {name: Attribute(figure, self.weapon) for name, figure in figures}
        found |= {name: Attribute(figure, "set by itself") for name, figure in self.own.items()}
        return {name: found[name] for name in ATTRIBUTES if name in found}

    @property
    def rows(self) -> list[tuple[str, str, str]]:
        """Each attribute's name, figure and source."""
        return [
            (name, ATTRIBUTES[name].format(value).replace("D+0", "D"), source)
            for name, (value, source) in self.attributes.items()
        ]

    def chance(self, modifier: int = 0) -> Fraction:
        """Its chance to hit, with so much added to the dice."""
        return chance_to_hit(self.attributes["To hit"].value - modifier)

    @property
    def chance_in_words(self) -> str:
        return f"{self.chance() * 36} in 36, {chance_text(self.chance())}"

    @property
    def motive(self) -> str:
        return f"{self.motivation.capitalize()}: {MOTIVATIONS[self.motivation]}." if self.motivation else ""

    def as_json(self) -> dict[str, Any]:
        attributes = {name: each._asdict() for name, each in self.attributes.items()}
        about = {"side": self.side, "name": self.name, "count": self.count, "motivation": self.motivation}
        return about | {"attributes": attributes, "chance_to_hit": exact(self.chance())}
