"""A fleet's orders as a player gives them, and the stock sets."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tcs.damage import slots
from tcs.damage.positions import STRAFING_EDGE
from tcs.fleet.design import System
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.support.figures import Amount, listed, number_ranges
from tcs.support.origin import Origin
from tcs.support.problems import Problem

CAPTAIN = 0
IN_LINE, IN_RESERVE, IN_SAFETY, STRAFING = range(1, 5)
NEVER, WHEN_DISARMED, WHEN_HALF_ARMED, WHEN_HALF_FUELLED, WHEN_HIT, WHEN_ADRIFT, WHEN_A_HULK = range(1, 8)
SPREAD, CONCENTRATE, HOLD_FIRE = range(1, 4)
NUCLEAR, ORDINARY = 1, 2
ATTACK, DEFEND = 1, 2
ONE_EACH, GANG_UP = 1, 2
YES, NO = 1, 2
WANTS_LONG, WANTS_SHORT = 1, 2

WHICH_SHIPS, WHOLE_FLEET = "Ships", "Fleet"
WHOLE_FLEET_WORDS = (WHOLE_FLEET, "Whole fleet", "All", "Everyone")  # a class's own name comes before any of them
POSITION, IN_LINE_AT_ONCE, TARGET, SWITCH_OFF, RANGE = "Position", "In line at once", "Target", "Switch off", "Range"
WHEN, MOST_WHENS = "When", 40
# A cell of the captain's plan is dropped for a hull whose own orders have the other of its pair.
GOES_WITH = {IN_LINE_AT_ONCE: POSITION, TARGET: "Fire", "Fire": TARGET}
_YES_OR_NO = {"yes": YES, "no": NO}
_WHEN = {
    "never": NEVER,
    "when disarmed": WHEN_DISARMED,
    "when it cannot maneuver": WHEN_ADRIFT,
    "when a hulk": WHEN_A_HULK,
}
_WHEN_HURT = {
    "when half armed": WHEN_HALF_ARMED,
    "when half fuelled": WHEN_HALF_FUELLED,
    "when hit": WHEN_HIT,
}
# For each column that is one of a few words: the attribute of an Order that it sets, and each word's value.
CHOICES: dict[str, tuple[str, dict[str, int]]] = {
    POSITION: (
        "station",
        {
            "line": IN_LINE,
            "reserve": IN_RESERVE,
            "safe area": IN_SAFETY,
            "strafe": STRAFING,
        },
    ),
    "Withdraw": ("withdraw", _WHEN | _WHEN_HURT),
    "Abandon": ("abandon", _WHEN),
    "Fire": ("fire", {"spread": SPREAD, "concentrate": CONCENTRATE, "hold": HOLD_FIRE}),
    "Missiles": ("warhead", {"nuclear": NUCLEAR, "ordinary": ORDINARY}),
    "Beams": ("beams", {"attack": ATTACK, "defend": DEFEND}),
    "Defences": ("defences", {"one each": ONE_EACH, "gang up": GANG_UP}),
    "Emergency agility": ("dodge", _YES_OR_NO),
    "Close in": ("close", _YES_OR_NO),
    "Mend": ("mend", _YES_OR_NO),
}
RANGES = {"long": WANTS_LONG, "short": WANTS_SHORT}
# What can be switched off, to leave energy for the rest.
SWITCHES = {
    slots.NAMES[slot].lower(): slot
    for slot in (slots.COMPUTER, slots.DAMPER, slots.SCREEN, *slots.WEAPONS)
    if slot not in (slots.MISSILE, slots.SAND)
}
# The kinds of target that need no knowledge of the enemy's fleet: its classes in some order, or only some of them.
CLASSES_BY: dict[str, Callable[[Ship], Amount]] = {
    "largest": lambda ship: -ship.tons,
    "smallest": lambda ship: ship.tons,
    "dearest": lambda ship: -ship.price,
    "least armor": lambda ship: ship.armor,
    "least agile": lambda ship: ship.agility,
}
CLASSES_WITH: dict[str, Callable[[Ship], object]] = {
    "spinal mounts": lambda ship: ship.design.spinal_mount,
    "carriers": lambda ship: ship.craft,
}
TARGET_KINDS = (*CLASSES_BY, *CLASSES_WITH)


def classes_of_kind(kind: str, fleet: Fleet) -> list[str]:
    """The classes that one of TARGET_KINDS means, in its order. Of two that tie, the costlier is first."""
    ships = fleet.in_standard_order.ships
    if kind in CLASSES_WITH:
        return [ship.name for ship in ships if CLASSES_WITH[kind](ship)]
    return [ship.name for ship in sorted(ships, key=CLASSES_BY[kind])]


class NamedHulls(NamedTuple):
    """Some hulls of one class."""

    name: str
    runs: tuple[range, ...] = ()  # none for them all

    def __str__(self) -> str:
        return f"{self.name} {number_ranges(number for run in self.runs for number in run)}".rstrip()

    def among(self, count: int) -> "NamedHulls | None":
        """Those of them that a class of so many hulls has, or None if it has none of them."""
        runs = tuple(range(run.start, min(run.stop, count + 1)) for run in self.runs if run.start <= count)
        return NamedHulls(self.name, runs) if runs or (count and not self.runs) else None


def whole_fleet(classes: Iterable[str]) -> str:
    """What to type for the whole of a fleet with these classes."""
    taken = set(map(str.casefold, classes))
    return next((words for words in WHOLE_FLEET_WORDS if words.casefold() not in taken), WHOLE_FLEET)


def ships_in_words(hulls: NamedHulls | None, fleet: Fleet) -> str:
    """What to type for these hulls, or with None for the whole fleet, so that it is not read as some other class."""
    if hulls is None:
        return whole_fleet(fleet.by_name)
    if hulls.runs and str(hulls).casefold() in map(str.casefold, fleet.by_name):
        return f"{hulls.name} #{str(hulls).removeprefix(hulls.name).strip()}"
    return str(hulls)


class When(NamedTuple):
    """The turns on which a row holds, and whether its side must be ahead or behind as such a turn begins."""

    first: int = 1
    last: int | None = None
    standing: str = ""

    @property
    def last_change(self) -> int:
        """The turn from which it holds always or never, whatever the standing."""
        return self.first if self.last is None else self.last + 1

    def __str__(self) -> str:
        turns = f"turn {self.first}" if self.first == self.last else f"turns {self.first}-{self.last}"
        if self.last is None:
            turns = "" if self.first == 1 and self.standing else f"from turn {self.first}"
        return " if ".join(filter(None, (turns, self.standing)))


class OrderRow(NamedTuple):
    """One row of orders.

    `cells` holds its words by column, but a When, a number for IN_LINE and lists for TARGET and SWITCH_OFF. Until
    it is aimed at an enemy, whose classes may have commas in their names, TARGET's list is the whole cell.
    """

    hulls: NamedHulls | None  # None for the whole fleet
    cells: Mapping[str, Any]
    origin: Origin | None = None

    def as_words(self, fleet: Fleet) -> dict[str, str]:
        """The row's cells as they would be typed, for this fleet."""
        words = {
            label: "; ".join(map(str, cell)) if isinstance(cell, list) else str(cell)
            for label, cell in self.cells.items()
        }
        return {WHICH_SHIPS: ships_in_words(self.hulls, fleet), **words}

    def holds(self, turn: int, standing: str) -> bool:
        """Whether the row applies to a turn that its side begins "ahead", "behind" or, with "", level."""
        when = self.cells.get(WHEN, When(0))
        return bool(when.first <= turn <= (when.last or turn) and when.standing in ("", standing))

    def problem(self, label: str, message: str, fix: str) -> Problem:
        return Problem(message, fix, self.origin.cell(label) if self.origin else None)


