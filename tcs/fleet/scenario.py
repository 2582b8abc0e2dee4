"""A scenario: the limits and rule switches of one tournament, and the presets."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple

from tcs.support.figures import listed, mcr

MOST_TURNS = 1_000  # of any battle, hit log or set of orders
NO_LIMIT = "no limit"  # how a cap of None is written
# What a scenario can ban. `tcs.fleet.ban_rules` says what each means.
BANS = (
    *("drop tanks", "planetoids", "buffered planetoids", "carried craft", "riders", "small craft", "spares"),
    *("spinal mounts", "spinal meson", "spinal particle", "bays", "missiles", "lasers", "energy weapons"),
    *("particle accelerators", "meson guns", "sandcasters", "repulsors"),
    *("nuclear dampers", "meson screens", "black globes", "frozen watches"),
)


def _setting(
    default: Any, meaning: str, *, choices: tuple[str, ...] = (), within: tuple[int, int | None] = (0, None)
) -> Any:
    return field(default=default, metadata={"meaning": meaning, "choices": choices, "within": within})


@dataclass(frozen=True)
class DesignRules:
    magazines: bool = _setting(True, "Rule 1: missiles run out, and magazines hold more")
    min_missile_turns: int = _setting(0, "The fewest turns of missile fire that a class may have; 0 is no floor")
    whole_turret_batteries: bool = _setting(True, "Rule 6B: turrets must divide evenly into batteries")
    mixed_turrets: bool = _setting(False, "Allow mixed turrets, which rule 6B forbids")
    fractional_power: bool = _setting(True, "Rule 13: a power plant's number may be fractional")
    tugs: bool = _setting(True, "Rule 14: tugs must be able to tow all the fleet's drop tanks")
    tug_g: int = _setting(1, "The acceleration that a loaded tug must keep", within=(1, 6))
    tow: str = _setting(
        "proportional",
        "How much a tug tows: in proportion to its G, or by the drive tables",
        choices=("proportional", "drive-table"),
    )
    jump_dropping_tanks: bool = _setting(
        True, "Closing note 2: a ship may drop its tanks to make the jump, if it makes jump-1 with them"
    )
    tanks_count_for_jump: bool = _setting(True, "Drop tanks count towards the scenario's jump; the errata say not")
    errata: bool = _setting(
        False, "Errata: beam lasers from TL 9, medics, a cabin at MCr0.1, and a day's fuel for a small craft"
    )
    lettered_drives: bool = _setting(False, "Allow Book 2's lettered drives")
    planetoid_small_craft: bool = _setting(False, "Allow planetoid hulls under 100 t")
    single_stateroom: bool = _setting(False, "Against the errata: a ship of up to 1,000 t needs one unshared stateroom")
    banned: tuple[str, ...] = _setting((), "What no class may have or be", choices=BANS)
    min_tons: int | None = _setting(None, "The smallest hull, in tons")
    max_tons: int | None = _setting(None, "The largest hull, in tons", within=(1, None))
    max_armor: int | None = _setting(None, "The highest armor factor, with a planetoid's own")


@dataclass(frozen=True)
class ScoringRules:
    ship_value: str = _setting(
        "paid", "A hull is worth its share of what its class cost, or its list price", choices=("paid", "list")
    )
    cap_at_ship_value: bool = _setting(True, "A functional hull never loses more than its value")
    berths_save: bool = _setting(True, "A hull that cannot jump is saved by a berth on one that can")
    jump_needs_controls: bool = _setting(False, "A hull with no working computer, or no bridge, cannot jump")
    jump_needs_fuel: bool = _setting(False, "A hull needs a tenth of its tonnage in fuel to jump")


@dataclass(frozen=True)
class CombatRules:
    spinal_hit_schedule: bool = _setting(True, "Rule 2: the spinal mount takes the 11th, 31st, 51st... weapon hit")
    spinal_takes_spare_hits: bool = _setting(
        False, "Rule 2 read otherwise: a spinal mount that is the last weapon takes every weapon hit"
    )
    rethrows: bool = _setting(True, "Rule 4: a natural 12 to hit or penetrate, or 2 for damage, may be thrown again")
    twelve_hits_fighters: bool = _setting(False, "Rule 4 as its author had it: a natural 12 hits any small craft")
    turrets_destroyed: bool = _setting(True, "Rule 5: a hit destroys a lone turret battery, except under 500 t")
    no_repairs: bool = _setting(True, "Rule 7: no repairs in battle")
    armor_on_natural_2: bool = _setting(True, "Rule 9: a major weapon's natural 2 for damage takes 1 off the armor")
    emergency_agility_penalty: bool = _setting(True, "Rule 10: a ship using emergency agility fires at -2")
    emergency_agility_screens: bool = _setting(True, "Screens still work under emergency agility; the errata say not")
    emergency_agility_missiles: bool = _setting(True, "Missiles still fire under emergency agility; the errata say not")
    crew_sections: bool = _setting(False, "Errata: a crew has a section for each 1,000 t, and fights on with half")
    hulks_fire: bool = _setting(True, "A hull with no fuel or power still fires missiles and sand; the errata say not")
    fuel_by_percent: bool = _setting(True, "Rule 12: each fuel hit is 1% of internal tankage, with no 10 t minimum")
    fuel_result_is_one_hit: bool = _setting(False, "Rule 12 read otherwise: Fuel-2 and Fuel-3 are one hit each")
    strafing: bool = _setting(True, "Rule 15: the safe area, strafing and abandoning ship")
    initiative_dice: int = _setting(2, "The dice that each side throws for initiative", within=(1, 2))
    cripples_slow_the_fleet: bool = _setting(False, "A hull that cannot maneuver makes its fleet's agility 0")
    nuclear_radiation_plus_6: bool = _setting(True, "A nuclear missile's radiation throw takes +6 as well as armor")
    energy_defence_plus_2: bool = _setting(False, "Against the errata: a missile has +2 to get through energy weapons")
    small_craft_initiative: bool = _setting(False, "Against the errata: small craft count towards the longer line")


@dataclass(frozen=True)
class Scenario:
    """The defaults are the 1982 preset. Two scenarios are equal when their rules are."""

    name: str = field(default="1982", compare=False)
    extends: str = field(default="1982", compare=False)
    chosen_by: str = field(default="the default", compare=False)
    unsourced: tuple[str, ...] = field(default=("pilots", "jump", "maneuver", "refuelling"), compare=False)

    budget_mcr: Fraction = _setting(Fraction(1_000_000), "The budget in MCr, with the fee and class discounts")
    tech_level: int = _setting(13, "The highest tech level", within=(7, 15))
    pilots: int = _setting(200, "The pilot allowance")
    jump: int = _setting(3, "The jump that the whole fleet must be able to make", within=(0, 6))
    maneuver: int = _setting(1, "The acceleration that every vessel must have", within=(0, 6))
    refuelling: str = _setting(
        "gas giant",
        "Where a tenth of the fleet's tankage must be able to refuel",
        choices=("gas giant", "ocean", "none"),
    )
    turn_limit: int = _setting(30, "Turns in a game; 0 is no limit")
    turn_minutes: int = _setting(30, "Rule 3: minutes for a turn, half for each player; 0 is no limit")
    max_hulls: int | None = _setting(None, "The most hulls in a fleet, small craft included", within=(1, None))
    house_rules: str = _setting("", "Your own rules in words. tcs prints them, and never acts on them")
    design: DesignRules = field(default_factory=DesignRules)
    scoring: ScoringRules = field(default_factory=ScoringRules)
    combat: CombatRules = field(default_factory=CombatRules)

    def value(self, key: str) -> Any:
        return attrgetter(key)(self)

    def changed(self, values: Mapping[str, Any]) -> "Scenario":
        """The scenario with these keys, such as `design.tugs`, set."""
        scenario = replace(self, unsourced=tuple(key for key in self.unsourced if key not in values))
        for key, value in values.items():
            table, _, name = key.rpartition(".")
            change = {table: replace(scenario.value(table), **{name: value})} if table else {name: value}
            scenario = replace(scenario, **change)
        return scenario

    @property
    def fingerprint(self) -> str:
        """A short code for the rules, whatever they are called.

        It covers only what differs from a default, so that a key which a later tcs adds will change no code.
        """
        values = {key: str(self.value(key)) for key, setting in SETTINGS.items() if self.value(key) != setting.default}
        code = hashlib.sha256(json.dumps(values, sort_keys=True).encode("ascii")).hexdigest().upper()
        return f"{code[:4]}-{code[4:8]}"

    @property
    def title(self) -> str:
        """The name as it is printed. Anyone can give any rules a name, so the fingerprint goes with it."""
        return f"{self.name} [{self.fingerprint}]"

    @property
    def json_keys(self) -> dict[str, str]:
        """How a command's JSON says which scenario it was under."""
        return {"scenario": self.name, "scenario_fingerprint": self.fingerprint}

    def starts_safe(self, role: str) -> bool:
        """Whether a class with this Role starts in the safe area."""
        return role == "tug" and self.combat.strafing

    @property
    def limits(self) -> str:
        refuelling = "no refuelling rule" if self.refuelling == "none" else f"{self.refuelling} refuelling"
        turns = f"{self.turn_limit} turns" if self.turn_limit else "no turn limit"
        return (
            f"{mcr(self.budget_mcr, 6)}, TL {self.tech_level}, {self.pilots:,} pilots, jump-{self.jump}, "
            f"{self.maneuver} G, {refuelling}, {turns}"
        ) + "".join(f", {words}" for words in self.restrictions)

    @property
    def restrictions(self) -> list[str]:
        """Its caps and bans, in a few words each."""
        caps = {
            "at most {:,} hulls": self.max_hulls,
            "no hull under {:,} t": self.design.min_tons,
            "no hull over {:,} t": self.design.max_tons,
            "no armor over {:,}": self.design.max_armor,
        }
        capped = (words.format(cap) for words, cap in caps.items() if cap is not None)
        return [*capped, *(f"no {ban}" for ban in self.design.banned)]

    @property
    def caveat(self) -> str | None:
        if not self.unsourced:
            return None
        return (
            f"No source gives the 1982 {'value' if len(self.unsourced) == 1 else 'values'} of "
            f"{listed(self.unsourced)}; "
            "1981's are used until the organiser sets them."
        )


