"""The rules about what an organiser has banned or capped in any one class."""

from collections.abc import Iterator
from typing import Any

from tcs.fleet import ship_tables
from tcs.fleet.design import Design
from tcs.fleet.findings import Finding, finding
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.weapon_tables import KINDS, Weapon
from tcs.support.figures import tons

# The bans on a type of weapon, in any mount, and those on one cell.
WEAPONS = {
    "missiles": Weapon.MISSILE,
    "lasers": Weapon.LASER,
    "energy weapons": Weapon.ENERGY,
    "particle accelerators": Weapon.PARTICLE,
    "meson guns": Weapon.MESON,
    "sandcasters": Weapon.SAND,
    "repulsors": Weapon.REPULSOR,
}
FITTINGS = {
    "nuclear dampers": "Nuclear damper",
    "meson screens": "Meson screen",
    "black globes": "Black globe",
    "frozen watches": "Frozen watch",
}
_CELLS = {"drop tanks": "Drop tanks", "carried craft": "Carries", "spares": "Spares", "spinal mounts": "Spinal mount"}
_NOT_CLEARED = {"Configuration": "Choose another Configuration", "Jump": "Give it a jump drive", "Tons": "Enlarge it"}


def bannable(design: Design) -> Iterator[tuple[str, str]]:
    """Each ban that a design would break, and the label of the cell that breaks it."""
    yield from ((ban, label) for ban, label in (_CELLS | FITTINGS).items() if design.value(label))
    for ban, label, does in (
        ("planetoids", "Configuration", design.hull.free_armor),
        ("buffered planetoids", "Configuration", design.configuration == ship_tables.BUFFERED),
        ("riders", "Jump", not (design.jump or design.small_craft)),
        ("small craft", "Tons", design.small_craft),
    ):
        if does:
            yield ban, label
    for ban, weapon in WEAPONS.items():
        if design.spinal_mount and design.spinal_mount.weapon is weapon:
            yield from ((each, "Spinal mount") for each in (ban, f"spinal {weapon.lower()}"))
        if weapon in design.armament:
            is_a_bay = design.armament[weapon].mount.housing == "bay"
            yield from ((each, f"{weapon} mount") for each in ((ban, "bays") if is_a_bay else (ban,)))
        if any(KINDS[kind] is weapon for kind in design.mixed_turret):
            yield ban, "Mixed turret"


def clearing(label: str) -> dict[str, Any]:
    """The cells to clear, to take out what stands under a label."""
    weapon, _, last = label.partition(" ")
    if last == "mount" and weapon != "Spinal":
        return dict.fromkeys([label, f"{weapon} count", f"{weapon} batteries", *["Magazine"] * (weapon == "Missile")])
    return dict.fromkeys([label, *{"Mixed turret": ["Mixed turret count"], "Carries": ["Launch tubes"]}.get(label, [])])


def banned_things(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    broken = bannable(ship.design) if scenario.design.banned else ()
    for label, ban in {label: ban for ban, label in broken if ban in scenario.design.banned}.items():
        fix, sets = (_NOT_CLEARED[label], None) if label in _NOT_CLEARED else (f"Clear {label}", clearing(label))
        fault = f'Scenario {scenario.name} has a ban on "{ban}"'
        yield finding("banned", ship, label, fault, fix, effect=f'breaks the ban on "{ban}"', sets=sets)


def caps(ship: Ship, scenario: Scenario) -> Iterator[Finding]:
    rules = scenario.design
    if rules.min_tons and ship.tons < rules.min_tons:
        fault = f"It is {tons(ship.tons)}, and no hull may be under {tons(rules.min_tons)}"
        yield finding("banned", ship, "Tons", fault, "Enlarge it", effect=f"puts {ship.name} under the least size")
    if rules.max_tons and ship.tons > rules.max_tons:
        fault = f"It is {tons(ship.tons)}, and no hull may be over {tons(rules.max_tons)}"
        yield finding("banned", ship, "Tons", fault, "Make it smaller", effect=f"puts {ship.name} over the cap on tons")
    if rules.max_armor is not None and (over := ship.armor - rules.max_armor) > 0:
        fault, left = f"Its armor is {ship.armor}, and the cap is {rules.max_armor}", ship.design.armor_added - over
        if left < 0:
            yield finding("banned", ship, "Configuration", fault, _NOT_CLEARED["Configuration"])
        else:
            yield finding("banned", ship, "Armor added", fault, f"Buy armor {left}", sets={"Armor added": left})
