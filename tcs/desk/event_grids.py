"""An event's game in the damage grid. Each game has one grid, which follows the event."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from tcs.damage.ending import CONCESSION, FORFEIT, Ending
from tcs.damage.match_result import Result
from tcs.desk.desk_folder import Desk
from tcs.desk.match import DamageGrid, Match, MatchTable, load, match_of, save, stored_grid, stored_side
from tcs.desk.records import key_of
from tcs.event import event_file, filing, results
from tcs.event.event_model import Event, Pairing, Round
from tcs.event.event_papers import Papers, pack_path
from tcs.fleet import scenario_file
from tcs.paper.renderer import File
from tcs.support.files import Upload
from tcs.support.problems import InputError, gather, refuse
from tcs.workbook.fought_fleet import refuse_doubtful_sheets


def _key(event_key: str, rules: dict[str, Any], event: Event, round_: Round, game: Pairing) -> str:
    """The key of a game's grid. It differs once the round is paired again after results, or a fleet changes."""
    fleets = [(entrant.number, entrant.first_workbook or entrant.workbook) for entrant in game.entrants]
    rules = rules | {"unsourced": tuple(rules["unsourced"])}
    return key_of(event_key, event.settings.code, round_.number, round_.results_seen, game.table, fleets, rules)


def _game_in(event: Event, key: str, stored: dict[str, Any]) -> tuple[Round, Pairing] | None:
    """The game that a stored grid is for, if this event still has it."""
    if stored["event"] and stored["event"]["round"] <= len(event.published):
        round_ = event.round(stored["event"]["round"])
        for game in round_.tables:
            if _key(stored["event"]["key"], stored["scenario"], event, round_, game) == key:
                has_its_rules = scenario_file.from_json(stored["scenario"], "") == event.settings.scenario
                return (round_, game) if has_its_rules else None
    return None


def _possible_events(desk: Desk, stored: dict[str, Any]) -> list[str]:
    """The keys of the events that a grid may belong to. A key follows its file's path, and so changes in a move."""
    events = desk.events()
    return [stored["event"]["key"]] if stored["event"]["key"] in events else list(events)


def _grids_of(desk: Desk, event_key: str, event: Event) -> Iterator[tuple[str, Round, Pairing]]:
    for key, _, stored in desk.matches.every():
        if stored["event"] and event_key in _possible_events(desk, stored) and (found := _game_in(event, key, stored)):
            yield key, *found


def _gone() -> InputError:
    message = "This game is no longer in the event, so it cannot be filed."
    return refuse(message, "Open its table's grid from the Rounds page.")


def place_of(desk: Desk, key: str) -> tuple[str, Round, Pairing]:
    """The key of a grid's event as it is now, and its round and game there."""
    stored = desk.matches.read(key)
    for event_key in _possible_events(desk, stored):
        with suppress(InputError):
            if found := _game_in(event_file.load(desk.event_path(event_key)), key, stored):
                return event_key, *found
    raise _gone()


def key_of_grid(desk: Desk, event_key: str, event: Event, round_: Round, game: Pairing) -> str:
    """The key that a game's grid has, or would have."""
    key = _key(event_key, scenario_file.to_json(event.settings.scenario), event, round_, game)
    moved = (its_key for its_key, _, its_game in _grids_of(desk, event_key, event) if its_game is game)
    return key if key in desk.matches else next(moved, key)


def _new_grid(desk: Desk, event: Event, round_: Round, game: Pairing, side: int, returned: str) -> DamageGrid:
    """One side's grid, from the workbook that it has returned, or else from its entry."""
    entrant, scenario = game.entrants[side], event.settings.scenario
    file = pack_path(round_, game, entrant, ".xlsx").name if returned else entrant.file
    key = desk.workbooks.store(Upload(file, event.workbooks[returned or entrant.workbook]))
    entry = desk.workbooks.stored_entry(key).under(scenario)
    if returned:
        return DamageGrid.of_workbook(key, entry, scenario)
    about = {"Name": entrant.fleet, **results.stamp(event, round_, game, entrant)}
    return DamageGrid(key, entry, scenario, entrant.name, stamp=dict(about))


