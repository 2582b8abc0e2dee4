"""The things that an organiser asks whether the best fleets use."""

from collections.abc import Callable

from tcs.search.archive import DROP_TANKS, FIGHTERS, RIDERS, Niche
from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.ships.weapon_tables import Weapon

# For each: whether a warship has it, and whether a niche is built on it.
FEATURES: dict[str, tuple[Callable[[Ship], object], Callable[[Niche], bool]]] = {
    "rocks": (lambda ship: ship.design.hull.free_armor, lambda niche: niche.is_rock),
    "spinal mounts": (lambda ship: ship.design.spinal_mount, lambda niche: niche.arm.startswith("spinal")),
    "missiles": (lambda ship: ship.battery(Weapon.MISSILE), lambda niche: niche.arm == "missiles"),
    "riders": (lambda ship: not (ship.jump or ship.design.small_craft), lambda niche: niche.lift == RIDERS),
    "fighters": (lambda ship: ship.design.small_craft, lambda niche: niche.lift == FIGHTERS),
    "drop tanks": (lambda ship: ship.design.drop_tanks, lambda niche: niche.lift == DROP_TANKS),
}


def money_in(feature: str, fleet: Fleet) -> float:
    """The share of the money in a fleet's warships that went on those with this."""
    warships = [ship for ship in fleet.ships if ship.armed]
    having = sum(ship.cost for ship in warships if FEATURES[feature][0](ship))
    return float(having / sum(ship.cost for ship in warships)) if having else 0.0
