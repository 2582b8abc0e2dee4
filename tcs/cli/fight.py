"""tcs fight"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tcs.captains.orders import STOCK
from tcs.cli import terminal
from tcs.cli.garbage import not_collected
from tcs.cli.options import json_option, require_suffix, scenario_option, workbooks_in
from tcs.cli.outputs import OUTPUT, PATH, force_option, guard, note_input, write_together
from tcs.cli.paper import kit_options, print_all
from tcs.printing.style import Style
from tcs.rules.scenario import Scenario
from tcs.services.api import orders_choice
from tcs.support.problems import gather
from tcs.workbook.entry import Entry, agreed_scenario, read_entry

if TYPE_CHECKING:
    from tcs.trials.forecast import Forecast

seed_option = click.option(
    "--seed", metavar="N", type=click.IntRange(0), help="The same seed gives the same result. By default it is random."
)


@click.command("fight")
@click.argument("a", type=PATH)
@click.argument("others", metavar="[B]...", nargs=-1, type=PATH)
@scenario_option
@json_option
@click.option(
    "--battles", metavar="N", type=int, help="Fight so many. By default, until the answer is within 3 points."
)
@seed_option
@click.option("--orders", metavar="X Y", nargs=2, help=f"Each side's orders: {', '.join(STOCK)}, own or a file.")
@click.option("--what-if", "wants_what_ifs", is_flag=True, help="Try other stock orders and the doubtful switches too.")
@click.option("--save", metavar="DIR", type=OUTPUT, help="Write each side's plan here, and the first battle.")
@click.option("-o", "--output", metavar="PDF", type=OUTPUT, help="Write the report here.")
@force_option
@kit_options
def command(
    a: Path,
    others: tuple[Path, ...],
    scenario: Scenario | None,
    as_json: bool,
    battles: int | None,
    seed: int | None,
    orders: tuple[str, str] | None,
    wants_what_ifs: bool,
    save: Path | None,
    output: Path | None,
    style: Style,
) -> None:
    """Fight a fleet against others many times, and say who wins and why.

    B may be a folder, such as a study's. With no B it fights the stock threats that are legal. A side uses its
    workbook's Orders sheet, or else auto. Ctrl+C stops, and reports what there is.
    """
    from tcs.services.contenders import legal_threats, load_engine, names_of_battle_files, pairs_of

    if output:
        require_suffix(output, ".pdf")
        guard(output)
    first, *opponents = gather(
        read_entry, [a, *workbooks_in(others)] if not a.name.startswith("~$") else workbooks_in([a, *others])
    )
    rules = scenario or agreed_scenario([first, *opponents])
    for name, data in names_of_battle_files(rules).items() if save else ():
        guard(Path(save or "", name), data)
    for choice in orders or ():
        note_input(Path(choice))
    choices = [None if choice == "own" else orders_choice(choice) for choice in orders or ("own", "own")]
    opponents, left_out = (opponents, ()) if opponents else legal_threats(rules)
    pairs = pairs_of(first, opponents, rules, choices, left_out)
    with not_collected(lasts=True):
        from tcs.cli.presenting import print_report
        from tcs.cli.watchers import TerminalWatcher
        from tcs.reports.fights import Fight
        from tcs.trials import fights
        from tcs.trials.explanations import what_ifs

        seed, watcher = fights.new_seed() if seed is None else seed, TerminalWatcher()
        load_engine(watcher, pairs[0])
    report = Fight([fights.fight(pair, rules, seed, battles, watcher) for pair in pairs if not watcher.wants_to_stop()])
    if wants_what_ifs or output:
        report.what_ifs = [list(what_ifs(forecast, watcher)) for forecast in report.forecasts]
    terminal.show_progress("")
    if as_json:
        terminal.print_json(report.as_json())
    else:
        print_report(report.report)
        if watcher.wants_to_stop():
            terminal.paragraph("Stopped early, so this is what there was.", style=terminal.DOUBT)
    if save:
        _save(save, [first, opponents[0]], report.forecasts[0], errors=as_json)
    if output:
        from tcs.printing.render import File
        from tcs.printing.reports import fight_report

        print_all([File(Path(output.name), fight_report(report, style))], output.parent, errors=as_json)


def _save(folder: Path, entries: Sequence[Entry], forecast: Forecast, *, errors: bool) -> None:
    from tcs.services.contenders import ORDERS_FILES, battle_files, orders_followed
    from tcs.trials.fights import first_battle

    orders = dict(zip(ORDERS_FILES, map(orders_followed, forecast.contenders), strict=True))
    write_together(folder, battle_files(entries, *first_battle(forecast)) | orders, errors=errors)
