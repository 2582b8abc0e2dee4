"""Who decides in a game's turn: the captains with their plans, the moves already made, or a stored turn."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import astuple, fields, replace
from functools import partial
from importlib.util import find_spec
from typing import Any

from tcs.battle import engine_formation
from tcs.battle.captain import Contender, decide
from tcs.battle.captain_brief import brief_of
from tcs.battle.captain_memory import captain_of, in_python, views_of
from tcs.battle.captain_weights import Weights
from tcs.battle.engine_record import ABANDONED
from tcs.battle.engine_state import (
    BREAKTHROUGH,
    DECLARATIONS,
    FIRE,
    FORMATION,
    TYPED_RESULTS,
    Aim,
    Decisions,
    Force,
    Hull,
    HullDecision,
    IllegalDecision,
)
from tcs.battle.story import call_of
from tcs.damage import calls
from tcs.damage.fates import NOBODY
from tcs.damage.positions import BATTLE_LINE, ENEMY_REAR, RESERVE, SAFE_AREA, may_strafe
from tcs.fleet.scenario import CombatRules
from tcs.game.board import Board, SeenFleet
from tcs.game.game_file import Home
from tcs.game.game_model import Game, Moves, OrderWords, Play
from tcs.game.sight import Sight
from tcs.workbook.orders import OrderRow, leaves_a_blank
from tcs.workbook.orders_sheet import orders_from_words

Both = tuple[Decisions, Decisions]
_FIELDS = [each.name for each in fields(HullDecision)]
_OF_THE_FORMATION = _FIELDS.index("dodges")  # how many come before the declarations
_ONE_AT_A_TIME = threading.Lock()  # so that whoever wants plans that are being made waits for those


def make_plans(board: Board, wants_to_stop: Callable[[], bool] = lambda: False) -> list[OrderWords]:
    """Each captain's likeliest plan. In a hidden game it plans against a fleet like its own. That needs numba."""
    if not find_spec("numba"):
        return [[], []]
    from tcs.battle.plans import plans_for
    from tcs.support.long_work import Watcher

    sides = [Contender(each.verdict, damage=each.damage) for each in board.muster.combatants]
    plan = partial(plans_for, scenario=board.game.scenario, watcher=Watcher(wants_to_stop=wants_to_stop), is_brief=True)
    with _ONE_AT_A_TIME:
        plans = [plan([own, own]).mixes[0] for own in sides] if board.game.hides else plan(sides).mixes
    return [[row.as_words(own.fleet) for row in mix[0][1]] for own, mix in zip(sides, plans, strict=True)]


def plan_of(board: Board, side: int, orders: OrderWords) -> list[OrderRow]:
    """The plan that fills in what these orders leave blank."""
    game, fleet = board.game, board.muster.combatants[side].fleet
    if not leaves_a_blank(orders_from_words(orders, fleet, "")):
        return []
    if game.plans is None:
        game.plans = make_plans(board)
    return list(orders_from_words(game.plans[side], fleet, "").rows)


@contextmanager
def ready_to_play(home: Home) -> Iterator[Game]:
    """The game, to be changed. Any trials are fought first, so that no other writer waits for them."""
    if (game := home.load()).plans is None and not game.is_over:
        for side in (0, 1):
            plan_of(Board(game, None), side, game.coming_orders(side))
    with home.changing() as current:
        current.plans = current.plans or game.plans
        yield current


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


def _goal(before: Hull, after: Hull, enemy: Force, rules: CombatRules) -> int:
    """A goal that would have taken a hull from one position to the other."""
    if after.position > BATTLE_LINE:
        is_going_on = after.position == ENEMY_REAR or not after.is_returning
        return ENEMY_REAR if is_going_on and may_strafe(before.ready.agility, enemy.flag[0].agility, rules) else RESERVE
    if after.position < RESERVE:
        return SAFE_AREA if after.position <= before.position else BATTLE_LINE
    return after.position


class FromTheRecord:
    """The decisions of a turn that release 1.0 played, which stored what happened but not the order of fire.

    The moves are those that lead to the stored positions, and the fire's results are taken as if they had been typed.
    """

    def __init__(self, board: Board, play: Play) -> None:
        self._muster, self._record, self._play = board.muster, play.whole(), play
        self._forces_after = Board(board.game, play).muster.forces

    def decide(self, decided: Both) -> None:
        battle = self._muster.battle
        if battle.phase == FORMATION:
            self._move(decided)
        elif battle.phase == DECLARATIONS:
            battle.has_own_dice = True
        elif battle.phase == TYPED_RESULTS and self._play.decisions.calls is None:
            self._take_the_results()

    def _move(self, decided: Both) -> None:
        forces, rules = self._muster.forces, self._muster.battle.rules
        for side, force in enumerate(forces):
            decided[side].fleet[0].range = self._record.range
            for index, (before, after) in enumerate(zip(force.hulls, self._forces_after[side].hulls, strict=True)):
                decision = decided[side].hulls[index]
                decision.goal = _goal(before, after, forces[1 - side], rules)
                decision.abandons = before.is_present and self._record.positions[side][index] < 0

    def _take_the_results(self) -> None:
        for incident in self._record.entries:
            hull = self._muster.forces[incident.side].hulls[incident.hull]
            build = self._muster.model(incident.side, incident.hull).build
            call = call_of(incident)._replace(table=incident.table)
            calls.carry_out(build, hull.state, call, incident.slot, self._muster.battle.rules)
            hull.is_stale, hull.is_hit = True, hull.is_hit or incident.what > ABANDONED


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
                engine_formation.move(battle, side, [trial], [decision], enemy.flag[0].agility, None)
            elif decision.left != NOBODY:
                closing_in = HullDecision(left=decision.left, right=decision.right)
                engine_formation.declare(battle, own.kinds, [trial], [closing_in], list(map(copy, enemy.hulls)))
        except IllegalDecision:
            return False
        return True
