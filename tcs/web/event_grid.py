"""An event's game in the damage grid. Each game has one grid, which follows the event."""

from typing import Any

from tcs.event import returns, store
from tcs.event.model import Event, Game, Round
from tcs.event.papers import Papers
from tcs.event.results import Ruling
from tcs.files import Upload
from tcs.legality import scenario_file
from tcs.problems import InputError, refuse
from tcs.web.desk import desk, key_of
from tcs.web.match import ENDINGS, Match, start_match


def _key(event_key: str, event: Event, round_: Round, game: Game) -> str:
    """It differs for a round that is paired again after results, under other rules or with other fleets."""
    fleets = [(entrant.number, entrant.workbook) for entrant in game.entrants]
    rules = scenario_file.to_json(event.settings.scenario)
    return key_of(event_key, event.settings.code, round_.number, round_.results_seen, game.table, fleets, rules)


def _game(match: Match, event: Event) -> tuple[Round, Game]:
    for round_ in event.published:
        for game in round_.tables:
            if _key(match.record["event"]["key"], event, round_, game) == match.key:
                return round_, game
    raise refuse(
        "This game is no longer in the event, so it cannot be filed.", "Open its table's grid from the Rounds page."
    )


def opened(event_key: str, event: Event, round_: Round, game: Game) -> str:
    """The game's grid. It starts again from the workbooks of a result that came from elsewhere."""
    key, filed = _key(event_key, event, round_, game), list(game.outcome.workbooks or ()) if game.outcome else []
    if not desk().has("matches", key) or filed not in ([], Match(key).record["event"]["workbooks"]):
        blanks = [Papers(event).damage_workbook(round_, game, entrant) for entrant in game.entrants]
        books = [event.workbooks[each] for each in filed] or [blank.data for blank in blanks]
        keys = [desk().keep(Upload(b.path.name, data), listed=False) for b, data in zip(blanks, books, strict=True)]
        occasion = f"{event.settings.name}, round {round_.number}, table {game.table}: {game.title}"
        about = {"key": event_key, "round": round_.number, "occasion": occasion, "workbooks": filed, "result": None}
        start_match(key, keys, event.settings.scenario, event=about)
    return key


def following(key: str) -> Match:
    """A match, with its names, penalties and result as its event has them now."""
    match = Match(key)
    about: dict[str, Any] = match.record["event"]
    if not about:
        return match
    try:
        _, game = _game(match, store.load(desk().event_path(about["key"])))
    except InputError as error:
        about.update(filed="", trouble=str(error))
        return match
    about.update(filed=game.summary, trouble="")
    for side, entrant in zip(match.record["sides"], game.entrants, strict=True):
        side.update(name=entrant.name, penalty=str(entrant.penalty), waiver=entrant.waiver, label=entrant.name)
    if game.outcome and game.outcome.number != about["result"]:
        about["result"], match.record["ending"] = (
            game.outcome.number,
            game.outcome.ending * (game.outcome.ending in ENDINGS),
        )
    return match


def file(match: Match, *, correct: bool) -> str:
    """The grid becomes two damage workbooks, which are filed like any others."""
    result, about = match.finished(), match.record["event"]
    if not (result.decision or any(side.damage for side in result.sides)):
        raise refuse("The grid has no damage in it.", "If nothing was lost, file 0 and 0 on the Rounds page.")
    uploads = [Upload(grid.entry.file, grid.workbook()) for grid in match.grids]
    with store.changing(desk().event_path(about["key"])) as event:
        round_, game = _game(match, event)
        ended = Ruling(*result.decision) if result.decision else None
        # A grid has a second damage sheet only if it began from workbooks that the referee has already let in.
        told = returns.record_workbooks(event, round_, game, uploads, ended, returns.Consent(correct, True))
    assert game.outcome is not None
    about.update(workbooks=list(game.outcome.workbooks or ()), result=game.outcome.number)
    match.save()
    return told
