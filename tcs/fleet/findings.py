"""What a check reports, and the changes that it may propose."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tcs.fleet.ship import Ship, build
from tcs.support.figures import Amount

Severity = Literal["error", "warning"]

FILE_FORMAT, DOUBTFUL_SHEET, UNMET_WISH = "file-format", "damage-sheet", "auto"
# Every code, in the order of a report, with the rule behind it. The three 1982 design rules lead.
RULES = {
    "input": "the workbook's format",
    UNMET_WISH: "your own wish",
    "magazine": "1982 rule 1",
    "battery-turrets": "1982 rule 6B",
    "tugs": "1982 rule 14",
    "budget": "scenario",
    "pilots": "scenario",
    "scenario-tech-level": "scenario",
    "banned": "scenario",
    "drive-limit": "High Guard, drives",
    "power-plant": "High Guard, power plants",
    "spares": "Trillion Credit Squadron, spare systems",
    "tonnage": "High Guard, hulls",
    "energy": "High Guard, energy points",
    "hardpoints": "High Guard, hardpoints; 1982 rule 6A",
    "tech-level": "High Guard, tech levels",
    "computer": "High Guard, computers",
    "fuel": "High Guard, fuel",
    "configuration": "High Guard, configurations",
    "weapon-mount": "High Guard, batteries",
    "crew": "High Guard, crew",
    "quarters": "High Guard, quarters",
    "robots": "1982 rule 8",
    "jump": "scenario",
    "maneuver": "scenario",
    "refuelling": "scenario",
    "other-cost": "1982 step F",
    "unarmed": "1982 rule 15B",
    "claim": "audit of the player's figures",
    FILE_FORMAT: "the workbook's format",
    DOUBTFUL_SHEET: "the workbook's format",
    "hit-log": "the rules of combat",
    "orders": "the rules of combat",
}


class Proposal(NamedTuple):
    """A change that may cure a finding: new values by class and label."""

    text: str
    changes: Mapping[str, Mapping[str, Any]]


class Edit(NamedTuple):
    """One cell of a cure. A value of None empties the cell."""

    cell: str
    value: str | int | float | None


class Offer(NamedTuple):
    """One choice of a checked cure."""

    words: str  # what it changes, by field and class
    edits: tuple[Edit, ...]


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str
    fix: str
    rule: str = ""
    class_name: str | None = None
    cell: str | None = None
    offers: tuple[Offer, ...] = ()
    label: str | None = None
    # How to speak of this finding as the price of another's cure: "puts you MCr5 over budget".
    effect: str = field(default="", repr=False)
    by: Amount = field(default=0, repr=False)  # how far it is over or short, where that can be measured
    # The evident cure, where there is one. It is shown only once it has been checked.
    proposal: Proposal | None = field(default=None, repr=False, compare=False)

    @property
    def edits(self) -> tuple[Edit, ...]:
        """The cells of the first cure."""
        return self.offers[0].edits if self.offers else ()

    @property
    def identity(self) -> tuple[str, str | None, str | None, str]:
        """What stays the same while its figures change."""
        return self.code, self.class_name, self.label, self.severity

    @property
    def place(self) -> str:
        return ", ".join(part for part in (self.class_name, self.cell) if part)

    def __str__(self) -> str:
        return f"{self.place + ': ' if self.place else ''}{self.message} {self.fix}"


def finding(
    code: str,
    ship: Ship | None,
    label: str | None,
    fault: str,
    fix: str,
    *,
    severity: Severity = "error",
    rule: str = "",
    effect: str = "",
    by: Amount = 0,
    sets: Mapping[str, Any] | None = None,
) -> Finding:
    """A finding, with its rule cited and its cell named.

    `fault` and `fix` come without their full stops. `sets` gives the cells that `fix` would change.
    """
    rule = rule or RULES[code]
    return Finding(
        code,
        severity,
        f"{fault} ({rule}).",
        f"{fix}.",
        rule,
        ship.name if ship else None,
        ship.design.cell(label) if ship and label else None,
        label=label,
        effect=effect,
        by=by,
        proposal=Proposal(fix, {ship.name: sets}) if ship and sets else None,
    )


def in_words(warnings: Iterable[Finding], notes: Iterable[str]) -> list[str]:
    """A line for each warning and each note, for a log."""
    return [*(f"Warning: {warning}" for warning in warnings), *(f"Note: {note}" for note in notes)]


def setting(ship: Ship, text: str, cells: dict[str, Any]) -> Proposal:
    return Proposal(text, {ship.name: cells})


def rebuilt(ship: Ship, cells: dict[str, Any]) -> Ship:
    return build(ship.design.edited(cells), ship.craft)


def first_good(steps: range, good: Callable[[int], bool]) -> int | None:
    """The first step that is good, where all after it are too."""
    index = bisect_left(steps, True, key=good)
    return steps[index] if index < len(steps) else None
