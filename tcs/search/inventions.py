"""New classes and fleets at random, of each kind that the game has."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import exp, log
from random import Random

from tcs.fleet import ship_tables
from tcs.fleet.ban_rules import WEAPONS, bannable, clearing
from tcs.fleet.batteries import hardpoints_each
from tcs.fleet.design import Armament, Computer, Design, Mount, Spinal, System
from tcs.fleet.parts import SCREEN_TABLES
from tcs.fleet.scenario import Scenario
from tcs.fleet.sizing import fitted_class
from tcs.fleet.weapon_tables import BAYS, KINDS, SPINAL_MOUNTS, TURRETS, Weapon
from tcs.search.blueprints import OWN_FUEL, RIDER, TANKS, Blueprint, Member, lifted

ROCK, SPINAL_SHIP, ESCORT, FIGHTER = "rock", "spinal ship", "escort", "fighter"
LIFTS = (OWN_FUEL, TANKS, RIDER)
_MOST_TRIMS = 8


@cache
def batteries_of(weapon: Weapon, level: int) -> list[Armament]:
    """One battery of each kind that wastes no turret: every bay, and each least number of full turrets for a factor."""
    found = [Armament(Mount(kind, "bay", size), 1, 1) for (kind, size), row in BAYS.items() if row.tech_level <= level]
    for (kind, housing), row in TURRETS.items():
        sizes = {-(-weapons // row.most_per_turret) for weapons in row.weapons_needed}
        mount = Mount(kind, housing, row.most_per_turret)
        found += (Armament(mount, turrets, 1) for turrets in sorted(sizes) if row.tech_level <= level)
    return [each for each in found if KINDS[each.mount.kind] is weapon]


def times(battery: Armament, count: int) -> Armament:
    return Armament(battery.mount, battery.mounts * count, count)


def hardpoints_of(armament: Armament) -> int:
    return armament.mounts * hardpoints_each(armament)


@cache
def spinal_mounts(level: int) -> list[Spinal]:
    return [
        Spinal(weapon, letter)
        for weapon, rows in SPINAL_MOUNTS.items()
        for letter, row in rows.items()
        if row.tech_level <= level
    ]


def best_screen(system: System, level: int) -> int:
    return sum(row.tech_level <= level for row in SCREEN_TABLES[system].values())


def best_computer(level: int) -> int:
    return max(int(name) for name, row in ship_tables.COMPUTERS.items() if name.isdigit() and row.tech_level <= level)


def best_maneuver(level: int) -> int:
    return max(g for g, needs in ship_tables.MANEUVER_TECH_LEVEL.items() if needs <= level)


def _armament(hardpoints: int, scenario: Scenario, dice: Random) -> dict[Weapon, Armament]:
    """A main weapon, and perhaps a few batteries of others, which defend it or take hits for it."""
    level, banned = scenario.tech_level, [WEAPONS.get(ban) for ban in scenario.design.banned]
    odds = {Weapon.MISSILE: 12, Weapon.LASER: 1, Weapon.ENERGY: 1, Weapon.PARTICLE: 1, Weapon.MESON: 0.001}
    main = dice.choices(list(odds), [1e-9 if weapon in banned else its for weapon, its in odds.items()])[0]
    found, left = {}, hardpoints
    for weapon in (*dice.sample([each for each in Weapon if each is not main], dice.randint(0, 3)), main):
        room = left if weapon is main else int(hardpoints * dice.choice((0.02, 0.1, 0.2)))
        if kinds := [each for each in batteries_of(weapon, level) if hardpoints_of(each) <= room]:
            battery = dice.choice(kinds)
            found[weapon] = times(battery, room // hardpoints_of(battery))
            left -= hardpoints_of(found[weapon])
    return found


def _first_draft(kind: str, tons: float, scenario: Scenario, dice: Random) -> Design:
    level, top = scenario.tech_level, best_maneuver(scenario.tech_level)
    spinal = dice.choice(spinal_mounts(level)) if kind == SPINAL_SHIP and spinal_mounts(level) else None
    hardpoints = 1 if kind == FIGHTER else max(1, int(tons / 100) - (spinal.row.tons // 100 if spinal else 0))
    shapes = {ROCK: (8, 9, 9), SPINAL_SHIP: (1, 1, 4, 7, 8, 9), ESCORT: (1, 1, 4, 6, 8), FIGHTER: (1, 4)}[kind]
    shape = dice.choice(shapes)
    agility = dice.randint(0, top) if kind == ROCK else dice.choice((top, top, dice.randint(0, top)))
    armor = level if kind == ROCK else dice.choice((0, level, level, dice.randint(0, level)))
    has_screens = tons > 1_500 and kind != FIGHTER
    return Design(
        "",
        level,
        Fraction(1),
        shape,
        armor_added=0 if shape == ship_tables.DISPERSED else armor,
        maneuver=Fraction(max(1, agility, scenario.maneuver)),
        agility_wanted=agility,
        computer=Computer(best_computer(level), "fib" if kind != FIGHTER and dice.random() < 0.8 else ""),
        spinal_mount=spinal,
        armament=_armament(hardpoints, scenario, dice),
        nuclear_damper=best_screen(System.DAMPER, level) if has_screens and dice.random() < 0.9 else 0,
        meson_screen=best_screen(System.SCREEN, level) if has_screens and dice.random() < 0.6 else 0,
    )


def within_the_rules(member: Member, scenario: Scenario) -> Member:
    """The member without what the scenario bans, and with no more armor than it allows."""
    rules, design = scenario.design, member.design
    if {"carried craft", "drop tanks", "riders"}.intersection(rules.banned) and member.lift not in lifts(scenario):
        return within_the_rules(lifted(member, lifts(scenario)[-1], scenario), scenario)
    for ban, label in bannable(design) if rules.banned else ():
        if ban in rules.banned and label not in ("Jump", "Tons"):
            design = design.edited({label: 1} if label == "Configuration" else clearing(label))
    if rules.max_armor is not None:
        design = replace(design, configuration=1) if design.hull.free_armor > rules.max_armor else design
        design = replace(design, armor_added=min(design.armor_added, rules.max_armor - design.hull.free_armor))
    return replace(member, design=design)


def adapted(blueprint: Blueprint, scenario: Scenario) -> Blueprint:
    """Some other scenario's fleet, as a start under this one."""
    members = (within_the_rules(member, scenario) for member in blueprint.members)
    return replace(blueprint, members=tuple(members))


