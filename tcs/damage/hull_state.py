"""A hull in combat: the figures that it was built with, its state, and what it can do now.

Everything here is a whole number, so that the rule functions run alike on these classes and, compiled, on numpy records
with the same fields. A list's annotation gives the room that such a record has for it.
"""

from dataclasses import dataclass, field
from typing import Annotated

from tcs.damage import slots

# Energy, fuel and the fraction of a power plant's number are counted in billionths.
BILLION = 10**9
MOST_GROUPS, MOST_COMPONENTS = 14, 20
NEVER_RUNS_OUT = -1
# How a hull can be lost whole. The last is a hulk of which a player has said no more.
NOT_LOST, ABANDONED, VAPORIZED, NO_LIFE_SUPPORT, SOME_HULK = range(5)


@dataclass(slots=True)
class GroupBuilt:
    """A class's like batteries of one weapon type, or its spinal mount."""

    slot: int
    weapon: int  # the same as its slot, except for a spinal mount
    count: int
    bearing: int
    factor: int
    is_major: bool  # a bay or a spinal mount
    is_pulse: bool
    ep_each: int


@dataclass(slots=True)
class ComponentBuilt:
    """A drive, power plant, computer or screen, or a spare of one."""

    slot: int
    level: int  # its rating, rounded up
    lack: int  # how far a fractional plant is below its level
    ep_lack: int  # the energy that this costs it
    is_fib: bool


@dataclass(slots=True)
class Build:
    """What the rules of combat need to know of a class."""

    size: int  # its code as a number
    configuration: int
    armor: int
    agility: int
    power: int  # the main plant's number
    bridges: int
    computer_penalty: int
    crew: int
    crew_sections: int  # 0 unless the scenario has them
    engineers: int
    watch: int  # heads in the frozen watch
    missile_turns: int  # or NEVER_RUNS_OUT
    has_hangars: bool
    fires_as_a_hulk: bool
    turrets_step_down: bool  # it is small enough to be spared 1982 rule 5
    ep_of_a_power_factor: int
    ep_of_a_screen_factor: int
    fuel: int
    fuel_spilt: int  # lost beyond the whole percents of `fuel_hits`, where a Damage sheet gave a fraction
    drop_tanks: int
    fuel_for_jump_1: int
    group_count: int
    groups: Annotated[list[GroupBuilt], MOST_GROUPS]  # in the order of their slots
    component_count: int
    components: Annotated[list[ComponentBuilt], MOST_COMPONENTS]  # the main ones, and then the spares


@dataclass(slots=True)
class HullState:
    """All that has happened to one hull, which is enough to resume play from."""

    armor: int
    batteries: Annotated[list[int], MOST_GROUPS]  # left in each group
    factors: Annotated[list[int], MOST_GROUPS]
    levels: Annotated[list[int], MOST_COMPONENTS]  # -1 for a drive that was hit again at 0
    asleep: int  # heads in the frozen watch
    spread: Annotated[list[int], slots.COUNT]  # the hits that each weapon type and screen has taken
    lost: int = NOT_LOST
    weapon_hits: int = 0
    fuel_hits: int = 0  # each is 1%
    least_fuel_hits: int = 0  # each is the book's least loss of 10 t
    crew_lost: int = 0
    crew_hits: int = 0  # or with crew sections, the sections that are lost; less any that the watch has made good
    woken: int = 0  # heads of the frozen watch who are up and alive
    bridges_lost: int = 0
    missile_turns_used: int = 0
    beyond_repair: int = 0  # a set of slots
    fire_control_out: bool = False
    hangars_lost: bool = False
    tanks_lost: bool = False


@dataclass(slots=True)
class Readiness:
    """What a hull can do now, and what it presents to an enemy."""

    size: int = 0
    agility: int = 0
    computer: int = 0  # the model that it fights as
    configuration: int = 5
    armor: int = 0
    screen: int = 0
    damper: int = 0
    is_fib: bool = False
    maneuver: int = 0  # which is also its emergency agility
    can_attack: bool = False  # at either range
    is_dodging: bool = False  # it is using emergency agility
    batteries: Annotated[list[int], MOST_GROUPS] = field(default_factory=lambda: [0] * MOST_GROUPS)  # that can fire
    factors: Annotated[list[int], MOST_GROUPS] = field(default_factory=lambda: [0] * MOST_GROUPS)
