"""tcs study"""

from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

import click

from tcs.cli import terminal
from tcs.cli.fight import seed_option
from tcs.cli.optimise import tries_option
from tcs.cli.options import json_option, require_suffix, scenario_option, workbooks_in
from tcs.cli.outputs import OUTPUT, PATH, force_option, guard, write, write_together
from tcs.cli.paper import kit_options, print_all
from tcs.printing.style import Style
from tcs.rules.scenario import DEFAULT, Scenario
from tcs.support.files import exists, is_folder, safe_name
from tcs.support.problems import gather, refuse
from tcs.workbook.entry import agreed_scenario, read_entry


def _folder_for_fleets(save: Path | None, output: Path | None, scenario: Scenario) -> Path:
    """A folder that holds nothing yet, so that no other study's fleets are mixed with these."""
    if save:
        if is_folder(save) and any(save.glob("*.xlsx")):
            raise refuse("This folder already holds workbooks.", "Choose a new one for the study's fleets.", file=save)
        return save
    first = output.with_name(f"{output.stem}-fleets") if output else Path(f"study-{safe_name(scenario.name)}")
    folders = (first.with_name(f"{first.name}-{number}") if number > 1 else first for number in count(1))
    return next(folder for folder in folders if not exists(folder))


@click.command("study")
@click.argument("paths", metavar="[FLEET]...", nargs=-1, type=PATH)
@scenario_option
@click.option(
    "--vary",
    "changes",
    metavar="KEY=VALUE",
    multiple=True,
    help='Study it again with this change, such as "turn_limit=40" or "rule 2=off". Several are made together.',
)
@click.option("--minutes", metavar="N", type=float, help="How long to take: 5, or with fleets as long as they need.")
@tries_option
@seed_option
@click.option("--save", metavar="DIR", type=OUTPUT, help="Write the fleets that it finds here (a new folder).")
@click.option("--from", "earlier", metavar="DIR", type=PATH, help="Go on from the fleets of an earlier study.")
@click.option("-o", "--output", metavar="PDF", type=OUTPUT, help="Write the report here.")
@json_option
@force_option
@kit_options
def command(
    paths: tuple[Path, ...],
    scenario: Scenario | None,
    changes: tuple[str, ...],
    minutes: float | None,
    tries: int | None,
    seed: int | None,
    save: Path | None,
    earlier: Path | None,
    output: Path | None,
    as_json: bool,
    style: Style,
) -> None:
    """Say whether one design dominates a scenario.

    With fleets, or a folder of them, it fights all against all. With none, it first searches for the scenario's best
    fleets, and writes them as workbooks. Ctrl+C stops, and reports what there is.
    """
    if output:
        require_suffix(output, ".pdf")
        guard(output)
    if paths and earlier:
        raise refuse("A study of given fleets has no search to go on with.", "Give the fleets or --from, not both.")
    fleets, so_far = (gather(read_entry, workbooks_in(each)) for each in (paths, [earlier] if earlier else []))
    rules = scenario or (agreed_scenario(fleets) if fleets else so_far[0].scenario() if so_far else DEFAULT)
    folder = _folder_for_fleets(save, output, rules) if save or not fleets else None
    if folder:
        guard(folder / "so-far-1.xlsx")

    from tcs.cli.presenting import print_report
    from tcs.cli.watchers import stopped_by_ctrl_c
    from tcs.reports.studies import study_json, study_reports
    from tcs.services.studies import Inquiry, fleet_files, study
    from tcs.trials.fights import new_seed

    interim: list[Path] = []

    def keep(workbook: Callable[[], bytes]) -> None:
        """If the computer fails, these are left for --from."""
        interim.append(Path(folder or "", f"so-far-{len(interim) + 1}.xlsx"))
        write(interim[-1], workbook())

    inquiry = Inquiry(rules, new_seed() if seed is None else seed, fleets, changes, minutes, tries, so_far)
    try:
        with stopped_by_ctrl_c(keep) as watcher:
            studies = study(inquiry, watcher)
    except KeyboardInterrupt:
        if interim:
            terminal.say(f"\nThe fleets so far are in {folder}. Give that to --from to go on.", errors=True)
        raise
    terminal.show_progress("")
    reports = study_reports(found := study_json(studies))
    if as_json:
        terminal.print_json(found)
    for report in () if as_json else reports:
        print_report(report)
        terminal.say()
    if folder:
        write_together(folder, fleet_files(studies), errors=as_json)
    for path in interim:
        with suppress(OSError):
            path.unlink()
    if output:
        from tcs.printing.render import File
        from tcs.printing.reports import study_report

        print_all([File(Path(output.name), study_report(found, reports, style))], output.parent, errors=as_json)
