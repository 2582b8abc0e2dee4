"""The line in an orders workbook that says whose it is, and for which turn of which game.

It ends in a key that is made from the game's secret seed, so a player cannot change it into another's.
"""

import re
from typing import NamedTuple

from tcs.game.board import Board, entry_of, labels_of
from tcs.game.model import Game
from tcs.game.places import in_lines, places
from tcs.game.reports import report
from tcs.game.seals import latest_seal
from tcs.game.sight import Sight
from tcs.support.files import Upload
from tcs.support.problems import InputError, refuse
from tcs.support.text import one_line
from tcs.workbook.formats import open_book
from tcs.workbook.formats.sheets import Value, cell_text

SHEET = "Report"
CELL = f"{SHEET}!A1"
_STAMP = re.compile(r"Orders of side ([AB]) for turn (\d{1,9}) of game (\w+)(?:, after seal (\w+))?(?:, key (\w+))?")
_KEY_LENGTH = 16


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
