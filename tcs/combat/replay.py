"""One hull's log, played through under the scenario's rules."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from tcs.combat import calls, systems, tables
from tcs.combat.calls import Impossible, LogRow
from tcs.combat.damage import ARMOR, SPINAL, UNDAMAGED, rating_now
from tcs.combat.spread import WEAPON_SLOTS, Spread, slot_named
from tcs.combat.systems import WHOLLY
from tcs.figures import Amount, counted
from tcs.rules.scenario import Scenario
from tcs.ships.design import SCREENS, Computer, System
from tcs.ships.ship import Ship

LEAST_FUEL_TONS = 10
_SYSTEMS = {
    "maneuver": System.MANEUVER,
    "jump": System.JUMP,
    "power": System.POWER,
    "power plant": System.POWER,
    "computer": System.COMPUTER,
}


class Replay:
    """`doubts` has the first thing that the rules forbid in each row, and the other two have rows by subject."""

    def __init__(self, ship: Ship, scenario: Scenario, rows: Sequence[LogRow]) -> None:
        self.ship, self.scenario, self.rules = ship, scenario, scenario.combat
        self.damage = UNDAMAGED
        self.doubts: dict[int, tuple[str, str, str]] = {}
        self.remarks: dict[str, set[int]] = {}
        self.chosen: dict[str, set[int]] = {}
        self._line_turns: set[int] = set()
        self._asleep, self._woken = ship.crew.low_berths_needed, 0
        self._beyond_repair: set[str] = set()
        self._lost_on: int | None = None
        steps = [(turn, row) for row in rows for turn in row.turns for _ in range(row.times)]
        steps.sort(key=lambda step: (step[0], step[1].call.kind != calls.IN_LINE))
        self._weapons = Spread(ship, self.rules, WEAPON_SLOTS, (s for s in steps if s[1].call.kind == "Weapon"))
        on_screens = (s for s in steps if s[1].call.kind == "Screen" or s[1].call.critical == ("screen",))
        self._screens = Spread(ship, self.rules, SCREENS, on_screens)
        for self._turn, self._row in steps:
            self._step()

    def _set(self, **changes: Any) -> None:
        self.damage = replace(self.damage, **changes)

    def _doubt(self, label: str, message: str, fix: str) -> None:
        self.doubts.setdefault(self._row.origin.place, (self._row.origin.cell(label), message, fix))

    def _remark(self, text: str) -> None:
        self.remarks.setdefault(text, set()).add(self._row.origin.place)

    def _step(self) -> None:
        call, limit = self._row.call, self.scenario.turn_limit
        if self._lost_on is not None and self._turn > self._lost_on:
            if call.kind != calls.IN_LINE:
                message = f"was {self.damage.status} on turn {self._lost_on}, so this is left out"
                self._doubt("Turn", message, "Check the hull and the turn.")
            return
        if 0 < limit < self._turn:
            self._doubt("Turn", f"has this on turn {self._turn}, and a game lasts {limit}", "It stands as played.")
        if call.kind.lower() in _SYSTEMS:
            self._system(_SYSTEMS[call.kind.lower()], call.size)
            return
        {
            "Weapon": self._weapon,
            "Screen": lambda: self._spread(self._screens),
            "Fuel": lambda: self._fuel(call.size),
            "Crew": lambda: self._crew(call.size),
            tables.CRITICAL: lambda: self._critical(call.critical[0]),
            tables.SHATTERED: lambda: self._set(fuel_lost_percent=100 * bool(self.ship.fuel)),
            calls.TANKS_LOST: self._tanks_lost,
            calls.IN_LINE: self._in_line,
            calls.NATURAL_2: self._natural_2,
            calls.WOKEN: self._wake,
            calls.ABANDONED: self._abandon,
            calls.REPAIR: self._repair,
        }[call.kind]()

    def _strike(self, system: str, size: int) -> None:
        self.damage = systems.struck(self.ship, self.damage, system, size, self.rules)
        if size == WHOLLY:
            self._beyond_repair.add(system)

    def _spread(self, spread: Spread) -> None:
        _, self._row, slot, size, forbidden = spread.take(self.damage)
        if slot is None:
            return
        if self._row.system is None:
            self.chosen.setdefault(slot.lower(), set()).add(self._row.origin.place)
        if forbidden:
            message = f"took this on its {slot.lower()} on turn {self._turn}, where {forbidden}"
            self._doubt("System", message, "It stands as played.")
        self._strike(slot, size)

    def _weapon(self) -> None:
        self._spread(self._weapons)
        self._set(weapon_hits=self.damage.weapon_hits + 1)

    def _system(self, system: System, size: int) -> None:
        running = next(
            (component.choice for _, _, component in systems.components(self.ship, self.damage, system)), None
        )
        if not (isinstance(running, Computer) and running.kind == "fib" and self._is_radiation(size)):
            self._strike(system, size)

    def _is_radiation(self, size: int) -> bool:
        if not (table := self._row.call.table):
            inside = f"Computer-{size}" in tables.DAMAGE_TABLES[tables.INTERIOR].values()
            table = tables.INTERIOR if inside else tables.RADIATION
            if inside:
                self._remark("no table is named, so its fib computer took the result as an interior explosion")
        if table == tables.RADIATION:
            self._remark("its fib computer ignored radiation")
        return table == tables.RADIATION

    def _fuel(self, size: int) -> None:
        if self.ship.fuel:
            share: Amount = 1 if self.rules.fuel_result_is_one_hit else size
            if not self.rules.fuel_by_percent:
                share = max(share, Fraction(100 * LEAST_FUEL_TONS, self.ship.fuel))
            self._set(fuel_lost_percent=min(100, self.damage.fuel_lost_percent + share))

    def _crew(self, size: int) -> None:
        """Only the crew is scored, so a woken watch takes the deaths that the crew no longer can."""
        alive, killed = self.ship.crew.aboard - self.damage.crew_lost, self._row.killed
        if killed is not None and killed > alive + self._woken:
            message = f"has a crew of {alive + self._woken:,} left on turn {self._turn}"
            raise Impossible(self._row, "Crew killed", message, "Enter that or fewer.")
        dead = alive - alive // 10**size if killed is None else min(alive, killed)
        if killed and killed > alive:
            self._woken -= killed - alive
            self._remark("deaths in its frozen watch are not scored")
        self._set(crew_lost=self.damage.crew_lost + dead, crew_hits=(self.damage.crew_hits or 0) + size)

    def _chip_armor(self) -> None:
        if armor := rating_now(self.ship, self.damage, ARMOR):
            self.damage = systems.rated(self.damage, ARMOR, armor - 1)

    def _lose(self, status: str) -> None:
        self._set(status="vaporized" if self.damage.status == "vaporized" else status)
        self._lost_on = self._turn

    def _critical(self, what: str) -> None:
        self._chip_armor()
        if what in _SYSTEMS:
            self._strike(_SYSTEMS[what], WHOLLY)
        elif what == "screen":
            self._spread(self._screens)
        elif what == "crew":
            self._crew(1)
        elif what == "vaporized":
            self._lose(what)
        elif what == "bridge":
            self._set(bridges_lost=min(self.ship.bridges, self.damage.bridges_lost + 1))
        elif what == "hangars":
            self._set(hangars_lost=bool(self.ship.craft))
        elif what == "spinal mount" and self.ship.design.spinal_mount:
            self._strike(SPINAL, WHOLLY)
        elif what == "fire control":
            self._set(fire_control_out=True)
        elif what == "frozen watch":
            self._asleep = 0

    def _tanks_lost(self) -> None:
        if not self.ship.design.drop_tanks:
            raise Impossible(self._row, "Result", "has no drop tanks", "Check the hull.")
        self._set(tanks_lost=True)

    def _in_line(self) -> None:
        if self._turn in self._line_turns:
            self._doubt("Turn", f"is already in the line on turn {self._turn}, which counts once", "Check the turns.")
        self._line_turns.add(self._turn)
        if (missiles := self.ship.missiles) and self.scenario.design.magazines:
            if len(self._line_turns) == missiles.turns:
                self._remark(f"its {counted(missiles.turns, 'turn')} of missiles ran out with turn {self._turn}")
            self._set(missile_turns_used=min(missiles.turns, len(self._line_turns)))

    def _natural_2(self) -> None:
        if self.rules.armor_on_natural_2:
            self._chip_armor()
        else:
            self._doubt(
                "Result", "loses no armor to a natural 2, since this scenario lacks 1982 rule 9", "Delete the row."
            )

    def _wake(self) -> None:
        if not self._asleep:
            raise Impossible(
                self._row, "Result", f"has no frozen watch to wake on turn {self._turn}", "Check the hull."
            )
        if self._line_turns & {self._turn - 1, self._turn}:
            self._doubt("Turn", "needs two turns in the reserve to wake its frozen watch", "It stands as played.")
        self._asleep, self._woken = 0, self._asleep
        self._set(crew_hits=max(0, (self.damage.crew_hits or 0) - 1))

    def _abandon(self) -> None:
        if not self.rules.strafing:
            self._doubt("Result", "cannot be abandoned, since this scenario lacks 1982 rule 15", "It stands as played.")
        self._lose("abandoned")

    def _repair(self) -> None:
        system = slot_named(self.ship, self._row.system) or ""
        if (mended := systems.repaired(self.ship, self.damage, system)) is None:
            message = f"has no damaged {system.lower()} to repair on turn {self._turn}"
            raise Impossible(self._row, "System", message, "Check the system.")
        if self.rules.no_repairs:
            self._doubt("Result", "was repaired, which 1982 rule 7 forbids", "It stands as played.")
        if system in self._beyond_repair:
            self._doubt(
                "Result", f"lost its {system.lower()} to a critical, which cannot be repaired", "It stands as played."
            )
        self.damage = mended
