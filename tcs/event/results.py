"""Recording and correcting results, and the damage workbooks that they come from: whose each is, and its score."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from tcs.damage.ending import AUTOMATIC, CONCESSION, FORFEIT, LOSSES, ON_LOSSES, Ending
from tcs.damage.match_result import Result, Side, lower
from tcs.damage.victory import decided
from tcs.event.entries import LONGEST_REASON, as_entrant, registered
from tcs.event.event_model import CORRECTED, ELIMINATION, Entrant, Event, Outcome, Pair, Pairing, Round
from tcs.event.standings import caveats
from tcs.fleet.design import cell_value
from tcs.fleet.findings import DOUBTFUL_SHEET, in_words
from tcs.fleet.fleet import Fleet, choices
from tcs.support.figures import number
from tcs.support.files import Upload
from tcs.support.problems import InputError, Problem, Remedy, gather, raise_any, refuse
from tcs.support.text import alphabetical, one_line
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.fleet_fields import SHIPS
from tcs.workbook.fought_fleet import read_side
from tcs.workbook.stored_workbooks import stored_entry

_MOST_DIFFERENCES = 10

_STAMPED = ("Event", "Round", "Table", "Entrant", "Opponent")


def named_ending(
    event: Event, game: Pairing, automatic: str, conceded: str, forfeited: Sequence[str], *, on_losses: bool
) -> Ending | None:
    """The ending, from the names of the automatic winner, of who conceded, or of who forfeited."""
    if sum(map(bool, (automatic, conceded, forfeited, on_losses))) > 1:
        fix = "Give an automatic victory, a concession, a forfeit or the losses."
        raise refuse("A game ends in only one way.", fix)
    if on_losses:
        return ON_LOSSES

    def side(name: str) -> int:
        if (entrant := event.entrant(name)) not in game.entrants:
            raise refuse(f"{entrant.name} is not at table {game.table}.", f"That game is {game.title}.")
        return game.entrants.index(entrant)

    if forfeited:
        return Ending(FORFEIT, next(iter({0, 1} - set(map(side, forfeited))), None))
    if automatic:
        return Ending(AUTOMATIC, side(automatic))
    return Ending(CONCESSION, 1 - side(conceded)) if conceded else None


@contextmanager
def for_the_reason(event: Event, game: Pairing, reason: str) -> Iterator[None]:
    """Give a correction that is filed within this block its reason, for the log and the result sheets."""
    before, reason = game.outcome, one_line(reason)
    if len(reason) > LONGEST_REASON:
        raise refuse(f"A reason is limited to {LONGEST_REASON} characters, to fit a result sheet.", "Shorten it.")
    if reason and before is None:
        raise refuse(f"Table {game.table} has no result to correct.", "Leave out the reason.")
    yield
    if reason and (game.outcome is None or game.outcome is before):
        raise refuse("The result is not changed, so the reason would be lost.", "Give it with all of the correction.")
    if reason and game.outcome:
        how = ". ".join(filter(None, (game.outcome.how.partition(CORRECTED)[0].rstrip(". "), CORRECTED + reason)))
        game.outcome = event.outcomes[game.outcome.number - 1] = replace(game.outcome, how=how)
        event.note(f"Table {game.table} was corrected for this reason: {reason}")


def not_given() -> InputError:
    return refuse("The result is not given.", "Give two percentages or workbooks, or say how the game ended.")


def record(
    event: Event,
    round_: Round,
    game: Pairing,
    lost: Pair | None = None,
    ended: Ending | None = None,
    workbooks: Sequence[bytes] = (),
    *,
    correct: bool = False,
    how: str = "",
    ruling: Ending | None = None,
) -> str:
    """File a game's result. `lost` is each side's percentage before any penalty, and `ruling` what the referee said."""
    ended = None if ended == ON_LOSSES else ended
    if lost is None and ended is None:
        raise not_given()
    if lost and ended and ended.kind == FORFEIT:
        raise refuse("A forfeit has no percentages.", "Leave them out, or file a concession.")
    a, b = game.entrants
    outcome = Outcome(LOSSES, None, lost, (a.penalty, b.penalty), (a.waiver, b.waiver), how=how, ruling=ruling)
    outcome = replace(outcome, **ended._asdict()) if ended else replace(outcome, winner=lower(outcome.counted or ()))
    where = f"Round {round_.number}, table {game.table}"
    if old := game.outcome:
        same_game = (old.kind, old.lost) == (outcome.kind, lost) and (not ended or old.winner == ended.winner)
        if replace(old, decided_for=None) == outcome or (same_game and not correct):
            return f"{where} already has this result: {game.summary}."
        if not correct:
            raise refuse(
                f"{where} already has a result: {game.summary}.",
                "To replace it, file a correction.",
                remedy=Remedy.FILE_A_CORRECTION,
            )
    if workbooks:
        outcome = replace(outcome, workbooks=(event.workbooks.add(workbooks[0]), event.workbooks.add(workbooks[1])))
    told = _set(event, round_, game, outcome)
    for entrant, was in zip(game.entrants, old.penalties, strict=True) if old else ():
        if was != entrant.penalty:
            told += f" The penalty of {entrant.name} is now {number(entrant.penalty)}, where it was {number(was)}."
    if game in round_.undecided:
        told += " The referee must decide who goes on."
    return told


def _set(event: Event, round_: Round, game: Pairing, outcome: Outcome) -> str:
    was = f" This corrects: {game.summary}." if game.outcome and outcome.decided_for is None else ""
    game.outcome, game.held = replace(outcome, number=len(event.outcomes) + 1), {}
    event.outcomes.append(game.outcome)
    told = event.note(f"Round {round_.number}, table {game.table}: {game.summary}.{was}", game.outcome.number)
    return told + _what_follows(event, round_)


def _what_follows(event: Event, round_: Round) -> str:
    """What a change to one of this round's results means for the later rounds."""
    if round_ is event.rounds[-1]:
        return ""
    return " ".join(
        ["", f"Round {round_.number + 1} stays as it was paired, unless you pair it again.", *caveats(event)]
    )


