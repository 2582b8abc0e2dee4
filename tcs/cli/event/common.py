"""What the event commands share."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from tcs.cli import UNUSABLE, terminal
from tcs.cli.options import without_lock_files
from tcs.cli.outputs import OUTPUT, PATH, force_option
from tcs.cli.paper import Command, stacked
from tcs.cli.remedies import WAYS
from tcs.cli.terminal import STRONG, paragraph, say
from tcs.event import folder
from tcs.event.advice import next_steps
from tcs.event.lengths import minutes_of
from tcs.event.model import Event
from tcs.event.store import with_suffix
from tcs.support.files import Upload, is_folder, read_bytes
from tcs.support.problems import InputError, Told
from tcs.workbook.folders import entries_in, passed_over

event_argument = click.argument("file", metavar="EVENT", type=PATH, callback=lambda _, __, path: with_suffix(path))
round_option = click.option("--round", "number", metavar="N", type=int, help="An earlier round than the latest.")
minutes_option = click.option(
    "--minutes",
    metavar="N",
    callback=lambda _, __, typed: minutes_of(typed),
    help='The length of a round (240), or as in "3 weeks".',
)


def output_option(command: Command) -> Command:
    help_ = "The folder to write to (the event's name, beside it)."
    return stacked(command, click.option("-o", "--output", metavar="DIR", type=OUTPUT, help=help_), force_option)


def folder_of(file: Path, output: Path | None) -> Path:
    return output or folder.folder_of(file)


def read_uploads(paths: Sequence[Path], *, deep: bool = False) -> tuple[list[Upload], list[Told]]:
    """Each file, or each entry of each folder, once; and what there is to say of the rest."""
    uploads, errors = {}, list[Told](() if deep else passed_over(paths))
    for path in without_lock_files(paths):
        try:
            files = entries_in(path, deep=deep) if is_folder(path) else [path]
        except InputError as error:
            files = []
            errors.append(error)
        for file in files:
            try:
                uploads[file.resolve()] = Upload(str(file), read_bytes(file))
            except InputError as error:
                errors.append(error)
    return list(uploads.values()), errors


def tell(told: Iterable[Told]) -> int:
    """Say what a change did, and return the exit status. Call this only once the change is saved."""
    status = 0
    for item in told:
        if isinstance(item, InputError):
            terminal.report_error(item)
            status = UNUSABLE
        else:
            for line in (item if isinstance(item, str) else str(item.worded(WAYS))).splitlines():
                paragraph(line)
    return status


# What follows "tcs event" to take each step of the advice, where its name and the event are not enough.
_COMMANDS = {
    "decide": "decide {} NAME",
    "swap": "swap {} NAME NAME",
    "file": "file {} FOLDER",
    "orders": "orders {} FOLDER",
    "result": "result {} TABLE --lost A B",
    "report": "print {} report",
    "entry-pack": "print {} entry-pack",
    "discard": "unpair {} --discard-results",
    "waive": "waive {} NAME --reason TEXT",
    "enter": "enter {} FOLDER",
}


def advise(event: Event, file: Path, *, every: bool = False) -> None:
    """Say what to do next, with its command."""
    name = f'"{file}"' if " " in str(file) else file
    say()
    for place, step in enumerate(next_steps(event)[: None if every else 1]):
        say(("" if place else "Next: ", STRONG), step.text)
        command = _COMMANDS.get(step.action, f"{step.action} {{}}").format(name)
        say(f"  tcs event {command} --round {step.round}" if step.round else f"  tcs event {command}")
