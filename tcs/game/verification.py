"""Replaying a game from its seed and its stored decisions, by the rules alone. No captain takes part."""

from collections import Counter
from collections.abc import Iterator

from tcs.battle import engine_turn
from tcs.battle.engine_fire import Dice, two_dice
from tcs.battle.engine_record import ABANDONED, Recorder, TurnRecord
from tcs.battle.engine_state import DECLARATIONS, TYPED_RESULTS, Force, Hull, IllegalDecision
from tcs.battle.story import call_of
from tcs.damage import calls
from tcs.damage.positions import BATTLE_LINE, ENEMY_REAR, RESERVE, SAFE_AREA, may_strafe
from tcs.fleet.scenario import CombatRules
from tcs.game import game_file, game_model, game_reports
from tcs.game.board import Board, entry_of
from tcs.game.game_model import ENGINE, Game, Play, commitment_to
from tcs.game.open_turn import OpenTurn, dice_of
from tcs.support.database import SPOILT
from tcs.support.problems import InputError, refuse

CHECKED = (
    "Release 1.0 did not store the order of fire. For its turns, tcs checks that each move is legal, that the "
    "initiative and all the other dice are the seed's, and that the results give the stored damage and losses. It "
    "cannot check which die went with which shot."
)


def _goal(before: Hull, after: Hull, enemy: Force, rules: CombatRules) -> int:
    """A goal that would have taken a hull from one position to the other."""
    if after.position > BATTLE_LINE:
        is_going_on = after.position == ENEMY_REAR or not after.is_returning
        return ENEMY_REAR if is_going_on and may_strafe(before.ready.agility, enemy.flag[0].agility, rules) else RESERVE
    if after.position < RESERVE:
        return SAFE_AREA if after.position <= before.position else BATTLE_LINE
    return after.position


def _has_these_dice(stored: TurnRecord, dice: Dice) -> bool:
    """Whether the dice that come next are those of the record, in some order. A critical may throw one die more."""
    rolls = [*(roll for volley in stored.volleys for roll in volley.throws), *(each[-1] for each in stored.repairs)]
    totals = Counter(total for roll in rolls for total in roll.dice[: 1 if roll.purpose == "critical" else None])
    return totals <= Counter(two_dice(dice, None) for roll in rolls for _ in roll.dice)


def agrees(board: Board, play: Play) -> bool:
    """Whether a turn leads from this board to the state that was stored with it."""
    muster, after, stored = board.muster, Board(board.game, play).muster, play.whole()
    battle, log, dice = muster.battle, Recorder(muster.battle.rules), dice_of(board, play.decisions, play.seed)
    decided = muster.blank_decisions(0), muster.blank_decisions(1)
    for side, force in enumerate(muster.forces):
        decided[side].fleet[0].range = stored.range
        for index, (was, now) in enumerate(zip(force.hulls, after.forces[side].hulls, strict=True)):
            decision = decided[side].hulls[index]
            decision.goal = _goal(was, now, muster.forces[1 - side], battle.rules)
            decision.abandons = was.is_present and stored.positions[side][index] < 0
    battle.has_own_dice = play.decisions.calls is not None
    while battle.phase != TYPED_RESULTS:
        battle.has_own_dice |= battle.phase == DECLARATIONS  # from here on, the results are taken from the record
        engine_turn.resolve(battle, muster.forces, decided, dice, log)
    for incident in stored.entries:
        hull, call = muster.forces[incident.side].hulls[incident.hull], call_of(incident)._replace(table=incident.table)
        calls.carry_out(muster.model(incident.side, incident.hull).build, hull.state, call, incident.slot, battle.rules)
        hull.is_stale, hull.is_hit = True, hull.is_hit or incident.what > ABANDONED
    engine_turn.resolve(battle, muster.forces, decided, dice, log)
    alike = ("positions", "initiative", "initiative_dice", "range", "lost", "armed", "written_off")
    return (
        all(getattr(log.turn, name) == getattr(stored, name) for name in alike)
        and (battle.turn, battle.is_over) == (play.turn, play.ends_the_game)
        and game_model.stored_state(muster, []) == game_model.stored_state(after, [])
        and _has_these_dice(stored, dice)
    )


def _replays_alike(game: Game, before: Play | None, play: Play) -> bool:
    try:
        if play.engine == 1:
            return agrees(Board(game, before), play)
        again = OpenTurn(Board(game, before), play.decisions, play).finish()
        return (again.turn, again.record, again.ends_the_game) == (play.turn, play.record, play.ends_the_game) and all(
            game_model.unpacked(getattr(again, part)) == game_model.unpacked(getattr(play, part))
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
