"""Names that are too long for any sheet, cut to what fits."""

from collections import Counter
from collections.abc import Iterable

from tcs.ships.fleet import Fleet

LONGEST = 80
_START, _END = 44, 12


def short_forms(names: Iterable[str]) -> dict[str, str]:
    """What to print for each name that is over the limit: its start and its end, numbered if two come out alike."""
    forms, used = {}, Counter[str]()
    for name in dict.fromkeys(name for name in names if len(name) > LONGEST):
        form = f"{name[:_START]}\u2026{name[-_END:]}"
        used[form] += 1
        forms[name] = form if used[form] == 1 else f"{form} ({used[form]})"
    return forms


def short_form(name: str) -> str:
    """What to print for one name."""
    return short_forms([name]).get(name, name)


def names_in(*fleets: Fleet) -> list[str]:
    """Every name that a player chose for these fleets."""
    names = []
    for fleet in fleets:
        names += [fleet.name, fleet.player]
        names += [name for ship in fleet.classes for name in (ship.name, ship.design.squadron)]
    return names
