"""Entries that wait for the organiser to say whose they are."""

from dataclasses import asdict, dataclass

from tcs.desk.folder import Desk
from tcs.desk.records import key_of
from tcs.event import entries
from tcs.event.model import Event
from tcs.support.problems import InputError, Told, refuse
from tcs.support.text import one_line

CORRECTION, RESPELT, ANOTHER, LEAVE_OUT = "correction", "respelt", "another", "leave-out"


@dataclass(frozen=True)
class Question:
    event: str  # its key
    workbook: str  # its key at the desk
    file: str
    who: str  # the name that it came under
    other: int  # the number of the entrant whom it looks like
    why: str

    @property
    def key(self) -> str:
        return key_of(self.event, self.workbook)


def ask(desk: Desk, event_key: str, doubt: entries.LookAlike) -> str:
    """Keep the entry until it is answered for. Gives what to tell the organiser."""
    workbook = desk.workbooks.keep(doubt.upload, listed=False)
    question = Question(event_key, workbook, doubt.upload.file, doubt.who, doubt.other.number, doubt.why)
    desk.questions.write(question.key, asdict(question))
    return f"{question.file} is not entered yet. Say below whose it is."


def waiting(desk: Desk, event_key: str, event: Event) -> list[Question]:
    """An event's questions, the oldest first.

    A key follows its file's path. So after a move, a question is known by the entrant whom it speaks of.
    """
    events, names = desk.events(), {entrant.number: entrant.name for entrant in event.entrants}

    def is_its(question: Question) -> bool:
        has_moved = question.event not in events and question.other in names and names[question.other] in question.why
        return question.event == event_key or has_moved

    return list(filter(is_its, (Question(**stored.fields) for stored in reversed(desk.questions.every()))))


def answer(desk: Desk, event: Event, key: str, reply: str, name: str) -> list[Told]:
    """Enter the workbook as the reply says. `name` is that of another player. The question is left to be deleted."""
    question = Question(**desk.questions.read(key))
    other = next((entrant for entrant in event.entrants if entrant.number == question.other), None)
    if reply == LEAVE_OUT:
        return [f"Left out {question.file}."]
    told: list[Told] = []
    if reply == ANOTHER or other is None:
        if not one_line(name) or event.named(name):
            raise refuse("Another player needs a name that no entrant has.", 'Type one under "Its own name".')
    else:
        if reply == RESPELT:
            told.append(entries.rename(event, other, question.who))
        name = other.name
    for each in entries.enter(event, [desk.workbooks.upload(question.workbook)], name):
        if isinstance(each, entries.LookAlike | InputError):
            raise each if isinstance(each, InputError) else each.refusal
        told.append(each)
    return told
