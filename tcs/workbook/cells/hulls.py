"""Hulls by name: `Cairn 7`, `Cairn 1-12`, `Cairn 1, 4-6`, or a lone hull's class alone."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.support.figures import clipped, counted
from tcs.support.problems import did_you_mean
from tcs.workbook.cells.numbers import BadValue, folded
from tcs.workbook.formats.sheets import Value, cell_text

_RANGE = r"(\d{1,9})(?: ?(?:-|to|\.\.) ?(\d{1,9}))?"
_NUMBERS = re.compile(rf"{_RANGE}(?: ?[,;&] ?{_RANGE})*")


def ranges(text: str) -> list[range] | None:
    """The ranges in a list such as `1, 4-6`; None if it is not such a list, or a range runs backwards."""
    if not _NUMBERS.fullmatch(text):
        return None
    found = [range(int(first), int(last or first) + 1) for first, last in re.findall(_RANGE, text)]
    return found if all(found) else None


def without_overlaps(runs: Iterable[range]) -> list[range]:
    """The same numbers in order, each once."""
    joined: list[range] = []
    for run in sorted(runs, key=lambda run: run.start):
        if joined and run.start <= joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, run.stop))
        else:
            joined.append(run)
    return joined


class Hulls(NamedTuple):
    """Hulls of one class. They stay as ranges, since a short cell can name millions."""

    ship: Ship
    runs: list[range]


class HullNames:
    """Reads the names of one fleet's hulls."""

    def __init__(self, fleet: Fleet) -> None:
        self._exact = fleet.by_name
        self._folded = {folded(ship.name): ship for ship in fleet.classes}
        self._lengths = sorted({len(name) for name in (*self._exact, *self._folded)}, reverse=True)

    def __call__(self, typed: str) -> Hulls:
        """The hulls that a cell names. Raises BadValue if it names none of this fleet's."""
        readings = self._readings(typed)
        if not readings:
            guess = did_you_mean(_without_numbers(typed), self._exact)
            raise BadValue(
                "is not a hull of this fleet.", f'{guess}Name it as in "Cairn 7", or several as in "Cairn 1-12".'
            )
        for hulls in readings:
            if hulls.runs and all(run[0] >= 1 and run[-1] <= hulls.ship.count for run in hulls.runs):
                return hulls
        ship, runs = readings[0]
        if not runs:
            name = clipped(ship.name)
            raise BadValue("does not say which hull.", f'Add its number, as in "{name} 1" or "{name} 1-{ship.count}".')
        fix = f"Use 1 to {ship.count:,}." if ship.count else "Its Count is 0."
        raise BadValue(f"is not in the fleet, which has {counted(ship.count, 'hull')} of that class.", fix)

    def names_a_class(self, value: Value) -> bool:
        """Whether a cell is a class's name, with or without hull numbers."""
        return bool(self._readings(cell_text(value)))

    def resembles_a_class(self, typed: str) -> bool:
        """Whether a cell begins with a class's name, or is near enough to one to be a slip."""
        return any(self._splits(typed)) or bool(did_you_mean(_without_numbers(typed), self._exact, cutoff=0.8))

    def _splits(self, typed: str) -> Iterator[tuple[Ship, str]]:
        """Each class whose name begins the text, the longest first, and the rest of the text."""
        text = folded(typed)
        for length in self._lengths:
            if length <= len(typed) and (ship := self._exact.get(typed[:length])):
                yield ship, folded(typed[length:])
            elif length <= len(text) and (ship := self._folded.get(text[:length])):
                yield ship, text[length:]

    def _readings(self, typed: str) -> list[Hulls]:
        """The ways to read a cell, the likeliest first. There can be several, since a name may end in a number."""
        spaced: list[Hulls] = []
        alone: list[Hulls] = []
        joined: list[Hulls] = []
        for ship, rest in self._splits(typed):
            if not rest:
                alone.append(Hulls(ship, [range(1, 2)] if ship.count < 2 else []))
            elif ship.name[-1].isdecimal() and rest[0].isdecimal():
                continue  # "K9" followed by "1" could not be told from "K" followed by "91"
            elif runs := _hull_numbers(rest, ship):
                (spaced if rest.startswith(" ") else joined).append(Hulls(ship, runs))
        return spaced + alone + joined


def _without_numbers(typed: str) -> str:
    return typed.rstrip("0123456789-, ")


def _hull_numbers(text: str, ship: Ship) -> list[range] | None:
    if text == " all":
        return [range(1, ship.count + 1)] if ship.count else None
    return ranges(re.sub(r"^ ?(#|no\.?|-)? ?", "", text))
