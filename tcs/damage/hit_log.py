"""A fleet's hit log, played through hull by hull under the scenario's rules, becomes each hull's damage."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from tcs.damage import ability, calls, combat_tables, harm, slots
from tcs.damage.ability import left
from tcs.damage.calls import Deed, Impossible, LogRow
from tcs.damage.combat_tables import Harm, falls_on_spinal
from tcs.damage.harm import WHOLLY
from tcs.damage.hull_damage import STATUSES, Damage, HullId, Model, copied, model_of
from tcs.damage.hull_state import HullState
from tcs.damage.positions import BATTLE_LINE, is_engaged
from tcs.damage.shot import fib_ignores
from tcs.damage.slots import NO_SLOT, SPINAL
from tcs.fleet.findings import RULES, Finding
from tcs.fleet.scenario import CombatRules, Scenario
from tcs.fleet.ship import Ship
from tcs.support.figures import counted, listed, number_ranges
from tcs.support.origin import Layout
from tcs.support.problems import Problem, raise_any


@dataclass(slots=True, eq=False)
class _Coming:
    """A result that is still to be placed."""

    order: int
    turn: int
    row: LogRow
    slot: int  # NO_SLOT for a blank choice
    size: int
    is_taken: bool = False


class PlacedResult(NamedTuple):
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

    def take(self, state: HullState) -> PlacedResult:
        """The next result. A turn's results may be tallied in any order, so one that is not yet legal waits."""
        build = self._model.build
        surviving = members(harm.surviving(build, state, self._kind))
        legal = members(harm.least_hit(build, state, self._kind, self._rules))
        hit = self._next(surviving, legal)
        if hit.slot != NO_SLOT:
            self._refuse_if_impossible(hit, surviving, legal)
        if not legal and hit.slot not in surviving:
            return PlacedResult(hit.row, NO_SLOT)
        slot = hit.slot if hit.slot != NO_SLOT else self._choose(state, hit.size, surviving, legal)
        if slot in legal or hit.size == WHOLLY:
            return PlacedResult(hit.row, slot)
        if hit.slot == NO_SLOT:
            return PlacedResult(
                hit.row, slot, f"the level spread allows only {_in_words(legal)}, which a later row needs"
            )
        count = state.weapon_hits + 1
        is_due = SPINAL in surviving and falls_on_spinal(count)
        by_rule_2 = self._rules.spinal_hit_schedule and (is_due or slot == SPINAL)
        rule = f"1982 rule 2, for weapon hit {count}," if by_rule_2 else "the level spread"
        return PlacedResult(
            hit.row, slot, f"{rule} allows only {_in_words(legal)}" if legal else f"{rule} leaves it alone"
        )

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


class LoggedStep(NamedTuple):
    """One row, on one of its turns."""

    turn: int
    row: LogRow


class Doubt(NamedTuple):
    """Something in a row that the rules forbid. The message follows the hull's name."""

    cell: str
    message: str
    fix: str


