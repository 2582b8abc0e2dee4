"""Who is in the event, with which fleet, and on what terms."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import PurePath
from string import ascii_uppercase, digits
from typing import NamedTuple

from tcs.event.model import ELIMINATION, Entrant, Event
from tcs.figures import counted
from tcs.livery import COLOURS, PATTERNS, Livery
from tcs.problems import InputError, refuse
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.grid import one_line
from tcs.workbook.numbers import BadValue, Context, Number


class Upload(NamedTuple):
    file: str
    data: bytes


def percentage(typed: str, what: str, most: int = 100) -> Fraction:
    try:
        return Number({"%": 1}, most=most)(typed.strip(), Context())
    except BadValue as error:
        raise refuse(f'{what} "{typed}" {error.message}', error.fix) from None


def as_entrant(entry: Entry, entrant: Entrant) -> Entry:
    """Under the names that the event knows it by."""
    player = entrant.name * (entrant.name != entrant.fleet)
    return replace(entry, fleet=replace(entry.fleet, name=entrant.fleet, player=player))


def registered(event: Event, entrant: Entrant) -> Entry:
    return as_entrant(entry_from_bytes(event.workbooks[entrant.workbook], entrant.file), entrant)


def enter(event: Event, uploads: Sequence[Upload], name: str = "") -> list[str | InputError]:
    """What became of each file. One that is refused does not stop the others."""
    if name and len(uploads) > 1:
        raise refuse("A name is for one entrant.", "Give one workbook with it.")
    told: list[str | InputError] = []
    seen: dict[str, str] = {}
    for upload in uploads:
        try:
            entry = entry_from_bytes(upload.data, upload.file)
            who = one_line(name) or entry.fleet.player or entry.name
            if who.casefold() in seen:
                message = f"This and {seen[who.casefold()]} are both the entry of {who}."
                raise refuse(
                    message, "Enter it alone if it is a correction, or under another name (--as) if it is not."
                )
            told.append(_enter(event, who, entry, upload, sure=bool(name or entry.fleet.player)))
            seen[who.casefold()] = upload.file
        except InputError as error:
            told.append(error.in_file(upload.file))
    return told


def _enter(event: Event, who: str, entry: Entry, upload: Upload, *, sure: bool) -> str:
    old, fleet = event.named(who), entry.fleet
    same_designs = old is not None and old.fingerprint == fleet.fingerprint
    if old and same_designs and (event.has_played(old) or event.workbooks[old.workbook] == upload.data):
        return f"{old.name} is already entered with this fleet{', and has dropped' * old.dropped}."
    if old and event.has_played(old):
        raise refuse(f"Play has started for {old.name}, so the fleet cannot change.", "The registered one stands.")
    if event.stage(ELIMINATION):
        raise refuse("The elimination rounds have begun, and the bracket has no seat left.", "Take them back first.")
    if old and not sure and not registered(event, old).fleet.by_name.keys() & fleet.by_name:
        raise refuse(
            f"{old.name} is already entered with a wholly different fleet, and this one names no Player.",
            f"Say whose it is (--as): {old.name} if it is a correction, or another name.",
        )
    verdict = entry.verdict(event.settings.scenario)
    others = [entrant for entrant in event.entrants if entrant is not old]
    livery = _own_livery(entry, old, [entrant.livery for entrant in others])
    about = (entry.name, one_line(PurePath(upload.file).name), event.workbooks.add(upload.data), fleet.fingerprint)
    if old:
        said = f"Replaced the fleet of {old.name} (it was {old.fleet}, {old.fingerprint}) with"
        old.fleet, old.file, old.workbook, old.fingerprint = about
        old.errors, old.livery, old.dropped = verdict.errors, livery, False
        if not same_designs:
            old.waiver, old.penalty = "", Fraction(0)
    else:
        said = f"Entered {who} with"
        event.entrants.append(Entrant(len(event.entrants) + 1, who, *about, verdict.errors, livery))
    twins = "".join(
        f" {e.name} has a fleet of the same name." for e in others if e.fleet == entry.name and not e.dropped
    )
    return event.note(f"{said} {entry.name}, {fleet.fingerprint}: {verdict.word}, {verdict.tally}.{twins}")


def _own_livery(entry: Entry, old: Entrant | None, taken: list[Livery]) -> Livery:
    """The player's own choices where they are free. Marks never repeat, and 64 fleets differ in colour or border."""
    asked = entry.livery
    liked = asked.completed(entry.name)
    if old:
        liked = Livery(
            asked.mark or old.livery.mark, asked.colour or old.livery.colour, asked.pattern or old.livery.pattern
        )
    marks = {livery.mark for livery in taken}
    looks = Counter((livery.colour, livery.pattern) for livery in taken)
    colours = Counter(livery.colour for livery in taken)
    keep_colour = bool(asked.colour or old)
    colour = min(COLOURS, key=lambda c: (colours[c] // len(PATTERNS) if keep_colour else colours[c], c != liked.colour))
    usual = liked.pattern if colour == liked.colour else replace(asked, colour=colour).completed(entry.name).pattern
    pattern = min(PATTERNS, key=lambda p: (looks[colour, p], p != usual))
    return Livery(
        next((mark for mark in _marks(liked.mark, entry.name) if mark not in marks), liked.mark), colour, pattern
    )


def _marks(liked: str, name: str) -> Iterator[str]:
    yield liked
    yield from (liked[0] + letter for letter in name.upper()[1:] if letter.isalnum())
    yield from map("".join, product(liked[0] + ascii_uppercase, ascii_uppercase + digits))


def waive(event: Event, entrant: Entrant, reason: str, penalty: Fraction) -> str:
    """Results that are already filed keep the penalty that they were filed with."""
    if not entrant.errors:
        raise refuse(f"The fleet of {entrant.name} is legal.", "It needs no waiver.")
    if not (reason := one_line(reason)):
        raise refuse("A waiver needs a reason.", "Say why the fleet may play. The reason goes on its result sheets.")
    entrant.waiver, entrant.penalty = reason, penalty
    return event.note(
        f"{entrant.name} plays on a waiver, with a penalty of {counted(penalty, 'percentage point')}: {reason}"
    )


def drop(event: Event, entrant: Entrant, *, dropped: bool = True) -> str:
    if entrant.dropped == dropped:
        return f"{entrant.name} {'has already dropped' if dropped else 'is still in the event'}."
    entrant.dropped = dropped
    owing = dropped and any(game.is_open and entrant in game.entrants for game in event.games())
    told = event.note(f"{entrant.name} {'dropped' if dropped else 'is back in the event'}.")
    return told + " The game in hand still needs a result, such as a forfeit." * owing