def _bring_back_the_taps(desk: Desk, match: Match, side: int) -> None:
    """Put back any record whose place was taken by a workbook, with what has been tapped since."""
    if not (match.table and (displaced := match.table.displaced[side])):
        return
    grid = stored_grid(desk, displaced, match.scenario)
    for tap in match.grids[side].taps:
        before = grid.taps
        try:
            grid.add(tap)
        except InputError:
            grid.taps = before
    match.grids[side], match.version = grid, match.version + 1
    match.table.workbooks[side], match.table.displaced[side] = displaced["begun_from"], None
    save(desk, match)


@contextmanager
def opened(desk: Desk, event_key: str, find: Callable[[], tuple[Event, Round, Pairing]]) -> Iterator[Match]:
    """A game's grid, locked. A side starts again from any workbook that has come from elsewhere.

    `find` reads the event, and refuses if the game has gone. It is asked again under the lock, since whoever held that
    may have filed the grid.
    """
    with desk.lock_of(key := key_of_grid(desk, event_key, *find())):
        event, round_, game = find()
        match = old = load(desk, key) if key in desk.matches else None
        begun_from = (old.table.workbooks if old and old.table else None) or ["", ""]
        filed = (game.outcome and game.outcome.workbooks) or ("", "")
        come = [game.held[side].workbook if side in game.held else filed[side] for side in (0, 1)]
        is_fresh = [old is None or come[side] not in ("", begun_from[side]) for side in (0, 1)]
        if match is None or any(is_fresh):
            grids = [_new_grid(desk, event, round_, game, side, come[side]) for side in (0, 1)]
            match = match_of(key, grids, event.settings.scenario)
            occasion = f"{event.settings.name}, round {round_.number}, table {game.table}: {game.title}"
            match.table = MatchTable(old.table.key if old and old.table else event_key, round_.number, occasion, come)
            if old:
                match.version, match.ending = old.version + 1, match.ending or old.ending
                if old.table:
                    match.table.disputes, match.table.displaced = old.table.disputes, old.table.displaced
                    match.table.followed_ending = old.table.followed_ending
                for side, grid in enumerate(old.grids):
                    if not is_fresh[side]:
                        match.grids[side], match.table.workbooks[side] = grid, begun_from[side]
                    elif grid.taps and not match.table.displaced[side]:
                        match.table.displaced[side] = stored_side(grid) | {"begun_from": begun_from[side]}
            save(desk, match)
        for side in (0, 1):
            if not come[side]:
                _bring_back_the_taps(desk, match, side)
        yield follow(match, event_key, round_, game)


def current(desk: Desk, match: Match) -> Match:
    """A match, with its names, penalties and result as its event, if it has one, has them now."""
    if not match.table:
        return match
    try:
        return follow(match, *place_of(desk, match.key))
    except InputError as error:
        match.table.home = match.table.key
        match.table.filed, match.table.trouble = "", str(error)
        return match


def follow(match: Match, event_key: str, round_: Round, game: Pairing) -> Match:
    """Give a table's match the names, penalties and result that its game has."""
    assert match.table is not None
    match.table.home, match.table.filed, match.table.trouble = event_key, game.summary, ""
    event_name = match.table.occasion.rpartition(f", round {round_.number}, table {game.table}: ")[0]
    match.table.occasion = f"{event_name}, round {round_.number}, table {game.table}: {game.title}"
    for grid, entrant in zip(match.grids, game.entrants, strict=True):
        grid.name = grid.label = entrant.name
        grid.penalty, grid.waiver = entrant.penalty, entrant.waiver
    if game.outcome and game.outcome.number != match.table.result:
        match.table.result, match.table.disputes = game.outcome.number, ["", ""]
        # An automatic victory that only the damage showed must follow the damage as that is corrected.
        is_stated = game.outcome.kind == CONCESSION or game.outcome.is_from_a_game
        ending = game.outcome.ending if is_stated else game.outcome.ruling
        match.ending = None if game.outcome.kind == FORFEIT else ending
        match.table.followed_ending = match.ending.code if match.ending else ""
    elif not game.outcome and match.table.followed_ending:
        if match.ending and match.ending.code == match.table.followed_ending:
            match.ending = None
        match.table.followed_ending = ""
    return match


