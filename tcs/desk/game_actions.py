"""The Play forms. Each calls what the command of the same name calls, in one transaction."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for

from tcs.damage.combat_tables import RANGES
from tcs.desk import desk_games, forms, order_forms
from tcs.desk.forms import chosen_scenario, chosen_workbooks, desk
from tcs.desk.game_pages import orders_page, side_of
from tcs.desk.records import refuse_if_changed
from tcs.game import corrections, game_file, game_post, referee
from tcs.game.board import entry_of, labels_of
from tcs.game.deciders import ready_to_play
from tcs.game.game_model import CalledLine, Game, Player
from tcs.game.referee import play_to_the_end
from tcs.support.files import write_atomically
from tcs.support.problems import InputError, refuse
from tcs.support.text import one_line

pages = Blueprint("game_act", __name__)


def _to_board(key: str) -> Any:
    return redirect(url_for("game.board", key=key), 303)


@pages.post("/play")
def start() -> Any:
    keys = [chosen_workbooks(letter) for letter in "ab"]
    if any(len(found) != 1 for found in keys):
        raise refuse("A game needs two fleets.", "Drop one workbook for each side, or pick it from the list.")
    players = [
        Player(*desk().workbooks.upload(key), is_computer=f"computer_{letter}" in request.form)
        for letter, (key,) in zip("ab", keys, strict=True)
    ]
    scenario, has_own_dice = chosen_scenario(keys[0] + keys[1]), "own_dice" in request.form
    if has_own_dice and any(player.is_computer for player in players):
        raise refuse("The computer cannot throw your dice.", "Clear one of the two ticks.")
    game = referee.new_game(
        players, scenario, forms.whole("seed"), hides="hidden" in request.form, has_own_dice=has_own_dice
    )
    game_file.create(path := desk_games.new_path(desk(), labels_of(game)), game)
    return _to_board(desk_games.game_key(path))


@pages.post("/play/open")
def open_() -> Any:
    """Open a copy of an uploaded game, since a browser does not say where a file is."""
    file, data = forms.required_uploads("file", forms.MOST_REQUEST_BYTES)[0]
    with tempfile.TemporaryDirectory() as folder:
        write_atomically(trial := Path(folder) / "game", data)
        try:
            labels = labels_of(game_file.load(trial, to_verify=True))
        except InputError as error:
            raise refuse(error.problems[0].message, error.problems[0].fix, file=file) from None
    write_atomically(path := desk_games.new_path(desk(), labels), data)
    return _to_board(desk_games.game_key(path))


@pages.post("/game/<key>/orders/<letter>")
def give_orders(key: str, letter: str) -> Any:
    """File the orders of the form. If they are refused, the page comes back as it was filled in."""
    home, side = desk_games.home_of(desk(), key), side_of(letter)
    words = order_forms.words_from(request.form.to_dict(flat=False))
    try:
        with home.changing() as game:
            refuse_if_changed(request.form.get("seen"), desk_games.seen_key(game, "orders", side))
            orders = order_forms.orders_of(words, entry_of(game.players[side]).fleet)
            told = referee.file_orders(game, side, orders, as_standing="once" not in request.form)
            if opened := forms.whole("opened"):
                game.seconds_used[side] += max(0, round(time.time()) - opened)
    except InputError as error:
        errors = tuple(map(forms.worded, order_forms.by_rows(error, words).problems))
        return orders_page(key, home.load(), side, words, errors, is_for_one_turn="once" in request.form), 400
    forms.tell([told, *home.told])
    return _to_board(key)


def _side() -> int:
    return side_of(request.form.get("side"))


def _filed_orders(game: Game) -> str:
    """Orders that come whole: a file, which is for one turn, or a stock set, which usually stands."""
    stock = request.form.get("stock")
    orders = game_post.received_orders(game, _side(), stock or forms.required_uploads("file")[0])
    return referee.file_orders(game, _side(), orders, as_standing=bool(stock) and "once" not in request.form)


def _range() -> int | None:
    return RANGES.index(picked) if (picked := request.form.get("range")) in RANGES else None


def _set_range(game: Game) -> None:
    if game.open_turn:
        game.open_turn.range = _range()


def _picks(game: Game, number: int, place: int) -> dict[str, str]:
    """A line's choices, if any was changed on the page. The others stay as they are now, whatever the page showed."""
    changed = {
        name.removeprefix("pick-"): pick
        for name, pick in request.form.items()
        if name.startswith("pick-") and pick != request.form.get(f"shown-{name}")
    }
    if not changed:
        return {}
    turn = corrections.opened(game, number, corrections.typed_turn(game, number))
    return referee.as_taken(turn.choices[place]) | changed


