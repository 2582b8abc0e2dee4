"""The record page of one fleet, as the desk, tcs.html and the room all serve it: taking taps, and what to show."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from flask import Response, abort, jsonify, request

from tcs.damage import harm, slots
from tcs.damage.calls import Deed, table_of
from tcs.damage.combat_tables import CRITICAL_NAMES, INTERIOR, NUMBERED, Harm
from tcs.damage.fates import STRANDED
from tcs.damage.fleet_status import hull_now
from tcs.damage.hit_log import members
from tcs.damage.hull_damage import Damage, copied, model_of, state_of
from tcs.damage.match_result import Result, Side
from tcs.damage.positions import POSITIONS, is_engaged
from tcs.desk import taps
from tcs.desk.desk_folder import Desk
from tcs.desk.match import MOST_HULLS, DamageGrid, Match, save
from tcs.desk.taps import Tap
from tcs.fleet.scenario import MOST_TURNS, Scenario
from tcs.fleet.ship import Ship
from tcs.support.figures import counted, listed
from tcs.support.problems import InputError, refuse
from tcs.workbook.damage_columns import entries_of, header
from tcs.workbook.sheets import Value

MOST_AT_ONCE = 50
# A tap counts once for each of its hulls.
MOST_RESULTS = 50_000
_LATEST = 12


def _refuse_if_typed_over(grid: DamageGrid, before: Mapping[str, Mapping[str, Value]]) -> None:
    """A cell that is typed in the grid stands in place of the log, so a tap that would change it would do nothing."""
    now = grid.logged()
    for hull, cells in grid.cells.items():
        for label in cells:
            if now.get(hull, {}).get(label) != before.get(hull, {}).get(label):
                message = f'"{header(label)}" of {hull} is typed in the grid, and that stands in place of taps.'
                raise refuse(message, "Have that cell changed, or cleared.")


def _add(grid: DamageGrid, tap: Tap) -> None:
    """Add a tap, or raise InputError and leave the grid as it was."""
    if not grid.has_cells:
        raise refuse(f"A record is limited to {MOST_HULLS:,} hulls.", "Use the workbook's Hits sheet.")
    if sum(len(each.hulls) or 1 for each in (*grid.taps, tap)) > MOST_RESULTS:
        raise refuse(f"A record is limited to {MOST_RESULTS:,} results.", "Go on in the grid.")
    if tap.kind == taps.TURN and 0 < grid.scenario.turn_limit < int(tap.what):
        raise refuse(f"A game lasts {counted(grid.scenario.turn_limit, 'turn')}.", "Go on to the result.")
    earlier, before = grid.taps, grid.logged() if grid.cells else {}
    try:
        grid.add(tap)
        if grid.cells:
            _refuse_if_typed_over(grid, before)
    except InputError as error:
        grid.taps, problem = earlier, error.problems[0]
        if tap.kind == taps.UNDO and problem.cell:
            raise refuse(f"Without that tap, {problem.message}", "Undo the later one first.") from None
        raise refuse(problem.message, problem.fix) from None


def _take(match: Match, side: int, sent: Any) -> dict[str, str]:
    """Add each tap that the record does not have yet. Gives the reason for each that is refused, by its id."""
    grid, refused = match.grids[side], {}
    try:
        arrived = [taps.tap_from(each, grid.entry.fleet) for each in sent["taps"]]
    except (AttributeError, LookupError, TypeError, ValueError):
        abort(400)
    if len(arrived) > MOST_AT_ONCE:
        abort(413)
    known = {tap.id for tap in grid.taps}
    for tap in (each for each in arrived if each.id not in known):
        try:
            _add(grid, tap)
        except InputError as error:
            refused[tap.id] = str(error)
        else:
            known.add(tap.id)
            match.version += 1
    return refused


def _names(some_slots: int) -> list[str]:
    return [str(slots.NAMES[slot]) for slot in members(some_slots)]


@lru_cache(maxsize=8_192)
def _look(ship: Ship, damage: Damage, scenario: Scenario, stranded: str, is_firing_now: bool) -> dict[str, Any]:
    """What the page shows of a hull, and the choices that a result on it has."""
    model, rules = model_of(ship, scenario, damage), scenario.combat
    build, state = model.build, state_of(model, damage)
    if is_firing_now and state.missile_turns_used:  # the log has already spent this turn's missiles
        state = copied(state)
        state.missile_turns_used -= 1
    now = hull_now(model, state, damage.position or 0)
    now = replace(now, state=stranded or now.state)
    is_hurt = entries_of(ship, damage).keys() - {"Missile turns used", "In safe area"}
    condition = "wrecked" if now.state else "cannot-fire" if ship.armed and not now.offensive else ""
    where = "" if damage.position is None or now.is_gone else f"{POSITIONS[damage.position].lower()}; "
    return {
        "condition": condition or ("damaged" if is_hurt else ""),
        "words": where + now.in_words,
        "is_engaged": damage.position is not None and is_engaged(damage.position) and not now.is_gone,
        "is_fib": model.readiness(state).is_fib,
        "weapon": _names(harm.least_hit(build, state, Harm.WEAPON, rules)),
        "screen": _names(harm.least_hit(build, state, Harm.SCREEN, rules)),
        "any weapon": _names(harm.surviving(build, state, Harm.WEAPON)),
        "any screen": _names(harm.surviving(build, state, Harm.SCREEN)),
        "repair": [str(name) for slot, name in enumerate(slots.NAMES) if harm.is_damaged(build, state, slot)],
    }


def _looks(grid: DamageGrid, side: Side) -> Iterator[dict[str, Any]]:
    """Each set of hulls that look alike."""
    stranded = {
        (entry.ship, number): entry.state
        for entry in side.ledger.entries
        if entry.fate == STRANDED
        for number in entry.numbers
    }
    for (ship, damage), numbers in side.wreckage.groups.items():
        by_fate: dict[str, list[int]] = {}
        for number in numbers:
            by_fate.setdefault(stranded.get((ship, number), ""), []).append(number)
        is_engaged_now = damage.position is not None and is_engaged(damage.position)
        is_firing_now = is_engaged_now and damage.missiles_ran_out_on in (None, grid.turn)
        for fate, hulls in by_fate.items():
            yield {"ship": ship.name, "hulls": hulls, **_look(ship, damage, grid.scenario, fate, is_firing_now)}


def _warnings(grid: DamageGrid) -> Iterator[str]:
    yield from (f"{fault.hull}, {fault.label}, in the grid: {fault.message}" for fault in grid.faults())
    yield from (f"{each.message} {each.fix}" for each in grid.battle.log.warnings)
    unplaced = (grid.entry.fleet.by_name[each.class_name or ""] for each in grid.battle.log.lapses)
    limit = grid.scenario.turn_limit or MOST_TURNS
    names = [ship.name for ship in unplaced if ship.missiles and ship.missiles.turns < limit]
    if grid.scenario.design.magazines and names:
        yield f'Hulls of {listed(names)} were hit with no "Position", so their missiles are not being counted down.'
    if grid.cells:
        yield f"Damage is also typed in the grid for {counted(len(grid.cells), 'hull')}. It is counted here."


def state(match: Match, side: int, *, with_every_tap: bool = False) -> dict[str, Any]:
    """All that changes on the page. It says nothing of the other fleet."""
    grid = match.grids[side]
    scored, undone = grid.side(), taps.undone_by(grid.taps)
    result, made = scored and Result([scored]), [tap for tap in grid.taps if tap.kind != taps.UNDO]
    return {
        "version": match.version,
        "turn": grid.turn,
        "percent": result.shown_percents[0] if result else "?",
        "steps": [[step, title, figures[0]] for step, title, figures in result.steps()] if result else [],
        "looks": list(_looks(grid, scored)) if scored and grid.has_cells else [],
        "warnings": list(_warnings(grid)),
        "tap_count": len(made),
        "taps": [[tap.id, tap.words, undone.get(tap.id)] for tap in made[0 if with_every_tap else -_LATEST :]],
    }


def answer(desk: Desk, match: Match, side: int) -> Response:
    """Take any taps that the request has, and answer only once they are on the disk. The match must be locked."""
    version, refused = match.version, {}
    if request.method == "POST":
        refused = _take(match, side, request.get_json())
        if match.version != version:
            save(desk, match)
    elif request.args.get("version") == str(version):
        return Response(status=204)
    return jsonify(state(match, side, with_every_tap="every" in request.args) | {"refused": refused})


def _pad(scenario: Scenario) -> dict[str, Sequence[tuple[str, str]]]:
    """The results that this scenario has, on their three pads. Each is its words, and the choice that it needs."""
    rules = scenario.combat
    lacking = {Harm.ARMOR: not rules.armor_on_natural_2, Deed.ABANDONED: not rules.strafing}
    lacking |= {Deed.REPAIR: rules.no_repairs}
    choices = {Harm.WEAPON: "weapon", Harm.SCREEN: "screen", Harm.SCREEN_OUT: "any screen", Deed.REPAIR: "repair"}
    pads: dict[str, list[tuple[str, str]]] = {"results": [], "critical": [], "other": []}
    for words, call in taps.results().items():
        if not (words.endswith(taps.ON_RADIATION) or lacking.get(call.kind)):
            pad = "results" if call.kind in NUMBERED else "critical" if call.kind in CRITICAL_NAMES else "other"
            is_on_two_tables = call.kind == Harm.COMPUTER and table_of(call) == INTERIOR
            pads[pad].append((words, "table" if is_on_two_tables else choices.get(call.kind, "")))
    return dict(pads)


def page_context(match: Match, side: int) -> dict[str, Any]:
    grid = match.grids[side]
    ships = grid.entry.fleet.ships if grid.has_cells else ()
    return {"ships": ships, "pads": _pad(grid.scenario), "record": state(match, side), "scenario": grid.scenario}
