"""tcs ratings"""

from collections import Counter
from pathlib import Path

import click

from tcs.cli import terminal
from tcs.cli.options import json_option
from tcs.cli.outputs import PATH
from tcs.cli.terminal import DOUBT, FAINT, STRONG, paragraph, say, table
from tcs.legality.verdict import JSON_FORMAT
from tcs.scales.ratings import LONE_SHIP_TIMES, RatedUnit, Squadron, mayday, squadrons
from tcs.support.figures import listed
from tcs.workbook.entry import read_entry


@click.command("ratings")
@click.argument("file", type=PATH)
@json_option
def command(file: Path, as_json: bool) -> None:
    """Rate a fleet for squadron games, Tradewar and Mayday.

    The Ships sheet's Squadron row groups the classes. Without it, the fleet is one squadron.
    """
    fleet = read_entry(file).fleet
    if as_json:
        ships = [{"class": ship.name, **mayday(ship).as_json()} for ship in fleet.ships]
        found = [squadron.as_json() for squadron in squadrons(fleet)]
        terminal.print_json({"format": JSON_FORMAT, "name": fleet.name, "squadrons": found, "mayday": ships})
        return
    for squadron in squadrons(fleet):
        _print_squadron(squadron)
        say()
    say(("Mayday", STRONG), ", Attack-Penetration-Defense of one ship")
    for ship in fleet.ships:
        _print_unit(ship.name, mayday(ship))


def _print_unit(title: str, unit: RatedUnit) -> None:
    say(f"  {title}: ", (str(unit), STRONG))
    rows = [
        ((f"{factor.name} {factor.value}" if not place else ""), (line, FAINT))
        for factor in unit.factors
        for place, line in enumerate(factor.working)
    ]
    table((), rows, "<<", indent=4)


def _print_squadron(squadron: Squadron) -> None:
    say((squadron.name, STRONG), ": ", listed(f"{ship.count:,} {ship.name}" for ship in squadron.ships))
    if squadron.rating:
        _print_unit("Squadron", squadron.rating)
        forces = Counter("-".join(map(str, force)) for force in squadron.task_forces)
        paragraph(
            f"Task forces: {listed(f'{n} of {force}' for force, n in forces.items()) or 'none, with an attack of 0'}", 2
        )
    else:
        paragraph(f"Unrated. {squadron.unrated}", 2, DOUBT)
    for name, unit in squadron.lone_ships.items():
        _print_unit(f"One {name} as a task force, by the times-{LONE_SHIP_TIMES} rule", unit)
    _print_unit("Tradewar", squadron.tradewar)
