"""Every battery of each fleet against every class of the other."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

from tcs.combat import attack, dice, positions
from tcs.combat.attack import Effect, Gun, Target, Throw
from tcs.combat.dice import DamageThrow
from tcs.combat.positions import BATTLE_LINE, ENEMY_REAR, RESERVE
from tcs.combat.tables import RANGES, size_dm
from tcs.figures import counted, fixed, listed, number
from tcs.legality.verdict import JSON_FORMAT
from tcs.problems import did_you_mean, refuse
from tcs.rules.scenario import Scenario
from tcs.ships.design import System
from tcs.ships.digits import DIGITS
from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.ships.weapon_tables import Weapon

SLIGHT = Fraction(1, 1_000)
CANNOT, HARDLY, CAN = "cannot", "hardly", "can"
EMERGENCY_DM = -2
MOST_PAIRS = 2_500


@dataclass(frozen=True)
class Situation:
    positions: tuple[int, int] = (BATTLE_LINE, BATTLE_LINE)
    concentrated: bool = False
    defended: bool = False  # one battery of each active defence opposes every hit
    emergency: Collection[str] = ()  # "a", "b" or a class's name


def chance_text(chance: Fraction) -> str:
    if chance and chance < SLIGHT:
        return f"1 in {number(1 / chance, 0)}"
    return f"{fixed(chance * 100, 1) if chance not in (0, 1) else chance * 100}%".replace("100.0%", ">99.9%")


class Shot(NamedTuple):
    """One battery's fire at one range."""

    hit: Throw
    chance: Fraction  # to hit and get through
    hurts: Fraction


@dataclass(frozen=True)
class Battery:
    gun: Gun
    bearing: int  # on one hull
    volley: int  # in the whole class
    defences: tuple[Throw, ...]
    effect: Effect
    shots: Mapping[str, Shot | None]  # by range; None where it may not fire

    def expected(self, shot: Shot) -> dict[str, Fraction]:
        """The mean number of each result from the whole class's volley."""
        hits = self.volley * shot.chance
        return {result: hits * mean for result, mean in self.effect.expected.items()} if hits else {}

    def volley_text(self, shot: Shot) -> str:
        """By kind of result, the commonest first."""
        if not shot.hurts:
            return "cannot hurt it"
        kinds: dict[str, Fraction] = {}
        for result, mean in self.expected(shot).items():
            kind = result.partition("-")[0].replace("Fuel tanks s", "S").replace(" lost", "")
            kinds[kind] = kinds.get(kind, 0) + mean
        ranked = sorted(kinds.items(), key=lambda item: -item[1])
        text = ", ".join(f"{kind} {fixed(mean, 1 if mean >= 1 else 2)}" for kind, mean in ranked if mean >= SLIGHT * 5)
        slight = f"a battery hurts it {chance_text(shot.hurts)}" * (shot.hurts < SLIGHT)
        return "; ".join(filter(None, (text, slight))) or "under 0.005 of any result"

    @property
    def by_range(self) -> list[tuple[str, Shot | None]]:
        return [("either", self.shots["long"])] if len(set(self.shots.values())) == 1 else list(self.shots.items())

    @property
    def defences_text(self) -> str:
        return ", ".join(f"{throw.against} {needed_text(throw)}" for throw in self.defences)

    @property
    def effect_text(self) -> str:
        effect = self.effect
        throws = ", ".join(map(str, effect.throws)) + f", each {effect.each} times" * (effect.each > 1)
        return throws + f"; {counted(effect.criticals, 'critical')}" * bool(effect.criticals)


def needed_text(throw: Throw) -> str:
    return f"{max(2, throw.needed)}+"


@dataclass(frozen=True)
class MatchUp:
    firer: Ship
    target: Ship
    presents: Target
    batteries: list[Battery]

    @property
    def about(self) -> str:
        """The figures behind the modifiers."""
        target = self.presents
        return (
            f"size {self.target.size.code} ({size_dm(target.size):+}), agility {target.agility}, "
            f"computer {self.firer.fighting_computer} against {target.computer}, armor {target.armor}"
        )

    def prospect(self, range_: str) -> str:
        """Whether the whole class's volley can do anything, with the better kind of missile."""
        best: dict[Gun, tuple[Fraction, int]] = {}
        for battery in self.batteries:
            if shot := battery.shots[range_]:
                key = battery.gun._replace(nuclear=False)
                best[key] = max(best.get(key, (Fraction(0), 0)), (shot.hurts, battery.volley))
        # The chance of any effect lies between mean - mean^2 / 2 and the mean itself.
        mean = sum(hurts * volley for hurts, volley in best.values())
        if mean < SLIGHT:
            return HARDLY if mean else CANNOT
        if mean >= SLIGHT * Fraction(1_001, 1_000):
            return CAN
        return HARDLY if 1 - prod((1 - hurts) ** volley for hurts, volley in best.values()) < SLIGHT else CAN

    @cached_property
    def warning(self) -> str:
        """Empty when the class can hurt the target at both ranges."""
        prospects, target = {range_: self.prospect(range_) for range_ in RANGES}, self.target.name
        words = {CANNOT: f"cannot hurt {target}", HARDLY: f"has under one chance in 1,000 of hurting {target}"}
        if len(same := set(prospects.values())) == 1:
            return f"{self.firer.name} {words[same.pop()]} at either range." if CAN not in same else ""
        said = [f"{words[prospect]} at {range_} range" for range_, prospect in prospects.items() if prospect != CAN]
        return f"{self.firer.name} {listed(said)}."


