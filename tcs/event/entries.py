"""Who is in the event, with which fleet, and on what terms."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import PurePath
from string import ascii_uppercase, digits
from typing import NamedTuple

from tcs.battle.contenders import own_orders
from tcs.event import links
from tcs.event.event_model import ELIMINATION, ROUND_ROBIN, SWISS, Entrant, Event
from tcs.event.rounds import is_over
from tcs.fleet.findings import in_words
from tcs.fleet.fleet import COLOURS, PATTERNS, Livery
from tcs.fleet.sizing import solved_figures
from tcs.support.figures import counted, mcr
from tcs.support.files import Upload
from tcs.support.problems import InputError, Remedy, Told, are_alike, raise_any, refuse
from tcs.support.text import one_line
from tcs.workbook.cell_numbers import BadValue, Context, Number
from tcs.workbook.copies import with_fixed_figures
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.stored_workbooks import stored_entry

LONGEST_REASON = 500
_NAMES_OF_BLANKS = {"fleet", "ships", "entry", "book", "workbook", "untitled", "blank", "sheet", "spreadsheet", "tcs"}
_ADDED_TO_NAMES = {"my", "copy", "of", "new", "final", "v", "edited", "saved"}


def percentage(typed: str, what: str, most: int = 100) -> Fraction:
    try:
        return Number({"%": 1}, most=most)(typed.strip(), Context())
    except BadValue as error:
        raise refuse(f'{what} "{typed}" {error.message}', error.fix) from None


def as_entrant(entry: Entry, entrant: Entrant) -> Entry:
    """Under the names that the event knows it by."""
    player = entrant.name if entrant.name != entrant.fleet else ""
    return replace(entry, fleet=replace(entry.fleet, name=entrant.fleet, player=player))


def registered(event: Event, entrant: Entrant) -> Entry:
    entry = stored_entry(event.workbooks[entrant.workbook], entrant.file)
    return as_entrant(entry.under(event.settings.scenario), entrant)


def _entry_if_readable(event: Event, entrant: Entrant) -> Entry | None:
    """The registered workbook; None if an earlier tcs accepted it and this one finds a fault."""
    try:
        return registered(event, entrant)
    except InputError:
        return None


class LookAlike(NamedTuple):
    """An entry that was not taken, because it has no name, or may be another entrant's correction."""

    upload: Upload
    who: str
    other: Entrant | None
    why: str

    @property
    def refusal(self) -> InputError:
        fix = "Say whose it is, or fill in Player on its Fleet sheet."
        if self.other:
            fix = f"Say whose it is: {self.other.name} if it is a correction, or a name of its own."
        return refuse(self.why, fix, file=self.upload.file, remedy=Remedy.NAME_THE_ENTRANT)


def enter(
    event: Event, uploads: Sequence[Upload], name: str = "", *, cautious: bool = False, is_a_folder: bool = False
) -> list[Told | LookAlike]:
    """What became of each file. One that is refused does not stop the others.

    `name` says whose the workbook is, and so settles any doubt. `cautious` is for a front end that can ask with one
    click: it then doubts every replacement. Only a workbook that is given alone can undo its own replacement.
    """
    if name and len(uploads) > 1:
        raise refuse("A name is for one entrant.", "Give one workbook with it.")
    told: list[Told | LookAlike] = []
    seen: dict[str, str] = {}
    is_alone = len(uploads) == 1 and (bool(name) or not is_a_folder)
    for upload in uploads:
        try:
            given = event.workbooks.key(upload.data)
            entry = entry_from_bytes(upload.data, upload.file).under(event.settings.scenario)
            solved, upload = list(solved_figures(entry.fleet)), with_fixed_figures(upload, entry)
            if solved:
                entry = entry_from_bytes(upload.data, upload.file)
            raise_any(entry.order_problems(event.settings.scenario))
            who = one_line(name) or entry.fleet.player or entry.name
            old, key = event.named(who), event.workbooks.key(upload.data)
            is_registered = old is not None and old.workbook == key
            was_seen = not is_alone and key in event.workbooks and not is_registered
            rival = seen.get(who.casefold())
            if old and not rival and len(uploads) > 1 and given in event.disputed_entries and not is_registered:
                rival = next((each.file for each in uploads if _file_name(each) == old.file), None)
            if was_seen and (skipped := _already_dealt_with(event, old, key, upload.file)):
                told.append(skipped)
            elif not name and not is_registered and _has_no_name(entry):
                owner = next((each.name for each in event.entrants if each.workbook == key), None)
                nameless = LookAlike(upload, "", None, "The workbook names no player and no fleet.")
                told.append(f"Skipped {upload.file}, which is already entered for {owner}." if owner else nameless)
            elif old and rival:
                told.append(LookAlike(upload, who, old, f"This and {rival} are both from {who}."))
                event.disputed_entries = sorted({*event.disputed_entries, given})
            elif (cautious or not name) and (doubt := _look_alike(event, who, entry, upload, cautious=cautious)):
                told.append(doubt)
            else:
                told += [*_enter_with_notes(event, who, entry, upload), *solved]
                seen[who.casefold()] = upload.file
        except InputError as error:
            told.append(error.in_file(upload.file))
    return told


