"""What a fleet's orders come to for each hull."""

from typing import NamedTuple

from tcs.battle import choices
from tcs.battle.choices import CAPTAIN
from tcs.battle.orders import (
    CHOICES,
    CLASSES_BY,
    CLASSES_WITH,
    IN_LINE,
    RANGE,
    RANGES,
    SWITCH_OFF,
    SWITCHES,
    TARGET,
    NamedHulls,
    Orders,
    illegal_orders,
)
from tcs.battle.state import Order, Quota, Run
from tcs.combat import slots
from tcs.rules.scenario import Scenario
from tcs.ships.fleet import Fleet
from tcs.support.problems import raise_any


def first_hulls(fleet: Fleet) -> dict[str, int]:
    """The place of each class's first hull among all the fleet's hulls."""
    firsts, count = {}, 0
    for ship in fleet.ships:
        firsts[ship.name], count = count, count + ship.count
    return firsts


def _runs(hulls: NamedHulls, fleet: Fleet) -> list[Run]:
    first = first_hulls(fleet)[hulls.name]
    runs = hulls.runs or (range(1, fleet.by_name[hulls.name].count + 1),)
    return [Run(first + run.start - 1, first + run.stop - 1) for run in runs]


def _target_runs(target: str | NamedHulls, enemy: Fleet) -> list[Run]:
    if isinstance(target, NamedHulls):
        return _runs(target, enemy)
    if target in CLASSES_WITH:
        ships = [ship for ship in enemy.ships if CLASSES_WITH[target](ship)]
    else:
        ships = sorted(enemy.ships, key=CLASSES_BY[target])
    return [run for ship in ships for run in _runs(NamedHulls(ship.name), enemy)]


class Issued(NamedTuple):
    """A fleet's orders as the engine takes them."""

    orders: list[Order]
    by_hull: list[int]
    quotas: list[Quota]
    runs: list[Run]
    range_wanted: int

    @property
    def needs_captain(self) -> bool:
        """Whether anything is left to the captain, or needs its judgement of a hull."""
        return self.range_wanted == CAPTAIN or any(
            CAPTAIN in (getattr(order, name) for name, _ in CHOICES.values())
            or order.quota != Order().quota
            or order.fire == choices.CONCENTRATE
            or order.close == choices.YES
            for order in self.orders
        )


def issue(orders: Orders, fleet: Fleet, enemy: Fleet, scenario: Scenario) -> Issued:
    """Each hull's orders. A row for some hulls overrules one for their class, and that one for the fleet, cell by cell.

    Raises InputError for an illegal order. The fleet's row does not move tugs out of the safe area.
    """
    raise_any(illegal_orders(orders, fleet, scenario))
    rows = sorted(orders.rows, key=lambda row: (row.hulls is not None, bool(row.hulls and row.hulls.runs)))
    quotas, runs, settings, range_wanted = list[Quota](), list[Run](), [], CAPTAIN
    for row in rows:
        cells = row.cells
        setting = {name: words[cells[label]] for label, (name, words) in CHOICES.items() if label in cells}
        if IN_LINE in cells:
            setting["quota"] = len(quotas)
            quotas.append(Quota(cells[IN_LINE]))
        if TARGET in cells:
            setting["first_run"] = len(runs)
            runs += (run for target in cells[TARGET] for run in _target_runs(target, enemy))
            setting["end_run"] = len(runs)
        if SWITCH_OFF in cells:
            setting["switched_off"] = sum({slots.bit(SWITCHES[name]) for name in cells[SWITCH_OFF]})
        range_wanted = RANGES.get(cells.get(RANGE, ""), range_wanted)
        settings.append(setting)

    by_hull: list[dict[str, int]] = [{} for _ in range(fleet.hulls)]
    is_tug = [scenario.starts_safe(ship.design.role) for ship in fleet.ships for _ in range(ship.count)]
    for row, setting in zip(rows, settings, strict=True):
        for run in _runs(row.hulls, fleet) if row.hulls else [Run(0, fleet.hulls)]:
            for hull in range(run.first, run.end):
                by_hull[hull] |= setting
                if is_tug[hull] and row.hulls is None and "station" in setting:
                    by_hull[hull]["station"] = choices.IN_SAFETY
    distinct: dict[tuple[tuple[str, int], ...], int] = {}
    numbers = [distinct.setdefault(tuple(sorted(setting.items())), len(distinct)) for setting in by_hull]
    return Issued([Order(**dict(setting)) for setting in distinct], numbers, quotas, runs, range_wanted)
