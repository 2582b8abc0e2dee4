"""Exact chances for one throw."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from tcs.combat import tables
from tcs.combat.tables import INTERIOR, INTERIOR_EXPLOSION, NOTHING

TWO_DICE = {total: Fraction(6 - abs(total - 7), 36) for total in range(2, 13)}
RETHROW_STEP = 6
Chances = Mapping[str, Fraction]


@cache
def reaching(needed: int, *, rethrows: bool) -> Fraction:
    """1982 rule 4: a natural 12 that fails is thrown again with 6 more."""
    if needed > 12 and rethrows:
        return TWO_DICE[12] * reaching(needed - RETHROW_STEP, rethrows=True)
    return sum((chance for total, chance in TWO_DICE.items() if total >= needed), Fraction(0))


class DamageThrow(NamedTuple):
    table: str
    armor: int  # the part of the modifier that a rethrow can lessen
    other: int
    rethrows: bool
    fib: bool = False  # the Computer results do nothing

    @property
    def dm(self) -> int:
        return self.armor + self.other

    def __str__(self) -> str:
        return f"{self.table} {self.dm:+}" + " on fib" * self.fib

    def result(self, dice: int) -> str:
        result = tables.DAMAGE_TABLES[self.table].get(max(2, dice + self.dm), NOTHING)
        return NOTHING if self.fib and result.startswith("Computer") else result

    @property
    def rethrown(self) -> "DamageThrow | None":
        """1982 rule 4: a natural 2 that does nothing is thrown again with 6 less armor."""
        if self.rethrows and self.armor and self.result(2) == NOTHING:
            return self._replace(armor=max(0, self.armor - RETHROW_STEP))
        return None


@cache
def distribution(throw: DamageThrow) -> Chances:
    """The table's own results, the likeliest first."""
    found: dict[str, Fraction] = {}
    for dice, chance in TWO_DICE.items():
        again = throw.rethrown if dice == 2 else None
        for result, share in (distribution(again) if again else {throw.result(dice): Fraction(1)}).items():
            found[result] = found.get(result, 0) + chance * share
    return dict(sorted(found.items(), key=lambda item: -item[1]))


@cache
def harm(throw: DamageThrow) -> Chances:
    """The results that take effect, with each interior explosion thrown in its turn."""
    found: dict[str, Fraction] = {}
    for result, chance in distribution(throw).items():
        if result != NOTHING:
            inside = result == INTERIOR_EXPLOSION
            for final, share in (distribution(DamageThrow(INTERIOR, 0, 0, False)) if inside else {result: 1}).items():
                found[final] = found.get(final, 0) + chance * share
    return found