def _has_no_name(entry: Entry) -> bool:
    """Whether a workbook would be known only by a file's name that says nothing, such as that of the blank one."""
    words = set(re.findall(r"[^\W\d_]+", entry.name.casefold()))
    is_named = entry.fleet.player or entry.about.values.get("Name")
    return not is_named and bool(words & _NAMES_OF_BLANKS) and words <= _NAMES_OF_BLANKS | _ADDED_TO_NAMES


def _file_name(upload: Upload) -> str:
    return one_line(PurePath(upload.file).name)


def _already_dealt_with(event: Event, old: Entrant | None, key: str, file: str) -> str | None:
    """Why a workbook that the event has seen before is passed over when its folder is entered again."""
    same_file = (e for e in event.entrants if (e.workbook, e.file) == (key, one_line(PurePath(file).name)))
    if owner := next(same_file, None):
        return f"Skipped {file}, which is already entered for {owner.name}."
    return f"Skipped {file}, which {old.name} has since replaced. Enter it alone to go back to it." if old else None


def _look_alike(event: Event, who: str, entry: Entry, upload: Upload, *, cautious: bool) -> LookAlike | None:
    """The doubt, if this may be a second player with an entrant's name, or an entrant under a second name."""
    if old := event.named(who):
        why = None if event.has_played(old) else _why_another_player(event, old, entry, upload, cautious=cautious)
        return LookAlike(upload, who, old, why) if why else None
    for other in event.entrants:
        if why := _why_the_same_player(event, other, who, entry, cautious=cautious):
            return LookAlike(upload, who, other, why)
    return None


def _why_another_player(event: Event, old: Entrant, entry: Entry, upload: Upload, *, cautious: bool) -> str | None:
    accepted = _entry_if_readable(event, old)
    if accepted is None or event.workbooks.key(upload.data) == old.workbook:
        return None
    old_name, new_name = (each.about.values.get("Name", "").casefold() for each in (accepted, entry))
    shares_a_class = accepted.fleet.by_name.keys() & entry.fleet.by_name
    if not shares_a_class and not (entry.fleet.player and bool(old_name) != bool(new_name)):
        return f"{old.name} is already entered, with a wholly different fleet."
    if cautious or (old_name and new_name and old_name != new_name):
        return f"{old.name} is already entered, with the fleet {old.fleet}."
    return None


def _why_the_same_player(event: Event, other: Entrant, who: str, entry: Entry, *, cautious: bool) -> str | None:
    has_like_name = are_alike(who, other.name) or who.casefold() in map(str.casefold, other.former_names)
    has_its_fleets_name = entry.name.casefold() == other.fleet.casefold()
    had_no_player = has_its_fleets_name and other.name == other.fleet
    if not (has_like_name or had_no_player or (cautious and has_its_fleets_name)):
        return None
    accepted = _entry_if_readable(event, other)
    if accepted and not accepted.fleet.by_name.keys() & entry.fleet.by_name:
        return f"{who} is much like {other.name}, who is already entered." if cautious and has_like_name else None
    return f"{who} may be {other.name}, who is already entered with a like fleet."


