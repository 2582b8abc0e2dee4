"""Whether a class can keep up with its fleet: the scenario's jump and maneuver."""

from collections.abc import Iterator
from typing import NamedTuple

from tcs.legality.drive_rules import computer_fault, drive_fault, least_plant
from tcs.legality.findings import Finding, finding
from tcs.rules.scenario import Scenario
from tcs.ships.design import System
from tcs.ships.hull import jump_fuel
from tcs.ships.ship import Ship
from tcs.ships.tanks import loaded, usable_jump
from tcs.support.figures import counted, listed, number, tons


class Shortfall(NamedTuple):
    label: str
    text: str
    fix: str


def _plant_explained(ship: Ship, scenario: Scenario) -> bool:
    return ship.power < least_plant(ship) or drive_fault(ship, System.POWER, scenario)


def _jump_shortfalls(ship: Ship, scenario: Scenario, jump: int, *, keep_tanks: bool) -> Iterator[Shortfall]:
    """Why the class cannot make this jump, leaving out whatever another finding already explains."""
    design = ship.design
    load = design.drop_tanks if keep_tanks else 0
    ratings, tanks_on = loaded(ship, load), " with its tanks on" if load else ""
    drive = min(ratings.jump_drive, usable_jump(ship))
    if drive_fault(ship, System.JUMP, scenario):
        return
    if drive < jump:
        fix = f"Raise Jump to {jump}" if usable_jump(ship) < jump else "Raise Jump drive %, or shrink the tanks"
        if ship.jump > usable_jump(ship) < jump:
            fix = "Raise Tech level"
        yield Shortfall("Jump", f"its drive makes jump-{drive}{tanks_on}", fix)
        if not load or usable_jump(ship) < jump:
            return
    if ratings.power < jump and not _plant_explained(ship, scenario):
        yield Shortfall("Power plant", f"its plant is {ratings.power}{tanks_on}", "Raise Power plant")
    if design.computer and design.computer.row.highest_jump < jump and not computer_fault(ship):
        yield Shortfall("Computer", f"computer {design.computer} is too small", f"Fit computer {jump}")
    spare, needed = ship.fuel + design.drop_tanks - ship.plant_fuel, jump_fuel(ratings.tonnage, jump)
    if spare < needed and ship.fuel >= ship.plant_fuel:
        text = f"jump-{jump}{tanks_on} needs {tons(needed)} of fuel and it has {tons(spare)} beyond the plant's"
        label = "Drop tanks" if design.drop_tanks and design.fuel is None else "Fuel"
        if label == "Drop tanks" and load:
            # Each ton of tank kept needs jump fuel of its own.
            more = -(-(needed - spare) * 10 // (10 - jump))
            yield Shortfall(label, text, f"Add {tons(more)} to Drop tanks")
        else:
            yield Shortfall(label, text, f"Add {tons(needed - spare)} to {label}")


def _why_it_cannot_jump(ship: Ship, scenario: Scenario) -> list[Shortfall]:
    """What keeps it from the jump. It may drop its tanks if it makes jump-1 with them (1982 closing note 2)."""
    keeping = list(_jump_shortfalls(ship, scenario, scenario.jump, keep_tanks=True))
    if keeping and ship.design.drop_tanks and scenario.design.jump_dropping_tanks:
        dropping = list(_jump_shortfalls(ship, scenario, scenario.jump, keep_tanks=False))
        return dropping or list(_jump_shortfalls(ship, scenario, 1, keep_tanks=True))
    return keeping


def jump(ship: Ship, scenario: Scenario, berths: int) -> Iterator[Finding]:
    """Find a class that neither makes the scenario's jump nor has berths.

    A carrier that cannot go has its own finding, so its riders get none: one cause gives one finding.
    """
    if not scenario.jump or berths >= ship.count or not (shortfalls := _why_it_cannot_jump(ship, scenario)):
        return
    if ship.design.jump and not berths:
        fault = f"It cannot make jump-{scenario.jump}: {listed(shortfall.text for shortfall in shortfalls)}"
        yield finding("jump", ship, shortfalls[0].label, fault, shortfalls[0].fix)
        return
    fault = (
        f"It cannot make jump-{scenario.jump} itself, and the fleet has {counted(berths, 'berth')} "
        f"for its {counted(ship.count, 'hull')}"
    )
    fix = f"Add {ship.count - berths:,} {ship.name} to the carriers' Carries"
    fix += f", or lower Count to {berths:,}" if berths else ""
    effect = f"leaves {ship.count - berths:,} {ship.name} with no berth"
    yield finding("jump", ship, "Count", fault, fix, effect=effect, by=ship.count - berths)


def maneuver(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find a class below the scenario's acceleration. Where tugs hold the tanks, the test is without them."""
    load = 0 if scenario.design.tugs else ship.design.drop_tanks
    ratings, tanks_on, g = loaded(ship, load), " with its tanks on" if load else "", scenario.maneuver
    if ratings.maneuver_drive < g and not drive_fault(ship, System.MANEUVER, scenario):
        fault = f"It makes {ratings.maneuver_drive} G{tanks_on}, and every vessel must make {g}"
        fix = (
            f"Raise Maneuver to {g}" if ship.maneuver < g else "Raise Maneuver or Maneuver drive %, or shrink the tanks"
        )
        yield finding("maneuver", ship, "Maneuver", fault, fix)
    elif ratings.power < g and not (_plant_explained(ship, scenario) or drive_fault(ship, System.MANEUVER, scenario)):
        fault = f"Its plant is {number(ratings.power)}{tanks_on}, and every vessel must make {g} G"
        yield finding("maneuver", ship, "Power plant", fault, "Raise Power plant, or shrink the tanks")
