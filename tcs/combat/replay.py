"""One hull's log, played through under the scenario's rules."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from tcs.combat import calls, tables
from tcs.combat.calls import LogRow
from tcs.figures import Amount, counted, listed
from tcs.legality.scenario import Scenario
from tcs.scoring.damage import ARMOR, SPINAL, UNDAMAGED, batteries_fitted, installed, rating_now
from tcs.scoring.tables import DESTROYED
from tcs.ships.design import SCREENS, Computer, System
from tcs.ships.ship import Ship
from tcs.ships.weapon_tables import WEAPON_ORDER, Weapon

# Where the level spread leaves a choice open, the first of these is taken.
WEAPON_SLOTS = (SPINAL, *WEAPON_ORDER)
LEAST_FUEL_TONS = 10
_SYSTEMS = {
    "maneuver": System.MANEUVER,
    "jump": System.JUMP,
    "power": System.POWER,
    "power plant": System.POWER,
    "computer": System.COMPUTER,
}
_WHOLLY = 99


class Impossible(Exception):
    """Damage that the hull could not have taken. The message follows the hull's name."""

    def __init__(self, row: LogRow, label: str, message: str, fix: str) -> None:
        super().__init__(message)
        self.row, self.label, self.message, self.fix = row, label, message, fix


class Replay:
    """`doubts` has the first thing that the rules forbid in each row, and the other two have rows by subject."""

    def __init__(self, ship: Ship, scenario: Scenario, rows: Sequence[LogRow]) -> None:
        self.ship, self.scenario, self.rules = ship, scenario, scenario.combat
        self.damage = UNDAMAGED
        self.doubts: dict[int, tuple[str, str, str]] = {}
        self.remarks: dict[str, set[int]] = {}
        self.chosen: dict[str, set[int]] = {}
        self._hits: Counter[str] = Counter()
        self._line_turns: set[int] = set()
        self._watch = ship.design.frozen_watch
        self._lost_on: int | None = None
        steps = [(turn, row) for row in rows for turn in row.turns for _ in range(row.times)]
        steps.sort(key=lambda step: (step[0], step[1].call.kind != calls.IN_LINE))
        self._coming = [row.system for _, row in reversed(steps) if row.call.kind == "Weapon"]
        for self._turn, self._row in steps:
            self._step()

    def _set(self, **changes: Any) -> None:
        self.damage = replace(self.damage, **changes)

    def _rate(self, rated: str, now: Amount) -> None:
        self._set(now={**self.damage.now, rated: now})

    def _doubt(self, label: str, message: str, fix: str) -> None:
        self.doubts.setdefault(self._row.origin.place, (self._row.origin.cell(label), message, fix))

    def _remark(self, text: str) -> None:
        self.remarks.setdefault(text, set()).add(self._row.origin.place)

    def _step(self) -> None:
        kind, size, critical, _ = self._row.call
        if self._lost_on is not None and self._turn > self._lost_on:
            if kind != calls.IN_LINE:
                self._doubt(
                    "Turn",
                    f"was {self.damage.status} on turn {self._lost_on}, so this is left out",
                    "Check the hull and the turn.",
                )
        elif kind == tables.CRITICAL:
            self._critical(critical[0])
        elif kind.lower() in _SYSTEMS:
            self._system(_SYSTEMS[kind.lower()], size)
        elif kind in calls.NUMBERED:
            {"Weapon": self._weapon, "Fuel": self._fuel, "Screen": self._screen, "Crew": self._crew}[kind](size)
        else:
            {
                tables.SHATTERED: lambda: self._set(fuel_lost_percent=100 * bool(self.ship.fuel)),
                calls.TANKS_LOST: self._tanks_lost,
                calls.IN_LINE: self._in_line,
                calls.NATURAL_2: self._natural_2,
                calls.WOKEN: self._wake,
                calls.ABANDONED: self._abandon,
                calls.REPAIR: self._repair,
            }[kind]()

    # Weapons and screens, where the firer chooses.

    def _left(self, slot: str) -> int:
        if slot == SPINAL:
            return int(rating_now(self.ship, self.damage, SPINAL) > 0)
        return batteries_fitted(self.ship, Weapon(slot)) - self.damage.batteries_lost.get(Weapon(slot), 0)

    def _slot(self, named: str | None) -> str | None:
        """A spinal mount may be named by its kind of weapon."""
        spinal = self.ship.design.spinal_mount
        return SPINAL if spinal and named == spinal.weapon and not batteries_fitted(self.ship, spinal.weapon) else named

    def _level(self, among: Sequence[str]) -> list[str]:
        fewest = min(self._hits[slot] for slot in among)
        return [slot for slot in among if self._hits[slot] == fewest]

    def _choose(self, named: str | None, surviving: Sequence[str], legal: Sequence[str], rule: str) -> str:
        if named is None:
            self.chosen.setdefault(legal[0].lower(), set()).add(self._row.origin.place)
            return legal[0]
        choices = listed((slot.lower() for slot in legal), "or")
        if named not in surviving:
            fix = f"Choose {choices}, or leave it blank."
            raise Impossible(self._row, "System", f"has no {named.lower()} left to hit on turn {self._turn}", fix)
        if named not in legal:
            message = f"took this on its {named.lower()} on turn {self._turn}, where {rule} allows only {choices}"
            self._doubt("System", message, "It stands as played.")
        return named

    def _weapon(self, size: int) -> None:
        named, count = self._slot(self._coming.pop()), self.damage.weapon_hits + 1
        self._set(weapon_hits=count)
        if not (surviving := [slot for slot in WEAPON_SLOTS if self._left(slot)]):
            return
        among, rule = surviving, "the level spread"
        if self.rules.spinal_hit_schedule and SPINAL in surviving:
            due = count in tables.SPINAL_HITS
            among = [slot for slot in surviving if (slot == SPINAL) == due] or surviving
            rule = f"1982 rule 2, for weapon hit {count}," if due or named == SPINAL else rule
        legal = self._level(among)
        if named is None and len(legal) > 1:  # leave to the next few results whatever they name
            spoken_for = [self._slot(later) for later in self._coming[1 - len(legal) :]]
            legal.sort(key=lambda slot: slot in spoken_for)
        slot = self._choose(named, surviving, legal, rule)
        self._hits[slot] += 1
        if slot == SPINAL:
            self._rate(SPINAL, max(0, rating_now(self.ship, self.damage, SPINAL) - size))
        else:
            self._battery(Weapon(slot), size)

    def _battery(self, weapon: Weapon, size: int) -> None:
        group = next(g for g in reversed(self.ship.batteries) if g.weapon is weapon)
        factors, lost = dict(self.damage.factors), self.damage.batteries_lost
        outright = (
            self.rules.turrets_destroyed
            and group.housing != "bay"
            and self.ship.tons >= tables.TURRETS_STEP_DOWN_UNDER_TONS
        )
        factor = factors.pop(weapon, group.factor) - size
        if self._left(weapon) == 1 and not outright and factor > 0:
            self._set(factors=factors | {weapon: factor})
        else:
            self._set(factors=factors, batteries_lost={**lost, weapon: lost.get(weapon, 0) + 1})

    def _screen(self, size: int) -> None:
        if surviving := [system for system in SCREENS if any(now > 0 for now, _ in self._units(system))]:
            disabled, named = size == _WHOLLY, self._row.system
            slot = self._choose(
                named, surviving, surviving if disabled and named else self._level(surviving), "the level spread"
            )
            self._hits[slot] += not disabled
            self._system(System(slot), size)

    # Drives, the plant, the computer and screens, of which there may be spares.

    def _units(self, system: System) -> list[tuple[Amount, int | None]]:
        """Each unit's rating now, and its place among the spares. The main one is first."""
        main = [(rating_now(self.ship, self.damage, system), None)] if system in self.ship.main else []
        spares = enumerate(self.ship.spares)
        return [*main, *((self.damage.spares.get(place, u.rating), place) for place, u in spares if u.system is system)]

    def _rate_unit(self, system: System, place: int | None, now: Amount) -> None:
        if place is None:
            self._rate(system, now)
        else:
            self._set(spares={**self.damage.spares, place: now})

    def _system(self, system: System, size: int) -> None:
        """Damage falls on the running unit, which is the best."""
        if not (units := self._units(system)):
            return
        now, place = max(units, key=lambda unit: unit[0])
        choice = (self.ship.main[system] if place is None else self.ship.spares[place]).choice
        if isinstance(choice, Computer) and choice.kind == "fib" and size != _WHOLLY and self._is_radiation(size):
            return
        hit_again = now <= 0 and system in (System.JUMP, System.MANEUVER)
        self._rate_unit(system, place, DESTROYED if hit_again else max(0, now - size))

    def _is_radiation(self, size: int) -> bool:
        if not (table := self._row.call.table):
            inside = f"Computer-{size}" in tables.DAMAGE_TABLES[tables.INTERIOR].values()
            table = tables.INTERIOR if inside else tables.RADIATION
            if inside:
                self._remark("no table is named, so its fib computer took the result as an interior explosion")
        if table == tables.RADIATION:
            self._remark("its fib computer ignored radiation")
        return table == tables.RADIATION

    # The rest.

    def _fuel(self, size: int) -> None:
        if self.ship.fuel:
            share: Amount = 1 if self.rules.fuel_result_is_one_hit else size
            if not self.rules.fuel_by_percent:
                share = max(share, Fraction(100 * LEAST_FUEL_TONS, self.ship.fuel))
            self._set(fuel_lost_percent=min(100, self.damage.fuel_lost_percent + share))

    def _crew(self, size: int) -> None:
        alive, killed = self.ship.crew.aboard - self.damage.crew_lost, self._row.killed
        if killed is not None and killed > alive:
            raise Impossible(
                self._row, "Crew killed", f"has a crew of {alive:,} left on turn {self._turn}", "Enter that or fewer."
            )
        dead = alive - alive // 10**size if killed is None else killed
        self._set(crew_lost=self.damage.crew_lost + dead, crew_hits=(self.damage.crew_hits or 0) + size)

    def _chip_armor(self) -> None:
        if armor := rating_now(self.ship, self.damage, ARMOR):
            self._rate(ARMOR, armor - 1)

    def _lose(self, status: str) -> None:
        self._set(status="vaporized" if self.damage.status == "vaporized" else status)
        self._lost_on = self._turn

    def _critical(self, what: str) -> None:
        self._chip_armor()
        if what in _SYSTEMS:
            self._system(_SYSTEMS[what], _WHOLLY)
        elif what == "screen":
            self._screen(_WHOLLY)
        elif what == "crew":
            self._crew(1)
        elif what == "vaporized":
            self._lose(what)
        elif what == "bridge":
            self._set(bridges_lost=min(self.ship.bridges, self.damage.bridges_lost + 1))
        elif what == "hangars":
            self._set(hangars_lost=bool(self.ship.craft))
        elif what == "spinal mount" and self.ship.design.spinal_mount:
            self._rate(SPINAL, 0)
        elif what == "fire control":
            self._set(fire_control_out=True)
        elif what == "frozen watch":
            self._watch = False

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
        if not self._watch:
            raise Impossible(
                self._row, "Result", f"has no frozen watch to wake on turn {self._turn}", "Check the hull."
            )
        if self._line_turns & {self._turn - 1, self._turn}:
            self._doubt("Turn", "needs two turns in the reserve to wake its frozen watch", "It stands as played.")
        self._watch = False
        self._set(crew_hits=max(0, (self.damage.crew_hits or 0) - 1))

    def _abandon(self) -> None:
        if not self.rules.strafing:
            self._doubt("Result", "cannot be abandoned, since this scenario lacks 1982 rule 15", "It stands as played.")
        self._lose("abandoned")

    def _repair(self) -> None:
        """Gives back one factor, or else one battery."""
        if self.rules.no_repairs:
            self._doubt("Result", "was repaired, which 1982 rule 7 forbids", "It stands as played.")
        slot, damage = self._slot(self._row.system) or "", self.damage
        if slot == SPINAL and (now := rating_now(self.ship, damage, SPINAL)) < installed(self.ship, SPINAL):
            return self._rate(SPINAL, now + 1)
        if slot in WEAPON_SLOTS[1:] and (group := self.ship.battery(weapon := Weapon(slot))):
            if damage.factors.get(weapon, group.factor) < group.factor:
                return self._set(factors={**damage.factors, weapon: damage.factors[weapon] + 1})
            if damage.batteries_lost.get(weapon):
                return self._set(batteries_lost={**damage.batteries_lost, weapon: damage.batteries_lost[weapon] - 1})
        for now, place in self._units(system := System(slot)) if slot in tuple(System) else ():
            if now < (top := (self.ship.main[system] if place is None else self.ship.spares[place]).rating):
                return self._rate_unit(system, place, min(top, now + 1))
        raise Impossible(
            self._row, "System", f"has no damaged {slot.lower()} to repair on turn {self._turn}", "Check the system."
        )
