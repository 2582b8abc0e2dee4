"""Options that several commands share."""

from pathlib import Path

import click

from tcs.legality import scenario_file
from tcs.legality.scenario import PRESETS, Scenario
from tcs.problems import refuse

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
