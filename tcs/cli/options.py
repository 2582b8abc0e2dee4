"""The options that several commands share, and the one guarded way in which any command writes a file."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from tcs.cli.terminal import paragraph
from tcs.fleet import scenario_file
from tcs.fleet.scenario import PRESETS, Scenario
from tcs.support.files import (
    exists,
    is_event_or_game,
    is_file,
    is_folder,
    is_own_paper,
    read_bytes,
    require_writable,
    write_atomically,
)
from tcs.support.problems import InputError, refuse
from tcs.support.report_model import DOUBT


@dataclass
class _Run:
    """What the command in hand was given, and has written."""

    is_forced: bool = False
    inputs: list[Path] = field(default_factory=list)
    written: dict[Path, bytes] = field(default_factory=dict)


def _run() -> _Run:
    found: _Run = click.get_current_context().meta.setdefault("tcs.outputs", _Run())
    return found


def note_input(path: Path) -> None:
    _run().inputs.append(path)


class _InputPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        note_input(path := Path(value))
        return path


PATH, OUTPUT = _InputPath(readable=False), click.Path(path_type=Path, readable=False)
force_option = click.option(
    "--force",
    is_flag=True,
    expose_value=False,
    callback=lambda _, __, is_given: setattr(_run(), "is_forced", is_given),
    help="Replace a file that is in the way.",
)


def is_forced() -> bool:
    return _run().is_forced


def _holds(path: Path, data: bytes | None) -> bool:
    """Whether a file already says what `data` does. A scenario file may say it in its own words."""
    with suppress(InputError):
        if data is not None and path.suffix == ".toml":
            old, new = (scenario_file.from_bytes(each, "", "") for each in (read_bytes(path), data))
            return old == new
        return data is not None and read_bytes(path) == data
    return False


def _taken(path: Path) -> InputError:
    return refuse("This file already exists.", "Choose another name, or add --force to replace it.", file=path)


def guard(path: Path, data: bytes | None = None) -> None:
    """Refuse a path that must not be written, or cannot be. A command that takes long calls this before it starts."""
    run = _run()
    if is_file(path):
        if is_event_or_game(path):
            raise refuse("This is an event or a game, and tcs never replaces one.", "Choose another name.", file=path)
        if _holds(path, data):
            return
        if any(exists(source) and path.samefile(source) for source in run.inputs):
            raise refuse("This is an input file, and tcs never changes one.", "Choose another name.", file=path)
        if not (run.is_forced or is_own_paper(path) or _holds(path, run.written.get(path))):
            raise _taken(path)
    elif os.path.lexists(path) and not (run.is_forced or path.is_dir()):
        raise _taken(path)
    require_writable(path)


def write(path: Path, data: bytes, *, executable: bool = False) -> None:
    """Write a file if the guard allows it. One that turns up meanwhile is not replaced."""
    was_free = not os.path.lexists(path)
    guard(path, data)
    if not was_free and _holds(path, data):
        return
    # A crash leaves this behind, so it proves nothing. LibreOffice asks before it saves over a file that has changed.
    if not was_free and exists(lock := path.with_name(f".~lock.{path.name}#")):
        warning = (
            f"Warning: {lock} says that {path} is open in LibreOffice. If it still is, choose File > Reload there."
        )
        paragraph(warning, style=DOUBT, errors=True)
    write_atomically(path, data, executable=executable, if_taken=_taken(path) if was_free else None)
    _run().written[path] = data


def write_together(folder: Path, files: Mapping[str, bytes], *, errors: bool = False) -> None:
    """Write files that belong together. If the guard refuses one, none is written."""
    for name, data in files.items():
        guard(folder / name, data)
    for name, data in files.items():
        write(folder / name, data)
        paragraph(f"Wrote {folder / name}", errors=errors)


def _load(context: click.Context, parameter: click.Parameter, choice: str | None) -> Scenario | None:
    if choice is None:
        return None
    note_input(Path(choice))
    return scenario_file.load(choice, "from --scenario")


def _meanings(context: click.Context, parameter: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    if lacking := [each for each in typed if "=" not in each]:
        raise click.BadParameter(f'"{lacking[0]}" must be a heading, then =, then what it means.')
    return {heading.strip(): label.strip() for heading, _, label in (each.rpartition("=") for each in typed)}


scenario_option = click.option(
    "--scenario",
    metavar="S",
    callback=_load,
    help=f"{', '.join(PRESETS)} or a scenario file. It beats the workbook's choice.",
)
means_option = click.option(
    "--means",
    metavar="HEADING=LABEL",
    multiple=True,
    callback=_meanings,
    help='Answer a question about one of your own headings, as in "Missile Bays=50-ton missile bays".',
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
on_losses_option = click.option(
    "--on-losses", is_flag=True, help="The loss tables decide, where the damage leaves an automatic victory in doubt."
)


def require_suffix(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise refuse(
            f"This will be a {suffixes[0]} file.", f'Name it "{path.stem or "output"}{suffixes[0]}".', file=path
        )


def workbooks_in(paths: Sequence[Path]) -> list[Path]:
    """The files, with each folder's workbooks in its place."""
    from tcs.workbook.folders import entries_in

    def in_folder(folder: Path) -> list[Path]:  # a seed's battles follow this order, so it is not the reader's alphabet
        return sorted(entries_in(folder), key=lambda file: (file.name.casefold(), file.name))

    found = [file for path in without_lock_files(paths) for file in (in_folder(path) if is_folder(path) else [path])]
    for file in found:
        note_input(file)
    return found


def without_lock_files(paths: Sequence[Path]) -> list[Path]:
    """The paths, but for the owner files that Excel leaves beside open workbooks, which a wildcard takes in."""
    return [path for path in paths if not path.name.startswith("~$")] or list(paths)
