"""Cures: proposals that have been tried on the fleet, with what else they break."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tcs.figures import clipped, listed
from tcs.legality.audit import Audit
from tcs.legality.class_proposals import CLASS_PROPOSERS
from tcs.legality.findings import Edit, Finding, Offer, Proposal
from tcs.legality.fleet_proposals import FLEET_PROPOSERS
from tcs.ships.design import cell_value

MOST_TRIED = 8
MOST_SHOWN = 2


class Cure(NamedTuple):
    proposal: Proposal
    new_errors: list[Finding]


def proposals(finding: Finding, audit: Audit) -> Iterator[Proposal]:
    if finding.proposal:
        yield finding.proposal
    elif finding.class_name is None:
        if finding.severity == "error":
            yield from FLEET_PROPOSERS[finding.code](audit)
    elif finding.code in CLASS_PROPOSERS:
        yield from CLASS_PROPOSERS[finding.code](finding, audit.fleet.by_name[finding.class_name], audit)


def cures(finding: Finding, audit: Audit) -> list[Cure]:
    """Up to two cures that break nothing else, or else the one that breaks least."""
    working: list[Cure] = []
    for proposal in islice(proposals(finding, audit), MOST_TRIED):
        after = audit.after(proposal.changes)
        if after is not None and all(other.identity != finding.identity for other in after):
            new = [other for other in after if other.severity == "error" and other.identity not in audit.identities]
            working.append(Cure(proposal, new))
            if len(clean := [cure for cure in working if not cure.new_errors]) == MOST_SHOWN:
                return clean
    return sorted(working, key=lambda cure: len(cure.new_errors))[:1]


def with_cures(audit: Audit) -> tuple[Finding, ...]:
    """The findings, each with its checked cure as its fix and edits where one was found."""
    added_lines: dict[str, int] = {}
    return tuple(_cured(finding, audit, added_lines) for finding in audit.findings)


def _cured(finding: Finding, audit: Audit, added_lines: dict[str, int]) -> Finding:
    if not (found := cures(finding, audit)):
        return finding
    best = found[0]
    fix = best.proposal.text + "".join(f", or {c.proposal.text[0].lower()}{c.proposal.text[1:]}" for c in found[1:])
    if best.new_errors:
        fix += f"; that {listed(dict.fromkeys(_effect(error) for error in best.new_errors))}"
    # A line that only a second choice needs must not move the lines of later findings' first choices.
    first = Offer(_in_words(best.proposal), tuple(_edits(best.proposal, audit, added_lines)))
    others = (Offer(_in_words(c.proposal), tuple(_edits(c.proposal, audit, dict(added_lines)))) for c in found[1:])
    return replace(finding, fix=f"{fix}.", offers=(first, *others))


def _in_words(proposal: Proposal) -> str:
    """What a proposal changes, as in "Cairn: Missile batteries to 10"."""
    classes = []
    for name, cells in proposal.changes.items():
        changes = (
            f"clear {label}" if cell_value(value) is None else f"{label} to {cell_value(value)}"
            for label, value in cells.items()
        )
        classes.append(f"{clipped(name, 40)}: {', '.join(changes)}")
    return "; ".join(classes)


def _effect(error: Finding) -> str:
    return error.effect or f"gives {error.class_name or 'the fleet'} a new {error.code} error"


def _edits(proposal: Proposal, audit: Audit, added_lines: dict[str, int]) -> Iterator[Edit]:
    """A label that the sheet lacks gets a new line after the last, the same one in every cure of the report."""
    for name, cells in proposal.changes.items():
        if (origin := audit.fleet.by_name[name].design.origin) is None:
            continue
        layout = origin.layout
        for label, value in cells.items():
            if label in layout.lines:
                yield Edit(origin.cell(label), cell_value(value))
            elif value is not None:
                line = added_lines.setdefault(label, layout.last_line + 1 + len(added_lines))
                yield Edit(layout.cell(line, layout.label_place), label)
                yield Edit(layout.cell(line, origin.place), cell_value(value))
