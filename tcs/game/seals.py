"""The codes that a game's reports publish, so that its file can be held to them. None gives a secret away."""

import hashlib
from dataclasses import asdict

from tcs.game.model import Game, Play
from tcs.rules.scenario import SETTINGS
from tcs.rules.scenario_file import BEFORE_THE_ERRATA, BEFORE_THE_ERRATA_MARK

_LENGTH = 16


def opening_seal(game: Game) -> str:
    """It covers all that is fixed at the start: both workbooks, both names, the rules and whether hulls are hidden."""
    players = [(player.label, player.file, hashlib.sha256(player.workbook).hexdigest()) for player in game.players]
    # Only what differs from how games were played before each switch was added, so that no published seal changes.
    before = {key: setting.default for key, setting in SETTINGS.items()} | BEFORE_THE_ERRATA
    rules = {key: str(game.scenario.value(key)) for key in SETTINGS if game.scenario.value(key) != before[key]}
    name = game.scenario.name.removesuffix(BEFORE_THE_ERRATA_MARK)
    table = game.table and game.table[1:]
    return game.digest("opening", players, name, rules, game.hides, table).hex()[:_LENGTH]


def turn_seal(game: Game, play: Play, opening: str | None = None) -> str:
    """It covers a turn's orders, results and decisions, and the opening seal. Release 1.0's lack the last two."""
    start = [opening or opening_seal(game), hashlib.sha256(play.decided).hexdigest()] if play.engine > 1 else []
    about = ("seal", play.turn, asdict(play.decisions), play.record, *start)
    return game.digest(*about, seed=play.seed).hex()[:_LENGTH]


def latest_seal(game: Game, turn: int) -> str:
    """The seal of a turn that stands, or for turn 0 the opening seal."""
    play = game.play_of(turn)
    return turn_seal(game, play) if play else opening_seal(game)


def result_seal(game: Game) -> str:
    """It covers everything that decides the result: the other seals, each take-back, a concession and any penalty."""
    opening = opening_seal(game)
    plays = [(turn_seal(game, play, opening), play.is_taken_back) for play in game.plays]
    penalties = [str(penalty) for penalty in game.terms.penalties] if game.terms else None
    return game.digest("result", opening, plays, game.conceded, penalties, seed=-1).hex()[:_LENGTH]
