"""Why the loser loses, and whether other orders or other readings of the rules would reverse that."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tcs.captains.command import Contender
from tcs.captains.orders import STOCK
from tcs.rules.scenario import SETTINGS, Scenario
from tcs.rules.scenario_file import value_text
from tcs.scoring.result import READINGS, flipped
from tcs.support.figures import counted, listed
from tcs.trials.causes import design_causes
from tcs.trials.fights import Watcher, fight
from tcs.trials.forecast import ClassFigures, Forecast, chance_in_words

BATTLES_FOR_A_WHAT_IF = 100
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


def _total(classes: Sequence[ClassFigures], name: str) -> float:
    return float(sum(getattr(figures, name) for figures in classes))


def _by_cause(counts: Sequence[Sequence[float]], words: Sequence[str]) -> str:
    """The commonest causes among some classes' mean counts of hulls, as in "12 stranded and 3 vaporized"."""
    totals = sorted(((sum(each[cause] for each in counts), word) for cause, word in enumerate(words)), reverse=True)
    return listed(f"{round(total):,} {word}" for total, word in totals[:3] if total >= 0.5)


def why(forecast: Forecast) -> list[str]:
    """A few plain sentences on why the loser loses."""
    if not any(forecast.wins):
        is_harmless = not any(forecast.losses(side).any() for side in (0, 1))
        return [f"Every battle is drawn: {'neither fleet loses anything' if is_harmless else 'the losses are equal'}."]
    if (winner := forecast.favourite) is None:
        draws = f", and {forecast.draws:,} of {forecast.count:,} battles are drawn" if forecast.draws else ""
        return [f"Neither fleet wins more often than chance explains{draws}."]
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
    worst, best = (
        max(own, key=lambda figures: figures.lost.mean),
        max(other, key=lambda figures: figures.destroyed_mcr),
    )
    if worst.lost.mean:
        causes = _by_cause([worst.ends], _ENDS)
        whole = sum(figures.lost.mean for figures in own)
        share = f"{worst.lost.mean / whole:.0%} of its loss is in the {worst.ship.name} class"
        said.append(
            f"{share}: of {counted(worst.ship.count, 'hull')}, {causes}."
            if causes
            else f"{share}, in damage to hulls that get away."
        )
    if best.destroyed_mcr > 0:
        share = f"{best.destroyed_mcr / _total(other, 'destroyed_mcr'):.0%}"
        said.append(f"The enemy's {best.ship.name} class does {share} of the harm.")
    return [*said, *design_causes(own, other)]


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
        other = fight(contenders, scenario, forecast.seed, min(forecast.count, BATTLES_FOR_A_WHAT_IF), watcher)
        yield WhatIf(change, other, other.favourite not in (None, forecast.favourite))


def what_ifs_summary(forecast: Forecast, found: Sequence[WhatIf]) -> str:
    """Whether any of them reverses the verdict."""
    changes = [each.change for each in found if each.reverses]
    reversing = listed(changes if len(changes) <= 3 else [*changes[:2], f"one of {len(changes) - 2} more holds"], "or")
    if forecast.favourite is None:
        return (
            f"There is a clear winner if {reversing}."
            if reversing
            else "No other orders or switch gives a clear winner."
        )
    if reversing:
        return f"The verdict is reversed if {reversing}."
    return f"None of these {len(found)} other orders and switches reverses the verdict."
