"""Every battery of each fleet against every group of like hulls of the other."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from math import prod
from typing import Any

from tcs.damage import ability, chances, combat_tables, positions, shot, slots
from tcs.damage.chances import Throw
from tcs.damage.combat_tables import RANGES, TABLE_NAMES
from tcs.damage.hull_damage import UNDAMAGED, Damage, FleetDamage, model_of, state_of
from tcs.damage.match_ups import ActiveDefence, Battery, LikeHulls, MatchUp, Shot, chance_text
from tcs.damage.positions import BATTLE_LINE, ENEMY_REAR, RESERVE
from tcs.damage.shot import DamageThrow, Gun
from tcs.fleet.design import System
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.verdict import JSON_FORMAT
from tcs.support.figures import listed, number_ranges
from tcs.support.problems import Remedy, did_you_mean, refuse

MOST_PAIRS = 2_500


@dataclass(frozen=True)
class Situation:
    positions: tuple[int, int] = (BATTLE_LINE, BATTLE_LINE)
    concentrated: bool = False
    defended: bool = False  # one battery of each active defence opposes every hit
    emergency: Collection[str] = ()  # "a", "b" or a class's name


def _refuse_if_impossible(situation: Situation, scenario: Scenario) -> None:
    if not all(0 <= position <= ENEMY_REAR for position in situation.positions):
        raise refuse("There is no such position.", "Give each side's, from 0 (safe area) to 7 (enemy rear).")
    if not scenario.combat.strafing and not {RESERVE, BATTLE_LINE}.issuperset(situation.positions):
        raise refuse(f"Scenario {scenario.name} has only the reserve and the battle line.", "Use positions 4 and 5.")
    if situation.concentrated and (ENEMY_REAR not in situation.positions or min(situation.positions) < RESERVE):
        raise refuse(
            "Only a strafer in the enemy's rear can concentrate its fire.",
            "Put one side in position 7, and the other in 4 to 7.",
        )


def _dodging(fleets: Sequence[Fleet], names: Collection[str]) -> list[set[str]]:
    """Each fleet's classes that use emergency agility."""
    dodging = [set[str](), set[str]()]
    for name in names:
        wanted = name.strip().casefold()
        found = [
            (side, ship.name)
            for side, fleet in enumerate(fleets)
            for ship in fleet.ships
            if wanted == ("ab"[side] if wanted in ("a", "b") else ship.name.casefold())
        ]
        if not found:
            guess = did_you_mean(name, (ship.name for fleet in fleets for ship in fleet.ships))
            fix = f"{guess}Name a class, or a or b for a whole fleet."
            raise refuse(f'Neither fleet has a class called "{name}".', fix)
        for side, class_name in found:
            dodging[side].add(class_name)
    return dodging


class Exchange:
    """Fire between two sides, in one situation."""

    def __init__(self, scenario: Scenario, situation: Situation) -> None:
        self.scenario, self.situation = scenario, situation

    def fire(self, side: int) -> positions.Fire:
        """What the fire matrix allows one side."""
        return positions.fire(self.situation.positions[side], self.situation.positions[1 - side])

    def _active_defences(self, gun: Gun, target: LikeHulls) -> Iterator[ActiveDefence]:
        ready, groups = target.ready, target.model.build.groups
        for slot in (slots.SAND, slots.REPULSOR, slots.LASER, slots.ENERGY):
            places = [place for place, group in enumerate(groups) if group.slot == slot and ready.batteries[place]]
            if places and combat_tables.opposes(slot, gun.weapon):
                need = shot.through_battery(gun, ready, slot, ready.factors[places[0]], self.scenario.combat)
                throw = chances.throw_through(slots.NAMES[slot].lower(), need, self.scenario.combat)
                yield ActiveDefence(throw, target.count * sum(ready.batteries[place] for place in places))

    def _battery(self, side: int, firer: LikeHulls, group: int, gun: Gun, target: LikeHulls) -> Battery:
        rules, is_close, is_defended = self.scenario.combat, self.situation.concentrated, self.situation.defended
        passive = tuple(chances.passive_throws(gun, target.ready, rules))
        active = tuple(self._active_defences(gun, target))
        through = prod(throw.chance for throw in (*passive, *(each.throw for each in active if is_defended)))
        effect = chances.effect(gun, target.ready, rules, is_close=is_close)
        shots: dict[str, Shot | None] = dict.fromkeys(RANGES)
        for range_, name in enumerate(RANGES):
            if combat_tables.reaches(gun.weapon, range_):
                need = shot.to_hit(gun, target.ready, range_, self.fire(side).to_hit, is_close, rules)
                hit = chances.hit_throw(need, target.ready, rules)
                shots[name] = Shot(hit, hit.chance * through, hit.chance * through * effect.hurts)
        kind, bearing = firer.model.groups[group].kind, firer.ready.batteries[group]
        return Battery(kind, gun, bearing, bearing * firer.count, passive, active, is_defended, effect, shots)

    def match_up(self, side: int, firer: LikeHulls, target: LikeHulls) -> MatchUp:
        """Each battery of one side's like hulls against some of the other's."""
        build, batteries = firer.model.build, []
        for group in map(firer.model.groups.index, firer.ship.batteries):
            weapon = build.groups[group].weapon
            if firer.ready.batteries[group] and self.fire(side).weapons & slots.bit(weapon):
                for is_nuclear in (True, False) if weapon == slots.MISSILE else (False,):
                    gun = shot.gun_of(build, firer.ready, group, is_nuclear)
                    batteries.append(self._battery(side, firer, group, gun, target))
        return MatchUp(firer, target, batteries)


