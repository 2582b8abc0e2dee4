"""Filing and correcting results."""

from collections.abc import Sequence
from dataclasses import replace

from tcs.event.caveats import caveats
from tcs.event.entries import percentage
from tcs.event.model import ELIMINATION, Entrant, Event, Outcome, Pair, Pairing, Round
from tcs.scoring.ending import AUTOMATIC, CONCESSION, FORFEIT, LOSSES, ON_LOSSES, Ending
from tcs.scoring.result import lower
from tcs.support.figures import number
from tcs.support.problems import InputError, Remedy, gather, refuse


def named_ending(
    event: Event, game: Pairing, automatic: str, conceded: str, forfeited: Sequence[str], *, on_losses: bool
) -> Ending | None:
    """The ending, from the names of the automatic winner, of who conceded, or of who forfeited."""
    if sum(map(bool, (automatic, conceded, forfeited, on_losses))) > 1:
        fix = "Give an automatic victory, a concession, a forfeit or the losses."
        raise refuse("A game ends in only one way.", fix)
    if on_losses:
        return ON_LOSSES

    def side(name: str) -> int:
        if (entrant := event.entrant(name)) not in game.entrants:
            raise refuse(f"{entrant.name} is not at table {game.table}.", f"That game is {game.title}.")
        return game.entrants.index(entrant)

    if forfeited:
        return Ending(FORFEIT, next(iter({0, 1} - set(map(side, forfeited))), None))
    if automatic:
        return Ending(AUTOMATIC, side(automatic))
    return Ending(CONCESSION, 1 - side(conceded)) if conceded else None


def paper_figures(event: Event, typed: Sequence[str]) -> Pair:
    if not all(text.strip() for text in typed):
        raise refuse("One percentage is missing.", "Give both, or neither.")
    rules = event.settings.scenario.scoring
    most = 100 if rules.ship_value == "paid" and rules.cap_at_ship_value else 999
    a, b = gather(lambda text: percentage(text, "The percentage", most), typed)
    return a, b


def not_given() -> InputError:
    return refuse("The result is not given.", "Give two percentages or workbooks, or say how the game ended.")


def record(
    event: Event,
    round_: Round,
    game: Pairing,
    lost: Pair | None = None,
    ended: Ending | None = None,
    workbooks: Sequence[bytes] = (),
    *,
    correct: bool = False,
    how: str = "",
    ruling: Ending | None = None,
) -> str:
    """File a game's result. `lost` is each side's percentage before any penalty, and `ruling` what the referee said."""
    ended = None if ended == ON_LOSSES else ended
    if lost is None and ended is None:
        raise not_given()
    if lost and ended and ended.kind == FORFEIT:
        raise refuse("A forfeit has no percentages.", "Leave them out, or file a concession.")
    a, b = game.entrants
    outcome = Outcome(LOSSES, None, lost, (a.penalty, b.penalty), (a.waiver, b.waiver), how=how, ruling=ruling)
    outcome = replace(outcome, **ended._asdict()) if ended else replace(outcome, winner=lower(outcome.counted or ()))
    where = f"Round {round_.number}, table {game.table}"
    if old := game.outcome:
        same_game = (old.kind, old.lost) == (outcome.kind, lost) and (not ended or old.winner == ended.winner)
        if replace(old, decided_for=None) == outcome or (same_game and not correct):
            return f"{where} already has this result: {game.summary}."
        if not correct:
            raise refuse(
                f"{where} already has a result: {game.summary}.",
                "To replace it, file a correction.",
                remedy=Remedy.FILE_A_CORRECTION,
            )
    if workbooks:
        outcome = replace(outcome, workbooks=(event.workbooks.add(workbooks[0]), event.workbooks.add(workbooks[1])))
    told = _set(event, round_, game, outcome)
    for entrant, was in zip(game.entrants, old.penalties, strict=True) if old else ():
        if was != entrant.penalty:
            told += f" The penalty of {entrant.name} is now {number(entrant.penalty)}, where it was {number(was)}."
    if game in round_.undecided:
        told += " The referee must decide who goes on."
    return told


def _set(event: Event, round_: Round, game: Pairing, outcome: Outcome) -> str:
    was = f" This corrects: {game.summary}." if game.outcome and outcome.decided_for is None else ""
    game.outcome, game.held = replace(outcome, number=len(event.outcomes) + 1), {}
    event.outcomes.append(game.outcome)
    told = event.note(f"Round {round_.number}, table {game.table}: {game.summary}.{was}", game.outcome.number)
    return told + _what_follows(event, round_)


def _what_follows(event: Event, round_: Round) -> str:
    """What a change to one of this round's results means for the later rounds."""
    if round_ is event.rounds[-1]:
        return ""
    return " ".join(
        ["", f"Round {round_.number + 1} stays as it was paired, unless you pair it again.", *caveats(event)]
    )


def clear(event: Event, round_: Round, game: Pairing) -> str:
    """Withdraw a table's result, which stays in the log, and any workbook that is held for it."""
    where = f"Round {round_.number}, table {game.table}"
    if not (game.outcome or game.held):
        return f"{where} has no result to clear."
    what = f"the result: {game.summary}" if game.outcome else "the workbooks that were held"
    game.outcome, game.held = None, {}
    return event.note(f"{where}: cleared {what}.") + _what_follows(event, round_)


def decide(event: Event, round_: Round, entrant: Entrant) -> str:
    game = round_.game_of(entrant)
    if round_.stage != ELIMINATION or not (game and game.outcome and game.outcome.drawn):
        raise refuse(
            f"{entrant.name} has no drawn elimination game in round {round_.number}.", "There is nothing to decide."
        )
    return _set(event, round_, game, replace(game.outcome, decided_for=game.entrants.index(entrant)))
