"""A battle in progress. As in `tcs.combat.state`, each class is also the layout of a numpy record.

Losses are in points: percent of what their fleet cost.
"""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from tcs.combat.results import HARMS
from tcs.combat.state import MOST_COMPONENTS, MOST_GROUPS, Build, HullState, Readiness
from tcs.combat.tables import LONG
from tcs.rules.scenario import CombatRules, ScoringRules
from tcs.scoring.escape import NOBODY, Berthing, Berths, Survivor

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
