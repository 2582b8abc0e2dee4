"""The boxes that a player crosses off for each hull, in the columns of the Damage sheet."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from tcs.combat.damage import RATED, STATUSES, Damage, rating_now, rating_text
from tcs.combat.tables import falls_on_spinal
from tcs.figures import Amount, number
from tcs.legality.verdict import Verdict
from tcs.printing.drawing import BLACK, SMALLEST_TEXT, WHITE, Box, Mark, Strokes, Text, ems, size_to_fit
from tcs.ships.design import System, attribute
from tcs.ships.ship import Ship
from tcs.ships.weapon_tables import Weapon
from tcs.workbook.damage.columns import Column, columns, header

_TYPE_SIZE = 6.75 * 25.4 / 96  # just over 5 pt, and exact in CSS pixels
BOX = 3 * 0.6 * _TYPE_SIZE  # three monospaced characters
_LINES_IN_A_BLOCK = 12
_PEN, _RULE = 0.12, "#777777"
NAME_WIDTH, HEADER_HEIGHT = 15.0, 22.0
MOST_BOXES = 60


class Track(NamedTuple):
    heading: str
    boxes: Sequence[str]  # none: a space to write a number in
    crossed: Sequence[int] = ()
    written: str = ""
    shaded: Sequence[int] = ()


def _rating(heading: str, rated: str, top: Amount, now: Amount) -> Track:
    """Crossed off from the top, so the first number left is the rating now. A drive can lose its 0 too."""
    values = [top - step for step in range(ceil(top))] + ([0] if rated in (System.JUMP, System.MANEUVER) else [])
    if len(values) > MOST_BOXES:
        return Track(f"{heading} ({number(top)})", (), written=number(now) if now != top else "")
    boxes = [rating_text(rated, int(value)) for value in values]
    heading += f", + {number(top % 1)}" if top % 1 else ""
    return Track(heading, boxes, [place for place, value in enumerate(values) if value > now])


def _tally(heading: str, most: int, count: int) -> Track:
    """Crossed off from 1, so the last number crossed is the count."""
    if most > MOST_BOXES or heading == "Crew lost":
        return Track(f"{heading}, of {most:,}", (), written=number(count) if count else "")
    return Track(heading, [str(n) for n in range(1, most + 1)], range(count))


def _column_tracks(ship: Ship, column: Column, damage: Damage) -> Iterator[Track]:
    label = column.label
    if label == "Status":
        yield Track(label, "AVL", [STATUSES.index(damage.status)] if damage.status else ())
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
        tens, units = divmod(int(damage.fuel_lost_percent), 10)
        yield Track(
            label,
            [str(n) for n in (*range(1, 10), *range(10, 100, 10), "00")],
            [*range(units), *range(9, 9 + tens)],
        )
    elif label.endswith(" batteries lost"):
        yield _tally(label, int(column.most), damage.batteries_lost.get(Weapon(label.split()[0]), 0))
    elif column.choices:
        yield Track(label, "Y", range(getattr(damage, attribute(label))))
    else:
        yield _tally(label, int(column.most), getattr(damage, attribute(label)))


def tracks(ship: Ship, verdict: Verdict, damage: Damage) -> list[Track]:
    found = [track for column in columns(ship) for track in _column_tracks(ship, column, damage)]
    scenario = verdict.scenario
    if turns := verdict.missile_turns(ship):
        boxes = min(turns, scenario.turn_limit or MOST_BOXES, MOST_BOXES)
        used = range(min(boxes, damage.missile_turns_used))
        if turns < 100:
            found.append(Track("Missile turns left", [str(turns - n) for n in range(boxes)], used))
        else:
            found.append(Track(f"Missile turns used, of {turns:,}", [str(n + 1) for n in range(boxes)], used))
    if ship.batteries:
        most = 51 if ship.design.spinal_mount else 31 if sum(group.count for group in ship.batteries) > 5 else 11
        marked = [n - 1 for n in range(1, most + 1) if falls_on_spinal(n) and scenario.combat.spinal_hit_schedule]
        found.append(
            Track(
                "Weapon hits", [str(n) for n in range(1, most + 1)], range(min(most, damage.weapon_hits)), shaded=marked
            )
        )
    return found


class Band(NamedTuple):
    """Some of the tracks, side by side. A class with very many needs more than one band."""

    lines: int
    places: list[tuple[int, float, int]]  # each track's index, left edge and boxes across


def _across(track: Track, lines: int) -> int:
    return ceil(len(track.boxes) / lines) if track.boxes else 3


def arrange(found: Sequence[Track], width: float) -> list[Band]:
    """The fewest lines of boxes at which everything fits the page's width."""
    for lines in range(1, 9):
        bands, x = [Band(lines, [])], NAME_WIDTH
        for index, track in enumerate(found):
            across = _across(track, lines)
            if x + across * BOX > width:
                bands.append(Band(lines, []))
                x = NAME_WIDTH
            bands[-1].places.append((index, x, across))
            x += across * BOX
        if len(bands) == 1 and lines > 1:
            break
    return bands


