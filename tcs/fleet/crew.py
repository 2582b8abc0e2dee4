"""Pilots, crew and the quarters that they need. Every division rounds up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.batteries import Batteries
from tcs.fleet.design import DRIVES, SCREENS, Design
from tcs.fleet.parts import Component, Craft, Part
from tcs.fleet.weapon_tables import Weapon
from tcs.support.figures import counted, number, tons

SECTIONS_OVER_TONS = 1_000
BRIDGE_SEATS = 2
LOW_BERTH_TECH_LEVEL = 9
TWO_PILOTS_FROM_TONS, THREE_PILOTS_OVER_TONS = 500, 20_000
SPINAL_TONS_PER_GUNNER, GUNNERS_PER_BAY = 100, 2
# On a ship of up to SECTIONS_OVER_TONS.
OFFICERS_FROM_TONS, SMALL_SHIP_DRIVE_TONS_PER_ENGINEER = 200, 35
# On a larger one.
LEAST_COMMAND, TONS_PER_COMMAND_POST, DRIVE_TONS_PER_ENGINEER = 11, 2_000, 100
CREW_PER_SCREEN, CREW_PER_LAUNCH_TUBE = 4, 10
SERVICE_FOR_TONS, SERVICE_CREW, SERVICE_CREW_WITH_TROOPS = 1_000, 3, 2
OFFICERS_ALONE = 3
PEOPLE_FOR_A_MEDIC = 240  # by the errata


class Post(NamedTuple):
    name: str
    heads: int
    working: str


@dataclass(frozen=True, slots=True)
class Complement:
    posts: tuple[Post, ...]
    pilots: int
    needed: int
    aboard: int  # as stated, or as needed
    staterooms_needed: Fraction
    staterooms_usual: Fraction  # what a blank cell gives
    staterooms: Fraction
    couches_needed: int
    couches: int
    low_berths_needed: int
    low_berths: int

    @property
    def engineers(self) -> int:
        return sum(post.heads for post in self.posts if post.name == "Engineers")


def pilots(design: Design) -> int:
    return 1 if design.tons < TWO_PILOTS_FROM_TONS else 2 if design.tons <= THREE_PILOTS_OVER_TONS else 3


def complement(
    design: Design, components: Sequence[Component], groups: Sequence[Batteries], craft: Sequence[Craft]
) -> Complement:
    if design.small_craft:
        every_post = _small_craft_posts(groups, craft)
    elif design.tons <= SECTIONS_OVER_TONS:
        every_post = _small_ship_posts(design, components, groups, craft)
    else:
        every_post = _large_ship_posts(design, components, groups, craft)
    posts = tuple(post for post in every_post if post.heads)
    if design.errata and design.tons > SECTIONS_OVER_TONS:
        patients = sum(post.heads for post in posts) + design.troops
        working = f"1 for each {PEOPLE_FOR_A_MEDIC} of the other {patients:,} crew and troops"
        posts += (Post("Medical", ceil(Fraction(patients, PEOPLE_FOR_A_MEDIC)), working),)
    needed = sum(post.heads for post in posts)
    aboard = needed if design.crew is None else design.crew
    people = aboard + design.troops
    rooms = Fraction(0) if design.small_craft else Fraction(people + min(people, _singles(design, posts)), 2)
    may_all_share = not design.small_craft and design.tons <= SECTIONS_OVER_TONS
    couches = max(0, people - BRIDGE_SEATS * design.bridge) if design.small_craft else 0
    berths = (people + 1) // 2 if design.frozen_watch else 0
    return Complement(
        posts,
        pilots(design),
        needed,
        aboard,
        staterooms_needed=Fraction(people, 2) if may_all_share else rooms,
        staterooms_usual=rooms,
        staterooms=rooms if design.staterooms is None else design.staterooms,
        couches_needed=couches,
        couches=couches if design.couches is None else design.couches,
        low_berths_needed=berths,
        low_berths=berths if design.low_berths is None else design.low_berths,
    )


def _singles(design: Design, posts: Sequence[Post]) -> int:
    """How many people usually have a stateroom to themselves. The rest share in twos."""
    if design.tons <= SECTIONS_OVER_TONS:
        return 1
    return OFFICERS_ALONE + sum(post.name in ("Gunnery", "Flight") for post in posts) + bool(design.troops)


def _gunners(design: Design, groups: Sequence[Batteries]) -> int:
    spinal = design.spinal_mount.row.tons // SPINAL_TONS_PER_GUNNER if design.spinal_mount else 0
    bays = sum(group.count for group in groups if group.housing == "bay")
    turrets = sum(min(a.mounts, a.batteries) for a in design.armament.values() if a.mount.housing != "bay")
    return spinal + GUNNERS_PER_BAY * bays + turrets + design.mixed_turret_count


def _drive_tons(components: Sequence[Component]) -> Fraction:
    return Fraction(sum(component.part.tons for component in components if component.system in DRIVES))


def _engineers(components: Sequence[Component], tons_each: int, least: int = 0) -> Post:
    drives = _drive_tons(components)
    return Post("Engineers", max(least, ceil(drives / tons_each)), f"{tons(drives)} of drives / {tons_each}")


def _craft_crews(craft: Sequence[Craft]) -> int:
    return sum(each.number * each.crew for each in craft if each.small)


def _small_craft_posts(groups: Sequence[Batteries], craft: Sequence[Craft]) -> Iterator[Post]:
    types = {group.weapon for group in groups} - {Weapon.SAND}
    yield Post("Command", 1, "1 pilot")
    yield Post("Gunnery", max(0, len(types) - 1), "1 for each weapon type after the first, sand aside")
    yield Post("Flight", _craft_crews(craft), "small craft crews")


def _small_ship_posts(
    design: Design, components: Sequence[Component], groups: Sequence[Batteries], craft: Sequence[Craft]
) -> Iterator[Post]:
    officers = []
    if design.jump and design.tons >= OFFICERS_FROM_TONS:
        officers.append("a medic")
    if design.jump and design.tons > OFFICERS_FROM_TONS:
        officers.append("a navigator")
    yield Post("Command", pilots(design) + len(officers), ", ".join([counted(pilots(design), "pilot"), *officers]))
    if design.tons >= OFFICERS_FROM_TONS:
        yield _engineers(components, SMALL_SHIP_DRIVE_TONS_PER_ENGINEER)
    yield Post("Gunnery", _gunners(design, groups), "1 a turret battery or mixed turret, 2 a bay")
    yield Post("Flight", _craft_crews(craft), "small craft crews")


def _large_ship_posts(
    design: Design, components: Sequence[Component], groups: Sequence[Batteries], craft: Sequence[Craft]
) -> Iterator[Post]:
    working = f"1 for each {tons(TONS_PER_COMMAND_POST)}, at least {LEAST_COMMAND}"
    yield Post("Command", max(LEAST_COMMAND, ceil(design.tons / TONS_PER_COMMAND_POST)), working)
    yield _engineers(components, DRIVE_TONS_PER_ENGINEER, least=1)
    screens = sum(component.system in SCREENS and not component.spare for component in components)
    if groups or screens:
        types, gunners = len({group.weapon for group in groups}), _gunners(design, groups)
        working = f"1 + {counted(types, 'weapon type')} + {counted(gunners, 'gunner')}"
        working += f" + 4 x {counted(screens, 'screen')}" if screens else ""
        yield Post("Gunnery", 1 + types + gunners + CREW_PER_SCREEN * screens, working)
    if craft:
        carried, crews = sum(each.number for each in craft), _craft_crews(craft)
        working = f"1 + {carried:,} craft + {crews:,} small craft crew"
        working += f" + 10 x {counted(design.launch_tubes, 'launch tube')}" if design.launch_tubes else ""
        yield Post("Flight", 1 + carried + crews + CREW_PER_LAUNCH_TUBE * design.launch_tubes, working)
    rate = SERVICE_CREW_WITH_TROOPS if design.troops else SERVICE_CREW
    working = f"{rate} for each 1,000 t{', with troops aboard' if design.troops else ''}"
    yield Post("Service", ceil(rate * design.tons / SERVICE_FOR_TONS), working)


def quarters_parts(design: Design, crew: Complement) -> Iterator[Part]:
    people = crew.aboard + design.troops
    if crew.couches:
        label = "Crew" if design.couches is None else "Couches"
        yield _fitting(crew.couches, "couch", label, ship_tables.COUCH, plural="couches")
    if crew.staterooms and design.small_craft:
        cabin = ship_tables.CABIN_BY_THE_ERRATA if design.errata else ship_tables.CABIN
        yield _fitting(crew.staterooms, "cabin", "Staterooms", cabin)
    elif crew.staterooms:
        singles = min(people, _singles(design, crew.posts))
        why = f"; {singles} alone and {people - singles:,} sharing" if design.staterooms is None else ""
        yield _fitting(crew.staterooms, "stateroom", "Staterooms", ship_tables.STATEROOM, why=why)
    if crew.low_berths:
        label, why = ("Frozen watch", "; for half of all aboard") if design.low_berths is None else ("Low berths", "")
        yield _fitting(crew.low_berths, "low berth", label, ship_tables.LOW_BERTH, why=why)
    if berths := design.emergency_low_berths:
        yield _fitting(berths, "emergency low berth", "Emergency low berths", ship_tables.EMERGENCY_LOW_BERTH)


def _fitting(
    count: Fraction | int, name: str, label: str, each: ship_tables.Fitting, *, why: str = "", plural: str = ""
) -> Part:
    size, price = each
    tech_level = LOW_BERTH_TECH_LEVEL if "low berth" in name else 0
    working = f"each {tons(size)}, MCr{number(price)}{why}"
    return Part(counted(count, name, plural), label, working, count * size, count * price, 0, tech_level)
