"""Damage workbooks that come back from the tables: their stamps, their designs and their scores."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from tcs.event.entries import as_entrant, registered
from tcs.event.model import Entrant, Event, Pairing, Round
from tcs.event.results import record
from tcs.legality.findings import DOUBTFUL_SHEET, in_words
from tcs.scoring.ending import FORFEIT, Ending
from tcs.scoring.result import Result, Side
from tcs.scoring.victory import decided
from tcs.services.sides import read_side
from tcs.ships.design import cell_value
from tcs.ships.fingerprint import choices
from tcs.ships.fleet import Fleet
from tcs.support.files import Upload
from tcs.support.problems import InputError, Problem, Remedy, gather, raise_any, refuse
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.fleet.fields import SHIPS

_MOST_DIFFERENCES = 10
_STAMPED = ("Event", "Round", "Table", "Entrant", "Opponent")


def stamp(event: Event, round_: Round, game: Pairing, entrant: Entrant) -> dict[str, str | int]:
    """What a damage workbook's Fleet sheet says of its game."""
    assert game.table is not None
    title, opponent = f"{event.settings.name} [{event.settings.code}]", game.entrants[entrant is game.entrants[0]]
    return dict(zip(_STAMPED, (title, round_.number, game.table, entrant.name, opponent.name), strict=True))


def returned_entry(event: Event, upload: Upload) -> Entry:
    """A workbook that has come back. If it is the player's own, with `auto` cells, those are sized for the event."""
    return entry_from_bytes(upload.data, upload.file).under(event.settings.scenario)


def stamped_for(event: Event, round_: Round, entry: Entry) -> Entrant | None:
    """Whose workbook this is. Raises InputError if it is for another game."""
    about = entry.about.values

    def wrong(label: str, message: str, fix: str, remedy: Remedy | None = None) -> InputError:
        return refuse(message, fix, cell=entry.about.cell(label), file=entry.file, remedy=remedy)

    if len(blank := [label for label in _STAMPED if label not in about]) == len(_STAMPED):
        return None
    if blank:
        raise wrong(
            blank[0], f"The workbook's stamp has lost its {blank[0]}.", "Type it back, or clear the whole stamp."
        )
    if event.settings.code not in about["Event"]:
        raise wrong("Event", f'The workbook is from another event, "{about["Event"]}".', "Use the table's own.")
    if about["Round"] != round_.number:
        message = f"The workbook is from round {about['Round']}, and this is round {round_.number}."
        raise wrong("Round", message, "If it is a late result or a correction, name its round.", Remedy.NAME_THE_ROUND)
    for game in round_.tables:
        for entrant, opponent in permutations(game.entrants):
            if (
                game.table == about["Table"]
                and _went_by(entrant, about["Entrant"])
                and _went_by(opponent, about["Opponent"])
            ):
                return entrant
    message = (
        f"Round {round_.number} has no game of {about['Entrant']} against {about['Opponent']} at table "
        f"{about['Table']}."
    )
    raise wrong("Table", message, "If the round was paired again, use the workbook from the new pack.")


def _went_by(entrant: Entrant, name: str) -> bool:
    return name.casefold() in (known.casefold() for known in (entrant.name, *entrant.former_names))


def differences(accepted: Fleet, returned: Fleet) -> Iterator[Problem]:
    fix = "Put back the registered design, or enter the damage in a fresh workbook from the table's pack."
    old, new = ({ship.name.casefold(): ship.design for ship in f.fighting} for f in (accepted, returned))
    for name in sorted(old.keys() | new.keys()):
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


def standing_ruling(game: Pairing, sides: Sequence[Side]) -> Ending | None:
    """The referee's ruling on a table, which stands when its workbooks are corrected unless one admits to an ending."""
    ruling = game.outcome.ruling if game.outcome else None
    return ruling if ruling and ruling.kind != FORFEIT and not any(side.admits for side in sides) else None


def record_sides(
    event: Event, round_: Round, game: Pairing, both: Sequence[Returned], ruling: Ending | None, consent: Consent
) -> str:
    """File two scored workbooks. Whatever was not counted in them goes in the log, and in what is returned."""
    a, b = both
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


def scored_pair(event: Event, round_: Round, game: Pairing, uploads: Sequence[Upload]) -> list[Returned]:
    """Two workbooks for one table, given in either order, in the order of its seats. They need no stamp."""
    entries = gather(lambda upload: returned_entry(event, upload), uploads)
    owners = gather(lambda entry: stamped_for(event, round_, entry), entries)
    for entry, owner in zip(entries, owners, strict=True):
        if owner and (owner not in game.entrants or owners.count(owner) > 1):
            message = f"The workbook is that of {owner.name}, and table {game.table} is {game.title}."
            raise refuse(message, "Give one workbook for each of those two.", file=entry.file)

    fingerprints = {entrant: registered(event, entrant).fleet.fingerprint for entrant in game.entrants}

    def fit(order: tuple[int, int]) -> tuple[int, int]:
        seated = list(zip(game.entrants, order, strict=True))
        return sum(owners[n] is e for e, n in seated), sum(
            entries[n].fleet.fingerprint == fingerprints[e] for e, n in seated
        )

    seats = zip(game.entrants, max((0, 1), (1, 0), key=fit), strict=True)
    return gather(lambda seat: Returned(uploads[seat[1]], side_of(event, seat[0], entries[seat[1]])), seats)


def record_workbooks(
    event: Event,
    round_: Round,
    game: Pairing,
    uploads: Sequence[Upload],
    ruling: Ending | None = None,
    consent: Consent = NO_CONSENT,
) -> str:
    """File two workbooks for one table."""
    return record_sides(event, round_, game, scored_pair(event, round_, game, uploads), ruling, consent)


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
