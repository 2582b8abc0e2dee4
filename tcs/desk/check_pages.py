"""The Check pages."""

import secrets
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for

from tcs.desk import checks, forms
from tcs.desk.desk_remedies import WAYS
from tcs.desk.earlier_pages import recent_workbooks
from tcs.desk.forms import desk
from tcs.desk.records import refuse_if_changed
from tcs.fleet.fleet import Livery
from tcs.fleet.scenario import DEFAULT
from tcs.fleet.verdict import Verdict
from tcs.paper import documents
from tcs.paper.images import images
from tcs.paper.renderer import Document, File
from tcs.paper.style import Style, names_in
from tcs.side_games.scale_counters import BOGEYS, SCALES, scale_sheets
from tcs.side_games.side_game_reports import ratings_sections
from tcs.support.files import Upload, safe_name
from tcs.support.problems import InputError
from tcs.workbook import samples
from tcs.workbook.damage_workbook import damage_workbook
from tcs.workbook.formats import open_book
from tcs.workbook.fought_fleet import read_side
from tcs.workbook.marked_copy import annotated, annotated_unreadable
from tcs.workbook.new_workbook import blank_workbook, renewed
from tcs.workbook.usp_text import is_usp_text, post_lines

pages = Blueprint("check", __name__)

_OF_THE_FLEET_ALONE: dict[str, Callable[[Verdict, Livery, Style], Document]] = {
    "score": documents.score_sheet,
    "roster": documents.roster,
    "designs": documents.designs,
}
_SCALES = (*SCALES, BOGEYS)


def _choice(key: str | None = None) -> str:
    """The scenario that the page chose, or else the one that this workbook was last checked under."""
    return request.values.get("scenario", desk().workbooks.card(key).choice if key else "")


def _verdict(key: str) -> Verdict:
    return checks.verdict_of(desk(), key, _choice(key))


@pages.get("/")
def home() -> str:
    return render_template(
        "desk/check.html", batch=None, choice=_choice(), samples=samples.FLEETS, earlier=recent_workbooks()
    )


@pages.get("/batch/<key>")
def batch(key: str) -> str:
    workbooks = desk().workbooks
    found = workbooks.batch(key)
    if (choice := request.args.get("scenario", found.choice)) != found.choice:
        workbooks.keep_batch(key, found.workbooks, choice)
    rows = [(each, workbooks.card(each), checks.judge(desk(), each, choice)) for each in found.workbooks]
    scenarios = {outcome.scenario for _, _, outcome in rows if isinstance(outcome, Verdict)}
    return render_template(
        "desk/check.html", batch=key, rows=rows, mixed=len(scenarios) > 1, choice=choice, samples={}, earlier=[]
    )


def _replace(old: str, new: str, errors: list[InputError]) -> None:
    """Delete a workbook in favour of the next, if that can be read."""
    card = desk().workbooks.card(old)
    refuse_if_changed(request.form.get("seen"), card.seen)
    if desk().workbooks.can_be_read(new):
        desk().withdraw_workbook(old, successor=new)
    else:
        forms.tell([*errors, f"{card.name} is kept, since this one cannot be read. It is listed under Earlier."])


@pages.post("/check")
def upload() -> Any:
    """Take workbooks, USP text and scenario files. They join any batch that the page was showing."""
    if (sample := request.form.get("sample")) in samples.FLEETS:
        found = [Upload(f"{sample}.xlsx", samples.data(sample))]
    elif "usp" in request.form:
        found = [Upload("Pasted ships.usp", request.form["usp"].encode("utf-8"))]
    else:
        found = forms.required_uploads("files")
    choice, beside = _choice(), checks.keep_scenario_files(desk(), found)
    batch_key, on_page = request.form.get("batch"), request.form.get("replacing")
    keys, errors = [], []
    # Shipyard exports one ship to a file, so the texts of one drop are one fleet.
    texts = list(filter(is_usp_text, found))
    is_joined = "join" in request.form
    for each in (each for each in found if not checks.is_scenario_file(each) and each not in texts[1:]):
        try:
            if each in texts:
                keys += [] if is_joined else [checks.take_in_text(desk(), texts, choice)]
                continue
            if on_page and on_page in desk().workbooks:
                checks.hand_on_answers(desk(), on_page, each)
            keys.append(checks.take_in(desk(), each, beside, choice))
        except InputError as error:
            errors.append(error)
    if is_joined and (keys or texts) and not errors:
        try:
            keys = [checks.take_in_text(desk(), texts, choice, keys)]
        except InputError as error:
            errors.append(error)
    forms.tell(errors, request.form.to_dict())
    if len(beside) == 1 and not (choice and keys) and not any(desk().workbooks.card(k).came_with for k in keys):
        choice = beside[0]
    if on_page and not keys:
        keys = [on_page]
    elif on_page and len(keys) == 1 and keys != [on_page] and "replace" in request.form:
        _replace(on_page, keys[0], errors)
    if batch_key or len(keys) > 1:
        earlier = desk().workbooks.batch(batch_key).workbooks if batch_key else []
        desk().workbooks.keep_batch(batch_key := batch_key or secrets.token_hex(8), [*earlier, *keys], choice)
        return redirect(url_for(".batch", key=batch_key, scenario=choice), 303)
    return redirect(url_for(".fleet", key=keys[0], scenario=choice) if keys else url_for(".home", scenario=choice), 303)