class Odds(Exchange):
    """The odds between two fleets, without their drop tanks."""

    def __init__(
        self,
        fleets: Sequence[Fleet],
        scenario: Scenario,
        situation: Situation,
        only: Sequence[str] = ("", ""),
        damage: Sequence[FleetDamage] | None = None,
    ) -> None:
        """`only` names the one class of each fleet that is wanted, or is blank.

        With no `damage`, hulls are as built.
        """
        super().__init__(scenario, situation)
        self.fleets = fleets
        ships = [[s for s in fleet.ships if name in ("", s.name)] for fleet, name in zip(fleets, only, strict=True)]
        if (pairs := len(ships[0]) * len(ships[1])) > MOST_PAIRS:
            message = f"The odds are limited to {MOST_PAIRS:,} pairs of classes, and these fleets make {pairs:,}."
            raise refuse(message, "Park some classes with a Count of 0.")
        _refuse_if_impossible(situation, scenario)
        self._dodging = _dodging(fleets, situation.emergency)
        self._hulls = self._grouped(ships, damage)
        self._about_damage = "" if damage else "Hulls are as built, whatever damage they have."
        if damage and any(damage):
            self._about_damage = "Hulls are as they are now, with like hulls together."
        if (pairs := len(self._hulls[0]) * len(self._hulls[1])) > MOST_PAIRS:
            message = f"The odds are limited to {MOST_PAIRS:,} pairs of unlike hulls, and the damage makes {pairs:,}."
            raise refuse(message, "Ask for fewer.", remedy=Remedy.ASK_FOR_FEWER_ODDS)

    def _grouped(self, ships: Sequence[Sequence[Ship]], damage: Sequence[FleetDamage] | None) -> list[list[LikeHulls]]:
        return [
            [hulls for ship in ships[side] for hulls in self._like_hulls(side, ship, damage[side] if damage else None)]
            for side in (0, 1)
        ]

    def _like_hulls(self, side: int, ship: Ship, damage: FleetDamage | None) -> list[LikeHulls]:
        """A class's hulls that are still in the game, grouped by what they can do."""
        by_damage: dict[Damage, list[int]] = {}
        for number in range(1, ship.count + 1):
            by_damage.setdefault((damage or {}).get((ship.name, number), UNDAMAGED), []).append(number)
        groups: dict[str, LikeHulls] = {}
        for its_damage, numbers in by_damage.items():
            model = model_of(ship, self.scenario, its_damage)
            if ability.is_gone(state := state_of(model, its_damage)):
                continue
            ready = model.readiness(state, as_if_powered=damage is None)
            if ship.name in self._dodging[side]:
                ability.dodge(model.build, self.scenario.combat, ready)
            alike = groups.get(key := str(astuple(ready)))
            groups[key] = LikeHulls(model, [*alike.numbers, *numbers] if alike else numbers, ready)
        return list(groups.values())

    @cached_property
    def sides(self) -> list[list[MatchUp]]:
        """For each fleet, each group of its hulls against each of the other's."""
        return [
            [self.match_up(side, firer, target) for firer in self._hulls[side] for target in self._hulls[1 - side]]
            for side in (0, 1)
        ]

    @property
    def conditions(self) -> list[str]:
        """What the figures take for granted, a sentence for each."""
        situation, said = self.situation, [self._about_damage] if self._about_damage else []
        if situation.positions != Situation.positions:
            for side, (fleet, place) in enumerate(zip(self.fleets, situation.positions, strict=True)):
                position, allowed = positions.POSITIONS[place].lower(), self.fire(side).meaning.lower()
                said.append(f"{fleet.name} fires from position {place} ({position}): {allowed}.")
        if situation.concentrated:
            said.append(f"Concentrated fire: {positions.CONCENTRATED_FIRE}.")
        if dodging := [name for names in self._dodging for name in sorted(names)]:
            said.append(f"Using emergency agility, and so firing only missiles: {listed(dodging)}.")
        if situation.defended:
            said.append("One battery of each active defence opposes every hit.")
        else:
            said.append("No active defence is counted; the throw through each is in brackets.")
        if self.scenario.combat.rethrows:
            said.append(
                "Rule 4: a natural 12 that fails is thrown again at +6, and a natural 2 for damage that does nothing "
                "with 6 less armor."
            )
        if any(ship.rating(System.GLOBE) for fleet in self.fleets for ship in fleet.ships):
            said.append("Black globes are left out.")
        return said

    @property
    def every_damage_throw(self) -> set[DamageThrow]:
        return {t for side in self.sides for match in side for b in match.batteries for t in b.effect.throws}

    def damage_throws(self) -> list[tuple[str, str]]:
        """Each damage throw that occurs, and the chance of each of its results."""
        throws = self.every_damage_throw
        rows: dict[tuple[str, str], list[DamageThrow]] = {}
        for throw in sorted(throws, key=lambda t: (TABLE_NAMES[t.table], t.on_fib, t.armor + t.other, t.armor)):
            text = ", ".join(
                f"{result} {chance_text(chance)}" for result, chance in chances.distribution(throw).items()
            )
            rows.setdefault((str(throw), text), []).append(throw)
        names = [name for name, _ in rows]
        return [
            (f"{name} (armor {listed((t.armor for t in alike), 'or')})" if names.count(name) > 1 else name, text)
            for (name, text), alike in rows.items()
        ]

    def as_json(self) -> dict[str, Any]:
        fleets = [
            {"name": fleet.name, "position": position, "match_ups": [_match_json(match) for match in side]}
            for fleet, position, side in zip(self.fleets, self.situation.positions, self.sides, strict=True)
        ]
        return {"format": JSON_FORMAT, **self.scenario.json_keys, "fleets": fleets}


