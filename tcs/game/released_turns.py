"""Checking a turn that release 1.0 played. It stored what happened, but not the order in which batteries were aimed."""

from collections import Counter

from tcs.combat import typed
from tcs.combat.positions import BATTLE_LINE, ENEMY_REAR, RESERVE, SAFE_AREA, may_strafe
from tcs.engine import turn
from tcs.engine.fire import Dice, two_dice
from tcs.engine.outcome import call_of
from tcs.engine.record import ABANDONED, Recorder, TurnRecord
from tcs.engine.state import DECLARATIONS, TYPED_RESULTS, Force, Hull
from tcs.game import recording
from tcs.game.board import Board
from tcs.game.model import Play
from tcs.game.turns import dice_of
from tcs.rules.scenario import CombatRules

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
        turn.resolve(battle, muster.forces, decided, dice, log)
    for incident in stored.entries:
        hull, call = muster.forces[incident.side].hulls[incident.hull], call_of(incident)._replace(table=incident.table)
        typed.carry_out(muster.model(incident.side, incident.hull).build, hull.state, call, incident.slot, battle.rules)
        hull.is_stale, hull.is_hit = True, hull.is_hit or incident.what > ABANDONED
    turn.resolve(battle, muster.forces, decided, dice, log)
    alike = ("positions", "initiative", "initiative_dice", "range", "lost", "armed", "written_off")
    return (
        all(getattr(log.turn, name) == getattr(stored, name) for name in alike)
        and (battle.turn, battle.is_over) == (play.turn, play.ends_the_game)
        and recording.stored_state(muster, []) == recording.stored_state(after, [])
        and _has_these_dice(stored, dice)
    )