def _call(game: Game) -> str:
    """Add, correct or remove a line of a turn's log. A correction carries the line as it was shown."""
    number, place = forms.whole("turn") or game.turn + 1, forms.whole("place")
    calls, text = corrections.typed_turn(game, number).calls or [], one_line(request.form.get("text", ""))
    if place is not None:
        is_there = place < len(calls) and calls[place].side == _side()
        refuse_if_changed(request.form.get("was", ""), calls[place].text if is_there else "no such line")
    if not text or "remove" in request.form:
        return "" if place is None else corrections.change_line(game, number, place, None)
    line = CalledLine(_side() ^ _is_moved(), text, {} if place is None else _picks(game, number, place))
    return corrections.change_line(game, number, place, line, is_sure="sure" in request.form)


def _is_moved() -> bool:
    """Whether the line is meant for the other fleet. One that is moved and then queried is still meant for it."""
    return "move" in request.form or request.form.get("sure") == "moved"


_ACTIONS: dict[str, Callable[[Game], str | None]] = {
    "turn": lambda game: referee.play_turn(game, _range()),
    "initiative": lambda game: referee.begin_turn(game, with_own_dice=False),
    "own-dice": lambda game: referee.begin_turn(game, with_own_dice=True),
    "to-end": referee.refuse_if_over,
    "range": _set_range,
    "call": _call,
    "discard": lambda game: referee.discard_kept_lines(game, forms.whole("turn") or 0),
    "orders": _filed_orders,
    "clock": referee.start_the_clock,
    "concede": lambda game: referee.concede(game, _side()),
    "undo": referee.undo,
}


@pages.post("/game/<key>/do/<action>")
def act(key: str, action: str) -> Any:
    if action not in _ACTIONS:
        abort(404)
    home = desk_games.home_of(desk(), key)
    try:
        with ready_to_play(home) if action in ("turn", "initiative", "own-dice") else home.changing() as game:
            seen = desk_games.seen_key(game, action, _side() if action == "orders" else None)
            refuse_if_changed(request.form.get("seen"), seen)
            earlier = number if action == "call" and (number := forms.whole("turn") or 0) <= game.turn else 0
            coming = game.turn + 1
            told = [_ACTIONS[action](game)]
    except corrections.Query as query:
        answer = "move" if query.fits_the_other_side else "moved" if _is_moved() else "sure"
        forms.tell([query], request.form.to_dict() | {"query": answer})
        return redirect(request.referrer or url_for("game.board", key=key), 303)
    if action == "to-end":
        play_to_the_end(home)
    if action in ("turn", "to-end"):
        told += referee.kept_lines_passed_over(home.load(), coming)
    forms.tell([*filter(None, told), *home.told])
    # `taken` lets the page forget its copy of the line that it sent.
    after_a_call: dict[str, Any] = {"next": request.form.get("side"), "taken": ""} if action == "call" else {}
    page = url_for("game.turn", key=key, turn=earlier, **after_a_call) if earlier else None
    return redirect(page or url_for("game.board", key=key, **after_a_call), 303)


@pages.post("/game/<key>/delete")
def delete(key: str) -> Any:
    if desk_games.event_of(key):
        abort(404)
    refuse_if_changed(request.form.get("seen"), desk_games.file_state(path := desk_games.home_of(desk(), key).path))
    path.unlink()
    forms.tell(["The game was deleted."])
    return redirect(url_for("game.home"), 303)
