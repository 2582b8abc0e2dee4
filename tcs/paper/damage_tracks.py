"""The boxes that a player crosses off for each hull, in the columns of the Damage sheet."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from math import ceil
from typing import NamedTuple

from tcs.damage.ability import is_silenced
from tcs.damage.combat_tables import falls_on_spinal
from tcs.damage.hull_damage import RATED, STATUSES, Damage, model_of, rating_now, rating_text, state_of
from tcs.fleet.design import System, attribute
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.verdict import Verdict
from tcs.fleet.weapon_tables import Weapon
from tcs.paper.drawing import BLACK, SMALLEST_TEXT, Mark, Strokes, Text, ems, size_to_fit, type_size, wrap
from tcs.support.figures import Amount, number
from tcs.workbook.damage_columns import Column, header, loss_columns
from tcs.workbook.damage_sheet import BOX_FOR_YES, FIRE_CONTROL_OUT, SILENCED, STATUS_LETTERS

_TYPE_SIZE = 8.75 * 25.4 / 96  # 6.5 pt, and exact in CSS pixels
GAP = 0.6 * _TYPE_SIZE  # between two tracks: one monospaced character
BOX = 3 * GAP  # the height of a box, and the width of one for two characters
HULL_GAP = 1.8
_LINES_IN_A_BLOCK, _MOST_LINES = 16, 8
_THIN, _THICK, _RULE = 0.12, 0.3, "#777777"
NAME_WIDTH, HEADER_HEIGHT = 14.0, 27.0
MOST_BOXES, _MOST_SINGLE_BOXES = 60, 19
_WRITTEN_ACROSS, _MOST_CHARACTERS = 2, 5
STATE, DRIVES, SYSTEMS, LOSSES, WEAPONS, IN_PLAY = (
    "Hull",
    "Drives",
    "Armor and systems",
    "Losses",
    "Batteries",
    "For play",
)


class Track(NamedTuple):
    heading: str
    boxes: Sequence[str]  # none: a space to write a number in
    crossed: Sequence[int] = ()
    written: str = ""
    shaded: Sequence[int] = ()
    group: str = ""

    @property
    def characters(self) -> int:
        """How many its boxes have room for."""
        return max([2, *map(len, self.boxes)])


def _rating(heading: str, rated: str, top: Amount, now: Amount) -> Track:
    """Crossed off from the top, so the first number left is the rating now. A drive can lose its 0 too."""
    values = [top - step for step in range(ceil(top))] + ([0] if rated in (System.JUMP, System.MANEUVER) else [])
    boxes = [rating_text(rated, value) for value in values]
    if len(boxes) > MOST_BOXES or len(boxes[0]) > _MOST_CHARACTERS:
        return Track(f"{heading} ({boxes[0]})", (), written=rating_text(rated, now) if now != top else "")
    return Track(heading, boxes, [place for place, value in enumerate(values) if value > now])


def _tally(heading: str, most: int, count: int) -> Track:
    """Crossed off from 1, so the last number crossed is the count. A long one has units and then tens."""
    if most > 100 or heading == "Crew lost":
        return Track(f"{heading}, of {most:,}", (), written=number(count) if count else "")
    if most <= _MOST_SINGLE_BOXES:
        return Track(heading, [str(n) for n in range(1, most + 1)], range(count))
    tens, units = divmod(count, 10)
    boxes = [str(n) for n in (*range(1, 10), *range(10, most + 1, 10))]
    return Track(heading if most == 100 else f"{heading}, of {most}", boxes, [*range(units), *range(9, 9 + tens)])


def _column_tracks(ship: Ship, column: Column, damage: Damage) -> Iterator[Track]:
    label = column.label
    if label == "Status":
        yield Track(label, STATUS_LETTERS, [STATUSES.index(damage.status)] if damage.status else ())
    elif label in RATED:
        yield _rating(header(label), label, column.most, rating_now(ship, damage, label))
    elif label == "Spares":
        for place, component in enumerate(ship.spares):
            yield _rating(
                f"Spare {component.system.lower()}",
                component.system,
                component.rating,
                damage.spares.get(place, component.rating),
            )
    elif label == "Fuel lost %":
        yield _tally(label, 100, int(damage.fuel_lost_percent))
    elif label.endswith(" batteries lost"):
        yield _tally(label, int(column.most), damage.batteries_lost.get(Weapon(label.split()[0]), 0))
    elif column.choices:
        yield Track(label, [BOX_FOR_YES[label]], range(getattr(damage, attribute(label))))
    else:
        yield _tally(label, int(column.most), getattr(damage, attribute(label)))


def _group_of(label: str) -> str:
    if label == "Status":
        return STATE
    if label in (System.JUMP, System.MANEUVER, System.POWER):
        return DRIVES
    if label.endswith(" batteries lost"):
        return WEAPONS
    return SYSTEMS if label in RATED or label == "Spares" else LOSSES


def _tracks_for_play(ship: Ship, scenario: Scenario, damage: Damage) -> Iterator[Track]:
    """What costs nothing, but changes what a hull can do."""
    model = model_of(ship, scenario, damage)
    state = state_of(model, damage)
    if ship.agility:
        yield _rating("Agility", "Agility", ship.agility, model.readiness(state).agility)
    if any(group.housing != "spinal" for group in ship.batteries):
        worn = ", ".join(f"{weapon[:2]} {factor}" for weapon, factor in damage.factors.items())
        yield Track("Worn battery's factor", (), written=worn)
    if ship.batteries:
        stopped = (state.fire_control_out, is_silenced(model.build, state))
        boxes = (BOX_FOR_YES[FIRE_CONTROL_OUT], BOX_FOR_YES[SILENCED])
        yield Track("Fire control out; silenced", boxes, [place for place in (0, 1) if stopped[place]])
    if ship.design.spinal_mount and scenario.combat.spinal_hit_schedule:
        hits = range(1, 32)
        marked = [n - 1 for n in hits if falls_on_spinal(n)]
        yield Track("Weapon hits", list(map(str, hits)), range(min(len(hits), damage.weapon_hits)), shaded=marked)


def tracks(ship: Ship, verdict: Verdict, damage: Damage) -> list[Track]:
    """One hull's tracks: the Damage sheet's columns, and then those for play."""
    found = [
        track._replace(group=_group_of(column.label))
        for column in loss_columns(ship)
        for track in _column_tracks(ship, column, damage)
    ]
    return found + [track._replace(group=IN_PLAY) for track in _tracks_for_play(ship, verdict.scenario, damage)]


def missile_track(ship: Ship, verdict: Verdict, turns_used: int) -> Track | None:
    """The one track of a class's missiles, if they can run out."""
    if not (turns := verdict.missile_turns(ship)):
        return None
    boxes = min(turns, verdict.scenario.turn_limit or MOST_BOXES, MOST_BOXES)
    heading = f"Missile turns used, of {turns:,}"
    return Track(heading, [str(n) for n in range(1, boxes + 1)], range(min(boxes, turns_used)))


