"""The search against random search, on one hard task: six retired stock threats at once."""

import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from benchmarks import released
from tcs.battle.contenders import load_engine
from tcs.fleet.scenario import DEFAULT
from tcs.search.optimiser import Request, optimise
from tcs.support.files import write_atomically
from tcs.support.long_work import Watcher
from tcs.workbook.entry import read_entry
from tcs.workbook.samples import THREATS

MINUTES, SEEDS, BATTLES, FRESH_SEED = 5, (1, 2, 3), 200, 271_828
LEAST_LEAD, MOST_MEGABYTES = 0.15, 1_000


def _threats(folder: Path) -> list[Path]:
    return [folder / "sample_fleets" / f"{name}.xlsx" for name in THREATS]


class Weigher:
    """The most memory that a search and its workers hold together, with what they share counted once. Linux only."""

    megabytes, _next = 0.0, 0.0

    def wants_to_stop(self) -> bool:
        if time.monotonic() > self._next and sys.platform == "linux":
            processes = ("self", *(child.pid for child in multiprocessing.active_children()))
            reports = (Path(f"/proc/{each}/smaps_rollup").read_text(encoding="ascii") for each in processes)
            kilobytes = sum(int(report.split("Pss:")[1].split()[0]) for report in reports)
            self.megabytes, self._next = max(self.megabytes, kilobytes / 2**10), time.monotonic() + 1
        return False


def chances(threats: Sequence[Path], seed: int, watcher: Watcher, *, is_random: bool) -> list[float]:
    """What a search finds, judged by `tcs fight` against each threat under `auto`. An illegal fleet is a fault."""
    request = Request(DEFAULT, "1982", seed, MINUTES, against=list(map(read_entry, threats)), is_random=is_random)
    write_atomically(found := threats[0].with_name("found.xlsx"), optimise(request, watcher).workbook)
    options = ["--orders", "own", "auto", "--seed", str(FRESH_SEED), "--battles", str(BATTLES), "--json"]
    said = subprocess.check_output([sys.executable, "-m", "tcs", "fight", found, *threats, *options])
    fleets = [each["fleets"][0] for each in json.loads(said)["results"]]
    if not all(fleet["legal"] for fleet in fleets):
        raise RuntimeError("The search wrote an illegal fleet.")
    return [fleet["win_chance"]["mean"] for fleet in fleets]


def yardstick() -> Iterator[str]:
    """Random search has the same time and the same judge, but invents every fleet afresh."""
    yield f"| Seed | Search | {' | '.join(map(str.capitalize, THREATS))} | Worst | Mean |\n|--:|---|{'--:|' * 8}"
    watcher = Watcher(wants_to_stop=(weigher := Weigher()).wants_to_stop)
    with tempfile.TemporaryDirectory() as folder:
        threats = _threats(released.unpack(Path(folder)))
        for seed in SEEDS:
            ours, random = (chances(threats, seed, watcher, is_random=is_random) for is_random in (False, True))
            is_met = min(ours) > min(random) and fmean(ours) >= fmean(random) + LEAST_LEAD
            for name, its in (("tcs" if is_met else "tcs, MISSED", ours), ("Random", random)):
                yield f"| {seed} | {name} | {' | '.join(f'{each:.0%}' for each in (*its, min(its), fmean(its)))} |"
    if weigher.megabytes:
        verdict = "" if weigher.megabytes < MOST_MEGABYTES else ": MISSED"
        yield f"\nThe most memory was {weigher.megabytes:,.0f} MB{verdict}."


def throughput() -> Iterator[str]:
    """The battles that a search of one minute fights, leaving out those for its report."""
    with tempfile.TemporaryDirectory() as folder:
        threats = _threats(released.unpack(Path(folder)))
        load_engine(Watcher())
        found = optimise(Request(DEFAULT, "1982", 1, 1, against=list(map(read_entry, threats))), Watcher())
    yield f"{60 * found.battles / found.seconds:,.0f} battles a minute."
