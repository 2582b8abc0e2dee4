"""The questions about a workbook's own headings, and the copy that their answers make."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from tcs.support.figures import listed
from tcs.support.files import Upload, read_bytes
from tcs.support.problems import HeadingQuestion, InputError, did_you_mean, refuse
from tcs.workbook.cell_numbers import folded
from tcs.workbook.copies import copied_cell, copy_book
from tcs.workbook.entry import Entry, entry_from_bytes, read_entry
from tcs.workbook.formats import open_book
from tcs.workbook.labels import A_NOTE, as_note, says_note
from tcs.workbook.own_headings import ARMOR, HEADINGS
from tcs.workbook.ships_sheet import read_ships

_ANY_MEANING = (*(label for label in HEADINGS.by_label if label not in ("Class", ARMOR)), A_NOTE)


class Question(NamedTuple):
    heading: str
    meanings: tuple[str, ...]
    answer: str  # empty until it is given
    guess: str


def _question(asked: HeadingQuestion, answers: Mapping[str, str]) -> Question:
    meanings, answer = asked.meanings or _ANY_MEANING, answers.get(asked.heading, "")
    return Question(asked.heading, meanings, answer if answer in meanings else "", asked.guess)


def _asked(upload: Upload) -> Iterator[tuple[str, HeadingQuestion]]:
    """Each question, with its heading's cell. A heading that was read in the usual way may be given another meaning."""
    try:
        entry_from_bytes(upload.data, upload.file)
    except InputError as error:
        yield from ((each.cell, each.asked) for each in error.problems if each.asked and each.cell)
    with suppress(InputError):
        table = read_ships(open_book(upload.data))
        yield from ((table.sheet.address(*at), asked) for at, asked in table.inferred.items() if asked.meanings)


def _relabelled(upload: Upload, labels: Mapping[str, str]) -> Upload:
    """A copy of a workbook's values, with these labels by their cells."""
    book, sheets = copy_book(open_book(upload.data), ())
    for cell, label in labels.items():
        if copied := copied_cell(sheets, cell):
            copied.sheet.overwrite(copied.row, copied.column, label)
    return Upload(f"{PurePath(upload.file).stem}.xlsx", book.to_bytes())


def answered(upload: Upload, answers: Mapping[str, str]) -> tuple[Upload, list[Question]]:
    """The workbook as these answers have it, and every question about it, whether answered or not."""
    questions: dict[str, Question] = {}
    # One answer may bring up another question, as a Configuration does about armor.
    while True:
        new = {cell: _question(asked, answers) for cell, asked in _asked(upload) if asked.heading not in questions}
        questions |= {question.heading: question for question in new.values()}
        labels = {
            cell: as_note(question.heading) if question.answer == A_NOTE else question.answer
            for cell, question in new.items()
            if question.answer
        }
        if not labels:
            return upload, list(questions.values())
        upload = _relabelled(upload, labels)


def read_as_answered(path: Path, answers: Mapping[str, str], *, allow_no_hulls: bool = False) -> Entry:
    """A workbook whose headings mean what was typed. An answer that no question asks for is let be."""
    if not answers:
        return read_entry(path, allow_no_hulls=allow_no_hulls)
    upload, given = Upload(str(path), read_bytes(path)), dict[str, str]()
    typed = {folded(heading): meaning for heading, meaning in answers.items()}
    while True:
        copy, questions = answered(upload, given)
        fresh = [each for each in questions if folded(each.heading) in typed and each.heading not in given]
        if not fresh:
            break
        given |= {each.heading: _meaning(each, typed[folded(each.heading)], path) for each in fresh}
    entry = entry_from_bytes(copy.data, str(path), path, allow_no_hulls=allow_no_hulls)
    entry.ships.notes += (f'"{heading}" was read as {meaning}, as you said.' for heading, meaning in given.items())
    return entry


def _meaning(question: Question, typed: str, path: Path) -> str:
    field = HEADINGS.find(typed)
    meaning = A_NOTE if says_note(typed) or folded(typed) in (A_NOTE, "a note") else field.label if field else ""
    if meaning not in question.meanings:
        few = listed(question.meanings, "or") if question.meanings != _ANY_MEANING else "a label of a blank workbook"
        fix = did_you_mean(typed, question.meanings) or f"Give {few}."
        raise refuse(f'"{question.heading}" cannot mean "{typed}".', fix, file=path)
    return meaning
