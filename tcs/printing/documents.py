"""The kit's documents: what each template is given."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import groupby
from math import ceil
from typing import Any, TypeVar

from tcs.combat import positions
from tcs.combat import tables as combat_tables
from tcs.combat.damage import UNDAMAGED, FleetDamage
from tcs.combat.odds import Odds
from tcs.combat.results import CRITICAL_NAMES
from tcs.combat.volleys import MOST_FROM_A_STRIP
from tcs.legality.verdict import Verdict
from tcs.printing import bogeys, combat_card, counter_sheets, rulings, tracks, volley_tables
from tcs.printing.booklet import booklet_context
from tcs.printing.counter_sheets import CounterOptions
from tcs.printing.faces import Paint, title_fits
from tcs.printing.names import names_in, short_forms
from tcs.printing.render import Document
from tcs.printing.scale_faces import SCALES, scale_pieces
from tcs.printing.ship_faces import LEGEND, Piece, pieces
from tcs.printing.style import Style
from tcs.rules.scenario import Scenario
from tcs.scales import skill
from tcs.scoring import tables
from tcs.scoring.result import READINGS, Result, percents_in_words
from tcs.ships.livery import Livery, initials
from tcs.ships.ship import Ship
from tcs.ships.sums import facts, part_rows, total_rows
from tcs.ships.usp import usp_block
from tcs.support.origin import column_letters
from tcs.support.problems import refuse

PAGE_MARGIN = 12.0
MOST_HULLS, MOST_CLASSES, MOST_LEDGER_ROWS = 2_000, 200, 600
# What is laid out at one time. A class's sums weigh as much as ten hulls' tracks.
_COUNTER_PAGES_IN_A_VOLUME, _MATCH_UPS_IN_A_VOLUME = 8, 100
_HULLS_IN_A_VOLUME, _HULLS_IN_A_RECORD, _HULLS_LIKE_SUMS = 400, 200, 10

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


def _refuse_if_too_large(verdict: Verdict, *, by_hull: bool = True) -> None:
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


def _pieces(verdict: Verdict, options: CounterOptions, scale: str | None = None) -> tuple[list[Piece], str]:
    """The counters, and their legend."""
    if scale == bogeys.BOGEYS:
        return list(bogeys.bogey_pieces()), bogeys.LEGEND
    _refuse_if_too_large(verdict, by_hull=scale in (None, "mayday", "task-force"))
    codes, forms = [], short_forms(names_in(verdict.fleet))

    def short(name: str, title: str, place: int, *, note: bool = False) -> str:
        """The name to print. One with no room even at 5 pt gets a code, which the page explains."""
        printed = forms.get(name, name)
        if title_fits(title.replace(name, printed), options.size, note=note, band=bool(scale)):
            return printed
        code = f"{initials(name)}-{column_letters(place)}"  # a digit would run into the hull's number
        codes.append(f" {code} is {printed}.")
        return code

    if scale:
        found = list(scale_pieces(verdict.fleet, scale, short, options.back_face, options.decoys))
    else:
        names = {
            s.name: short(
                s.name,
                f"{s.name} {'T' if s.design.drop_tanks else ''}{s.count}",
                place,
                note=verdict.scenario.starts_safe(s.design.role),
            )
            for place, s in enumerate(verdict.fleet.ships, 1)
        }
        found = list(
            pieces(verdict, names, options.back_face, options.decoys, options.groups, with_tanks=options.has_tanks)
        )
    return found, (f"Figures: {SCALES[scale][1]}." if scale else LEGEND) + "".join(codes)


def counter_preview(verdict: Verdict, livery: Livery, style: Style, options: CounterOptions) -> dict[str, Any]:
    """The first counter of each kind."""
    (found, legend), paint = _pieces(verdict, options), _of_fleet(verdict, livery, style)["paint"]
    firsts = [next(alike) for _, alike in groupby(found, lambda piece: piece.widest_title)]
    faces = [(piece.front.title, counter_sheets.alone(piece, paint, options)) for piece in firsts]
    sheets = ceil(len(found) / counter_sheets.per_sheet(options, style))
    return {"faces": faces, "shape": options.shape, "legend": legend, "counters": len(found), "sheets": sheets}


def counters(
    verdict: Verdict, livery: Livery, style: Style, options: CounterOptions, scale: str | None = None
) -> Document:
    """The counter sheets, for High Guard or for one of the other scales."""
    (found, legend), context = _pieces(verdict, options, scale), _of_fleet(verdict, livery, style)
    pages = list(counter_sheets.pages(found, context["paint"], options, style))
    context |= {"legend": legend, "pages": pages, "sheets": pages[-1].sheet, "options": options}
    name = f"counters-{scale}" if scale else "counters"
    volumes = [{"pages": some} for some in _batches(pages, _COUNTER_PAGES_IN_A_VOLUME)]
    return Document(name, "counters.html", context, style, options.backs == "duplex", names_in(verdict.fleet), volumes)


def _record(ship: Ship, numbers: Sequence[int], verdict: Verdict, damage: FleetDamage, width: float) -> dict[str, Any]:
    tracks_for = cache(partial(tracks.tracks, ship, verdict))
    hulls = [(hull, tracks_for(damage.get((ship.name, hull), UNDAMAGED))) for hull in numbers]
    bands = []
    for band in tracks.arrange(hulls[0][1], width):
        each = tracks.hulls_in_a_block(band)
        blocks = [
            (list(tracks.block(some, band, ship.name)), len(some) * band.pitch)
            for some in (hulls[start : start + each] for start in range(0, len(hulls), each))
        ]
        bands.append({"headings": (list(tracks.headings(hulls[0][1], band)), tracks.HEADER_HEIGHT), "blocks": blocks})
    used = max(damage.get((ship.name, hull), UNDAMAGED).missile_turns_used for hull in numbers)
    missiles = tracks.missile_track(ship, verdict, used)
    return {**class_sums(ship), "bands": bands, "hulls": len(numbers), "missiles": missiles}


def class_sums(ship: Ship) -> dict[str, Any]:
    return {
        "ship": ship,
        "block": usp_block(ship, titled=False),
        "parts": part_rows(ship),
        "totals": total_rows(ship),
        "facts": list(facts(ship)),
    }


def records(verdict: Verdict, livery: Livery, style: Style, damage: FleetDamage | None = None) -> Document:
    """Each class's sums, and each hull's damage tracks."""
    _refuse_if_too_large(verdict)
    width = style.width - 2 * PAGE_MARGIN
    found = [
        _record(ship, numbers, verdict, damage or {}, width - 0.2)
        for ship in verdict.fleet.ships
        for numbers in _batches(range(1, ship.count + 1), _HULLS_IN_A_RECORD)
    ]
    context = _of_fleet(verdict, livery, style) | {"records": found, "width": width}
    batches = _batches(found, _HULLS_IN_A_VOLUME, lambda record: _HULLS_LIKE_SUMS + record["hulls"])
    volumes = [{"records": some} for some in batches]
    return Document("records", "records.html", context, style, names=names_in(verdict.fleet), volumes=volumes)


def roster(verdict: Verdict, livery: Livery, style: Style, waiver: str = "") -> Document:
    """The fleet on one page, to be signed."""
    _refuse_if_too_large(verdict, by_hull=False)
    context = _of_fleet(verdict, livery, style) | {"waiver": waiver}
    return Document("roster", "roster.html", context, style, names=names_in(verdict.fleet))


def fleet_kit(
    verdict: Verdict,
    livery: Livery,
    style: Style,
    options: CounterOptions,
    damage: FleetDamage | None = None,
    waiver: str = "",
) -> Iterator[Document]:
    yield counters(verdict, livery, style, options)
    yield records(verdict, livery, style, damage)
    yield roster(verdict, livery, style, waiver)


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
        "strips": list(volley_tables.strips(odds.every_damage_throw)),
    }
    context |= {"strip_key": volley_tables.strip_key(), "strip_error": volley_tables.strip_error_in_percent()}
    context["most_from_a_strip"] = MOST_FROM_A_STRIP
    return Document("odds", "odds.html", context, style, names=names_in(*odds.fleets), volumes=volumes)


def table_aids(scenario: Scenario, style: Style, *, with_skill_checks: bool = False) -> Iterator[Document]:
    context = {"scenario": scenario, "positions": positions}
    yield Document("board", "board.html", context, style)
    in_force = [words[scenario.value(f"scoring.{switch}")] for switch, words in READINGS.items()]
    context |= {"tables": tables, "readings": in_force, "card": combat_card, "combat": combat_tables}
    context["skill_checks"] = {asset: skill.chances(asset) for asset in range(1, 21) if with_skill_checks}
    context |= {"results": list(rulings.results(scenario)), "volleys": volley_tables.volley_tables()}
    yield Document("referee", "referee.html", context | {"criticals": _critical_rows()}, style)
    yield Document("rules", "booklet.html", booklet_context(scenario), style)
