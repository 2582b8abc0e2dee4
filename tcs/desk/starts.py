"""Where a draft, or a new class in one, starts from."""

from tcs.captains.orders import SHIPS
from tcs.desk.drafts import ABOUT, ABOUT_LABELS, MOST_CLASSES, Cells, Draft
from tcs.rules.scenario import Scenario
from tcs.search.inventing import best_computer, best_maneuver
from tcs.services.contenders import own_orders
from tcs.ships import tables
from tcs.ships.design import AUTO, MAY_BE_AUTO, Design
from tcs.support.problems import refuse
from tcs.workbook.cells.values import CONFIGURATION_CHOICES
from tcs.workbook.entry import Entry
from tcs.workbook.fleet import fields
from tcs.workbook.fleet.compose import design_cell
from tcs.workbook.formats.sheets import cell_text

KINDS = {
    "Warship": "It jumps on its own fuel",
    "Rider": "It has no jump drive, so a tender must carry it",
    "Tender": 'It carries riders: name them under "Carries"',
    "Tug": "It tows the drop tanks of other ships",
}
_NEEDLE, _CLOSE_STRUCTURE = 1, 4


def new_class(kind: str, scenario: Scenario) -> Cells:
    """An unarmed class that meets the scenario's demands, with all that can be left to tcs."""
    level, maneuver = scenario.tech_level, max(1, scenario.maneuver)
    cells: dict[str, object] = {"Class": kind, "Tech level": level, "Jump": scenario.jump or "", "Maneuver": maneuver}
    cells |= {"Computer": best_computer(level), **{label: AUTO for label in MAY_BE_AUTO if label != "Drop tanks"}}
    shape = {"Tender": tables.DISPERSED, "Tug": _CLOSE_STRUCTURE}.get(kind, _NEEDLE)
    cells["Configuration"] = CONFIGURATION_CHOICES[shape - 1]
    own: dict[str, dict[str, object]] = {
        "Warship": {"Type": "CA", "Scoops": "yes"},
        "Rider": {"Type": "BR", "Jump": ""},
        "Tender": {"Type": "TT", "Magazine": ""},
        "Tug": {"Type": "TU", "Role": "tug", "Tons": 20_000, "Maneuver": best_maneuver(level), "Scoops": "yes"},
    }
    return {label: str(cell) for label, cell in (cells | own[kind]).items()}


def blank(choice: str, scenario: Scenario) -> Draft:
    return Draft({ABOUT: {"Scenario": choice}, "1": new_class("Warship", scenario)}, last_place=1)


def _cells(design: Design) -> Cells:
    cells = {label: AUTO if label in design.auto else design_cell(design, label) for label in fields.SHIPS.by_label}
    return {label: cell_text(cell) for label, cell in cells.items() if cell is not None}


def from_entry(entry: Entry, choice: str) -> Draft:
    """A workbook's designs and orders. `choice` is the desk's name for its scenario."""
    if len(entry.fleet.classes) > MOST_CLASSES:
        raise refuse(f"The designer holds up to {MOST_CLASSES} classes.", "Edit it as a spreadsheet.", file=entry.file)
    about = {label: str(entry.about.values.get(label, "")) for label in ABOUT_LABELS}
    cells = {str(place): _cells(ship.design) for place, ship in enumerate(entry.fleet.classes, 1)}
    places, orders = {each["Class"]: place for place, each in cells.items()}, []
    for row in own_orders(entry).rows:
        words = row.as_words(entry.fleet)
        if row.hulls:  # only the numbers are kept, so that the row follows its class through a change of name
            words[SHIPS] = words[SHIPS].removeprefix(row.hulls.name)
        orders += [(places[row.hulls.name] if row.hulls else ABOUT, words)] if row.cells else []
    return Draft({ABOUT: about | {"Name": entry.name, "Scenario": choice}, **cells}, orders, last_place=len(cells))
