"""A battle in progress, all that a side may decide in it, and room to rank its hulls.

As in `tcs.damage.hull_state`, each class is also the layout of a numpy record.

Losses are in points: percent of what their fleet cost.
"""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from tcs.damage.combat_tables import HARMS, LONG
from tcs.damage.fates import NOBODY, Berthing, Berths, Survivor
from tcs.damage.hull_state import MOST_COMPONENTS, MOST_GROUPS, Build, HullState, Readiness
from tcs.damage.positions import RESERVE
from tcs.fleet.scenario import CombatRules, ScoringRules

# How a hull can end a battle, and why one cannot attack.
ENDS_VAPORIZED, ENDS_ABANDONED, ENDS_A_HULK, ENDS_STRANDED, ENDS_FUNCTIONAL = range(5)
STRIPPED, SILENCED, OUT_OF_MISSILES, OUT_OF_ENERGY = range(4)

# The phases of a turn. With the players' own dice, TYPED_RESULTS takes the place of the two steps of fire.
NEW_TURN, FORMATION, INITIATIVE, RANGE, DECLARATIONS, FIRE, BREAKTHROUGH, TYPED_RESULTS = range(8)


def zeros(count: int) -> list[int]:
    """A dataclass's field that starts as a list of so many zeros."""
    return field(default_factory=lambda: [0] * count)


@dataclass(slots=True)
class Kind:
    """A class's Build, and what the loss tables pay for its damage."""

    build: Build
    ship_class: int  # its place among the fleet's classes
    berthing: int
    is_tug: bool
    value: float
    riders_value: float  # of the hulls that depend on one hull's berths
    fuel_percent_price: float
    head_price: float
    turret_price: float
    bay_price: float
    tanks_price: float
    turrets_each: Annotated[list[float], MOST_GROUPS]
    # Where its rows of Force.prices begin. Each has the loss at every rating now; a component's begins at -1.
    armor_row: int
    spinal_row: int
    component_rows: Annotated[list[int], MOST_COMPONENTS]


@dataclass(slots=True)
class Hull:
    kind: int
    position: int
    state: HullState
    ready: Readiness = field(default_factory=Readiness)  # as it stood when the step began
    switched_off: int = 0  # the set of slots that get no energy
    turns_here: int = 0
    is_returning: bool = False  # from the enemy's rear
    is_stale: bool = True  # its state has changed since `ready` was filled in
    is_present: bool = True  # it had not left the game when the step began
    is_written_off: bool = False
    is_stranded: bool = False
    is_hit: bool = False
    loss: float = 0.0  # by its own damage
    obstacle: int = 0
    obstacle_without_tanks: int = 0
    # Concentrated fire: a strafer's two neighbours.
    is_close: bool = False
    is_neighbour: bool = False
    left: int = NOBODY
    right: int = NOBODY
    # Within one step of fire:
    unused: Annotated[list[int], MOST_GROUPS] = zeros(MOST_GROUPS)
    missile_hits: int = 0  # still to be opposed
    beam_hits: int = 0
    may_defend: bool = True  # until it is known to have no battery left to oppose a hit


@dataclass(slots=True)
class Hits:
    """How many batteries of one Aim have hit."""

    aim: int = 0
    count: int = 0


@dataclass(slots=True)
class Tally:
    """What one class has done and suffered, added up over battles."""

    shots: int = 0
    hits: int = 0
    through: int = 0
    results: Annotated[list[int], HARMS] = zeros(HARMS)  # that its fire gave; every critical is CRITICAL
    credit: float = 0.0  # for the enemy's losses in the battle in hand
    destroyed: float = 0.0
    lost: float = 0.0
    ends: Annotated[list[int], 5] = zeros(5)
    disarmed: Annotated[list[int], 4] = zeros(4)  # armed hulls that were still there, by the reason


@dataclass(slots=True)
class Flag:
    """One fleet as a whole."""

    number: int
    agility: int = 0
    loss: float = 0.0
    first_loss: float = 0.0


class Force(NamedTuple):
    """One side."""

    flag: list[Flag]  # just one
    kinds: list[Kind]
    hulls: list[Hull]
    prices: list[float]
    by_name: list[int]  # the hulls by class name and number
    berthing: list[Berthing]
    berths: list[Berths]
    tallies: list[Tally]
    # Room to work in:
    hits: list[Hits]
    survivors: list[Survivor]
    ranking: list[int]
    keys: list[float]


@dataclass(slots=True)
class Battle:
    """The rules in force, and how far the game has got."""

    rules: CombatRules
    scoring: ScoringRules
    turn_limit: int
    must_jump_out: bool
    tugs_hold_tanks: bool
    has_own_dice: bool = False  # in this turn the players throw, and type their results
    is_set_up: bool = False  # the hulls are in their first positions
    turn: int = 0
    phase: int = NEW_TURN  # the one that is waiting to be resolved
    acting: int = NOBODY  # the side that picks the range, or that has broken through
    range: int = LONG
    is_over: bool = False
    is_automatic: bool = False
    winner: int = NOBODY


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


def rank(keys: list[float], ranking: list[int], count: int) -> None:
    """Put the first `count` hulls of `ranking` in order of their keys, the least first. Ties keep their order."""
    ranking[:count] = sorted(ranking[:count], key=keys.__getitem__)


def merge_sort(keys: list[float], ranking: list[int], count: int) -> None:
    """What compiled code has for `rank`, since numba's own sorts allocate."""
    width = 1
    while width < count:
        for first in range(0, count - width, 2 * width):
            right, end = first + width, min(first + 2 * width, count)
            if keys[ranking[right - 1]] > keys[ranking[right]]:
                for place in range(width):
                    ranking[count + place] = ranking[first + place]
                left, place = count, first
                while left < count + width:
                    is_right = right < end and keys[ranking[right]] < keys[ranking[left]]
                    ranking[place] = ranking[right if is_right else left]
                    left, right, place = left + 1 - is_right, right + is_right, place + 1
        width *= 2
