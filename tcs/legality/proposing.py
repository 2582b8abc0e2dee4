"""What the proposers of cures share."""

from bisect import bisect_left
from collections.abc import Callable
from typing import Any

from tcs.legality.findings import Proposal
from tcs.ships.ship import Ship, build


def setting(ship: Ship, text: str, cells: dict[str, Any]) -> Proposal:
    return Proposal(text, {ship.name: cells})


def rebuilt(ship: Ship, cells: dict[str, Any]) -> Ship:
    return build(ship.design.edited(cells), ship.craft)


def first_good(steps: range, good: Callable[[int], bool]) -> int | None:
    """The first step that is good, where all after it are too."""
    index = bisect_left(steps, True, key=good)
    return steps[index] if index < len(steps) else None
