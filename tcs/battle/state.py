"""A battle in progress. As in `tcs.combat.state`, each class is also the layout of a numpy record.

Losses are in points: percent of what their fleet cost.
"""

from dataclasses import dataclass, field
from typing import Annotated, NamedTuple

from tcs.battle.choices import CAPTAIN, IN_RESERVE
from tcs.combat.results import Harm
from tcs.combat.state import MOST_COMPONENTS, MOST_GROUPS, Build, HullState, Readiness
from tcs.combat.tables import LONG
from tcs.rules.scenario import CombatRules, ScoringRules
from tcs.scoring.escape import NOBODY, Berthing, Berths, Survivor

# How a hull can end a battle, and why one cannot attack.
ENDS_VAPORIZED, ENDS_ABANDONED, ENDS_A_HULK, ENDS_STRANDED, ENDS_FUNCTIONAL = range(5)
STRIPPED, SILENCED, OUT_OF_MISSILES, OUT_OF_ENERGY = range(4)

MOST_GUN_TYPES = 48
HARMS = Harm.CRITICAL + 1


def _numbers(count: int) -> list[int]:
    return field(default_factory=lambda: [0] * count)


def _floats(count: int) -> list[float]:
    return field(default_factory=lambda: [0.0] * count)


@dataclass(slots=True)
class Order:
    """What some hulls have been told."""

    station: int = CAPTAIN
    quota: int = NOBODY  # the Quota that limits how many are in the line
    withdraw: int = CAPTAIN
    abandon: int = CAPTAIN
    fire: int = CAPTAIN
    warhead: int = CAPTAIN
    beams: int = CAPTAIN
    defences: int = CAPTAIN
    dodge: int = CAPTAIN
    close: int = CAPTAIN  # whether a strafer concentrates its fire
    mend: int = CAPTAIN  # whether it repairs and wakes its watch
    switched_off: int = 0  # a set of slots
    first_run: int = 0  # where its Runs of targets begin and end
    end_run: int = 0
    cursor: int = 0  # the next target, as its fire is dealt round


@dataclass(slots=True)
class Quota:
    most: int
    used: int = 0


@dataclass(slots=True)
class Run:
    """Enemy hulls that stand together in their workbook."""

    first: int
    end: int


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
class Outlook:
    """What the captains make of a hull. Lists of two are by range."""

    money: float = 0.0  # the points that it can still lose
    firepower: float = 0.0  # the points that silencing it is worth
    fire_share: float = 0.0  # the same, as a share of its fleet's
    money_of: Annotated[list[float], HARMS] = _floats(HARMS)  # the points in each kind of result, or each of its sizes
    silence_of: Annotated[list[float], HARMS] = _floats(HARMS)  # the share of its firepower in the same
    # If the enemy's whole volley fell on it, with nothing wasted:
    danger: Annotated[list[float], 2] = _floats(2)
    danger_dodging: Annotated[list[float], 2] = _floats(2)
    silencing: float = 0.0  # how many times over it would be silenced
    leaking: float = 0.0  # the percent of its fuel that it would lose
    missile_hits: float = 0.0
    missile_hit_worth: float = 0.0
    missile_skill: int = 0  # the best enemy missile's factor and computer together
    # What its own fire is worth:
    gain: Annotated[list[float], 2] = _floats(2)
    gain_dodging: Annotated[list[float], 2] = _floats(2)
    gain_in_rear: float = 0.0
    potential: float = 0.0  # against the enemy's fleet as a whole
    share: float = 0.0  # of the enemy's fire, that it can expect
    # How far the fire that is already aimed at it will go, where 1 is all the way:
    money_aimed: float = 0.0
    silence_aimed: float = 0.0
    gun_types: Annotated[list[int], MOST_GROUPS] = _numbers(MOST_GROUPS)
    station: int = IN_RESERVE


