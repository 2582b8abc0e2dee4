"""Making PDFs."""

import shutil
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import tcs as library
from benchmarks.fleets import fleet
from benchmarks.harness import SAMPLES, Job, Row, call, python, race, tcs, tenfold
from tcs.fleet.fleet import Livery
from tcs.paper import documents, renderer
from tcs.paper.counter_sheets import CounterOptions
from tcs.paper.style import Style
from tcs.workbook import samples

ONE_LINE = "import sys, weasyprint; weasyprint.HTML(string='<p>One line').write_pdf(sys.argv[1])"
RELEASE_2 = 49


def _counters(file: Path) -> Job:
    verdict = library.check(file)
    return call(lambda: renderer.pdf(documents.counters(verdict, Livery(), Style(), CounterOptions())))


def paper(folder: Path) -> Iterator[Row]:
    times = race(tcs("print", SAMPLES / "eurisko.xlsx", "-o", folder), python("-c", ONE_LINE, folder / "line.pdf"))
    yield Row("`tcs print` of the Eurisko fleet / a one-line WeasyPrint PDF", *times, 3.5, 400)
    few, many = (_counters(fleet(folder / f"{hulls}.xlsx", 1, hulls)) for hulls in (200, 2_000))
    yield Row("2,000 counters / 200, in process", *tenfold(many, few, 3), 12)


def publishing(folder: Path) -> Iterator[Row]:
    """Release 2.0 took RELEASE_2 one-line PDFs' time for this, and the target is a third of that."""
    event, names = folder / "twelve.tcs", ("granite", "rapier", *samples.THREATS)
    tcs("event", "new", event, "--seed", 1)()
    for number in range(12):
        tcs("event", "enter", event, SAMPLES / f"{names[number % len(names)]}.xlsx", "--as", f"Player {number}")()
    tcs("event", "pair", event)()
    copies = (shutil.copy(event, folder / f"{number}.tcs") for number in count())
    times = race(lambda: tcs("event", "publish", next(copies))(), python("-c", ONE_LINE, folder / "line.pdf"), 3)
    yield Row(
        "Publishing a round for 12 trillion-credit fleets / a one-line WeasyPrint PDF",
        *times,
        round(RELEASE_2 / 3, 1),
        400,
    )
