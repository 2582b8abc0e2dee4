"""The Play pages: the list of games, the board, a side's orders, and the downloads."""

import re
import time
from datetime import datetime
from functools import partial
from pathlib import PurePath
from typing import Any

from flask import Blueprint, abort, current_app, render_template, request

from tcs.battle.story import luck_of
from tcs.damage.calls import every_call
from tcs.damage.combat_tables import RANGES
from tcs.desk import desk_games, forms
from tcs.desk.desk_games import game_rows
from tcs.desk.forms import desk
from tcs.game import corrections, game_file, game_post, game_reports, referee, verification
from tcs.game.board import Board, labels_of
from tcs.game.corrections import throws_between
from tcs.game.game_model import Game, OrderWords, turn_seal
from tcs.game.game_reports import aftermath, game_paper, losses
from tcs.game.order_advice import Advice
from tcs.game.sight import Sight, places
from tcs.paper import documents
from tcs.paper.renderer import File
from tcs.support.figures import listed
from tcs.support.files import safe_name
from tcs.support.problems import InputError, refuse
from tcs.workbook.orders import STOCK_MEANINGS

pages = Blueprint("game", __name__)


def side_of(letter: str | None) -> int:
    if letter not in ("a", "b"):
        abort(404)
    return "ab".index(letter)


def _game(key: str) -> Game:
    return desk_games.home_of(desk(), key).load()


def _about(key: str, game: Game) -> dict[str, Any]:
    """What every page of a game shows."""
    elapsed = time.time() - datetime.fromisoformat(game.turn_began).timestamp()
    title = game_reports.turn_title(game, game.turn + (not game.is_over))
    ends = {each: end for room in current_app.extensions["rooms"].values() for each, end in room.turn_ends.items()}
    return {
        "key": key,
        "game": game,
        "seen": partial(desk_games.seen_key, game),
        "turn_title": title,
        "elapsed": round(elapsed),
        "is_in_a_room": game.key in ends,
        "room_seconds": None if (end := ends.get(game.key)) is None else round(end - time.time()),
    }


@pages.get("/play")
def home() -> str:
    return render_template("desk/game/home.html", earlier=desk_games.listed_games(desk()))


@pages.get("/game/<key>")
def board(key: str) -> str:
    desk_games.plan_ahead(desk(), key, game := _game(key))
    open_turn = referee.open_turn_of(game) if game.open_turn else None
    sight = Sight(open_turn.board if open_turn else Board.latest(game), desk_games.board_reader(game))
    last, is_typed = (
        game.turns[-1].whole() if game.turns and not open_turn else None,
        bool(open_turn and open_turn.as_formed),
    )
    record = open_turn.record if open_turn else last
    return render_template(
        "desk/game/board.html",
        **_about(key, game),
        board=sight.board,
        teller=sight.teller,
        sides=[places(sight, side) for side in (0, 1)],
        open_turn=open_turn,
        last=last,
        aftermath=list(aftermath(sight, last)) if last else [],
        losses=losses(sight, record) if record else [],
        typed_turns=[play.turn for play in game.turns if play.decisions.calls is not None],
        pickable=is_typed,
        picks=[sight.picks(side) for side in (0, 1) if is_typed],
        luck=[luck_of([play.outline for play in game.turns], side) for side in (0, 1)],
        ranges=RANGES,
        calls=every_call(),
        event=desk_games.event_of(key),
    )


@pages.get("/game/<key>/throws")
def throws(key: str) -> str:
    """The throws between two hulls, each given by its side and its pick, as in "0-17"."""
    firer, target = (re.fullmatch(r"([01])-(\d{1,6})", request.args.get(role, "")) for role in ("firer", "target"))
    if not (firer and target):
        abort(400)
    try:
        turn_ = corrections.opened(game := _game(key), game.turn + 1, corrections.typed_turn(game, game.turn + 1))
        if firer[1] == target[1]:
            raise refuse("Those two are in the same fleet.", "Pick one of each.")
        sight, side = Sight(turn_.board, None), int(firer[1])
        found = throws_between(turn_, side, sight.picked(side, int(firer[2])), sight.picked(1 - side, int(target[2])))
    except InputError as error:
        return render_template("desk/game/throws.html", problem=error)
    return render_template("desk/game/throws.html", problem=None, throws=found)


def _persons_side(game: Game, letter: str) -> int:
    if game.players[side := side_of(letter)].is_computer and game.hides and not game.is_over:
        raise refuse("The computer plays that side, and its hulls are hidden.", "Go back to the board.")
    return side


@pages.get("/game/<key>/contacts/<letter>")
def contacts(key: str, letter: str) -> str:
    side = _persons_side(game := _game(key), letter)
    sight = Sight(referee.open_turn_of(game).board if game.open_turn else Board.latest(game), side)
    return render_template(
        "desk/game/contacts.html", key=key, label=sight.board.labels[side], contacts=sight.own_contacts()
    )


