"""A hull's damage as the Damage sheet shows it, and the way from that to the rules' own numbers and back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor
from typing import NamedTuple

from tcs.damage import ability, slots
from tcs.damage.hull_state import BILLION, NEVER_RUNS_OUT, Build, ComponentBuilt, GroupBuilt, HullState, Readiness
from tcs.fleet.batteries import Batteries
from tcs.fleet.design import DRIVES, Computer, System
from tcs.fleet.parts import Component, jump_fuel, screen_ep
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.ship_tables import DIGITS, digit
from tcs.fleet.usp import crew_digit
from tcs.fleet.weapon_tables import TURRETS, Weapon
from tcs.support.figures import Amount, counted, number

DESTROYED = -1  # the rating of a drive that was hit again at 0
ARMOR, SPINAL = "Armor", "Spinal mount"
# What a hull has a rating of, in the order of the Damage sheet.
RATED = (
    System.MANEUVER,
    System.JUMP,
    System.POWER,
    ARMOR,
    System.COMPUTER,
    SPINAL,
    System.DAMPER,
    System.SCREEN,
    System.GLOBE,
)
HULK = "hulk"
STATUSES = ("abandoned", "vaporized", "no life support", HULK)

# A class's name and the hull's number, from 1.
HullId = tuple[str, int]

TURRETS_STEP_DOWN_UNDER_TONS = 500  # 1982 rule 5
TONS_FOR_A_SECTION = 1_000  # of the crew, by the errata


@dataclass(frozen=True, eq=False)
class Damage:
    """Whatever is left out is undamaged."""

    status: str | None = None
    now: Mapping[str, Amount] = field(default_factory=dict)  # by the names in RATED
    spares: Mapping[int, Amount] = field(default_factory=dict)  # by their place in Ship.spares
    fuel_lost_percent: Amount = 0
    crew_lost: int = 0
    bridges_lost: int = 0
    batteries_lost: Mapping[Weapon, int] = field(default_factory=dict)
    tanks_lost: bool = False
    hangars_lost: bool = False
    # The state of play, which costs nothing.
    factors: Mapping[Weapon, int] = field(default_factory=dict)
    fire_control_out: bool = False
    crew_hits: int | None = None  # None: as the head count shows
    silenced: bool | None = None  # None: as the crew hits show
    weapon_hits: int = 0
    missile_turns_used: int = 0
    # What only a hit log knows.
    played: HullState | None = None
    position: int | None = None  # the Damage sheet says only whether it is in the safe area
    missiles_ran_out_on: int | None = None  # that turn


UNDAMAGED = Damage()
FleetDamage = Mapping[HullId, Damage]


def installed(ship: Ship, rated: str) -> Amount:
    if rated == ARMOR:
        return ship.armor
    if rated == SPINAL:
        return ship.design.spinal_mount.factor if ship.design.spinal_mount else 0
    return ship.rating(System(rated))


def rating_now(ship: Ship, damage: Damage, rated: str) -> Amount:
    """Of the main unit."""
    return damage.now[rated] if rated in damage.now else installed(ship, rated)


def components_now(ship: Ship, damage: Damage) -> Iterator[tuple[Component, Amount]]:
    """Every rated unit, spares too, with its rating now."""
    for system, component in ship.main.items():
        if system is not System.BRIDGE:
            yield component, damage.now.get(system, component.rating)
    for place, component in enumerate(ship.spares):
        yield component, damage.spares.get(place, component.rating)


def batteries_fitted(ship: Ship, weapon: Weapon) -> int:
    """Turret and bay batteries. A spinal mount is not counted."""
    return sum(group.count for group in ship.batteries if group.weapon is weapon and group.housing != "spinal")


def rating_text(rated: str, value: Amount) -> str:
    if value < 0:
        return "destroyed"
    return digit(int(value)) if rated == SPINAL else number(value, 8)


def impossibilities(ship: Ship, damage: Damage) -> Iterator[tuple[str, str, str]]:
    """The label, fault and cure of each entry that the class could not have suffered."""
    for rated, now in damage.now.items():
        yield from _impossible_rating(rated, rated, rated.lower(), installed(ship, rated), now)
    for place, now in damage.spares.items():
        component = ship.spares[place]
        yield from _impossible_rating(
            "Spares", component.system, f"spare {component.system.lower()}", component.rating, now
        )
    for weapon, factor in damage.factors.items():
        fitted = ship.battery(weapon)
        yield from _impossible_rating(
            f"{weapon} factor", "", f"{weapon.lower()} battery", fitted.factor if fitted else 0, factor
        )
    for weapon, lost in damage.batteries_lost.items():
        label, spinal = f"{weapon} batteries lost", ship.design.spinal_mount
        if lost and spinal and spinal.weapon is weapon and not batteries_fitted(ship, weapon):
            yield (
                label,
                "A spinal mount is not counted among the batteries lost.",
                "Enter its letter now under Spinal mount.",
            )
        else:
            yield from _too_many(label, lost, batteries_fitted(ship, weapon), f"{weapon.lower()} batteries")
    yield from _too_many("Crew lost", damage.crew_lost, ship.crew.aboard, "crew (troops are not crew)")
    yield from _too_many("Bridges lost", damage.bridges_lost, ship.bridges, "bridges")
    if not 0 <= damage.fuel_lost_percent <= 100:
        yield "Fuel lost %", f"{number(damage.fuel_lost_percent)}% of its fuel cannot be lost.", "Enter 0 to 100."
    for label, lost_any, has, what in (
        ("Fuel lost %", damage.fuel_lost_percent, ship.fuel, "fuel"),
        ("Tanks lost", damage.tanks_lost, ship.design.drop_tanks, "drop tanks"),
        ("Hangars lost", damage.hangars_lost, ship.craft, "hangars"),
    ):
        if lost_any and not has:
            yield label, f"The class has no {what}.", "Clear the cell."


def _impossible_rating(
    label: str, rated: str, name: str, fitted: Amount, now: Amount
) -> Iterator[tuple[str, str, str]]:
    if not fitted:
        if now:
            yield label, f"The class has no {name}.", "Clear the cell."
    elif now > fitted:
        was, is_now = rating_text(rated, fitted), rating_text(rated, now)
        yield label, f"Its {name} was built at {was} and cannot be {is_now} now.", f"Enter what is left: {was} or less."
    elif now < 0 and (now != -1 or rated not in DRIVES):
        yield label, f"Its {name} cannot be {number(now)}.", "Enter 0 for one that is knocked out."
    elif now.denominator != 1 and rated != System.POWER:
        yield label, f"Its {name} cannot be {number(now)}.", "Enter a whole number."


def _too_many(label: str, lost: int, aboard: int, what: str) -> Iterator[tuple[str, str, str]]:
    if lost > aboard:
        fix = f"Enter {aboard:,} or fewer." if aboard else "Clear the cell."
        yield label, f"{counted(lost, 'is', 'are')} entered as lost, and the class has {aboard or 'no'} {what}.", fix


@dataclass(frozen=True, eq=False)
class Model:
    """A class's Build, with the ship that it came from.

    A state counts whole hits, so a hull whose Damage sheet gives another fraction of power or fuel has its own Model.
    """

    ship: Ship
    build: Build
    groups: tuple[Batteries, ...]  # in the Build's order
    components: tuple[Component, ...]
    lacks: tuple[Amount, ...]  # how far each component is below its whole level
    percent_spilt: Amount

    def undamaged(self) -> HullState:
        """The state of a hull as it was built."""
        build = self.build
        return HullState(
            armor=build.armor,
            batteries=[group.count for group in build.groups],
            factors=[group.factor for group in build.groups],
            levels=[component.level for component in build.components],
            asleep=build.watch,
            spread=[0] * slots.COUNT,
        )

    def readiness(self, state: HullState, *, as_if_powered: bool = False) -> Readiness:
        """What a hull in this state can do. `as_if_powered` overlooks any lack of energy."""
        ready = Readiness()
        ability.assess(self.build, state, 10**40 if as_if_powered else ability.energy_made(self.build, state), 0, ready)
        return ready

    def damage(self, state: HullState, position: int | None = None) -> Damage:
        """A state as the Damage sheet shows it."""
        now: dict[str, Amount] = {ARMOR: state.armor} if state.armor != self.build.armor else {}
        spares, mains = {}, len(self.components) - len(self.ship.spares)
        for place, (component, level) in enumerate(zip(self.components, state.levels, strict=True)):
            rating = level - self.lacks[place] if level > 0 else level
            if rating != component.rating and component.spare:
                spares[place - mains] = rating
            elif rating != component.rating:
                now[component.system] = rating
        lost: dict[Weapon, int] = {}
        factors = {}
        for group, left, factor in zip(self.groups, state.batteries, state.factors, strict=True):
            if left < group.count:
                lost[group.weapon] = lost.get(group.weapon, 0) + group.count - left
            if factor < group.factor and group.housing == "spinal":
                now[SPINAL] = factor
            elif factor < group.factor:
                factors[group.weapon] = factor
        fuel = self.percent_spilt + state.fuel_hits
        if state.least_fuel_hits:
            fuel += Fraction(100 * state.least_fuel_hits * ability.LEAST_FUEL_LOST, BILLION) / self.ship.fuel
        is_crew_hurt = bool(state.crew_hits or state.crew_lost)
        return Damage(
            status=STATUSES[state.lost - 1] if state.lost else None,
            now=now,
            spares=spares,
            fuel_lost_percent=min(100, fuel),
            crew_lost=state.crew_lost,
            bridges_lost=state.bridges_lost,
            batteries_lost=lost,
            tanks_lost=state.tanks_lost,
            hangars_lost=state.hangars_lost,
            factors=factors,
            fire_control_out=state.fire_control_out,
            crew_hits=state.crew_hits if is_crew_hurt else None,
            silenced=state.crew_hits >= ability.hits_to_silence(self.build) if is_crew_hurt else None,
            weapon_hits=state.weapon_hits,
            missile_turns_used=state.missile_turns_used,
            played=copied(state),
            position=position,
        )


def copied(state: HullState) -> HullState:
    """A state that can be changed without changing this one."""
    lists = {name: list(getattr(state, name)) for name in ("batteries", "factors", "levels", "spread")}
    return replace(state, **lists)  # type: ignore[arg-type]


def slot_of(group: Batteries) -> int:
    """The slot that a group of batteries is hit in."""
    return slots.SPINAL if group.housing == "spinal" else slots.NAMES.index(group.weapon)


def _fine(amount: Amount) -> int:
    return floor(amount * BILLION)


def _group_built(ship: Ship, group: Batteries) -> GroupBuilt:
    ep = Fraction(sum(part.ep for part in ship.parts if part.label == group.label), group.count)
    return GroupBuilt(
        slot=slot_of(group),
        weapon=slots.NAMES.index(group.weapon),
        count=group.count,
        bearing=group.bearing,
        factor=group.factor,
        is_major=group.housing in ("bay", "spinal"),
        is_pulse=group.kind == "pulse",
        ep_each=_fine(TURRETS[group.kind, "turret"].ep if group.housing == "mixed" else ep),
    )


class _RulesOfABuild(NamedTuple):
    magazines: bool
    crew_sections: bool
    hulks_fire: bool


@lru_cache(maxsize=2_048)
def _model(ship: Ship, rules: _RulesOfABuild, lacks: tuple[Amount, ...], percent_spilt: Amount) -> Model:
    """Energy made is rounded up and energy used down, so that a design that just fits still does."""
    groups = tuple(sorted(ship.batteries, key=slot_of))
    components = tuple(component for component, _ in components_now(ship, UNDAMAGED))
    built = [
        ComponentBuilt(
            slot=slots.NAMES.index(component.system),
            level=floor(component.rating + lack),
            lack=ceil(lack * BILLION),
            ep_lack=_fine(lack * ship.tons / 100),
            is_fib=isinstance(component.choice, Computer) and component.choice.kind == "fib",
        )
        for component, lack in zip(components, lacks, strict=True)
    ]
    build = Build(
        size=DIGITS.index(ship.size.code),
        configuration=ship.design.configuration,
        armor=ship.armor,
        agility=ship.agility,
        power=_fine(ship.power),
        bridges=ship.bridges,
        computer_penalty=ship.computer_penalty,
        crew=ship.crew.aboard,
        crew_sections=ceil(ship.tons / TONS_FOR_A_SECTION) if rules.crew_sections and ship.crew.aboard else 0,
        engineers=ship.crew.engineers,
        watch=ship.crew.low_berths_needed,
        missile_turns=ship.missiles.turns if ship.missiles and rules.magazines else NEVER_RUNS_OUT,
        has_hangars=bool(ship.craft),
        fires_as_a_hulk=rules.hulks_fire,
        turrets_step_down=ship.tons < TURRETS_STEP_DOWN_UNDER_TONS,
        ep_of_a_power_factor=ceil(ship.tons * BILLION / 100),
        ep_of_a_screen_factor=_fine(screen_ep(ship.tons, System.SCREEN, 1)),
        fuel=_fine(ship.fuel),
        fuel_spilt=_fine(Fraction(ship.fuel * percent_spilt, 100)),
        drop_tanks=_fine(ship.design.drop_tanks),
        fuel_for_jump_1=_fine(jump_fuel(ship.tons, 1)),
        group_count=len(groups),
        groups=[_group_built(ship, group) for group in groups],
        component_count=len(built),
        components=built,
    )
    return Model(ship, build, groups, components, lacks, percent_spilt)


def model_of(ship: Ship, scenario: Scenario, damage: Damage = UNDAMAGED) -> Model:
    """The Model for a hull of this class with this damage."""
    ratings = (now if now > 0 else component.rating for component, now in components_now(ship, damage))
    lacks = tuple(0 if rating.denominator == 1 else ceil(rating) - rating for rating in ratings)
    assert ship.design.errata == scenario.design.errata, "The ship was worked out for another scenario"
    rules = _RulesOfABuild(scenario.design.magazines, scenario.combat.crew_sections, scenario.combat.hulks_fire)
    return _model(ship, rules, lacks, damage.fuel_lost_percent % 1)


def crew_hits_by_heads(build: Build, dead: int) -> int:
    """The crew hits that so many dead show: whole sections, or else the digits that the crew's code has lost."""
    if not build.crew_sections:
        return crew_digit(build.crew) - crew_digit(build.crew - dead)
    return min(build.crew_sections, ((dead + 1) * build.crew_sections - 1) // build.crew) if dead else 0


def state_of(model: Model, damage: Damage) -> HullState:
    """The state that a Damage sheet describes. What the sheet cannot say comes from the hit log, if there is one."""
    ship, state = model.ship, copied(damage.played) if damage.played else model.undamaged()
    state.lost = STATUSES.index(damage.status) + 1 if damage.status else 0
    state.armor = int(damage.now.get(ARMOR, ship.armor))
    state.levels = [ceil(now) for _, now in components_now(ship, damage)]
    to_place = dict(damage.batteries_lost)
    for place, group in enumerate(model.groups):
        if group.housing == "spinal":
            state.factors[place] = int(damage.now.get(SPINAL, group.factor))
            continue
        lost = min(group.count, to_place.get(group.weapon, 0))
        to_place[group.weapon] = to_place.get(group.weapon, 0) - lost
        state.batteries[place] = group.count - lost
        is_last = state.batteries[place] == 1
        state.factors[place] = damage.factors.get(group.weapon, group.factor) if is_last else group.factor
    state.fuel_hits, state.least_fuel_hits = floor(damage.fuel_lost_percent), 0
    state.crew_lost = damage.crew_lost
    by_heads, to_silence = crew_hits_by_heads(model.build, damage.crew_lost), ability.hits_to_silence(model.build)
    state.crew_hits = by_heads if damage.crew_hits is None else damage.crew_hits
    if damage.silenced is not None:
        state.crew_hits = max(state.crew_hits, to_silence) if damage.silenced else min(state.crew_hits, to_silence - 1)
    if model.build.crew_sections:
        state.crew_hits = min(state.crew_hits, model.build.crew_sections)
    elif by_heads and not state.crew_hits:  # only a woken watch can have made good the dead
        state.asleep = 0
    state.bridges_lost, state.weapon_hits = damage.bridges_lost, damage.weapon_hits
    state.missile_turns_used, state.fire_control_out = damage.missile_turns_used, damage.fire_control_out
    state.hangars_lost, state.tanks_lost = damage.hangars_lost, damage.tanks_lost
    return state
