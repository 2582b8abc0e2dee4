"""The rules about one class's drives, plant, fuel and computer, and whether it can keep up with its fleet."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.design import DRIVES, Computer, System
from tcs.fleet.findings import Finding, finding
from tcs.fleet.parts import Component, jump_fuel, oversize_percent, usual_percent
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship, loaded, usable_jump
from tcs.fleet.ship_tables import DIGITS
from tcs.support.figures import counted, listed, number, places_to_tell_apart, sentence, tons


def _letter_refused(ship: Ship, component: Component, scenario: Scenario) -> str | None:
    if component.letter is None:
        return None
    if not scenario.design.lettered_drives:
        return "which this scenario does not allow"
    if not ship_tables.hull_takes_letter(component.letter, ship.tons):
        return f"which its {tons(ship.tons)} hull cannot take"
    return None


def drive_fault(ship: Ship, system: System, scenario: Scenario) -> bool:
    """Whether this main unit has a `drive-limit` error, which then explains whatever follows from it."""
    return system in ship.main and any(_drive_limits(ship, ship.main[system], scenario))


def drive_limits(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    for component in ship.components:
        if component.system in DRIVES:
            yield from _drive_limits(ship, component, scenario)


def _drive_limits(ship: Ship, component: Component, scenario: Scenario) -> Iterator[Finding]:
    label, name = component.part.label, component.part.name
    if component.system is System.JUMP and ship.design.small_craft:
        fault = f"A jump drive needs a hull of {tons(ship_tables.SMALL_CRAFT_UNDER)}, and this is {tons(ship.tons)}"
        yield finding("drive-limit", ship, label, fault, "Take it out, and give the craft a berth on a carrier")
    elif reason := _letter_refused(ship, component, scenario):
        assert component.letter is not None
        fix = "Type the drive's number instead"
        if component.system is System.POWER:
            meant = DIGITS.index(component.letter)
            fix = f"Type the plant's number instead: for plant {meant} type {meant}, not {component.letter}"
        if ship_tables.hull_takes_letter(component.letter, ship.tons):
            fix += f". By Book 2 it rates {component.rating} in this hull"
        rule = "" if scenario.design.lettered_drives else "1982 closing note 1"
        yield finding("drive-limit", ship, label, f"{name} is a Book 2 lettered drive, {reason}", fix, rule=rule)
    elif component.system is not System.POWER and component.rating > (top := ship_tables.TOP_DRIVE_NUMBER):
        sets = None if component.spare else {label: Fraction(top)}
        yield finding(
            "drive-limit", ship, label, f"{name} is above the limit of {top}", f"Lower it to {top}", sets=sets
        )
    elif not component.spare and (percent := oversize_percent(ship.design, component.system)):
        label, least = f"{component.system} drive %", usual_percent(component.system, component.rating)
        if percent < least or percent.denominator != 1:
            whole = Fraction(max(least, -(-percent // 1)))
            fault = f"{name} must be a whole percentage of the hull, {least}% or more, and it is {number(percent)}%"
            yield finding(
                "drive-limit", ship, label, fault, f"Make it {whole}%", rule="1982 closing note 1", sets={label: whole}
            )


def least_plant(ship: Ship) -> int:
    return min(max(ship.jump, ship.maneuver), ship_tables.TOP_DRIVE_NUMBER)


def power_plant(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find a plant below the jump or maneuver number (High Guard), or fractional without 1982 rule 13."""
    if ship.power < least_plant(ship) and not drive_fault(ship, System.POWER, scenario):
        drive = f"jump {ship.jump}" if ship.jump >= ship.maneuver else f"maneuver {ship.maneuver}"
        fault = f"Power plant {number(ship.power)} is below its {drive}"
        yield finding("power-plant", ship, "Power plant", fault, f"Raise the plant to {least_plant(ship)}")
        return
    for component in ship.components:
        if (
            component.system is System.POWER
            and component.rating.denominator != 1
            and not scenario.design.fractional_power
        ):
            fault = f"{component.part.name} is fractional, which this scenario does not allow"
            yield finding("power-plant", ship, component.part.label, fault, "Use a whole number")


