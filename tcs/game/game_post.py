"""The files that go between a game and its players, and the stamp that says whose each is.

It ends in a key that is made from the game's secret seed, so a player cannot change it into another's.
"""

import re
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from tcs.battle.contenders import OrdersChoice, battle_files, chosen_orders
from tcs.game import game_file
from tcs.game.board import Board, entry_of, labels_of
from tcs.game.game_model import Game, OrderWords, latest_seal, turn_seal
from tcs.game.game_reports import report
from tcs.game.sight import Sight, in_lines, places
from tcs.support.files import Upload, read_bytes, safe_name, signed
from tcs.support.problems import InputError, refuse
from tcs.support.report_model import Report
from tcs.support.text import one_line
from tcs.workbook import writer
from tcs.workbook.formats import open_book
from tcs.workbook.orders import Orders
from tcs.workbook.orders_sheet import add_orders_sheet
from tcs.workbook.sheets import Value, cell_text

SHEET = "Report"
CELL = f"{SHEET}!A1"
_STAMP = re.compile(r"Orders of side ([AB]) for turn (\d{1,9}) of game (\w+)(?:, after seal (\w+))?(?:, key (\w+))?")
_KEY_LENGTH = 16

_PUBLIC = "public.txt"


class Stamp(NamedTuple):
    side: int
    turn: int
    code: str  # the game's
    seal: str | None  # of the turn before. Release 1.0 stamped none
    key: str | None  # releases before 3.0 stamped none

    def __str__(self) -> str:
        about = f"side {'AB'[self.side]} for turn {self.turn} of game {self.code}"
        return f"Orders of {about}, after seal {self.seal}, key {self.key}"


def code_of(game: Game) -> str:
    return game.key[:8].upper()


def keyless_code_of(game: Game) -> str:
    """What stamps without a key call the game. No other shows it, so cutting off a key does not make such a stamp."""
    return game.digest("code", [entry_of(player).fleet.fingerprint for player in game.players]).hex()[:8].upper()


def _key(game: Game, stamp: Stamp, seed: int = -1) -> str:
    """By default it is from the latest seed, which is the only one that no ending has published."""
    return game.digest("orders", stamp.side, stamp.turn, stamp.seal, seed=seed).hex()[:_KEY_LENGTH]


def stamp_for(game: Game, side: int) -> Stamp:
    """The stamp of one side's workbook for the coming turn."""
    stamp = Stamp(side, game.turn + 1, code_of(game), latest_seal(game, game.turn), None)
    return stamp._replace(key=_key(game, stamp))


def _cells_in(upload: Upload, most: int | None = None) -> dict[tuple[int, int], Value]:
    try:
        sheet = open_book(upload.data).named(SHEET)
        return sheet.read(most).cells if sheet else {}
    except InputError as error:
        raise error.in_file(upload.file) from None


def stamp_in(upload: Upload) -> Stamp | None:
    found = _STAMP.search(cell_text(_cells_in(upload, 1).get((1, 1), "")))
    return Stamp("AB".index(found[1]), int(found[2]), found[3], found[4], found[5]) if found else None


def _lines_in(upload: Upload) -> set[str]:
    return {one_line(cell_text(cell)) for cell in _cells_in(upload).values()}


def refuse_if_changed(game: Game, stamp: Stamp, upload: Upload) -> None:
    """Refuse a stamp of this game that is not as tcs wrote it."""
    if stamp.code == code_of(game):
        is_changed = all(stamp.key != _key(game, stamp, seed) for seed in range(len(game.seeds)))
    else:  # it has no key, but the report under it says whom it was for
        own, other = (report(game, 0, side).subtitle for side in (stamp.side, 1 - stamp.side))
        is_changed = own != other and one_line(other) in _lines_in(upload)
    if is_changed:
        message = "The line that says whose orders these are, and for which turn, has been changed."
        fix = "Have the player fill in the workbook as it was posted, and leave that line alone."
        raise refuse(message, fix, cell=CELL, file=upload.file)


