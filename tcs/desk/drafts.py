"""A fleet that is being designed: its cells as they were typed, and the steps that can be undone."""

import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

from tcs.desk.desk_folder import Desk
from tcs.desk.records import LATEST_FORMAT, key_of
from tcs.support.problems import refuse
from tcs.workbook.fleet_fields import SHIPS

ABOUT = "fleet"  # the place of the Fleet sheet's cells; a class's place is its number
ORDERS = "orders"
ABOUT_LABELS = ("Name", "Player", "Scenario", "Mark", "Colour", "Pattern")
MOST_CLASSES, LONGEST_CELL = 100, 500
_MOST_STEPS = 200

Cells = dict[str, str]  # by label
Change = Mapping[str, Any]  # Cells by place, or None for no such class. Under ORDERS, it has all the rows of orders


def _entry(name: str) -> re.Pattern[str]:
    """One item of a Carries cell: what stands before the name, such as its number, and what stands after."""
    before, after = r"(?:^|(?<=[,;\n]))(\s*(?:\d+\s*x?\s+)?)", r"s?((?:\s*x\s*\d+)?)\s*(?=[,;\n]|$)"
    return re.compile(before + re.escape(name) + after, re.IGNORECASE)


def renamed(carries: str, old: str, new: str) -> str:
    return _entry(old).sub(lambda found: f"{found[1]}{new}{found[2]}", carries)


def shared(carries: str, family: Sequence[str], in_play: Sequence[str]) -> str:
    """The cell with the berths that it has for any of a class and its copies given to each that is not parked."""
    entries = {name: found for name in family if (found := _entry(name).search(carries))}
    if not entries or set(entries) == set(in_play):
        return carries
    usual = next(iter(entries.values()))
    for name in entries:
        carries = _entry(name).sub("", carries)
    own = (name.join(entries.get(name, usual).groups()).strip() for name in in_play)
    return ", ".join([*filter(None, (item.strip() for item in carries.split(","))), *own])


