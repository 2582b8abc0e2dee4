"""The Damage sheet's columns, and reading them as each hull's damage."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from types import MappingProxyType
from typing import Any, NamedTuple

from tcs.damage.hull_damage import ARMOR, DESTROYED, RATED, SPINAL, STATUSES, UNDAMAGED, Damage, HullId, impossibilities
from tcs.damage.positions import RESERVE, SAFE_AREA, is_in_battle
from tcs.fleet import ship_tables
from tcs.fleet.design import DRIVES, Computer, Drive, System, attribute
from tcs.fleet.fleet import Fleet
from tcs.fleet.parts import Component
from tcs.fleet.ship import Ship
from tcs.fleet.ship_tables import LETTERS, digit_value
from tcs.fleet.weapon_tables import WEAPON_ORDER, Weapon
from tcs.support.figures import Amount, clipped, listed
from tcs.support.problems import raise_any
from tcs.workbook import cell_values
from tcs.workbook.cell_numbers import PERCENT, BadValue, Context, Number, Whole, folded
from tcs.workbook.cell_values import Factor, OneOf
from tcs.workbook.fleet_fields import SHIPS, weapon_spellings, yes_no_field
from tcs.workbook.hull_names import HullNames, locate_hulls, named_hulls, records_worth_reading
from tcs.workbook.labelled_table import Record, Table
from tcs.workbook.labels import Field, Fields
from tcs.workbook.sheets import Sheet, Value, cell_text

NOT_LOST = "ok"  # a Status that overrules the hit log's
FIRE_CONTROL_OUT, SILENCED, IN_SAFE_AREA = "Fire control out", "Silenced", "In safe area"
# What the boxes of the paper records say. Each can be typed as it is printed.
STATUS_LETTERS = "AVLH"
BOX_FOR_YES = {"Tanks lost": "Y", "Hangars lost": "Y", FIRE_CONTROL_OUT: "FC", SILENCED: "Si"}
read_status = OneOf(
    STATUSES,
    {
        "vaporised": "vaporized",
        "destroyed": "vaporized",
        "abandon": "abandoned",
        **dict(zip(STATUS_LETTERS.lower(), STATUSES, strict=True)),
        "n": "no life support",
        **dict.fromkeys((NOT_LOST, "functional", "undamaged", "none"), NOT_LOST),
    },
)


@dataclass(frozen=True)
class RatingNow:
    """A rating as the USP gives it. What a letter or a computer means depends on the unit: see `resolve`."""

    rated: str

    def __call__(self, value: Value, context: Context) -> Drive | Computer | int:
        typed = folded(value)
        # A drive's rating is often written Jump-2, but nobody writes a computer's or a plant's that way.
        if re.fullmatch(r"[a-z ]+- ?\d" if context.results_are_called else r"(power|computer|maneuver) ?- ?\d", typed):
            raise BadValue("looks like a hit, and this cell is for what is left.", "Type the rating now, as a number.")
        if typed in ("destroyed", "out", "disabled"):
            return DESTROYED if typed == "destroyed" and self.rated in DRIVES else 0
        if self.rated == System.COMPUTER:
            return cell_values.computer(value, context) or 0
        if self.rated == SPINAL and len(cell_values.words(value)) > 1 and not typed[0].isdigit():
            return cell_values.spinal(value, context).factor
        if self.rated not in DRIVES:
            return Factor(99)(value, context)
        if len(typed) == 1 and typed.upper() in LETTERS:
            return typed.upper()
        units = dict.fromkeys(cell_values.DRIVE_WORDS[System(self.rated)], 1)
        return Number(units, whole=self.rated != System.POWER, least=DESTROYED, most=999)(value, context)


def resolve(entry: Drive | Computer | int, component: Component | None, hull_tons: Fraction) -> Fraction | int:
    """The number that an entry stands for on this unit."""
    if isinstance(entry, Computer):
        if component and isinstance(component.choice, Computer) and entry.kind not in ("", component.choice.kind):
            raise BadValue(f"is not the kind that was fitted, {component.choice}.", "Type the model's number alone.")
        return entry.model
    if isinstance(entry, str):
        return (
            ship_tables.lettered_rating(entry, hull_tons) if component and component.letter else digit_value(entry) or 0
        )
    return entry


def _ratings() -> Iterator[Field]:
    for rated in RATED:
        names = (rated, *(() if rated == ARMOR else SHIPS[rated].also))
        help = "Its rating now" + {
            ARMOR: ", with a planetoid's free armor",
            SPINAL: ": a letter, or 9 or less",
            System.POWER: "; under 1 makes a hulk",
            System.JUMP: "; destroyed (or -1) if it was hit again at 0",
            System.MANEUVER: "; destroyed (or -1) if it was hit again at 0",
        }.get(rated, "")
        yield Field(str(rated), RatingNow(rated), help, also=(*names, *(f"{name} now" for name in names)))


@dataclass(frozen=True)
class _Percent(Number):
    """Refuses 00, which earlier records printed for 100, and which a spreadsheet would take for 0."""

    def __call__(self, value: Value, context: Context) -> Fraction:
        if folded(value).rstrip(" %") == "00":
            raise BadValue("could mean 0 or 100.", "Type the one that is meant.")
        return super().__call__(value, context)


def _yes_or_its_box(label: str, help: str) -> Field:
    def read(value: Value, context: Context) -> bool:
        return folded(value) == BOX_FOR_YES[label].casefold() or cell_values.yes_no(value, context)

    return replace(yes_no_field(label, help), read=read)


def _lost(label: str, help: str, *also: str) -> Field:
    return Field(label, Whole(), help, also=also, never_shared=True)


class _DamageFields(Fields):
    def is_a_result(self, label: str) -> bool:
        """The word is in the heading's formula too, which is all that there is once a program has dropped its value."""
        return re.search(r'(^|^=.*")(Step B, |Steps B to E|Step F\b|Step mark )', label) is not None


