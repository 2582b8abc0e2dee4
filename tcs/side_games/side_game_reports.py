"""The side games' figures as tables, and their paper."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from tcs.damage.match_ups import chance_text
from tcs.fleet.fleet import COLOURS, Fleet, Livery, initials
from tcs.paper import counter_sheets
from tcs.paper.counter_faces import Face, Paint, Piece, back_of, title_fits
from tcs.paper.counter_sheets import CounterOptions
from tcs.paper.documents import report_paper
from tcs.paper.renderer import Document
from tcs.paper.style import Style
from tcs.side_games import ground_units, tradewar
from tcs.side_games.ground_units import GroundUnit
from tcs.side_games.ratings import LONE_SHIP_TIMES, AbstractAttack, RatedUnit, Squadron, mayday, squadrons
from tcs.side_games.space_units import SpaceUnit, UnitBattle
from tcs.side_games.tradewar import BUILDINGS, INFORMANT, MOST_INFORMANTS, Market, Turn, total
from tcs.side_games.tradewar_sheets import Position
from tcs.side_games.units_sheet import Units
from tcs.support.figures import Amount, exact, fixed, listed, number
from tcs.support.origin import column_letters
from tcs.support.report_model import (
    BAD,
    DOUBT,
    FAINT,
    STRONG,
    Block,
    Cell,
    Paragraph,
    Report,
    Row,
    Section,
    Table,
    TonedLine,
    table_section,
)

_LONGEST_FRACTION = 10**12

_SPARE_BUILDINGS = 2  # of each kind
_ART = {"warehouse": "empty", "office": "half", "factory": "full", INFORMANT: "contact"}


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


def _counters(
    owners: dict[str, list[Face]], legend: str, lost_word: str, style: Style, options: CounterOptions
) -> Iterator[Document]:
    """A file of counters for each owner, each in a colour of its own. A name with no room gets a code."""
    for place, (owner, faces) in enumerate(owners.items()):
        paint = Paint(Livery(colour=list(COLOURS)[place % len(COLOURS)]).completed(owner), style.ink_saving)
        too_long = dict.fromkeys(face.title for face in faces if not title_fits(face.title, options.size, band=True))
        codes = {title: f"{initials(title)}-{column_letters(n)}" for n, title in enumerate(too_long, 1)}
        fronts = [Face(codes.get(face.title, face.title), face.art, face.corner, band=face.band) for face in faces]
        pieces = [Piece(front, back_of(front, Face("", front.art), options.back_face, lost_word)) for front in fronts]
        pages = list(counter_sheets.pages(pieces, paint, options, style))
        context = {"fleet": {"name": owner}, "paint": paint, "pages": pages, "sheets": pages[-1].sheet}
        context |= {
            "options": options,
            "legend": legend + "".join(f" {code} is {name}." for name, code in codes.items()),
        }
        names = [owner, *(face.title for face in faces)]
        yield Document(f"counters-{place + 1}", "counters.html", context, style, options.backs == "duplex", names)


def _sheet(
    name: str, kind: str, title: str, sections: Iterable[Section], alerts: Sequence[str], style: Style
) -> Document:
    found = [Section("", [Paragraph(alert, BAD) for alert in alerts]), *sections]
    names = [title, *(section.title for section in found)]
    return report_paper(name, kind, [Report(title, "", found)], style, names, is_illegal=bool(alerts))


def unit_papers(units: Units, style: Style, options: CounterOptions) -> Iterator[Document]:
    """For a space battle its odds and each side's counters, and for ground units their cards."""
    if battle := units.battle:
        title = " against ".join(side.name for side in battle.sides)
        yield _sheet("battle", "Space battle", title, battle_sections(battle), (), style)
        owners = {
            side.name: [
                Face(
                    f"{unit.name} {hull}",
                    "1",
                    f"HP{unit.hit_points}",
                    band=f"{unit.attacks} x {number(100 * unit.hit_chance, 1)}%",
                )
                for unit in side.units
                for hull in range(1, unit.count + 1)
            ]
            for side in battle.sides
        }
        legend = "Figures: attacks, and the chance that each hits. Top right: hit points."
        yield from _counters(owners, legend, "DAMAGED", style, options)
    if units.ground:
        context = {"units": units.ground, "modifiers": ground_units.MODIFIERS_SHOWN}
        names = [name for unit in units.ground for name in (unit.side, unit.name)]
        yield Document("cards", "ground_cards.html", context, style, names=names)


