"""A round by post: sending out every table's files, and playing the turn that they were for.

The same inbox is given again and again as it fills. So each table remembers the workbooks that it has read, and only a
new one, or one that is given alone, changes a player's orders.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from tcs.event import event_file
from tcs.event.event_games import TableGame, games_of, open_table, put_back
from tcs.event.event_model import Event, Pairing, Round
from tcs.game import game_post, game_reports, referee
from tcs.game.board import labels_of
from tcs.game.deciders import ready_to_play
from tcs.game.game_model import Game, OrderWords
from tcs.game.game_post import Stamp
from tcs.support.figures import counted, listed
from tcs.support.files import Upload, safe_name
from tcs.support.problems import InputError, Remedy, Told, refuse
from tcs.workbook.orders import Orders

# What became of a workbook that has been read: it was filed or gave way to another, or it waits for the organiser.
_SETTLED, _DISPUTED = "settled", "disputed"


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
    yield (
        folder / "reports" / f"{table}-turn-{game.turn}.txt",
        game_post.as_text(game_reports.report(game, game.turn, None)),
    )
    for side, label in enumerate(labels_of(game)):
        name = f"{safe_name(label)}-{table}{'ab'[side] * (len(set(map(safe_name, labels_of(game)))) == 1)}"
        own = folder / "secret" / ("final" if game.is_over else f"turn-{game.turn + 1}") / name
        yield own / f"{name}-turn-{game.turn}-report.txt", game_post.as_text(game_reports.report(game, game.turn, side))
        if not game.is_over:
            yield own / f"{name}-turn-{game.turn + 1}-orders.xlsx", game_post.orders_workbook(game, side)


def mail(path: Path, number: int | None = None) -> Mail:
    """Every table's public report, and each player's report and orders workbook, by their paths."""
    with event_file.changing(path) as event:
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
    with event_file.changing(path) as event:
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
    with event_file.changing(path) as event:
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
        silent = game_reports.yet_to_answer(game)
        referee.play_turn(game)
    standing = f" Standing orders applied for {listed(silent)}." if silent else ""
    return [f"Table {pairing.table}: played turn {turn}.{standing}", *home.told]


class _Seat(NamedTuple):
    pairing: Pairing
    game: Game
    side: int

    @property
    def label(self) -> str:
        return labels_of(self.game)[self.side]

    @property
    def in_force(self) -> OrderWords | None:
        return self.game.filed[self.side]


class _Answer(NamedTuple):
    """A workbook whose orders could be filed."""

    file: str
    key: str  # of Pairing.answers
    orders: Orders
    words: OrderWords


def file_orders(path: Path, uploads: Sequence[Upload], number: int | None = None, *, is_alone: bool) -> list[Told]:
    """File each returned workbook at its own table, and say who has not answered."""
    told: list[Told] = []
    with event_file.changing(path) as event:
        round_ = event.round(number)
        tables = list(games_of(event, round_, path))
        by_code = {code(each[1]): each for each in tables for code in (game_post.code_of, game_post.keyless_code_of)}
        answers: dict[_Seat, list[_Answer]] = {}
        finished_with = 0
        for upload in uploads:
            try:
                stamp, seat = _seat_of(upload, round_, by_code)
                if seat.pairing.is_open and stamp.turn > seat.game.turn:
                    answer = _read(event, round_, seat, stamp, upload)
                    answers.setdefault(seat, []).append(answer)
                elif is_alone:
                    table = seat.pairing.table
                    message = f"These orders are for turn {stamp.turn}, which table {table} has finished with."
                    raise refuse(message, "Ask for the latest workbook.", file=upload.file)
                else:
                    finished_with += 1
            except InputError as error:
                told.append(error.in_file(upload.file))
        for seat in sorted(answers, key=lambda seat: (seat.pairing.slot, seat.side)):
            try:
                told.append(f"Table {seat.pairing.table}: {_file_at(event, seat, answers[seat], is_alone=is_alone)}")
            except InputError as error:
                told.append(error)
    if finished_with:
        told.append(f"Passed over {counted(finished_with, 'workbook')} for turns that have been played.")
    return [*told, _who_is_awaited(tables)]


def _seat_of(upload: Upload, round_: Round, by_code: dict[str, tuple[Pairing, Game]]) -> tuple[Stamp, _Seat]:
    stamp = game_post.stamp_in(upload)
    if stamp is None:
        fix = "Have the player fill in the workbook that was posted, or file it at that table's game."
        raise refuse("This is no orders workbook that tcs posted, so it names no table.", fix)
    if stamp.code not in by_code:
        raise refuse(f"These orders are for no game of round {round_.number}.", "Check the round and the event.")
    pairing, game = by_code[stamp.code]
    game_post.refuse_if_changed(game, stamp, upload)
    return stamp, _Seat(pairing, game, stamp.side)


def _read(event: Event, round_: Round, seat: _Seat, stamp: Stamp, upload: Upload) -> _Answer:
    """A workbook's orders. It is refused if they could not be filed, or if it may be the opponent who sent it."""
    orders = game_post.received_orders(seat.game, seat.side, upload)
    has_a_key = stamp.code == game_post.code_of(seat.game)
    # Once this tcs has posted a turn, no earlier one can have posted a later turn.
    is_impossible = not has_a_key and any(turn < stamp.turn for turn in round_.posted_turns)
    if is_impossible or not game_post.proves_its_side(seat.game, stamp, upload):
        when = "before the game's ending was taken back" if has_a_key else "by an earlier tcs"
        message = f"This workbook was posted {when}, and nothing proves that it is from {seat.label}."
        fix = f"Post the turn again. Or, if you know who sent it, file it at the game of table {seat.pairing.table}."
        raise refuse(message, fix, cell=game_post.CELL, remedy=Remedy.OPEN_THE_TABLE)
    trial = replace(seat.game, filed=[None, None])
    referee.file_orders(trial, seat.side, orders)
    key = f"{'ab'[seat.side]} {event.workbooks.key(upload.data)}"
    return _Answer(upload.file, key, orders, trial.coming_orders(seat.side))


