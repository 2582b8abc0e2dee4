"""Long jobs at the desk, and compiling the battle engine in another process from the moment that the desk starts."""

import logging
import os
import subprocess
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from tcs.support.problems import InputError, refuse

_MOST_AT_ONCE, _MOST_KEPT = 2, 12

# Run from here, the other process finds this same copy of tcs.
_PACKAGE_FOLDER = Path(__file__).parents[2]


class Job:
    """One piece of work, and what it has to show so far."""

    def __init__(self, work: Callable[["Job"], None], executor: futures.Executor) -> None:
        self.doing = "Waiting for the desk's other jobs"
        self.answer: Any = None  # the best so far, until the job is done
        self.error: InputError | None = None
        self.is_stopping = False
        self.is_put_off = False  # it was not the user who stopped it, so it should go on when it is next wanted
        self._future = executor.submit(self._run, work)

    def _run(self, work: Callable[["Job"], None]) -> None:
        self.doing = "Starting"
        try:
            work(self)
        except InputError as error:
            self.error = error
        except Exception:  # a thread has nobody else to tell
            logging.getLogger(__name__).exception("A job failed")
            self.error = refuse("tcs has met a fault of its own.", "The desk's window has the details.")

    def put_off(self) -> None:
        self.is_put_off, self.is_stopping = not self.is_stopping, True

    @property
    def is_running(self) -> bool:
        return not self._future.done()

    def wait(self, seconds: float | None = None) -> None:
        futures.wait([self._future], seconds)


class Jobs:
    """The latest jobs, by their keys."""

    def __init__(self) -> None:
        self._jobs: OrderedDict[str, Job] = OrderedDict()
        self._lock = threading.Lock()

    @cached_property
    def _executor(self) -> futures.Executor:
        return futures.ThreadPoolExecutor(_MOST_AT_ONCE)

    def stop_all(self) -> None:
        """Ask each job to stop, and wait until they have."""
        for job in list(self._jobs.values()):
            job.put_off()
        self._executor.shutdown(cancel_futures=True)

    def get(self, key: str) -> Job | None:
        return self._jobs.get(key)

    def forget(self, key: str) -> None:
        """Have a job that has ended start again when it is next wanted."""
        with self._lock:
            if key in self._jobs and not self._jobs[key].is_running:
                del self._jobs[key]

    def started(self, key: str, work: Callable[[Job], None]) -> Job:
        """The job with this key, which is started if there is none. The oldest are stopped to make room."""
        with self._lock:
            if key not in self._jobs:
                self._jobs[key] = Job(work, self._executor)
            while len(self._jobs) > _MOST_KEPT:
                self._jobs.popitem(last=False)[1].put_off()
            return self._jobs[key]


class Compiler:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        if os.environ.get("TCS_COMPILE_AHEAD") != "no":
            command, nowhere = [sys.executable, "-m", __name__], subprocess.DEVNULL
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, cwd=_PACKAGE_FOLDER
            )

    @property
    def works_ahead(self) -> bool:
        return self._process is not None

    def wait(self, wants_to_stop: Callable[[], bool]) -> None:
        """Wait until the engine is in numba's cache. If that fails, the first fight will compile it, and say why."""
        while self._process and self._process.poll() is None and not wants_to_stop():
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(0.2)


def _end_with_the_desk() -> None:
    os.read(0, 1)  # which returns only when the desk has gone
    os._exit(0)


if __name__ == "__main__":
    from tcs.battle.contenders import load_engine
    from tcs.support.long_work import Watcher

    threading.Thread(target=_end_with_the_desk, daemon=True).start()
    load_engine(Watcher())
