"""What each single change to a player's fleet gains."""

from collections.abc import Callable, Sequence
from math import hypot
from random import Random
from typing import Any, NamedTuple

import numpy as np

from tcs.captains.command import Contender
from tcs.search.blueprints import Blueprint
from tcs.search.changes import Change, every_change
from tcs.search.judging import Candidate
from tcs.search.search import GENERATION, Search
from tcs.trials.arena import Arena, Array
from tcs.trials.forecast import Estimate, chance_in_words, mean_of, most_lost, share_of

AS_IT_IS = "No change"
HEADINGS = ("Rank", "Change", "Wins", "Gain", "Lead, %", "Gain")
_SHOWN, _SIFTED = 10, 30
_FIRST_BATTLES, _SECOND_BATTLES, _FINAL_BATTLES = 3, 12, 120  # the last are shared among the opponents
_SHARE_OF_SEARCH = 0.35


class Gain(NamedTuple):
    """One change, in fresh battles against all the opponents."""

    words: str
    wins: Estimate
    lead: Estimate  # the enemy's percentage lost, less its own
    rank: int = 0  # shared by those that chance could have parted


def _differ(one: Estimate, other: Estimate) -> bool:
    return abs(one.mean - other.mean) > hypot(one.high - one.low, other.high - other.low) / 2


class Gains:
    """The best changes in order, with the fleet as it is among them."""

    def __init__(self, as_it_is: Gain, others: Sequence[Gain], tried: int, possible: int, battles: int) -> None:
        self.as_it_is, self.tried, self.possible, self.battles = as_it_is, tried, possible, battles
        self.is_by_wins = any(_differ(each.wins, as_it_is.wins) for each in others)
        self.ranked: list[Gain] = []
        head = None
        for place, gain in enumerate(sorted([as_it_is, *others], key=self._order), 1):
            if head is None or _differ(self._measure(head), self._measure(gain)):
                head = gain._replace(rank=place)
            self.ranked.append(gain._replace(rank=head.rank))

    def _measure(self, gain: Gain) -> Estimate:
        return gain.wins if self.is_by_wins else gain.lead

    def _order(self, gain: Gain) -> tuple[float, float]:
        return -self._measure(gain).mean, -gain.lead.mean

    @property
    def basis(self) -> str:
        measure = "its chance to win" if self.is_by_wins else "its lead, since none moves the chance to win"
        return (
            f"The best of {self.tried:,} single changes tried, out of {self.possible:,}, ranked by {measure}, in "
            f"{self.battles:,} fresh battles each. = marks a tie: chance could have parted them. The lead is the "
            "enemy's loss less its own. After each change the class is sized again and the counts fill the budget."
        )

    def cells(self, gain: Gain) -> list[str]:
        """One change's figures under HEADINGS."""
        is_tied = sum(each.rank == gain.rank for each in self.ranked) > 1
        wins, lead, before = gain.wins, gain.lead, self.as_it_is
        return [
            f"{'=' if is_tied else ''}{gain.rank}",
            gain.words,
            chance_in_words(wins),
            f"{100 * (wins.mean - before.wins.mean):+.0f}",
            "{:.1f} ({:.1f} to {:.1f})".format(*lead),
            f"{lead.mean - before.lead.mean:+.1f}",
        ]

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {"rank": each.rank, "change": each.words, "win_chance": each.wins.as_json(), "lead": each.lead.as_json()}
            for each in self.ranked
        ]


def _measured(words: str, contender: Contender, number: int, search: Search) -> Gain:
    each, batches = -(-_FINAL_BATTLES // len(search.opponents)), list[Array]()
    for place, enemy in enumerate(search.opponents):
        arena = Arena([contender, enemy], search.short_game)
        batches.append(arena.fight(each, np.random.default_rng([search.brief.seed, number, place, 0, 2])).outcomes)
    outcomes = np.concatenate(batches)
    leads = outcomes["lost_b"] - outcomes["lost_a"]
    own, *theirs = (most_lost(e.fleet.ships, e.fleet.cost, search.short_game) for e in (contender, *search.opponents))
    wins = share_of(int((outcomes["winner"] == 0).sum()), len(outcomes))
    return Gain(words, wins, mean_of(leads, -own, max(theirs)))


def single_changes(search: Search, own: Blueprint, as_it_is: Contender, go_on: Callable[[], bool]) -> Gains:
    """Try the changes one at a time, in a share of the search's allowance. The search goes on from the best."""
    every = every_change(own, search.brief.scenario)
    Random(search.brief.seed).shuffle(every)
    every.insert(0, Change("Only the counts, to fill the budget", own))

    def first_look(job: tuple[Change, int]) -> tuple[str, Candidate | None]:
        candidate = search.candidate(job[0].blueprint, job[1])
        if candidate:
            search.fight(candidate, _FIRST_BATTLES).rest()
        return job[0].words, candidate

    best, tried = list[tuple[str, Candidate]](), 0
    while tried < len(every) and (not tried or (search.allowance.used < _SHARE_OF_SEARCH and go_on())):
        jobs = [(change, search.new_number()) for change in every[tried : tried + GENERATION]]
        best += ((words, candidate) for words, candidate in search.on_every_core(first_look, jobs) if candidate)
        best = sorted(best, key=lambda each: -each[1].merit)[:_SIFTED]
        tried, search.allowance.tried = tried + len(jobs), search.allowance.tried + len(jobs)
    search.on_every_core(lambda each: search.fight(each[1], _SECOND_BATTLES).rest(), best)
    best = sorted(best, key=lambda each: -each[1].merit)[:_SHOWN]
    for _, candidate in best:
        search.admit(candidate)
    shown = [(AS_IT_IS, as_it_is, 0), *((words, each.contender, each.number) for words, each in best)]
    first, *others = search.on_every_core(lambda job: _measured(*job, search), shown)
    battles = -(-_FINAL_BATTLES // len(search.opponents)) * len(search.opponents)
    return Gains(first, others, tried, len(every), battles)
