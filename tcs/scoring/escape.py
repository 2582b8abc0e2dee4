"""Which hulls get away (1982 rule 11 and step C). These are plain functions, which the engine also compiles."""

from dataclasses import dataclass

from tcs.combat import ability
from tcs.combat.slots import COMPUTER, JUMP, POWER
from tcs.combat.state import Build, HullState
from tcs.rules.scenario import ScoringRules

# What can keep a hull from jumping.
NO_OBSTACLE, NO_DRIVE, NO_POWER, NO_COMPUTER, NO_BRIDGE, NO_FUEL, NO_CREW = range(7)
NOBODY = -1


@dataclass(slots=True)
class Survivor:
    """A hull that is not written off."""

    kind: int  # the number of its class's Berthing
    obstacle: int
    has_hangars: bool  # that still work
    is_carried: bool = False
    next_waiting: int = NOBODY  # the next of its class that needs a berth


@dataclass(slots=True)
class Berthing:
    """One class, as a rider and as a carrier. The classes are in order of their tons."""

    size_rank: int  # classes of equal tons share one
    crew_to_jump: int
    first_berth: int  # where its own Berths begin and end
    end_berth: int
    free: int = 0  # berths for this class on hulls that get away
    first_waiting: int = NOBODY


@dataclass(slots=True)
class Berths:
    """A carrier's room for one class."""

    kind: int
    number: int


def jump_obstacle(build: Build, state: HullState, rules: ScoringRules, tanks_at_hand: bool) -> int:
    """What keeps a hull from jumping by itself, its crew aside."""
    if not ability.rating(build, state, JUMP):
        return NO_DRIVE
    if not ability.rating(build, state, POWER):
        return NO_POWER
    if rules.jump_needs_controls and not ability.rating(build, state, COMPUTER):
        return NO_COMPUTER
    if rules.jump_needs_controls and state.bridges_lost >= build.bridges:
        return NO_BRIDGE
    tanks = build.drop_tanks if tanks_at_hand and not state.tanks_lost else 0
    if rules.jump_needs_fuel and ability.fuel_left(build, state) // 100 + tanks < build.fuel_for_jump_1:
        return NO_FUEL
    return NO_OBSTACLE


def crew_alive(build: Build, state: HullState) -> int:
    """The heads that a hull adds to those who may be moved between ships to get them out (1982 closing note 3)."""
    return 0 if ability.is_gone(state) else build.crew - state.crew_lost


def share_crew(hulls: list[Survivor], count: int, classes: list[Berthing], pool: int) -> None:
    """Give the fleet's crew to the first `count` hulls in order. Those left without have the obstacle NO_CREW."""
    for place in range(count):
        hull = hulls[place]
        if hull.obstacle == NO_OBSTACLE and classes[hull.kind].crew_to_jump > pool:
            hull.obstacle = NO_CREW
        elif hull.obstacle == NO_OBSTACLE:
            pool -= classes[hull.kind].crew_to_jump


def find_berths(hulls: list[Survivor], count: int, classes: list[Berthing], berths: list[Berths]) -> None:
    """Mark the hulls that are carried out. Berths for a hull's own class go first, and then the smallest that fits."""
    for berthing in classes:
        berthing.free, berthing.first_waiting = 0, NOBODY
    for place in range(count - 1, -1, -1):
        hull = hulls[place]
        if hull.obstacle == NO_OBSTACLE:
            _offer_berths(hull, classes, berths)
        else:
            hull.next_waiting, classes[hull.kind].first_waiting = classes[hull.kind].first_waiting, place
    while _fill_own_berths(hulls, classes, berths) or _fill_another_berth(hulls, classes, berths):
        pass


def _offer_berths(carrier: Survivor, classes: list[Berthing], berths: list[Berths]) -> None:
    if carrier.has_hangars:
        for place in range(classes[carrier.kind].first_berth, classes[carrier.kind].end_berth):
            classes[berths[place].kind].free += berths[place].number


def _board(hulls: list[Survivor], kind: int, berth: int, classes: list[Berthing], berths: list[Berths]) -> None:
    """Put a class's first waiting hull in a berth for the class `berth`. Its own hangars then count too."""
    hull = hulls[classes[kind].first_waiting]
    hull.is_carried, classes[kind].first_waiting = True, hull.next_waiting
    classes[berth].free -= 1
    _offer_berths(hull, classes, berths)


def _fill_own_berths(hulls: list[Survivor], classes: list[Berthing], berths: list[Berths]) -> bool:
    """Board the hulls that have a free berth for their own class. Gives whether there were any."""
    has_boarded = False
    for kind in range(len(classes) - 1, -1, -1):
        while classes[kind].free and classes[kind].first_waiting != NOBODY:
            _board(hulls, kind, kind, classes, berths)
            has_boarded = True
    return has_boarded


def _fill_another_berth(hulls: list[Survivor], classes: list[Berthing], berths: list[Berths]) -> bool:
    """Board the first waiting hull that fits any free berth. Gives whether there was one."""
    first, its_berth, berth = NOBODY, NOBODY, NOBODY
    for kind in range(len(classes) - 1, -1, -1):
        if classes[kind].free:
            berth = kind
        if kind == 0 or classes[kind - 1].size_rank < classes[kind].size_rank:
            # `berth` is now the smallest that fits the classes of this size.
            alike = kind
            while berth != NOBODY and alike < len(classes) and classes[alike].size_rank == classes[kind].size_rank:
                waiting = classes[alike].first_waiting
                if waiting != NOBODY and (first == NOBODY or waiting < first):
                    first, its_berth = waiting, berth
                alike += 1
    if first != NOBODY:
        _board(hulls, hulls[first].kind, its_berth, classes, berths)
    return first != NOBODY
