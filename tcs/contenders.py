"""Workbooks become the two sides of a battle, and a battle becomes workbooks again."""

from collections.abc import Sequence

from tcs.battle.orders import STOCK, Orders
from tcs.battle.playing import ending_of, exact_result, hit_rows
from tcs.battle.record import TurnRecord
from tcs.battle.setup import Contender, Muster, refuse_if_too_large
from tcs.battle.telling import Teller
from tcs.figures import listed
from tcs.files import Upload
from tcs.legality.findings import in_words
from tcs.problems import InputError, did_you_mean, gather, refuse
from tcs.rules import scenario_file
from tcs.rules.scenario import Scenario
from tcs.scoring.ending import Ending
from tcs.sides import read_side
from tcs.workbook.damage.columns import entries_of
from tcs.workbook.damage.writer import damage_workbook
from tcs.workbook.entry import Entry
from tcs.workbook.fleet.fields import ADMISSIONS
from tcs.workbook.formats.sheets import Value
from tcs.workbook.orders.reader import aimed_at, orders_from_bytes, read_orders

OWN_ORDERS = "its own"
# A stock set's name, a file of orders, or None for the workbook's own.
OrdersChoice = str | Upload | None


def own_orders(entry: Entry) -> Orders:
    """The orders on a workbook's Orders sheet, or else auto."""
    if entry.orders_sheet is None:
        return STOCK["auto"]
    try:
        orders = read_orders(entry.book, entry.orders_sheet, entry.fleet, OWN_ORDERS, entry.file)
    except InputError as error:
        raise error.in_file(entry.file) from None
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


def contenders_of(
    entries: Sequence[Entry], scenario: Scenario, choices: Sequence[OrdersChoice] = (None, None)
) -> list[Contender]:
    """Two fleets with their orders and any damage. A target that the other fleet lacks is left out, with a note."""

    entries = [entry.under(scenario) for entry in entries]

    def contender(place: int) -> Contender:
        entry = entries[place]
        refuse_if_too_large(entry.verdict(scenario))
        side = read_side(entry, scenario, may_be_unfought=True)
        orders, strays = aimed_at(chosen_orders(choices[place], entry), entries[1 - place].fleet)
        notes = [f"{entry.name}, {stray.cell}: {stray.message} It was left out." for stray in strays]
        notes += (f"{entry.name}: {remark}" for remark in in_words(side.doubts, side.reading_notes))
        return Contender(side.verdict, orders, side.damage, tuple(notes))

    return gather(contender, (0, 1))


def after_battle(
    entry: Entry, muster: Muster, side: int, turns: Sequence[TurnRecord], ending: Ending | None = None
) -> bytes:
    """One side's workbook after a battle: with its hit log, or if it began damaged, with its Damage sheet."""
    entry, ending = entry.under(muster.scenario), ending or ending_of(muster)
    lost_by = ending.kind if ending and ending.winner != side else None
    about: dict[str, Value | None] = {"Ending": next((w for w, kind in ADMISSIONS.items() if kind == lost_by), None)}
    about["Scenario"] = scenario_file.preset_name(muster.scenario) or scenario_file.file_name(muster.scenario)
    contender = muster.contenders[side]
    if not contender.damage:
        return damage_workbook(entry, about=about, hits=hit_rows(turns, side, contender.hull_ids))
    cells = {hull: entries_of(entry.fleet.by_name[hull[0]], damage) for hull, damage in muster.damage(side).items()}
    return damage_workbook(entry, cells, about)


def battle_files(
    entries: Sequence[Entry], muster: Muster, turns: Sequence[TurnRecord], ending: Ending | None = None
) -> dict[str, bytes]:
    """By their names: both workbooks, the story, and the scenario's file if it is no preset."""
    files = {f"{'ab'[side]}.xlsx": after_battle(entries[side], muster, side, turns, ending) for side in (0, 1)}
    result = exact_result(muster, ending)
    lost = " against ".join(f"{label} {text}" for label, text in zip(result.labels, result.shown_percents, strict=True))
    verdict = result.headline if muster.battle.is_over or ending else "The game is not over"
    lines = [" against ".join(result.labels), "", *Teller(muster).story(turns), f"{verdict}. Lost: {lost}.", ""]
    files["story.txt"] = "\n".join(lines).encode("utf-8")
    if not scenario_file.preset_name(muster.scenario):
        files[scenario_file.file_name(muster.scenario)] = scenario_file.to_toml(muster.scenario).encode("utf-8")
    return files
