"""Verdicts as text."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import Path

from tcs.cli.terminal import Piece, paragraph, say, table
from tcs.fleet.findings import Finding
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.usp import tank_profile, usp
from tcs.fleet.verdict import Gauge, Verdict
from tcs.support.figures import counted, fixed, listed, mcr, number
from tcs.support.problems import InputError
from tcs.support.report_model import BAD, DOUBT, FAINT, GOOD, STRONG

_BAR = 20
Outcome = tuple[Path, Verdict | InputError]


def verdict_word(verdict: Verdict) -> Piece:
    return verdict.word, GOOD if verdict.legal else BAD


def print_scenario(scenario: Scenario) -> None:
    paragraph(f"Scenario {scenario.title} ({scenario.chosen_by}): {scenario.limits}.")


def _bar(gauge: Gauge) -> Piece:
    if gauge.share is None:
        return ""
    filled = int(min(gauge.share, Fraction(1)) * _BAR)
    return f"[{'#' * filled}{'.' * (_BAR - filled)}{'!' if gauge.over else ']'}", BAD if gauge.over else ""


def print_findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        say()
        say(
            (finding.severity, BAD if finding.severity == "error" else DOUBT),
            " ",
            (finding.code, STRONG),
            f"  {finding.place}".rstrip(),
        )
        paragraph(finding.message, 2)
        paragraph(f"Cure: {finding.fix}", 2)


def print_notes(notes: Sequence[str]) -> None:
    if notes:
        say()
    for note in notes:
        paragraph(f"Note: {note}", style=FAINT)


def _class_row(ship: Ship) -> Sequence[Piece]:
    spare = number(ship.cargo - ship.design.cargo, 1), number(ship.ep_made - ship.ep_used, 1)
    prices = fixed(ship.price, 3), fixed(ship.cost, 3)
    return (
        ship.name,
        str(ship.count or "parked"),
        usp(ship),
        str(ship.agility),
        *spare,
        *prices,
        tank_profile(ship) or "",
    )


def print_verdict(verdict: Verdict, *, errors_only: bool = False) -> None:
    fleet = verdict.fleet
    say(
        verdict_word(verdict),
        "  ",
        (fleet.name, STRONG),
        f" ({fleet.player})" if fleet.player else "",
        f": {verdict.tally}",
    )
    classes = counted(len(fleet.ships), "class", "classes")
    say(f"{verdict.file}: {counted(fleet.hulls, 'hull')} in {classes}, fingerprint {fleet.fingerprint}")
    print_scenario(verdict.scenario)
    say()
    rows: list[Sequence[Piece]] = [((gauge.name, STRONG), _bar(gauge), gauge.text) for gauge in verdict.gauges]
    if fleet.claimed_cost is not None:
        rows.insert(1, ("", "", f"{mcr(fleet.claimed_cost)} claimed, against {mcr(fleet.cost)} computed"))
    table((), rows, "<<<")
    print_findings(f for f in verdict.findings if f.severity == "error" or not errors_only)
    say()
    tanks = any(ship.design.drop_tanks for ship in fleet.classes)
    figures = ("Agility", "Spare t", "Spare EP", "Each, MCr", "Class, MCr")
    table(
        ("Class", "Hulls", "USP", *figures, "With tanks" if tanks else ""), map(_class_row, fleet.classes), "<><>>>>><"
    )
    print_notes(verdict.notes)


def print_summary(outcomes: Sequence[Outcome], *, advice: bool = True) -> None:
    """One line an entry, for a queue at the desk."""
    rows: list[Sequence[Piece]] = []
    for path, outcome in outcomes:
        if isinstance(outcome, InputError):
            rows.append((("NOT READ", BAD), path.name, *[""] * 5, "input"))
            continue
        fleet = outcome.fleet
        codes = dict.fromkeys(finding.code for finding in outcome.audit.findings if finding.severity == "error")
        asides = [counted(n, word) for n, word in ((outcome.warnings, "warning"), (len(outcome.notes), "note")) if n]
        figures = (outcome.scenario.title, fixed(fleet.cost, 3), number(outcome.pilots))
        rows.append(
            (verdict_word(outcome), path.name, fleet.name, fleet.player, *figures, ", ".join([*codes, *asides]))
        )
    table(
        ("Verdict", "File", "Fleet", "Player", "Scenario", "Cost, MCr", "Pilots", "Findings"),
        rows,
        "<<<<<>><",
        indent=0,
    )

    if not advice:
        return
    verdicts = [outcome for _, outcome in outcomes if isinstance(outcome, Verdict)]
    legal = sum(verdict.legal for verdict in verdicts)
    say()
    say(
        f"{legal} legal, {len(verdicts) - legal} illegal, {len(outcomes) - len(verdicts)} not read. Check one "
        "file alone for its findings and cures."
    )
    scenarios = dict.fromkeys(verdict.scenario for verdict in verdicts)
    for scenario in scenarios:
        print_scenario(scenario)
    if len(scenarios) > 1:
        are_namesakes = len({scenario.name for scenario in scenarios}) < len(scenarios)
        names = listed(scenario.title if are_namesakes else scenario.name for scenario in scenarios)
        paragraph(
            f"Warning: the entries name different scenarios ({names}). Judge them all by one with --scenario.",
            style=DOUBT,
        )
