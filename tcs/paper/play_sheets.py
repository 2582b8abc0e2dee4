"""Filling the pages of the records, the score sheet and the designs.

Everything on them has a known height, so they are cut into pages here, and can be counted without being laid out.
"""

from collections.abc import Callable, Iterable, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from tcs.fleet.fleet import Fleet
from tcs.paper.drawing import MM_PER_POINT, Mark, ems
from tcs.paper.style import Style
from tcs.support.origin import column_letters

PAGE_MARGIN = 12.0
# In mm, as templates/records.html has them. The room lost is the page's margins, its masthead and a little to spare.
_ROOM_LOST, TITLE_HEIGHT, LINE_PITCH = 27.0 + 12.0 + 0.6, 5.2, 2.7
WORDS_SIZE = 6.5 * MM_PER_POINT
REGULAR_WIDTH = 0.97  # of the bold face's, which are the widths that are known

Phrase = tuple[str, str]  # words in bold, and the words that follow them
WordLine = list[Phrase]


class Part(NamedTuple):
    """Something on a page: a title line, some lines of words and a picture, any of which may be missing."""

    letter: str = ""
    title: str = ""
    aside: str = ""  # beside the title
    lines: Sequence[WordLine] = ()
    marks: Sequence[Mark] = ()
    picture_height: float = 0

    @property
    def height(self) -> float:
        return TITLE_HEIGHT * bool(self.title) + LINE_PITCH * len(self.lines) + self.picture_height


def page_width(style: Style) -> float:
    return style.width - 2 * PAGE_MARGIN - 0.4


def in_lines(phrases: Iterable[tuple[str, Sequence[str]]], width: float) -> list[WordLine]:
    """Names in bold, each with its items, cut into lines. An item is never cut, nor parted from its name."""
    lines: list[WordLine] = [[]]
    room = width
    for name, items in phrases:
        for place, item in enumerate(items):
            lead = name if place == 0 else ""
            needed = (ems(f"  {lead} ") * bool(lead) + REGULAR_WIDTH * ems(f"{item} ")) * WORDS_SIZE
            if needed > room and lines[-1]:
                lines.append([])
                room = width
            if place == 0 or not lines[-1]:
                lines[-1].append((lead, item))
            else:
                lines[-1][-1] = (lines[-1][-1][0], f"{lines[-1][-1][1]} {item}")
            room -= needed
    return lines if lines[0] else []


def prose(phrases: Iterable[Phrase], width: float) -> list[WordLine]:
    return in_lines(((name, words.split()) for name, words in phrases), width)


class PageFiller:
    """Pages that each begin with the same parts."""

    def __init__(self, style: Style, top: Sequence[Part] = ()) -> None:
        self.pages: list[list[Part]] = []
        self._top, self._height, self._room = top, style.height - _ROOM_LOST, 0.0

    def _turn_the_page(self) -> None:
        self.pages.append([*self._top])
        self._room = self._height - sum(part.height for part in self._top)

    def add(self, part: Part) -> None:
        if part.height > self._room:
            self._turn_the_page()
        self.pages[-1].append(part)
        self._room -= part.height

    def add_rows(self, rows: int, pitch: float, part_for: Callable[[range], Part], least: int = 2) -> None:
        """Add a part that has rows, in pieces of at `least` so many. `part_for` gives the piece with some of them."""
        done, heading = 0, part_for(range(0)).height
        while done < rows:
            if heading + min(rows - done, least) * pitch > self._room:
                self._turn_the_page()
            some = range(done, min(rows, done + max(1, int((self._room - heading) / pitch))))
            self.pages[-1].append(part := part_for(some))
            self._room, done = self._room - part.height, some.stop


def class_letters(fleet: Fleet) -> dict[str, str]:
    """A letter for each class, which its counters and sheets share. It is from the class's name where that can be."""
    letters: dict[str, str] = {}
    usable = [letter for letter in ascii_uppercase if letter not in "IO"]  # which pass for digits
    for place, ship in enumerate(fleet.ships, 1):
        initials = [word[0] for word in ship.name.upper().split()]
        free = (each for each in (*initials, *ship.name.upper(), *usable) if each in usable)
        letters[ship.name] = next((each for each in free if each not in letters.values()), column_letters(place + 26))
    return letters
