"""A captain: its brief, what it can see of both fleets, and what it makes of them.

As in `tcs.battle.engine_state`, each dataclass is also the layout of a numpy record. A new captain is all zeros.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from tcs.battle.captain_brief import Brief
from tcs.battle.engine_state import Flag, Force, Hull, Kind, zeros
from tcs.damage.chances import MeanHit
from tcs.damage.combat_tables import HARMS
from tcs.damage.hull_state import MOST_GROUPS

MOST_GUN_TYPES = 48
NEXT_TO_NOTHING = 1e-15  # is added to a divisor that may be 0


def _floats(count: int) -> list[float]:
    return field(default_factory=lambda: [0.0] * count)


@dataclass(slots=True)
class Outlook:
    """What a captain makes of a hull. Lists of two are by range."""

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
    missile_factor: int = 0  # of the enemy missile that is worth most against it
    missile_computer: int = 0
    # What its own fire is worth:
    gain: Annotated[list[float], 2] = _floats(2)
    gain_dodging: Annotated[list[float], 2] = _floats(2)
    gain_in_rear: float = 0.0
    potential: float = 0.0  # against the enemy's fleet as a whole
    gun_types: Annotated[list[int], MOST_GROUPS] = zeros(MOST_GROUPS)


@dataclass(slots=True)
class FleetOutlook:
    made_for: int = 0  # the step of the battle that was last surveyed; 0 for none
    gun_types: int = 0  # how many of View.gun_types are in use
    firepower: float = 0.0  # the points that silencing all of it is worth
    decisive: float = 0.0  # how likely the battle is to be fought to a finish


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
    # One hit on the last target that was weighed, which will do for the next if that has the same profile.
    profile: int = 0
    hit: MeanHit = field(default_factory=MeanHit)
    ordinary_hit: MeanHit = field(default_factory=MeanHit)  # of a missile whose nuclear warhead may well be damped


@dataclass(slots=True)
class HitWorth:
    """What one hit by one GunType on one hull is worth, before its chance to hit."""

    money: float = 0.0
    silence: float = 0.0
    is_nuclear: bool = False


class View(NamedTuple):
    """One fleet as a captain sees it. The first four are the engine's own, unless some hulls are hidden."""

    flag: list[Flag]
    kinds: list[Kind]
    hulls: list[Hull]
    prices: list[float]
    whole: list[FleetOutlook]  # just one
    outlooks: list[Outlook]
    gun_types: list[GunType]
    worths: list[HitWorth]  # a row for each GunType, with one for each hull of the other fleet
    ranking: list[int]
    keys: list[float]


@dataclass(slots=True)
class Duty:
    """What a captain has in mind for one of its own hulls."""

    order: int = 0  # the one that holds this turn
    station: int = 0  # that the captain would give it
    share: float = 0.0  # of the enemy's fire, that it can expect


@dataclass(slots=True)
class Mark:
    """An enemy hull, as fire is being aimed."""

    next_exposed: int = 0  # the first hull from this one on that may be fired at
    is_finished: bool = False  # fire that was ordered at it moves on
    # How far the fire that is already aimed at it will go, where 1 is all the way:
    money_aimed: float = 0.0
    silence_aimed: float = 0.0


@dataclass(slots=True)
class Sweep:
    """How far the aiming of one GunType has got."""

    aimed_for: int = 0  # the hull whose orders and place the rest was worked out for, or NOBODY
    choice: int = 0  # these four are as in `aims.Pool`
    first: int = 0
    end: int = 0
    spares_finished: bool = False
    cursor: int = 0
    threshold: float = 0.0


class Captain(NamedTuple):
    brief: Brief
    own: View
    enemy: View
    duties: list[Duty]
    marks: list[Mark]
    sweeps: list[Sweep]
    bounds: list[float]  # a row for each Sweep: the most that a shot at each enemy hull may still be worth


Blanks = Callable[[type, int], Any]  # gives a list of so many blank items of a type


def in_python(kind: type, count: int) -> list[Any]:
    return [kind() for _ in range(count)]


def views_of(forces: Sequence[Force], blanks: Blanks) -> tuple[View, View]:
    """Both fleets, with nothing yet made of them. Two captains with the same weights may share these."""

    def view(force: Force, other: Force) -> View:
        hulls = len(force.hulls)
        gun_types = max(1, min(MOST_GUN_TYPES, len(force.hits)))
        lengths = {FleetOutlook: 1, Outlook: hulls, GunType: gun_types, HitWorth: gun_types * len(other.hulls)}
        made = (blanks(kind, length) for kind, length in (*lengths.items(), (int, 2 * hulls), (float, hulls)))
        return View(force.flag, force.kinds, force.hulls, force.prices, *made)

    return view(forces[0], forces[1]), view(forces[1], forces[0])


def captain_of(brief: Brief, own: View, enemy: View, blanks: Blanks) -> Captain:
    duties, marks = blanks(Duty, len(own.hulls)), blanks(Mark, len(enemy.hulls))
    return Captain(brief, own, enemy, duties, marks, blanks(Sweep, len(own.gun_types)), blanks(float, len(own.worths)))
