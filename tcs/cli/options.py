"""Options that several commands share."""

import os
from collections.abc import Iterable
from pathlib import Path

import click

from tcs.cli.terminal import DOUBT, paragraph
from tcs.files import exists
from tcs.problems import refuse
from tcs.rules import scenario_file
from tcs.rules.scenario import PRESETS, Scenario

PATH = click.Path(path_type=Path, readable=False)


def _load(context: click.Context, parameter: click.Parameter, choice: str | None) -> Scenario | None:
    return None if choice is None else scenario_file.load(choice, "from --scenario")


scenario_option = click.option(
    "--scenario",
    metavar="S",
    callback=_load,
    help=f"{', '.join(PRESETS)} or a scenario file. It beats the workbook's choice.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


def require_suffix(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise refuse(
            f"This will be a {suffixes[0]} file.", f'Name it "{path.stem or "output"}{suffixes[0]}".', file=path
        )


def guard_output(path: Path, *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse to write over an input at all, and over any other file unless forced."""
    if not os.path.lexists(path):
        return
    if exists(path) and any(exists(source) and path.samefile(source) for source in inputs):
        raise refuse("This is an input file, and tcs never changes one.", "Choose another name.", file=path)
    if not force:
        raise refuse("This file already exists.", "Choose another name, or add --force to replace it.", file=path)
    # A crash leaves this behind, so it proves nothing. LibreOffice asks before it saves over a file that has changed.
    if exists(lock := path.with_name(f".~lock.{path.name}#")):
        warning = (
            f"Warning: {lock} says that {path} is open in LibreOffice. If it still is, choose File > Reload there."
        )
        paragraph(warning, style=DOUBT, errors=True)
