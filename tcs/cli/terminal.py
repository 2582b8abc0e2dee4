"""Text on the terminal. Users' words go out as plain text, never as markup."""

import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from itertools import islice
from typing import Any

import click

from tcs.cli.remedies import WAYS
from tcs.reports import model
from tcs.support.problems import InputError

GOOD, BAD, DOUBT, FAINT, STRONG = model.GOOD, model.BAD, model.DOUBT, model.FAINT, model.STRONG
_STYLES: dict[str, dict[str, Any]] = {
    "": {},
    GOOD: {"fg": "green", "bold": True},
    BAD: {"fg": "red", "bold": True},
    DOUBT: {"fg": "yellow"},
    FAINT: {"dim": True},
    STRONG: {"bold": True},
}
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
Piece = str | tuple[str, str]


def working(text: str) -> AbstractContextManager[object]:
    """A spinner while something slow is done. rich is slow to load, so it is imported only where it is used."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console
    from rich.text import Text

    return Console(stderr=True).status(Text(text))


def show_progress(text: str) -> None:
    """Write a line over the last one, on a terminal alone. Empty text clears it."""
    if sys.stderr.isatty():
        room = shutil.get_terminal_size().columns - 1
        click.echo(f"\r{_harmless(text)[:room]:{room}}\r", nl=False, err=True)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


@cache
def _shows_colours() -> bool:
    """An older Windows console would show the codes for colours as text."""
    if os.environ.get("NO_COLOR"):
        return False
    if sys.platform != "win32":
        return True
    from rich.console import detect_legacy_windows

    return not detect_legacy_windows()


def say(*pieces: Piece, errors: bool = False, flush: bool = False) -> None:
    """One line. A piece is text, or text and its style."""
    stream = sys.stderr if errors else sys.stdout
    parts = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    if stream.isatty():
        styled = (click.style(_harmless(text), **_STYLES[style]) if style else _harmless(text) for text, style in parts)
        click.echo("".join(styled), err=errors, color=_shows_colours())
    else:
        print(_harmless("".join(text for text, _ in parts)), file=stream, flush=flush)


def _harmless(text: str) -> str:
    """The text with its control characters spelt out, so that a file cannot give the terminal orders."""
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def paragraph(text: str, indent: int = 0, style: str = "", *, errors: bool = False) -> None:
    """Wrapped on a terminal, and one line in a file, where it can be searched for."""
    margin, stream = " " * indent, sys.stderr if errors else sys.stdout
    lines = (
        textwrap.wrap(text, max(40, min(shutil.get_terminal_size().columns, 120) - indent - 1))
        if stream.isatty()
        else [text]
    )
    for line in lines:
        say((margin + line, style), errors=errors)


def table(header: Sequence[str], rows: Iterable[Sequence[Piece]], align: str, indent: int = 2) -> None:
    """Print rows in columns. `align` has < or > for each column. No figure is ever cut short to fit the window."""
    body = [[(cell, "") if isinstance(cell, str) else cell for cell in row] for row in rows]
    lines = [[(heading, STRONG) for heading in header], *body] if any(header) else body
    widths = [max(_width(line[column][0]) for line in lines) for column in range(len(align))]
    for line in lines:
        pieces: list[Piece] = [" " * indent]
        last = max((column for column, (text, _) in enumerate(line) if text), default=0)
        for column, (text, style) in enumerate(line[: last + 1]):
            gap = " " * (widths[column] - _width(text))
            pieces += [gap, (text, style)] if align[column] == ">" else [(text, style), (gap if column < last else "")]
            pieces.append("  " if column < last else "")
        say(*pieces)


def print_json(document: dict[str, Any], *, compact: bool = False) -> None:
    """Print a document as JSON. An indented one goes out in batches, since its pieces take far more room than it."""
    pieces = iter([json.dumps(document)]) if compact else json.JSONEncoder(indent=2).iterencode(document)
    while text := "".join(islice(pieces, 10_000)):
        sys.stdout.write(text)
    print(flush=True)


def report_error(error: InputError, *, as_json: bool = False) -> None:
    error = error.worded(WAYS)
    if not as_json:
        for problem in error.problems:
            paragraph(f"Error: {problem}", errors=True)
        return
    from tcs.legality.verdict import JSON_FORMAT, unreadable_json
    from tcs.workbook.entry import fleet_name

    fleets = [
        unreadable_json(
            file, fleet_name(file) if file else None, InputError(*(p for p in error.problems if p.file == file))
        )
        for file in dict.fromkeys(problem.file for problem in error.problems)
    ]
    print_json({"format": JSON_FORMAT, "error": str(error), "fleets": fleets})
