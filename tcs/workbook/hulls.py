"""Hulls by name: `Cairn 7`, `Cairn 1-12`, `Cairn 1, 4-6`, or a lone hull's class alone."""

import re

from tcs.figures import counted
from tcs.problems import did_you_mean
from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.workbook.numbers import BadValue, folded

_RANGE = r"(\d{1,9})(?: ?(?:-|to|\.\.) ?(\d{1,9}))?"
_NUMBERS = re.compile(rf"{_RANGE}(?: ?[,;&] ?{_RANGE})*")


def ranges(text: str) -> list[range] | None:
    """`1, 4-6` as ranges; None if it is not such a list, or a range runs backwards."""
    if not _NUMBERS.fullmatch(text):
        return None
    found = [range(int(first), int(last or first) + 1) for first, last in re.findall(_RANGE, text)]
    return found if all(found) else None


class HullNames:
    def __init__(self, fleet: Fleet) -> None:
        self._classes = {folded(ship.name): ship for ship in fleet.classes}
        self._exact = fleet.by_name

    def __call__(self, typed: str) -> tuple[Ship, list[int]]:
        """A class's name may itself end in a number, so each way of splitting the text is tried."""
        readings = []
        for split in range(len(typed) - 1, 0, -1):
            name, rest = typed[:split], folded(typed[split:])
            ship = self._exact.get(name) or self._classes.get(folded(name))
            # Without a space, "K9" followed by "1" could not be told from "K" followed by "91".
            if ship and not (name[-1].isdigit() and rest[0].isdigit()) and (runs := _hull_numbers(rest, ship)):
                readings.append((not rest.startswith(" "), ship, runs))
        if ship := self._classes.get(folded(typed)):
            readings.append((False, ship, [range(1, 2)] if ship.count < 2 else []))
        if not readings:
            guess = did_you_mean(typed.rstrip("0123456789-, "), self._exact)
            raise BadValue(
                "is not a hull of this fleet.", f'{guess}Name it as in "Cairn 7", or several as in "Cairn 1-12".'
            )
        readings.sort(key=lambda reading: reading[0])
        for _, ship, runs in readings:
            if runs and all(run[0] >= 1 and run[-1] <= ship.count for run in runs):
                return ship, [number for run in runs for number in run]
        _, ship, runs = readings[0]
        if not runs:
            raise BadValue(
                "does not say which hull.", f'Add its number, as in "{ship.name} 1" or "{ship.name} 1-{ship.count}".'
            )
        fix = f"Use 1 to {ship.count:,}." if ship.count else "Its Count is 0."
        raise BadValue(f"is not in the fleet, which has {counted(ship.count, 'hull')} of that class.", fix)


def _hull_numbers(text: str, ship: Ship) -> list[range] | None:
    if text == " all":
        return [range(1, ship.count + 1)] if ship.count else None
    return ranges(re.sub(r"^ ?(#|no\.?|-)? ?", "", text))