@pages.get("/blank")
def blank() -> Any:
    scenario = desk().scenarios.get(_choice()) or DEFAULT
    return forms.send([File(PurePath("fleet.xlsx"), blank_workbook(scenario, _choice() or scenario.name))])


@pages.get("/fleet/<key>")
def fleet(key: str) -> str:
    outcome = checks.judge(desk(), key, choice := _choice(key))
    batches = [each for each in desk().workbooks.batches() if key in each.workbooks]
    card = desk().workbooks.card(key)
    may_ask = card.original or isinstance(outcome, InputError) or desk().workbooks.entry(key).ships.inferred
    questions = desk().headings.questions(key) if may_ask else []
    context = {"key": key, "choice": choice, "card": card, "batches": batches[:1], "questions": questions}
    if isinstance(outcome, InputError):
        return render_template("desk/unread.html", problems=outcome.problems, markable=outcome.names_a_cell, **context)
    return render_template(
        "desk/fleet.html",
        verdict=outcome,
        records=[documents.class_sums(ship) for ship in outcome.fleet.classes],
        names=names_in(outcome.fleet),
        ratings=ratings_sections(outcome.fleet),
        scales=_SCALES,
        offer_key=checks.offer_key,
        **_preview(key, outcome),
        **context,
    )


@pages.post("/fleet/<key>/headings")
def explain(key: str) -> Any:
    answers = dict(zip(request.form.getlist("heading"), request.form.getlist("meaning"), strict=False))
    copy = checks.explain(desk(), key, answers)
    return redirect(url_for(".fleet", key=copy, scenario=_choice(key)), 303)


def _preview(key: str, verdict: Verdict) -> dict[str, Any]:
    """What the template needs to show the counters, or why there are none."""
    try:
        livery = desk().workbooks.entry(key).livery
        preview = documents.counter_preview(verdict, livery, forms.chosen_style(), forms.chosen_counters())
    except InputError as error:
        return {"preview": None, "error": error}
    return {"preview": preview, "error": None}


@pages.get("/fleet/<key>/counters")
def preview(key: str) -> str:
    return render_template("desk/preview.html", **_preview(key, _verdict(key)))


@pages.post("/fleet/<key>/cure")
def cure(key: str) -> Any:
    finding, number = forms.whole("finding") or 0, forms.whole("offer") or 0
    copy, offer = checks.cure(desk(), key, choice := _choice(key), finding, number, request.form.get("seen"))
    forms.tell([f'Changed, in a copy: {offer.words}. Download "This workbook" to keep the change.'])
    return redirect(url_for(".fleet", key=copy, scenario=choice), 303)


@pages.get("/fleet/<key>/download")
def download(key: str) -> Any:
    what, (file, data) = request.args.get("what", ""), desk().workbooks.upload(key)
    stem = safe_name(desk().workbooks.card(key).title or PurePath(file).stem)
    if what == "workbook":
        return forms.send([File(PurePath(f"{stem}.{safe_name(PurePath(file).suffix)}"), data)])
    try:
        verdict = _verdict(key)
    except InputError as error:
        if what != "marked" or not error.names_a_cell:
            raise
        marked = annotated_unreadable(open_book(data), error.worded(WAYS))
        return forms.send([File(PurePath(f"{stem}-marked.xlsx"), marked)])
    entry = desk().workbooks.entry(key).under(verdict.scenario)
    workbooks = {
        "marked": lambda: annotated(entry, verdict),
        "damage": lambda: damage_workbook(entry, scenario=verdict.scenario),
        "live": lambda: renewed(entry, verdict.scenario),
    }
    if what in workbooks:
        return forms.send([File(PurePath(f"{stem}-{what}.xlsx"), workbooks[what]())])
    if what == "text":
        text = "\n\n".join("\n".join(post_lines(ship)) for ship in entry.fleet.classes)
        return forms.send([File(PurePath(f"{stem}.txt"), f"{text}\n".encode())])
    style = forms.chosen_style()
    if what == "counters":
        document = documents.counters(verdict, entry.livery, style, forms.chosen_counters())
    elif what in _SCALES:
        document = scale_sheets(what, verdict, entry.livery, style, forms.chosen_counters())
    elif what == "records":
        damage = read_side(entry, verdict.scenario, may_be_unfought=True).damage
        document = documents.records(verdict, entry.livery, style, damage)
    elif what in _OF_THE_FLEET_ALONE:
        document = _OF_THE_FLEET_ALONE[what](verdict, entry.livery, style)
    elif what == "board":
        document = documents.board(verdict.scenario, style, verdict.fleet.hulls, forms.chosen_counters())
    elif what == "images":
        return forms.send(images(verdict, entry.livery, style, forms.chosen_counters()), f"{stem}-images")
    else:
        abort(404)
    return forms.send([File(PurePath(f"{stem}-{document.name}.pdf"), document)])
