"""The commands that write or show one fleet's workbook or a scenario: new, live, import, show, damage and scenario."""

from pathlib import Path

import click

from tcs.cli.options import OUTPUT, PATH, force_option, guard, means_option, require_suffix, scenario_option, write
from tcs.cli.terminal import paragraph, print_remarks, print_sections, say
from tcs.fleet import scenario_file
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import DEFAULT, PRESETS, SETTINGS, Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.verdict_report import scenario_paragraph, sums_sections
from tcs.support.figures import counted, listed
from tcs.support.files import Upload, is_folder, read_bytes
from tcs.support.problems import InputError, Problem, did_you_mean, gather, refuse
from tcs.support.report_model import FAINT, STRONG, Cell, Paragraph, Row, Section, Table
from tcs.support.text import one_line
from tcs.workbook import samples
from tcs.workbook.damage_workbook import MOST_ROWS, damage_workbook
from tcs.workbook.entry import read_entry
from tcs.workbook.folders import entries_in, texts_in
from tcs.workbook.fought_fleet import battle_sheets
from tcs.workbook.heading_answers import read_as_answered
from tcs.workbook.new_workbook import blank_workbook, fleet_workbook, renewed
from tcs.workbook.usp_text import import_text, imported_workbook, is_a_sheet, post_lines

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
    type=click.Choice([*samples.FLEETS, *samples.EVERY_THREAT, *samples.SIDE_GAMES], case_sensitive=False),
    help="Start from a sample fleet, a stock threat, or another game's sample.",
)
@design_for_option
@force_option
def new_command(file: Path, sample: str | None, choice: str | None) -> None:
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
        from tcs.battle.contenders import own_orders

        designs = [ship.design for ship in source.fleet.classes]
        by = f", by {source.fleet.player}" if source.fleet.player else ""
        notes = [f"Started from the sample {source.name}{by}."]
        orders = [row.as_words(source.fleet) for row in own_orders(source).rows if source.orders_sheet]
        book = fleet_workbook(designs, {"Scenario": named_as}, scenario, notes, orders)
        data = book.to_bytes()
    else:
        data = blank_workbook(scenario, named_as)
    write(file, data)
    say(f"Wrote {file}, for scenario {scenario.title}.")
    say(f'Fill in its Ships sheet, which adds up as you type. Then run: tcs check "{file}"')


@click.command("live")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="OUT.xlsx", type=OUTPUT, required=True, help="The workbook to write.")
@scenario_option
@means_option
@force_option
def live_command(file: Path, output: Path, scenario: Scenario | None, means: dict[str, str]) -> None:
    """Copy any fleet into a workbook that adds up as you type."""
    require_suffix(output, ".xlsx")
    guard(output)
    entry = read_as_answered(file, means, allow_no_hulls=True)
    write(output, renewed(entry, scenario or entry.scenario()))
    say(f"Wrote {output}. Any formulas and formatting of your own stay in {file}.")


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", metavar="OUT.xlsx", type=OUTPUT, required=True, help="The workbook to write.")
@design_for_option
@means_option
@force_option
def import_command(means: dict[str, str], paths: tuple[Path, ...], output: Path, choice: str | None) -> None:
    """Make one fleet workbook from ships written as USP text, and any workbooks.

    PATH is a file of classic USP blocks or High Guard Shipyard's exports, a folder of them, or a workbook to join
    with them. What a USP hides is guessed, and marked. If a ship had to be left out, the exit status is 2.
    """
    require_suffix(output, ".xlsx")
    guard(output)
    files = [file for path in paths for file in (texts_in(path) if is_folder(path) else [path])]
    uploads = gather(lambda file: Upload(str(file), read_bytes(file)), files)
    tables = list(filter(is_a_sheet, uploads))
    sheets = gather(lambda upload: read_as_answered(Path(upload.file), means), tables)
    scenario, named_as = chosen_scenario(choice, sheets[0].scenario() if sheets and not choice else DEFAULT)
    ships, notes, refused, _ = imported = import_text([each for each in uploads if each not in tables], sheets)
    for folder in filter(is_folder, paths):
        if others := [path.name for path in entries_in(folder) if path not in files]:
            notes.append(f"Left out, as no text: {listed(others)}.")
    write(output, imported_workbook(imported, scenario, named_as))
    for note in notes:
        paragraph(note, style=FAINT)
    for design, guesses, remarks in ships:
        say((design.name, STRONG), f"  {design.claimed_usp or ''}")
        for line in (f"Guessed: {listed(guesses)}.", *remarks) if guesses else remarks:
            paragraph(line, 2, FAINT)
    say(f"\nWrote {output}, with {counted(len(ships), 'class', 'classes')}. Its guessed cells are yellow.")
    if refused:
        message = f"{output} lacks what could not be read."
        raise InputError(*refused, Problem(message, "Mend the text, and import it again with --force."))


