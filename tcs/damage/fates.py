"""Steps B and C, and 1982 rule 11: which hulls are lost whole, and which get away.

The engine compiles the functions that take a hull's Build and HullState, so those must stay plain.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from tcs.damage import ability, loss_tables
from tcs.damage.hull_damage import STATUSES
from tcs.damage.hull_state import SOME_HULK, Build, HullState
from tcs.damage.loss_tables import LossLine
from tcs.damage.slots import COMPUTER, JUMP, POWER
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario, ScoringRules
from tcs.fleet.ship import Ship
from tcs.support.figures import Amount

# What can keep a hull from jumping.
NO_OBSTACLE, NO_DRIVE, NO_POWER, NO_COMPUTER, NO_BRIDGE, NO_FUEL, NO_CREW = range(7)
NOBODY = -1

FUNCTIONAL, STRANDED = "functional", "stranded"
_OBSTACLES = {
    NO_DRIVE: "jump drive out",
    NO_POWER: "no power to jump",
    NO_COMPUTER: "no computer",
    NO_BRIDGE: "no bridge",
    NO_FUEL: "too little fuel to jump",
    NO_CREW: "too few crew to jump",
}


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


class Fate(NamedTuple):
    name: str
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}" if self.reason else self.name


@dataclass(frozen=True, eq=False, slots=True)
class Condition:
    """A class with some damage. Hulls that are alike share one, so that it is worked out once."""

    ship: Ship
    build: Build
    state: HullState
    lines: tuple[LossLine, ...]
    value: Fraction
    step_d: Amount  # after the cap
    write_off: Fate | None  # whatever the rest of the fleet does


Hull = tuple[Condition, int]


def write_off(build: Build, state: HullState) -> Fate | None:
    """The fate of a hull that is lost whole by its own damage; None for any other."""
    if ability.is_gone(state) or state.lost == SOME_HULK:
        return Fate(STATUSES[state.lost - 1])
    if state.lost:
        return Fate("hulk", STATUSES[state.lost - 1])
    if ability.is_out_of_power(build, state):
        return Fate("hulk", "no power")
    return Fate("hulk", "no fuel") if ability.is_out_of_fuel(build, state) else None


def hull_value(ship: Ship, scenario: Scenario) -> Fraction:
    """What one hull of a class is worth when it is lost whole."""
    return ship.price if scenario.scoring.ship_value == "list" else ship.cost / ship.count


def most_a_hull_loses(ship: Ship, scenario: Scenario) -> Fraction:
    """Its value, unless step D is not capped. Then no more than its price, and all that tables 5 and 8 to 10 charge."""
    if scenario.scoring.cap_at_ship_value:
        return hull_value(ship, scenario)
    weapons = sum(
        group.count
        * (loss_tables.MCR_PER_BAY if group.housing == "bay" else group.turrets_each * loss_tables.MCR_PER_TURRET)
        for group in ship.batteries
    )
    charges = ship.fuel * loss_tables.MCR_PER_FUEL_TON + ship.crew.aboard * loss_tables.MCR_PER_CREW + weapons
    return max(hull_value(ship, scenario), ship.price + charges)


def berthing(fleet: Fleet) -> tuple[dict[str, int], list[Berthing], list[Berths]]:
    """Each class's number by its name, and the classes and their berths as `escape` takes them."""
    ships = sorted(fleet.classes, key=lambda ship: (ship.tons, ship.name.casefold()))
    kinds = {ship.name: kind for kind, ship in enumerate(ships)}
    ranks = {tons: rank for rank, tons in enumerate(dict.fromkeys(ship.tons for ship in ships))}
    classes, berths = [], list[Berths]()
    for ship in ships:
        crew = min(ship.crew.aboard, ship.crew.pilots + ship.crew.engineers)
        classes.append(Berthing(ranks[ship.tons], crew, len(berths), len(berths) + len(ship.craft)))
        berths += (Berths(kinds[craft.name], craft.number) for craft in ship.craft)
    return kinds, classes, berths


def fates(fleet: Fleet, hulls: Sequence[Hull], scenario: Scenario) -> list[Fate]:
    """The fate of each hull, in the order given."""
    functional = Fate(FUNCTIONAL)
    settled = [condition.write_off or functional for condition, _ in hulls]
    if not scenario.jump:
        return settled
    rules, conditions = scenario.scoring, {condition for condition, _ in hulls if not condition.write_off}
    tanks_at_hand = not scenario.design.tugs or any(each.ship.design.role == "tug" for each in conditions)
    obstacles = {each: jump_obstacle(each.build, each.state, rules, tanks_at_hand) for each in conditions}
    kinds, classes, berths = berthing(fleet)
    order = _most_worth_saving_first(hulls, conditions)
    in_order = [hulls[index][0] for index in order]
    survivors = [Survivor(kinds[each.ship.name], obstacles[each], not each.state.hangars_lost) for each in in_order]
    pool = sum(crew_alive(condition.build, condition.state) for condition, _ in hulls)
    share_crew(survivors, len(survivors), classes, pool)
    if rules.berths_save:
        find_berths(survivors, len(survivors), classes, berths)
    for index, condition, survivor in zip(order, in_order, survivors, strict=True):
        if survivor.is_carried:
            settled[index] = Fate(FUNCTIONAL, "carried out")
        elif survivor.obstacle:
            never_had_one = survivor.obstacle == NO_DRIVE and not condition.ship.jump
            why = "no jump drive" if never_had_one else _OBSTACLES[survivor.obstacle]
            settled[index] = Fate(STRANDED, f"{why} and no berth" if rules.berths_save else why)
    return settled


def _most_worth_saving_first(hulls: Sequence[Hull], conditions: set[Condition]) -> list[int]:
    """The places of the hulls in these conditions, by what they are still worth, then by class name and number."""

    def worth(condition: Condition) -> tuple[float, Amount, str]:
        exact = condition.step_d - condition.value
        return float(exact), exact, condition.ship.name.casefold()  # floats are quicker to compare, and never disagree

    in_order = groupby(sorted(((worth(each), each) for each in conditions), key=itemgetter(0)), itemgetter(0))
    rank = {condition: place for place, (_, alike) in enumerate(in_order) for _, condition in alike}
    order = sorted((rank[each], number, index) for index, (each, number) in enumerate(hulls) if each in rank)
    return [index for _, _, index in order]
