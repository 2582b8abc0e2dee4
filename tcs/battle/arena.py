"""The engine and the captain, compiled by numba, fighting batches of battles over arrays."""

import copy
import hashlib
import inspect
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, get_args, get_type_hints
from weakref import WeakKeyDictionary

import numpy as np

from tcs.battle import (
    captain,
    captain_aims,
    captain_brief,
    captain_dangers,
    captain_memory,
    captain_stations,
    captain_survey,
    captain_weights,
    compiled_code,
    engine_fire,
    engine_formation,
    engine_losses,
    engine_state,
    engine_turn,
)
from tcs.battle.captain import Contender, as_simulated, briefs_of
from tcs.battle.compiled_code import numba
from tcs.battle.engine_state import Aim, Battle, Decisions, FleetDecision, HullDecision
from tcs.battle.muster import Muster
from tcs.damage import ability, chances, combat_tables, fates, harm, hull_state, positions, shot, slots
from tcs.fleet import scenario, ship_tables
from tcs.fleet.verdict import Verdict
from tcs.support.long_work import Watcher
from tcs.workbook import orders

Array = np.ndarray[Any, Any]
COMPILING = "Compiling the battle engine. That takes about a minute, and is done only once"

_RULES = (ability, chances, combat_tables, fates, harm, positions, shot, slots)
_ENGINE = (engine_fire, engine_formation, engine_losses, engine_state, engine_turn)
_CAPTAIN = (captain, captain_aims, captain_dangers, captain_stations, captain_survey)
# Compiled code also holds these modules' constants and layouts.
_OTHER_SOURCES = (captain_brief, captain_memory, compiled_code, hull_state, orders, scenario, ship_tables)
# These are large, or have several callers. Everything else is copied into its callers, which halves a shot's time.
_CALLED = (
    *(ability.assess, chances.work_out, fates.jump_obstacle, harm.strike),
    *(engine_fire.fire, engine_fire.take_aim, engine_fire._take, engine_formation.declare, engine_formation.move),
    *(engine_losses.add_to_tallies, engine_losses.own_loss),
    *(engine_turn.end_turn, engine_turn.mend, engine_turn.refresh, engine_turn.take_stock),
    *(captain_aims.aim, captain_aims._pool, captain_survey.survey, captain_dangers.declare),
    *(captain_dangers.expected_harm, captain_dangers.rank_by_danger, captain_dangers.volley_harm),
    *(captain_stations.choose_stations, captain_stations.form_up, captain_stations._is_mendable),
)
compiled_code.let_numba_call(engine_state.rank, engine_state.merge_sort, is_inline=False)
for _function in compiled_code.functions_of(*_RULES, *_ENGINE, *_CAPTAIN):
    compiled_code.let_numba_call(_function, is_inline=_function not in _CALLED)


@dataclass(slots=True)
class BattleOutcome:
    """How one battle ended."""

    winner: int
    is_automatic: bool
    turns: int
    lost_a: float
    lost_b: float
    armed_a: float  # the share of its hulls that can still fire
    armed_b: float


@cache
def _engine() -> Any:
    """The compiled function that fights a batch of battles.

    numba's cache misses a change in another file, but not one in a closure, so the sources' digest is put there.
    """
    sources = "".join(inspect.getsource(module) for module in (*_RULES, *_ENGINE, *_CAPTAIN, *_OTHER_SOURCES))
    # The weights' names count, but not their values, so that tuning them needs no compiling.
    sources += str(compiled_code.record_type(captain_weights.Weights))
    digest = int(hashlib.sha256(sources.encode("utf-8")).hexdigest()[:15], 16)

    def fight_batch(
        battles: Any, forces: Any, starts: Any, captains: Any, decided: Any, dice: Any, outcomes: Any, by_turn: Any
    ) -> int:
        """Fight each battle to its end. Each side's loss after each turn is added to `by_turn`."""
        a, b = forces
        for number in range(len(outcomes)):
            battle, outcome = battles[number], outcomes[number]
            for side in range(2):
                force = forces[side]
                for hull in range(len(force.hulls)):
                    force.hulls[hull] = starts[side][hull]
                engine_turn.take_stock(battle, force)
                force.flag[0].first_loss = force.flag[0].loss
                captains[side].own.whole[0].made_for = 0
            while not battle.is_over:
                for side in range(2):
                    captain.decide(battle, captains[side], decided[side])
                engine_turn.resolve(battle, forces, decided, dice, None)
                if battle.phase == engine_state.NEW_TURN:
                    for later in range(battle.turn - 1, len(by_turn) if battle.is_over else battle.turn):
                        by_turn[later, 0] += a.flag[0].loss
                        by_turn[later, 1] += b.flag[0].loss
            for side in range(2):
                engine_losses.add_to_tallies(forces[side], forces[1 - side])
            outcome.winner, outcome.is_automatic, outcome.turns = battle.winner, battle.is_automatic, battle.turn
            outcome.lost_a, outcome.lost_b = a.flag[0].loss, b.flag[0].loss
            outcome.armed_a, outcome.armed_b = engine_losses.share_armed(a.hulls), engine_losses.share_armed(b.hulls)
        return digest

    options = {**compiled_code.OPTIONS, "nogil": True, "no_cfunc_wrapper": True}
    try:
        return numba.njit(fight_batch, cache=True, **options)
    except RuntimeError:  # no folder at all can be written to
        return numba.njit(fight_batch, **options)


def threads() -> int:
    """How many cores to fight on. The environment variable NUMBA_NUM_THREADS can lower it."""
    return int(numba.config.NUMBA_NUM_THREADS)


class FoughtBattles(NamedTuple):
    """Some battles that have been fought."""

    outcomes: Array
    by_turn: Array  # the sum of each side's loss after each turn
    tallies: tuple[Array, Array]  # by class, in the order in which they were simulated


