"""A game's report on paper."""

from tcs.game.board import entry_of, labels_of
from tcs.game.model import Game
from tcs.game.reports import Report
from tcs.printing.names import names_in
from tcs.printing.render import Document
from tcs.printing.style import Style


def game_report(report: Report, game: Game, style: Style) -> Document:
    names = [*labels_of(game), *names_in(*(entry_of(player).fleet for player in game.players))]
    return Document("report", "game.html", {"report": report}, style, names=names)
