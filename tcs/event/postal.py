"""A round by post: sending out every table's files, and playing the turn that they were for."""

from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from tcs.event import store
from tcs.event.games import TableGame, games_of, open_table
from tcs.event.model import Event, Pairing, Round
from tcs.game import post, referee, reports
from tcs.game.board import labels_of
from tcs.game.model import Game
from tcs.game.plans import ready_to_play
from tcs.support.figures import listed
from tcs.support.files import safe_name
from tcs.support.problems import InputError, Remedy, Told, refuse


class Mail(NamedTuple):
    round: int
    turn: int | None  # that its workbooks are for: the earliest, if the tables are not level
    files: dict[PurePath, bytes]


class _NotDue(Exception):
    """A table has no need of the turn. This ends its transaction with nothing saved."""


def _open_games(event: Event, round_: Round) -> None:
    for pairing in round_.tables:
        if pairing.is_open:
            open_table(event, round_, pairing)


def _files_of(round_: Round, pairing: Pairing, game: Game) -> Iterator[tuple[PurePath, bytes]]:
    """A player's folder is for one turn, and holds the report of the turn before."""
    folder, table = PurePath(f"round-{round_.number}"), f"table-{pairing.table}"
    yield folder / "reports" / f"{table}-turn-{game.turn}.txt", post.as_text(reports.report(game, game.turn, None))
    for side, label in enumerate(labels_of(game)):
        name = f"{safe_name(label)}-{table}{'ab'[side] * (len(set(map(safe_name, labels_of(game)))) == 1)}"
        own = folder / "secret" / ("final" if game.is_over else f"turn-{game.turn + 1}") / name
        yield own / f"{name}-turn-{game.turn}-report.txt", post.as_text(reports.report(game, game.turn, side))
        if not game.is_over:
            yield own / f"{name}-turn-{game.turn + 1}-orders.xlsx", post.orders_workbook(game, side)


def mail(path: Path, number: int | None = None) -> Mail:
    """Every table's public report, and each player's report and orders workbook, by their paths."""
    with store.changing(path) as event:
        round_ = event.round(number)
        _open_games(event, round_)
    playing = [(pairing, game) for pairing, game in games_of(event, round_, path) if pairing.is_open or game.is_over]
    if not playing:
        raise refuse(
            f"Every table of round {round_.number} has a result, and none had a game.", "There is nothing to post."
        )
    files = {name: data for each in playing for name, data in _files_of(round_, *each)}
    return Mail(round_.number, min((game.turn + 1 for _, game in playing if not game.is_over), default=None), files)


def note_as_posted(path: Path, sent: Mail) -> None:
    """Call this once the mail is written. Its turn is then the one to play."""
    with store.changing(path) as event:
        round_ = event.round(sent.round)
        if sent.turn and [sent.turn] != round_.posted_turns[-1:]:
            round_.posted_turns = [*round_.posted_turns, sent.turn]
            event.note(f"Round {round_.number}: posted turn {sent.turn}.")


def _last_posted(event: Event, round_: Round, path: Path) -> int:
    """Where the event has no record of a posting, it is the earliest turn that anyone has answered."""
    if not round_.posted_turns:
        playing = (game for pairing, game in games_of(event, round_, path) if pairing.is_open)
        answered = [game.turn + 1 for game in playing if game.filed != [None, None]]
        if not answered:
            message = f"The event has no record that a turn of round {round_.number} was posted."
            raise refuse(message, "Post it first, or name the turn to play.", remedy=Remedy.NAME_THE_TURN)
        round_.posted_turns = [min(answered)]
    return round_.posted_turns[-1]


def play_turn(path: Path, number: int | None = None, turn: int | None = None) -> list[Told]:
    """Play one turn at the tables that lack it: the last that was posted, unless one is named.

    Each table is saved, and files its result, by itself. So this can be run again after a crash.
    """
    if turn is not None and turn < 1:
        raise refuse(f"There is no turn {turn}.", "The first is turn 1.")
    with store.changing(path) as event:
        round_ = event.round(number)
        pairings = [each for each in round_.tables if each.is_open]
        if not pairings:
            return [f"Every table of round {round_.number} has a result."]
        turn = turn or _last_posted(event, round_, path)
        _open_games(event, round_)
    told: list[Told] = []
    not_due = 0
    for pairing in pairings:
        try:
            told += _play_at(TableGame(path, pairing.refereed), pairing, turn)
        except _NotDue as why:
            told.append(str(why))
            not_due += 1
        except InputError as error:
            told.append(error)
    if not_due == len(pairings):
        told.append("Nothing was played. To go on, post the next turn.")
    return told


def _play_at(home: TableGame, pairing: Pairing, turn: int) -> list[Told]:
    with ready_to_play(home) as game:
        if game.turn >= turn:
            raise _NotDue(f"Table {pairing.table} has already played turn {turn}.")
        if game.is_over or (game.terms and game.terms.overruled_by):
            raise _NotDue(f"Table {pairing.table} has a result.")
        if game.turn + 1 < turn:
            message = f"Table {pairing.table} has yet to play turn {game.turn + 1}, so it cannot play turn {turn}."
            raise refuse(message, f"Post it again, or name turn {game.turn + 1}.", remedy=Remedy.NAME_THE_TURN)
        silent = reports.yet_to_answer(game)
        referee.play_turn(game)
    standing = f" Standing orders applied for {listed(silent)}." if silent else ""
    return [f"Table {pairing.table}: played turn {turn}.{standing}", *home.told]