_ROOM = ("hits", "survivors", "ranking", "keys")  # what a battle only works in
_hints: Any = cache(get_type_hints)


def _zeros(kind: type, count: int) -> Any:
    return np.zeros(count, compiled_code.item_type(kind))


def _as_arrays(lists: Any) -> Any:
    """A named tuple of lists, as one of arrays."""
    kinds = (get_args(hint)[0] for hint in _hints(type(lists)).values())
    return lists._make(
        _zeros(kind, len(items)) if name in _ROOM else compiled_code.as_records(items, kind)
        for (name, items), kind in zip(lists._asdict().items(), kinds, strict=True)
    )


def lots_for(contenders: Sequence[Contender], battles: int, dice: np.random.Generator) -> list[tuple[int, ...]]:
    """For each battle, which of its plans each captain follows. Drawing them uses up none of the battles' dice."""
    if not any(each.orders.mix for each in contenders):
        return [(0, 0)] * battles
    edges = [np.cumsum([share for share, _ in each.orders.by_plan])[:-1] for each in contenders]
    return [tuple(map(bisect, edges, throws)) for throws in dice.spawn(1)[0].random((battles, 2))]


def following(contenders: Sequence[Contender], lots: Sequence[int]) -> list[Contender]:
    """The contenders, each with the one plan that its lot gives it."""
    return [replace(each, orders=each.orders.by_plan[lot][1]) for each, lot in zip(contenders, lots, strict=True)]


_FORCES: WeakKeyDictionary[Verdict, dict[object, Any]] = WeakKeyDictionary()


def _force(muster: Muster, side: int) -> Any:
    """One side as arrays. They are cached for each fleet, because a search fights the same fleet many times."""
    combatant = muster.combatants[side]
    made, key = {} if combatant.damage else _FORCES.setdefault(combatant.verdict, {}), (side, muster.scenario)
    if key not in made:
        made[key] = _as_arrays(muster.new_force(side))
    return made[key]


def _with_its_own_room(force: Any) -> Any:
    """A force with its own of all that battles change. Each battle fills in the hulls."""
    arrays = {name: getattr(force, name) for name in (*_ROOM, "hulls", "tallies")}
    blank = {name: np.zeros(len(array), array.dtype) for name, array in arrays.items()}  # zeros_like is far slower
    return force._replace(flag=force.flag.copy(), berthing=force.berthing.copy(), **blank)


class Arena:
    """Two contenders as arrays, which any number of threads can fight batches in."""

    def __init__(self, contenders: Sequence[Contender], rules: scenario.Scenario) -> None:
        muster = Muster(contenders := as_simulated(contenders), rules, is_for_arrays=True)
        self._rules, self._battle = rules, compiled_code.as_records([muster.battle], Battle)
        self._forces = [_force(muster, side) for side in (0, 1)]
        self._take_orders(contenders)

    def _take_orders(self, contenders: Sequence[Contender]) -> None:
        self._contenders, self._briefs = contenders, dict[tuple[int, ...], list[Any]]()
        self._briefs_for((0, 0))  # which refuses an illegal order
        self._think_alike = contenders[0].weights == contenders[1].weights

    def _briefs_for(self, lots: tuple[int, ...]) -> list[Any]:
        if lots not in self._briefs:
            self._briefs[lots] = list(map(_as_arrays, briefs_of(following(self._contenders, lots), self._rules)))
        return self._briefs[lots]

    def under(self, contenders: Sequence[Contender]) -> "Arena":
        """The same two fleets with other orders or weights, which is far quicker to make than a new arena."""
        order = self._contenders[0].is_in_standard_order
        (other := copy.copy(self))._take_orders([replace(each, is_in_standard_order=order) for each in contenders])
        return other

    def fight(self, battles: int, dice: np.random.Generator) -> FoughtBattles:
        """Fight so many battles, one after another, with these dice."""
        a, b = map(_with_its_own_room, self._forces)
        views = captain_memory.views_of((a, b), _zeros)
        theirs = views if self._think_alike else captain_memory.views_of((a, b), _zeros)
        decided = tuple(
            Decisions(_zeros(FleetDecision, 1), _zeros(HullDecision, len(each.hulls)), _zeros(Aim, len(each.hits)))
            for each in (a, b)
        )
        starts, outcomes = tuple(each.hulls for each in self._forces), _zeros(BattleOutcome, battles)
        by_turn = np.zeros((self._battle[0]["turn_limit"], 2))
        fought = 0
        for lots, count in (Counter(lots_for(self._contenders, battles, dice)) or {(0, 0): 0}).items():
            captains = tuple(
                captain_memory.captain_of(its_brief._make(array.copy() for array in its_brief), own, enemy, _zeros)
                for its_brief, (own, enemy) in zip(self._briefs_for(lots), (views, theirs[::-1]), strict=True)
            )
            its_outcomes, fought = outcomes[fought : fought + count], fought + count
            _engine()(np.repeat(self._battle, count), (a, b), starts, captains, decided, dice, its_outcomes, by_turn)
        return FoughtBattles(outcomes, by_turn, (a.tallies, b.tallies))

    def warm_up(self, watcher: Watcher) -> None:
        """Load the engine, or compile it."""
        if not _engine().signatures:
            progress = compiled_code.Progress(lambda share_done: watcher.tell(share_done, COMPILING))
            with numba.core.event.install_listener("numba:compile", progress):
                try:
                    self.fight(0, np.random.default_rng(0))
                except Exception:  # a damaged cache fails in ways of its own, and any other fault will come again
                    _engine().recompile()  # which empties the cache
                    self.fight(0, np.random.default_rng(0))
