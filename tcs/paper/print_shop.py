"""Making many papers at once, on every core."""

import atexit
import gc
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from tcs.paper.renderer import File, rendered

_HULLS_WORTH_HELPERS, _MOST_HELPERS = 30, 3


def _start_a_helper() -> None:
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # or Python would search all that is left for garbage, while its caller waited


def _until_empty(waiting: deque[tuple[int, File]], *, from_the_front: bool) -> Iterator[tuple[int, File]]:
    with suppress(IndexError):
        while True:
            yield waiting.popleft() if from_the_front else waiting.pop()


def made_for(hulls: int, papers: Iterable[File]) -> list[File]:
    """The papers of so many hulls, made. This process works from the first, and helpers from the last, until they meet.

    For a few hulls, a helper would take longer to start than it saves.
    """
    files = list(papers)
    helpers = min((os.cpu_count() or 1) - 1, len(files) // 2, _MOST_HELPERS)
    if hulls < _HULLS_WORTH_HELPERS or not helpers:
        return [rendered(file) for file in files]
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    waiting, made = deque(enumerate(files)), dict[int, File]()

    def keep_a_helper_busy() -> None:
        # Whatever fails there is left to be made here, where any error in it is met and told as usual.
        with suppress(Exception):
            for place, file in _until_empty(waiting, from_the_front=False):
                made[place] = pool.submit(rendered, file).result()

    with ProcessPoolExecutor(helpers, get_context("spawn"), _start_a_helper) as pool:
        feeders = [threading.Thread(target=keep_a_helper_busy) for _ in range(helpers)]
        for feeder in feeders:
            feeder.start()
        try:
            for place, file in _until_empty(waiting, from_the_front=True):
                made[place] = rendered(file)
        finally:
            waiting.clear()
            for feeder in feeders:
                feeder.join()
    return [made.get(place) or rendered(file) for place, file in enumerate(files)]
