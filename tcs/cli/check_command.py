"""tcs check"""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from tcs.cli import UNUSABLE, terminal
from tcs.cli.options import (
    OUTPUT,
    PATH,
    force_option,
    guard,
    json_option,
    means_option,
    require_suffix,
    scenario_option,
    without_lock_files,
    write,
)
from tcs.cli.terminal import WAYS
from tcs.fleet.scenario import Scenario
from tcs.fleet.verdict import JSON_FORMAT, Verdict, unreadable_json
from tcs.fleet.verdict_report import CheckedFile, entries_section, tally_section, verdict_sections
from tcs.support.files import is_folder, read_bytes
from tcs.support.problems import InputError, refuse
from tcs.support.report_model import FAINT
from tcs.workbook.entry import fleet_name, read_entry
from tcs.workbook.folders import entries_in, passed_over

ILLEGAL = 1
POLL_SECONDS = 0.25


@click.command("check")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@scenario_option
@json_option
@click.option("--watch", is_flag=True, help="Check again at each save, until Ctrl+C.")
@click.option(
    "--annotate", metavar="OUT.xlsx", type=OUTPUT, help="Write a copy with the findings marked on their cells."
)
@means_option
@force_option
def check_command(
    paths: tuple[Path, ...],
    scenario: Scenario | None,
    as_json: bool,
    watch: bool,
    annotate: Path | None,
    means: dict[str, str],
) -> int:
    """Say whether fleets are legal.

    PATH is a workbook, or a folder of them. The exit status is 0 if all are legal, 1 if one is illegal and 2 if one
    cannot be read.
    """
    paths = tuple(without_lock_files(paths))
    if annotate:
        if len(paths) > 1 or is_folder(paths[0]):
            raise refuse("--annotate marks one workbook.", "Name one file.")
        require_suffix(annotate, ".xlsx")
        guard(annotate)
    if means and (len(paths) > 1 or is_folder(paths[0])):
        raise refuse("--means is about one player's headings.", "Name one file.")
    if not watch:
        return check(paths, scenario, as_json=as_json, annotate=annotate, means=means)
    status = 0
    try:
        for _ in saves(paths):
            if sys.stdout.isatty() and not as_json:
                click.clear()
            try:
                status = check(paths, scenario, as_json=as_json, annotate=annotate, means=means)
            except InputError as error:
                terminal.report_error(error)
            terminal.say(
                (f"\nChecked at {time.strftime('%H:%M:%S')}. Waiting for the next save; Ctrl+C stops.", FAINT),
                errors=as_json,
            )
            sys.stdout.flush()
    except KeyboardInterrupt:
        pass
    return status


def check(
    paths: Sequence[Path],
    scenario: Scenario | None,
    *,
    as_json: bool = False,
    annotate: Path | None = None,
    means: Mapping[str, str],
) -> int:
    outcomes = list(_outcomes(paths, scenario, annotate, means))
    if as_json:
        fleets = [
            outcome.as_json()
            if isinstance(outcome, Verdict)
            else unreadable_json(str(path), fleet_name(path.name), outcome.worded(WAYS))
            for path, outcome in outcomes
        ]
        terminal.print_json({"format": JSON_FORMAT, "fleets": fleets})
    else:
        verdicts = [outcome for _, outcome in outcomes if isinstance(outcome, Verdict)]
        if any(is_folder(path) for path in paths):
            tally = tally_section(outcomes, "Judge them all by one with --scenario.")
            terminal.print_sections([entries_section(outcomes), tally])
            terminal.print_remarks(notes=passed_over(paths))
        else:
            for place, verdict in enumerate(verdicts):
                if place:
                    terminal.say("\n" + "-" * 78 + "\n")
                terminal.print_sections(verdict_sections(verdict))
        sys.stdout.flush()
        for _, outcome in outcomes:
            if isinstance(outcome, InputError):
                terminal.report_error(outcome)
    if annotate and (isinstance(first := outcomes[0][1], Verdict) or first.names_a_cell):
        terminal.say(f"Wrote the marked copy, {annotate}", errors=as_json)
    return max(UNUSABLE if isinstance(o, InputError) else 0 if o.legal else ILLEGAL for _, o in outcomes)


def _outcomes(
    paths: Sequence[Path], scenario: Scenario | None, annotate: Path | None, means: Mapping[str, str]
) -> Iterator[CheckedFile]:
    for path in paths:
        try:
            files = entries_in(path) if is_folder(path) else [path]
        except InputError as error:
            yield path, error
            continue
        for file in files:
            yield file, _judge(file, scenario, annotate, means)


def _judge(
    file: Path, scenario: Scenario | None, annotate: Path | None, means: Mapping[str, str]
) -> Verdict | InputError:
    try:
        if means:
            from tcs.workbook.heading_answers import read_as_answered
        entry = read_as_answered(file, means) if means else read_entry(file)
        verdict = entry.verdict(scenario)
    except InputError as error:
        if annotate and error.names_a_cell:
            from tcs.workbook.formats import open_book
            from tcs.workbook.marked_copy import annotated_unreadable

            write(annotate, annotated_unreadable(open_book(read_bytes(file)), error))
        return error
    if annotate:
        from tcs.workbook.marked_copy import annotated

        write(annotate, annotated(entry, verdict))
    return verdict


def saves(paths: Sequence[Path]) -> Iterator[None]:
    """Yields at once, and then whenever the files have changed and come to rest, so a save in progress is not read."""
    checked = _state(paths)
    yield
    last = checked
    while True:
        time.sleep(POLL_SECONDS)
        if (now := _state(paths)) == last != checked:
            checked = now
            yield
        last = now


def _state(paths: Sequence[Path]) -> list[object]:
    """Scenario files beside a workbook count too."""
    state: list[object] = []
    for path in paths:
        try:
            folder, files = (path, entries_in(path)) if is_folder(path) else (path.parent, [path])
            state += [
                (file, (stat := file.stat()).st_mtime_ns, stat.st_size)
                for file in (*files, *sorted(folder.glob("*.toml")))
            ]
        except (OSError, InputError):
            state.append(None)
    return state
