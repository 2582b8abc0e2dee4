"""The abstract combat table of the squadron ratings: one die decides a whole attack."""

import re
from collections import Counter
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.support.figures import plain

# Each kind of unit's modifier when it attacks, and when it is attacked.
KINDS = {
    "squadron": (10, -10),
    "task-force": (4, -4),
    "escorts": (4 - 4, -4),  # a task force with no main ship
    "ship": (0, 2),  # a main ship alone
    "auxiliary": (-4, 0),  # any other ship alone
}
# From the attacker's side. Read backwards, they are the same encounters from the defender's.
ENCOUNTERS = {"surprised": -2, "attacking": 0, "firefight": 2, "attacked": 4, "surprising": 6}
# The percentage inflicted, by the least total that gives it.
DAMAGE = {-1: 1, 1: 5, 3: 10, 5: 20, 7: 30, 8: 40, 9: 50}


class Combatant(NamedTuple):
    name: str
    kind: str
    attack: int
    defense: int


def typed_unit(text: str) -> Combatant | None:
    """The unit that is typed as in `squadron 6-1-7`, or None. The middle number may be left out."""
    found = re.fullmatch(r"([a-z -]+?)[ :=]*(\d{1,4})(?:-\d{1,4})?-(\d{1,4})", text.strip().casefold())
    if found and (kind := found[1].replace(" ", "-")) in KINDS:
        return Combatant(text.strip(), kind, int(found[2]), int(found[3]))
    return None


class AbstractAttack(NamedTuple):
    attacker: Combatant
    defender: Combatant
    encounter: str

    @property
    def modifiers(self) -> dict[str, int]:
        return {
            f"attack {self.attacker.attack} less defense {self.defender.defense}": self.attacker.attack
            - self.defender.defense,
            f"by {self.attacker.kind}": KINDS[self.attacker.kind][0],
            f"on {self.defender.kind}": KINDS[self.defender.kind][1],
            self.encounter: ENCOUNTERS[self.encounter],
        }

    @property
    def dm(self) -> int:
        return sum(self.modifiers.values())

    @property
    def chances(self) -> dict[int, Fraction]:
        """The chance of each percentage inflicted."""
        faces = Counter(
            max((d for least, d in DAMAGE.items() if die + self.dm >= least), default=0) for die in range(1, 7)
        )
        return {damage: Fraction(ways, 6) for damage, ways in faces.items()}

    @property
    def mean(self) -> Fraction:
        return sum((damage * chance for damage, chance in self.chances.items()), Fraction(0))

    @property
    def reaction(self) -> "AbstractAttack":
        names = list(ENCOUNTERS)
        return AbstractAttack(self.defender, self.attacker, names[-1 - names.index(self.encounter)])

    def as_json(self) -> dict[str, Any]:
        chances = [{"percent": damage, "chance": str(chance)} for damage, chance in self.chances.items()]
        return {"by": self.attacker.name, "dm": self.dm, "damage": chances, "mean_percent": plain(self.mean)}