class Replay:
    """A hull's state as its log is played, and what there is to say of the log's rows."""

    def __init__(self, ship: Ship, scenario: Scenario) -> None:
        self._scenario, self._rules = scenario, scenario.combat
        self._model = model_of(ship, scenario)
        self._build, self._state = self._model.build, self._model.undamaged()
        self._line_turns: set[int] = set()
        self._placed_turns: set[int] = set()
        self._position: int | None = None
        self._lost_on: int | None = None
        self._missiles_ran_out_on: int | None = None
        self.doubts: dict[int, Doubt] = {}  # the first of each row
        self.remarks: dict[str, set[int]] = {}  # the rows of each
        self.chosen: dict[str, set[int]] = {}  # the rows for which the level spread chose each system
        self.times_chosen: Counter[str] = Counter()
        self.unplaced: dict[int, LogRow] = {}  # the first hit of each turn on which the log does not say where it was

    def play(self, rows: Sequence[LogRow]) -> Damage:
        """The damage that these rows leave. Raises Impossible for damage that the hull could not have taken."""
        steps = [LoggedStep(turn, row) for row in rows for turn in row.turns for _ in range(row.times)]
        steps.sort(key=lambda step: (step.turn, step.row.call.kind != Deed.IN_LINE and step.row.position is None))
        on_weapons = (step for step in steps if step.row.call.kind == Harm.WEAPON)
        on_screens = (step for step in steps if step.row.call.kind in (Harm.SCREEN, Harm.SCREEN_OUT))
        weapons = Spread(self._model, self._rules, Harm.WEAPON, on_weapons)
        screens = Spread(self._model, self._rules, Harm.SCREEN, on_screens)
        for step in steps:
            kind = step.row.call.kind
            if not self._is_in_the_game(step):
                continue
            self._take_position(step)
            if isinstance(kind, Harm) and harm.needs_a_choice(kind):
                self._take_spread(step.turn, weapons if kind == Harm.WEAPON else screens)
            else:
                self._take(step, slot_named(self._model, step.row.system) if kind == Deed.REPAIR else NO_SLOT)
            if self._state.lost:
                self._lost_on = step.turn
        return replace(self._model.damage(self._state, self._position), missiles_ran_out_on=self._missiles_ran_out_on)

    def _doubt(self, step: LoggedStep, label: str, message: str, fix: str = calls.STANDS) -> None:
        self.doubts.setdefault(step.row.origin.place, Doubt(step.row.origin.cell(label), message, fix))

    def _remark(self, step: LoggedStep, text: str) -> None:
        self.remarks.setdefault(text, set()).add(step.row.origin.place)

    def _is_in_the_game(self, step: LoggedStep) -> bool:
        """Whether the hull is still there on this turn. A turn past the limit counts, with a doubt."""
        if self._lost_on is not None and step.turn > self._lost_on:
            if step.row.call.kind not in (Deed.IN_LINE, Harm.NOTHING):
                message = f"was {STATUSES[self._state.lost - 1]} on turn {self._lost_on}, so this is left out"
                self._doubt(step, "Turn", message, "Check the hull and the turn.")
            return False
        if 0 < (limit := self._scenario.turn_limit) < step.turn:
            self._doubt(step, "Turn", f"has this on turn {step.turn}, and a game lasts {limit}")
        return True

    def _take_position(self, step: LoggedStep) -> None:
        """Put the hull where the row says, which in the line or strafing spends a turn of missiles."""
        call, position = step.row.call, step.row.position
        if call.kind == Deed.IN_LINE:
            if step.turn in self._line_turns and position is None:
                message = f"is already in the line on turn {step.turn}, which counts once"
                self._doubt(step, "Turn", message, "Check the turns.")
            position = BATTLE_LINE if position is None else position
        if position is None:
            if isinstance(call.kind, Harm) and step.turn not in self._placed_turns:
                self.unplaced.setdefault(step.turn, step.row)
            return
        self._position = position
        self._placed_turns.add(step.turn)
        if is_engaged(position) and step.turn not in self._line_turns:
            self._line_turns.add(step.turn)
            harm.spend_missiles(self._build, self._state)
            if len(self._line_turns) == (turns := self._build.missile_turns):
                self._missiles_ran_out_on = step.turn
                self._remark(step, f"its {counted(turns, 'turn')} of missiles ran out with turn {step.turn}")

    def _take_spread(self, turn: int, spread: Spread) -> None:
        row, slot, forbidden = spread.take(self._state)
        step = LoggedStep(turn, row)
        if slot != NO_SLOT and row.system is None:
            self.chosen.setdefault(slots.NAMES[slot].lower(), set()).add(row.origin.place)
            self.times_chosen[slots.NAMES[slot].lower()] += 1
        if forbidden:
            self._doubt(
                step, "System", f"took this on its {slots.NAMES[slot].lower()} on turn {turn}, where {forbidden}"
            )
        self._take(step, slot)

    def _take(self, step: LoggedStep, slot: int) -> None:
        call, state, dead_before = step.row.call, self._state, self._state.crew_lost
        if call.kind == Deed.WOKEN and self._line_turns & {step.turn - 1, step.turn}:
            self._doubt(step, "Turn", "needs two turns in the reserve to wake its frozen watch")
        for each in calls.objections(self._build, state, call, slot, self._rules, f" on turn {step.turn}"):
            if each.is_impossible:
                raise Impossible(step.row, each.label, each.message, each.fix)
            self._doubt(step, each.label, each.message, each.fix)
        if call.kind == Harm.COMPUTER and ability.runs_on_fib(self._build, state):
            if fib_ignores(True, calls.table_of(call), Harm.COMPUTER):
                self._remark(step, "its fib computer ignored radiation")
            elif call.table == combat_tables.NO_TABLE:
                self._remark(step, "no table is named, so its fib computer took the result as an interior explosion")
        calls.carry_out(self._build, state, call, slot, self._rules)
        if step.row.killed is not None and isinstance(call.kind, Harm):
            self._count_heads(step, dead_before, step.row.killed)

    def _count_heads(self, step: LoggedStep, dead_before: int, killed: int) -> None:
        """Use the row's own count of the dead. Only the crew is scored, so a woken watch takes the deaths beyond it."""
        state, alive = self._state, self._build.crew - dead_before
        if killed > alive + state.woken:
            message = f"has a crew of {alive + state.woken:,} left on turn {step.turn}"
            raise Impossible(step.row, "Crew killed", message, "Enter that or fewer.")
        if killed > alive:
            state.woken -= killed - alive
            self._remark(step, "deaths in its frozen watch are not scored")
        state.crew_lost = dead_before + min(alive, killed)


class Logged(NamedTuple):
    ship: Ship
    numbers: Sequence[int]
    row: LogRow


