"""A fleet's record as the taps that a player has made, and the hit log that they come to.

Taps are only ever added, and each has an id that the phone chose. So one that is sent twice is taken once, and an undo
is one more tap.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from tcs.damage import slots
from tcs.damage.calls import Call, Deed, LogRow, every_call
from tcs.damage.combat_tables import NO_TABLE, RADIATION, TABLE_NAMES, Harm
from tcs.damage.ending import AUTOMATIC, CONCESSION, LOSSES
from tcs.damage.hit_log import Logged
from tcs.damage.positions import POSITIONS, is_engaged
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import MOST_TURNS
from tcs.support.figures import number_ranges
from tcs.support.origin import Layout, Origin
from tcs.workbook.cell_numbers import Context
from tcs.workbook.hits_sheet import HITS, systems_for
from tcs.workbook.sheets import Value

RESULT, POSITION, TURN, ENDING, UNDO = "result", "position", "turn", "ending", "undo"
ON_RADIATION = f" {TABLE_NAMES[RADIATION]}"
# What a player may say of the game's end. Only a loser's word counts, and that the losses decide needs both players.
ENDINGS_SAID = {
    "": "As the damage shows",
    LOSSES: "The losses decide",
    AUTOMATIC: "I have lost automatically",
    CONCESSION: "I concede",
}
# The rows are numbered as they will be on the Hits sheet of the record's workbook.
_LAYOUT, _FIRST_ROW = Layout("Hits", True, 1, {"Ship": 2}, 2), 2


class Tap(NamedTuple):
    id: str
    kind: str
    what: str  # the result in words, the position, the turn that begins, a key of ENDINGS_SAID, or the id to undo
    ship: str = ""
    hulls: tuple[int, ...] = ()
    system: str = ""  # that a result falls on; blank for the level spread to choose

    @property
    def words(self) -> str:
        if self.kind == TURN:
            return f"Turn {self.what} begins"
        if self.kind == ENDING:
            return f"The ending: {ENDINGS_SAID[self.what]}"
        on = f" on {self.system.lower()}" if self.system else ""
        return f"{self.ship} {number_ranges(self.hulls)}: {self.what}{on}"


@cache
def results() -> dict[str, Call]:
    """Each result that can be tapped, by its words. Only a fib computer needs to be told the table."""
    words = [each for each in every_call() if each != Deed.IN_LINE.value]
    words += [each + ON_RADIATION for each in words if each.startswith("Computer-")]
    return {each: HITS["Result"].read(each, Context())[0] for each in words}


def tap_from(sent: Any, fleet: Fleet) -> Tap:
    """The tap that a page sent. Raises ValueError, LookupError or TypeError for one that no page would send."""
    tap = Tap(**{**sent, "hulls": tuple(sorted(set(sent.get("hulls", ()))))})
    if not all(isinstance(each, str) for each in (tap.id, tap.kind, tap.what, tap.ship, tap.system)):
        raise TypeError("A tap's parts are text")
    if tap.kind in (RESULT, POSITION):
        count = fleet.by_name[tap.ship].count
        names_hulls = bool(tap.hulls) and all(type(hull) is int and 1 <= hull <= count for hull in tap.hulls)
        systems = systems_for(results()[tap.what].kind) if tap.kind == RESULT else ()
        is_sound = names_hulls and tap.system in ("", *systems) and (tap.kind == RESULT or tap.what in POSITIONS)
    else:
        is_turn = tap.kind == TURN and tap.what.isascii() and 1 <= int(tap.what) <= MOST_TURNS
        is_other = (tap.kind == ENDING and tap.what in ENDINGS_SAID) or (tap.kind == UNDO and _is_an_id(tap.what))
        is_sound = (is_turn or is_other) and not (tap.ship or tap.hulls or tap.system) and len(tap.what) <= 40
    if not (is_sound and _is_an_id(tap.id)):
        raise ValueError("This is no tap")
    return tap


def _is_an_id(text: str) -> bool:
    return re.fullmatch(r"[0-9a-zA-Z_-]{1,40}", text) is not None


def undone_by(taps: Sequence[Tap]) -> dict[str, str]:
    """The id of each tap that has been undone, and that of its undo. An undo that is itself undone puts it back."""
    found: dict[str, str] = {}
    for tap in reversed(taps):
        if tap.kind == UNDO and tap.id not in found:
            found[tap.what] = tap.id
    return found


class TappedLog(NamedTuple):
    rows: list[Logged]
    turn: int  # that is being played
    admits: str | None  # the kind of ending that the player has admitted


def _position_rows(moves: dict[tuple[str, int], dict[int, int]], now: int) -> dict[tuple[str, range, int], list[int]]:
    """The hulls of each class that were in one position for the same turns.

    A hull stays where it was last put, so one in the line spends its missiles each turn with no more taps.
    """
    found: dict[tuple[str, range, int], list[int]] = {}
    for (name, hull), by_turn in moves.items():
        for (turn, position), next_turn in zip(by_turn.items(), [*list(by_turn)[1:], now + 1], strict=True):
            turns = range(turn, next_turn if is_engaged(position) else turn + 1)
            found.setdefault((name, turns, position), []).append(hull)
    return found


def log_of(taps: Sequence[Tap], fleet: Fleet, earlier: Sequence[Logged], admits: str | None) -> TappedLog:
    """The hit log that these taps continue. `earlier` and `admits` are what the fleet's workbook says."""
    rows: list[Logged] = []

    def origin() -> Origin:
        return Origin(_LAYOUT, _FIRST_ROW + len(rows), "Ship")

    for each in earlier:
        rows.append(each._replace(row=each.row._replace(origin=origin())))
    turn = max((turn for each in earlier for turn in each.row.turns[-1:]), default=1)
    undone, moves = undone_by(taps), dict[tuple[str, int], dict[int, int]]()
    for tap in (each for each in taps if each.id not in undone):
        if tap.kind == RESULT:
            row = LogRow((turn,), results()[tap.what], tap.system or None, 1, None, origin())
            rows.append(Logged(fleet.by_name[tap.ship], tap.hulls, row))
        elif tap.kind == POSITION:
            for hull in tap.hulls:
                moves.setdefault((tap.ship, hull), {})[turn] = POSITIONS.index(tap.what)
        elif tap.kind == TURN:
            turn = max(turn, int(tap.what))
        elif tap.kind == ENDING:
            admits = tap.what or None
    for (name, turns, position), hulls in _position_rows(moves, turn).items():
        row = LogRow(turns, Call(Harm.NOTHING), None, 1, None, origin(), position)
        rows.append(Logged(fleet.by_name[name], hulls, row))
    return TappedLog(rows, turn, admits)


def as_cells(log: Sequence[Logged]) -> Iterator[dict[str, Value]]:
    """The rows of a Hits sheet that reads as this log."""
    for ship, hulls, row in log:
        cells: dict[str, Value | None] = {
            "Turn": number_ranges(row.turns),
            "Ship": f"{ship.name} {number_ranges(hulls)}",
            "Result": None if row.call.kind == Harm.NOTHING else str(row.call),
            "System": str(row.system).lower() if row.system in slots.NAMES else None,
            "Times": None if row.times == 1 else row.times,
            "Table": None if row.call.table == NO_TABLE else TABLE_NAMES[row.call.table],
            "Crew killed": row.killed,
            "Position": None if row.position is None else POSITIONS[row.position].lower(),
        }
        yield {label: cell for label, cell in cells.items() if cell is not None}
