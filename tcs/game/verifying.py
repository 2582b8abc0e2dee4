"""Replaying a game from its seed and its stored decisions, by the rules alone. No captain takes part."""

from collections.abc import Iterator

from tcs.engine.decisions import IllegalDecision
from tcs.game import history, recording, released_turns, reports, seals
from tcs.game.board import Board, entry_of
from tcs.game.model import ENGINE, Game, Play, commitment_to
from tcs.game.turns import OpenTurn
from tcs.support.database import SPOILT
from tcs.support.problems import InputError, refuse


def _replays_alike(game: Game, before: Play | None, play: Play) -> bool:
    try:
        if play.engine == 1:
            return released_turns.agrees(Board(game, before), play)
        again = OpenTurn(Board(game, before), play.decisions, play).finish()
        return (again.turn, again.record, again.ends_the_game) == (play.turn, play.record, play.ends_the_game) and all(
            recording.unpacked(getattr(again, part)) == recording.unpacked(getattr(play, part))
            for part in ("volleys", "state")
        )
    except (InputError, IllegalDecision, *SPOILT):
        return False


def first_disagreement(game: Game) -> str | None:
    """The first thing in the file that its seed and its decisions do not give, in words; None if there is none."""
    if other := next((play for play in game.plays if not 1 <= play.engine <= ENGINE), None):
        message = f"Turn {other.turn} was played by engine {other.engine}, and this tcs has engine {ENGINE}."
        raise refuse(message, "The game stands as played, but only the tcs that played it can verify it.")
    line: list[Play] = []  # the turns that stood when each was played
    for play in game.plays:
        while line and line[-1].turn >= play.turn and line[-1].is_taken_back:
            line.pop()
        before = line[-1] if line else None
        if not _replays_alike(game, before, play) or (before and before.ends_the_game):
            remark = ", which no longer stands," if play.is_taken_back else ""
            return f"Turn {play.turn}{remark} does not replay as stored."
        if before and before.is_taken_back and not play.is_taken_back:
            return f"Turn {play.turn} follows a turn that is marked as taken back."
        line.append(play)
    for correction in game.corrections:
        if not history.is_borne_out(game, correction):
            return f"The turns do not bear out what is stored as a correction of turn {correction.turn}."
    if game.was_altered:
        return "A name, a workbook, a rule, the hiding or a concession is not as it was when tcs last sealed the game."
    return None


def proofs(game: Game) -> Iterator[str]:
    """What the file says of the game, and the codes to compare with the reports that were posted."""
    board = Board.latest(game)
    yield from reports.standing_lines(board)
    yield from reports.opening_lines(board)
    for player, label in zip(game.players, game.terms.names if game.terms else (), strict=False):
        if label != (was := player.label or entry_of(player).name):
            yield f"{label} began the game as {was}."
    yield f"The seed's SHA-256 is {commitment_to(game.seeds[0])}. The first report gave it."
    for seed in game.seeds[1:]:
        yield f"After an ending was taken back, the new seed's SHA-256 was {commitment_to(seed)}."
    opening = seals.opening_seal(game)
    if any(play.engine == 1 for play in game.plays):
        yield released_turns.CHECKED
        yield "The seals that release 1.0 posted cover only orders and results, so check the fingerprints above too."
    yield f"The opening seal is {opening}."
    yield from history.in_sentences(game)
    for place, play in enumerate(game.plays):
        remarks = f", {history.what_became_of(game, place)}" if play.is_taken_back else ""
        if play.decisions.calls is not None:
            remarks += ", from the players' own dice"
        yield f"Turn {play.turn}: seal {seals.turn_seal(game, play, opening)}{remarks}."
    if game.is_over:
        yield f"The result's seal is {seals.result_seal(game)}."