def energy(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    if ship.ep_used > ship.ep_made and not drive_fault(ship, System.POWER, scenario):
        short = number(ship.ep_used - ship.ep_made)
        fault = f"It uses {number(ship.ep_used)} EP and its plant makes {number(ship.ep_made)}: {short} short"
        effect = f"leaves {ship.name} {short} EP short"
        yield finding(
            "energy",
            ship,
            "Power plant",
            fault,
            "Raise the plant or fit less",
            effect=effect,
            by=ship.ep_used - ship.ep_made,
        )


def fuel(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find a hull that lacks the plant's fuel inside it (High Guard)."""
    if ship.fuel < ship.least_fuel:
        places = places_to_tell_apart([ship.fuel, ship.least_fuel], 3)
        holds, needs = number(ship.fuel, places), number(ship.least_fuel, places)
        how_long = "four weeks" if ship.least_fuel == ship.plant_fuel else "one day"
        fault = f"It holds {holds} t of fuel and its plant needs {needs} t for {how_long}"
        fix = "Clear Fuel, and it gets what the rules need"
        yield finding("fuel", ship, "Fuel", fault, fix, sets={"Fuel": None})


def computer(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    if fault := computer_fault(ship):
        yield finding("computer", ship, "Computer", fault, "Fit a computer that meets this")
    for component in ship.spares:
        if ship.design.small_craft and isinstance(component.choice, Computer) and component.choice.kind:
            fault = f"{component.part.name} is a kind that a small craft cannot have"
            yield finding("computer", ship, "Spares", fault, "Make the spare a plain model")


def spares(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find spares that would be the running unit, and so escape the rules for energy, fuel and computers."""
    faults, kept = [], []
    for spare, component in zip(
        ship.design.spares, (component for component in ship.components if component.spare), strict=True
    ):
        main = ship.main.get(component.system)
        if main is None:
            faults.append(f"its spare {spare} has no main unit")
        elif component.rating > main.rating:
            faults.append(f"its spare {spare} is better than the main unit's {number(main.rating)}")
        else:
            kept.append(spare)
    if faults:
        fault = f"{sentence(listed(dict.fromkeys(faults)))}. The best unit of a kind is the one that runs"
        fix = "Take out each such spare, and if you want it, enter it as the main unit"
        yield finding("spares", ship, "Spares", fault, fix, sets={"Spares": tuple(kept) or None})


def computer_fault(ship: Ship) -> str | None:
    design, fitted = ship.design, ship.design.computer
    if design.small_craft:
        if fitted and fitted.kind:
            return f"A small craft cannot have a {fitted.kind} computer"
        if fitted is None and (ship.batteries or not design.bridge):
            return f"A small craft with {'weapons' if ship.batteries else 'no bridge'} needs a computer"
        return None
    needs = []
    if (fitted.model if fitted else 0) < ship.size.least_computer:
        needs.append(f"its {tons(ship.tons)} hull needs model {ship.size.least_computer}")
    if (fitted.row.highest_jump if fitted else 0) < (jump := usable_jump(ship)):
        needs.append(f"jump-{jump} needs model {jump}{f' or {jump - 1}bis' if jump in (2, 3) else ''}")
    return f"It has {f'computer {fitted}' if fitted else 'no computer'}, and {listed(needs)}" if needs else None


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
    tanks = design.drop_tanks if scenario.design.tanks_count_for_jump else 0
    spare, needed = ship.fuel + tanks - ship.plant_fuel, jump_fuel(ratings.tonnage, jump)
    if spare < needed and ship.fuel >= ship.plant_fuel:
        text = f"jump-{jump}{tanks_on} needs {tons(needed)} of fuel and it has {tons(spare)} beyond the plant's"
        label = "Drop tanks" if tanks and design.fuel is None else "Fuel"
        if tanks != design.drop_tanks:
            fix = f"Make Fuel {tons(ship.plant_fuel + needed)}"
            yield Shortfall(label, f"{text}, since drop tanks do not count under these rules", fix)
        elif label == "Drop tanks" and load:
            # Each ton of tank kept needs jump fuel of its own.
            more = -(-(needed - spare) * 10 // (10 - jump))
            yield Shortfall(label, text, f"Add {tons(more)} to Drop tanks")
        else:
            yield Shortfall(label, text, f"Add {tons(needed - spare)} to {label}")


def _why_it_cannot_jump(ship: Ship, scenario: Scenario) -> list[Shortfall]:
    """What keeps it from the jump. It may drop its tanks if it makes jump-1 with them (1982 closing note 2)."""
    if not scenario.design.tanks_count_for_jump:
        return list(_jump_shortfalls(ship, scenario, scenario.jump, keep_tanks=False))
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
