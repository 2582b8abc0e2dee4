"""The engine, compiled by numba, over arrays. This is the only module of a battle that needs numba."""

import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, get_args, get_type_hints

import numpy as np

from tcs.battle import aiming, captain, choices, firing, formation, losses, ranking, state, survey, turn, worth
from tcs.battle.setup import Muster
from tcs.battle.state import Battle, Force
from tcs.combat import ability, chances, harm, positions, results, shot, slots, tables
from tcs.combat import state as hull_state
from tcs.rules import scenario
from tcs.scoring import escape
from tcs.ships import tables as ship_tables
from tcs.support import compiling
from tcs.support.compiling import numba

Array = np.ndarray[Any, Any]

_RULES = (ability, harm, positions, results, shot, slots, tables, escape)
_ENGINE = (aiming, captain, firing, formation, losses, survey, turn, worth)
# Compiled code also holds these modules' constants and layouts.
_OTHER_SOURCES = (choices, state, hull_state, chances, ship_tables, scenario, compiling)
# These are large and have several callers. Everything else is copied into its callers, which halves a shot's time.
_CALLED = (
    *(aiming.aim, firing.fire, firing._take, formation.choose_goals, formation.move, formation.declare, losses.score),
    *(captain.expected_harm, captain.rank_by_danger, captain.choose_range, survey.survey, survey._survey_fire),
    *(turn.refresh, turn.take_stock, turn.mend, turn._exchange_fire, losses.own_loss, losses.add_to_tallies),
    *(ability.assess, harm.strike, escape.jump_obstacle, worth.hit_worth, worth.appraise),
)
compiling.let_numba_compile(_CALLED, inline=False)
compiling.let_numba_compile(compiling.functions_of(*_RULES, *_ENGINE))


@numba.extending.overload(ranking.rank, jit_options={"_nrt": True})  # type: ignore[untyped-decorator]
def _rank(keys: Any, ranking: Any, count: Any) -> Any:
    def rank(keys: Any, ranking: Any, count: Any) -> Any:
        hulls = ranking[:count].copy()
        order = np.argsort(keys[hulls], kind="mergesort")
        for place in range(count):
            ranking[place] = hulls[order[place]]

    return rank


@dataclass(slots=True)
class Outcome:
    """How one battle ended."""

    winner: int
    is_automatic: bool
    turns: int
    lost_a: float
    lost_b: float


def _play(battle: Any, a: Any, b: Any, dice: Any, outcome: Any, by_turn: Any) -> None:
    """Fight one battle to its end. Each side's loss after each turn is added to `by_turn`."""
    for force in (a, b):
        turn.take_stock(battle, force)
        force.flag[0].first_loss = force.flag[0].loss
    for number in range(battle.turn_limit):
        if not battle.is_over:
            turn.play_turn(battle, a, b, dice, None)
        by_turn[number, 0] += a.flag[0].loss
        by_turn[number, 1] += b.flag[0].loss
    losses.add_to_tallies(a, b)
    losses.add_to_tallies(b, a)
    outcome.winner, outcome.is_automatic, outcome.turns = battle.winner, battle.is_automatic, battle.turn
    outcome.lost_a, outcome.lost_b = a.flag[0].loss, b.flag[0].loss


@cache
def _engine() -> Any:
    """The compiled function that fights a batch of battles.

    numba's cache misses a change in another file, but not one in a closure, so the sources' digest is put there.
    """
    sources = "".join(inspect.getsource(module) for module in (*_RULES, *_ENGINE, *_OTHER_SOURCES))
    digest = int(hashlib.sha256(sources.encode("utf-8")).hexdigest()[:15], 16)

    def fight_batch(battles: Any, a: Any, b: Any, starts: Any, dice: Any, outcomes: Any, by_turn: Any) -> int:
        for number in range(len(outcomes)):
            for force, start in ((a, starts[0]), (b, starts[1])):
                force.flag[0] = start[0][0]
                for hull in range(len(force.hulls)):
                    force.hulls[hull] = start[1][hull]
            _play(battles[number], a, b, dice, outcomes[number], by_turn)
        return digest

    options = {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(fight_batch, cache=True, **options)
    except RuntimeError:  # no folder at all can be written to
        return numba.njit(fight_batch, **options)


compiling.let_numba_compile([_play], inline=False)


class Batch(NamedTuple):
    """Some battles that have been fought."""

    outcomes: Array
    by_turn: Array  # the sum of each side's loss after each turn
    tallies: tuple[Array, Array]


_ITEMS = {name: get_args(hint)[0] for name, hint in get_type_hints(Force).items()}
# What a battle changes, and so each batch has its own of.
_CHANGED = ("flag", "hulls", "orders", "quotas", "berthing", "tallies")


class Arena:
    """A Muster as arrays, which any number of threads can fight batches in."""

    def __init__(self, muster: Muster) -> None:
        self._battle = compiling.as_records([muster.battle], Battle)
        self._rooms = [muster.room(side) for side in (0, 1)]
        self._forces = [
            {name: compiling.as_records(items, _ITEMS[name]) for name, items in force._asdict().items()}
            for force in muster.forces
        ]

    def _fresh(self, side: int) -> Force:
        arrays = self._forces[side]
        room = {name: np.zeros(length, arrays[name].dtype) for name, length in self._rooms[side].items()}
        return Force(**(arrays | {name: arrays[name].copy() for name in _CHANGED} | room))  # type: ignore[arg-type]

    def fight(self, battles: int, dice: np.random.Generator) -> Batch:
        """Fight so many battles, one after another, with these dice."""
        a, b = self._fresh(0), self._fresh(1)
        starts = tuple((arrays["flag"], arrays["hulls"]) for arrays in self._forces)
        outcomes = np.zeros(battles, compiling.record_type(Outcome))
        by_turn = np.zeros((self._battle[0]["turn_limit"], 2))
        _engine()(np.repeat(self._battle, battles), a, b, starts, dice, outcomes, by_turn)
        return Batch(outcomes, by_turn, (np.asarray(a.tallies), np.asarray(b.tallies)))

    def warm_up(self, on_compiling: Callable[[], None]) -> None:
        """Load the engine. If it has to be compiled first, which takes a minute or so, `on_compiling` is called."""
        if not _engine().signatures:
            with numba.core.event.install_listener("numba:compile", _FirstCompile(on_compiling)):
                try:
                    self.fight(0, np.random.default_rng(0))
                except Exception:  # a damaged cache fails in ways of its own, and any other fault will come again
                    _engine().recompile()  # which empties the cache
                    self.fight(0, np.random.default_rng(0))


class _FirstCompile(numba.core.event.Listener):  # type: ignore[misc]
    def __init__(self, tell: Callable[[], None]) -> None:
        self._tell = cache(tell)

    def on_start(self, event: Any) -> None:
        self._tell()

    def on_end(self, event: Any) -> None:
        """Nothing is told of the end."""
