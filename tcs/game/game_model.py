"""A game as it stands, the form in which each turn is stored, and the seals that its reports publish."""

import hashlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from tcs.battle import engine_turn
from tcs.battle.engine_record import Incident, Luck, Roll, TurnRecord, Volley
from tcs.battle.muster import Muster
from tcs.damage.hull_state import HullState
from tcs.fleet.scenario import SETTINGS, Scenario
from tcs.fleet.scenario_file import BEFORE_THE_ERRATA, BEFORE_THE_ERRATA_MARK
from tcs.support.problems import refuse

_OF_THE_BATTLE = ("is_set_up", "turn", "range", "is_over", "is_automatic", "winner")
_OF_A_HULL = ("position", "turns_here", "is_returning", "is_hit", "switched_off")

# This must rise whenever the same dice and decisions would play a turn differently. No change to the captain does that.
ENGINE = 2
CHOSEN_BY = "the game's"

OrderWords = list[dict[str, str]]  # rows of an Orders sheet, by label
# By side and hull, the fields of its decision for one turn, as far as they are settled.
Moves = list[list[list[Any]]]

_LENGTH = 16


def _text(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=vars)


def packed(value: object) -> bytes:
    return zlib.compress(_text(value).encode("ascii"), 1)


def unpacked(data: bytes) -> Any:
    """What was compressed."""
    return json.loads(zlib.decompress(data))


def stored_record(record: TurnRecord) -> tuple[str, bytes]:
    """A record without its volleys, and its volleys."""
    return _text(vars(record) | {"volleys": []}), packed(record.volleys)


def record_from(text: str, volleys: bytes | None = None) -> TurnRecord:
    """The record that was stored, with its volleys if they are given."""
    record = TurnRecord(**(stored := json.loads(text)))
    record.entries = [Incident(*entry) for entry in stored["entries"]]
    record.repairs = [(side, hull, slot, Roll(*throw)) for side, hull, slot, throw in stored["repairs"]]
    record.luck = [[Luck(**luck) for luck in side] for side in stored["luck"]]
    for volley in unpacked(volleys) if volleys else ():
        record.volleys.append(Volley(**volley | {"throws": [Roll(*throw) for throw in volley["throws"]]}))
    return record


def _attributes(holder: object, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in names}


def stored_state(muster: Muster, levels: list[list[int]]) -> bytes:
    """All that is needed to go on from the end of a turn. `levels` are how much has been seen of each hull."""
    sides = [
        {
            "hulls": [
                {
                    "hull": _attributes(hull, _OF_A_HULL),
                    "state": _attributes(hull.state, HullState.__slots__),
                }
                for hull in force.hulls
            ],
        }
        for force in muster.forces
    ]
    return packed({"battle": _attributes(muster.battle, _OF_THE_BATTLE), "sides": sides, "levels": levels})


def hull_states(state: bytes) -> list[list[dict[str, Any]]]:
    """By side, each hull's damage in a stored state."""
    return [[hull["state"] for hull in side["hulls"]] for side in unpacked(state)["sides"]]


def _set_all(holder: object, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(holder, name, value)


def restore(muster: Muster, state: bytes) -> list[list[int]]:
    """Put a new Muster in a stored state, and give the levels that were stored with it."""
    stored = unpacked(state)
    _set_all(muster.battle, stored["battle"])
    for force, side in zip(muster.forces, stored["sides"], strict=True):
        for hull, its in zip(force.hulls, side["hulls"], strict=True):
            _set_all(hull, its["hull"])
            hull.state, hull.is_stale = HullState(**its["state"]), True
        engine_turn.take_stock(muster.battle, force)
    levels: list[list[int]] = stored["levels"]
    return levels


class Player(NamedTuple):
    file: str
    workbook: bytes
    label: str = ""  # what to call it, if not by its fleet's name
    is_computer: bool = False


class EventTable(NamedTuple):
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
        return record_from(self.record)

    def whole(self) -> TurnRecord:
        """Its record with every volley and every die."""
        return record_from(self.record, self.volleys)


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
    table: EventTable | None = None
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


def opening_seal(game: Game) -> str:
    """It covers all that is fixed at the start: both workbooks, both names, the rules and whether hulls are hidden."""
    players = [(player.label, player.file, hashlib.sha256(player.workbook).hexdigest()) for player in game.players]
    # Only what differs from how games were played before each switch was added, so that no published seal changes.
    before = {key: setting.default for key, setting in SETTINGS.items()} | BEFORE_THE_ERRATA
    rules = {key: str(game.scenario.value(key)) for key in SETTINGS if game.scenario.value(key) != before[key]}
    name = game.scenario.name.removesuffix(BEFORE_THE_ERRATA_MARK)
    table = game.table and game.table[1:]
    return game.digest("opening", players, name, rules, game.hides, table).hex()[:_LENGTH]


def turn_seal(game: Game, play: Play, opening: str | None = None) -> str:
    """It covers a turn's orders, results and decisions, and the opening seal. Release 1.0's lack the last two."""
    start = [opening or opening_seal(game), hashlib.sha256(play.decided).hexdigest()] if play.engine > 1 else []
    about = ("seal", play.turn, asdict(play.decisions), play.record, *start)
    return game.digest(*about, seed=play.seed).hex()[:_LENGTH]


def latest_seal(game: Game, turn: int) -> str:
    """The seal of a turn that stands, or for turn 0 the opening seal."""
    play = game.play_of(turn)
    return turn_seal(game, play) if play else opening_seal(game)


def result_seal(game: Game) -> str:
    """It covers everything that decides the result: the other seals, each take-back, a concession and any penalty."""
    opening = opening_seal(game)
    plays = [(turn_seal(game, play, opening), play.is_taken_back) for play in game.plays]
    penalties = [str(penalty) for penalty in game.terms.penalties] if game.terms else None
    return game.digest("result", opening, plays, game.conceded, penalties, seed=-1).hex()[:_LENGTH]
