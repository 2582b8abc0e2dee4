"""What each of an event's forms was showing. A form carries its key, and is refused if that has changed."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from tcs.desk.records import key_of
from tcs.desk.scenarios import rules_key
from tcs.event.games import games_of
from tcs.event.model import Entrant, Event, Pairing, Round


def _seating(round_: Round | None) -> object:
    if round_ is None:
        return None
    seats = [[(entrant.number, entrant.name) for entrant in game.entrants] for game in round_.games]
    return round_.number, round_.published, round_.results_seen, seats


def _result(game: Pairing) -> object:
    return game.outcome and game.outcome.number


def _entrant(entrant: Entrant | None) -> object:
    return entrant and (
        entrant.number,
        entrant.name,
        entrant.workbook,
        entrant.waiver,
        entrant.penalty,
        entrant.dropped,
    )


def seen_key(event: Event, action: str, fields: Mapping[str, Any]) -> str:
    """The key of the part of the event that an action depends on. `fields` name its round, table or entrant."""
    last = event.rounds[-1] if event.rounds else None
    round_ = next((each for each in event.rounds if str(each.number) == str(fields.get("round"))), None)
    entrant = event.named(fields.get("name", ""))
    tables = round_.tables if round_ else []
    games = [game for game in tables if str(game.table) == str(fields.get("table")) or entrant in game.entrants]
    part: object
    if action == "enter":  # it replaces no entry without asking
        part = event.settings.code
    elif action == "set":
        part = replace(event.settings, revealed=False), rules_key(event.settings.scenario)
    elif action == "reveal":
        part = event.settings.revealed
    elif action in ("waive", "drop", "rename", "remove"):
        part = _entrant(entrant)
    elif action == "answer":
        part = [_entrant(each) for each in event.entrants if str(each.number) == str(fields.get("other"))]
    elif action in ("pair", "swap", "publish", "unpair"):
        part = _seating(last), [_result(game) for game in event.games()]
    elif action == "clock":
        part = [(each.number, each.hours) for each in event.published[-1:]]
    elif action in ("file", "grid", "game", "fight", "mail", "orders"):
        part = _seating(round_)
    elif action == "turn":
        played = games_of(event, round_, Path(event.settings.name)) if round_ else ()
        part = _seating(round_), [(pairing.table, len(game.plays), game.turn) for pairing, game in played if game.plays]
    elif action in ("result", "decide", "clear"):
        penalties = [each.penalty for game in games for each in game.entrants]
        part = _seating(round_), [(_result(game), game.held) for game in games], penalties
    else:
        raise ValueError(f"Nothing says what the action {action} depends on")
    return key_of(part)
