"""Where a draft, or a new class in one, starts from."""

from collections.abc import Mapping
from math import ceil

from tcs.captains.orders import SHIPS, Orders
from tcs.desk.drafts import ABOUT, ABOUT_LABELS, MOST_CLASSES, Cells, Draft
from tcs.legality.verdict import Verdict
from tcs.rules.scenario import Scenario
from tcs.search.inventing import best_computer, best_maneuver
from tcs.search.support import lacks
from tcs.services.contenders import own_orders
from tcs.ships import tables
from tcs.ships.design import AUTO, MAY_BE_AUTO, Design
from tcs.ships.fleet import Fleet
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
    "Tanker": "It holds fuel, and has the scoops that a fleet of planetoids lacks",
}
_NEEDLE, _CLOSE_STRUCTURE, _FLATTENED_SPHERE = 1, 4, 6
_RIDERS_ON_A_TENDER, _LEAST_TANKAGE = 8, 200


def _to_serve(kind: str, verdict: Verdict) -> dict[str, object]:
    """What makes a tanker or a tender fit the fleet as it is."""
    if kind == "Tanker":  # with some to spare, since other changes will follow
        return {"Fuel": max(_LEAST_TANKAGE, 100 * ceil(lacks(verdict.audit.totals, verdict.scenario)[1] / 80))}
    riders = [ship for ship in verdict.fleet.ships if not ship.jump and verdict.audit.berths[ship.name] < ship.count]
    if kind != "Tender" or not riders:
        return {}
    is_open = any("Count" in ship.design.auto for ship in riders)
    numbers = (_RIDERS_ON_A_TENDER if is_open else ship.count - verdict.audit.berths[ship.name] for ship in riders)
    carries = ", ".join(f"{number} {ship.name}" for number, ship in zip(numbers, riders, strict=True))
    return {"Carries": carries, "Count": AUTO if is_open else 1}


def new_class(kind: str, scenario: Scenario, verdict: Verdict | None = None) -> Cells:
    """An unarmed class that meets the scenario's demands, with all that can be left to tcs."""
    level, maneuver = scenario.tech_level, max(1, scenario.maneuver)
    cells: dict[str, object] = {"Class": kind, "Tech level": level, "Jump": scenario.jump or "", "Maneuver": maneuver}
    cells |= {"Computer": best_computer(level), **{label: AUTO for label in MAY_BE_AUTO if label != "Drop tanks"}}
    skimmer = _FLATTENED_SPHERE if scenario.refuelling == "ocean" else _CLOSE_STRUCTURE
    shape = {"Tender": tables.DISPERSED, "Tug": skimmer, "Tanker": skimmer}.get(kind, _NEEDLE)
    cells["Configuration"] = CONFIGURATION_CHOICES[shape - 1]
    own: dict[str, dict[str, object]] = {
        "Warship": {"Type": "CA", "Scoops": "yes"},
        "Rider": {"Type": "BR", "Jump": ""},
        "Tender": {"Type": "TT", "Magazine": ""},
        "Tug": {"Type": "TU", "Role": "tug", "Tons": 20_000, "Maneuver": best_maneuver(level), "Scoops": "yes"},
        "Tanker": {"Type": "AO", "Count": 1, "Magazine": "", "Fuel": _LEAST_TANKAGE, "Scoops": "yes"},
    }
    own["Tug"]["Tons"] = min(20_000, scenario.design.max_tons or 20_000)
    cells |= own[kind] | (_to_serve(kind, verdict) if verdict else {})
    return {label: str(cell) for label, cell in cells.items()}


def blank(choice: str, scenario: Scenario) -> Draft:
    return Draft({ABOUT: {"Scenario": choice}, "1": new_class("Warship", scenario)}, last_place=1)


def _cells(design: Design) -> Cells:
    cells = {label: AUTO if label in design.auto else design_cell(design, label) for label in fields.SHIPS.by_label}
    return {label: cell_text(cell) for label, cell in cells.items() if cell is not None}


def from_entry(entry: Entry, choice: str, given: Orders | None = None) -> Draft:
    """A workbook's designs, with these orders or else its own. `choice` is the desk's name for its scenario."""
    if len(entry.fleet.classes) > MOST_CLASSES:
        raise refuse(f"The designer holds up to {MOST_CLASSES} classes.", "Edit it as a spreadsheet.", file=entry.file)
    about = {label: str(entry.about.values.get(label, "")) for label in ABOUT_LABELS}
    cells = {str(place): _cells(ship.design) for place, ship in enumerate(entry.fleet.classes, 1)}
    orders = stored_orders(
        given or own_orders(entry), entry.fleet, {each["Class"]: place for place, each in cells.items()}
    )
    return Draft({ABOUT: about | {"Name": entry.name, "Scenario": choice}, **cells}, orders, last_place=len(cells))


def stored_orders(orders: Orders, fleet: Fleet, places: Mapping[str, str]) -> list[tuple[str, Cells]]:
    """Orders as a draft holds them. A row keeps only its hulls' numbers, so that it follows a change of name."""
    stored = []
    for row in (row for row in orders.rows if row.cells):
        words = row.as_words(fleet)
        words[SHIPS] = words[SHIPS].removeprefix(row.hulls.name if row.hulls else "")
        stored.append((places[row.hulls.name] if row.hulls else ABOUT, words))
    return stored