@dataclass(slots=True)
class Hull:
    kind: int
    order: int
    position: int
    state: HullState
    ready: Readiness = field(default_factory=Readiness)  # as it stood when the step began
    outlook: Outlook = field(default_factory=Outlook)
    goal: int = 0  # the position that it is making for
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
    unused: Annotated[list[int], MOST_GROUPS] = _numbers(MOST_GROUPS)
    missile_hits: int = 0  # still to be opposed
    beam_hits: int = 0
    may_defend: bool = True  # until it is known to have no battery left to oppose a hit
    next_exposed: int = 0  # the first hull from this one on that may be fired at
    is_finished: bool = False  # fire that was ordered at it moves on


@dataclass(slots=True)
class GunType:
    """A fleet's batteries that fire alike, as the captain weighs them."""

    weapon: int = 0
    factor: int = 0
    is_major: bool = False
    is_pulse: bool = False
    computer: int = 0
    batteries: float = 0.0  # that are likely to fire
    # What one shot is worth: at the best target in the enemy's line, in its reserve, and on average.
    best: Annotated[list[float], 2] = _floats(2)
    best_dodging: Annotated[list[float], 2] = _floats(2)
    best_in_rear: float = 0.0
    mean: float = 0.0
    # As it is being aimed:
    aimed_for: int = NOBODY  # the hull whose orders and place the rest was worked out for
    choice: int = 0  # of the orders' targets; see `aiming.Pool`
    first: int = 0
    end: int = 0
    spares_finished: bool = False
    cursor: int = 0
    threshold: float = 0.0


@dataclass(slots=True)
class Prospect:
    """What one hit by one GunType on one hull is worth, before its chance to hit."""

    money: float = 0.0
    silence: float = 0.0
    is_nuclear: bool = False


@dataclass(slots=True)
class Shot:
    """Some batteries of one group, aimed at one hull."""

    firer: int = 0
    group: int = 0
    target: int = 0
    batteries: int = 0
    is_nuclear: bool = False


@dataclass(slots=True)
class Tally:
    """What one class has done and suffered, added up over battles."""

    shots: int = 0
    hits: int = 0
    through: int = 0
    results: Annotated[list[int], HARMS] = _numbers(HARMS)  # that its fire gave; every critical is CRITICAL
    credit: float = 0.0  # for the enemy's losses in the battle in hand
    destroyed: float = 0.0
    lost: float = 0.0
    ends: Annotated[list[int], 5] = _numbers(5)
    disarmed: Annotated[list[int], 4] = _numbers(4)  # armed hulls that were still there, by the reason


@dataclass(slots=True)
class Flag:
    """One fleet as a whole."""

    number: int
    range_wanted: int
    needs_captain: bool
    agility: int = 0
    loss: float = 0.0
    first_loss: float = 0.0
    shots: int = 0  # how many of Force.shots, and of Force.gun_types, are in use
    gun_types: int = 0
    cursor: int = 0
    firepower: float = 0.0  # the points that silencing all of it is worth
    decisive: float = 0.0  # how likely the battle is to be fought to a finish


class Force(NamedTuple):
    """One side."""

    flag: list[Flag]  # just one
    kinds: list[Kind]
    hulls: list[Hull]
    orders: list[Order]
    quotas: list[Quota]
    runs: list[Run]
    prices: list[float]
    by_name: list[int]  # the hulls by class name and number
    berthing: list[Berthing]
    berths: list[Berths]
    tallies: list[Tally]
    # Room to work in:
    shots: list[Shot]
    gun_types: list[GunType]
    prospects: list[Prospect]  # a row for each GunType, with one for each enemy hull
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
    fire_moves_on: bool = True  # from a finished target. It is off only to verify a turn that engine 1 played
    is_set_up: bool = False  # the hulls are in their first positions
    turn: int = 0
    range: int = LONG
    is_breakthrough: bool = False
    is_over: bool = False
    is_automatic: bool = False
    winner: int = NOBODY
