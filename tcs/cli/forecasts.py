"""Forecasts as text."""

from collections.abc import Sequence

import numpy as np

from tcs.battle.fighting import Watcher
from tcs.battle.forecast import CLASS_HEADINGS, Forecast, chance_in_words
from tcs.battle.report import Report, Section
from tcs.cli import reports, terminal
from tcs.cli.terminal import BAD, DOUBT, FAINT, STRONG, Piece, paragraph, say, table

_SHADES = " .:-=+*#"
_BINS, _TURNS_SHOWN = 40, 8


class TerminalWatcher(Watcher):
    def __init__(self) -> None:
        self._was_interrupted = False

    def compiling(self) -> None:
        say("Compiling the battle engine. That takes a minute or two, and is done only once.", errors=True, flush=True)

    def progress(self, forecast: Forecast) -> None:
        terminal.show_progress(f"{forecast.count:,} battles: {forecast.headline}. Ctrl+C stops here.")

    def wants_to_stop(self) -> bool:
        return self._was_interrupted

    def interrupted(self) -> None:
        self._was_interrupted = True


def _shade(share: float) -> str:
    """A character that is darker for a larger share, and blank only for none."""
    return _SHADES[min(len(_SHADES) - 1, -int(-share * (len(_SHADES) - 1) // 1))]


def _print_spread(forecast: Forecast) -> None:
    top = max(1, int(np.ceil(max(forecast.losses(side).max() for side in (0, 1)))))
    rows = []
    for side, label in enumerate(forecast.labels):
        counts, _ = np.histogram(forecast.losses(side), _BINS, (0, top))
        rows.append((label, "0% |" + "".join(_shade(count / counts.max()) for count in counts) + f"| {top}%"))
    table(("Spread of losses", ""), rows, "<<")


def _print_turns(forecast: Forecast) -> None:
    last = len(forecast.by_turn[0])
    turns = sorted({max(1, round(last * step / _TURNS_SHOWN)) for step in range(_TURNS_SHOWN + 1)})
    rows = (
        [label, *(f"{lost[turn - 1]:.1f}" for turn in turns)]
        for label, lost in zip(forecast.labels, forecast.by_turn, strict=True)
    )
    table(("Lost after turn, %", *map(str, turns)), rows, "<" + ">" * len(turns))


def _print_section(section: Section) -> None:
    forecast = section.forecast
    say((forecast.headline, STRONG))
    paragraph(section.basis)
    say()
    rows = []
    for side, label in enumerate(forecast.labels):
        lost, (low, high) = forecast.lost(side), forecast.spread(side)
        chance, orders = chance_in_words(forecast.win_chances[side]), forecast.contenders[side].orders.name
        rows.append(
            (
                label,
                orders,
                chance,
                f"{lost.mean:.1f}% ({lost.low:.1f} to {lost.high:.1f})",
                f"{low:.1f} to {high:.1f}%",
            )
        )
    table(("Fleet", "Orders", "Wins", "Mean loss", "9 battles in 10"), rows, "<<>>>")
    say()
    for sentence in section.why:
        paragraph(sentence)
    say()
    _print_spread(forecast)
    say()
    _print_turns(forecast)
    for label, classes in zip(forecast.labels, forecast.classes, strict=True):
        say()
        table((label, *CLASS_HEADINGS), ((each.ship.name, *each.cells) for each in classes), "<>>>>>>")


def _print_what_ifs(section: Section) -> None:
    if section.what_ifs:
        say()
        paragraph(section.what_ifs_summary, style=STRONG)
        rows = (
            (each.change, each.chance, ("reverses it" if each.reverses else "", DOUBT)) for each in section.what_ifs
        )
        table(("What if", f"{section.forecast.labels[0]} wins", ""), rows, "<><")


def _print_several(report: Report, sections: Sequence[Section]) -> None:
    say((report.headline, STRONG), f". {report.weakness}")
    say()
    rows: list[Sequence[Piece]] = []
    for number, forecast in enumerate(report.forecasts, 1):
        chance = chance_in_words(forecast.win_chances[0]), BAD if forecast.favourite == 1 else ""
        its, theirs = (f"{forecast.lost(side).mean:.1f}%" for side in (0, 1))
        rows.append(
            (
                f"{number}. {forecast.labels[1]}",
                chance,
                its,
                theirs,
                f"{forecast.turns.mean:.1f}",
                f"{forecast.count:,}",
            )
        )
    table(("Against", "Wins", "It loses", "They lose", "Turns", "Battles"), rows, "<>>>>>")
    say()
    heat = ([name, *(f"{_shade(lost / 100) * 3} {lost:3.0f}" for lost in row)] for name, row in report.heat())
    table(("Its cost lost, %", *map(str, range(1, len(sections) + 1))), heat, "<" + ">" * len(sections))
    for number, section in enumerate(sections, 1):
        say()
        paragraph(f"{number}. {' '.join(section.why)}")
        _print_what_ifs(section)
    say()
    say(f"Seed {report.forecasts[0].seed}. Fight one opponent alone for its full report.")


def print_report(report: Report, *, was_stopped: bool = False) -> None:
    sections = report.sections
    if len(sections) == 1:
        _print_section(sections[0])
        _print_what_ifs(sections[0])
    else:
        _print_several(report, sections)
    say()
    if was_stopped:
        paragraph("Stopped early, so this is what there was.", style=DOUBT)
    for caution in dict.fromkeys(caution for forecast in report.forecasts for caution in forecast.cautions):
        paragraph(caution, style=DOUBT)
    reports.print_scenario(report.forecasts[0].scenario)
    paragraph(report.disclaimer, style=FAINT)
