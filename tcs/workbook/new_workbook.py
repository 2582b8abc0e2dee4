"""A new fleet workbook: blank, from designs, or from any fleet's workbook laid out afresh."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from tcs.fleet import scenario_file, ship_tables
from tcs.fleet.design import AUTO, Armament, Computer, Design, Mount, blank_value, cell_value
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import build
from tcs.fleet.weapon_tables import TURRETS, Weapon
from tcs.support.problems import InputError
from tcs.workbook.cell_values import CONFIGURATION_CHOICES
from tcs.workbook.copies import EntryCopy, add_formulas, copy_book, copy_sheet, labelled_copy
from tcs.workbook.entry import Entry
from tcs.workbook.fleet_fields import FLEET, FORMAT, GROUP_HEADINGS, GROUPS, LIVE_LABELS, SHIPS
from tcs.workbook.fleet_sheet import read_fleet_sheet
from tcs.workbook.labels import HELP, UNIT, as_note, is_note
from tcs.workbook.orders import WHEN, WHICH_SHIPS
from tcs.workbook.orders_sheet import add_orders_sheet
from tcs.workbook.rules_sheet import add_rules_sheet
from tcs.workbook.sheets import Book, Value, cell_text, sheet_of
from tcs.workbook.ships_sheet import read_designs, ships_table
from tcs.workbook.tables_sheet import add_tables
from tcs.workbook.writer import NewBook

Row = Sequence[Value | None]
# The first class's column, after the label, the unit and the help.
FIRST_CLASS_COLUMN = 4
_ALWAYS_WRITTEN = ("Type", "Count")


def design_cell(design: Design, label: str) -> Value | None:
    """What a design has under a label, as it would be typed. An `auto` gives its figure."""
    choice = design.value(label)
    if label == "Configuration":
        return CONFIGURATION_CHOICES[design.configuration - 1]
    return None if choice == blank_value(label) and label not in _ALWAYS_WRITTEN else cell_value(choice)


def _ships_rows(classes: Sequence[Mapping[str, Value | None]], own_rows: Sequence[Row]) -> Iterator[Row]:
    for group, fields in GROUPS.items():
        if group != "Class":
            yield [GROUP_HEADINGS[group]]
        for field in fields:
            aside = [UNIT, HELP] if field.label == "Class" else [field.unit, field.help]
            yield [field.label, *aside, *(cells.get(field.label) for cells in classes)]
            if field.label == "Class":
                yield from ([label] for label in LIVE_LABELS)
    yield from ([row[0], None, None, *row[1:]] for row in own_rows)


def cells_of(design: Design, *, keep_auto: bool = False) -> dict[str, Value | None]:
    return {
        label: AUTO if keep_auto and label in design.auto else design_cell(design, label) for label in SHIPS.by_label
    }


def fleet_rows(about: Mapping[str, Value | None]) -> Iterator[Row]:
    for field in FLEET:
        if field.label in about or not field.stamped:
            yield [field.label, FORMAT if field.label == "Format" else about.get(field.label), f"# {field.help}"]


def fleet_workbook(
    designs: Sequence[Design],
    about: Mapping[str, Value | None],
    scenario: Scenario,
    notes: Sequence[str] = (),
    orders: Sequence[Mapping[str, str]] | None = (),
    *,
    keep_auto: bool = False,
    own_rows: Sequence[Row] = (),
) -> NewBook:
    """A new workbook of these designs.

    `about` holds the Fleet sheet's values by label, and `notes` are lines to go below them. With `orders`
    None it has no Orders sheet. `own_rows` are the player's notes, each a label and a cell for each class.
    """
    remarks: list[Row] = [[], *([f"Note: {note}"] for note in notes)]
    fleet = sheet_of("Fleet", [*fleet_rows(about), *remarks])
    ships = sheet_of("Ships", _ships_rows([cells_of(design, keep_auto=keep_auto) for design in designs], own_rows))
    book = Book([ships, fleet])
    about_read, table = read_fleet_sheet(book, [fleet]), ships_table(book, ships)
    workbook, sheets = copy_book(
        book, filter(None, (about_read.table, table)), offer_letters=scenario.design.lettered_drives
    )
    rules = add_rules_sheet(workbook, scenario, str(about.get("Scenario") or ""))
    class_list = add_formulas(
        EntryCopy(workbook, sheets, labelled_copy(sheets, about_read.table), rules), table, scenario
    )
    if orders is not None:
        add_orders_sheet(workbook, [design.name for design in designs], orders, class_list)
        workbook.sheets.insert(workbook.sheets.index(rules), workbook.sheets.pop())
    add_tables(workbook, scenario)
    return workbook


def designs_from_cells(classes: Sequence[Mapping[str, Value]]) -> list[Design]:
    """Designs from their cells by label, read as any Ships sheet is."""
    labels = dict.fromkeys(label for cells in classes for label in cells)
    sheet = sheet_of("Ships", ([label, *(cells.get(label) for cells in classes)] for label in labels))
    return read_designs(ships_table(Book([sheet]), sheet))


def worked_example(scenario: Scenario) -> Design:
    """A small warship that is legal on its own wherever the scenario leaves room for one."""
    level = scenario.tech_level
    jump = min(scenario.jump, ship_tables.jump_limit(level))
    maneuver = max(scenario.maneuver, 2)
    model = max(int(name) for name, row in ship_tables.COMPUTERS.items() if name.isdigit() and row.tech_level <= level)
    turns = max(scenario.turn_limit, scenario.design.min_missile_turns) if scenario.design.magazines else 0
    has_beams = TURRETS["beam", "turret"].least_level(errata=scenario.design.errata) <= level
    design = Design(
        "Example",
        level,
        Fraction(1_000),
        configuration=2,
        type="DE",
        count=0,
        jump=Fraction(jump),
        maneuver=Fraction(maneuver),
        power_plant=Fraction(max(jump, maneuver)),
        scoops=True,
        computer=Computer(model),
        armament={
            Weapon.MISSILE: Armament(Mount("missile", "turret", 3), 4, 2),
            Weapon.LASER: Armament(Mount("beam" if has_beams else "pulse", "turret", 3), 2, 1),
            Weapon.SAND: Armament(Mount("sand", "turret", 3), 2, 1),
        },
        errata=scenario.design.errata,
    )
    supply = build(design).missiles
    assert supply is not None
    design = design.edited({"Magazine": Fraction(-(-supply.magazine_for(turns) // 1))})
    armored = (design.edited({"Armor added": factor}) for factor in (3, 2, 1))
    return next((option for option in armored if build(option).cargo >= 0), design)


def blank_workbook(scenario: Scenario, named_as: str) -> bytes:
    """A workbook to fill in, with one example.

    `named_as` is what the Scenario cell says: a preset, or the name of a file that will lie beside the workbook.
    """
    notes = (
        "On the Ships sheet, give each of your classes a column and a Count. You may copy the Example's.",
        "The Summary sheet checks the fleet as you type, and the Working sheet has each part's sums.",
        "Leave a cell blank for none. Select a cell to see its help. The Tables sheet has the prices and sizes.",
        "The Orders sheet is for battles that tcs fights. Whatever you leave blank there, its captain decides.",
        "Then save it, and hand it in.",
    )
    return fleet_workbook([worked_example(scenario)], {"Scenario": named_as}, scenario, notes).to_bytes()


def _own_rows(entry: Entry) -> Iterator[Row]:
    """The Ships sheet's lines that tcs does not read, each as a note with a cell for every class."""
    table, lines = entry.ships, dict[int, dict[int, Value]]()
    layout, places = table.layout, [record.origin.place for record in table.records]
    for at, value in table.sheet.cells.items() if not table.other_sheets else ():
        line, place = layout.line_and_place(*at)
        if line not in layout.lines.values() and line not in table.computed_lines:
            lines.setdefault(line, {})[place] = value
    for _, cells in sorted(lines.items()):
        label = " ".join(cell_text(cells[place]) for place in sorted(cells) if place not in places)
        if label.removeprefix("# ") not in (*GROUPS, *GROUP_HEADINGS.values()):
            figures = list(map(cells.get, places))
            is_plain_note = is_note(label) and figures.count(None) == len(figures)
            yield [label if is_plain_note else as_note(label), *figures]


