"""The reports on a fleet's design: its verdict, a line for each of many entries, and one class's sums."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from tcs.fleet.class_sums import facts, part_rows, total_rows
from tcs.fleet.findings import Finding
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.usp import tank_profile, usp
from tcs.fleet.verdict import Gauge, Verdict
from tcs.support.figures import counted, fixed, listed, mcr, number
from tcs.support.problems import InputError
from tcs.support.report_model import BAD, DOUBT, FAINT, GOOD, STRONG, Cell, Paragraph, Row, Section, Table, TonedLine

_BAR_WIDTH = 20
CheckedFile = tuple[Path, Verdict | InputError]


def scenario_paragraph(scenario: Scenario) -> Paragraph:
    return Paragraph(f"Scenario {scenario.title} ({scenario.chosen_by}): {scenario.limits}.")


def finding_sections(findings: Iterable[Finding]) -> Iterator[Section]:
    for finding in findings:
        severity = Cell(finding.severity, BAD if finding.severity == "error" else DOUBT)
        heading = TonedLine([severity, " ", Cell(finding.code, STRONG), f"  {finding.place}".rstrip()])
        yield Section("", [heading, Paragraph(finding.message, indent=2), Paragraph(f"Cure: {finding.fix}", indent=2)])


def note_sections(notes: Sequence[str]) -> Iterator[Section]:
    if notes:
        yield Section("", [Paragraph(f"Note: {note}", FAINT) for note in notes])


def _verdict_word(verdict: Verdict) -> Cell:
    return Cell(verdict.word, GOOD if verdict.legal else BAD)


def _heading(verdict: Verdict) -> Section:
    fleet = verdict.fleet
    player = f" ({fleet.player})" if fleet.player else ""
    size = f"{counted(fleet.hulls, 'hull')} in {counted(len(fleet.ships), 'class', 'classes')}"
    blocks = (
        TonedLine([_verdict_word(verdict), "  ", Cell(fleet.name, STRONG), f"{player}: {verdict.tally}"]),
        TonedLine([f"{verdict.file}: {size}, fingerprint {fleet.fingerprint}"]),
        scenario_paragraph(verdict.scenario),
    )
    return Section("", blocks)


def _bar(gauge: Gauge) -> Cell:
    if gauge.share is None:
        return Cell("")
    filled = int(min(gauge.share, Fraction(1)) * _BAR_WIDTH)
    bar = "#" * filled + "." * (_BAR_WIDTH - filled)
    return Cell(f"[{bar}!", BAD) if gauge.over else Cell(f"[{bar}]")


def _gauges(verdict: Verdict) -> Section:
    fleet = verdict.fleet
    rows: list[Row] = [(Cell(gauge.name, STRONG), _bar(gauge), gauge.text) for gauge in verdict.gauges]
    if fleet.claimed_cost is not None:
        rows.insert(1, ("", "", f"{mcr(fleet.claimed_cost)} claimed, against {mcr(fleet.cost)} computed"))
    return Section("", [Table((), "<<<", rows)])


def _class_row(ship: Ship) -> Row:
    spare = number(ship.cargo - ship.design.cargo, 1), number(ship.ep_made - ship.ep_used, 1)
    prices = fixed(ship.price, 3), fixed(ship.cost, 3)
    hulls = str(ship.count or "parked")
    return ship.name, hulls, usp(ship), str(ship.agility), *spare, *prices, tank_profile(ship) or ""


def _classes(classes: Sequence[Ship]) -> Section:
    with_tanks = "With tanks" if any(ship.design.drop_tanks for ship in classes) else ""
    headings = ("Class", "Hulls", "USP", "Agility", "Spare t", "Spare EP", "Each, MCr", "Class, MCr", with_tanks)
    return Section("", [Table(headings, "<><>>>>><", [_class_row(ship) for ship in classes])])


def verdict_sections(verdict: Verdict, *, errors_only: bool = False) -> Iterator[Section]:
    yield _heading(verdict)
    yield _gauges(verdict)
    yield from finding_sections(each for each in verdict.findings if each.severity == "error" or not errors_only)
    yield _classes(verdict.fleet.classes)
    yield from note_sections(verdict.notes)


def _entry_row(path: Path, verdict: Verdict | InputError) -> Row:
    if isinstance(verdict, InputError):
        return Cell("NOT READ", BAD), path.name, "", "", "", "", "", "input"
    fleet = verdict.fleet
    codes = dict.fromkeys(finding.code for finding in verdict.audit.findings if finding.severity == "error")
    tallies = ((verdict.warnings, "warning"), (len(verdict.notes), "note"))
    asides = [counted(count, word) for count, word in tallies if count]
    figures = (verdict.scenario.title, fixed(fleet.cost, 3), number(verdict.pilots))
    return _verdict_word(verdict), path.name, fleet.name, fleet.player, *figures, ", ".join([*codes, *asides])


def entries_section(checked: Sequence[CheckedFile]) -> Section:
    """One line for each entry, for a queue at the desk."""
    headings = ("Verdict", "File", "Fleet", "Player", "Scenario", "Cost, MCr", "Pilots", "Findings")
    return Section("", [Table(headings, "<<<<<>><", [_entry_row(*each) for each in checked], indent=0)])


def tally_section(checked: Sequence[CheckedFile]) -> Section:
    """How many entries are legal, and by which rules they were judged."""
    verdicts = [verdict for _, verdict in checked if isinstance(verdict, Verdict)]
    legal = sum(verdict.legal for verdict in verdicts)
    tally = f"{legal} legal, {len(verdicts) - legal} illegal, {len(checked) - len(verdicts)} not read."
    scenarios = dict.fromkeys(verdict.scenario for verdict in verdicts)
    blocks = [Paragraph(f"{tally} Check one file alone for its findings and cures.")]
    blocks += map(scenario_paragraph, scenarios)
    if len(scenarios) > 1:
        are_namesakes = len({scenario.name for scenario in scenarios}) < len(scenarios)
        names = listed(scenario.title if are_namesakes else scenario.name for scenario in scenarios)
        warning = f"Warning: the entries name different scenarios ({names}). Judge them all by one with --scenario."
        blocks.append(Paragraph(warning, DOUBT))
    return Section("", blocks)


def sums_sections(ship: Ship) -> Iterator[Section]:
    """A class's parts, its crew, and what follows from them."""
    parts: list[Row] = [(*row[:4], Cell(row[4], FAINT)) for row in part_rows(ship)]
    totals: list[Row] = [[Cell(text, STRONG) for text in row] for row in total_rows(ship)]
    yield Section("", [Table(("Part", "Tons", "MCr", "EP", "From"), "<>>><", parts + totals)])
    posts: list[Row] = [(post.name, f"{post.heads:,}", Cell(post.working, FAINT)) for post in ship.crew.posts]
    yield Section("", [Table(("Post", "Crew", "From"), "<><", posts)])
    yield Section("", [Paragraph(f"{name}: {text}", indent=2) for name, text in facts(ship)])
