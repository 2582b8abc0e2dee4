"""What each step of damage costs a class, as the scorer prices it.

A workbook's formulas and the printed score sheet only look these figures up, add them and cap the sum, so that the loss
tables stay written once.
"""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from tcs.damage import ability, fates, loss_tables
from tcs.damage.hull_damage import DESTROYED, RATED, Damage, crew_hits_by_heads, installed, model_of, rating_text
from tcs.fleet.design import System
from tcs.fleet.parts import jump_fuel
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.weapon_tables import WEAPON_ORDER, Weapon
from tcs.support.figures import Amount

ROUNDING = Fraction(1, 20)  # of a percentage point: the most by which a score from the printed figures may be out
TOO_CLOSE = 2 * ROUNDING  # a margin of this or less could be made by rounding on the two sheets


class Unit(NamedTuple):
    """Something with a rating: a drive, a plant, armor, a computer, a spinal mount or a screen."""

    rated: str  # one of RATED
    spare: int | None  # its place in Ship.spares
    built: Amount
    steps: dict[str, Amount]  # the MCr lost at each rating from the top, by that rating as it is typed
    for_each_1_lost: Amount = 0  # a plant may be at any fraction, so it has this and no steps

    @property
    def name(self) -> str:
        return self.rated if self.spare is None else f"Spare {self.rated.lower()}"


class Charge(NamedTuple):
    """Something that is counted as it is lost."""

    label: str  # of its column on the Damage sheet
    most: int
    each: Amount  # MCr
    turrets: Amount = 0  # in each battery. Table 8 rounds down the sum of all the turrets that are lost


class Gun(NamedTuple):
    """Like batteries that can attack."""

    weapon: Weapon
    is_spinal: bool
    batteries: int
    least_plant: Fraction  # that can feed one of them, with all else switched off


class Prices(NamedTuple):
    ship: Ship
    value: Fraction  # of a hull that is lost whole
    units: list[Unit]
    charges: list[Charge]
    guns: list[Gun]
    crew_lost_to_silence: int
    crew_hits_to_silence: int

    def most_fuel_lost_to_jump(self, *, with_tanks: bool) -> Fraction:
        """The percentage beyond which it has too little fuel for jump-1, where the scenario asks for that."""
        needed = jump_fuel(self.ship.tons, 1) - self.ship.design.drop_tanks * with_tanks
        if not self.ship.fuel:
            return Fraction(100 if needed <= 0 else -1)
        return 100 * (1 - needed / self.ship.fuel)


def _lost(ship: Ship, damage: Damage) -> Amount:
    return sum(line.lost for line in loss_tables.step_d(ship, damage))


def _unit(ship: Ship, rated: str, spare: int | None, built: Amount) -> Unit:
    def lost_at(now: Amount) -> Amount:
        return _lost(ship, Damage(now={rated: now}) if spare is None else Damage(spares={spare: now}))

    if rated == System.POWER:
        return Unit(rated, spare, built, {}, Fraction(lost_at(0), built))
    lowest = DESTROYED if rated in (System.JUMP, System.MANEUVER) else 0
    steps = {rating_text(rated, now): lost_at(now) for now in range(int(built), lowest - 1, -1)}
    return Unit(rated, spare, built, steps)


def _charges(ship: Ship) -> Iterator[Charge]:
    if ship.fuel:
        yield Charge("Fuel lost %", 100, _lost(ship, Damage(fuel_lost_percent=1)))
    if ship.crew.aboard:
        yield Charge("Crew lost", ship.crew.aboard, _lost(ship, Damage(crew_lost=1)))
    for weapon in WEAPON_ORDER:
        groups = [group for group in ship.batteries if group.weapon is weapon and group.housing != "spinal"]
        if len(groups) == 1:  # only an illegal class has more, and then they have no one price
            turrets = groups[0].turrets_each
            each = turrets * loss_tables.MCR_PER_TURRET or _lost(ship, Damage(batteries_lost={weapon: 1}))
            yield Charge(f"{weapon} batteries lost", groups[0].count, each, turrets)
    if ship.design.drop_tanks:
        yield Charge("Tanks lost", 1, _lost(ship, Damage(tanks_lost=True)))


def prices_of(ship: Ship, scenario: Scenario) -> Prices:
    units = [_unit(ship, rated, None, built) for rated in RATED if (built := installed(ship, rated))]
    units += (_unit(ship, each.system, place, each.rating) for place, each in enumerate(ship.spares) if each.rating)
    model = model_of(ship, scenario)
    guns = [
        Gun(
            group.weapon,
            group.housing == "spinal",
            group.count,
            Fraction(built.ep_each, model.build.ep_of_a_power_factor),
        )
        for group, built in zip(model.groups, model.build.groups, strict=True)
        if group.weapon.offensive and group.factor
    ]
    hits = ability.hits_to_silence(model.build)
    heads = bisect_left(range(ship.crew.aboard + 1), hits, key=partial(crew_hits_by_heads, model.build))
    return Prices(ship, fates.hull_value(ship, scenario), units, list(_charges(ship)), guns, heads, hits)
