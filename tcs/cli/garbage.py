"""Pausing Python's search for garbage, where it takes much time and finds little."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def not_collected(*, lasts: bool = False) -> Iterator[None]:
    """Look for no garbage in the block. If what it makes `lasts`, as a library does, that is never looked at."""
    gc.disable()
    try:
        yield
    finally:
        if lasts:
            gc.freeze()
        gc.enable()
