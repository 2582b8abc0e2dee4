"""Workbooks that come back in a heap, or one at a time. A table's first is held until its second comes."""

from collections.abc import Iterable
from contextlib import suppress

from tcs.event.entries import registered
from tcs.event.model import Entrant, Event, Held, Pairing, Round
from tcs.event.returns import (
    NO_CONSENT,
    Consent,
    Returned,
    record_sides,
    record_workbooks,
    returned_entry,
    side_of,
    stamped_for,
    standing_ruling,
)
from tcs.scoring.ending import Ending
from tcs.services.sides import read_fought
from tcs.support.files import Upload
from tcs.support.problems import InputError, Problem, Remedy, Told, refuse
from tcs.workbook.entry import Entry

_ONE_TABLE = "file the table's two workbooks by themselves."


def held_upload(event: Event, held: Held) -> Upload:
    return Upload(held.file, event.workbooks[held.workbook])


def _hold(event: Event, round_: Round, game: Pairing, entrant: Entrant, upload: Upload) -> None:
    side, key = game.entrants.index(entrant), event.workbooks.key(upload.data)
    is_filed = game.outcome and key in (game.outcome.workbooks or ())
    if not is_filed and (side not in game.held or game.held[side].workbook != key):
        game.held[side] = Held(upload.file, event.workbooks.add(upload.data))
        event.note(f"Round {round_.number}, table {game.table}: held {upload.file}, from {entrant.name}.")


def _scored(event: Event, round_: Round, game: Pairing, entrant: Entrant, upload: Upload, entry: Entry) -> Returned:
    """The workbook, scored. One whose only faults are in its Damage cells is held as it is refused, to be mended."""
    try:
        return Returned(upload, side_of(event, entrant, entry))
    except InputError as error:
        if entry.fleet.fingerprint == registered(event, entrant).fleet.fingerprint:
            with suppress(InputError):
                if read_fought(entry, event.settings.scenario, keep_faults=True).sheets.rows:
                    _hold(event, round_, game, entrant, upload)
                    held = Problem(f"It is held at table {game.table}.", "", remedy=Remedy.MEND_IN_THE_GRID)
                    error = InputError(*error.problems, held)
        raise error from None


def file_workbooks(event: Event, round_: Round, uploads: Iterable[Upload], consent: Consent = NO_CONSENT) -> list[Told]:
    """File every table whose two stamped workbooks are now in. One that is refused does not stop the others."""
    told: list[Told] = []
    returned: dict[Entrant, list[Returned]] = {}
    refused = set()
    for upload in uploads:
        entrant = None
        try:
            entry = returned_entry(event, upload)
            if (entrant := stamped_for(event, round_, entry)) is None:
                message = "The workbook has no stamp to say which game it is from."
                raise refuse(message, _ONE_TABLE.capitalize(), remedy=Remedy.FILE_ONE_TABLE)
            game = round_.game_of(entrant)
            assert game is not None
            scored = _scored(event, round_, game, entrant, upload, entry)
            returned.setdefault(entrant, []).append(scored)
        except InputError as error:
            told.append(error.in_file(upload.file))
            refused.add(entrant)
    for game in round_.tables:
        if any(entrant in returned for entrant in game.entrants):
            try:
                told += _file_table(event, round_, game, returned, refused.isdisjoint(game.entrants), consent)
            except InputError as error:
                told.append(error)
    return told


def _only_filled(entrant: Entrant, returned: list[Returned]) -> Returned | None:
    """The one workbook with anything in it. A blank one is far more often unreturned than unhurt."""
    filled = list({each.upload.data: each for each in returned if each.side.damage or each.side.admits}.values())
    if len(filled) > 1:
        message = f"This and {filled[0].upload.file} are both from {entrant.name}."
        raise InputError(*(Problem(message, "Keep one.", file=each.upload.file) for each in filled[1:]))
    return filled[0] if filled else None


def _file_table(
    event: Event,
    round_: Round,
    game: Pairing,
    returned: dict[Entrant, list[Returned]],
    may_file: bool,
    consent: Consent,
) -> list[Told]:
    """File a table if both its workbooks are in, and otherwise hold the one that is."""
    fresh = [_only_filled(entrant, returned.get(entrant, [])) for entrant in game.entrants]
    keys = tuple(each and event.workbooks.key(each.upload.data) for each in fresh)
    old = game.outcome
    if old and old.workbooks != keys and any(outcome.workbooks == keys for outcome in event.outcomes):
        return [f"Table {game.table} was left alone: its result has been corrected since these workbooks were filed."]
    for entrant, each in zip(game.entrants, fresh, strict=True):
        if each:
            _hold(event, round_, game, entrant, each.upload)
    if not may_file:
        return []
    both = []
    for side, (entrant, each) in enumerate(zip(game.entrants, fresh, strict=True)):
        if each is None and side in game.held:
            upload = held_upload(event, game.held[side])
            each = _scored(event, round_, game, entrant, upload, returned_entry(event, upload))
        if each is None:
            return [_waiting(game, entrant, is_blank=entrant in returned)]
        both.append(each)
    return [record_sides(event, round_, game, both, standing_ruling(game, [each.side for each in both]), consent)]


def _waiting(game: Pairing, entrant: Entrant, *, is_blank: bool) -> Problem:
    message = f"Table {game.table} was not filed: the workbook of {entrant.name}"
    held = " The other is held until it comes." if game.held else ""
    if is_blank:
        fix = f"If that is right, {_ONE_TABLE}"
        return Problem(f"{message} has no damage entered.{held}", fix, remedy=Remedy.FILE_ONE_TABLE)
    return Problem(f"{message} is not here.{held}", "")


def file_one_of_two(
    event: Event, round_: Round, game: Pairing, upload: Upload, ended: Ending | None, consent: Consent
) -> str:
    """Take one workbook for a table, stamped or not, and file the table if the other is being held."""
    entry = returned_entry(event, upload)
    owner = stamped_for(event, round_, entry)
    if owner and owner not in game.entrants:
        message = f"The workbook is that of {owner.name}, and table {game.table} is {game.title}."
        raise refuse(message, "Give it at its own table.", file=upload.file)

    def fit(side: int) -> tuple[bool, bool, bool]:
        entrant = game.entrants[side]
        is_its_fleet = registered(event, entrant).fleet.fingerprint == entry.fleet.fingerprint
        return entrant is owner, is_its_fleet, side not in game.held

    side = max((0, 1), key=fit)
    _scored(event, round_, game, game.entrants[side], upload, entry)
    if 1 - side not in game.held:
        game.held[side] = Held(upload.file, event.workbooks.add(upload.data))
        where, awaited = f"Round {round_.number}, table {game.table}", game.entrants[1 - side].name
        return event.note(f"{where}: {upload.file} is held until that of {awaited} comes.")
    other = held_upload(event, game.held[1 - side])
    return record_workbooks(event, round_, game, [other, upload] if side else [upload, other], ended, consent)
