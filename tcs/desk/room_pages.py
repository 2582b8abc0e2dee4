"""A player's pages. Each is under that player's link, and reaches only their own side of their present table."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, current_app, g, jsonify, redirect, render_template, request, url_for

from tcs.desk import desk_games, event_grids, fleet_record, forms, order_forms, room_games
from tcs.desk.match import Match
from tcs.desk.records import key_of
from tcs.desk.room import Room, Seat, Snapshot
from tcs.desk.room_results import TableResult
from tcs.desk.taps import ENDINGS_SAID
from tcs.event import entries, event_file
from tcs.event.event_games import TableGame
from tcs.event.event_model import Entrant, Event, Pairing, Round
from tcs.game import game_post, game_reports, referee
from tcs.game.board import Board, entry_of
from tcs.game.game_model import Game
from tcs.game.order_advice import Advice
from tcs.game.sight import Sight, places
from tcs.support.problems import InputError, Problem

pages = Blueprint("phone", __name__, url_prefix="/p/<link>")


class Refusal(Exception):
    """What a player may be told. The room keeps any other error to itself."""

    def __init__(self, *problems: Problem, status: int = 400) -> None:
        super().__init__(*problems)
        self.problems, self.status = problems, status


def _moved_on(message: str = "That is no longer your table.") -> Refusal:
    return Refusal(Problem(message, "Look again, as it is now."), status=409)


@contextmanager
def _told_to_the_player() -> Iterator[None]:
    """For a block whose errors can only be about what this player has given."""
    try:
        yield
    except InputError as error:
        raise Refusal(*(replace(each, remedy=None) for each in error.problems)) from None


@pages.url_defaults
def _under_the_same_link(_: str, values: dict[str, Any]) -> None:
    values["link"] = g.link


def _room() -> Room:
    found: Room = current_app.extensions["room"]
    return found


def _entrant() -> Entrant:
    found: Entrant = g.entrant
    return found


def _seat() -> Seat | None:
    snapshot: Snapshot = g.snapshot
    return snapshot.seat_of(_entrant().number)


def _table_key(seat: Seat | None) -> str:
    """What a page calls the player's seat. Whatever it sends must name it, so that nothing lands at a later table."""
    if seat is None or seat.pairing.refereed:
        return seat.pairing.refereed if seat else ""
    room = _room()
    return f"{event_grids.key_of_grid(room.desk, room.key, seat.event, seat.round, seat.pairing)}-{seat.side}"


def _page(name: str, frame: object = None, **context: Any) -> str:
    """A page, or with ?part only what changes by itself. The page reloads when its `frame` changes."""
    snapshot, entrant, seat = g.snapshot, _entrant(), _seat()
    about = {
        "event": snapshot.event,
        "entrant": entrant,
        "seat": seat,
        "table_key": _table_key(seat),
        "now": time.time(),
    }
    about["frame"] = key_of(about["table_key"], bool(snapshot.round), frame)
    about["owner"] = key_of(snapshot.event.settings.code, entrant.number)
    return render_template(f"desk/room/{name}.html", is_part="part" in request.args, **about, **context)


def _to(page: str) -> Any:
    if request.method == "POST" and request.accept_mimetypes.best == "application/json":
        return jsonify(page=url_for(page))
    return redirect(url_for(page), 303)


@pages.get("")
def home() -> str:
    snapshot, entrant = g.snapshot, _entrant()
    is_shown = not (snapshot.round and entrant.plays) and "part" not in request.args
    verdict = (
        entries.registered(snapshot.event, entrant).verdict(snapshot.event.settings.scenario) if is_shown else None
    )
    frame = entrant.workbook, entrant.state, entrant.waiver
    return _page("home", frame, verdict=verdict, round=snapshot.round, **snapshot.standings)


@pages.post("/entry")
def hand_in() -> Any:
    with _told_to_the_player():
        upload = forms.required_uploads("file")[0]
    with event_file.changing(_room().path) as event:
        entrant = next((each for each in event.entrants if each.number == _entrant().number), None)
        if event.published or entrant is None:
            raise _moved_on("Play has begun, so only the organiser can take a workbook now.")
        was = entrant.workbook
        with _told_to_the_player():
            for told in entries.enter(event, [upload], entrant.name):
                if isinstance(told, InputError | entries.LookAlike):
                    raise told if isinstance(told, InputError) else told.refusal
        if entrant.workbook != was:
            event.note(f"{entrant.name} handed that in by phone. Any kit that was printed is out of date.")
    return _to(".home")


@contextmanager
def _at_the_table(named: str | None) -> Iterator[tuple[Seat, Match]]:
    """The player's seat, and its table's match, which is locked. `named` is the seat that the request was meant for."""
    room = _room()

    def find() -> tuple[Event, Round, Pairing]:
        g.snapshot = room.snapshot()
        seat = _seat()
        if seat is None or seat.pairing.refereed or named != _table_key(seat):
            raise _moved_on()
        return seat.event, seat.round, seat.pairing

    with event_grids.opened(room.desk, room.key, find) as match:
        seat = _seat()
        assert seat is not None
        yield seat, match


