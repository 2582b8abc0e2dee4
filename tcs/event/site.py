"""What the event's web page says of its refereed games. It is all from the public reports."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tcs.event.games import games_of
from tcs.event.model import Event, Pairing, Round
from tcs.game import reports
from tcs.game.model import Game
from tcs.game.seals import turn_seal
from tcs.reports.model import Report


class PublicGame(NamedTuple):
    pairing: Pairing
    state: str
    reports: list[Report]  # the latest, and the first
    earlier: list[tuple[int, list[str]]]  # each turn between them in a few lines, the latest first


def _earlier(game: Game) -> Iterator[tuple[int, list[str]]]:
    for play, lines in reversed(list(reports.turns_in_brief(game))[:-1]):
        yield play.turn, [*lines, f"This turn's seal is {turn_seal(game, play)}."]


def public_games(event: Event, round_: Round) -> Iterator[PublicGame]:
    for pairing, game in games_of(event, round_, Path(event.settings.name)):
        state = (
            "The referee filed the result" if game.terms and game.terms.overruled_by else reports.state_in_words(game)
        )
        in_full = [reports.report(game, turn, None) for turn in dict.fromkeys((game.turn, 0))]
        yield PublicGame(pairing, state, in_full, list(_earlier(game)))