def _fields(*fields: Field) -> Fields:
    """The fields, with those that decide a hull's fate first.

    A 0 or a "no" is read as an entry like any other, since it overrules the hit log.
    """
    first = ("Ship", "Status", System.POWER, "Fuel lost %", System.JUMP, "Hangars lost")
    in_order = sorted(fields, key=lambda field: first.index(field.label) if field.label in first else len(first))
    return _DamageFields(replace(field, zero_matters=True) for field in in_order)


DAMAGE = _fields(
    Field(
        "Ship",
        cell_values.text,
        'A hull, as in "Cairn 7", or hulls with the same damage, as in "Cairn 1-12"',
        also=("Hull", "Ships"),
        required=True,
        free_text=True,
    ),
    Field(
        "Status",
        read_status,
        "For a hull that is lost whole, which then needs no other cell; ok overrules the hit log",
        also=("Fate",),
        choices=STATUSES,
    ),
    *_ratings(),
    Field(
        "Spares",
        lambda value, _: value,
        "The spares' ratings now, in the design's order, as in \"4, 0\"; a dash for no change",
        also=("Spares now",),
        free_text=True,
    ),
    Field(
        "Fuel lost %",
        _Percent(PERCENT.units, most=100),
        "Of internal fuel; 100 makes a hulk",
        also=("Fuel % lost", "Fuel hits"),
    ),
    _lost("Crew lost", "Heads; troops are not crew", "Crew losses"),
    _lost("Bridges lost", "Spare bridges too", "Bridge lost"),
    *(
        _lost(
            f"{w} batteries lost",
            "Batteries destroyed; a spinal mount is not counted",
            *weapon_spellings(w, "batteries lost", "batts lost"),
        )
        for w in WEAPON_ORDER
    ),
    yes_no_field("Tanks lost", "Its drop tanks were destroyed", "Drop tanks lost"),
    yes_no_field("Hangars lost", "It can no longer carry craft out", "Hangar lost"),
    *(
        Field(
            f"{w} factor",
            Factor(33),
            "The last battery's factor now. It costs nothing",
            also=weapon_spellings(w, "factor", "factor now"),
        )
        for w in WEAPON_ORDER
    ),
    _yes_or_its_box(FIRE_CONTROL_OUT, "Only the spinal mount can fire. It costs nothing"),
    _yes_or_its_box(SILENCED, "Crew losses keep it from firing. Blank: as Crew lost shows"),
    Field("Crew hits", Whole(), "Crew factors, or by the errata sections, lost and not made good. They cost nothing"),
    Field("Weapon hits", Whole(), "Weapon results taken so far. They cost nothing"),
    Field("Missile turns used", Whole(), "Turns of fire spent. They cost nothing"),
    Field("Missile turns left", Whole(), "The same, as the paper records count it"),
    yes_no_field(IN_SAFE_AREA, "It ended there, or on the way there or back. Blank: only a tug may have", "Safe area"),
)


class DamageRow(NamedTuple):
    """A hull's filled cells, by label, with every rating as a number."""

    ship: Ship
    entries: Mapping[str, Any]
    faulty: Mapping[str, str] = MappingProxyType({})  # the cells that are wrong, as they were typed


def result_columns(sheet: Sheet) -> set[int]:
    """The columns in which a Damage sheet's own formulas show the score."""
    cells = sheet.read().cells
    return {column for (row, column), value in cells.items() if row == 1 and DAMAGE.is_a_result(cell_text(value))}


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
        faults.append((SILENCED, "Crew hits already says whether the ship is silenced.", "Clear one of the two."))
    return entries, faults + list(impossibilities(ship, with_entries(UNDAMAGED, entries)))


class SparesNow(NamedTuple):
    ratings: dict[int, Amount]
    bridges_lost: int


def _spares(ship: Ship, cell: Value, context: Context) -> SparesNow:
    """One entry for each spare. Spare bridges may be left out, or given as 1 or 0."""
    every = [component for component in ship.components if component.spare]
    items = cell_values.items(
        cell, r"[;\n/]|, " if len(every) == 1 or re.search(r"[;\n/]|, ", cell_text(cell)) else "[, ]"
    )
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
        typed = re.sub(rf"^(spare )?({cell_values.SYSTEM_NAMES[component.system]}) ?", "", folded(item))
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
        elif label != "Spares":
            others[attribute(label)] = entry
    if "Crew hits" in entries:
        others.setdefault("silenced", None)
    if "Missile turns used" in entries:
        others["missiles_ran_out_on"] = None
    if entries.get("Crew lost") == 0:
        others = {"crew_hits": None, "silenced": None} | others
    if spares := entries.get("Spares"):
        others["spares"] = {**damage.spares, **spares.ratings}
        others["bridges_lost"] = max(others.get("bridges_lost", damage.bridges_lost), spares.bridges_lost)
    return replace(damage, now=now, batteries_lost=lost, factors=factors, **others)
