"""Reports on paper."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tcs.printing.names import names_in
from tcs.printing.render import Document
from tcs.printing.style import Style
from tcs.reports.model import Report

if TYPE_CHECKING:
    from tcs.game.model import Game
    from tcs.reports.fights import Fight


def report_paper(
    name: str, kind: str, reports: Sequence[Report], style: Style, names: Sequence[str], *, is_illegal: bool = False
) -> Document:
    """Each report begins a page. `kind` stands above its title, and `names` are as in Document."""
    return Document(
        name, "report.html", {"kind": kind, "reports": reports, "is_illegal": is_illegal}, style, names=names
    )


def game_report(report: Report, game: "Game", style: Style) -> Document:
    from tcs.game.board import entry_of, labels_of

    names = [*labels_of(game), *names_in(*(entry_of(player).fleet for player in game.players))]
    return report_paper("report", "Game", [report], style, names)


def study_report(study: Mapping[str, Any], reports: Sequence[Report], style: Style) -> Document:
    names = [words for fleet in study["fleets"] for words in (fleet["name"], fleet["in_brief"])]
    return report_paper("study", "Study: a simulation", reports, style, names)


def fight_report(fight: "Fight", style: Style) -> Document:
    names = names_in(*(contender.fleet for forecast in fight.forecasts for contender in forecast.contenders))
    return report_paper("fight", "Fight: a simulation", fight.reports, style, names)
