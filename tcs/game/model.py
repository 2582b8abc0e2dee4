"""A game as it stands. The other modules change one of these, and the store saves the difference."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from tcs.engine.record import TurnRecord
from tcs.game import recording
from tcs.rules.scenario import Scenario
from tcs.support.problems import refuse

# This must rise whenever the same dice and decisions would play a turn differently. No change to the captain does that.
ENGINE = 2
CHOSEN_BY = "the game's"

OrderWords = list[dict[str, str]]  # rows of an Orders sheet, by label
# By side and hull, the fields of its decision for one turn, as far as they are settled.
Moves = list[list[list[Any]]]


class Player(NamedTuple):
    file: str
    workbook: bytes
    label: str = ""  # what to call it, if not by its fleet's name
    is_computer: bool = False


class Table(NamedTuple):
    """The place of a game in an event."""

    event: str  # the path of its file, from the game's folder; blank unless release 1.0 kept the game there
    code: str
    round: int
    table: int
    entrants: list[int]


@dataclass
class Terms:
    """What a game's event says of it now. Each list is by side."""

    names: list[str]
    penalties: list[Fraction]
    waivers: list[str]
    orders_from: list[str]  # the event's keys of the workbooks that gave the standing orders
    overruled_by: str  # the table's result in words, if it is not this game's


@dataclass
class CalledLine:
    """Results that the players threw themselves, as they typed them."""

    side: int  # that was hit
    text: str
    choices: dict[str, str] = field(default_factory=dict)  # the system that was picked, by the result's number


@dataclass
class TurnOrders:
    """All that the players gave for one turn."""

    orders: list[OrderWords]
    were_filed: list[bool]  # or else they were the standing orders
    range: int | None = None  # if it was picked after the initiative
    calls: list[CalledLine] | None = None  # if the players threw their own dice

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "TurnOrders":
        calls = stored["calls"] and [CalledLine(**line) for line in stored["calls"]]
        return TurnOrders(stored["orders"], stored["were_filed"], stored["range"], calls)


@dataclass
class Play:
    """One turn as it was played. It never changes, but it can be taken back."""

    turn: int
    engine: int
    decisions: TurnOrders
    record: str  # these three are as `recording` writes them
    volleys: bytes
    state: bytes
    ends_the_game: bool
    decided: bytes = b""  # all that both sides decided, as `deciders` stores it; release 1.0 stored none
    is_played_out: bool = False  # by standing orders, with nobody asked
    is_taken_back: bool = False
    seed: int = 0  # which of the game's seeds its dice came from

    @cached_property
    def outline(self) -> TurnRecord:
        """Its record without the volleys, which are slow to read."""
        return recording.record_from(self.record)

    def whole(self) -> TurnRecord:
        """Its record with every volley and every die."""
        return recording.record_from(self.record, self.volleys)


class Correction(NamedTuple):
    """One change to the typed results of a turn that had ended. The lists are of places among the game's plays."""

    turn: int
    replaced: list[int]
    made: list[int]


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def commitment_to(seed: int) -> str:
    """The SHA-256 of a seed's decimal digits."""
    return hashlib.sha256(str(seed).encode("ascii")).hexdigest()


def key_for(first_seed: int) -> str:
    """What an event knows a game by."""
    return commitment_to(first_seed)[:16]


@dataclass(eq=False)
class Game:
    players: list[Player]
    scenario: Scenario
    seeds: list[int]  # an ending publishes them, so each ending that is taken back adds one
    standing: list[OrderWords]  # for each side
    hides: bool = False  # the enemy's hulls, until they come to the line and fire
    has_own_dice: bool = False
    table: Table | None = None
    filed: list[OrderWords | None] = field(default_factory=lambda: [None, None])  # for the coming turn
    open_turn: TurnOrders | None = None  # one that has begun, and waits for the range or for results
    open_moves: Moves | None = None  # those of the open turn, once a correction could have changed them
    conceded: int | None = None
    turn_began: str = field(default_factory=now)
    seconds_used: list[int] = field(default_factory=lambda: [0, 0])  # by each side, on this turn's orders
    plays: list[Play] = field(default_factory=list)  # in the order played, with those that were taken back
    corrections: list[Correction] = field(default_factory=list)
    plans: list[OrderWords] | None = None  # each captain's, once one has been needed
    # By turn, what was given for it and is not in play: the orders filed, and any typed lines with their range.
    kept: dict[str, dict[str, Any]] = field(default_factory=dict)
    terms: Terms | None = None
    was_altered: bool = False  # its file no longer matches the seal that was stored with it

    @property
    def turns(self) -> list[Play]:
        """The turns that stand."""
        return [play for play in self.plays if not play.is_taken_back]

    @property
    def turn(self) -> int:
        """How many turns have been played."""
        return len(self.turns)

    @property
    def is_over(self) -> bool:
        return self.conceded is not None or any(play.ends_the_game for play in self.turns[-1:])

    def play_of(self, turn: int) -> Play | None:
        """A turn that stands, or None for turn 0, which is the start."""
        if not 0 <= turn <= self.turn:
            raise refuse(f"Turn {turn} has not been played.", f"Give 0, for the start, up to {self.turn}.")
        return self.turns[turn - 1] if turn else None

    def coming_orders(self, side: int) -> OrderWords:
        """The orders that one side will play the coming turn by."""
        filed = self.filed[side]
        return self.standing[side] if filed is None else filed

    def keep_orders(self, turn: int, filed: Sequence[OrderWords | None]) -> None:
        """Keep the orders that were filed for a turn, until it is the coming one again."""
        kept = self.kept.setdefault(str(turn), {})
        earlier = kept.get("filed", [None, None])
        kept["filed"] = [old if new is None else new for old, new in zip(earlier, filed, strict=True)]

    def keep_lines(self, turn: int, given: TurnOrders) -> None:
        """Keep what was typed for a turn, until it is in that turn's log again or is discarded."""
        if given.calls is not None:
            lines = [*given.calls, *self.kept_lines(turn)]
            self.kept.setdefault(str(turn), {}).update(calls=list(map(asdict, lines)), range=given.range)

    def kept_lines(self, turn: int) -> list[CalledLine]:
        return [CalledLine(**line) for line in self.kept.get(str(turn), {}).get("calls", ())]

    @property
    def key(self) -> str:
        return key_for(self.seeds[0])

    @property
    def commitment(self) -> str:
        """To the seed that is in use."""
        return commitment_to(self.seeds[-1])

    def digest(self, *about: object, seed: int = 0) -> bytes:
        """Bytes that depend on one of the seeds and on these, and are the same on every computer."""
        return hashlib.sha256(json.dumps([str(self.seeds[seed]), *about], sort_keys=True).encode("ascii")).digest()

    def seed_for(self, decisions: TurnOrders) -> int:
        """Which seed the coming turn takes: the latest, unless it repeats the turn that was just taken back."""
        for play in self.plays[-1:]:
            if (play.turn, play.decisions.orders) == (self.turn + 1, decisions.orders):
                return play.seed
        return len(self.seeds) - 1
