"""Things to draw, in mm from the top left, and fitting text to a box with the kit's own font."""

import io
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

MM_PER_POINT = 25.4 / 72
SMALLEST_TEXT = 5.05 * MM_PER_POINT  # 5 pt, and a hair for rounding
CAP_HEIGHT = 0.7
LINE_HEIGHT = 1.04
MONO_ADVANCE = 0.6
BLACK, WHITE = "#000000", "#FFFFFF"
_UNKNOWN_ADVANCE = 1.3  # room for whatever font the system has for a character that ours lacks


class Text(NamedTuple):
    x: float
    y: float  # of the baseline
    size: float
    text: str
    colour: str = BLACK
    anchor: str = "middle"
    face: str = "bold"  # "bold", "regular" or "mono"
    upward: bool = False


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


class Strokes(NamedTuple):
    """Polylines of one pen."""

    lines: tuple[tuple[tuple[float, float], ...], ...]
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


def outline(x: float, y: float, width: float, height: float) -> tuple[tuple[float, float], ...]:
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)


def centred_art(name: str, x: float, y: float, width: float, height: float, colour: str) -> Art:
    size = min(width, 2 * height)
    return Art(name, x + (width - size) / 2, y + (height - size / 2) / 2, size, colour)


@cache
def _advances() -> dict[int, float]:
    from fontTools.ttLib import TTFont

    font = TTFont(io.BytesIO(files("tcs.templates").joinpath("fonts", "IBMPlexSansCondensed-Bold.woff").read_bytes()))
    em, metrics = font["head"].unitsPerEm, font["hmtx"]
    return {code: metrics[glyph][0] / em for code, glyph in font.getBestCmap().items()}


@lru_cache(maxsize=4096)
def ems(text: str) -> float:
    """The width of bold text at size 1. The regular face is never wider."""
    advances = _advances()
    return sum(advances.get(ord(character), _UNKNOWN_ADVANCE) for character in text)


def size_to_fit(text: str, width: float, largest: float) -> float:
    return max(SMALLEST_TEXT, min(largest, width / max(ems(text), 0.1)))


def wrap(text: str, width_in_ems: float, *, break_words: bool = True) -> list[str] | None:
    """None if a word would have to be broken and may not be."""
    lines = [""]
    for word in text.split(" "):
        if ems(joined := f"{lines[-1]} {word}".strip()) <= width_in_ems:
            lines[-1] = joined
        elif ems(word) <= width_in_ems:
            lines.append(word)
        elif not break_words:
            return None
        else:
            lines[-1] += " " * bool(lines[-1])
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
    while largest > SMALLEST_TEXT:
        yield largest
        largest *= 0.96
    yield SMALLEST_TEXT
