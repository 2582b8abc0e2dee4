"""The kit's documents: what each template is given."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, TypeVar

from tcs.damage import combat_tables, positions
from tcs.damage.combat_tables import CRITICAL_NAMES
from tcs.damage.hull_damage import FleetDamage
from tcs.damage.match_result import Result, percents_in_words
from tcs.damage.odds import Odds
from tcs.damage.volleys import MOST_FROM_A_STRIP
from tcs.fleet.fleet import Livery, initials
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.usp import usp_block
from tcs.fleet.verdict import Verdict
from tcs.fleet.verdict_report import facts, part_rows, total_rows
from tcs.paper import counter_sheets, referee_card
from tcs.paper.battle_mat import battle_mat, usual_hulls
from tcs.paper.booklet import booklet_context
from tcs.paper.counter_faces import LEGEND, Paint, Piece, pieces, title_fits
from tcs.paper.counter_sheets import CounterOptions
from tcs.paper.design_pages import design_pages
from tcs.paper.play_sheets import Part
from tcs.paper.record_pages import record_pages
from tcs.paper.renderer import Document
from tcs.paper.score_pages import score_pages
from tcs.paper.style import Style, names_in, short_forms
from tcs.support.origin import column_letters
from tcs.support.problems import refuse
from tcs.support.report_model import Report

RECORDS, SCORE_SHEET = "Records", "Score sheet"
MOST_HULLS, MOST_CLASSES, MOST_LEDGER_ROWS = 2_000, 200, 600
# What is laid out at one time.
_PAGES_IN_A_VOLUME, _MATCH_UPS_IN_A_VOLUME = 8, 100

Item = TypeVar("Item")


def _batches(items: Sequence[Item], most: int, weight: Callable[[Item], int] = lambda _: 1) -> list[list[Item]]:
    """The items in order, in lists that each weigh at most `most`."""
    batches: list[list[Item]] = []
    room = 0
    for item in items:
        if weight(item) > room:
            batches.append([])
            room = most
        batches[-1].append(item)
        room -= weight(item)
    return batches


def refuse_if_too_large(verdict: Verdict, *, by_hull: bool = True) -> None:
    fleet = verdict.fleet
    if len(fleet.ships) > MOST_CLASSES or (by_hull and fleet.hulls > MOST_HULLS):
        message = (
            f"Printing is limited to {MOST_HULLS:,} hulls in {MOST_CLASSES} classes, and the fleet has "
            f"{fleet.hulls:,} in {len(fleet.ships):,}."
        )
        raise refuse(message, "Print it in parts, with lower counts.", file=verdict.file)


def _of_fleet(verdict: Verdict, livery: Livery, style: Style) -> dict[str, Any]:
    return {
        "verdict": verdict,
        "fleet": verdict.fleet,
        "scenario": verdict.scenario,
        "paint": Paint(livery.completed(verdict.fleet.name), style.ink_saving),
        "tugs": {ship.name for ship in verdict.fleet.ships if verdict.scenario.starts_safe(ship.design.role)},
    }


class CounterNames:
    """The names to print on one set of counters. One with no room even at 5 pt gets a code, which the page explains."""

    def __init__(self, verdict: Verdict, options: CounterOptions, *, has_band: bool = False) -> None:
        self._forms, self._size, self._has_band = short_forms(names_in(verdict.fleet)), options.size, has_band
        self.explanations = ""

    def __call__(self, name: str, title: str, place: int, *, note: bool = False) -> str:
        printed = self._forms.get(name, name)
        if title_fits(title.replace(name, printed), self._size, note=note, band=self._has_band):
            return printed
        code = f"{initials(name)}-{column_letters(place)}"  # a digit would run into the hull's number
        self.explanations += f" {code} is {printed}."
        return code


def _pieces(verdict: Verdict, options: CounterOptions) -> tuple[list[Piece], str]:
    """The counters, and their legend."""
    refuse_if_too_large(verdict)
    short, names = CounterNames(verdict, options, has_band=True), {}
    for place, ship in enumerate(verdict.fleet.ships, 1):
        widest_title = f"{ship.name} {'T' if ship.design.drop_tanks else ''}{ship.count}"
        names[ship.name] = short(ship.name, widest_title, place, note=verdict.scenario.starts_safe(ship.design.role))
    found = pieces(verdict, names, options.back_face, options.decoys, options.groups, with_tanks=options.has_tanks)
    return list(found), LEGEND + short.explanations


def counter_preview(verdict: Verdict, livery: Livery, style: Style, options: CounterOptions) -> dict[str, Any]:
    """The first counter of each kind."""
    (found, legend), paint = _pieces(verdict, options), _of_fleet(verdict, livery, style)["paint"]
    firsts = [next(alike) for _, alike in groupby(found, lambda piece: piece.widest_title)]
    faces = [(piece.front.title, counter_sheets.alone(piece, paint, options)) for piece in firsts]
    sheets = counter_sheets.sheets_for(len(found), options, style)
    if not options.groups and (
        advice := board(verdict.scenario, style, verdict.fleet.hulls, options).context["mat"].advice
    ):
        legend += f" {advice} Ask for group counters."
    return {"faces": faces, "shape": options.shape, "legend": legend, "counters": len(found), "sheets": sheets}


def counters(verdict: Verdict, livery: Livery, style: Style, options: CounterOptions) -> Document:
    """The counter sheets for High Guard."""
    return sheets_of_counters("counters", *_pieces(verdict, options), verdict, livery, style, options)


def sheets_of_counters(
    name: str, found: list[Piece], legend: str, verdict: Verdict, livery: Livery, style: Style, options: CounterOptions
) -> Document:
    context = _of_fleet(verdict, livery, style)
    pages = list(counter_sheets.pages(found, context["paint"], options, style))
    context |= {"legend": legend, "pages": pages, "sheets": pages[-1].sheet, "options": options}
    volumes = [{"pages": some} for some in _batches(pages, _PAGES_IN_A_VOLUME)]
    is_duplex = options.backs == "duplex"
    return Document(name, "counters.html", context, style, is_duplex, names_in(verdict.fleet), volumes, len(pages))


def class_sums(ship: Ship) -> dict[str, Any]:
    return {
        "ship": ship,
        "block": usp_block(ship, titled=False),
        "parts": part_rows(ship),
        "totals": total_rows(ship),
        "facts": list(facts(ship)),
    }


def _in_parts(
    name: str, verdict: Verdict, livery: Livery, style: Style, kinds: Mapping[str, list[list[Part]]]
) -> Document:
    """A paper whose pages have been filled already. `kinds` has them by the words that head them."""
    pages = [(kind, page) for kind, its_pages in kinds.items() for page in its_pages]
    context = _of_fleet(verdict, livery, style) | {"title": name, "pages": pages}
    volumes = [{"pages": some} for some in _batches(pages, _PAGES_IN_A_VOLUME)]
    return Document(name, "records.html", context, style, False, names_in(verdict.fleet), volumes, len(pages))


def records(verdict: Verdict, livery: Livery, style: Style, damage: FleetDamage | None = None) -> Document:
    """Each hull's damage tracks."""
    refuse_if_too_large(verdict)
    return _in_parts("records", verdict, livery, style, {RECORDS: record_pages(verdict, style, damage or {})})


