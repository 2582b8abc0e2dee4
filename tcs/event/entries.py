"""Who is in the event, with which fleet, and on what terms."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import PurePath
from string import ascii_uppercase, digits

from tcs.event.model import ELIMINATION, Entrant, Event
from tcs.figures import counted
from tcs.files import Upload
from tcs.legality.findings import in_words
from tcs.livery import COLOURS, PATTERNS, Livery
from tcs.problems import InputError, refuse
from tcs.ships.fleet import Fleet
from tcs.text import one_line
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.numbers import BadValue, Context, Number

LONGEST_REASON = 500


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


def _fleet_if_readable(event: Event, entrant: Entrant) -> Fleet | None:
    """The registered fleet; None if an earlier tcs accepted a workbook in which this one finds a fault."""
    try:
        return registered(event, entrant).fleet
    except InputError:
        return None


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
            old, key = event.named(who), event.workbooks.key(upload.data)
            if len(uploads) > 1 and old and old.workbook != key and key in event.workbooks:
                told.append(
                    f"Skipped {upload.file}, which {old.name} has since replaced. Enter it alone to go back to it."
                )
                continue
            if not name:
                _refuse_if_unclear(event, who, entry)
            if who.casefold() in seen:
                message = f"This and {seen[who.casefold()]} are both the entry of {who}."
                raise refuse(
                    message, "Enter it alone if it is a correction, or under another name (--as) if it is not."
                )
            logged = len(event.log)
            told.append(_enter(event, who, entry, upload))
            if len(event.log) > logged:
                told += (event.note(f"{who}: {remark}") for remark in in_words(entry.warnings, entry.notes()))
            seen[who.casefold()] = upload.file
        except InputError as error:
            told.append(error.in_file(upload.file))
    return told


def _refuse_if_unclear(event: Event, who: str, entry: Entry) -> None:
    """A workbook with no Player is known only by its fleet's name, which two players may share."""
    old, player = event.named(who), entry.fleet.player
    other = event.named(entry.name) if player and not old else old if not player else None
    if other is None or event.has_played(other):
        return
    accepted = _fleet_if_readable(event, other)
    alike = accepted is None or bool(accepted.by_name.keys() & entry.fleet.by_name)
    if alike == bool(player):
        how = "a like fleet and no Player" if player else "a wholly different fleet, and this one names no Player"
        fix = f"Say whose it is (--as): {other.name} if it is a correction, or another name."
        raise refuse(f"{other.name} is already entered, with {how}.", fix)


def _enter(event: Event, who: str, entry: Entry, upload: Upload) -> str:
    old, fleet = event.named(who), entry.fleet
    accepted = _fleet_if_readable(event, old) if old else None
    same_designs = accepted is not None and accepted.fingerprint == fleet.fingerprint
    if old and same_designs and (event.has_played(old) or event.workbooks[old.workbook] == upload.data):
        return f"{old.name} is already entered with this fleet{', and has dropped' * old.dropped}."
    if old and accepted and event.has_played(old):
        raise refuse(f"Play has started for {old.name}, so the fleet cannot change.", "The registered one stands.")
    if event.stage(ELIMINATION):
        raise refuse("The elimination rounds have begun, and the bracket has no seat left.", "Take them back first.")
    verdict = entry.verdict(event.settings.scenario)
    others = [entrant for entrant in event.entrants if entrant is not old]
    livery = _own_livery(entry, old, [entrant.livery for entrant in others])
    about = (entry.name, one_line(PurePath(upload.file).name), event.workbooks.add(upload.data), fleet.fingerprint)
    now = f"{entry.name}, {fleet.fingerprint}: {verdict.word}, {verdict.tally}."
    if old is None:
        event.entrants.append(Entrant(len(event.entrants) + 1, who, *about, verdict.errors, livery))
        return event.note(f"Entered {f'{who} with ' * (who != entry.name)}{now}")
    said = f"Replaced the fleet of {old.name} (it was {old.fleet}, {old.fingerprint}) with {now}"
    old.fleet, old.file, old.workbook, old.fingerprint = about
    old.errors, old.livery = verdict.errors, livery
    if old.waiver and not same_designs:
        old.waiver, old.penalty, said = "", Fraction(0), f"{said} The waiver is cancelled."
    return event.note(said + f" {old.name} is still dropped." * old.dropped)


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


def waive(event: Event, entrant: Entrant, reason: str, penalty: Fraction | None) -> str:
    """Results that are already filed keep the penalty that they were filed with. None keeps the entrant's."""
    if not entrant.errors:
        raise refuse(f"The fleet of {entrant.name} is legal.", "It needs no waiver.")
    if not (reason := one_line(reason)):
        raise refuse("A waiver needs a reason.", "Say why the fleet may play. The reason goes on its result sheets.")
    if len(reason) > LONGEST_REASON:
        raise refuse(f"A reason is limited to {LONGEST_REASON} characters, to fit a result sheet.", "Shorten it.")
    entrant.waiver, entrant.penalty = reason, entrant.penalty if penalty is None else penalty
    return event.note(
        f"{entrant.name} plays on a waiver, with a penalty of {counted(entrant.penalty, 'percentage point')}: {reason}"
    )


def drop(event: Event, entrant: Entrant, *, dropped: bool = True) -> str:
    if entrant.dropped == dropped:
        return f"{entrant.name} {'has already dropped' if dropped else 'is still in the event'}."
    entrant.dropped = dropped
    owing = dropped and any(game.is_open and entrant in game.entrants for game in event.games())
    told = event.note(f"{entrant.name} {'dropped' if dropped else 'is back in the event'}.")
    return told + " The game in hand still needs a result, such as a forfeit." * owing
