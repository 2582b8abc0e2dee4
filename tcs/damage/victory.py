"""Automatic victory (1982 rule 15B): whether each side is still fighting, and so how a match ended."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tcs.damage import ability, slots
from tcs.damage.ending import AUTOMATIC, LOSSES, ON_LOSSES, Ending
from tcs.damage.hull_damage import Damage, Model
from tcs.damage.hull_state import NOT_LOST, SOME_HULK, HullState, Readiness
from tcs.damage.match_result import Reading, Result, Side
from tcs.damage.positions import is_in_battle
from tcs.fleet.scenario import Scenario
from tcs.support.figures import listed
from tcs.support.problems import InputError, Remedy, refuse

_RAN_OUT = "its missiles ran out only in the game's last turn"
_CAME_UP = "an armed tug had come up from the safe area"
_SWITCHED_OFF = "a hull that is short of power switched off a screen or its computer, to fire"
_AS_A_HULK = "a hull that is entered only as a hulk still had life support, and so could fire its missiles"
_HULKS_FIRE = {True: "A hulk can still fire its missiles", False: "A hulk cannot fire"}
_ALL_BUT_THE_WEAPONS = slots.bit(slots.COMPUTER) | slots.bit(slots.DAMPER) | slots.bit(slots.SCREEN)


class Fighting(NamedTuple):
    """Whether a hull, or a side, can fire offensively from the line, the reserve or a strafing run."""

    is_certain: bool = False
    only_if: tuple[str, ...] = ()  # what it would turn on, where the sheets do not settle it

    @property
    def possibilities(self) -> tuple[bool, ...]:
        return (True,) if self.is_certain else (True, False) if self.only_if else (False,)


def _firing(model: Model, state: HullState) -> Fighting:
    """Whether a hull in this state can attack, wherever it is."""
    if model.readiness(state).can_attack:
        return Fighting(is_certain=True)
    ready = Readiness()
    if state.lost == SOME_HULK and model.build.fires_as_a_hulk:
        ability.assess(model.build, replace(state, lost=NOT_LOST), 0, 0, ready)
        return Fighting(only_if=(_AS_A_HULK,) if ready.can_attack else ())
    ability.assess(model.build, state, ability.energy_made(model.build, state), _ALL_BUT_THE_WEAPONS, ready)
    return Fighting(only_if=(_SWITCHED_OFF,) if ready.can_attack else ())


def _hull_fighting(model: Model, state: HullState, damage: Damage, scenario: Scenario, last_turn: int) -> Fighting:
    if damage.position is not None and not is_in_battle(damage.position):
        return Fighting()
    fire, ran_out_on = _firing(model, state), damage.missiles_ran_out_on
    # Missiles that are spent in the game's last turn bring no automatic defeat. A hit log may show which turn that was.
    may_have_just_run_out = state.missile_turns_used and (ran_out_on is None or ran_out_on >= last_turn)
    if (
        not fire.is_certain
        and may_have_just_run_out
        and _firing(model, replace(state, missile_turns_used=0)).is_certain
    ):
        was_the_last_turn = ran_out_on is not None and 0 < scenario.turn_limit <= ran_out_on
        fire = Fighting(was_the_last_turn, (_RAN_OUT, *fire.only_if))
    if damage.position is None and scenario.starts_safe(model.ship.design.role) and True in fire.possibilities:
        return Fighting(only_if=(_CAME_UP,))
    return fire


def fighting(side: Side, last_turn: int, *, by_the_other_reading: bool = False) -> Fighting:
    """Whether a side is still fighting. `last_turn` is the last that any hit log of the game speaks of.

    The other reading is that of whether a hulk can fire.
    """
    wreckage, only_if = side.wreckage, dict[str, None]()
    for (ship, damage), model in wreckage.models.items():
        if by_the_other_reading:
            model = replace(model, build=replace(model.build, fires_as_a_hulk=not model.build.fires_as_a_hulk))
        hull = _hull_fighting(model, wreckage.states[ship, damage], damage, side.verdict.scenario, last_turn)
        if hull.is_certain:
            return Fighting(is_certain=True)
        only_if |= dict.fromkeys(hull.only_if)
    return Fighting(only_if=tuple(only_if))


def admitted_ending(sides: Sequence[Side]) -> Ending | None:
    """The ending that two workbooks state. Only a loser's word is taken, and that the losses decide needs both."""
    if all(side.admits == LOSSES for side in sides):
        return ON_LOSSES
    losers = [(place, side.admits) for place, side in enumerate(sides) if side.admits and side.admits != LOSSES]
    if len(losers) > 1:
        message = "Both workbooks say, under Ending on the Fleet sheet, that their fleet lost."
        raise refuse(message, "Clear one of the two cells.", file=sides[1].verdict.file)
    return next((Ending(kind, 1 - place) for place, kind in losers), None)


