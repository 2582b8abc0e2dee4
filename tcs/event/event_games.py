"""A table of an event as a refereed game. The event holds the game, so the two change together or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from tcs.battle.contenders import own_orders
from tcs.event import event_file, results
from tcs.event.entries import registered
from tcs.event.event_folder import GAMES_FOLDER, folder_of
from tcs.event.event_model import REFEREED, Event, Pairing, Round
from tcs.game import game_file, game_post, referee
from tcs.game.board import Board
from tcs.game.game_file import GameFile, Home
from tcs.game.game_model import EventTable, Game, Player, Terms
from tcs.game.referee import play_to_the_end
from tcs.support.figures import counted
from tcs.support.files import exists, is_file
from tcs.support.problems import InputError, Problem, Remedy, Told, refuse


def _seat_of(event: Event, key: str) -> tuple[Round, Pairing] | None:
    return next(((round_, each) for round_ in event.published for each in round_.tables if each.refereed == key), None)


def _follow_the_event(game: Game, event: Event, pairing: Pairing) -> None:
    """Give a game its players' names, penalties and standing orders as the event has them now."""
    outcome, entrants = pairing.outcome, pairing.entrants
    orders_from = [entrant.workbook for entrant in entrants]
    began_with = [event.workbooks.key(player.workbook) for player in game.players]
    for side, last in enumerate(game.terms.orders_from if game.terms else began_with):
        if last != orders_from[side]:
            entry = registered(event, entrants[side])
            game.standing[side] = referee.words_of(own_orders(entry), entry.fleet)
    game.terms = Terms(
        names=[entrant.name for entrant in entrants],
        penalties=list(outcome.penalties) if outcome else [entrant.penalty for entrant in entrants],
        waivers=list(outcome.waivers) if outcome else [entrant.waiver for entrant in entrants],
        orders_from=orders_from,
        overruled_by=pairing.summary if outcome and not (outcome.is_from_a_game and game.is_over) else "",
    )


def _how_reached(game: Game) -> str:
    played_out = sum(play.is_played_out for play in game.turns)
    said = [f"{counted(game.turn - played_out, 'turn')} played"] if played_out < game.turn or not played_out else []
    if played_out:
        said.append(f"{counted(played_out, 'turn')} played out by standing orders")
    said += game_file.in_counts(game)
    return f"{REFEREED}: {', '.join(said)}"


def _follow_the_game(event: Event, round_: Round, pairing: Pairing, game: Game) -> list[Told]:
    """Give a table its game's result, or none while that is not over. A result that the referee filed stands."""
    if pairing.outcome and not pairing.outcome.is_from_a_game:
        message = f"The game's result was not filed, since the referee's stands: {pairing.summary}."
        return [Problem(message, "")] if game.is_over else []
    if not game.is_over:
        return [results.clear(event, round_, pairing)] if pairing.outcome else []
    result, files = Board.latest(game).result, game_post.exported(game)
    a, b = (side.ledger.percent for side in result.sides)
    workbooks, how = (files["a.xlsx"], files["b.xlsx"]), _how_reached(game)
    return [results.record(event, round_, pairing, (a, b), result.ending, workbooks, correct=True, how=how)]


@dataclass
class TableGame:
    """The home of a game that an event holds."""

    path: Path  # the event's
    key: str
    told: list[Told] = field(default_factory=list)

    def _game(self, event: Event, *, to_verify: bool = False) -> Game:
        game = game_file.from_bytes(event.refereed[self.key], self.path, to_verify=to_verify)
        if seat := _seat_of(event, self.key):
            _follow_the_event(game, event, seat[1])
        return game

    def load(self, *, to_verify: bool = False) -> Game:
        return self._game(event_file.load(self.path), to_verify=to_verify)

    def snapshot(self) -> bytes:
        return game_file.to_bytes(self.load())

    @contextmanager
    def changing(self) -> Iterator[Game]:
        with event_file.changing(self.path) as event:
            if not (seat := _seat_of(event, self.key)):
                message = "This game's round has been taken back, or its table has a newer game. It can only be read."
                raise refuse(message, "Open the table's new game.", file=self.path, remedy=Remedy.OPEN_THE_TABLE)
            yield (game := self._game(event))
            told = _follow_the_game(event, *seat, game)
            put_back(event, game)
        self.told += told


