"""Step G: who won, and whether another reading of the rules would say otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from tcs.damage.ending import LOSSES, ON_LOSSES, Ending
from tcs.damage.hull_damage import FleetDamage
from tcs.damage.ledger import Ledger, Wreckage
from tcs.fleet.findings import Finding
from tcs.fleet.scenario import Scenario
from tcs.fleet.verdict import JSON_FORMAT, Verdict, finding_json
from tcs.support.figures import fixed, number, places_to_tell_apart, plain

# Each switch's two readings, in words.
READINGS: dict[str, dict[str | bool, str]] = {
    "ship_value": {
        "paid": "A hull is worth its share of what its class cost",
        "list": "A hull is worth its list price",
    },
    "cap_at_ship_value": {True: "Step D is capped at the hull's value", False: "Step D is not capped"},
    "berths_save": {True: "A berth saves a hull that cannot jump", False: "Whatever cannot jump by itself is lost"},
    "jump_needs_controls": {
        False: "Jumping out needs no computer or bridge",
        True: "Jumping out needs a computer and a bridge",
    },
    "jump_needs_fuel": {
        False: "Jumping out needs only some fuel",
        True: "Jumping out needs a tenth of the hull in fuel",
    },
}


@dataclass(frozen=True, eq=False)
class Side:
    """One fleet as it comes to be scored."""

    verdict: Verdict
    damage: FleetDamage
    warnings: tuple[Finding, ...] = ()  # about the damage
    reading_notes: tuple[str, ...] = ()  # what was ignored or hidden
    log_notes: tuple[str, ...] = ()  # how the hit log was played through
    admits: str | None = None  # the kind of ending that its workbook states
    lapses: tuple[Finding, ...] = ()  # gaps in the hit log, which matter to the state of play and not to the score
    log_summary: tuple[str, ...] = ()  # the log_notes, summed up
    last_turn: int = 0  # that its hit log speaks of
    penalty: Fraction = Fraction(0)  # percentage points, for playing an illegal fleet on a waiver
    waiver: str = ""
    label: str = ""  # what to call it, if not by its fleet's name

    @cached_property
    def wreckage(self) -> Wreckage:
        return Wreckage(self.verdict.fleet, self.damage, self.verdict.scenario)

    @cached_property
    def ledger(self) -> Ledger:
        return self.wreckage.ledger(self.verdict.scenario)

    @cached_property
    def other_percents(self) -> dict[str, Fraction]:
        """The percentage lost with each switch flipped."""
        scenario = self.verdict.scenario
        return {
            switch: self.wreckage.ledger(scenario.changed({f"scoring.{switch}": flipped(scenario, switch)})).percent
            for switch in READINGS
        }

    @property
    def cautions(self) -> list[Finding]:
        """What the other player should know: why the fleet is illegal, padding, and doubts about its damage."""
        found = self.verdict.audit.findings
        return [f for f in found if f.severity == "error" or f.code == "other-cost"] + self.doubts

    @property
    def doubts(self) -> list[Finding]:
        """The warnings that the figure may not be what the workbook shows."""
        return [*self.verdict.file_warnings, *self.warnings]

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.reading_notes, *self.log_notes)


def flipped(scenario: Scenario, switch: str) -> str | bool:
    return next(value for value in READINGS[switch] if value != scenario.value(f"scoring.{switch}"))


class Reading(NamedTuple):
    switch: str
    in_force: str
    other: str
    percents: tuple[Fraction, ...]  # under the other reading
    winner_index: int | None
    changes_winner: bool


def lower(percents: Sequence[Fraction]) -> int | None:
    """The place of the lower of two percentages, compared exactly. None for a draw or a lone fleet."""
    return None if len(set(percents)) < 2 else percents.index(min(percents))


def told_apart(names: Sequence[str]) -> list[str]:
    """The sides' names, marked A and B if they are the same."""
    if len({name.casefold() for name in names}) == len(names):
        return list(names)
    return [f"{name} ({tag})" for name, tag in zip(names, "AB", strict=True)]


