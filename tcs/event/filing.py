"""One table's result as the referee gives it, by a command, a form or the grid.

Whatever is not given again is taken from what the table already has.
"""

from collections.abc import Sequence
from contextlib import suppress

from tcs.event import owners
from tcs.event.collecting import held_or_refused, held_workbook
from tcs.event.model import Event, Held, Outcome, Pair, Pairing, Round
from tcs.event.results import not_given, record
from tcs.event.returns import NO_CONSENT, Consent, Returned, record_sides, rescored, result_of, returned_entry, side_of
from tcs.scoring.ending import AUTOMATIC, CONCESSION, FORFEIT, Ending
from tcs.scoring.result import lower
from tcs.support.files import Upload
from tcs.support.problems import InputError, Remedy, gather, refuse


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
    seats = owners.seats_of(event, round_, game, entries)

    def scored(side: int) -> Returned:
        place = seats.index(side) if seats else side
        return Returned(uploads[place], side_of(event, game.entrants[side], entries[place]))

    both = gather(scored, (0, 1))
    if seats:
        return record_sides(event, round_, game, both, ruling, consent)
    if not in_order:
        raise owners.cannot_tell(game, entries[0])
    told = record_sides(event, round_, game, both, ruling, consent)
    return f"{told}\nNeither workbook names its player, so the first was taken to be that of {game.entrants[0].name}."


def _file_one_of_two(
    event: Event, round_: Round, game: Pairing, upload: Upload, ruling: Ending | None, consent: Consent
) -> str:
    """Take one workbook for a table, stamped or not, and file the table if the other is being held."""
    entry = returned_entry(event, upload)
    owner = owners.owner_at(event, round_, game, entry)
    if owner is None:
        side_of(event, game.entrants[0], entry)  # which refuses designs that are neither entrant's
        raise owners.cannot_tell(game, entry)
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
