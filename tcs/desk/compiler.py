"""Compiling the battle engine from the moment that the desk starts, in another process so that the pages stay quick."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

# Run from here, the other process finds this same copy of tcs.
_PACKAGE_FOLDER = Path(__file__).parents[2]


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
    from tcs.services.contenders import load_engine
    from tcs.trials.fights import Watcher

    threading.Thread(target=_end_with_the_desk, daemon=True).start()
    load_engine(Watcher())
