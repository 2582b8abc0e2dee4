"""Each class's USP block and sums, part by part, laid out for the paper that is printed once."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest

from tcs.fleet.ship import Ship
from tcs.fleet.usp import usp_block
from tcs.fleet.verdict import Verdict
from tcs.fleet.verdict_report import facts, part_rows, total_rows
from tcs.paper.drawing import BLACK, Mark, Strokes, Text, wrap
from tcs.paper.play_sheets import WORDS_SIZE, PageFiller, Part, class_letters, page_width, prose
from tcs.paper.style import Style, names_in, short_forms
from tcs.support.figures import counted, tons

_PITCH, _GAP_BELOW, _LINES_KEPT_TOGETHER = 2.55, 1.5, 50
_HEADINGS = ("Part", "Tons", "MCr", "EP", "From")
# Where each column is anchored, in mm, and at which of its ends.
_COLUMNS = ((0, "start"), (62, "end"), (80, "end"), (92, "end"), (96, "start"))
_PART_WIDTH = 46


def _lines(rows: Sequence[Sequence[str]], width: float) -> Iterator[tuple[str, ...]]:
    """The rows as lines of cells, with long words carried over to further lines."""
    for part, *figures, working in rows:
        parts, workings = wrap(part, _PART_WIDTH / WORDS_SIZE), wrap(working, (width - _COLUMNS[-1][0]) / WORDS_SIZE)
        yield from zip_longest(parts or [""], *([figure] for figure in figures), workings or (), fillvalue="")


def _table(lines: Sequence[Sequence[str]], first_total: int, top: float, width: float, rows: range) -> Iterator[Mark]:
    for column, (x, anchor) in enumerate(_COLUMNS):
        cells = "\n".join([_HEADINGS[column], *(lines[row][column] for row in rows)])
        colour = "#444444" if _HEADINGS[column] == "From" else BLACK
        yield Text(x, top + 2, WORDS_SIZE, cells, colour, anchor, "regular", pitch=_PITCH)
    ruled = [top + (row - rows.start + 1) * _PITCH - 0.12 for row in (rows.start, first_total) if row in rows]
    yield Strokes(tuple(((0, y), (width, y)) for y in ruled), 0.15)


def _part(
    heading: Part, block: Sequence[str], lines: Sequence[Sequence[str]], first_total: int, width: float, rows: range
) -> Part:
    top = 0.6 + len(block) * _PITCH
    marks = [Text(0, 2.3, WORDS_SIZE, "\n".join(block), anchor="start", face="mono", pitch=_PITCH)]
    height = top + (len(rows) + 1) * _PITCH + _GAP_BELOW
    return heading._replace(marks=[*marks, *_table(lines, first_total, top, width, rows)], picture_height=height)


def _words(ship: Ship) -> Iterator[tuple[str, str]]:
    yield from ((f"{name}:", f"{words}.") for name, words in facts(ship))
    yield from ((f"{post.name}:", f"{post.heads:,}, from {post.working}.") for post in ship.crew.posts)


def design_pages(verdict: Verdict, style: Style) -> list[list[Part]]:
    width, letters, names = page_width(style), class_letters(verdict.fleet), short_forms(names_in(verdict.fleet))
    filler, characters = PageFiller(style), int(width / (0.6 * WORDS_SIZE))

    def shortened(text: str) -> str:
        for name in sorted(names, key=len, reverse=True):
            text = text.replace(name, names[name])
        return text

    for ship in verdict.fleet.ships:
        block = [each for line in usp_block(ship, titled=False) for each in textwrap.wrap(shortened(line), characters)]
        parts = list(_lines([[*map(shortened, row)] for row in part_rows(ship)], width))
        lines = [*parts, *_lines(total_rows(ship), width)]
        aside = f"{counted(ship.count, 'hull')} \u00b7 {tons(ship.tons)} {ship.design.hull.name}"
        heading = Part(letters[ship.name], shortened(ship.name), aside, prose(_words(ship), width))
        part_for = partial(_part, heading, block, lines, len(parts), width)
        filler.add_rows(len(lines), _PITCH, part_for, least=min(len(lines), _LINES_KEPT_TOGETHER))
    return filler.pages
