"""The level spread: which weapon, or which screen, takes each result."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from tcs.combat import systems, tables
from tcs.combat.calls import Impossible, LogRow
from tcs.combat.damage import SPINAL, UNDAMAGED, Damage, batteries_fitted
from tcs.combat.systems import WHOLLY
from tcs.figures import listed
from tcs.rules.scenario import CombatRules
from tcs.ships.ship import Ship
from tcs.ships.weapon_tables import WEAPON_ORDER

# Where the spread leaves a choice open, the first of these is taken.
WEAPON_SLOTS = (SPINAL, *WEAPON_ORDER)


class Hit(NamedTuple):
    turn: int
    row: LogRow
    slot: str | None  # None for a blank choice, and in the end for a result that is wasted
    size: int
    forbidden: str = ""  # what the rules allowed, if not this


def slot_named(ship: Ship, named: str | None) -> str | None:
    """A spinal mount may be named by its kind of weapon."""
    spinal = ship.design.spinal_mount
    return SPINAL if spinal and named == spinal.weapon and not batteries_fitted(ship, spinal.weapon) else named


class Spread:
    """It is given all of a hull's results at once, so that a choice that it must make can suit the later ones."""

    def __init__(
        self, ship: Ship, rules: CombatRules, slots: Sequence[str], steps: Iterable[tuple[int, LogRow]]
    ) -> None:
        self.ship, self.rules, self.slots = ship, rules, slots
        self._coming = deque(
            Hit(turn, row, slot_named(ship, row.system), row.call.size or WHOLLY) for turn, row in steps
        )
        self._named = {slot: deque(hit.size for hit in self._coming if hit.slot == slot) for slot in slots}
        self._hits: Counter[str] = Counter()

    def take(self, damage: Damage) -> Hit:
        """The next result. A turn's results may be tallied in any order, so one that is not yet legal waits."""
        surviving = [slot for slot in self.slots if systems.left(self.ship, damage, slot)]
        legal, due = self._legal(surviving, damage.weapon_hits + 1)

        def is_legal(hit: Hit) -> bool:
            return hit.slot in (surviving if hit.size == WHOLLY else legal)

        hit = self._coming[0]
        if hit.slot and surviving and not is_legal(hit):
            turn = list(takewhile(lambda other: other.turn == hit.turn, self._coming))
            hit = next(filter(is_legal, turn), None) or next((other for other in turn if not other.slot), hit)
        self._coming.remove(hit)
        choices = listed((slot.lower() for slot in legal), "or")
        if hit.slot:
            self._named[hit.slot].remove(hit.size)
            fitted = systems.left(self.ship, UNDAMAGED, hit.slot)
            if not fitted or (surviving and hit.slot not in surviving):
                message = f"has no {hit.slot.lower()}" + f" left to hit on turn {hit.turn}" * bool(fitted)
                fix = f"Check the hull, or choose {choices}." if surviving else "Check the hull."
                raise Impossible(hit.row, "System", message, fix)
        if not surviving:
            return hit._replace(slot=None)
        if hit.slot and not is_legal(hit):
            by_rule_2 = self.rules.spinal_hit_schedule and (due or hit.slot == SPINAL)
            rule = f"1982 rule 2, for weapon hit {damage.weapon_hits + 1}," if by_rule_2 else "the level spread"
            hit = hit._replace(forbidden=f"{rule} allows only {choices}")
        slot = hit.slot or self._choose(damage, hit.size, surviving, legal)
        if not hit.slot and slot not in legal and hit.size != WHOLLY:
            hit = hit._replace(forbidden=f"the level spread allows only {choices}, which a later row needs")
        self._hits[slot] += hit.size != WHOLLY
        return hit._replace(slot=slot)

    def _legal(self, surviving: list[str], count: int) -> tuple[list[str], bool]:
        """Those with the fewest hits, and whether this is the spinal mount's hit under 1982 rule 2."""
        scheduled = self.rules.spinal_hit_schedule and SPINAL in surviving
        due = scheduled and count in tables.SPINAL_HITS
        among = [slot for slot in surviving if not scheduled or (slot == SPINAL) == due] or surviving
        fewest = min((self._hits[slot] for slot in among), default=0)
        return [slot for slot in among if self._hits[slot] == fewest], due

    def _choose(self, damage: Damage, size: int, surviving: list[str], legal: list[str]) -> str:
        """Not one that a later row needs alive, nor if it can be helped one that the next few name."""
        in_spread = (hit.slot for hit in self._coming if hit.slot != SPINAL or not self.rules.spinal_hit_schedule)
        spoken_for = set(islice(in_spread, len(legal) - 1))
        liked = sorted(
            surviving, key=lambda slot: (slot not in legal, slot not in legal and slot == SPINAL, slot in spoken_for)
        )
        return next((slot for slot in liked if self._can_spare(damage, slot, size)), liked[0])

    def _can_spare(self, damage: Damage, slot: str, size: int) -> bool:
        if systems.left(self.ship, damage, slot) > len(self._named[slot]):
            return True
        for later in self._named[slot]:
            damage, size = systems.struck(self.ship, damage, slot, size, self.rules), later
            if not systems.left(self.ship, damage, slot):
                return False
        return True