@pages.get("/game/<key>/orders/<letter>")
def orders(key: str, letter: str) -> str:
    """Orders that start from the captain's suggestion are for one turn, since that is all that it was for."""
    side = _persons_side(game := _game(key), letter)
    if "suggested" in request.args:
        return orders_page(key, game, side, None, is_for_one_turn=True)
    words = game.coming_orders(side)
    return orders_page(key, game, side, words, is_for_one_turn=words != game.standing[side])


def orders_page(
    key: str, game: Game, side: int, words: OrderWords | None, errors: tuple[str, ...] = (), *, is_for_one_turn: bool
) -> str:
    """With no `words`, the form has the captain's suggestion."""
    referee.refuse_if_over(game)
    sight, advice = Sight(Board.latest(game), side), Advice(game, side)
    return render_template(
        "desk/game/orders.html",
        **_about(key, game),
        board=sight.board,
        side=side,
        sides=[places(sight, each) for each in (0, 1)],
        rows=game_rows(sight, advice.as_orders if words is None else words, advice),
        advice=advice,
        is_for_one_turn=is_for_one_turn,
        contacts=sight.own_contacts(),
        stock=STOCK_MEANINGS,
        errors=errors,
        opened=request.form.get("opened") or round(time.time()),
    )


@pages.get("/game/<key>/turn/<int:turn>")
def turn(key: str, turn: int) -> str:
    game = _game(key)
    sight = Sight(Board(game, play := game.play_of(turn)), desk_games.board_reader(game))
    if play is None:
        abort(404)
    context = {"board": sight.board, "teller": sight.teller, "record": (record := play.whole()), "calls": every_call()}
    context |= {
        "seal": turn_seal(game, play),
        "aftermath": list(aftermath(sight, record)),
        "losses": losses(sight, record),
    }
    context["typed"] = play.decisions.calls is not None and corrections.opened(game, turn, play.decisions)
    return render_template("desk/game/turn.html", **_about(key, game), **context, with_dice="dice" in request.args)


@pages.get("/game/<key>/verify")
def verify(key: str) -> str:
    game = desk_games.home_of(desk(), key).load(to_verify=True)
    disagreement = verification.first_disagreement(game)
    proofs = [] if disagreement else list(verification.proofs(game))
    return render_template("desk/game/verify.html", key=key, disagreement=disagreement, proofs=proofs)


def _given_away(game: Game, what: str | None) -> list[str]:
    """Whose designs a download would show to somebody who should not yet see them."""
    people = [side for side, player in enumerate(game.players) if not player.is_computer]
    readers = [side_of(letter) for letter in request.args.getlist("for") if letter != "public"]
    sides = {"file": [0, 1], "export": [0, 1], "post": people, "report": readers}.get(what or "", [])
    names = (
        f"{label}{'' if side in people else ', which the computer plays'}" for side, label in enumerate(labels_of(game))
    )
    is_secret = game.hides and not game.is_over
    return [
        name for side, name in enumerate(names) if is_secret and side in sides and side != desk_games.board_reader(game)
    ]


@pages.get("/game/<key>/download")
def download(key: str) -> Any:
    game, what = _game(key), request.args.get("what")
    if "sure" not in request.args and (whose := _given_away(game, what)):
        return render_template("desk/game/secret.html", key=key, whose=listed(whose), has_the_seed=what == "file")
    stem = safe_name(" against ".join(labels_of(game)))
    if what == "file":
        return forms.send([File(PurePath(stem + game_file.SUFFIX), desk_games.home_of(desk(), key).snapshot())])
    if what == "post":
        return forms.send((File(path, data) for path, data in game_post.post(game).items()), f"{stem}-turn-{game.turn}")
    if what == "export":
        return forms.send((File(PurePath(name), data) for name, data in game_post.exported(game).items()), stem)
    if what == "report":
        readers, number = request.args.get("for", "public"), forms.whole("turn")
        reader, number = None if readers == "public" else side_of(readers), game.turn if number is None else number
        found = game_reports.report(game, number, reader, with_dice="dice" in request.args)
        name = f"{stem}-turn-{number}-{readers}"
        if request.args.get("as") == "text":
            return forms.send([File(PurePath(f"{name}.txt"), game_post.as_text(found))])
        return forms.send([File(PurePath(f"{name}.pdf"), game_paper(found, game, forms.chosen_style()))])
    if game.terms and game.terms.overruled_by:
        message = f"The event has another result for this table, which stands: {game.terms.overruled_by}."
        raise refuse(message, 'Its "Result sheet" is at that table, on the Rounds tab.')
    occasion = f"Refereed by tcs, {'to' if game.is_over else 'and not over after'} turn {game.turn}"
    ledgers = () if game.table or (game.hides and not game.is_over) else (0, 1)  # a ledger shows the designs
    sheet = documents.result_sheet(Board.latest(game).result, forms.chosen_style(), occasion, ledgers=ledgers)
    return forms.send([File(PurePath(f"{stem}-result.pdf"), sheet)])
