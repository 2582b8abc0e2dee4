"""The battle mat of 1982 rule 15, on as many sheets as it takes for the line and the reserve to hold a fleet."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from tcs.damage import positions
from tcs.damage.positions import BATTLE_LINE, ENEMY_REAR, RESERVE, SAFE_AREA, STRAFE_LINE
from tcs.fleet.scenario import Scenario
from tcs.paper.drawing import BLACK, SMALLEST_TEXT, WHITE, Box, Mark, Strokes, Text, ems, outline
from tcs.paper.style import Style
from tcs.support.figures import counted, listed

MARGIN, _FOOT = 8.0, 5.0
_CAPTION, _PLAY, _GAP = 5.0, 0.15, 0.8  # above a zone's counters; between two counters; between two zones
_TRACKS_HEIGHT, _MOST_TURNS, _MARKER = 19.0, 60, 8.0
_MOST_TILES = 2  # side by side, for the line or the reserve. A table has no room for more
_FAR_ZONES = (ENEMY_REAR, 3, 2, 1, SAFE_AREA)
_SMALL = SMALLEST_TEXT * 1.39


class Strip(NamedTuple):
    """Zones that stand side by side across a sheet. One with none is the tracks of the turn and the range."""

    zones: Sequence[int]
    rows: int
    height: float


class Mat(NamedTuple):
    sheets: list[list[Mark]]  # the first player's, and then the second's
    holds: int  # counters, in the line and again in the reserve
    hulls: int

    @property
    def advice(self) -> str:
        """What to do if a fleet does not fit; or nothing."""
        if self.hulls <= self.holds:
            return ""
        return f"The mat's battle line holds {self.holds:,} counters, and a fleet has {self.hulls:,} hulls."


def usual_hulls(scenario: Scenario) -> int:
    """How many hulls to allow for when no fleet is known. A large ship takes two pilots."""
    return min(max(12, scenario.pilots // 2), 100)


def _zone(zone: int, box: Box, side: int, scenario: Scenario) -> Iterator[Mark]:
    pen = 0.8 if zone == BATTLE_LINE else 0.3
    yield Strokes((outline(*box[:4]),), pen, BLACK, (2, 1) if zone == ENEMY_REAR else ())
    name = "Enemy strafers" if zone == ENEMY_REAR else positions.POSITIONS[zone]
    title = f"P{3 - side if zone == ENEMY_REAR else side}.{zone}  {name.upper()}"
    is_wide = box.width > 100
    yield Text(box.x + 1.2, box.y + 3.9, _SMALL * (1.43 if is_wide else 1.15), title, anchor="start")
    moves = f"moves to {listed(positions.moves_from(zone), 'or')}"
    moves += "; tugs start here" if zone == SAFE_AREA and scenario.design.tugs else ""
    y = box.y + (3.7 if is_wide else box.height - 1.2)
    yield Text(box.x + box.width - 1.2, y, _SMALL, moves, "#444444", "end", "regular")


def _tracks(box: Box, scenario: Scenario) -> Iterator[Mark]:
    turns = min(scenario.turn_limit or 30, _MOST_TURNS)
    across, height = ceil(turns / 2), box.height / 2
    each, ranges = min(12.0, (box.width - 34) / across), box.x + box.width - 32
    cells = [(box.x + turn % across * each, box.y + turn // across * height) for turn in range(turns)]
    frames = [outline(x, y, each, height) for x, y in cells] + [
        outline(ranges, box.y + n * height, 32, height) for n in (0, 1)
    ]
    yield Strokes(tuple(frames), 0.2)
    for turn, (x, y) in enumerate(cells, 1):
        label = "Turn 1" if turn == 1 and ems("Turn 1") * _SMALL < each - 1 else str(turn)
        yield Text(x + 0.6, y + 2.8, _SMALL, label, anchor="start", face="regular")
    for n, words in enumerate(("Long range (turn 1)", "Short range")):
        yield Text(ranges + 0.8, box.y + n * height + 2.8, _SMALL, words, anchor="start")


def _markers(box: Box, style: Style) -> Iterator[Mark]:
    """The second player's sheet has the markers where the first's has their tracks."""
    for place, word in enumerate(("TURN", "RANGE") * 2):
        marker = Box(box.x + place * (_MARKER + 4), box.y + 4, _MARKER, _MARKER, BLACK)
        yield Strokes((outline(*marker[:4]),), 0.5) if style.ink_saving else marker
        ink = BLACK if style.ink_saving else WHITE
        yield Text(marker.x + _MARKER / 2, marker.y + _MARKER / 2 + 0.8, SMALLEST_TEXT * 1.19, word, ink)
    words = "Cut this strip off, and cut out the markers for the tracks on the other player's sheet. Two are spare."
    yield Text(box.x + 52, box.y + 9, _SMALL, words, anchor="start", face="regular")
    y = box.y + box.height - 1
    yield Strokes((((box.x, y), (box.x + box.width, y)),), 0.15, BLACK, (1, 1))


def _strips(rows_wanted: int, row_height: float, room: float) -> tuple[list[list[Strip]], int]:
    """One player's sheets from the middle of the table outward, and how many rows the line then has."""

    def strip(zones: Sequence[int], rows: int) -> Strip:
        return Strip(zones, rows, _CAPTION + rows * row_height + _GAP)

    front = [Strip((), 0, _TRACKS_HEIGHT), strip([STRAFE_LINE], 1)]
    back = Strip(_FAR_ZONES, 2, _CAPTION + max(row_height, 40) + _GAP)
    beside = max(sum(each.height + _GAP for each in front), back.height + _GAP)
    most_rows = max(1, int((room - beside - _CAPTION - _GAP) / row_height))
    tiles = min(_MOST_TILES, ceil(rows_wanted / most_rows))
    rows = most_rows if tiles > 1 or 2 * rows_wanted > most_rows else rows_wanted
    line, reserve = strip([BATTLE_LINE], rows), strip([RESERVE], rows)
    sheets = [[*front, line], *[[line]] * (tiles - 1), [reserve, back], *[[reserve]] * (tiles - 1)]
    if sum(each.height + _GAP for sheet in sheets for each in sheet) <= room:
        sheets = [[each for sheet in sheets for each in sheet]]
    return sheets, rows * tiles


