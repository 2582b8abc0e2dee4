"""The Event forms. Each calls what the command of the same name calls, in one transaction."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for

from tcs.event import entries, results, returns, rounds, settings, store
from tcs.event.model import SWISS, Event, Game, Round
from tcs.event.results import Ruling
from tcs.files import MOST_BYTES, check_size, write_atomically
from tcs.printing.style import logo_url
from tcs.problems import InputError, refuse
from tcs.web import event_grid, forms
from tcs.web.desk import TURN, desk
from tcs.web.match import ENDINGS

pages = Blueprint("act", __name__)
_RULINGS = {name: decision and Ruling(*decision) for name, decision in ENDINGS.items()}
_RULINGS |= {f"forfeit-{name}": Ruling("forfeit", side) for name, side in ((0, 0), (1, 1), ("both", None))}
Told = str | Sequence[str | InputError]


def _field(name: str) -> str:
    return request.form.get(name, "")


def _consent() -> returns.Consent:
    return returns.Consent("correct" in request.form, "despite_sheets" in request.form)


def _choices() -> dict[str, Any]:
    logo = next(iter(forms.uploads("logo")), None)
    if logo:
        check_size(logo.data, logo.file)
    swiss = _field("format") in ("", SWISS)
    return {
        "name": _field("name") or None,
        "scenario": desk().scenario(_field("scenario")),
        "format": _field("format") or None,
        **{name: (forms.whole(name) or 0) * swiss for name in ("rounds", "cut")},
        **{name: forms.whole(name) for name in ("minutes", "seed")},
        "order": settings.parse_order(",".join(request.form.get(f"order_{n}", "") for n in range(4)))
        if "order_0" in request.form
        else None,
        "paper": _field("paper") or None,
        "ink_saving": "ink_saving" in request.form,
        "logo": logo and logo_url(logo.data, logo.file),
    }


@pages.post("/events")
def create() -> Any:
    choices = _choices()
    if not (name := choices.pop("name")):
        raise refuse("The event has no name.", "Give it one.")
    store.create(path := desk().new_event_path(name), settings.new_event(name, **choices))
    return redirect(url_for("event.show", key=desk().event_key(path)), 303)


@pages.post("/events/open")
def open_() -> Any:
    """A browser does not say where a file is, so the desk works on a copy of its own."""
    file, data = forms.required_uploads("file")[0]
    if len(data) > MOST_BYTES:
        raise refuse(
            "The event is too large to upload.", 'Open it where it is, with "tcs serve" and its name.', file=file
        )
    with tempfile.TemporaryDirectory() as folder:
        write_atomically(trial := Path(folder) / "event", data)
        try:
            store.load(trial)
        except InputError as error:
            raise refuse(error.problems[0].message, error.problems[0].fix, file=file) from None
    write_atomically(path := desk().new_event_path(PurePath(file).stem), data)
    forms.tell([f"The desk works on its own copy, {path}. The Paper tab downloads it again."])
    return redirect(url_for("event.show", key=desk().event_key(path)), 303)


def _game(event: Event, number: int | None, table: int, title: str) -> tuple[Round, Game]:
    """The page may be older than the pairings."""
    if (game := (round_ := event.round(number)).at_table(table)).title != title:
        raise refuse(f"Table {table} is now {game.title}, and not {title}.", "Nothing was filed. Check the pairings.")
    return round_, game


def _posted_game(event: Event) -> tuple[Round, Game]:
    return _game(event, forms.whole("round"), forms.whole("table") or 0, _field("game"))


def _result(event: Event) -> Told:
    round_, game = _posted_game(event)
    if _field("ending") not in _RULINGS:
        abort(400)
    ended = _RULINGS[_field("ending")]
    typed, uploads, correct = [_field("lost_a"), _field("lost_b")], forms.uploads("files"), "correct" in request.form
    old = game.outcome if game.outcome and game.outcome.figures == typed else None  # the figures were left as filed
    if uploads:
        if len(uploads) != 2 or (any(typed) and not old):
            raise refuse(
                "The figures come from two workbooks or from paper.", "Give both workbooks, or both percentages."
            )
        return returns.record_workbooks(event, round_, game, uploads, ended, _consent())
    lost = old.lost if old else results.paper_figures(event, typed) if any(typed) else None
    books = [event.workbooks[key] for key in old.workbooks or ()] if old else []
    return results.record(event, round_, game, lost, ended, books, correct=correct)


def _unpair(event: Event) -> Told:
    if forms.whole("round") != len(event.rounds):
        raise refuse("That round has already been taken back.", "Nothing was changed.")
    return rounds.take_back(event, with_results="discard" in request.form)


_ACTIONS: dict[str, Callable[[Event], Told]] = {
    "set": lambda event: settings.change(event, **_choices()),
    "enter": lambda event: entries.enter(event, forms.required_uploads("files"), _field("name")),
    "waive": lambda event: entries.waive(
        event,
        event.entrant(_field("name")),
        _field("reason"),
        entries.percentage(_field("penalty") or "0", "The penalty"),
    ),
    "drop": lambda event: entries.drop(event, event.entrant(_field("name")), dropped="undo" not in request.form),
    "pair": lambda event: rounds.pair(
        event, despite_missing="despite_missing" in request.form, allow_repeats="allow_repeats" in request.form
    ),
    "swap": lambda event: rounds.swap(event, event.entrant(_field("one")), event.entrant(_field("other"))),
    "publish": lambda event: rounds.publish(event, _field("start")),
    "unpair": _unpair,
    "clock": lambda event: rounds.set_clock(event, _field("start"), forms.whole("minutes")),
    "file": lambda event: returns.file_workbooks(
        event, event.round(forms.whole("round")), forms.required_uploads("files"), _consent()
    ),
    "result": _result,
    "decide": lambda event: results.decide(event, event.round(forms.whole("round")), event.entrant(_field("name"))),
    "reveal": lambda event: settings.change(event, revealed="undo" not in request.form),
}
_TAB_AFTER = {"set": "settings", "enter": "entries", "waive": "entries", "drop": "entries", "reveal": "paper"}


@pages.post("/event/<key>/do/<action>")
def act(key: str, action: str) -> Any:
    if action not in _ACTIONS:
        abort(404)
    with store.changing(desk().event_path(key)) as event:
        told = _ACTIONS[action](event)
    forms.tell([told] if isinstance(told, str) else told, request.form.to_dict())
    number = forms.whole("round") if action in ("file", "result", "decide") else None
    return redirect(url_for("event.show", key=key, tab=_TAB_AFTER.get(action, "rounds"), round=number), 303)


@pages.post("/event/<key>/grid")
def open_grid(key: str) -> Any:
    event = store.load(desk().event_path(key))
    with TURN:
        return redirect(url_for("score.grid", key=event_grid.opened(key, event, *_posted_game(event))), 303)


@pages.post("/match/<key>/file")
def file_grid(key: str) -> Any:
    with TURN:
        match = event_grid.following(key)
        if not (about := match.record["event"]):
            abort(404)
        forms.tell([event_grid.file(match, correct="correct" in request.form)])
    return redirect(url_for("event.show", key=about["key"], tab="rounds", round=about["round"]), 303)