class Filing(NamedTuple):
    """A grid's game in the event that is being changed, and its two damage workbooks."""

    event: Event
    round: Round
    game: Pairing
    uploads: list[Upload]
    ruling: Ending | None

    def file(self, consent: results.Consent) -> str:
        as_shown = consent._replace(drop_ruling=True)  # the grid shows any ruling, so a blank there withdraws it
        return filing.file_result(
            self.event, self.round, self.game, uploads=self.uploads, ruling=self.ruling, consent=as_shown
        )


@contextmanager
def being_filed(desk: Desk, match: Match) -> Iterator[Filing]:
    """For a block that files the grid as two damage workbooks, like any others."""
    uploads = [Upload(grid.entry.file, match.workbook(side)) for side, grid in enumerate(match.grids)]
    with event_file.changing(desk.event_path(place_of(desk, match.key)[0])) as event:
        if not (found := _game_in(event, match.key, desk.matches.read(match.key))):
            raise _gone()
        yield Filing(event, *found, uploads, match.ending)
    outcome, table = found[1].outcome, match.table
    assert outcome is not None and table is not None
    table.workbooks, table.result, table.disputes = list(outcome.workbooks or ()), outcome.number, ["", ""]
    table.displaced = [None, None]
    save(desk, match)


def file(desk: Desk, match: Match, consent: results.Consent, reason: str = "") -> str:
    """File the grid on the referee's word. Gives what to tell the referee."""
    result = match.finished()
    if not consent.despite_sheets:
        gather(refuse_doubtful_sheets, result.sides)
    if not (match.ending or any(side.damage or side.admits for side in result.sides)):
        raise refuse("The grid has no damage in it.", "If nothing was lost, file 0 and 0 on the Rounds page.")
    assert match.table is not None
    match.table.agreed = None
    with being_filed(desk, match) as to_file, results.for_the_reason(to_file.event, to_file.game, reason):
        return to_file.file(consent)


def is_as_filed(result: Result | InputError, game: Pairing) -> bool:
    if isinstance(result, InputError) or game.outcome is None:
        return False
    return (tuple(side.ledger.percent for side in result.sides), result.ending) == (
        game.outcome.lost,
        game.outcome.ending,
    )


def filed_sheet(desk: Desk, match: Match) -> File | None:
    """The sheet of the table's filed result, or None while it has none. It is refused if the grid says otherwise."""
    event_key, round_, game = place_of(desk, match.key)
    if game.outcome and not is_as_filed(match.finished(), game):
        message = f"This grid is not the result that is filed: {game.summary}."
        raise refuse(message, 'Press "File as a correction" first, or print the filed one from the Rounds tab.')
    event = event_file.load(desk.event_path(event_key))
    round_ = event.round(round_.number)
    return next(Papers(event).results(round_, [round_.at_table(game.table or 0)])) if game.outcome else None


def unfiled(desk: Desk, event_key: str, event: Event) -> list[tuple[str, Round, Pairing]]:
    """The grids that hold something typed which is not the table's filed result, with their games."""
    found = []
    for key, round_, game in _grids_of(desk, event_key, event):
        match = current(desk, load(desk, key))
        is_tapped = game.outcome and any(grid.taps for grid in match.grids)  # until then the players are at it
        is_typed_in = match.version and (match.ending or is_tapped or any(grid.cells for grid in match.grids))
        if is_typed_in and not is_as_filed(match.result(), game):
            found.append((key, round_, game))
    return sorted(found, key=lambda each: (each[1].number, each[2].table))
