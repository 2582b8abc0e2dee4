"""A fleet that a search has found, as a workbook, and how it differs from the one that it began as."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tcs.battle.captain import Contender
from tcs.battle.contenders import own_orders
from tcs.battle.muster import refuse_if_too_large
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.workbook import writer
from tcs.workbook.entry import Entry
from tcs.workbook.new_workbook import cells_of, fleet_workbook
from tcs.workbook.orders import WHEN
from tcs.workbook.orders import WHICH_SHIPS as WHO
from tcs.workbook.orders_sheet import aimed_at
from tcs.workbook.sheets import Value

_KEPT_FROM_THE_FLEET_SHEET = ("Player", "Mark", "Colour", "Pattern")
_NOBODY = Fleet("", ())


def for_any_enemy(entry: Entry, scenario: Scenario) -> Contender:
    """A fleet undamaged, with its orders. Any that names an enemy class is left out, since the enemy will vary."""
    entry = entry.under(scenario)
    refuse_if_too_large(verdict := entry.verdict(scenario))
    return Contender(verdict, aimed_at(own_orders(entry), _NOBODY)[0])


def names_an_enemy(entry: Entry) -> bool:
    return bool(aimed_at(own_orders(entry), _NOBODY)[1])


def workbook_of(
    found: Contender,
    name: str,
    named_as: str,
    notes: Sequence[str],
    own: Entry | None = None,
    keeps_orders_of: Collection[str | None] = (),
) -> bytes:
    """`named_as` is for its Scenario cell. It keeps the look of a player's `own` fleet, and parks any class it lacks.

    The classes in `keeps_orders_of`, and with None the fleet, have their own rows of orders just as they were.
    """
    scenario, fleet = found.verdict.scenario, found.fleet
    needed = {ship.name for ship in fleet.fighting}
    designs = [ship.design for ship in fleet.classes if ship.name in needed]
    about, rows = {"Name": name, "Scenario": named_as}, [row for row in found.orders.rows if row.cells]
    if own:
        own = own.under(scenario)
        about |= {label: cell for label, cell in own.about.values.items() if label in _KEPT_FROM_THE_FLEET_SHEET}
        designs += (replace(ship.design, count=0) for ship in own.fleet.classes if ship.name not in needed)
        kept = (row for row in own_orders(own).rows if row.cells and (row.hulls and row.hulls.name) in keeps_orders_of)
        rows = [row for row in rows if (row.hulls and row.hulls.name) not in keeps_orders_of]
        counts = Counter({ship.name: ship.count for ship in fleet.ships})
        for row in kept:
            if (left := row.hulls and row.hulls.among(counts[row.hulls.name])) or row.hulls is None:
                rows.append(row._replace(hulls=left))
    designs = [replace(design, auto=frozenset()) for design in designs]
    book = fleet_workbook(designs, about, scenario, notes, [row.as_words(fleet) for row in rows])
    return writer.to_bytes(book, "Ships")


class Difference(NamedTuple):
    """One cell that has changed. None is a blank."""

    class_name: str
    field: str
    was: Value | None
    now: Value | None


def _cells(entry: Entry) -> dict[str, dict[str, Value | None]]:
    """Every cell of a fleet's designs and orders, by class and field."""
    found = {ship.name: cells_of(ship.design) for ship in entry.fleet.classes}
    for row in own_orders(entry).rows:
        words = row.as_words(entry.fleet)
        who, when = words.pop(WHO), f", {words.pop(WHEN)}" if WHEN in words else ""
        found.setdefault(who, {}).update({f"Orders: {label}{when}": cell for label, cell in words.items()})
    return found


def differences(before: Entry, after: Entry) -> Iterator[Difference]:
    was, now = _cells(before), _cells(after)
    for name in was | now:
        old, new = was.get(name, {}), now.get(name, {})
        for field in old | new:
            if old.get(field) != new.get(field):
                yield Difference(name, field, old.get(field), new.get(field))