def _enter_with_notes(event: Event, who: str, entry: Entry, upload: Upload) -> list[str]:
    logged = len(event.log)
    told = [_enter(event, who, entry, upload)]
    if len(event.log) > logged:
        told += (event.note(f"{who}: {remark}") for remark in in_words(entry.warnings, entry.notes()))
    return told


def _refuse_if_closed(event: Event) -> None:
    """Refuse a new entrant who would have no round to play."""
    if event.stage(ELIMINATION):
        raise refuse("The elimination rounds have begun, and the bracket has no seat left.", "Take them back first.")
    if event.settings.format == SWISS and event.published and len(event.published) >= event.swiss_rounds:
        raise refuse("Every round of Swiss has been paired.", "To take a late entry, first raise the number of rounds.")
    if event.settings.format == ROUND_ROBIN and event.published and is_over(event):
        raise refuse("The event is over.", "To take a late entry, first take back the last round.")


def _orders_in(entry: Entry) -> list[dict[str, str]] | None:
    """A workbook's orders in words; None if they cannot be read."""
    try:
        return [row.as_words(entry.fleet) for row in own_orders(entry).rows if row.cells]
    except InputError:
        return None


def _enter(event: Event, who: str, entry: Entry, upload: Upload) -> str:
    old, fleet = event.named(who), entry.fleet
    accepted = _entry_if_readable(event, old) if old else None
    same_designs = accepted is not None and accepted.fleet.fingerprint == fleet.fingerprint
    if old and accepted and same_designs:
        if event.has_played(old) and _orders_in(accepted) != _orders_in(entry):
            old.first_workbook, old.workbook = old.first_workbook or old.workbook, event.workbooks.add(upload.data)
            return event.note(f"{old.name} has new standing orders, which apply from the next turn that is played.")
        if event.has_played(old) or event.workbooks[old.workbook] == upload.data:
            event.workbooks.add(upload.data)  # so that it is known, should its folder be entered after newer orders
            return f"{old.name} is already entered with this fleet{', and has dropped' if old.dropped else ''}."
    if old and accepted and event.has_played(old):
        raise refuse(f"Play has started for {old.name}, so the fleet cannot change.", "The registered one stands.")
    if old is None:
        _refuse_if_closed(event)
    verdict = entry.verdict(event.settings.scenario)
    others = [entrant for entrant in event.entrants if entrant is not old]
    livery = _own_livery(entry, old, [entrant.livery for entrant in others])
    about = (entry.name, _file_name(upload), event.workbooks.add(upload.data), fleet.fingerprint)
    now = f"{entry.name}, {fleet.fingerprint}: {verdict.word}, {verdict.tally}."
    if old is None:
        event.last_number += 1
        event.entrants.append(Entrant(event.last_number, who, *about, verdict.errors, livery))
        if event.links or event.room_at:
            links.issue(event)
        return event.note(f"Entered {f'{who} with ' if who != entry.name else ''}{now}")
    said = f"Replaced the fleet of {old.name} (it was {old.fleet}, {old.fingerprint}) with {now}"
    old.fleet, old.file, old.workbook, old.fingerprint = about
    old.errors, old.livery = verdict.errors, livery
    if not same_designs:
        old.first_workbook = ""
    if (old.waiver or old.penalty) and not same_designs:
        old.waiver, old.penalty, said = "", Fraction(0), f"{said} The waiver is cancelled."
    return event.note(said + (f" {old.name} is still dropped." if old.dropped else ""))


def reply_to(event: Event, entrant: Entrant) -> str:
    """What to send back to an entrant."""
    verdict = registered(event, entrant).verdict(event.settings.scenario)
    lines = [
        f"{event.settings.name}: the entry of {entrant.name}",
        "",
        f"Your fleet, {entrant.fleet}, is {verdict.word} under the rules {verdict.scenario.title}.",
        f"It has {counted(verdict.fleet.hulls, 'hull')}, and costs {mcr(verdict.fleet.cost)}.",
        f"The fingerprint of its designs is {entrant.fingerprint}. Your roster will show the same one on the day.",
    ]
    if entrant.waiver:
        lines.append(f"It plays on a waiver, with a penalty of {counted(entrant.penalty, 'point')}: {entrant.waiver}")
    elif not verdict.legal:
        lines.append("It cannot play as it is. Please mend what follows, and send the workbook again.")
    for finding in (each for each in verdict.findings if each.severity == "error"):
        lines += ["", f"{finding.place or 'The fleet'}: {finding.message}", f"Cure: {finding.fix}"]
    return "\n".join([*lines, ""])


