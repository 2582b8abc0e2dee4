"""Working out the odds, and fighting."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from unittest import mock

from benchmarks.fleets import fleet
from benchmarks.harness import SAMPLES, Job, Row, Run, call, race, tcs, tenfold
from tcs.battle import fights
from tcs.battle.arena import Arena
from tcs.battle.captain import Command, Contender
from tcs.battle.engine_fire import Dice
from tcs.battle.fights import dice_for
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import DEFAULT
from tcs.fleet.verdict import Verdict
from tcs.support import work_store
from tcs.workbook import samples
from tcs.workbook.entry import read_entry
from tcs.workbook.new_workbook import fleet_workbook
from tcs.workbook.orders import STOCK


def odds(folder: Path) -> Iterator[Row]:
    files = [fleet(folder / f"{hulls}.xlsx", 10, hulls) for hulls in (9, 10)]
    times = race(tcs("odds", *files, "--json"), tcs("check", *files, statuses=(0, 1)))
    yield Row("`tcs odds --json`, two fleets of ten classes / `tcs check` of them", *times, 3, 200)


def _fight(*arguments: object) -> Job:
    """With no plans or battles on disk."""

    def run() -> Run:
        work_store.forget()
        return tcs("fight", *arguments, "--seed", 1, "--json")()

    return run


def _first_estimate(*files: Path) -> Job:
    def run() -> Run:
        work_store.forget()
        began, command = time.perf_counter(), [sys.executable, "-m", "tcs", "fight", *map(str, files)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            assert process.stderr and b"first estimate" in process.stderr.readline()
            seconds = time.perf_counter() - began
            process.kill()
        return Run(seconds)

    return run


def compiling(folder: Path) -> Iterator[Row]:
    files, caches = [SAMPLES / "granite.xlsx"] * 2, (folder / str(number) for number in count())

    def first_fight() -> Run:
        with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(next(caches))):
            return _fight(*files)()

    yield Row(
        "The first fight on a computer / `tcs check` of both", *tenfold(first_fight, tcs("check", *files), 1), 90, 600
    )


def _in_process(its_fleet: Fleet, orders: str) -> Job:
    def fight() -> None:
        work_store.forget()
        fights.fight([Contender(Verdict(its_fleet, DEFAULT), STOCK[orders])] * 2, DEFAULT, 1, 1_000)

    return call(fight)


def fighting(folder: Path) -> Iterator[Row]:
    files = [SAMPLES / "granite.xlsx"] * 2
    _fight(*files, "--battles", 1)()  # so that the cache is warm
    for orders, most in (("plain", 7.9), ("auto", 35)):
        times = race(_fight(*files, "--orders", orders, orders, "--battles", 1_000), tcs("check", *files), 5)
        yield Row(f"1,000 battles of Granite against itself, `{orders}` / `tcs check` of both", *times, most, 400)
    seeds = count(2)
    times = race(lambda: tcs("fight", *files, "--battles", 1_000, "--seed", next(seeds))(), tcs("check", *files), 5)
    yield Row("The same under `auto`, asked again with another seed / `tcs check` of both", *times, 12, 400)
    for names in (("granite", "eurisko"), ("hornet", "rapier")):
        files = [SAMPLES / f"{name}.xlsx" for name in names]
        times = race(_fight(*files, "--scenario", 1982), tcs("check", *files, statuses=(0, 1)), 5)
        yield Row(
            f"A foregone match, {' against '.join(map(str.capitalize, names))} / `tcs check` of both", *times, 12, 400
        )
    files = [SAMPLES / "lancer.xlsx", SAMPLES / "volley.xlsx"]
    times = race(_first_estimate(*files), tcs("check", *files), 5)
    yield Row("A first estimate of Lancer against Volley / `tcs check` of both", *times, 12)
    yield Row("Its final answer / `tcs check` of both", *race(_fight(*files), tcs("check", *files), 1), None, 400)


def scale(folder: Path) -> Iterator[Row]:
    files = [SAMPLES / "granite.xlsx"] * 2
    _fight(*files, "--battles", 1)()
    times = race(_fight(*files, "--battles", 10_000), _fight(*files, "--battles", 1_000), 1)
    yield Row("10,000 of those battles under `auto` / 1,000", *times, 12, 400)

    granite = samples.read("granite").fleet
    designs = [ship.design.edited({"Count": 10 * ship.count}) for ship in granite.ships]
    (large := folder / "large.xlsx").write_bytes(fleet_workbook(designs, {}, DEFAULT).to_bytes())
    _arena(granite, "plain").fight(0, dice_for(1, 0))
    for orders in ("plain", "auto"):
        times = race(_in_process(read_entry(large).fleet, orders), _in_process(granite, orders), 1)
        yield Row(f"1,000 battles of 910 hulls a side, `{orders}` / of 91, in process", *times, 12)

    arena, battles = _arena(granite, "plain"), 100
    shots = int(sum(tally["shots"].sum() for tally in arena.fight(battles, dice_for(1, 0)).tallies))
    counter = _Counter(dice_for(1, 0))
    Command([Contender(Verdict(granite, DEFAULT), STOCK["plain"])] * 2, DEFAULT).play_out(counter)
    times = race(call(lambda: arena.fight(battles, dice_for(1, 0))), call(lambda: _draw(counter.throws, battles)))
    each, floor = (run.seconds / shots * 1e9 for run in times)
    yield Row(f"{shots:,} shots on one core, {each:.0f} ns each / numpy drawing their dice, {floor:.0f} ns", *times)


def _arena(its_fleet: Fleet, orders: str) -> Arena:
    return Arena([Contender(Verdict(its_fleet, DEFAULT), STOCK[orders])] * 2, DEFAULT)


def _draw(throws: int, battles: int) -> None:
    dice = dice_for(1, 0)
    for _ in range(battles):
        dice.random(throws)


class _Counter:
    """Dice that count their throws."""

    def __init__(self, dice: Dice) -> None:
        self._dice, self.throws = dice, 0

    def random(self) -> float:
        self.throws += 1
        return self._dice.random()
