"""The one guard on every file that a command writes.

No option lets a command replace its own input, an event or a game. Any other file needs --force, unless it is a paper
that is still as tcs made it, or already holds what would be written.
"""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from tcs.cli.terminal import paragraph
from tcs.fleet import scenario_file
from tcs.support.files import (
    exists,
    is_event_or_game,
    is_file,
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
