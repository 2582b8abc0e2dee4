"""What one class can hurt, and be hurt by, among the warships of the stock threats."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from tcs.combat.match_ups import MatchUp, chance_text
from tcs.combat.odds import Odds, Situation
from tcs.rules.scenario import Scenario
from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.workbook import samples


class Meeting(NamedTuple):
    """One class against one of a threat's. The texts are blank where nothing can hurt."""

    threat: str
    enemy: Ship
    hurts: str
    is_hurt_by: str


@lru_cache(maxsize=8)
def _fleets(scenario: Scenario) -> list[Fleet]:
    return [entry.fleet for entry in samples.threats(scenario)]


def _best_battery(match_up: MatchUp) -> str:
    """The battery that is likeliest to do damage with one shot, at its better range."""
    shots = ((shot.hurts, each.name) for each in match_up.batteries for shot in each.shots.values() if shot)
    chance, name = max(shots, default=(Fraction(0), ""))
    return f"{chance_text(chance)}, {name}" if chance else ""


def meetings(ship: Ship, scenario: Scenario) -> list[Meeting]:
    one = Fleet("", (replace(ship, design=replace(ship.design, count=1)),))
    found = []
    for threat in _fleets(scenario):
        for mine, theirs in zip(*Odds([one, threat], scenario, Situation()).sides, strict=True):
            if mine.target.ship.armed:
                found.append(Meeting(threat.name, mine.target.ship, _best_battery(mine), _best_battery(theirs)))
    return found
