"""An event as it stands. The other modules change one of these, and the store saves the difference."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from fractions import Fraction
from typing import NamedTuple

from tcs.damage.ending import FORFEIT, LOSSES, Ending
from tcs.damage.match_result import percents_in_words
from tcs.fleet.fleet import Livery
from tcs.fleet.scenario import Scenario
from tcs.support.figures import clipped, counted, listed, number
from tcs.support.problems import Remedy, did_you_mean, refuse

_MINUTES_IN = {"week": 7 * 24 * 60, "day": 24 * 60, "hour": 60, "minute": 1}

SWISS, ELIMINATION, ROUND_ROBIN = FORMATS = ("swiss", "elimination", "round-robin")
CRITERIA = {
    "points": "points (win 2, draw 1, bye 2)",
    "margin": "mean margin in percentage lost",
    "opponents": "opponents' points",
    "head-to-head": "head to head",
}
IN_OWN_WORDS = ("deadline", "date", "place", "schedule", "contact")
SHEETS = (
    "entry-pack",
    "replies",
    "badges",
    "tables",
    "pairings",
    "slips",
    "packs",
    "results",
    "standings",
    "bracket",
    "report",
    "site",
)
BY_POST_FROM = 24 * 60  # a round of so many minutes or more is played by post
MOST = {"rounds": 99, "cut": 128, "minutes": 366 * 24 * 60, "seed": 999_999_999}
CHOSEN_BY = "the event's"
REFEREED, CORRECTED = "Refereed by tcs", "Corrected: "
Pair = tuple[Fraction, Fraction]


def minutes_of(typed: str | None) -> int | None:
    """The minutes in a length such as "240", "1.5 hours", "1 h 30" or "3 weeks", or None for a blank."""
    if not (text := (typed or "").strip().casefold()):
        return None
    spelt = re.sub(r"^(\d+)[:h](\d\d)$", r"\1 h \2", re.sub(r"\bhr", "h", text)).replace("\u00bd", ".5")
    part = r"(-?[0-9]{1,12}(?:[.,][0-9]{1,2})?|\.[0-9]{1,2}) ?([a-z]*?)s?\b(?:,? (?:and )?|$)"
    parts = re.findall(part, spelt) if len(spelt) < 60 and re.fullmatch(f"(?:{part})+", spelt) else []
    units = [next((name for name in reversed(_MINUTES_IN) if name.startswith(typed)), "") for _, typed in parts]
    if parts and all(units) and len(set(units)) == len(units):
        figures = (Fraction(figure.replace(",", ".")) for figure, _ in parts)
        if (total := sum(f * _MINUTES_IN[unit] for f, unit in zip(figures, units, strict=True))) == int(total):
            return int(total)
    raise refuse(f'The length "{clipped(text)}" cannot be read.', 'Give minutes, or as in "1.5 hours" or "3 weeks".')


def length_in_words(minutes: int) -> str:
    """A length in whole weeks or days if it is that, and otherwise in minutes."""
    unit = next(name for name in ("week", "day", "minute") if minutes % _MINUTES_IN[name] == 0)
    return counted(minutes // _MINUTES_IN[unit], unit).replace(",", "")


def now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


@dataclass(frozen=True)
class Settings:
    name: str
    code: str  # tells this event's workbooks from another's
    scenario: Scenario
    seed: int
    format: str = SWISS
    rounds: int = 0  # of Swiss; 0 is enough for the starting field
    cut: int = 0  # how many go on from Swiss to elimination
    minutes: int = 240
    order: tuple[str, ...] = tuple(CRITERIA)
    revealed: bool = False
    paper: str = "a4"
    ink_saving: bool = False
    logo: str = ""  # a data: URL
    deadline: str = ""  # for entries, in the organiser's own words, as are the next four
    date: str = ""
    place: str = ""
    schedule: str = ""
    contact: str = ""

    @property
    def length(self) -> str:
        """How long a round lasts, in words."""
        return length_in_words(self.minutes)


@dataclass(eq=False)
class Entrant:
    number: int
    name: str
    fleet: str
    file: str
    workbook: str  # a key of Event.workbooks
    fingerprint: str
    errors: int
    livery: Livery
    waiver: str = ""
    penalty: Fraction = Fraction(0)
    dropped: bool = False
    former_names: tuple[str, ...] = ()  # which the stamps on its workbooks may still have
    lot_name: str = ""  # what it was entered as. Lots are drawn by this, so that a new name changes none
    first_workbook: str = ""  # that it first played with, if one with new orders has taken its place

    def __post_init__(self) -> None:
        self.lot_name = self.lot_name or self.name.casefold()

    @property
    def plays(self) -> bool:
        return not self.dropped and (not self.errors or bool(self.waiver))

    @property
    def state(self) -> str:
        return "dropped" if self.dropped else "legal" if not self.errors else "waived" if self.waiver else "ILLEGAL"


@dataclass(frozen=True)
class Outcome:
    """One version of a game's result, with all that the standings need. Pairs are in the order of the table."""

    kind: str  # of Ending
    winner: int | None  # 0 or 1; None for a draw, or when both forfeit
    lost: Pair | None = None  # percentages, before any penalty
    penalties: Pair = (Fraction(0), Fraction(0))
    waivers: tuple[str, str] = ("", "")
    workbooks: tuple[str, str] | None = field(default=None, compare=False)
    decided_for: int | None = None  # who goes on from a drawn elimination game
    number: int = field(default=0, compare=False)
    how: str = ""  # it was reached, if by a game that tcs refereed; and then any reason for a correction
    ruling: Ending | None = field(default=None, compare=False)  # the ending, if it was the referee who stated it

    @property
    def is_from_a_game(self) -> bool:
        return self.how.startswith(REFEREED)

    @property
    def reason(self) -> str:
        return self.how.partition(CORRECTED)[2]

    @property
    def drawn(self) -> bool:
        return self.winner is None and self.kind != FORFEIT

    @property
    def ending(self) -> Ending | None:
        """How the game ended, unless its losses decided it."""
        return None if self.kind == LOSSES else Ending(self.kind, self.winner)

    @property
    def figures(self) -> list[str]:
        return [number(figure, 6) for figure in self.lost] if self.lost else ["", ""]

    @property
    def counted(self) -> Pair | None:
        return self.lost and (self.lost[0] + self.penalties[0], self.lost[1] + self.penalties[1])


