"""Workbooks become the two sides of a battle, and a battle becomes workbooks again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from tcs.battle.captain import Contender
from tcs.battle.engine_record import TurnRecord
from tcs.battle.muster import Muster, refuse_if_too_large
from tcs.battle.story import Teller, ending_of, exact_result, hit_rows
from tcs.damage.ending import Ending
from tcs.fleet import scenario_file
from tcs.fleet.findings import in_words
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.support.figures import listed
from tcs.support.files import Upload, signed
from tcs.support.problems import did_you_mean, gather, raise_any, refuse
from tcs.workbook import samples, writer
from tcs.workbook.damage_columns import entries_of
from tcs.workbook.damage_workbook import damage_workbook
from tcs.workbook.entry import Entry
from tcs.workbook.fleet_fields import admission
from tcs.workbook.fought_fleet import read_side
from tcs.workbook.orders import STOCK, Orders, plan_in_force
from tcs.workbook.orders_sheet import add_orders_sheet, aimed_at, orders_from_bytes
from tcs.workbook.sheets import Value

if TYPE_CHECKING:
    from tcs.support.long_work import Watcher

ORDERS_FILES = ("orders-a.xlsx", "orders-b.xlsx")
# A stock set's name, a file of orders, or None for the workbook's own.
OrdersChoice = str | Upload | None


def own_orders(entry: Entry) -> Orders:
    """The orders on a workbook's Orders sheet, or else auto."""
    orders = entry.orders()
    return orders if orders.rows else STOCK["auto"]


def chosen_orders(choice: OrdersChoice, entry: Entry) -> Orders:
    """The orders that were chosen for a fleet."""
    if choice is None:
        return own_orders(entry)
    if isinstance(choice, Upload):
        return orders_from_bytes(choice.data, choice.file, entry.fleet)
    if choice.casefold() not in STOCK:
        fix = f"{did_you_mean(choice, STOCK)}Use {listed(STOCK, 'or')}, or a file with an Orders sheet."
        raise refuse(f'There are no orders called "{choice}".', fix)
    return STOCK[choice.casefold()]


def _contender(entry: Entry, scenario: Scenario, choice: OrdersChoice, *, despite_sheets: bool) -> Contender:
    """A fleet with any damage, and with its orders' targets still as they were typed."""
    entry = entry.under(scenario)
    refuse_if_too_large(entry.verdict(scenario))
    side = read_side(entry, scenario, may_be_unfought=True, despite_sheets=despite_sheets)
    notes = (f"{entry.name}: {remark}" for remark in in_words(side.doubts, side.reading_notes))
    return Contender(side.verdict, chosen_orders(choice, entry), damage=side.damage, notes=tuple(notes))


def _facing(own: Contender, enemies: Sequence[Fleet], *, knows_the_enemy: bool) -> list[Contender]:
    """A fleet with its targets found in each of its enemies.

    Orders may name a class of some other enemy, which is passed over with a note. A target that none of these has is
    refused if it looks like a slip, or if the orders were written for them.
    """
    aimed = [aimed_at(own.orders, enemy) for enemy in enemies]
    misses = Counter(key for _, strays in aimed for key in {(each.typed, each.problem.cell) for each in strays})
    raise_any(
        replace(stray.problem, file=stray.problem.file or own.verdict.file)
        for _, strays in aimed
        for stray in strays
        if misses[stray.typed, stray.problem.cell] == len(enemies) and (stray.is_a_slip or knows_the_enemy)
    )
    found = []
    for orders, strays in aimed:
        notes = (f"{own.fleet.name}, {each.problem.cell}: {each.problem.message} It was left out." for each in strays)
        found.append(replace(own, orders=orders, notes=(*notes, *own.notes)))
    return found


def pairs_of(
    first: Entry,
    opponents: Sequence[Entry],
    scenario: Scenario,
    choices: Sequence[OrdersChoice] = (None, None),
    notes: Sequence[str] = (),
    *,
    knows_the_enemy: bool = False,
    despite_sheets: bool = False,
) -> list[list[Contender]]:
    """One fleet beside each of its opponents, ready to fight. For `despite_sheets`, see `read_side`."""
    sides = [(first, choices[0]), *((opponent, choices[1]) for opponent in opponents)]
    own, *others = gather(lambda side: _contender(side[0], scenario, side[1], despite_sheets=despite_sheets), sides)
    own = replace(own, notes=(*own.notes, *notes))
    facing = partial(_facing, knows_the_enemy=knows_the_enemy)
    pairs = zip(facing(own, [other.fleet for other in others]), others, strict=True)
    return [[mine, *facing(other, [own.fleet])] for mine, other in pairs]


