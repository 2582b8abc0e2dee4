"""From a ship and its Damage sheet to the numbers that the rules work on, and back."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from tcs.combat import ability, slots
from tcs.combat.damage import ARMOR, SPINAL, STATUSES, UNDAMAGED, Damage, components_now
from tcs.combat.state import BILLION, NEVER_RUNS_OUT, Build, ComponentBuilt, GroupBuilt, HullState, Readiness
from tcs.rules.scenario import Scenario
from tcs.ships.batteries import Batteries
from tcs.ships.design import Computer, System
from tcs.ships.digits import DIGITS
from tcs.ships.hull import jump_fuel
from tcs.ships.ship import Ship
from tcs.ships.systems import Component, screen_ep
from tcs.ships.usp import crew_digit
from tcs.ships.weapon_tables import TURRETS, Weapon
from tcs.support.figures import Amount

TURRETS_STEP_DOWN_UNDER_TONS = 500  # 1982 rule 5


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
            crew_hits=state.crew_hits if state.crew_hits or state.crew_lost else None,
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


@lru_cache(maxsize=2_048)
def _model(ship: Ship, magazines: bool, lacks: tuple[Amount, ...], percent_spilt: Amount) -> Model:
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
        engineers=ship.crew.engineers,
        watch=ship.crew.low_berths_needed,
        missile_turns=ship.missiles.turns if ship.missiles and magazines else NEVER_RUNS_OUT,
        has_hangars=bool(ship.craft),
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
    return _model(ship, scenario.design.magazines, lacks, damage.fuel_lost_percent % 1)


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
    by_heads = crew_digit(ship.crew.aboard) - crew_digit(ship.crew.aboard - damage.crew_lost)
    state.crew_hits = by_heads if damage.crew_hits is None else damage.crew_hits
    if by_heads and not state.crew_hits:  # only a woken watch can have made good the dead
        state.asleep = 0
    state.bridges_lost, state.weapon_hits = damage.bridges_lost, damage.weapon_hits
    state.missile_turns_used, state.fire_control_out = damage.missile_turns_used, damage.fire_control_out
    state.hangars_lost, state.tanks_lost = damage.hangars_lost, damage.tanks_lost
    return state
