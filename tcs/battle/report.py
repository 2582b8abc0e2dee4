"""The answer to "will this fleet win?", as the terminal, the paper and the desk all give it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tcs.battle.explaining import WhatIf, what_ifs_summary, why
from tcs.battle.fighting import dice_for
from tcs.battle.forecast import SIMULATED, Forecast
from tcs.battle.playing import play_out
from tcs.battle.record import TurnRecord
from tcs.battle.setup import Muster
from tcs.support.figures import counted, listed


class Section(NamedTuple):
    """All that is said of one opponent."""

    forecast: Forecast
    why: list[str]
    what_ifs: list[WhatIf]

    @property
    def basis(self) -> str:
        forecast, turns = self.forecast, self.forecast.turns
        return (
            f"{counted(forecast.count, 'battle')} from seed {forecast.seed}: {forecast.automatic:,} won automatically, "
            f"{forecast.draws:,} drawn, {turns.mean:.1f} turns on average ({turns.low:.1f} to {turns.high:.1f})."
        )

    @property
    def what_ifs_summary(self) -> str:
        return what_ifs_summary(self.forecast, self.what_ifs)


@dataclass
class Report:
    """One fleet's forecasts against one opponent or several."""

    forecasts: list[Forecast]
    what_ifs: list[list[WhatIf]] = field(default_factory=list)  # for each forecast, if they were asked for
    disclaimer = SIMULATED

    @property
    def sections(self) -> list[Section]:
        others = self.what_ifs or [[] for _ in self.forecasts]
        return [Section(forecast, why(forecast), its) for forecast, its in zip(self.forecasts, others, strict=True)]

    @property
    def headline(self) -> str:
        if len(self.forecasts) == 1:
            return self.forecasts[0].headline
        name, count = self.forecasts[0].contenders[0].fleet.name, len(self.forecasts)
        beaten = sum(forecast.favourite == 0 for forecast in self.forecasts)
        return f"{name} beats {beaten} of {count} opponents"

    @property
    def weakness(self) -> str:
        """Whom the first fleet is weak against."""
        worst_first = sorted(self.forecasts, key=lambda forecast: forecast.win_chances[0].mean)
        if losing := [forecast.labels[1] for forecast in worst_first if forecast.favourite == 1]:
            return f"It is weak against {listed(losing)}."
        return "None of them clearly beats it."

    def heat(self) -> list[tuple[str, list[float]]]:
        """For each class of the first fleet, the percentage of its cost that it loses to each opponent."""
        rows = zip(*(forecast.classes[0] for forecast in self.forecasts), strict=True)
        return [(row[0].ship.name, [figures.lost_percent for figures in row]) for row in rows]

    def as_json(self) -> dict[str, Any]:
        """What `tcs fight --json` prints."""
        results = [
            section.forecast.result_json()
            | {"why": section.why, "what_if": [each.as_json() for each in section.what_ifs]}
            for section in self.sections
        ]
        return self.forecasts[0].as_json() | {"results": results}


def first_battle(forecast: Forecast) -> tuple[Muster, list[TurnRecord]]:
    """A forecast's first battle, fought again with the same dice and recorded."""
    muster = Muster(forecast.contenders, forecast.scenario)
    return muster, play_out(muster, dice_for(forecast.seed, 0))
