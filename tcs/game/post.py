"""The files that go between a game and its players."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from tcs.captains.orders import Orders
from tcs.game import store
from tcs.game.board import Board, entry_of, labels_of
from tcs.game.model import Game, OrderWords
from tcs.game.reports import report
from tcs.game.seals import latest_seal, turn_seal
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


class Stamp(NamedTuple):
    """What an orders workbook says that it is for."""

    side: int
    turn: int
    code: str
    seal: str | None


def stamp_in(upload: Upload) -> Stamp | None:
    try:
        sheet = open_book(upload.data).named(_REPORT_SHEET)
        found = sheet and _STAMP.search(cell_text(sheet.read(1).cells.get((1, 1), "")))
    except InputError as error:
        raise error.in_file(upload.file) from None
    return Stamp("AB".index(found[1]), int(found[2]), found[3], found[4]) if found else None


def posted_orders(game: Game, side: int) -> OrderWords:
    """The orders that a side's workbook for the coming turn starts with: any that are filed, or else its last."""
    last = [play.decisions.orders[side] for play in game.turns[-1:] if game.filed[side] is None]
    return last[0] if last else game.coming_orders(side)


def code_of(game: Game) -> str:
    return game.digest("code", [entry_of(player).fleet.fingerprint for player in game.players]).hex()[:8].upper()


def orders_workbook(game: Game, side: int) -> bytes:
    """One side's orders for the coming turn, which start as its last, with its latest report."""
    book, fleet = writing.new_workbook(), entry_of(game.players[side]).fleet
    add_orders_sheet(book, [ship.name for ship in fleet.ships], posted_orders(game, side))
    stamp = f"Orders of side {'AB'[side]} for turn {game.turn + 1} of game {code_of(game)}"
    stamp += f", after seal {latest_seal(game, game.turn)}"
    sheet, latest = writing.own_sheet(book, _REPORT_SHEET, stamp), report(game, game.turn, side)
    writing.set_widths(sheet, [160])
    row = 2
    for title, lines in ((latest.title, [latest.subtitle]), *((each.title, each.lines) for each in latest.sections)):
        writing.put(sheet, row := row + 1, 1, title, writing.GROUP)
        for line in lines:
            writing.put(sheet, row := row + 1, 1, line, writing.PROSE)
    return writing.to_bytes(book, "Orders")


def follows_the_last_turn(game: Game, seal: str | None) -> bool:
    """Whether a workbook was written after the turn that now stands last. Release 1.0 stamped no seal."""
    if seal is None:
        return not any(play.is_taken_back and play.turn == game.turn for play in game.plays)
    return seal == latest_seal(game, game.turn)


def _refuse_if_for_another(game: Game, side: int, upload: Upload) -> None:
    if not (stamp := stamp_in(upload)):
        return
    if stamp.code != code_of(game):
        whose = "another game"
    elif stamp.side != side:
        whose = f"{labels_of(game)[1 - side]}, not {labels_of(game)[side]}"
    elif stamp.turn != game.turn + 1:
        whose = f"turn {stamp.turn}, and the coming turn is {game.turn + 1}"
    elif not follows_the_last_turn(game, stamp.seal):
        whose = f"a turn {stamp.turn} that was cancelled when turn {game.turn} was taken back"
    else:
        return
    fix = f"Use the right workbook. To use this one all the same, delete its {_REPORT_SHEET} sheet."
    raise refuse(f"These orders are for {whose}.", fix, cell=f"{_REPORT_SHEET}!A1", file=upload.file)


def received_orders(game: Game, side: int, choice: OrdersChoice) -> Orders:
    """The orders in a file, or a stock set. A workbook that was written for another side or turn is refused."""
    if isinstance(choice, Upload):
        _refuse_if_for_another(game, side, choice)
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