@click.command("show")
@click.argument("file", type=PATH)
@click.argument("class_name", metavar="[CLASS]", required=False)
@click.option("--brief", is_flag=True, help="Leave out the sums: only what you would post on a forum.")
def show_command(file: Path, class_name: str | None, brief: bool) -> None:
    """Show each class's USP block and its sums, part by part."""
    entry = read_entry(file, allow_no_hulls=True)
    fleet = entry.fleet
    for place, ship in enumerate([find_class(fleet, class_name, file)] if class_name else fleet.classes):
        if place:
            say("" if brief else "\n" + "-" * 78 + "\n")
        title, *rest = post_lines(ship)
        say((title, STRONG))
        for line in rest:
            say(line)
        if not brief:
            print_sections(sums_sections(ship), below_text=True)
    print_remarks(entry.warnings, entry.notes())


def find_class(fleet: Fleet, name: str, file: object) -> Ship:
    for ship in fleet.classes:
        if ship.name.casefold() == " ".join(name.split()).casefold():
            return ship
    fix = f"{did_you_mean(name, fleet.by_name)}Its classes are {', '.join(fleet.by_name)}."
    raise refuse(f'The fleet has no class called "{name}".', fix, file=file)


@click.command("damage")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="OUT.xlsx", type=OUTPUT, required=True, help="The workbook to write.")
@force_option
def damage_command(file: Path, output: Path) -> None:
    """Copy a fleet, with Damage and Hits sheets to fill in."""
    require_suffix(output, ".xlsx")
    guard(output)
    entry = read_entry(file)
    write(output, damage_workbook(entry))
    say(
        f"Wrote {output}, with a Damage sheet for {counted(entry.fleet.hulls, 'hull')}. Leave blank "
        "whatever is undamaged, or log each result on the Hits sheet."
    )
    if entry.fleet.hulls > MOST_ROWS:
        say(f'Over {MOST_ROWS:,} hulls, it has one row a class. Add a row for each hull or range, as in "Cairn 2-40".')
    print_remarks(entry.warnings)
    if any(battle_sheets(entry)):
        say(f"The new sheets are blank. Any damage already entered stays in {file}.")


@click.group("scenario")
def scenario_command() -> None:
    """Show the rules in force, or start a scenario file of your own."""


@scenario_command.command("show")
@click.argument("choice", metavar="S", default="1982")
def show(choice: str) -> None:
    """Show every rule of a preset or a scenario file."""
    scenario = scenario_file.load(choice, "a preset" if scenario_file.preset(choice) else f"read from {choice}")
    caveat = [Paragraph(scenario.caveat, FAINT)] if scenario.caveat else []
    rows: list[Row] = [
        (key, scenario_file.value_text(scenario.value(key)), Cell(setting.meaning, FAINT))
        for key, setting in SETTINGS.items()
        if key != "house_rules"
    ]
    sections = [
        Section("", [scenario_paragraph(scenario), *caveat]),
        Section("", [Table(("Key", "Value", "Meaning"), "<<<", rows, indent=0)]),
    ]
    if scenario.house_rules:
        sections.append(Section("House rules:", [Paragraph(line) for line in scenario.house_rules.splitlines()]))
    print_sections(sections)


@scenario_command.command("new")
@click.argument("file", type=OUTPUT)
@click.option("--from", "preset", type=click.Choice(list(PRESETS)), default="1982", help="The preset to start from.")
@force_option
def new(file: Path, preset: str) -> None:
    """Write a commented scenario file to edit."""
    require_suffix(file, ".toml")
    guard(file)
    write(file, scenario_file.to_toml(scenario_file.named(PRESETS[preset], one_line(file.stem))).encode("utf-8"))
    say(f'Wrote {file}. Edit it in any text editor, and use it with --scenario "{file}".')
