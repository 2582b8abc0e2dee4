"""One hull's log, played through under the scenario's rules."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tcs.combat import ability, harm, slots, tables, typed
from tcs.combat.calls import Deed, Impossible, LogRow
from tcs.combat.damage import STATUSES, Damage
from tcs.combat.hulls import model_of
from tcs.combat.positions import BATTLE_LINE, is_engaged
from tcs.combat.results import Harm
from tcs.combat.shot import fib_ignores
from tcs.combat.slots import NO_SLOT
from tcs.combat.spread import Spread, slot_named
from tcs.rules.scenario import Scenario
from tcs.ships.ship import Ship
from tcs.support.figures import counted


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
            if isinstance(kind, Harm) and harm.needs_a_choice(kind):
                self._take_spread(step.turn, weapons if kind == Harm.WEAPON else screens)
            else:
                self._take(step, slot_named(self._model, step.row.system) if kind == Deed.REPAIR else NO_SLOT)
            if self._state.lost:
                self._lost_on = step.turn
        return replace(self._model.damage(self._state, self._position), missiles_ran_out_on=self._missiles_ran_out_on)

    def _doubt(self, step: Step, label: str, message: str, fix: str = typed.STANDS) -> None:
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
        self._take(step, slot)

    def _take(self, step: Step, slot: int) -> None:
        call, state, dead_before = step.row.call, self._state, self._state.crew_lost
        if call.kind == Deed.WOKEN and self._line_turns & {step.turn - 1, step.turn}:
            self._doubt(step, "Turn", "needs two turns in the reserve to wake its frozen watch")
        for each in typed.objections(self._build, state, call, slot, self._rules, f" on turn {step.turn}"):
            if each.is_impossible:
                raise Impossible(step.row, each.label, each.message, each.fix)
            self._doubt(step, each.label, each.message, each.fix)
        if call.kind == Harm.COMPUTER and ability.runs_on_fib(self._build, state):
            if fib_ignores(True, typed.table_of(call), Harm.COMPUTER):
                self._remark(step, "its fib computer ignored radiation")
            elif call.table == tables.NO_TABLE:
                self._remark(step, "no table is named, so its fib computer took the result as an interior explosion")
        typed.carry_out(self._build, state, call, slot, self._rules)
        if step.row.killed is not None and isinstance(call.kind, Harm):
            self._count_heads(step, dead_before, step.row.killed)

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
