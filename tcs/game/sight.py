"""What one reader may know of the two fleets, what they call each hull, and how a board groups them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from tcs.battle.captain_brief import first_hulls
from tcs.battle.story import Teller
from tcs.damage.fleet_status import HullNow, Status
from tcs.damage.positions import BATTLE_LINE, POSITIONS, RESERVE
from tcs.game.board import IN_FULL, OUTLINE, Board
from tcs.support.problems import Problem, did_you_mean
from tcs.workbook.cell_numbers import BadValue, folded
from tcs.workbook.hull_names import HullNames, ranges, without_overlaps
from tcs.workbook.orders import TARGET, NamedHulls, OrderRow, Orders, classes_of_kind
from tcs.workbook.orders_sheet import aimed_at, class_or_hulls, targets_found

UNKNOWN = "Contact"

FIT, DAMAGED, DISARMED, WRECKED = "", "damaged", "cannot fire", "wrecked"
_CONDITIONS = (FIT, DAMAGED, DISARMED, WRECKED)
NOT_FORMED, GONE = "Forming up", "Out of the game"


class Sight:
    """A board as one side sees it, or with `reader` None, as both may."""

    def __init__(self, board: Board, reader: int | None) -> None:
        self.board, self.reader = board, reader
        self._ids = [contender.hull_ids for contender in board.muster.combatants]

    def hides(self, side: int) -> bool:
        return self.board.game.hides and side != self.reader

    def level(self, side: int, hull: int) -> int:
        return self.board.levels[side][hull] if self.hides(side) else IN_FULL

    @cached_property
    def _by_contact(self) -> list[list[int]]:
        """Each side's hulls in the order of their contact numbers, which says nothing of their classes."""
        return [self._shuffled(side) for side in (0, 1)]

    def _shuffled(self, side: int) -> list[int]:
        return sorted(range(len(self._ids[side])), key=lambda hull: self.board.game.digest("contact", side, hull))

    @cached_property
    def _contact_numbers(self) -> list[dict[int, int]]:
        return [{hull: number for number, hull in enumerate(hulls, 1)} for hulls in self._by_contact]

    def name(self, side: int, hull: int) -> tuple[str, int]:
        """A hull's class and its number in it, or "Contact" and its number as that."""
        if self.level(side, hull) == IN_FULL:
            return self._ids[side][hull]
        return UNKNOWN, self._contact_numbers[side][hull]

    def pick(self, side: int, hull: int) -> int:
        """A number by which a page can name a hull, and which says nothing of its class."""
        return self._contact_numbers[side][hull]

    def picked(self, side: int, pick: int) -> int:
        return self._by_contact[side][(pick - 1) % len(self._ids[side])]

    def picks(self, side: int) -> list[tuple[int, str]]:
        """Each hull's `pick` and its name, in the order of the names."""
        named = sorted((self.name(side, hull), self.pick(side, hull)) for hull in range(len(self._ids[side])))
        return [(pick, f"{name} {number}") for (name, number), pick in named]

    def own_contacts(self) -> list[str]:
        """For each of the reader's classes, the contacts that the enemy sees in place of its hulls."""
        assert self.reader is not None
        by_class: dict[str, list[str]] = {}
        for hull, (name, number) in enumerate(self._ids[self.reader] if self.board.game.hides else ()):
            if self.board.levels[self.reader][hull] != IN_FULL:
                by_class.setdefault(name, []).append(f"{name} {number} is {UNKNOWN} {self.pick(self.reader, hull)}")
        return [f"{'; '.join(each)}." for each in by_class.values()]

    @cached_property
    def teller(self) -> Teller:
        return Teller(self.board.muster, self.name)

    def hulls_named(self, side: int, typed: str) -> list[int]:
        """The hulls that some text names, as in "Tor 1-3" or "Contact 7". Raises BadValue if it names none."""
        fleet = self.board.muster.combatants[side].fleet
        found = re.fullmatch(r"contacts? ?(.+)", folded(typed)) if self.board.game.hides else None
        if found and (runs := ranges(found[1])) and all(run[0] >= 1 and run[-1] <= fleet.hulls for run in runs):
            return [self._by_contact[side][number - 1] for run in without_overlaps(runs) for number in run]
        unseen = BadValue("has not been seen.", 'Name it as the board does, as in "Contact 7".')
        try:
            ship, runs = HullNames(fleet)(typed)
        except BadValue as error:
            raise (self._misspelt(side, typed) or unseen if self.hides(side) else error) from None
        hulls = [first_hulls(fleet)[ship.name] + number - 1 for run in without_overlaps(runs) for number in run]
        if any(self.level(side, hull) != IN_FULL for hull in hulls):
            raise unseen
        return hulls

    def _misspelt(self, side: int, typed: str) -> BadValue | None:
        """What to say of a name that is no hull's. It tells a player nothing of the classes that are still hidden."""
        seen = {name for hull, (name, _) in enumerate(self._ids[side]) if self.level(side, hull) == IN_FULL}
        name, fleet = typed.rstrip("0123456789-, "), self.board.muster.combatants[side].fleet
        if folded(name) in map(folded, seen):
            return BadValue("is not among the hulls of that class that have been seen.", "Check its number.")
        guess = did_you_mean(name, [*seen, UNKNOWN])
        if guess or (self.reader is None and not HullNames(fleet).names_a_class(typed)):
            return BadValue("is not a hull of this fleet.", f"{guess}Name it as the board does.")
        return None

    def _hidden_targets(self, side: int, typed: str) -> list[NamedHulls]:
        fleet, ids = self.board.muster.combatants[side].fleet, self._ids[side]
        seen = {folded(ids[hull][0]) for hull in range(len(ids)) if self.level(side, hull) == IN_FULL}
        if folded(typed) in seen:
            return [class_or_hulls(typed, fleet, HullNames(fleet))]
        by_class: dict[str, list[range]] = {}
        for name, number in (ids[hull] for hull in self.hulls_named(side, typed)):
            by_class.setdefault(name, []).append(range(number, number + 1))
        return [NamedHulls(name, tuple(without_overlaps(runs))) for name, runs in by_class.items()]

    def _among_the_seen(self, side: int, row: OrderRow) -> OrderRow:
        """A row in which each kind of target, such as "least armor", has become the seen hulls of that kind."""
        if TARGET not in row.cells:
            return row
        seen: dict[str, list[range]] = {}
        for hull, (name, number) in enumerate(self._ids[side]):
            if self.level(side, hull) == IN_FULL:
                seen.setdefault(name, []).append(range(number, number + 1))
        fleet, targets = self.board.muster.combatants[side].fleet, []
        for target in row.cells[TARGET]:
            if isinstance(target, NamedHulls) and target.runs:
                targets.append(target)
            else:
                names = [target.name] if isinstance(target, NamedHulls) else classes_of_kind(target, fleet)
                targets += [NamedHulls(name, tuple(without_overlaps(seen[name]))) for name in names if name in seen]
        return row._replace(cells={**row.cells, TARGET: targets})

    def aimed(self, orders: Orders) -> tuple[Orders, list[Problem]]:
        """The reader's orders with their targets found, and a problem for each that the reader cannot see."""
        assert self.reader is not None
        enemy = 1 - self.reader
        if self.hides(enemy):
            aimed, strays = targets_found(orders, lambda typed: self._hidden_targets(enemy, typed))
            rows, plan = ([self._among_the_seen(enemy, row) for row in each] for each in (aimed.rows, aimed.plan or ()))
            aimed = replace(aimed, rows=rows, plan=plan)
        else:
            aimed, strays = aimed_at(orders, self.board.muster.combatants[enemy].fleet)
        return aimed, [stray.problem for stray in strays]


class HullGroup(NamedTuple):
    title: str
    now: HullNow | None  # None for hulls that have not been seen in full
    pick: int  # the `Sight.pick` of one of them

    @property
    def state(self) -> str:
        """What they can do, in a line."""
        return self.now.in_words if self.now else "not yet identified"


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
