"""One table's result as the referee gives it, by a command, a form or the grid.

The same heap may be given again and again as it grows, so a workbook that has been replaced is passed over.

Whatever is not given again is taken from what the table already has.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from tcs.damage.ending import AUTOMATIC, CONCESSION, FORFEIT, Ending
from tcs.damage.match_result import lower
from tcs.event import results
from tcs.event.entries import registered
from tcs.event.event_model import Entrant, Event, Held, Outcome, Pair, Pairing, Round
from tcs.event.results import (
    NO_CONSENT,
    Consent,
    Returned,
    not_given,
    record,
    record_sides,
    rescored,
    result_of,
    returned_entry,
    side_of,
    stamped_for,
)
from tcs.support.figures import listed
from tcs.support.files import Upload
from tcs.support.problems import InputError, Problem, Remedy, Told, gather, refuse
from tcs.workbook.entry import Entry
from tcs.workbook.fought_fleet import read_fought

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


def file_result(
    event: Event,
    round_: Round,
    game: Pairing,
    *,
    lost: Pair | None = None,
    uploads: Sequence[Upload] = (),
    ruling: Ending | None = None,
    consent: Consent = NO_CONSENT,
    in_order: bool = True,
) -> str:
    """File or correct a result, from percentages or workbooks, or how the game ended, or both.

    `in_order` is whether two workbooks that nothing tells apart are known to be A's and then B's.
    """
    if len(uploads) > 2 or (uploads and lost):
        raise refuse("The figures come from two workbooks or from paper.", "Give the workbooks, or the percentages.")
    if len(uploads) == 2:
        return _file_pair(event, round_, game, uploads, ruling, consent, in_order=in_order)
    if uploads:
        return _file_one_of_two(event, round_, game, uploads[0], ruling, consent)
    if lost:
        return _file_figures(event, round_, game, lost, ruling, consent)
    if ruling or (game.outcome and consent.correct):
        return _file_ending(event, round_, game, ruling, consent)
    raise not_given()


def _gives_way_to_figures(old: Outcome) -> bool:
    """Whether figures from paper mean that the table was fought after all, in place of a forfeit or a conceded game."""
    return old.kind == FORFEIT or (old.kind == CONCESSION and old.is_from_a_game)


def _file_figures(
    event: Event, round_: Round, game: Pairing, lost: Pair, ruling: Ending | None, consent: Consent
) -> str:
    """File two percentages from paper. A correction keeps the ending, whether it was ruled or the damage showed it."""
    old = game.outcome
    if ruling or old is None or _gives_way_to_figures(old) or consent.drop_ruling or not consent.correct:
        return record(event, round_, game, lost, ruling, correct=consent.correct, ruling=ruling)
    counted = [figure + entrant.penalty for figure, entrant in zip(lost, game.entrants, strict=True)]
    if old.ending and lower(counted) != old.winner:
        message = f"Table {game.table} is filed as: {game.headline}. By these figures alone it would be otherwise."
        fix = "Give the ending again with them, or say that the losses decide."
        raise refuse(message, fix, remedy=Remedy.SAY_HOW_THE_TABLE_ENDED if old.kind == AUTOMATIC else None)
    return record(event, round_, game, lost, old.ending, correct=True, ruling=old.ruling)


def _file_pair(
    event: Event,
    round_: Round,
    game: Pairing,
    uploads: Sequence[Upload],
    ruling: Ending | None,
    consent: Consent,
    *,
    in_order: bool,
) -> str:
    """File two workbooks, stamped or not, in either order."""
    entries = gather(lambda upload: returned_entry(event, upload), uploads)
    seats = results.seats_of(event, round_, game, entries)

    def scored(side: int) -> Returned:
        place = seats.index(side) if seats else side
        return Returned(uploads[place], side_of(event, game.entrants[side], entries[place]))

    both = gather(scored, (0, 1))
    if seats:
        return record_sides(event, round_, game, both, ruling, consent)
    if not in_order:
        raise results.cannot_tell(game, entries[0])
    told = record_sides(event, round_, game, both, ruling, consent)
    return f"{told}\nNeither workbook names its player, so the first was taken to be that of {game.entrants[0].name}."


def _file_one_of_two(
    event: Event, round_: Round, game: Pairing, upload: Upload, ruling: Ending | None, consent: Consent
) -> str:
    """Take one workbook for a table, stamped or not, and file the table if the other is being held."""
    entry = returned_entry(event, upload)
    owner = results.owner_at(event, round_, game, entry)
    if owner is None:
        side_of(event, game.entrants[0], entry)  # which refuses designs that are neither entrant's
        raise results.cannot_tell(game, entry)
    side = game.entrants.index(owner)
    try:
        given = Returned(upload, side_of(event, owner, entry))
    except InputError as error:
        raise held_or_refused(event, round_, owner, upload, entry, error) from None
    if 1 - side not in game.held:
        game.held[side] = Held(upload.file, event.workbooks.add(upload.data))
        where, awaited = f"Round {round_.number}, table {game.table}", game.entrants[1 - side].name
        return event.note(f"{where}: {upload.file} is held until that of {awaited} comes.")
    other = held_workbook(event, game, 1 - side)
    return record_sides(event, round_, game, [other, given] if side else [given, other], ruling, consent)


def _file_ending(event: Event, round_: Round, game: Pairing, ruling: Ending | None, consent: Consent) -> str:
    """File how a game ended, with the figures of the two workbooks that are held, or else those already filed."""
    old, has_figures = game.outcome, not (ruling and ruling.kind == FORFEIT)
    if has_figures and len(game.held) == 2:
        both = gather(lambda side: held_workbook(event, game, side), (0, 1))
        return record_sides(event, round_, game, both, ruling, consent)
    if not (has_figures and old and old.lost):
        return record(event, round_, game, None, ruling, correct=consent.correct, ruling=ruling)
    workbooks = [event.workbooks[key] for key in old.workbooks or ()]
    if ruling is None and not consent.drop_ruling:  # only a penalty can have changed
        return record(
            event, round_, game, old.lost, old.ending, workbooks, correct=True, how=old.how, ruling=old.ruling
        )
    working = None
    with suppress(InputError):  # an earlier tcs filed what this one refuses
        working = rescored(event, game)
    ended = result_of(game, working.sides, ruling).ending if working else ruling
    return record(event, round_, game, old.lost, ended, workbooks, correct=consent.correct, ruling=ruling)
