"""tcs ratings, tcs units and tcs tradewar."""

import functools
from collections import Counter
from pathlib import Path
from typing import Any

import click

from tcs.cli import terminal, verdict_text
from tcs.cli.options import json_option
from tcs.cli.outputs import OUTPUT, PATH, force_option
from tcs.cli.print_commands import Command, backs_option, kit_options, offset_option, print_all, size_option, stacked
from tcs.cli.terminal import paragraph, print_sections, say, table
from tcs.fleet.verdict import JSON_FORMAT
from tcs.paper.style import Style
from tcs.side_games.ratings import LONE_SHIP_TIMES, RatedUnit, Squadron, mayday, squadrons
from tcs.side_games.side_game_reports import turn_json, turn_sections, unit_sections
from tcs.side_games.tradewar_sheets import read_position
from tcs.side_games.units_sheet import read_units
from tcs.support.figures import listed
from tcs.support.files import Upload, read_bytes
from tcs.support.report_model import BAD, DOUBT, FAINT, STRONG
from tcs.workbook.entry import read_entry


@click.command("ratings")
@click.argument("file", type=PATH)
@json_option
def ratings_command(file: Path, as_json: bool) -> None:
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


def side_game_options(command: Command) -> Command:
    """Adds a side game's options. Those of its counters are passed on as `options`."""

    @functools.wraps(command)
    def with_options(size: str, backs: str | None, offset: str, **others: Any) -> Any:
        from tcs.paper.counter_sheets import counter_options

        return command(options=counter_options(size, backs, offset=offset), **others)

    output = click.option("-o", "--output", metavar="DIR", type=OUTPUT, help="Print its papers into this folder.")
    counters = (size_option, backs_option, offset_option)
    return stacked(
        with_options, click.argument("file", type=PATH), output, force_option, json_option, *counters, kit_options
    )


@click.command("units")
@side_game_options
def units_command(file: Path, output: Path | None, as_json: bool, options: Any, style: Style) -> None:
    """Solve a space battle of simple units, or rate ground units.

    FILE has a Units sheet. "tcs new units.xlsx --from units" writes one to start from.
    """
    units = read_units(Upload(str(file), read_bytes(file)))
    if as_json:
        terminal.print_json({"format": JSON_FORMAT, **units.as_json()})
    else:
        print_sections(unit_sections(units))
        verdict_text.print_notes(units.notes)
    if output:
        from tcs.paper.renderer import as_files
        from tcs.side_games.side_game_reports import unit_papers

        print_all(as_files(unit_papers(units, style, options)), output, errors=as_json)


@click.command("tradewar")
@side_game_options
@click.option("--worlds", metavar="FILE", type=PATH, help="Take the worlds from this sector file of Traveller Map.")
def tradewar_command(
    file: Path, worlds: Path | None, output: Path | None, as_json: bool, options: Any, style: Style
) -> int:
    """Work out a turn of Tradewar, and check its limits.

    FILE has sheets of Worlds, Transports and Installations. "tcs new trade.xlsx --from tradewar" writes one to start
    from.
    """
    upload, sector = Upload(str(file), read_bytes(file)), Upload(str(worlds), read_bytes(worlds)) if worlds else None
    position = read_position(upload, lambda name: read_entry(file.parent / name).fleet, sector)
    turn = position.turn
    if as_json:
        terminal.print_json({"format": JSON_FORMAT, **turn_json(turn), "notes": position.notes})
    else:
        print_sections(turn_sections(turn))
        verdict_text.print_notes(position.notes)
        for breach in turn.breaches:
            terminal.paragraph(f"ILLEGAL: {file}, {breach}", style=BAD)
    if output:
        from tcs.paper.renderer import as_files
        from tcs.side_games.side_game_reports import tradewar_papers

        print_all(as_files(tradewar_papers(position, file.stem, style, options)), output, errors=as_json)
    return 1 if turn.breaches else 0
