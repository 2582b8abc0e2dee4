"""The engine checks what it is given, whoever decided it."""

import pytest

from tcs.battle.engine_state import FIRE, NEW_TURN, IllegalDecision, add_aim
from tcs.battle.engine_turn import resolve
from tcs.damage.positions import BATTLE_LINE, ENEMY_REAR
from tests.battles import Dice, muster, ship


def play(hull=None, aim=None):
    """One turn with no captain, in which the first side's second hull stays in the reserve."""
    battle = muster([ship(Count=2)], [ship()]).muster
    decided, dice = (battle.blank_decisions(0), battle.blank_decisions(1)), Dice(12, 8)
    decided[0].hulls[0].goal = decided[1].hulls[0].goal = BATTLE_LINE
    for name, value in (hull or {}).items():
        setattr(decided[0].hulls[0], name, value)
    while True:
        decided[0].fleet[0].aims = 0
        if aim and battle.battle.phase == FIRE:
            add_aim(decided[0], *aim)
        resolve(battle.battle, battle.forces, decided, dice, None)
        if battle.battle.phase == NEW_TURN:
            return battle.battle


def test_a_battle_needs_only_decisions_and_dice():
    assert (play().is_over, play(aim=(0, 0, 0, 1, False)).winner) == (False, 0)


@pytest.mark.parametrize(
    "decision",
    [
        {"hull": {"goal": ENEMY_REAR}},
        {"hull": {"goal": 2}},
        {"hull": {"left": 0, "right": 0}},
        {"aim": (0, 0, 0, 2, False)},
        {"aim": (0, 0, 0, 1, True)},
        {"aim": (0, 0, 1, 1, False)},
        {"aim": (1, 0, 0, 1, False)},
        {"aim": (0, 0, 0, 1, False), "hull": {"dodges": True}},
    ],
)
def test_an_illegal_decision_is_refused(decision):
    with pytest.raises(IllegalDecision):
        play(**decision)
