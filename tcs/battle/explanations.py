"""Why the loser loses, and whether other orders or other readings of the rules would reverse that."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

from tcs.battle.captain import Contender
from tcs.battle.engine_state import ENDS_STRANDED, OUT_OF_ENERGY, OUT_OF_MISSILES, SILENCED, STRIPPED
from tcs.battle.fights import fight, fought
from tcs.battle.forecast import ClassFigures, Forecast
from tcs.battle.plans import Plans
from tcs.damage.match_result import READINGS, flipped
from tcs.fleet.batteries import Batteries
from tcs.fleet.design import System
from tcs.fleet.scenario import SETTINGS, Scenario
from tcs.fleet.scenario_file import value_text
from tcs.fleet.ship import Ship
from tcs.fleet.ship_tables import digit
from tcs.fleet.weapon_tables import Weapon
from tcs.support.figures import counted, listed
from tcs.support.long_work import Watcher
from tcs.support.simulation import chance_in_words, is_clearly_above
from tcs.workbook.orders import STOCK

_NOTABLE = 0.85  # a stage of its fire that is under this share of the winner's

BATTLES_FOR_A_WHAT_IF, _BATTLES_FOR_A_CAUSE = 100, 40
# The points of the combat rules on which sources differ.
DOUBTFUL = (
    "initiative_dice",
    "cripples_slow_the_fleet",
    "nuclear_radiation_plus_6",
    "emergency_agility_screens",
    "twelve_hits_fighters",
    "spinal_takes_spare_hits",
    "fuel_result_is_one_hit",
)
_ENDS = ("vaporized", "abandoned", "left with no fuel or power", "stranded")
_DISARMED = ("stripped of weapons", "silenced by crew or fire control hits", "out of missiles", "short of energy")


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
        return f"{name} is too open to the crew hits that silence it: {_exposure(ship, enemy)}."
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
        deadliest = max(warships[1], key=lambda each: each.destroyed.mean)
        yield f"The cause in the design: {_how_it_falls(worst, deadliest.ship)}"
        enemys_main = max(warships[1], key=lambda each: each.cost_points)
        if words := _why_its_fire_fails(own, other, main.ship, enemys_main.ship):
            yield words


def _causes(forecast: Forecast, loser: int) -> Iterator[str]:
    """The loser fights again without its orders, and then its damage, so that its design is not blamed for those."""
    contender, enemy = forecast.contenders[loser], forecast.contenders[1 - loser]
    has_its_own = any(row.cells and row not in enemy.orders.rows for row in contender.orders.rows)
    reliefs: list[tuple[object, str, dict[str, Any]]] = [
        (has_its_own, "Its orders are a cause: with none", {"orders": replace(contender.orders, rows=())}),
        (contender.damage, "The damage that it starts with is a cause: with none", {"damage": None}),
    ]
    for _, words, relief in (each for each in reliefs if each[0]):
        pair = list(forecast.contenders)
        pair[loser] = replace(pair[loser], **relief)
        other = fought(pair, forecast.scenario, Plans(doubt=forecast.doubt), forecast.seed, _BATTLES_FOR_A_CAUSE)
        better, worse = (forecast, other) if loser else (other, forecast)
        if is_clearly_above(better.score, worse.score) or is_clearly_above(better.lead, worse.lead):
            yield f"{words}, it does clearly better."
        elif _total(other.classes[loser], "shots") > 2 * _total(forecast.classes[loser], "shots"):
            yield f"{words}, it fires more than twice as many shots."
        else:
            continue
        forecast = other
    if forecast.favourite == 1 - loser:
        yield from design_causes(forecast.classes[loser], forecast.classes[1 - loser])


def _total(classes: Sequence[ClassFigures], name: str) -> float:
    return float(sum(getattr(figures, name) for figures in classes))


def _by_cause(counts: Sequence[Sequence[float]], words: Sequence[str]) -> str:
    """The commonest causes among some classes' mean counts of hulls, as in "12 stranded and 3 vaporized"."""
    totals = sorted(((sum(each[cause] for each in counts), word) for cause, word in enumerate(words)), reverse=True)
    return listed(f"{round(total):,} {word}" for total, word in totals[:3] if total >= 0.5)


