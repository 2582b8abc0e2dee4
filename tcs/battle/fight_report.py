"""The answer to "will this fleet win?", with its two charts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from tcs.battle.captain import Contender
from tcs.battle.explanations import WhatIf, what_ifs, what_ifs_summary, why
from tcs.battle.fights import fight
from tcs.battle.forecast import CLASS_HEADINGS, SIMULATED, Forecast, cautions_of
from tcs.fleet.scenario import Scenario
from tcs.paper.style import Style, names_in
from tcs.support.figures import counted, listed
from tcs.support.long_work import Watcher
from tcs.support.report_model import (
    BAD,
    DOUBT,
    FAINT,
    STRONG,
    Cell,
    Chart,
    Charts,
    Lines,
    Paragraph,
    Report,
    Section,
    Table,
    shade,
)
from tcs.support.report_model import CHART_HEIGHT as HEIGHT
from tcs.support.report_model import CHART_WIDTH as WIDTH
from tcs.support.simulation import chance_in_words
from tcs.workbook.orders import plan_in_force, rows_in_words

if TYPE_CHECKING:
    from tcs.paper.renderer import Document

_BINS, _TURNS_IN_TEXT = 32, 8
_STOPPED = "It was stopped early, so this is what there was."


def _round_top(highest: float) -> float:
    """The least round figure that is at least this."""
    return next((top for top in (1, 2, 4, 8, 12, 20, 40, 60, 80, 100) if top >= highest), 100 * -(-highest // 100))


def _points(xs: Any, ys: Any) -> str:
    return " ".join(f"{x * WIDTH:.1f},{(1 - y) * HEIGHT:.1f}" for x, y in zip(xs, ys, strict=True))


def spread_chart(forecast: Forecast) -> Chart:
    """How many battles ended at each percentage lost, as a stepped outline for each side."""
    top = _round_top(max(forecast.losses(side).max() for side in (0, 1)) - 1e-6)
    counts = [np.histogram(np.minimum(forecast.losses(side), top), _BINS, (0, top))[0] for side in (0, 1)]
    tallest = _round_top(100 * max(each.max() for each in counts) / forecast.count)
    edges = np.repeat(np.linspace(0, 1, _BINS + 1), 2)
    shaded = (f"0% |{''.join(shade(count / each.max()) for count in each)}| {top:g}%" for each in counts)
    return Chart(
        "The share of battles at each loss",
        "percentage lost",
        forecast.labels,
        [_points(edges, [0, *np.repeat(100 * each / forecast.count / tallest, 2), 0]) for each in counts],
        [(WIDTH * step / 4, f"{top * step / 4:g}%") for step in range(5)],
        [(HEIGHT * (1 - step / 2), f"{tallest * step / 2:g}%") for step in range(3)],
        Table(("Spread of losses", ""), "<<", list(zip(forecast.labels, shaded, strict=True))),
    )


def turns_chart(forecast: Forecast) -> Chart:
    """Each side's mean loss after each turn."""
    last, top = len(forecast.by_turn[0]), _round_top(max(max(lost) for lost in forecast.by_turn) - 1e-6)
    ticks, turns = (sorted({max(1, round(last * step / n)) for step in range(n + 1)}) for n in (5, _TURNS_IN_TEXT))
    rows = [
        [label, *(f"{lost[turn - 1]:.1f}" for turn in turns)]
        for label, lost in zip(forecast.labels, forecast.by_turn, strict=True)
    ]
    return Chart(
        "Mean loss, turn by turn",
        "turn",
        forecast.labels,
        [_points(np.arange(1, last + 1) / last, np.array(lost) / top) for lost in forecast.by_turn],
        [(WIDTH * turn / last, str(turn)) for turn in ticks],
        [(HEIGHT * (1 - step / 4), f"{top * step / 4:g}%") for step in range(5)],
        Table(("Lost after turn, %", *map(str, turns)), "<" + ">" * len(turns), rows),
    )


def _plans(forecast: Forecast) -> Iterator[str]:
    for label, contender in zip(forecast.labels, forecast.contenders, strict=True):
        for share, orders in (
            contender.orders.by_plan if contender.orders.plan is not None and not forecast.was_hurried else ()
        ):
            rows = " ".join(rows_in_words(plan_in_force(orders), contender.fleet))
            how_often = f", by lot in {share:.0%} of battles" if contender.orders.mix else ""
            yield f"{label}{how_often}: {rows or 'Its captain found no standing orders that win more often.'}"


def _what_ifs(forecast: Forecast, found: Sequence[WhatIf], title: str) -> Iterator[Section]:
    if found:
        rows = [(each.change, each.chance, Cell("reverses it" if each.reverses else "", BAD)) for each in found]
        headings = ("What if", f"{forecast.labels[0]} wins, of {found[0].forecast.count:,}", "")
        yield Section(title, [Paragraph(what_ifs_summary(forecast, found), STRONG), Table(headings, "<><", rows)])


def _footing(forecasts: Sequence[Forecast]) -> Section:
    scenario = forecasts[0].scenario
    rules = f"Scenario {scenario.title} ({scenario.chosen_by}): {scenario.limits}."
    small_print = (Paragraph(text, FAINT) for text in (rules, SIMULATED))
    return Section("", [*(Paragraph(caution, DOUBT) for caution in cautions_of(forecasts)), *small_print])


