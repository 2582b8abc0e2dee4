"""A forecast's two charts."""

from typing import Any

import numpy as np

from tcs.reports.model import CHART_HEIGHT as HEIGHT
from tcs.reports.model import CHART_WIDTH as WIDTH
from tcs.reports.model import Chart, Table, shade
from tcs.trials.forecast import Forecast

_BINS, _TURNS_IN_TEXT = 32, 8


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