@dataclass(frozen=True)
class Orders:
    """A fleet's orders. Whatever they leave blank is the captain's."""

    name: str = "auto"
    rows: Sequence[OrderRow] = ()
    file: str | None = None  # that they were read from
    plan: Sequence[OrderRow] | None = None  # the captain's own, for what the rows leave blank, once it has been made
    # Where plans beat each other in circles, those that are drawn by lot, with their shares. `plan` is the first.
    mix: Sequence[tuple[float, Sequence[OrderRow]]] = ()

    @property
    def by_plan(self) -> list[tuple[float, "Orders"]]:
        """These orders with each of the captain's plans, and the share of battles in which it follows that one."""
        return [(share, replace(self, plan=plan, mix=())) for share, plan in self.mix] or [(1.0, self)]


def leaves_a_blank(orders: Orders) -> bool:
    """Whether the captain has anything to plan. It has not if the fleet's own rows say everything."""
    given = {label for row in orders.rows if row.hulls is None and WHEN not in row.cells for label in row.cells}
    return not given.issuperset([*CHOICES, RANGE])


def plan_in_force(orders: Orders) -> list[OrderRow]:
    """The captain's plan, without the cells that the player's own rows always overrule."""
    rows = []
    for row in orders.plan or ():
        given = {
            label
            for own in orders.rows
            if own.hulls in (None, row.hulls) and WHEN not in own.cells
            for label in own.cells
        }
        if cells := {label: cell for label, cell in row.cells.items() if not given & {label, GOES_WITH.get(label)}}:
            rows.append(row._replace(cells=cells))
    return rows


