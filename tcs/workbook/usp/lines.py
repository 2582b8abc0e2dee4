"""The lines of text about one ship, and which parts of them have been used."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tcs.support.figures import clipped

_USED = "\0"  # stands in for each character that has been used, so that nothing can match across it


@dataclass(eq=False)
class Line:
    number: int
    text: str  # what is still unused
    is_quoted: bool = False  # in a reply

    def use(self, start: int = 0, end: int | None = None) -> None:
        end = len(self.text) if end is None else end
        self.text = self.text[:start] + _USED * (end - start) + self.text[end:]

    @property
    def unused(self) -> str:
        """The words and figures that are left, or nothing."""
        pieces = (piece.strip(" .,;:=()*|") for piece in self.text.split(_USED))
        return " ... ".join(piece for piece in pieces if re.search(r"[^\W_]", piece))


def matches(pattern: str, lines: Iterable[Line]) -> Iterator[tuple[Line, re.Match[str]]]:
    """Each match of the pattern in what is left of the lines, ignoring case."""
    return ((line, found) for line in lines for found in re.finditer(pattern, line.text, re.IGNORECASE))


def take(pattern: str, lines: Iterable[Line]) -> tuple[Line, re.Match[str]] | None:
    """The first match, which is then used up."""
    for line, found in matches(pattern, lines):
        line.use(*found.span())
        return line, found
    return None


def unused_parts(lines: Iterable[Line]) -> tuple[str, ...]:
    """What is left of each line, with its number."""
    return tuple(f'line {line.number}, "{clipped(line.unused, 200)}"' for line in lines if line.unused)


@dataclass
class Block:
    """One ship's lines."""

    heading: list[Line]  # above its USP
    body: list[Line]  # the USP's line, and those below it

    @property
    def lines(self) -> list[Line]:
        """The ship's lines, in the order in which they are searched."""
        return [*self.body, *self.heading]
