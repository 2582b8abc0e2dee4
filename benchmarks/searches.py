"""Whether five minutes of search find a winner, and how random search does in the same time."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.harness import SAMPLES, tcs
from tcs.services.searches import Request, Watcher, optimise
from tcs.support.files import write_atomically
from tcs.trials.forecast import Estimate, chance_in_words
from tcs.workbook import samples

MINUTES, MOST_MEGABYTES, BATTLES, FRESH_SEED = 5, 1_000, 200, 271_828
# The fleets to beat, and the share of battles to win against each.
GOALS = ((("eurisko",), 0.9), (("granite", "rapier"), 0.95))
HEADINGS = "| Against | Search | Seed | Wins | Minutes | Peak MB | Target |\n|---|---|--:|---|--:|--:|---|"


def _chances(found: Path, enemies: Sequence[str]) -> list[Estimate]:
    """The chance to beat each enemy under `auto`, by `tcs fight`. A fleet that is illegal is a fault."""
    options = ["--orders", "own", "auto", "--seed", str(FRESH_SEED), "--battles", str(BATTLES), "--json"]
    command = [sys.executable, "-m", "tcs", "fight", found, *(SAMPLES / f"{name}.xlsx" for name in enemies), *options]
    fleets = [each["fleets"][0] for each in json.loads(subprocess.check_output(command))["results"]]
    if not all(fleet["legal"] for fleet in fleets):
        raise RuntimeError("The search wrote an illegal fleet.")
    return [Estimate(**fleet["win_chance"]) for fleet in fleets]


def _searched(enemies: Sequence[str], seed: int, target: float) -> str:
    with tempfile.TemporaryDirectory() as folder:
        against = [word for name in enemies for word in ("--against", SAMPLES / f"{name}.xlsx")]
        run = tcs(
            "optimise", "-o", found := Path(folder, "found.xlsx"), *against, "--minutes", MINUTES, "--seed", seed
        )()
        chances = _chances(found, enemies)
    is_met = min(chance.mean for chance in chances) >= target and run.megabytes < MOST_MEGABYTES
    figures = f"{', '.join(map(chance_in_words, chances))} | {run.seconds / 60:.1f} | {run.megabytes:.0f}"
    return f"| {', '.join(enemies)} | tcs | {seed} | {figures} | {target:.0%}{'' if is_met else ' MISSED'} |"


def _at_random(enemies: Sequence[str], seed: int) -> str:
    """The same search and the same judging, but with every fleet invented afresh."""
    against = [samples.read(name) for name in enemies]
    scenario = against[0].scenario()
    request = Request(scenario, scenario.name, seed, MINUTES, against=against, is_random=True)
    with tempfile.TemporaryDirectory() as folder:
        write_atomically(found := Path(folder, "found.xlsx"), optimise(request, Watcher()).workbook)
        chances = ", ".join(map(chance_in_words, _chances(found, enemies)))
    return f"| {', '.join(enemies)} | random | {seed} | {chances} | | | |"


def winners() -> Iterator[str]:
    yield HEADINGS
    yield from (_searched(enemies, seed, target) for enemies, target in GOALS for seed in (1, 2))


def counters() -> Iterator[str]:
    yield HEADINGS
    yield from (_searched([name], 1, 0.7) for name in samples.THREATS)


def yardstick() -> Iterator[str]:
    """Random search against the same goals, and both searches against all the stock threats at once."""
    yield HEADINGS
    yield from (_at_random(enemies, 1) for enemies, _ in GOALS)
    yield _at_random(samples.THREATS, 1)
    yield _searched(samples.THREATS, 1, 0).replace("| 0% |", "| |")
