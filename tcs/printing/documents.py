"""The kit's documents: what each template is given."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby
from math import ceil
from typing import Any

from tcs.combat import positions
from tcs.combat import tables as combat_tables
from tcs.combat.odds import Odds
from tcs.legality.scenario import SETTINGS, Scenario
from tcs.legality.scenario_file import value_text
from tcs.legality.verdict import Verdict
from tcs.livery import Livery, initials
from tcs.printing import counter_sheets, tracks
from tcs.printing.counter_sheets import CounterOptions
from tcs.printing.faces import Paint, title_fits
from tcs.printing.render import Document
from tcs.printing.scale_faces import SCALES, scale_pieces
from tcs.printing.ship_faces import LEGEND, Piece, pieces
from tcs.printing.style import Style
from tcs.scoring import tables
from tcs.scoring.damage import UNDAMAGED, FleetDamage
from tcs.scoring.result import READINGS, Result, shown
from tcs.ships.origin import column_letters
from tcs.ships.ship import Ship
from tcs.ships.sums import facts, part_rows, total_rows
from tcs.ships.usp import usp_block

PAGE_MARGIN = 12.0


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
    codes = []

    def short(name: str, title: str, place: int, *, note: bool = False) -> str:
        """A name with no room even at 5 pt gets a code, which the page explains."""
        if title_fits(title, options.size, note=note, band=bool(scale)):
            return name
        code = f"{initials(name)}-{column_letters(place)}"  # a digit would run into the hull's number
        codes.append(f" {code} is {name}.")
        return code

    if scale:
        found = list(scale_pieces(verdict.fleet, scale, short, options.back_face, options.decoys))
    else:
        names = {
            s.name: short(
                s.name,
                f"{s.name} {'T' * bool(s.design.drop_tanks)}{s.count}",
                place,
                note=verdict.scenario.starts_safe(s.design.role),
            )
            for place, s in enumerate(verdict.fleet.ships, 1)
        }
        found = list(pieces(verdict, names, options.back_face, options.decoys))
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
    """For High Guard, or for one of the other scales."""
    (found, legend), context = _pieces(verdict, options, scale), _of_fleet(verdict, livery, style)
    pages = list(counter_sheets.pages(found, context["paint"], options, style))
    context |= {"legend": legend, "pages": pages, "options": options}
    name = f"counters-{scale}" if scale else "counters"
    return Document(name, "counters.html", context, style, duplex=options.backs == "duplex")


def _record(ship: Ship, verdict: Verdict, damage: FleetDamage, width: float) -> dict[str, Any]:
    tracks_for = cache(partial(tracks.tracks, ship, verdict))
    hulls = [(hull, tracks_for(damage.get((ship.name, hull), UNDAMAGED))) for hull in range(1, ship.count + 1)]
    bands = []
    for band in tracks.arrange(hulls[0][1], width):
        each = tracks.hulls_in_a_block(band)
        blocks = [
            (list(tracks.block(some, band, ship.name)), len(some) * band.lines * tracks.BOX)
            for some in (hulls[start : start + each] for start in range(0, len(hulls), each))
        ]
        bands.append({"headings": (list(tracks.headings(hulls[0][1], band)), tracks.HEADER_HEIGHT), "blocks": blocks})
    return {**class_sums(ship), "bands": bands}


def class_sums(ship: Ship) -> dict[str, Any]:
    return {
        "ship": ship,
        "block": usp_block(ship, titled=False),
        "parts": part_rows(ship),
        "totals": total_rows(ship),
        "facts": list(facts(ship)),
    }


def records(verdict: Verdict, livery: Livery, style: Style, damage: FleetDamage | None = None) -> Document:
    width = style.width - 2 * PAGE_MARGIN
    found = [_record(ship, verdict, damage or {}, width - 0.2) for ship in verdict.fleet.ships]
    return Document(
        "records", "records.html", _of_fleet(verdict, livery, style) | {"records": found, "width": width}, style
    )


def roster(verdict: Verdict, livery: Livery, style: Style, waiver: str = "") -> Document:
    return Document("roster", "roster.html", _of_fleet(verdict, livery, style) | {"waiver": waiver}, style)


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


def result_sheet(result: Result, style: Style, occasion: str = "", *, ledger: bool = True) -> Document:
    context = {
        "result": result,
        "scenario": result.scenario,
        "chart": loss_chart(result),
        "shown": shown,
        "occasion": occasion,
        "with_ledger": ledger,
    }
    return Document("result", "result.html", context, style)


def match_up_sheet(odds: Odds, style: Style) -> Document:
    return Document("odds", "odds.html", {"odds": odds, "scenario": odds.scenario, "tables": combat_tables}, style)


def scenario_rows(scenario: Scenario) -> list[tuple[str, str, str]]:
    return [(key, value_text(scenario.value(key)).strip('"'), setting.meaning) for key, setting in SETTINGS.items()]


def table_aids(scenario: Scenario, style: Style) -> Iterator[Document]:
    context = {"scenario": scenario, "positions": positions}
    yield Document("board", "board.html", context, style)
    in_force = [words[scenario.value(f"scoring.{switch}")] for switch, words in READINGS.items()]
    yield Document("referee", "referee.html", context | {"tables": tables, "readings": in_force}, style)
