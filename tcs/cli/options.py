"""Options that several commands share."""

from collections.abc import Sequence
from pathlib import Path

import click

from tcs.cli.outputs import note_input
from tcs.fleet import scenario_file
from tcs.fleet.scenario import PRESETS, Scenario
from tcs.support.files import is_folder
from tcs.support.problems import refuse


def _load(context: click.Context, parameter: click.Parameter, choice: str | None) -> Scenario | None:
    if choice is None:
        return None
    note_input(Path(choice))
    return scenario_file.load(choice, "from --scenario")


scenario_option = click.option(
    "--scenario",
    metavar="S",
    callback=_load,
    help=f"{', '.join(PRESETS)} or a scenario file. It beats the workbook's choice.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
on_losses_option = click.option(
    "--on-losses", is_flag=True, help="The loss tables decide, where the damage leaves an automatic victory in doubt."
)


def require_suffix(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise refuse(
            f"This will be a {suffixes[0]} file.", f'Name it "{path.stem or "output"}{suffixes[0]}".', file=path
        )


def workbooks_in(paths: Sequence[Path]) -> list[Path]:
    """The files, with each folder's workbooks in its place."""
    from tcs.workbook.folders import entries_in

    def in_folder(folder: Path) -> list[Path]:  # a seed's battles follow this order, so it is not the reader's alphabet
        return sorted(entries_in(folder), key=lambda file: (file.name.casefold(), file.name))

    found = [file for path in without_lock_files(paths) for file in (in_folder(path) if is_folder(path) else [path])]
    for file in found:
        note_input(file)
    return found


def without_lock_files(paths: Sequence[Path]) -> list[Path]:
    """The paths, but for the owner files that Excel leaves beside open workbooks, which a wildcard takes in."""
    return [path for path in paths if not path.name.startswith("~$")] or list(paths)
