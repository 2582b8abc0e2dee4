"""A table of an event as a refereed game, which files its own result."""

import os
from pathlib import Path

from tcs.event import store
from tcs.event.model import Event, Round
from tcs.event.model import Game as Pairing
from tcs.event.returns import Consent, record_workbooks
from tcs.figures import counted
from tcs.files import Upload, exists
from tcs.game import post, referee
from tcs.game import store as game_store
from tcs.game.board import Board
from tcs.game.model import Game, Player, Table
from tcs.game.playing_out import play_to_the_end
from tcs.problems import InputError, Problem, Told

_REFEREED = "Refereed by tcs"


def _table_of(event: Event, round_: Round, pairing: Pairing, event_path: str) -> Table:
    assert pairing.table is not None
    seats = [entrant.number for entrant in pairing.entrants]
    return Table(event_path, event.settings.code, round_.number, pairing.table, seats)


def game_path(event_path: Path, event: Event, round_: Round, pairing: Pairing) -> Path:
    """Where a table's game is kept. A round that is paired again has other games."""
    seats = "-".join(str(entrant.number) for entrant in pairing.entrants)
    name = f"round-{round_.number}-table-{pairing.table}-{event.settings.code}-{seats}{game_store.SUFFIX}"
    return store.folder_of(event_path) / "secret-games" / name


def games_of(event_path: Path) -> list[Path]:
    return sorted((store.folder_of(event_path) / "secret-games").glob(f"*{game_store.SUFFIX}"))


def open_table(event_path: Path, event: Event, round_: Round, pairing: Pairing) -> Path:
    """The path of a table's game, which is started if it has not been. Designs are hidden until they fire."""
    if not exists(path := game_path(event_path, event, round_, pairing)):
        players = [Player(each.file, event.workbooks[each.workbook], each.name) for each in pairing.entrants]
        from_the_game = Path(os.path.relpath(event_path, path.parent)).as_posix()
        table = _table_of(event, round_, pairing, from_the_game)
        game_store.create(path, referee.new_game(players, event.settings.scenario, hides=True, table=table))
    return path


def _how_reached(game: Game) -> str:
    played_out = sum(play.is_played_out for play in game.turns)
    said = [f"{counted(game.turn - played_out, 'turn')} played"] if played_out < game.turn or not played_out else []
    if played_out:
        said.append(f"{counted(played_out, 'turn')} played out by standing orders")
    if taken_back := len(game.plays) - game.turn:
        said.append(f"{taken_back:,} taken back")
    return f"{_REFEREED}: {', '.join(said)}"


def file_result(path: Path) -> list[Told]:
    """File the result of an event's game if it is over. It corrects only a result that a game filed."""
    game = game_store.load(path)
    if not (game.table and game.is_over):
        return []
    table, files = game.table, post.exported(game)
    uploads = [Upload(name, files[name]) for name in ("a.xlsx", "b.xlsx")]
    try:
        with store.changing(path.parent / table.event) as event:
            pairing = (round_ := event.round(table.round)).at_table(table.table)
            if _table_of(event, round_, pairing, table.event) != table:
                return [Problem("The result was not filed: that table has been paired again.", "")]
            is_its_own = pairing.outcome is not None and pairing.outcome.how.startswith(_REFEREED)
            ending, how = Board.latest(game).result.ending, _how_reached(game)
            return [record_workbooks(event, round_, pairing, uploads, ending, Consent(correct=is_its_own), how)]
    except InputError as error:
        fix = "The game is safe. Export its workbooks, and file those."
        return [Problem(f"The result was not filed. {error.problems[0].message}", fix, file=error.problems[0].file)]


def fight_tables(event_path: Path, number: int | None, tables: list[int]) -> list[Told]:
    """Play out these tables' games by standing orders, or with none named all that have no result, and file them."""
    event = store.load(event_path)
    round_ = event.round(number)
    pairings = [round_.at_table(table) for table in tables] or [each for each in round_.tables if each.is_open]
    told: list[Told] = [] if pairings else [f"Every table of round {round_.number} has a result."]
    for pairing in pairings:
        if not pairing.is_open:
            told.append(f"Table {pairing.table} already has a result: {pairing.summary}.")
            continue
        try:
            play_to_the_end(path := open_table(event_path, event, round_, pairing))
            told += file_result(path)
        except InputError as error:
            told.append(error)
    return told
