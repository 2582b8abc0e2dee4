"""The players' Flask application, and what guards it. It shares no route with the desk."""

import threading
import time
from collections import OrderedDict
from typing import Any

from flask import Flask, Response, abort, g, jsonify, redirect, render_template, request
from werkzeug.exceptions import HTTPException

from tcs.desk import room_pages
from tcs.desk.app import add_assets, add_headers, use_the_templates
from tcs.desk.room import MOST_REQUEST_BYTES, WITHOUT_LINKS, Room
from tcs.desk.room_games import TurnClock
from tcs.desk.room_pages import Refusal
from tcs.event import event_file, links
from tcs.event.links import Address
from tcs.support.files import MEGABYTE
from tcs.support.problems import InputError

_MOST_FORM_BYTES = 200_000
_ASSETS = ("desk/icon.svg", "desk/record/outbox.js", "desk/record/pad.js", "desk/room/phone.js")
_FONTS = ("fonts/IBMPlexSansCondensed-Regular.woff", "fonts/IBMPlexSansCondensed-Bold.woff")
_NO_SUCH_LINK = "This link does not work. It may have been renewed: ask the organiser for your new badge."
_WORDS = {
    400: "The room cannot read what was sent. Reload the page.",
    413: f"That is too large. A workbook is limited to {MOST_REQUEST_BYTES // MEGABYTE} MB here.",
    429: "That was too many tries in a short time. Wait a little, and try again.",
}
_TROUBLE = "The organiser's computer has met a fault. Nothing that was saved is lost. Tell the organiser."


class Allowance:
    """A token bucket for each of many callers: so many requests at once, and then so many a second."""

    def __init__(self, at_once: int, a_second: float) -> None:
        self._at_once, self._a_second, self._lock = at_once, a_second, threading.Lock()
        self._buckets: OrderedDict[object, tuple[float, float]] = OrderedDict()

    def spend(self, caller: object, cost: int = 1) -> None:
        """Refuse the request if the caller has nothing left."""
        with self._lock:
            left, then = self._buckets.pop(caller, (self._at_once, 0))
            left = min(self._at_once, left + (time.monotonic() - then) * self._a_second)
            self._buckets[caller] = (left - cost if left >= cost else left), time.monotonic()
            if len(self._buckets) > 10_000:
                self._buckets.popitem(last=False)
        if left < cost:
            abort(429)


def create_room_app(room: Room, clock: TurnClock) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions.update(room=room, clock=clock)
    app.logger.addFilter(WITHOUT_LINKS)
    use_the_templates(app)
    strangers, players, codes = Allowance(400, 40), Allowance(120, 20), Allowance(5, 1 / 5)
    workbooks = Allowance(6, 1 / 30)

    @app.before_request
    def admit() -> None:
        secret = (request.view_args or {}).pop("link", None)
        is_a_workbook = request.endpoint == "phone.hand_in"
        request.max_content_length = MOST_REQUEST_BYTES if is_a_workbook else _MOST_FORM_BYTES
        g.snapshot = room.snapshot() if secret else None
        g.entrant, g.link = secret and links.entrant_with_link(g.snapshot.event, secret), secret
        if not g.entrant:
            strangers.spend(request.remote_addr)
            if secret:
                abort(404)
            return
        players.spend(secret)
        if is_a_workbook:
            workbooks.spend(g.entrant.number)
        room.last_seen[g.entrant.number] = time.time()

    @app.route("/", methods=["GET", "POST"])
    def door() -> Any:
        if request.method == "GET":
            return render_template("desk/room/door.html", error="")
        codes.spend(request.remote_addr)
        event = room.snapshot().event
        if entrant := links.entrant_with_code(event, request.form.get("code", "")):
            codes.spend(request.remote_addr, -1)
            return redirect(links.path_of(event, entrant), 303)
        return render_template("desk/room/door.html", error="That is not a code of this event. Check your badge."), 404

    add_assets(app, lambda name: name in (*_ASSETS, *_FONTS))
    app.register_blueprint(room_pages.pages)
    app.after_request(_add_headers)
    app.register_error_handler(Refusal, lambda error: _say([str(each) for each in error.problems], error.status))
    app.register_error_handler(HTTPException, _http_error)

    def trouble(error: Exception) -> Any:
        """Any other error may name a file of the organiser's or a hull of another player's, so no player sees it."""
        app.logger.error("The room could not answer a phone. %s", error)
        return _say([_TROUBLE], 503)

    app.register_error_handler(InputError, trouble)
    app.register_error_handler(OSError, trouble)
    return app


def _add_headers(response: Response) -> Response:
    add_headers(response).headers["Referrer-Policy"] = "no-referrer"
    return response


def _say(lines: list[str], status: int) -> Any:
    if request.is_json or request.accept_mimetypes.best == "application/json":
        return jsonify(error="\n".join(lines)), status
    back = f"/p/{g.link}" if g.get("entrant") else None
    return render_template("desk/room/door.html", error="\n".join(lines), back=back), status


def _http_error(error: HTTPException) -> Any:
    status = error.code or 500
    nothing_there = "The room has no such page." if g.get("entrant") else _NO_SUCH_LINK
    return _say([_WORDS.get(status, _TROUBLE if status >= 500 else nothing_there)], status)


def open_room(desk_app: Flask, room: Room, at: Address) -> None:
    """Start serving an event's players, each of whom then has a link."""
    room.open(at, create_room_app(room, clock := TurnClock(room)), clock.run)
    desk_app.extensions["rooms"][room.key] = room
    room.desk.remember_room(room.key, str(room.listening))
    with event_file.changing(room.path) as event:
        links.issue(event)
        event.room_at = event.room_at or str(links.for_phones(event, room.listening or at))
