"""Why a fleet's percentage lost has changed: the difference between two of its ledgers, hull by hull."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from tcs.scoring import tables
from tcs.scoring.fates import FUNCTIONAL, STRANDED
from tcs.scoring.ledger import Ledger, Posting
from tcs.support.figures import Amount

# The kinds of cause, besides the fates in which a hull is lost whole.
DAMAGED, REPAIRED, SAVED = "damaged", "repaired", "saved"
ALREADY_LOST, CAP = "already counted as lost", "the cap at a hull's value"


class Cause(NamedTuple):
    """One thing that changed what one hull counts for."""

    hull: int  # its place among the fleet's hulls
    kind: str  # its new fate, or one of the three above
    detail: str  # the reason for that, or the system that was damaged or repaired
    points: Fraction  # of the percentage lost


def _postings(ledger: Ledger) -> list[Posting]:
    """Each hull's, in the fleet's order."""
    by_hull = {(entry.ship.name, number): entry for entry in ledger.entries for number in entry.numbers}
    return [by_hull[ship.name, number] for ship in ledger.fleet.ships for number in range(1, ship.count + 1)]


def _on_table(posting: Posting, table: str) -> Amount:
    return sum(line.lost for line in posting.lines if line.table == table)


def _changes_in_step_d(before: Posting, after: Posting) -> Iterator[tuple[str, str, Amount]]:
    for table, title in tables.TITLES.items():
        if change := _on_table(after, table) - _on_table(before, table):
            yield (DAMAGED if change > 0 else REPAIRED), title.lower(), change
    more_over_the_cap = (after.before_cap - after.each) - (before.before_cap - before.each)
    if more_over_the_cap:
        yield (DAMAGED if more_over_the_cap > 0 else REPAIRED), CAP, -more_over_the_cap


def _changes(before: Posting, after: Posting) -> Iterator[tuple[str, str, Amount]]:
    """The kind, the detail and the MCr of each change to one hull."""
    change = after.each - before.each
    if before.fate == after.fate == FUNCTIONAL:
        yield from _changes_in_step_d(before, after)
    elif before.fate == FUNCTIONAL:
        yield after.fate, after.reason, change
    elif after.fate == FUNCTIONAL:
        on_its_own = "able to jump" if before.fate == STRANDED else "repaired"
        yield SAVED, after.reason or on_its_own, change
    elif before.fate != after.fate:
        yield after.fate, ALREADY_LOST, change


def causes_between(before: Ledger, after: Ledger) -> list[Cause]:
    """Their points add up to exactly the change in the percentage lost."""
    return [
        Cause(hull, kind, detail, 100 * Fraction(lost) / after.spent)
        for hull, (was, now) in enumerate(zip(_postings(before), _postings(after), strict=True))
        for kind, detail, lost in _changes(was, now)
    ]
