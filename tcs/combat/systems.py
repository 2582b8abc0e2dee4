"""What a hit, or a repair, does to one system: the spinal mount, a weapon type, a screen, a drive or the computer."""

from dataclasses import replace

from tcs.combat.damage import DESTROYED, SPINAL, Damage, batteries_fitted, best_now, installed, rating_now
from tcs.combat.tables import TURRETS_STEP_DOWN_UNDER_TONS
from tcs.figures import Amount
from tcs.rules.scenario import CombatRules
from tcs.ships.batteries import Batteries
from tcs.ships.design import System
from tcs.ships.ship import Ship
from tcs.ships.systems import Component
from tcs.ships.weapon_tables import WEAPON_ORDER, Weapon

WHOLLY = 99  # the size of a critical


def left(ship: Ship, damage: Damage, system: str) -> int:
    """Batteries, or 1 for anything else that still works."""
    if system in WEAPON_ORDER:
        return batteries_fitted(ship, Weapon(system)) - damage.batteries_lost.get(Weapon(system), 0)
    return int((rating_now(ship, damage, SPINAL) if system == SPINAL else best_now(ship, damage, System(system))) > 0)


def components(ship: Ship, damage: Damage, system: System) -> list[tuple[Amount, int | None, Component]]:
    """Each unit with its rating now and its place among the spares. The running one, which is the best, is first."""
    found: list[tuple[Amount, int | None, Component]] = []
    if system in ship.main:
        found.append((rating_now(ship, damage, system), None, ship.main[system]))
    found += ((damage.spares.get(n, u.rating), n, u) for n, u in enumerate(ship.spares) if u.system is system)
    return sorted(found, key=lambda component: -component[0])


def rated(damage: Damage, system: str, now: Amount, spare: int | None = None) -> Damage:
    if spare is None:
        return replace(damage, now={**damage.now, system: now})
    return replace(damage, spares={**damage.spares, spare: now})


def _last_batteries(ship: Ship, weapon: Weapon) -> Batteries:
    return next(group for group in reversed(ship.batteries) if group.weapon is weapon)


def struck(ship: Ship, damage: Damage, system: str, size: int, rules: CombatRules) -> Damage:
    if system == SPINAL:
        return rated(damage, SPINAL, max(0, rating_now(ship, damage, SPINAL) - size))
    if system not in WEAPON_ORDER:
        for now, spare, _ in components(ship, damage, System(system)):
            hit_again = now <= 0 and system in (System.JUMP, System.MANEUVER)
            return rated(damage, system, DESTROYED if hit_again else max(0, now - size), spare)
        return damage
    group, factors, lost = _last_batteries(ship, weapon := Weapon(system)), dict(damage.factors), damage.batteries_lost
    outright = rules.turrets_destroyed and group.housing != "bay" and ship.tons >= TURRETS_STEP_DOWN_UNDER_TONS
    factor = factors.pop(weapon, group.factor) - size
    if left(ship, damage, weapon) == 1 and not outright and factor > 0:
        return replace(damage, factors=factors | {weapon: factor})
    return replace(damage, factors=factors, batteries_lost={**lost, weapon: lost.get(weapon, 0) + 1})


def repaired(ship: Ship, damage: Damage, system: str) -> Damage | None:
    """With one factor back, or else one battery. None if it is undamaged."""
    if system == SPINAL:
        now = rating_now(ship, damage, SPINAL)
        return rated(damage, SPINAL, now + 1) if now < installed(ship, SPINAL) else None
    if system not in WEAPON_ORDER:
        worn = (
            (now, spare, component)
            for now, spare, component in components(ship, damage, System(system))
            if now < component.rating
        )
        return next(
            (rated(damage, system, min(component.rating, now + 1), spare) for now, spare, component in worn), None
        )
    factors, lost, weapon = damage.factors, damage.batteries_lost, Weapon(system)
    if weapon in factors and factors[weapon] < _last_batteries(ship, weapon).factor:
        return replace(damage, factors={**factors, weapon: factors[weapon] + 1})
    return replace(damage, batteries_lost={**lost, weapon: lost[weapon] - 1}) if lost.get(weapon) else None
