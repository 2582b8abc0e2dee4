"""Long jobs at the desk. Each runs in a thread of its own, and its page asks how it is getting on."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

from tcs.support.problems import InputError, refuse

_MOST_KEPT = 12


class Job:
    """One piece of work, and what it has to show so far."""

    def __init__(self, work: Callable[["Job"], None]) -> None:
        self.doing = "Starting"
        self.answer: Any = None  # the best so far, until the job is done
        self.error: InputError | None = None
        self.is_stopping = False
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def _run(self, work: Callable[["Job"], None]) -> None:
        try:
            work(self)
        except InputError as error:
            self.error = error
        except Exception:  # a thread has nobody else to tell
            logging.getLogger(__name__).exception("A job failed")
            self.error = refuse("tcs has met a fault of its own.", "The desk's window has the details.")

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def wait(self, seconds: float | None = None) -> None:
        self._thread.join(seconds)


class Jobs:
    """The latest jobs, by their keys."""

    def __init__(self) -> None:
        self._jobs: OrderedDict[str, Job] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str) -> Job | None:
        return self._jobs.get(key)

    def started(self, key: str, work: Callable[[Job], None]) -> Job:
        """The job with this key, which is started if there is none. The oldest are stopped to make room."""
        with self._lock:
            if key not in self._jobs:
                self._jobs[key] = Job(work)
            while len(self._jobs) > _MOST_KEPT:
                self._jobs.popitem(last=False)[1].is_stopping = True
            return self._jobs[key]