class Setting(NamedTuple):
    key: str
    default: Any
    meaning: str
    choices: tuple[str, ...]
    within: tuple[int, int | None]

    @property
    def is_a_number(self) -> bool:
        return not isinstance(self.default, bool | str | tuple)


def _settings(table: Any, prefix: str = "") -> Iterator[Setting]:
    for item in fields(table):
        value = getattr(table, item.name)
        if is_dataclass(value):
            yield from _settings(value, f"{item.name}.")
        elif item.metadata:
            yield Setting(prefix + item.name, value, **item.metadata)


SETTINGS = {setting.key: setting for setting in _settings(Scenario())}


def _preset(name: str, values: Mapping[str, Any]) -> Scenario:
    return replace(Scenario().changed(values), name=name, extends=name)


_1981 = {
    "tech_level": 12,
    "pilots": 200,
    "jump": 3,
    "maneuver": 1,
    "refuelling": "gas giant",
    "turn_limit": 0,
    "turn_minutes": 0,
    "design.magazines": False,
    "design.whole_turret_batteries": False,
    "design.mixed_turrets": True,
    "design.fractional_power": False,
    "design.tugs": False,
    "design.tow": "drive-table",
    "design.jump_dropping_tanks": False,
    "design.lettered_drives": True,
    "design.planetoid_small_craft": True,
    "combat.spinal_hit_schedule": False,
    "combat.rethrows": False,
    "combat.turrets_destroyed": False,
    "combat.no_repairs": False,
    "combat.armor_on_natural_2": False,
    "combat.emergency_agility_penalty": False,
    "combat.fuel_by_percent": False,
    "combat.strafing": False,
}
_ERRATA = {
    "design.errata": True,
    "design.tanks_count_for_jump": False,
    "combat.crew_sections": True,
    "combat.hulks_fire": False,
    "combat.emergency_agility_missiles": False,
    "combat.emergency_agility_screens": False,
    "combat.initiative_dice": 1,
}
PRESETS = {
    "1982": Scenario(),
    "1981": _preset("1981", _1981),
    "dundracon": _preset("dundracon", {"turn_limit": 40, "scoring.jump_needs_controls": True}),
    "billion": _preset("billion", {"budget_mcr": Fraction(1_000), "pilots": 20}),
    "errata": _preset("errata", _1981 | _ERRATA),
}
DEFAULT = PRESETS["1982"]