def _against_one(forecast: Forecast, others: Sequence[WhatIf]) -> Report:
    turns = forecast.turns
    basis = (
        f"{counted(forecast.count, 'battle')} from seed {forecast.seed}: {forecast.automatic:,} won automatically, "
        f"{forecast.draws:,} drawn, {turns.mean:.1f} turns on average ({turns.low:.1f} to {turns.high:.1f})."
    )
    rows = [
        (
            label,
            forecast.contenders[side].orders.name,
            Cell(chance_in_words(forecast.win_chances[side]), STRONG),
            "{:.1f}% ({:.1f} to {:.1f})".format(*forecast.lost(side)),
            "{:.1f} to {:.1f}%".format(*forecast.spread(side)),
        )
        for side, label in enumerate(forecast.labels)
    ]
    sections = [
        Section("", [Table(("Fleet", "Orders", "Wins", "Mean loss", "9 battles in 10"), "<<>>>", rows)]),
        Section("", list(map(Paragraph, why(forecast)))),
        *([Section("The captains' plans", [Lines(plans)])] if (plans := list(_plans(forecast))) else []),
        Section("", [Charts([spread_chart(forecast), turns_chart(forecast)])]),
    ]
    for label, classes in zip(forecast.labels, forecast.classes, strict=True):
        by_class = [(each.ship.name, *each.cells) for each in classes]
        sections.append(Section("", [Table((label, *CLASS_HEADINGS), "<>>>>>>", by_class)]))
    return Report(forecast.headline, basis, [*sections, *_what_ifs(forecast, others, "What if"), _footing([forecast])])


@dataclass
class Fight:
    """One fleet's forecasts against one opponent or several."""

    forecasts: list[Forecast]
    what_ifs: list[list[WhatIf]] = field(default_factory=list)  # for each forecast, if they were asked for
    was_stopped: bool = False

    @property
    def _each(self) -> list[tuple[Forecast, list[WhatIf]]]:
        return list(zip(self.forecasts, self.what_ifs or [[] for _ in self.forecasts], strict=True))

    @property
    def reports(self) -> list[Report]:
        """The main report, and after it, if there are several opponents, one for each."""
        return [self.report, *(_against_one(*each) for each in self._each if self.forecasts[1:])]

    @property
    def report(self) -> Report:
        report = self._against_several() if self.forecasts[1:] else _against_one(*self._each[0])
        return report._replace(subtitle=f"{report.subtitle} {_STOPPED}") if self.was_stopped else report

    def _against_several(self) -> Report:
        forecasts, name = self.forecasts, self.forecasts[0].contenders[0].fleet.name
        worst_first = sorted(forecasts, key=lambda forecast: forecast.win_chances[0].mean)
        losing = listed(forecast.labels[1] for forecast in worst_first if forecast.favourite == 1)
        weakness = f"It is weak against {losing}." if losing else "None of them clearly beats it."
        if unknown := listed(forecast.labels[1] for forecast in forecasts if forecast.was_hurried):
            weakness = f"{weakness if losing else ''} There is no verdict yet against {unknown}.".strip()
        rows: list[Sequence[str | Cell]] = [
            (
                f"{number}. {each.labels[1]}",
                Cell(chance_in_words(each.win_chances[0]), BAD if each.favourite == 1 else STRONG),
                *(f"{each.lost(side).mean:.1f}%" for side in (0, 1)),
                f"{each.turns.mean:.1f}",
                f"{each.count:,}",
            )
            for number, each in enumerate(forecasts, 1)
        ]
        heat = [
            [row[0].ship.name, *(Cell(f"{each.lost_percent:.0f}", heat=each.lost_percent / 100) for each in row)]
            for row in zip(*(forecast.classes[0] for forecast in forecasts), strict=True)
        ]
        numbers = [str(number) for number in range(1, len(forecasts) + 1)]
        sections = [
            Section("", [Table(("Against", "Wins", "It loses", "They lose", "Turns", "Battles"), "<>>>>>", rows)]),
            Section("", [Table(("Its cost lost, %", *numbers), "<" + ">" * len(numbers), heat)]),
        ]
        for number, (forecast, others) in enumerate(self._each, 1):
            said = [*why(forecast), *([what_ifs_summary(forecast, others)] if others else [])]
            sections.append(Section("", [Paragraph(f"{number}. {' '.join(said)}"), Lines(list(_plans(forecast)))]))
        title = f"{name} beats {sum(each.favourite == 0 for each in forecasts)} of {len(forecasts)} opponents"
        return Report(title, f"{weakness} Seed {forecasts[0].seed}.", [*sections, _footing(forecasts)])

    def as_json(self) -> dict[str, Any]:
        """What `tcs fight --json` prints."""
        results = [
            forecast.result_json() | {"why": why(forecast), "what_if": [each.as_json() for each in others]}
            for forecast, others in self._each
        ]
        return self.forecasts[0].as_json() | {"results": results, "stopped": self.was_stopped}


def run_fight(
    pairs: Sequence[Sequence[Contender]],
    scenario: Scenario,
    seed: int,
    battles: int | None,
    watcher: Watcher,
    *,
    with_what_ifs: bool,
) -> Fight:
    """Fight each pair in turn. The watcher is shown the Fight so far. Nothing that was done before is done again."""
    found = Fight([])
    of_each = replace(watcher, show=lambda forecast: watcher.show(Fight([*found.forecasts, forecast])))
    for pair in pairs:
        if not (found.forecasts and watcher.wants_to_stop()):
            found.forecasts.append(fight(pair, scenario, seed, battles, of_each))
    if with_what_ifs:
        watcher.show(Fight(found.forecasts))
        watcher.tell(None, "Trying other orders and switches")
        found.what_ifs = [list(what_ifs(forecast, watcher)) for forecast in found.forecasts]
    found.was_stopped = watcher.wants_to_stop()
    return found


def fight_paper(found: Fight, style: Style) -> "Document":
    from tcs.paper.documents import report_paper

    names = names_in(*(contender.fleet for forecast in found.forecasts for contender in forecast.contenders))
    return report_paper("fight", "Fight: a simulation", found.reports, style, names)
