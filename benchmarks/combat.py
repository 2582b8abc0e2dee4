"""Working out the odds, and fighting."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.fleets import fleet
from benchmarks.harness import SAMPLES, Job, Row, call, race, tcs, tenfold
from tcs.battle.compiled import Arena
from tcs.battle.fighting import dice_for
from tcs.battle.firing import Dice
from tcs.battle.orders import STOCK
from tcs.battle.playing import play_out
from tcs.battle.setup import Contender, Muster
from tcs.legality.verdict import Verdict
from tcs.rules.scenario import DEFAULT
from tcs.ships.fleet import Fleet, assemble
from tcs.workbook import samples


def odds(folder: Path) -> Iterator[Row]:
    files = [fleet(folder / f"{hulls}.xlsx", 10, hulls) for hulls in (9, 10)]
    times = race(tcs("odds", *files, "--json"), tcs("check", *files, statuses=(0, 1)))
    yield Row("`tcs odds --json`, two fleets of ten classes / `tcs check` of them", *times, 3, 200)


def _fight(*arguments: object) -> Job:
    return tcs("fight", *arguments, "--seed", 1, "--json")


def fighting(folder: Path) -> Iterator[Row]:
    files = [SAMPLES / "granite.xlsx"] * 2
    _fight(*files, "--battles", 1)()  # so that the cache is warm
    for orders, most in (("plain", 8), ("auto", 16)):
        times = race(_fight(*files, "--orders", orders, orders, "--battles", 1_000), tcs("check", *files), 5)
        yield Row(f"1,000 battles of Granite against itself, `{orders}` / `tcs check` of both", *times, most, 400)
    times = race(_fight(*files, "--battles", 2_000), _fight(*files, "--battles", 200), 3)
    yield Row("2,000 of those battles under `auto` / 200", *times, 12, 400)

    granite = samples.read("granite").fleet
    designs = [ship.design.edited({"Count": 10 * ship.count}) for ship in granite.ships]
    tenfold_fleet = assemble("Ten times", designs)
    for orders in ("plain", "auto"):
        large, small = (_arena(each, orders) for each in (tenfold_fleet, granite))
        times = tenfold(
            call(partial(large.fight, 10, dice_for(1, 0))), call(partial(small.fight, 10, dice_for(1, 0))), 5
        )
        yield Row(f"Ten battles of 910 hulls a side, `{orders}` / of 91, in process", *times, 12)

    arena, battles = _arena(granite, "plain"), 100
    shots = int(sum(tally["shots"].sum() for tally in arena.fight(battles, dice_for(1, 0)).tallies))
    counter = _Counter(dice_for(1, 0))
    play_out(Muster([Contender(Verdict(granite, DEFAULT), STOCK["plain"])] * 2, DEFAULT), counter)
    times = race(call(lambda: arena.fight(battles, dice_for(1, 0))), call(lambda: _draw(counter.throws, battles)))
    each, floor = (run.seconds / shots * 1e9 for run in times)
    yield Row(f"{shots:,} shots on one core, {each:.0f} ns each / numpy drawing their dice, {floor:.0f} ns", *times)


def _arena(its_fleet: Fleet, orders: str) -> Arena:
    return Arena(Muster([Contender(Verdict(its_fleet, DEFAULT), STOCK[orders])] * 2, DEFAULT, with_room=False))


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
