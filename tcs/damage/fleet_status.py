"""Each hull as it is now, and what the fleet can still do."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.damage import ability, slots
from tcs.damage.fates import STRANDED, write_off
from tcs.damage.hull_damage import Model
from tcs.damage.hull_state import BILLION, NEVER_RUNS_OUT, HullState
from tcs.damage.match_result import Side, percents_in_words
from tcs.damage.positions import BATTLE_LINE, SAFE_AREA, is_in_battle, sets_the_pace
from tcs.damage.victory import fighting
from tcs.fleet.design import DRIVES, SCREENS, Computer, System
from tcs.fleet.findings import Finding
from tcs.fleet.ship import Ship
from tcs.fleet.ship_tables import digit
from tcs.fleet.usp import characters, crew_digit, spell
from tcs.fleet.verdict import JSON_FORMAT, finding_json
from tcs.fleet.weapon_tables import Weapon
from tcs.support.figures import counted, listed, number, number_ranges, plain


class GroupNow(NamedTuple):
    """Like batteries that could fire."""

    weapon: Weapon
    factor: int
    bearing: int
    spinal: bool

    def __str__(self) -> str:
        return f"{'spinal' if self.spinal else f'{self.bearing} x'} {self.weapon.lower()} {digit(self.factor)}"


@dataclass(frozen=True)
class HullNow:
    """One hull as it is shown."""

    ship: Ship
    usp: str
    state: str  # empty for a hull that is not lost
    moves: bool
    agility: int
    fires: tuple[GroupNow, ...]
    missile_turns: int | None
    remarks: tuple[str, ...]
    position: int
    offensive: bool  # with its energy shared out in the usual order
    is_gone: bool

    @property
    def in_words(self) -> str:
        """What it can do, in a line."""
        if self.is_gone:
            return self.state
        said = [self.state] if self.state else []
        said += [self.usp, f"agility {self.agility}", f"fires {listed(self.fires)}" if self.fires else "fires nothing"]
        if self.missile_turns is not None:
            said.append(f"missiles for {counted(self.missile_turns, 'turn')}")
        return "; ".join([*said, *self.remarks])


def _usp(model: Model, state: HullState) -> str:
    ship, build, found = model.ship, model.build, characters(model.ship)
    for system in (*DRIVES, *SCREENS):
        slot = slots.NAMES.index(system)
        if ability.best_fine_rating(build, state, slot) != int(ship.rating(system) * BILLION):
            found[system] = digit(ability.rating(build, state, slot))
    found |= dict.fromkeys(Weapon, "0")
    for place, group in reversed(list(enumerate(model.groups))):
        if state.batteries[place] and state.factors[place]:
            found[group.weapon] = digit(state.factors[place])
    found[System.COMPUTER] = "0"
    if level := ability.rating(build, state, slots.COMPUTER):
        fitted = model.components[ability.running(build, state, slots.COMPUTER)].choice
        assert isinstance(fitted, Computer)
        found[System.COMPUTER] = fitted._replace(model=level).row.code
    full, by_heads = crew_digit(build.crew), crew_digit(build.crew - state.crew_lost)
    # With no crew hit standing, a frozen watch has made good the dead.
    by_hits = by_heads if build.crew_sections else full - state.crew_hits
    found["Crew"] = digit(max(0, min(by_heads, by_hits)) if state.crew_hits else full)
    found["Armor"] = digit(state.armor)
    return spell(ship.design.type, found)


def _remarks(model: Model, state: HullState, firing: list[int]) -> Iterator[str]:
    """What else a player should know of a hull. `firing` are the groups that could fire."""
    build, energy = model.build, ability.energy_made(model.build, state)
    wanted = sum(state.batteries[place] * build.groups[place].ep_each for place in firing)
    for slot in (slots.COMPUTER, slots.DAMPER, slots.SCREEN):
        wanted += ability.energy_for(build, slot, ability.rating(build, state, slot))
    if ability.is_silenced(build, state):
        yield "silenced by crew losses"
    if build.crew_sections and state.crew_hits:
        yield f"{build.crew_sections - state.crew_hits:,} of {counted(build.crew_sections, 'crew section')} left"
    if state.fire_control_out:
        yield "fire control out"
    if ability.has_lost_bridge(build, state):
        counts_as = ability.fighting_computer(build, state, ability.rating(build, state, slots.COMPUTER))
        yield f"no bridge, so its computer counts as {counts_as}"
    if ability.is_dead_in_space(build, state):
        yield "no weapon, screen or computer works"
    elif build.power and not energy:
        yield "nothing that needs energy works"
    if energy and any(group.ep_each > energy and ability.left(build, state, group.slot) for group in build.groups):
        yield "too little power for some batteries at all"
    if wanted > energy > 0:
        yield f"{number(Fraction(wanted - energy, BILLION))} EP short: its owner chooses what to switch off"
    if 0 < (fuel_lost := model.damage(state).fuel_lost_percent) < 100:
        yield f"{number(fuel_lost)}% of fuel lost"
    if state.hangars_lost:
        yield "hangars lost"
    if state.tanks_lost:
        yield "tanks lost"
    if state.weapon_hits:
        yield counted(state.weapon_hits, "weapon hit")


def hull_now(model: Model, state: HullState, position: int) -> HullNow:
    """A hull as it is shown, by its own damage alone."""
    ship, build, usp = model.ship, model.build, _usp(model, state)
    fate = str(write_off(build, state) or "")
    if state.lost:
        return HullNow(ship, usp, fate, False, 0, (), None, (), position, False, ability.is_gone(state))
    ready, energy = model.readiness(state), ability.energy_made(build, state)
    manned = [ability.batteries_manned(build, state, place) for place in range(build.group_count)]
    firing = [place for place, group in enumerate(build.groups) if manned[place] and group.ep_each <= energy]
    fires = tuple(
        GroupNow(group.weapon, state.factors[place], manned[place], group.housing == "spinal")
        for place, group in enumerate(model.groups)
        if place in firing
    )
    turns = None if build.missile_turns == NEVER_RUNS_OUT else ability.missile_turns_left(build, state)
    remarks = tuple(_remarks(model, state, firing))
    return HullNow(
        ship, usp, fate, ready.maneuver > 0, ready.agility, fires, turns, remarks, position, ready.can_attack, False
    )


class Status:
    """A fleet's hulls as they are now, with like hulls together."""

    def __init__(self, side: Side) -> None:
        self.side, self.fleet, scenario = side, side.verdict.fleet, side.verdict.scenario
        stranded = {
            (entry.ship, number): entry.state
            for entry in side.ledger.entries
            if entry.fate == STRANDED
            for number in entry.numbers
        }
        self.hulls: dict[HullNow, list[int]] = {}
        for (ship, damage), numbers in side.wreckage.groups.items():
            # Where the log does not say, tugs are taken to be in the safe area and all others in the battle.
            usual = SAFE_AREA if scenario.starts_safe(ship.design.role) else BATTLE_LINE
            position = usual if damage.position is None else damage.position
            now = hull_now(side.wreckage.models[ship, damage], side.wreckage.states[ship, damage], position)
            by_state: dict[str, list[int]] = {}
            for hull in numbers:
                by_state.setdefault(stranded.get((ship, hull), now.state), []).append(hull)
            for state, hulls in by_state.items():
                self.hulls.setdefault(replace(now, state=state), []).extend(hulls)
        present = [hull for hull in self.hulls if not hull.is_gone]
        self._pace_setters = [hull for hull in present if sets_the_pace(hull.position, hull.moves, scenario.combat)]
        self.agility = min((hull.agility for hull in self._pace_setters), default=None)
        self.able_to_fire = sum(len(self.hulls[h]) for h in present if h.offensive and is_in_battle(h.position))

        self.fighting = fighting(side, side.last_turn)

    def title(self, hull: HullNow) -> str:
        return f"{hull.ship.name} {number_ranges(self.hulls[hull])}"

    @property
    def warnings(self) -> list[Finding]:
        return [*self.side.doubts, *self.side.lapses]

    @property
    def summary(self) -> list[str]:
        """The fleet's losses, its agility and what it can still fire, a sentence for each."""
        slowest = dict.fromkeys(hull.ship.name for hull in self._pace_setters if hull.agility == self.agility)
        fire, still = f"{counted(self.able_to_fire, 'hull')} of {self.fleet.hulls:,} can fire.", self.fighting
        if not still.is_certain:
            unless = f", unless {listed(still.only_if, 'or')}" if still.only_if else ""
            fire = f"No ship is left in the battle that can fire, so the other side wins automatically{unless}."
        return [
            f"Lost so far: {percents_in_words([self.side.ledger.percent])[0]}.",
            f"Fleet agility {self.agility}, set by {listed(slowest)}." if slowest else "No ship can maneuver.",
            fire,
        ]

    def as_json(self) -> dict[str, Any]:
        ships = {
            (hull.ship, n): {
                "ship": f"{hull.ship.name} {n}",
                "usp": hull.usp,
                "state": hull.state or None,
                "agility": hull.agility,
                "can_fire": [
                    {"weapon": g.weapon.lower(), "factor": g.factor, "bearing": g.bearing} for g in hull.fires
                ],
                "missile_turns_left": hull.missile_turns,
                "remarks": list(hull.remarks),
            }
            for hull, numbers in self.hulls.items()
            for n in numbers
        }
        return {
            "format": JSON_FORMAT,
            "name": self.fleet.name,
            **self.side.verdict.scenario.json_keys,
            "lost_percent": plain(self.side.ledger.percent),
            "agility": self.agility,
            "can_fire": bool(self.able_to_fire),
            "findings": [finding_json(finding) for finding in self.warnings],
            "notes": list(self.side.notes),
            "ships": [ships[ship, n] for ship in self.fleet.ships for n in range(1, ship.count + 1)],
        }
