"""What each of an event's forms was showing, and the entries that wait for the organiser to say whose they are."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from tcs.desk.desk_folder import Desk
from tcs.desk.desk_scenarios import rules_key
from tcs.desk.records import key_of
from tcs.event import entries, links
from tcs.event.event_games import games_of
from tcs.event.event_model import Entrant, Event, Pairing, Round
from tcs.support.problems import InputError, Told, refuse
from tcs.support.text import one_line

CORRECTION, RESPELT, ANOTHER, LEAVE_OUT = "correction", "respelt", "another", "leave-out"


def _seating(round_: Round | None) -> object:
    if round_ is None:
        return None
    seats = [[(entrant.number, entrant.name) for entrant in game.entrants] for game in round_.games]
    return round_.number, round_.published, round_.results_seen, seats


def _result(game: Pairing) -> object:
    return game.outcome and game.outcome.number


def _entrant(entrant: Entrant | None) -> object:
    return entrant and (
        entrant.number,
        entrant.name,
        entrant.workbook,
        entrant.waiver,
        entrant.penalty,
        entrant.dropped,
    )


def seen_key(event: Event, action: str, fields: Mapping[str, Any]) -> str:
    """The key of the part of the event that an action depends on. `fields` name its round, table or entrant."""
    last = event.rounds[-1] if event.rounds else None
    round_ = next((each for each in event.rounds if str(each.number) == str(fields.get("round"))), None)
    entrant = event.named(fields.get("name", ""))
    tables = round_.tables if round_ else []
    games = [game for game in tables if str(game.table) == str(fields.get("table")) or entrant in game.entrants]
    part: object
    if action == "enter":  # it replaces no entry without asking
        part = event.settings.code
    elif action == "set":
        part = replace(event.settings, revealed=False), rules_key(event.settings.scenario)
    elif action == "reveal":
        part = event.settings.revealed
    elif action in ("waive", "drop", "rename", "remove"):
        part = _entrant(entrant)
    elif action == "apart":
        part = event.apart
    elif action == "renew":
        part = entrant and (entrant.number, links.code_of(event, entrant))
    elif action == "answer":
        part = [_entrant(each) for each in event.entrants if str(each.number) == str(fields.get("other"))]
    elif action in ("pair", "swap", "publish", "unpair"):
        part = _seating(last), [_result(game) for game in event.games()]
    elif action == "clock":
        part = [(each.number, each.hours) for each in event.published[-1:]]
    elif action in ("file", "grid", "game", "fight", "mail", "orders"):
        part = _seating(round_)
    elif action == "turn":
        played = games_of(event, round_, Path(event.settings.name)) if round_ else ()
        part = _seating(round_), [(pairing.table, len(game.plays), game.turn) for pairing, game in played if game.plays]
    elif action == "unreferee":
        part = _seating(round_), [game.refereed for game in games]
    elif action in ("result", "decide", "clear"):
        penalties = [each.penalty for game in games for each in game.entrants]
        part = _seating(round_), [(_result(game), game.held) for game in games], penalties
    else:
        raise ValueError(f"Nothing says what the action {action} depends on")
    return key_of(part)


@dataclass(frozen=True)
class WaitingEntry:
    event: str  # its key
    workbook: str  # its key at the desk
    file: str
    who: str  # the name that it came under
    other: int  # the number of the entrant whom it looks like; 0 if it has no name
    why: str

    @property
    def key(self) -> str:
        return key_of(self.event, self.workbook)


def ask(desk: Desk, event_key: str, doubt: entries.LookAlike) -> str:
    """Keep the entry until it is answered for. Gives what to tell the organiser."""
    workbook = desk.workbooks.keep(doubt.upload, listed=False)
    other = doubt.other.number if doubt.other else 0
    question = WaitingEntry(event_key, workbook, doubt.upload.file, doubt.who, other, doubt.why)
    desk.questions.write(question.key, asdict(question))
    return f"{question.file} is not entered yet. Say below whose it is."


def waiting(desk: Desk, event_key: str, event: Event) -> list[WaitingEntry]:
    """An event's questions, the oldest first.

    A key follows its file's path. So after a move, a question is known by the entrant whom it speaks of.
    """
    events, names = desk.events(), {entrant.number: entrant.name for entrant in event.entrants}

    def is_its(question: WaitingEntry) -> bool:
        has_moved = question.event not in events and question.other in names and names[question.other] in question.why
        return question.event == event_key or has_moved

    return list(filter(is_its, (WaitingEntry(**stored.fields) for stored in reversed(desk.questions.every()))))


def answer(desk: Desk, event: Event, key: str, reply: str, name: str) -> list[Told]:
    """Enter the workbook as the reply says. `name` is that of another player. The question is left to be deleted."""
    question = WaitingEntry(**desk.questions.read(key))
    other = next((entrant for entrant in event.entrants if entrant.number == question.other), None)
    if reply == LEAVE_OUT:
        return [f"Left out {question.file}."]
    told: list[Told] = []
    if not question.who:  # it may be an entrant's correction, so any name will do
        if not one_line(name):
            raise refuse("The entry needs a name.", 'Type one under "Its own name".')
    elif reply == ANOTHER or other is None:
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
