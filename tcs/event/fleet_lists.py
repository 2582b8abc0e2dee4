"""The files that hold the fleet lists, which must leave public view when the lists are secret again."""

import io
import shutil
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from tcs.event import store
from tcs.event.folder import folder_of
from tcs.event.model import Event
from tcs.support.files import exists, is_file, read_bytes
from tcs.support.own_files import is_own_paper
from tcs.support.problems import InputError, Told, refuse
from tcs.workbook.formats import open_book

_NAMES = ("report.pdf", "report.html", "fleets.csv", "standings.xlsx")


def note_files(event: Event, path: Path, written: Iterable[Path]) -> None:
    """Remember which of these files will hold the lists outside the event's folder, so that they can be found."""
    if not event.settings.revealed:
        return
    files = [file.resolve() for file in written if file.name in _NAMES]
    elsewhere = {str(file) for file in files if file.parent != folder_of(path).resolve()}
    if elsewhere.difference(event.revealed_in):
        with store.changing(path) as current:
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
    from tcs.event.exports import exports

    revealed = replace(event, settings=replace(event.settings, revealed=True))
    return _content(read_bytes(file)) == _content(dict(exports(revealed))[file.name])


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
