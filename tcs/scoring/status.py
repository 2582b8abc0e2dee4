"""Each hull as it is now, and what the fleet can still do."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import ceil
from typing import Any, NamedTuple

from tcs.combat.damage import ARMOR, SPINAL, Damage, best_now, components_now, rating_now
from tcs.figures import Amount, counted, listed, number, number_ranges, plain
from tcs.legality.verdict import JSON_FORMAT, finding_json
from tcs.rules.scenario import Scenario
from tcs.scoring.fates import write_off
from tcs.scoring.result import Side, percents_in_words
from tcs.ships.design import DRIVES, SCREENS, Computer, System
from tcs.ships.digits import digit
from tcs.ships.ship import Ship
from tcs.ships.systems import screen_ep
from tcs.ships.usp import characters, crew_digit, spell
from tcs.ships.weapon_tables import TURRETS, WEAPON_ORDER, Weapon


class Working(NamedTuple):
    """Like batteries that are left."""

    weapon: Weapon
    factor: int
    bearing: int
    spinal: bool
    ep: Amount  # of them all
    ep_each: Amount

    def __str__(self) -> str:
        return f"{'spinal' if self.spinal else f'{self.bearing} x'} {self.weapon.lower()} {digit(self.factor)}"


@dataclass(frozen=True)
class HullNow:
    ship: Ship
    usp: str
    state: str  # empty for a hull that is not written off
    moves: bool
    agility: int
    fires: tuple[Working, ...]
    missile_turns: int | None
    remarks: tuple[str, ...]

    @property
    def offensive(self) -> bool:
        return any(group.weapon.offensive for group in self.fires)


def _batteries_left(ship: Ship, damage: Damage) -> Iterator[Working]:
    """Losses come first from the batteries that do not bear."""
    lost = dict(damage.batteries_lost)
    for group in sorted(ship.batteries, key=lambda g: (g.housing != "spinal", WEAPON_ORDER.index(g.weapon))):
        ep = sum(part.ep for part in ship.parts if part.label == group.label)
        if group.housing == "spinal":
            left, factor = 1, int(rating_now(ship, damage, SPINAL))
        else:
            left = max(0, group.count - lost.get(group.weapon, 0))
            lost[group.weapon] = lost.get(group.weapon, 0) - (group.count - left)
            factor = damage.factors.get(group.weapon, group.factor) if left == 1 else group.factor
        if group.housing == "mixed":
            ep = group.count * TURRETS[group.kind, "turret"].ep
        if left and factor:
            yield Working(
                group.weapon,
                factor,
                min(left, group.bearing),
                group.housing == "spinal",
                Fraction(ep * left, group.count),
                Fraction(ep, group.count),
            )


def _computer(ship: Ship, damage: Damage) -> Computer | None:
    fitted = (
        u.choice._replace(model=int(now))
        for u, now in components_now(ship, damage)
        if isinstance(u.choice, Computer) and now
    )
    return max(fitted, key=lambda computer: computer.model, default=None)


def _usp(ship: Ship, damage: Damage, left: list[Working]) -> str:
    found, computer = characters(ship), _computer(ship, damage)
    found |= {s: digit(int(now)) for s in (*DRIVES, *SCREENS) if (now := best_now(ship, damage, s)) != ship.rating(s)}
    found |= {weapon: digit(next((g.factor for g in left if g.weapon is weapon), 0)) for weapon in Weapon}
    found[System.COMPUTER] = computer.row.code if computer else "0"
    found["Armor"], found["Crew"] = digit(int(rating_now(ship, damage, ARMOR))), digit(_crew_factor(ship, damage))
    return spell(ship.design.type, found)


def _crew_factor(ship: Ship, damage: Damage) -> int:
    """With no crew hit standing, a frozen watch has made good the dead."""
    full, by_heads = crew_digit(ship.crew.aboard), crew_digit(ship.crew.aboard - damage.crew_lost)
    if damage.crew_hits is None:
        return by_heads
    return max(0, min(by_heads, full - damage.crew_hits)) if damage.crew_hits else full


def hull_now(ship: Ship, damage: Damage, scenario: Scenario) -> HullNow:
    left, computer = list(_batteries_left(ship, damage)), _computer(ship, damage)
    state = ": ".join(filter(None, write_off(ship, damage) or ()))
    usp = _usp(ship, damage, left)
    if damage.status:
        return HullNow(ship, usp, state, False, 0, (), None, ())
    power = best_now(ship, damage, System.POWER) * (not state)
    output = Fraction(ship.tons * power, 100)
    no_bridge = 0 < ship.bridges <= damage.bridges_lost
    maneuver = 0 if no_bridge else int(min(best_now(ship, damage, System.MANEUVER), power))
    agility = max(0, min(maneuver, ship.agility - max(0, ceil(ship.power - power))))
    turns = (
        max(0, ship.missiles.turns - damage.missile_turns_used) if ship.missiles and scenario.design.magazines else None
    )
    silenced = _crew_factor(ship, damage) < crew_digit(ship.crew.aboard)
    fires = tuple(
        group
        for group in left
        if not silenced
        and (group.spinal or not damage.fire_control_out)
        and group.ep_each <= output
        and (group.weapon is not Weapon.MISSILE or turns != 0)
    )
    computer_ep = computer.row.ep if computer else 0
    screens_ep = sum(screen_ep(ship.tons, system, best_now(ship, damage, system)) for system in SCREENS)
    short = sum(group.ep for group in fires) + computer_ep + screens_ep - output
    remarks = {
        "silenced by crew losses": silenced,
        "fire control out": damage.fire_control_out,
        f"no bridge, so its computer counts as {computer.model // 2 if computer else 0}": no_bridge,
        "nothing that needs energy works": not power and bool(ship.power),
        "too little power for some batteries at all": power and any(group.ep_each > output for group in left),
        f"{number(short)} EP short: its owner chooses what to switch off": power and short > 0,
        f"{number(damage.fuel_lost_percent)}% of fuel lost": 0 < damage.fuel_lost_percent < 100,
        "hangars lost": damage.hangars_lost,
        "tanks lost": damage.tanks_lost,
        counted(damage.weapon_hits, "weapon hit"): damage.weapon_hits,
    }
    return HullNow(
        ship, usp, state, maneuver > 0, agility, fires, turns, tuple(text for text, holds in remarks.items() if holds)
    )


class Status:
    def __init__(self, side: Side) -> None:
        self.side, self.fleet, scenario = side, side.verdict.fleet, side.verdict.scenario
        self.hulls: dict[HullNow, list[int]] = {}
        for (ship, damage), numbers in side.wreckage.groups.items():
            self.hulls.setdefault(hull_now(ship, damage, scenario), []).extend(numbers)
        # The log does not say where a hull is, so tugs are taken to be in the safe area and all others in the battle.
        self._in_battle = [hull for hull in self.hulls if not scenario.starts_safe(hull.ship.design.role)]
        self.agility = min((hull.agility for hull in self._in_battle if hull.moves), default=None)
        self.able_to_fire = sum(len(self.hulls[hull]) for hull in self._in_battle if hull.offensive)

    def title(self, hull: HullNow) -> str:
        return f"{hull.ship.name} {number_ranges(self.hulls[hull])}"

    @property
    def summary(self) -> list[str]:
        slowest = list(dict.fromkeys(h.ship.name for h in self._in_battle if h.moves and h.agility == self.agility))
        fire = f"{counted(self.able_to_fire, 'hull')} of {self.fleet.hulls:,} can fire."
        if not self.able_to_fire:
            fire = "No ship is left in the battle that can fire, so the other side wins automatically."
            fire += " A tug that has come up from the safe area would prevent that." * any(
                h.offensive for h in self.hulls
            )
        return [
            f"Lost so far: {percents_in_words([self.side.ledger.percent])[0]}.",
            "No ship can maneuver."
            if self.agility is None
            else f"Fleet agility {self.agility}, set by {listed(slowest)}.",
            fire,
        ]

    def as_json(self) -> dict[str, Any]:
        ships = {
            (hull.ship, n): {
                "ship": f"{hull.ship.name} {n}",
                "usp": hull.usp,
                "state": hull.state or None,
                "agility": hull.agility,
                "can_fire": [
                    {"weapon": g.weapon.lower(), "factor": g.factor, "bearing": g.bearing} for g in hull.fires
                ],
                "missile_turns_left": hull.missile_turns,
                "remarks": list(hull.remarks),
            }
            for hull, numbers in self.hulls.items()
            for n in numbers
        }
        return {
            "format": JSON_FORMAT,
            "name": self.fleet.name,
            "scenario": self.side.verdict.scenario.name,
            "lost_percent": plain(self.side.ledger.percent),
            "agility": self.agility,
            "can_fire": bool(self.able_to_fire),
            "findings": [finding_json(finding) for finding in self.side.doubts],
            "notes": list(self.side.notes),
            "ships": [ships[ship, n] for ship in self.fleet.ships for n in range(1, ship.count + 1)],
        }