class Held(NamedTuple):
    """A returned workbook that waits for its opponent's."""

    file: str
    workbook: str  # a key of Event.workbooks


@dataclass(eq=False)
class Pairing:
    slot: int  # its place in the round, and in a bracket, from 0
    table: int | None  # None for a bye
    entrants: tuple[Entrant, ...]
    outcome: Outcome | None = None
    held: dict[int, Held] = field(default_factory=dict)  # by side
    refereed: str = ""  # a key of Event.refereed, if it has been opened as a game that tcs referees
    answers: dict[str, str] = field(default_factory=dict)  # what became of each orders workbook, by its key

    @property
    def is_bye(self) -> bool:
        return self.table is None

    @property
    def is_open(self) -> bool:
        return not self.is_bye and self.outcome is None

    @property
    def title(self) -> str:
        return " against ".join(entrant.name for entrant in self.entrants)

    @property
    def goes_on(self) -> Entrant | None:
        if self.is_bye:
            return self.entrants[0]
        if self.outcome is None:
            return None
        side = self.outcome.decided_for if self.outcome.drawn else self.outcome.winner
        return None if side is None else self.entrants[side]

    @property
    def percents(self) -> list[str]:
        """Each side's percentage lost, with any penalty added."""
        return percents_in_words(self.outcome.counted) if self.outcome and self.outcome.counted else ["", ""]

    @property
    def headline(self) -> str:
        if (outcome := self.outcome) is None:
            return "Bye" if self.is_bye else ""
        if outcome.drawn:
            return "Draw" + (f"; {self.goes_on.name} goes on by the referee's decision" if self.goes_on else "")
        if outcome.winner is None:
            return "Both forfeit"
        wins = f"{self.entrants[outcome.winner].name} wins"
        return f"{wins} {outcome.ending.how}" if outcome.ending else wins

    @property
    def summary(self) -> str:
        if not (self.outcome and self.outcome.lost):
            return self.headline
        sides = zip(self.entrants, self.percents, self.outcome.penalties, strict=True)
        lost = (
            f"{entrant.name} {percent}{' with its penalty' if penalty else ''}" for entrant, percent, penalty in sides
        )
        return f"{self.headline} (lost: {', '.join(lost)}){'. ' + self.outcome.how if self.outcome.how else ''}"


