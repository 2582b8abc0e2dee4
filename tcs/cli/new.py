"""tcs new"""

from pathlib import Path

import click

from tcs.cli.options import require_suffix
from tcs.cli.outputs import OUTPUT, force_option, guard, write
from tcs.cli.terminal import say
from tcs.rules import scenario_file
from tcs.rules.scenario import DEFAULT, Scenario
from tcs.workbook import samples
from tcs.workbook.cells import writing
from tcs.workbook.fleet.compose import blank_workbook, fleet_workbook

design_for_option = click.option("--scenario", "choice", metavar="S", help="The preset or scenario file to design for.")


def chosen_scenario(choice: str | None, otherwise: Scenario = DEFAULT) -> tuple[Scenario, str]:
    """The scenario, and what a workbook's Scenario cell must say to name it."""
    scenario = scenario_file.load(choice, "from --scenario") if choice else otherwise
    return scenario, Path(choice).name if choice and not scenario_file.preset(choice) else scenario.name


@click.command("new")
@click.argument("file", type=OUTPUT)
@click.option(
    "--from",
    "sample",
    type=click.Choice([*samples.FLEETS, *samples.THREATS, *samples.SIDE_GAMES], case_sensitive=False),
    help="Start from a sample fleet, a stock threat, or another game's sample.",
)
@design_for_option
@force_option
def command(file: Path, sample: str | None, choice: str | None) -> None:
    """Write a fleet workbook to fill in."""
    require_suffix(file, ".xlsx")
    guard(file)
    if sample in samples.SIDE_GAMES:
        write(file, samples.data(sample))
        say(f'Wrote {file}. Change it, and run: tcs {sample} "{file}"')
        return
    source = samples.read(sample) if sample else None
    scenario, named_as = chosen_scenario(choice, source.scenario() if source else DEFAULT)
    if source:
        from tcs.services.contenders import own_orders

        designs = [ship.design for ship in source.fleet.classes]
        by = f", by {source.fleet.player}" if source.fleet.player else ""
        notes = [f"Started from the sample {source.name}{by}."]
        orders = [row.as_words(source.fleet) for row in own_orders(source).rows if source.orders_sheet]
        book = fleet_workbook(designs, {"Scenario": named_as}, scenario, notes, orders)
        data = writing.to_bytes(book, "Ships")
    else:
        data = blank_workbook(scenario, named_as)
    write(file, data)
    say(f"Wrote {file}, for scenario {scenario.title}.")
    say(f'Fill in its Ships sheet, which adds up as you type. Then run: tcs check "{file}"')
