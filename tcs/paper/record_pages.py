"""The records laid out: a row of tracks for each hull, under its class's words and headings."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import pairwise, product
from math import ceil
from typing import NamedTuple

from tcs.damage import fates
from tcs.damage.hull_damage import UNDAMAGED, Damage, FleetDamage, model_of, state_of
from tcs.fleet.ship import Ship
from tcs.fleet.usp import usp
from tcs.fleet.verdict import Verdict
from tcs.paper import damage_tracks
from tcs.paper.damage_tracks import MOST_BOXES, Track
from tcs.paper.drawing import BLACK, SMALLEST_TEXT, Line, Mark, Strokes, Text, ems, size_to_fit, wrap
from tcs.paper.play_sheets import REGULAR_WIDTH, PageFiller, Part, class_letters, page_width, prose
from tcs.paper.style import Style, names_in, short_forms
from tcs.support.figures import counted

_TYPE_SIZE = 8.75 * 25.4 / 96  # 6.5 pt, and exact in CSS pixels
CHARACTER = 0.6 * _TYPE_SIZE  # the width of one, in which all widths are counted
BOX_HEIGHT = 3.5
NAME_WIDTH, _HEADINGS_HEIGHT, _GAP_BELOW = 13.0, 13.5, 0.8
_HEADING_SIZE = SMALLEST_TEXT * 1.09
_LEAST_WIDTH, _MOST_LINES, _FEWER_BOXES = 3, 4, 9
_THIN, _THICK, _RULE = 0.1, 0.3, "#888888"

HOW_TO_MARK = (
    ("Lost whole:", "a hull needs no more marks once it has a Status, its plant is under 1, or its fuel lost is 100."),
    ("Status:", "A abandoned, V vaporized, L no life support, H hulk."),
    (
        "Boxes:",
        'under "now", cross off from the top, and the first number left is the rating; with none left it is 0, or '
        '"destroyed" for a drive. Elsewhere, cross off from 1, and the last crossed counts.',
    ),
    (
        "Spaces:",
        'under "now" or "factor", write each new figure after the last. Elsewhere, write each loss, and add them up.',
    ),
)


class PlacedTrack(NamedTuple):
    track: int  # its place among the hull's tracks
    start: int  # in characters
    across: int  # boxes, or 1 for a space
    each: int  # characters in each of those

    @property
    def left(self) -> float:
        return NAME_WIDTH + self.start * CHARACTER

    @property
    def right(self) -> float:
        return self.left + self.across * self.each * CHARACTER


class Band(NamedTuple):
    """Some of the tracks, side by side. A class with very many needs more than one band."""

    lines: int
    most_boxes: int
    places: list[PlacedTrack]

    @property
    def pitch(self) -> float:
        """From one hull's row to the next."""
        return self.lines * BOX_HEIGHT


def _on_end(track: Track) -> list[str]:
    """The lines of a track's heading, if it is to read upward."""
    length = (_HEADINGS_HEIGHT - 0.4) / _HEADING_SIZE / REGULAR_WIDTH
    return [line for words in (track.heading, track.note) for line in wrap(words, length) or ()]


def _shape(track: Track, lines: int) -> tuple[int, int]:
    """How many boxes across, and the characters in each."""
    least = max(_LEAST_WIDTH, ceil(len(_on_end(track)) * _HEADING_SIZE / CHARACTER))
    if not track.boxes:
        return 1, max(ceil(track.room * 2 / lines), least)  # a taller space need not be so wide
    across, each = ceil(len(track.boxes) / lines), max(map(len, track.boxes)) + 1
    return across, max(each, ceil(least / across))


