"""What many battles between two fleets came to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, partial
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tcs.battle.captain import Contender, as_simulated
from tcs.battle.muster import turn_limit
from tcs.damage.fates import NOBODY, most_a_hull_loses
from tcs.damage.match_result import told_apart
from tcs.fleet.design import System
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.verdict import JSON_FORMAT
from tcs.support.simulation import Estimate, chance_in_words, mean_of, share_of
from tcs.workbook.orders import plan_in_force

if TYPE_CHECKING:
    import pandas as pd

    from tcs.battle.arena import Array, FoughtBattles

# One planning moves an even chance by some 7 points, which is as much as the dice of 50 battles do.
_USUAL_DOUBT, _USUAL_COUNTS_AS = 1 / 50, 2  # the second is in plannings
CLASS_HEADINGS = ("Hulls", "Lost whole", "Its cost lost, %", "Destroyed, MCr", "For each MCr", "For each pilot")
HURRIED = (
    "A chance with a ? is only a first estimate. The captains had not finished their plans, which can change it wholly."
)
SIMULATED = (
    "This is a simulation from unofficial tables, which were not checked against the rulebooks. Each interval is 95%."
)


class Doubt(NamedTuple):
    """How far a mean would move if the captains planned afresh, as a share of the variance of one battle's figure."""

    of_wins: float = 0
    of_losses: float = 0


NO_DOUBT, UNPLANNED = Doubt(), Doubt(inf, inf)
ONE_PLANNING = Doubt(_USUAL_DOUBT, _USUAL_DOUBT)


def doubt_between(trials: Sequence[Array]) -> Doubt:
    """From some battles under each of several plannings. A few may agree by chance, so the usual doubt counts too."""

    def of(name: str, figure: Callable[[Array], Array] = lambda column: column) -> float:
        figures = np.array([figure(outcomes[name]) for outcomes in trials], float)
        between = len(trials) * figures.mean(axis=1).var() / max(figures.var(), 1e-9)
        return float(_USUAL_COUNTS_AS * _USUAL_DOUBT + between) / (_USUAL_COUNTS_AS + len(trials) - 1) / len(trials)

    return Doubt(max(of("winner", partial(np.equal, side)) for side in (0, 1)), max(of("lost_a"), of("lost_b")))


def most_lost(ships: Iterable[Ship], spent: Fraction, scenario: Scenario) -> float:
    """The most that these classes could lose, as a percentage of what was spent."""
    return float(100 * sum(ship.count * most_a_hull_loses(ship, scenario) for ship in ships) / spent)


class ClassFigures(NamedTuple):
    """One class in the mean battle. Points are percent of the cost of the fleet that loses them."""

    ship: Ship
    cost_points: float
    lost: Estimate  # in points
    destroyed: Estimate  # in MCr
    ends: list[float]  # hulls, vaporized, abandoned, wrecked, stranded and then the rest
    disarmed: list[float]  # hulls, by the reason
    shots: float
    hits: float
    through: float
    results: list[float]  # by Harm

    @property
    def pilots(self) -> int:
        return self.ship.count * self.ship.crew.pilots

    @property
    def lost_percent(self) -> float:
        """Its loss as a percentage of its own cost."""
        return 100 * self.lost.mean / self.cost_points

    @property
    def hulls_lost(self) -> float:
        return sum(self.ends[:-1])

    @property
    def destroyed_for_cost(self) -> float:
        """The MCr that it destroyed for each MCr that it cost."""
        return self.destroyed.mean / float(self.ship.cost)

    @property
    def cells(self) -> list[str]:
        """Its figures under CLASS_HEADINGS."""
        return [
            f"{self.ship.count:,}",
            f"{self.hulls_lost:.1f}",
            "{:.0f} ({:.0f} to {:.0f})".format(*(100 * points / self.cost_points for points in self.lost)),
            "{:,.0f} ({:,.0f} to {:,.0f})".format(*self.destroyed),
            f"{self.destroyed_for_cost:.2f}",
            f"{self.destroyed.mean / self.pilots:,.0f}",
        ]

    def as_json(self) -> dict[str, Any]:
        figures = {
            "cost_mcr": float(self.ship.cost),
            "lost_mcr": self.lost_percent * float(self.ship.cost) / 100,
            "hulls_lost": self.hulls_lost,
            "destroyed_mcr": self.destroyed.mean,
            "destroyed_for_cost": self.destroyed_for_cost,
            "destroyed_for_pilot_mcr": self.destroyed.mean / self.pilots,
        }
        about = {"name": self.ship.name, "count": self.ship.count, "pilots": self.pilots}
        return about | {name: round(figure, 6) for name, figure in figures.items()}


