"""The rules about one class's hull, its people, and what its player claims for it."""

import re
from collections.abc import Iterator
from fractions import Fraction

from tcs.fleet import ship_tables
from tcs.fleet.design import System
from tcs.fleet.findings import UNMET_WISH, Finding, finding
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship, parts_above_tech_level
from tcs.fleet.usp import POSITIONS, usp
from tcs.support.figures import clipped, counted, listed, mcr, number, percent, tons

CREW_TOLERANCE = Fraction(5, 100)
CLAIM_TOLERANCE_MCR = Fraction(1, 1_000)


def tonnage(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    if (over := ship.design.cargo - ship.cargo) > 0:
        what = "Its parts and cargo" if ship.design.cargo else "Its parts"
        fault = f"{what} take {tons(ship.tons + over)} and the hull is {tons(ship.tons)}: {tons(over)} too much"
        effect = f"puts {ship.name} {tons(over)} over its hull"
        yield finding("tonnage", ship, "Tons", fault, "Take something out or enlarge the hull", effect=effect, by=over)


def tech_level(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    level = ship.design.tech_level
    for part, component in parts_above_tech_level(ship):
        fault = f"{part.name}: this needs tech level {part.tech_level}, and the class is tech level {level}"
        if component and component.letter:
            fault += "; the table for lettered drives is unverified"
            yield finding("tech-level", ship, part.label, fault, "Ask the referee", severity="warning")
        elif part.label == "Armor added":
            fault = f"It buys armor {ship.design.armor_added}, and tech level {level} allows {level} at most"
            yield finding("tech-level", ship, part.label, fault, f"Buy armor {level}", sets={part.label: level})
        elif not (
            component
            and component.system in (System.JUMP, System.MANEUVER)
            and component.rating > ship_tables.TOP_DRIVE_NUMBER
        ):
            # A drive above 6 has a finding of its own.
            fix = "Choose an earlier one"
            if part.tech_level <= scenario.tech_level:
                fix += f", or raise Tech level to {part.tech_level}"
            sets = {"Tech level": part.tech_level} if part.tech_level <= scenario.tech_level else None
            yield finding("tech-level", ship, part.label, fault, fix, sets=sets)


def scenario_tech_level(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    if ship.design.tech_level > (ceiling := scenario.tech_level):
        fault = f"It is tech level {ship.design.tech_level}, and the ceiling is {ceiling}"
        fix = f"Build it at tech level {ceiling}"
        yield finding("scenario-tech-level", ship, "Tech level", fault, fix, sets={"Tech level": ceiling})


def configuration(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    design = ship.design

    def barred(label: str, fault: str, rule: str = "") -> Finding:
        return finding("configuration", ship, label, fault, f"Clear {label}", rule=rule, sets={label: None})

    if design.armor_added and design.configuration == ship_tables.DISPERSED:
        yield barred("Armor added", "A dispersed structure cannot be armored")
    if design.scoops and not design.hull.skims:
        yield barred("Scoops", f"Only configurations 1 to 6 can have scoops, and this is {design.configuration}")
    if design.drop_tanks and not design.jump:
        yield barred("Drop tanks", f"It has {tons(design.drop_tanks)} of drop tanks and no jump drive")
    if design.small_craft and design.hull.free_armor and not scenario.design.planetoid_small_craft:
        fault = (
            f"A planetoid must be {tons(ship_tables.SMALL_CRAFT_UNDER)} or more in this scenario, and "
            f"this is {tons(ship.tons)}"
        )
        yield finding("configuration", ship, "Configuration", fault, "Use a configuration from 1 to 7")


def crew(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find a stated crew that is short. High Guard is loose about crews, so up to 5% is only a warning."""
    needed, aboard = ship.crew.needed, ship.crew.aboard
    if aboard < needed:
        short = Fraction(needed - aboard, needed)
        posts = ", ".join(f"{post.name.lower()} {post.heads:,}" for post in ship.crew.posts)
        yield finding(
            "crew",
            ship,
            "Crew",
            f"Its crew of {aboard:,} is {percent(short, 1)} short of the {needed:,} needed "
            f"({posts}); up to 5% is allowed",
            f"Raise Crew to {needed:,}",
            severity="error" if short > CREW_TOLERANCE else "warning",
            sets={"Crew": needed},
        )


def quarters(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    crew = ship.crew
    people = crew.aboard + ship.design.troops
    rooms_needed = crew.staterooms_usual if scenario.design.single_stateroom else crew.staterooms_needed
    for label, noun, has, needs, who in (
        ("Staterooms", "stateroom", crew.staterooms, rooms_needed, f"the {people:,} aboard need"),
        ("Couches", "couch", crew.couches, crew.couches_needed, f"the {people:,} aboard need"),
        ("Low berths", "low berth", crew.low_berths, crew.low_berths_needed, f"a frozen watch for {people:,} needs"),
    ):
        if has < needs:
            fault = f"It has {counted(has, noun, label.lower())}, and {who} {number(needs)}"
            yield finding("quarters", ship, label, fault, f"Raise {label} to {number(needs)}", sets={label: needs})


def robots(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find robot crew (1982 rule 8)."""
    if ship.design.robots:
        fault = f"It has {counted(ship.design.robots, 'robot')} as crew, and none is allowed"
        yield finding("robots", ship, "Robots", fault, "Clear Robots", sets={"Robots": None})


def agility_wanted(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find a class with a plant of the player's own choosing that is less agile than they want."""
    if ship.agility < (wanted := ship.design.agility_wanted or 0) and "Power plant" not in ship.design.auto:
        fault = f"It has agility {ship.agility}, and you want {wanted}"
        fix = "Type auto under Power plant" if wanted <= ship.maneuver else f"Raise Maneuver to {wanted}"
        yield finding(UNMET_WISH, ship, "Agility wanted", fault, fix, severity="warning")


def claims(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find where a player's own figures differ from the computed ones. They are never used."""
    design = ship.design

    def differs(label: str, fault: str) -> Finding:
        fix = "Compare with the class's sums, part by part; the computed figure is the one that counts"
        return finding("claim", ship, label, fault, fix, severity="warning")

    if (cost := design.claimed_cost) is not None and abs(cost - ship.price) >= CLAIM_TOLERANCE_MCR:
        gap = f"{mcr(abs(cost - ship.price))} {'less' if ship.price < cost else 'more'}"
        yield differs("Claimed cost", f"It claims {mcr(cost)} a hull and comes to {mcr(ship.price)}, {gap}")
    for label in dict(design.claimed_parts):
        claimed, price = sum(cost for each, cost in design.claimed_parts if each == label), ship.price_of(label)
        if max(claimed - price, price - claimed) >= CLAIM_TOLERANCE_MCR:
            part = "the hull" if label == "Tons" else label
            yield differs(label, f"It claims {mcr(claimed)} for {part}, which comes to {mcr(price)}")
    if design.claimed_usp and (where := _usp_difference(design.claimed_usp, usp(ship))):
        yield differs(
            "Claimed USP", f"It claims {clipped(design.claimed_usp)} and comes to {usp(ship)}, which differs in {where}"
        )
    if design.claimed_agility not in (None, ship.agility):
        yield differs("Claimed agility", f"It claims agility {design.claimed_agility} and has {ship.agility}")
    turns = ship.missiles.turns if ship.missiles else 0
    if scenario.design.magazines and design.claimed_missile_turns not in (None, turns):
        yield differs(
            "Claimed missile turns", f"It claims {design.claimed_missile_turns} turns of missiles and has {turns}"
        )


def _usp_difference(claimed: str, computed: str) -> str:
    """The parts in which two USPs differ, in words; empty if they agree."""
    names = [position.lower() for position in POSITIONS if position != "-"]
    theirs, ours = (re.sub(r"[\W_]", "", text).upper() for text in (claimed, computed))
    if len(theirs) != len(ours):
        return "length"
    names = ["type"] * (len(ours) - len(names)) + names
    return listed(dict.fromkeys(name for name, a, b in zip(names, theirs, ours, strict=True) if a != b))
