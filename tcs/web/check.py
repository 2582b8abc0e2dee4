"""The Check pages."""

from pathlib import PurePath
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for

from tcs.files import Upload, safe_name
from tcs.legality.scenario import DEFAULT
from tcs.legality.verdict import Verdict
from tcs.printing import documents
from tcs.printing.render import File
from tcs.problems import InputError, refuse
from tcs.web import forms
from tcs.web.desk import desk
from tcs.workbook import samples
from tcs.workbook.annotate import annotated, annotated_unreadable, cured
from tcs.workbook.battle import read_side
from tcs.workbook.compose import blank_workbook
from tcs.workbook.damage_writer import damage_workbook
from tcs.workbook.formats import open_book

pages = Blueprint("check", __name__)


def _choice() -> str | None:
    return request.values.get("scenario") or None


def _verdict(key: str) -> Verdict:
    entry = desk().entry(key)
    return entry.verdict(desk().scenario(_choice()) or desk().scenario_of(entry))


def _outcome(key: str) -> Verdict | InputError:
    try:
        return _verdict(key)
    except InputError as error:
        return error


@pages.get("/")
def home() -> str:
    batch = [(key, desk().upload(key).file, _outcome(key)) for key in request.args.getlist("fleet")]
    scenarios = {outcome.scenario for _, _, outcome in batch if isinstance(outcome, Verdict)}
    return render_template(
        "desk/check.html", batch=batch, mixed=len(scenarios) > 1, choice=_choice(), samples=samples.FLEETS
    )


@pages.post("/check")
def upload() -> Any:
    if (sample := request.form.get("sample")) in samples.FLEETS:
        found = [Upload(f"{sample}.xlsx", samples.data(sample))]
    else:
        found = forms.required_uploads("files")
    keys, errors = [], []
    for each in found:
        try:
            keys.append(desk().keep(each))
        except InputError as error:
            errors.append(error)
    forms.tell(errors)
    if len(keys) == 1:
        return redirect(url_for(".fleet", key=keys[0], scenario=_choice()), 303)
    return redirect(url_for(".home", fleet=keys, scenario=_choice()), 303)


@pages.post("/forget/<any(workbooks, matches):kind>")
def forget(kind: str) -> Any:
    for key, _, _ in reversed(desk().recent(kind)):
        desk().unlist(kind, key)
    return redirect(url_for(".home" if kind == "workbooks" else "score.home"), 303)


@pages.get("/blank")
def blank() -> Any:
    scenario = desk().scenario(_choice()) or DEFAULT
    return forms.send([File(PurePath("fleet.xlsx"), blank_workbook(scenario, _choice() or scenario.name))])


@pages.get("/fleet/<key>")
def fleet(key: str) -> str:
    context: dict[str, Any] = {"key": key, "choice": _choice(), "file": desk().upload(key).file}
    if isinstance(outcome := _outcome(key), InputError):
        return render_template("desk/unread.html", problems=outcome.problems, markable=outcome.names_a_cell, **context)
    records = [documents.class_sums(ship) for ship in outcome.fleet.classes]
    return render_template(
        "desk/fleet.html", verdict=outcome, records=records, preview=_preview(key, outcome), **context
    )


def _preview(key: str, verdict: Verdict) -> dict[str, Any]:
    return documents.counter_preview(verdict, desk().entry(key).livery, forms.chosen_style(), forms.chosen_counters())


@pages.get("/fleet/<key>/counters")
def preview(key: str) -> str:
    try:
        return render_template("desk/preview.html", preview=_preview(key, _verdict(key)), error=None)
    except InputError as error:
        return render_template("desk/preview.html", preview=None, error=error)


@pages.post("/fleet/<key>/cure")
def cure(key: str) -> Any:
    """The cure goes into a copy, so the upload stays as it was."""
    findings, place = (verdict := _verdict(key)).findings, forms.whole("finding") or 0
    if place >= len(findings) or not findings[place].edits:
        raise refuse("That cure no longer applies.", "Reload the page.")
    edits, name = findings[place].edits, PurePath(desk().upload(key).file).stem.removesuffix("-cured")
    copy = desk().keep(Upload(f"{name}-cured.xlsx", cured(desk().entry(key), edits, verdict.scenario)))
    if desk().upload(key).file.endswith("-cured.xlsx"):
        desk().unlist("workbooks", key)
    changes = ", ".join(f"{cell} to {'blank' if value is None else value}" for cell, value in edits)
    forms.tell([f"Set {changes}, in a copy. Download this workbook to keep the change."])
    return redirect(url_for(".fleet", key=copy, scenario=_choice()), 303)


@pages.get("/fleet/<key>/download")
def download(key: str) -> Any:
    what, (file, data) = request.args.get("what", ""), desk().upload(key)
    stem = safe_name(PurePath(file).stem)
    if what == "workbook":
        return forms.send([File(PurePath(f"{stem}.{safe_name(PurePath(file).suffix)}"), data)])
    outcome = _outcome(key)
    if isinstance(outcome, InputError):
        if what != "marked" or not outcome.names_a_cell:
            raise outcome
        return forms.send([File(PurePath(f"{stem}-marked.xlsx"), annotated_unreadable(open_book(data), outcome))])
    entry = desk().entry(key)
    if what in ("marked", "damage"):
        book = annotated(entry, outcome) if what == "marked" else damage_workbook(entry)
        return forms.send([File(PurePath(f"{stem}-{what}.xlsx"), book)])
    style = forms.chosen_style()
    if what == "counters":
        document = documents.counters(outcome, entry.livery, style, forms.chosen_counters())
    elif what == "records":
        damage = read_side(entry, outcome.scenario, may_be_unfought=True).damage
        document = documents.records(outcome, entry.livery, style, damage)
    elif what == "roster":
        document = documents.roster(outcome, entry.livery, style)
    else:
        abort(404)
    return forms.send([File(PurePath(f"{stem}-{what}.pdf"), document)])
