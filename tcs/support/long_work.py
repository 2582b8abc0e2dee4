"""How any long work is shared out, watched, stopped, and gone on with later."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from tcs.support import work_store
from tcs.support.problems import InputError, refuse

Made = TypeVar("Made")
SECONDS_BETWEEN_SAVES = 5
_MOST_PROCESSES = 8
WORTH_PROCESSES, _TRIES_IN_A_SECOND = 20, 15  # the first is in seconds: they take a few to start


@dataclass(frozen=True)
class Watcher:
    """Whoever waits for long work. By default it wants to know nothing, and never stops it."""

    tell: Callable[[float | None, str], None] = lambda share_done, doing: None
    show: Callable[[Any], None] = lambda answer_so_far: None
    wants_to_stop: Callable[[], bool] = lambda: False

    def of_a_part(self, start: float, end: float, words: str = "") -> "Watcher":
        """The watcher for work that goes from one share of the whole to another."""

        def tell(share_done: float | None, doing: str) -> None:
            self.tell(start + min(1, share_done or 0) * (end - start), words + doing)

        return replace(self, tell=tell)

    def within(self, seconds: float, least: float = 0) -> "Watcher":
        """One that is told nothing. It stops when the seconds are up or this one does, but not before the least."""
        began = time.monotonic()

        def wants_to_stop() -> bool:
            taken = time.monotonic() - began
            return taken >= least and (taken > seconds or self.wants_to_stop())

        return Watcher(wants_to_stop=wants_to_stop)


NOBODY_WATCHING = Watcher()


class Timer:
    """Says when to do something again: not too often, and never for more than a twentieth of the time."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._due = seconds, time.monotonic() + seconds

    def if_due(self, action: Callable[[], None]) -> None:
        if (now := time.monotonic()) >= self._due:
            action()
            self._due = now + max(self._seconds, 20 * (time.monotonic() - now))


class Allowance:
    """How far some work has got, in time or in tries. With a number of tries, time does not count.

    Its clock stands still while it is on disk.
    """

    def __init__(self, seconds: float, tries: int | None = None) -> None:
        self.whole, self.tries, self.tried, self._began = seconds, tries, 0, time.monotonic()

    def __getstate__(self) -> tuple[float, int | None, int, float]:
        return self.whole, self.tries, self.tried, self.seconds

    def __setstate__(self, state: tuple[float, int | None, int, float]) -> None:
        self.whole, self.tries, self.tried, spent = state
        self._began = time.monotonic() - spent

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def used(self) -> float:
        return self.tried / self.tries if self.tries else self.seconds / self.whole

    @property
    def seconds_left(self) -> float:
        return float("inf") if self.tries else self.whole - self.seconds


class Steps:
    """The steps of one request that are done or under way, which outlast a stop or a crash.

    Run again, the request finds them as they were last saved. They are dropped once it has ended of its own accord.
    Nothing is saved after a stop is asked for, since whatever ends then has been cut short.
    """

    def __init__(self, key: str, watcher: Watcher) -> None:
        self._key, self._watcher, self._timer = key, watcher, Timer(SECONDS_BETWEEN_SAVES)
        self._made: dict[str, Any] = work_store.recall(key) or {}
        self.were_begun = bool(self._made)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        is_refused = isinstance(error, InputError) and not isinstance(error.__context__, BrokenExecutor)
        if (error is None or is_refused) and not self._watcher.wants_to_stop():
            work_store.drop(self._key)

    def once(self, name: str, make: Callable[[], Made]) -> Made:
        """What a step made, now or before a restart. Later changes to that are saved too."""
        if name not in self._made:
            self._made[name] = make()
            self._save()
        made: Made = self._made[name]
        return made

    def save_now_and_then(self) -> None:
        """Call this often, wherever the work could be taken up again."""
        self._timer.if_due(self._save)

    def _save(self) -> None:
        if not self._watcher.wants_to_stop():
            work_store.keep(self._key, self._made)


def _end_with_the_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which keeps what there is
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


@contextmanager
def workers(cores: int, allowance: Allowance) -> Iterator[Executor]:
    """Processes for work that is long enough to be worth them, and otherwise threads."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    count = min(cores, _MOST_PROCESSES)
    if count > 1 and (allowance.tries / _TRIES_IN_A_SECOND if allowance.tries else allowance.whole) >= WORTH_PROCESSES:
        pool: Executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _begin)
        if sys.platform != "win32":  # so that Ctrl+C does not reach them while they are starting either
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            for _ in range(count):
                pool.submit(int)
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
    else:
        pool = ThreadPoolExecutor(count)
    try:
        yield pool
    except BrokenExecutor:
        message = "One of the search's processes was ended from outside, perhaps for lack of memory."
        raise refuse(message, "Close other programs, and ask again to go on from where it was.") from None
    finally:
        pool.shutdown(cancel_futures=True)