class Odds:
    """The ships are as built, without their drop tanks."""

    def __init__(
        self, fleets: Sequence[Fleet], scenario: Scenario, situation: Situation, only: Sequence[str] = ("", "")
    ) -> None:
        """`only` names the one class of each fleet that is wanted, or is blank for them all."""
        self._ships = [
            [ship for ship in fleet.ships if name in ("", ship.name)] for fleet, name in zip(fleets, only, strict=True)
        ]
        self.fleets, self.scenario, self.situation = fleets, scenario, situation
        if (pairs := len(self._ships[0]) * len(self._ships[1])) > MOST_PAIRS:
            message = f"The odds are limited to {MOST_PAIRS:,} pairs of classes, and these fleets make {pairs:,}."
            raise refuse(message, "Park some classes with a Count of 0.")
        if not all(0 <= position <= ENEMY_REAR for position in situation.positions):
            raise refuse("There is no such position.", "Give each side's, from 0 (safe area) to 7 (enemy rear).")
        if not scenario.combat.strafing and not {RESERVE, BATTLE_LINE}.issuperset(situation.positions):
            raise refuse(
                f"Scenario {scenario.name} has only the reserve and the battle line.", "Use positions 4 and 5."
            )
        if situation.concentrated and (ENEMY_REAR not in situation.positions or min(situation.positions) < RESERVE):
            raise refuse(
                "Only a strafer in the enemy's rear can concentrate its fire.",
                "Put one side in position 7, and the other in 4 to 7.",
            )
        self._dodging = [set[str](), set[str]()]
        for name in situation.emergency:
            self._declare_emergency(name)

    def _declare_emergency(self, name: str) -> None:
        wanted = name.strip().casefold()
        found = [
            (side, ship.name)
            for side, fleet in enumerate(self.fleets)
            for ship in fleet.ships
            if wanted == ("ab"[side] if wanted in ("a", "b") else ship.name.casefold())
        ]
        if not found:
            guess = did_you_mean(name, (ship.name for fleet in self.fleets for ship in fleet.ships))
            raise refuse(
                f'Neither fleet has a class called "{name}".', f"{guess}Name a class, or a or b for a whole fleet."
            )
        for side, class_name in found:
            self._dodging[side].add(class_name)

    def fire(self, side: int) -> positions.Fire:
        return positions.fire(self.situation.positions[side], self.situation.positions[1 - side])

    def _target(self, ship: Ship, *, dodging: bool) -> Target:
        screens = not dodging or self.scenario.combat.emergency_agility_screens
        defences = (
            (group.weapon, group.factor)
            for weapon in Weapon
            if self.situation.defended and (group := ship.battery(weapon)) and (weapon is Weapon.SAND or not dodging)
        )
        return Target(
            DIGITS.index(ship.size.code),
            ship.emergency_agility if dodging else ship.agility,
            ship.fighting_computer,
            ship.design.configuration,
            ship.armor,
            int(ship.rating(System.SCREEN)) * screens,
            int(ship.rating(System.DAMPER)) * screens,
            bool(ship.design.computer and ship.design.computer.kind == "fib"),
            tuple(defences),
        )

    def _batteries(self, side: int, ship: Ship, target: Target) -> Iterator[Battery]:
        rules, fire, dodging = self.scenario.combat, self.fire(side), ship.name in self._dodging[side]
        close = self.situation.concentrated
        others = {
            "position": fire.to_hit,
            "emergency agility": EMERGENCY_DM * (dodging and rules.emergency_agility_penalty),
        }
        for group in ship.batteries:
            if group.weapon not in fire.weapons or (dodging and group.weapon is not Weapon.MISSILE):
                continue
            for nuclear in (True, False) if group.weapon is Weapon.MISSILE else (False,):
                gun = Gun(group.kind, group.factor, group.housing in ("bay", "spinal"), nuclear)
                defences = tuple(attack.penetration_throws(gun, ship.fighting_computer, target, rules))
                effect, through = (
                    attack.effect(gun, target, rules, concentrated=close),
                    prod(t.chance for t in defences),
                )
                shots: dict[str, Shot | None] = {}
                for range_ in RANGES:
                    modifiers = others | {"concentrated": close * (1 + (range_ == "short"))}
                    hit = attack.hit_throw(gun, ship.fighting_computer, target, range_, rules, modifiers)
                    shots[range_] = hit and Shot(hit, hit.chance * through, hit.chance * through * effect.hurts)
                yield Battery(gun, group.bearing, group.bearing * ship.count, defences, effect, shots)

    @cached_property
    def sides(self) -> list[list[MatchUp]]:
        """For each fleet, its classes against each of the other's."""
        found = []
        for side, ships in enumerate(self._ships):
            enemies = self._ships[1 - side]
            targets = [self._target(ship, dodging=ship.name in self._dodging[1 - side]) for ship in enemies]
            found.append(
                [
                    MatchUp(ship, enemy, target, list(self._batteries(side, ship, target)))
                    for ship in ships
                    for enemy, target in zip(enemies, targets, strict=True)
                ]
            )
        return found

    @property
    def conditions(self) -> list[str]:
        situation, rules = self.situation, self.scenario.combat
        said = [
            f"{fleet.name} fires from position {place} ({positions.POSITIONS[place].lower()}): "
            f"{self.fire(side).meaning.lower()}."
            for side, (fleet, place) in enumerate(zip(self.fleets, situation.positions, strict=True))
            if situation.positions != Situation.positions
        ]
        said += [f"Concentrated fire: {positions.CONCENTRATED_FIRE}."] * situation.concentrated
        dodging = [name for names in self._dodging for name in sorted(names)]
        said += [f"Using emergency agility, and so firing only missiles: {listed(dodging)}."] * bool(dodging)
        said.append(
            "One battery of each active defence opposes every hit."
            if situation.defended
            else "No active defence is used."
        )
        said += [
            "Rule 4: a natural 12 that fails is thrown again at +6, and a natural 2 for damage that does nothing "
            "with 6 less armor."
        ] * rules.rethrows
        globes = any(ship.rating(System.GLOBE) for fleet in self.fleets for ship in fleet.ships)
        return said + ["Black globes are left out."] * globes

    def damage_throws(self) -> list[tuple[str, str]]:
        """Each damage throw that occurs, and the chance of each of its results."""
        throws = {t for side in self.sides for match in side for b in match.batteries for t in b.effect.throws}
        rows: dict[tuple[str, str], list[DamageThrow]] = {}
        for throw in sorted(throws, key=lambda t: (t.table, t.fib, t.dm, t.armor)):
            text = ", ".join(f"{result} {chance_text(chance)}" for result, chance in dice.distribution(throw).items())
            rows.setdefault((str(throw), text), []).append(throw)
        names = [name for name, _ in rows]
        return [
            (name + f" (armor {listed((t.armor for t in alike), 'or')})" * (names.count(name) > 1), text)
            for (name, text), alike in rows.items()
        ]

    def as_json(self) -> dict[str, Any]:
        fleets = [
            {"name": fleet.name, "position": position, "match_ups": [_match_json(match) for match in side]}
            for fleet, position, side in zip(self.fleets, self.situation.positions, self.sides, strict=True)
        ]
        return {"format": JSON_FORMAT, "scenario": self.scenario.name, "fleets": fleets}


