"""Working out the odds."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.fleets import fleet
from benchmarks.harness import Row, race, tcs


def odds(folder: Path) -> Iterator[Row]:
    files = [fleet(folder / f"{hulls}.xlsx", 10, hulls) for hulls in (9, 10)]
    times = race(tcs("odds", *files, "--json"), tcs("check", *files, statuses=(0, 1)))
    yield Row("`tcs odds --json`, two fleets of ten classes / `tcs check` of them", *times, 3, 200)
