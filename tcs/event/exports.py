"""Standings and results as .xlsx and CSV."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from tcs.event.caveats import caveats
from tcs.event.entries import registered
from tcs.event.model import Event
from tcs.event.standings import standings
from tcs.ships.usp import usp
from tcs.support.figures import plain
from tcs.workbook.cells import writing

_STANDINGS = (
    "Place",
    "Entrant",
    "Fleet",
    "Points",
    "Mean margin",
    "Opponents' points",
    "Won",
    "Drawn",
    "Lost",
    "Byes",
    "Dropped",
    "Reached",
)
_RESULTS = ("Round", "Table", "A", "B", "Outcome", "Winner", "A lost %", "B lost %", "A penalty", "B penalty")
_FLEETS = ("Entrant", "Fleet", "Class", "Hulls", "USP", "Tons", "Each, MCr", "Class, MCr")


def _results(event: Event) -> Iterator[list[Any]]:
    for round_ in event.published:
        for game in round_.games:
            a, b, *_ = *(entrant.name for entrant in game.entrants), None
            row: list[Any] = [round_.number, game.table, a, b]
            if outcome := game.outcome:
                winner = game.goes_on.name if game.goes_on else None
                lost = map(plain, outcome.lost) if outcome.lost else (None, None)
                yield [*row, "draw" if outcome.drawn else outcome.kind, winner, *lost, *map(plain, outcome.penalties)]
            else:
                yield [*row, "bye" if game.is_bye else None, *[None] * 5]


def _frames(event: Event) -> dict[str, pd.DataFrame]:
    table = standings(event)
    rows: dict[str, tuple[tuple[str, ...], list[list[Any]]]] = {
        "Standings": (_STANDINGS, [list(standing.as_json().values()) for standing in table]),
        "Results": (_RESULTS, list(_results(event))),
    }
    if doubts := caveats(event):
        rows["Caveats"] = (("Caveat",), [[doubt] for doubt in doubts])
    if event.settings.revealed:
        ships = ((s.entrant, ship) for s in table for ship in registered(event, s.entrant).fleet.ships)
        lists = [
            [e.name, e.fleet, s.name, s.count, usp(s), plain(s.tons), plain(s.price), plain(s.cost)] for e, s in ships
        ]
        rows["Fleets"] = (_FLEETS, lists)
    return {name: pd.DataFrame(body, columns=list(header), dtype=object) for name, (header, body) in rows.items()}


def _inert(cell: Any) -> Any:
    """The value, with an apostrophe before text that begins like a formula.

    A spreadsheet would run these as formulas, and a CSV file has no other way to say that they are text.
    """
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")) else cell


def exports(event: Event) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content."""
    frames, book = _frames(event), writing.new_workbook()
    for name, frame in frames.items():
        sheet = writing.add_sheet(book, name)
        for row, cells in enumerate([frame.columns.tolist(), *frame.to_numpy().tolist()], 1):
            for column, value in enumerate(cells, 1):
                writing.put(sheet, row, column, value, writing.HEADER if row == 1 else writing.ENTRY)
        widths = (max(len(str(cell.value)) for cell in column) + 4 for column in sheet.columns)
        writing.set_widths(sheet, (min(width, 60) for width in widths))
        sheet.freeze_panes = "A2"
        writing.fit_to_page(sheet)
    yield "standings.xlsx", writing.to_bytes(book, "Standings")
    for name, frame in frames.items():
        yield (
            f"{name.lower()}.csv",
            frame.apply(lambda column: pd.Series(map(_inert, column), dtype=object))
            .to_csv(index=False)
            .encode("utf-8-sig"),
        )
