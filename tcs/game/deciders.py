"""Who makes a turn's decisions: the two captains by their orders, or the game's file when a turn is verified."""

from copy import copy
from dataclasses import astuple, fields, replace
from typing import Any

from tcs.captains.brief import brief_of
from tcs.captains.captain import decide
from tcs.captains.memory import captain_of, in_python, views_of
from tcs.captains.weights import Weights
from tcs.engine import formation
from tcs.engine.decisions import Aim, Decisions, HullDecision, IllegalDecision
from tcs.engine.state import BREAKTHROUGH, DECLARATIONS, FIRE, FORMATION
from tcs.game.board import Board
from tcs.game.hiding import SeenFleet
from tcs.game.model import Moves, OrderWords
from tcs.game.plans import plan_of
from tcs.game.sight import Sight
from tcs.scoring.escape import NOBODY
from tcs.workbook.orders.reader import orders_from_words

Both = tuple[Decisions, Decisions]
_FIELDS = [each.name for each in fields(HullDecision)]
_OF_THE_FORMATION = _FIELDS.index("dodges")  # how many come before the declarations


class Captains:
    """Captains for one turn. They carry nothing over from the last, so a game's file need hold none of their memory."""

    def __init__(self, board: Board, orders: dict[int, OrderWords]) -> None:
        """`orders` are by side, and there is a captain only for those sides."""
        self._battle, self._seen, self._captains = board.muster.battle, list[SeenFleet](), {}
        combatants, forces = board.muster.combatants, board.muster.forces
        shared = views_of(forces, in_python)
        for side, words in orders.items():
            own, enemy = combatants[side], combatants[1 - side]
            typed = replace(orders_from_words(words, own.fleet, ""), plan=plan_of(board, side, words))
            aimed, head_start = Sight(board, side).aimed(typed)[0], float(enemy.penalty - own.penalty)
            brief = brief_of(aimed, own.fleet, enemy.fleet, board.game.scenario, Weights(), head_start)
            views = shared[side], shared[1 - side]
            if board.game.hides:
                self._seen.append(seen := SeenFleet(board, side))
                views = views_of((forces[side], seen.force), in_python)
            self._captains[side] = captain_of(brief, *views, in_python)

    def decide(self, decided: Both) -> None:
        for seen in self._seen:
            seen.look()
        for side, captain in self._captains.items():
            decide(self._battle, captain, decided[side])


def aims_in(decided: Decisions) -> list[tuple[Any, ...]]:
    return [(a.firer, a.group, a.target, a.batteries, a.is_nuclear) for a in decided.aims[: decided.fleet[0].aims]]


def moves_in(decided: Both, *, has_declared: bool = True) -> Moves:
    settled = len(_FIELDS) if has_declared else _OF_THE_FORMATION
    return [[list(astuple(hull)[:settled]) for hull in side.hulls] for side in decided]


def as_stored(decided: Both, range_: int, steps_of_fire: list[Any]) -> dict[str, Any]:
    """A whole turn's decisions. Each of `steps_of_fire` has both sides' `aims_in`."""
    return {"hulls": moves_in(decided), "range": range_, "fire": steps_of_fire}


class FromTheFile:
    """The decisions that were stored with a turn."""

    def __init__(self, board: Board, stored: dict[str, Any]) -> None:
        self._battle, self._stored = board.muster.battle, stored

    def decide(self, decided: Both) -> None:
        for side, its in enumerate(decided):
            its.hulls[:] = (HullDecision(*each) for each in self._stored["hulls"][side])
            its.fleet[0].range = self._stored["range"]
            if self._battle.phase in (FIRE, BREAKTHROUGH):
                if (step := int(self._battle.phase == BREAKTHROUGH)) >= len(self._stored["fire"]):
                    raise IllegalDecision("There is a breakthrough, and no fire was decided for it.")
                its.aims[:] = (Aim(*each) for each in self._stored["fire"][step][side])
                its.fleet[0].aims = len(its.aims)


class KeptMoves:
    """The moves that the hulls have already made. The captains decide only what those leave open, or cannot be."""

    def __init__(self, board: Board, captains: Captains, moves: Moves) -> None:
        self._muster, self._captains = board.muster, captains
        self._kept = [[dict(zip(_FIELDS, each, strict=False)) for each in side] for side in moves]

    def decide(self, decided: Both) -> None:
        self._captains.decide(decided)
        if self._muster.battle.phase in (FORMATION, DECLARATIONS):
            for side, kept in enumerate(self._kept):
                for index, settled in enumerate(kept):
                    decision = replace(decided[side].hulls[index], **settled)
                    if self._is_legal(side, index, decision):
                        decided[side].hulls[index] = decision
                    else:
                        settled.clear()

    def _is_legal(self, side: int, index: int, decision: HullDecision) -> bool:
        """The rules are tried on a copy of the hull."""
        battle, own, enemy = self._muster.battle, self._muster.forces[side], self._muster.forces[1 - side]
        hull = own.hulls[index]
        trial = replace(hull, state=copy(hull.state), ready=copy(hull.ready))
        try:
            if battle.phase == FORMATION:
                formation.move(battle, side, [trial], [decision], enemy.flag[0].agility, None)
            elif decision.left != NOBODY:
                closing_in = HullDecision(left=decision.left, right=decision.right)
                formation.declare(battle, own.kinds, [trial], [closing_in], list(map(copy, enemy.hulls)))
        except IllegalDecision:
            return False
        return True
