"""The rules about one class's weapons."""

from collections.abc import Iterator

from tcs.fleet import weapon_tables
from tcs.fleet.batteries import hardpoints_allowed, hardpoints_used
from tcs.fleet.design import Armament
from tcs.fleet.findings import Finding, finding
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.weapon_tables import TURRETS, Weapon
from tcs.support.figures import counted, listed, tons


def _turrets(ship: Ship) -> Iterator[tuple[Weapon, Armament]]:
    return ((weapon, a) for weapon in Weapon if (a := ship.design.armament.get(weapon)) and a.mount.housing != "bay")


def _turret_words(weapon: Weapon, armament: Armament) -> str:
    return counted(armament.mounts, f"{weapon.lower()} {armament.mount.housing}")


def missile_endurance(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find missiles that run out too soon (1982 rule 1)."""
    supply = ship.missiles
    if supply is None or not scenario.design.magazines:
        return
    has = f"It has missiles for {supply.turns} turns ({supply.working})"
    if supply.turns < (floor := scenario.design.min_missile_turns):
        yield finding("magazine", ship, "Magazine", f"{has}, and the scenario asks for {floor}", "Enlarge the magazine")
    elif supply.turns < scenario.turn_limit:
        fault = f"{has}, and a game may last {scenario.turn_limit}"
        yield finding("magazine", ship, "Magazine", fault, "Enlarge the magazine", severity="warning")


def idle_magazine(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    if ship.design.magazine and ship.missiles is None:
        fault = f"Its {tons(ship.design.magazine)} magazine has no launcher to feed"
        yield finding(
            "magazine", ship, "Magazine", fault, "Clear Magazine", severity="warning", sets={"Magazine": None}
        )


def whole_turret_batteries(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find turrets that are shared between batteries, or that add nothing to one (1982 rule 6B)."""
    for weapon, armament in _turrets(ship):
        mount, turrets, batteries = armament
        if turrets % batteries and scenario.design.whole_turret_batteries:
            verb = "does" if turrets == 1 else "do"
            fault = f"{_turret_words(weapon, armament)} {verb} not divide into {batteries} batteries"
            yield finding("battery-turrets", ship, f"{weapon} batteries", fault, "Give each battery whole turrets")
            continue
        row, tech_level = TURRETS[mount.kind, mount.housing], ship.design.tech_level
        weapons = turrets * mount.size // batteries
        factor = row.factor(weapons, tech_level)
        needed = next(n for n in range(1, weapons + 1) if row.factor(n, tech_level) == factor)
        if weapons - needed >= mount.size and turrets <= batteries * weapon_tables.MOST_TURRETS_IN_A_BATTERY:
            enough = batteries * -(-needed // mount.size)
            yield finding(
                "battery-turrets",
                ship,
                f"{weapon} count",
                f"Each {weapon.lower()} battery has {weapons} weapons and factor {factor} needs only {needed}, "
                f"so a whole {mount.housing} adds nothing",
                f"Fit {counted(enough, mount.housing)} for the same factor",
                severity="warning",
                sets={f"{weapon} count": enough, f"{weapon} batteries": batteries},
            )


def mixed_turrets_allowed(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """Find a mixed turret, which is split between batteries since each weapon is one (1982 rule 6B)."""
    if ship.design.mixed_turret and not scenario.design.mixed_turrets:
        fault = f"A mixed turret ({', '.join(ship.design.mixed_turret)}) is split between batteries"
        yield finding("battery-turrets", ship, "Mixed turret", fault, "Give each turret one kind of weapon")


def hardpoints(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    """One hardpoint for each 100 t of hull. A turret takes one, a bay ten, a spinal mount one for each 100 t."""
    used, allowed = hardpoints_used(ship.design), hardpoints_allowed(ship.design)
    if used > allowed:
        fault = (
            f"Its weapons take {used:,} hardpoints and its {tons(ship.tons)} hull has {allowed:,}: "
            f"{used - allowed:,} too many"
        )
        effect = f"leaves {ship.name} {counted(used - allowed, 'hardpoint')} short"
        yield finding(
            "hardpoints", ship, "Tons", fault, "Fit fewer weapons or enlarge the hull", effect=effect, by=used - allowed
        )


def one_mount_for_each_type(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    for weapon in Weapon:
        groups = [group for group in ship.batteries if group.weapon is weapon]
        if len(groups) > 1:
            places = [f"as {g.kind} in a mixed turret" if g.housing == "mixed" else f"under {g.label}" for g in groups]
            fault = f"It has {weapon.lower()} weapons {listed(places)}, and a type may have only one kind of mount"
            yield finding("weapon-mount", ship, groups[1].label, fault, "Keep one and clear the other")


def turret_limits(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    for weapon, armament in _turrets(ship):
        mount, turrets, batteries = armament
        if mount.size > (most := TURRETS[mount.kind, mount.housing].most_per_turret):
            smaller = mount._replace(size=most)
            fault = f"A {mount.kind} {mount.housing} holds at most {counted(most, 'weapon')}, not {mount.size}"
            label = f"{weapon} mount"
            yield finding("weapon-mount", ship, label, fault, f'Use "{smaller}"', sets={label: smaller})
        if turrets > batteries * weapon_tables.MOST_TURRETS_IN_A_BATTERY:
            fault = (
                f"{_turret_words(weapon, armament)} in {counted(batteries, 'battery', 'batteries')} is over the limit "
                f"of {weapon_tables.MOST_TURRETS_IN_A_BATTERY} to a battery"
            )
            yield finding("weapon-mount", ship, f"{weapon} batteries", fault, "Use more batteries")


def mixed_turret_limits(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    kinds = ship.design.mixed_turret
    if not kinds:
        return
    crowded = next((kind for kind in kinds if kinds.count(kind) > TURRETS[kind, "turret"].most_per_turret), None)
    if len(kinds) > weapon_tables.MOST_WEAPONS_IN_A_TURRET:
        fault = f"A turret holds at most {weapon_tables.MOST_WEAPONS_IN_A_TURRET} weapons, not {len(kinds)}"
        yield finding("weapon-mount", ship, "Mixed turret", fault, "Take some out")
    elif crowded:
        most = TURRETS[crowded, "turret"].most_per_turret
        fault = f"A turret holds at most {counted(most, f'{crowded} weapon')}, not {kinds.count(crowded)}"
        yield finding("weapon-mount", ship, "Mixed turret", fault, "Take one out")
    if ship.tons > weapon_tables.MIXED_TURRETS_UP_TO_TONS:
        largest = tons(weapon_tables.MIXED_TURRETS_UP_TO_TONS)
        fault = f"Mixed turrets are for ships up to {largest}, and this is {tons(ship.tons)}"
        yield finding("weapon-mount", ship, "Mixed turret", fault, "Give each turret one kind of weapon")
