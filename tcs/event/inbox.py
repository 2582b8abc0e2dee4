"""The orders workbooks that come back by post.

The same inbox is given again and again as it fills. So each table remembers the workbooks that it has read, and only a
new one, or one that is given alone, changes a player's orders.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tcs.captains.orders import Orders
from tcs.event import store
from tcs.event.games import games_of, put_back
from tcs.event.model import Event, Pairing, Round
from tcs.game import post, referee, reports, stamps
from tcs.game.board import labels_of
from tcs.game.model import Game, OrderWords
from tcs.game.stamps import Stamp
from tcs.support.figures import counted, listed
from tcs.support.files import Upload
from tcs.support.problems import InputError, Remedy, Told, refuse

# What became of a workbook that has been read: it was filed or gave way to another, or it waits for the organiser.
_SETTLED, _DISPUTED = "settled", "disputed"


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
    with store.changing(path) as event:
        round_ = event.round(number)
        tables = list(games_of(event, round_, path))
        by_code = {code(each[1]): each for each in tables for code in (stamps.code_of, stamps.keyless_code_of)}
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
    stamp = stamps.stamp_in(upload)
    if stamp is None:
        fix = "Have the player fill in the workbook that was posted, or file it at that table's game."
        raise refuse("This is no orders workbook that tcs posted, so it names no table.", fix)
    if stamp.code not in by_code:
        raise refuse(f"These orders are for no game of round {round_.number}.", "Check the round and the event.")
    pairing, game = by_code[stamp.code]
    stamps.refuse_if_changed(game, stamp, upload)
    return stamp, _Seat(pairing, game, stamp.side)


def _read(event: Event, round_: Round, seat: _Seat, stamp: Stamp, upload: Upload) -> _Answer:
    """A workbook's orders. It is refused if they could not be filed, or if it may be the opponent who sent it."""
    orders = post.received_orders(seat.game, seat.side, upload)
    has_a_key = stamp.code == stamps.code_of(seat.game)
    # Once this tcs has posted a turn, no earlier one can have posted a later turn.
    is_impossible = not has_a_key and any(turn < stamp.turn for turn in round_.posted_turns)
    if is_impossible or not stamps.proves_its_side(seat.game, stamp, upload):
        when = "before the game's ending was taken back" if has_a_key else "by an earlier tcs"
        message = f"This workbook was posted {when}, and nothing proves that it is from {seat.label}."
        fix = f"Post the turn again. Or, if you know who sent it, file it at the game of table {seat.pairing.table}."
        raise refuse(message, fix, cell=stamps.CELL, remedy=Remedy.OPEN_THE_TABLE)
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
    silent = [f"{name} (table {pairing.table})" for pairing, game in playing for name in reports.yet_to_answer(game)]
    return f"Not yet answered: {listed(silent)}." if silent else "Everyone has answered." if playing else ""