def score_sheet(verdict: Verdict, livery: Livery, style: Style) -> Document:
    refuse_if_too_large(verdict)
    return _in_parts("score", verdict, livery, style, {SCORE_SHEET: score_pages(verdict, style)})


def pack(verdict: Verdict, livery: Livery, style: Style) -> Document:
    """All that a player marks in one game: the records, and then the score sheet."""
    refuse_if_too_large(verdict)
    kinds = {RECORDS: record_pages(verdict, style, {}), SCORE_SHEET: score_pages(verdict, style)}
    return _in_parts("pack", verdict, livery, style, kinds)


def designs(verdict: Verdict, livery: Livery, style: Style) -> Document:
    """Each class's USP block and sums."""
    refuse_if_too_large(verdict, by_hull=False)
    return _in_parts("designs", verdict, livery, style, {"Designs": design_pages(verdict, style)})


def roster(verdict: Verdict, livery: Livery, style: Style, waiver: str = "") -> Document:
    """The fleet on one page, to be signed."""
    refuse_if_too_large(verdict, by_hull=False)
    context = _of_fleet(verdict, livery, style) | {"waiver": waiver}
    return Document("roster", "roster.html", context, style, names=names_in(verdict.fleet))


def fleet_kit(
    verdict: Verdict,
    livery: Livery,
    style: Style,
    options: CounterOptions,
    damage: FleetDamage | None = None,
) -> Iterator[Document]:
    """The two that take longest are first and last, since two processes work inward from the ends."""
    yield records(verdict, livery, style, damage)
    yield score_sheet(verdict, livery, style)
    yield roster(verdict, livery, style)
    yield designs(verdict, livery, style)
    yield counters(verdict, livery, style, options)