class Replayed(NamedTuple):
    damage: dict[HullId, Damage]
    warnings: tuple[Finding, ...]
    notes: tuple[str, ...]
    summary: tuple[str, ...]  # the notes, summed up for each class
    lapses: tuple[Finding, ...]  # hits on turns for which the log does not say where the hull was


def _alike(log: Sequence[Logged]) -> dict[tuple[Ship, tuple[int, ...]], list[int]]:
    """The numbers of the hulls that share each class and list of rows."""
    by_hull: dict[tuple[Ship, int], list[int]] = {}
    for place, (ship, numbers, _) in enumerate(log):
        for number in numbers:
            by_hull.setdefault((ship, number), []).append(place)
    alike: dict[tuple[Ship, tuple[int, ...]], list[int]] = {}
    for (ship, number), places in by_hull.items():
        alike.setdefault((ship, tuple(places)), []).append(number)
    return alike


@lru_cache(maxsize=8_192)
def _played(ship: Ship, scenario: Scenario, rows: tuple[LogRow, ...]) -> tuple[Replay, Damage]:
    """This is cached, because a phone's record is replayed after each tap, which changes only a few hulls' rows."""
    played = Replay(ship, scenario)
    return played, played.play(rows)


def replay(log: Sequence[Logged], scenario: Scenario) -> Replayed:
    """Each hull's damage, and what there is to say of the log. Raises InputError for damage that is impossible."""
    damage: dict[HullId, Damage] = {}
    doubts: dict[tuple[int, str, Doubt], list[int]] = {}
    unplaced: dict[str, list[tuple[int, LogRow, list[int]]]] = {}
    problems, notes, by_class = [], [], dict[str, list[tuple[Replay, list[int]]]]()
    for (ship, places), numbers in _alike(log).items():
        title = f"{ship.name} {number_ranges(numbers)}"
        try:
            played, its_damage = _played(ship, scenario, tuple(log[place].row for place in places))
        except Impossible as error:
            problems.append(Problem(f"{title} {error.message}.", error.fix, error.row.origin.cell(error.label)))
            continue
        damage |= {(ship.name, number): its_damage for number in numbers}
        for place, doubt in played.doubts.items():
            doubts.setdefault((place, ship.name, doubt), []).extend(numbers)
        for turn, row in played.unplaced.items():
            unplaced.setdefault(ship.name, []).append((turn, row, numbers))
        by_class.setdefault(ship.name, []).append((played, numbers))
        layout = log[0].row.origin.layout
        said = _with_rows(played.remarks, layout)
        if played.chosen:
            said.insert(0, f"the level spread chose {listed(_with_rows(played.chosen, layout))}")
        if said:
            notes.append(f"{layout.sheet}, {title}: {'; '.join(said)}.")
    raise_any(problems)
    warnings = (_warning(name, numbers, doubt) for (_, name, doubt), numbers in sorted(doubts.items()))
    summary = (line for name, replays in by_class.items() for line in _summed_up(name, replays))
    lapses = (_lapse(name, hits) for name, hits in unplaced.items())
    return Replayed(damage, tuple(warnings), tuple(notes), tuple(summary), tuple(lapses))


def _summed_up(name: str, replays: Sequence[tuple[Replay, list[int]]]) -> Iterator[str]:
    """One line for all that the level spread chose in a class, and one for each other remark."""
    chosen, hulls, remarks = Counter[str](), list[int](), dict[str, list[int]]()
    for played, numbers in replays:
        chosen.update({system: times * len(numbers) for system, times in played.times_chosen.items()})
        hulls += numbers if played.times_chosen else []
        for remark in played.remarks:
            remarks.setdefault(remark, []).extend(numbers)
    if chosen:
        where = listed(f"{times:,} on {system}" for system, times in chosen.most_common())
        yield f"{name} {number_ranges(hulls)}: the level spread put {where}."
    yield from (f"{name} {number_ranges(numbers)}: {remark}." for remark, numbers in remarks.items())


def _warning(name: str, numbers: Iterable[int], doubt: Doubt) -> Finding:
    message = f"{name} {number_ranges(numbers)} {doubt.message}."
    return Finding("hit-log", "warning", message, doubt.fix, RULES["hit-log"], name, doubt.cell)


def _lapse(name: str, hits: Sequence[tuple[int, LogRow, list[int]]]) -> Finding:
    turns = {turn for turn, _, _ in hits}
    message = (
        f'was hit on {"turns" if len(turns) > 1 else "turn"} {number_ranges(turns)} with no "In line" row, so it may '
        "have fewer missiles than are shown"
    )
    doubt = Doubt(hits[0][1].origin.cell("Turn"), message, "Add the row, or give its Position if it was elsewhere.")
    return _warning(name, {number for _, _, numbers in hits for number in numbers}, doubt)


def _with_rows(subjects: Mapping[str, set[int]], layout: Layout) -> list[str]:
    return [
        f"{text} ({layout.place_word}{'s' if len(at) > 1 else ''} {number_ranges(at)})" for text, at in subjects.items()
    ]