class DraftRule(NamedTuple):
    """One of the 1982 draft's numbered rules, and the switch that is on under it and off in 1981."""

    number: int
    name: str
    key: str

    def __str__(self) -> str:
        return f"Rule {self.number}, {self.name}"


DRAFT_RULES = (
    DraftRule(1, "missiles run out", "design.magazines"),
    DraftRule(2, "spinal mounts take one hit in twenty", "combat.spinal_hit_schedule"),
    DraftRule(4, "a natural 12 or 2 is thrown again", "combat.rethrows"),
    DraftRule(5, "a hit destroys a lone turret battery", "combat.turrets_destroyed"),
    DraftRule(6, "batteries are whole turrets", "design.whole_turret_batteries"),
    DraftRule(7, "no repairs", "combat.no_repairs"),
    DraftRule(9, "a natural 2 wears armor down", "combat.armor_on_natural_2"),
    DraftRule(10, "emergency agility fires at -2", "combat.emergency_agility_penalty"),
    DraftRule(12, "a fuel hit is 1% of the tanks", "combat.fuel_by_percent"),
    DraftRule(13, "fractional power plants", "design.fractional_power"),
    DraftRule(14, "tugs tow the drop tanks", "design.tugs"),
    DraftRule(15, "the safe area, strafing and abandoning ship", "combat.strafing"),
)
