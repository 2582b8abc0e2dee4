"""Things to draw, in mm from the top left, and fitting text to a box with the kit's own font."""

import json
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from tcs.support.files import shipped

MM_PER_POINT = 25.4 / 72
SMALLEST_TEXT = 5.05 * MM_PER_POINT  # 5 pt, and a hair for rounding
_HALF_POINT = MM_PER_POINT / 2
CAP_HEIGHT = 0.7
LINE_HEIGHT = 1.04
BLACK, WHITE = "#000000", "#FFFFFF"
_BASELINE_BELOW_MIDDLE = 0.375
_UNKNOWN_ADVANCE = 1.3  # room for whatever font the system has for a character that ours lacks


class Text(NamedTuple):
    x: float
    y: float  # of the baseline
    size: float
    text: str
    colour: str = BLACK
    anchor: str = "middle"
    face: str = "bold"  # "bold", "regular" or "mono"
    upward: bool = False  # reading from bottom to top, from its start
    spacing: float = 0  # added to each space
    pitch: float = 0  # from each line to the next, if there are several

    @property
    def room(self) -> float:
        """A width that holds it."""
        return (max(map(ems, self.text.split("\n"))) + 1) * self.size if self.anchor != "start" else 1

    @property
    def left(self) -> float:
        """The left edge of its box in CSS, which with no line height lies along the middle of the font's own height."""
        return self.x - self.room * {"start": 0, "middle": 0.5, "end": 1}[self.anchor] - self.upward * self._rise

    @property
    def top(self) -> float:
        return self.y - (0 if self.upward else self._rise)

    @property
    def _rise(self) -> float:
        return _BASELINE_BELOW_MIDDLE * self.size + self.pitch / 2


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


Line = tuple[tuple[float, float], ...]


class Strokes(NamedTuple):
    """Polylines of one pen."""

    lines: tuple[Line, ...]
    width: float
    colour: str = BLACK
    dashes: tuple[float, ...] = ()


class Art(NamedTuple):
    """A picture from art.html, which draws each in a box twice as wide as it is high."""

    name: str
    x: float
    y: float
    width: float
    colour: str


Mark = Text | Box | Strokes | Art


def outline(x: float, y: float, width: float, height: float) -> Line:
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)


def filled(box: Box) -> Strokes:
    """A box as one thick stroke, which can be merged with others like it."""
    y = box.y + box.height / 2
    return Strokes((((box.x, y), (box.x + box.width, y)),), box.height, box.colour)


def moved(mark: Mark, dx: float, dy: float) -> Mark:
    if isinstance(mark, Strokes):
        return mark._replace(lines=tuple(tuple((x + dx, y + dy) for x, y in line) for line in mark.lines))
    return mark._replace(x=mark.x + dx, y=mark.y + dy)


def merged(marks: Iterable[Mark], pitch: float) -> list[Mark]:
    """The same picture in far fewer elements, for marks that lie in the order boxes, strokes, art, text.

    Strokes of one pen become one, over any thicker. Like texts that stand `pitch` below each other become the
    lines of one.
    """
    boxes, arts, texts = list[Mark](), list[Mark](), list[Text]()
    pens: dict[Strokes, list[Line]] = {}
    awaited: dict[Text, int] = {}  # the next line that each text could take
    for mark in marks:
        if isinstance(mark, Strokes):
            pens.setdefault(mark._replace(lines=()), []).extend(mark.lines)
        elif isinstance(mark, Text):
            alike = mark._replace(text="", x=round(mark.x, 2), y=round(mark.y, 2))
            if (place := awaited.pop(alike, len(texts))) < len(texts):
                texts[place] = texts[place]._replace(text=f"{texts[place].text}\n{mark.text}", pitch=pitch)
            else:
                texts.append(mark)
            awaited[alike._replace(y=round(mark.y + pitch, 2))] = place
        else:
            (boxes if isinstance(mark, Box) else arts).append(mark)
    thickest_first = sorted(pens, key=lambda pen: -pen.width)
    return [*boxes, *(pen._replace(lines=tuple(pens[pen])) for pen in thickest_first), *arts, *texts]


def centred_art(name: str, x: float, y: float, width: float, height: float, colour: str) -> Art:
    size = min(width, 2 * height)
    return Art(name, x + (width - size) / 2, y + (height - size / 2) / 2, size, colour)


@cache
def _advances() -> dict[int, float]:
    """The width in ems of each letter of the bold face. The file lists its letters by thousandths of an em."""
    widths = json.loads(shipped("templates").joinpath("fonts", "bold-widths.json").read_bytes())
    return {ord(letter): int(width) / 1000 for width, letters in widths.items() for letter in letters}


def is_in_the_kit_font(letter: str) -> bool:
    return ord(letter) in _advances()


@lru_cache(maxsize=4096)
def ems(text: str) -> float:
    """The width of bold text at size 1. The regular face is never wider."""
    advances = _advances()
    return sum(advances.get(ord(character), _UNKNOWN_ADVANCE) for character in text)


def type_size(most: float) -> float:
    """Sizes go in half points, since every new size costs a search of the system's fonts."""
    return max(SMALLEST_TEXT, (most + 1e-6) // _HALF_POINT * _HALF_POINT)


def size_to_fit(text: str, width: float, largest: float) -> float:
    return type_size(min(largest, width / max(ems(text), 0.1)))


def wrap(text: str, width_in_ems: float, *, break_words: bool = True) -> list[str] | None:
    """The text in lines; None if a word would have to be broken and may not be."""
    lines = [""]
    for word in text.split(" "):
        if ems(joined := f"{lines[-1]} {word}".strip()) <= width_in_ems:
            lines[-1] = joined
        elif ems(word) <= width_in_ems:
            lines.append(word)
        elif not break_words:
            return None
        else:
            lines[-1] += " " if lines[-1] else ""
            for character in word:
                if ems(lines[-1] + character) > width_in_ems:
                    lines.append("")
                lines[-1] += character
    return [line.strip() for line in lines if line.strip()]


def fit(text: str, width: float, height: float, largest: float) -> tuple[float, list[str]] | None:
    """The largest size at which the whole text fits the box, and its lines. Words are broken only as a last resort."""
    for size in _sizes(largest):
        lines = wrap(text, width / size, break_words=size == SMALLEST_TEXT)
        if lines and len(lines) * size * LINE_HEIGHT <= height + 0.01:
            return size, lines
    return None


def _sizes(largest: float) -> Iterator[float]:
    size = type_size(largest)
    while size > SMALLEST_TEXT:
        yield size
        size -= _HALF_POINT
    yield SMALLEST_TEXT
