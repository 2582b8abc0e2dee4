"""Text on the terminal. Users' words go out as plain text, never as markup."""

import errno
import io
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
from typing import Any, TextIO

import click

from tcs.fleet.findings import Finding
from tcs.fleet.verdict import JSON_FORMAT, unreadable_json
from tcs.fleet.verdict_report import finding_sections, note_sections
from tcs.support.problems import InputError, Remedy
from tcs.support.report_model import (
    BAD,
    DOUBT,
    FAINT,
    GOOD,
    STRONG,
    Block,
    Cell,
    Charts,
    Lines,
    Paragraph,
    Report,
    Section,
    TonedLine,
    shade,
)

WAYS = {
    Remedy.START_A_FLEET: '"tcs new" writes a workbook to fill in.',
    Remedy.MAKE_A_DAMAGE_SHEET: '"tcs damage" writes a sheet to fill in.',
    Remedy.SEE_THE_RATINGS: '"tcs ratings" shows the working.',
    Remedy.CHOOSE_THE_SCENARIO: "Give it with --scenario.",
    Remedy.GIVE_THE_SCENARIO_FILE: "Or put the scenario file beside the workbook.",
    Remedy.START_A_SCENARIO: '"tcs scenario new" writes a file to start from.',
    Remedy.LIST_THE_SCENARIO_KEYS: '"tcs scenario show 1982" lists every key.',
    Remedy.CHOOSE_A_PORT: "Give it with --port.",
    Remedy.CHOOSE_THE_ROOMS_ADDRESS: "For that, add --room-at HOST:PORT.",
    Remedy.LIST_THE_ENTRANTS: '"tcs event entries" lists them.',
    Remedy.NAME_THE_ENTRANT: "Enter the workbook alone, with --as NAME.",
    Remedy.DROP_THE_ENTRANT: 'Use "tcs event drop".',
    Remedy.PAIR_DESPITE_MISSING: "For that, add --despite-missing.",
    Remedy.ALLOW_REPEATS: "To allow it, add --allow-repeats.",
    Remedy.DECIDE_THE_DRAW: 'Use "tcs event decide".',
    Remedy.DISCARD_THE_RESULTS: "For that, add --discard-results.",
    Remedy.NAME_THE_ROUND: "Give it with --round.",
    Remedy.NAME_THE_TURN: 'Use "tcs event post", or add --turn N.',
    Remedy.FILE_ONE_TABLE: 'Use "tcs event result" with --workbooks.',
    Remedy.FILE_A_CORRECTION: "For that, add --correct.",
    Remedy.FILE_DESPITE_SHEETS: "For that, add --despite-sheets.",
    Remedy.MEND_IN_THE_GRID: "",
    Remedy.SAY_HOW_IT_ENDED: "Add --automatic with the winner, or --on-losses.",
    Remedy.SAY_HOW_THE_TABLE_ENDED: 'Use "tcs event result" for that table, with --automatic NAME or --on-losses.',
    Remedy.OPEN_THE_TABLE: 'Use "tcs event game".',
    Remedy.ASK_FOR_FEWER_ODDS: "Add --as-built, or pick two classes on the desk's Odds page.",
    Remedy.IMPORT_USP_TEXT: 'Use "tcs import".',
    Remedy.TAKE_BACK_A_TURN: 'Use "tcs game undo".',
    Remedy.START_A_SIDE_GAME: '"tcs new --from units" and "tcs new --from tradewar" write samples.',
}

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

# The reader has gone, as when the report is piped to `head`. Windows says EINVAL.
_READER_GONE = (errno.EPIPE, errno.EINVAL, errno.EBADF)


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


def _print_columns(header: Sequence[str], rows: Iterable[Sequence[Piece]], align: str, indent: int) -> None:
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
        if asked := next((problem.asked for problem in error.problems if problem.asked), None):
            answer = f"{asked.heading}={asked.guess or next(iter(asked.meanings), 'ITS LABEL')}"
            paragraph(
                f'Or give tcs check an answer such as --means "{answer}". With tcs live, the copy keeps it.',
                errors=True,
            )
        return
    from tcs.workbook.entry import fleet_name

    fleets = [
        unreadable_json(
            file, fleet_name(file) if file else None, InputError(*(p for p in error.problems if p.file == file))
        )
        for file in dict.fromkeys(problem.file for problem in error.problems)
    ]
    print_json({"format": JSON_FORMAT, "error": str(error), "fleets": fleets})


def _piece(cell: str | Cell) -> Piece:
    if isinstance(cell, str):
        return cell
    return cell.text if cell.heat is None else f"{shade(cell.heat) * 3} {cell.text:>4}", cell.tone


def _print_block(block: Block) -> None:
    if isinstance(block, Paragraph):
        paragraph(block.text, block.indent, block.tone)
    elif isinstance(block, TonedLine):
        say(" " * block.indent, *map(_piece, block.parts))
    elif isinstance(block, Lines):
        for line in block.lines:
            paragraph(line, 2)
    elif isinstance(block, Charts):
        for place, chart in enumerate(block.charts):
            if place:
                say()
            _print_block(chart.in_text)
    else:
        _print_columns(block.headings, (list(map(_piece, row)) for row in block.rows), block.align, block.indent)


def print_sections(sections: Iterable[Section], *, below_text: bool = False) -> None:
    """Print sections with a blank line between them, and before the first if it comes below other text."""
    for place, section in enumerate(sections):
        if place or below_text:
            say()
        if section.title:
            say((section.title, STRONG))
        for block in section.blocks:
            _print_block(block)


def print_remarks(findings: Iterable[Finding] = (), notes: Sequence[str] = ()) -> None:
    """Print what reading a workbook gave to remark on, below a command's own text."""
    print_sections([*finding_sections(findings), *note_sections(notes)], below_text=True)


def print_report(report: Report) -> None:
    paragraph(report.title, style=STRONG)
    paragraph(report.subtitle)
    say()
    print_sections(report.sections)


class Stream:
    """Passes text on until a write fails, and then drops it, so that the command still ends its work."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream or io.StringIO()
        self.failure: OSError | None = None  # why text that somebody wanted was lost
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the console lacks must not stop a report

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._give_up(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        if error.errno not in _READER_GONE:
            self.failure = error
        # What is still buffered must go somewhere, or Python reports the failure again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