@dataclass(eq=False)
class Round:
    number: int
    stage: str  # one of FORMATS
    field: list[Entrant]  # who could be paired when it was
    games: list[Pairing]
    minutes: int
    results_seen: int  # how many results had been filed when it was paired
    started: datetime | None = None  # None until it is published
    contenders: Sequence[Entrant] = ()  # for the first round of a top cut, those whom it was made from
    posted_turns: Sequence[int] = ()  # in the order that they were sent out

    @property
    def knockout_name(self) -> str | None:
        """What an elimination round is called: "final", "semi-final", "quarter-final", "last 16" and so on."""
        if self.stage != ELIMINATION:
            return None
        seats = 2 << (len(self.games) - 1).bit_length()
        return {2: "final", 4: "semi-final", 8: "quarter-final"}.get(seats, f"last {seats}")

    @property
    def title(self) -> str:
        return f"Round {self.number}, the {self.knockout_name}" if self.knockout_name else f"Round {self.number}"

    @property
    def is_by_post(self) -> bool:
        return self.minutes >= BY_POST_FROM

    @property
    def published(self) -> bool:
        return self.started is not None

    @property
    def ends(self) -> datetime | None:
        return self.started and self.started + timedelta(minutes=self.minutes)

    @property
    def length(self) -> str:
        return length_in_words(self.minutes)

    @property
    def hours(self) -> str:
        """When it is played. A round of half a day or more has its dates."""
        if not self.started:
            return self.length
        if self.minutes < 12 * 60:
            return f"{self.started:%a %H:%M} to {self.ends:%H:%M}"
        return f"{self.started:%a %d %b} to {self.ends:%a %d %b %Y, %H:%M}"

    @property
    def tables(self) -> list[Pairing]:
        return [game for game in self.games if not game.is_bye]

    @property
    def resting(self) -> list[Entrant]:
        """Those with neither a game nor a bye, which only an uneven round robin has."""
        return [entrant for entrant in self.field if not self.game_of(entrant)]

    @property
    def undecided(self) -> list[Pairing]:
        drawn = (game for game in self.games if game.outcome and game.outcome.drawn and not game.goes_on)
        return list(drawn) if self.stage == ELIMINATION else []

    def game_of(self, entrant: Entrant) -> Pairing | None:
        return next((game for game in self.games if entrant in game.entrants), None)

    def at_table(self, table: int) -> Pairing:
        for game in self.tables:
            if game.table == table:
                return game
        raise refuse(f"Round {self.number} has no table {table}.", f"Its tables are 1 to {len(self.tables)}.")


class LogLine(NamedTuple):
    at: datetime
    text: str
    result: int | None = None  # the number of the Outcome that it tells of


@dataclass
class Shelf:
    """Files that the event holds, by their keys. One is fetched only when it is wanted."""

    fetch: Callable[[str], bytes] | None = None
    stored: frozenset[str] = frozenset()
    added: dict[str, bytes] = field(default_factory=dict)

    def __contains__(self, key: str) -> bool:
        return key in self.stored or key in self.added

    def __getitem__(self, key: str) -> bytes:
        return self.added[key] if key in self.added or self.fetch is None else self.fetch(key)


class EnteredWorkbooks(Shelf):
    """A workbook's key is the hash of its content."""

    @staticmethod
    def key(data: bytes) -> str:
        return hashlib.sha256(data).hexdigest()

    def add(self, data: bytes) -> str:
        self.added[key := self.key(data)] = data
        return key


