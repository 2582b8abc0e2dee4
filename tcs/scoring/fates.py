"""Steps B and C: which hulls are lost whole, and which get away."""

import heapq
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from tcs.combat.damage import Damage, best_now
from tcs.figures import Amount
from tcs.rules.scenario import Scenario
from tcs.scoring.losses import Line
from tcs.ships.design import System
from tcs.ships.hull import jump_fuel
from tcs.ships.ship import Ship

FUNCTIONAL, STRANDED = "functional", "stranded"


@dataclass(frozen=True, eq=False, slots=True)
class Condition:
    """A class with some damage. Hulls that are alike share one, so that it is worked out once."""

    ship: Ship
    damage: Damage
    lines: tuple[Line, ...]
    value: Fraction
    step_d: Amount  # after the cap
    write_off: tuple[str, str] | None  # a fate and its reason, whatever the rest of the fleet does


Hull = tuple[Condition, int]
Fate = tuple[str, str]


def write_off(ship: Ship, damage: Damage) -> Fate | None:
    if damage.status in ("abandoned", "vaporized"):
        return damage.status, ""
    if damage.status:
        return "hulk", damage.status
    # A hull that was built with no plant has lost nothing by having none.
    if best_now(ship, damage, System.POWER) < min(1, ship.power):
        return "hulk", "no power"
    if damage.fuel_lost_percent == 100:
        return "hulk", "no fuel"
    return None


def _why_no_jump(condition: Condition, scenario: Scenario, *, tanks_at_hand: bool) -> str | None:
    ship, damage, rules = condition.ship, condition.damage, scenario.scoring
    if best_now(ship, damage, System.JUMP) < 1:
        return "jump drive out" if ship.jump else "no jump drive"
    if best_now(ship, damage, System.POWER) < 1:
        return "no power to jump"
    if rules.jump_needs_controls:
        if best_now(ship, damage, System.COMPUTER) < 1:
            return "no computer"
        if damage.bridges_lost >= ship.bridges:
            return "no bridge"
    if rules.jump_needs_fuel:
        tanks = ship.design.drop_tanks if tanks_at_hand and not damage.tanks_lost else 0
        if ship.fuel * (1 - Fraction(damage.fuel_lost_percent, 100)) + tanks < jump_fuel(ship.tons, 1):
            return "too little fuel to jump"
    return None


def fates(hulls: Sequence[Hull], scenario: Scenario) -> list[Fate]:
    """The fate of each hull and the reason for it, in the order given."""
    settled: list[Fate] = [condition.write_off or (FUNCTIONAL, "") for condition, _ in hulls]
    if not scenario.jump:
        return settled
    conditions = {condition for condition, _ in hulls if not condition.write_off}
    tanks_at_hand = not scenario.design.tugs or any(c.ship.design.role == "tug" for c in conditions)
    obstacle = {c: _why_no_jump(c, scenario, tanks_at_hand=tanks_at_hand) for c in conditions}

    # 1982 closing note 3: survivors may be moved between ships to get them out.
    pool = sum(
        c.ship.crew.aboard - c.damage.crew_lost for c, _ in hulls if c.damage.status not in ("abandoned", "vaporized")
    )
    jumping, left_behind = [], []
    for index in _most_worth_saving_first(hulls, conditions):
        condition = hulls[index][0]
        crew = condition.ship.crew
        needed = min(crew.aboard, crew.pilots + crew.engineers)
        if why := obstacle[condition] or ("too few crew to jump" if needed > pool else None):
            settled[index] = STRANDED, why + (" and no berth" if scenario.scoring.berths_save else "")
            left_behind.append(index)
        else:
            pool -= needed
            jumping.append(condition)
    if scenario.scoring.berths_save:
        for place in _berthed([hulls[index][0] for index in left_behind], jumping):
            settled[left_behind[place]] = FUNCTIONAL, "carried out"
    return settled


def _most_worth_saving_first(hulls: Sequence[Hull], conditions: set[Condition]) -> list[int]:
    """Ties go by class name, then number."""

    def worth(condition: Condition) -> tuple[Amount, str]:
        return condition.step_d - condition.value, condition.ship.name.casefold()

    ranks = {key: rank for rank, key in enumerate(sorted({worth(condition) for condition in conditions}))}
    rank = {condition: ranks[worth(condition)] for condition in conditions}
    order = sorted((rank[c], number, index) for index, (c, number) in enumerate(hulls) if c in rank)
    return [index for _, _, index in order]


def _berthed(waiting: Sequence[Condition], carriers: Sequence[Condition]) -> Iterator[int]:
    """The places in `waiting` of the hulls that find a berth. A berth for the hull's own class comes first."""
    queues: dict[str, deque[int]] = {}
    for place, condition in enumerate(waiting):
        queues.setdefault(condition.ship.name, deque()).append(place)
    free: Counter[str] = Counter()  # by the class that they were built for
    size: dict[str, Fraction] = {}
    ready: list[int] = []  # a heap: the head of each queue that had a free berth of its own class

    def offer(carrier: Condition) -> None:
        for craft in () if carrier.damage.hangars_lost else carrier.ship.craft:
            if not free[craft.name] and queues.get(craft.name):
                heapq.heappush(ready, queues[craft.name][0])
            free[craft.name] += craft.number
            size[craft.name] = craft.tons

    def next_move() -> tuple[int, str] | None:
        if ready:
            place = heapq.heappop(ready)
            return place, waiting[place].ship.name
        berths = sorted((size[name], name.casefold(), name) for name in +free)
        heads = (
            queue[0] for queue in queues.values() if queue and berths and waiting[queue[0]].ship.tons <= berths[-1][0]
        )
        if (first := min(heads, default=None)) is None:
            return None
        return first, next(name for tons, _, name in berths if tons >= waiting[first].ship.tons)

    for carrier in carriers:
        offer(carrier)
    while move := next_move():
        place, berth = move
        name = waiting[place].ship.name
        queues[name].popleft()
        free[berth] -= 1
        if free[name] and queues[name]:
            heapq.heappush(ready, queues[name][0])
        offer(waiting[place])
        yield place
