"""Damage workbooks that come back in a heap. A table's first is held until its second comes.

The same heap may be given again and again as it grows, so a workbook that has been replaced is passed over.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from tcs.event.entries import registered
from tcs.event.model import Entrant, Event, Held, Pairing, Round
from tcs.event.owners import stamped_for
from tcs.event.returns import NO_CONSENT, Consent, Returned, record_sides, returned_entry, side_of
from tcs.services.sides import read_fought
from tcs.support.figures import listed
from tcs.support.files import Upload
from tcs.support.problems import InputError, Problem, Remedy, Told, refuse
from tcs.workbook.entry import Entry

_ONE_TABLE = "file the table's two workbooks by themselves."


class _Refused(NamedTuple):
    upload: Upload
    entry: Entry
    error: InputError


def held_workbook(event: Event, game: Pairing, side: int) -> Returned:
    """The workbook that is held for one side, scored."""
    upload = Upload(game.held[side].file, event.workbooks[game.held[side].workbook])
    return Returned(upload, side_of(event, game.entrants[side], returned_entry(event, upload)))


def _game_of(round_: Round, entrant: Entrant) -> Pairing:
    game = round_.game_of(entrant)
    assert game is not None
    return game


def _hold(event: Event, round_: Round, game: Pairing, entrant: Entrant, upload: Upload) -> None:
    side, key = game.entrants.index(entrant), event.workbooks.key(upload.data)
    is_filed = game.outcome and key in (game.outcome.workbooks or ())
    if not is_filed and (side not in game.held or game.held[side].workbook != key):
        game.held[side] = Held(upload.file, event.workbooks.add(upload.data))
        event.note(f"Round {round_.number}, table {game.table}: held {upload.file}, from {entrant.name}.")


def held_or_refused(
    event: Event, round_: Round, entrant: Entrant, upload: Upload, entry: Entry, error: InputError
) -> InputError:
    """What to say of a refused workbook. One whose only faults are in its Damage cells is held, to be mended."""
    if entry.fleet.fingerprint == registered(event, entrant).fleet.fingerprint:
        with suppress(InputError):
            if read_fought(entry, event.settings.scenario, keep_faults=True).sheets.rows:
                game = _game_of(round_, entrant)
                _hold(event, round_, game, entrant, upload)
                held = Problem(f"It is held at table {game.table}.", "", remedy=Remedy.MEND_IN_THE_GRID)
                return InputError(*error.problems, held)
    return error


def _was_replaced(event: Event, game: Pairing, entrant: Entrant, upload: Upload) -> bool:
    """Whether the event has had this workbook before, and has since been given something else for its seat."""
    side, key = game.entrants.index(entrant), event.workbooks.key(upload.data)
    if key not in event.workbooks:
        return False
    if side in game.held:
        return game.held[side].workbook != key
    return game.outcome is not None and key not in (game.outcome.workbooks or ())


def file_workbooks(event: Event, round_: Round, uploads: Iterable[Upload], consent: Consent = NO_CONSENT) -> list[Told]:
    """File every table whose two stamped workbooks are now in. One that is refused does not stop the others."""
    told: list[Told] = []
    returned: dict[Entrant, list[Returned]] = {}
    refused: dict[Entrant, list[_Refused]] = {}
    replaced: dict[Pairing, list[str]] = {}
    for upload in uploads:
        try:
            entry = returned_entry(event, upload)
            entrant = stamped_for(event, round_, entry)
            if entrant is None:
                message = "The workbook has no stamp to say which game it is from."
                raise refuse(message, _ONE_TABLE.capitalize(), remedy=Remedy.FILE_ONE_TABLE)
        except InputError as error:
            told.append(error.in_file(upload.file))
            continue
        game = _game_of(round_, entrant)
        if _was_replaced(event, game, entrant, upload):
            replaced.setdefault(game, []).append(upload.file)
            continue
        try:
            scored = Returned(upload, side_of(event, entrant, entry))
            returned.setdefault(entrant, []).append(scored)
        except InputError as error:
            refused.setdefault(entrant, []).append(_Refused(upload, entry, error.in_file(upload.file)))
    unmended = {entrant for entrant in refused if not any(map(_is_filled, returned.get(entrant, ())))}
    for entrant, its in refused.items():
        if entrant in unmended and len(its) == 1:
            told.append(held_or_refused(event, round_, entrant, *its[0]))
        else:
            told += [each.error for each in its]
    for game in round_.tables:
        before = game.outcome
        if any(entrant in returned for entrant in game.entrants):
            try:
                told += _file_table(event, round_, game, returned, unmended.isdisjoint(game.entrants), consent)
            except InputError as error:
                told.append(error)
        if game in replaced:
            left = f"Table {game.table} was left alone. " if before and game.outcome is before else ""
            told.append(f"{left}Passed over {listed(replaced[game])}, which something later has replaced.")
    return told


def _is_filled(returned: Returned) -> bool:
    return bool(returned.side.damage or returned.side.admits)


def _only_filled(entrant: Entrant, returned: list[Returned]) -> Returned | None:
    """The one workbook with anything in it. A blank one is far more often unreturned than unhurt."""
    filled = list({each.upload.data: each for each in returned if _is_filled(each)}.values())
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
    for entrant, each in zip(game.entrants, fresh, strict=True):
        if each:
            _hold(event, round_, game, entrant, each.upload)
    if not may_file:
        return []
    if game.outcome and not game.held and not all(fresh):
        return [f"Round {round_.number}, table {game.table} already has a result: {game.summary}."]
    both = []
    for side, (entrant, each) in enumerate(zip(game.entrants, fresh, strict=True)):
        if each is None and side not in game.held:
            return [_waiting(game, entrant, is_blank=entrant in returned)]
        both.append(each or held_workbook(event, game, side))
    return [record_sides(event, round_, game, both, None, consent)]


def _waiting(game: Pairing, entrant: Entrant, *, is_blank: bool) -> Problem:
    message = f"Table {game.table} was not filed: the workbook of {entrant.name}"
    held = " The other is held until it comes." if game.held else ""
    if is_blank:
        fix = f"If that is right, {_ONE_TABLE}"
        return Problem(f"{message} has no damage entered.{held}", fix, remedy=Remedy.FILE_ONE_TABLE)
    return Problem(f"{message} is not here.{held}", "")
