"""tcs import"""

from pathlib import Path

import click

from tcs.cli.new import chosen_scenario, design_for_option, remind_of_scenario_file
from tcs.cli.options import require_suffix
from tcs.cli.outputs import OUTPUT, PATH, force_option, guard, write
from tcs.cli.terminal import FAINT, STRONG, paragraph, say
from tcs.figures import counted, listed
from tcs.files import read_bytes
from tcs.workbook.usp.importing import import_text, imported_workbook


@click.command("import")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="OUT.xlsx", type=OUTPUT, required=True, help="The workbook to write.")
@design_for_option
@force_option
def command(file: Path, output: Path, choice: str | None) -> None:
    """Make a fleet workbook from ships written as USP text.

    FILE holds classic USP blocks, or High Guard Shipyard's export. What a USP hides is guessed, and marked.
    """
    require_suffix(output, ".xlsx")
    guard(output)
    scenario, named_as = chosen_scenario(choice)
    ships, notes = imported = import_text(read_bytes(file), file)
    write(output, imported_workbook(imported, scenario, named_as))
    for note in notes:
        paragraph(note, style=FAINT)
    for design, guesses, remarks in ships:
        say((design.name, STRONG), f"  {design.claimed_usp}")
        for line in (f"Guessed: {listed(guesses)}.", *remarks) if guesses else remarks:
            paragraph(line, 2, FAINT)
    say(f"\nWrote {output}, with {counted(len(ships), 'class', 'classes')}. Its guessed cells are yellow.")
    remind_of_scenario_file(named_as, output)
