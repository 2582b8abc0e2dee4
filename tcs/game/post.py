"""The files that go between a game and its players."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePath

from tcs.captains.orders import Orders
from tcs.game import store
from tcs.game.board import Board, entry_of, labels_of
from tcs.game.model import Game, commitment_to
from tcs.game.reports import report
from tcs.game.seals import latest_seal
from tcs.reports.model import Report
from tcs.services.contenders import OrdersChoice, battle_files, chosen_orders
from tcs.support.files import Upload, read_bytes, safe_name
from tcs.support.own_files import signed
from tcs.support.problems import InputError, refuse
from tcs.workbook.cells import writing
from tcs.workbook.formats import open_book
from tcs.workbook.formats.sheets import cell_text
from tcs.workbook.orders.writer import add_orders_sheet

_REPORT_SHEET, _PUBLIC = "Report", "public.txt"
_STAMP = re.compile(r"Orders of side ([AB]) for turn (\d+) of game (\w+)(?:, after seal (\w+))?")


def _code(game: Game) -> str:
    return game.digest("code", [entry_of(player).fleet.fingerprint for player in game.players]).hex()[:8].upper()


def orders_workbook(game: Game, side: int) -> bytes:
    """One side's orders for the coming turn, which start as its last, with its latest report."""
    book, fleet = writing.new_workbook(), entry_of(game.players[side]).fleet
    last = [play.decisions.orders[side] for play in game.turns[-1:] if game.filed[side] is None]
    add_orders_sheet(book, [ship.name for ship in fleet.ships], last[0] if last else game.coming_orders(side))
    stamp = f"Orders of side {'AB'[side]} for turn {game.turn + 1} of game {_code(game)}"
    stamp += f", after seal {latest_seal(game, game.turn)}"
    sheet, latest = writing.own_sheet(book, _REPORT_SHEET, stamp), report(game, game.turn, side)
    writing.set_widths(sheet, [160])
    row = 2
    for title, lines in ((latest.title, [latest.subtitle]), *((each.title, each.lines) for each in latest.sections)):
        writing.put(sheet, row := row + 1, 1, title, writing.GROUP)
        for line in lines:
            writing.put(sheet, row := row + 1, 1, line, writing.PROSE)
    return writing.to_bytes(book, "Orders")


def _follows_the_last_turn(game: Game, seal: str | None) -> bool:
    """Whether a workbook was written after the turn that now stands last. Release 1.0 stamped no seal."""
    if seal is None:
        return not any(play.is_taken_back and play.turn == game.turn for play in game.plays)
    return seal == latest_seal(game, game.turn)


def _refuse_if_for_another(game: Game, side: int, upload: Upload) -> None:
    sheet = open_book(upload.data).named(_REPORT_SHEET)
    if not (sheet and (found := _STAMP.search(cell_text(sheet.read(1).cells.get((1, 1), ""))))):
        return
    if found[3] != _code(game):
        whose = "another game"
    elif found[1] != "AB"[side]:
        whose = f"{labels_of(game)[1 - side]}, not {labels_of(game)[side]}"
    elif int(found[2]) != game.turn + 1:
        whose = f"turn {found[2]}, and the coming turn is {game.turn + 1}"
    elif not _follows_the_last_turn(game, found[4]):
        whose = f"a turn {found[2]} that was cancelled when turn {game.turn} was taken back"
    else:
        return
    fix = f"Use the right workbook. To use this one all the same, delete its {_REPORT_SHEET} sheet."
    raise refuse(f"These orders are for {whose}.", fix, cell=sheet.address(1, 1), file=upload.file)


def received_orders(game: Game, side: int, choice: OrdersChoice) -> Orders:
    """The orders in a file, or a stock set. A workbook that was written for another side or turn is refused."""
    if isinstance(choice, Upload):
        try:
            _refuse_if_for_another(game, side, choice)
        except InputError as error:
            raise error.in_file(choice.file) from None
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
                is_outdated = any(commitment_to(seed) in text for seed in game.seeds)
            if is_outdated:
                yield file.parent


def post(game: Game) -> dict[PurePath, bytes]:
    """What to send out after the latest turn: the public report, and a folder for each player."""
    folder = PurePath(f"turn-{game.turn}")
    files = {folder / _PUBLIC: as_text(report(game, game.turn, None))}
    for side, label in enumerate(labels_of(game)):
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