def _keeps_a_record() -> bool:
    return (seat := _seat()) is not None and not seat.pairing.refereed


@pages.get("/record")
def record() -> Any:
    if not _keeps_a_record():
        return _to(".home")
    with _at_the_table(_table_key(_seat())) as (seat, match):
        return _page("record", **fleet_record.page_context(match, seat.side))


@pages.route("/taps/<table>", methods=["GET", "POST"])
def taps(table: str) -> Any:
    with _at_the_table(table) as (seat, match):
        return fleet_record.answer(_room().desk, match, seat.side)


@pages.get("/result")
def result() -> Any:
    if not _keeps_a_record():
        return _to(".home")
    with _at_the_table(_table_key(_seat())) as (seat, match):
        said = [grid.battle.sheets.admits or "" for grid in match.grids]
        return _page("result", table=TableResult(match, seat.pairing), endings=ENDINGS_SAID, said=said)


@pages.post("/result/<any(confirm, dispute, withdraw):word>")
def give_word(word: str) -> Any:
    with _at_the_table(request.form.get("table")) as (seat, match):
        table, desk = TableResult(match, seat.pairing), _room().desk
        if word != "confirm":
            table.dispute(desk, seat.side, request.form.get("why", "") if word == "dispute" else None)
        elif why_not := table.confirm(desk, seat.side, request.form.get("figures", "")):
            raise _moved_on(why_not)
    return _to(".result")


def _refereed() -> tuple[Seat, Game] | None:
    seat = _seat()
    return (seat, g.snapshot.games[seat.pairing.refereed]) if seat and seat.pairing.refereed else None


def _turn_key(game: Game) -> str:
    return desk_games.seen_key(game, "turn")


def _takes_orders(seat: Seat, game: Game) -> bool:
    return seat.pairing.is_open and game.plans is not None and not (game.is_over or room_games.is_at_the_desk(game))


def _game_page(name: str, seat: Seat, game: Game, **context: Any) -> str:
    clock = current_app.extensions["clock"]
    return _page(
        name,
        (_turn_key(game), _takes_orders(seat, game), seat.pairing.summary),
        game=game,
        turn_key=_turn_key(game),
        turn_title=game_reports.turn_title(game, game.turn + (not game.is_over)),
        takes_orders=_takes_orders(seat, game),
        ends=clock.ends(seat.round, game),
        are_ready=[clock.is_ready(game, side) for side in (0, 1)],
        was_taken_back=room_games.was_taken_back(game),
        **context,
    )


@pages.get("/game")
def game() -> Any:
    if not (found := _refereed()):
        return _to(".home")
    seat, its_game = found
    if "part" in request.args:
        return _game_page("game", *found)
    sight, asked = Sight(Board.latest(its_game), seat.side), request.args.get("turn", its_game.turn, int)
    if not 0 <= asked <= its_game.turn:
        abort(404)
    report = game_reports.report(its_game, asked, seat.side, with_dice="dice" in request.args)
    sides = [places(sight, side) for side in (0, 1)]
    return _game_page("game", *found, board=sight.board, sides=sides, report=report, shown_turn=asked)


@pages.get("/orders")
def orders() -> Any:
    if not ((found := _refereed()) and _takes_orders(*found)):
        return _to(".game")
    seat, its_game = found
    if "part" in request.args:
        return _game_page("orders", *found)
    sight, advice = Sight(Board.latest(its_game), seat.side), Advice(its_game, seat.side)
    words = advice.as_orders if "suggested" in request.args else its_game.coming_orders(seat.side)
    rows, is_for_one_turn = desk_games.game_rows(sight, words, advice), words != its_game.standing[seat.side]
    return _game_page("orders", *found, rows=rows, advice=advice, is_for_one_turn=is_for_one_turn)


def _give_orders(game: Game, side: int, deed: str) -> None:
    fleet = entry_of(game.players[side]).fleet
    typed = request.form.to_dict(flat=False)
    words = order_forms.words_from(typed) if deed == "orders" else game.coming_orders(side)
    try:
        given = game_post.received_orders(game, side, "auto") if deed == "captain" else None
        as_standing = deed == "orders" and "once" not in request.form
        referee.file_orders(game, side, given or order_forms.orders_of(words, fleet), as_standing=as_standing)
    except InputError as error:
        raise order_forms.by_rows(error, words) from None


@pages.post("/game/<any(orders, captain, standing, concede):deed>")
def play(deed: str) -> Any:
    """The turn itself is played by the room's clock, which sees when both are ready."""
    if not (found := _refereed()) or request.form.get("table") != _table_key(seat := found[0]):
        raise _moved_on()
    with TableGame(_room().path, seat.pairing.refereed).changing() as current:
        is_overruled = bool(current.terms and current.terms.overruled_by)
        if request.form.get("turn") != _turn_key(current) or is_overruled or not _takes_orders(seat, current):
            raise _moved_on("The game has gone on since that page was shown.")
        with _told_to_the_player():
            if deed == "concede":
                referee.concede(current, seat.side)
            else:
                _give_orders(current, seat.side, deed)
                current_app.extensions["clock"].note_ready(current, seat.side)
    return _to(".game")
