"""What one reader may know of the two fleets, and what they call each hull."""

import re
from dataclasses import replace
from functools import cached_property

from tcs.captains.brief import first_hulls
from tcs.captains.orders import TARGET, NamedHulls, OrderRow, Orders, classes_of_kind
from tcs.engine.story import Teller
from tcs.game.board import IN_FULL, Board
from tcs.support.problems import Problem, did_you_mean
from tcs.workbook.cells.hulls import HullNames, ranges, without_overlaps
from tcs.workbook.cells.numbers import BadValue, folded
from tcs.workbook.orders.reader import aimed_at, class_or_hulls, targets_found

UNKNOWN = "Contact"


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
