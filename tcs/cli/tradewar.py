"""tcs tradewar"""

from pathlib import Path
from typing import Any

import click

from tcs.cli import reports, terminal
from tcs.cli.outputs import PATH
from tcs.cli.paper import print_all
from tcs.cli.presenting import print_sections
from tcs.cli.side_games import side_game_options
from tcs.legality.verdict import JSON_FORMAT
from tcs.printing.style import Style
from tcs.reports.side_games import turn_json, turn_sections
from tcs.scales.sheets.tradewar import read_position
from tcs.support.files import Upload, read_bytes
from tcs.workbook.entry import read_entry


@click.command("tradewar")
@side_game_options
@click.option("--worlds", metavar="FILE", type=PATH, help="Take the worlds from this sector file of Traveller Map.")
def command(file: Path, worlds: Path | None, output: Path | None, as_json: bool, options: Any, style: Style) -> int:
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
        reports.print_notes(position.notes)
        for breach in turn.breaches:
            terminal.paragraph(f"ILLEGAL: {file}, {breach}", style=terminal.BAD)
    if output:
        from tcs.printing.render import as_files
        from tcs.printing.side_games import tradewar_papers

        print_all(as_files(tradewar_papers(position, file.stem, style, options)), output, errors=as_json)
    return 1 if turn.breaches else 0
