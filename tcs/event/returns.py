"""Damage workbooks that come back from the tables: their designs and their scores."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from tcs.event.entries import as_entrant, registered
from tcs.event.model import Entrant, Event, Pairing, Round
from tcs.event.results import record
from tcs.legality.findings import DOUBTFUL_SHEET, in_words
from tcs.scoring.ending import CONCESSION, FORFEIT, Ending
from tcs.scoring.result import Result, Side
from tcs.scoring.victory import decided
from tcs.services.sides import read_side
from tcs.ships.design import cell_value
from tcs.ships.fingerprint import choices
from tcs.ships.fleet import Fleet
from tcs.support.files import Upload
from tcs.support.problems import InputError, Problem, Remedy, raise_any
from tcs.support.text import alphabetical
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.fleet.fields import SHIPS

_MOST_DIFFERENCES = 10


def returned_entry(event: Event, upload: Upload) -> Entry:
    """A workbook that has come back. If it is the player's own, with `auto` cells, those are sized for the event."""
    return entry_from_bytes(upload.data, upload.file).under(event.settings.scenario)


def differences(accepted: Fleet, returned: Fleet) -> Iterator[Problem]:
    fix = "Put back the registered design, or enter the damage in a fresh workbook from the table's pack."
    old, new = ({ship.name.casefold(): ship.design for ship in f.fighting} for f in (accepted, returned))
    for name in sorted(old.keys() | new.keys(), key=alphabetical):
        if name not in new:
            yield Problem(f"The registered class {old[name].name} is missing.", fix)
        elif name not in old:
            yield Problem("This class was not registered.", fix, new[name].cell("Class"), new[name].name)
        else:
            for label in (field.label for field in SHIPS):
                was, is_now = old[name].value(label), new[name].value(label)
                if was != is_now and choices(old[name].edited({label: is_now})) != choices(old[name]):
                    before, after = ("blank" if (cell := cell_value(v)) is None else cell for v in (was, is_now))
                    yield Problem(
                        f"{label} is {after}, and was registered as {before}.",
                        fix,
                        new[name].cell(label),
                        new[name].name,
                    )


def side_of(event: Event, entrant: Entrant, entry: Entry) -> Side:
    """Refused unless the workbook's designs are the registered ones."""
    accepted = registered(event, entrant)
    if accepted.fleet.fingerprint != entry.fleet.fingerprint:
        found = list(differences(accepted.fleet, entry.fleet))
        heading = Problem(f"The designs are not those that {entrant.name} registered.", "")
        raise InputError(heading, *found[:_MOST_DIFFERENCES]).in_file(entry.file)
    return _side(event, entrant, entry, entrant.penalty, entrant.waiver)


def _side(event: Event, entrant: Entrant, entry: Entry, penalty: Fraction, waiver: str) -> Side:
    """A returned workbook, scored. A doubt about how the entry was read holds for every copy made from it."""
    side = read_side(as_entrant(entry, entrant), event.settings.scenario, despite_sheets=True)
    inherited = [warning for warning in registered(event, entrant).warnings if warning not in side.doubts]
    return replace(side, warnings=(*inherited, *side.warnings), penalty=penalty, waiver=waiver, label=entrant.name)


class Returned(NamedTuple):
    upload: Upload
    side: Side


class Consent(NamedTuple):
    """What the referee allows a filing to do."""

    correct: bool = False  # replace a result
    despite_sheets: bool = False  # file a workbook that holds damage which would not be counted
    drop_ruling: bool = False  # withdraw the ending that the referee gave, and go by the damage


NO_CONSENT = Consent()


def result_of(game: Pairing, sides: Sequence[Side], ruling: Ending | None) -> Result:
    """A table's result. Raises InputError, in the words of an event, where the referee has yet to say how it ended."""
    try:
        return decided(sides, ruling)
    except InputError as error:
        (problem,) = error.problems
        remedy = problem.remedy and Remedy.SAY_HOW_THE_TABLE_ENDED
        message = f"Table {game.table} was not filed. {problem.message}"
        raise InputError(replace(problem, message=message, remedy=remedy)) from None


def _standing_ruling(game: Pairing, sides: Sequence[Side]) -> Ending | None:
    """The ending that stands when a table's workbooks are corrected: one that did not come from the workbooks."""
    old = game.outcome
    if old is None or old.kind == FORFEIT or any(side.admits for side in sides):
        return None
    if old.kind == CONCESSION and (old.is_from_a_game or not old.workbooks):
        return old.ending
    return old.ruling


def record_sides(
    event: Event, round_: Round, game: Pairing, both: Sequence[Returned], ruling: Ending | None, consent: Consent
) -> str:
    """File two scored workbooks. Whatever was not counted in them goes in the log, and in what is returned."""
    a, b = both
    if ruling is None and not consent.drop_ruling:
        ruling = _standing_ruling(game, [a.side, b.side])
    is_refiled = game.outcome and game.outcome.workbooks == tuple(event.workbooks.key(r.upload.data) for r in both)
    if not consent.despite_sheets and not is_refiled:
        raise_any(
            Problem(
                f"Table {game.table} was not filed. {warning.message}",
                f"{warning.fix} Or file the table as it is.",
                warning.cell,
                file=each.upload.file,
                remedy=Remedy.FILE_DESPITE_SHEETS,
            )
            for each in both
            for warning in each.side.warnings
            if warning.code == DOUBTFUL_SHEET
        )
    result, before = result_of(game, [a.side, b.side], ruling), game.outcome
    lost, workbooks = (a.side.ledger.percent, b.side.ledger.percent), (a.upload.data, b.upload.data)
    told = record(event, round_, game, lost, result.ending, workbooks, correct=consent.correct, ruling=ruling)
    if result.why:
        told += f" {result.why}"
    if any(reading.changes_winner for reading in result.readings):
        told += f" {result.readings_summary}"
    remarks = [
        f"Round {round_.number}, table {game.table}, {side.label}: {remark}"
        for side in result.sides
        for remark in in_words(side.doubts, side.reading_notes)
    ]
    if game.outcome is not before:
        for remark in remarks:
            event.note(remark)
    return "\n".join([told, *remarks])


def rescored(event: Event, game: Pairing) -> Result | None:
    """The working behind a result that came from workbooks."""
    outcome = game.outcome
    if not (outcome and outcome.workbooks):
        return None
    sides = [
        _side(event, entrant, entry_from_bytes(event.workbooks[key], entrant.file, was_accepted=True), penalty, waiver)
        for entrant, key, penalty, waiver in zip(
            game.entrants, outcome.workbooks, outcome.penalties, outcome.waivers, strict=True
        )
    ]
    with suppress(InputError):
        if (found := decided(sides, outcome.ruling)).ending == outcome.ending:
            return found  # which can say why
    return Result(sides, outcome.ending)