def _remarks(entry: Entry) -> Iterator[str]:
    """The notes on the Fleet sheet, without the help that tcs put there."""
    for (_, column), cell in entry.about.table.sheet.cells.items() if entry.about.table else ():
        if column == 1 and is_note(cell):
            yield cell_text(cell).removeprefix("# ").removeprefix("Note: ")


def renewed(entry: Entry, scenario: Scenario) -> bytes:
    """A new workbook with the same classes, `auto` cells, orders and notes, and the values of every other sheet."""
    about = {**entry.about.values, "Name": entry.name, "Scenario": scenario_file.cell_name(scenario)}
    designs, has_orders = [ship.design for ship in entry.fleet.classes], entry.orders_sheet is not None
    own_rows, notes = list(_own_rows(entry)), list(_remarks(entry))
    try:
        orders = [row.as_words(entry.fleet) for row in entry.orders().rows] if has_orders else []
    except InputError:
        orders = None
    book = fleet_workbook(designs, about, scenario, notes, orders, keep_auto=True, own_rows=own_rows)
    unread_orders = [entry.orders_sheet] if entry.orders_sheet and orders is None else []
    for sheet in (*unread_orders, *entry.other_sheets):
        if not sheet.is_own:
            copy_sheet(book, sheet)
    return book.to_bytes()


CHANGE_HEADINGS = ("Class", "Field", "Was", "Now")


class Difference(NamedTuple):
    """One cell that has changed. None is a blank."""

    class_name: str
    field: str
    was: Value | None
    now: Value | None


def every_cell(entry: Entry) -> dict[str, dict[str, Value | None]]:
    """Every cell of a fleet's designs and orders, by class and field."""
    found = {ship.name: cells_of(ship.design) for ship in entry.fleet.classes}
    for row in entry.orders().rows:
        words = row.as_words(entry.fleet)
        who, when = words.pop(WHICH_SHIPS), f", {words.pop(WHEN)}" if WHEN in words else ""
        found.setdefault(who, {}).update({f"Orders: {label}{when}": cell for label, cell in words.items()})
    return found


def differences(before: Entry, after: Entry) -> Iterator[Difference]:
    was, now = every_cell(before), every_cell(after)
    for name in was | now:
        old, new = was.get(name, {}), now.get(name, {})
        for field in old | new:
            if old.get(field) != new.get(field):
                yield Difference(name, field, old.get(field), new.get(field))


def changes_in_rows(changes: Sequence[Difference]) -> Iterator[list[str]]:
    """Under CHANGE_HEADINGS. A new class has one row, for its count."""
    new = {each.class_name for each in changes if each.field == "Class"}
    for name, field, *cells in changes:
        if name not in new or field == "Count" or field.startswith("Orders"):
            was, now = ("blank" if cell is None else cell_text(cell) for cell in cells)
            yield [name, field, "a new class" if name in new and field == "Count" else was, now]
