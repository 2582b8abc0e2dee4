"""The damage columns that a class has. The Damage sheet and the paper records both follow this one list."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from tcs.damage.hull_damage import RATED, SPINAL, STATUSES, UNDAMAGED, Damage, batteries_fitted, installed, rating_text
from tcs.damage.positions import is_in_battle
from tcs.fleet.design import Computer, System, attribute, cell_value
from tcs.fleet.fleet import Fleet
from tcs.fleet.ship import Ship
from tcs.fleet.weapon_tables import WEAPON_ORDER
from tcs.support.figures import Amount, number, plain
from tcs.workbook.cell_numbers import folded
from tcs.workbook.damage_sheet import DAMAGE, IN_SAFE_AREA, SILENCED, SparesNow
from tcs.workbook.fleet_fields import YES_NO
from tcs.workbook.hull_names import HullNames
from tcs.workbook.labelled_table import Table
from tcs.workbook.labels import BUILT
from tcs.workbook.sheets import Value


class Column(NamedTuple):
    label: str
    built: str  # what the class has, as shown beside the entry; empty where there is nothing to show
    most: Amount = 0
    choices: tuple[str, ...] = ()  # every entry that is possible, where they are few


def header(label: str) -> str:
    return f"{label} now" if label in RATED or label == "Spares" else label


def columns(ship: Ship) -> Iterator[Column]:
    """Those that the loss tables price, and then those that can decide an automatic victory."""
    yield from loss_columns(ship)
    if ship.armed:
        yield from (Column(label, "", choices=YES_NO) for label in ("Fire control out", SILENCED, IN_SAFE_AREA))
        if ship.missiles:
            yield Column("Missile turns used", str(ship.missiles.turns), ship.missiles.turns)


def loss_columns(ship: Ship) -> Iterator[Column]:
    yield Column("Status", "", choices=STATUSES)
    for rated in RATED:
        if top := installed(ship, rated):
            built = str(ship.design.computer) if rated == System.COMPUTER else rating_text(rated, top)
            choices = [rating_text(rated, now) for now in range(int(top), -1, -1)]
            if rated in (System.JUMP, System.MANEUVER):
                choices.append("destroyed")
            yield Column(rated, built, top, () if rated == System.POWER else tuple(choices))
    if ship.spares:
        ratings = (u.choice if isinstance(u.choice, Computer) else number(u.rating) for u in ship.spares)
        yield Column("Spares", ", ".join(f"{u.system.lower()} {r}" for u, r in zip(ship.spares, ratings, strict=True)))
    if ship.fuel:
        yield Column("Fuel lost %", "", 100)
    counts = {"Crew lost": ship.crew.aboard, "Bridges lost": ship.bridges}
    counts |= {f"{weapon} batteries lost": batteries_fitted(ship, weapon) for weapon in WEAPON_ORDER}
    yield from (Column(label, str(count), count) for label, count in counts.items() if count)
    for label, fitted in (("Tanks lost", ship.design.drop_tanks), ("Hangars lost", ship.craft)):
        if fitted:
            yield Column(label, "", choices=YES_NO)


def labels_in_order(labels: Iterable[str]) -> list[str]:
    wanted = set(labels)
    return [field.label for field in DAMAGE if field.label in wanted]


def cells_of(ship: Ship, entries: Mapping[str, Any]) -> dict[str, Value]:
    """The cells that would be read as a row's entries."""
    cells: dict[str, Value] = {}
    for label, entry in entries.items():
        if label == "Spares":
            ratings = (str(plain(entry.ratings[n], 8)) if n in entry.ratings else "-" for n in range(len(ship.spares)))
            cells[label] = ", ".join(ratings)
        elif label in RATED and (entry < 0 or (label == SPINAL and entry > 9)):
            cells[label] = rating_text(label, entry)
        else:
            cells[label] = entry if isinstance(entry, str) else cell_value(entry) or 0
    if "Spares" in entries and (bridges := entries["Spares"].bridges_lost):
        cells["Bridges lost"] = max(bridges, entries.get("Bridges lost", 0))
    return {label: cell for label, cell in cells.items() if cell != ""}


def entries_of(ship: Ship, damage: Damage) -> dict[str, Value]:
    """The cells that say this damage, by label."""
    said: dict[str, Any] = {rated: now for rated, now in damage.now.items() if now != installed(ship, rated)}
    if damage.spares:
        said["Spares"] = SparesNow(
            {n: damage.spares.get(n, component.rating) for n, component in enumerate(ship.spares)}, 0
        )
    said |= {f"{weapon} factor": factor for weapon, factor in damage.factors.items()}
    said |= {f"{weapon} batteries lost": lost for weapon, lost in damage.batteries_lost.items() if lost}
    for label in DAMAGE.by_label.keys() - {"Spares"}:
        if (entry := getattr(damage, attribute(label), None)) != getattr(UNDAMAGED, attribute(label), None):
            said[label] = entry
    if damage.crew_hits is not None and damage.silenced is not None:
        if not ship.armed or damage.silenced != (damage.crew_hits > 0):  # it has lost sections, and fights on
            del said[SILENCED]
        elif damage.crew_hits <= 1:
            del said["Crew hits"]
    if damage.position is not None and ship.armed and (ship.design.role == "tug" or not is_in_battle(damage.position)):
        said[IN_SAFE_AREA] = not is_in_battle(damage.position)
    return cells_of(ship, said)


def changes_to_built(table: Table, fleet: Fleet) -> Iterator[tuple[int, int]]:
    """Each grey cell of an earlier release's sheet that is not what its class was built with, and may be damage."""
    sheet, layout, hulls = table.sheet, table.layout, HullNames(fleet)
    beside = {
        label: line - 1
        for label, line in layout.lines.items()
        if sheet.cells.get(layout.position(line - 1, layout.label_place)) == BUILT
    }
    built = {ship: {column.label: folded(column.built) for column in columns(ship)} for ship in fleet.classes}
    for record in table.records if beside else ():
        ship = hulls(record.name or "").ship
        for label, line in beside.items():
            cell = sheet.cells.get(at := layout.position(line, record.origin.place))
            if cell is not None and folded(cell) != built[ship].get(label):
                yield at