def _throw_json(throw: Throw) -> dict[str, Any]:
    return {"against": throw.against, "needed": throw.needed, "chance": str(throw.chance), "working": throw.working}


def _battery_json(battery: Battery) -> dict[str, Any]:
    gun, effect = battery.gun, battery.effect
    damage = [
        {
            "table": throw.table,
            "dm": throw.dm,
            "throws": effect.each,
            "distribution": {result: str(chance) for result, chance in dice.distribution(throw).items()},
        }
        for throw in effect.throws
    ]
    shots = {
        range_: shot
        and {
            "hit": _throw_json(shot.hit),
            "chance": str(shot.chance),
            "chance_to_hurt": str(shot.hurts),
            "volley": {result: str(mean) for result, mean in battery.expected(shot).items()},
        }
        for range_, shot in battery.shots.items()
    }
    about = {"weapon": gun.kind, "factor": gun.factor, "nuclear": gun.nuclear, "bearing": battery.bearing}
    defences = list(map(_throw_json, battery.defences))
    return {**about, "defences": defences, "damage": damage, "automatic_criticals": effect.criticals, **shots}


def _match_json(match: MatchUp) -> dict[str, Any]:
    return {
        "class": match.firer.name,
        "target": match.target.name,
        "hurts": {range_: match.prospect(range_) for range_ in RANGES},
        "batteries": list(map(_battery_json, match.batteries)),
    }
