"""Counters for other scales. A full circle marks a squadron, a half circle a task force, an empty one a ship."""

from collections.abc import Callable, Iterator

from tcs.printing.faces import Face
from tcs.printing.ship_faces import Piece, back_of, decoy
from tcs.scales.ratings import mayday, squadrons
from tcs.ships.fleet import Fleet
from tcs.support.problems import Remedy, refuse

# Each scale's mark, and what its three figures are.
SCALES = {
    "squadron": ("full", "Attack-Bombardment-Defense of a squadron"),
    "task-force": ("half", "Attack-Bombardment-Defense of a task force"),
    "tradewar": ("half", "Attack-Carrying capacity-Defense of a Tradewar task force; J is its jump"),
    "mayday": ("empty", "Attack-Penetration-Defense of one ship in Mayday"),
}


def units(fleet: Fleet, scale: str) -> Iterator[tuple[str, str, list[str]]]:
    """A name, the words for the top corner, and the figures of each counter that has the name."""
    if scale == "mayday":
        yield from ((ship.name, "", [str(mayday(ship))] * ship.count) for ship in fleet.ships)
        return
    for squadron in squadrons(fleet):
        if scale == "tradewar":
            yield squadron.name, f"J{squadron.jump}", [str(squadron.tradewar)]
        elif scale == "task-force" and squadron.has_one_capital_ship:
            yield squadron.name, "", [str(unit) for unit in squadron.lone_ships.values()]
        elif scale == "task-force" and squadron.task_forces:
            yield squadron.name, "", ["-".join(map(str, force)) for force in squadron.task_forces]
        elif scale == "squadron" and squadron.rating:
            yield squadron.name, "", [str(squadron.rating)]


def scale_pieces(
    fleet: Fleet, scale: str, short: Callable[[str, str, int], str], back: str, decoys: int
) -> Iterator[Piece]:
    """The counters for one scale. `short` gives what to call a name, from it, its longest title and its place."""
    if not (found := list(units(fleet, scale))):
        why = "No squadron has a spinal mount" + (" and an attack rating" if scale == "task-force" else "")
        raise refuse(f"{why}, so there is no {scale} counter to print.", "", remedy=Remedy.SEE_THE_RATINGS)
    mark, numbered = SCALES[scale][0], scale in ("mayday", "task-force")
    hidden = Face("", mark)
    for place, (name, corner, figures) in enumerate(found, 1):
        last = f" {len(figures)}" if numbered else ""
        name = short(name, name + last, place)
        for number, band in enumerate(figures, 1):
            front = Face(name + (f" {number}" if numbered else ""), mark, corner, band=band)
            yield Piece(front, back_of(front, hidden, back, "CRIPPLED"), name + last)
    yield from (decoy(place, decoys, hidden, back) for place in range(1, decoys + 1))
