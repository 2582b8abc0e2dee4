"""Counters laid out on pages, with bleed, cutting marks and a ruler.

Counters stand edge to edge in strips, so that one cut serves two of them. Every strip has marks on all four
sides, outside its bleed: whichever cut comes first, each remaining line still has a mark on each piece.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise, takewhile
from math import ceil
from typing import NamedTuple

from tcs.paper import counter_faces
from tcs.paper.counter_faces import BACK_FACES, Face, Paint, Piece
from tcs.paper.drawing import SMALLEST_TEXT, Box, Line, Mark, Strokes, Text, merged, moved, outline
from tcs.paper.style import Style
from tcs.support.problems import refuse

INCH = 25.4
CARD = (63.0, 44.0)
SIZES = {"1/2": INCH / 2, "5/8": INCH * 5 / 8, "3/4": INCH * 3 / 4, "1": INCH}
SMALLEST, LARGEST = 12.0, 80.0
BACKS = ("none", "duplex", "fold")
MOST_OFFSET, MOST_DECOYS, MOST_GROUPS = 5.0, 1_000, 20

BLEED, MARK_GAP, MARK_LENGTH = 1.5, 0.5, 3.0
_DEPTHS = (2, 3, 4, 6, 20)
GUTTER = 2 * (BLEED + MARK_GAP) + MARK_LENGTH
SIDE_MARGIN, TOP_MARGIN, BOTTOM_MARGIN = 14.0, 29.0, 32.0
RULER_GAP, RULER_DEPTH = 12.0, 5.0  # from the last counter to its line, and from that to the foot of its figures


@dataclass(frozen=True)
class CounterOptions:
    size: float | None = SIZES["3/4"]  # mm; None for ship cards
    backs: str = "none"
    back_face: str = "crippled"
    offset: tuple[float, float] = (0.0, 0.0)  # mm to move duplex backs right and down
    decoys: int = 0
    groups: int = 0  # counters for each class that stand for several hulls
    has_tanks: bool = False

    @property
    def shape(self) -> tuple[float, float]:
        return CARD if self.size is None else (self.size, self.size)


def counter_options(
    size: str = "3/4",
    backs: str | None = None,
    back_face: str | None = None,
    offset: str = "0,0",
    decoys: int = 0,
    groups: int = 0,
    *,
    has_tanks: bool = False,
) -> CounterOptions:
    """The options that a user typed. Asking for a back's face or for decoys implies duplex backs."""
    back_face = back_face or ("contact" if decoys else None)
    backs = backs or ("duplex" if back_face else "none")
    if backs not in BACKS or back_face not in (None, *BACK_FACES) or not 0 <= decoys <= MOST_DECOYS:
        raise refuse(
            "These counter options are not known.", f"Use the listed backs, and at most {MOST_DECOYS:,} decoys."
        )
    if not 0 <= groups <= MOST_GROUPS:
        raise refuse(f"A class cannot have {groups:,} group counters.", f"Ask for at most {MOST_GROUPS}.")
    if decoys and (backs == "none" or back_face in ("crippled", "full")):
        raise refuse(
            "A decoy fools nobody unless the real ships are hidden too.", "Use backs that show a contact or an outline."
        )
    shift = re.fullmatch(r"\s*([-+]?\d*\.?\d+)\s*[, ]\s*([-+]?\d*\.?\d+)\s*(?:mm)?\s*", offset)
    if not shift or max(abs(float(shift[1])), abs(float(shift[2]))) > MOST_OFFSET:
        raise refuse(
            f'The offset "{offset}" cannot be used.',
            f'Give mm right and down, each within {MOST_OFFSET:g}, as in "0.5,-1".',
        )
    shifts = float(shift[1]), float(shift[2])
    return CounterOptions(_size(size), backs, back_face or "crippled", shifts, decoys, groups, has_tanks)