def lifts(scenario: Scenario) -> list[str]:
    """The ways of making the jump that a scenario allows."""
    banned = set(scenario.design.banned)
    barred = {RIDER: scenario.jump and banned & {"carried craft", "riders"}, TANKS: "drop tanks" in banned}
    return [lift for lift in (RIDER, OWN_FUEL, TANKS) if not barred.get(lift)]


def new_member(scenario: Scenario, dice: Random, weight: float, kind: str = "") -> Member | None:
    """A class at random, with its armor or its agility trimmed until it is near the price that was aimed at."""
    usual_price = float(scenario.budget_mcr) / max(1, min(scenario.pilots / 2, scenario.max_hulls or scenario.pilots))
    price = min(float(scenario.budget_mcr) / 1.1, usual_price * exp(dice.uniform(log(0.3), log(6))))
    kind = kind or dice.choices((ROCK, SPINAL_SHIP, ESCORT, FIGHTER), (4, 3 if price > 4_000 else 0, 3, 1))[0]
    lift = RIDER if kind == FIGHTER else dice.choices(LIFTS, (1, 3, 2))[0]
    tons = price * dice.uniform(0.15 if kind == ESCORT else 0.6, 1.2)
    tons = min(tons, dice.uniform(0.3, 1) * scenario.design.max_tons) if scenario.design.max_tons else tons
    member = lifted(Member(_first_draft(kind, tons, scenario, dice), frozenset(), weight), lift, scenario)
    member = within_the_rules(member, scenario)
    for _ in range(_MOST_TRIMS):
        design = member.design
        ship = fitted_class(design, member.auto, (), scenario)
        is_in_size = ship and ship.tons <= (99 if kind == FIGHTER else scenario.design.max_tons or ship.tons)
        if ship and is_in_size and ship.price <= min(2.5 * max(price, usual_price), float(scenario.budget_mcr)):
            return member
        if design.armor_added and (not design.agility_wanted or dice.random() < (0.2 if kind == ROCK else 0.7)):
            design = replace(design, armor_added=max(0, design.armor_added - dice.randint(1, 4)))
        elif design.agility_wanted:
            agility = design.agility_wanted - 1
            design = replace(design, agility_wanted=agility, maneuver=Fraction(max(1, agility, scenario.maneuver)))
        elif design.computer and design.computer.model > 1:
            design = replace(design, computer=Computer(design.computer.model - 1))
        member = replace(member, design=design)
    return None


def new_blueprint(scenario: Scenario, dice: Random, kind: str = "") -> Blueprint:
    """A fleet of one to three new classes, which may all have to be of one kind."""
    weights = (100, dice.choice((10, 30, 100)), dice.choice((5, 20)))[: dice.choice((1, 1, 2, 2, 3))]
    members = (new_member(scenario, dice, weight, kind) for weight in weights)
    return Blueprint(tuple(filter(None, members)), support_hulls=dice.choice((1, 2)))