class Result:
    """One fleet's losses, or a match whose ending is known. `victory.decided` finds that out from the damage."""

    def __init__(self, sides: Sequence[Side], ending: Ending | None = None, why: str = "") -> None:
        """`why` is the sentence behind an ending that nobody stated."""
        self.sides, self.ending, self.why = tuple(sides), None if ending == ON_LOSSES else ending, why
        self.scenario = sides[0].verdict.scenario
        self.other_readings: Sequence[Reading] = ()  # of the rules of combat, where one changes the winner

    def _winner(self, percents: Sequence[Fraction]) -> int | None:
        return self.ending.winner if self.ending else lower(percents)

    @property
    def lost_mcr(self) -> tuple[Fraction, ...]:
        return tuple(side.ledger.lost for side in self.sides)

    @property
    def lost_percent(self) -> tuple[Fraction, ...]:
        return tuple(side.ledger.percent + side.penalty for side in self.sides)

    @property
    def winner_index(self) -> int | None:
        return self._winner(self.lost_percent)

    @property
    def winner(self) -> str | None:
        return self._name(self.winner_index)

    def _name(self, index: int | None) -> str | None:
        return None if index is None else self.sides[index].verdict.fleet.name

    @property
    def outcome(self) -> str:
        if self.ending:
            return self.ending.kind
        return "draw" if len(self.sides) == 2 and self.winner_index is None else LOSSES

    @property
    def labels(self) -> list[str]:
        """The fleets' names, told apart when they are the same."""
        return told_apart([side.label or side.verdict.fleet.name for side in self.sides])

    @property
    def places(self) -> int:
        return _places(self.lost_percent)

    @property
    def shown_percents(self) -> list[str]:
        return percents_in_words(self.lost_percent)

    @property
    def headline(self) -> str:
        if len(self.sides) == 1:
            return f"{self.labels[0]} lost {self.shown_percents[0]}"
        if (index := self.winner_index) is None:
            return "Draw"
        return f"{self.labels[index]} wins {self.ending.how}" if self.ending else f"{self.labels[index]} wins"

    @cached_property
    def readings(self) -> list[Reading]:
        found = []
        for switch, words in READINGS.items():
            percents = tuple(side.other_percents[switch] + side.penalty for side in self.sides)
            winner = self._winner(percents)
            in_force, other = words[self.scenario.value(f"scoring.{switch}")], words[flipped(self.scenario, switch)]
            found.append(Reading(switch, in_force, other, percents, winner, winner != self.winner_index))
        return [*found, *self.other_readings]

    def winner_under(self, reading: Reading) -> str:
        return "a draw" if reading.winner_index is None else f"{self.labels[reading.winner_index]} wins"

    @property
    def readings_summary(self) -> str:
        changed = [
            f"If {r.other[0].lower()}{r.other[1:]} ({r.switch}), "
            f"{'it is ' if r.winner_index is None else ''}{self.winner_under(r)}."
            for r in self.readings
            if r.changes_winner
        ]
        if not changed:
            return "No other reading of the rules changes the winner."
        return " ".join(("Another reading of the rules changes the result.", *changed))

    def steps(self) -> list[tuple[str, str, list[str]]]:
        """Steps B to G: the letter, what it is, and each side's figure."""
        ledgers = [side.ledger for side in self.sides]
        rows = [
            (step, title, [fixed(ledger.steps[step], 3) for ledger in ledgers])
            for step, title in (
                ("B", "Abandoned, MCr"),
                ("C", "Vaporized, hulks and stranded, MCr"),
                ("D", "Damage to functional hulls, MCr"),
            )
        ]
        rows += [
            ("E", "All losses, MCr", [fixed(ledger.lost, 3) for ledger in ledgers]),
            ("", "Money spent, MCr", [fixed(ledger.spent, 3) for ledger in ledgers]),
            ("F", "Losses / money spent", [f"{fixed(ledger.percent, self.places)}%" for ledger in ledgers]),
        ]
        if any(side.penalty for side in self.sides):
            rows += [
                ("", "Penalty, percentage points", [number(side.penalty) for side in self.sides]),
                ("", "Percentage that counts", self.shown_percents),
            ]
        if self.ending:
            winners = ["wins" if side == self.ending.winner else "" for side in (0, 1)]
            rows.append(("G", f"Decided {self.ending.how}, whatever the losses", winners))
        elif len(self.sides) == 2:
            best = lower(self.lost_percent)
            rows.append(
                (
                    "G",
                    "The lower percentage",
                    ["equal" if best is None else ("lower" if n == best else "") for n in (0, 1)],
                )
            )
        return rows

    def as_json(self) -> dict[str, Any]:
        """What `tcs score --json` prints."""
        return {
            "format": JSON_FORMAT,
            **self.scenario.json_keys,
            "outcome": self.outcome,
            "winner": self.winner,
            "winner_index": self.winner_index,
            "why": self.why or None,
            "readings": {reading.switch: self._name(reading.winner_index) for reading in self.readings},
            "readings_that_change_winner": [reading.switch for reading in self.readings if reading.changes_winner],
            "fleets": [_side_json(side) for side in self.sides],
        }


def _places(percents: Sequence[Fraction]) -> int:
    """Enough decimals to show which is lower, and to keep a fleet with anything left from reading as 100% lost."""
    return places_to_tell_apart([*percents, 100])


def percents_in_words(percents: Sequence[Fraction]) -> list[str]:
    """The percentages as text, all with the same number of decimals."""
    places = _places(percents)
    return [f"{fixed(value, places)}%" for value in percents]


def _side_json(side: Side) -> dict[str, Any]:
    fleet, ledger = side.verdict.fleet, side.ledger
    hulls: dict[tuple[object, int], dict[str, Any]] = {}
    for entry in ledger.entries:
        lines = [
            {"table": line.table, "lost_mcr": plain(line.lost), "working": line.working, "extension": line.extension}
            for line in entry.lines
        ]
        alike = {"fate": entry.fate, "lost_mcr": plain(entry.each), "lines": lines}
        hulls |= {(entry.ship, n): {"ship": f"{entry.ship.name} {n}", **alike} for n in entry.numbers}
    return {
        "name": fleet.name,
        "fingerprint": fleet.fingerprint,
        "legal": side.verdict.legal,
        "findings": [finding_json(finding) for finding in (*side.verdict.findings, *side.warnings)],
        "notes": list(side.notes),
        "spent_mcr": plain(ledger.spent),
        "lost_mcr": plain(ledger.lost),
        "lost_percent": plain(ledger.percent),
        "ships": [hulls[ship, n] for ship in fleet.ships for n in range(1, ship.count + 1)],
    }
