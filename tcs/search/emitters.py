"""What proposes new fleets, and learning which proposer pays."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import exp
from random import Random
from typing import NamedTuple

from tcs.rules.scenario import Scenario
from tcs.search import changes, inventing
from tcs.search.blueprints import Blueprint

Propose = Callable[[Blueprint, Blueprint, Scenario, Random], Blueprint]  # from a parent, and another elite


def _locked(parent: Blueprint, new: Blueprint) -> Blueprint:
    """A new fleet, with whatever the player has locked."""
    locked = tuple(member for member in parent.members if member.is_locked)
    return replace(new, members=(*locked, *new.members), kept_rows=parent.kept_rows, kept_names=parent.kept_names)


def _invented(parent: Blueprint, other: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    return _locked(parent, inventing.new_blueprint(scenario, dice))


def _nudged(parent: Blueprint, other: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    return changes.changed_at_random(parent, scenario, dice)


def _reworked(parent: Blueprint, other: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    for _ in range(dice.choice((2, 2, 3, 4))):
        parent = changes.changed_at_random(parent, scenario, dice)
    return parent


def _crossed(parent: Blueprint, other: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    """With a class from another elite, or now and then a new one."""
    borrowed = dice.choices(other.members, [member.weight + 1e-9 for member in other.members])[0]
    member = inventing.new_member(scenario, dice, 1) if dice.random() < 0.25 else borrowed
    return changes.with_one_more(parent, member, dice) if member else parent


def _carried(parent: Blueprint, other: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    """The same warships with another way to make the jump, or else fighters. No single change gets that far."""
    if dice.random() < 0.25:
        return _locked(parent, inventing.new_blueprint(scenario, dice, inventing.FIGHTER))
    return changes.all_lifted(parent, dice.choice(inventing.lifts(scenario)), scenario)


class Emitter(NamedTuple):
    propose: Propose
    takes_any_parent: bool = False  # and not mostly the best


INVENTOR = "inventor"
EMITTERS = {
    INVENTOR: Emitter(_invented),
    "tuner": Emitter(_nudged),
    "reworker": Emitter(_reworked),
    "explorer": Emitter(_reworked, takes_any_parent=True),
    "crosser": Emitter(_crossed),
    "carrier": Emitter(_carried),
}
_LEAST_SHARE, _MEMORY = 0.04, 0.97  # what is remembered from one generation to the next


class Scheduler:
    """Gives each emitter tries in proportion to what its fleets have lately gained."""

    def __init__(self, names: Sequence[str]) -> None:
        self._tries, self._gains = dict.fromkeys(names, 10.0), dict.fromkeys(names, 0.1)

    def choose(self, count: int, dice: Random) -> list[str]:
        rates = [self._gains[name] / tries for name, tries in self._tries.items()]
        chosen = dice.choices(list(self._tries), [_LEAST_SHARE + rate / (sum(rates) or 1) for rate in rates], k=count)
        for name, tries in Counter(dict.fromkeys(self._tries, 0) | Counter(chosen)).items():
            self._tries[name] = _MEMORY * self._tries[name] + tries
            self._gains[name] *= _MEMORY
        return chosen

    def reward(self, name: str, rank: int) -> None:
        """One of its fleets has entered the archive. That counts for more the nearer it is to the top."""
        if name in self._gains:
            self._gains[name] += exp(-rank / 4)
