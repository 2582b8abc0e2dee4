"""The ships that do not fight: tenders for riders, tugs for drop tanks, and tankers for the refuelling rule."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, log10

from tcs.fleet import ship_tables
from tcs.fleet.design import Carried, Computer, Design
from tcs.fleet.fleet_rules import REFUELLING_SHARE, Totals, tow_capacity
from tcs.fleet.parts import Craft
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship, build
from tcs.fleet.sizing import fitted_class
from tcs.support.figures import Amount

TENDER, TUG, TANKER = "Fleet tender", "Fleet tug", "Fleet tanker"
_CLOSE_STRUCTURE, _FLATTENED_SPHERE = 4, 6
_MOST_ENLARGEMENTS = 12


def _bare(name: str, tons: Amount, configuration: int, maneuver: int, scenario: Scenario) -> Design:
    """A hull with the least drives and computer."""
    model = max(1, scenario.jump, ship_tables.size_of(tons).least_computer)
    return Design(
        name,
        scenario.tech_level,
        Fraction(tons),
        configuration,
        type="TT",
        jump=Fraction(scenario.jump),
        maneuver=Fraction(maneuver),
        power_plant=Fraction(max(1, scenario.jump, maneuver)),
        computer=Computer(model),
    )


def tender(riders: Sequence[tuple[Ship, int]], hulls: int, scenario: Scenario) -> Ship | None:
    """A class of so many tenders, with berths for these numbers of riders."""
    craft = tuple(Craft(ship.name, ceil(count / hulls), ship.tons, ship.crew.aboard) for ship, count in riders)
    about = 2 * sum(each.number * each.tons for each in craft)
    design = _bare(TENDER, max(about, 100), ship_tables.DISPERSED, max(1, scenario.maneuver), scenario)
    design = replace(design, count=hulls, carries=tuple(Carried(each.name, each.number) for each in craft))
    found = fitted_class(design, frozenset({"Tons", "Power plant"}), craft, scenario)
    is_too_large = found and found.tons > (scenario.design.max_tons or found.tons)
    return tender(riders, 2 * hulls, scenario) if is_too_large and any(c.number > 1 for c in craft) else found


def _rounded_up(tons: Amount) -> int:
    """Tons to two figures, so that like fleets share a design."""
    step = 10 ** max(0, floor(log10(max(tons, 1))) - 1)
    return int(ceil(tons / step) * step)


@lru_cache(maxsize=1_024)
def _train(tow: int, fuel: int, hulls: int, scenario: Scenario) -> Ship | None:
    """The least ship with scoops that tows and holds so many tons."""
    shape = _FLATTENED_SPHERE if scenario.refuelling == "ocean" else _CLOSE_STRUCTURE
    best_drive = max(g for g, level in ship_tables.MANEUVER_TECH_LEVEL.items() if level <= scenario.tech_level)
    maneuver = best_drive if tow else max(1, scenario.maneuver)
    least = max(ship_tables.SMALL_CRAFT_UNDER, scenario.design.min_tons or 0)
    tons = max(least, _rounded_up(Fraction(tow, maneuver)), _rounded_up(fuel * Fraction(6, 5)))
    for _ in range(_MOST_ENLARGEMENTS * scenario.design.tug_g):
        design = _bare(TUG if tow else TANKER, tons, shape, maneuver, scenario)
        design = replace(design, count=hulls, scoops=True, role="tug" if tow else "warship", type="TU" if tow else "AO")
        ship = build(design)
        if ship.fuel < fuel:
            ship = build(replace(design, fuel=Fraction(fuel)))
        if ship.cargo >= 0 and tow_capacity(ship, scenario) >= tow:
            return ship
        tons = _rounded_up(tons * Fraction(21, 20) if ship.cargo > -tons / 20 else tons * Fraction(5, 4))
    return None


def lacks(totals: Totals, scenario: Scenario) -> tuple[Amount, Amount]:
    """The tons that a fleet still needs towed, and of tankage that can refuel."""
    tow = max(0, totals.tanks - totals.towing) if scenario.design.tugs else 0
    fuel = (totals.tankage * REFUELLING_SHARE - totals.refuelling_tankage) / (1 - REFUELLING_SHARE)
    return tow, max(Fraction(0), fuel) if scenario.refuelling != "none" else 0


def train(tow: Amount, fuel: Amount, hulls: int, scenario: Scenario) -> Ship | None:
    """A class of at least so many tugs, or with nothing to tow tankers, that makes up a fleet's lacks."""
    found = _train(_rounded_up(Fraction(tow, hulls)), _rounded_up(Fraction(fuel, hulls)), hulls, scenario)
    is_too_large = found and found.tons > (scenario.design.max_tons or found.tons)
    return train(tow, fuel, hulls + 1 + hulls // 3, scenario) if is_too_large and hulls < scenario.pilots else found
