"""Showing how a fight or a search is getting on, and stopping it at Ctrl+C."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tcs.battle.fights import COMPILING, PLANNING, Watcher
from tcs.battle.forecast import Forecast
from tcs.cli import terminal

Keep = Callable[[Callable[[], bytes]], None]


class TerminalWatcher(Watcher):
    def __init__(self, keep: Keep | None = None) -> None:
        self._was_interrupted, self._keep = False, keep
        self._is_compiling = False

    def keep(self, workbook: Callable[[], bytes]) -> None:
        if self._keep:
            self._keep(workbook)

    def compiling(self, share_done: float) -> None:
        if not self._is_compiling:
            terminal.say(f"{COMPILING}.", errors=True, flush=True)
        self._is_compiling = True
        terminal.show_progress(f"{share_done:.0%} of its functions are compiled.")

    def planning(self) -> None:
        terminal.show_progress(f"{PLANNING}.")

    def progress(self, forecast: Forecast) -> None:
        terminal.show_progress(f"{forecast.count:,} battles: {forecast.headline}. Ctrl+C stops here.")

    def searching(self, share_done: float, words: str) -> None:
        how_far = "Stopping" if self._was_interrupted else f"{share_done:.0%}, Ctrl+C stops"
        terminal.show_progress(f"{how_far}. {words}")

    def wants_to_stop(self) -> bool:
        return self._was_interrupted

    def interrupted(self) -> None:
        self._was_interrupted = True


@contextmanager
def stopped_by_ctrl_c(keep: Keep | None = None) -> Iterator[Watcher]:
    """A watcher that asks the work to stop at Ctrl+C. A second Ctrl+C gives up altogether."""
    watcher = TerminalWatcher(keep)

    def stop(*_: object) -> None:
        watcher.interrupted()
        terminal.show_progress("Stopping, and keeping the best so far.")
        signal.signal(signal.SIGINT, signal.default_int_handler)

    before = signal.signal(signal.SIGINT, stop)
    try:
        yield watcher
    finally:
        signal.signal(signal.SIGINT, before)
