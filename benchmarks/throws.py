"""How many throws a turn takes with the volley tables and the damage strips."""

import re
from collections import Counter
from collections.abc import Iterator
from math import ceil
from random import Random

from tcs.battle.captain import Command, Contender
from tcs.battle.engine_record import TurnRecord
from tcs.battle.muster import Muster
from tcs.damage import volleys
from tcs.damage.combat_tables import Harm, is_critical
from tcs.workbook import samples

MOST_THROWS, SEEDS = 150, range(1, 6)


def parts_of(count: int) -> list[int]:
    """The rows of a volley table that make up a number of batteries."""
    digits = (count // unit % 10 * unit for unit in (100, 10, 1))
    return [*[1_000] * (count // 1_000), *filter(None, digits)]


def _throws_in(muster: Muster, record: TurnRecord, side: int) -> tuple[int, int]:
    """One side's throws in a turn: one by one, and by volleys, where each pair of dice on a volley table is a throw.

    A volley is all the batteries of one kind that need the same throw against one class.
    """
    pooled, by_strip, singly, one_by_one = Counter[object](), Counter[object](), 0, 0
    for volley in (each for each in record.volleys if each.side == side):
        target = volley.is_breakthrough, muster.model(1 - side, volley.target).ship.name
        gun = muster.model(side, volley.firer).groups[volley.group].kind, volley.factor, volley.is_nuclear
        for roll in volley.throws:
            one_by_one += len(roll.dice)
            if needs := re.match(r".+ on \d+\+", roll.purpose):
                if not needs[0].endswith(" 2+"):  # which cannot fail
                    pooled.update((target, gun, needs[0], again) for again in range(len(roll.dice)))
            elif roll.purpose != "critical":
                by_strip[target, roll.purpose] += 1
                singly += len(roll.dice) - 1
        criticals = [kind for place in volley.entries if is_critical(kind := Harm(record.entries[place].what))]
        by_strip[target, "critical"] += len(criticals)
        singly += sum(kind >= Harm.SPINAL_OUT for kind in criticals)  # these need one more die
    on_tables = sum(len(parts_of(count)) for count in pooled.values())
    return one_by_one, on_tables + sum(ceil(count / volleys.MOST_FROM_A_STRIP) for count in by_strip.values()) + singly


def most_throws(seed: int, turns: int = 30) -> list[tuple[int, int]]:
    """For Granite and for Rapier, the most throws in any turn of one battle, one by one and by volleys."""
    sides = [Contender(samples.read(name).verdict()) for name in ("granite", "rapier")]
    command, dice, counts = Command(sides, sides[0].verdict.scenario), Random(seed), list[list[tuple[int, int]]]()
    while not command.muster.battle.is_over and len(counts) < turns:
        record = command.play_turn(dice)
        counts.append([_throws_in(command.muster, record, side) for side in (0, 1)])
    return [(max(each[side][0] for each in counts), max(each[side][1] for each in counts)) for side in (0, 1)]


def throws() -> Iterator[str]:
    yield "| Seed | Granite, one by one | By volleys | Rapier, one by one | By volleys |\n|--:|--:|--:|--:|--:|"
    for seed in SEEDS:
        counts = most_throws(seed)
        missed = " MISSED" if max(by_volleys for _, by_volleys in counts) > MOST_THROWS else ""
        yield f"| {seed} | {' | '.join(f'{count:,}' for side in counts for count in side)}{missed} |"
