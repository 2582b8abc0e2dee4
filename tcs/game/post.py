"""The files that go between a game and its players."""

from collections.abc import Iterator
from pathlib import Path, PurePath

from tcs.captains.orders import Orders
from tcs.game import stamps, store
from tcs.game.board import Board, entry_of, labels_of
from tcs.game.model import Game, OrderWords
from tcs.game.reports import report
from tcs.game.seals import latest_seal, turn_seal
from tcs.reports.model import Report
from tcs.services.contenders import OrdersChoice, battle_files, chosen_orders
from tcs.support.files import Upload, read_bytes, safe_name
from tcs.support.own_files import signed
from tcs.workbook.cells import writing
from tcs.workbook.orders.writer import add_orders_sheet

_PUBLIC = "public.txt"


def posted_orders(game: Game, side: int) -> OrderWords:
    """The orders that a side's workbook for the coming turn starts with: any that are filed, or else its last."""
    last = [play.decisions.orders[side] for play in game.turns[-1:] if game.filed[side] is None]
    return last[0] if last else game.coming_orders(side)


def orders_workbook(game: Game, side: int) -> bytes:
    """One side's orders for the coming turn, which start as its last, with its latest report."""
    book, fleet = writing.new_workbook(), entry_of(game.players[side]).fleet
    add_orders_sheet(book, [ship.name for ship in fleet.ships], posted_orders(game, side))
    sheet = writing.own_sheet(book, stamps.SHEET, str(stamps.stamp_for(game, side)))
    latest = report(game, game.turn, side)
    writing.set_widths(sheet, [160])
    row = 2
    for title, lines in ((latest.title, [latest.subtitle]), *((each.title, each.lines) for each in latest.sections)):
        writing.put(sheet, row := row + 1, 1, title, writing.GROUP)
        for line in lines:
            writing.put(sheet, row := row + 1, 1, line, writing.PROSE)
    return writing.to_bytes(book, "Orders")


def received_orders(game: Game, side: int, choice: OrdersChoice) -> Orders:
    """The orders in a file, or a stock set. A workbook that was written for another side or turn is refused."""
    if isinstance(choice, Upload):
        stamps.refuse_if_for_another(game, side, choice)
    return chosen_orders(choice, entry_of(game.players[side]))


def as_text(its_report: Report) -> bytes:
    return signed(its_report.text)


def outdated_folders(game: Game, folder: Path) -> Iterator[Path]:
    """Those that `post` wrote here for a turn that no longer stands, and another game's that is in the way."""
    for file in sorted(folder.glob(f"turn-*/{_PUBLIC}")):
        if (number := file.parent.name.removeprefix("turn-")).isdecimal() and int(number) >= game.turn:
            text = read_bytes(file).decode("utf-8", "replace")
            if int(number) == game.turn:
                is_outdated = latest_seal(game, game.turn) not in text
            else:
                is_outdated = any(turn_seal(game, play) in text for play in game.plays)
            if is_outdated:
                yield file.parent


def post(game: Game) -> dict[PurePath, bytes]:
    """What to send out after the latest turn: the public report, and a folder for each player."""
    folder = PurePath(f"turn-{game.turn}")
    files = {folder / _PUBLIC: as_text(report(game, game.turn, None))}
    for side, label in enumerate(labels_of(game)):
        if game.players[side].is_computer:
            continue
        own = folder / f"{'ab'[side]}-{safe_name(label)}"
        files[own / "report.txt"] = as_text(report(game, game.turn, side))
        if not game.is_over:
            files[own / f"orders-for-turn-{game.turn + 1}.xlsx"] = orders_workbook(game, side)
    return files


def for_anyone_to_verify(game: Game) -> dict[str, bytes]:
    """An event's game as a file of its own, once it is over and its seed is no secret."""
    return {f"game{store.SUFFIX}": store.to_bytes(game)} if game.table and game.is_over else {}


def exported(game: Game) -> dict[str, bytes]:
    """By their names: both workbooks with their hit logs, the story, and the scenario's file if it is no preset."""
    board, entries = Board.latest(game), [entry_of(player) for player in game.players]
    return battle_files(entries, board.muster, [play.whole() for play in game.turns], board.concession)