def _where_it_lies(sheet: Sequence[Strip]) -> str:
    if not sheet[0].zones:
        return "Lay the top edge against the other player's mat."
    if len(sheet) == 1:
        return f"Lay this beside your other sheet of the {positions.POSITIONS[sheet[0].zones[0]].lower()}."
    return "Lay this below your battle line."


def battle_mat(scenario: Scenario, style: Style, hulls: int, counter: tuple[float, float]) -> Mat:
    """The mat for fleets of up to so many hulls, on counters of this width and height."""
    width, room = style.width - 2 * MARGIN, style.height - 2 * MARGIN - _FOOT
    across = int((width - 1) / (counter[0] + _PLAY))
    strips, rows = _strips(ceil(hulls / across), counter[1] + _PLAY, room)
    clock = f" A turn lasts {counted(scenario.turn_minutes, 'minute')}." if scenario.turn_minutes else ""
    only = "" if scenario.combat.strafing else " This scenario uses only positions 4 and 5."
    mat = Mat([], rows * across, hulls)
    groups = " Use group counters for hulls that do not fit." if mat.advice else ""
    for side in (1, 2):
        for place, sheet in enumerate(strips, 1):
            marks, y = list[Mark](), MARGIN
            for zones, _, height in sheet:
                if not zones:
                    box = Box(MARGIN, y, width, height, WHITE)
                    marks += _tracks(box, scenario) if side == 1 else _markers(box, style)
                for column, zone in enumerate(zones):
                    each = (width + _GAP) / len(zones)
                    marks += _zone(zone, Box(MARGIN + column * each, y, each - _GAP, height, WHITE), side, scenario)
                y += height + _GAP
            words = f"Player {side}, sheet {place} of {len(strips)}. {_where_it_lies(sheet)}{clock}{only}{groups}"
            marks.append(Text(MARGIN, style.height - MARGIN - 2.6, _SMALL, words, anchor="start"))
            mat.sheets.append(marks)
    return mat
