"""Counters for other scales, and for task forces, fakes and missile salvos, which the enemy learns about in steps.

A full circle marks a squadron, a half circle a task force, and an empty one a ship.
"""

from collections.abc import Callable, Iterator

from tcs.fleet.fleet import Fleet, Livery
from tcs.fleet.verdict import Verdict
from tcs.paper import documents
from tcs.paper.counter_faces import WRITE_IN, Face, Piece, back_of, decoy
from tcs.paper.counter_sheets import CounterOptions
from tcs.paper.renderer import Document
from tcs.paper.style import Style
from tcs.side_games.ratings import mayday, squadrons
from tcs.support.problems import Remedy, refuse

BOGEYS = "bogeys"
BOGEY_LEGEND = (
    "There are three levels of disclosure. Put a lettered bogey on the map, and note in secret what it is. When the "
    "enemy learns more, stack a level 2 counter on it, and then a level 3, with its number of ships or missiles "
    "written in."
)
_EACH = 6
# Each kind's art and words at level 2, and at level 3.
_KINDS = (
    (("half", "Task force"), (WRITE_IN, "Ships")),
    (("empty", "Fake"), ("empty", "Fake")),
    (("salvo", "Salvo"), (WRITE_IN, "Missiles")),
)

# Each scale's mark, and what its three figures are.
SCALES = {
    "squadron": ("full", "Attack-Bombardment-Defense of a squadron"),
    "task-force": ("half", "Attack-Bombardment-Defense of a task force"),
    "tradewar": ("half", "Attack-Carrying capacity-Defense of a Tradewar task force; J is its jump"),
    "mayday": ("empty", "Attack-Penetration-Defense of one ship in Mayday"),
}


def bogey_pieces() -> Iterator[Piece]:
    """The counters of six of each kind. Nothing ties a bogey to a kind, so seeing the sheet tells the enemy nothing."""
    back = Face("", "contact")
    for letter in "ABCDEFGHJKLMNPQRSTUVWXYZ"[: _EACH * len(_KINDS)]:
        yield Piece(Face(f"Bogey {letter}", "contact", band="LEVEL 1"), back)
    for levels in _KINDS:
        for level, (art, words) in enumerate(levels, 2):
            yield from [Piece(Face(words, art, band=f"LEVEL {level}"), back)] * _EACH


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


def scale_sheets(scale: str, verdict: Verdict, livery: Livery, style: Style, options: CounterOptions) -> Document:
    """The counter sheets for one of the SCALES, or for BOGEYS."""
    if scale == BOGEYS:
        found, legend = list(bogey_pieces()), BOGEY_LEGEND
    else:
        documents.refuse_if_too_large(verdict, by_hull=scale in ("mayday", "task-force"))
        short = documents.CounterNames(verdict, options, has_band=True)
        found = list(scale_pieces(verdict.fleet, scale, short, options.back_face, options.decoys))
        legend = f"Figures: {SCALES[scale][1]}.{short.explanations}"
    return documents.sheets_of_counters(f"counters-{scale}", found, legend, verdict, livery, style, options)
