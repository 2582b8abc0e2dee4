"""The report of a fight, and its charts."""

from typing import Any, NamedTuple

import numpy as np

from tcs.battle.forecast import CLASS_HEADINGS, Forecast, chance_in_words
from tcs.battle.report import Report
from tcs.printing.names import names_in
from tcs.printing.render import Document
from tcs.printing.style import Style

# Both charts are drawn in a box of this size, with y running down.
WIDTH, HEIGHT = 300, 110
_BINS = 30


class Chart(NamedTuple):
    lines: list[str]  # for each side, the points of an SVG polyline
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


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
    lines = [_points(edges, [0, *np.repeat(100 * each / forecast.count / tallest, 2), 0]) for each in counts]
    x_ticks = [(WIDTH * step / 4, f"{top * step / 4:g}%") for step in range(5)]
    return Chart(lines, x_ticks, [(HEIGHT * (1 - step / 2), f"{tallest * step / 2:g}%") for step in range(3)])


def turns_chart(forecast: Forecast) -> Chart:
    """Each side's mean loss after each turn."""
    last, top = len(forecast.by_turn[0]), _round_top(max(max(lost) for lost in forecast.by_turn) - 1e-6)
    lines = [_points(np.arange(1, last + 1) / last, np.array(lost) / top) for lost in forecast.by_turn]
    turns = sorted({max(1, round(last * step / 5)) for step in range(6)})
    y_ticks = [(HEIGHT * (1 - step / 4), f"{top * step / 4:g}%") for step in range(5)]
    return Chart(lines, [(WIDTH * turn / last, str(turn)) for turn in turns], y_ticks)


def report_context(report: Report) -> dict[str, Any]:
    """What the templates of a report need, on paper and at the desk."""
    charts: dict[str, Any] = {"spread_chart": spread_chart, "turns_chart": turns_chart, "chart_size": (WIDTH, HEIGHT)}
    charts |= {"class_headings": CLASS_HEADINGS}
    return {"report": report, "scenario": report.forecasts[0].scenario, "chance_in_words": chance_in_words, **charts}


def fight_report(report: Report, style: Style) -> Document:
    """A page for each opponent, after a page for them all if there are several."""
    names = names_in(*(contender.fleet for forecast in report.forecasts for contender in forecast.contenders))
    return Document("fight", "fight.html", report_context(report), style, names=names)
