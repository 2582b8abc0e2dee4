"""Asking what a player's own headings mean. The answers stay with that one workbook, and can be changed.

The workbook as it was dropped is kept, with its answers on its card. What the desk works on is a copy of its values
with those headings changed, which tcs can then read anywhere.
"""

from collections.abc import Mapping
from pathlib import PurePath
from typing import NamedTuple

from tcs.desk.workbooks import Workbooks, workbook_key
from tcs.support.files import Upload
from tcs.support.problems import Asked, InputError, Problem
from tcs.workbook.cells import writing
from tcs.workbook.cells.labels import A_NOTE, as_note
from tcs.workbook.entry import entry_from_bytes
from tcs.workbook.fleet.copying import copied_cell, copy_book
from tcs.workbook.fleet.headings import ARMOR, HEADINGS
from tcs.workbook.formats import open_book

_ANY_MEANING = (*(label for label in HEADINGS.by_label if label not in ("Class", ARMOR)), A_NOTE)


class Question(NamedTuple):
    heading: str
    meanings: tuple[str, ...]
    answer: str  # empty until it is given
    guess: str


def _question(asked: Asked, answers: Mapping[str, str]) -> Question:
    meanings, answer = asked.meanings or _ANY_MEANING, answers.get(asked.heading, "")
    return Question(asked.heading, meanings, answer if answer in meanings else "", asked.guess)


def _problems(upload: Upload) -> tuple[Problem, ...]:
    try:
        entry_from_bytes(upload.data, upload.file)
    except InputError as error:
        return error.problems
    return ()


def _relabelled(upload: Upload, labels: Mapping[str, str]) -> Upload:
    """A copy of a workbook's values, with these labels by their cells."""
    book, sheets = copy_book(open_book(upload.data), ())
    for cell, label in labels.items():
        sheet, place = copied_cell(sheets, cell)
        writing.overwrite(sheet, sheet[place].row, sheet[place].column, label)
    return Upload(f"{PurePath(upload.file).stem}.xlsx", writing.to_undated_bytes(book, book.sheetnames[0]))


def answered(upload: Upload, answers: Mapping[str, str]) -> tuple[Upload, list[Question]]:
    """The workbook as these answers have it, and every question about it, whether answered or not."""
    questions: dict[str, Question] = {}
    # One answer may bring up another question, as a Configuration does about armor.
    while True:
        new = {
            problem.cell: _question(problem.asked, answers)
            for problem in _problems(upload)
            if problem.asked and problem.cell and problem.asked.heading not in questions
        }
        questions |= {question.heading: question for question in new.values()}
        labels = {
            cell: as_note(question.heading) if question.answer == A_NOTE else question.answer
            for cell, question in new.items()
            if question.answer
        }
        if not labels:
            return upload, list(questions.values())
        upload = _relabelled(upload, labels)


class Headings:
    def __init__(self, workbooks: Workbooks) -> None:
        self._workbooks = workbooks

    def as_dropped(self, key: str) -> str:
        """The key of the workbook that the answers are about."""
        original = self._workbooks.card(key).original
        return original if original and original in self._workbooks else key

    def answers(self, key: str) -> dict[str, str]:
        return self._workbooks.card(self.as_dropped(key)).meanings

    def questions(self, key: str) -> list[Question]:
        return answered(self._workbooks.upload(self.as_dropped(key)), self.answers(key))[1]

    def applied(self, upload: Upload) -> tuple[Upload, list[str]]:
        """The workbook as any answers about this very file have it, and a sentence on each."""
        key = workbook_key(upload)
        if key not in self._workbooks or not (answers := self._workbooks.card(key).meanings):
            return upload, []
        copy, questions = answered(upload, answers)
        given = (question for question in questions if question.answer)
        return copy, [f'{upload.file}: "{each.heading}" was read as {each.answer}, as you said.' for each in given]
