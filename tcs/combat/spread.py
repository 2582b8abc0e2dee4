"""Which weapon, or which screen, takes each result of a hit log. The log can look ahead, as no player could."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from tcs.combat import harm, slots
from tcs.combat.ability import left
from tcs.combat.calls import Impossible, LogRow
from tcs.combat.harm import WHOLLY
from tcs.combat.hulls import Model, copied
from tcs.combat.results import Harm
from tcs.combat.slots import NO_SLOT, SPINAL
from tcs.combat.state import HullState
from tcs.combat.tables import falls_on_spinal
from tcs.rules.scenario import CombatRules
from tcs.support.figures import listed


@dataclass(slots=True, eq=False)
class _Coming:
    """A result that is still to be placed."""

    order: int
    turn: int
    row: LogRow
    slot: int  # NO_SLOT for a blank choice
    size: int
    is_taken: bool = False


class Placed(NamedTuple):
    """A result, and where it falls."""

    row: LogRow
    slot: int  # NO_SLOT for a result that is wasted
    forbidden: str = ""  # what the rules allowed, if not this


def slot_named(model: Model, named: str | None) -> int:
    """The slot that a row names, or NO_SLOT. A spinal mount may be named by its kind of weapon."""
    if named is None:
        return NO_SLOT
    housings = {group.housing for group in model.groups if group.weapon == named}
    return SPINAL if housings == {"spinal"} else slots.NAMES.index(named)


def members(some_slots: int) -> list[int]:
    """The slots in a set, in order."""
    return [slot for slot in range(slots.COUNT) if some_slots & slots.bit(slot)]


def _in_words(choices: Iterable[int]) -> str:
    return listed((slots.NAMES[slot].lower() for slot in choices), "or")


class Spread:
    """All of a hull's weapon results, or screen results, so that a choice that it must make can suit the later ones."""

    def __init__(self, model: Model, rules: CombatRules, kind: Harm, steps: Iterable[tuple[int, LogRow]]) -> None:
        self._model, self._rules, self._kind = model, rules, kind
        self._coming = deque(
            _Coming(order, turn, row, slot_named(model, row.system), row.call.size or WHOLLY)
            for order, (turn, row) in enumerate(steps)
        )
        self._by_choice: dict[tuple[int, bool], deque[_Coming]] = {}
        for hit in self._coming:
            self._by_choice.setdefault((hit.slot, hit.size == WHOLLY), deque()).append(hit)
        self._named = Counter(hit.slot for hit in self._coming)

    def take(self, state: HullState) -> Placed:
        """The next result. A turn's results may be tallied in any order, so one that is not yet legal waits."""
        build = self._model.build
        surviving = members(harm.surviving(build, state, self._kind))
        legal = members(harm.least_hit(build, state, self._kind, self._rules))
        hit = self._next(surviving, legal)
        if hit.slot != NO_SLOT:
            self._refuse_if_impossible(hit, surviving, legal)
        if not legal and hit.slot not in surviving:
            return Placed(hit.row, NO_SLOT)
        slot = hit.slot if hit.slot != NO_SLOT else self._choose(state, hit.size, surviving, legal)
        if slot in legal or hit.size == WHOLLY:
            return Placed(hit.row, slot)
        if hit.slot == NO_SLOT:
            return Placed(hit.row, slot, f"the level spread allows only {_in_words(legal)}, which a later row needs")
        count = state.weapon_hits + 1
        is_due = SPINAL in surviving and falls_on_spinal(count)
        by_rule_2 = self._rules.spinal_hit_schedule and (is_due or slot == SPINAL)
        rule = f"1982 rule 2, for weapon hit {count}," if by_rule_2 else "the level spread"
        return Placed(hit.row, slot, f"{rule} allows only {_in_words(legal)}" if legal else f"{rule} leaves it alone")

    def _next(self, surviving: list[int], legal: list[int]) -> _Coming:
        """Take the first result, or if it is not legal, its turn's first legal one, or else its first blank one."""
        while self._coming[0].is_taken:
            self._coming.popleft()
        hit = self._coming[0]
        if hit.slot != NO_SLOT and surviving:
            heads = [queue[0] for queue in self._by_choice.values() if queue and queue[0].turn == hit.turn]
            allowed = [head for head in heads if head.slot in (surviving if head.size == WHOLLY else legal)]
            blank = [head for head in heads if head.slot == NO_SLOT]
            hit = min(allowed or blank or [hit], key=lambda head: head.order)
        hit.is_taken = True
        self._by_choice[hit.slot, hit.size == WHOLLY].popleft()
        self._named[hit.slot] -= 1
        return hit

    def _refuse_if_impossible(self, hit: _Coming, surviving: list[int], legal: list[int]) -> None:
        if hit.slot in surviving:
            return
        fitted = left(self._model.build, self._model.undamaged(), hit.slot)
        if legal or not fitted:
            message = f"has no {_in_words([hit.slot])}" + (f" left to hit on turn {hit.turn}" if fitted else "")
            fix = f"Check the hull, or choose {_in_words(legal)}." if legal else "Check the hull."
            raise Impossible(hit.row, "System", message, fix)

    def _later(self, wanted: Iterable[int], most: int) -> Iterator[_Coming]:
        """The next few results that name any of these slots, in order."""
        queues = (self._by_choice.get((slot, wholly), ()) for slot in wanted for wholly in (False, True))
        firsts = [hit for queue in queues for hit in islice(queue, most)]
        return islice(sorted(firsts, key=lambda hit: hit.order), most)

    def _choose(self, state: HullState, size: int, surviving: list[int], legal: list[int]) -> int:
        """A slot for a blank choice, sparing any that a later row needs and if possible any that the next few name."""
        in_spread = {slot for slot, _ in self._by_choice if slot != SPINAL or not self._rules.spinal_hit_schedule}
        spoken_for = {hit.slot for hit in self._later(in_spread, len(legal) - 1)}
        may_stray_to_spinal = self._rules.spinal_takes_spare_hits or not self._rules.spinal_hit_schedule
        liked = sorted(
            (slot for slot in surviving if slot in legal or slot != SPINAL or may_stray_to_spinal),
            key=lambda slot: (slot not in legal, slot not in legal and slot == SPINAL, slot in spoken_for),
        )
        return next((slot for slot in liked if self._can_spare(state, slot, size)), liked[0])

    def _can_spare(self, state: HullState, slot: int, size: int) -> bool:
        """Whether a slot would still be there for each later row that names it."""
        build = self._model.build
        batteries = left(build, state, slot)
        if batteries > self._named[slot]:
            return True
        if self._named[slot] > batteries + max(state.factors, default=0) + sum(state.levels):
            return False
        trial = copied(state)
        for later in self._later([slot], self._named[slot]):
            harm.strike(build, trial, slot, size, self._rules)
            if not left(build, trial, slot):
                return False
            size = later.size
        return True