def loss_chart(result: Result) -> list[tuple[str, list[tuple[Any, float]]]]:
    """For each source of loss, each side's percentage points and its bar's length as a share of the longest."""
    points = [{name: 100 * lost / s.ledger.spent for name, lost in s.ledger.sources.items()} for s in result.sides]
    longest = max(value for side in points for value in side.values())
    return [
        (name, [(side[name], float(side[name] / longest)) for side in points])
        for name in points[0]
        if any(side[name] for side in points)
    ]


def result_sheet(result: Result, style: Style, occasion: str = "", *, ledgers: Sequence[int] = (0, 1)) -> Document:
    """The result on one page that names no class, and then the ledgers of these sides."""
    ledgers = [side for side in ledgers if side < len(result.sides)]
    if (rows := sum(len(result.sides[side].ledger.losses) for side in ledgers)) > MOST_LEDGER_ROWS:
        message = f"A printed ledger is limited to {MOST_LEDGER_ROWS:,} rows, and this one has {rows:,}."
        raise refuse(message, "Read it on the screen.")
    context = {
        "result": result,
        "scenario": result.scenario,
        "chart": loss_chart(result),
        "percents_in_words": percents_in_words,
        "occasion": occasion,
        "ledgers": ledgers,
    }
    names = [*names_in(*(side.verdict.fleet for side in result.sides)), *(side.label for side in result.sides)]
    return Document("result", "result.html", context, style, names=names)


def _critical_rows() -> dict[int, list[str]]:
    return {total: [CRITICAL_NAMES[harm] for harm in row] for total, row in combat_tables.CRITICALS.items()}


def match_up_sheet(odds: Odds, style: Style) -> Document:
    """Every match-up of each side, and then the damage tables."""
    sections = [
        (side, some) for side, matches in enumerate(odds.sides) for some in _batches(matches, _MATCH_UPS_IN_A_VOLUME)
    ]
    batches = _batches(sections, _MATCH_UPS_IN_A_VOLUME, lambda section: len(section[1]))
    volumes = [{"sections": some, "with_tables": some is batches[-1]} for some in batches]
    context = {"odds": odds, "scenario": odds.scenario, "tables": combat_tables, "criticals": _critical_rows()}
    context |= {
        "sections": sections,
        "with_tables": True,
        "strips": list(referee_card.strips(odds.every_damage_throw)),
    }
    context |= {"strip_key": referee_card.strip_key(), "strip_error": referee_card.strip_error_in_percent()}
    context["most_from_a_strip"] = MOST_FROM_A_STRIP
    return Document("odds", "odds.html", context, style, names=names_in(*odds.fleets), volumes=volumes)


def board(scenario: Scenario, style: Style, hulls: int = 0, options: CounterOptions | None = None) -> Document:
    """The battle mat for fleets of up to so many hulls, or else for the scenario's usual ones."""
    mat = battle_mat(scenario, style, hulls or usual_hulls(scenario), (options or CounterOptions()).shape)
    return Document("board", "board.html", {"scenario": scenario, "mat": mat}, style, pages=len(mat.sheets))


def referees_card(scenario: Scenario, style: Style, *, with_skill_checks: bool = False) -> Document:
    """One leaf with the turn and its tables, and a second with the volley tables."""
    context = {"scenario": scenario, "positions": positions, "card": referee_card, "combat": combat_tables}
    context["skill_checks"] = {asset: referee_card.chances(asset) for asset in range(1, 21) if with_skill_checks}
    context |= {"volleys": referee_card.volley_tables(), "criticals": _critical_rows()}
    return Document("referee", "referee.html", context, style)


def table_aids(
    scenario: Scenario,
    style: Style,
    hulls: int = 0,
    options: CounterOptions | None = None,
    *,
    with_skill_checks: bool = False,
) -> Iterator[Document]:
    yield board(scenario, style, hulls, options)
    yield referees_card(scenario, style, with_skill_checks=with_skill_checks)
    yield Document("rules", "booklet.html", booklet_context(scenario), style)


def report_paper(
    name: str, kind: str, reports: Sequence[Report], style: Style, names: Sequence[str], *, is_illegal: bool = False
) -> Document:
    """Each report begins a page. `kind` stands above its title, and `names` are as in Document."""
    return Document(
        name, "report.html", {"kind": kind, "reports": reports, "is_illegal": is_illegal}, style, names=names
    )
