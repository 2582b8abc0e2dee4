"""Timing. A subject and its baseline run by turns, and the turn with the median ratio counts."""

import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

SAMPLES = Path(__file__).parent.parent / "sample_fleets"
# A process inherits its parent's peak memory, so each is started, timed and weighed by a small parent of its own.
_PARENT = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0) if hasattr(os, "wait4") else (0, child.wait(), None)
megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10) if usage else 0
print(time.perf_counter() - start, megabytes, os.waitstatus_to_exitcode(status) if usage else status)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float = 0  # 0 where it was not measured


class Row(NamedTuple):
    what: str
    subject: Run
    baseline: Run
    most_ratio: float | None = None
    most_megabytes: float | None = None
    most_seconds: float | None = None

    @property
    def ratio(self) -> float:
        return self.subject.seconds / self.baseline.seconds

    @property
    def met(self) -> bool:
        figures = (self.ratio, self.subject.megabytes, self.subject.seconds)
        limits = (self.most_ratio, self.most_megabytes, self.most_seconds)
        return all(limit is None or figure <= limit for figure, limit in zip(figures, limits, strict=True))


Job = Callable[[], Run]


def python(*arguments: object, statuses: Sequence[int] = (0,)) -> Job:
    def run() -> Run:
        command = [sys.executable, "-c", _PARENT, sys.executable, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONUTF8": "1"})
        seconds, megabytes, status = map(float, done.stdout.split())
        if status not in statuses:
            raise RuntimeError(f"{arguments} ended with status {status}: {done.stderr.decode('utf-8')}")
        return Run(seconds, megabytes)

    return run


def tcs(*arguments: object, statuses: Sequence[int] = (0,)) -> Job:
    return python("-m", "tcs", *arguments, statuses=statuses)


def call(work: Callable[[], object]) -> Job:
    def run() -> Run:
        gc.collect()
        start = time.perf_counter()
        work()
        return Run(time.perf_counter() - start)

    return run


def race(subject: Job, baseline: Job, rounds: int = 11) -> tuple[Run, Run]:
    pairs = sorted(((subject(), baseline()) for _ in range(rounds)), key=lambda pair: pair[0].seconds / pair[1].seconds)
    middle, its_baseline = pairs[rounds // 2]
    return Run(middle.seconds, max(run.megabytes for run, _ in pairs)), its_baseline


def tenfold(large: Job, small: Job, rounds: int = 9) -> tuple[Run, Run]:
    """The small job's figure is the mean of ten runs, since one short run can fall in a lull that a long one cannot."""
    return race(large, lambda: Run(sum(small().seconds for _ in range(10)) / 10), rounds)
