"""tcs scenario"""

from pathlib import Path

import click

from tcs.cli import reports
from tcs.cli.options import require_suffix
from tcs.cli.outputs import OUTPUT, force_option, guard, write
from tcs.cli.terminal import FAINT, paragraph, say, table
from tcs.rules import scenario_file
from tcs.rules.scenario import PRESETS, SETTINGS
from tcs.support.text import one_line


@click.group("scenario")
def command() -> None:
    """Show the rules in force, or start a scenario file of your own."""


@command.command("show")
@click.argument("choice", metavar="S", default="1982")
def show(choice: str) -> None:
    """Show every rule of a preset or a scenario file."""
    scenario = scenario_file.load(choice, "a preset" if scenario_file.preset(choice) else f"read from {choice}")
    reports.print_scenario(scenario)
    if scenario.caveat:
        paragraph(scenario.caveat, style=FAINT)
    say()
    rows = (
        (key, scenario_file.value_text(scenario.value(key)), (setting.meaning, FAINT))
        for key, setting in SETTINGS.items()
        if key != "house_rules"
    )
    table(("Key", "Value", "Meaning"), rows, "<<<", indent=0)
    for line in ["", "House rules:", *scenario.house_rules.splitlines()] if scenario.house_rules else ():
        paragraph(line)


@command.command("new")
@click.argument("file", type=OUTPUT)
@click.option("--from", "preset", type=click.Choice(list(PRESETS)), default="1982", help="The preset to start from.")
@force_option
def new(file: Path, preset: str) -> None:
    """Write a commented scenario file to edit."""
    require_suffix(file, ".toml")
    guard(file)
    write(file, scenario_file.to_toml(scenario_file.named(PRESETS[preset], one_line(file.stem))).encode("utf-8"))
    say(f'Wrote {file}. Edit it in any text editor, and use it with --scenario "{file}".')
