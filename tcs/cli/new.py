"""tcs new"""

from pathlib import Path

import click

from tcs.cli.options import PATH, force_option, require_suffix
from tcs.cli.terminal import say
from tcs.files import guard_output, write_atomically
from tcs.legality import scenario_file
from tcs.legality.scenario import DEFAULT
from tcs.workbook import samples, writing
from tcs.workbook.compose import blank_workbook, fleet_workbook


@click.command("new")
@click.argument("file", type=PATH)
@click.option(
    "--from", "sample", type=click.Choice(list(samples.FLEETS), case_sensitive=False), help="Start from a sample fleet."
)
@click.option("--scenario", "choice", metavar="S", help="The preset or scenario file to design for.")
@force_option
def command(file: Path, sample: str | None, choice: str | None, force: bool) -> None:
    """Write a fleet workbook to fill in."""
    require_suffix(file, ".xlsx")
    guard_output(file, force=force)
    source = samples.read(sample) if sample else None
    scenario = scenario_file.load(choice, "from --scenario") if choice else source.scenario() if source else DEFAULT
    own_file = Path(choice) if choice and not scenario_file.preset(choice) else None
    named_as = own_file.name if own_file else scenario.name
    if source:
        designs = [ship.design for ship in source.fleet.classes]
        credit = [
            "Started from the sample fleet "
            f"{source.name}{', by ' + source.fleet.player if source.fleet.player else ''}."
        ]
        data = writing.to_bytes(fleet_workbook(designs, {"Scenario": named_as}, scenario, credit), "Ships")
    else:
        data = blank_workbook(scenario, named_as)
    write_atomically(file, data)
    say(f"Wrote {file}, for scenario {scenario.name}.")
    if own_file and not (file.parent / named_as).exists():
        say(f"Keep a copy of {own_file} in the same folder: the workbook names it.")
    say(f'Fill in its Ships sheet, and run: tcs check --watch "{file}"')
