"""A search's progress and its result, as text."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from tcs.battle.forecast import SIMULATED
from tcs.cli import terminal
from tcs.cli.forecasts import TerminalWatcher
from tcs.cli.terminal import DOUBT, FAINT, STRONG, paragraph, say, table
from tcs.search import gains
from tcs.services.searches import RESULT_HEADINGS, Found, SearchWatcher


class _Watcher(TerminalWatcher, SearchWatcher):
    def searching(self, share_done: float, words: str) -> None:
        terminal.show_progress(f"{share_done:.0%}, Ctrl+C stops. {words}")


@contextmanager
def stopped_by_ctrl_c() -> Iterator[SearchWatcher]:
    """A watcher that asks the search to stop at Ctrl+C. A second Ctrl+C gives up altogether."""
    watcher = _Watcher()

    def stop(*_: object) -> None:
        watcher.interrupted()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    before = signal.signal(signal.SIGINT, stop)
    try:
        yield watcher
    finally:
        signal.signal(signal.SIGINT, before)


def print_found(found: Found, *, was_stopped: bool) -> None:
    paragraph(f"{found.headline}.", style=STRONG)
    paragraph(f"{found.basis}{' It was stopped early.' if was_stopped else ''}", style=DOUBT if was_stopped else "")
    say()
    for line in found.description:
        paragraph(line, 2)
    say()
    table(RESULT_HEADINGS, found.results, "<<>>")
    say()
    paragraph(" ".join(found.what_beats_it))
    if found.gains:
        say()
        paragraph(found.gains.basis)
        table(gains.HEADINGS, map(found.gains.cells, found.gains.ranked), "><>>>>")
    say()
    paragraph(SIMULATED, style=FAINT)