def _disarmed(label: str) -> str:
    return f"{label} has no hull left in the battle that can fire."


def _in_doubt(labels: Sequence[str], sides: Sequence[Fighting]) -> InputError:
    said = (
        f"{label} has no hull left in the battle that can fire, unless {listed(side.only_if, 'or')}."
        if side.only_if
        else _disarmed(label)
        for label, side in zip(labels, sides, strict=True)
        if not side.is_certain
    )
    message = f"The damage does not settle whether this was an automatic victory. {' '.join(said)}"
    return refuse(message, "The referee must say how it ended.", remedy=Remedy.SAY_HOW_IT_ENDED)


def _endings(a: Fighting, b: Fighting) -> set[Ending]:
    return {
        ON_LOSSES if a_fights == b_fights else Ending(AUTOMATIC, int(b_fights))
        for a_fights in a.possibilities
        for b_fights in b.possibilities
    }


def with_the_hulks_reading(result: Result) -> Result:
    """The result, with one more reading if its winner turns on whether a hulk can fire."""
    if len(result.sides) < 2 or (result.ending and result.ending.kind != AUTOMATIC):
        return result
    last_turn = max(side.last_turn for side in result.sides)

    def winners(*, other: bool) -> set[int | None]:
        both = (fighting(side, last_turn, by_the_other_reading=other) for side in result.sides)
        return {Result(result.sides, ending).winner_index for ending in _endings(*both)}

    for winner in winners(other=True) - winners(other=False) - {result.winner_index}:
        do_fire = result.scenario.combat.hulks_fire
        words = _HULKS_FIRE[do_fire], _HULKS_FIRE[not do_fire]
        result.other_readings = [Reading("hulks_fire", *words, result.lost_percent, winner, True)]
    return result


def decided(sides: Sequence[Side], ruling: Ending | None = None) -> Result:
    """The result: by the referee's ruling, or else by what a workbook admits, or else by the damage.

    Raises InputError where the damage leaves an automatic victory in doubt, or settles one that was said not to be.
    """
    if len(sides) < 2:
        return Result(sides)
    labels, last_turn = Result(sides).labels, max(side.last_turn for side in sides)
    a, b = both = [fighting(side, last_turn) for side in sides]
    possible = _endings(a, b)
    if (said := ruling or admitted_ending(sides)) is None:
        # Nobody need say what became of a hulk's crew, unless the winner turns on it.
        if len({Result(sides, ending).winner for ending in possible}) == 1:
            possible = _endings(
                *(side._replace(only_if=()) if side.only_if == (_AS_A_HULK,) else side for side in both)
            )
        if len(possible) > 1:
            raise _in_doubt(labels, both)
        (ending,) = possible
        why = "" if ending.winner is None else _disarmed(labels[1 - ending.winner])
        return with_the_hulks_reading(Result(sides, ending, why))
    if said == ON_LOSSES and ON_LOSSES not in possible:
        loser = int(a.is_certain)
        message = f"{_disarmed(labels[loser])} So it has lost automatically, and the losses cannot decide."
        raise refuse(
            message, "If one of its hulls could fire, mend that hull's damage.", file=sides[loser].verdict.file
        )
    return with_the_hulks_reading(Result(sides, said))
