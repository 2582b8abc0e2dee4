"""The single changes to a fleet that look most likely to help it against one opponent."""

from dataclasses import replace
from typing import NamedTuple

from tcs.captains.command import Contender
from tcs.captains.orders import Orders, plan_in_force
from tcs.search.blueprints import blueprint_of
from tcs.search.building import built
from tcs.search.describing import fleet_in_brief
from tcs.search.gains import gains_of, single_changes
from tcs.search.search import Allowance, Search
from tcs.search.workers import workers
from tcs.services.found_fleets import for_any_enemy, workbook_of
from tcs.trials.fights import Watcher
from tcs.trials.forecast import Forecast
from tcs.workbook.entry import Entry

_CHANGES_TO_TRY, _CHANGES_TO_MEASURE, _CHANGES_TO_KEEP = 240, 6, 3


class ChangedFleet(NamedTuple):
    change: str
    in_brief: str
    workbook: bytes


class LikelyChanges(NamedTuple):
    fleets: list[ChangedFleet]  # the likeliest first
    tried: int
    possible: int


def likely_changes(forecast: Forecast, own: Entry, named_as: str, watcher: Watcher) -> LikelyChanges:
    """Changes to the first side's designs, sifted under the plans that both sides had in the forecast.

    Captains would plan afresh for a changed fleet, so only a fight of its own can say what a change is worth.
    """
    scenario, planned = forecast.scenario, forecast.contenders
    mine = for_any_enemy(own, scenario)
    mine = replace(mine, orders=Orders(rows=[*plan_in_force(planned[0].orders), *mine.orders.rows]))
    rows = [row for row in planned[1].orders.rows if all(isinstance(each, str) for each in row.cells.get("Target", ()))]
    allowance = Allowance(0, _CHANGES_TO_TRY)
    with workers(0) as pool:
        search = Search(scenario, forecast.seed, pool, allowance)
        search.root = blueprint_of(mine.fleet, mine.orders)
        search.add_opponents([Contender(planned[1].verdict, replace(planned[1].orders, rows=rows))])
        search.weigh()
        changes = single_changes(
            search,
            lambda: allowance.used < 1 and not watcher.wants_to_stop(),
            with_orders=False,
            most=_CHANGES_TO_MEASURE,
        )
    fleets, met = list[ChangedFleet](), {mine.fleet.fingerprint}
    for gain in () if watcher.wants_to_stop() else gains_of(changes, mine, search).ranked:
        changed = gain.blueprint and built(gain.blueprint, scenario)
        if changed and changed.fleet.fingerprint not in met and len(fleets) < _CHANGES_TO_KEEP:
            met.add(changed.fleet.fingerprint)
            notes = [f"Changed from {own.name}. {gain.words}."]
            workbook = workbook_of(changed, own.name, named_as, notes, own, [None, *own.fleet.by_name])
            fleets.append(ChangedFleet(gain.words, fleet_in_brief(changed.fleet), workbook))
    return LikelyChanges(fleets, changes.tried, changes.possible)