def headings(found: Sequence[Track], band: Band) -> Iterator[Mark]:
    size, base = SMALLEST_TEXT * 1.12, HEADER_HEIGHT - 1
    yield Text(0, base, size * 1.2, "Ship", anchor="start")
    for index, x, across in band.places:
        heading = found[index].heading
        if ems(heading) * size <= across * BOX - 1:
            yield Text(x + 0.6, base, size, heading, anchor="start")
        else:
            middle = x + across * BOX / 2 + size * 0.35
            yield Text(middle, base, size_to_fit(heading, base, size), heading, anchor="start", upward=True)


def hulls_in_a_block(band: Band) -> int:
    """How many hulls are drawn at a time, which is much quicker than one by one. A page breaks only between blocks."""
    return max(1, _LINES_IN_A_BLOCK // band.lines)


def block(hulls: Sequence[tuple[int, Sequence[Track]]], band: Band, name: str) -> Iterator[Mark]:
    """The rows of these hulls, as one lattice of boxes with one run of text for each line of it."""
    height = band.lines * BOX
    top, bottom = 0.0, len(hulls) * height
    left, right = NAME_WIDTH, band.places[-1][1] + band.places[-1][2] * BOX
    cells = [
        (x, top + row * height, across, found[index])
        for row, (_, found) in enumerate(hulls)
        for index, x, across in band.places
    ]

    def centre(x: float, y: float, across: int, box: int) -> tuple[float, float]:
        return x + (box % across + 0.5) * BOX, y + (box // across + 0.5) * BOX

    shaded = [centre(x, y, across, box) for x, y, across, track in cells for box in track.shaded]
    crossed = [centre(x, y, across, box) for x, y, across, track in cells for box in track.crossed]
    half, middle = BOX / 2, (top + bottom) / 2
    yield Strokes(tuple(((x - half, y), (x + half, y)) for x, y in shaded), BOX, "#B0B0B0")
    yield Strokes((((left - _PEN / 2, middle), (right, middle)),), bottom - top, _RULE, (_PEN, BOX - _PEN))
    yield Strokes(
        (((left / 2 + right / 2, top - _PEN / 2), (left / 2 + right / 2, bottom)),),
        right - left,
        _RULE,
        (_PEN, BOX - _PEN),
    )
    yield from (
        Box(x, top, across * BOX, bottom - top, WHITE) for x, y, across, track in cells if y == top and not track.boxes
    )
    unused = (
        (
            (x + max(0, len(track.boxes) - line * across) * BOX, y + line * BOX + half),
            (x + across * BOX, y + line * BOX + half),
        )
        for x, y, across, track in cells
        for line in range(len(track.boxes) // across, band.lines)
        if track.boxes
    )
    yield Strokes(tuple(unused), BOX, "#E6E6E6")
    rules = [((0.0, y), (right, y)) for y in (top + row * height for row in range(len(hulls) + 1))]
    rules += [((x, top), (x, bottom)) for x in (*(x for _, x, _ in band.places), right)]
    rules += [((x - half, y - d), (x + half, y + d)) for x, y in crossed for d in (half, -half)]
    yield Strokes(tuple(rules), 0.3)

    for x, y, across, track in cells:
        if track.written:
            yield Text(
                x + across * half, y + height / 2 + 1, size_to_fit(track.written, across * BOX - 1, 3), track.written
            )
    named = ems(widest := f"{name} {hulls[-1][0]}") * SMALLEST_TEXT * 1.1 < NAME_WIDTH - 1
    titles = "\n".join(f"{name} {hull}" if named else str(hull) for hull, _ in hulls)
    yield Text(
        0, top + 3.2, size_to_fit(widest if named else "0", NAME_WIDTH - 1, 2.8), titles, anchor="start", pitch=height
    )
    # A quarter of a character splits the difference between centring one digit and centring two.
    numbers = "\n".join(_numbers(found, band, line) for _, found in hulls for line in range(band.lines))
    yield Text(
        left + BOX / 12, top + half + _TYPE_SIZE * 0.35, _TYPE_SIZE, numbers.rstrip(), BLACK, "start", "mono", pitch=BOX
    )


def _numbers(found: Sequence[Track], band: Band, line: int) -> str:
    runs = (
        "".join(f"{box:>2} " for box in found[index].boxes[line * across : (line + 1) * across]).ljust(3 * across)
        for index, _, across in band.places
    )
    return "".join(runs).rstrip()