def rows_in_words(rows: Iterable[OrderRow], fleet: Fleet) -> list[str]:
    """A sentence for each row, as in "Fleet: position line, range long."."""
    typed = (row.as_words(fleet) for row in rows if row.cells)
    return [
        f"{row.pop(WHICH_SHIPS)}: {', '.join(f'{label.lower()} {cell}' for label, cell in row.items())}."
        for row in typed
    ]


_PLAIN = {
    POSITION: "line",
    "Withdraw": "when disarmed",
    "Abandon": "never",
    "Fire": "spread",
    "Missiles": "nuclear",
    "Beams": "attack",
    "Defences": "one each",
    "Emergency agility": "no",
    "Close in": "no",
    "Mend": "no",
    RANGE: "long",
}
_STOCK: dict[str, tuple[str, Mapping[str, Any]]] = {
    "auto": ("The captain decides everything", {}),
    "plain": ("Everyone in the line, spreading nuclear fire, at long range", _PLAIN),
    "plain-short": ("The same at short range", _PLAIN | {RANGE: "short"}),
    "screen": (
        "One hull in the line at a time, the safest, while the rest wait and mend",
        _PLAIN | {IN_LINE_AT_ONCE: 1, "Mend": "yes"},
    ),
    "focus": (
        "Everyone in the line, finishing the least armored hulls one by one",
        _PLAIN | {"Fire": "concentrate", TARGET: ["least armor"]},
    ),
    "wary": (
        "Beams defend, and a hull withdraws to mend when half armed",
        _PLAIN | {"Beams": "defend", "Defences": "gang up", "Withdraw": "when half armed", "Mend": "yes"},
    ),
}
STOCK = {name: Orders(name, [OrderRow(None, cells)]) for name, (_, cells) in _STOCK.items()}
STOCK_MEANINGS = {name: meaning for name, (meaning, _) in _STOCK.items()}


def illegal_orders(orders: Orders, fleet: Fleet, scenario: Scenario) -> Iterator[Problem]:
    """Each order that the scenario, or the class that it is for, cannot carry out."""
    timed = list({row.cells[WHEN]: row for row in orders.rows if WHEN in row.cells}.values())
    for row in timed[MOST_WHENS : MOST_WHENS + 1]:
        yield row.problem(WHEN, f"Orders are limited to {MOST_WHENS} different cells under When.", "Use fewer.")
    for row in orders.rows:
        cells, ships = row.cells, [fleet.by_name[row.hulls.name]] if row.hulls else fleet.ships
        needs_rule_15 = {
            POSITION: cells.get(POSITION) in ("safe area", "strafe"),
            "Abandon": cells.get("Abandon", "never") != "never",
            "Close in": cells.get("Close in") == "yes",
        }
        for label in (label for label, does in needs_rule_15.items() if does and not scenario.combat.strafing):
            message = f'{label} "{cells[label]}" needs 1982 rule 15, which scenario {scenario.name} lacks.'
            yield row.problem(label, message, "Clear the cell.")
        if cells.get(POSITION) == "strafe" and all(ship.agility < STRAFING_EDGE for ship in ships):
            message = (
                "Strafing needs an agility 2 above the enemy fleet's, and these hulls have less than 2 (1982 rule 15C)."
            )
            yield row.problem(POSITION, message, "Choose another position.")
        if IN_LINE_AT_ONCE in cells and cells.get(POSITION, "line") != "line":
            yield row.problem(
                IN_LINE_AT_ONCE,
                f'Hulls with Position "{cells[POSITION]}" are not in the line.',
                "Clear one of the two.",
            )
        if RANGE in cells and row.hulls:
            yield row.problem(
                RANGE, "The range is the same for every hull.", f'Give it in a row for "{ships_in_words(None, fleet)}".'
            )
        if lacking := [name for name in cells.get(SWITCH_OFF, ()) if not any(has_system(ship, name) for ship in ships)]:
            yield row.problem(SWITCH_OFF, f"These hulls have no {listed(lacking, 'or')}.", "Take that out of the cell.")


def has_system(ship: Ship, system: str) -> bool:
    """Whether a class has one of the things that can be switched off."""
    name = slots.NAMES[SWITCHES[system]]
    if SWITCHES[system] in slots.WEAPONS:
        return any(("Spinal mount" if group.housing == "spinal" else group.weapon) == name for group in ship.batteries)
    return System(name) in ship.main
