"""Cures: proposals that have been tried on the fleet, with what else they break and what they cost in a fight."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tcs.fleet.audit import Audit
from tcs.fleet.design import SCREENS, cell_value
from tcs.fleet.findings import Edit, Finding, Offer, Proposal
from tcs.fleet.proposals import CLASS_PROPOSERS, FLEET_PROPOSERS
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.support.figures import clipped, counted, listed

MOST_TRIED = 8
MOST_SHOWN = 2


def _ratings(ship: Ship, scenario: Scenario) -> dict[str, int]:
    found = {"armor": ship.armor, "agility": ship.agility, "emergency agility": ship.emergency_agility}
    found["computer"] = ship.fighting_computer
    found |= {screen.lower(): int(ship.rating(screen)) for screen in SCREENS}
    if ship.missiles and scenario.design.magazines:
        found["turns of missiles"] = min(ship.missiles.turns, scenario.turn_limit or ship.missiles.turns)
    return found


def qualities_lost(before: Ship, after: Ship, scenario: Scenario) -> Iterator[str]:
    """Each fighting quality that is less afterwards, as in "armor 13 to 11"."""
    now = _ratings(after, scenario)
    for name, was in _ratings(before, scenario).items():
        if now.get(name, was) < was and not (name == "emergency agility" and after.agility < before.agility):
            yield f"{name} {was} to {now[name]}"
    for group in before.batteries:
        weapon = group.weapon.lower()
        left = next(
            (each for each in after.batteries if (each.weapon, each.label) == (group.weapon, group.label)), None
        )
        if group.housing == "spinal" and not left:
            yield "its spinal mount"
        elif lost := max(0, group.count - (left.count if left else 0)):
            yield counted(lost, f"{weapon} battery", f"{weapon} batteries")
        if left and left.factor < group.factor:
            yield f"{weapon} factor {group.factor} to {left.factor}"
    if len(after.spares) < len(before.spares):
        yield counted(len(before.spares) - len(after.spares), "spare")


class Cure(NamedTuple):
    proposal: Proposal
    costs: list[str]  # in fighting qualities
    drops_hulls: bool
    new_errors: list[Finding]
    worse_errors: list[Finding]

    @property
    def is_clean(self) -> bool:
        return not (self.new_errors or self.worse_errors)

    @property
    def drawbacks(self) -> tuple[bool, bool, int, int]:
        """Breaking a class is the worst. After that, one that keeps the fighting qualities beats one that does not."""
        breaks_a_class = any(error.class_name for error in self.new_errors)
        return breaks_a_class, bool(self.costs) or self.drops_hulls, len(self.new_errors), len(self.worse_errors)

    @property
    def text(self) -> str:
        effects = [
            *map(_effect, self.new_errors),
            *(f"{_effect(error)}, which is worse" for error in self.worse_errors),
        ]
        costs = f" (costs {listed(self.costs)})" if self.costs else ""
        return self.proposal.text + costs + (f"; that {listed(dict.fromkeys(effects))}" if effects else "")


def proposals(finding: Finding, audit: Audit) -> Iterator[Proposal]:
    if finding.proposal:
        yield finding.proposal
    elif finding.class_name is None:
        if finding.severity == "error":
            yield from FLEET_PROPOSERS[finding.code](audit)
    elif finding.code in CLASS_PROPOSERS:
        yield from CLASS_PROPOSERS[finding.code](finding, audit.fleet.by_name[finding.class_name], audit)


def _tried(proposal: Proposal, finding: Finding, audit: Audit) -> Cure | None:
    """What a proposal would do, or None if it would not cure the finding."""
    trial = audit.after(proposal.changes)
    if trial is None or any(other.identity == finding.identity for other in trial.findings):
        return None
    errors, known = [other for other in trial.findings if other.severity == "error"], audit.identities
    pairs = [(audit.fleet.by_name[name], trial.ships[name]) for name in proposal.changes]
    return Cure(
        proposal,
        [lost for before, after in pairs for lost in qualities_lost(before, after, audit.scenario)],
        any(after.count < before.count for before, after in pairs),
        [error for error in errors if error.identity not in known],
        [error for error in errors if error.identity in known and error.by > known[error.identity].by],
    )


def cures(finding: Finding, audit: Audit) -> list[Cure]:
    """The cure with the least drawbacks, and the best other one that makes no new error."""
    working: list[Cure] = []
    for proposal in islice(proposals(finding, audit), MOST_TRIED):
        if cure := _tried(proposal, finding, audit):
            working.append(cure)
        clean = [each for each in working if each.is_clean]
        if len(clean) >= MOST_SHOWN and not all(each.costs for each in clean):
            break
    working.sort(key=lambda cure: cure.drawbacks)
    others = sorted((cure for cure in working[1:] if not cure.new_errors), key=lambda cure: not cure.is_clean)
    return working[:1] + others[:1]


def with_cures(audit: Audit) -> tuple[Finding, ...]:
    """The findings, each with its checked cure as its fix and edits where one was found."""
    added_lines: dict[tuple[str, str], int] = {}
    return tuple(_cured(finding, audit, added_lines) for finding in audit.findings)


def _cured(finding: Finding, audit: Audit, added_lines: dict[tuple[str, str], int]) -> Finding:
    if not (found := cures(finding, audit)):
        return finding
    best = found[0]
    fix = best.text + "".join(
        f"{', or' if best.is_clean else '. Or'} {other.text[0].lower()}{other.text[1:]}" for other in found[1:]
    )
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


def _edits(proposal: Proposal, audit: Audit, added_lines: dict[tuple[str, str], int]) -> Iterator[Edit]:
    """A label that the sheet lacks gets a new line after the last, the same one in every cure of the report.

    There are none if a field is read from under the player's own heading, where it cannot be typed.
    """
    origins = ((audit.fleet.by_name[name].design.origin, cells) for name, cells in proposal.changes.items())
    if any(origin and not origin.layout.stand_ins.keys().isdisjoint(cells) for origin, cells in origins):
        return
    for name, cells in proposal.changes.items():
        if (origin := audit.fleet.by_name[name].design.origin) is None:
            continue
        layout = origin.layout
        for label, value in cells.items():
            if label in layout.lines:
                yield Edit(origin.cell(label), cell_value(value))
            elif value is not None:
                line = added_lines.setdefault((layout.sheet, label), layout.last_line + 1 + len(added_lines))
                yield Edit(layout.cell(line, layout.label_place), label)
                yield Edit(layout.cell(line, origin.place), cell_value(value))
