"""tcs optimise"""

import secrets
from pathlib import Path

import click

from tcs.cli import terminal
from tcs.cli.fight import seed_option
from tcs.cli.new import chosen_scenario, design_for_option
from tcs.cli.options import json_option, require_suffix, workbooks_in
from tcs.cli.outputs import OUTPUT, PATH, force_option, guard, write
from tcs.rules import scenario_file
from tcs.rules.scenario import DEFAULT
from tcs.support.problems import InputError, gather
from tcs.workbook.entry import agreed_scenario, read_entry


def _saved(output: Path, workbook: bytes) -> Path:
    """Write what was found. If its name has been taken during the search, it goes beside that and is not lost."""
    try:
        write(output, workbook)
    except InputError as error:
        terminal.report_error(error)
        write(output := output.with_stem(f"{output.stem}-{secrets.token_hex(2)}"), workbook)
    return output


tries_option = click.option(
    "--tries",
    metavar="N",
    type=click.IntRange(1),
    help="Try so many fleets, however long that takes. With the same seed, the result is then the same.",
)


@click.command("optimise")
@click.option("-o", "--output", metavar="OUT", type=OUTPUT, required=True, help="Write the fleet here, as a workbook.")
@click.option(
    "--against",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="A fleet to beat, or a folder of them. Give it once for each.",
)
@click.option("--from", "start", metavar="FILE", type=PATH, help="Improve this fleet, and rank single changes to it.")
@click.option(
    "--lock", metavar="CLASS", multiple=True, help="Keep this class of yours as it is, with its Count and its orders."
)
@click.option("--minutes", metavar="N", type=float, default=2, show_default=True, help="How long to take.")
@tries_option
@seed_option
@design_for_option
@json_option
@force_option
def command(
    output: Path,
    against: tuple[Path, ...],
    start: Path | None,
    lock: tuple[str, ...],
    minutes: float,
    tries: int | None,
    seed: int | None,
    choice: str | None,
    as_json: bool,
) -> None:
    """Search for a legal fleet that wins, by fighting thousands.

    With no --against, it plays the stock threats and its own past winners. Ctrl+C stops, and writes the best so far.
    """
    files = [*filter(None, [start]), *workbooks_in(against)]
    require_suffix(output, ".xlsx")
    guard(output)
    entries = gather(read_entry, files)
    scenario, named_as = chosen_scenario(choice, agreed_scenario(entries) if entries and not choice else DEFAULT)
    if not choice:
        named_as = scenario_file.cell_name(scenario)

    from tcs.cli.presenting import print_report
    from tcs.cli.watchers import stopped_by_ctrl_c
    from tcs.reports.searches import search_json, search_report, summary_of
    from tcs.services.searches import Request, optimise
    from tcs.trials.fights import new_seed

    own, opponents = (entries[0], entries[1:]) if start else (None, entries)
    request = Request(scenario, named_as, new_seed() if seed is None else seed, minutes, tries, opponents, own, lock)
    with stopped_by_ctrl_c() as watcher:
        found = optimise(request, watcher)
        output = _saved(output, found.workbook)
    terminal.show_progress("")
    if as_json:
        terminal.print_json(search_json(found))
        return
    print_report(search_report(summary_of(found)))
    terminal.say(f"Wrote {output}")