class Forecast:
    """The battles that two fleets have fought from one seed."""

    def __init__(
        self,
        contenders: Sequence[Contender],
        scenario: Scenario,
        seed: int,
        batches: Sequence[FoughtBattles],
        doubt: Doubt = NO_DOUBT,
    ) -> None:
        self.doubt, self.was_hurried = doubt, doubt == UNPLANNED
        self.contenders, self.scenario, self.seed, self._batches = list(contenders), scenario, seed, list(batches)
        self.outcomes: Array = np.concatenate([batch.outcomes for batch in batches])
        self.count = len(self.outcomes)
        self.labels = told_apart([contender.label or contender.fleet.name for contender in contenders])
        self.wins = tuple(int((self.outcomes["winner"] == side).sum()) for side in (0, 1))
        self.draws = self.count - sum(self.wins)
        self.automatic = int(self.outcomes["is_automatic"].sum())
        self.win_chances = [share_of(wins, self.count, doubt.of_wins) for wins in self.wins]

    @property
    def battles(self) -> pd.DataFrame:
        """A row for each battle."""
        import pandas as pd

        winners = [None if winner == NOBODY else int(winner) for winner in self.outcomes["winner"]]
        return pd.DataFrame(
            {
                "winner_index": pd.array(winners, dtype="Int64"),
                "automatic": self.outcomes["is_automatic"],
                "turns": self.outcomes["turns"],
                "lost_percent_a": self.losses(0),
                "lost_percent_b": self.losses(1),
            }
        )

    @property
    def score(self) -> Estimate:
        """The first side's chance to win, with a draw as half."""
        return share_of(self.wins[0] + self.draws / 2, self.count, self.doubt.of_wins)

    @property
    def favourite(self) -> int | None:
        """The side that wins more often than chance explains, if either does."""
        if not (decided := sum(self.wins)):
            return None
        share = share_of(self.wins[0], decided, self.doubt.of_wins)
        return 0 if share.low > 0.5 else 1 if share.high < 0.5 else None

    @property
    def headline(self) -> str:
        side, draws = self.favourite, share_of(self.draws, self.count, self.doubt.of_wins)
        if self.was_hurried:
            return f"No verdict yet: as a first estimate, {self.labels[0]} wins {chance_in_words(self.win_chances[0])}"
        if draws.mean > 0.5:
            edge = "" if side is None else f", and {self.labels[side]} wins {chance_in_words(self.win_chances[side])}"
            return f"A draw: {chance_in_words(draws)} of battles are drawn{edge}"
        if side is None:
            return f"Too close to call: {self.labels[0]} wins {chance_in_words(self.win_chances[0])}"
        return f"{self.labels[side]} wins {chance_in_words(self.win_chances[side])}"

    @property
    def turns(self) -> Estimate:
        return mean_of(self.outcomes["turns"], 1, turn_limit(self.scenario), self.doubt.of_losses)

    def losses(self, side: int) -> Array:
        """One side's percentage lost in each battle."""
        found: Array = self.outcomes[("lost_a", "lost_b")[side]]
        return found

    def lost(self, side: int) -> Estimate:
        return mean_of(self.losses(side), 0, self.most_lost(side), self.doubt.of_losses)

    @property
    def lead(self) -> Estimate:
        """The second side's percentage lost, less the first's."""
        return mean_of(self.losses(1) - self.losses(0), -self.most_lost(0), self.most_lost(1), self.doubt.of_losses)

    def most_lost(self, side: int) -> float:
        fleet = self.contenders[side].fleet
        return most_lost(fleet.ships, fleet.cost, self.scenario)

    def spread(self, side: int) -> tuple[float, float]:
        """The percentages lost that nine battles in ten lie between."""
        low, high = np.percentile(self.losses(side), [5, 95])
        return float(low), float(high)

    @cached_property
    def by_turn(self) -> list[list[float]]:
        """For each side, its mean loss after each turn, up to the last that any battle reached."""
        sums = sum(batch.by_turn for batch in self._batches)
        found: list[list[float]] = (np.asarray(sums)[: self.outcomes["turns"].max()] / self.count).T.tolist()
        return found

    @cached_property
    def classes(self) -> list[list[ClassFigures]]:
        """For each side, each class's figures."""
        return [self._classes(side) for side in (0, 1)]

    def _classes(self, side: int) -> list[ClassFigures]:
        fleet, enemy = self.contenders[side].fleet, self.contenders[1 - side].fleet
        tallies = np.stack([batch.tallies[side] for batch in self._batches])
        mean = {name: (tallies[name].sum(axis=0) / self.count).tolist() for name in tallies.dtype.names or ()}
        sizes = np.array([len(batch.outcomes) for batch in self._batches])

        def estimate(name: str, place: int, most: float, scale: float = 1) -> Estimate:
            """A figure, with an interval from how it varies between batches."""
            by_batch = mean_of(tallies[name][:, place] / sizes, 0, most, self.doubt.of_losses * sizes.mean())
            middle = min(most, mean[name][place])
            return Estimate(scale * middle, scale * min(middle, by_batch.low), scale * max(middle, by_batch.high))

        places = {ship.name: place for place, ship in enumerate(as_simulated(self.contenders)[side].fleet.ships)}
        return [
            ClassFigures(
                ship,
                float(100 * ship.cost / fleet.cost),
                estimate("lost", place, most_lost([ship], fleet.cost, self.scenario)),
                estimate("destroyed", place, self.most_lost(1 - side) * bool(ship.armed), float(enemy.cost) / 100),
                *(mean[name][place] for name in ("ends", "disarmed", "shots", "hits", "through", "results")),
            )
            for ship, place in ((ship, places[ship.name]) for ship in fleet.ships)
        ]

    def result_json(self) -> dict[str, Any]:
        """One item of `results` in what `tcs fight --json` prints."""
        fleets = [
            {
                "name": contender.fleet.name,
                "legal": contender.verdict.legal,
                "orders": contender.orders.name,
                "plan": [row.as_words(contender.fleet) for row in plan_in_force(contender.orders)],
                "plans": [
                    {"share": round(share, 6), "rows": [row.as_words(contender.fleet) for row in plan_in_force(orders)]}
                    for share, orders in contender.orders.by_plan
                ],
                "wins": self.wins[side],
                "win_chance": self.win_chances[side].as_json(),
                "lost_percent": self.lost(side).as_json(),
                "lost_spread": [round(figure, 6) for figure in self.spread(side)],
                "lost_by_turn": [round(figure, 6) for figure in self.by_turn[side]],
                "classes": [figures.as_json() for figures in self.classes[side]],
            }
            for side, contender in enumerate(self.contenders)
        ]
        counts = {"battles": self.count, "draws": self.draws, "automatic": self.automatic}
        return counts | {"turns": self.turns.as_json(), "fleets": fleets, "notes": cautions_of([self])}

    def as_json(self) -> dict[str, Any]:
        """What `tcs fight --json` prints for these two fleets."""
        return {"format": JSON_FORMAT, **self.scenario.json_keys, "seed": self.seed, "results": [self.result_json()]}


def cautions_of(forecasts: Sequence[Forecast]) -> list[str]:
    """What a reader must know of these fleets and battles, a sentence for each. They are all under one scenario."""
    said, stopped, limit = [], 0, 0
    for forecast in forecasts:
        scenario, outcomes = forecast.scenario, forecast.outcomes
        for label, contender in zip(forecast.labels, forecast.contenders, strict=True):
            if not contender.verdict.legal:
                said.append(f"{label} is illegal under {scenario.title}.")
            if any(ship.rating(System.GLOBE) for ship in contender.fleet.ships):
                said.append(f"{label} fights with its black globes off.")
            if contender.damage:
                said.append(f"{label} starts with the damage in its workbook, and its losses include that.")
            said += contender.notes
        said += [HURRIED] if forecast.was_hurried else []
        if (limit := turn_limit(scenario)) != scenario.turn_limit:
            stopped += int(((outcomes["turns"] == limit) & ~outcomes["is_automatic"]).sum())
    if stopped:
        said.append(f"{stopped:,} of the battles were stopped at {limit:,} turns, and scored.")
    return list(dict.fromkeys(said))
