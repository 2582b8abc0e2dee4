"""Two fleets, with their damage, made ready to fight."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import lru_cache

from tcs.battle import engine_turn
from tcs.battle.engine_state import (
    Aim,
    Battle,
    Decisions,
    Flag,
    FleetDecision,
    Force,
    Hits,
    Hull,
    HullDecision,
    Kind,
    Tally,
)
from tcs.damage import loss_tables
from tcs.damage.fates import Survivor, berthing, hull_value
from tcs.damage.hull_damage import (
    ARMOR,
    DESTROYED,
    SPINAL,
    UNDAMAGED,
    Damage,
    FleetDamage,
    HullId,
    Model,
    model_of,
    state_of,
)
from tcs.damage.hull_state import MOST_COMPONENTS
from tcs.damage.loss_tables import component_line, step_d
from tcs.damage.positions import BATTLE_LINE, SAFE_AREA
from tcs.fleet.design import System
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import MOST_TURNS, Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.verdict import Verdict
from tcs.support.figures import Amount
from tcs.support.problems import refuse

MOST_HULLS, MOST_CLASSES, MOST_BATTERIES, MOST_TONS, MOST_SPARES = 2_000, 200, 50_000, 10_000_000, MOST_COMPONENTS - 7
TURNS_WITH_NO_LIMIT = 500


@dataclass(frozen=True)
class Combatant:
    """One fleet as it comes to a battle."""

    verdict: Verdict
    _: KW_ONLY
    damage: FleetDamage | None = None
    notes: tuple[str, ...] = ()  # about what was left out of its orders or its damage
    label: str = ""  # what to call it, if not by its fleet's name
    penalty: Fraction = Fraction(0)  # these two are as in `Side`
    waiver: str = ""
    is_in_standard_order: bool = False  # or else its classes are in the workbook's

    @property
    def fleet(self) -> Fleet:
        return self.verdict.fleet.in_standard_order if self.is_in_standard_order else self.verdict.fleet

    @property
    def hull_ids(self) -> list[HullId]:
        return [(ship.name, number) for ship in self.fleet.ships for number in range(1, ship.count + 1)]


def turn_limit(scenario: Scenario) -> int:
    """The turn after which a battle stops."""
    return min(scenario.turn_limit or TURNS_WITH_NO_LIMIT, MOST_TURNS)


def _batteries(fleet: Fleet) -> int:
    return sum(ship.count * group.bearing for ship in fleet.ships for group in ship.batteries if group.weapon.offensive)


def refuse_if_too_large(verdict: Verdict) -> None:
    """Raise InputError for a fleet that is past what the engine takes."""
    fleet = verdict.fleet
    for has, most, what in (
        (fleet.hulls, MOST_HULLS, "hulls a side"),
        (len(fleet.ships), MOST_CLASSES, "classes a side"),
        (_batteries(fleet), MOST_BATTERIES, "offensive batteries a side"),
        (max(int(max(ship.tons, ship.fuel, ship.design.drop_tanks)) for ship in fleet.ships), MOST_TONS, "tons a hull"),
        (max(len(ship.spares) for ship in fleet.ships), MOST_SPARES, "spares a hull"),
    ):
        if has > most:
            message = f"A battle is limited to {most:,} {what}, and this fleet has {has:,}."
            raise refuse(message, "Fight with a smaller fleet.", file=verdict.file)


@lru_cache(maxsize=2_048)
def _loss_rows(model: Model) -> list[list[float]]:
    """The scorer's loss in MCr at each rating now: of the armor, of the spinal mount, and of each component from -1."""
    ship, spinal = model.ship, model.ship.design.spinal_mount

    def loss(rated: str, now: int) -> float:
        return float(sum(line.lost for line in step_d(ship, Damage(now={rated: now}))))

    rows = [
        [loss(ARMOR, now) for now in range(ship.armor + 1)],
        [loss(SPINAL, now) for now in range(spinal.factor + 1)] if spinal else [],
    ]
    for component, built, lack in zip(model.components, model.build.components, model.lacks, strict=True):
        least = DESTROYED if component.system in (System.JUMP, System.MANEUVER) else 0
        ratings = (level - lack if level > 0 else max(least, level) for level in range(DESTROYED, built.level + 1))
        rows.append([float(component_line(component, now).lost) if now < component.rating else 0.0 for now in ratings])
    return rows


def _riders_value(ship: Ship, fleet: Fleet, scenario: Scenario) -> Amount:
    """The value of the hulls that cannot jump out without one hull's berths."""
    if not (scenario.jump and scenario.scoring.berths_save):
        return 0
    riders = ((craft.number, fleet.by_name[craft.name]) for craft in ship.craft)
    return sum(
        min(Fraction(number), Fraction(rider.count, ship.count)) * hull_value(rider, scenario)
        for number, rider in riders
        if rider.count and not rider.jump
    )


