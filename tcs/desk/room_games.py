"""The refereed games of a room: each turn's clock, and playing the turn once both are ready or its time is up."""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from tcs.desk.jobs import Job
from tcs.desk.room import Room
from tcs.event.event_games import TableGame
from tcs.event.event_model import Pairing, Round
from tcs.game import referee
from tcs.game.board import Board
from tcs.game.deciders import make_plans
from tcs.game.game_model import Game
from tcs.support.problems import InputError

_TICK_SECONDS, _SHORTEST_TURN_SECONDS = 0.25, 120
# After a longer pause the computer has slept, and no phone could have given orders.
_LONGEST_PAUSE_SECONDS = 20
# A table's clock runs only while one of its phones has been heard from as lately as this, or since its turn began.
_AWAY_SECONDS = 15


class _NotDue(Exception):
    """Ends a transaction with nothing saved."""


def _began(round_: Round, game: Game) -> float:
    assert round_.started is not None
    return max(datetime.fromisoformat(game.turn_began), round_.started).timestamp()


def turn_ends(round_: Round, game: Game) -> float | None:
    """When the coming turn's time is up; None if it has no clock.

    It has its share of what is left of the round, so that a whole game fits, and no more than the scenario allows.
    """
    if round_.is_by_post:
        return None
    assert round_.ends is not None
    began, limit = _began(round_, game), game.scenario.turn_limit
    lengths: list[float] = [60 * game.scenario.turn_minutes] if game.scenario.turn_minutes else []
    if limit > game.turn:
        lengths.append(max(_SHORTEST_TURN_SECONDS, (round_.ends.timestamp() - began) / (limit - game.turn)))
    return began + min(lengths) if lengths else None


def is_at_the_desk(game: Game) -> bool:
    """Whether the coming turn has been begun at the desk, and so is the organiser's to finish."""
    return game.open_turn is not None


def was_taken_back(game: Game) -> bool:
    """Whether the coming turn is one that the organiser took back. It has no clock, and waits for both players."""
    return any(play.is_taken_back for play in game.plays[-1:])


class TurnClock:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._running: set[str] = set()  # the keys of the games whose clocks have been started
        self._ready_again: set[tuple[str, int, int, int]] = set()  # since a turn was taken back
        self._last_planned: dict[str, float] = {}  # when the plans of each game were last begun

    def note_ready(self, game: Game, side: int) -> None:
        self._ready_again.add((game.key, len(game.plays), game.turn, side))

    def is_ready(self, game: Game, side: int) -> bool:
        is_fresh = not was_taken_back(game) or (game.key, len(game.plays), game.turn, side) in self._ready_again
        return game.filed[side] is not None and is_fresh

    def _both_are_ready(self, game: Game) -> bool:
        return self.is_ready(game, 0) and self.is_ready(game, 1)

    def ends(self, round_: Round, game: Game) -> float | None:
        is_running = game.key in self._running and not (game.is_over or was_taken_back(game))
        return turn_ends(round_, game) if is_running else None

    def run(self) -> None:
        while True:
            before = time.time()
            if self._room.is_closing.wait(_TICK_SECONDS):
                return
            if time.time() - before > _LONGEST_PAUSE_SECONDS:
                self._running.clear()
            try:
                self.tick()
            except Exception:  # a thread has nobody else to tell, and the next tick may go well
                logging.getLogger(__name__).exception("A refereed game could not go on")
                self._room.is_closing.wait(5)

    def _in_play(self) -> Iterator[tuple[Round, Pairing, Game]]:
        """The games that are being played on phones. One that no phone has asked about is left to the desk."""
        snapshot = self._room.snapshot()
        for pairing in snapshot.round.tables if snapshot.round else ():
            if pairing.refereed and pairing.is_open and self._last_seen(pairing):
                yield snapshot.event.round(), pairing, snapshot.games[pairing.refereed]

    def _last_seen(self, pairing: Pairing) -> float:
        return max(self._room.last_seen.get(entrant.number, 0) for entrant in pairing.entrants)

    def tick(self) -> None:
        in_play = list(self._in_play())
        self._room.turn_ends = {game.key: self.ends(round_, game) for round_, _, game in in_play}
        if unplanned := [game for _, _, game in in_play if game.plans is None]:
            self._plan(min(unplanned, key=lambda game: self._last_planned.get(game.key, 0)))
        for round_, pairing, game in in_play:
            is_away = self._last_seen(pairing) < _began(round_, game) - _AWAY_SECONDS
            with suppress(_NotDue, InputError):  # the organiser may have just taken the round back
                if game.plans is None or game.is_over or is_at_the_desk(game):
                    continue
                if self._both_are_ready(game):
                    self._play(round_, game)
                elif is_away:
                    self._running.discard(game.key)
                elif game.key not in self._running:
                    with TableGame(self._room.path, game.key).changing() as current:
                        referee.start_the_clock(current)
                    self._running.add(game.key)
                elif self._is_due(round_, game):
                    self._play(round_, game)

    def _is_due(self, round_: Round, game: Game) -> bool:
        ends = self.ends(round_, game)
        return self._both_are_ready(game) or (ends is not None and ends <= time.time())

    def _play(self, round_: Round, game: Game) -> None:
        with TableGame(self._room.path, game.key).changing() as current:
            is_same_turn = len(current.plays) == len(game.plays) and not (current.is_over or is_at_the_desk(current))
            if not (is_same_turn and self._is_due(round_, current)):
                raise _NotDue
            referee.play_turn(current)

    def _plan(self, game: Game) -> None:
        """The captains' plans take a while, so they are made apart from the clock, one game at a time."""
        desk, home = self._room.desk, TableGame(self._room.path, game.key)

        def work(job: Job) -> None:
            self._last_planned[game.key] = time.time()
            if home.load().plans is not None:  # the job before this one has only just made them
                return
            desk.compiler.wait(lambda: job.is_stopping)
            plans = None if job.is_stopping else make_plans(Board(game, None), lambda: job.is_stopping)
            if not job.is_stopping:
                with home.changing() as current:
                    current.plans = current.plans or plans

        desk.jobs.forget(key := f"plans for the room {self._room.key}")
        desk.jobs.started(key, work)