def _placed(found: Sequence[Track], some: Sequence[int], lines: int, characters: int) -> list[PlacedTrack]:
    """These tracks side by side. The spaces share what room is left, up to three times what each needs."""
    shapes = {place: _shape(found[place], lines) for place in some}
    spare = characters - sum(across * each for across, each in shapes.values())
    wanted, places, start = sum(found[place].room for place in some), [], 0
    for place, (across, each) in shapes.items():
        if room := found[place].room:
            more = min(2 * room, spare * room // wanted)
            each, spare, wanted = each + more, spare - more, wanted - room
        places.append(PlacedTrack(place, start, across, each))
        start += across * each
    return places


def arrange(tracks_with: Callable[[int], Sequence[Track]], width: float) -> list[Band]:
    """The fewest lines of boxes at which everything fits the page's width. `tracks_with` takes the most boxes."""
    characters = int((width - NAME_WIDTH) / CHARACTER)
    for lines, most_boxes in product(range(2, _MOST_LINES + 1), (MOST_BOXES, _FEWER_BOXES)):
        found, runs, used = tracks_with(most_boxes), [list[int]()], 0
        for place, track in enumerate(found):
            across, each = _shape(track, lines)
            if used + across * each > characters:
                runs.append([])
                used = 0
            runs[-1].append(place)
            used += across * each
        if len(runs) == 1:
            break
    return [Band(lines, most_boxes, _placed(found, run, lines, characters)) for run in runs]


def _headings(found: Sequence[Track], band: Band) -> Iterator[Mark]:
    """Each track's heading: level where its words fit across, and otherwise on end."""
    size, base = _HEADING_SIZE, _HEADINGS_HEIGHT - 0.8
    yield Text(0, base, size, "Ship", anchor="start", face="regular")
    for placed in band.places:
        track, width = found[placed.track], placed.right - placed.left
        whole_note = track.note.replace(" ", "\u00a0") if track.room else track.note
        level = wrap(f"{track.heading} {whole_note}", (width - 0.7) / size, break_words=False)
        if level and len(level) <= 6:
            top = base - (len(level) - 1) * size
            yield Text(placed.left + 0.4, top, size, "\n".join(level), anchor="start", face="regular", pitch=size)
            continue
        lines = _on_end(track)
        x = placed.left + width / 2 + size * (0.33 - (len(lines) - 1) / 2)
        yield Text(x, base, size, "\n".join(lines), anchor="start", face="regular", upward=True, pitch=size)
    edges = (*(placed.left for placed in band.places), band.places[-1].right)
    yield Strokes(tuple(((x, 0.5), (x, _HEADINGS_HEIGHT)) for x in edges), _THIN, _RULE)


def _lattice(found: Sequence[Track], band: Band, tops: Sequence[float]) -> Iterator[Mark]:
    """The empty boxes of the rows with these tops. What is left over in a track is grey."""
    top, bottom, right = tops[0], tops[-1] + band.pitch, band.places[-1].right
    boxed = [placed for placed in band.places if len(found[placed.track].boxes) > 1]
    for placed in boxed:
        width = placed.each * CHARACTER
        for column in range(placed.across):
            used = len(found[placed.track].boxes[column :: placed.across]) * BOX_HEIGHT
            if used < band.pitch:
                x = placed.left + (column + 0.5) * width
                yield Strokes((((x, top + used), (x, bottom)),), width, "#DDDDDD", (band.pitch - used, used))
    inner_xs = (placed.left + n * placed.each * CHARACTER for placed in boxed for n in range(1, placed.across))
    yield Strokes(tuple(((x, top), (x, bottom)) for x in inner_xs), _THIN, _RULE)
    # The lines between boxes are dashes, which are drawn only within the tracks that have boxes.
    edges = [edge for placed in boxed for edge in (placed.left, placed.right)]
    dashes = (*(max(0.0, after - before) for before, after in pairwise(edges)), 1.0)
    inner_ys = (each + line * BOX_HEIGHT for each in tops for line in range(1, band.lines))
    yield Strokes(tuple(((edges[0], y), (edges[-1], y)) for y in inner_ys if boxed), _THIN, _RULE, dashes)
    frames: list[Line] = [((0, y), (right, y)) for y in (*tops, bottom)]
    frames += (((x, top), (x, bottom)) for x in (*(placed.left for placed in band.places), right))
    yield Strokes(tuple(frames), _THICK, BLACK)


def _numbers(found: Sequence[Track], band: Band, line: int) -> str:
    """One line of a hull's boxes, as one run of monospaced text."""
    text = ""
    for placed in band.places:
        boxes = found[placed.track].boxes[line * placed.across : (line + 1) * placed.across]
        text = text.ljust(placed.start) + "".join(f"{box:^{placed.each - 1}} " for box in boxes)
    return text.rstrip()


def _damage_marks(found: Sequence[Track], band: Band, top: float) -> Iterator[Mark]:
    """The crosses and figures of one hull that is printed with its damage."""
    crosses: list[Line] = []
    for placed in band.places:
        track, width = found[placed.track], placed.each * CHARACTER
        for box in track.crossed:
            left, y = placed.left + box % placed.across * width, top + box // placed.across * BOX_HEIGHT
            crosses += (((left, y), (left + width, y + BOX_HEIGHT)), ((left, y + BOX_HEIGHT), (left + width, y)))
        if track.written:
            size = size_to_fit(track.written, width - 0.8, 3)
            yield Text(placed.left + 0.4, top + 3, size, track.written, anchor="start")
    if crosses:
        yield Strokes(tuple(crosses), _THICK)


class _ClassRecord:
    def __init__(self, ship: Ship, verdict: Verdict, damage: FleetDamage, heading: Part) -> None:
        self.ship, self.verdict, self.damage, self.heading = ship, verdict, damage, heading
        self.tracks = cache(partial(damage_tracks.tracks, ship, verdict))

    def _is_lost_whole(self, damage: Damage) -> bool:
        model = model_of(self.ship, self.verdict.scenario, damage)
        return fates.write_off(model.build, state_of(model, damage)) is not None

    def _rows(self, band: Band, rows: range) -> Iterator[Mark]:
        blank, name = self.tracks(UNDAMAGED, band.most_boxes), self.heading.title
        tops = {row + 1: _HEADINGS_HEIGHT + (row - rows.start) * band.pitch for row in rows}
        damaged = {hull: damage for hull in tops if (damage := self.damage.get((self.ship.name, hull)))}
        middles = (tops[hull] + band.pitch / 2 for hull, damage in damaged.items() if self._is_lost_whole(damage))
        yield Strokes(tuple(((0, y), (band.places[-1].right, y)) for y in middles), band.pitch, "#CCCCCC")
        yield from _lattice(blank, band, list(tops.values()))
        yield from _headings(blank, band)
        for hull, damage in damaged.items():
            yield from _damage_marks(self.tracks(damage, band.most_boxes), band, tops[hull])
        is_named = ems(widest := f"{name} {self.ship.count}") * SMALLEST_TEXT * 1.2 < NAME_WIDTH - 0.6
        titles = "\n".join(f"{name if is_named else self.heading.letter} {hull}" for hull in tops)
        size = size_to_fit(widest if is_named else f"WW {self.ship.count}", NAME_WIDTH - 0.6, 3.6)
        yield Text(0, _HEADINGS_HEIGHT + band.pitch / 2 + size * 0.35, size, titles, anchor="start", pitch=band.pitch)
        numbers = "\n".join([_numbers(blank, band, line) for line in range(band.lines)] * len(rows))
        x, y = NAME_WIDTH + CHARACTER / 2, _HEADINGS_HEIGHT + BOX_HEIGHT / 2 + _TYPE_SIZE * 0.35
        yield Text(x, y, _TYPE_SIZE, numbers, "#333333", "start", "mono", pitch=BOX_HEIGHT)

    def part(self, band: Band, rows: range) -> Part:
        height = _HEADINGS_HEIGHT + len(rows) * band.pitch + _GAP_BELOW
        return self.heading._replace(marks=list(self._rows(band, rows)) if rows else (), picture_height=height)


def record_pages(verdict: Verdict, style: Style, damage: FleetDamage) -> list[list[Part]]:
    width, letters, names = page_width(style), class_letters(verdict.fleet), short_forms(names_in(verdict.fleet))
    filler = PageFiller(style, [Part(lines=prose(HOW_TO_MARK, width))])
    for ship in verdict.fleet.ships:
        words = prose(((f"{name}:", said) for name, said in damage_tracks.class_in_words(ship, verdict)), width)
        aside = f"{usp(ship)} \u00b7 {counted(ship.count, 'hull')}"
        record = _ClassRecord(
            ship, verdict, damage, Part(letters[ship.name], names.get(ship.name, ship.name), aside, words)
        )
        for band in arrange(partial(record.tracks, UNDAMAGED), width):
            filler.add_rows(ship.count, band.pitch, partial(record.part, band))
    return filler.pages
