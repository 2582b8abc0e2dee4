"""Who may fire on whom once the fleets have formed up, and every throw that one hull needs against another."""

from collections.abc import Sequence
from typing import NamedTuple

from tcs.combat.match_ups import LikeHulls, MatchUp
from tcs.combat.odds import Exchange, Situation
from tcs.combat.positions import BATTLE_LINE, POSITIONS, RESERVE
from tcs.combat.slots import PARTICLE
from tcs.combat.tables import RANGES
from tcs.engine.state import Hull
from tcs.engine.targets import may_fire_on
from tcs.game.sight import Sight
from tcs.game.turns import OpenTurn
from tcs.support.problems import refuse


def _holds_its_line(hulls: Sequence[Hull]) -> bool:
    return any(hull.position == BATTLE_LINE and hull.ready.can_attack for hull in hulls)


def is_broken(turn: OpenTurn, side: int) -> bool:
    """Whether, after the results so far, the other side has broken through to this one's reserve."""
    forces = turn.board.muster.forces
    return not _holds_its_line(forces[side].hulls) and _holds_its_line(forces[1 - side].hulls)


def _may_fire(turn: OpenTurn, side: int, firer: int, target: int) -> bool:
    """A particle accelerator reaches wherever any weapon does."""
    own, enemy = turn.as_formed[side][firer], turn.as_formed[1 - side][target]
    return may_fire_on(turn.board.muster.battle, own, firer, enemy, target, PARTICLE)


def is_exposed(turn: OpenTurn, side: int, target: int) -> bool:
    """Whether anything could have fired on a hull in this turn."""
    firers = (index for index, hull in enumerate(turn.as_formed[1 - side]) if hull.ready.can_attack)
    is_in_a_breakthrough = turn.as_formed[side][target].position == RESERVE and is_broken(turn, side)
    return is_in_a_breakthrough or any(_may_fire(turn, 1 - side, firer, target) for firer in firers)


class Throws(NamedTuple):
    title: str
    basis: str
    range: str
    match_up: MatchUp


def throws_between(turn: OpenTurn, side: int, firer: int, target: int) -> Throws:
    """For two hulls as they stood when the step began, since damage counts only when both sides have fired."""
    muster, teller = turn.board.muster, Sight(turn.board, None).teller
    own, enemy = turn.as_formed[side][firer], turn.as_formed[1 - side][target]
    names, positions = (teller.hulls(side, [firer]), teller.hulls(1 - side, [target])), [own.position, enemy.position]
    basis = "Both are as they stood before this turn's fire."
    if not _may_fire(turn, side, firer, target):
        if not (positions == [BATTLE_LINE, RESERVE] and enemy.is_present and is_broken(turn, 1 - side)):
            places = (
                POSITIONS[hull.position].lower() if hull.is_present else "out of the game" for hull in (own, enemy)
            )
            message = f"{names[0]} ({next(places)}) cannot fire on {names[1]} ({next(places)})."
            raise refuse(message, "Pick others. A reserve is open to the line only after a breakthrough.")
        own, positions = muster.forces[side].hulls[firer], [BATTLE_LINE, BATTLE_LINE]
        basis = "This is a breakthrough, so the firer is as this turn's results have left it."
    first, second = positions[:: -1 if side else 1]
    exchange = Exchange(muster.scenario, Situation((first, second), own.is_close or enemy.is_close))
    hulls = (
        LikeHulls(muster.model(side, firer), [1], own.ready),
        LikeHulls(muster.model(1 - side, target), [1], enemy.ready),
    )
    return Throws(" at ".join(names), basis, RANGES[muster.battle.range], exchange.match_up(side, *hulls))
