"""Pilots, crew and the quarters that they need. Every division rounds up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from tcs.figures import counted, number, tons
from tcs.ships.batteries import Batteries
from tcs.ships.design import DRIVES, SCREENS, Design
from tcs.ships.hangars import Craft
from tcs.ships.parts import Part
from tcs.ships.systems import Component
from tcs.ships.weapon_tables import Weapon

SECTIONS_OVER_TONS = 1_000
BRIDGE_SEATS = 2
LOW_BERTH_TECH_LEVEL = 9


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
    staterooms: Fraction
    low_berths_needed: int
    low_berths: int

    @property
    def engineers(self) -> int:
        return sum(post.heads for post in self.posts if post.name == "Engineers")


def pilots(design: Design) -> int:
    return 1 if design.tons < 500 else 2 if design.tons <= 20_000 else 3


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
    needed = sum(post.heads for post in posts)
    aboard = needed if design.crew is None else design.crew
    people = aboard + design.troops
    rooms = Fraction(0) if design.small_craft else Fraction(people + min(people, _singles(design, posts)), 2)
    berths = (people + 1) // 2 if design.frozen_watch else 0
    return Complement(
        posts,
        pilots(design),
        needed,
        aboard,
        rooms,
        rooms if design.staterooms is None else design.staterooms,
        berths,
        berths if design.low_berths is None else design.low_berths,
    )


def _singles(design: Design, posts: Sequence[Post]) -> int:
    """How many people have a stateroom to themselves. The rest share in twos."""
    if design.tons <= SECTIONS_OVER_TONS:
        return 1
    return 3 + sum(post.name in ("Gunnery", "Flight") for post in posts) + bool(design.troops)


def _gunners(design: Design, groups: Sequence[Batteries]) -> int:
    spinal = design.spinal_mount.row.tons // 100 if design.spinal_mount else 0
    bays = sum(group.count for group in groups if group.housing == "bay")
    turrets = sum(min(a.mounts, a.batteries) for a in design.armament.values() if a.mount.housing != "bay")
    return spinal + 2 * bays + turrets + design.mixed_turret_count


def _drive_tons(components: Sequence[Component]) -> Fraction:
    return Fraction(sum(component.part.tons for component in components if component.system in DRIVES))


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
    if design.jump and design.tons >= 200:
        officers.append("a medic")
    if design.jump and design.tons > 200:
        officers.append("a navigator")
    yield Post("Command", pilots(design) + len(officers), ", ".join([counted(pilots(design), "pilot"), *officers]))
    if design.tons >= 200:
        yield Post("Engineers", ceil(_drive_tons(components) / 35), f"{tons(_drive_tons(components))} of drives / 35")
    yield Post("Gunnery", _gunners(design, groups), "1 a turret battery or mixed turret, 2 a bay")
    yield Post("Flight", _craft_crews(craft), "small craft crews")


def _large_ship_posts(
    design: Design, components: Sequence[Component], groups: Sequence[Batteries], craft: Sequence[Craft]
) -> Iterator[Post]:
    yield Post("Command", max(11, ceil(design.tons / 2_000)), "1 for each 2,000 t, at least 11")
    yield Post(
        "Engineers", max(1, ceil(_drive_tons(components) / 100)), f"{tons(_drive_tons(components))} of drives / 100"
    )
    screens = sum(component.system in SCREENS and not component.spare for component in components)
    if groups or screens:
        types, gunners = len({group.weapon for group in groups}), _gunners(design, groups)
        working = f"1 + {counted(types, 'weapon type')} + {counted(gunners, 'gunner')}"
        working += f" + 4 x {counted(screens, 'screen')}" if screens else ""
        yield Post("Gunnery", 1 + types + gunners + 4 * screens, working)
    if craft:
        carried, crews = sum(each.number for each in craft), _craft_crews(craft)
        working = f"1 + {carried:,} craft + {crews:,} small craft crew"
        working += f" + 10 x {counted(design.launch_tubes, 'launch tube')}" if design.launch_tubes else ""
        yield Post("Flight", 1 + carried + crews + 10 * design.launch_tubes, working)
    rate = 2 if design.troops else 3
    working = f"{rate} for each 1,000 t{', with troops aboard' if design.troops else ''}"
    yield Post("Service", ceil(rate * design.tons / 1_000), working)


def quarters_parts(design: Design, crew: Complement) -> Iterator[Part]:
    people = crew.aboard + design.troops
    if design.small_craft:
        if (couches := people - (BRIDGE_SEATS if design.bridge else 0)) > 0:
            yield _fitting(couches, "couch", "Crew", Fraction(1, 2), Fraction(1, 40), plural="couches")
        if crew.staterooms:
            yield _fitting(crew.staterooms, "cabin", "Staterooms", Fraction(2), Fraction(1, 20))
    elif crew.staterooms:
        singles = min(people, _singles(design, crew.posts))
        why = f"; {singles} alone and {people - singles:,} sharing" if design.staterooms is None else ""
        yield _fitting(crew.staterooms, "stateroom", "Staterooms", Fraction(4), Fraction(1, 2), why=why)
    if crew.low_berths:
        label, why = ("Frozen watch", "; for half of all aboard") if design.low_berths is None else ("Low berths", "")
        yield _fitting(crew.low_berths, "low berth", label, Fraction(1, 2), Fraction(1, 20), why=why)
    if berths := design.emergency_low_berths:
        yield _fitting(berths, "emergency low berth", "Emergency low berths", Fraction(1), Fraction(1, 10))


def _fitting(
    count: Fraction | int, name: str, label: str, size: Fraction, price: Fraction, *, why: str = "", plural: str = ""
) -> Part:
    tech_level = LOW_BERTH_TECH_LEVEL if "low berth" in name else 0
    working = f"each {tons(size)}, MCr{number(price)}{why}"
    return Part(counted(count, name, plural), label, working, count * size, count * price, 0, tech_level)