def proves_its_side(game: Game, stamp: Stamp, upload: Upload) -> bool:
    """Whether a workbook for the coming turn shows that it is that side's, with no referee to say who sent it.

    One without a key must hold that side's report of its own fleet, line for line. That proves nothing once the enemy
    has identified every hull, and so could have written it.
    """
    if stamp.code == code_of(game):
        return stamp.key == _key(game, stamp)
    sight = Sight(Board.latest(game), stamp.side)
    unidentified = sight.own_contacts()
    private = [*in_lines(places(sight, stamp.side)), *unidentified]
    return bool(unidentified) and _lines_in(upload).issuperset(map(one_line, private))


def _follows_the_last_turn(game: Game, seal: str | None) -> bool:
    """Whether a workbook was written after the turn that now stands last."""
    if seal is None:
        return not any(play.is_taken_back and play.turn == game.turn for play in game.plays)
    return seal == latest_seal(game, game.turn)


def refuse_if_for_another(game: Game, side: int, upload: Upload) -> None:
    """Refuse a workbook that was written for another game, side or turn. One with no stamp is the referee's affair."""
    stamp = stamp_in(upload)
    if stamp is None:
        return
    is_of_this_game = stamp.code in (code_of(game), keyless_code_of(game))
    if is_of_this_game:
        refuse_if_changed(game, stamp, upload)
    if not is_of_this_game:
        whose = "another game"
    elif stamp.side != side:
        whose = f"{labels_of(game)[1 - side]}, not {labels_of(game)[side]}"
    elif stamp.turn != game.turn + 1:
        whose = f"turn {stamp.turn}, and the coming turn is {game.turn + 1}"
    elif not _follows_the_last_turn(game, stamp.seal):
        whose = f"a turn {stamp.turn} that was cancelled when turn {game.turn} was taken back or corrected"
    else:
        return
    fix = f"Use the right workbook. To use this one all the same, delete its {SHEET} sheet."
    raise refuse(f"These orders are for {whose}.", fix, cell=CELL, file=upload.file)


def posted_orders(game: Game, side: int) -> OrderWords:
    """The orders that a side's workbook for the coming turn starts with: any that are filed, or else its last."""
    last = [play.decisions.orders[side] for play in game.turns[-1:] if game.filed[side] is None]
    return last[0] if last else game.coming_orders(side)


def orders_workbook(game: Game, side: int) -> bytes:
    """One side's orders for the coming turn, which start as its last, with its latest report."""
    book, fleet = writer.NewBook(), entry_of(game.players[side]).fleet
    add_orders_sheet(book, [ship.name for ship in fleet.ships], posted_orders(game, side))
    sheet = book.add_own_sheet(SHEET, str(stamp_for(game, side)))
    latest = report(game, game.turn, side)
    sheet.set_widths([160])
    row = 2
    for title, lines in ((latest.title, [latest.subtitle]), *((each.title, each.lines) for each in latest.sections)):
        sheet.put(row := row + 1, 1, title, writer.GROUP)
        for line in lines:
            sheet.put(row := row + 1, 1, line, writer.PROSE)
    return book.to_bytes()


def received_orders(game: Game, side: int, choice: OrdersChoice) -> Orders:
    """The orders in a file, or a stock set. A workbook that was written for another side or turn is refused."""
    if isinstance(choice, Upload):
        refuse_if_for_another(game, side, choice)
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
    return {f"game{game_file.SUFFIX}": game_file.to_bytes(game)} if game.table and game.is_over else {}


def exported(game: Game) -> dict[str, bytes]:
    """By their names: both workbooks with their hit logs, the story, and the scenario's file if it is no preset."""
    board, entries = Board.latest(game), [entry_of(player) for player in game.players]
    return battle_files(entries, board.muster, [play.whole() for play in game.turns], board.concession)
