"""Showing how a fight or a search is getting on, and stopping it at Ctrl+C."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from tcs.cli import terminal
from tcs.trials.fights import COMPILING, PLANNING, Watcher
from tcs.trials.forecast import Forecast


class TerminalWatcher(Watcher):
    def __init__(self) -> None:
        self._was_interrupted = False

    def compiling(self) -> None:
        terminal.say(f"{COMPILING}.", errors=True, flush=True)

    def planning(self) -> None:
        terminal.show_progress(f"{PLANNING}.")

    def progress(self, forecast: Forecast) -> None:
        terminal.show_progress(f"{forecast.count:,} battles: {forecast.headline}. Ctrl+C stops here.")

    def searching(self, share_done: float, words: str) -> None:
        terminal.show_progress(f"{share_done:.0%}, Ctrl+C stops. {words}")

    def wants_to_stop(self) -> bool:
        return self._was_interrupted

    def interrupted(self) -> None:
        self._was_interrupted = True


@contextmanager
def stopped_by_ctrl_c() -> Iterator[Watcher]:
    """A watcher that asks the work to stop at Ctrl+C. A second Ctrl+C gives up altogether."""
    watcher = TerminalWatcher()

    def stop(*_: object) -> None:
        watcher.interrupted()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    before = signal.signal(signal.SIGINT, stop)
    try:
        yield watcher
    finally:
        signal.signal(signal.SIGINT, before)
