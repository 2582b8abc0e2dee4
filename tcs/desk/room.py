"""An event's room while it is open: the event as the phones see it, its own server, and the clock of its games."""

import logging
import re
import socket
import threading
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from waitress import wasyncore
from waitress.server import create_server

from tcs.desk.desk_folder import Desk
from tcs.event import event_file, links
from tcs.event.event_games import games_of
from tcs.event.event_model import Entrant, Event, Pairing, Round
from tcs.event.event_papers import standings_context
from tcs.event.links import EVERY_NETWORK, Address
from tcs.game.game_model import Game
from tcs.support.files import MEGABYTE
from tcs.support.problems import Remedy, refuse

MOST_REQUEST_BYTES = 5 * MEGABYTE
_LIMITS: dict[str, Any] = {
    "threads": 8,
    "max_request_body_size": MOST_REQUEST_BYTES + MEGABYTE,
    "max_request_header_size": 16_384,
    "connection_limit": 200,  # macOS gives a process 256 files
    "channel_timeout": 10,
    "cleanup_interval": 2,
}
# A file's time may be this coarse, so a second change within it can leave the time as it was.
_COARSEST_SECONDS = 2


class WithoutLinks(logging.Filter):
    """Takes the players' links out of whatever is logged."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = re.sub(r"/p/[^/\s]+", "/p/(a link)", record.getMessage()), ()
        return True


WITHOUT_LINKS = WithoutLinks()


class Seat(NamedTuple):
    """A player's place in the latest published round."""

    event: Event
    round: Round
    pairing: Pairing
    side: int

    @property
    def opponent(self) -> Entrant:
        return self.pairing.entrants[1 - self.side]

    @property
    def place(self) -> str:
        return f"round {self.round.number}, table {self.pairing.table}"


class Snapshot:
    """The event between two changes, with what is slow to work out from it. Nothing may change it."""

    def __init__(self, path: Path, stamp: tuple[int, ...]) -> None:
        self.stamp, self.taken = stamp, time.time()
        self._path, self.event = path, event_file.load(path)

    @property
    def round(self) -> Round | None:
        return self.event.round() if self.event.published else None

    def seat_of(self, number: int) -> Seat | None:
        for pairing in self.round.tables if self.round else ():
            for side, entrant in enumerate(pairing.entrants):
                if entrant.number == number:
                    return Seat(self.event, self.event.round(), pairing, side)
        return None

    @cached_property
    def standings(self) -> dict[str, Any]:
        return standings_context(self.event)

    @cached_property
    def games(self) -> dict[str, Game]:
        """The latest round's refereed games, by their keys."""
        played = games_of(self.event, self.round, self._path) if self.round else ()
        return {pairing.refereed: game for pairing, game in played}


class Room:
    def __init__(self, desk: Desk, path: Path) -> None:
        self.desk, self.path, self.key = desk, path, desk.event_key(path)
        self.listening: Address | None = None
        self.last_seen: dict[int, float] = {}  # when each entrant's phone last asked for anything, by number
        self.turn_ends: dict[str, float | None] = {}  # of each game that is being played on phones, by its key
        self.is_closing = threading.Event()
        self._snapshot: Snapshot | None = None
        self._lock, self._threads = threading.Lock(), list[threading.Thread]()

    def snapshot(self) -> Snapshot:
        """The event as it is now. Commands change its file too, so it is read again whenever that may have happened."""
        status = self.path.stat()
        stamp = (status.st_mtime_ns, status.st_size, status.st_ino)
        asked = time.time()
        with self._lock:
            known = self._snapshot
            if known is None or known.stamp != stamp or known.taken < min(asked, status.st_mtime + _COARSEST_SECONDS):
                self._snapshot = known = Snapshot(self.path, stamp)
            return known

    @property
    def address(self) -> Address:
        """What the phones must type. It follows the computer from one network to another."""
        assert self.listening is not None
        return links.for_phones(self.snapshot().event, self.listening)

    def open(self, at: Address, app: Any, clock: Callable[[], None]) -> None:
        """Serve the players' application, and run `clock`, each in a thread until the room is closed."""
        try:
            listener = socket.create_server(at)
        except OSError as error:
            where = f"Port {at.port}" if at.host == EVERY_NETWORK else f"The address {at}"
            message = f"{where} cannot be used for the room ({error.strerror})."
            fix = "Close any other tcs that has a room open, or give the room another address."
            raise refuse(message, fix, remedy=Remedy.CHOOSE_THE_ROOMS_ADDRESS) from None
        self.listening, sockets = Address(at.host, listener.getsockname()[1]), dict[int, Any]()
        logging.getLogger("waitress").addFilter(WITHOUT_LINKS)
        server: Any = create_server(app, sockets, sockets=[listener], ident="tcs", **_LIMITS)

        def serve() -> None:
            while not self.is_closing.is_set():
                wasyncore.loop(0.2, map=sockets, count=1)
            server.task_dispatcher.shutdown(cancel_pending=False, timeout=30)
            wasyncore.close_all(sockets)

        self._threads = [threading.Thread(target=work, daemon=True) for work in (serve, clock)]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        self.is_closing.set()
        for thread in self._threads:
            thread.join()
