"""Standings and results as .xlsx and CSV, and withdrawing the files that hold the fleet lists once they are secret."""

import csv
import io
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from tcs.event import event_file
from tcs.event.entries import registered
from tcs.event.event_folder import folder_of
from tcs.event.event_model import Event
from tcs.event.standings import caveats, standings
from tcs.fleet.usp import usp
from tcs.support.figures import plain
from tcs.support.files import exists, is_file, is_own_paper, read_bytes
from tcs.support.problems import InputError, Told, refuse
from tcs.workbook import writer
from tcs.workbook.formats import open_book

_STANDINGS = (
    "Place",
    "Entrant",
    "Fleet",
    "Points",
    "Mean margin",
    "Opponents' points",
    "Won",
    "Drawn",
    "Lost",
    "Byes",
    "Dropped",
    "Reached",
)
_RESULTS = ("Round", "Table", "A", "B", "Outcome", "Winner", "A lost %", "B lost %", "A penalty", "B penalty")
_FLEETS = ("Entrant", "Fleet", "Class", "Hulls", "USP", "Tons", "Each, MCr", "Class, MCr")

_NAMES = ("report.pdf", "report.html", "fleets.csv", "standings.xlsx")


def _results(event: Event) -> Iterator[list[Any]]:
    for round_ in event.published:
        for game in round_.games:
            a, b, *_ = *(entrant.name for entrant in game.entrants), None
            row: list[Any] = [round_.number, game.table, a, b]
            if outcome := game.outcome:
                winner = game.goes_on.name if game.goes_on else None
                lost = map(plain, outcome.lost) if outcome.lost else (None, None)
                yield [*row, "draw" if outcome.drawn else outcome.kind, winner, *lost, *map(plain, outcome.penalties)]
            else:
                yield [*row, "bye" if game.is_bye else None, *[None] * 5]


def _tables(event: Event) -> dict[str, list[list[Any]]]:
    """The rows of each sheet, with its headings first."""
    table = standings(event)
    rows: dict[str, tuple[tuple[str, ...], list[list[Any]]]] = {
        "Standings": (_STANDINGS, [list(standing.as_json().values()) for standing in table]),
        "Results": (_RESULTS, list(_results(event))),
    }
    if doubts := caveats(event):
        rows["Caveats"] = (("Caveat",), [[doubt] for doubt in doubts])
    if event.settings.revealed:
        ships = ((s.entrant, ship) for s in table for ship in registered(event, s.entrant).fleet.ships)
        lists = [
            [e.name, e.fleet, s.name, s.count, usp(s), plain(s.tons), plain(s.price), plain(s.cost)] for e, s in ships
        ]
        rows["Fleets"] = (_FLEETS, lists)
    return {name: [list(header), *body] for name, (header, body) in rows.items()}


def _inert(cell: Any) -> Any:
    """The value, with an apostrophe before text that begins like a formula.

    A spreadsheet would run these as formulas, and a CSV file has no other way to say that they are text.
    """
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell


def exported_files(event: Event) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content."""
    tables, book = _tables(event), writer.NewBook()
    for name, rows in tables.items():
        sheet = book.add_sheet(name)
        for row, cells in enumerate(rows, 1):
            for column, value in enumerate(cells, 1):
                sheet.put(row, column, value, writer.HEADER if row == 1 else writer.ENTRY)
        sheet.set_widths(min(max(len(str(cell)) for cell in column) + 4, 60) for column in zip(*rows, strict=True))
        sheet.frozen = (1, 0)
    yield "standings.xlsx", book.to_bytes()
    for name, rows in tables.items():
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(_inert, row) for row in rows)
        yield f"{name.lower()}.csv", text.getvalue().encode("utf-8-sig")


def note_files(event: Event, path: Path, written: Iterable[Path]) -> None:
    """Remember which of these files will hold the lists outside the event's folder, so that they can be found."""
    if not event.settings.revealed:
        return
    files = [file.resolve() for file in written if file.name in _NAMES]
    elsewhere = {str(file) for file in files if file.parent != folder_of(path).resolve()}
    if elsewhere.difference(event.revealed_in):
        with event_file.changing(path) as current:
            current.revealed_in = sorted(elsewhere.union(current.revealed_in))


def withdraw(event: Event, path: Path) -> list[Told]:
    """Delete each such file that is as tcs would write it. Any other may hold somebody's work, and is moved."""
    if not any("fleet lists to public" in line.text for line in event.log):
        return []
    told: list[Told] = []
    for file in _files_with_lists(event, path):
        try:
            if _can_be_made_again(event, file):
                file.unlink()
                told.append(f"Deleted {file}, which must be written again without the lists.")
            else:
                told.append(f"Moved {file}, which may list the designs, to {_move_out_of_view(file, path)}.")
        except (OSError, InputError):
            message = "The lists are secret again, but this file may still hold them, and it cannot be moved."
            told.append(refuse(message, "Close it, and move it away yourself.", file=file))
    return [*told, "Any copy that you have downloaded, printed or sent still has the lists."]


def _files_with_lists(event: Event, path: Path) -> Iterator[Path]:
    for file in (*(folder_of(path) / name for name in _NAMES), *map(Path, event.revealed_in)):
        if is_file(file) and (file.suffix != ".xlsx" or _may_have_a_sheet_of_lists(file)):
            yield file


def _may_have_a_sheet_of_lists(file: Path) -> bool:
    """Whether an exported workbook has any sheet but those that are always public."""
    try:
        names = {sheet.name for sheet in open_book(read_bytes(file)).sheets}
    except InputError:
        return True
    return not names <= {"Standings", "Results", "Caveats"}


def _can_be_made_again(event: Event, file: Path) -> bool:
    if file.stem == "report":
        return is_own_paper(file)

    revealed = replace(event, settings=replace(event.settings, revealed=True))
    return _content(read_bytes(file)) == _content(dict(exported_files(revealed))[file.name])


def _content(data: bytes) -> list[bytes]:
    """A file's content, without the time at which a workbook was written."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as book:
            return [book.read(part) for part in book.namelist() if part != "docProps/core.xml"]
    except zipfile.BadZipFile:
        return [data]


def _move_out_of_view(file: Path, path: Path) -> Path:
    secret = folder_of(path) / "secret"
    secret.mkdir(parents=True, exist_ok=True)
    places = (secret / f"{file.stem}-with-lists-{number}{file.suffix}" for number in count(1))
    place = next(each for each in places if not exists(each))
    shutil.move(file, place)
    return place