class PlacedTrack(NamedTuple):
    track: int  # its place among the hull's tracks
    left: float
    across: int  # boxes
    box: float  # the width of each

    @property
    def right(self) -> float:
        return self.left + self.across * self.box


class Band(NamedTuple):
    """Some of the tracks, side by side. A class with very many needs more than one band."""

    lines: int
    places: list[PlacedTrack]

    @property
    def pitch(self) -> float:
        """From one hull's row to the next."""
        return self.lines * BOX + HULL_GAP


def arrange(found: Sequence[Track], width: float) -> list[Band]:
    """The fewest lines of boxes at which everything fits the page's width."""
    for lines in range(2, _MOST_LINES + 1):
        bands, x = [Band(lines, [])], NAME_WIDTH
        for index, track in enumerate(found):
            across = ceil(len(track.boxes) / lines) or _WRITTEN_ACROSS
            box = (track.characters + 1) * GAP
            if x + across * box > width:
                bands.append(Band(lines, []))
                x = NAME_WIDTH
            bands[-1].places.append(PlacedTrack(index, x, across, box))
            x += across * box + GAP
        if len(bands) == 1:
            break
    return bands


def headings(found: Sequence[Track], band: Band) -> Iterator[Mark]:
    """The name of each group of tracks over a rule, and under it the name of each track."""
    size, top, base = type_size(2.3), 3.2, HEADER_HEIGHT - 1
    for group, places in groupby(band.places, lambda placed: found[placed.track].group):
        first, *others = places
        left, right = first.left, (others or [first])[-1].right
        yield Strokes((((left, top), (right, top)),), 0.5)
        if ems(group) * size <= right - left + GAP:
            yield Text(left, top - 0.9, size, group, anchor="start")
    for placed in band.places:
        heading, middle = found[placed.track].heading, (placed.left + placed.right) / 2
        lines = wrap(heading, (base - top - 0.6) / size) or [heading]
        if ems(heading) * size <= placed.right - placed.left:
            yield Text(placed.left, base, size, heading, anchor="start", face="regular")
            continue
        x = middle + size * (0.35 - (len(lines) - 1) / 2)
        yield Text(x, base, size, "\n".join(lines), anchor="start", face="regular", upward=True, pitch=size)


