"""The reports on a fleet's ratings, and on one attack by the abstract combat table."""

from collections import Counter
from collections.abc import Iterator

from tcs.damage.match_ups import chance_text
from tcs.fleet.fleet import Fleet
from tcs.side_games.ratings import LONE_SHIP_TIMES, AbstractAttack, RatedUnit, Squadron, mayday, squadrons
from tcs.support.figures import listed, number
from tcs.support.report_model import DOUBT, FAINT, STRONG, Block, Cell, Paragraph, Row, Section, Table, TonedLine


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