def contenders_of(
    entries: Sequence[Entry], scenario: Scenario, choices: Sequence[OrdersChoice] = (None, None)
) -> list[Contender]:
    """Two fleets with their orders and any damage."""
    return pairs_of(entries[0], entries[1:], scenario, choices)[0]


def legal_threats(scenario: Scenario) -> tuple[list[Entry], tuple[str, ...]]:
    """The stock threats that a scenario allows, and a note of any that it does not. Raises InputError for none."""
    if not (legal := samples.threats(scenario)):
        raise refuse(f"None of the stock threats is legal under {scenario.title}.", "Give an opponent of your own.")
    names = {each.file.removesuffix(".xlsx") for each in legal}
    of_its_size = samples.SMALL_THREATS if names.isdisjoint(samples.THREATS) else samples.THREATS
    illegal = [name.capitalize() for name in of_its_size if name not in names]
    return legal, (f"Left out, as illegal under {scenario.title}: {listed(illegal)}.",) if illegal else ()


def load_engine(watcher: "Watcher", contenders: Sequence[Contender] = ()) -> None:
    """Load or compile the engine now, rather than with the first fight. Any two contenders will do for that."""
    from tcs.battle.arena import Arena

    pair = contenders or [Contender(samples.read("billion").verdict())] * 2
    Arena(pair, pair[0].verdict.scenario).warm_up(watcher)


def after_battle(
    entry: Entry, muster: Muster, side: int, turns: Sequence[TurnRecord], ending: Ending | None = None
) -> bytes:
    """One side's workbook after a battle: with its hit log, or if it began damaged, with its Damage sheet."""
    entry, ending = entry.under(muster.scenario), ending or ending_of(muster)
    about: dict[str, Value | None] = {"Ending": admission(ending.said_by(side) if ending else None)}
    contender, scenario = muster.combatants[side], muster.scenario
    if not contender.damage:
        return damage_workbook(entry, about=about, scenario=scenario, hits=hit_rows(turns, side, contender.hull_ids))
    cells = {hull: entries_of(entry.fleet.by_name[hull[0]], damage) for hull, damage in muster.damage(side).items()}
    return damage_workbook(entry, cells, about, scenario=scenario)


def orders_followed(contender: Contender) -> bytes:
    """A workbook whose Orders sheet has the captain's plan, and under it the player's own rows."""
    rows = (*plan_in_force(contender.orders), *contender.orders.rows)
    return orders_file(contender.fleet, [row.as_words(contender.fleet) for row in rows if row.cells])


def orders_file(fleet: Fleet, rows: Sequence[Mapping[str, str]]) -> bytes:
    book = writer.NewBook()
    add_orders_sheet(book, [ship.name for ship in fleet.ships], rows)
    return book.to_bytes()


def _scenario_files(scenario: Scenario) -> dict[str, bytes]:
    if scenario_file.preset_name(scenario):
        return {}
    return {scenario_file.file_name(scenario): scenario_file.to_toml(scenario).encode("utf-8")}


def names_of_battle_files(scenario: Scenario) -> dict[str, bytes | None]:
    """The names that a fight's first battle is saved under, each with its content if that is known beforehand."""
    return {**dict.fromkeys(("a.xlsx", "b.xlsx", "story.txt", *ORDERS_FILES)), **_scenario_files(scenario)}


def battle_files(
    entries: Sequence[Entry], muster: Muster, turns: Sequence[TurnRecord], ending: Ending | None = None
) -> dict[str, bytes]:
    """By their names: both workbooks, the story, and the scenario's file if it is no preset."""
    files = {f"{'ab'[side]}.xlsx": after_battle(entries[side], muster, side, turns, ending) for side in (0, 1)}
    result = exact_result(muster, ending)
    lost = " against ".join(f"{label} {text}" for label, text in zip(result.labels, result.shown_percents, strict=True))
    verdict = result.headline if muster.battle.is_over or ending else "The game is not over"
    lines = [" against ".join(result.labels), "", *Teller(muster).story(turns), f"{verdict}. Lost: {lost}.", ""]
    return files | {"story.txt": signed("\n".join(lines))} | _scenario_files(muster.scenario)
