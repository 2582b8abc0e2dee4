"""tcs units"""

from pathlib import Path
from typing import Any

import click

from tcs.cli import reports, terminal
from tcs.cli.paper import print_all
from tcs.cli.presenting import print_sections
from tcs.cli.side_games import side_game_options
from tcs.legality.verdict import JSON_FORMAT
from tcs.printing.style import Style
from tcs.reports.side_games import unit_sections
from tcs.scales.sheets.units import read_units
from tcs.support.files import Upload, read_bytes


@click.command("units")
@side_game_options
def command(file: Path, output: Path | None, as_json: bool, options: Any, style: Style) -> None:
    """Solve a space battle of simple units, or rate ground units.

    FILE has a Units sheet. "tcs new units.xlsx --from units" writes one to start from.
    """
    units = read_units(Upload(str(file), read_bytes(file)))
    if as_json:
        terminal.print_json({"format": JSON_FORMAT, **units.as_json()})
    else:
        print_sections(unit_sections(units))
        reports.print_notes(units.notes)
    if output:
        from tcs.printing.render import as_files
        from tcs.printing.side_games import unit_papers

        print_all(as_files(unit_papers(units, style, options)), output, errors=as_json)
