"""All that a side may decide. Something else fills these in, and each phase checks the part that it takes."""

from dataclasses import dataclass
from typing import NamedTuple

from tcs.combat.positions import RESERVE
from tcs.combat.tables import LONG
from tcs.scoring.escape import NOBODY


class IllegalDecision(Exception):
    """A decision that the rules do not allow. No captain makes one, so only a file that was altered can hold it."""


@dataclass(slots=True)
class HullDecision:
    # For the formation:
    goal: int = RESERVE  # the safe area, the reserve, the line or the enemy's rear
    abandons: bool = False
    switched_off: int = 0  # a set of slots
    # For the declarations, and from them to the end of the turn:
    dodges: bool = False
    left: int = NOBODY  # the two enemy hulls that a strafer goes between, if it concentrates its fire
    right: int = NOBODY
    lasers_defend: bool = False
    gangs_up: bool = False  # more than one battery may oppose a hit
    picks_screen: bool = False  # its screen results fall, where they may, on the screen that opposes the weapon
    mends: bool = False


@dataclass(slots=True)
class Aim:
    """Some batteries of one group, aimed at one hull. A battery that is not aimed is held for defence."""

    firer: int = 0
    group: int = 0
    target: int = 0
    batteries: int = 0
    is_nuclear: bool = False


@dataclass(slots=True)
class FleetDecision:
    range: int = LONG
    aims: int = 0  # how many of Decisions.aims are in use


class Decisions(NamedTuple):
    """One side's."""

    fleet: list[FleetDecision]  # just one
    hulls: list[HullDecision]
    aims: list[Aim]


def add_aim(decided: Decisions, firer: int, group: int, target: int, batteries: int, is_nuclear: bool) -> None:
    aim = decided.aims[decided.fleet[0].aims]
    aim.firer, aim.group, aim.target, aim.batteries, aim.is_nuclear = firer, group, target, batteries, is_nuclear
    decided.fleet[0].aims += 1
