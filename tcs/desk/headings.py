"""Asking what a player's own heading means, and remembering the answer."""

from collections.abc import Mapping
from pathlib import Path, PurePath

from tcs.desk.records import Records, key_of
from tcs.support.files import Upload
from tcs.support.problems import Asked, InputError, Problem
from tcs.workbook.cells import writing
from tcs.workbook.cells.numbers import folded
from tcs.workbook.entry import entry_from_bytes
from tcs.workbook.fleet.copying import copied_cell, copy_book
from tcs.workbook.fleet.headings import ARMOR, HEADINGS
from tcs.workbook.formats import open_book

NOTE = "a note of my own"


def questions(error: InputError) -> dict[str, Asked]:
    """What there is to ask about a workbook, by heading."""
    return {problem.asked.heading: problem.asked for problem in error.problems if problem.asked}


def meanings(asked: Asked) -> tuple[str, ...]:
    return asked.meanings or (*(label for label in HEADINGS.by_label if label not in ("Class", ARMOR)), NOTE)


def _problems(upload: Upload) -> tuple[Problem, ...]:
    try:
        entry_from_bytes(upload.data, upload.file)
    except InputError as error:
        return tuple(problem for problem in error.problems if problem.asked)
    return ()


def _answered(upload: Upload, problems: tuple[Problem, ...], answers: Mapping[str, str]) -> Upload:
    """A copy of a workbook's values with these headings changed, which tcs can then read anywhere."""
    book, sheets = copy_book(open_book(upload.data), ())
    for problem in problems:
        if problem.asked and problem.cell and (answer := answers.get(heading := problem.asked.heading)):
            sheet, place = copied_cell(sheets, problem.cell)
            writing.overwrite(
                sheet, sheet[place].row, sheet[place].column, f"# {heading}" if answer == NOTE else answer
            )
    return Upload(f"{PurePath(upload.file).stem}.xlsx", writing.to_undated_bytes(book, book.sheetnames[0]))


class Headings:
    def __init__(self, folder: Path) -> None:
        self._answers = Records(folder)

    @staticmethod
    def _key(asked: Asked, upload: Upload) -> str:
        """Players differ on a heading with two meanings, so that answer holds only for files of the same name."""
        return key_of(folded(asked.heading), PurePath(upload.file).stem.casefold() if asked.meanings else "")

    def remember(self, upload: Upload, answers: Mapping[str, str]) -> None:
        for heading, asked in questions(InputError(*_problems(upload))).items():
            if answers.get(heading) in meanings(asked):
                self._answers.write(self._key(asked, upload), {"heading": heading, "answer": answers[heading]})

    def remembered(self) -> dict[str, str]:
        """Each answer in words, by its key."""
        return {key: f'"{each["heading"]}" is {each["answer"]}' for key, _, each in self._answers.every()}

    def forget(self, key: str) -> None:
        self._answers.delete(key)

    def applied(self, upload: Upload) -> tuple[Upload, list[str]]:
        """The workbook as the answers so far have it, and a sentence on each that was used."""
        said: list[str] = []
        # One answer may bring up another question, as a Configuration does about armor.
        while self.remembered() and (problems := _problems(upload)):
            keys = {heading: self._key(asked, upload) for heading, asked in questions(InputError(*problems)).items()}
            answers = {
                heading: self._answers.read(key)["answer"] for heading, key in keys.items() if key in self._answers
            }
            sentences = [
                f'{upload.file}: "{heading}" was read as {answer}, as you said.' for heading, answer in answers.items()
            ]
            if set(sentences) <= set(said):
                break
            upload, said = _answered(upload, problems, answers), said + sentences
        return upload, said
