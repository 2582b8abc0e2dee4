"""One side's hulls as a board shows them: position by position, with like hulls together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tcs.combat.positions import BATTLE_LINE, POSITIONS, RESERVE
from tcs.game.board import IN_FULL, OUTLINE
from tcs.game.sight import UNKNOWN, Sight
from tcs.scoring.status import HullNow, Status
from tcs.support.figures import counted, listed

FIT, DAMAGED, DISARMED, WRECKED = "", "damaged", "cannot fire", "wrecked"
_CONDITIONS = (FIT, DAMAGED, DISARMED, WRECKED)
NOT_FORMED, GONE = "Forming up", "Out of the game"


class HullGroup(NamedTuple):
    title: str
    now: HullNow | None  # None for hulls that have not been seen in full
    pick: int  # the `Sight.pick` of one of them

    @property
    def state(self) -> str:
        """What they can do, in a line."""
        if not (now := self.now):
            return "not yet identified"
        if now.is_gone:
            return now.state
        said = [now.state] if now.state else []
        said += [now.usp, f"agility {now.agility}", f"fires {listed(now.fires)}" if now.fires else "fires nothing"]
        if now.missile_turns is not None:
            said.append(f"missiles for {counted(now.missile_turns, 'turn')}")
        return "; ".join([*said, *now.remarks])


class Stack(NamedTuple):
    """The hulls of one class that are in one position and much the same condition."""

    name: str
    condition: str
    hulls: int
    kinds: list[HullGroup]


class Place(NamedTuple):
    name: str
    stacks: list[Stack]

    @property
    def hulls(self) -> int:
        return sum(stack.hulls for stack in self.stacks)


def _condition(now: HullNow, is_written_off: bool, is_hit: bool) -> str:
    if is_written_off:
        return WRECKED
    if now.ship.armed and not now.offensive:
        return DISARMED
    return DAMAGED if is_hit else FIT


def hulls_now(sight: Sight, side: int) -> list[HullNow]:
    """Each of one side's hulls as `tcs status` shows it."""
    status = Status(sight.board.result.sides[side])
    by_name = {(now.ship.name, number): now for now, numbers in status.hulls.items() for number in numbers}
    return [by_name[name] for name in sight.board.muster.combatants[side].hull_ids]


def places(sight: Sight, side: int) -> list[Place]:
    """The positions from the front to the rear. The line and the reserve are there even when they are empty."""
    muster, found = sight.board.muster, dict[str, dict[tuple[str, str], dict[HullNow | None, list[int]]]]()
    is_formed = muster.battle.is_set_up
    for index, (hull, now) in enumerate(zip(muster.forces[side].hulls, hulls_now(sight, side), strict=True)):
        place = GONE if not hull.is_present else POSITIONS[hull.position] if is_formed else NOT_FORMED
        if (level := sight.level(side, index)) == IN_FULL:
            is_hurt = hull.is_hit or hull.loss > 0
            stack = now.ship.name, _condition(now, hull.is_written_off, is_hurt) if hull.is_present else now.state
        elif level == OUTLINE:
            stack = f"Size {now.ship.size.code}, {now.ship.design.hull.name}", FIT
        else:
            stack = UNKNOWN, FIT
        found.setdefault(place, {}).setdefault(stack, {}).setdefault(now if level == IN_FULL else None, []).append(
            index
        )
    always = (POSITIONS[BATTLE_LINE], POSITIONS[RESERVE]) if is_formed else ()
    return [
        Place(name, sorted(_stacks(sight, side, found.get(name, {})), key=_order))
        for name in (NOT_FORMED, *reversed(POSITIONS), GONE)
        if name in found or name in always
    ]


def _stacks(sight: Sight, side: int, found: dict[tuple[str, str], dict[HullNow | None, list[int]]]) -> Iterator[Stack]:
    for (name, condition), kinds in found.items():
        alike = [
            HullGroup(sight.teller.hulls(side, hulls), now, min(sight.pick(side, each) for each in hulls))
            for now, hulls in kinds.items()
        ]
        yield Stack(name, condition, sum(map(len, kinds.values())), alike)


def _order(stack: Stack) -> tuple[str, int]:
    """By name, since the workbook's order would tell something of hulls that are hidden."""
    return stack.name.casefold(), _CONDITIONS.index(stack.condition) if stack.condition in _CONDITIONS else 0


def in_lines(some_places: Sequence[Place]) -> Iterator[str]:
    """A line for each set of like hulls."""
    for place in some_places:
        for stack in place.stacks:
            for kind in stack.kinds:
                about = kind.state if kind.now or stack.name == UNKNOWN else stack.name
                yield f"{place.name}: {kind.title}: {about}."
