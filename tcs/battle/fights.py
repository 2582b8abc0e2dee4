"""Fighting many battles on every core, within a time if need be. A seed gives one result on any number of cores."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import count, islice

import numpy as np

from tcs.battle.arena import Arena, FoughtBattles, following, lots_for, threads
from tcs.battle.captain import Command, Contender
from tcs.battle.engine_record import TurnRecord
from tcs.battle.forecast import HURRIED, Forecast, share_of
from tcs.battle.muster import Muster
from tcs.battle.plans import NO_PLAN, planned, plans_for, with_plans
from tcs.fleet.scenario import Scenario
from tcs.support.problems import refuse

BATTLES_IN_A_BATCH = 10
LEAST_BATTLES, MOST_BATTLES = 100, 1_000_000
PRECISION = 0.03
_SECONDS_BETWEEN_REPORTS = 0.3
COMPILING = "Compiling the battle engine. That takes about a minute, and is done only once"
PLANNING = "The captains are trying out plans"

_SHARE_FOR_PLANS, _LEAST_SECONDS_FOR_PLANS = 0.7, 1.5
_LEAST_SECONDS_FOR_BATTLES = 3  # shared by all the pairs, even after a stop: ten battles would say next to nothing


class Watcher:
    """Whoever waits for a long job. This one wants to know nothing, and never stops it."""

    def compiling(self, share_done: float) -> None:
        """The engine is being compiled, which is done once and takes about a minute."""

    def planning(self) -> None:
        """The captains are making their plans, which takes some seconds."""

    def progress(self, forecast: Forecast) -> None:
        """This is the estimate so far."""

    def searching(self, share_done: float, words: str) -> None:
        """This is how a search is getting on."""

    def keep(self, workbook: Callable[[], bytes]) -> None:
        """This makes the workbook of a fleet that a search has found, and could go on from after a restart."""

    def wants_to_stop(self) -> bool:
        return False

    def interrupted(self) -> None:
        """Ctrl+C was pressed. Unless this raises an error, what there is so far is kept."""
        raise KeyboardInterrupt


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


def dice_for(seed: int, batch: int) -> np.random.Generator:
    """The dice of one batch of battles."""
    return np.random.default_rng([seed, batch])


def _batches(arena: Arena, seed: int, battles: int | None, pool: ThreadPoolExecutor) -> Iterator[FoughtBattles]:
    """The batches in order, with a few being fought ahead."""
    starts = count(0, BATTLES_IN_A_BATCH) if battles is None else range(0, battles, BATTLES_IN_A_BATCH)
    sizes = (BATTLES_IN_A_BATCH if battles is None else min(BATTLES_IN_A_BATCH, battles - start) for start in starts)
    futures = (pool.submit(arena.fight, size, dice_for(seed, number)) for number, size in enumerate(sizes))
    ahead: deque[Future[FoughtBattles]] = deque(islice(futures, 2 * threads()))
    while ahead:
        yield ahead.popleft().result()
        ahead.extend(islice(futures, 1))


def first_battle(forecast: Forecast) -> tuple[Muster, list[TurnRecord]]:
    """A forecast's first battle, fought again with the same dice and recorded."""
    dice, pair = dice_for(forecast.seed, 0), forecast.contenders
    command = Command(following(pair, lots_for(pair, 1, dice)[0]), forecast.scenario)
    return command.muster, command.play_out(dice)


def _is_sharp(wins: Sequence[int], battles: int) -> bool:
    chances = (share_of(each, battles) for each in wins)
    return battles >= LEAST_BATTLES and all(max(c.high - c.mean, c.mean - c.low) <= PRECISION for c in chances)


def fight(
    contenders: Sequence[Contender],
    scenario: Scenario,
    seed: int,
    battles: int | None = None,
    watcher: Watcher | None = None,
) -> Forecast:
    """Fight so many battles, or else until each chance to win is known to within 3 points."""
    if battles is not None and not 1 <= battles <= MOST_BATTLES:
        raise refuse(f"tcs cannot fight {battles:,} battles.", f"Ask for 1 to {MOST_BATTLES:,}.")
    if seed < 0:
        raise refuse("A seed cannot be negative.", "Give a whole number from 0 up.")
    watcher, arena = watcher or Watcher(), Arena(contenders, scenario)
    arena.warm_up(watcher.compiling)
    watcher.planning()
    arena = arena.under(contenders := planned(contenders, scenario, watcher.wants_to_stop))
    done, wins, fought, next_report = list[FoughtBattles](), [0, 0], 0, 0.0
    pool = ThreadPoolExecutor(threads())
    try:
        for batch in _batches(arena, seed, battles, pool):
            done.append(batch)
            wins = [wins[side] + int((batch.outcomes["winner"] == side).sum()) for side in (0, 1)]
            fought += len(batch.outcomes)
            if watcher.wants_to_stop() or (battles is None and _is_sharp(wins, fought)):
                break
            if (now := time.monotonic()) >= next_report:
                watcher.progress(Forecast(contenders, scenario, seed, done))
                next_report = now + max(_SECONDS_BETWEEN_REPORTS, 20 * (time.monotonic() - now))
    except KeyboardInterrupt:
        if not done:
            raise
        watcher.interrupted()
    finally:
        pool.shutdown(cancel_futures=True)
    return Forecast(contenders, scenario, seed, done)


class Deadline(Watcher):
    """Wants to stop when the seconds are up or another watcher does, but not before the least have passed."""

    def __init__(self, watcher: Watcher, seconds: float, least: float = 0) -> None:
        self._watcher, self.was_reached = watcher, False
        self._earliest, self.end = time.monotonic() + least, time.monotonic() + seconds

    def wants_to_stop(self) -> bool:
        now = time.monotonic()
        self.was_reached = now >= self._earliest and (self._watcher.wants_to_stop() or now > self.end)
        return self.was_reached


def fights_within(
    matches: Sequence[Sequence[Sequence[Contender]]],
    scenario: Scenario,
    seed: int,
    battles: int,
    seconds: float,
    watcher: Watcher,
    tell: Callable[[int], None] = lambda _: None,
) -> list[Forecast]:
    """A forecast for each pair. A match is some pairs of the same two fleets, which may have other orders.

    Each match has an equal share of the time that is left. `tell` is given the number of matches that are done.
    """
    end, forecasts = time.monotonic() + seconds, list[Forecast]()
    for done, pairs in enumerate(matches):
        tell(done)
        share = (end - time.monotonic()) / (len(matches) - done)
        whole, planning = Deadline(watcher, share), Deadline(watcher, _SHARE_FOR_PLANS * share)
        may_plan = _SHARE_FOR_PLANS * share > _LEAST_SECONDS_FOR_PLANS and not watcher.wants_to_stop()
        mixes = plans_for(pairs[0], scenario, planning.wants_to_stop) if may_plan else [NO_PLAN] * 2
        notes = () if may_plan and not planning.was_reached else (HURRIED,)
        for place, pair in enumerate(pairs):
            first, second = with_plans(pair, mixes)
            least = _LEAST_SECONDS_FOR_BATTLES / (len(matches) * len(pairs))
            its_time = Deadline(watcher, (whole.end - time.monotonic()) / (len(pairs) - place), least)
            sides = [replace(first, notes=(*first.notes, *notes)), second]
            forecasts.append(fight(sides, scenario, seed, battles, its_time))
    return forecasts
