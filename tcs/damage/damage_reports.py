"""The reports on a battle: a match's result, a fleet's state, and the odds."""

from collections.abc import Iterator

from tcs.damage.fleet_status import Status
from tcs.damage.match_result import Result, Side, percents_in_words
from tcs.damage.match_ups import MatchUp, chance_text, needed_text
from tcs.damage.odds import Odds
from tcs.fleet.verdict_report import finding_sections, note_sections, scenario_paragraph
from tcs.support.figures import counted, mcr, number
from tcs.support.report_model import BAD, DOUBT, FAINT, STRONG, Block, Cell, Paragraph, Row, Section, Table, TonedLine

_EXTENDED = "* The printed tables stop short here, and this line follows the reading in the manual."


def _headline(result: Result) -> Iterator[Block]:
    lost = (f"{label} {percent}" for label, percent in zip(result.labels, result.shown_percents, strict=True))
    ending = f". Lost: {' against '.join(lost)}." if len(result.sides) == 2 else "."
    yield TonedLine([Cell(result.headline, STRONG), ending])
    if result.why:
        yield Paragraph(result.why)
    yield scenario_paragraph(result.scenario)


def _readings(result: Result) -> Iterator[Block]:
    if len(result.sides) == 2:
        is_in_doubt = any(reading.changes_winner for reading in result.readings)
        yield Paragraph(result.readings_summary, DOUBT if is_in_doubt else "")
    rows: list[Row] = []
    for reading in result.readings:
        winner = result.winner_under(reading) if reading.changes_winner else ""
        rows.append((reading.other, *percents_in_words(reading.percents), Cell(winner, DOUBT)))
    yield Table(("Read the other way", *result.labels, ""), "<" + ">" * len(result.sides) + "<", rows)


def _side_heading(label: str, side: Side) -> Iterator[Block]:
    illegal = Cell("" if side.verdict.legal else "  ILLEGAL", BAD)
    yield TonedLine([Cell(label, STRONG), f", fingerprint {side.verdict.fleet.fingerprint}", illegal])
    for finding in side.cautions:
        place = f"{finding.place}: " if finding.place else ""
        yield Paragraph(f"{finding.severity}: {place}{finding.message}", DOUBT, indent=2)


def _ledger(side: Side) -> Iterator[Block]:
    for entry in side.ledger.losses:
        times = f"{len(entry.numbers):,} x {number(entry.each)} = " if len(entry.numbers) > 1 else ""
        yield TonedLine([entry.title, Cell(f" ({entry.state})", FAINT), f": {times}{mcr(entry.lost)}"], indent=2)
        for line in entry.lines:
            yield TonedLine([Cell(f"{line.table:>5}  ", FAINT), line.working, " *" if line.extension else ""], indent=4)
        if entry.remark:
            yield TonedLine([Cell(f"{entry.step:>5}  ", FAINT), entry.remark], indent=4)
    if not side.ledger.losses:
        yield Paragraph("No losses.", indent=2)


def result_sections(result: Result, *, with_ledgers: bool = True) -> Iterator[Section]:
    yield Section("", list(_headline(result)))
    steps = [(step, title, *figures) for step, title, figures in result.steps()]
    yield Section("", [Table(("Step", "", *result.labels), "<<" + ">" * len(result.sides), steps)])
    yield Section("", list(_readings(result)))
    for label, side in zip(result.labels, result.sides, strict=True):
        yield Section("", [*_side_heading(label, side), *(_ledger(side) if with_ledgers else ())])
        if with_ledgers:
            yield from note_sections(side.notes)
    if with_ledgers and any(side.ledger.extended for side in result.sides):
        yield Section("", [Paragraph(_EXTENDED, FAINT)])


def status_sections(name: str, status: Status) -> Iterator[Section]:
    summary = [Paragraph(line, indent=2) for line in status.summary]
    yield Section(name, [*summary, scenario_paragraph(status.side.verdict.scenario)])
    rows: list[Row] = []
    for hull in status.hulls:
        missile_turns = "" if hull.missile_turns is None else str(hull.missile_turns)
        fires = ", ".join(map(str, hull.fires)) or "nothing"
        remarks = Cell("; ".join(filter(None, (hull.state, *hull.remarks))), BAD if hull.state else FAINT)
        rows.append((status.title(hull), hull.usp, str(hull.agility), missile_turns, fires, remarks))
    headings = ("Hulls", "USP now", "Agility", "Missile turns", "Can fire", "")
    yield Section("", [Table(headings, "<<>><<", rows, indent=0)])
    yield from finding_sections(status.warnings)
    yield from note_sections(status.side.notes)


def _match_up(match: MatchUp) -> Iterator[Block]:
    if match.batteries:
        title = Cell(f"{match.firer.name} against {match.target.name}", STRONG)
        yield TonedLine([title, f", {counted(match.firer.count, 'hull')} firing"])
    if match.warning:
        yield Paragraph(match.warning, DOUBT, indent=2 if match.batteries else 0)
    for battery in match.batteries:
        effect = Cell(f"; a hit throws {battery.effect_text}", FAINT)
        yield TonedLine([f"{battery.bearing} x {battery.name}", effect], indent=2)
        for throw in battery.defences:
            working = Cell(f" ({throw.working})", FAINT)
            yield TonedLine([f"through {throw.against} on {needed_text(throw)}", working], indent=12)
        for throw in battery.uncounted:
            aside = f"(through {throw.against} on {needed_text(throw)}: {throw.working})"
            yield TonedLine([Cell(aside, FAINT)], indent=12)
        for range_, shot in battery.by_range:
            if shot is None:
                yield TonedLine([f"{range_:6}  may not fire"], indent=4)
                continue
            working = Cell(f" ({shot.hit.working})", FAINT)
            chance = f"; in all {shot.chance} = {chance_text(shot.chance)}"
            yield TonedLine([f"{range_:6}  hits on {needed_text(shot.hit)}", working, chance], indent=4)
            yield Paragraph(f"volley: {battery.volley_text(shot)}", indent=12)


def odds_sections(odds: Odds) -> Iterator[Section]:
    conditions = ("Each throw is what the bare dice must show.", *odds.conditions)
    yield Section("", [scenario_paragraph(odds.scenario), *map(Paragraph, conditions)])
    for fleet, matches in zip(odds.fleets, odds.sides, strict=True):
        yield Section(f"== {fleet.name} fires ==", [])
        for match in matches:
            yield Section("", list(_match_up(match)))
    yield Section("== One damage throw ==", [])
    yield Section("", [Table((), "<<", list(odds.damage_throws()))])
