"""The Damage sheet becomes each hull's damage."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from types import MappingProxyType
from typing import Any, NamedTuple

from tcs.combat.damage import ARMOR, RATED, SPINAL, UNDAMAGED, Damage, HullId, impossibilities
from tcs.combat.positions import RESERVE, SAFE_AREA, is_in_battle
from tcs.ships.design import System, attribute
from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.ships.weapon_tables import Weapon
from tcs.support.figures import Amount, clipped, listed
from tcs.support.problems import raise_any
from tcs.workbook.cells import lists
from tcs.workbook.cells.hull_table import locate_hulls, named_hulls, records_worth_reading
from tcs.workbook.cells.hulls import HullNames
from tcs.workbook.cells.numbers import BadValue, Context, folded
from tcs.workbook.cells.table import Record, Table
from tcs.workbook.damage.fields import DAMAGE, IN_SAFE_AREA, NOT_LOST, SILENCED, RatingNow, resolve
from tcs.workbook.formats.sheets import Sheet, Value, cell_text


class DamageRow(NamedTuple):
    """A hull's filled cells, by label, with every rating as a number."""

    ship: Ship
    entries: Mapping[str, Any]
    faulty: Mapping[str, str] = MappingProxyType({})  # the cells that are wrong, as they were typed


def looks_like_damage(sheet: Sheet, hulls: HullNames) -> bool:
    """Whether a sheet has a column of hulls, and a name or a heading that speaks of damage."""
    label_run = locate_hulls(sheet, DAMAGE, hulls)
    if label_run is None:
        return False
    headers = (
        folded(value) for at, value in sheet.cells.items() if label_run.line_and_place(*at)[1] == label_run.label_place
    )
    speaks_of_damage = any(re.search(r"^(status|fate)$|\b(now|lost)\b", header) for header in headers)
    return speaks_of_damage or ("damage" in sheet.name.casefold() and len(label_run.labels) > 1)


def read_rows(table: Table, fleet: Fleet, *, keep_faults: bool = False) -> dict[HullId, DamageRow]:
    """Each damaged hull's row. A cell that is unreadable or impossible raises InputError, unless faults are kept."""
    hulls, rows, seen = HullNames(fleet), {}, dict[HullId, Record]()
    for record in records_worth_reading(table):
        if (named := named_hulls(record, table, hulls)) is None:
            continue
        ship, runs = named
        cells = {label: cell for label, cell in record.cells.items() if label != DAMAGE.key}
        entries, faults = read_entries(ship, cells, table.context)
        faulty = {label: cell_text(cells[label]) for label, _, _ in faults if keep_faults and label in cells}
        for label, message, fix in faults:
            if label not in faulty:
                table.fault(record, label, message, fix)
        row = DamageRow(ship, entries, faulty)
        for number in chain(*runs):
            if (hull := (ship.name, number)) in seen:
                message = (
                    f"{clipped(ship.name)} {number} is listed twice; it is also in {seen[hull].origin.cell('Ship')}."
                )
                table.fault(record, "Ship", message, "Put all of a hull's damage in one row.")
                break
            seen[hull] = record
            if entries or faulty:
                rows[hull] = row
    raise_any(table.problems)
    return rows


def read_entries(
    ship: Ship, cells: Mapping[str, Value], context: Context
) -> tuple[dict[str, Any], list[tuple[str, str, str]]]:
    """One hull's cells, and the label, fault and cure of each that is wrong."""
    entries: dict[str, Any] = {}
    faults = []
    for label, cell in cells.items():
        try:
            entry = DAMAGE[label].value(cell, context)
            if entry is None:
                continue
            if label == "Spares":
                entry = _spares(ship, cell, context)
            elif label in RATED:
                entry = resolve(entry, None if label in (ARMOR, SPINAL) else ship.main.get(System(label)), ship.tons)
            if label == "Missile turns left":
                if entry > (turns := ship.missiles.turns if ship.missiles else 0):
                    raise BadValue(f"is more than the {turns:,} that it began with.", "Enter what is left.")
                entries["Missile turns used"] = turns - entry
            else:
                entries[label] = entry
        except BadValue as error:
            faults.append((label, DAMAGE[label].fault(cell, error), error.fix))
    if {SILENCED, "Crew hits"} <= entries.keys() and entries[SILENCED] != bool(entries["Crew hits"]):
        faults.append(
            (SILENCED, "Any crew hit silences a ship, and Crew hits says otherwise.", "Clear one of the two.")
        )
    return entries, faults + list(impossibilities(ship, with_entries(UNDAMAGED, entries)))


class SparesNow(NamedTuple):
    ratings: dict[int, Amount]
    bridges_lost: int


def _spares(ship: Ship, cell: Value, context: Context) -> SparesNow:
    """One entry for each spare. Spare bridges may be left out, or given as 1 or 0."""
    every = [component for component in ship.components if component.spare]
    items = lists.items(cell, r"[;\n/]|, " if len(every) == 1 or re.search(r"[;\n/]|, ", cell_text(cell)) else "[, ]")
    components = every if len(items) == len(every) else list(ship.spares)
    if not every:
        raise BadValue("is for spares, and the class has none.", "Clear the cell.")
    if len(items) != len(components):
        order = listed(component.part.name.removeprefix("Spare ") for component in ship.spares or every)
        raise BadValue(
            "does not have one entry for each spare.",
            f"Give the ratings now of {order}, with commas between; a dash is no change.",
        )
    ratings, bridges, place = {}, 0, 0
    for component, item in zip(components, items, strict=True):
        typed = re.sub(rf"^(spare )?({lists.SYSTEM_NAMES[component.system]}) ?", "", folded(item))
        if component.system is System.BRIDGE:
            if typed not in ("", "-", "1", "0", "destroyed"):
                raise BadValue(f'has "{item}" for a bridge.', "Give a spare bridge as 1, or 0 if it is lost.")
            bridges += typed in ("0", "destroyed")
            continue
        if typed.strip("-"):
            ratings[place] = resolve(RatingNow(component.system)(typed, context), component, ship.tons)
        place += 1
    return SparesNow(ratings, bridges)


def with_entries(damage: Damage, entries: Mapping[str, Any]) -> Damage:
    """`damage`, with a row's filled cells standing in place of whatever it had for them."""
    if not entries:
        return damage
    now, lost, factors = dict(damage.now), dict(damage.batteries_lost), dict(damage.factors)
    others: dict[str, Any] = {}
    for label, entry in entries.items():
        if label in RATED:
            now[label] = entry
        elif label.endswith(" batteries lost"):
            lost[Weapon(label.split()[0])] = entry
        elif label.endswith(" factor"):
            factors[Weapon(label.split()[0])] = entry
        elif label == "Status":
            others["status"] = None if entry == NOT_LOST else entry
        elif label == IN_SAFE_AREA:
            if damage.position is None or is_in_battle(damage.position) == entry:
                others["position"] = SAFE_AREA if entry else RESERVE
        elif label not in ("Spares", SILENCED):
            others[attribute(label)] = entry
    if SILENCED in entries:
        others.setdefault("crew_hits", max(1, damage.crew_hits or 0) if entries[SILENCED] else 0)
    if "Missile turns used" in entries:
        others["missiles_ran_out_on"] = None
    if entries.get("Crew lost") == 0:
        others.setdefault("crew_hits", None)
    if spares := entries.get("Spares"):
        others["spares"] = {**damage.spares, **spares.ratings}
        others["bridges_lost"] = max(others.get("bridges_lost", damage.bridges_lost), spares.bridges_lost)
    return replace(damage, now=now, batteries_lost=lost, factors=factors, **others)
