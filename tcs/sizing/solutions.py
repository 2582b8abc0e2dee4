"""A fleet with its `auto` cells worked out, and what stood in the way of any."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tcs.legality.findings import UNMET_WISH, Finding, finding
from tcs.rules.scenario import Scenario
from tcs.ships.design import MAY_BE_AUTO, Design
from tcs.ships.fitting import LARGEST_HULL, Fitter, growing_parts
from tcs.ships.fleet import Fleet, craft_of
from tcs.ships.hangars import Craft
from tcs.ships.ship import Ship
from tcs.sizing.counts import Counts
from tcs.support.figures import listed, number, percent


class Sized(NamedTuple):
    fleet: Fleet
    faults: tuple[Finding, ...] = ()


def _why_no_hull(design: Design, craft: Sequence[Craft], scenario: Scenario) -> tuple[str, str, str]:
    """The label of the wish at fault, the fault and its cure."""
    for agility in reversed(range(design.agility_wanted or 0)):
        if ship := Fitter(replace(design, agility_wanted=agility), craft, scenario).fitted():
            fault = f"No hull holds the plant for agility {design.agility_wanted} with everything else"
            return "Agility wanted", fault, f"Want agility {agility}, which fits in {number(ship.tons)} t, or fit less"
    fitter = Fitter(replace(design, agility_wanted=None), craft, scenario)
    large = (fitter.at(tons, is_rounded=False) for tons in (LARGEST_HULL - 1, LARGEST_HULL))
    shares = sorted(((share, part.label) for part, share in growing_parts(*large) if share), reverse=True)
    largest = listed(f"{'the rock' if label == 'Tons' else label} {percent(share, 0)}" for share, label in shares[:4])
    fault = (
        f"No hull holds it: its parts take {percent(sum(share for share, _ in shares), 0)} of any hull, before the "
        f"crew and weapons, with {largest}"
    )
    return "Tons", fault, "Lower one of those"


@lru_cache(maxsize=4_096)
def fitted_class(design: Design, auto: frozenset[str], craft: tuple[Craft, ...], scenario: Scenario) -> Ship | None:
    """The ship with these labels worked out, or None if no hull holds it. Designs compare without their `auto`."""
    return Fitter(replace(design, auto=auto), craft, scenario).fitted()


def _sized_class(ship: Ship, craft: tuple[Craft, ...], scenario: Scenario) -> tuple[Ship, Finding | None]:
    design = ship.design
    if design.auto <= {"Count"} and craft == ship.craft:
        return ship, None
    if found := fitted_class(design, design.auto, craft, scenario):
        return replace(found, design=replace(found.design, origin=design.origin)), None
    nearest = Fitter(design, craft, scenario).nearest()
    return nearest, finding(UNMET_WISH, nearest, *_why_no_hull(design, craft, scenario))


def _beyond_its_drive(ship: Ship) -> Iterator[Finding]:
    if "Power plant" in ship.design.auto and (wanted := ship.design.agility_wanted or 0) > ship.maneuver:
        fault = f"No plant gives agility {wanted} with maneuver {ship.maneuver}"
        yield finding(UNMET_WISH, ship, "Agility wanted", fault, f"Raise Maneuver to {wanted}, or want {ship.maneuver}")


def sized(wishes: Fleet, scenario: Scenario) -> Sized:
    """The fleet with a figure for every `auto`. Where a wish cannot be met, the figure is only something to show."""
    if not any(ship.design.auto for ship in wishes.classes):
        return Sized(wishes)
    ships, faults = dict[str, Ship](), list[Finding]()
    for ship in wishes.craft_first:
        ships[ship.name], fault = _sized_class(ship, craft_of(ship.design, ships), scenario)
        faults += [fault] if fault else _beyond_its_drive(ships[ship.name])
    counts = Counts([ships[ship.name] for ship in wishes.classes], scenario)
    classes = (replace(ship, design=replace(ship.design, count=counts.of[ship.name])) for ship in counts.ships)
    fleet = replace(wishes, classes=tuple(classes))
    # A parked class is not judged, but its figures must not pass for a solution.
    faults = [
        each if fleet.by_name[str(each.class_name)].count else replace(each, severity="warning") for each in faults
    ]
    return Sized(fleet, (*faults, *counts.faults))


def solved_figures(fleet: Fleet) -> Iterator[str]:
    """A line for each class that has a figure that tcs worked out."""
    for design in (ship.design for ship in fleet.classes if ship.design.auto):
        figures = (f"{label} {number(design.value(label))}" for label in MAY_BE_AUTO if label in design.auto)
        yield f"{design.name}: auto gives {listed(figures)}."