def clear(event: Event, round_: Round, game: Pairing) -> str:
    """Withdraw a table's result, which stays in the log, and any workbook that is held for it."""
    where = f"Round {round_.number}, table {game.table}"
    if not (game.outcome or game.held):
        return f"{where} has no result to clear."
    what = f"the result: {game.summary}" if game.outcome else "the workbooks that were held"
    game.outcome, game.held = None, {}
    return event.note(f"{where}: cleared {what}.") + _what_follows(event, round_)


def decide(event: Event, round_: Round, entrant: Entrant) -> str:
    game = round_.game_of(entrant)
    if round_.stage != ELIMINATION or not (game and game.outcome and game.outcome.drawn):
        raise refuse(
            f"{entrant.name} has no drawn elimination game in round {round_.number}.", "There is nothing to decide."
        )
    return _set(event, round_, game, replace(game.outcome, decided_for=game.entrants.index(entrant)))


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
        _side(event, entrant, stored_entry(event.workbooks[key], entrant.file), penalty, waiver)
        for entrant, key, penalty, waiver in zip(
            game.entrants, outcome.workbooks, outcome.penalties, outcome.waivers, strict=True
        )
    ]
    with suppress(InputError):
        if (found := decided(sides, outcome.ruling)).ending == outcome.ending:
            return found  # which can say why
    return Result(sides, outcome.ending)


def stamp(event: Event, round_: Round, game: Pairing, entrant: Entrant) -> dict[str, str | int]:
    """What a damage workbook's Fleet sheet says of its game."""
    assert game.table is not None
    title, opponent = f"{event.settings.name} [{event.settings.code}]", game.entrants[entrant is game.entrants[0]]
    return dict(zip(_STAMPED, (title, round_.number, game.table, entrant.name, opponent.name), strict=True))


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
                if _names_player(event, opponent, entry) and not _names_player(event, entrant, entry):
                    message = f"The stamp says {entrant.name}, but the workbook's Player is {entry.fleet.player}."
                    raise wrong("Entrant", message, "Mend whichever is wrong.")
                return entrant
    message = (
        f"Round {round_.number} has no game of {about['Entrant']} against {about['Opponent']} at table "
        f"{about['Table']}."
    )
    raise wrong("Table", message, "If the round was paired again, use the workbook from the new pack.")


def _went_by(entrant: Entrant, name: str) -> bool:
    return name.casefold() in (known.casefold() for known in (entrant.name, *entrant.former_names))


def _names_player(event: Event, entrant: Entrant, entry: Entry) -> bool:
    """Whether a workbook's Player is this entrant, by any name that it has had or that its entry gave."""
    player = entry.fleet.player
    if not player or _went_by(entrant, player):
        return bool(player)
    entered = stored_entry(event.workbooks[entrant.workbook], entrant.file)
    return entered.fleet.player.casefold() == player.casefold()


def _names_fleet(entrant: Entrant, entry: Entry) -> bool:
    return entry.name.casefold() == entrant.fleet.casefold() or _went_by(entrant, entry.name)


def owner_at(event: Event, round_: Round, game: Pairing, entry: Entry) -> Entrant | None:
    """Which of a table's two entrants a workbook is from; None if nothing in it says. Another table's is refused."""
    owner = stamped_for(event, round_, entry)
    by_player = [each for each in game.entrants if _names_player(event, each, entry)]
    if not (owner or by_player):
        owner = event.named(entry.fleet.player)
    if owner and owner not in game.entrants:
        message = f"The workbook is that of {owner.name}, and table {game.table} is {game.title}."
        raise refuse(message, "Give it at its own table.", file=entry.file)
    if owner:
        return owner
    fingerprint = entry.fleet.fingerprint
    by_design = [each for each in game.entrants if registered(event, each).fleet.fingerprint == fingerprint]
    by_fleet = [each for each in game.entrants if _names_fleet(each, entry)]
    return next((found[0] for found in (by_design, by_player, by_fleet) if len(found) == 1), None)


def seats_of(event: Event, round_: Round, game: Pairing, entries: Sequence[Entry]) -> tuple[int, int] | None:
    """The side of each of two workbooks; None if nothing in them tells them apart."""
    first, second = gather(lambda entry: owner_at(event, round_, game, entry), entries)
    if first and first is second:
        message = f"This and {entries[0].file} are both from {first.name}, and table {game.table} is {game.title}."
        raise refuse(message, "Give one workbook for each of those two.", file=entries[1].file)
    if not (first or second):
        return None
    return (0, 1) if first is game.entrants[0] or second is game.entrants[1] else (1, 0)


def cannot_tell(game: Pairing, entry: Entry) -> InputError:
    message = f"Table {game.table} is {game.title}, who have the same designs. Nothing says whose this workbook is."
    return refuse(message, "Type the entrant's name beside Player, on its Fleet sheet.", file=entry.file)
