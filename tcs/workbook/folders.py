"""The entries in a folder, and what to do with one that is no workbook."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path, PurePath

from tcs.support.figures import listed
from tcs.support.files import SQLITE, is_event_or_game, is_folder
from tcs.support.problems import InputError, Remedy, refuse
from tcs.support.text import alphabetical
from tcs.workbook.formats import SUFFIXES

TEXT = (".txt", ".text", ".usp")
_SAVE_AS = "save it as an Excel workbook (.xlsx)."
_NOT_WORKBOOKS = {
    (".numbers",): ("This is an Apple Numbers file.", "In Numbers, choose File > Export To > Excel."),
    (".hgs",): (
        "This is High Guard Shipyard's own file.",
        "Open it in Shipyard, export it as text with the Detailed Description, and import that.",
    ),
    (".tcs",): (
        "This is no event of tcs. It may be a squadron file of High Guard Shipyard, which only lists the ships' files.",
        "Open each ship in Shipyard, export it as text with the Detailed Description, and import those together.",
    ),
    (".xlsb",): ("This is a binary workbook, whose error cells tcs cannot see.", f"Open it in Excel, and {_SAVE_AS}"),
    (".gsheet",): ("This is only a link to a Google sheet.", "There, choose File > Download > Microsoft Excel."),
    (".fods", ".ots", ".xml", ".wps", ".et"): (
        "tcs does not read this kind of spreadsheet.",
        f"Open it, and {_SAVE_AS}",
    ),
    (".doc", ".docx", ".odt", ".rtf", ".pages", ".eml", ".msg"): (
        "This is a document or a message, and no workbook.",
        "Save any workbook that is in it, or save its USP text as plain text and import that.",
    ),
    (".zip", ".7z", ".rar"): ("This is an archive.", "Unpack it."),
}
_CURES = {suffix: words for suffixes, words in _NOT_WORKBOOKS.items() for suffix in suffixes}
# What belongs beside entries, and so needs no mention.
_COMPANIONS = (".toml", ".tcs", ".game", ".db", ".ini")


def why_not_usp_text(file: str, data: bytes) -> InputError | None:
    """What to say of a file whose name shows it to be no text."""
    if data.startswith(SQLITE):
        return refuse("This is an event or a game, and holds no fleet of its own.", "Choose a workbook.")
    suffix = PurePath(file).suffix.lower()
    if suffix in SUFFIXES and data.startswith((b"PK", b"\xd0\xcf")):
        return refuse("This is a workbook, and no text.", "Check it as it is.")
    return refuse(*_CURES[suffix]) if suffix in _CURES else None


def texts_in(folder: Path) -> list[Path]:
    """A folder's files of text. With none, its files from Shipyard, so that each is told what to do."""
    every = [path for path in _listed_in(folder, deep=False) if _is_an_entry(path)]
    stems = {path.stem for path in every if path.suffix.lower() in TEXT}
    unexported = [path for path in every if path.suffix.lower() == ".hgs" and path.stem not in stems]
    if not (found := [path for path in every if path.suffix.lower() in TEXT] or unexported):
        raise refuse("The folder holds no text.", f"Put the ships in it as {listed(TEXT, 'or')} files.", file=folder)
    return found


def why_not_a_workbook(file: str, data: bytes) -> InputError | None:
    """What to say of a file that could not be read, if its name shows it to be some other kind of file."""
    suffix = PurePath(file).suffix.lower()
    if suffix in TEXT and not re.search(rb"(?i)\bclass[\t,;]", data.replace(b"\0", b"")):
        message = "This is text, and no workbook."
        return refuse(message, "If it holds ships as USP text, import it first.", remedy=Remedy.IMPORT_USP_TEXT)
    return why_not_usp_text(file, data) if suffix not in SUFFIXES else None


def _listed_in(folder: Path, *, deep: bool) -> list[Path]:
    """What a folder holds, by name, without Excel's owner files and hidden files."""
    try:
        every = list(folder.rglob("*") if deep else folder.iterdir())
    except OSError as error:
        message = f"The folder cannot be opened ({error.strerror})."
        raise refuse(message, "Check that you may read it.", file=folder) from None
    shown = (path for path in every if not any(part.startswith(("~$", ".")) for part in path.relative_to(folder).parts))
    return sorted(shown, key=lambda path: (alphabetical(path.name), path))


def _is_an_entry(path: Path, *, deep: bool = False) -> bool:
    """Whether somebody may have handed this in as a fleet. A returned workbook is never text, and reports are."""
    suffix, is_a_note = path.suffix.lower(), path.stem.casefold() in ("readme", "read me", "notes")
    if suffix == ".tcs" and is_event_or_game(path):
        return False
    return (suffix in (*SUFFIXES, *_CURES) or (suffix in TEXT and not (deep or is_a_note))) and not is_folder(path)


def entries_in(folder: Path, *, deep: bool = False) -> list[Path]:
    """A folder's entries, with those that will not be read. `deep` is for returned workbooks, in its folders too."""
    if not (found := [path for path in _listed_in(folder, deep=deep) if _is_an_entry(path, deep=deep)]):
        fix = f"Put the entries in it as {listed(SUFFIXES, 'or')} files."
        raise refuse("The folder holds no workbook.", fix, file=folder)
    return found


def passed_over(paths: Iterable[Path]) -> list[str]:
    """A sentence for each of these folders that holds anything else, such as a PDF or another folder."""

    def others(folder: Path) -> Iterator[str]:
        with suppress(InputError):
            for path in _listed_in(folder, deep=False):
                if not _is_an_entry(path) and path.suffix.lower() not in _COMPANIONS:
                    yield f"the folder {path.name}" if is_folder(path) else path.name

    found = ((folder, listed(others(folder))) for folder in paths if is_folder(folder))
    fix = "If one is an entry, put its workbook there."
    return [f"Passed over in {folder}, as no workbook: {names}. {fix}" for folder, names in found if names]