def _throw_json(throw: Throw) -> dict[str, Any]:
    return {"against": throw.against, "needed": throw.needed, "chance": str(throw.chance), "working": throw.working}


def _shot_json(battery: Battery, its_shot: Shot) -> dict[str, Any]:
    found = {
        "hit": _throw_json(its_shot.hit),
        "chance": str(its_shot.chance),
        "chance_to_hurt": str(its_shot.hurts),
        "volley": {str(result): str(mean) for result, mean in battery.expected(its_shot).items()},
    }
    if battery.is_defended:
        means = battery.expected_through_batteries(its_shot)
        found["volley_counting_batteries"] = {str(result): str(mean) for result, mean in means.items()}
    return found


def _battery_json(battery: Battery) -> dict[str, Any]:
    gun, effect = battery.gun, battery.effect
    damage = [
        {
            "table": TABLE_NAMES[throw.table],
            "dm": throw.armor + throw.other,
            "throws": effect.each,
            "distribution": {str(result): str(chance) for result, chance in chances.distribution(throw).items()},
        }
        for throw in effect.throws
    ]
    shots = {range_: its_shot and _shot_json(battery, its_shot) for range_, its_shot in battery.shots.items()}
    about = {"weapon": battery.kind, "factor": gun.factor, "nuclear": gun.is_nuclear, "bearing": battery.bearing}
    defences = list(map(_throw_json, battery.defences))
    return {**about, "defences": defences, "damage": damage, "automatic_criticals": effect.criticals, **shots}


def _match_json(match: MatchUp) -> dict[str, Any]:
    sides = {"hulls": match.firer, "target_hulls": match.target}
    return {
        "class": match.firer.ship.name,
        "target": match.target.ship.name,
        **{key: number_ranges(hulls.numbers) for key, hulls in sides.items() if not hulls.is_whole_class},
        "hurts": {range_: match.prospect(range_) for range_ in RANGES},
        "batteries": list(map(_battery_json, match.batteries)),
    }
