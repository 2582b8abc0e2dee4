"""The side games' figures as tables."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from tcs.combat.match_ups import chance_text
from tcs.reports.model import Section, table_section
from tcs.scales import tradewar
from tcs.scales.ground import GroundUnit
from tcs.scales.sheets.units import Units
from tcs.scales.tradewar import BUILDINGS, Market, Turn, total
from tcs.scales.unit_battle import UnitBattle
from tcs.scales.units import SpaceUnit
from tcs.support.figures import Amount, exact, fixed, listed, number

_LONGEST_FRACTION = 10**12


def _decimal(chance: Fraction) -> str:
    """Six decimals. Only a certainty reads as 1, and only an impossibility as 0."""
    if chance in (0, 1):
        return str(chance)
    return {"0.000000": "<0.000001", "1.000000": ">0.999999"}.get(text := fixed(chance, 6), text)


def _outcomes(battle: UnitBattle) -> Section:
    chances = {f"{side.name} wins": battle.wins(place) for place, side in enumerate(battle.sides)}
    chances |= {"Both are destroyed": battle.both_destroyed}
    chances |= {"Neither can hit the other": battle.stalemate} if battle.stalemate else {}
    chances |= {"It ends in round one": battle.rounds[0].is_over}
    rows = [
        (
            name,
            _decimal(chance),
            exact(chance) if chance.denominator < _LONGEST_FRACTION else "a long fraction, in the JSON",
        )
        for name, chance in chances.items()
    ]
    note = "Fire is simultaneous, a damaged unit fires in full, and an owner loses as few as it can, from the top."
    return table_section("The whole battle", ("Outcome", "Chance", "Exactly"), "<><", rows, note)


def _survivors(battle: UnitBattle, place: int) -> Section:
    side, standings = battle.sides[place], [*battle.rounds, battle.end]
    rows = [
        [str(left), *(chance_text(standing.left[place][left]) for standing in standings)]
        for left in range(len(side.each), -1, -1)
    ]
    rows.append(["Mean", *(fixed(standing.mean_left(place), 2) for standing in standings)])
    rows.append(["Over", *(chance_text(standing.is_over) for standing in standings)])
    headings = ["Left", *(f"Round {number}" for number in range(1, len(standings))), "At the end"]
    note = f"On average it loses units costing {fixed(battle.cost_lost(place), 2)}, out of {number(side.cost)}."
    return table_section(
        f"The survivors of {side.name}", headings, "<" + ">" * len(standings), rows, note if side.cost else ""
    )


def _unit_row(unit: SpaceUnit) -> list[str]:
    figures: list[Amount] = [unit.count, 100 * unit.hit_chance, unit.attacks, unit.hit_points, unit.cost]
    return [unit.side, unit.name, *map(number, figures), number(unit.mean_hits)]


def battle_sections(battle: UnitBattle) -> list[Section]:
    rows = [_unit_row(unit) for side in battle.sides for unit in side.units]
    headings = ("Side", "Unit", "Count", "Hit chance %", "Attacks", "Hit points", "Cost", "Mean hits a round")
    return [
        _outcomes(battle),
        table_section("The units", headings, "<<>>>>>>", rows),
        _survivors(battle, 0),
        _survivors(battle, 1),
    ]


def ground_sections(units: Sequence[GroundUnit]) -> Iterator[Section]:
    for unit in units:
        rows = [*unit.rows, ("Chance to hit", unit.chance_in_words, "two dice, before any modifier")]
        yield table_section(f"{unit.name}, of {unit.side}", ("Attribute", "Figure", "From"), "<<<", rows, unit.motive)


def unit_sections(units: Units) -> list[Section]:
    return [*(battle_sections(units.battle) if units.battle else ()), *ground_sections(units.ground)]


def _world_row(market: Market) -> list[str]:
    return [
        market.world.name,
        str(market.value),
        ", ".join(why for _, why in market.points) or "nothing",
        listed(f"{share} to {transport.name}" for transport, share in market.shares.items()),
        *(str(market.cost_of(kind)) for kind in BUILDINGS),
    ]


def _pirates(turn: Turn) -> Section:
    def risk(market: Market, pirate: str) -> str:
        if (chance := market.chance_identified(pirate)) is None:
            return "no law level"
        return (
            f"{chance * 36} in 36, {chance_text(chance)}"
            if chance == market.world.chance_identified
            else "none: informant"
        )

    rows = [
        [
            world.name,
            "?" if world.law_level is None else str(world.law_level),
            *(risk(market, each) for each in turn.pirates),
        ]
        for world, market in turn.markets.items()
    ]
    note = (
        f"A pirate is identified on the law level or less, on two dice. An informant costs {tradewar.INFORMANT_COST}."
    )
    headings = ("World", "Law level", *turn.pirates)
    return table_section("A pirate's chance of being identified", headings, "<>" + "<" * len(turn.pirates), rows, note)


def turn_sections(turn: Turn) -> Iterator[Section]:
    rows = [
        [
            each.player + (" (pirate)" if each.is_pirate else ""),
            *map(str, (total(each.income), each.upkeep.points, each.net, total(each.score))),
        ]
        for each in turn.accounts
    ]
    yield table_section("This turn", ("Player", "Income", "Upkeep", "Net", "Score"), "<>>>>", rows)
    headings = ("World", "Value", "From", "Shared out", *(kind.capitalize() for kind in BUILDINGS))
    note = "Each thing under From is worth 1. The last three columns are what each costs to build there now."
    yield table_section(
        "The worlds", headings, "<><<>>>", [_world_row(market) for market in turn.markets.values()], note
    )
    for account in turn.accounts:
        kinds = (("Income", account.income), ("Upkeep", [account.upkeep]), ("Score", account.score))
        working = [(kind, str(line.points), line.working) for kind, lines in kinds for line in lines]
        rated = (
            f"{each.name} is {each.ratings}."
            for each in turn.transports
            if each.player == account.player and each.ratings
        )
        yield table_section(
            f"The working for {account.player}", ("", "Points", "From"), "<><", working, " ".join(rated)
        )
    if turn.pirates:
        yield _pirates(turn)


def turn_json(turn: Turn) -> dict[str, Any]:
    """What `tcs tradewar --json` prints, after its format."""
    worlds = [
        {
            "name": world.name,
            "value": market.value,
            "base_value": sum(points for points, _ in world.points),
            "shares": {transport.name: share for transport, share in market.shares.items()},
            "costs": {kind: market.cost_of(kind) for kind in BUILDINGS},
            "pirate_identified": None if world.chance_identified is None else exact(world.chance_identified),
        }
        for world, market in turn.markets.items()
    ]
    players = [
        {"name": each.player, "income": total(each.income), "upkeep": each.upkeep.points, "score": total(each.score)}
        for each in turn.accounts
    ]
    findings = [{"cell": each.cell, "message": each.message, "fix": each.fix} for each in turn.breaches]
    return {"legal": not findings, "findings": findings, "worlds": worlds, "players": players}
