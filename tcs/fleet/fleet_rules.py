"""The rules about a fleet as a whole, and the totals that they test."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.findings import Finding, finding
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship, class_cost, largest_load
from tcs.support.figures import Amount, counted, mcr, percent, tons

REFUELLING_SHARE = Fraction(1, 10)
TUG_COST_SHARE = Fraction(1, 4)
OTHER_COST_SHARE = Fraction(1, 100)


class Totals(NamedTuple):
    """Each is a sum over classes, so one class can be taken out and another put in."""

    cost: Amount = 0
    pilots: int = 0
    tanks: Amount = 0
    tugs: int = 0
    towing: Amount = 0
    tug_cost: Amount = 0
    tankage: Amount = 0
    refuelling_tankage: Amount = 0
    other_cost: Amount = 0
    armed: int = 0
    hulls: int = 0

    def swapped(self, old: "Totals", new: "Totals") -> "Totals":
        return Totals._make(total - less + more for total, less, more in zip(self, old, new, strict=True))


def add_up(totals: Iterable[Totals]) -> Totals:
    return Totals._make(sum(column) for column in zip(Totals(), *totals, strict=True))


def tow_capacity(ship: Ship, scenario: Scenario) -> Fraction:
    """What one hull of the class could tow as a tug."""
    g = scenario.design.tug_g
    if scenario.design.tow == "drive-table":
        return largest_load(ship, g)
    return max(Fraction(0), ship.tons * min(ship.maneuver, ship_tables.TOP_DRIVE_NUMBER) / g - ship.tons)


def can_refuel(ship: Ship, scenario: Scenario) -> bool:
    return ship.has_scoops and (scenario.refuelling != "ocean" or ship.design.hull.takes_water)


def class_totals(ship: Ship, scenario: Scenario) -> Totals:
    design, count = ship.design, ship.count
    tug = design.role == "tug"
    tankage = count * (ship.fuel + design.drop_tanks)
    # Capacitors do nothing without a black globe.
    padding = design.other_cost + (0 if design.black_globe else ship.price_of("Capacitors"))
    return Totals(
        cost=ship.cost,
        pilots=count * ship.crew.pilots,
        tanks=count * design.drop_tanks,
        tugs=count if tug else 0,
        towing=count * tow_capacity(ship, scenario) if tug else 0,
        tug_cost=ship.cost if tug else 0,
        tankage=tankage,
        refuelling_tankage=tankage if can_refuel(ship, scenario) else 0,
        other_cost=class_cost(padding, count) if padding else 0,
        armed=count if ship.armed else 0,
        hulls=count,
    )


def tugs(totals: Totals, scenario: Scenario) -> Iterator[Finding]:
    """Find drop tanks that the tugs together cannot tow, their own too (1982 rule 14)."""
    if not scenario.design.tugs:
        return
    if (short := totals.tanks - totals.towing) > 0:
        towing = (
            f"its tugs tow {tons(totals.towing)} at {scenario.design.tug_g} G" if totals.tugs else "no class is a tug"
        )
        fault = f"The fleet has {tons(totals.tanks)} of drop tanks and {towing}: {tons(short)} short"
        effect = f"leaves the tugs {tons(short)} short"
        yield finding(
            "tugs",
            None,
            None,
            fault,
            "Add tugs, give them larger drives, or carry fewer tanks"
            if totals.tugs
            else "Add a class whose Role is tug",
            effect=effect,
            by=short,
        )
    if totals.tug_cost > totals.cost * TUG_COST_SHARE:
        fault = (
            f"Tugs cost {mcr(totals.tug_cost)}, {percent(Fraction(totals.tug_cost, totals.cost), 1)} of the fleet; "
            "over a quarter is unusual for ships that start in the safe area"
        )
        yield finding("tugs", None, None, fault, "Show the referee that they are really tugs", severity="warning")


def armed_tug(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    if scenario.design.tugs and ship.design.role == "tug" and ship.design.spinal_mount:
        fault = "It is a tug with a spinal mount, and tugs start in the safe area, four turns from the battle"
        yield finding("tugs", ship, "Spinal mount", fault, "Move the mount to a class that fights", severity="warning")


def budget(totals: Totals, scenario: Scenario) -> Iterator[Finding]:
    if (over := totals.cost - scenario.budget_mcr) > 0:
        places = 6 if over < 1 else 3
        fault = (
            f"The fleet costs {mcr(totals.cost, places)} and the budget is {mcr(scenario.budget_mcr, 6)}: "
            f"{mcr(over, places)} over"
        )
        effect = f"puts you {mcr(over, 0 if over >= 1_000 else places)} over budget"
        yield finding("budget", None, None, fault, "Buy fewer or cheaper ships", effect=effect, by=over)


def pilots(totals: Totals, scenario: Scenario) -> Iterator[Finding]:
    if (over := totals.pilots - scenario.pilots) > 0:
        fault = f"The fleet needs {totals.pilots:,} pilots and the allowance is {scenario.pilots:,}: {over:,} over"
        effect = f"puts you {counted(over, 'pilot')} over the allowance"
        yield finding("pilots", None, None, fault, "Buy fewer hulls", effect=effect, by=over)


def refuelling(totals: Totals, scenario: Scenario) -> Iterator[Finding]:
    needed = totals.tankage * REFUELLING_SHARE
    if scenario.refuelling != "none" and totals.refuelling_tankage < needed:
        where, shapes = ("an ocean", "1, 2 or 6") if scenario.refuelling == "ocean" else ("a gas giant", "1 to 6")
        fault = (
            f"Of the fleet's {tons(totals.tankage)} of tankage, {tons(totals.refuelling_tankage)} "
            f"can refuel at {where}, "
            f"and a tenth, {tons(needed)}, must"
        )
        fix = (
            f"Put scoops on classes of configuration {shapes} that hold {tons(needed - totals.refuelling_tankage)} more"
        )
        short = needed - totals.refuelling_tankage
        effect = f"leaves the ships that refuel {tons(short)} short"
        yield finding("refuelling", None, None, fault, fix, effect=effect, by=short)


def other_cost(totals: Totals, scenario: Scenario) -> Iterator[Finding]:
    """Money that no loss table prices makes every loss a smaller percentage."""
    if totals.other_cost > totals.cost * OTHER_COST_SHARE:
        fault = (
            f"Other cost, with any capacitors that have no black globe, comes to {mcr(totals.other_cost)}, "
            f"{percent(Fraction(totals.other_cost, totals.cost))} of the fleet; "
            "over 1% pads the sum that losses are divided by"
        )
        yield finding("other-cost", None, None, fault, "Show the referee what it buys", severity="warning")


def unarmed(totals: Totals, scenario: Scenario) -> Iterator[Finding]:
    if not totals.armed:
        fault = "The fleet has no offensive weapon, so it loses automatically"
        yield finding("unarmed", None, None, fault, "Arm at least one class", severity="warning")


def most_hulls(totals: Totals, scenario: Scenario) -> Iterator[Finding]:
    if scenario.max_hulls and (over := totals.hulls - scenario.max_hulls) > 0:
        fault = f"The fleet has {totals.hulls:,} hulls and the cap is {scenario.max_hulls:,}: {over:,} over"
        effect = f"puts you {counted(over, 'hull')} over the cap"
        yield finding("banned", None, None, fault, "Buy fewer hulls", effect=effect, by=over)
