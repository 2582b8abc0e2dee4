"""The designer's pages."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from flask import Blueprint, abort, jsonify, redirect, render_template, request, url_for

from tcs.desk import checks, designer, drafts, forms, order_forms
from tcs.desk.designer import Judged
from tcs.desk.drafts import ABOUT, Draft
from tcs.desk.forms import chosen_workbooks, desk
from tcs.desk.records import key_of, refuse_if_changed
from tcs.fleet.scenario import DEFAULT
from tcs.paper import documents
from tcs.paper.renderer import File
from tcs.support.files import Upload
from tcs.support.problems import InputError, refuse
from tcs.workbook.fleet_fields import FLEET, GROUPS

pages = Blueprint("design", __name__)

# These take more than their drop-down lists have: a Book 2 letter, or tons.
_TYPED_FREELY = ("Jump", "Maneuver", "Purifier")
_SHOWN_AT_FIRST = ("Class", "Hull", "Drives", "Fuel", "Controls", "Weapons", "Screens")


@pages.get("/design")
def home() -> str:
    earlier = [(key, at, drafts.from_stored(fields)) for key, at, fields in desk().drafts.every()]
    return render_template("desk/design/home.html", earlier=earlier)


def _first_draft() -> Draft:
    choice = request.form.get("scenario", "")
    if "blank" in request.form:
        return designer.blank(choice or DEFAULT.name, desk().scenarios.get(choice) or DEFAULT)
    if request.form.get("usp", "").strip():
        pasted = Upload("Pasted ships.usp", request.form["usp"].encode("utf-8"))
        keys = [checks.take_in_text(desk(), [pasted], choice)]
    elif len(keys := chosen_workbooks("a")) != 1:
        raise refuse("No fleet was chosen.", "Drop one workbook, pick one from the list, or paste USP text.")
    entry, card = desk().workbooks.unfinished_entry(keys[0]), desk().workbooks.card(keys[0])
    scenario = desk().scenarios.get(choice) or desk().scenarios.named_by(entry, card.came_with)
    forms.tell(f"Guessed: {guess}" for guess in card.guesses)
    return designer.from_entry(entry, desk().scenarios.choice_for(scenario))


@pages.post("/design")
def start() -> Any:
    return redirect(url_for(".show", key=drafts.save_as_new(desk(), _first_draft())), 303)


def _shown(draft: Draft) -> list[str]:
    """The places of the one class that the page shows, or of the two side by side."""
    asked = [place for place in map(request.args.get, ("class", "beside")) if place in draft.places]
    return list(dict.fromkeys(filter(None, asked))) or draft.places[:1]


def _context(key: str, draft: Draft) -> dict[str, Any]:
    return {"key": key, "draft": draft, "judged": Judged(desk(), draft), "shown": _shown(draft), "key_of": key_of}


@pages.get("/design/<key>")
def show(key: str) -> str:
    return render_template(
        "desk/design/designer.html",
        groups=GROUPS,
        about=[FLEET[label] for label in drafts.ABOUT_LABELS],
        kinds=designer.KINDS,
        typed_freely=_TYPED_FREELY,
        shown_at_first=_SHOWN_AT_FIRST,
        longest=drafts.LONGEST_CELL,
        **_context(key, drafts.load(desk(), key)),
    )


@pages.post("/design/<key>")
def type_in(key: str) -> Any:
    """Take what was typed, as [place, label, text] for each field, and give the parts of the page that follow it."""
    cells = request.json.get("cells") if isinstance(request.json, dict) else None
    if not (isinstance(cells, list) and all(isinstance(c, list) and list(map(type, c)) == [str] * 3 for c in cells)):
        abort(400)
    with desk().draft_lock:
        draft = drafts.load(desk(), key)
        was_edited_elsewhere = request.get_json().get("seen") != draft.seen
        for place, label, text in cells:
            draft.type_in(place, label, text)
        drafts.save(desk(), key, draft)
    context = _context(key, draft)
    html, is_read = render_template("desk/design/live.html", **context), bool(context["judged"].verdict)
    carries = {f"{place} Carries": draft.cells[place].get("Carries", "") for place in draft.places}
    return jsonify(
        html=html, is_read=is_read, seen=draft.seen, was_edited_elsewhere=was_edited_elsewhere, follows=carries
    )


@pages.get("/design/<key>/details")
def details(key: str) -> str:
    """The slower parts of the page: the threats, and the sums."""
    from tcs.desk.designer import meetings

    judged = Judged(desk(), draft := drafts.load(desk(), key))
    ships = list(filter(None, map(judged.ship, _shown(draft))))
    return render_template(
        "desk/design/details.html",
        meetings=list(zip(*(meetings(ship, judged.scenario) for ship in ships), strict=True)),
        records=[documents.class_sums(ship) for ship in ships],
    )


def _as_seen(key: str) -> Draft:
    """The draft, which must be as the form's page showed it."""
    refuse_if_changed(request.form.get("seen"), (draft := drafts.load(desk(), key)).seen)
    return draft


