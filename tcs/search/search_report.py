"""What a search has found: the fleet as a workbook, how it differs from the one that it began as, and the report."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tcs.battle.captain import Contender
from tcs.battle.contenders import own_orders
from tcs.battle.forecast import SIMULATED, Forecast, cautions_of
from tcs.battle.muster import refuse_if_too_large
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.fleet.verdict import JSON_FORMAT
from tcs.search import blueprints
from tcs.support.figures import counted, listed, mcr
from tcs.support.report_model import DOUBT, FAINT, STRONG, Block, Lines, Paragraph, Report, Section, Table
from tcs.support.simulation import Estimate, against_a_mix, chance_in_words, differ, is_clearly_above
from tcs.support.work_store import digest_of
from tcs.workbook import samples
from tcs.workbook.entry import Entry
from tcs.workbook.new_workbook import (
    CHANGE_HEADINGS,
    Difference,
    changes_in_rows,
    differences,
    every_cell,
    fleet_workbook,
)
from tcs.workbook.orders import rows_in_words
from tcs.workbook.orders_sheet import aimed_at

if TYPE_CHECKING:
    from tcs.search.optimiser import Found

_KEPT_FROM_THE_FLEET_SHEET = ("Player", "Mark", "Colour", "Pattern")
_NOBODY = Fleet("", ())


def for_any_enemy(entry: Entry, scenario: Scenario) -> Contender:
    """A fleet undamaged, with its orders. Any that names an enemy class is left out, since the enemy will vary."""
    entry = entry.under(scenario)
    refuse_if_too_large(verdict := entry.verdict(scenario))
    return Contender(verdict, aimed_at(own_orders(entry), _NOBODY)[0])


def request_key(request: object) -> str:
    """It changes with any part of a request, and with any cell of its workbooks."""

    def plain(part: object) -> object:
        return (
            list(map(plain, part)) if isinstance(part, list) else every_cell(part) if isinstance(part, Entry) else part
        )

    return digest_of({name: plain(part) for name, part in vars(request).items()})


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
    return book.to_bytes()


def _overall(forecasts: Sequence[Forecast]) -> Estimate:
    return against_a_mix([each.win_chances[0] for each in forecasts], [1] * len(forecasts))


def _headline(found: "Found") -> str:
    fleet, legal = found.entry.fleet, f"egal under {found.request.scenario.title}, at {mcr(found.entry.fleet.cost, 0)}"
    if found.is_unchanged:
        return f"Nothing better than your own fleet was found, so this is it unchanged. It is l{legal}"
    brief = blueprints.fleet_in_brief(fleet)
    if found.before and not is_clearly_above(_overall(found.forecasts), _overall(found.before)):
        return f"Nothing clearly better than your own fleet was found. The best was {brief}, which is l{legal}"
    return f"Found: {brief}. L{legal}"


def _basis(found: "Found") -> str:
    request = found.request
    basis = f"{counted(found.tried, 'fleet')} tried in {counted(found.battles, 'battle')}, from seed {request.seed}."
    if not (request.against or samples.threats(request.scenario)):
        basis += f" No stock threat is legal under {request.scenario.title}, so it has met none of them."
    basis += f" Locked, and so kept as it was: {listed(found.locked)}." if found.locked else ""
    return basis + (" It was stopped early." if found.was_stopped else "")


def _description(found: "Found") -> list[str]:
    rows = [f"Orders for {row}" for row in rows_in_words(own_orders(found.entry).rows, found.entry.fleet)]
    return [
        *map(blueprints.class_in_words, found.entry.fleet.ships),
        *(rows or ["Every order is left to the captain."]),
    ]


def _results(found: "Found") -> Iterator[Sequence[str]]:
    is_compared = bool(found.before) and not found.is_unchanged
    yield "With fresh dice, against", "Whose orders are", *["Yours won"] * is_compared, "It wins", "Battles"
    for place, each in enumerate((*found.forecasts, *found.others)):
        shown = [*(found.before[place : place + 1] if is_compared else []), each]
        chances = [chance_in_words(its.win_chances[0]) for its in shown]
        battles = listed(dict.fromkeys(f"{its.count:,}" for its in shown))
        figures = (*[""] * (is_compared and len(shown) == 1), *chances, battles)
        yield (each.labels[1], each.contenders[1].orders.name, *figures)


def _comparison(found: "Found") -> str:
    if found.is_unchanged or not found.before:
        return ""
    before, after = _overall(found.before), _overall(found.forecasts)
    doubt = "" if differ(before, after) else " The difference is too small to tell from luck."
    won = chance_in_words(before, was_hurried=any(each.was_hurried for each in found.before))
    wins = chance_in_words(after, was_hurried=any(each.was_hurried for each in found.forecasts))
    return f"In all, your fleet won {won}, and this one wins {wins}.{doubt}"


def _what_beats_it(found: "Found") -> list[str]:
    from tcs.battle.explanations import why

    if not (beaten_by := [each for each in (*found.forecasts, *found.others) if each.favourite == 1]):
        if any(each.was_hurried for each in (*found.forecasts, *found.others)):
            return ["It is not known whether any of those with a ? beats it. Fight it against them to find out."]
        return ["None of these clearly beats it. Something may: search against it to find out."]
    worst = min(beaten_by, key=lambda each: each.win_chances[0].mean)
    names = listed(dict.fromkeys(each.labels[1] for each in beaten_by))
    return [f"It loses to {names}. Against {worst.labels[1]}:", *why(worst)]


def _applied(found: "Found") -> list[Difference]:
    own = found.request.own
    return list(differences(own.under(found.request.scenario), found.entry)) if own else []


def _orders_left_out(found: "Found") -> list[str]:
    if found.is_unchanged or not (found.request.own and names_an_enemy(found.request.own)):
        return []
    return ["The search does not follow your orders that name an enemy's class, so only a locked class keeps them."]


def summary_of(found: "Found") -> dict[str, Any]:
    """All that its report says, in a form that can be stored."""
    from tcs.search.gains import HEADINGS

    gains, forecasts = found.gains, (*found.forecasts, *found.before, *found.others)
    return {
        "headline": _headline(found),
        "basis": _basis(found),
        "description": _description(found),
        "applied": list(changes_in_rows(_applied(found))),
        "comparison": _comparison(found),
        "results": list(_results(found)),
        "what_beats_it": _what_beats_it(found),
        "gains_basis": gains.basis if gains else "",
        "gains": [HEADINGS, *map(gains.cells, gains.ranked)] if gains else [],
        "cautions": [*cautions_of(forecasts), *_orders_left_out(found)],
        "disclaimer": SIMULATED,
    }


def search_json(found: "Found") -> dict[str, Any]:
    """What `tcs optimise --json` prints."""
    applied = [dict(zip(("class", "field", "was", "now"), each, strict=True)) for each in _applied(found)]
    return {
        "format": JSON_FORMAT,
        **found.request.scenario.json_keys,
        "seed": found.request.seed,
        "tried": found.tried,
        "battles": found.battles,
        "fingerprint": found.entry.fleet.fingerprint,
        "description": _description(found),
        "results": [each.result_json() for each in found.forecasts],
        "others": [each.result_json() for each in found.others],
        "locked": list(found.locked),
        "stopped": found.was_stopped,
        "changes": found.gains.as_json() if found.gains else [],
    } | ({"applied": applied, "before": [each.result_json() for each in found.before]} if found.request.own else {})


def search_report(summary: Mapping[str, Any]) -> Report:
    """`summary` is a search's own, or one that the desk has stored. Release 1.0 stored fewer parts."""
    (headings, *results), gains = summary["results"], summary["gains"]
    fights: list[Block] = [Paragraph(summary["comparison"], STRONG)] if summary.get("comparison") else []
    fights += [Table(headings, "<<".ljust(len(headings), ">"), results), Paragraph(" ".join(summary["what_beats_it"]))]
    sections = [Section("", [Lines(summary["description"])]), Section("How it fights", fights)]
    if summary.get("applied"):
        sections.append(Section("What changed", [Table(CHANGE_HEADINGS, "<<<<", summary["applied"])]))
    if gains:
        blocks: list[Block] = [Paragraph(summary["gains_basis"]), Table(gains[0], "><>>>>", gains[1:])]
        sections.append(Section("Single changes to your fleet", blocks))
    cautions = (Paragraph(caution, DOUBT) for caution in summary.get("cautions", ()))
    sections.append(Section("", [*cautions, Paragraph(summary["disclaimer"], FAINT)]))
    return Report(f"{summary['headline']}.", summary["basis"], sections)