def _own_livery(entry: Entry, old: Entrant | None, taken: list[Livery]) -> Livery:
    """The player's own choices where they are free. No mark repeats, nor among 12 fleets a colour or border."""
    asked = entry.livery
    liked = asked.completed(entry.name)
    if old:
        liked = Livery(
            asked.mark or old.livery.mark, asked.colour or old.livery.colour, asked.pattern or old.livery.pattern
        )
    marks = {livery.mark for livery in taken}
    colours, patterns = Counter(livery.colour for livery in taken), Counter(livery.pattern for livery in taken)
    looks = Counter((livery.colour, livery.pattern) for livery in taken)
    colour = min(COLOURS, key=lambda c: (colours[c], c != liked.colour))
    usual = liked.pattern if colour == liked.colour else replace(asked, colour=colour).completed(entry.name).pattern
    pattern = min(PATTERNS, key=lambda p: (looks[colour, p], patterns[p], p != usual))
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


def withdraw_waiver(event: Event, entrant: Entrant) -> str:
    """Leave an illegal fleet out of later rounds again. Its penalty stays on the games that it has been seated in."""
    if not entrant.waiver:
        return f"{entrant.name} has no waiver."
    entrant.waiver = ""
    if not event.has_played(entrant):
        entrant.penalty = Fraction(0)
    told = event.note(f"The waiver of {entrant.name} is withdrawn, so it is left out of later rounds.")
    return told + _game_in_hand(event, entrant)


def _game_in_hand(event: Event, entrant: Entrant) -> str:
    is_owed = any(game.is_open and entrant in game.entrants for game in event.games())
    return " The game in hand still needs a result, such as a forfeit." if is_owed else ""


def drop(event: Event, entrant: Entrant, *, dropped: bool = True) -> str:
    if entrant.dropped == dropped:
        return f"{entrant.name} {'has already dropped' if dropped else 'is still in the event'}."
    entrant.dropped = dropped
    told = event.note(f"{entrant.name} {'dropped' if dropped else 'is back in the event'}.")
    return told + (_game_in_hand(event, entrant) if dropped else "")


def rename(event: Event, entrant: Entrant, name: str) -> str:
    """Give an entrant another name. Workbooks that are stamped with the old one are still taken."""
    if not (name := one_line(name)):
        raise refuse("The new name is blank.", "Type one.")
    if event.named(name) not in (None, entrant):
        raise refuse(f"{name} is already an entrant.", "Choose another name, or first remove or rename that one.")
    if name == entrant.name:
        return f"{name} already has that name."
    told = event.note(f"Renamed {entrant.name} to {name}.")
    entrant.name, entrant.former_names = name, (*entrant.former_names, entrant.name)
    return told


def remove(event: Event, entrant: Entrant) -> str:
    """Take out an entrant who has had no game, with any bye and any draft that it was in."""
    if event.has_played(entrant) or any(entrant in round_.field for round_ in event.stage(ELIMINATION)):
        message = f"{entrant.name} has been seated in a round, and so stays in the record."
        raise refuse(message, "Drop that entrant, or first take back the round.", remedy=Remedy.DROP_THE_ENTRANT)
    told = f"Removed {entrant.name} ({entrant.fleet}, {entrant.fingerprint})."
    if event.draft and entrant in event.draft.field:
        told += f" The draft of round {event.rounds.pop().number} is discarded."
    for round_ in event.rounds:
        round_.field = [other for other in round_.field if other is not entrant]
        round_.games = [game for game in round_.games if entrant not in game.entrants]
        round_.contenders = [other for other in round_.contenders if other is not entrant]
    event.entrants.remove(entrant)
    return event.note(told)
