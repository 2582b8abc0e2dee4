"""The games that release 1.0 kept in files beside an event. They are taken in whenever they are found."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from tcs.event.folder import GAMES_FOLDER, folder_of
from tcs.event.model import Event, Pairing
from tcs.game import store as game_store
from tcs.game.model import Game
from tcs.support.problems import InputError


def take_in(event: Event, path: Path) -> None:
    """Store each game of this event that it lacks, and seat any that is still its table's.

    They are in the event's folder, or if the event has been renamed, in the folder of its old name.
    """
    files = path.parent.glob(f"*/{GAMES_FOLDER}/*-{event.settings.code}-*{game_store.SUFFIX}")
    # Of two copies of one game, that in the event's own folder comes first, and so stands.
    for file in sorted(files, key=lambda file: (file.parent.parent != folder_of(path), file)):
        with suppress(InputError):  # one that cannot be read stays where it is, and says so when it is opened
            pointer = game_store.pointer_in(file)
            if pointer and pointer.is_whole and pointer.key not in event.refereed:
                game = game_store.load(file)
                event.refereed.added[game.key] = game_store.to_bytes(game)
                _seat(event, path, game, file)


def _table_of(event: Event, game: Game) -> Pairing | None:
    """A game's table, unless the game is of an earlier pairing, or of rules or fleets that have been replaced."""
    assert game.table is not None
    number = game.table.round
    if number > len(event.published) or game.scenario != event.settings.scenario:
        return None
    published = (line.at for line in event.log if line.text.startswith(f"Published round {number},"))
    if any(at > datetime.fromisoformat(game.turn_began) for at in published):
        return None
    pairing = event.round(number).at_table(game.table.table)
    for entrant, its_number, player in zip(pairing.entrants, game.table.entrants, game.players, strict=True):
        has_its_fleet = event.workbooks.key(player.workbook) in (entrant.workbook, entrant.first_workbook)
        if entrant.number != its_number or not has_its_fleet:
            return None
    return pairing


def _seat(event: Event, path: Path, game: Game, file: Path) -> None:
    """Give a game back to its table. One that was opened there meanwhile gives way, unless it has been played."""
    pairing = _table_of(event, game)
    if pairing is None:
        return
    if pairing.refereed:
        newer = game_store.from_bytes(event.refereed[pairing.refereed], path)
        if newer.turn or newer.is_over or not game.turn:
            event.note(f"Took in {file.name}, which can be read. {pairing.title} goes on in the game opened since.")
            return
        event.note(f"Took in {file.name}, in place of the unplayed game of {pairing.title} that was opened since.")
    pairing.refereed = game.key