def hulls_in_a_block(band: Band) -> int:
    """How many hulls are drawn at a time, which is much quicker than one by one. A page breaks only between blocks."""
    return max(1, _LINES_IN_A_BLOCK // band.lines)


def _lines_across(places: Sequence[PlacedTrack], heights: Iterable[float], pen: float, colour: str) -> Strokes:
    """Level lines that are drawn only within these tracks, as dashes."""
    if not places:
        return Strokes((), pen)
    edges = [edge for placed in places for edge in (placed.left, placed.right)]
    dashes = (*(after - before for before, after in pairwise(edges)), 1.0)
    return Strokes(tuple(((edges[0], y), (edges[-1], y)) for y in heights), pen, colour, dashes)


def _lattice(found: Sequence[Track], band: Band, rows: int) -> Iterator[Mark]:
    """The empty boxes of so many hulls. Each track has a frame, and what is left over in one is grey."""
    tops, height = [row * band.pitch + HULL_GAP / 2 for row in range(rows)], band.lines * BOX
    boxed = [placed for placed in band.places if found[placed.track].boxes]

    def upright(xs: Iterable[float], pen: float, colour: str) -> Strokes:
        return Strokes(tuple(((x, tops[0]), (x, tops[-1] + height)) for x in xs), pen, colour, (height, HULL_GAP))

    yield _lines_across(boxed, (top + line * BOX for top in tops for line in range(1, band.lines)), _THIN, _RULE)
    yield upright((placed.left + n * placed.box for placed in boxed for n in range(1, placed.across)), _THIN, _RULE)
    by_boxes: dict[tuple[int, float], list[float]] = {}  # the middle of each column, by its boxes and their width
    for placed in boxed:
        for column in range(placed.across):
            boxes = len(found[placed.track].boxes[column :: placed.across])
            by_boxes.setdefault((boxes, placed.box), []).append(placed.left + (column + 0.5) * placed.box)
    for (boxes, width), xs in by_boxes.items():
        if unused := (band.lines - boxes) * BOX:
            lines = tuple(((x, tops[0] + boxes * BOX), (x, tops[-1] + height)) for x in xs)
            yield Strokes(lines, width, "#E6E6E6", (unused, band.pitch - unused))
    yield _lines_across(band.places, (y for top in tops for y in (top, top + height)), _THICK, BLACK)
    yield upright((edge for placed in band.places for edge in (placed.left, placed.right)), _THICK, BLACK)


def block(hulls: Sequence[tuple[int, Sequence[Track]]], band: Band, name: str) -> Iterator[Mark]:
    """The rows of these hulls, with one run of text for each line of boxes."""
    half = BOX / 2
    cells = [
        (placed, row * band.pitch + HULL_GAP / 2, found[placed.track])
        for row, (_, found) in enumerate(hulls)
        for placed in band.places
    ]

    def middle_line(placed: PlacedTrack, top: float, box: int) -> tuple[float, float, float]:
        """A box's left, its right and the height of its middle."""
        left = placed.left + box % placed.across * placed.box
        return left, left + placed.box, top + (box // placed.across + 0.5) * BOX

    shaded = [middle_line(placed, top, box) for placed, top, track in cells for box in track.shaded]
    crossed = [middle_line(placed, top, box) for placed, top, track in cells for box in track.crossed]
    yield Strokes(tuple(((left, y), (right, y)) for left, right, y in shaded), BOX, "#B0B0B0")
    yield from _lattice(hulls[0][1], band, len(hulls))
    crosses = (((left, y - rise), (right, y + rise)) for left, right, y in crossed for rise in (half, -half))
    yield Strokes(tuple(crosses), _THICK)
    for placed, top, track in cells:
        if track.written:
            size = size_to_fit(track.written, placed.across * BOX - 1, 3)
            yield Text(placed.left + placed.across * half, top + half + 1, size, track.written)
    is_named = ems(widest := f"{name} {hulls[-1][0]}") * SMALLEST_TEXT * 1.1 < NAME_WIDTH - 1
    titles = "\n".join(f"{name} {hull}" if is_named else str(hull) for hull, _ in hulls)
    size = size_to_fit(widest if is_named else "0", NAME_WIDTH - 1, 3.2)
    yield Text(0, HULL_GAP / 2 + 3.2, size, titles, anchor="start", pitch=band.pitch)
    # A quarter of a character splits the difference between centring one digit and centring two.
    numbers = "\n".join(_numbers(hulls[0][1], band, line) for line in range(band.lines)).rstrip()
    for row in range(len(hulls)):
        baseline = row * band.pitch + HULL_GAP / 2 + half + _TYPE_SIZE * 0.35
        yield Text(NAME_WIDTH + GAP / 4, baseline, _TYPE_SIZE, numbers, "#333333", "start", "mono", pitch=BOX)


def _numbers(found: Sequence[Track], band: Band, line: int) -> str:
    text = ""
    for placed in band.places:
        track = found[placed.track]
        boxes = track.boxes[line * placed.across : (line + 1) * placed.across]
        run = "".join(f"{box:>{track.characters}} " for box in boxes)
        text += run.ljust((track.characters + 1) * placed.across + 1)
    return text.rstrip()
