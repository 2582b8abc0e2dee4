"""Counters for task forces, fakes and missile salvos, which the enemy learns about in three steps."""

from collections.abc import Iterator

from tcs.printing.faces import WRITE_IN, Face
from tcs.printing.ship_faces import Piece

BOGEYS = "bogeys"
LEGEND = (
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


def bogey_pieces() -> Iterator[Piece]:
    """The counters of six of each kind. Nothing ties a bogey to a kind, so seeing the sheet tells the enemy nothing."""
    back = Face("", "contact")
    for letter in "ABCDEFGHJKLMNPQRSTUVWXYZ"[: _EACH * len(_KINDS)]:
        yield Piece(Face(f"Bogey {letter}", "contact", band="LEVEL 1"), back)
    for levels in _KINDS:
        for level, (art, words) in enumerate(levels, 2):
            yield from [Piece(Face(words, art, band=f"LEVEL {level}"), back)] * _EACH
