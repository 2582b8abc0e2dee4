"""Changes that might cure a finding about the whole fleet, the least drastic first."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil
from typing import Any

from tcs.legality.audit import Audit
from tcs.legality.findings import Proposal
from tcs.legality.fleet_rules import TUG_COST_SHARE, can_refuel, tow_capacity
from tcs.legality.proposing import first_good, rebuilt, setting
from tcs.ships import tables
from tcs.ships.ship import Ship, class_cost
from tcs.support.figures import Amount, listed


def _tugs(audit: Audit) -> Iterator[Proposal]:
    """More of a tug class. Tugs sit out the battle, so a class is made one only if it is no main warship."""
    totals, options = audit.totals, []
    if not totals.tugs and len(audit.fleet.ships) == 1:
        return
    able = [
        ship
        for ship in audit.fleet.ships
        if ship.design.role == "tug" or not ship.armed or ship.cost <= TUG_COST_SHARE * totals.cost
    ]
    for ship in able:
        is_tug, capacity = ship.design.role == "tug", tow_capacity(ship, audit.scenario)
        short = totals.tanks - totals.towing - (0 if is_tug else ship.count * capacity)
        gain = capacity - ship.design.drop_tanks
        if (totals.tugs and not is_tug) or (short > 0 and gain <= 0):
            continue
        more = ceil(short / gain) if short > 0 else 0
        cells: dict[str, Any] = {} if is_tug else {"Role": "tug"}
        cells |= {"Count": ship.count + more} if more else {}
        text = (
            f"Add {more:,} {ship.name}"
            if is_tug
            else f"Make {ship.name} a tug" + (f" and add {more:,}" if more else "")
        )
        price = class_cost(ship.price, ship.count + more) - (ship.cost if is_tug else 0)
        options.append((price, ship.name, setting(ship, text, cells)))
    yield from (proposal for _, _, proposal in sorted(options, key=lambda option: option[:2]))
    for ship in sorted(able, key=lambda ship: ship.name):
        is_tug = ship.design.role == "tug"
        if (is_tug or not totals.tugs) and ship.maneuver < (top := tables.TOP_DRIVE_NUMBER):
            cells = {"Maneuver": Fraction(top), "Power plant": Fraction(max(top, ship.power))}
            text = f"Give {ship.name}" if is_tug else f"Make {ship.name} a tug with"
            yield setting(
                ship, f"{text} a {top} G drive and a plant to match", cells | ({} if is_tug else {"Role": "tug"})
            )


def _fewer_hulls(audit: Audit, over: Amount, saved: Callable[[Ship, int], Amount]) -> Iterator[Proposal]:
    """Drop hulls of one class, giving up the least money first; failing that, of several classes."""

    def needed(ship: Ship, amount: Amount) -> int | None:
        return first_good(range(1, ship.count + 1), lambda n: saved(ship, n) >= amount)

    def drop(cuts: list[tuple[Ship, int]]) -> Proposal:
        text = "Drop " + listed(f"{n:,} {ship.name}" for ship, n in cuts)
        return Proposal(text, {ship.name: {"Count": ship.count - n} for ship, n in cuts})

    ships = sorted(audit.fleet.ships, key=lambda ship: ship.name)
    cuts = [(ship, n) for ship in ships if (n := needed(ship, over)) and n < audit.fleet.hulls]
    yield from (drop([cut]) for cut in sorted(cuts, key=lambda cut: _money_saved(*cut)))
    several = []
    for ship in sorted(ships, key=lambda ship: -saved(ship, ship.count)):
        if over > 0:
            several.append((ship, needed(ship, over) or ship.count))
            over -= saved(*several[-1])
    if len(several) > 1 and sum(n for _, n in several) < audit.fleet.hulls:
        yield drop(several)


def _money_saved(ship: Ship, hulls: int) -> Fraction:
    return ship.cost - class_cost(ship.price, ship.count - hulls)


def _budget(audit: Audit) -> Iterator[Proposal]:
    return _fewer_hulls(audit, audit.totals.cost - audit.scenario.budget_mcr, _money_saved)


def _pilots(audit: Audit) -> Iterator[Proposal]:
    return _fewer_hulls(audit, audit.totals.pilots - audit.scenario.pilots, lambda ship, n: n * ship.crew.pilots)


def _hulls(audit: Audit) -> Iterator[Proposal]:
    return _fewer_hulls(audit, audit.totals.hulls - (audit.scenario.max_hulls or 0), lambda _, n: n)


def _refuelling(audit: Audit) -> Iterator[Proposal]:
    for ship in sorted(audit.fleet.ships, key=lambda ship: (-audit.class_totals[ship.name].tankage, ship.name)):
        if (
            ship.design.hull.skims
            and not ship.has_scoops
            and can_refuel(rebuilt(ship, {"Scoops": True}), audit.scenario)
        ):
            yield setting(ship, f"Give {ship.name} scoops", {"Scoops": True})


FLEET_PROPOSERS = {"tugs": _tugs, "budget": _budget, "pilots": _pilots, "banned": _hulls, "refuelling": _refuelling}
