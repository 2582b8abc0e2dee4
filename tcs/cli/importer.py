"""tcs import"""

from pathlib import Path

import click

from tcs.cli.new import chosen_scenario, design_for_option
from tcs.cli.options import require_suffix
from tcs.cli.outputs import OUTPUT, PATH, force_option, guard, write
from tcs.cli.terminal import FAINT, STRONG, paragraph, say
from tcs.support.figures import counted, listed
from tcs.support.files import Upload, is_folder, read_bytes
from tcs.support.problems import gather
from tcs.workbook.folders import entries_in, texts_in
from tcs.workbook.usp.importing import import_text, imported_workbook


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("-o", "--output", metavar="OUT.xlsx", type=OUTPUT, required=True, help="The workbook to write.")
@design_for_option
@force_option
def command(paths: tuple[Path, ...], output: Path, choice: str | None) -> None:
    """Make a fleet workbook from ships written as USP text.

    PATH is a file of classic USP blocks or High Guard Shipyard's exports, or a folder of them. All make
    one fleet. What a USP hides is guessed, and marked.
    """
    require_suffix(output, ".xlsx")
    guard(output)
    scenario, named_as = chosen_scenario(choice)
    files = [file for path in paths for file in (texts_in(path) if is_folder(path) else [path])]
    ships, notes = imported = import_text(gather(lambda file: Upload(str(file), read_bytes(file)), files))
    for folder in filter(is_folder, paths):
        if others := [path.name for path in entries_in(folder) if path not in files]:
            notes.append(f"Left out, as no text: {listed(others)}.")
    write(output, imported_workbook(imported, scenario, named_as))
    for note in notes:
        paragraph(note, style=FAINT)
    for design, guesses, remarks in ships:
        say((design.name, STRONG), f"  {design.claimed_usp}")
        for line in (f"Guessed: {listed(guesses)}.", *remarks) if guesses else remarks:
            paragraph(line, 2, FAINT)
    say(f"\nWrote {output}, with {counted(len(ships), 'class', 'classes')}. Its guessed cells are yellow.")