def _size(typed: str) -> float | None:
    text = typed.strip().casefold()
    if text == "card":
        return None
    inches = re.sub(r'\s*(in|inch|")$', "", text)
    if inches in SIZES:
        return SIZES[inches]
    if found := re.fullmatch(r'(\d*[.,]?\d+)\s*(mm|in|inch|")?', text):
        size = float(found[1].replace(",", "."))
        size *= INCH if found[2] not in (None, "mm") or (found[2] is None and size <= 3) else 1
        if SMALLEST <= size <= LARGEST:
            return size
    fix = (
        f'Use 1/2, 5/8, 3/4 or 1 (inches), {SMALLEST:g}mm to {LARGEST:g}mm, or "card". Anything smaller has '
        "no room for 5 pt text."
    )
    raise refuse(f'The counter size "{typed}" cannot be used.', fix)


class PlacedCounter(NamedTuple):
    x: float
    y: float
    face: Face
    marks: Sequence[Mark]
    upside_down: bool = False


class Page(NamedTuple):
    side: str  # "fronts", "backs" or "fold-over"
    sheet: int
    counters: list[PlacedCounter]
    marks: list[Mark]  # everything, but for the counters that are upside down
    bottom: float  # of the lowest mark


def _columns(options: CounterOptions, style: Style) -> int:
    return int((style.width - 2 * SIDE_MARGIN) // options.shape[0])


def _row_tops(options: CounterOptions, style: Style, depth: int) -> list[float]:
    """The top of each row of fronts on a sheet, in strips so many counters deep."""
    height, foot = options.shape[1], style.height - BOTTOM_MARGIN
    tops = (TOP_MARGIN + row * height + row // depth * GUTTER for row in count())
    fitting = list(takewhile(lambda top: top + height <= foot, tops))
    return fitting[1::2] if options.backs == "fold" else fitting


def _sheets(counters: int, options: CounterOptions, style: Style, depth: int) -> int:
    return ceil(counters / (_columns(options, style) * len(_row_tops(options, style, depth))))


def _depth(counters: int, options: CounterOptions, style: Style) -> int:
    """Strips are two deep, unless deeper ones save a sheet."""
    return 2 if options.backs == "fold" else min(_DEPTHS, key=partial(_sheets, counters, options, style))


def sheets_for(counters: int, options: CounterOptions, style: Style) -> int:
    return _sheets(counters, options, style, _depth(counters, options, style))


def _drawn(face: Face, piece: Piece, paint: Paint, options: CounterOptions) -> list[Mark]:
    widest, (width, height) = piece.widest_title if face.title == piece.front.title else "", options.shape
    return list(
        counter_faces.card(face, paint, width, height, widest)
        if options.size is None
        else counter_faces.counter(face, paint, width, widest)
    )


def alone(piece: Piece, paint: Paint, options: CounterOptions) -> list[list[Mark]]:
    """The front, and the back if there is one, each as it looks once cut out."""
    sides = (piece.front, piece.back)[: 1 if options.backs == "none" else 2]
    return [
        merged([Box(0, 0, *options.shape, paint.ground), *_drawn(face, piece, paint, options)], 1_000) for face in sides
    ]


def pages(pieces: Sequence[Piece], paint: Paint, options: CounterOptions, style: Style) -> Iterator[Page]:
    width, height = options.shape
    columns, depth = _columns(options, style), _depth(len(pieces), options, style)
    left, tops = (style.width - columns * width) / 2, _row_tops(options, style, depth)
    sheets, rows = sheets_for(len(pieces), options, style), ceil(len(pieces) / columns)
    # The rows are shared evenly, so that the last sheet is not left with a few counters.
    starts = [columns * (rows * sheet // sheets) for sheet in range(sheets + 1)]

    def placed(x: float, y: float, face: Face, piece: Piece, *, upside_down: bool = False) -> PlacedCounter:
        return PlacedCounter(x, y, face, _drawn(face, piece, paint, options), upside_down)

    for sheet, (start, end) in enumerate(pairwise(starts), 1):
        fronts: dict[int, list[PlacedCounter]] = {}
        backs: dict[int, list[PlacedCounter]] = {}
        for place, piece in enumerate(pieces[start:end]):
            row, column = divmod(place, columns)
            strip, x, y = row if options.backs == "fold" else row // depth, left + column * width, tops[row]
            fronts.setdefault(strip, []).append(placed(x, y, piece.front, piece))
            if options.backs == "fold":
                fronts[strip].append(placed(x, y - height, piece.back, piece, upside_down=True))
            elif options.backs == "duplex":
                dx, dy = options.offset
                backs.setdefault(strip, []).append(placed(style.width - x - width + dx, y + dy, piece.back, piece))
        yield _page("fold-over" if options.backs == "fold" else "fronts", sheet, list(fronts.values()), paint, options)
        if backs:
            yield _page("backs", sheet, list(backs.values()), paint, options)


def _page(side: str, sheet: int, strips: list[list[PlacedCounter]], paint: Paint, options: CounterOptions) -> Page:
    width, height = options.shape
    counters = [counter for strip in strips for counter in strip]
    grounds: list[Mark] = []
    if paint.ink_saving:
        grounds.append(Strokes(tuple(outline(c.x, c.y, width, height) for c in counters), 0.05, "#BBBBBB"))
    else:
        for y in dict.fromkeys(counter.y for counter in counters):
            row = [counter.x for counter in counters if counter.y == y]
            grounds.append(
                Box(min(row) - BLEED, y - BLEED, len(row) * width + 2 * BLEED, height + 2 * BLEED, paint.ground)
            )
    guides = [mark for strip in strips for mark in _cutting_marks(strip, width, height, fold=side == "fold-over")]
    grounds += (Box(c.x, c.y, width, height, paint.ground) for c in counters if not paint.ink_saving)
    upright = (moved(mark, c.x, c.y) for c in counters if not c.upside_down for mark in c.marks)
    # The ruler follows the counters, since some browsers cannot print near the foot of the paper.
    ruler_y = max(counter.y for counter in counters) + height + RULER_GAP
    is_two_deep = len({counter.y for counter in strips[0]}) <= 2
    pitch = 2 * height + GUTTER if is_two_deep else height
    marks = merged((*grounds, *upright, *guides, *_ruler(SIDE_MARGIN, ruler_y)), pitch)
    return Page(side, sheet, counters, marks, ruler_y + RULER_DEPTH)


def _cutting_marks(strip: Sequence[PlacedCounter], width: float, height: float, *, fold: bool) -> Iterator[Mark]:
    xs = sorted({round(x, 3) for counter in strip for x in (counter.x, counter.x + width)})
    ys = sorted({round(y, 3) for counter in strip for y in (counter.y, counter.y + height)})
    near, far = BLEED + MARK_GAP, BLEED + MARK_GAP + MARK_LENGTH

    def beside(y: float) -> tuple[Line, ...]:
        return ((xs[0] - far, y), (xs[0] - near, y)), ((xs[-1] + near, y), (xs[-1] + far, y))

    if fold:
        yield Strokes(beside(ys.pop(1)), 0.15, dashes=(0.5, 0.5))
    lines = [
        line for x in xs for line in (((x, ys[0] - far), (x, ys[0] - near)), ((x, ys[-1] + near), (x, ys[-1] + far)))
    ]
    yield Strokes((*lines, *(line for y in ys for line in beside(y))), 0.15)


def _ruler(x: float, y: float) -> Iterator[Mark]:
    """Three inches below the line, and 80 mm above it."""
    up = [((x + mm, y), (x + mm, y - (2.2 if mm % 10 == 0 else 1.5 if mm % 5 == 0 else 0.9))) for mm in range(81)]
    down = [((x + n * INCH / 8, y), (x + n * INCH / 8, y + (2.2 if n % 8 == 0 else 1.1))) for n in range(25)]
    yield Strokes((((x, y), (x + 80, y)), *up, *down), 0.12)
    for mm in range(0, 81, 20):
        yield Text(x + mm, y - 2.8, SMALLEST_TEXT * 1.1, f"{mm} mm" if mm == 80 else str(mm), face="regular")
    for inch in range(4):
        yield Text(
            x + inch * INCH, y + 4.2, SMALLEST_TEXT * 1.1, f"{inch} in" if inch == 3 else str(inch), face="regular"
        )
