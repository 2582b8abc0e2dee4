"""The Event forms. Each calls what the command of the same name calls, in one transaction."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import Any

from flask import Blueprint, abort, current_app, redirect, request, url_for

from tcs.damage.ending import ENDINGS
from tcs.desk import event_forms, event_grids, forms
from tcs.desk.desk_games import table_key
from tcs.desk.event_forms import seen_key
from tcs.desk.forms import desk
from tcs.desk.match import load
from tcs.desk.records import refuse_if_changed
from tcs.desk.room import Room
from tcs.desk.room_app import open_room
from tcs.event import (
    entries,
    event_file,
    event_games,
    exports,
    filing,
    links,
    paper_results,
    postal_round,
    results,
    rounds,
    settings,
)
from tcs.event.event_model import IN_OWN_WORDS, SWISS, Entrant, Event, Pairing, Round, minutes_of
from tcs.event.event_papers import Papers
from tcs.paper.renderer import File, rendered
from tcs.paper.style import logo_url
from tcs.support.files import check_size, safe_name, write_atomically
from tcs.support.problems import InputError, Told, refuse

pages = Blueprint("act", __name__)


def _field(name: str) -> str:
    return request.form.get(name, "")


def _consent() -> results.Consent:
    return results.Consent("correct" in request.form, "despite_sheets" in request.form)


def _choices() -> dict[str, Any]:
    logo = next(iter(forms.uploads("logo")), None)
    if logo:
        check_size(logo.data, logo.file)
    is_swiss = _field("format") in ("", SWISS)
    return {
        "name": _field("name") or None,
        "scenario": desk().scenarios.get(_field("scenario")),
        "format": _field("format") or None,
        **{name: (forms.whole(name) or 0) if is_swiss else 0 for name in ("rounds", "cut")},
        "minutes": minutes_of(_field("minutes")),
        "seed": forms.whole("seed"),
        **{name: request.form.get(name) for name in IN_OWN_WORDS},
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
    event_file.create(path := desk().new_event_path(name), event := settings.new_event(name, **choices))
    forms.tell(filter(None, [settings.turns_that_fit(event.settings)]))
    return redirect(url_for("event.show", key=desk().event_key(path)), 303)


@pages.post("/events/open")
def open_() -> Any:
    """Open a copy of an uploaded event, since a browser does not say where a file is."""
    file, data = forms.required_uploads("file", forms.MOST_REQUEST_BYTES)[0]
    with tempfile.TemporaryDirectory() as folder:
        write_atomically(trial := Path(folder) / "event", data)
        try:
            event_file.load(trial)
        except InputError as error:
            raise refuse(error.problems[0].message, error.problems[0].fix, file=file) from None
    event_file.create_from(path := desk().new_event_path(PurePath(file).stem), data)
    forms.tell([f"The desk works on its own copy, {path}. The Paper tab downloads it again."])
    return redirect(url_for("event.show", key=desk().event_key(path)), 303)


def _posted_game(event: Event) -> tuple[Round, Pairing]:
    round_, table, title = event.round(forms.whole("round")), forms.whole("table") or 0, _field("game")
    if (game := round_.at_table(table)).title != title:
        raise refuse(f"Table {table} is now {game.title}, and not {title}.", "Nothing was filed. Check the pairings.")
    return round_, game


def _posted_entrant(event: Event) -> Entrant:
    return event.entrant(_field("name"))


def _result(event: Event) -> str:
    round_, game = _posted_game(event)
    if _field("ending") not in ("", *ENDINGS):
        abort(400)
    ruling, typed = ENDINGS.get(_field("ending")), [_field("lost_a"), _field("lost_b")]
    # The form starts as filed. Figures that were left alone are not given, and an ending that was blanked is dropped.
    is_as_filed = game.outcome is not None and game.outcome.figures == typed
    lost = paper_results.paper_figures(event, typed) if any(typed) and not is_as_filed else None
    if any(sums := [_field("mcr_a"), _field("mcr_b")]):
        if lost:
            raise refuse("The figures are given twice.", "Type the sums in MCr or the percentages, not both.")
        lost = paper_results.figures_from_sums(event, game, sums)
    consent = _consent()._replace(drop_ruling=bool(_field("filed_ending")) and ruling is None)
    uploads = forms.uploads("files")
    with results.for_the_reason(event, game, _field("reason")):
        told = filing.file_result(
            event, round_, game, lost=lost, uploads=uploads, ruling=ruling, consent=consent, in_order=False
        )
    return f"{told} {paper_results.remark_on_sums(event, game)}" if any(sums) else told


def _enter(event: Event) -> list[Told | entries.LookAlike]:
    uploads, answers = zip(*map(desk().headings.applied, forms.required_uploads("files")), strict=True)
    return [*(each for said in answers for each in said), *entries.enter(event, uploads, _field("name"), cautious=True)]


def _clear(event: Event) -> str:
    assert request.view_args is not None
    return event_games.clear_table(event, *_posted_game(event), desk().event_path(request.view_args["key"]))


def _waive(event: Event) -> str:
    if "undo" in request.form:
        return entries.withdraw_waiver(event, _posted_entrant(event))
    penalty = entries.percentage(_field("penalty") or "0", "The penalty")
    return entries.waive(event, _posted_entrant(event), _field("reason"), penalty)


_ACTIONS: dict[str, Callable[[Event], str | Sequence[Told | entries.LookAlike]]] = {
    "set": lambda event: settings.change(event, **_choices()),
    "enter": _enter,
    "answer": lambda event: event_forms.answer(desk(), event, _field("question"), _field("reply"), _field("new_name")),
    "waive": _waive,
    "drop": lambda event: entries.drop(event, _posted_entrant(event), dropped="undo" not in request.form),
    "rename": lambda event: entries.rename(event, _posted_entrant(event), _field("new_name")),
    "remove": lambda event: entries.remove(event, _posted_entrant(event)),
    "pair": lambda event: rounds.pair(
        event, despite_missing="despite_missing" in request.form, allow_repeats="allow_repeats" in request.form
    ),
    "swap": lambda event: rounds.swap(event, event.entrant(_field("one")), event.entrant(_field("other"))),
    "apart": lambda event: rounds.keep_apart(
        event,
        event.entrant(_field("one")),
        event.entrant(_field("other")),
        forms.whole("rounds") if _field("rounds") else None,
        undo="undo" in request.form,
    ),
    "publish": lambda event: rounds.publish(event, _field("start")),
    "unpair": lambda event: rounds.take_back(event, with_results="discard" in request.form),
    "clock": lambda event: rounds.set_clock(event, _field("start"), minutes_of(_field("minutes"))),
    "file": lambda event: filing.file_workbooks(
        event, event.round(forms.whole("round")), forms.required_uploads("files"), _consent()
    ),
    "result": _result,
    "clear": _clear,
    "unreferee": lambda event: event_games.close_table(event, *_posted_game(event)),
    "decide": lambda event: results.decide(event, event.round(forms.whole("round")), _posted_entrant(event)),
    "renew": lambda event: links.renew(event, _posted_entrant(event)),
    "reveal": lambda event: settings.change(event, revealed="undo" not in request.form),
}
_TAB_AFTER = {"set": "settings", "reveal": "paper", "renew": "room"}
_TAB_AFTER |= dict.fromkeys(("enter", "answer", "waive", "drop", "apart", "rename", "remove"), "entries")


@pages.post("/event/<key>/do/<action>")
def act(key: str, action: str) -> Any:
    if action not in _ACTIONS:
        abort(404)
    path = desk().event_path(key)
    with event_file.changing(path) as event:
        refuse_if_changed(request.form.get("seen"), seen_key(event, action, request.form))
        done = _ACTIONS[action](event)
    # Other files change only now that the event is saved.
    said = [done] if isinstance(done, str) else done
    told = [event_forms.ask(desk(), key, each) if isinstance(each, entries.LookAlike) else each for each in said]
    if action == "answer":
        desk().questions.delete(_field("question"))
    if action == "reveal" and not event.settings.revealed:
        told += exports.withdraw(event, path)
    forms.tell(told, request.form.to_dict())
    number = forms.whole("round") if action in ("file", "result", "clear", "decide", "unreferee") else None
    return redirect(url_for("event.show", key=key, tab=_TAB_AFTER.get(action, "rounds"), round=number), 303)


@pages.post("/event/<key>/room")
def switch_the_room(key: str) -> Any:
    rooms = current_app.extensions["rooms"]
    if "close" in request.form:
        if room := rooms.pop(key, None):
            room.close()
        desk().remember_room(key, "")
        forms.tell(["The room is closed. The phones keep any taps that they have not sent."])
    elif key not in rooms:
        open_room(current_app, Room(desk(), desk().event_path(key)), links.address_of(_field("at")))
    return redirect(url_for("event.show", key=key, tab="room"), 303)


@pages.post("/event/<key>/badges")
def badges(key: str) -> Any:
    with event_file.changing(desk().event_path(key)) as event:
        links.prepare_badges(event, _field("at"))
    entrants = [event.entrant(name) for name in request.form.getlist("name") if name]
    (file,) = map(rendered, Papers(event).badges(entrants))
    return forms.send([file._replace(path=PurePath(f"{safe_name(event.settings.name)}-{file.path.name}"))])


@pages.post("/event/<key>/grid")
def open_grid(key: str) -> Any:
    """Open a table's grid, or if the form names a side, that side's record."""

    def find() -> tuple[Event, Round, Pairing]:
        event = event_file.load(desk().event_path(key))
        refuse_if_changed(request.form.get("seen"), seen_key(event, "grid", request.form))
        return event, *_posted_game(event)

    with event_grids.opened(desk(), key, find) as match:
        side = request.form.get("side")
    page = url_for("score.record", key=match.key, letter=side) if side in ("a", "b") else None
    return redirect(page or url_for("score.grid", key=match.key), 303)


@pages.post("/match/<key>/file")
def file_grid(key: str) -> Any:
    with desk().lock_of(key):
        if not (match := event_grids.current(desk(), load(desk(), key))).table:
            abort(404)
        refuse_if_changed(request.form.get("seen"), match.seen_key)
        forms.tell([event_grids.file(desk(), match, _consent(), _field("reason"))])
    return redirect(url_for("event.show", key=match.table.home, tab="rounds", round=match.table.round), 303)


@pages.post("/event/<key>/game")
def open_game(key: str) -> Any:
    with event_file.changing(desk().event_path(key)) as event:
        refuse_if_changed(request.form.get("seen"), seen_key(event, "game", request.form))
        game = event_games.open_table(event, *_posted_game(event))
    return redirect(url_for("game.board", key=table_key(key, game)), 303)


@pages.post("/event/<key>/post/<any(mail, orders, turn):step>")
def by_post(key: str, step: str) -> Any:
    """One of the three steps of a turn by post."""
    event, number = event_file.load(path := desk().event_path(key)), forms.whole("round")
    refuse_if_changed(request.form.get("seen"), seen_key(event, step, request.form))
    if step == "mail":
        mail = postal_round.mail(path, number)
        files = (File(name, data) for name, data in mail.files.items())
        download = forms.send(files, f"{safe_name(event.settings.name)}-round-{number}-post")
        postal_round.note_as_posted(path, mail)
        return download
    if step == "turn":
        forms.tell(postal_round.play_turn(path, number, forms.whole("turn")))
    else:
        uploads = forms.required_uploads("files")
        forms.tell(postal_round.file_orders(path, uploads, number, is_alone=len(uploads) == 1))
    return redirect(url_for("event.show", key=key, tab="rounds", round=number), 303)


@pages.post("/event/<key>/fight")
def fight(key: str) -> Any:
    """Play out one table, or every table that has no result. Each files its result in a transaction of its own."""
    event = event_file.load(path := desk().event_path(key))
    refuse_if_changed(request.form.get("seen"), seen_key(event, "fight", request.form))
    number, table = forms.whole("round"), forms.whole("table")
    forms.tell(event_games.fight_tables(path, number, [table] if table else []))
    return redirect(url_for("event.show", key=key, tab="rounds", round=number), 303)