def why(forecast: Forecast) -> list[str]:
    """A few plain sentences on why the loser loses."""
    if forecast.was_hurried:
        return ["Who wins is not known until the captains have made their plans."]
    if not any(forecast.wins):
        is_harmless = not any(forecast.losses(side).any() for side in (0, 1))
        return [f"Every battle is drawn: {'neither fleet loses anything' if is_harmless else 'the losses are equal'}."]
    if (winner := forecast.favourite) is None:
        draws = f", and {forecast.draws:,} of {forecast.count:,} battles are drawn" if forecast.draws else ""
        return [f"Neither fleet wins more often than the luck of the dice and of the plans explains{draws}."]
    loser, label = 1 - winner, forecast.labels[1 - winner]
    own, other = forecast.classes[loser], forecast.classes[winner]
    defeats = forecast.outcomes[forecast.outcomes["winner"] == winner]
    said = []
    if (automatic := defeats["is_automatic"].mean()) >= 0.5:
        turns = counted(round(defeats["turns"][defeats["is_automatic"]].mean()), "turn")
        said.append(
            f"In {automatic:.0%} of its defeats {label} is left with nothing that can fire, after about {turns}."
        )
        if causes := _by_cause([figures.disarmed for figures in own], _DISARMED):
            said.append(f"In the mean battle it has {causes}.")
    else:
        said.append(
            f"{label} loses on the tables, by {forecast.lost(loser).mean:.1f}% to {forecast.lost(winner).mean:.1f}%."
        )
    worst, best = max(own, key=lambda each: each.lost.mean), max(other, key=lambda each: each.destroyed.mean)
    if worst.lost.mean:
        causes = _by_cause([worst.ends], _ENDS)
        whole = sum(figures.lost.mean for figures in own)
        share = f"{worst.lost.mean / whole:.0%} of its loss is in the {worst.ship.name} class"
        how = f": of {counted(worst.ship.count, 'hull')}, {causes}" if causes else ", in damage to hulls that get away"
        said.append(f"{share}{how}.")
    if best.destroyed.mean > 0:
        share = f"{best.destroyed.mean / sum(each.destroyed.mean for each in other):.0%}"
        said.append(f"The enemy's {best.ship.name} class does {share} of the harm.")
    return [*said, *_causes(forecast, loser)]


class WhatIf(NamedTuple):
    """The same fleets with one thing changed."""

    change: str
    forecast: Forecast
    reverses: bool  # the other side is then the clear favourite

    @property
    def chance(self) -> str:
        return chance_in_words(self.forecast.win_chances[0])

    def as_json(self) -> dict[str, Any]:
        counts = {"battles": self.forecast.count, "wins": list(self.forecast.wins)}
        return {"change": self.change, **counts, "reverses": self.reverses}


def _changes(forecast: Forecast) -> Iterator[tuple[str, list[Contender], Scenario]]:
    scenario = forecast.scenario
    for side, contender in enumerate(forecast.contenders):
        for name, orders in STOCK.items():
            if name != contender.orders.name:
                changed = list(forecast.contenders)
                changed[side] = replace(contender, orders=orders)
                yield f"{forecast.labels[side]} uses {name} orders", changed, scenario
    others: dict[str, object] = {}
    for key in (f"combat.{name}" for name in DOUBTFUL):
        others[key] = not scenario.value(key) if isinstance(SETTINGS[key].default, bool) else 3 - scenario.value(key)
    others |= {f"scoring.{switch}": flipped(scenario, switch) for switch in READINGS}
    for key, value in others.items():
        yield f"{key} = {value_text(value)}", forecast.contenders, scenario.changed({key: value})


def what_ifs(forecast: Forecast, watcher: Watcher) -> Iterator[WhatIf]:
    """A short forecast for each side under each stock order, and for each doubtful switch read the other way."""
    for change, contenders, scenario in _changes(forecast):
        if watcher.wants_to_stop():
            return
        battles = min(forecast.count, BATTLES_FOR_A_WHAT_IF)
        other = fight(contenders, scenario, forecast.seed, battles, watcher.within(inf), is_brief=True)
        if not watcher.wants_to_stop():
            yield WhatIf(change, other, other.favourite not in (None, forecast.favourite))


def what_ifs_summary(forecast: Forecast, found: Sequence[WhatIf]) -> str:
    """Whether any of them reverses the verdict."""
    changes = [each.change for each in found if each.reverses]
    reversing = listed(changes if len(changes) <= 3 else [*changes[:2], f"one of {len(changes) - 2} more holds"], "or")
    if forecast.favourite is None:
        none = "No other orders or switch gives a clear winner."
        return f"There is a clear winner if {reversing}." if reversing else none
    if reversing:
        return f"The verdict is reversed if {reversing}."
    return f"None of these {len(found)} other orders and switches reverses the verdict."
