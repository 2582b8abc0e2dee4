"""Replaying a game from its seed and its stored decisions, by the rules alone. No captain takes part."""

from collections import Counter
from collections.abc import Iterator

from tcs.battle.engine_fire import Dice, two_dice
from tcs.battle.engine_record import TurnRecord
from tcs.battle.engine_state import IllegalDecision
from tcs.game import game_file, game_model, game_reports
from tcs.game.board import Board, entry_of
from tcs.game.game_model import ENGINE, Game, Play, commitment_to, unpacked
from tcs.game.open_turn import OpenTurn
from tcs.support.database import SPOILT
from tcs.support.problems import InputError, refuse

CHECKED = (
    "Release 1.0 did not store the order of fire. For its turns, tcs checks that each move is legal, that the "
    "initiative and all the other dice are the seed's, and that the results give the stored damage and losses. It "
    "cannot check which die went with which shot."
)


def _has_these_dice(stored: TurnRecord, dice: Dice) -> bool:
    """Whether the dice that come next are those of the record, in some order. A critical may throw one die more."""
    rolls = [*(roll for volley in stored.volleys for roll in volley.throws), *(each[-1] for each in stored.repairs)]
    totals = Counter(total for roll in rolls for total in roll.dice[: 1 if roll.purpose == "critical" else None])
    return totals <= Counter(two_dice(dice, None) for roll in rolls for _ in roll.dice)


def _replays_alike(game: Game, before: Play | None, play: Play) -> bool:
    try:
        turn = OpenTurn(Board(game, before), play.decisions, play)
        again = turn.finish()
        if (again.turn, again.ends_the_game) != (play.turn, play.ends_the_game):
            return False
        if play.engine == 1:
            return _has_the_same_outcome(turn, play)
        parts = ((again.volleys, play.volleys), (again.state, play.state))
        return again.record == play.record and all(unpacked(new) == unpacked(old) for new, old in parts)
    except (InputError, IllegalDecision, *SPOILT):
        return False


def _has_the_same_outcome(turn: OpenTurn, play: Play) -> bool:
    """Whether all that can be compared agrees, for a turn whose order of fire was not stored."""
    stored, stored_muster = play.whole(), Board(turn.board.game, play).muster
    alike = ("positions", "initiative", "initiative_dice", "range", "lost", "armed", "written_off")
    return (
        all(getattr(turn.record, name) == getattr(stored, name) for name in alike)
        and game_model.stored_state(turn.board.muster, []) == game_model.stored_state(stored_muster, [])
        and _has_these_dice(stored, turn.dice)
    )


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
        if not game_file.is_borne_out(game, correction):
            return f"The turns do not bear out what is stored as a correction of turn {correction.turn}."
    if game.was_altered:
        return "A name, a workbook, a rule, the hiding or a concession is not as it was when tcs last sealed the game."
    return None


def proofs(game: Game) -> Iterator[str]:
    """What the file says of the game, and the codes to compare with the reports that were posted."""
    board = Board.latest(game)
    yield from game_reports.standing_lines(board)
    yield from game_reports.opening_lines(board)
    for player, label in zip(game.players, game.terms.names if game.terms else (), strict=False):
        if label != (was := player.label or entry_of(player).name):
            yield f"{label} began the game as {was}."
    yield f"The seed's SHA-256 is {commitment_to(game.seeds[0])}. The first report gave it."
    for seed in game.seeds[1:]:
        yield f"After an ending was taken back, the new seed's SHA-256 was {commitment_to(seed)}."
    opening = game_model.opening_seal(game)
    if any(play.engine == 1 for play in game.plays):
        yield CHECKED
        yield "The seals that release 1.0 posted cover only orders and results, so check the fingerprints above too."
    yield f"The opening seal is {opening}."
    yield from game_file.in_sentences(game)
    for place, play in enumerate(game.plays):
        remarks = f", {game_file.what_became_of(game, place)}" if play.is_taken_back else ""
        if play.decisions.calls is not None:
            remarks += ", from the players' own dice"
        yield f"Turn {play.turn}: seal {game_model.turn_seal(game, play, opening)}{remarks}."
    if game.is_over:
        yield f"The result's seal is {game_model.result_seal(game)}."