def games_of(event: Event, round_: Round, path: Path) -> Iterator[tuple[Pairing, Game]]:
    """Each of a round's tables that has a game, with that game. `path` is the event's, to name it if one is damaged."""
    for pairing in (each for each in round_.tables if each.refereed):
        _follow_the_event(game := game_file.from_bytes(event.refereed[pairing.refereed], path), event, pairing)
        yield pairing, game


def put_back(event: Event, game: Game) -> None:
    """Store a game that has been changed."""
    event.refereed.added[game.key] = game_file.to_bytes(game)


def open_table(event: Event, round_: Round, pairing: Pairing) -> str:
    """The key of a table's game, which is started if it has not been. Designs are hidden until they fire."""
    if not pairing.refereed:
        assert pairing.table is not None
        players = [Player(each.file, event.workbooks[each.workbook], each.name) for each in pairing.entrants]
        table = EventTable(
            "", event.settings.code, round_.number, pairing.table, [each.number for each in pairing.entrants]
        )
        game = referee.new_game(players, event.settings.scenario, hides=True, table=table)
        pairing.refereed = game.key
        put_back(event, game)
        event.note(f"Round {round_.number}, table {pairing.table}: opened as a refereed game.")
    return pairing.refereed


def close_table(event: Event, round_: Round, pairing: Pairing) -> str:
    """Give a refereed table back to its players. Its game can then only be read."""
    where = f"Round {round_.number}, table {pairing.table}"
    if not pairing.refereed:
        return f"{where} is not a refereed game."
    if pairing.outcome:
        raise refuse(f"{where} has a result: {pairing.summary}.", "Clear the table first.")
    pairing.refereed = ""
    return event.note(f"{where}: no longer a refereed game.")


def clear_table(event: Event, round_: Round, pairing: Pairing, path: Path) -> str:
    """Withdraw a table's result, and with it the end of its game."""
    had_a_result, told = pairing.outcome is not None, results.clear(event, round_, pairing)
    if had_a_result and pairing.refereed:
        game = game_file.from_bytes(event.refereed[pairing.refereed], path)
        if game.is_over:
            told += f" Its game goes on. {referee.undo(game)}"
            put_back(event, game)
    return told


def pointer_to(event_path: Path, round_: Round, pairing: Pairing) -> Path:
    """A small file that stands for a table's game wherever a game's file is wanted. It is written if it is missing."""
    name = f"round-{round_.number}-table-{pairing.table}-{pairing.refereed[:8]}{game_file.SUFFIX}"
    if not exists(path := folder_of(event_path) / GAMES_FOLDER / name):
        to_the_event = Path(os.path.relpath(event_path, path.parent)).as_posix()
        game_file.create_pointer(path, game_file.Pointer(to_the_event, pairing.refereed))
    return path


def home_of(path: Path) -> Home:
    """Where the game that a file names is kept.

    A whole game that release 1.0 left among an event's games is now in the event, so that file points there too.
    """
    pointer = game_file.pointer_in(path)
    if pointer is None or (pointer.is_whole and path.resolve().parent.name != GAMES_FOLDER):
        return GameFile(path)
    event_path = Path(os.path.normpath(path.resolve().parent / pointer.event))
    if is_file(event_path) and pointer.key in event_file.load(event_path).refereed:
        return TableGame(event_path, pointer.key)
    message = f"This file stands for a game of the event {event_path}, which has been moved, renamed or replaced."
    copy = f"To have it as a game of its own, copy it out of {GAMES_FOLDER}. " if pointer.is_whole else ""
    fix = f"{copy}To go on in the event, open the table again."
    raise refuse(message, fix, file=path, remedy=Remedy.OPEN_THE_TABLE)


def fight_tables(event_path: Path, number: int | None, tables: list[int]) -> list[Told]:
    """Play out these tables' games by standing orders, or with none named all that have no result, and file them."""
    round_ = event_file.load(event_path).round(number)
    pairings = [round_.at_table(table) for table in tables] or [each for each in round_.tables if each.is_open]
    told: list[Told] = [] if pairings else [f"Every table of round {round_.number} has a result."]
    for table in (pairing.table or 0 for pairing in pairings):
        try:
            with event_file.changing(event_path) as event:
                pairing = (round_ := event.round(round_.number)).at_table(table)
                key = open_table(event, round_, pairing) if pairing.is_open else None
            if key:
                play_to_the_end(home := TableGame(event_path, key))
            told += home.told if key else [f"Table {table} already has a result: {pairing.summary}."]
        except InputError as error:
            told.append(error)
    return told
