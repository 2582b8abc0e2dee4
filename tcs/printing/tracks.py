"""The boxes that a player crosses off for each hull, in the columns of the Damage sheet."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from tcs.figures import Amount, number
from tcs.legality.verdict import Verdict
from tcs.printing.drawing import BLACK, MONO_ADVANCE, SMALLEST_TEXT, Box, Mark, Strokes, Text, ems, outline, size_to_fit
from tcs.scoring.damage import RATED, STATUSES, Damage, rating_now, rating_text
from tcs.ships.design import System, attribute
from tcs.ships.ship import Ship
from tcs.ships.weapon_tables import Weapon
from tcs.workbook.damage_columns import Column, columns, header

CHARACTER = SMALLEST_TEXT * MONO_ADVANCE
BOX = 3 * CHARACTER
GAP = CHARACTER  # so that the boxes of every track keep to the pitch of one run of text
NAME_WIDTH, ROW_GAP, HEADER_HEIGHT = 15.0, 1.4, 22.0
MOST_BOXES = 60
SPINAL_HITS = range(11, 10_000, 20)
_NO_BREAK_SPACE = "\u00a0"


class Track(NamedTuple):
    heading: str
    boxes: Sequence[str]  # none: a space to write a number in
    crossed: Sequence[int] = ()
    written: str = ""
    shaded: Sequence[int] = ()


def _rating(heading: str, rated: str, top: Amount, now: Amount) -> Track:
    """Crossed off from the top, so the first number left is the rating now. A drive can lose its 0 too."""
    values = [top - step for step in range(ceil(top))] + [0] * (rated in (System.JUMP, System.MANEUVER))
    if len(values) > MOST_BOXES:
        return Track(f"{heading} ({number(top)})", (), written=number(now) * (now != top))
    boxes = [text if len(text := rating_text(rated, value)) <= 3 else f"{int(value)}+"[:3] for value in values]
    return Track(heading, boxes, [place for place, value in enumerate(values) if value > now])


def _tally(heading: str, most: int, count: int) -> Track:
    """Crossed off from 1, so the last number crossed is the count."""
    if most > MOST_BOXES or heading == "Crew lost":
        return Track(f"{heading}, of {most:,}", (), written=number(count) * bool(count))
    return Track(heading, [str(n) for n in range(1, most + 1)], range(count))


def _column_tracks(ship: Ship, column: Column, damage: Damage) -> Iterator[Track]:
    label = column.label
    if label == "Status":
        yield Track(label, "AVL", [STATUSES.index(damage.status)] if damage.status else ())
    elif label in RATED:
        yield _rating(header(label), label, column.most, rating_now(ship, damage, label))
    elif label == "Spares":
        for place, unit in enumerate(ship.spares):
            yield _rating(
                f"Spare {unit.system.lower()}", unit.system, unit.rating, damage.spares.get(place, unit.rating)
            )
    elif label == "Fuel lost %":
        tens, units = divmod(int(damage.fuel_lost_percent), 10)
        yield Track(label, [str(n) for n in (*range(1, 10), *range(10, 101, 10))], [*range(units), *range(9, 9 + tens)])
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
        shown = range(turns, max(0, turns - min(scenario.turn_limit or MOST_BOXES, MOST_BOXES)), -1)
        if turns < 1_000:
            found.append(
                Track("Missile turns left", [str(n) for n in shown], range(min(len(shown), damage.missile_turns_used)))
            )
        else:
            found.append(
                Track(
                    "Missile turns used",
                    (),
                    written=number(damage.missile_turns_used) * bool(damage.missile_turns_used),
                )
            )
    if ship.batteries:
        most = 51 if ship.design.spinal_mount else 31 if sum(group.count for group in ship.batteries) > 5 else 11
        marked = [n - 1 for n in range(1, most + 1) if n in SPINAL_HITS and scenario.combat.spinal_hit_schedule]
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
            x += across * BOX + GAP
        if len(bands) == 1 and lines > 1:
            break
    return bands


def headings(found: Sequence[Track], band: Band) -> Iterator[Mark]:
    size, base = SMALLEST_TEXT * 1.12, HEADER_HEIGHT - 1
    yield Text(0, base, size * 1.2, "Ship", anchor="start")
    for index, x, across in band.places:
        heading = found[index].heading
        if ems(heading) * size <= across * BOX:
            yield Text(x, base, size, heading, anchor="start")
        else:
            middle = x + across * BOX / 2 + size * 0.35
            yield Text(middle, base, size_to_fit(heading, base, size), heading, anchor="start", upward=True)


def hull_row(found: Sequence[Track], band: Band, name: str, hull: int) -> Iterator[Mark]:
    """Each line of boxes is two runs of monospaced text: numbers of odd length, and those of even, set off by half."""
    top, height = ROW_GAP / 2, band.lines * BOX
    title = f"{name} {hull}" if ems(f"{name} {hull}") * SMALLEST_TEXT * 1.1 < NAME_WIDTH - 1 else str(hull)
    yield Text(0, top + 2.6, size_to_fit(title, NAME_WIDTH - 1, 3), title, anchor="start")
    grid, crosses = [], list[tuple[tuple[float, float], ...]]()
    runs: dict[tuple[int, int], str] = {}
    for index, x, across in band.places:
        track = found[index]
        if not track.boxes:
            grid.append(outline(x, top, across * BOX, height))
            if track.written:
                yield Text(
                    x + across * BOX / 2,
                    top + height / 2 + 1,
                    size_to_fit(track.written, across * BOX - 1, 3),
                    track.written,
                )
            continue
        corners = [(x + place % across * BOX, top + place // across * BOX) for place in range(len(track.boxes))]
        yield from (Box(*corners[place], BOX, BOX, "#BBBBBB") for place in track.shaded)
        grid += _grid(x, top, across, len(track.boxes))
        for left, upper in (corners[place] for place in track.crossed):
            crosses += [((left, upper), (left + BOX, upper + BOX)), ((left + BOX, upper), (left, upper + BOX))]
        start = round((x - NAME_WIDTH) / CHARACTER)
        for place, box in enumerate(track.boxes):
            run = place // across, len(box) % 2
            runs[run] = runs.get(run, "").ljust(start + place % across * 3 + (len(box) == 1), _NO_BREAK_SPACE) + box
    for (line, odd), text in runs.items():
        x, baseline = NAME_WIDTH + (not odd) * CHARACTER / 2, top + (line + 0.5) * BOX + SMALLEST_TEXT * 0.35
        yield Text(x, baseline, SMALLEST_TEXT, text, "#333333", "start", "mono")
    yield Strokes(tuple(grid), 0.12, "#555555")
    if crosses:
        yield Strokes(tuple(crosses), 0.35, BLACK)


def _grid(x: float, top: float, across: int, boxes: int) -> Iterator[tuple[tuple[float, float], ...]]:
    full, rest = divmod(boxes, across)
    for line in range(full + 1 + bool(rest)):
        yield (x, top + line * BOX), (x + (across if line <= full else rest) * BOX, top + line * BOX)
    for column in range(across + 1):
        yield (x + column * BOX, top), (x + column * BOX, top + (full + (0 < rest >= column)) * BOX)
