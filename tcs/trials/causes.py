"""What in the loser's designs lies behind the way that it loses."""

from collections.abc import Iterator, Sequence

from tcs.engine.state import ENDS_STRANDED, OUT_OF_ENERGY, OUT_OF_MISSILES, SILENCED, STRIPPED
from tcs.ships.batteries import Batteries
from tcs.ships.design import System
from tcs.ships.digits import digit
from tcs.ships.ship import Ship
from tcs.ships.weapon_tables import Weapon
from tcs.support.figures import counted, listed
from tcs.trials.forecast import ClassFigures

_NOTABLE = 0.85  # a stage of its fire that is under this share of the winner's


def _main_weapon(ship: Ship) -> Batteries:
    offensive = (each for each in ship.batteries if each.weapon.offensive)
    return max(offensive, key=lambda each: (each.housing == "spinal", each.factor * each.count))


def _weapon_words(ship: Ship) -> str:
    main = _main_weapon(ship)
    return (
        f"spinal {ship.design.spinal_mount}"
        if main.housing == "spinal"
        else f"factor {digit(main.factor)} {main.weapon.lower()} batteries"
    )


def _defences(ship: Ship, against: Weapon) -> str:
    """What a class has that stops a kind of weapon."""
    if against is Weapon.MESON:
        return f"meson screen {ship.rating(System.SCREEN)} and a {ship.design.hull.name} hull"
    batteries = sum(each.bearing for each in ship.batteries if each.weapon in (Weapon.SAND, Weapon.REPULSOR))
    damper = [f"nuclear damper {ship.rating(System.DAMPER)}"] if against is Weapon.MISSILE else []
    return listed([*damper, counted(batteries, "sand or repulsor battery", "sand or repulsor batteries")])


def _exposure(ship: Ship, enemy: Ship) -> str:
    weapon = _main_weapon(enemy).weapon
    guards = [f"agility {ship.agility}", *([f"armor {ship.armor}"] if weapon is not Weapon.MESON else [])]
    guards += [_defences(ship, weapon)] if weapon is not Weapon.PARTICLE else []
    ignored = ", which ignores armor" if weapon is Weapon.MESON else ""
    return f"it has {', '.join(guards)} against the {_weapon_words(enemy)} of {enemy.name}{ignored}"


def _how_it_falls(figures: ClassFigures, enemy: Ship) -> str:
    ship, name = figures.ship, figures.ship.name
    ways = {way: hulls for way, hulls in enumerate(figures.disarmed) if hulls >= 0.2 * ship.count}
    if figures.ends[ENDS_STRANDED] > max([0.2 * ship.count, *ways.values()]) and not ship.jump:
        return f"{name} has no jump drive, so it is lost whole when its carrier is."
    way = max(ways, key=ways.__getitem__, default=None)
    if way == STRIPPED:
        batteries = counted(sum(each.count for each in ship.batteries), "battery", "batteries")
        return f"{name} has too few batteries to soak up hits: each weapon result takes one, and it has {batteries}."
    if way == OUT_OF_MISSILES and ship.missiles:
        return f"The magazine of {name} lasts only {counted(ship.missiles.turns, 'turn')}."
    if way == OUT_OF_ENERGY:
        return f"{name} has no energy to spare, so it cannot fire once its plant is hit: {_exposure(ship, enemy)}."
    if way == SILENCED:
        return f"{name} is too open to crew hits, any one of which silences it: {_exposure(ship, enemy)}."
    return f"{name} is too easy to hurt: {_exposure(ship, enemy)}."


def _stages(classes: Sequence[ClassFigures]) -> tuple[float, ...]:
    shots, hits, through = (sum(getattr(each, name) for each in classes) for name in ("shots", "hits", "through"))
    results = sum(sum(each.results) for each in classes)
    return shots, hits / (shots or 1), through / (hits or 1), results / (through or 1)


def _why_its_fire_fails(own: Sequence[ClassFigures], other: Sequence[ClassFigures], ship: Ship, enemy: Ship) -> str:
    """By the stage at which its fire falls furthest behind the winner's."""
    its, theirs = _stages(own), _stages(other)
    ratios = [mine / winners if winners else 1.0 for mine, winners in zip(its, theirs, strict=True)]
    if min(ratios) > _NOTABLE:
        return ""
    bought = [
        sum(each.ship.count * b.bearing for each in side for b in each.ship.batteries if b.weapon.offensive)
        for side in (own, other)
    ]
    unarmed = sum(each.cost_points for each in own if not each.ship.armed)
    weapon = f"{_weapon_words(ship)} of {ship.name}"
    if ratios.index(min(ratios)) == 0 and bought[0] >= _NOTABLE * bought[1]:
        return ""  # it had the batteries, and lost them
    return (
        f"Its money buys too few batteries: {bought[0]:,} against {bought[1]:,}"
        + (f", and {unarmed:.0f}% of it goes on unarmed ships." if unarmed >= 10 else "."),
        f"The {weapon}, with computer {ship.fighting_computer}, can seldom hit agility {enemy.agility} and computer "
        f"{enemy.fighting_computer}: {its[1]:.0%} of its shots do, against {theirs[1]:.0%}.",
        f"The {weapon} cannot get past {_defences(enemy, _main_weapon(ship).weapon)}: {its[2]:.0%} of its hits do, "
        f"against {theirs[2]:.0%}.",
        f"The {weapon} can do little to armor {enemy.armor}: each hit that gets through gives {its[3]:.2f} results, "
        f"against {theirs[3]:.2f}.",
    )[ratios.index(min(ratios))]


def design_causes(own: Sequence[ClassFigures], other: Sequence[ClassFigures]) -> Iterator[str]:
    """A sentence on how the loser's main warship falls, and one on why its fire does less than the winner's."""
    warships = [[each for each in side if each.ship.armed] for side in (own, other)]
    if not warships[0]:
        yield "It has no offensive weapon."
    elif warships[1]:
        main = max(warships[0], key=lambda each: each.cost_points)
        worst = max(
            warships[0], key=lambda each: each.lost.mean + each.cost_points * sum(each.disarmed) / each.ship.count
        )
        deadliest = max(warships[1], key=lambda each: each.destroyed_mcr)
        yield f"The cause in the design: {_how_it_falls(worst, deadliest.ship)}"
        if words := _why_its_fire_fails(
            own, other, main.ship, max(warships[1], key=lambda each: each.cost_points).ship
        ):
            yield words
