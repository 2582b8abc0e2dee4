"""The Flask application, and what guards it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import jinja2
from flask import Flask, Response, abort, current_app, jsonify, redirect, render_template, request, url_for
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from tcs.damage.positions import MEANINGS
from tcs.desk import check_pages, design_pages, earlier_pages, forms, scenario_pages, score_pages
from tcs.desk.desk_folder import Desk
from tcs.desk.forms import MOST_REQUEST_BYTES
from tcs.desk.records import key_of, nothing_there
from tcs.paper import browser_pdf, renderer
from tcs.paper.style import Style
from tcs.support.files import MEGABYTE, MOST_BYTES, system_refusal
from tcs.support.problems import InputError, refuse
from tcs.workbook import samples
from tcs.workbook.orders import TARGET_KINDS
from tcs.workbook.orders_sheet import ORDERS

_LOOPBACK = ("127.0.0.1", "localhost")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; "
        f"script-src 'self' {browser_pdf.script_permit()}; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_ASSETS = {".js": "text/javascript", ".woff": "font/woff", ".svg": "image/svg+xml"}


def create_app(folder: Path, event: Path | None = None) -> Flask:
    """The installed desk, which has every page."""
    from tcs.desk import (
        event_actions,
        event_pages,
        fight_pages,
        game_actions,
        game_pages,
        search_pages,
        side_game_pages,
        study_pages,
    )

    app = _shared_app(folder, event, is_one_file=False)
    app.extensions["rooms"] = {}  # those that are open, by their events' keys
    for module in (
        event_pages,
        event_actions,
        fight_pages,
        game_pages,
        game_actions,
        search_pages,
        study_pages,
        side_game_pages,
    ):
        app.register_blueprint(module.pages)
    return app


def create_one_file_app(folder: Path) -> Flask:
    """The desk in tcs.html, which has no threads, no compiled code and no files of its own to keep an event in."""
    return _shared_app(folder, None, is_one_file=True)


def _shared_app(folder: Path, event: Path | None, *, is_one_file: bool) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["desk"] = the_desk = Desk(folder, event)
    app.config.update(
        SECRET_KEY=the_desk.secret(),
        # A browser shares cookies between ports, so two desks on one computer need two names.
        SESSION_COOKIE_NAME=f"tcs_desk_{key_of(the_desk.secret())}",
        SESSION_COOKIE_SAMESITE="Strict",
        MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES,
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_CHECK_DEFAULT=not is_one_file,  # nothing outside that file can send it a form
    )
    use_the_templates(app)
    app.jinja_env.filters |= {
        "worded": forms.worded,
        "workbook_name": lambda key: the_desk.workbooks.card(key).name,
    }
    app.jinja_env.globals |= {
        "is_one_file": is_one_file,
        "sample_names": samples.FLEETS,
        "threat_names": samples.EVERY_THREAT,
        "desk": forms.desk,
        "notice": forms.notice,
        "kept": forms.kept,
        "can_make_pdf": renderer.can_make_pdf,
        "pdf_cure": renderer.pdf_cure,
        "font_warning": renderer.font_warning,
    }
    app.before_request(_refuse_strangers)
    CSRFProtect(app)
    app.after_request(add_headers)
    app.register_error_handler(InputError, _input_error)
    app.register_error_handler(OSError, _system_error)
    app.register_error_handler(HTTPException, _http_error)
    add_assets(app)
    for module in (check_pages, earlier_pages, scenario_pages, score_pages, design_pages):
        app.register_blueprint(module.pages)
    return app


def use_the_templates(app: Flask) -> None:
    kit = renderer.environment()
    app.jinja_options = {
        "loader": kit.loader,
        "undefined": jinja2.StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    app.jinja_env.filters |= kit.filters
    app.jinja_env.globals |= {"zip": zip, "order_fields": ORDERS, "target_kinds": TARGET_KINDS, "meanings": MEANINGS}


def add_assets(app: Flask, is_served: Callable[[str], bool] = lambda name: True) -> None:
    app.add_url_rule("/desk.css", "stylesheet", _stylesheet)
    app.add_url_rule("/assets/<path:name>", "asset", lambda name: _asset(name) if is_served(name) else abort(404))


def _refuse_strangers() -> Response | None:
    """Refuse a page from anywhere else, even one that points its own name at this computer."""
    host = request.headers.get("Host", "")
    if host.lower().partition(":")[0] in _LOOPBACK and request.headers.get("Origin") in (None, f"http://{host}"):
        return None
    return Response("The tcs desk answers only its own pages, on this computer.", 403, mimetype="text/plain")


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers["Cache-Control"] = "max-age=3600" if response.mimetype == _ASSETS[".woff"] else "no-store"
    return response


def _input_error(error: InputError, status: int = 400, *, has_form: bool = True) -> Any:
    """A failed form goes back to its page, with what was typed."""
    if request.is_json:
        return jsonify(error=forms.worded(error)), status
    back = urlsplit(request.referrer or "")
    if request.method == "POST" and back.netloc == request.host:
        again = forms.files_to_choose_again(error) if has_form else []
        forms.tell([error, *again], forms.as_typed() if has_form else None)
        return redirect(request.referrer, 303)
    return render_template("desk/error.html", problems=error.problems), status


def _system_error(error: OSError) -> Any:
    return _input_error(system_refusal(error))


def _http_error(error: HTTPException) -> Any:
    if isinstance(error, RequestEntityTooLarge):
        message = (
            f"The upload is over the limit of {MOST_BYTES // MEGABYTE} MB a file, or {MOST_REQUEST_BYTES // MEGABYTE} "
            "MB in all."
        )
        return _input_error(refuse(message, "Send fewer or smaller files."), 413, has_form=False)
    if isinstance(error, CSRFError):
        problem = refuse("The form is not one of this desk's, or is too old. Nothing was changed.", "Reload the page.")
    elif error.code == 500:
        details = "The browser's console" if current_app.jinja_env.globals["is_one_file"] else "The desk's window"
        problem = refuse("tcs has met a fault of its own.", f"What you had entered is safe. {details} has the details.")
    else:
        problem = nothing_there()
    body = (
        jsonify(error=str(problem))
        if request.is_json
        else render_template("desk/error.html", problems=problem.problems)
    )
    return body, error.code


def _stylesheet() -> Response:
    sheet = render_template(
        "desk/desk.css", style=Style(), standalone=False, asset=lambda name: url_for("asset", name=name)
    )
    return Response(sheet, mimetype="text/css")


def _asset(name: str) -> Response:
    try:
        return Response(renderer.asset_bytes(name), mimetype=_ASSETS[Path(name).suffix])
    except (jinja2.TemplateNotFound, KeyError):
        abort(404)
