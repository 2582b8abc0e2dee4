"""The reports on a fleet's design: its verdict, a line for each of many entries, and one class's sums."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from tcs.fleet.batteries import hardpoints_allowed, hardpoints_used
from tcs.fleet.design import MAY_BE_AUTO
from tcs.fleet.findings import Finding
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship, with_tanks
from tcs.fleet.usp import tank_profile, usp
from tcs.fleet.verdict import Gauge, Verdict
from tcs.support.figures import Amount, counted, fixed, listed, mcr, number, places_to_tell_apart, tons
from tcs.support.problems import InputError
from tcs.support.report_model import BAD, DOUBT, FAINT, GOOD, STRONG, Cell, Paragraph, Row, Section, Table, TonedLine

SumRow = tuple[str, str, str, str, str]


def _row(name: str, size: Amount, price: Amount, ep: Amount, working: str) -> SumRow:
    return name, fixed(size, 2) if size else "", fixed(price, 3) if price else "", number(ep) if ep else "", working


def part_rows(ship: Ship) -> list[SumRow]:
    """Each part's name, tons, MCr, EP and working."""
    return [_row(part.name, part.tons, part.mcr, part.ep, part.working) for part in ship.parts]


def total_rows(ship: Ship) -> list[SumRow]:
    left = (
        "Left",
        fixed(ship.cargo, places_to_tell_apart([ship.cargo, 0])),
        "",
        number(ship.ep_made - ship.ep_used),
        "for cargo, and for agility",
    )
    return [
        _row(
            "Total",
            ship.tons - ship.cargo,
            ship.price,
            ship.ep_used,
            f"of {tons(ship.tons)} and {number(ship.ep_made)} EP",
        ),
        left,
    ]


def facts(ship: Ship) -> Iterator[tuple[str, str]]:
    design, crew = ship.design, ship.crew
    later = f" + 0.8 x {ship.count - 1:,}" if ship.count > 1 else ""
    cost = f"{counted(ship.count, 'hull')} cost {mcr(ship.price)} x (1.01{later}) = {mcr(ship.cost)}"
    yield "Class", cost if ship.count else "parked, with a Count of 0"
    if design.auto:
        yield (
            "Solved",
            listed(f"{label} {number(design.value(label))}" for label in MAY_BE_AUTO if label in design.auto),
        )
    stated = f", {crew.aboard:,} stated" if design.crew is not None else ""
    troops = f", and {design.troops:,} troops" if design.troops else ""
    yield "Crew", f"{crew.needed:,} needed{stated}{troops}; {counted(crew.pilots, 'pilot')} against the allowance"
    spare_ep = f"{number(ship.ep_made - ship.ep_used)} EP left / {number(ship.tons / 100)}"
    yield (
        "Agility",
        f"{ship.agility}, from {spare_ep} and maneuver {ship.maneuver}; emergency agility {ship.emergency_agility}",
    )
    yield "Hardpoints", f"{hardpoints_used(design):,} used of {hardpoints_allowed(design):,}"
    if ship.missiles:
        yield "Missiles", f"{ship.missiles.turns:,} turns under 1982 rule 1, from {ship.missiles.working}"
    if design.drop_tanks:
        on = with_tanks(ship)
        ratings = f"jump {on.jump}, maneuver {on.maneuver}, plant {on.power}"
        yield "With tanks", f"{tank_profile(ship)}: {tons(on.tonnage)}, {ratings}"
    if design.computer and ship.computer_penalty:
        yield "Computer", f"with no bridge, it fights as model {ship.fighting_computer}"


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


def tally_section(checked: Sequence[CheckedFile], how_to_choose_one: str) -> Section:
    """How many entries are legal, and by which scenarios they were judged."""
    verdicts = [verdict for _, verdict in checked if isinstance(verdict, Verdict)]
    legal = sum(verdict.legal for verdict in verdicts)
    tally = f"{legal} legal, {len(verdicts) - legal} illegal, {len(checked) - len(verdicts)} not read."
    scenarios = dict.fromkeys(verdict.scenario for verdict in verdicts)
    blocks = [Paragraph(f"{tally} Check one file alone for its findings and cures.")]
    blocks += map(scenario_paragraph, scenarios)
    if len(scenarios) > 1:
        are_namesakes = len({scenario.name for scenario in scenarios}) < len(scenarios)
        names = listed(scenario.title if are_namesakes else scenario.name for scenario in scenarios)
        warning = f"Warning: the entries name different scenarios ({names}). {how_to_choose_one}"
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
