"""Fighting several pairs as `tcs fight` would, but within a time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from tcs.captains.command import Contender
from tcs.rules.scenario import Scenario
from tcs.trials.fights import Watcher, fight
from tcs.trials.forecast import HURRIED, Forecast
from tcs.trials.plans import NO_PLAN, plans_for, with_plans

_SHARE_FOR_PLANS, _LEAST_SECONDS_FOR_PLANS = 0.7, 1.5
_LEAST_SECONDS_FOR_BATTLES = 3  # shared by all the pairs, even after a stop: ten battles would say next to nothing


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
