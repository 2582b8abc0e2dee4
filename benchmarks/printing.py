"""Making PDFs."""

from collections.abc import Iterator
from pathlib import Path

import tcs as library
from benchmarks.fleets import fleet
from benchmarks.harness import SAMPLES, Job, Row, call, python, race, tcs, tenfold
from tcs.fleet.fleet import Livery
from tcs.paper import documents, renderer
from tcs.paper.counter_sheets import CounterOptions
from tcs.paper.style import Style

ONE_LINE = "import sys, weasyprint; weasyprint.HTML(string='<p>One line').write_pdf(sys.argv[1])"


def _counters(file: Path) -> Job:
    verdict = library.check(file)
    return call(lambda: renderer.pdf(documents.counters(verdict, Livery(), Style(), CounterOptions())))


def paper(folder: Path) -> Iterator[Row]:
    times = race(tcs("print", SAMPLES / "eurisko.xlsx", "-o", folder), python("-c", ONE_LINE, folder / "line.pdf"))
    yield Row("`tcs print` of the Eurisko fleet / a one-line WeasyPrint PDF", *times, 5, 400)
    # The one class has drop tanks, so each hull has two counters.
    few, many = (_counters(fleet(folder / f"{hulls}.xlsx", 1, hulls)) for hulls in (100, 1_000))
    yield Row("2,000 counters / 200, in process", *tenfold(many, few, 3), 12)
