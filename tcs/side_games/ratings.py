"""High Guard ships as units of other games, after Jeffr0's squadron ratings, and those ratings' combat table."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import ceil, floor
from typing import Any, NamedTuple

from tcs.fleet.design import System
from tcs.fleet.fleet import Fleet
from tcs.fleet.ship import Ship, usable_jump
from tcs.fleet.weapon_tables import Weapon
from tcs.support.figures import Amount, counted, number, percent, plain, tons

_HUNDREDTHS = (10, 15, 15, 25, 30, 35, 40, 50, 55, 60, 65, 70, 75, 80, 85, 90, 95, 100)
SPINAL_POINTS = {letter: Fraction(n, 100) for letter, n in zip("ABCDEFGHJKLMNPQRST", _HUNDREDTHS, strict=True)}
RACKS_IN_A_BATTERY, LONE_SHIP_TIMES, LEAST_DEFENSE = 30, 8, 2
BATTLESHIP_TONS, FULL_POINT_TONS = 100_000, 30_000
# The least tons of escort for a Tradewar attack of 2, 3... and of cargo for a capacity of 6, 7...
ESCORT_TONS = (100, 400, 1_000, 4_000, 10_000, 40_000, 100_000, 400_000, 1_000_000)
CARGO_TONS = (1, 10, 100, 1_000, 10_000, 100_000, 1_000_000)
MAYDAY_BAY, MAYDAY_SPINAL = 3, 10
PENETRATION = {"beam": 8, "missile": 6, "spinal": 250}
Force = Sequence[tuple[Ship, int]]

# Each kind of unit's modifier when it attacks, and when it is attacked.
KINDS = {
    "squadron": (10, -10),
    "task-force": (4, -4),
    "escorts": (4 - 4, -4),  # a task force with no main ship
    "ship": (0, 2),  # a main ship alone
    "auxiliary": (-4, 0),  # any other ship alone
}
# From the attacker's side. Read backwards, they are the same encounters from the defender's.
ENCOUNTERS = {"surprised": -2, "attacking": 0, "firefight": 2, "attacked": 4, "surprising": 6}
# The percentage inflicted, by the least total that gives it.
DAMAGE = {-1: 1, 1: 5, 3: 10, 5: 20, 7: 30, 8: 40, 9: 50}


class RatedFactor(NamedTuple):
    name: str
    value: int
    working: list[str]


class RatedUnit(NamedTuple):
    """The three numbers of a counter."""

    factors: tuple[RatedFactor, RatedFactor, RatedFactor]

    def __str__(self) -> str:
        return "-".join(str(factor.value) for factor in self.factors)

    def as_json(self) -> dict[str, Any]:
        working = {factor.name.lower(): factor.working for factor in self.factors}
        return {**{factor.name.lower(): factor.value for factor in self.factors}, "working": working}


def _nearest(value: Amount) -> int:
    return floor(value + Fraction(1, 2))


def _is_escort(ship: Ship) -> bool:
    return ship.armed and not (ship.design.spinal_mount or ship.design.small_craft or ship.design.role == "tug")


def _missile_batteries(ship: Ship) -> Amount:
    missiles = (group for group in ship.batteries if group.weapon is Weapon.MISSILE)
    return sum(g.count if g.housing == "bay" else Fraction(g.weapons, RACKS_IN_A_BATTERY) for g in missiles)


def _cargo(force: Force) -> Amount:
    return sum(max(Fraction(0), ship.cargo) * count for ship, count in force)


def _factor(
    name: str, base: int, working: list[str], modifiers: Sequence[tuple[int, str]], least: int = 0
) -> RatedFactor:
    total = base + sum(dm for dm, _ in modifiers)
    floor_ = [f"{total} is raised to the least rating, {least}"] if total < least else []
    return RatedFactor(name, max(least, total), [*working, *(f"{dm:+}: {why}" for dm, why in modifiers), *floor_])


def military(force: Force, times: int = 1) -> RatedUnit:
    """Attack, bombardment and defense. The force must have a spinal mount."""
    capital = [(ship, count) for ship, count in force if ship.design.spinal_mount]
    hulls, tonnage = sum(count for _, count in capital), sum(ship.tons * count for ship, count in capital)
    scaled = f", x {times}" if times > 1 else ""

    def under(what: str, rating: Callable[[Ship], Amount], *limits: tuple[int, int]) -> list[tuple[int, str]]:
        mean = Fraction(sum(rating(ship) * count for ship, count in capital), hulls)
        return [(dm, f"mean {what} {number(mean, 2)} is under {limit}") for limit, dm in limits if mean < limit]

    def short(what: str, amount: Amount, least: int) -> list[tuple[int, str]]:
        share = Fraction(amount, tonnage)
        return (
            [(-1, f"{what} {percent(share)} of the capital ships' tons, under {least}%")] if share * 100 < least else []
        )

    escorts = sum(ship.tons * count for ship, count in force if _is_escort(ship))
    shared = short("escorts are", escorts, 10) + under("computer", lambda ship: ship.rating(System.COMPUTER), (7, -1))

    points, sums = Fraction(0), []
    for ship, count in capital:
        spinal = ship.design.spinal_mount
        assert spinal is not None
        halved = spinal.weapon is Weapon.PARTICLE
        points += count * times * SPINAL_POINTS[spinal.letter] / (1 + halved)
        sums.append(f"{count:,} {spinal} at {number(SPINAL_POINTS[spinal.letter])}{' / 2' if halved else ''}")
    attack = _factor(
        "Attack", ceil(points), [f"{ceil(points)}: {' + '.join(sums)}{scaled} = {number(points)}, rounded up"], shared
    )

    per_battery, per_fighter = (400, 1_000) if tonnage >= BATTLESHIP_TONS * hulls else (100, 300)
    batteries = sum(_missile_batteries(ship) * count for ship, count in force)
    fighters = sum(count for ship, count in force if ship.armed and ship.design.small_craft)
    shelling, strafing = _nearest(Fraction(batteries, per_battery)), _nearest(Fraction(fighters, per_fighter))
    working = [f"{shelling}: {number(batteries, 2)} effective missile batteries / {per_battery}, to the nearest"]
    if fighters:
        working.append(f"+{strafing}: {counted(fighters, 'fighter')} / {per_fighter:,}, to the nearest")
    bombardment = _factor("Bombardment", shelling + strafing, working, shared + short("cargo is", _cargo(force), 5))

    large = sum(count for ship, count in capital if ship.tons >= FULL_POINT_TONS)
    base = ceil(times * (large + Fraction(hulls - large, 2)))
    weak = [
        *under("agility", lambda ship: ship.agility, (5, -1), (3, -2)),
        *under("meson screen", lambda ship: ship.rating(System.SCREEN), (7, -1)),
        *under("nuclear damper", lambda ship: ship.rating(System.DAMPER), (7, -1)),
        *under("armor", lambda ship: ship.armor, (9, -1), (1, -2)),
    ]
    sizes = (
        f"{base}: {counted(large, 'capital ship')} of {tons(FULL_POINT_TONS)} or more at 1 + {hulls - large:,} "
        "smaller at 0.5"
    )
    return RatedUnit(
        (attack, bombardment, _factor("Defense", base, [f"{sizes}{scaled}, rounded up"], shared + weak, LEAST_DEFENSE))
    )


@dataclass(frozen=True)
class Squadron:
    name: str
    ships: list[Ship]

    @property
    def _force(self) -> Force:
        return [(ship, ship.count) for ship in self.ships]

    @property
    def _capital(self) -> list[Ship]:
        return [ship for ship in self.ships if ship.design.spinal_mount]

    @cached_property
    def rating(self) -> RatedUnit | None:
        return military(self._force) if self._capital else None

    @property
    def unrated(self) -> str | None:
        return None if self._capital else "It has no spinal mount, and the ratings are built on capital ships."

    @property
    def has_one_capital_ship(self) -> bool:
        return sum(ship.count for ship in self._capital) == 1

    @cached_property
    def lone_ships(self) -> dict[str, RatedUnit]:
        """One hull of each capital class as a task force. A squadron's only capital ship keeps its escorts."""
        whole = self.has_one_capital_ship
        return {ship.name: military(self._force if whole else [(ship, 1)], LONE_SHIP_TIMES) for ship in self._capital}

    @property
    def task_forces(self) -> list[tuple[int, int, int]]:
        """The squadron as task forces: as many as its attack rating, with the bombardment shared out evenly."""
        if self.rating is None:
            return []
        attack, bombardment, defense = (factor.value for factor in self.rating.factors)
        return [(attack, bombardment // attack + (n < bombardment % attack), defense) for n in range(attack)]

    @property
    def jump(self) -> int:
        """The least among the ships that have a jump drive."""
        return min((usable_jump(ship) for ship in self.ships if ship.jump), default=0)

    @cached_property
    def tradewar(self) -> RatedUnit:
        escort = max(filter(_is_escort, self.ships), key=lambda ship: ship.tons, default=None)
        strength = 1 + bisect_right(ESCORT_TONS, escort.tons if escort else 0)
        why = f"the largest escort is {escort.name}, of {tons(escort.tons)}" if escort else "it has no escort"
        cargo = _cargo(self._force)
        capacity = 5 + row if (row := bisect_right(CARGO_TONS, cargo)) else 0
        return RatedUnit(
            (
                RatedFactor("Attack", strength, [why]),
                RatedFactor("Capacity", capacity, [f"{tons(cargo)} of cargo"]),
                RatedFactor("Defense", strength, ["as its attack"]),
            )
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "classes": [ship.name for ship in self.ships],
            "rating": self.rating and self.rating.as_json(),
            "unrated": self.unrated,
            "task_forces": [
                dict(zip(("attack", "bombardment", "defense"), each, strict=True)) for each in self.task_forces
            ],
            "lone_ships": [{"class": name, **unit.as_json()} for name, unit in self.lone_ships.items()],
            "tradewar": self.tradewar.as_json(),
        }


def squadrons(fleet: Fleet) -> list[Squadron]:
    """A class with no Squadron goes with its carriers if they are all in one, and otherwise under the fleet's name."""

    names: dict[str, str] = {}
    of_carriers: dict[str, dict[str, str]] = {}  # for each craft, its carriers' squadrons
    for ship in reversed(fleet.craft_first):
        theirs = list(of_carriers.get(ship.name, {}).values())
        names[ship.name] = name = ship.design.squadron or (theirs[0] if len(theirs) == 1 else fleet.name)
        for craft in ship.craft if ship.count else ():
            of_carriers.setdefault(craft.name, {})[name.casefold()] = name
    found: dict[str, Squadron] = {}
    for ship in fleet.ships:
        found.setdefault(names[ship.name].casefold(), Squadron(names[ship.name], [])).ships.append(ship)
    return list(found.values())


def mayday(ship: Ship) -> RatedUnit:
    design = ship.design
    bays = sum(a.mounts for a in design.armament.values() if a.mount.housing == "bay")
    turrets = sum(a.mounts for a in design.armament.values()) - bays + design.mixed_turret_count
    spinal = int(design.spinal_mount is not None)
    parts = [
        counted(turrets, "turret"),
        *([f"{counted(bays, 'bay')} x {MAYDAY_BAY}"] if bays else []),
        *([f"{MAYDAY_SPINAL} for the spinal mount"] if spinal else []),
    ]
    attack = RatedFactor("Attack", turrets + MAYDAY_BAY * bays + (MAYDAY_SPINAL if spinal else 0), [" + ".join(parts)])

    bearing: dict[str, Fraction] = {}
    for group in ship.batteries:
        if group.weapon.offensive:
            kind = "spinal" if group.housing == "spinal" else "missile" if group.weapon is Weapon.MISSILE else "beam"
            bearing[kind] = bearing.get(kind, 0) + Fraction((group.weapons or group.count) * group.bearing, group.count)
    mean = Fraction(sum(PENETRATION[kind] * n for kind, n in bearing.items()), sum(bearing.values()) or 1)
    weapons = ", ".join(f"{number(n, 2)} {kind} at {PENETRATION[kind]}" for kind, n in bearing.items())
    penetration = RatedFactor(
        "Penetration", _nearest(mean), [f"the mean of {weapons} is {number(mean, 2)}" if bearing else "unarmed"]
    )

    defense, why = (
        (12, "a buffered planetoid")
        if design.configuration == 9
        else (8, "armored")
        if ship.armor
        else (4, "unarmored")
    )
    return RatedUnit((attack, penetration, RatedFactor("Defense", defense, [why])))


class AbstractUnit(NamedTuple):
    name: str
    kind: str
    attack: int
    defense: int


def typed_unit(text: str) -> AbstractUnit | None:
    """The unit that is typed as in `squadron 6-1-7`, or None. The middle number may be left out."""
    found = re.fullmatch(r"([a-z -]+?)[ :=]*(\d{1,4})(?:-\d{1,4})?-(\d{1,4})", text.strip().casefold())
    if found and (kind := found[1].replace(" ", "-")) in KINDS:
        return AbstractUnit(text.strip(), kind, int(found[2]), int(found[3]))
    return None


class AbstractAttack(NamedTuple):
    attacker: AbstractUnit
    defender: AbstractUnit
    encounter: str

    @property
    def modifiers(self) -> dict[str, int]:
        return {
            f"attack {self.attacker.attack} less defense {self.defender.defense}": self.attacker.attack
            - self.defender.defense,
            f"by {self.attacker.kind}": KINDS[self.attacker.kind][0],
            f"on {self.defender.kind}": KINDS[self.defender.kind][1],
            self.encounter: ENCOUNTERS[self.encounter],
        }

    @property
    def dm(self) -> int:
        return sum(self.modifiers.values())

    @property
    def chances(self) -> dict[int, Fraction]:
        """The chance of each percentage inflicted."""
        faces = Counter(
            max((d for least, d in DAMAGE.items() if die + self.dm >= least), default=0) for die in range(1, 7)
        )
        return {damage: Fraction(ways, 6) for damage, ways in faces.items()}

    @property
    def mean(self) -> Fraction:
        return sum((damage * chance for damage, chance in self.chances.items()), Fraction(0))

    @property
    def reaction(self) -> "AbstractAttack":
        names = list(ENCOUNTERS)
        return AbstractAttack(self.defender, self.attacker, names[-1 - names.index(self.encounter)])

    def as_json(self) -> dict[str, Any]:
        chances = [{"percent": damage, "chance": str(chance)} for damage, chance in self.chances.items()]
        return {"by": self.attacker.name, "dm": self.dm, "damage": chances, "mean_percent": plain(self.mean)}