def _kind(model: Model, fleet: Fleet, scenario: Scenario, berthing_number: int, prices: list[float]) -> Kind:
    """A Model's Kind. Its rows of losses are added to `prices`."""
    ship, points = model.ship, float(100 / fleet.cost)
    starts = []
    for row in _loss_rows(model):
        starts.append(len(prices))
        prices += (points * loss for loss in row)
    return Kind(
        build=model.build,
        ship_class=fleet.ships.index(ship),
        berthing=berthing_number,
        is_tug=ship.design.role == "tug",
        value=points * float(hull_value(ship, scenario)),
        riders_value=points * float(_riders_value(ship, fleet, scenario)),
        fuel_percent_price=points * float(ship.fuel * loss_tables.MCR_PER_FUEL_TON / 100),
        head_price=points * loss_tables.MCR_PER_CREW,
        turret_price=points * loss_tables.MCR_PER_TURRET,
        bay_price=points * loss_tables.MCR_PER_BAY,
        tanks_price=points * float(ship.price_of("Drop tanks")),
        turrets_each=[float(group.turrets_each) for group in model.groups],
        armor_row=starts[0],
        spinal_row=starts[1],
        component_rows=starts[2:],
    )


class Muster:
    """A battle that is ready to play, and what is needed to read it back."""

    def __init__(self, combatants: Sequence[Combatant], scenario: Scenario, *, is_for_arrays: bool = False) -> None:
        """With `is_for_arrays` there are no forces yet. The caller makes each, and compiled code takes stock of it."""
        for combatant in combatants:
            refuse_if_too_large(combatant.verdict)
        self.combatants, self.scenario, self._is_for_arrays = list(combatants), scenario, is_for_arrays
        self.models: list[list[Model]] = [[], []]  # by side and kind
        self.battle = Battle(
            scenario.combat, scenario.scoring, turn_limit(scenario), scenario.jump > 0, scenario.design.tugs
        )
        if not is_for_arrays:
            self.forces = self.new_force(0), self.new_force(1)
            for force in self.forces:
                engine_turn.take_stock(self.battle, force)

    def new_force(self, side: int) -> Force:
        combatant, scenario = self.combatants[side], self.scenario
        fleet, damage = combatant.fleet, combatant.damage or {}
        numbers, classes, berths = berthing(fleet)
        kinds: dict[Model, int] = {}
        hulls: list[Hull] = []
        for ship in fleet.ships:
            usual = SAFE_AREA if scenario.starts_safe(ship.design.role) else BATTLE_LINE
            as_built = model_of(ship, scenario)
            for number in range(1, ship.count + 1):
                its_damage = damage.get((ship.name, number), UNDAMAGED)
                model = as_built if its_damage is UNDAMAGED else model_of(ship, scenario, its_damage)
                state = model.undamaged() if its_damage is UNDAMAGED else state_of(model, its_damage)
                position = usual if its_damage.position is None else its_damage.position
                hulls.append(Hull(kinds.setdefault(model, len(kinds)), position, state))
        self.models[side] = list(kinds)
        prices: list[float] = []
        names, batteries = combatant.hull_ids, _batteries(fleet)
        return Force(
            flag=[Flag(side)],
            kinds=[_kind(model, fleet, scenario, numbers[model.ship.name], prices) for model in kinds],
            hulls=hulls,
            prices=prices,
            by_name=sorted(range(len(hulls)), key=lambda hull: (names[hull][0].casefold(), names[hull][1])),
            berthing=classes,
            berths=berths,
            tallies=[Tally() for _ in fleet.ships],
            # There may be thousands, and an array takes only their number from this list.
            hits=[Hits()] * batteries if self._is_for_arrays else [Hits() for _ in range(batteries)],
            survivors=[Survivor(0, 0, False) for _ in hulls],
            ranking=[0] * 2 * len(hulls),
            keys=[0.0] * len(hulls),
        )

    def blank_decisions(self, side: int) -> Decisions:
        """Room for all that one side could decide."""
        force = self.forces[side]
        return Decisions([FleetDecision()], [HullDecision() for _ in force.hulls], [Aim() for _ in force.hits])

    def model(self, side: int, hull: int) -> Model:
        return self.models[side][self.forces[side].hulls[hull].kind]

    def damage(self, side: int) -> FleetDamage:
        """One side's damage as it is now, for the exact scorer."""
        hulls = zip(self.combatants[side].hull_ids, self.forces[side].hulls, strict=True)
        return {name: self.models[side][hull.kind].damage(hull.state, hull.position) for name, hull in hulls}
