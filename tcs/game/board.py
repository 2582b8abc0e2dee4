"""Both fleets as they stand after one turn of a game, and as a captain sees them in a hidden game."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from tcs.battle.captain import Contender
from tcs.battle.contenders import pairs_of
from tcs.battle.engine_record import TurnRecord
from tcs.battle.engine_state import Hull
from tcs.battle.engine_turn import is_still_fighting, refresh
from tcs.battle.muster import Muster
from tcs.battle.story import exact_result
from tcs.damage.ending import CONCESSION, Ending
from tcs.damage.match_result import Result, told_apart
from tcs.damage.positions import BATTLE_LINE, is_engaged
from tcs.game import game_model
from tcs.game.game_model import Game, Play, Player
from tcs.workbook.entry import Entry
from tcs.workbook.stored_workbooks import stored_entry

# How much the enemy has seen of a hull.
CONTACT, OUTLINE, IN_FULL = range(3)

# What the board shows of any hull.
_IN_SIGHT = ("position", "is_present", "is_close", "is_neighbour", "left", "right")


@lru_cache(maxsize=64)
def entry_of(player: Player) -> Entry:
    return stored_entry(player.workbook, player.file)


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
        found = pairs_of(entries[0], entries[1:], game.scenario, ("auto", "auto"), despite_sheets=True)[0]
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
            self.levels = game_model.restore(self.muster, play.state)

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


class SeenFleet:
    """A hull that has not been seen in full is guessed to be like the captain's own main class.

    The guess takes the hull's real size and configuration once those have been seen.
    """

    def __init__(self, board: Board, reader: int) -> None:
        self._board, self._side = board, 1 - reader
        own, self._real = board.muster.forces[reader], board.muster.forces[1 - reader]
        models, shift = board.muster.models[reader], len(self._real.prices)
        main = max(range(len(models)), key=lambda kind: (models[kind].ship.armed, models[kind].ship.cost))
        self._model, kind = models[main], own.kinds[main]
        self._guess = replace(
            kind,
            armor_row=kind.armor_row + shift,
            spinal_row=kind.spinal_row + shift,
            component_rows=[row + shift for row in kind.component_rows],
        )
        self._stand_ins: dict[tuple[int, int], Hull] = {}
        prices = [*self._real.prices, *own.prices]
        self.force = self._real._replace(kinds=list(self._real.kinds), hulls=[], prices=prices, hits=own.hits)
        self.look()

    def _stand_in(self, size: int, configuration: int) -> Hull:
        if (size, configuration) not in self._stand_ins:
            kinds, build = self.force.kinds, replace(self._guess.build, size=size, configuration=configuration)
            kinds.append(replace(self._guess, build=build))
            hull = self._stand_ins[size, configuration] = Hull(len(kinds) - 1, BATTLE_LINE, self._model.undamaged())
            refresh(self._board.muster.battle, kinds, self.force.prices, [hull], False)
        return self._stand_ins[size, configuration]

    def _as_seen(self, hull: Hull, level: int) -> Hull:
        if level == IN_FULL:
            return hull
        outline = self._real.kinds[hull.kind].build if level == OUTLINE else self._guess.build
        in_sight = _IN_SIGHT if self._board.muster.battle.is_set_up else ()
        stand_in = self._stand_in(outline.size, outline.configuration)
        return replace(stand_in, **{name: getattr(hull, name) for name in in_sight})

    def look(self) -> None:
        """Bring `force` up to date with the board."""
        self.force.hulls[:] = map(self._as_seen, self._real.hulls, self._board.levels[self._side])
