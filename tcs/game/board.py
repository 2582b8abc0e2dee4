"""Both fleets as they stand after one turn of a game."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from tcs.captains.command import Contender
from tcs.combat.positions import is_engaged
from tcs.engine.muster import Muster
from tcs.engine.outcome import exact_result
from tcs.engine.record import TurnRecord
from tcs.engine.turn import is_still_fighting
from tcs.game import recording
from tcs.game.model import Game, Play, Player
from tcs.scoring.ending import CONCESSION, Ending
from tcs.scoring.result import Result, told_apart
from tcs.services.contenders import pairs_of
from tcs.workbook.entry import Entry, entry_from_bytes

# How much the enemy has seen of a hull.
CONTACT, OUTLINE, IN_FULL = range(3)


@lru_cache(maxsize=16)
def entry_of(player: Player) -> Entry:
    return entry_from_bytes(player.workbook, player.file, was_accepted=True)


def labels_of(game: Game) -> list[str]:
    """What the two sides are called."""
    names = game.terms.names if game.terms else [player.label or entry_of(player).name for player in game.players]
    return told_apart(names)


def _contenders(game: Game) -> list[Contender]:
    """The two fleets. In an event they start as built, whatever their workbooks hold."""
    entries = [entry_of(player) for player in game.players]
    if game.table:
        found = [Contender(entry.verdict(game.scenario)) for entry in entries]
    else:
        found = pairs_of(entries[0], entries[1:], game.scenario, ("auto", "auto"), was_accepted=True)[0]
    if terms := game.terms:
        sides = zip(found, terms.names, terms.penalties, terms.waivers, strict=True)
        return [replace(each, label=name, penalty=penalty, waiver=waiver) for each, name, penalty, waiver in sides]
    return [replace(each, label=player.label) for each, player in zip(found, game.players, strict=True)]


class Board:
    """A game after one of its plays, or at its start. Playing a turn on it changes it."""

    def __init__(self, game: Game, play: Play | None) -> None:
        self.game, self.play, self.labels = game, play, labels_of(game)
        self.muster = Muster(_contenders(game), game.scenario)
        self.levels = [[CONTACT] * len(force.hulls) for force in self.muster.forces]
        if play:
            self.levels = recording.restore(self.muster, play.state)

    @staticmethod
    def latest(game: Game) -> "Board":
        return Board(game, game.play_of(game.turn))

    @property
    def turn(self) -> int:
        return self.muster.battle.turn

    @cached_property
    def before(self) -> "Board":
        """The board as this one's turn began."""
        return Board(self.game, self.game.play_of(self.turn - 1))

    @property
    def concession(self) -> Ending | None:
        conceded = self.game.conceded
        return Ending(CONCESSION, 1 - conceded) if conceded is not None and self.turn == self.game.turn else None

    @property
    def is_over(self) -> bool:
        return self.muster.battle.is_over or self.concession is not None

    @cached_property
    def result(self) -> Result:
        """The exact result, if the game ended now."""
        return exact_result(self.muster, self.concession)

    @property
    def headline(self) -> str:
        """Who has won, or who would."""
        if self.is_over:
            return self.result.headline
        winner = self.result.winner_index
        return "If it ended now: " + ("a draw" if winner is None else f"{self.labels[winner]} would win")

    @property
    def why_it_is_over(self) -> str:
        battle = self.muster.battle
        if self.concession or not battle.is_over:
            return ""
        out = [
            label
            for label, its in zip(self.labels, self.muster.forces, strict=True)
            if not is_still_fighting(its.hulls)
        ]
        if battle.is_automatic:
            loser = self.labels[1 - battle.winner]
            return f"The game is over because {loser} has no hull left in the battle that can fire."
        because = (
            "neither side has a hull in the battle that can fire" if out[1:] else f"turn {battle.turn} was the last"
        )
        return f"The game is over because {because}, so the loss tables decide."

    def disclose(self, record: TurnRecord, *, has_volleys: bool) -> None:
        """Show the outline of each hull that has come to the line, and all of one that has fired.

        Where the players throw their own dice, a hull in the line that could fire is taken to have.
        """
        for levels, force in zip(self.levels, self.muster.forces, strict=True):
            for index, hull in enumerate(force.hulls):
                if is_engaged(hull.position):
                    has_fired = hull.ready.can_attack and not has_volleys
                    levels[index] = max(levels[index], IN_FULL if has_fired else OUTLINE)
        for volley in record.volleys:
            self.levels[volley.side][volley.firer] = IN_FULL

    def turns_so_far(self) -> Sequence[Play]:
        return self.game.turns[: self.turn]