def tradewar_papers(position: Position, title: str, style: Style, options: CounterOptions) -> Iterator[Document]:
    """The turn sheet, and each player's counters: for what stands on the map, and some more to build."""
    turn = position.turn
    yield _sheet("turn", "Tradewar turn", title, turn_sections(turn), list(map(str, turn.breaches)), style)
    owners: dict[str, list[Face]] = {player: [] for player in turn.players}
    for each in turn.installations:
        owners[each.player].append(Face(each.world.name, _ART[each.kind], band=each.kind.upper()))
    for player, faces in owners.items():
        informants = sum(face.art == _ART[INFORMANT] for face in faces)
        spares = [*BUILDINGS] * _SPARE_BUILDINGS + [INFORMANT] * (MOST_INFORMANTS - informants) * (
            player in turn.pirates
        )
        faces += (Face("Spare", _ART[kind], band=kind.upper()) for kind in sorted(spares))
    yield from _counters(owners, "The spares are for what is built later.", "SEIZED", style, options)


def _rated_unit(title: str, unit: RatedUnit) -> Iterator[Block]:
    yield TonedLine([f"{title}: ", Cell(str(unit), STRONG)], indent=2)
    rows: list[Row] = [
        ("" if place else f"{factor.name} {factor.value}", Cell(line, FAINT))
        for factor in unit.factors
        for place, line in enumerate(factor.working)
    ]
    yield Table((), "<<", rows, indent=4)


def _squadron(squadron: Squadron) -> Iterator[Block]:
    ships = listed(f"{ship.count:,} {ship.name}" for ship in squadron.ships)
    yield TonedLine([Cell(squadron.name, STRONG), f": {ships}"])
    if squadron.rating:
        yield from _rated_unit("Squadron", squadron.rating)
        forces = Counter("-".join(map(str, force)) for force in squadron.task_forces)
        in_words = listed(f"{count} of {force}" for force, count in forces.items()) or "none, with an attack of 0"
        yield Paragraph(f"Task forces: {in_words}", indent=2)
    else:
        yield Paragraph(f"Unrated. {squadron.unrated}", DOUBT, indent=2)
    for name, unit in squadron.lone_ships.items():
        yield from _rated_unit(f"One {name} as a task force, by the times-{LONE_SHIP_TIMES} rule", unit)
    yield from _rated_unit("Tradewar", squadron.tradewar)


def ratings_sections(fleet: Fleet) -> Iterator[Section]:
    for squadron in squadrons(fleet):
        yield Section("", list(_squadron(squadron)))
    blocks: list[Block] = [TonedLine([Cell("Mayday", STRONG), ", Attack-Penetration-Defense of one ship"])]
    for ship in fleet.ships:
        blocks += _rated_unit(ship.name, mayday(ship))
    yield Section("", blocks)


def attack_section(attack: AbstractAttack) -> Section:
    """The chances of an attack, and of the defender's reaction."""
    blocks: list[Block] = []
    for each, does, harm in ((attack, "attacks", "destroyed"), (attack.reaction, "reacts against", "crippled")):
        modifiers = ", ".join(f"{why} {dm:+}" for why, dm in each.modifiers.items())
        rows = [(f"{damage}% {harm}", str(chance), chance_text(chance)) for damage, chance in each.chances.items()]
        blocks += [
            Paragraph(f"{each.attacker.name} {does} {each.defender.name}", STRONG),
            Paragraph(f"One die {each.dm:+}: {modifiers}.", FAINT, indent=2),
            Table((), ">>>", rows),
            Paragraph(f"On average {number(each.mean, 2)}%.", indent=2),
        ]
    return Section("", blocks)
