"""One hull's log, played through under the scenario's rules."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tcs.combat import ability, harm, slots, tables
from tcs.combat.calls import Deed, Impossible, LogRow
from tcs.combat.damage import STATUSES, Damage
from tcs.combat.hulls import model_of
from tcs.combat.positions import BATTLE_LINE, is_engaged
from tcs.combat.results import Harm, TableResult
from tcs.combat.shot import fib_ignores
from tcs.combat.slots import NO_SLOT
from tcs.combat.spread import Spread, slot_named
from tcs.rules.scenario import Scenario
from tcs.ships.ship import Ship
from tcs.support.figures import counted

_STANDS = "It stands as played."


class Step(NamedTuple):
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
        steps = [Step(turn, row) for row in rows for turn in row.turns for _ in range(row.times)]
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
            if isinstance(kind, Deed):
                self._do(step, kind)
            elif harm.needs_a_choice(kind):
                self._take_spread(step.turn, weapons if kind == Harm.WEAPON else screens)
            elif kind != Harm.NOTHING:
                self._take(step, kind)
            if self._state.lost:
                self._lost_on = step.turn
        return replace(self._model.damage(self._state, self._position), missiles_ran_out_on=self._missiles_ran_out_on)

    def _doubt(self, step: Step, label: str, message: str, fix: str = _STANDS) -> None:
        self.doubts.setdefault(step.row.origin.place, Doubt(step.row.origin.cell(label), message, fix))

    def _remark(self, step: Step, text: str) -> None:
        self.remarks.setdefault(text, set()).add(step.row.origin.place)

    def _is_in_the_game(self, step: Step) -> bool:
        """Whether the hull is still there on this turn. A turn past the limit counts, with a doubt."""
        if self._lost_on is not None and step.turn > self._lost_on:
            if step.row.call.kind not in (Deed.IN_LINE, Harm.NOTHING):
                message = f"was {STATUSES[self._state.lost - 1]} on turn {self._lost_on}, so this is left out"
                self._doubt(step, "Turn", message, "Check the hull and the turn.")
            return False
        if 0 < (limit := self._scenario.turn_limit) < step.turn:
            self._doubt(step, "Turn", f"has this on turn {step.turn}, and a game lasts {limit}")
        return True

    def _take_position(self, step: Step) -> None:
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
        step = Step(turn, row)
        if slot != NO_SLOT and row.system is None:
            self.chosen.setdefault(slots.NAMES[slot].lower(), set()).add(row.origin.place)
            self.times_chosen[slots.NAMES[slot].lower()] += 1
        if forbidden:
            self._doubt(
                step, "System", f"took this on its {slots.NAMES[slot].lower()} on turn {turn}, where {forbidden}"
            )
        assert isinstance(row.call.kind, Harm)
        self._take(step, row.call.kind, slot)

    def _take(self, step: Step, kind: Harm, slot: int = NO_SLOT) -> None:
        if kind == Harm.ARMOR and not self._rules.armor_on_natural_2:
            message = "loses no armor to a natural 2, since this scenario lacks 1982 rule 9"
            self._doubt(step, "Result", message, "Delete the row.")
            return
        result, dead_before = TableResult(kind, step.row.call.size), self._state.crew_lost
        harm.take_result(self._build, self._state, result, self._table(step, result), slot, self._rules)
        if step.row.killed is not None:
            self._count_heads(step, dead_before, step.row.killed)

    def _table(self, step: Step, result: TableResult) -> int:
        """The table that a result came from. It matters only to a fib computer, which gets a remark."""
        table = step.row.call.table
        if result.harm != Harm.COMPUTER or not ability.runs_on_fib(self._build, self._state):
            return table
        if table == tables.NO_TABLE and tables.is_on_table(tables.INTERIOR, result):
            self._remark(step, "no table is named, so its fib computer took the result as an interior explosion")
            table = tables.INTERIOR
        elif table == tables.NO_TABLE:
            table = tables.RADIATION
        if fib_ignores(True, table, result.harm):
            self._remark(step, "its fib computer ignored radiation")
        return table

    def _count_heads(self, step: Step, dead_before: int, killed: int) -> None:
        """Use the row's own count of the dead. Only the crew is scored, so a woken watch takes the deaths beyond it."""
        state, alive = self._state, self._build.crew - dead_before
        if killed > alive + state.woken:
            message = f"has a crew of {alive + state.woken:,} left on turn {step.turn}"
            raise Impossible(step.row, "Crew killed", message, "Enter that or fewer.")
        if killed > alive:
            state.woken -= killed - alive
            self._remark(step, "deaths in its frozen watch are not scored")
        state.crew_lost = dead_before + min(alive, killed)

    def _do(self, step: Step, deed: Deed) -> None:
        if deed == Deed.TANKS_LOST:
            if not self._build.drop_tanks:
                raise Impossible(step.row, "Result", "has no drop tanks", "Check the hull.")
            self._state.tanks_lost = True
        elif deed == Deed.WOKEN:
            self._wake(step)
        elif deed == Deed.REPAIR:
            self._repair(step)
        elif deed == Deed.ABANDONED:
            if not self._rules.strafing:
                self._doubt(step, "Result", "cannot be abandoned, since this scenario lacks 1982 rule 15")
            harm.abandon(self._state)

    def _wake(self, step: Step) -> None:
        if not self._state.asleep:
            raise Impossible(step.row, "Result", f"has no frozen watch to wake on turn {step.turn}", "Check the hull.")
        if self._line_turns & {step.turn - 1, step.turn}:
            self._doubt(step, "Turn", "needs two turns in the reserve to wake its frozen watch")
        harm.wake(self._state)

    def _repair(self, step: Step) -> None:
        slot = slot_named(self._model, step.row.system)
        system = slots.NAMES[slot].lower()
        if not harm.is_damaged(self._build, self._state, slot):
            message = f"has no damaged {system} to repair on turn {step.turn}"
            raise Impossible(step.row, "System", message, "Check the system.")
        if self._rules.no_repairs:
            self._doubt(step, "Result", "was repaired, which 1982 rule 7 forbids")
        if self._state.beyond_repair & slots.bit(slot):
            self._doubt(step, "Result", f"lost its {system} to a critical, which cannot be repaired")
        harm.repair(self._build, self._state, slot)
