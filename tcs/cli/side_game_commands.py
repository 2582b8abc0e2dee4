"""tcs ratings, tcs units and tcs tradewar."""

import functools
from pathlib import Path
from typing import Any

import click

from tcs.cli import terminal
from tcs.cli.options import OUTPUT, PATH, force_option, json_option
from tcs.cli.print_commands import Command, backs_option, kit_options, offset_option, print_all, size_option, stacked
from tcs.cli.terminal import print_sections
from tcs.fleet.verdict import JSON_FORMAT
from tcs.paper.style import Style
from tcs.side_games.ratings import mayday, squadrons
from tcs.side_games.side_game_reports import ratings_sections, turn_json, turn_sections, unit_sections
from tcs.side_games.tradewar_sheets import read_position
from tcs.side_games.units_sheet import read_units
from tcs.support.files import Upload, read_bytes
from tcs.support.report_model import BAD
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
    else:
        print_sections(ratings_sections(fleet))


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
        terminal.print_remarks(notes=units.notes)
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
        terminal.print_remarks(notes=position.notes)
        for breach in turn.breaches:
            terminal.paragraph(f"ILLEGAL: {file}, {breach}", style=BAD)
    if output:
        from tcs.paper.renderer import as_files
        from tcs.side_games.side_game_reports import tradewar_papers

        print_all(as_files(tradewar_papers(position, file.stem, style, options)), output, errors=as_json)
    return 1 if turn.breaches else 0
