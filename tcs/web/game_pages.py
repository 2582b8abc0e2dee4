"""The Play pages: the list of games, the board, a side's orders, and the downloads."""

import time
from datetime import datetime
from functools import partial
from pathlib import PurePath
from typing import Any

from flask import Blueprint, abort, render_template, request

from tcs.captains.orders import STOCK_MEANINGS, TARGET_KINDS
from tcs.combat.calls import every_call
from tcs.combat.tables import RANGES
from tcs.desk import games, order_forms
from tcs.engine.story import luck_of
from tcs.game import advice, post, referee, reports, store, verifying
from tcs.game.board import Board, labels_of
from tcs.game.model import Game
from tcs.game.places import places
from tcs.game.seals import turn_seal
from tcs.game.sight import Sight
from tcs.printing import documents
from tcs.printing.render import File
from tcs.printing.reports import game_report
from tcs.support.files import safe_name
from tcs.support.problems import refuse
from tcs.web import forms
from tcs.web.forms import desk
from tcs.workbook.orders.fields import ORDERS

pages = Blueprint("game", __name__)


def side_of(letter: str | None) -> int:
    if letter not in ("a", "b"):
        abort(404)
    return "ab".index(letter)


def _game(key: str) -> Game:
    return games.home_of(desk(), key).load()


def _about(key: str, game: Game) -> dict[str, Any]:
    """What every page of a game shows."""
    elapsed = time.time() - datetime.fromisoformat(game.turn_began).timestamp()
    title = reports.turn_title(game, game.turn + (not game.is_over))
    return {
        "key": key,
        "game": game,
        "seen": partial(games.seen_key, game),
        "turn_title": title,
        "elapsed": round(elapsed),
    }


@pages.get("/play")
def home() -> str:
    return render_template("desk/game/home.html", earlier=games.listed_games(desk()))


@pages.get("/game/<key>")
def board(key: str) -> str:
    game = _game(key)
    open_turn = referee.open_turn_of(game) if game.open_turn else None
    sight = Sight(open_turn.board if open_turn else Board.latest(game), games.board_reader(game))
    return render_template(
        "desk/game/board.html",
        **_about(key, game),
        board=sight.board,
        teller=sight.teller,
        sides=[places(sight, side) for side in (0, 1)],
        open_turn=open_turn,
        last=game.turns[-1].whole() if game.turns and not open_turn else None,
        luck=[luck_of([play.outline for play in game.turns], side) for side in (0, 1)],
        ranges=RANGES,
        calls=every_call(),
        event=games.event_of(key),
    )


@pages.get("/game/<key>/orders/<letter>")
def orders(key: str, letter: str) -> str:
    game, side = _game(key), side_of(letter)
    words = advice.suggestion(game, side) if "suggested" in request.args else game.coming_orders(side)
    return orders_page(key, game, side, words)


def orders_page(key: str, game: Game, side: int, words: list[dict[str, str]], errors: tuple[str, ...] = ()) -> str:
    sight = Sight(Board.latest(game), side)
    return render_template(
        "desk/game/orders.html",
        **_about(key, game),
        board=sight.board,
        side=side,
        sides=[places(sight, each) for each in (0, 1)],
        rows=order_forms.form_rows(sight.board.muster.combatants[side].fleet, words),
        fields=ORDERS,
        kinds=TARGET_KINDS,
        stock=STOCK_MEANINGS,
        errors=errors,
        opened=request.form.get("opened") or round(time.time()),
    )


@pages.get("/game/<key>/turn/<int:turn>")
def turn(key: str, turn: int) -> str:
    game = _game(key)
    sight = Sight(Board(game, play := game.play_of(turn)), games.board_reader(game))
    if play is None:
        abort(404)
    context = {"board": sight.board, "teller": sight.teller, "record": play.whole(), "seal": turn_seal(game, play)}
    return render_template("desk/game/turn.html", **_about(key, game), **context, with_dice="dice" in request.args)


@pages.get("/game/<key>/verify")
def verify(key: str) -> str:
    game = games.home_of(desk(), key).load(to_verify=True)
    disagreement = verifying.first_disagreement(game)
    proofs = [] if disagreement else list(verifying.proofs(game))
    return render_template("desk/game/verify.html", key=key, disagreement=disagreement, proofs=proofs)


@pages.get("/game/<key>/download")
def download(key: str) -> Any:
    game, what = _game(key), request.args.get("what")
    stem = safe_name(" against ".join(labels_of(game)))
    if what == "file":
        return forms.send([File(PurePath(stem + store.SUFFIX), games.home_of(desk(), key).snapshot())])
    if what == "post":
        return forms.send((File(path, data) for path, data in post.post(game).items()), f"{stem}-turn-{game.turn}")
    if what == "export":
        return forms.send((File(PurePath(name), data) for name, data in post.exported(game).items()), stem)
    if what == "report":
        readers, number = request.args.get("for", "public"), forms.whole("turn")
        reader, number = None if readers == "public" else side_of(readers), game.turn if number is None else number
        found = reports.report(game, number, reader, with_dice="dice" in request.args)
        name = f"{stem}-turn-{number}-{readers}"
        if request.args.get("as") == "text":
            return forms.send([File(PurePath(f"{name}.txt"), post.as_text(found))])
        return forms.send([File(PurePath(f"{name}.pdf"), game_report(found, game, forms.chosen_style()))])
    if game.terms and game.terms.overruled_by:
        message = f"The event has another result for this table, which stands: {game.terms.overruled_by}."
        raise refuse(message, 'Its "Result sheet" is at that table, on the Rounds tab.')
    occasion = f"Refereed by tcs, {'to' if game.is_over else 'and not over after'} turn {game.turn}"
    ledgers = () if game.table else (0, 1)  # in an event the sheet is public
    sheet = documents.result_sheet(Board.latest(game).result, forms.chosen_style(), occasion, ledgers=ledgers)
    return forms.send([File(PurePath(f"{stem}-result.pdf"), sheet)])
