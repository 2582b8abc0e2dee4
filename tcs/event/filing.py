"""One table's result as the referee gives it. Whatever is not given again is taken from what the table already has."""

from collections.abc import Sequence
from contextlib import suppress

from tcs.event.collecting import held_upload
from tcs.event.model import Event, Pair, Pairing, Round
from tcs.event.results import record
from tcs.event.returns import Consent, record_sides, record_workbooks, rescored, result_of, scored_pair, standing_ruling
from tcs.scoring.ending import FORFEIT, ON_LOSSES, Ending
from tcs.scoring.result import lower
from tcs.support.files import Upload
from tcs.support.problems import InputError, refuse


def file_figures(
    event: Event, round_: Round, game: Pairing, lost: Pair, ruling: Ending | None, consent: Consent
) -> str:
    """File two percentages from paper. A correction that says nothing of the ending keeps the referee's."""
    if ruling is None and consent.correct and (ruling := standing_ruling(game, ())) and ruling != ON_LOSSES:
        counted = [figure + entrant.penalty for figure, entrant in zip(lost, game.entrants, strict=True)]
        if lower(counted) != ruling.winner:
            message = f"Table {game.table} is filed as: {game.headline}. By these figures alone it would be otherwise."
            raise refuse(message, "Give the ending again with them, or say that the losses decide.")
    return record(event, round_, game, lost, ruling, correct=consent.correct, ruling=ruling)


def file_pair(
    event: Event, round_: Round, game: Pairing, uploads: Sequence[Upload], ruling: Ending | None, consent: Consent
) -> str:
    """File two workbooks. A correction that says nothing of the ending keeps the referee's."""
    both = scored_pair(event, round_, game, uploads)
    ruling = ruling or standing_ruling(game, [each.side for each in both])
    return record_sides(event, round_, game, both, ruling, consent)


def file_ending(event: Event, round_: Round, game: Pairing, ruling: Ending | None, consent: Consent) -> str:
    """File how a game ended, with the figures of the two workbooks that are held, or else those already filed."""
    old, has_figures = game.outcome, not (ruling and ruling.kind == FORFEIT)
    if has_figures and len(game.held) == 2:
        uploads = [held_upload(event, game.held[side]) for side in (0, 1)]
        return record_workbooks(event, round_, game, uploads, ruling, consent)
    if not (has_figures and old and old.lost):
        return record(event, round_, game, None, ruling, correct=consent.correct, ruling=ruling)
    working = None
    with suppress(InputError):  # an earlier tcs filed what this one refuses
        working = rescored(event, game)
    ended = result_of(game, working.sides, ruling).ending if working else ruling
    workbooks = [event.workbooks[key] for key in old.workbooks or ()]
    how = old.how if ruling is None and ended == old.ending else ""
    return record(event, round_, game, old.lost, ended, workbooks, correct=consent.correct, how=how, ruling=ruling)