@dataclass
class Draft:
    cells: dict[str, Cells]  # by place
    orders: list[tuple[str, Cells]] = field(default_factory=list)  # each row's place, and its other cells
    undone_by: list[Change] = field(default_factory=list)
    redone_by: list[Change] = field(default_factory=list)
    typing_in: str = ""  # the cell of the last step, since typing on in it is the same step
    last_place: int = 0
    copied_from: dict[str, str] = field(default_factory=dict)  # by place
    last_names: dict[str, str] = field(default_factory=dict)  # by place, for while a name is blank or is another's

    @property
    def places(self) -> list[str]:
        """The classes' places, in their order."""
        return sorted((place for place in self.cells if place != ABOUT), key=int)

    @property
    def name(self) -> str:
        return self.cells[ABOUT].get("Name", "").strip() or "New fleet"

    @property
    def seen(self) -> str:
        """A key that changes whenever the draft does, or what Undo and Redo would do to it."""
        return key_of(
            sorted(self.cells.items()), len(self.undone_by), len(self.redone_by), list(map(list, self.orders))
        )

    def class_name(self, place: str) -> str:
        return self.cells[place].get("Class", "").strip() or "No name"

    def of(self, place: str) -> Cells:
        if place not in self.cells:
            raise refuse("That class has been deleted.", 'Reload the page. "Undo" brings it back.')
        return self.cells[place]

    def _swap(self, change: Change) -> Change:
        """Make a change, and give the one that reverses it."""
        before = {place: self.orders if place == ORDERS else self.cells.pop(place, None) for place in change}
        self.cells |= {place: cells for place, cells in change.items() if cells is not None and place != ORDERS}
        self.orders = list(change.get(ORDERS, self.orders))
        self.typing_in = ""
        return before

    def change(self, change: Change) -> None:
        self.undone_by, self.redone_by = [*self.undone_by[-_MOST_STEPS:], self._swap(change)], []

    def type_in(self, place: str, label: str, text: str) -> None:
        if label not in (ABOUT_LABELS if place == ABOUT else SHIPS.by_label) or len(text) > LONGEST_CELL:
            raise refuse(f"A field of the designer holds up to {LONGEST_CELL} letters.", "Shorten it.")
        if self.of(place).get(label, "") == text:
            return
        change = {**self._carriers_after(place, label, text), place: self.cells[place] | {label: text}}
        if self.typing_in == f"{place} {label}" and self.undone_by:
            self.undone_by[-1] = {**self._swap(change), **self.undone_by[-1]}
        else:
            self.change(change)
        self.typing_in = f"{place} {label}"

    def _is_free(self, name: str, place: str) -> bool:
        others = (self.class_name(each).casefold() for each in self.places if each != place)
        return bool(name) and name.casefold() not in others

    def _carriers_after(self, place: str, label: str, text: str) -> dict[str, Cells]:
        """The classes whose Carries must follow a new name, or a Count that brings a copy into play."""
        if label == "Class":
            if self._is_free(now := self.cells[place].get("Class", "").strip(), place):
                self.last_names[place] = now
            old, new = self.last_names.get(place, ""), text.strip()
            follow = partial(renamed, old=old, new=new) if old and self._is_free(new, place) else None
        else:
            counts = self._family(place) | {self.class_name(place): text}
            in_play = [name for name, count in counts.items() if count.strip() != "0"]
            is_a_count = label == "Count" and len(counts) > 1 and text.strip() and in_play
            follow = partial(shared, family=list(counts), in_play=in_play) if is_a_count else None
        return self._carriers(follow) if follow else {}

    def _family(self, place: str) -> dict[str, str]:
        """The Count of a class and of each of its copies, by name."""
        first = self.copied_from.get(place, place)
        family = (each for each in self.places if self.copied_from.get(each, each) == first)
        return {self.class_name(each): self.cells[each].get("Count", "") for each in family}

    def _carriers(self, follow: Callable[[str], str]) -> dict[str, Cells]:
        carriers = {each: self.cells[each] for each in self.places if self.cells[each].get("Carries")}
        return {each: cells | {"Carries": follow(cells["Carries"])} for each, cells in carriers.items()}

    def delete(self, place: str) -> None:
        """Its berths go too, or pass to a copy of it that has none."""
        self.of(place)
        name, family = self.class_name(place), self._family(place)
        others = [each for each in family if each != name]
        heirs = [each for each in others if family[each].strip() != "0"] or others[:1]
        follow = partial(shared, family=list(family), in_play=heirs)
        self.change({**(self._carriers(follow) if self._is_free(name, place) else {}), place: None})

    def copy(self, place: str) -> str:
        """Add a parked copy of a class, with its orders, and give its place."""
        new = self.add(self.of(place) | {"Count": "0"})
        self.copied_from[new] = self.copied_from.get(place, place)
        self.orders += [(new, dict(cells)) for whose, cells in self.orders if whose == place]
        return new

    def add(self, cells: Cells) -> str:
        """Add a class, under a name that no other has, and give its place."""
        if len(self.places) >= MOST_CLASSES:
            raise refuse(f"The designer holds up to {MOST_CLASSES} classes.", "Delete some, or use a spreadsheet.")
        taken, name = {self.class_name(place).casefold() for place in self.places}, cells.get("Class", "")
        # A number after a class's name would read as one of its hulls.
        names = (f"{name}{' copy' * copies}" for copies in count())
        self.last_place += 1
        self.change({str(self.last_place): cells | {"Class": next(n for n in names if n.casefold() not in taken)}})
        return str(self.last_place)

    def undo(self) -> list[str]:
        """Take back the last step, and give the places that it changed."""
        return self._move(self.undone_by, self.redone_by)

    def redo(self) -> list[str]:
        return self._move(self.redone_by, self.undone_by)

    def _move(self, source: list[Change], target: list[Change]) -> list[str]:
        if not source:
            return []
        target.append(self._swap(source.pop()))
        return list(target[-1])


def from_stored(fields: Mapping[str, Any]) -> Draft:
    return Draft(**{name: value for name, value in fields.items() if name != "format"})


def load(desk: Desk, key: str) -> Draft:
    return from_stored(desk.drafts.read(key))


def save(desk: Desk, key: str, draft: Draft) -> None:
    has_orders_to_undo = any(ORDERS in step for step in (*draft.undone_by, *draft.redone_by))
    desk.drafts.write(key, vars(draft) | ({"format": LATEST_FORMAT} if has_orders_to_undo else {}))


def save_as_new(desk: Desk, draft: Draft) -> str:
    """Keep a new draft, and give its key."""
    key = secrets.token_hex(8)
    save(desk, key, draft)
    return key
