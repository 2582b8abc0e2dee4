"""Where a search's work is done. Building a fleet is plain Python, so a long search has a process for each core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager

from tcs.support.problems import refuse
from tcs.trials.arena import threads

_MOST_PROCESSES = 8
WORTH_PROCESSES = 20  # seconds. They take a few to start


def _end_with_the_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which keeps what there is
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


@contextmanager
def workers(seconds: float) -> Iterator[Executor]:
    """Workers for a job that will take about so long."""
    count = min(threads(), _MOST_PROCESSES)
    if count > 1 and seconds >= WORTH_PROCESSES:
        pool: Executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _begin)
    else:
        pool = ThreadPoolExecutor(count)
    try:
        yield pool
    except BrokenExecutor:
        message = "One of the search's processes was ended from outside, perhaps for lack of memory."
        raise refuse(message, "Close other programs, and search again.") from None
    finally:
        pool.shutdown(cancel_futures=True)
