"""The enemy's fleet as a captain sees it in a hidden game."""

from dataclasses import replace

from tcs.combat.positions import BATTLE_LINE
from tcs.engine.state import Hull
from tcs.engine.turn import refresh
from tcs.game.board import IN_FULL, OUTLINE, Board

# What the board shows of any hull.
_IN_SIGHT = ("position", "is_present", "is_close", "is_neighbour", "left", "right")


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
