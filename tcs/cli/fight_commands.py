"""tcs fight, tcs optimise and tcs study."""

from __future__ import annotations

import secrets
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tcs.api import orders_choice
from tcs.cli import terminal
from tcs.cli.options import (
    OUTPUT,
    PATH,
    force_option,
    guard,
    json_option,
    note_input,
    require_suffix,
    scenario_option,
    workbooks_in,
    write,
    write_together,
)
from tcs.cli.print_commands import kit_options, not_collected, print_all
from tcs.cli.workbook_commands import chosen_scenario, design_for_option
from tcs.fleet import scenario_file
from tcs.fleet.scenario import DEFAULT, Scenario
from tcs.paper.style import Style
from tcs.support.files import exists, is_folder, safe_name
from tcs.support.problems import InputError, gather, refuse
from tcs.workbook.entry import Entry, agreed_scenario, read_entry
from tcs.workbook.orders import STOCK

if TYPE_CHECKING:
    from tcs.battle.captain import Contender
    from tcs.battle.fight_report import Fight
    from tcs.battle.forecast import Forecast
    from tcs.support.long_work import Watcher

_ONLY_WHERE_IT_GOES = ("force", "save", "as_json")
seed_option = click.option(
    "--seed", metavar="N", type=click.IntRange(0), help="The same seed gives the same result. By default it is random."
)


class _Terminal:
    """Shows how long work is getting on. Ctrl+C asks it to stop, and a second one gives up at once."""

    def __init__(self) -> None:
        self.is_stopping, self._so_far, self._said = False, "", set[str]()

    def _say_once(self, words: str) -> None:
        if words not in self._said:
            self._said.add(words)
            terminal.show_progress("")
            terminal.say(f"{words}.", errors=True, flush=True)

    def compiling(self, share_done: float | None, doing: str) -> None:
        self._say_once(doing)
        terminal.show_progress(f"{share_done:.0%} of its functions are compiled.")

    def tell(self, share_done: float | None, doing: str) -> None:
        how_far = "" if share_done is None else f"{share_done:.0%}, "
        terminal.show_progress(f"{'Stopping' if self.is_stopping else f'{how_far}Ctrl+C stops'}. {self._so_far}{doing}")

    def show(self, fight: Fight) -> None:
        """A first estimate has a line of its own, so that it is seen in a log too."""
        if (latest := fight.forecasts[-1]).was_hurried and not fight.forecasts[1:]:
            self._say_once(latest.headline)
        self._so_far = "" if latest.was_hurried else f"So far: {latest.headline}. "
        self.tell(None, f"{latest.count:,} battles")

    def stop(self, *_: object) -> None:
        self.is_stopping = True
        terminal.show_progress("Stopping, and keeping what there is.")
        signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def _long_work(seed: int | None, pair: Sequence[Contender] = ()) -> Iterator[tuple[int, Watcher]]:
    """The seed and the watcher for this command. One that was stopped or cut off has the seed that it had then."""
    with not_collected(lasts=True):
        from tcs.battle.contenders import load_engine
        from tcs.battle.fights import new_seed
        from tcs.support.long_work import Steps, Watcher
        from tcs.support.work_store import digest_of

        load_engine(Watcher((shown := _Terminal()).compiling), pair)
    watcher, context = Watcher(shown.tell, shown.show, lambda: shown.is_stopping), click.get_current_context()
    asked = {name: repr(value) for name, value in context.params.items() if name not in _ONLY_WHERE_IT_GOES}
    before = signal.signal(signal.SIGINT, shown.stop)
    try:
        with Steps(digest_of(str(Path.cwd()), context.command.name, asked), watcher) as steps:
            if steps.were_begun:
                terminal.say("This command was begun before, and goes on from where it was.", errors=True, flush=True)
            yield steps.once("seed", lambda: new_seed() if seed is None else seed), watcher
    finally:
        signal.signal(signal.SIGINT, before)
        terminal.show_progress("")
    if shown.is_stopping:
        terminal.say("It was stopped. The same command goes on from here.", errors=True)


@click.command("fight")
@click.argument("a", type=PATH)
@click.argument("others", metavar="[B]...", nargs=-1, type=PATH)
@scenario_option
@json_option
@click.option(
    "--battles", metavar="N", type=int, help="Fight so many. By default, until the dice count for under 3 points."
)
@seed_option
@click.option("--orders", metavar="X Y", nargs=2, help=f"Each side's orders: {', '.join(STOCK)}, own or a file.")
@click.option("--what-if", "wants_what_ifs", is_flag=True, help="Try other stock orders and the doubtful switches too.")
@click.option("--save", metavar="DIR", type=OUTPUT, help="Write each side's plan here, and the first battle.")
@click.option("-o", "--output", metavar="PDF", type=OUTPUT, help="Write the report here.")
@force_option
@kit_options
def fight_command(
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
    from tcs.battle.contenders import legal_threats, names_of_battle_files, pairs_of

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
        from tcs.battle.fight_report import run_fight
    with _long_work(seed, pairs[0]) as (seed, watcher):
        report = run_fight(pairs, rules, seed, battles, watcher, with_what_ifs=wants_what_ifs or bool(output))
    if as_json:
        terminal.print_json(report.as_json())
    else:
        terminal.print_report(report.report)
    if save:
        _save(save, [first, opponents[0]], report.forecasts[0], errors=as_json)
    if output:
        from tcs.battle.fight_report import fight_paper
        from tcs.paper.renderer import File

        print_all([File(Path(output.name), fight_paper(report, style))], output.parent, errors=as_json)


def _save(folder: Path, entries: Sequence[Entry], forecast: Forecast, *, errors: bool) -> None:
    from tcs.battle.contenders import ORDERS_FILES, battle_files, orders_followed
    from tcs.battle.fights import first_battle

    orders = dict(zip(ORDERS_FILES, map(orders_followed, forecast.contenders), strict=True))
    write_together(folder, battle_files(entries, *first_battle(forecast)) | orders, errors=errors)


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
def optimise_command(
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

    from tcs.search.optimiser import Quest, Request, optimise
    from tcs.search.search_report import search_json, search_report, summary_of

    own, opponents = (entries[0], entries[1:]) if start else (None, entries)
    Quest(request := Request(scenario, named_as, 0, minutes, tries, opponents, own, lock))  # which may refuse it
    with _long_work(seed) as (seed, watcher):
        found = optimise(replace(request, seed=seed), watcher)
        output = _saved(output, found.workbook)
    if as_json:
        terminal.print_json(search_json(found))
        return
    terminal.print_report(search_report(summary_of(found)))
    terminal.say(f"Wrote {output}")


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
def study_command(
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
        guard(folder / "fleet.xlsx")

    from tcs.search.study import Inquiry, fleet_files, study
    from tcs.search.study_report import study_json, study_reports

    (inquiry := Inquiry(rules, 0, fleets, changes, minutes, tries, so_far)).scenarios()  # which may refuse it
    with _long_work(seed) as (seed, watcher):
        studies = study(replace(inquiry, seed=seed), watcher)
    reports = study_reports(found := study_json(studies))
    if as_json:
        terminal.print_json(found)
    for report in () if as_json else reports:
        terminal.print_report(report)
        terminal.say()
    if folder:
        write_together(folder, fleet_files(studies), errors=as_json)
    if output:
        from tcs.paper.renderer import File
        from tcs.search.study_report import study_paper

        print_all([File(Path(output.name), study_paper(found, reports, style))], output.parent, errors=as_json)