@dataclass(eq=False)
class Event:
    settings: Settings
    entrants: list[Entrant] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)  # only the last may be unpublished
    outcomes: list[Outcome] = field(default_factory=list)  # every version of every result
    log: list[LogLine] = field(default_factory=list)
    workbooks: EnteredWorkbooks = field(default_factory=EnteredWorkbooks)
    refereed: Shelf = field(default_factory=Shelf)  # each is a game's file, with those of rounds that were taken back
    last_number: int = 0  # that an entrant has had. None is given twice
    # The numbers of forfeits that rank as they did before release 3.0: with no margin, and level with a knock-out loss.
    lenient_forfeits: list[int] = field(default_factory=list)
    disputed_entries: list[str] = field(default_factory=list)  # keys of workbooks refused as a player's second
    revealed_in: list[str] = field(default_factory=list)  # the paths of files that were written with the fleet lists
    links: dict[str, str] = field(default_factory=dict)  # the secret of each entrant's link to the room, by number
    # Two entrants' numbers, and in how many rounds they should not meet; 0 is the first half.
    apart: list[list[int]] = field(default_factory=list)
    room_at: str = ""  # the address that the badges name, once a room has been opened or they have been printed

    def note(self, text: str, result: int | None = None) -> str:
        self.log.append(LogLine(now(), text, result))
        return text

    @property
    def published(self) -> list[Round]:
        return [round_ for round_ in self.rounds if round_.published]

    @property
    def draft(self) -> Round | None:
        return self.rounds[-1] if self.rounds and not self.rounds[-1].published else None

    @property
    def players(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if entrant.plays]

    @property
    def swiss_rounds(self) -> int:
        """The rounds of Swiss as set, or else enough to leave one of the starting field unbeaten."""
        starters = self.published[0].field if self.published else self.players
        return self.settings.rounds or max(1, (len(starters) - 1).bit_length())

    def stage(self, stage: str) -> list[Round]:
        return [round_ for round_ in self.published if round_.stage == stage]

    def games(self) -> Iterator[Pairing]:
        return (game for round_ in self.published for game in round_.games)

    def has_played(self, entrant: Entrant) -> bool:
        """Whether the entrant has been seated against anyone. A bye is no game."""
        return any(entrant in game.entrants and not game.is_bye for game in self.games())

    @property
    def missing(self) -> str:
        """The games that await a result, in words; empty when there are none."""
        tables = {r.number: [game.table for game in r.games if game.is_open] for r in self.published}
        return "; ".join(f"round {n}, table{'s' if len(t) > 1 else ''} {listed(t)}" for n, t in tables.items() if t)

    def lot(self, *about: object) -> bytes:
        """A sort key that looks random and is the same on every computer."""
        return hashlib.sha256("\n".join(map(str, (self.settings.seed, *about))).encode("utf-8")).digest()

    def named(self, name: str) -> Entrant | None:
        wanted = " ".join(name.split()).casefold()
        return next((entrant for entrant in self.entrants if entrant.name.casefold() == wanted), None)

    def entrant(self, name: str) -> Entrant:
        """The entrant with this name, or else the only one whose fleet has this name or mark."""
        others = [e for e in self.entrants if name.strip().casefold() in (e.fleet.casefold(), e.livery.mark.casefold())]
        if found := self.named(name) or (others[0] if len(others) == 1 else None):
            return found
        guess = did_you_mean(name, (entrant.name for entrant in self.entrants))
        raise refuse(f'No entrant is called "{name}".', guess.strip(), remedy=Remedy.LIST_THE_ENTRANTS)

    def round(self, number: int | None = None) -> Round:
        """A published round: the latest, unless one is named."""
        if not (published := self.published):
            raise refuse("No round has been published.", "Pair the first round, and publish it.")
        if number is not None and not 1 <= number <= len(published):
            raise refuse(f"Round {number} has not been published.", f"The latest is round {len(published)}.")
        return published[(number or len(published)) - 1]