def _cure(draft: Draft) -> None:
    judged = Judged(desk(), draft)
    offers = {key_of(offer): offer for finding in judged.findings for offer in finding.offers}
    refuse_if_changed(seen := request.form.get("offer", ""), seen if seen in offers else "no such offer")
    draft.change(judged.change_for(offers[seen]))


def _act(draft: Draft, action: str, shown: list[str]) -> list[str]:
    """Carry out one of the page's buttons, and give the places to show next."""
    if action == "add" and (kind := request.form.get("kind", "")) in designer.KINDS:
        scenario = desk().scenarios.get(draft.cells[ABOUT]["Scenario"]) or DEFAULT
        return [draft.add(designer.new_class(kind, scenario, Judged(desk(), draft).verdict))]
    if action == "copy":
        forms.tell(["The copy is parked, with the same orders. Give it a Count, and it gets the same berths too."])
        return [shown[0], draft.copy(shown[0])]
    if action == "delete":
        draft.delete(shown[0])
    elif action == "cure":
        _cure(draft)
    elif action in ("undo", "redo"):
        if drafts.ORDERS in (places := draft.undo() if action == "undo" else draft.redo()):
            forms.tell(
                ["The orders are as they were before they were saved." if action == "undo" else "Saved the orders."]
            )
        changed = [place for place in places if place in draft.places]
        return changed if changed and not set(changed) & set(shown) else shown
    else:
        abort(404)
    return shown


@pages.post("/design/<key>/do/<action>")
def act(key: str, action: str) -> Any:
    with desk().draft_lock:
        draft = _as_seen(key)
        shown = _act(draft, action, [request.args.get("class", ""), request.args.get("beside", "")])
        drafts.save(desk(), key, draft)
    places: dict[str, Any] = {name: place for name, place in zip(("class", "beside"), shown, strict=False) if place}
    return redirect(url_for(".show", key=key, **places), 303)


def _orders_page(key: str, judged: Judged, words: order_forms.Words, errors: Sequence[str] = ()) -> str:
    rows = order_forms.form_rows(judged.fleet, words)
    return render_template("desk/design/orders.html", key=key, draft=judged.draft, rows=rows, errors=errors)


@pages.get("/design/<key>/orders")
def orders(key: str) -> str:
    return _orders_page(key, judged := Judged(desk(), drafts.load(desk(), key)), list(judged.orders()))


@pages.post("/design/<key>/orders")
def save_orders(key: str) -> Any:
    """Parked and deleted classes are not in the form, and keep the orders that they had."""
    words = order_forms.words_from(request.form.to_dict(flat=False))
    with desk().draft_lock:
        judged = Judged(desk(), draft := _as_seen(key))
        fleet, places = judged.fleet, judged.places_in_play
        try:
            given = order_forms.legal_orders(words, fleet, judged.scenario)
        except InputError as error:
            return _orders_page(
                key, judged, words, list(map(forms.worded, order_forms.by_rows(error, words).problems))
            ), 400
        unseen = [row for row in draft.orders if row[0] not in (ABOUT, *places.values())]
        draft.change({drafts.ORDERS: [*designer.stored_orders(given, fleet, places), *unseen]})
        drafts.save(desk(), key, draft)
    forms.tell(["Saved the orders."])
    return redirect(url_for(".show", key=key), 303)


@pages.post("/design/<key>/use/<what>")
def use(key: str, what: str) -> Any:
    """Make the draft into a workbook, and download it or take it to another page."""
    judged = Judged(desk(), draft := _as_seen(key))
    upload, choice = judged.workbook(), draft.cells[ABOUT]["Scenario"]
    if what == "workbook":
        return forms.send([File(PurePath(upload.file), upload.data)])
    workbook = desk().workbooks.keep(upload, listed=what in ("check", "search"), came_with=choice)
    if what == "fight":
        from tcs.desk import fight_pages

        return fight_pages.begin([workbook], judged.scenario)
    if what == "counters":
        return redirect(url_for("check.download", key=workbook, what=what, scenario=choice), 303)
    if what == "search":
        return redirect(url_for("search.home", a=workbook, scenario=choice), 303)
    return redirect(url_for("check.fleet", key=workbook, scenario=choice), 303)


@pages.post("/design/<key>/forget")
def forget(key: str) -> Any:
    with desk().draft_lock:
        _as_seen(key)
        desk().drafts.delete(key)
    forms.tell(["Deleted the design from the desk."])
    return redirect(url_for(".home"), 303)