def _file_at(event: Event, seat: _Seat, answers: list[_Answer], *, is_alone: bool) -> str:
    """File the one that counts of a player's workbooks. Raises InputError if only the organiser can say which."""
    contenders = answers if is_alone else _contenders(seat, answers)
    read = seat.pairing.answers
    for answer in answers:
        read.setdefault(answer.key, _SETTLED)
    if any(each.words != contenders[0].words for each in contenders):
        read |= {each.key: _DISPUTED for each in contenders}
        message = f"{listed(each.file for each in contenders)} give different orders for {seat.label}."
        stands = "" if seat.in_force is None else ", so the earlier orders stand"
        raise refuse(message, f"Neither was filed{stands}. Give the right one alone.")
    if contenders:
        read |= {key: _SETTLED for key in read if key.startswith(f"{'ab'[seat.side]} ")}
    if contenders and contenders[0].words != seat.in_force:
        said = referee.file_orders(seat.game, seat.side, contenders[0].orders)
        put_back(event, seat.game)
    else:
        said = f"The orders of {seat.label} for turn {seat.game.turn + 1} are already filed."
    others = [each.file for each in answers if each.words != seat.in_force]
    return f"{said} Passed over {listed(others)}. To put one in force, give it alone." if others else said


def _contenders(seat: _Seat, answers: list[_Answer]) -> list[_Answer]:
    """Those of a player's workbooks that may be the latest word."""
    read, game = seat.pairing.answers, seat.game
    as_posted = game.turns[-1].decisions.orders[seat.side] if game.turns else game.standing[seat.side]
    new = [each for each in answers if each.key not in read and each.words != as_posted]
    disputed = [each for each in answers if read.get(each.key) == _DISPUTED]
    if seat.in_force is None:
        return new or disputed or [each for each in answers if each.words != as_posted] or answers
    return new or disputed


def _who_is_awaited(tables: Sequence[tuple[Pairing, Game]]) -> str:
    playing = [(pairing, game) for pairing, game in tables if pairing.is_open]
    silent = [
        f"{name} (table {pairing.table})" for pairing, game in playing for name in game_reports.yet_to_answer(game)
    ]
    return f"Not yet answered: {listed(silent)}." if silent else "Everyone has answered." if playing else ""
