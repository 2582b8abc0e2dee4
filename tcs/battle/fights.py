"""Fighting many battles on every core, within a time if need be. A seed gives one result on any number of cores."""

import secrets
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from tcs.battle.arena import Arena, FoughtBattles, following, lots_for, threads
from tcs.battle.captain import Command, Contender, as_simulated
from tcs.battle.engine_record import TurnRecord
from tcs.battle.forecast import UNPLANNED, Forecast
from tcs.battle.muster import Muster
from tcs.battle.plans import Plans, plans_for, with_plans
from tcs.battle.trial_battles import identity
from tcs.fleet.scenario import Scenario
from tcs.support import work_store
from tcs.support.long_work import NOBODY_WATCHING, SECONDS_BETWEEN_SAVES, Timer, Watcher
from tcs.support.problems import refuse
from tcs.support.simulation import share_of

BATTLES_IN_A_BATCH, BATTLES_FOR_AN_ESTIMATE = 10, 40
LEAST_BATTLES, MOST_BATTLES = 100, 1_000_000
PRECISION = 0.03
_SECONDS_BETWEEN_REPORTS = 0.3

# Of a match's equal share of the time. Most matches are quick to plan, so one that is not may take more than its share.
_SHARES_FOR_PLANS, _SECONDS_FOR_BATTLES, _SECONDS_FOR_FULL_PLANS = 2.5, 0.5, 60
_LEAST_SECONDS_FOR_BATTLES = 3  # shared by all the pairs, even after a stop: ten battles would say next to nothing


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


def dice_for(seed: int, batch: int) -> np.random.Generator:
    """The dice of one batch of battles."""
    return np.random.default_rng([seed, batch])


def _batches(arena: Arena, seed: int, battles: int, first: int, pool: ThreadPoolExecutor) -> Iterator[FoughtBattles]:
    """The batches in order from the one with this number, with a few being fought ahead."""
    sizes = (min(BATTLES_IN_A_BATCH, battles - start) for start in range(0, battles, BATTLES_IN_A_BATCH))
    numbered = islice(enumerate(sizes), first, None)
    futures = (pool.submit(arena.fight, size, dice_for(seed, number)) for number, size in numbered)
    ahead: deque[Future[FoughtBattles]] = deque(islice(futures, 2 * threads()))
    while ahead:
        yield ahead.popleft().result()
        ahead.extend(islice(futures, 1))


def first_battle(forecast: Forecast) -> tuple[Muster, list[TurnRecord]]:
    """A forecast's first battle, fought again with the same dice and recorded."""
    dice, pair = dice_for(forecast.seed, 0), as_simulated(forecast.contenders)
    command = Command(following(pair, lots_for(pair, 1, dice)[0]), forecast.scenario)
    return command.muster, command.play_out(dice)


def _is_sharp(wins: Sequence[int], battles: int) -> bool:
    chances = (share_of(each, battles) for each in wins)
    return battles >= LEAST_BATTLES and all(max(c.high - c.mean, c.mean - c.low) <= PRECISION for c in chances)


def fought(
    contenders: Sequence[Contender],
    scenario: Scenario,
    plans: Plans,
    seed: int,
    battles: int | None,
    watcher: Watcher = NOBODY_WATCHING,
) -> Forecast:
    """Battles under these plans. They are kept on disk, so a fight that is asked for again goes on from there."""
    sides, pool = with_plans(contenders, plans.mixes), ThreadPoolExecutor(threads())
    orders = [(each.orders.rows, each.orders.plan, each.orders.mix) for each in sides]
    kept = work_store.recall(key := work_store.digest_of(*map(identity, sides), orders, scenario, seed, battles)) or []
    done, wins, count = list[FoughtBattles](), [0, 0], 0
    reports, saves = Timer(_SECONDS_BETWEEN_REPORTS), Timer(SECONDS_BETWEEN_SAVES)
    try:
        for batch in chain(kept, _batches(Arena(sides, scenario), seed, battles or MOST_BATTLES, len(kept), pool)):
            done.append(batch)
            wins = [wins[side] + int((batch.outcomes["winner"] == side).sum()) for side in (0, 1)]
            count += len(batch.outcomes)
            if battles is None and _is_sharp(wins, count):
                break
            if len(done) > len(kept):
                if watcher.wants_to_stop():
                    break
                reports.if_due(lambda: watcher.show(Forecast(sides, scenario, seed, done, plans.doubt)))
                saves.if_due(lambda: work_store.keep(key, done))
    finally:
        pool.shutdown(cancel_futures=True)
    if len(done) > len(kept):
        work_store.keep(key, done)
    return Forecast(sides, scenario, seed, done, plans.doubt)


def fight(
    contenders: Sequence[Contender],
    scenario: Scenario,
    seed: int,
    battles: int | None = None,
    watcher: Watcher = NOBODY_WATCHING,
    *,
    is_brief: bool = False,
) -> Forecast:
    """Fight so many battles, or else until the dice leave each chance to win good to 3 points.

    The watcher is shown a forecast at once, and then ever sharper ones. For `is_brief`, see `plans_for`.
    """
    if battles is not None and not 1 <= battles <= MOST_BATTLES:
        raise refuse(f"tcs cannot fight {battles:,} battles.", f"Ask for 1 to {MOST_BATTLES:,}.")
    if seed < 0:
        raise refuse("A seed cannot be negative.", "Give a whole number from 0 up.")

    def estimate(plans: Plans) -> Forecast:
        few = BATTLES_FOR_AN_ESTIMATE if plans.doubt == UNPLANNED else LEAST_BATTLES
        return fought(contenders, scenario, plans, seed, min(few, battles or few))

    def show(plans: Plans) -> None:
        watcher.show(estimate(plans))
        watcher.tell(None, "The captains are trying out plans")

    Arena(contenders, scenario).warm_up(watcher)
    plans = plans_for(contenders, scenario, replace(watcher, show=show), is_brief=is_brief)
    if watcher.wants_to_stop():
        return estimate(plans)
    watcher.tell(None, "Fighting")
    return fought(contenders, scenario, plans, seed, battles, watcher)


def fights_within(
    pairs: Sequence[Sequence[Contender]], scenario: Scenario, seed: int, battles: int, seconds: float, watcher: Watcher
) -> list[Forecast]:
    """A forecast for each pair, in the time that there is."""
    end, forecasts = time.monotonic() + seconds, list[Forecast]()
    for done, pair in enumerate(pairs):
        watcher.tell(done / len(pairs), f"Fighting with fresh dice: match {done + 1:,} of {len(pairs):,}")
        left, to_come = end - time.monotonic(), len(pairs) - done
        for_plans, plans = min(_SHARES_FOR_PLANS * left / to_come, left - _SECONDS_FOR_BATTLES * to_come), Plans()
        if for_plans > 0 and not watcher.wants_to_stop():
            plans = plans_for(pair, scenario, watcher.within(for_plans), is_brief=for_plans < _SECONDS_FOR_FULL_PLANS)
        its_time = watcher.within((end - time.monotonic()) / to_come, _LEAST_SECONDS_FOR_BATTLES / len(pairs))
        forecasts.append(fought(pair, scenario, plans, seed, battles, its_time))
    return forecasts
