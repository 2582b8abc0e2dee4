"""Steps B and C: which hulls are lost whole, and which get away."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from tcs.combat import ability
from tcs.combat.damage import STATUSES
from tcs.combat.state import Build, HullState
from tcs.rules.scenario import Scenario
from tcs.scoring import escape, tables
from tcs.scoring.escape import Berthing, Berths, Survivor
from tcs.scoring.losses import Line
from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.support.figures import Amount

FUNCTIONAL, STRANDED = "functional", "stranded"
_OBSTACLES = {
    escape.NO_DRIVE: "jump drive out",
    escape.NO_POWER: "no power to jump",
    escape.NO_COMPUTER: "no computer",
    escape.NO_BRIDGE: "no bridge",
    escape.NO_FUEL: "too little fuel to jump",
    escape.NO_CREW: "too few crew to jump",
}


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
    lines: tuple[Line, ...]
    value: Fraction
    step_d: Amount  # after the cap
    write_off: Fate | None  # whatever the rest of the fleet does


Hull = tuple[Condition, int]


def write_off(build: Build, state: HullState) -> Fate | None:
    """The fate of a hull that is lost whole by its own damage; None for any other."""
    if ability.is_gone(state):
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
        group.count * (tables.MCR_PER_BAY if group.housing == "bay" else group.turrets_each * tables.MCR_PER_TURRET)
        for group in ship.batteries
    )
    charges = ship.fuel * tables.MCR_PER_FUEL_TON + ship.crew.aboard * tables.MCR_PER_CREW + weapons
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
    obstacles = {each: escape.jump_obstacle(each.build, each.state, rules, tanks_at_hand) for each in conditions}
    kinds, classes, berths = berthing(fleet)
    order = _most_worth_saving_first(hulls, conditions)
    in_order = [hulls[index][0] for index in order]
    survivors = [Survivor(kinds[each.ship.name], obstacles[each], not each.state.hangars_lost) for each in in_order]
    pool = sum(escape.crew_alive(condition.build, condition.state) for condition, _ in hulls)
    escape.share_crew(survivors, len(survivors), classes, pool)
    if rules.berths_save:
        escape.find_berths(survivors, len(survivors), classes, berths)
    for index, condition, survivor in zip(order, in_order, survivors, strict=True):
        if survivor.is_carried:
            settled[index] = Fate(FUNCTIONAL, "carried out")
        elif survivor.obstacle:
            never_had_one = survivor.obstacle == escape.NO_DRIVE and not condition.ship.jump
            why = "no jump drive" if never_had_one else _OBSTACLES[survivor.obstacle]
            settled[index] = Fate(STRANDED, f"{why} and no berth" if rules.berths_save else why)
    return settled


def _most_worth_saving_first(hulls: Sequence[Hull], conditions: set[Condition]) -> list[int]:
    """The places of the hulls in these conditions, by what they are still worth, then by class name and number."""

    def worth(condition: Condition) -> tuple[Amount, str]:
        return condition.step_d - condition.value, condition.ship.name.casefold()

    ranks = {key: rank for rank, key in enumerate(sorted({worth(condition) for condition in conditions}))}
    rank = {condition: ranks[worth(condition)] for condition in conditions}
    order = sorted((rank[each], number, index) for index, (each, number) in enumerate(hulls) if each in rank)
    return [index for _, _, index in order]
